#include "bench/cli/conclusion.h"

#include "bench/cli/console.h"
#include "bench/results/columns.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"

#include <math.h>
#include <string.h>

typedef struct build_differences {
    size_t pairs, other_pictures, other_counters;
    const result_config *first_other_picture;
    // For each column of summary.csv that is a counter: this build's total, and the other's.
    double totals[MAX_COLUMNS][2];
    bool differs[MAX_COLUMNS];
} build_differences;

static void add_pair(build_differences *found, const summary_row *own, const summary_row *other) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    found->pairs++;
    if (own->image_hash != other->image_hash && !found->other_pictures++)
        found->first_other_picture = own->config;
    bool any_differs = false;
    for (uint32_t i = 0; i < layout->column_count; i++) {
        const column *at = &layout->columns[i];
        if (at->kind != COLUMN_COUNTER || !column_has_counter(at, other)) continue;
        found->totals[i][0] += (double)column_counter(at, own);
        found->totals[i][1] += (double)column_counter(at, other);
        if (column_counter(at, own) != column_counter(at, other))
            any_differs = found->differs[i] = true;
    }
    found->other_counters += any_differs;
}

static void print_differences(FILE *out, const build_differences *found) {
    if (found->other_pictures)
        (void)fprintf(
            out, "The builds' pictures differ in %zu of %zu rows, first in %s.\n",
            found->other_pictures, found->pairs,
            config_describe(found->first_other_picture, CONFIG_SCENE | CONFIG_RENDERER).text);
    else
        (void)fputs("The builds' pictures are identical.\n", out);
    if (found->other_counters)
        (void)fprintf(
            out,
            "Their counters differ in %zu of %zu rows. In total, the other's and this one's:\n",
            found->other_counters, found->pairs);
    else
        (void)fputs("Their counters are identical.\n", out);
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    for (uint32_t i = 0; i < layout->column_count; i++)
        if (found->differs[i])
            (void)fprintf(out, "  %-20s %14.0f %14.0f\n", layout->columns[i].name,
                          found->totals[i][1], found->totals[i][0]);
}

pt_status print_build_differences(FILE *out, const results *run, pt_error *err) {
    row_index summaries;
    const pt_status status = row_index_create(run, TABLE_SUMMARY, CONFIG_ALL, &summaries, err);
    if (status) return status;
    build_differences found = {0};
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++) {
        const compare_row *row = &results_compare(run)[i];
        result_config baseline = *row->config;
        baseline.renderer = row->baseline;
        const summary_row *own = row_index_first(&summaries, row->config);
        const summary_row *other = row_index_first(&summaries, &baseline);
        if (own && other && own != other && !config_is_peer(row->config))
            add_pair(&found, own, other);
    }
    row_index_free(&summaries);
    const json_t *other = json_object_get(run->run, "against");
    const char *commit = run_text(other, "commit");
    (void)fprintf(out, "\nThe other build is %s, a %s build with %s.\n",
                  *commit ? commit : run_text(other, "version"), run_text(other, "build_type"),
                  run_text(other, "compiler"));
    print_differences(out, &found);
    return PT_OK;
}

// A repeat of a variant is called "nested#2".
static bool was_named(const axis *variants, const char *renderer) {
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
            !was_named(&chosen->axes.variants, row->config->renderer))
            continue;
        judged++;
        const config_label label = config_describe(row->config, CONFIG_ALL);
        if (isnan(row->speedup_low))
            console_tell("warning: --require: %s has too few rounds for a verdict", label.text);
        if (needs_gain ? row->verdict == VERDICT_FASTER : row->verdict != VERDICT_SLOWER) continue;
        missed++;
        console_tell("--require %s is not met: %s is %s, at %.3fx the speed of %s", required,
                     label.text, name_of(&verdict_names, row->verdict), row->speedup,
                     row->baseline);
    }
    if (!judged)
        console_tell("--require %s: no variant has a baseline to be held against", required);
    return !missed && (judged || !needs_gain);
}
