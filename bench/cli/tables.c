#include "bench/cli/tables.h"

#include "bench/cli/console.h"
#include "bench/results/geometric_mean.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { NAME_WIDTH = 16 };

// Settings that all rows share stand above the table, and the others beside each scene's name.
typedef struct table {
    FILE *out;
    const results *run;
    const result_config *first, *previous;
    unsigned varying;
    size_t next_summary, next_breakdown; // Those files have their rows in the same order.
} table;

static void note_settings(table *self, const result_config *config) {
    if (!self->first) self->first = config;
    const unsigned applying = config_is_peer(config) ? ~(unsigned)(CONFIG_ISA | CONFIG_TILE) : ~0U;
    for (unsigned part = 1; part < CONFIG_ALL; part <<= 1)
        if (config_compare(self->first, config, part & CONFIG_SETTING & applying))
            self->varying |= part;
}

static void begin_table(const table *self) {
    const config_label shared = config_describe(self->first, CONFIG_SETTING & ~self->varying);
    if (*shared.text) (void)fprintf(self->out, "%s\n\n", shared.text);
    (void)fprintf(self->out, "  %-*s %-7s", NAME_WIDTH, "renderer", "draw");
}

// `timed` may be NULL.
static void begin_row(table *self, const result_config *config, const summary_row *timed) {
    const unsigned parts = self->varying | CONFIG_SCENE;
    if (!self->previous || config_compare(self->previous, config, parts)) {
        char heading[sizeof(config_label) + 64];
        result_config named = *config;
        if (!*named.scene) named.scene = "All scenes (geometric means)";
        const int length =
            snprintf(heading, sizeof heading, "%s", config_describe(&named, parts).text);
        if (timed)
            (void)snprintf(heading + length, sizeof heading - (size_t)length,
                           " (%u round%s of %u frame%s)", timed->rounds,
                           timed->rounds == 1 ? "" : "s", timed->frames,
                           timed->frames == 1 ? "" : "s");
        print_wrapped(self->out, heading);
    }
    self->previous = config;
    const bool fits = strlen(config->renderer) <= NAME_WIDTH;
    if (!fits) (void)fprintf(self->out, "  %s\n", config->renderer);
    (void)fprintf(self->out, "  %-*s %-7s", NAME_WIDTH, fits ? config->renderer : "",
                  name_of(&draw_names, config->draw));
}

// With as many decimals as fit.
static void print_number(const table *self, int width, int decimals, double value) {
    while (decimals > 0 && snprintf(NULL, 0, "%.*f", decimals, value) > width) decimals--;
    if (isnan(value))
        (void)fprintf(self->out, " %*s", width, "-");
    else
        (void)fprintf(self->out, " %*.*f", width, decimals, value);
}

static void print_breakdown(table *self, const result_config *config) {
    double traversal = 0, fill = 0, waiting = 0, workers = 0;
    for (; self->next_breakdown < results_count(self->run, TABLE_BREAKDOWN);
         self->next_breakdown++) {
        const breakdown_row *row = &results_breakdown(self->run)[self->next_breakdown];
        if (row->config != config) break;
        traversal += row->traversal_ms;
        fill += row->fill_ms;
        waiting += row->waiting_ms;
        workers++;
    }
    if (workers > 0) {
        print_number(self, 6, 3, traversal / workers);
        print_number(self, 6, 3, fill / workers);
        print_number(self, 6, 3, waiting / workers);
    }
    (void)fputc('\n', self->out);
}

static void print_preparation(const table *self, const summary_row *row) {
    if (row->prepared_bytes > 0)
        (void)fprintf(self->out, "  %-*s prepared once, in %.1f ms; keeps %.3f MB\n", NAME_WIDTH,
                      "", row->prepare_ms, (double)row->prepared_bytes / 1e6);
}

#define BREAKDOWN_HEADING "   walk   fill   wait\n"
#define TIME_LEGEND                                                                                \
    "typical is each frame's median over the rounds in ms, averaged over the path.\n"              \
    "walk, fill and wait are ms per worker, from a separate instrumented pass.\n"

static void print_speedup(const table *self, const overall_row *row, int verdict_width) {
    const bool is_baseline =
        !config_is_peer(row->config) && strcmp(row->config->renderer, row->baseline) == 0;
    print_number(self, 8, 3, row->speedup);
    print_number(self, 7, 3, is_baseline ? NAN : row->speedup_low);
    print_number(self, 7, 3, is_baseline ? NAN : row->speedup_high);
    print_number(self, 7, 2, row->twin_noise * 100);
    (void)fprintf(self->out, "  %-*s", verdict_width, name_of(&verdict_names, row->verdict));
}

