#include "bench/results/derived.h"

#include "bench/results/columns.h"
#include "bench/results/frame_times.h"
#include "bench/results/row_index.h"
#include "bench/results/run.h"
#include "scenes/base/failure.h"

#include <math.h>

static void derive_times(frame_times times, summary_row *row) {
    const frame_times medians = frame_times_medians(times);
    row->typical_ms = frame_times_mean(medians);
    row->slowest_ms = NAN;
    row->slowest_frame = NO_VALUE;
    for (size_t i = 0; i < medians.count; i++) {
        if (i && medians.items[i].ms <= row->slowest_ms) continue;
        row->slowest_ms = medians.items[i].ms;
        row->slowest_frame = medians.items[i].frame;
    }
}

static picture_state picture_of(const compare_row *row) {
    if (row && row->verdict == VERDICT_WRONG) return PICTURE_WRONG;
    return row && row->wrong_pixels != NO_VALUE ? PICTURE_RIGHT : PICTURE_UNCHECKED;
}

pt_status derive_summaries(const results *run, summary_row *out, pt_error *err) {
    frame_time_groups groups;
    row_index comparisons = {0};
    pt_status status = frame_times_group(run, &groups, err);
    if (!status) status = row_index_create(run, TABLE_COMPARE, CONFIG_ALL, &comparisons, err);
    for (size_t i = 0; !status && i < results_count(run, TABLE_SUMMARY); i++) {
        const result_config *config = results_summary(run)[i].config;
        if (!(out[i].typical_ms > 0))
            derive_times(frame_times_of(&groups, results_config_number(config)), &out[i]);
        if (out[i].picture <= PICTURE_UNCHECKED)
            out[i].picture = (int)picture_of(row_index_first(&comparisons, config));
    }
    row_index_free(&comparisons);
    frame_times_free(&groups);
    return status;
}

pt_status stamp_rows(results *run, result_table table, size_t first, pt_error *err) {
    const table_layout *layout = &table_layouts[table];
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++) {
        if (at->stamp == STAMP_NEVER) continue;
        const char *value = results_keep_text(run, run_text(run->run, at->name));
        if (!value) return fail_no_memory(err);
        for (size_t i = first; i < results_count(run, table); i++) {
            const char **cell = (void *)((char *)results_row(run, table, i) + at->offset);
            if (at->stamp == STAMP_ALWAYS || !**cell) *cell = value;
        }
    }
    if (table != TABLE_SUMMARY) return PT_OK;
    const run_conditions conditions = conditions_of_run(run->run);
    for (size_t i = first; i < results_count(run, table); i++)
        ((summary_row *)results_row(run, table, i))->conditions = conditions;
    return PT_OK;
}
