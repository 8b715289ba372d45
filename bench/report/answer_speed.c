// Which variant is faster under each draw mode, and why? No claim goes beyond the verdicts.
#include "bench/report/sentences.h"

#include "bench/results/overall.h"

#include <string.h>

static const char *const work_names[WORK_KIND_COUNT] = {
    [WORK_POLYGONS_DRAWN] = "polygons handed to draw",
    [WORK_DEPTH_TESTS] = "depth tests",
    [WORK_PIXELS_WRITTEN] = "pixels written",
    [WORK_POLYGON_CLIPS] = "polygon clips",
    [WORK_CELL_VISITS] = "cell visits",
    [WORK_FRUSTUM_TESTS] = "frustum tests",
};

// Work that differs by less than this factor explains nothing.
static const double NOTABLE_WORK = 1.02;
enum { MAX_REASONS = 2 };

// Lists the kinds of work that changed most in one direction: -1 for less, 1 for more.
static size_t write_work_changes(FILE *out, const char *lead, const standing *of, int direction) {
    work_kind chosen[MAX_REASONS];
    size_t count = 0;
    for (unsigned taken = 0; count < MAX_REASONS; taken |= 1U << chosen[count++]) {
        double most = log(NOTABLE_WORK);
        chosen[count] = WORK_KIND_COUNT;
        for (work_kind kind = 0; kind < WORK_KIND_COUNT; kind++) {
            const double change = direction * log(geometric_mean_value(of->work[kind]));
            if (taken & 1U << kind || !(change > most)) continue;
            most = change;
            chosen[count] = kind;
        }
        if (chosen[count] == WORK_KIND_COUNT) break;
    }
    for (size_t i = 0; i < count; i++) {
        const double ratio = geometric_mean_value(of->work[chosen[i]]);
        const char *name = work_names[chosen[i]];
        fputs(i ? list_joint(i, count) : lead, out);
        if (ratio >= 2)
            fprintf(out, "%.1fx the %s", ratio, name);
        else
            fprintf(out, "%.*f%% %s %s", ratio < 0.01, 100 * fabs(ratio - 1),
                    ratio < 1 ? "fewer" : "more", name);
    }
    return count;
}

// A call of `draw` or `inside` costs only the clips and pixels that it leads to.
static bool costs_the_same(const standing *of) {
    for (work_kind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (kind != WORK_POLYGONS_DRAWN && kind != WORK_FRUSTUM_TESTS &&
            fabs(log(geometric_mean_value(of->work[kind]))) > log(NOTABLE_WORK))
            return false;
    }
    return true;
}

// The changes that agree with the time come first.
static void write_reasons(FILE *out, const standing *of) {
    if (!of->work[WORK_POLYGONS_DRAWN].count) return;
    const char *lead = " Its counters show ";
    char after_same[256];
    if (renderer_is_of_other_build(of->overall->baseline)) {
        fputs(of->counters_differ ? " Their counters differ" : " Their counters are identical",
              out);
        lead = ": this build has ";
    } else if (costs_the_same(of)) {
        fputs(" Both clip as many polygons and write as many pixels, to within 2%", out);
        snprintf(after_same, sizeof after_same,
                 ". They differ in whether the test or draw rejects a hidden polygon: %s has ",
                 of->overall->config->renderer);
        lead = after_same;
    }
    const int direction = of->overall->verdict == VERDICT_SLOWER ? 1 : -1;
    if (write_work_changes(out, lead, of, direction)) lead = ", against ";
    write_work_changes(out, lead, of, -direction);
    fputc('.', out);
}

// Only `combined`'s loop hands portals to `draw`.
static void write_portals_drawn(FILE *out, const standing *of) {
    if ((of->portals_drawn > 0) == (of->baseline_portals_drawn > 0)) return;
    const char *names[] = {of->overall->baseline, of->overall->config->renderer};
    const bool is_own = of->portals_drawn > 0;
    const double portals = (of->portals_drawn + of->baseline_portals_drawn) / (double)of->row_count;
    fprintf(out, " %s also hands draw %.*f portals a frame, which show nothing; %s hands it none.",
            names[is_own], portals < 10, portals, names[!is_own]);
}

static const char *const phrases[VERDICT_COUNT] = {
    [VERDICT_FASTER] = "faster than",
    [VERDICT_SLOWER] = "slower than",
    [VERDICT_SAME] = "as fast as",
    [VERDICT_UNCLEAR] = "not clearly faster or slower than",
};

static void write_scene_verdicts(FILE *out, const standing *of) {
    size_t kinds = 0, written = 0;
    for (verdict kind = VERDICT_FASTER; kind <= VERDICT_UNCLEAR; kind++)
        kinds += of->verdicts[kind] > 0;
    fputs(" The verdict is ", out);
    for (verdict kind = VERDICT_FASTER; kind <= VERDICT_UNCLEAR; kind++) {
        if (!of->verdicts[kind]) continue;
        fprintf(out, "%s%s in %zu", list_joint(written, kinds), name_of(&verdict_names, (int)kind),
                of->verdicts[kind]);
        if (!written++) fprintf(out, " of %zu scenes", of->row_count);
    }
    fputc('.', out);
}

