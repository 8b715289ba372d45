// Do the variants draw the same picture, and is it the right one?
#include "bench/report/sentences.h"

#include "bench/results/overall.h"

#include <inttypes.h>

// How rows' images compare with their baselines'.
typedef struct image_tally {
    size_t same, different;
} image_tally;

typedef struct picture_tally {
    const char *names[2]; // The first two variants.
    size_t name_count;    // 3 stands for more.
    size_t checked, unchecked, wrong;
    const result_config *worst;
    int64_t worst_pixels;
    image_tally images[2]; // By pt_draw.
    bool has_other_build;
    bool differs_when_cut_off; // Images differ where a limit cut portals off.
    bool wrong_image_differs;  // A row or its baseline is wrong, and they drew different things.
    bool only_one_is_wrong;    // Of a row and its baseline.
} picture_tally;

static void count_check(picture_tally *tally, const result_config *config, int64_t wrong_pixels,
                        bool is_wrong) {
    if (is_wrong && (!tally->wrong++ || wrong_pixels > tally->worst_pixels)) {
        tally->worst = config;
        tally->worst_pixels = wrong_pixels;
    }
    if (wrong_pixels == NO_VALUE)
        tally->unchecked++;
    else
        tally->checked++;
    const char *name = config->renderer;
    tally->has_other_build |= renderer_is_of_other_build(name);
    if (renderer_measures_noise(name) || name == tally->names[0] || name == tally->names[1]) return;
    if (tally->name_count < 2) tally->names[tally->name_count] = name;
    if (tally->name_count < 3) tally->name_count++;
}

static void count_image(picture_tally *tally, const compare_row *row, const row_index *comparisons,
                        const row_index *summaries) {
    const compare_row *baseline = find_baseline_row(comparisons, row);
    const summary_row *own = row_index_first(summaries, row->config);
    const summary_row *other = find_baseline_row(summaries, row);
    if (!baseline || !own || !other || own == other) return;
    const bool differs = own->image_hash != other->image_hash;
    tally->images[row->config->draw].same += !differs;
    tally->images[row->config->draw].different += differs;
    tally->differs_when_cut_off |= differs && (own->counters.cutoffs || other->counters.cutoffs);

    const bool is_wrong = row->verdict == VERDICT_WRONG;
    const bool baseline_is_wrong = baseline->verdict == VERDICT_WRONG;
    const bool may_be_seams =
        row->config->draw == PT_DRAW_WHOLE && row->wrong_pixels == baseline->wrong_pixels;
    tally->only_one_is_wrong |= is_wrong != baseline_is_wrong;
    tally->wrong_image_differs |= (is_wrong || baseline_is_wrong) && differs && !may_be_seams;
}

static bool tally_pictures(const results *run, picture_tally *tally) {
    row_index comparisons = {0}, summaries = {0};
    const bool ready = !row_index_create(run, TABLE_COMPARE, CONFIG_ALL, &comparisons, NULL) &&
                       !row_index_create(run, TABLE_SUMMARY, CONFIG_ALL, &summaries, NULL);
    const size_t compared = results_count(run, TABLE_COMPARE);
    for (size_t i = 0; ready && i < compared; i++) {
        const compare_row *row = &results_compare(run)[i];
        if (config_is_peer(row->config)) continue;
        count_check(tally, row->config, row->wrong_pixels, row->verdict == VERDICT_WRONG);
        count_image(tally, row, &comparisons, &summaries);
    }
    for (size_t i = 0; !compared && i < results_count(run, TABLE_VERIFY); i++) {
        const verify_row *row = &results_verify(run)[i];
        const int64_t wrong = row->wrong_pixels + (row->wrong_colors > 0 ? row->wrong_colors : 0);
        if (!config_is_peer(row->config)) count_check(tally, row->config, wrong, wrong > 0);
    }
    row_index_free(&comparisons);
    row_index_free(&summaries);
    return ready;
}

static image_tally all_images(const picture_tally *tally) {
    return (image_tally){tally->images[0].same + tally->images[1].same,
                         tally->images[0].different + tally->images[1].different};
}

static void write_subject(FILE *out, const picture_tally *tally) {
    if (tally->has_other_build)
        fputs("The two builds", out);
    else if (tally->name_count == 2)
        fprintf(out, "%s and %s", tally->names[0], tally->names[1]);
    else
        fputs("All variants", out);
}

static void write_wrong(FILE *out, const picture_tally *tally) {
    const image_tally images = all_images(tally);
    if (tally->wrong_image_differs) {
        fputs("Not the same picture", out);
    } else if (tally->only_one_is_wrong || tally->name_count < 2 ||
               !(images.same + images.different)) {
        fputs("Wrong picture", out); // Repair may have filled one variant's holes.
    } else {
        write_subject(out, tally);
        fputs(" agree with each other, but not with the reference", out);
    }
    const result_config *worst = tally->worst;
    fprintf(out, ": %s under %s", worst->renderer, name_of(&draw_names, worst->draw));
    if (tally->worst_pixels > 0)
        fprintf(out, " gets %" PRId64 " pixel%s wrong in %s", tally->worst_pixels,
                tally->worst_pixels == 1 ? "" : "s", worst->scene);
    else
        fprintf(out, " is wrong in %s", worst->scene);
    if (tally->wrong > 1) fprintf(out, ", the worst of %zu wrong rows", tally->wrong);
}

// Under `whole`, hidden polygons compete at seams, so two variants' right images need not be
// identical. Any other difference rules out the word "same".
static void write_right(FILE *out, const picture_tally *tally) {
    const image_tally all = all_images(tally), clipped = tally->images[PT_DRAW_CLIPPED];
    const char *where = tally->unchecked ? "where checked, " : "";
    if (tally->name_count == 1) {
        fprintf(out, "%s draws the right picture: %sno pixel fails the check against the reference",
                tally->names[0], where);
        return;
    }
    write_subject(out, tally);
    const bool differ = clipped.different || tally->differs_when_cut_off ||
                        (tally->has_other_build && all.different);
    if (differ || !(all.same + all.different)) {
        fprintf(out, " pass the check against the reference%s", *where ? " where checked" : "");
        if (differ)
            fprintf(out, ", but their images differ in %zu of %zu comparisons", all.different,
                    all.same + all.different);
        if (tally->differs_when_cut_off)
            fputs(". --max-depth or --max-bounces cut off portals, and the check accepts more "
                  "than one picture behind those",
                  out);
        return;
    }
    fprintf(out, " draw the same picture: %sno pixel fails the check against the reference", where);
    if (!all.different)
        fputs(", and the images are identical", out);
    else if (clipped.same)
        fputs(", and under clipped the images are identical", out);
    else
        fputs(", though the images differ where polygons tie", out);
}

bool write_picture_answer(FILE *out, const results *run) {
    picture_tally tally = {0};
    if (!tally_pictures(run, &tally)) return false;
    if (!tally.wrong && !tally.checked) return true;
    (tally.wrong ? write_wrong : write_right)(out, &tally);
    fputs(".\n", out);
    return true;
}
