#include "bench/verify/overlaps.h"

#include "bench/geometry/surface.h"
#include "scenes/base/failure.h"
#include "scenes/vector.h"

#include <stdio.h>
#include <stdlib.h>

// How deep a point must be in both cells, in rounding limits.
static const double DEPTH = 2;

typedef struct sorted_cell {
    uint64_t morton_code;
    uint32_t cell;
} sorted_cell;

// A node of a balanced tree over the sorted cells. Its first child follows it in `boxes`.
typedef struct tree_node {
    size_t box;
    uint32_t first, count;
} tree_node;

// Points in the cell have normal . (point - origin) >= 0.
typedef struct inner_plane {
    pt_vec3 normal, origin;
} inner_plane;

typedef struct overlap_search {
    const pt_world_desc *desc;
    sorted_cell *order;
    bounding_box *boxes;
    inner_plane planes[2 * PT_MAX_FACES_PER_CELL]; // Of the pair being tested.
    polygon_buffer clipped[2];
    uint32_t pair[2];
    pt_vec3 shared_point;
} overlap_search;

// ---- One pair ----

static const pt_polygon *faces_of(const pt_world_desc *desc, uint32_t cell) {
    return &desc->polygons[desc->cells[cell].faces.first];
}

static bool reaches_past(const pt_world_desc *desc, uint32_t cell, const inner_plane *plane) {
    const pt_polygon *faces = faces_of(desc, cell);
    for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++)
        for (uint32_t j = 0; j < faces[i].point_count; j++)
            if (vec3_dot(plane->normal, vec3_sub(faces[i].points[j], plane->origin)) >= 0)
                return true;
    return false;
}

// Lists a cell's planes, moved inward by `depth`. False if one has all of `other` outside it.
static bool list_planes(const pt_world_desc *desc, uint32_t cell, uint32_t other, double depth,
                        inner_plane *out) {
    const pt_polygon *faces = faces_of(desc, cell);
    const pt_vec3 middle = cell_middle(desc, cell);
    for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++) {
        pt_vec3 normal = polygon_normal(faces[i].points, faces[i].point_count);
        if (vec3_dot(normal, vec3_sub(middle, faces[i].points[0])) < 0)
            normal = vec3_scale(normal, -1);
        out[i] = (inner_plane){normal, vec3_add_scaled(faces[i].points[0], normal, depth)};
        if (!reaches_past(desc, other, &out[i])) return false;
    }
    return true;
}

// Whether any part of a face, moved by `shift`, is inside all the planes.
static bool survives_clipping(overlap_search *search, const pt_polygon *face, pt_vec3 shift,
                              uint32_t plane_count) {
    polygon_buffer *part = search->clipped;
    part->count = face->point_count;
    for (uint32_t i = 0; i < part->count; i++) part->points[i] = vec3_add(face->points[i], shift);
    for (const inner_plane *plane = search->planes; plane < search->planes + plane_count; plane++) {
        double heights[PT_MAX_POINTS_PER_POLYGON];
        for (uint32_t i = 0; i < part->count; i++)
            heights[i] = vec3_dot(plane->normal, vec3_sub(part->points[i], plane->origin));
        polygon_buffer *rest = &search->clipped[part == search->clipped];
        const uint32_t count = polygon_clip(polygon_in(part), heights, CLIP_KEEP_ABOVE,
                                            rest->points, PT_MAX_POINTS_PER_POLYGON);
        if (count == 0) return false;
        rest->count = count < PT_MAX_POINTS_PER_POLYGON ? count : PT_MAX_POINTS_PER_POLYGON;
        part = rest;
    }
    search->shared_point = polygon_mean_point(part->points, part->count);
    return true;
}

// What two convex cells share is bounded by parts of their faces, so one of those lies in both.
static bool cells_overlap(overlap_search *search, uint32_t a, uint32_t b, double depth) {
    const pt_world_desc *desc = search->desc;
    const uint32_t in_a = desc->cells[a].faces.count, count = in_a + desc->cells[b].faces.count;
    if (!list_planes(desc, a, b, depth, search->planes) ||
        !list_planes(desc, b, a, depth, search->planes + in_a))
        return false;
    search->pair[a > b] = a;
    search->pair[a < b] = b;
    for (uint32_t i = 0; i < count; i++) {
        const pt_polygon *face = i < in_a ? &faces_of(desc, a)[i] : &faces_of(desc, b)[i - in_a];
        const pt_vec3 shift = vec3_scale(search->planes[i].normal, 1.5 * depth);
        if (survives_clipping(search, face, shift, count)) return true;
    }
    return false;
}

// ---- All pairs ----

static tree_node first_child(tree_node node) {
    return (tree_node){node.box + 1, node.first, node.count / 2};
}

