// Under PT_DRAW_CLIPPED the walls share out the pixels among them. So the details go first, and a
// wall needs a depth test only where one of them has drawn.
#include "engine/raster/color.h"
#include "engine/raster/strips.h"
#include "engine/tile/cracks.h"
#include "engine/tile/depths.h"
#include "engine/tile/fill.h"
#include "engine/tile/merge.h"
#include "engine/tile/shading.h"
#include "engine/visibility/footprints.h"
#include "engine/visibility/walls.h"

PT_INLINE pt_strips strips_of(pt_worker *worker, pt_window window) {
    pt_list_strips(window, &worker->tile.strips);
    pt_apply_stencil(&worker->visibility, worker->tile.strips);
    return worker->tile.strips;
}

// Before they are merged. Details and repairs then write theirs over these.
static void write_wall_ids(pt_worker *worker, uint32_t id_flags) {
    const pt_draw_list *walls = &worker->walk.walls;
    for (uint32_t i = 0; i < walls->count; i++) {
        const pt_draw_item *wall = &walls->items[i];
        pt_fill_strips(strips_of(worker, wall->window), worker->tile.ids,
                       worker->view.world->faces[wall->item].id | id_flags |
                           (wall->kind == PT_ITEM_CUTOFF ? PT_ID_CUTOFF : 0));
    }
}

static void shade_waiting_wall(pt_worker *worker) {
    const pt_tile *tile = &worker->tile;
    pt_waiting_wall *waiting = &worker->waiting;
    const pt_strips strips = pt_some_strips(tile->strips, 0, waiting->strip_count);
    if (!strips.count) return;
    waiting->strip_count = 0;
    if (tile->depths.pixels)
        pt_write_wall_depths(worker, waiting->wall.surface, strips,
                             pt_fetching(tile->depths, waiting->rows, bottom_of(tile->rect)));
    const pt_image colors = pt_fetching(tile->colors, waiting->rows, bottom_of(tile->rect));
    if (colors.pixels) pt_shade_polygon(worker, &waiting->wall, strips, &colors);
}

// Lets a wall compete for the pixels that the details in these footprints have.
static void test_against_details(pt_visibility *state, pt_primitive wall, pt_window window,
                                 uint32_t footprints) {
    wall.depth = pt_plane_of_wall(state->viewpoint, wall.surface, 1);
    const pt_rect part =
        pt_rect_in_front(&state->footprints, footprints, window.rect, wall.depth.gradient);
    if (part == PT_NO_RECT) return;
    pt_reserve_polygons(state, 1);
    if (!pt_cover_window(state, pt_part_of_window(window, part), wall.depth, PT_TAKE_OVERLAP))
        return;
    state->primitives.items[state->primitives.count++] = wall;
    state->has_overlap = true;
}

// For a wall that needs no colours, or has them: it only takes pixels from the details behind it.
static void draw_colorless_wall(pt_worker *worker, const pt_primitive *wall, pt_window window) {
    const uint32_t footprints = pt_footprints_in(&worker->visibility.footprints, window.rect);
    if (footprints)
        test_against_details(&worker->visibility,
                             (pt_primitive){wall->surface, .kind = PT_OCCLUDER}, window,
                             footprints);
}

// Filling behind a few details is quicker than leaving them out.
static void draw_flat_wall(pt_worker *worker, const pt_primitive *wall, pt_window window) {
    pt_fill_window(window, worker->tile.colors, wall->surface->color | PT_OPAQUE);
    if (worker->view.counting)
        worker->walk.counters.pixels_written += pt_count_pixels(strips_of(worker, window));
    draw_colorless_wall(worker, wall, window);
}

