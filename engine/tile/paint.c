#include "engine/tile/paint.h"

#include "engine/projection/clip.h"
#include "engine/projection/project.h"
#include "engine/texturing/color.h"
#include "engine/texturing/mapping.h"
#include "engine/tile/depth.h"
#include "engine/tile/overlay.h"

PT_INLINE pt_sampling texture_of(const pt_worker *worker, const pt_stroke *polygon) {
    const pt_surface *surface = polygon->surface;
    return pt_sampling_of(polygon->viewpoint, surface, &surface->texturing,
                          &worker->view.world->textures[surface->texture], true);
}

// Finding the holes reads the very texels that `nearest` shows, so it paints them as well.
PT_INLINE bool paints_while_cutting(const pt_worker *worker, const pt_surface *surface) {
    return surface->kind == PT_MATERIAL_MASKED && worker->view.shading == PT_SHADING_NEAREST;
}

PT_INLINE void set_plane_of(pt_depth_plane *plane, const pt_world *world,
                            const pt_stroke *polygon) {
    const bool biased = polygon->brush.rule == PT_DETAIL && world->biases_details;
    set_depth_plane(plane, pt_inverse_depth_of(polygon->viewpoint, polygon->surface,
                                               biased ? 1 + PT_DEPTH_BIAS : 1));
}

// A clipped wall's window holds only pixels of its own view. Those of other polygons may not.
PT_INLINE void cut_to_view(pt_worker *worker, const pt_stroke *polygon,
                           const pt_depth_plane *plane) {
    if (!polygon->viewpoint->bounces || polygon->brush.rule == PT_CLIPPED_WALL) return;
    if (worker->view.draw == PT_DRAW_WHOLE) pt_cut_to_stencil(&worker->canvas);
    // The entrance's bias hides a wall in its own plane. Next to one that meets it at an angle, it
    // would open a crack.
    pt_depth_plane unbiased;
    if (polygon->brush.rule == PT_WHOLE_WALL &&
        fabs(dot(polygon->surface->normal, polygon->viewpoint->entrance_normal)) < 0.999) {
        set_depth_plane(&unbiased, pt_inverse_depth_of(polygon->viewpoint, polygon->surface,
                                                       1 - PT_DEPTH_BIAS));
        plane = &unbiased;
    }
    pt_cut_at_entrance(&worker->canvas.strips, plane, polygon->viewpoint);
    pt_drop_empty_strips(&worker->canvas.strips);
}

__attribute__((cold)) static void count_depth_tests(pt_worker *worker, const pt_stroke *polygon,
                                                    pt_window window) {
    pt_tile *canvas = &worker->canvas;
    pt_depth_plane plane;
    set_plane_of(&plane, worker->view.world, polygon);
    pt_list_strips(window, &canvas->strips);
    cut_to_view(worker, polygon, &plane);
    for (uint32_t i = 0; polygon->brush.rule == PT_CLIPPED_WALL && i < canvas->strips.count; i++)
        canvas->strips.masks[i] &= canvas->known[strip_at(canvas, canvas->strips.places[i])];
    worker->walk.counters.pixels_depth_tested += pt_count_pixels(&canvas->strips);
}

// Lists the pixels of the window that pass the depth test.
static void test_depth(pt_worker *worker, const pt_stroke *polygon, pt_window window) {
    pt_tile *canvas = &worker->canvas;
    if (worker->view.counting && polygon->brush.outputs & PT_COLORS)
        count_depth_tests(worker, polygon, window);
    pt_depth_plane plane;
    set_plane_of(&plane, worker->view.world, polygon);
    pt_list_nearer(canvas, window, &plane);
    if (polygon->brush.rule == PT_CLIPPED_WALL) return;
    cut_to_view(worker, polygon, &plane);
    if (polygon->surface->kind == PT_MATERIAL_MASKED && canvas->strips.count) {
        const pt_sampling holes = texture_of(worker, polygon);
        pt_sample(worker, &holes,
                  paints_while_cutting(worker, polygon->surface) ? PT_NEAREST_WITH_HOLES
                                                                 : PT_HOLES);
        pt_drop_empty_strips(&canvas->strips);
    }
    pt_write_depth(canvas, &plane);
}

PT_INLINE bool needs_depth_test(const pt_worker *worker, const pt_stroke *polygon,
                                pt_window window) {
    return polygon->brush.rule != PT_CLIPPED_WALL ||
           rects_meet(window.rect, worker->canvas.details);
}

__attribute__((cold)) static void add_layer(pt_tile *canvas, pt_window window) {
    pt_list_strips(window, &canvas->strips);
    pt_add_layer(canvas);
}

// Lists the pixels of the window where the polygon shows, and writes its id there. False if none
// needs a colour.
PT_INLINE bool resolve(pt_worker *worker, const pt_stroke *polygon, pt_window window) {
    const pt_view *view = &worker->view;
    pt_strips *strips = &worker->canvas.strips;
    const pt_brush brush = polygon->brush;
    if (view->overlay == PT_OVERLAY_OVERDRAW && brush.outputs & PT_COLORS)
        add_layer(&worker->canvas, window);
    if (brush.rule == PT_DETAIL)
        worker->canvas.details = rect_around(worker->canvas.details, window.rect);
    if (needs_depth_test(worker, polygon, window))
        test_depth(worker, polygon, window);
    else
        pt_list_strips(window, strips);
    if (view->target.ids && brush.outputs & PT_IDS)
        pt_fill_strips(strips, worker->canvas.ids,
                       view->world->faces[polygon->face].id | brush.id_flags);
    if (view->shading == PT_SHADING_NONE || !(brush.outputs & PT_COLORS)) return false;
    if (view->counting) worker->walk.counters.pixels_written += pt_count_pixels(strips);
    return strips->count;
}