static tree_node second_child(tree_node node) {
    const uint32_t half = node.count / 2;
    return (tree_node){node.box + 2 * (size_t)half, node.first + half, node.count - half};
}

static bounding_box joined(bounding_box a, bounding_box b) {
    return (bounding_box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static bounding_box build_tree(overlap_search *search, const bounding_box *cells, tree_node node) {
    return search->boxes[node.box] = node.count == 1
                                         ? cells[search->order[node.first].cell]
                                         : joined(build_tree(search, cells, first_child(node)),
                                                  build_tree(search, cells, second_child(node)));
}

static bool search_between(overlap_search *search, tree_node a, tree_node b) {
    const bounding_box *box_a = &search->boxes[a.box], *box_b = &search->boxes[b.box];
    const double gap = bounds_gap(box_a, box_b);
    if (gap >= 0) return false;
    if (a.count < b.count) return search_between(search, b, a);
    if (a.count > 1)
        return search_between(search, first_child(a), b) ||
               search_between(search, second_child(a), b);
    const double depth = DEPTH * fmax(rounding_limit(box_a), rounding_limit(box_b));
    return gap < -depth &&
           cells_overlap(search, search->order[a.first].cell, search->order[b.first].cell, depth);
}

static bool search_within(overlap_search *search, tree_node node) {
    return node.count > 1 &&
           (search_within(search, first_child(node)) || search_within(search, second_child(node)) ||
            search_between(search, first_child(node), second_child(node)));
}

static uint64_t morton_code(const bounding_box *cell, const bounding_box *world) {
    enum { BITS = 21 };
    const pt_vec3 place = vec3_scale(vec3_sub(vec3_lerp(cell->low, cell->high, 0.5), world->low),
                                     ((1 << BITS) - 1) / vec3_distance(world->low, world->high));
    const uint64_t x = (uint64_t)place.x, y = (uint64_t)place.y, z = (uint64_t)place.z;
    uint64_t code = 0;
    for (int bit = BITS - 1; bit >= 0; bit--)
        code = code << 3 | (x >> bit & 1) << 2 | (y >> bit & 1) << 1 | (z >> bit & 1);
    return code;
}

static int by_morton_code(const void *first, const void *second) {
    const sorted_cell *a = first, *b = second;
    if (a->morton_code != b->morton_code) return a->morton_code < b->morton_code ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static bool search_world(overlap_search *search, bounding_box *cells) {
    const uint32_t count = search->desc->cell_count;
    bounding_box world = cell_bounds(search->desc, 0);
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = cell_bounds(search->desc, i);
        world = joined(world, cells[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        search->order[i] = (sorted_cell){morton_code(&cells[i], &world), i};
    qsort(search->order, count, sizeof *search->order, by_morton_code);
    const tree_node root = {0, 0, count};
    build_tree(search, cells, root);
    return search_within(search, root);
}

typedef struct cell_name {
    char text[100];
} cell_name;

static cell_name name_of_cell(const pt_world_desc *desc, uint32_t cell) {
    const char *own = desc->cells[cell].name;
    cell_name name;
    if (own && *own)
        (void)snprintf(name.text, sizeof name.text, "cell %u \"%.80s\"", cell, own);
    else
        (void)snprintf(name.text, sizeof name.text, "cell %u", cell);
    return name;
}

pt_status find_cell_overlap(const scene *source, cell_overlap *out, pt_error *err) {
    *out = (cell_overlap){0};
    if (source->soup.count) return PT_OK; // Its cells are cut from one box.
    const pt_world_desc *desc = &source->desc;
    overlap_search *search = malloc(sizeof *search);
    if (!search) return fail_no_memory(err);
    search->desc = desc;
    search->order = calloc(desc->cell_count, sizeof *search->order);
    search->boxes = calloc(2 * (size_t)desc->cell_count, sizeof *search->boxes);
    bounding_box *cells = calloc(desc->cell_count, sizeof *cells);
    const bool has_memory = search->order && search->boxes && cells;
    if (has_memory && search_world(search, cells)) {
        const pt_vec3 at = search->shared_point;
        *out = (cell_overlap){.found = true, .cells = {search->pair[0], search->pair[1]}};
        (void)snprintf(out->description, sizeof out->description,
                       "%s and %s share space at (%g, %g, %g); cut one back, or move them apart "
                       "and join them with a teleport",
                       name_of_cell(desc, out->cells[0]).text,
                       name_of_cell(desc, out->cells[1]).text, at.x, at.y, at.z);
    }
    free(cells);
    free(search->boxes);
    free(search->order);
    free(search);
    return has_memory ? PT_OK : fail_no_memory(err);
}
