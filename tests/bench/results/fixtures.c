#include "tests/bench/results/fixtures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

pt_error last_error;
static arena texts;

void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words)) fail_msg("no \"%s\" in:\n%.900s", words, text);
}

size_t count_of(const char *text, const char *words) {
    size_t count = 0;
    for (; (text = strstr(text, words)); text++) count++;
    return count;
}

const char *text_of_file(const char *path) {
    char *text = scratch_read(path);
    const char *kept = arena_copy_text(&texts, text);
    free(text);
    return kept;
}

void replace_in_file(const char *path, const char *old_text, const char *new_text) {
    const char *text = text_of_file(path), *found = strstr(text, old_text);
    assert_contains(text, old_text);
    scratch_write(path, arena_format(&texts, "%.*s%s%s", (int)(found - text), text, new_text,
                                     found + strlen(old_text)));
}

int shell(const char *format, ...) {
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    return WEXITSTATUS(system(arena_format(&texts, "(%s) >output 2>&1", command)));
}

void copy_released(const char *name) {
    assert_int_equal(shell("cp -R '%s/tests/bench/results/released/%s' . && chmod -R u+w %s",
                           SOURCE_DIR, name, name),
                     0);
}

static result_config config_of(const made_up *row) {
    result_config config = {
        .scene = row->scene ? row->scene : "maze",
        .renderer = row->renderer ? row->renderer : "nested",
        .draw = row->is_peer ? NO_VALUE : (int)row->draw,
        .shading = PT_SHADING_NEAREST,
        .isa = row->isa ? (int)row->isa : PT_ISA_AVX2,
        .threads = row->threads ? row->threads : 2,
        .size = {640, 360},
        .tile = {row->tile_width ? row->tile_width : 256, 64},
        .views = row->views,
        .with_depth = row->with_depth,
        .parameter = row->parameter,
        .value = row->value,
    };
    if (row->is_peer) {
        config.isa = NO_VALUE;
        config.tile = (pt_size){0, 0};
    }
    return config;
}

static void add_details(results *rows, const summary_row *summary) {
    static const double path_shape[] = {0.5, 1, 1.5, 1};
    for (uint32_t i = 0; i < summary->rounds * summary->frames; i++) {
        const uint32_t frame = i % summary->frames;
        const frame_row row = {.config = summary->config,
                               .round = i / summary->frames,
                               .frame = frame,
                               .ms = summary->mean_ms * path_shape[frame % 4]};
        assert_ok(results_add(rows, TABLE_FRAMES, &row, &last_error));
    }
    const uint32_t workers = summary->has_counters ? summary->config->threads : 0;
    for (uint32_t worker = 0; worker < workers; worker++) {
        const double ms = summary->mean_ms;
        const breakdown_row row = {.config = summary->config,
                                   .worker = worker,
                                   .traversal_ms = ms / 4,
                                   .fill_ms = ms / 2,
                                   .waiting_ms = ms / 4,
                                   .tiles = 9,
                                   .share = 1.0 / workers};
        assert_ok(results_add(rows, TABLE_BREAKDOWN, &row, &last_error));
    }
}

void add_made_up(results *rows, made_up row) {
    const result_config config = config_of(&row);
    const double ms = row.ms != 0 ? row.ms : 1, speedup = row.speedup != 0 ? row.speedup : 1;
    const summary_row summary = {
        .config = &config,
        .frames = row.frames ? row.frames : 4,
        .rounds = row.rounds ? row.rounds : 2,
        .mean_ms = ms,
        .p50_ms = ms,
        .p95_ms = 1.5 * ms,
        .p99_ms = 1.5 * ms,
        .max_ms = 1.5 * ms,
        .fps = 1000 / ms,
        .has_counters = !row.is_peer,
        .counters = row.counters,
        .scene_hash = row.scene_hash ? row.scene_hash : 0x5ce,
        .image_hash = row.image_hash ? row.image_hash : 0xabc,
    };
    assert_ok(results_add(rows, TABLE_SUMMARY, &summary, &last_error));
    add_details(rows, &summary);
    const compare_row comparison = {
        .config = &config,
        .baseline = row.baseline,
        .speedup = speedup,
        .speedup_low = row.lacks_interval ? (double)NAN : speedup * 0.99,
        .speedup_high = row.lacks_interval ? (double)NAN : speedup * 1.01,
        .paired_speedup = speedup,
        .paired_low = row.lacks_interval ? (double)NAN : speedup * 0.99,
        .paired_high = row.lacks_interval ? (double)NAN : speedup * 1.01,
        .twin_noise = 0.005,
        .verdict = (int)row.verdict,
        .wrong_pixels = row.wrong_pixels,
        .same_image = row.verdict != VERDICT_WRONG,
    };
    if (row.baseline) assert_ok(results_add(rows, TABLE_COMPARE, &comparison, &last_error));
    const verify_row check = {
        .config = &config, .wrong_pixels = row.wrong_pixels, .worst_frame = 1};
    if (row.wrong_pixels) assert_ok(results_add(rows, TABLE_VERIFY, &check, &last_error));
}

run_request plain_request(void) {
    static const char *const words[] = {"quick", NULL};
    static const run_option options[] = {{"tile", "256x64"}, {"threshold", "2"}};
    return (run_request){.command = "compare",
                         .arguments = words,
                         .scenes = words,
                         .scene_count = 1,
                         .options = options,
                         .option_count = 2,
                         .topology = {.packages = 1, .cores = 2, .hardware_threads = 4}};
}

static void save_rows(result_folder *folder, const made_up *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        results scene_rows = {0};
        add_made_up(&scene_rows, rows[i]);
        assert_ok(result_folder_save_scene(folder, &scene_rows, &last_error));
        results_free(&scene_rows);
    }
}

result_folder *begin_run(const char *path, const run_request *request, const made_up *rows,
                         size_t count) {
    const run_request plain = plain_request();
    result_folder *folder;
    assert_ok(
        result_folder_open(path, FOLDER_RESUME, request ? request : &plain, &folder, &last_error));
    save_rows(folder, rows, count);
    return folder;
}

void save_run_of(const char *path, const run_request *request, const made_up *rows, size_t count) {
    result_folder *folder = begin_run(path, request, rows, count);
    assert_ok(result_folder_finish(folder, &last_error));
    result_folder_close(folder);
}

void save_dated_run(const char *path, const char *date, const char *machine, const made_up *rows,
                    size_t count) {
    static const run_option defaults[] = {{"tile", "auto"},
                                          {"threshold", "2"},
                                          {"bind", "cores"},
                                          {"max-depth", "4096"},
                                          {"max-bounces", "8"}};
    run_request request = plain_request();
    request.options = defaults;
    request.option_count = sizeof defaults / sizeof *defaults;
    json_t *run = run_describe(&request);
    json_object_set_new(run, "date", json_string(date));
    json_object_set_new(run, "run_id", json_string(date));
    json_object_set_new(run, "machine", json_string(machine));
    result_folder *folder;
    assert_ok(result_folder_open_for(path, FOLDER_CREATE, run, &folder, &last_error));
    save_rows(folder, rows, count);
    assert_ok(result_folder_finish(folder, &last_error));
    result_folder_close(folder);
    json_decref(run);
}
