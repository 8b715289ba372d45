// Holds other renderers' pictures against the traced frame.
#include "bench/verify/reference.h"

#include <stdatomic.h>

enum { EXTRA_SLACK = 2 }; // They round where the engine truncates.
static const double MAX_UNLIKE_SHARE = 0.05, MAX_FOREIGN_SHARE = 0.005;

typedef struct peer_comparison {
    const pt_target *picture;
    const traced_picture *levels[LEVEL_SHIFTS];
    int level_count;
    _Atomic uint64_t unlike, foreign;
} peer_comparison;

static bool resembles(const tracer *with, const peer_comparison *job, uint32_t value, uint32_t x,
                      uint32_t y) {
    const pt_size size = job->picture->size;
    if (x >= size.width || y >= size.height) return false;
    const size_t at = (size_t)y * size.width + x;
    if (with->shading == PT_SHADING_NONE) return value == job->levels[0]->ids.items[at];
    for (int i = 0; i < job->level_count; i++) {
        const expected_color expected = job->levels[i]->colors.items[at];
        if (color_distance(value, expected) <= (expected >> 24) + EXTRA_SLACK) return true;
    }
    return false;
}

static void check_region(const tracer *with, region part, void *context) {
    peer_comparison *job = context;
    const pt_target *picture = job->picture;
    const uint32_t *values = with->shading == PT_SHADING_NONE ? picture->ids : picture->pixels;
    uint64_t unlike = 0, foreign = 0;
    for (uint32_t y = part.top; y < part.bottom; y++) {
        for (uint32_t x = part.left; x < part.right; x++) {
            const uint32_t value = values[target_offset(picture, x, y)];
            if (resembles(with, job, value, x, y)) continue;
            bool is_nearby = false;
            for (uint32_t i = 0; i < 9 && !is_nearby; i++)
                is_nearby = resembles(with, job, value, x + i % 3 - 1, y + i / 3 - 1);
            unlike++;
            foreign += !is_nearby;
        }
    }
    job->unlike += unlike;
    job->foreign += foreign;
}

pt_status reference_check_peer(reference *ref, const pt_target *picture, pt_shading shading,
                               peer_tally *tally, pt_error *err) {
    static const int SHIFTS[LEVEL_SHIFTS] = {0, 1, -1};
    const int level_count = shading == PT_SHADING_NONE ? 1 : LEVEL_SHIFTS;
    peer_comparison job = {.picture = picture, .level_count = level_count};
    for (int i = 0; i < level_count; i++) {
        const pt_status status =
            reference_trace(ref, picture, shading, SHIFTS[i], &job.levels[i], err);
        if (status != PT_OK) return status;
    }
    reference_run(ref, shading, 0, check_region, &job);
    tally->pixels += (uint64_t)picture->size.width * picture->size.height;
    tally->unlike += job.unlike;
    tally->foreign += job.foreign;
    return PT_OK;
}

bool peer_did_the_work(const peer_tally *tally) {
    return (double)tally->unlike <= MAX_UNLIKE_SHARE * (double)tally->pixels &&
           (double)tally->foreign <= MAX_FOREIGN_SHARE * (double)tally->pixels;
}
