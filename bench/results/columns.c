#include "bench/results/columns.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

static const char *const truths[] = {"false", "true"};
static const name_list truth_names = {truths, 2};
static const char *const pictures[] = {
    [PICTURE_UNCHECKED] = "unchecked", [PICTURE_RIGHT] = "right", [PICTURE_WRONG] = "wrong"};
static const name_list picture_names = {pictures, 3};

#define FIELD(type, field, column_kind)                                                            \
    .name = #field, .offset = offsetof(type, field), .kind = (column_kind)
#define CONFIG(title, field, column_kind)                                                          \
    .name = (title), .offset = offsetof(result_config, field), .kind = (column_kind),              \
    .in_config = true
#define CONDITION(field, column_kind)                                                              \
    .name = #field, .offset = offsetof(summary_row, conditions.field), .kind = (column_kind),      \
    .optional = true
#define COUNTER(field)                                                                             \
    .name = #field, .offset = offsetof(summary_row, counters.field), .kind = COLUMN_COUNTER

// clang-format off
#define CONFIG_COLUMNS {CONFIG("scene", scene, COLUMN_TEXT)}, SETTING_COLUMNS
#define SETTING_COLUMNS                                             \
    {CONFIG("renderer", renderer, COLUMN_TEXT)},                    \
    {CONFIG("draw", draw, COLUMN_NAME), .names = &draw_names},      \
    {CONFIG("shading", shading, COLUMN_NAME), .names = &shading_names}, \
    {CONFIG("isa", isa, COLUMN_NAME), .names = &isa_names},         \
    {CONFIG("threads", threads, COLUMN_EXTENT)},                    \
    {CONFIG("width", size.width, COLUMN_INDEX)},                    \
    {CONFIG("height", size.height, COLUMN_INDEX)},                  \
    {CONFIG("tile_width", tile.width, COLUMN_EXTENT)},              \
    {CONFIG("tile_height", tile.height, COLUMN_EXTENT)}
#define SWEEP_COLUMNS                                               \
    {CONFIG("parameter", parameter, COLUMN_TEXT), .optional = true}, \
    {CONFIG("value", value, COLUMN_TEXT), .optional = true}
#define CALL_COLUMNS                                                \
    {CONFIG("views", views, COLUMN_EXTENT), .optional = true},      \
    {CONFIG("with_depth", with_depth, COLUMN_NAME), .names = &truth_names, .optional = true}
#define ORIGIN_COLUMNS(type)                                        \
    {FIELD(type, run_id, COLUMN_TEXT), .stamp = STAMP_ALWAYS, .optional = true}, \
    {FIELD(type, commit, COLUMN_TEXT), .stamp = STAMP_IF_EMPTY, .optional = true}
// clang-format on

// Scripts rely on the order: a new column goes at the end of its list and is optional.
static const column frame_columns[] = {
    CONFIG_COLUMNS,
    {FIELD(frame_row, round, COLUMN_INDEX)},
    {FIELD(frame_row, frame, COLUMN_INDEX)},
    {FIELD(frame_row, ms, COLUMN_REAL)},
    SWEEP_COLUMNS,
    ORIGIN_COLUMNS(frame_row),
    CALL_COLUMNS,
};

