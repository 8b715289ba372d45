// What frame times say without paired rounds: the fastest and the slowest configuration.
#include "bench/report/sentences.h"

#include "bench/results/row_index.h"

enum { SETTING_PARTS = CONFIG_ALL & ~CONFIG_SCENE };

typedef struct setting_time {
    const result_config *config;
    geometric_mean ms;
} setting_time;

typedef struct time_range {
    setting_time fastest, slowest;
    size_t count;
} time_range;

// Over the engine's right configurations.
static bool find_time_range(const results *run, time_range *range) {
    *range = (time_range){0};
    row_index index;
    if (row_index_create(run, TABLE_SUMMARY, SETTING_PARTS, &index, NULL)) return false;
    for (size_t first = 0; first < index.count;) {
        setting_time time = {.config = row_config(index.rows[first])};
        const row_group group = row_index_find(&index, time.config);
        first += group.count;
        for (size_t i = 0; i < group.count; i++)
            geometric_mean_add(&time.ms, summary_ms(group.rows[i]));
        if (!time.ms.count || config_is_peer(time.config) ||
            renderer_measures_noise(time.config->renderer) || renderer_drew_wrong(run, time.config))
            continue;
        const double ms = geometric_mean_value(time.ms);
        if (!range->count || ms < geometric_mean_value(range->fastest.ms)) range->fastest = time;
        if (!range->count || ms > geometric_mean_value(range->slowest.ms)) range->slowest = time;
        range->count++;
    }
    row_index_free(&index);
    return true;
}

// The renderer, and the parts in which two configurations differ.
static unsigned differing_parts(const result_config *a, const result_config *b) {
    unsigned parts = CONFIG_RENDERER;
    for (unsigned part = CONFIG_DRAW; part & CONFIG_ALL; part <<= 1)
        if (config_compare(a, b, part)) parts |= part;
    return parts;
}

bool write_time_answer(FILE *out, const results *run) {
    time_range range;
    if (!find_time_range(run, &range)) return false;
    if (!range.count) return true;
    const result_config *fastest = range.fastest.config, *slowest = range.slowest.config;
    const double ms = geometric_mean_value(range.fastest.ms);
    if (range.count == 1) {
        fprintf(out, "%s draws a %ux%u frame in %.3g ms, which is %.0f per second (%s)",
                fastest->renderer, fastest->size.width, fastest->size.height, ms, 1000 / ms,
                config_describe(fastest, CONFIG_DRAW | CONFIG_SHADING | CONFIG_ISA | CONFIG_THREADS)
                    .text);
    } else {
        const unsigned parts = differing_parts(fastest, slowest) | varying_setting_parts(run);
        fprintf(out, "Over %zu configurations, a frame takes from %.3g ms (%s) to %.3g ms (%s)",
                range.count, ms, config_describe(fastest, parts).text,
                geometric_mean_value(range.slowest.ms), config_describe(slowest, parts).text);
    }
    if (range.fastest.ms.count > 1)
        fprintf(out, ", as a geometric mean of %zu scenes", range.fastest.ms.count);
    fputs(results_summary(run)->typical_ms > 0 ? ".\n" : ". Times are means.\n", out);
    return true;
}