static bool has_interval(const standing *of) { return of->overall->speedup_low > 0; }

static void write_against_baseline(FILE *out, const standing *of) {
    const overall_row *row = of->overall;
    const bool is_known = row->verdict >= VERDICT_FASTER && row->verdict <= VERDICT_UNCLEAR;
    const char *phrase = phrases[is_known ? row->verdict : VERDICT_UNCLEAR];
    if (renderer_is_of_other_build(row->baseline))
        fprintf(out, "this build's %s is %s the other build's %.*s", row->config->renderer, phrase,
                (int)strcspn(row->baseline, "@"), row->baseline);
    else
        fprintf(out, "%s is %s %s", row->config->renderer, phrase, row->baseline);
    if (has_interval(of))
        fprintf(out, ", at %.3fx the speed%s (%.3f to %.3f)", row->speedup,
                of->row_count > 1 ? " overall" : "", row->speedup_low, row->speedup_high);
    fputc('.', out);
    if (has_interval(of) && of->row_count > 1) write_scene_verdicts(out, of);
    write_reasons(out, of);
    write_portals_drawn(out, of);
    fputc('\n', out);
}

static bool is_clearly_faster(const standing *a, const standing *b) {
    if (standing_is_baseline(a)) return b->overall->verdict == VERDICT_SLOWER;
    if (standing_is_baseline(b)) return a->overall->verdict == VERDICT_FASTER;
    // A gap that two copies of one variant show too is no lead.
    const double noise = fmax(a->overall->twin_noise, 0);
    return a->overall->speedup_low > b->overall->speedup_high * (1 + noise);
}

static void write_ranking(FILE *out, const standing *first, const standing *end) {
    bool has_ties = false;
    fputs("the ranking by frame time is ", out);
    for (const standing *at = first; at < end; at++) {
        const bool is_tie = at > first && !is_clearly_faster(at - 1, at);
        if (at > first) fputs(is_tie ? " ~ " : " < ", out);
        fprintf(out, "%s %.3g ms", at->overall->config->renderer, geometric_mean_value(at->ms));
        has_ties |= is_tie;
    }
    fputs(has_ties ? ", where ~ means too close to rank. " : ". ", out);
}

static void write_setting(FILE *out, const result_config *config, unsigned varying) {
    fprintf(out, "Under %s", name_of(&draw_names, config->draw));
    if (varying) fprintf(out, " (%s)", config_describe(config, varying).text);
    fputs(", ", out);
}

// Of a baseline such as `planes-combined`, the other loop on the same frustum. Else `fastest`.
static const standing *chief_rival(const standing *fastest, const standing *end) {
    for (const standing *at = fastest; at < end; at++) {
        const char *name = at->overall->config->renderer, *baseline = at->overall->baseline;
        const size_t length = strlen(name);
        if (strncmp(baseline, name, length) == 0 && strcmp(baseline + length, "-combined") == 0)
            return at;
    }
    return fastest;
}

// `first` to `end` share a draw mode and a setting, and are sorted.
static void write_group(FILE *out, const standing *first, const standing *end, unsigned varying) {
    bool can_rank = true;
    for (const standing *at = first; at < end; at++)
        can_rank &= standing_is_baseline(at) || has_interval(at);
    for (const standing *at = first; at < end; at++) {
        if (standing_is_baseline(at)) continue;
        const bool is_of_two_builds = renderer_is_of_other_build(at->overall->baseline);
        const bool is_one_of_many = end - first > 2 && !is_of_two_builds;
        if (is_one_of_many && !can_rank) return;
        write_setting(out, at->overall->config, varying);
        if (is_one_of_many) write_ranking(out, first, end);
        write_against_baseline(out, is_one_of_many ? chief_rival(at, end) : at);
        if (is_one_of_many) return;
    }
}

void write_speed_answer(FILE *out, const results *run, const standing_list *standings) {
    const standing *items = standings->items;
    const unsigned varying = varying_setting_parts(run);
    size_t groups = 0;
    bool lacks_intervals = false;
    for (size_t first = 0, end = 0; first < standings->count; first = end) {
        bool has_rival = false;
        for (; end < standings->count && items[end].order == items[first].order; end++) {
            has_rival |= !standing_is_baseline(&items[end]);
            lacks_intervals |= !standing_is_baseline(&items[end]) && !has_interval(&items[end]);
        }
        if (has_rival && groups++ < MAX_ANSWERED_SETTINGS)
            write_group(out, &items[first], &items[end], varying);
    }
    if (groups > MAX_ANSWERED_SETTINGS)
        fprintf(out, "overall.csv has the other %zu settings.\n", groups - MAX_ANSWERED_SETTINGS);
    if (lacks_intervals)
        fputs("There are too few rounds for intervals, so no speed is claimed: raise --rounds or "
              "--budget.\n",
              out);
}
