#include "bench/report/report.h"

#include "bench/report/assets.h"
#include "bench/report/dates.h"
#include "bench/report/history.h"
#include "bench/report/page.h"
#include "bench/results/folder.h"
#include "bench/results/integrity.h"
#include "bench/results/overall.h"
#include "scenes/base/failure.h"

#include <string.h>

bool report_has_charts(void) { return page_chart_library[0] != 0; }

pt_status report_write_run(const results *run, const char *page_path, pt_error *err) {
    return page_write(&(page_request){.run = run}, page_path, err);
}

typedef struct newest_folder {
    const char *path, *date;
    bool has_times;
} newest_folder;

// A later `verify` or an empty shard must not take the place of a run that has times to show.
static bool supersedes(const results *part, const newest_folder *newest) {
    const bool has_times = results_count(part, TABLE_SUMMARY) > 0;
    if (has_times != newest->has_times) return has_times;
    return strcmp(run_text(part->run, "date"), newest->date) >= 0;
}

static pt_status add_to_history(const char *path, results *history, newest_folder *newest,
                                pt_error *err) {
    results part = {0};
    pt_status status = results_read(path, HISTORY_TABLES, &part, err);
    // A folder of the first release has its typical times only in its frames.
    if (!status && part.run && results_count(&part, TABLE_SUMMARY) &&
        !(results_summary(&part)->typical_ms > 0)) {
        results_free(&part);
        status = results_read(path, HISTORY_TABLES | 1U << TABLE_FRAMES, &part, err);
        part.tables[TABLE_FRAMES].count = 0;
    }
    if (!status && !part.run && (status = dates_restore(&part, err)))
        fail_at(err, status, "%s", path);
    if (!status) status = overall_fill_in(&part, err);
    if (!status && part.run && supersedes(&part, newest)) {
        *newest = (newest_folder){path, results_keep_text(history, run_text(part.run, "date")),
                                  results_count(&part, TABLE_SUMMARY) > 0};
        if (!newest->date) status = fail_no_memory(err);
    }
    if (!status) status = results_append(history, &part, err);
    results_free(&part);
    return status;
}

static pt_status take_newest_run(const results *history, results *run, pt_error *err) {
    const summary_row *rows = results_summary(history), *newest = rows;
    const size_t count = results_count(history, TABLE_SUMMARY);
    for (size_t i = 0; i < count; i++)
        if (strcmp(rows[i].date, newest->date) >= 0) newest = &rows[i];
    pt_status status =
        count ? PT_OK : fail_with(err, PT_BAD_ARGUMENT, "there are no rows to report");
    for (size_t i = 0; !status && i < count; i++)
        if (rows[i].run_id == newest->run_id)
            status = results_add(run, TABLE_SUMMARY, &rows[i], err);
    return status;
}

static pt_status read_shown_run(const char *path, results *run, pt_error *err) {
    const pt_status status = results_read(path, ALL_TABLES, run, err);
    if (status) return status;
    pt_error damage;
    if (integrity_check(run, ALL_TABLES, 0, &damage) && !run_add_warning(run->run, damage.message))
        return fail_no_memory(err);
    return overall_fill_in(run, err);
}

pt_status report_write(const char *const *paths, size_t path_count, const char *page_path,
                       pt_error *err) {
    results history = {0}, run = {0};
    newest_folder newest = {.date = ""};
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < path_count; i++)
        status = add_to_history(paths[i], &history, &newest, err);
    if (!status)
        status = newest.path ? read_shown_run(newest.path, &run, err)
                             : take_newest_run(&history, &run, err);
    const bool has_trend =
        results_count(&history, TABLE_SUMMARY) > results_count(&run, TABLE_SUMMARY);
    const page_request page = {.run = &run, .history = has_trend ? &history : NULL};
    if (!status) status = page_write(&page, page_path, err);
    results_free(&history);
    results_free(&run);
    return status;
}
