#include "engine/tile/fill.h"

#include "engine/projection/clip.h"
#include "engine/raster/strips.h"
#include "engine/tile/overlay.h"
#include "engine/traversal/cell_cache.h"
#include "engine/visibility/details.h"
#include "engine/visibility/fragments.h"

// A cell's details are the last of its list, and so are met after all that lies behind the cell.
void pt_fill_details(pt_worker *worker, pt_draw draw) {
    pt_walk *walk = &worker->walk;
    if (!walk->details.count) return;
    for (uint32_t i = walk->details.count; i-- > 0;) {
        const pt_draw_item *item = &walk->details.items[i];
        pt_add_details(&worker->visibility, item->item,
                       pt_group_boxes(projected_cell(walk, item->item)),
                       draw == PT_DRAW_WHOLE ? walk->pass.bounds : item->window);
    }
    pt_draw_details(&worker->visibility);
}

static void count_listed(pt_visibility *state) {
    const pt_worker *worker = (pt_worker *)((char *)state - offsetof(pt_worker, visibility));
    pt_mark_pixels(worker, state->fragments.strips);
    state->fragments.strips.count = state->primitives.count = 0;
}

// Details are counted against an occlusion buffer that stays empty.
// Of a variant that has filled as it walked, only what its tests let through is counted.
void pt_count_layers(pt_worker *worker, pt_draw draw) {
    pt_visibility *state = &worker->visibility;
    if (draw == PT_DRAW_WHOLE && worker->view.traversal->fills_as_it_walks) {
        pt_mark_pixels(worker, state->fragments.strips);
        return;
    }
    const pt_draw_list *walls = &worker->walk.walls;
    for (uint32_t i = 0; i < walls->count; i++) {
        pt_list_strips(walls->items[i].window, &worker->tile.strips);
        pt_apply_stencil(state, worker->tile.strips);
        pt_mark_pixels(worker, worker->tile.strips);
    }
    pt_counters *const counters = state->counters;
    state->counters = NULL;
    state->only_lists = true;
    state->take_listed = count_listed;
    state->joins_windows = draw == PT_DRAW_WHOLE;
    pt_fill_details(worker, draw);
    count_listed(state);
    state->counters = counters;
    state->only_lists = false;
    state->joins_windows = true;
    state->pass++;
    state->footprints.count = 0;
}

pt_strips pt_keep_strips(pt_worker *worker, pt_strips strips) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < strips.count; i++) count += strips.masks[i] != 0;
    if (!count) return (pt_strips){0};
    pt_strips kept = {pt_tile_memory(&worker->walk.scratch, count * sizeof *kept.places),
                      pt_tile_memory(&worker->walk.scratch, count * sizeof *kept.masks), 0};
    for (uint32_t i = 0; i < strips.count; i++) {
        if (!strips.masks[i]) continue;
        kept.places[kept.count] = strips.places[i];
        kept.masks[kept.count++] = strips.masks[i];
    }
    return kept;
}

void pt_collect_openings(pt_worker *worker, pt_leftovers *out) {
    pt_visibility *state = &worker->visibility;
    const uint32_t *starts;
    for (uint32_t i = 0, count = pt_find_runs(state, &starts); i < count; i++) {
        const pt_primitive *own = &state->primitives.items[state->fragments.owners[starts[i]]];
        if (own->kind != PT_OPENING) continue;
        out->openings[out->opening_count++] =
            (pt_opening){worker->walk.openings.items[own->face],
                         pt_keep_strips(worker, pt_some_strips(state->fragments.strips, starts[i],
                                                               starts[i + 1]))};
    }
}

// Each side of a cube around the eye is an ordinary textured plane.
void pt_split_sky(pt_worker *worker, pt_primitive wall, pt_window window,
                  pt_wall_part_drawer *draw) {
    const pt_pack *cube = worker->view.world->sky_cube;
    pt_projected_sky *sky = &worker->sky;
    if (sky->viewpoint_serial != worker->walk.pass.viewpoint->serial) {
        pt_viewpoint centred = *worker->walk.pass.viewpoint;
        centred.eye = (pt_vec3){0};
        pt_project_pack(&centred, cube, sky->rects, sky->edges[0]);
        pt_project_pack(&centred, pt_next_pack(cube), sky->rects + PT_PACK_SIZE, sky->edges[1]);
        sky->viewpoint_serial = centred.serial;
    }
    pt_span *room = worker->tile.spare_spans;
    wall.kind = PT_SKY_SIDE;
    for (int i = 0; i < PT_SKY_PIECES; i++) {
        const pt_screen_polygon side = {
            sky->rects[i], &sky->edges[i / PT_PACK_SIZE][i % PT_PACK_SIZE], PT_MIN_CORNERS};
        if (!rects_meet(window.rect, side.rect)) continue;
        const pt_window part = pt_clip(window, &side, room).window;
        wall.sky_side = (uint8_t)pt_side_of_sky_piece(i);
        if (part.spans) draw(worker, &wall, part);
    }
}
