// Every leaf of the world's tree that can be seen into becomes a cell. Its boundary comes from the
// tree's planes, so it is closed whatever the file's faces are; those only say what each part of a
// wall looks like.
#include "scenes/base/failure.h"
#include "scenes/formats/quake/import.h"
#include "scenes/geometry/cover.h"
#include "scenes/vector.h"

#include <stdio.h>

#define NO_CELL UINT32_MAX
#define TREE_EPSILON 1e-6
#define WORLD_MARGIN 64.0
#define DETAIL_LIFT 0.125 // Keeps a surface that lies on a portal inside the cell that sees it.

typedef struct cell_builder {
    quake_import *import;
    uint32_t *leaf_cells; // The cell of each leaf.
    bool has_black;
    uint32_t black;
    border_cover cover; // Of the current wall.
} cell_builder;

// One side of a piece of the boundary, seen from a cell.
typedef struct cell_side {
    uint32_t cell;
    convex_polygon shape;
    bounding_box bounds;
    pt_range faces; // Those that may lie on it.
    pt_vec3 normal;
    uint32_t target; // The cell behind it, or NO_CELL.
    bool borders_fence;
} cell_side;

// Between the boxes around the two; infinite if the face is not seen from the side's cell.
static double gap_between(const cell_side *side, const prepared_face *face) {
    if (face->shape.count == 0 || vec3_dot(face->normal, side->normal) < 0.9) return INFINITY;
    return bounds_gap(&face->bounds, &side->bounds);
}

static pt_status refuse_points(const cell_builder *cells) {
    return fail_with(cells->import->err, PT_BAD_ARGUMENT,
                     "a leaf has a side with more than %d corners", PT_MAX_POINTS_PER_POLYGON);
}

typedef struct covering {
    scene_builder *builder;
    const cell_side *side;
    const prepared_face *face;
} covering;

static void add_covered_part(void *context, convex_polygon part) {
    const covering *source = context;
    pt_polygon covered = quake_polygon(source->face, part);
    if (source->side->target != NO_CELL) {
        covered.kind = PT_GRATE;
        covered.target = source->side->target;
    }
    scene_add_face(source->builder, source->side->cell, &covered);
}

static pt_status cover_with_face(cell_builder *cells, const cell_side *side,
                                 const prepared_face *face) {
    quake_import *import = cells->import;
    const pt_status status = quake_spend(import, cells->cover.bare.count * face->shape.count);
    if (status != PT_OK) return status;
    const polygon_stencil stencil = quake_stencil(face);
    return cover_with(&cells->cover, &stencil, add_covered_part,
                      &(covering){import->builder, side, face}, import->err);
}

static pt_polygon black_wall(cell_builder *cells) {
    if (!cells->has_black)
        cells->black = scene_add_material(cells->import->builder,
                                          &(pt_material){.name = "void", .color = 0xff000000});
    cells->has_black = true;
    return (pt_polygon){.material = cells->black, .light = 1};
}

// What no face covers looks like the nearest one, but without its light map, which ends with it.
static pt_status add_wall(cell_builder *cells, const cell_side *side) {
    const prepared_face *nearest = NULL;
    double nearest_gap = INFINITY;
    pt_status status = cover_start(&cells->cover, side->shape, cells->import->err);
    for (uint32_t i = 0; i < side->faces.count && status == PT_OK; i++) {
        const prepared_face *face = &cells->import->faces[side->faces.first + i];
        const double gap = gap_between(side, face);
        if (gap < COVER_REACH * QUAKE_EPSILON) status = cover_with_face(cells, side, face);
        if (gap >= nearest_gap) continue;
        nearest = face;
        nearest_gap = gap;
    }
    for (size_t i = 0; i < cells->cover.bare.count && status == PT_OK; i++) {
        const convex_polygon part = cover_bare_part(&cells->cover, i);
        pt_polygon wall = nearest ? quake_polygon(nearest, part) : black_wall(cells);
        wall.points = part.points;
        wall.point_count = part.count;
        wall.light_map = NULL;
        if (nearest) wall.light = nearest->mean_light;
        scene_add_face(cells->import->builder, side->cell, &wall);
    }
    return status;
}

static bool lies_in_opening(const cell_side *side, const prepared_face *face) {
    return face->role != ROLE_SKY && gap_between(side, face) < COVER_REACH * QUAKE_EPSILON;
}

static pt_status add_detail(cell_builder *cells, const cell_side *side, const prepared_face *face) {
    polygon_buffer covered;
    polygon_copy(side->shape, &covered);
    const polygon_stencil stencil = quake_stencil(face);
    if (!polygon_trim(&covered, &stencil, NULL, NULL)) return refuse_points(cells);
    if (covered.count == 0) return PT_OK;
    for (uint32_t k = 0; k < covered.count; k++)
        covered.points[k] = vec3_add_scaled(covered.points[k], face->normal, DETAIL_LIFT);
    pt_polygon detail = quake_polygon(face, polygon_in(&covered));
    detail.one_sided = true;
    scene_add_detail(cells->import->builder, side->cell, &detail);
    return PT_OK;
}

