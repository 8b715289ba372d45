// Renders one tile: walks the cells, then fills what the walk recorded.
#include "engine/base/clock.h"
#include "engine/tile/clusters.h"
#include "engine/tile/coverage.h"
#include "engine/tile/merge.h"

static void walk_cells(pt_worker *worker, pt_pass pass) {
    const double start = worker->view.profiling ? pt_seconds() : 0;
    pt_walk_begin_pass(&worker->walk, pass);
    worker->view.traversal(&worker->walk);
    if (worker->view.profiling) worker->profile.traversal_seconds += pt_seconds() - start;
}

// Forgets the details that reach behind mirrors and teleports, where another view begins. Returns
// whether there is such a view.
static bool clear_openings(pt_worker *worker, uint32_t bounces) {
    const pt_draw_list *openings = &worker->walk.openings;
    bool any = false;
    for (uint32_t i = 0; i < openings->count; i++) {
        if (openings->items[i].viewpoint->bounces != bounces) continue;
        pt_clear_opening(worker, &openings->items[i]);
        any = true;
    }
    return any;
}

static void clear_masks(const pt_tile *canvas, uint64_t *masks) {
    memset(masks, 0, canvas->strip_count * sizeof *masks);
}

// The details go first, and the walls fill in around and in front of them.
static void paint_clipped(pt_worker *worker, uint32_t id_flags) {
    pt_draw_list *walls = &worker->walk.walls;
    worker->canvas.details = PT_NO_RECT;
    if (worker->walk.clusters.count) {
        clear_masks(&worker->canvas, worker->canvas.known);
        uint32_t bounces = 0;
        do pt_paint_clusters(worker, bounces);
        while (clear_openings(worker, bounces++));
    }
    if (worker->view.target.ids)
        pt_paint_walls(worker, walls, (pt_brush){PT_CLIPPED_WALL, PT_IDS, id_flags});
    if (worker->view.shading != PT_SHADING_NONE)
        pt_merge_walls(&worker->walk, worker->canvas.rect, walls);
    pt_paint_walls(worker, walls, (pt_brush){PT_CLIPPED_WALL, PT_COLORS, 0});
}

static void render_clipped(pt_worker *worker, const pt_pass *pass) {
    pt_tile *canvas = &worker->canvas;
    const pt_draw_list *walls = &worker->walk.walls;
    walk_cells(worker, *pass);
    paint_clipped(worker, 0);
    if (pt_walls_tile_exactly(walls, pass->bounds)) return;
    uint64_t *misfits =
        pt_tile_memory(&worker->walk.scratch, canvas->strip_count * sizeof *misfits);
    pt_find_gaps_and_overlaps(canvas, walls, misfits);
    pt_repair_pixels(worker, pass, misfits, 0);
    paint_clipped(worker, PT_ID_REPAIRED);
}

// A mirror or teleport under PT_DRAW_WHOLE, and the pixels where it is the nearest thing.
typedef struct claim {
    pt_draw_item opening;
    pt_strips strips;
} claim;

static claim *claim_openings(pt_worker *worker) {
    pt_walk *walk = &worker->walk;
    pt_tile *canvas = &worker->canvas;
    claim *claims = pt_tile_memory(&walk->scratch, walk->openings.count * sizeof *claims);
    for (uint32_t i = 0; i < walk->openings.count; i++) {
        pt_claim_opening(worker, &walk->openings.items[i]);
        pt_strips won = canvas->strips;
        const size_t place_bytes = won.count * sizeof *won.places;
        const size_t mask_bytes = won.count * sizeof *won.masks;
        won.places = memcpy(pt_tile_memory(&walk->scratch, place_bytes), won.places, place_bytes);
        won.masks = memcpy(pt_tile_memory(&walk->scratch, mask_bytes), won.masks, mask_bytes);
        claims[i] = (claim){walk->openings.items[i], won};
    }
    // The last to win a pixel keeps it, and its depth is forgotten for the view beyond.
    for (uint32_t i = walk->openings.count; i-- > 0;)
        for (uint32_t j = 0; j < claims[i].strips.count; j++) {
            uint64_t *known = &canvas->known[strip_at(canvas, claims[i].strips.places[j])];
            claims[i].strips.masks[j] &= *known;
            *known &= ~claims[i].strips.masks[j];
        }
    return claims;
}

static void render_whole_pass(pt_worker *worker, pt_pass pass) {
    pt_walk *walk = &worker->walk;
    pt_tile *canvas = &worker->canvas;
    walk_cells(worker, pass);
    pt_paint_walls(worker, &walk->walls, (pt_brush){PT_WHOLE_WALL, PT_IDS_AND_COLORS, 0});
    pt_paint_clusters(worker, pass.viewpoint->bounces);
    const uint32_t count = walk->openings.count;
    const claim *claims = claim_openings(worker);
    for (uint32_t i = 0; i < count; i++) {
        const pt_draw_item *opening = &claims[i].opening;
        const pt_strips *won = &claims[i].strips;
        if (!pt_count_pixels(won)) continue;
        clear_masks(canvas, canvas->stencil);
        for (uint32_t j = 0; j < won->count; j++)
            canvas->stencil[strip_at(canvas, won->places[j])] = won->masks[j];
        render_whole_pass(worker, (pt_pass){.viewpoint = pt_walk_viewpoint_through(
                                                walk, opening->viewpoint, opening->item),
                                            .bounds = opening->window,
                                            .cell = walk->world->faces[opening->item].target,
                                            .depth = opening->depth});
    }
}

static void render_whole(pt_worker *worker, const pt_pass *pass) {
    pt_tile *canvas = &worker->canvas;
    clear_masks(canvas, canvas->known);
    render_whole_pass(worker, *pass);
    pt_repair_pixels(worker, pass, canvas->known, UINT64_MAX);
    if (!worker->walk.walls.count) return;
    memset(canvas->stencil, 0xff, canvas->strip_count * sizeof *canvas->stencil);
    paint_clipped(worker, PT_ID_REPAIRED);
}

static pt_window window_of(pt_walk *walk, pt_rect tile) {
    const int32_t height = bottom_of(tile) - top_of(tile);
    const vi span = splat_i((int32_t)pt_span_of(left_of(tile), right_of(tile)));
    pt_span *spans = pt_tile_memory(&walk->scratch, (size_t)height * sizeof *spans);
    for (int32_t y = 0; y < height; y += PT_LANES)
        store_u(spans + y, (vu)(span | (lane_numbers() + y >= height)));
    return (pt_window){spans, tile};
}

pt_tile_renderer PT_KERNEL(pt_render_tile);
void PT_KERNEL(pt_render_tile)(pt_worker *worker, pt_rect rect) {
    pt_tile_open(worker, rect);
    const pt_view *view = &worker->view;
    const pt_pass pass = {.viewpoint = &view->viewpoint,
                          .bounds = window_of(&worker->walk, worker->canvas.rect),
                          .cell = view->eye_cell};
    if (view->draw == PT_DRAW_CLIPPED)
        render_clipped(worker, &pass);
    else
        render_whole(worker, &pass);
    pt_tile_close(worker);
}
