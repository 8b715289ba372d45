#include "bench/verify/tracer.h"

enum { ALL_PIXELS = (1 << BLOCK_PIXELS) - 1 };

// Doubles can leave a pixel centre on an edge to neither of two neighbours.
static const double EDGE_OVERLAP = 1e-7;

// The nearest hits of one block in one view.
typedef struct block_hits {
    const tracer *with;
    ray_search search;
    uint32_t pixels;
    uint32_t ids[BLOCK_PIXELS];
} block_hits;

static uint32_t covered_pixels(const projection *seen, screen_point block) {
    const double reach = (BLOCK_SIDE - 1) / 2.0;
    const screen_point middle = {block.x + reach, block.y + reach};
    uint32_t pixels = ALL_PIXELS;
    for (const linear *edge = seen->edges; edge < seen->edges + seen->edge_count; edge++) {
        const double inset = linear_at(edge, middle) + EDGE_OVERLAP;
        const double spread = reach * linear_slope(edge);
        if (inset >= spread) continue;
        if (inset < -spread) return 0;
        double insets[BLOCK_PIXELS];
        linear_over_block(edge, block, insets);
        for (int i = 0; i < BLOCK_PIXELS; i++)
            pixels &= ~((uint32_t)(insets[i] < -EDGE_OVERLAP) << i);
    }
    return pixels;
}

static bool try_surface(void *visitor, uint32_t id) {
    block_hits *hits = visitor;
    ray_search *search = &hits->search;
    const projection *seen = project(hits->with->projections, search->from, id);
    if (!seen->visible || seen->edge_on || seen->lies_in_entry ||
        (!seen->shape.material && !projection_bounces(seen)))
        return false;
    uint32_t pixels = hits->pixels & covered_pixels(seen, search->first);
    if (!pixels) return false;

    double inverse_depth[BLOCK_PIXELS];
    linear_over_block(&seen->inverse_depth, search->first, inverse_depth);
    for (int i = 0; search->from->bounces > 0 && i < BLOCK_PIXELS; i++)
        if (inverse_depth[i] >=
            linear_at(&search->from->entry_inverse_depth, pixel_of_block(search->first, i)))
            pixels &= ~(1U << i);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        inverse_depth[i] *= seen->bias;
        pixels &= ~((uint32_t)(inverse_depth[i] <= search->inverse_depth[i]) << i);
    }
    if (pixels && seen->shape.has_holes && !projection_bounces(seen)) {
        const sampler mask = tracer_sampler(hits->with, search->from, seen, search->first);
        pixels = sample_opaque_pixels(&mask, pixels);
    }
    for (uint32_t rest = pixels; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        search->inverse_depth[i] = inverse_depth[i];
        hits->ids[i] = id;
    }
    return pixels != 0;
}

typedef struct block_picture {
    screen_point block;
    uint32_t *ids;
    expected_color *colors;
    float *depths;
} block_picture;

static void fill(uint32_t *values, uint32_t pixels, uint32_t value) {
    for (; pixels; pixels &= pixels - 1) values[__builtin_ctz(pixels)] = value;
}

static void fill_black(const block_picture *out, uint32_t pixels, uint32_t id) {
    fill(out->ids, pixels, id);
    fill(out->colors, pixels, 0);
}

// Returns the pixels that go on through a mirror or a teleport.
static uint32_t show_surface(const tracer *with, const view *from, uint32_t id, uint32_t pixels,
                             const block_picture *out) {
    const projection *seen = project(with->projections, from, id);
    if (!seen->shape.material) return pixels;
    const sampler source = tracer_sampler(with, from, seen, out->block);
    uint32_t shown = pixels;
    if (projection_bounces(seen) && seen->shape.has_holes)
        shown = sample_opaque_pixels(&source, pixels);
    fill(out->ids, shown, id);
    for (uint32_t rest = seen->shape.material->kind == PT_MATERIAL_SKY ? 0 : shown; rest;
         rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        out->depths[i] =
            (float)(1 / linear_at(&seen->inverse_depth, pixel_of_block(out->block, i)));
    }
    if (with->shading != PT_SHADING_NONE) sample_colors(&source, shown, out->colors);
    return pixels & ~shown;
}

static void trace_view(const tracer *with, const view *from, uint32_t pixels,
                       const block_picture *out) {
    block_hits hits = {.with = with, .pixels = pixels};
    hits.search =
        (ray_search){.from = from, .first = out->block, .visit = try_surface, .visitor = &hits};
    for (int i = 0; i < BLOCK_PIXELS; i++) hits.ids[i] = ID_NOTHING;
    surface_tree_search_block(with->boxes, &hits.search, pixels);

    while (pixels) {
        const uint32_t id = hits.ids[__builtin_ctz(pixels)];
        uint32_t alike = 0;
        for (int i = 0; i < BLOCK_PIXELS; i++) alike |= (uint32_t)(hits.ids[i] == id) << i;
        alike &= pixels;
        pixels &= ~alike;
        if (id == ID_NOTHING) {
            fill_black(out, alike, ID_NOTHING);
            continue;
        }
        const uint32_t onward = show_surface(with, from, id, alike, out);
        if (onward && from->bounces >= with->limits.bounces) {
            fill_black(out, onward, PT_ID_CUTOFF);
        } else if (onward) {
            const view beyond = view_through(with->projections, from, id);
            trace_view(with, &beyond, onward, out);
        }
    }
}

void trace_block(const tracer *with, screen_point block, uint32_t ids[BLOCK_PIXELS],
                 expected_color colors[BLOCK_PIXELS], float depths[BLOCK_PIXELS]) {
    for (int i = 0; i < BLOCK_PIXELS; i++) depths[i] = INFINITY;
    trace_view(with, &with->camera, ALL_PIXELS, &(block_picture){block, ids, colors, depths});
}