// Its strips wait for those of the surface's next part, so that texturing is set up once.
static void draw_wall(pt_worker *worker, const pt_primitive *wall, pt_window window) {
    pt_visibility *state = &worker->visibility;
    pt_waiting_wall *waiting = &worker->waiting;
    if (wall->surface != waiting->wall.surface || wall->sky_side != waiting->wall.sky_side ||
        waiting->strip_count > worker->tile.most_strips)
        shade_waiting_wall(worker);
    waiting->wall = *wall;
    pt_strips added =
        pt_some_strips(worker->tile.strips, waiting->strip_count, waiting->strip_count);
    const uint32_t footprints = pt_footprints_in(&state->footprints, window.rect);
    if (footprints) {
        test_against_details(state, *wall, window, footprints);
        pt_list_uncovered(state, window, &added);
    } else {
        pt_list_strips(window, &added);
        pt_apply_stencil(state, added);
    }
    if (added.count > waiting->strip_count)
        waiting->rows = footprints ? PT_BIN_HEIGHT : PT_STRIP_HEIGHT;
    waiting->strip_count += added.count;
}

PT_INLINE bool fills_walls(const pt_view *view) {
    return view->shading != PT_SHADING_NONE || view->target.depths;
}

static void draw_walls(pt_worker *worker) {
    const pt_visibility *state = &worker->visibility;
    const uint32_t fragments = state->fragments.strips.count;
    if (!fills_walls(&worker->view)) {
        if (fragments) pt_for_each_wall(worker, draw_colorless_wall);
    } else if (worker->view.shading == PT_SHADING_FLAT && !worker->view.target.depths &&
               !state->has_stencil && 2 * fragments < state->strip_count) {
        pt_for_each_wall(worker, draw_flat_wall);
    } else {
        worker->waiting.strip_count = 0; // A frame may have run out of memory.
        pt_for_each_wall(worker, draw_wall);
        shade_waiting_wall(worker);
    }
}

// Those that no detail comes near need no test. Returns whether any did.
static bool draw_openings(pt_worker *worker, pt_leftovers *out) {
    pt_visibility *state = &worker->visibility;
    const pt_draw_list *openings = &worker->walk.openings;
    out->openings = pt_tile_memory(state->scratch, openings->count * sizeof *out->openings);
    const uint32_t first = state->primitives.count;
    for (uint32_t i = 0; i < openings->count; i++) {
        const pt_draw_item *item = &openings->items[i];
        if (pt_footprints_in(&state->footprints, item->window.rect)) {
            pt_primitive opening = {pt_surface_of(state->world, item->item), .face = i,
                                    .kind = PT_OPENING};
            pt_reserve_polygons(state, 1);
            opening.depth = pt_plane_of_wall(state->viewpoint, opening.surface, 1);
            state->has_overlap |=
                pt_cover_window(state, item->window, opening.depth, PT_MARK_OVERLAP);
            pt_add_footprint(&state->footprints, item->window.rect, 0);
            state->primitives.items[state->primitives.count++] = opening;
        } else if (!state->has_stencil) {
            out->openings[out->opening_count++] = (pt_opening){.item = *item};
        } else {
            const pt_strips won = pt_keep_strips(worker, strips_of(worker, item->window));
            if (won.count) out->openings[out->opening_count++] = (pt_opening){*item, won};
        }
    }
    return state->primitives.count > first;
}

pt_leftovers pt_fill_clipped(pt_worker *worker, uint32_t id_flags) {
    pt_visibility *state = &worker->visibility;
    pt_walk *walk = &worker->walk;
    if (worker->view.target.ids) write_wall_ids(worker, id_flags);
    if (fills_walls(&worker->view)) pt_merge_walls(walk, worker->tile.rect);
    pt_leftovers left = {0};
    if (!(id_flags & PT_ID_REPAIRED) && !pt_is_watertight(walk)) {
        pt_list_cracks(worker);
        left.cracks = pt_keep_strips(worker, worker->tile.strips);
    }
    pt_fill_details(worker, PT_DRAW_CLIPPED);
    const uint32_t detail_count = state->primitives.count;
    draw_walls(worker);
    const bool tested_openings = walk->openings.count && draw_openings(worker, &left);
    if (!state->fragments.strips.count) return left;
    pt_resolve_fragments(state);
    if (tested_openings) pt_collect_openings(worker, &left);
    pt_shade_fragments(worker, detail_count, id_flags);
    return left;
}
