// Under PT_DRAW_WHOLE every polygon competes for its pixels by depth.
#include "engine/tile/fill.h"
#include "engine/tile/shading.h"
#include "engine/visibility/footprints.h"
#include "engine/visibility/walls.h"

// The entrance's bias hides a wall in its own plane. Next to one that meets it at an angle, it
// would open a crack.
static void cut_wall_at_entrance(pt_visibility *state, const pt_surface *surface, uint32_t first) {
    const bool parallel = fabs(dot(surface->normal, state->viewpoint->entrance_normal)) >= 0.999;
    const pt_depth_plane plane =
        pt_plane_of_wall(state->viewpoint, surface, parallel ? 1 : 1 - PT_DEPTH_BIAS);
    pt_cut_at_entrance(state, first, &plane);
    pt_drop_empty_fragments(&state->fragments, first);
}

static void draw_wall(pt_worker *worker, const pt_primitive *wall, pt_window window) {
    pt_visibility *state = &worker->visibility;
    pt_reserve_polygons(state, 1);
    const uint32_t first = state->fragments.strips.count;
    pt_primitive *own = &state->primitives.items[state->primitives.count];
    *own = *wall;
    own->depth = pt_plane_of_wall(state->viewpoint, wall->surface, 1);
    if (state->viewpoint->bounces) {
        (void)pt_cover_window(state, window, own->depth, PT_LIST_ONLY);
        cut_wall_at_entrance(state, wall->surface, first);
        pt_add_fragments(state, first);
    } else {
        state->has_overlap |= pt_cover_window(state, window, own->depth, PT_ADD_OCCLUDER);
    }
    state->primitives.count += state->fragments.strips.count > first;
}

static void fill_walls(pt_walk *walk) {
    pt_for_each_wall((pt_worker *)((char *)walk - offsetof(pt_worker, walk)), draw_wall);
    walk->filled_walls = walk->walls.count;
}

static void open_all_bins(pt_worker *worker) {
    pt_open_bins(&worker->visibility);
    pt_add_footprint(&worker->visibility.footprints, worker->walk.pass.bounds.rect, 0);
}

void pt_begin_early_fill(pt_worker *worker) {
    worker->walk.visibility = &worker->visibility;
    worker->walk.fill_walls = fill_walls;
    open_all_bins(worker);
}

pt_leftovers pt_fill_whole(pt_worker *worker) {
    pt_visibility *state = &worker->visibility;
    const pt_draw_list *openings = &worker->walk.openings;
    open_all_bins(worker);
    fill_walls(&worker->walk);
    pt_fill_details(worker, PT_DRAW_WHOLE);
    for (uint32_t i = 0; i < openings->count; i++) {
        const pt_surface *surface = pt_surface_of(state->world, openings->items[i].item);
        draw_wall(worker, &(pt_primitive){surface, .face = i, .kind = PT_OPENING},
                  openings->items[i].window);
    }
    pt_list_uncovered(state, worker->walk.pass.bounds, &worker->tile.strips);
    pt_leftovers left = {.cracks = pt_keep_strips(worker, worker->tile.strips)};
    if (!state->fragments.strips.count) return left;
    pt_resolve_fragments(state);
    if (openings->count) {
        left.openings = pt_tile_memory(state->scratch, openings->count * sizeof *left.openings);
        pt_collect_openings(worker, &left);
    }
    pt_shade_fragments(worker, UINT32_MAX, 0);
    return left;
}
