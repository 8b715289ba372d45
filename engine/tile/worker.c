#include "engine/tile/worker.h"

#include "engine/tile/overlay.h"
#include <string.h>

// Lists are written and read a whole vector at a time.
enum { LIST_SLACK = 16 };

static void *view_memory(pt_walk *walk, size_t count, size_t size) {
    return pt_needed(&walk->scratch, pt_arena_take(&walk->scratch.view, count * size));
}

static pt_strips strip_list(pt_walk *walk, size_t capacity) {
    pt_strips list = {.places = view_memory(walk, capacity + LIST_SLACK, sizeof *list.places)};
    list.masks = view_memory(walk, capacity + LIST_SLACK, sizeof *list.masks);
    return list;
}

void pt_worker_begin(pt_worker *worker, const pt_view *view) {
    pt_walk *walk = &worker->walk;
    if (!pt_walk_prepare(walk, view->world)) pt_needed(&walk->scratch, NULL);
    worker->view = *view;
    worker->view.viewpoint.serial = ++walk->serial;
    walk->limits = view->limits;
    walk->way_from_eye = pt_view_memory(&walk->scratch, (view->limits.depth + 1) * sizeof(void *));
    walk->outlines_portals = view->overlay == PT_OVERLAY_PORTALS;

    pt_tile *canvas = &worker->canvas;
    const size_t pixels = (size_t)view->tile.width * view->tile.height, strips = pixels / 64;
    canvas->strips = strip_list(walk, strips);
    canvas->known = view_memory(walk, strips + LIST_SLACK, sizeof *canvas->known);
    canvas->farthest = view_memory(walk, strips + LIST_SLACK, sizeof *canvas->farthest);
    canvas->owed = view_memory(walk, strips, sizeof *canvas->owed);
    canvas->stencil = view_memory(walk, strips, sizeof *canvas->stencil);
    canvas->nearness = view_memory(walk, pixels, sizeof *canvas->nearness);
    canvas->layers = view_memory(walk, pixels, sizeof *canvas->layers);
    canvas->spare_colors = view_memory(walk, pixels, sizeof(uint32_t));
    canvas->spare_ids = view_memory(walk, pixels, sizeof(uint32_t));
    canvas->detail_edges =
        view_memory(walk, PT_MAX_POINTS_PER_POLYGON, sizeof(float[PT_EDGE_FLOATS]));
}

static ptrdiff_t offset_of(const pt_target *target, pt_rect tile) {
    return top_of(tile) * (ptrdiff_t)target->stride + left_of(tile);
}

// Kernels read and write whole strips, so those that would stick out of the frame are drawn aside.
static bool overhangs(pt_rect tile) { return right_of(tile) % 16 || bottom_of(tile) % 4; }

static pt_image plane_for(const pt_worker *worker, uint32_t *frame, uint32_t *spare) {
    const pt_target *target = &worker->view.target;
    const pt_rect tile = worker->canvas.rect;
    const uint32_t origin = (uint32_t)(left_of(tile) | top_of(tile) << 16);
    const uint32_t last_band = (uint32_t)((bottom_of(tile) - 1) & -4) << 16;
    if (!frame) return (pt_image){0};
    if (overhangs(tile)) return (pt_image){spare, worker->view.tile.width, origin, last_band};
    return (pt_image){frame + offset_of(target, tile), target->stride, origin, last_band};
}

void pt_tile_open(pt_worker *worker, pt_rect tile) {
    const pt_view *view = &worker->view;
    pt_tile *canvas = &worker->canvas;
    canvas->rect = tile;
    canvas->columns = (uint32_t)(right_of(tile) - left_of(tile) + 15) / 16;
    canvas->strip_count = canvas->columns * ((uint32_t)(bottom_of(tile) - top_of(tile) + 3) / 4);
    uint32_t *colors = view->shading == PT_SHADING_NONE ? NULL : view->target.pixels;
    canvas->colors = plane_for(worker, colors, canvas->spare_colors);
    canvas->ids = plane_for(worker, view->target.ids, canvas->spare_ids);
    if (view->overlay == PT_OVERLAY_OVERDRAW || view->overlay == PT_OVERLAY_REPAIRS)
        memset(canvas->layers, 0, (size_t)canvas->strip_count * 64);
    pt_arena_reset(&worker->walk.scratch.tile);
    worker->walk.portals.count = 0;
}

static void copy_to_frame(const pt_worker *worker, const pt_image *plane, uint32_t *frame) {
    const pt_target *target = &worker->view.target;
    const pt_rect tile = worker->canvas.rect;
    for (size_t y = 0; plane->pixels && y < (size_t)(bottom_of(tile) - top_of(tile)); y++)
        memcpy(frame + offset_of(target, tile) + y * target->stride,
               plane->pixels + y * plane->stride,
               (size_t)(right_of(tile) - left_of(tile)) * sizeof *frame);
}

void pt_tile_close(pt_worker *worker) {
    if (overhangs(worker->canvas.rect)) {
        copy_to_frame(worker, &worker->canvas.colors, worker->view.target.pixels);
        copy_to_frame(worker, &worker->canvas.ids, worker->view.target.ids);
    }
    if (worker->view.overlay) pt_draw_overlay(worker);
}