static const column summary_columns[] = {
    CONFIG_COLUMNS,
    {FIELD(summary_row, frames, COLUMN_INDEX)},
    {FIELD(summary_row, rounds, COLUMN_INDEX)},
    {FIELD(summary_row, mean_ms, COLUMN_REAL)},
    {FIELD(summary_row, p50_ms, COLUMN_REAL)},
    {FIELD(summary_row, p95_ms, COLUMN_REAL)},
    {FIELD(summary_row, p99_ms, COLUMN_REAL)},
    {FIELD(summary_row, max_ms, COLUMN_REAL)},
    {FIELD(summary_row, fps, COLUMN_REAL)},
    {COUNTER(cell_visits)},
    {COUNTER(frustum_tests)},
    {COUNTER(polygons_drawn)},
    {COUNTER(portals_drawn)},
    {COUNTER(polygon_clips)},
    {COUNTER(pixels_depth_tested)},
    {COUNTER(pixels_written)},
    {COUNTER(pixels_repaired)},
    {COUNTER(cutoffs)},
    {FIELD(summary_row, scene_hash, COLUMN_HASH)},
    {FIELD(summary_row, image_hash, COLUMN_HASH)},
    {FIELD(summary_row, run_id, COLUMN_TEXT), .stamp = STAMP_ALWAYS},
    {FIELD(summary_row, date, COLUMN_TEXT), .stamp = STAMP_ALWAYS},
    {FIELD(summary_row, commit, COLUMN_TEXT), .stamp = STAMP_IF_EMPTY},
    {FIELD(summary_row, machine, COLUMN_TEXT), .stamp = STAMP_IF_EMPTY},
    {COUNTER(widenings), .optional = true},
    SWEEP_COLUMNS,
    {FIELD(summary_row, peer_setup, COLUMN_TEXT), .optional = true},
    {FIELD(summary_row, typical_ms, COLUMN_REAL), .optional = true},
    {FIELD(summary_row, slowest_ms, COLUMN_REAL), .optional = true},
    {FIELD(summary_row, slowest_frame, COLUMN_COUNT), .optional = true},
    {FIELD(summary_row, picture, COLUMN_NAME), .names = &picture_names, .optional = true},
    {FIELD(summary_row, prepare_ms, COLUMN_REAL), .optional = true},
    {FIELD(summary_row, prepared_bytes, COLUMN_COUNT), .optional = true},
    CALL_COLUMNS,
    {CONDITION(bind, COLUMN_NAME), .names = &binding_names},
    {CONDITION(max_depth, COLUMN_COUNT)},
    {CONDITION(max_bounces, COLUMN_COUNT)},
    {CONDITION(default_tile, COLUMN_NAME), .names = &truth_names},
};

static const column compare_columns[] = {
    CONFIG_COLUMNS,
    {FIELD(compare_row, baseline, COLUMN_TEXT)},
    {FIELD(compare_row, speedup, COLUMN_REAL)},
    {FIELD(compare_row, speedup_low, COLUMN_REAL)},
    {FIELD(compare_row, speedup_high, COLUMN_REAL)},
    {FIELD(compare_row, twin_noise, COLUMN_REAL)},
    {FIELD(compare_row, verdict, COLUMN_NAME), .names = &verdict_names},
    {FIELD(compare_row, wrong_pixels, COLUMN_COUNT)},
    {FIELD(compare_row, same_image, COLUMN_NAME), .names = &truth_names},
    SWEEP_COLUMNS,
    ORIGIN_COLUMNS(compare_row),
    {FIELD(compare_row, paired_speedup, COLUMN_REAL), .optional = true},
    {FIELD(compare_row, paired_low, COLUMN_REAL), .optional = true},
    {FIELD(compare_row, paired_high, COLUMN_REAL), .optional = true},
};

static const column verify_columns[] = {
    CONFIG_COLUMNS,
    {FIELD(verify_row, frames, COLUMN_INDEX)},
    {FIELD(verify_row, wrong_pixels, COLUMN_COUNT)},
    {FIELD(verify_row, wrong_colors, COLUMN_COUNT)},
    {FIELD(verify_row, pixels_repaired, COLUMN_COUNT)},
    {FIELD(verify_row, cutoffs, COLUMN_COUNT)},
    {FIELD(verify_row, worst_frame, COLUMN_COUNT)},
    {FIELD(verify_row, scene_hash, COLUMN_HASH)},
    {FIELD(verify_row, image_hash, COLUMN_HASH)},
    SWEEP_COLUMNS,
    ORIGIN_COLUMNS(verify_row),
};

