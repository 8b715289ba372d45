// Holds the engine's pictures against the traced frame.
#include "bench/verify/cut_soup.h"
#include "bench/verify/reference.h"
#include "scenes/base/failure.h"

#include <pthread.h>
#include <string.h>
#include <xxhash.h>

enum { RUN_LENGTH = 32 }; // Pixels that are first compared all at once.

#define RED UINT32_C(0xffff0000)
#define YELLOW UINT32_C(0xffffff00)
#define BLUE UINT32_C(0xff3070ff)

typedef struct comparison {
    const pt_target *picture;
    const traced_picture *traced;
    pt_draw draw;
    uint32_t *differences; // Optional.
    pthread_mutex_t lock;  // Guards the tally.
    pixel_tally tally;
} comparison;

void pixel_tally_add(pixel_tally *sum, const pixel_tally *part) {
    sum->wrong_visibility += part->wrong_visibility;
    sum->wrong_color += part->wrong_color;
    sum->tolerated += part->tolerated;
    sum->repaired += part->repaired;
    sum->holes += part->holes;
    sum->cut_off += part->cut_off;
}

void reference_blank(const pt_target *target) {
    for (uint32_t y = 0; y < target->size.height; y++) {
        const size_t row = target_offset(target, 0, y), width = target->size.width;
        if (target->pixels) memset(&target->pixels[row], 0, width * sizeof *target->pixels);
        for (size_t x = 0; target->ids && x < width; x++) target->ids[row + x] = ID_UNWRITTEN;
        for (size_t x = 0; target->depths && x < width; x++) target->depths[row + x] = NAN;
    }
}

static bool depth_matches(float depth, float traced) {
    return (depth >= traced * (1 - DEPTH_ERROR)) & (depth <= traced * (1 + DEPTH_ERROR));
}

// Without branches, so that the compiler turns it into vector code.
static bool run_is_plainly_right(const tracer *with, const comparison *job, uint32_t x,
                                 uint32_t y) {
    const size_t at = target_offset(job->picture, x, y);
    const size_t traced_at = (size_t)y * job->picture->size.width + x;
    const uint32_t *ids = &job->picture->ids[at], *traced_ids = &job->traced->ids.items[traced_at];
    uint32_t doubts = 0;
    for (int i = 0; i < RUN_LENGTH; i++) doubts |= (ids[i] ^ traced_ids[i]) | ids[i] >> 30;
    const float *depths = job->picture->depths, *traced_depths = job->traced->depths.items;
    for (size_t i = 0; depths && i < RUN_LENGTH; i++)
        doubts |= !depth_matches(depths[at + i], traced_depths[traced_at + i]);
    if (doubts || with->shading == PT_SHADING_NONE) return !doubts;
    const uint32_t *colors = &job->picture->pixels[at];
    const expected_color *expected = &job->traced->colors.items[traced_at];
    for (int i = 0; i < RUN_LENGTH; i++) doubts |= !color_matches(colors[i], expected[i]);
    return !doubts;
}

static uint32_t dim_grey(uint32_t color) {
    const uint32_t sum = (color & 0xff) + (color >> 8 & 0xff) + (color >> 16 & 0xff);
    return 0xff000000 | sum / 6 * 0x010101;
}

