#include "engine/raster/worker.h"

#include "engine/raster/overlay.h"
#include <string.h>

// Lists are written and read a whole vector at a time.
enum { LIST_SLACK = 16 };

static void *frame_memory(pt_walk *walk, size_t count, size_t size) {
    return pt_needed(walk, pt_arena_take(&walk->frame_memory, count * size));
}

static pt_strips strip_list(pt_walk *walk, size_t capacity) {
    pt_strips list = {.places = frame_memory(walk, capacity + LIST_SLACK, sizeof *list.places)};
    list.masks = frame_memory(walk, capacity + LIST_SLACK, sizeof *list.masks);
    return list;
}

void pt_worker_begin(pt_worker *worker, const pt_job *job) {
    pt_walk *walk = &worker->walk;
    if (!pt_walk_prepare(walk, job->world)) pt_needed(walk, NULL);
    worker->job = *job;
    worker->job.view.serial = ++walk->serial;
    walk->limits = job->limits;
    walk->outlines_portals = job->overlay == PT_OVERLAY_PORTALS;

    pt_canvas *canvas = &worker->canvas;
    const size_t pixels = (size_t)job->tile.width * job->tile.height, strips = pixels / 64;
    canvas->strips = strip_list(walk, strips);
    canvas->known = frame_memory(walk, strips + LIST_SLACK, sizeof *canvas->known);
    canvas->farthest = frame_memory(walk, strips + LIST_SLACK, sizeof *canvas->farthest);
    canvas->owed = frame_memory(walk, strips, sizeof *canvas->owed);
    canvas->stencil = frame_memory(walk, strips, sizeof *canvas->stencil);
    canvas->nearness = frame_memory(walk, pixels, sizeof *canvas->nearness);
    canvas->layers = frame_memory(walk, pixels, sizeof *canvas->layers);
    canvas->spare_colors = frame_memory(walk, pixels, sizeof(uint32_t));
    canvas->spare_ids = frame_memory(walk, pixels, sizeof(uint32_t));
    canvas->detail_edges =
        frame_memory(walk, PT_MAX_POINTS_PER_POLYGON, sizeof(float[PT_EDGE_FLOATS]));
}

static ptrdiff_t offset_of(const pt_target *target, pt_rect tile) {
    return top_of(tile) * (ptrdiff_t)target->stride + left_of(tile);
}

// Kernels read and write whole strips, so those that would stick out of the frame are drawn aside.
static bool overhangs(pt_rect tile) { return right_of(tile) % 16 || bottom_of(tile) % 4; }

static pt_plane plane_for(const pt_worker *worker, uint32_t *frame, uint32_t *spare) {
    const pt_target *target = &worker->job.target;
    const pt_rect tile = worker->canvas.rect;
    const uint32_t origin = (uint32_t)(left_of(tile) | top_of(tile) << 16);
    const uint32_t last_band = (uint32_t)((bottom_of(tile) - 1) & -4) << 16;
    if (!frame) return (pt_plane){0};
    if (overhangs(tile)) return (pt_plane){spare, worker->job.tile.width, origin, last_band};
    return (pt_plane){frame + offset_of(target, tile), target->stride, origin, last_band};
}

void pt_canvas_open(pt_worker *worker, pt_rect tile) {
    const pt_job *job = &worker->job;
    pt_canvas *canvas = &worker->canvas;
    canvas->rect = tile;
    canvas->columns = (uint32_t)(right_of(tile) - left_of(tile) + 15) / 16;
    canvas->strip_count = canvas->columns * ((uint32_t)(bottom_of(tile) - top_of(tile) + 3) / 4);
    uint32_t *colors = job->shading == PT_SHADING_NONE ? NULL : job->target.pixels;
    canvas->colors = plane_for(worker, colors, canvas->spare_colors);
    canvas->ids = plane_for(worker, job->target.ids, canvas->spare_ids);
    if (job->overlay == PT_OVERLAY_OVERDRAW)
        memset(canvas->layers, 0, (size_t)canvas->strip_count * 64);
    pt_arena_reset(&worker->walk.tile_memory);
    worker->walk.portals.count = 0;
}

static void copy_to_frame(const pt_worker *worker, const pt_plane *plane, uint32_t *frame) {
    const pt_target *target = &worker->job.target;
    const pt_rect tile = worker->canvas.rect;
    for (size_t y = 0; plane->pixels && y < (size_t)(bottom_of(tile) - top_of(tile)); y++)
        memcpy(frame + offset_of(target, tile) + y * target->stride,
               plane->pixels + y * plane->stride,
               (size_t)(right_of(tile) - left_of(tile)) * sizeof *frame);
}

void pt_canvas_close(pt_worker *worker) {
    if (overhangs(worker->canvas.rect)) {
        copy_to_frame(worker, &worker->canvas.colors, worker->job.target.pixels);
        copy_to_frame(worker, &worker->canvas.ids, worker->job.target.ids);
    }
    if (worker->job.overlay) pt_draw_overlay(worker);
}
