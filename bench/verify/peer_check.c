// Holds other renderers' pictures against the traced frame.
#include "bench/verify/reference.h"

#include <stdatomic.h>

enum { EXTRA_SLACK = 2 }; // They round where the engine truncates.
static const double MAX_UNLIKE_SHARE = 0.05, MAX_FOREIGN_SHARE = 0.005;
static const double PEER_DEPTH_TIE = 1e-5; // Relative. Peers place their vertices as floats.

typedef struct peer_comparison {
    const pt_target *picture;
    const traced_picture *levels[LEVEL_SHIFTS];
    int level_count;
    _Atomic uint64_t unlike, foreign;
} peer_comparison;

static bool color_resembles(uint32_t color, expected_color expected) {
    return color_distance(color, expected) <= (expected >> 24) + EXTRA_SLACK;
}

static bool resembles(const tracer *with, const peer_comparison *job, uint32_t value, uint32_t x,
                      uint32_t y) {
    const pt_size size = job->picture->size;
    if (x >= size.width || y >= size.height) return false;
    const size_t at = (size_t)y * size.width + x;
    if (with->shading == PT_SHADING_NONE) return value == job->levels[0]->ids.items[at];
    for (int i = 0; i < job->level_count; i++)
        if (color_resembles(value, job->levels[i]->colors.items[at])) return true;
    return false;
}

// Meshes have layers in one plane, and each renderer breaks such ties in its own way.
typedef struct tie_search {
    const tracer *with;
    ray_search search;
    screen_point block;
    uint32_t pixel;       // Within the block.
    uint32_t value;       // The peer's.
    double inverse_depth; // The reference's.
    bool found;
} tie_search;

static bool try_tied_surface(void *visitor, uint32_t id) {
    tie_search *tie = visitor;
    const tracer *with = tie->with;
    const screen_point at = tie->search.first;
    const projection *seen = project(with->projections, &with->camera, id);
    if (!seen->visible || !seen->shape.material || projection_inset(seen, at) < 0 ||
        fabs(linear_at(&seen->inverse_depth, at) / tie->inverse_depth - 1) > PEER_DEPTH_TIE)
        return false;
    sampler source = tracer_sampler(with, &with->camera, seen, tie->block);
    if (seen->shape.has_holes && !sample_opaque_pixels(&source, 1U << tie->pixel)) return false;
    tie->found |= with->shading == PT_SHADING_NONE && id == tie->value;
    for (int shift = -1; with->shading != PT_SHADING_NONE && shift <= 1; shift++) {
        expected_color colors[BLOCK_PIXELS];
        source.level_shift = shift;
        sample_colors(&source, 1U << tie->pixel, colors);
        tie->found |= color_resembles(tie->value, colors[tie->pixel]);
    }
    return false;
}

static bool shows_a_tied_surface(const tracer *with, const peer_comparison *job, uint32_t value,
                                 uint32_t x, uint32_t y) {
    const uint32_t expected = job->levels[0]->ids.items[(size_t)y * job->picture->size.width + x];
    if (expected >= surface_count(with->surfaces)) return false;
    const projection *seen = project(with->projections, &with->camera, expected);
    if (!seen->visible) return false;
    const screen_point at = {x + 0.5, y + 0.5};
    tie_search tie = {.with = with,
                      .block = {at.x - x % BLOCK_SIDE, at.y - y % BLOCK_SIDE},
                      .pixel = y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE,
                      .value = value,
                      .inverse_depth = linear_at(&seen->inverse_depth, at)};
    tie.search = (ray_search){
        .from = &with->camera, .first = at, .visit = try_tied_surface, .visitor = &tie};
    surface_tree_search_ray(with->boxes, &tie.search);
    return tie.found;
}

static void check_region(const tracer *with, region part, void *context) {
    peer_comparison *job = context;
    const pt_target *picture = job->picture;
    const uint32_t *values = with->shading == PT_SHADING_NONE ? picture->ids : picture->pixels;
    uint64_t unlike = 0, foreign = 0;
    for (uint32_t y = part.top; y < part.bottom; y++) {
        for (uint32_t x = part.left; x < part.right; x++) {
            const uint32_t value = values[target_offset(picture, x, y)];
            if (resembles(with, job, value, x, y) || shows_a_tied_surface(with, job, value, x, y))
                continue;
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
