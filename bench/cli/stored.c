// The commands that work on stored results.
#include "bench/cli/commands.h"
#include "bench/report/publish.h"
#include "bench/report/report.h"
#include "bench/results/diff.h"
#include "bench/results/merge.h"
#include "scenes/base/failure.h"

pt_status perform_report(options *chosen, pt_error *err) {
    const pt_status status = report_write(chosen->operands.items, chosen->operands.count,
                                          chosen->texts[OPTION_OUT], err);
    if (!status && !report_has_charts())
        (void)fputs("warning: the page has no charts: this build lacks Chart.js (libjs-chart.js)\n",
                    stderr);
    return status;
}

pt_status perform_merge(options *chosen, pt_error *err) {
    const char *folder = chosen->texts[OPTION_OUT];
    const char *page = arena_format(&chosen->storage, "%s/" RESULT_REPORT_FILE, folder);
    if (!page) return fail_no_memory(err);
    const folder_mode mode =
        option_given(chosen, OPTION_OVERWRITE) ? FOLDER_OVERWRITE : FOLDER_CREATE;
    result_folder *merged;
    pt_status status =
        results_merge(chosen->operands.items, chosen->operands.count, folder, mode, &merged, err);
    if (!status) status = report_write_run(result_folder_results(merged), page, err);
    result_folder_close(merged);
    if (!status) puts(folder);
    return status;
}

pt_status perform_diff(options *chosen, pt_error *err) {
    const diff_request request = {.old_path = chosen->operands.items[0],
                                  .new_path = chosen->operands.items[1]};
    bool passed = false;
    const pt_status status = results_diff(&request, stdout, &passed, err);
    chosen->check_failed = !passed;
    return status;
}

pt_status perform_publish(options *chosen, pt_error *err) {
    const char *run = chosen->operands.items[0], *site = chosen->texts[OPTION_OUT];
    bool added;
    const pt_status status = publish_run(run, site, &added, err);
    if (!status) printf(added ? "Added %s to %s\n" : "%s is in %s already\n", run, site);
    return status;
}