PT_INLINE void paint_texture(pt_worker *worker, const pt_sampling *sampling) {
    pt_sample(worker, sampling,
              worker->view.shading == PT_SHADING_NEAREST ? PT_NEAREST : PT_BILINEAR);
}

void pt_paint_polygon(pt_worker *worker, const pt_stroke *polygon, pt_window window) {
    const pt_view *view = &worker->view;
    const pt_surface *surface = polygon->surface;
    const bool flat = view->shading == PT_SHADING_FLAT;
    if (flat && polygon->brush.outputs == PT_COLORS && !needs_depth_test(worker, polygon, window)) {
        // Only the counters and the overlay need the list.
        if (view->counting || view->overlay) (void)resolve(worker, polygon, window);
        pt_fill_window(window, worker->canvas.colors, surface->color | PT_OPAQUE);
        return;
    }
    if (!resolve(worker, polygon, window)) return;
    if (flat || surface->kind == PT_MATERIAL_COLOR || !surface->light) {
        pt_fill_strips(&worker->canvas.strips, worker->canvas.colors, surface->color | PT_OPAQUE);
    } else if (!paints_while_cutting(worker, surface)) {
        const pt_sampling sampling = texture_of(worker, polygon);
        paint_texture(worker, &sampling);
    }
    if (!flat && surface->lighting) {
        const pt_lighting *lighting = &view->world->lightings[surface->lighting];
        const pt_sampling sampling =
            pt_sampling_of(polygon->viewpoint, surface, &lighting->texturing, lighting->map, false);
        pt_sample(worker, &sampling, PT_LIGHT_MAP);
    }
}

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
    };
}

// Each side of a cube around the eye is an ordinary textured plane.
static void paint_sky(pt_worker *worker, const pt_stroke *wall, pt_window window) {
    const pt_world *world = worker->view.world;
    pt_projected_sky *sky = &worker->sky;
    if (sky->viewpoint_serial != wall->viewpoint->serial) {
        pt_viewpoint centred = *wall->viewpoint;
        centred.eye = (pt_vec3){0};
        pt_project_pack(&centred, world->sky_cube, sky->rects, sky->edges[0]);
        pt_project_pack(&centred, pt_next_pack(world->sky_cube), sky->rects + PT_PACK_SIZE,
                        sky->edges[1]);
        sky->viewpoint_serial = centred.serial;
    }
    for (int i = 0; i < PT_SKY_PIECES; i++) {
        const pt_screen_polygon side = {
            sky->rects[i], &sky->edges[i / PT_PACK_SIZE][i % PT_PACK_SIZE], PT_MIN_CORNERS};
        pt_tile_spans room;
        if (!rects_meet(window.rect, side.rect)) continue;
        const pt_window part = pt_clip(window, &side, room.rows).window;
        if (!part.spans || !resolve(worker, wall, part)) continue;
        const pt_sampling sampling = sky_side_of(
            wall->viewpoint, &world->textures[wall->surface->texture], pt_side_of_sky_piece(i));
        paint_texture(worker, &sampling);
    }
}

void pt_paint_walls(pt_worker *worker, const pt_draw_list *walls, pt_brush brush) {
    const pt_view *view = &worker->view;
    const bool textures =
        view->shading == PT_SHADING_NEAREST || view->shading == PT_SHADING_BILINEAR;
    // Away from details, the spans of a clipped wall are all there is to its visibility.
    const bool spans_suffice = brush.rule == PT_CLIPPED_WALL && view->shading == PT_SHADING_NONE &&
                               !(brush.outputs & PT_IDS);
    for (uint32_t i = 0; i < walls->count; i++) {
        const pt_draw_item *wall = &walls->items[i];
        if (spans_suffice && !rects_meet(wall->window.rect, worker->canvas.details)) continue;
        const pt_face *face = &view->world->faces[wall->item];
        pt_stroke polygon = {wall->viewpoint, &view->world->surfaces[face->merged_surface],
                             wall->item, brush};
        pt_surface black;
        if (wall->kind == PT_ITEM_CUTOFF) {
            black =
                (pt_surface){.normal = polygon.surface->normal, .anchor = polygon.surface->anchor};
            polygon.surface = &black;
            polygon.brush.id_flags |= PT_ID_CUTOFF;
        }
        if (textures && polygon.surface->kind == PT_MATERIAL_SKY)
            paint_sky(worker, &polygon, wall->window);
        else
            pt_paint_polygon(worker, &polygon, wall->window);
    }
}

void pt_claim_opening(pt_worker *worker, const pt_draw_item *opening) {
    const pt_surface *surface = &worker->view.world->surfaces[opening->item];
    test_depth(
        worker,
        &(pt_stroke){opening->viewpoint, surface, opening->item, {PT_WHOLE_WALL, PT_COLORS, 0}},
        opening->window);
}

void pt_clear_opening(pt_worker *worker, const pt_draw_item *opening) {
    pt_tile *canvas = &worker->canvas;
    const pt_surface *surface = &worker->view.world->surfaces[opening->item];
    test_depth(
        worker,
        &(pt_stroke){opening->viewpoint, surface, opening->item, {PT_CLIPPED_WALL, PT_COLORS, 0}},
        opening->window);
    for (uint32_t i = 0; i < canvas->strips.count; i++)
        canvas->known[strip_at(canvas, canvas->strips.places[i])] &= ~canvas->strips.masks[i];
}
