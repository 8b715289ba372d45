#include "bench/results/diff.h"

#include "bench/results/columns.h"
#include "bench/results/folder.h"
#include "bench/results/geometric_mean.h"
#include "bench/results/integrity.h"
#include "bench/results/row_index.h"
#include "scenes/base/failure.h"

#include <stdarg.h>
#include <string.h>

// Neither pictures nor counters depend on the instruction set, the threads or the kind of call.
// Tiles matter, but a row is still found across them, to say so.
enum {
    TIME_ONLY_PARTS = CONFIG_ISA | CONFIG_THREADS | CONFIG_CALL,
    MATCHED_PARTS = CONFIG_ALL & ~(TIME_ONLY_PARTS | CONFIG_TILE),
};

typedef enum finding { CHANGED, MISSING, INCOMPARABLE, DAMAGED, FINDING_COUNT } finding;

static const char *const finding_names[FINDING_COUNT] = {"changed", "missing", "not comparable",
                                                         "damaged"};

typedef struct time_change {
    double ratio;
    const result_config *config;
} time_change;

typedef struct differ {
    const diff_request *request;
    FILE *out;
    bool has_counters; // Neither run is of `verify`.
    size_t findings[FINDING_COUNT];
    size_t compared, added, unpaired, other_tile, other_machine;
    const char *time_column;
    geometric_mean times;
    time_change best, worst;
} differ;

__attribute__((format(printf, 4, 5))) static void
report(differ *diff, finding kind, const result_config *config, const char *format, ...) {
    diff->findings[kind]++;
    fprintf(diff->out, "%s: %s: ", finding_names[kind], config_describe(config, CONFIG_ALL).text);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(diff->out, format, arguments);
    va_end(arguments);
    fputc('\n', diff->out);
}

static bool agree(const summary_row *a, const summary_row *b, unsigned parts) {
    return config_compare(a->config, b->config, parts) == 0;
}

static bool have_default_tiles(const summary_row *a, const summary_row *b) {
    return a->conditions.default_tile == 1 && b->conditions.default_tile == 1;
}

static const summary_row *closest_match(const row_index *index, const summary_row *row) {
    const row_group group = row_index_find(index, row->config);
    const summary_row *best = NULL;
    int best_score = -1;
    for (size_t i = 0; i < group.count; i++) {
        const summary_row *other = group.rows[i];
        const int score = 8 * agree(row, other, CONFIG_TILE) + 4 * agree(row, other, CONFIG_CALL) +
                          2 * agree(row, other, CONFIG_THREADS) + agree(row, other, CONFIG_ISA);
        if (score >= best_score) {
            best = other;
            best_score = score;
        }
    }
    return best;
}

static void compare_cells(differ *diff, const summary_row *old, const summary_row *new,
                          column_kind kind) {
    const table_layout *layout = &table_layouts[TABLE_SUMMARY];
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++) {
        if (at->kind != kind) continue;
        cell_buffer buffers[2];
        const char *was = column_text(at, old, &buffers[0]),
                   *is = column_text(at, new, &buffers[1]);
        if (strcmp(was, is) != 0)
            report(diff, CHANGED, new->config, "%s was %s, is %s", at->name, *was ? was : "empty",
                   *is ? is : "empty");
    }
}

static void compare_times(differ *diff, const summary_row *old, const summary_row *new) {
    // The first release has only the mean, and a time is compared with its like.
    const bool are_typical = old->typical_ms > 0 && new->typical_ms > 0;
    const double was = are_typical ? old->typical_ms : old->mean_ms;
    const double is = are_typical ? new->typical_ms : new->mean_ms;
    const time_change change = {is / was, new->config};
    if (!isnormal(change.ratio) || old->picture == PICTURE_WRONG || new->picture == PICTURE_WRONG)
        return;
    diff->time_column = are_typical ? "typical_ms" : "mean_ms";
    if (!agree(old, new, CONFIG_ALL) || strcmp(old->machine, new->machine) != 0 ||
        condition_differs(old->conditions.bind, new->conditions.bind)) {
        diff->other_machine++;
        return;
    }
    geometric_mean_add(&diff->times, change.ratio);
    if (!diff->best.config || change.ratio < diff->best.ratio) diff->best = change;
    if (!diff->worst.config || change.ratio > diff->worst.ratio) diff->worst = change;
}