// The masked faces of a fence become grates. Other faces between two cells are the surfaces of
// liquids, and brushes that block nothing.
static pt_status add_opening(cell_builder *cells, const cell_side *side) {
    pt_status status = cover_start(&cells->cover, side->shape, cells->import->err);
    for (uint32_t i = 0; i < side->faces.count && status == PT_OK; i++) {
        const prepared_face *face = &cells->import->faces[side->faces.first + i];
        if (!lies_in_opening(side, face)) continue;
        status = side->borders_fence && face->is_masked ? cover_with_face(cells, side, face)
                                                        : add_detail(cells, side, face);
    }
    for (size_t i = 0; i < cells->cover.bare.count && status == PT_OK; i++) {
        const convex_polygon part = cover_bare_part(&cells->cover, i);
        scene_add_face(cells->import->builder, side->cell,
                       &(pt_polygon){.points = part.points,
                                     .point_count = part.count,
                                     .kind = PT_PORTAL,
                                     .target = side->target,
                                     .light = 1});
    }
    return status;
}

static uint32_t cell_of(cell_builder *cells, uint32_t leaf) {
    if (leaf == BSP_OUTSIDE || !quake_is_see_through(cells->import->file.leaves[leaf]))
        return NO_CELL;
    return cells->leaf_cells[leaf];
}

static pt_status add_side(cell_builder *cells, const bsp_boundaries *boundaries,
                          const bsp_piece *piece, bsp_side seen_from) {
    quake_import *import = cells->import;
    cell_side side = {.cell = cell_of(cells, piece->leaves[seen_from])};
    if (side.cell == NO_CELL) return PT_OK;
    if (piece->point_count > PT_MAX_POINTS_PER_POLYGON) return refuse_points(cells);
    const pt_vec3 *points = &boundaries->points[piece->first_point];
    polygon_buffer shape;
    shape.count = piece->point_count;
    for (uint32_t i = 0; i < shape.count; i++)
        shape.points[i] = points[seen_from == BSP_FRONT ? i : shape.count - 1 - i];
    side.shape = polygon_in(&shape);
    side.bounds = polygon_bounds(side.shape);
    if (piece->node != BSP_OUTSIDE) {
        side.faces = import->file.node_faces[piece->node];
        side.normal = vec3_scale(import->file.nodes[piece->node].plane.normal,
                                 seen_from == BSP_FRONT ? 1 : -1);
    }
    const pt_status status = quake_spend(import, side.faces.count);
    if (status != PT_OK) return status;

    const uint32_t beyond = piece->leaves[!seen_from];
    side.target = cell_of(cells, beyond);
    if (side.target != NO_CELL) {
        side.borders_fence = import->file.leaves[beyond] == QUAKE_FENCE ||
                             import->file.leaves[piece->leaves[seen_from]] == QUAKE_FENCE;
        return add_opening(cells, &side);
    }
    if (beyond == BSP_OUTSIDE || import->file.leaves[beyond] != QUAKE_SKY || !import->has_sky)
        return add_wall(cells, &side);
    scene_add_face(import->builder, side.cell,
                   &(pt_polygon){.points = shape.points,
                                 .point_count = shape.count,
                                 .material = import->sky_material,
                                 .light = 1});
    return PT_OK;
}

// Numbers the cells in the order of their leaves. Those of other models have no boundary here.
static pt_status number_cells(cell_builder *cells, const bsp_boundaries *boundaries) {
    quake_import *import = cells->import;
    for (uint32_t i = 0; i < boundaries->piece_count; i++)
        for (int side = 0; side < 2; side++)
            if (boundaries->pieces[i].leaves[side] != BSP_OUTSIDE)
                cells->leaf_cells[boundaries->pieces[i].leaves[side]]++;
    uint32_t count = 0;
    for (uint32_t leaf = 0; leaf < import->file.leaf_count; leaf++) {
        const bool is_cell =
            quake_is_see_through(import->file.leaves[leaf]) && cells->leaf_cells[leaf] >= 4;
        char name[32];
        snprintf(name, sizeof name, "leaf %u", leaf);
        cells->leaf_cells[leaf] = is_cell ? scene_add_cell(import->builder, name) : NO_CELL;
        count += is_cell;
    }
    return count ? PT_OK : fail_with(import->err, PT_BAD_ARGUMENT, "the world has no open leaf");
}

pt_status quake_add_cells(quake_import *import) {
    const quake_file *file = &import->file;
    const pt_vec3 margin = {WORLD_MARGIN, WORLD_MARGIN, WORLD_MARGIN};
    const bsp_tree tree = {.nodes = file->nodes,
                           .node_count = file->node_count,
                           .root = file->models[0].root,
                           .low = vec3_sub(file->models[0].low, margin),
                           .high = vec3_add(file->models[0].high, margin),
                           .epsilon = TREE_EPSILON};
    cell_builder cells = {.import = import,
                          .leaf_cells =
                              arena_allocate(&import->storage, file->leaf_count, sizeof(uint32_t))};
    if (!cells.leaf_cells) return fail_no_memory(import->err);
    bsp_boundaries boundaries;
    pt_status status = bsp_find_boundaries(&tree, &boundaries, import->err);
    if (status == PT_OK) status = number_cells(&cells, &boundaries);
    for (uint32_t i = 0; i < boundaries.piece_count; i++)
        for (bsp_side side = BSP_FRONT; side <= BSP_BACK && status == PT_OK; side++)
            status = add_side(&cells, &boundaries, &boundaries.pieces[i], side);
    bsp_boundaries_free(&boundaries);
    cover_free(&cells.cover);
    return status;
}
