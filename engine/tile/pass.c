// Renders a tile in passes. A pass walks the cells from one viewpoint and fills what it finds. Each
// mirror and teleport that shows then gets a pass of its own, and so do pixels left in cracks.
#include "engine/base/clock.h"
#include "engine/projection/spans.h"
#include "engine/raster/strips.h"
#include "engine/tile/fill.h"
#include "engine/tile/overlay.h"
#include "engine/tile/shading.h"
#include "engine/traversal/repair.h"
#include "engine/visibility/footprints.h"

typedef struct pass_request {
    pt_pass pass;
    pt_strips pixels; // If it has places, the pass is for these alone.
    bool by_rays;
} pass_request;

static void walk_cells(pt_worker *worker, const pass_request *request) {
    pt_walk *walk = &worker->walk;
    const double start = worker->view.profiling ? pt_seconds() : 0;
    pt_walk_begin_pass(walk, request->pass);
    if (!request->by_rays) {
        if (worker->view.traversal->fills_as_it_walks) pt_begin_early_fill(worker);
        worker->view.traversal->walk_pass(walk);
    } else if (request->pixels.places) {
        pt_trace_pixels(walk, request->pixels);
    } else {
        pt_list_strips(request->pass.bounds, &worker->tile.strips);
        pt_trace_pixels(walk, worker->tile.strips);
    }
    if (worker->view.profiling) worker->profile.traversal_seconds += pt_seconds() - start;
}

// Out of line, to keep the frames of the recursion small.
__attribute__((noinline)) static pt_leftovers draw_pass(pt_worker *worker,
                                                        const pass_request *request) {
    const pt_view *view = &worker->view;
    const bool has_stencil = request->pixels.places && !request->by_rays;
    const pt_draw draw = request->by_rays ? PT_DRAW_CLIPPED : view->draw;
    pt_visibility_begin_pass(&worker->visibility, request->pass.viewpoint,
                             request->pass.bounds.rect, has_stencil ? &request->pixels : NULL);
    walk_cells(worker, request);
    if (view->overlay == PT_OVERLAY_PORTALS) pt_mark_portals(worker);
    if (view->overlay == PT_OVERLAY_OVERDRAW) pt_count_layers(worker, draw);
    pt_block_queue blocks;
    pt_start_blocks(&blocks, pt_sample_mode_of(view), worker->tile.colors, (pt_strips){0});
    worker->blocks = &blocks;
    const pt_leftovers left = draw == PT_DRAW_WHOLE
                                  ? pt_fill_whole(worker)
                                  : pt_fill_clipped(worker, request->by_rays ? PT_ID_REPAIRED : 0);
    pt_flush_blocks(&blocks);
    worker->blocks = NULL;
    pt_close_bins(&worker->visibility);
    return left;
}

static const pass_request *pass_beyond(pt_worker *worker, const pass_request *outer,
                                       const pt_opening *opening) {
    pt_walk *walk = &worker->walk;
    pass_request *request = pt_tile_memory(&walk->scratch, sizeof *request);
    const pt_draw_item *item = &opening->item;
    *request = (pass_request){
        {.viewpoint = pt_walk_viewpoint_through(walk, outer->pass.viewpoint, item->item),
         .bounds = item->window,
         .cell = walk->world->faces[item->item].target,
         .depth = item->depth},
        opening->won,
        outer->by_rays};
    return request;
}

// Each pass gives its memory back, so a hall of mirrors takes only as much as it is deep.
static void render_pass(pt_worker *worker, const pass_request *request) {
    pt_scratch *scratch = &worker->walk.scratch;
    const pt_leftovers left = draw_pass(worker, request);
    const pt_arena before = scratch->tile;
    for (uint32_t i = 0; i < left.opening_count; i++) {
        render_pass(worker, pass_beyond(worker, request, &left.openings[i]));
        pt_arena_rewind(&scratch->tile, before);
    }
    if (!left.cracks.count) return;
    worker->walk.counters.pixels_repaired += pt_count_pixels(left.cracks);
    if (worker->view.overlay == PT_OVERLAY_REPAIRS) pt_mark_pixels(worker, left.cracks);
    pass_request *repair = pt_tile_memory(scratch, sizeof *repair);
    *repair = (pass_request){request->pass, left.cracks, true};
    // Later passes have reused what was projected for a mirror's viewpoint.
    if (repair->pass.viewpoint->bounces)
        repair->pass.viewpoint = pt_walk_renew_viewpoint(&worker->walk, *repair->pass.viewpoint);
    render_pass(worker, repair);
}

pt_tile_renderer PT_KERNEL(pt_render_tile);
void PT_KERNEL(pt_render_tile)(pt_worker *worker, pt_rect rect) {
    const pt_view *view = &worker->view;
    pt_visibility *visibility = &worker->visibility;
    pt_arena_reset(&worker->walk.scratch.tile);
    pt_tile_open(&worker->tile, view, rect);
    pt_visibility_begin_tile(visibility, rect);
    visibility->counters = view->counting ? &worker->walk.counters : NULL;
    visibility->early_colors =
        view->shading == PT_SHADING_NEAREST
            ? pt_fetching(worker->tile.colors, PT_BIN_HEIGHT, bottom_of(rect))
            : (pt_image){0};
    render_pass(worker,
                &(pass_request){.pass = {.viewpoint = &view->viewpoint,
                                         .bounds = pt_window_of(&worker->walk.scratch, rect),
                                         .cell = view->eye_cell}});
    pt_tile_close(&worker->tile, view);
    if (view->overlay) pt_draw_overlay(worker);
}