static void compare_rows(differ *diff, const summary_row *old, const summary_row *new) {
    const result_config *config = new->config;
    const bool same_tile = agree(old, new, CONFIG_TILE);
    if (old->frames != new->frames) {
        report(diff, INCOMPARABLE, config, "frames was %u, is %u", old->frames, new->frames);
    } else if (old->scene_hash != new->scene_hash) {
        report(diff, INCOMPARABLE, config, "scene_hash differs: the scene or its path changed");
    } else if (!same_tile && !have_default_tiles(old, new)) {
        report(diff, INCOMPARABLE, config, "the tile was %ux%u, and counters depend on it",
               old->config->tile.width, old->config->tile.height);
    } else {
        // A peer's picture follows the version of its library, not this program.
        const bool has_image =
            !config_is_peer(config) && (same_tile || config->draw == PT_DRAW_CLIPPED);
        if (has_image) compare_cells(diff, old, new, COLUMN_HASH);
        if (same_tile && diff->has_counters) compare_cells(diff, old, new, COLUMN_COUNTER);
        compare_times(diff, old, new);
        diff->compared += has_image;
        diff->other_tile += !same_tile;
    }
}

static void print_times(const differ *diff) {
    if (diff->times.count) {
        fprintf(
            diff->out,
            "Frame time: %+.1f%% (%s, geometric mean of %zu; not paired, so it may be noise).\n",
            100 * (geometric_mean_value(diff->times) - 1), diff->time_column, diff->times.count);
        const time_change *ends[] = {&diff->best, &diff->worst};
        for (size_t i = 0; diff->times.count > 1 && i < 2; i++)
            fprintf(diff->out, "  %s %+.1f%%: %s\n", i ? "to  " : "from",
                    100 * (ends[i]->ratio - 1), config_describe(ends[i]->config, CONFIG_ALL).text);
    }
    if (diff->other_machine)
        fprintf(diff->out,
                "Times not comparable: %zu (another machine, instruction set, thread count, "
                "tile, --bind, --views or --with-depth).\n",
                diff->other_machine);
}

static bool conclude(const differ *diff) {
    print_times(diff);
    if (!diff->has_counters)
        fputs("Only images are compared: `verify` records no times and few counters.\n", diff->out);
    if (diff->other_tile)
        fprintf(diff->out,
                "Counters not comparable: %zu, nor images under whole (the default tile differs; "
                "give both runs one --tile).\n",
                diff->other_tile);
    bool passed = diff->compared;
    if (!passed)
        fputs("The runs are not comparable: no row has an image or counters to compare.\n",
              diff->out);
    for (finding kind = 0; kind < FINDING_COUNT; kind++) passed &= !diff->findings[kind];
    fprintf(diff->out, "%s: %zu row%s compared", passed ? "Passed" : "Failed", diff->compared,
            diff->compared == 1 ? "" : "s");
    for (finding kind = 0; kind < FINDING_COUNT; kind++)
        if (diff->findings[kind] || kind == CHANGED)
            fprintf(diff->out, ", %zu %s", diff->findings[kind], finding_names[kind]);
    if (diff->added) fprintf(diff->out, ", %zu new", diff->added);
    if (diff->unpaired) fprintf(diff->out, ", %zu without a partner", diff->unpaired);
    fputs(".\n", diff->out);
    return passed;
}

typedef struct side {
    results rows;
    row_index index;
    bool is_verification;
} side;

// One run has more instruction sets or thread counts than the other. The row's image and counters
// are still compared, with the closest row there.
static bool note_if_unpaired(differ *diff, const side *own, const summary_row *row,
                             const summary_row *match, const char *other_path) {
    if (closest_match(&own->index, match) == row || agree(row, match, TIME_ONLY_PARTS))
        return false;
    diff->unpaired++;
    fprintf(diff->out, "no partner: %s: not in %s; checked against its row with %s\n",
            config_describe(row->config, CONFIG_ALL).text, other_path,
            config_describe(match->config, TIME_ONLY_PARTS).text);
    return true;
}