static const column breakdown_columns[] = {
    CONFIG_COLUMNS,
    {FIELD(breakdown_row, worker, COLUMN_INDEX)},
    {FIELD(breakdown_row, traversal_ms, COLUMN_REAL)},
    {FIELD(breakdown_row, fill_ms, COLUMN_REAL)},
    {FIELD(breakdown_row, waiting_ms, COLUMN_REAL)},
    {FIELD(breakdown_row, tiles, COLUMN_REAL)},
    {FIELD(breakdown_row, share, COLUMN_REAL)},
    SWEEP_COLUMNS,
    ORIGIN_COLUMNS(breakdown_row),
    CALL_COLUMNS,
};

static const column overall_columns[] = {
    SETTING_COLUMNS,
    {FIELD(overall_row, baseline, COLUMN_TEXT)},
    {FIELD(overall_row, speedup, COLUMN_REAL)},
    {FIELD(overall_row, speedup_low, COLUMN_REAL)},
    {FIELD(overall_row, speedup_high, COLUMN_REAL)},
    {FIELD(overall_row, twin_noise, COLUMN_REAL)},
    {FIELD(overall_row, verdict, COLUMN_NAME), .names = &verdict_names},
    {FIELD(overall_row, scenes, COLUMN_INDEX)},
    ORIGIN_COLUMNS(overall_row),
};

#define LAYOUT(name, type, columns)                                                                \
    { name, name ".csv", sizeof(type), columns, sizeof(columns) / sizeof(column) }

const table_layout table_layouts[TABLE_COUNT] = {
    [TABLE_FRAMES] = LAYOUT("frames", frame_row, frame_columns),
    [TABLE_SUMMARY] = LAYOUT("summary", summary_row, summary_columns),
    [TABLE_COMPARE] = LAYOUT("compare", compare_row, compare_columns),
    [TABLE_VERIFY] = LAYOUT("verify", verify_row, verify_columns),
    [TABLE_BREAKDOWN] = LAYOUT("breakdown", breakdown_row, breakdown_columns),
    [TABLE_OVERALL] = LAYOUT("overall", overall_row, overall_columns),
};
_Static_assert(sizeof summary_columns / sizeof(column) <= MAX_COLUMNS, "the longest list fits");

static const char *whole_text(bool present, uint64_t value, cell_buffer *buffer) {
    if (!present) return "";
    // Several times as fast as snprintf, and frames.csv has millions of these.
    char *digit = &buffer->text[sizeof buffer->text - 1];
    *digit = '\0';
    do *--digit = (char)('0' + value % 10);
    while (value /= 10);
    return digit;
}

// Seven digits keep the nanoseconds of a frame of up to 10 ms.
static const char *real_text(double value, cell_buffer *buffer) {
    if (!isfinite(value)) return "";
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    snprintf(buffer->text, sizeof buffer->text, "%.7g", value);
    uselocale(before);
    freelocale(plain);
    return buffer->text;
}

static const char *hash_text(uint64_t hash, cell_buffer *buffer) {
    if (!hash) return "";
    snprintf(buffer->text, sizeof buffer->text, HASH_PREFIX "%016" PRIx64, hash);
    return buffer->text;
}

const char *column_text(const column *of, const void *row, cell_buffer *buffer) {
    const void *field = column_field(of, row);
    const uint32_t *small = field;
    const int64_t *count = field;
    switch (of->kind) {
    case COLUMN_TEXT: return *(const char *const *)field;
    case COLUMN_NAME: return name_of(of->names, *(const int *)field);
    case COLUMN_INDEX: return whole_text(true, *small, buffer);
    case COLUMN_EXTENT: return whole_text(*small > 0, *small, buffer);
    case COLUMN_COUNT: return whole_text(*count >= 0, (uint64_t)*count, buffer);
    case COLUMN_COUNTER:
        return whole_text(column_has_counter(of, row), column_counter(of, row), buffer);
    case COLUMN_REAL: return real_text(*(const double *)field, buffer);
    case COLUMN_HASH: return hash_text(*(const uint64_t *)field, buffer);
    }
    return "";
}
