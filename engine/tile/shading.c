#include "engine/tile/shading.h"

#include "engine/texturing/mapping.h"
#include "engine/tile/depths.h"
#include "engine/visibility/fragments.h"

// The centres of a square's outer texels lie on the cube's edges, so filtering stays inside it.
static pt_sampling sky_side_of(const pt_viewpoint *viewpoint, const pt_mipmap *texture, int index) {
    const pt_sky_side *side = &pt_sky_sides[index];
    const double size = texture->height, radius = (size - 1) / 2;
    return (pt_sampling){
        .texture = texture,
        .u = pt_along_rays(
            viewpoint, mul_add(scaled(side->right, radius), side->forward, (index + 0.5) * size)),
        .v = pt_along_rays(viewpoint,
                           mul_add(scaled(side->down, radius), side->forward, 0.5 * size)),
        .w = pt_along_rays(viewpoint, side->forward),
        .light = PT_FULL_LIGHT,
        .is_shrunken = radius * radius * dot(viewpoint->ray_x, viewpoint->ray_x) > 1,
    };
}

PT_INLINE bool is_plain(const pt_view *view, const pt_surface *surface) {
    return view->shading == PT_SHADING_FLAT || surface->kind == PT_MATERIAL_COLOR ||
           !surface->light;
}

PT_INLINE bool has_light_map(const pt_view *view, const pt_surface *surface) {
    return surface->lighting && view->shading != PT_SHADING_FLAT;
}

// `queue` is NULL if the colours are needed at once.
PT_INLINE void paint_polygon(const pt_worker *worker, const pt_primitive *polygon, pt_strips strips,
                             const pt_image *colors, pt_block_queue *queue) {
    const pt_view *view = &worker->view;
    const pt_viewpoint *viewpoint = worker->visibility.viewpoint;
    const pt_surface *surface = polygon->surface;
    if (is_plain(view, surface)) {
        pt_fill_strips(strips, *colors, surface->color | PT_OPAQUE);
    } else if (polygon->kind == PT_SKY_SIDE) {
        const pt_sampling sampling =
            sky_side_of(viewpoint, &view->world->textures[surface->texture], polygon->sky_side);
        pt_sample(strips, colors, &sampling, pt_sample_mode_of(view));
    } else if (polygon->kind != PT_PAINTED_POLYGON) {
        const pt_sampling sampling = pt_texture_sampling(view->world, viewpoint, surface);
        if (queue)
            pt_sample_or_queue(strips, colors, &sampling, queue);
        else
            pt_sample(strips, colors, &sampling, pt_sample_mode_of(view));
    }
}

void pt_shade_polygon(pt_worker *worker, const pt_primitive *polygon, pt_strips strips,
                      const pt_image *colors) {
    const pt_view *view = &worker->view;
    const pt_viewpoint *viewpoint = worker->visibility.viewpoint;
    const pt_surface *surface = polygon->surface;
    if (view->counting && polygon->kind != PT_PAINTED_POLYGON)
        worker->walk.counters.pixels_written += pt_count_pixels(strips);
    if (!has_light_map(view, surface)) {
        paint_polygon(worker, polygon, strips, colors, worker->blocks);
        return;
    }
    const pt_lighting *lighting = &view->world->lightings[surface->lighting];
    pt_sampling light_map =
        pt_sampling_of(viewpoint, surface, &lighting->texturing, lighting->map, false);
    if (lighting->map->grey && pt_sample_mode_of(view) == PT_BILINEAR && !is_plain(view, surface)) {
        const pt_sampling texture = pt_texture_sampling(view->world, viewpoint, surface);
        pt_sample_in_light(strips, colors, &texture, &light_map, &worker->walk.scratch);
    } else {
        paint_polygon(worker, polygon, strips, colors, NULL);
        light_map.light = PT_FULL_LIGHT;
        pt_sample(strips, colors, &light_map, PT_LIGHT_MAP);
    }
}

