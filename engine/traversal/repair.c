#include "engine/traversal/repair.h"

#include "engine/projection/spans.h"
#include "engine/traversal/cell_cache.h"
#include "engine/world/locate.h"

static void list_details(pt_walk *walk, uint32_t cell, pt_window pixel) {
    if (!walk->world->cells[cell].groups.count) return;
    pt_projected_cell *projected = projected_cell(walk, cell);
    const pt_screen_polygon *box = &projected->entries[projected->face_count].polygon;
    if (!box->edges) pt_project_entry(walk->world, projected, projected->face_count);
    if (rects_meet(pixel.rect, box->rect))
        pt_add_draw_item(walk, &walk->details, (pt_draw_item){.window = pixel, .item = cell});
}

static void trace_pixel(pt_walk *walk, int32_t x, int32_t y) {
    const pt_viewpoint *viewpoint = walk->pass.viewpoint;
    const pt_vec3 ray =
        mul_add(mul_add(viewpoint->ray_origin, viewpoint->ray_x, x), viewpoint->ray_y, y);
    pt_draw_item found = {.window = pt_window_of(&walk->scratch, pt_rect_of(x, y, x + 1, y + 1))};
    pt_draw_list *list = &walk->walls;
    for (uint32_t cell = walk->pass.cell, previous = cell, depth = walk->pass.depth;; depth++) {
        list_details(walk, cell, found.window);
        found.item = pt_exit_face(walk->world, previous, cell, viewpoint->eye, ray);
        found.depth = (uint16_t)(depth + 1);
        const pt_face *face = &walk->world->faces[found.item];
        if (face->role == PT_ROLE_WALL) break;
        if (!pt_may_pass(walk, depth, face->role)) {
            found.kind = PT_ITEM_CUTOFF;
            walk->counters.cutoffs++;
            break;
        }
        if (face->role != PT_ROLE_PORTAL) {
            list = &walk->openings;
            break;
        }
        previous = cell;
        cell = face->target;
    }
    pt_add_draw_item(walk, list, found);
}

void pt_trace_pixels(pt_walk *walk, pt_strips pixels) {
    for (uint32_t i = 0; i < pixels.count; i++)
        for (uint64_t mask = pixels.masks[i]; mask; mask &= mask - 1) {
            const int32_t bit = __builtin_ctzll(mask);
            trace_pixel(walk, (int32_t)place_x(pixels.places[i]) + bit % 16,
                        (int32_t)place_y(pixels.places[i]) + bit / 16);
        }
}