static void print_cautions(differ *diff, const side *of, const char *path) {
    const json_t *run = of->rows.run;
    for (size_t i = 0; *run_word(run, "warnings", i); i++) {
        pt_error line;
        fail_with(&line, PT_OK, "warning: %s: %s", path, run_word(run, "warnings", i));
        fprintf(diff->out, "%s\n", line.message);
    }
    pt_error damage;
    if (!integrity_check(&of->rows, 1U << (of->is_verification ? TABLE_VERIFY : TABLE_SUMMARY), 0,
                         &damage))
        return;
    diff->findings[DAMAGED]++;
    fprintf(diff->out, "%s: %s\n", finding_names[DAMAGED], damage.message);
}

static void compare_sides(differ *diff, const side *old, const side *new) {
    for (size_t i = 0; i < results_count(&new->rows, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(&new->rows)[i];
        const summary_row *match = closest_match(&old->index, row);
        // A further tile size is a new row if the old one is still there.
        if (match && (agree(match, row, CONFIG_TILE) ||
                      !agree(match, closest_match(&new->index, match), CONFIG_TILE))) {
            note_if_unpaired(diff, new, row, match, diff->request->old_path);
            compare_rows(diff, match, row);
        } else {
            diff->added++;
        }
    }
    for (size_t i = 0; i < results_count(&old->rows, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(&old->rows)[i];
        const summary_row *match = closest_match(&new->index, row);
        if (!match || (!have_default_tiles(row, match) && !agree(match, row, CONFIG_TILE) &&
                       agree(match, closest_match(&old->index, match), CONFIG_TILE)))
            report(diff, MISSING, row->config, "not in %s", diff->request->new_path);
        else if (note_if_unpaired(diff, old, row, match, diff->request->new_path))
            compare_rows(diff, row, match);
    }
}

// A run of `verify` has images to compare, but no counters or times.
static pt_status summarize_checks(results *run, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < results_count(run, TABLE_VERIFY); i++) {
        const verify_row *check = &results_verify(run)[i];
        const summary_row row = {.config = check->config,
                                 .frames = check->frames,
                                 .mean_ms = NAN,
                                 .scene_hash = check->scene_hash,
                                 .image_hash = check->image_hash,
                                 .conditions = conditions_of_run(run->run)};
        status = results_add(run, TABLE_SUMMARY, &row, err);
    }
    return status;
}

static pt_status read_side(const char *path, side *out, pt_error *err) {
    results *rows = &out->rows;
    pt_status status =
        results_read_complete(path, 1U << TABLE_SUMMARY | 1U << TABLE_VERIFY, rows, err);
    out->is_verification = !results_count(rows, TABLE_SUMMARY) && results_count(rows, TABLE_VERIFY);
    if (!status && out->is_verification) status = summarize_checks(rows, err);
    return status ? status : row_index_create(rows, TABLE_SUMMARY, MATCHED_PARTS, &out->index, err);
}

pt_status results_diff(const diff_request *request, FILE *out, bool *passed, pt_error *err) {
    side sides[2] = {0};
    *passed = false;
    pt_status status = read_side(request->old_path, &sides[0], err);
    if (!status) status = read_side(request->new_path, &sides[1], err);
    if (!status) {
        differ diff = {
            .request = request,
            .out = out,
            .has_counters = !sides[0].is_verification && !sides[1].is_verification,
        };
        print_cautions(&diff, &sides[0], request->old_path);
        print_cautions(&diff, &sides[1], request->new_path);
        const char *changed = runs_changed_input(sides[0].rows.run, sides[1].rows.run, "hash");
        if (changed) fprintf(out, "note: the runs read different editions of %s\n", changed);
        compare_sides(&diff, &sides[0], &sides[1]);
        *passed = conclude(&diff);
    }
    for (size_t i = 0; i < 2; i++) {
        row_index_free(&sides[i].index);
        results_free(&sides[i].rows);
    }
    return status;
}