// Plain fragments of small polygons, with their colours. A loop for each polygon would mostly wait
// for its own end to be known.
enum { FILL_BATCH = 256 };
typedef struct fill_queue {
    uint32_t count;
    uint32_t fragments[FILL_BATCH + PT_LANES], colors[FILL_BATCH + PT_LANES];
} fill_queue;

static void flush_fills(fill_queue *queue, pt_strips all, pt_image colors) {
    enum { AHEAD = 8 };
    for (uint32_t i = 0, count = queue->count; i < count; i++) {
        const uint32_t own = queue->fragments[i];
        const uint32_t later = queue->fragments[i + AHEAD < count ? i + AHEAD : i];
        fetch_strip(&colors, all.places[later]);
        const pt_pixels pixels = pixels_at(&colors, all.places[own], all.masks[own], PT_STRIP);
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
            store_pixels(&pixels, k, splat_u(queue->colors[i]));
    }
    queue->count = 0;
}

static void write_ids(const pt_worker *worker, const uint32_t *starts, uint32_t count,
                      uint32_t id_count, uint32_t id_flags) {
    const pt_visibility *state = &worker->visibility;
    for (uint32_t i = 0; i < count && state->fragments.owners[starts[i]] < id_count; i++) {
        const pt_primitive *polygon = &state->primitives.items[state->fragments.owners[starts[i]]];
        if (polygon->kind != PT_OPENING)
            pt_fill_strips(pt_some_strips(state->fragments.strips, starts[i], starts[i + 1]),
                           worker->tile.ids,
                           state->world->faces[polygon->face].id | polygon->id_flags | id_flags);
    }
}

void pt_shade_fragments(pt_worker *worker, uint32_t id_count, uint32_t id_flags) {
    enum { AHEAD = 12 };
    const pt_view *view = &worker->view;
    pt_visibility *state = &worker->visibility;
    const pt_fragments all = state->fragments;
    const pt_primitive *primitives = state->primitives.items;
    const uint32_t *starts;
    const uint32_t count = pt_find_runs(state, &starts);
    if (view->target.ids) write_ids(worker, starts, count, id_count, id_flags);
    if (view->target.depths) pt_write_fragment_depths(worker, starts, count);
    if (view->shading == PT_SHADING_NONE) return;

    const pt_image colors =
        pt_fetching(worker->tile.colors, PT_BIN_HEIGHT, bottom_of(worker->tile.rect));
    fill_queue fills;
    fills.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pt_surface *later =
            primitives[all.owners[starts[i + AHEAD < count ? i + AHEAD : i]]].surface;
        pt_fetch_surface(later);
        const uint32_t first = starts[i], end = starts[i + 1];
        const pt_primitive *polygon = &primitives[all.owners[first]];
        const pt_surface *surface = polygon->surface;
        if (polygon->kind >= PT_OPENING) continue;
        if (is_plain(view, surface) && !has_light_map(view, surface) && end - first <= 16) {
            if (fills.count > FILL_BATCH - 16) flush_fills(&fills, all.strips, colors);
            PT_UNROLLED_FOR (uint32_t j = 0; j < 16; j += PT_LANES) {
                store_u(&fills.fragments[fills.count + j], (vu)lane_numbers() + (first + j));
                store_u(&fills.colors[fills.count + j], splat_u(surface->color | PT_OPAQUE));
            }
            fills.count += end - first;
        } else if (polygon->kind == PT_SMALL_POLYGON && !is_plain(view, surface) &&
                   !surface->lighting) {
            const pt_sampling sampling =
                pt_texture_sampling(view->world, state->viewpoint, surface);
            pt_queue_strips(worker->blocks, &sampling, all.strips, first, end);
        } else {
            pt_shade_polygon(worker, polygon, pt_some_strips(all.strips, first, end), &colors);
            continue;
        }
        if (view->counting)
            worker->walk.counters.pixels_written +=
                pt_count_pixels(pt_some_strips(all.strips, first, end));
    }
    flush_fills(&fills, all.strips, colors);
}
