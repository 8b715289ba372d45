// The rows of the result files. An empty cell is NAN in a double, NO_VALUE in a signed integer
// and 0 in a hash.
#pragma once

#include "bench/results/conditions.h"

// Every row names its run, so that the files of many runs can be joined. Saving fills these in.
#define ROW_ORIGIN const char *run_id, *commit

typedef struct frame_row {
    const result_config *config;
    uint32_t round; // From 0; the warm-up is not listed.
    uint32_t frame; // As `render --frame` takes it.
    double ms;
    ROW_ORIGIN;
} frame_row;

typedef struct summary_row {
    const result_config *config;
    uint32_t frames, rounds;
    double mean_ms, p50_ms, p95_ms, p99_ms, max_ms, fps;
    bool has_counters; // False for a peer.
    pt_counters counters;
    uint64_t missing_counters; // A column_counter_bit for each that its build did not have.
    uint64_t scene_hash, image_hash;
    const char *run_id, *date, *commit, *machine; // result_folder_save_scene fills these in.
    const char *peer_setup;                       // NULL or "" for a variant.
    // Of a variant that prepares data for the scene. Otherwise neither is above 0.
    double prepare_ms;
    int64_t prepared_bytes;
    // Saving fills these in too, from the frames and the comparison.
    double typical_ms;         // Each frame's median over the rounds, averaged over the path.
    double slowest_ms;         // The largest of those medians,
    int64_t slowest_frame;     // and its frame.
    int picture;               // A picture_state.
    run_conditions conditions; // And these, from run.json.
} summary_row;

// The one time that tables, charts and sentences show. A lone summary of the first release has only
// the mean.
static inline double summary_ms(const summary_row *row) {
    return row->typical_ms > 0 ? row->typical_ms : row->mean_ms;
}

typedef struct compare_row {
    const result_config *config;
    const char *baseline; // A renderer.
    double speedup, speedup_low, speedup_high;
    double paired_speedup, paired_low, paired_high; // The median of the rounds' ratios.
    double twin_noise;                              // As a fraction: 0.01 is 1%.
    int verdict;                                    // A verdict.
    int64_t wrong_pixels;
    int same_image; // As the baseline: 1, 0 or NO_VALUE.
    ROW_ORIGIN;
} compare_row;

// A contender and setting over all scenes. The configuration's scene is "".
typedef struct overall_row {
    const result_config *config;
    const char *baseline;
    double speedup, speedup_low, speedup_high; // The first is the scenes' geometric mean.
    double twin_noise;
    int verdict;
    uint32_t scenes; // On which it was timed.
    ROW_ORIGIN;
} overall_row;

typedef struct verify_row {
    const result_config *config;
    uint32_t frames;
    int64_t wrong_pixels; // Show the wrong polygon.
    int64_t wrong_colors; // Show the right polygon in the wrong colour.
    int64_t pixels_repaired, cutoffs;
    int64_t worst_frame; // NO_VALUE if none is wrong.
    uint64_t scene_hash, image_hash;
    ROW_ORIGIN;
} verify_row;

// One worker's part in the instrumented pass. Times and tiles are means per frame.
typedef struct breakdown_row {
    const result_config *config;
    uint32_t worker; // From 0.
    double traversal_ms, fill_ms, waiting_ms;
    double tiles;
    double share; // Of all workers' traversal and fill time, from 0 to 1.
    ROW_ORIGIN;
} breakdown_row;

typedef union any_row {
    const result_config *config; // Every row starts with it.
    frame_row frame;
    summary_row summary;
    compare_row compare;
    overall_row overall;
    verify_row verify;
    breakdown_row breakdown;
} any_row;

static inline const result_config *row_config(const void *row) {
    return *(const result_config *const *)row;
}

typedef enum result_table {
    TABLE_FRAMES,    // frames.csv
    TABLE_SUMMARY,   // summary.csv
    TABLE_COMPARE,   // compare.csv
    TABLE_VERIFY,    // verify.csv
    TABLE_BREAKDOWN, // breakdown.csv
    TABLE_OVERALL,   // overall.csv, which is written when the run is complete.
    TABLE_COUNT,
} result_table;
