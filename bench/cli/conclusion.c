#include "bench/cli/conclusion.h"

#include "bench/cli/console.h"
#include "bench/results/columns.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"

#include <math.h>
#include <string.h>

// For each column of summary.csv that is a counter of both builds.
typedef struct counter_totals {
    double own, other;
    bool differ;
} counter_totals;

static void add_counters(counter_totals *totals, const summary_row *own, const summary_row *other) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    for (uint32_t i = 0; i < layout->column_count; i++) {
        const column *at = &layout->columns[i];
        if (at->kind != COLUMN_COUNTER || !column_has_counter(at, other)) continue;
        totals[i].own += (double)column_counter(at, own);
        totals[i].other += (double)column_counter(at, other);
        totals[i].differ |= column_counter(at, own) != column_counter(at, other);
    }
}

static void print_counters(FILE *out, const counter_totals *totals) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    size_t printed = 0;
    for (uint32_t i = 0; i < layout->column_count; i++) {
        if (!totals[i].differ) continue;
        if (!printed++)
            (void)fprintf(out, "  %-24s %14s %14s\n", "counters that differ", "other build",
                          "this build");
        (void)fprintf(out, "  %-24s %14.0f %14.0f\n", layout->columns[i].name, totals[i].other,
                      totals[i].own);
    }
}

pt_status print_build_differences(FILE *out, const results *run, pt_error *err) {
    row_index summaries;
    const pt_status status = row_index_create(run, TABLE_SUMMARY, CONFIG_ALL, &summaries, err);
    if (status) return status;
    counter_totals totals[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(run)[i];
        result_config baseline = *row->config;
        baseline.renderer = row->baseline;
        const summary_row *own = row_index_first(&summaries, row->config);
        const summary_row *other = row_index_first(&summaries, &baseline);
        if (own && other && own != other && !config_is_peer(row->config))
            add_counters(totals, own, other);
    }
    row_index_free(&summaries);
    const json_t *other = json_object_get(run->run, "against");
    const char *commit = run_text(other, "commit");
    (void)fprintf(out, "\nThe other build is %s, a %s build with %s.\n",
                  *commit ? commit : run_text(other, "version"), run_text(other, "build_type"),
                  run_text(other, "compiler"));
    print_counters(out, totals);
    return PT_OK;
}

// A repeat of a variant is called "nested#2".
bool requirement_covers(const options *chosen, const char *renderer) {
    const axis *variants = &chosen->axes.variants;
    const size_t length = strcspn(renderer, "#");
    for (uint32_t i = 0; i < variants->count; i++) {
        const char *name = variants->values[i].variant->name;
        if (strlen(name) == length && strncmp(name, renderer, length) == 0) return true;
    }
    return false;
}

bool requirement_is_met(const options *chosen, const results *run) {
    const char *required = name_of(&requirement_names, chosen->requirement);
    const bool needs_gain = chosen->requirement == REQUIRE_FASTER;
    size_t judged = 0, missed = 0;
    for (size_t i = 0; i < results_count(run, TABLE_OVERALL); i++) {
        const overall_row *row = &results_overall(run)[i];
        if (strcmp(row->config->renderer, row->baseline) == 0 ||
            !requirement_covers(chosen, row->config->renderer))
            continue;
        judged++;
        const config_label label = config_describe(row->config, CONFIG_ALL);
        if (isnan(row->speedup_low)) { // A resumed run may have begun without --require.
            missed++;
            console_tell("--require %s is not met: %s has too few rounds for a verdict", required,
                         label.text);
            continue;
        }
        if (needs_gain ? row->verdict == VERDICT_FASTER : row->verdict != VERDICT_SLOWER) continue;
        missed++;
        console_tell("--require %s is not met: %s is %s, at %.3fx the speed of %s", required,
                     label.text, name_of(&verdict_names, row->verdict), row->speedup,
                     row->baseline);
    }
    if (!judged) console_tell("--require %s is not met: nothing was compared", required);
    return judged && !missed;
}
