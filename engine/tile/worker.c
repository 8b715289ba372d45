#include "engine/tile/worker.h"

void pt_worker_begin(pt_worker *worker, const pt_view *view) {
    pt_walk *walk = &worker->walk;
    pt_arena_reset(&walk->scratch.view);
    pt_walk_prepare(walk, view->world, view->limits);
    walk->outlines_portals = view->overlay == PT_OVERLAY_PORTALS;
    walk->prepared = view->prepared;
    worker->view = *view;
    worker->view.viewpoint.serial = ++walk->serial;
    pt_tile_prepare(&worker->tile, view, &walk->scratch);
    pt_visibility_prepare(&worker->visibility, &walk->scratch, view->world, view->tile);
}

void pt_worker_free(pt_worker *worker) {
    pt_walk_free(&worker->walk);
    pt_visibility_free(&worker->visibility);
}