static void check_pixel(const tracer *with, const comparison *job, uint32_t x, uint32_t y,
                        pixel_tally *tally) {
    const size_t at = target_offset(job->picture, x, y);
    const size_t traced_at = (size_t)y * job->picture->size.width + x;
    const bool is_shaded = with->shading != PT_SHADING_NONE;
    const uint32_t id = job->picture->ids[at], color = is_shaded ? job->picture->pixels[at] : 0;
    const uint32_t traced_id = job->traced->ids.items[traced_at], plain_id = id & ~PT_ID_REPAIRED;
    const bool is_traced = id_stands_for(with, plain_id, traced_id);
    const drawn_pixel drawn = {id, color, job->picture->depths ? &job->picture->depths[at] : NULL};
    const bool agrees =
        is_traced && id == plain_id && id != ID_NOTHING &&
        (!drawn.depth || depth_matches(*drawn.depth, job->traced->depths.items[traced_at])) &&
        (!is_shaded || color_matches(color, job->traced->colors.items[traced_at]));
    const pixel_verdict outcome =
        agrees ? PIXEL_RIGHT
               : (with->cut ? recheck_soup_pixel : recheck_pixel)(with, job->draw, x, y, drawn);
    const bool is_tolerated = outcome == PIXEL_RIGHT && !is_traced && plain_id != PT_ID_CUTOFF;
    tally->wrong_visibility += outcome == PIXEL_WRONG_POLYGON;
    tally->wrong_color += outcome == PIXEL_WRONG_COLOR;
    tally->tolerated += is_tolerated;
    tally->repaired += id != plain_id;
    tally->holes += id != plain_id && outcome == PIXEL_WRONG_POLYGON;
    tally->cut_off += plain_id == PT_ID_CUTOFF;
    if (!job->differences) return;
    uint32_t *mark = &job->differences[traced_at];
    *mark = is_tolerated ? BLUE : dim_grey(is_shaded ? color : plain_id * 0x9e3779b9);
    if (outcome != PIXEL_RIGHT) *mark = outcome == PIXEL_WRONG_COLOR ? YELLOW : RED;
}

static void check_region(const tracer *with, region part, void *context) {
    comparison *job = context;
    pixel_tally tally = {0};
    for (uint32_t y = part.top; y < part.bottom; y++) {
        for (uint32_t start = part.left; start < part.right; start += RUN_LENGTH) {
            const bool is_whole = start + RUN_LENGTH <= part.right;
            if (is_whole && !job->differences && run_is_plainly_right(with, job, start, y))
                continue;
            for (uint32_t x = start; x < (is_whole ? start + RUN_LENGTH : part.right); x++)
                check_pixel(with, job, x, y, &tally);
        }
    }
    pthread_mutex_lock(&job->lock);
    pixel_tally_add(&job->tally, &tally);
    pthread_mutex_unlock(&job->lock);
}

static pt_status begin_comparison(reference *ref, const pt_target *picture,
                                  const pt_settings *settings, comparison *out, pt_error *err) {
    *out =
        (comparison){.picture = picture, .draw = settings->draw, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!picture->ids || (!picture->pixels && settings->shading != PT_SHADING_NONE))
        return fail_with(err, PT_BAD_ARGUMENT, "a picture to check needs its ids and its pixels");
    return reference_trace(ref, picture, settings->shading, 0, &out->traced, err);
}

static uint64_t hash_picture(const pt_target *picture, const pt_settings *settings) {
    const size_t row_bytes = picture->size.width * sizeof(uint32_t);
    uint64_t hash = settings->shading * UINT64_C(2) + settings->draw;
    for (uint32_t y = 0; y < picture->size.height; y++) {
        const size_t row = target_offset(picture, 0, y);
        hash = XXH3_64bits_withSeed(&picture->ids[row], row_bytes, hash);
        if (picture->depths) hash = XXH3_64bits_withSeed(&picture->depths[row], row_bytes, hash);
        if (settings->shading != PT_SHADING_NONE)
            hash = XXH3_64bits_withSeed(&picture->pixels[row], row_bytes, hash);
    }
    return hash;
}

pt_status reference_check(reference *ref, const pt_target *picture, const pt_settings *settings,
                          pixel_tally *tally, pt_error *err) {
    comparison job;
    const pt_status status = begin_comparison(ref, picture, settings, &job, err);
    if (status != PT_OK) return status;
    const uint64_t hash = hash_picture(picture, settings);
    size_t known = 0;
    while (known < ref->checked.count && ref->checked.items[known].hash != hash) known++;
    if (known == ref->checked.count) {
        reference_run(ref, settings->shading, 0, check_region, &job);
        if (!array_push(&ref->checked, (checked_picture){hash, job.tally}))
            return fail_no_memory(err);
    }
    pixel_tally_add(tally, &ref->checked.items[known].tally);
    return PT_OK;
}

pt_status reference_draw_differences(reference *ref, const pt_target *picture,
                                     const pt_settings *settings, uint32_t *image, pt_error *err) {
    comparison job;
    const pt_status status = begin_comparison(ref, picture, settings, &job, err);
    job.differences = image;
    if (status == PT_OK) reference_run(ref, settings->shading, 0, check_region, &job);
    return status;
}