static void print_overall(table *self, const overall_row *row) {
    geometric_mean ms = {0};
    for (size_t i = 0; i < results_count(self->run, TABLE_SUMMARY); i++) {
        const summary_row *timed = &results_summary(self->run)[i];
        if (timed->config->renderer == row->config->renderer &&
            !config_compare(timed->config, row->config, CONFIG_DRAW | CONFIG_SETTING))
            geometric_mean_add(&ms, summary_ms(timed));
    }
    if (!ms.count) return;
    begin_row(self, row->config, NULL);
    print_number(self, 8, 4, geometric_mean_value(ms));
    print_speedup(self, row, 0);
    (void)fputc('\n', self->out);
}

static void print_comparison(table *self, const compare_row *row) {
    const summary_row *timed = &results_summary(self->run)[self->next_summary];
    if (self->next_summary == results_count(self->run, TABLE_SUMMARY) ||
        timed->config != row->config) {
        begin_row(self, row->config, NULL);
        (void)fputs("  cannot do the same work, so there is no ratio\n", self->out);
        return;
    }
    self->next_summary++;
    begin_row(self, row->config, timed);
    print_number(self, 8, 4, summary_ms(timed));
    const overall_row speedup = {.config = row->config,
                                 .baseline = row->baseline,
                                 .speedup = row->speedup,
                                 .speedup_low = row->speedup_low,
                                 .speedup_high = row->speedup_high,
                                 .twin_noise = row->twin_noise,
                                 .verdict = row->verdict};
    print_speedup(self, &speedup, config_is_peer(row->config) ? 0 : 8);
    print_breakdown(self, row->config);
    print_preparation(self, timed);
}

void print_compare_table(FILE *out, const results *run, uint32_t fewest_rounds) {
    table self = {.out = out, .run = run};
    const compare_row *rows = results_compare(run);
    const size_t count = results_count(run, TABLE_COMPARE);
    bool lacks_intervals = false, has_peers = false;
    for (size_t i = 0; i < count; i++) {
        note_settings(&self, rows[i].config);
        has_peers |= config_is_peer(rows[i].config);
        lacks_intervals |= !isnan(rows[i].speedup) && isnan(rows[i].speedup_low);
    }
    begin_table(&self);
    (void)fputs("  typical speed-up     low    high  twin %  verdict " BREAKDOWN_HEADING, out);
    for (size_t i = 0; i < count; i++) print_comparison(&self, &rows[i]);
    const bool has_several_scenes = rows[0].config->scene != rows[count - 1].config->scene;
    for (size_t i = 0; has_several_scenes && i < results_count(run, TABLE_OVERALL); i++)
        print_overall(&self, &results_overall(run)[i]);
    (void)fputs(
        "\nspeed-up is the baseline's time over the row's; low and high are its 95% interval,"
        " widened for the\nnumber of rows. twin % is how far two copies of one variant differ."
        "\n" TIME_LEGEND,
        out);
    if (has_peers)
        (void)fputs(
            "The baseline of a peer is the first variant with its shading, size and threads.\n",
            out);
    if (lacks_intervals)
        (void)fprintf(out, "An interval needs %u rounds here: raise --rounds or --budget.\n",
                      fewest_rounds);
}

void print_run_table(FILE *out, const results *run) {
    table self = {.out = out, .run = run};
    const summary_row *rows = results_summary(run);
    const size_t count = results_count(run, TABLE_SUMMARY);
    for (size_t i = 0; i < count; i++) note_settings(&self, rows[i].config);
    begin_table(&self);
    (void)fputs(" rounds typical  p50 ms  p95 ms  p99 ms  max ms" BREAKDOWN_HEADING, out);
    for (const summary_row *row = rows; row < rows + count; row++) {
        begin_row(&self, row->config, NULL);
        print_number(&self, 6, 0, row->rounds);
        const double times[] = {summary_ms(row), row->p50_ms, row->p95_ms, row->p99_ms,
                                row->max_ms};
        for (size_t i = 0; i < sizeof times / sizeof *times; i++)
            print_number(&self, 7, 4, times[i]);
        print_breakdown(&self, row->config);
        print_preparation(&self, row);
    }
    (void)fputs("\n" TIME_LEGEND, out);
}

void print_verify_table(FILE *out, const results *run) {
    table self = {.out = out, .run = run};
    const verify_row *rows = results_verify(run);
    const size_t count = results_count(run, TABLE_VERIFY);
    for (size_t i = 0; i < count; i++) note_settings(&self, rows[i].config);
    begin_table(&self);
    (void)fprintf(out, " %7s %14s %14s %10s %10s  %s\n", "frames", "wrong polygon", "wrong colour",
                  "repaired", "cutoffs", "result");
    for (const verify_row *row = rows; row < rows + count; row++) {
        begin_row(&self, row->config, NULL);
        const int64_t counts[] = {row->frames, row->wrong_pixels, row->wrong_colors,
                                  row->pixels_repaired, row->cutoffs};
        const int widths[] = {7, 14, 14, 10, 10};
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
            print_number(&self, widths[i], 0, counts[i] == NO_VALUE ? NAN : (double)counts[i]);
        (void)fprintf(out, "  %s\n", row->worst_frame == NO_VALUE ? "right" : "wrong");
    }
}
