#include "bench/report/page_data.h"

#include "bench/results/columns.h"
#include "bench/results/row_index.h"

#include <math.h>
#include <stdlib.h>

json_t *json_from_real(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *page_cell(const column *of, const void *row) {
    cell_buffer buffer;
    if (of->kind == COLUMN_REAL) return json_from_real(*(const double *)column_field(of, row));
    const char *text = column_text(of, row, &buffer);
    if (of->kind == COLUMN_TEXT || of->kind == COLUMN_NAME) return json_string(text);
    return *text ? json_integer(strtoll(text, NULL, 10)) : json_null();
}

static bool is_condition(const column *of) {
    return of->offset - offsetof(summary_row, conditions) < sizeof(run_conditions);
}

// Hashes are not shown, and a summary's texts and conditions repeat the run's.
static bool is_shown(const column *of, result_table table, bool configs) {
    if (of->in_config || configs) return of->in_config == configs;
    return of->kind != COLUMN_HASH && of->stamp == STAMP_NEVER &&
           (table != TABLE_SUMMARY || (of->kind != COLUMN_TEXT && !is_condition(of)));
}

static json_t *page_row(result_table table, const void *row, bool configs) {
    const table_layout *layout = &table_layouts[table];
    json_t *cells = json_array();
    json_push(&cells, row ? json_integer((json_int_t)results_config_number(row_config(row)))
                          : json_string("config"));
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++)
        if (is_shown(at, table, configs))
            json_push(&cells, row ? page_cell(at, row) : json_string(at->name));
    return cells;
}

json_t *page_table(const results *run, result_table table) {
    json_t *rows = json_array();
    for (size_t i = 0; i < results_count(run, table); i++)
        json_push(&rows, page_row(table, results_row(run, table, i), false));
    return json_pack("{s:o, s:o}", "columns", page_row(table, NULL, false), "rows", rows);
}

json_t *page_counter_names(void) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    json_t *names = json_array();
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++)
        if (at->kind == COLUMN_COUNTER) json_push(&names, json_string(at->name));
    return names;
}

json_t *page_configs(const results *run) {
    const result_config **configs = calloc(run->config_count + 1, sizeof(const result_config *));
    if (!configs) return NULL;
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        for (size_t i = 0; i < results_count(run, table); i++) {
            const result_config *config = row_config(results_row(run, table, i));
            configs[results_config_number(config)] = config;
        }
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < run->config_count; i++)
        json_push(&rows, page_row(TABLE_SUMMARY, &configs[i], true));
    free(configs);
    return json_pack("{s:o, s:o}", "columns", page_row(TABLE_SUMMARY, NULL, true), "rows", rows);
}

static json_t *page_breakdown(row_group workers) {
    double traversal = 0, fill = 0, waiting = 0;
    json_t *shares = json_array();
    for (size_t i = 0; i < workers.count; i++) {
        const breakdown_row *row = workers.rows[i];
        traversal += row->traversal_ms / (double)workers.count;
        fill += row->fill_ms / (double)workers.count;
        waiting += row->waiting_ms / (double)workers.count;
        json_push(&shares, json_from_real(row->share));
    }
    return json_pack("{s:I, s:[o, o, o], s:o}", "config",
                     (json_int_t)results_config_number(row_config(workers.rows[0])), "phases",
                     json_from_real(traversal), json_from_real(fill), json_from_real(waiting),
                     "shares", shares);
}

json_t *page_breakdowns(const results *run) {
    row_index index;
    if (row_index_create(run, TABLE_BREAKDOWN, CONFIG_ALL, &index, NULL)) return NULL;
    json_t *breakdowns = json_array();
    for (size_t first = 0; first < index.count;) {
        const row_group workers = row_index_find(&index, row_config(index.rows[first]));
        json_push(&breakdowns, page_breakdown(workers));
        first += workers.count;
    }
    row_index_free(&index);
    return breakdowns;
}
