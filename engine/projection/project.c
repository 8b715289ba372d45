#include "engine/projection/project.h"

#include "engine/projection/lanes.h"

PT_INLINE void project_lanes(const pt_viewpoint *viewpoint, const pt_pack *pack, int lane,
                             pt_rect *rects, float *edges) {
    const vectors normal = load_rows(pack, 0, lane);
    const vectors anchor = from_eye(viewpoint, load_rows(pack, pt_corner_rows(pack, 0), lane));
    const vd height = eye_height(normal, anchor);
    const vu64 faces_eye = (vu64)(height > least_eye_height(viewpoint, anchor));
    const vu64 inward = signs_of(height * viewpoint->winding);

    const uint32_t used = ((1U << pack->face_count) - 1) >> lane & ((1U << PT_DOUBLE_LANES) - 1);
    extents box = no_extents();
    const vectors first = on_screen(viewpoint, anchor);
    vectors from = first;
    for (uint32_t i = 1; i <= pack->corner_count; i++, edges += PT_EDGE_FLOATS) {
        const vectors to =
            i == pack->corner_count
                ? first
                : on_screen(viewpoint,
                            from_eye(viewpoint, load_rows(pack, pt_corner_rows(pack, i), lane)));
        const vectors line = cross_of(from, to);
        include_edge(&box, from, to, line, used);
        store_edge(edges, all_flipped(line, inward));
        from = to;
    }
    store_u64(rects, rects_around(viewpoint, &box, faces_eye));
}

void pt_project_pack(const pt_viewpoint *viewpoint, const pt_pack *pack,
                     pt_rect rects[PT_PACK_SIZE], float *edges) {
    for (int lane = 0; lane < (int)pack->face_count; lane += PT_DOUBLE_LANES)
        project_lanes(viewpoint, pack, lane, rects + lane, edges + lane);
}

PT_INLINE float *edges_of_cell(const pt_world_cell *cell, pt_projected_cell *projected) {
    return (float *)((char *)projected + pt_whole_lines(pt_list_bytes(cell)));
}

PT_INLINE pt_entry entry_of_face(const pt_world *world, uint32_t face, pt_rect rect,
                                 const float *edges) {
    const pt_face *source = &world->faces[face];
    __builtin_prefetch(&world->cells[source->target]); // The walk may go there next.
    return (pt_entry){{rect, edges, source->corner_count}, face, source->target, source->role};
}

// Projects and lists the pack that starts with the cell's face number `first`.
PT_INLINE void list_pack(const pt_world *world, pt_projected_cell *projected, const pt_pack *pack,
                         uint32_t first, bool walls_first, float *edges) {
    const pt_range faces = world->cells[projected->cell].faces;
    pt_rect rects[PT_PACK_SIZE] = {0};
    pt_project_pack(projected->viewpoint, pack, rects, edges);
    for (uint32_t lane = 0, i = first; lane < pack->face_count; lane++, i++)
        projected->entries[walls_first ? world->faces[faces.first + i].rank : i] =
            entry_of_face(world, faces.first + i, rects[lane], edges + lane);
}

// The details clip by their rectangle alone, so all four of their edges say x >= 0.
static void project_details(const pt_world *world, pt_projected_cell *projected) {
#define OPEN_EDGE(i) [(i)*PT_EDGE_FLOATS + PT_EDGE_RIGHT] = PT_RECT_LIMIT
    static const float open_edges[PT_MIN_CORNERS * PT_EDGE_FLOATS] = {OPEN_EDGE(0), OPEN_EDGE(1),
                                                                      OPEN_EDGE(2), OPEN_EDGE(3)};
    const pt_index_list *groups = &world->cells[projected->cell].groups;
    pt_screen_box *boxes = pt_group_boxes(projected);
    pt_rect all = PT_NO_RECT;
    for (uint32_t i = 0; i < groups->count; i++) {
        boxes[i] = pt_project_bounds(projected->viewpoint, &world->groups[groups->items[i]].bounds);
        all = rect_around(all, boxes[i].rect);
    }
    projected->entries[projected->face_count].polygon = (pt_screen_polygon){all, open_edges, 0};
}

void pt_project_entry(const pt_world *world, pt_projected_cell *cell, uint32_t index) {
    if (index == cell->face_count) {
        project_details(world, cell);
        return;
    }
    const pt_pack *pack = world->cells[cell->cell].packs;
    float *edges = edges_of_cell(&world->cells[cell->cell], cell);
    for (uint32_t i = PT_PACK_SIZE; i <= index; i += PT_PACK_SIZE, pack = pt_next_pack(pack))
        edges += pack->corner_count * PT_EDGE_FLOATS;
    list_pack(world, cell, pack, index & -(uint32_t)PT_PACK_SIZE, false, edges);
}

// All at once: the loops over its corners would meet one cache miss after another.
PT_INLINE void fetch_cell(const pt_world *world, const pt_world_cell *cell) {
    pt_fetch(cell->packs, cell->faces.count * sizeof(pt_vec3[1 + PT_MIN_CORNERS]));
    __builtin_prefetch(cell->groups.count ? (const void *)cell->groups.items : cell);
    pt_fetch(&world->faces[cell->faces.first], cell->faces.count * sizeof(pt_face));
}

void pt_project_cell(const pt_world *world, const pt_viewpoint *viewpoint, uint32_t cell,
                     pt_listing listing, pt_projected_cell *out) {
    const pt_world_cell *source = &world->cells[cell];
    if (listing != PT_LIST_UNPROJECTED) fetch_cell(world, source);
    *out = (pt_projected_cell){viewpoint, cell, pt_entry_count(source), source->wall_count,
                               source->faces.count};
    if (source->groups.count)
        out->entries[out->face_count] = (pt_entry){.item = cell, .role = PT_ROLE_DETAILS};
    if (listing == PT_LIST_UNPROJECTED) {
        for (uint32_t i = 0; i < source->faces.count; i++)
            out->entries[i] = entry_of_face(world, source->faces.first + i, PT_NO_RECT, NULL);
        return;
    }
    const pt_pack *pack = source->packs;
    float *edges = edges_of_cell(source, out);
    for (uint32_t i = 0; i < source->faces.count; i += PT_PACK_SIZE, pack = pt_next_pack(pack)) {
        list_pack(world, out, pack, i, listing == PT_LIST_WALLS_FIRST, edges);
        edges += pack->corner_count * PT_EDGE_FLOATS;
    }
    if (source->groups.count) project_details(world, out);
}
