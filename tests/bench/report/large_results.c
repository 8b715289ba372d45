// Writes made-up results of a large size into the working directory, to time the commands that
// read them: the folder "run", and "history.csv" with a year of such runs, one a day.
#include "bench/results/csv.h"
#include "scenes/base/random.h"
#include "tests/bench/results/fixtures.h"

#include <time.h>

enum { SCENES = 90, DAYS = 365, FRAMES = 64, ROUNDS = 20 };

static const char *const variants[] = {"combined", "nested",  "nested-twin", "partitioned",
                                       "planes",   "scissor", "merged",      "frustum"};
enum { VARIANTS = sizeof variants / sizeof *variants, CLIPPED_VARIANTS = 4 };

static void make_scene(results *rows, unsigned number, random_source *noise) {
    char name[32];
    snprintf(name, sizeof name, "maze:seed=%u", number);
    const double scene_ms = random_between(noise, 0.4, 3);
    for (size_t i = 0; i < VARIANTS + CLIPPED_VARIANTS; i++) {
        const size_t variant = i % VARIANTS;
        const double speedup = variant ? random_between(noise, 1.05, 1.6) : 1;
        add_made_up(rows, (made_up){.scene = name,
                                    .renderer = variants[variant],
                                    .baseline = *variants,
                                    .draw = i < VARIANTS ? PT_DRAW_WHOLE : PT_DRAW_CLIPPED,
                                    .frames = FRAMES,
                                    .rounds = ROUNDS,
                                    .ms = scene_ms / speedup,
                                    .speedup = speedup,
                                    .verdict = variant ? VERDICT_FASTER : VERDICT_BASELINE});
    }
    for (size_t i = 0; i < results_count(rows, TABLE_FRAMES); i++)
        ((frame_row *)results_row(rows, TABLE_FRAMES, i))->ms *= random_between(noise, 0.9, 1.1);
}

static void write_history(const results *run, random_source *noise) {
    results history = {0};
    for (time_t day = 1; day <= DAYS; day++) {
        char date[32];
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ",
                 gmtime(&(time_t){time(NULL) - (DAYS + 1 - day) * 24 * 3600}));
        for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
            summary_row row = results_summary(run)[i];
            row.run_id = row.date = date;
            row.typical_ms *= random_between(noise, 0.95, 1.05) * (1.5 - 0.5 * (double)day / DAYS);
            assert_ok(results_add(&history, TABLE_SUMMARY, &row, &last_error));
        }
    }
    assert_ok(csv_write_file("history.csv", &history, TABLE_SUMMARY, &last_error));
    results_free(&history);
}

int main(void) {
    random_source noise = random_seeded(1);
    const run_request request = plain_request();
    result_folder *folder;
    if (path_exists("history.csv") ||
        result_folder_open("run", FOLDER_CREATE, &request, &folder, NULL)) {
        fputs("large_results: needs an empty working directory that it can write\n", stderr);
        return 2;
    }
    for (unsigned number = 1; number <= SCENES; number++) {
        results rows = {0};
        make_scene(&rows, number, &noise);
        assert_ok(result_folder_save_scene(folder, &rows, &last_error));
        results_free(&rows);
    }
    assert_ok(result_folder_finish(folder, &last_error));
    write_history(result_folder_results(folder), &noise);
    result_folder_close(folder);
    return 0;
}
