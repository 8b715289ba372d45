// Every open leaf of the world's tree becomes a cell. Its boundary comes from the cell builder, so
// it is closed whatever the file's faces are; those only say what each part of a wall looks like.
#include "scenes/base/failure.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

#include <stdio.h>

#define NO_CELL UINT32_MAX
#define TREE_EPSILON 1e-6
#define WORLD_MARGIN 64.0
#define DETAIL_LIFT 0.125 // Keeps a surface that lies on a portal inside the cell that sees it.

typedef ARRAY(pt_range) range_list;

typedef struct mason {
    quake_import *import;
    uint32_t *cells; // By leaf.
    bool has_black;
    uint32_t black;
    // The parts of the current wall that no face has covered yet. A covered one is left empty.
    ARRAY(pt_vec3) points;
    range_list bare;
    bool out_of_memory;
} mason;

// One side of a piece of the boundary, seen from a cell.
typedef struct facet {
    uint32_t cell;
    outline shape;
    pt_vec3 low, high;
    pt_range faces; // Those that may lie on it.
    pt_vec3 normal;
} facet;

static void keep_bare(void *context, outline part) {
    mason *worker = context;
    const pt_range range = {(uint32_t)worker->points.count, part.count};
    if (!array_reserve(&worker->points, part.count) || !array_push(&worker->bare, range)) {
        worker->out_of_memory = true;
        return;
    }
    memcpy(&worker->points.items[range.first], part.points, part.count * sizeof(pt_vec3));
    worker->points.count += part.count;
}

static outline bare_part(const mason *worker, size_t index) {
    const pt_range range = worker->bare.items[index];
    return (outline){&worker->points.items[range.first], range.count};
}

static void load(outline_buffer *buffer, outline shape) {
    memcpy(buffer->points, shape.points, shape.count * sizeof *shape.points);
    buffer->count = shape.count;
}

// Between the boxes around the two; infinite if the face is not seen from the facet's cell.
static double gap_between(const facet *side, const prepared_face *face) {
    if (face->shape.count == 0 || vec3_dot(face->normal, side->normal) < 0.9) return INFINITY;
    const pt_vec3 gap = vec3_max(vec3_sub(face->low, side->high), vec3_sub(side->low, face->high));
    return fmax(gap.x, fmax(gap.y, gap.z));
}

static pt_status refuse_points(const mason *worker) {
    return fail_with(worker->import->err, PT_BAD_ARGUMENT,
                     "a leaf has a side with more than %d corners", PT_MAX_POINTS_PER_POLYGON);
}

static pt_status cover_with(mason *worker, const facet *side, const prepared_face *face) {
    const size_t count = worker->bare.count;
    for (size_t i = 0; i < count; i++) {
        // A trial first: the edges of a face that misses a part must not cut it up.
        outline_buffer covered;
        load(&covered, bare_part(worker, i));
        if (!outline_trim(&covered, face->shape, face->normal, NULL, NULL))
            return refuse_points(worker);
        if (covered.count == 0) continue;
        load(&covered, bare_part(worker, i));
        if (!outline_trim(&covered, face->shape, face->normal, keep_bare, worker))
            return refuse_points(worker);
        worker->bare.items[i].count = 0;
        const pt_polygon wall = quake_polygon(face, outline_of(&covered));
        scene_add_face(worker->import->builder, side->cell, &wall);
    }
    return quake_spend(worker->import, count * face->shape.count);
}

static pt_polygon black_wall(mason *worker) {
    if (!worker->has_black)
        worker->black = scene_add_material(worker->import->builder,
                                           &(pt_material){.name = "void", .color = 0xff000000});
    worker->has_black = true;
    return (pt_polygon){.material = worker->black, .light = 1};
}

// What no face covers looks like the nearest one, but without its light map, which ends with it.
static pt_status add_wall(mason *worker, const facet *side) {
    worker->points.count = worker->bare.count = 0;
    keep_bare(worker, side->shape);
    const prepared_face *nearest = NULL;
    double nearest_gap = INFINITY;
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < side->faces.count && status == PT_OK; i++) {
        const prepared_face *face = &worker->import->faces[side->faces.first + i];
        const double gap = gap_between(side, face);
        if (gap < OUTLINE_EPSILON * 4) status = cover_with(worker, side, face);
        if (gap >= nearest_gap) continue;
        nearest = face;
        nearest_gap = gap;
    }
    for (size_t i = 0; i < worker->bare.count && status == PT_OK; i++) {
        const outline part = bare_part(worker, i);
        if (part.count == 0) continue;
        pt_polygon wall = nearest ? quake_polygon(nearest, part) : black_wall(worker);
        wall.points = part.points;
        wall.point_count = part.count;
        wall.light_map = NULL;
        if (nearest) wall.light = nearest->mean_light;
        scene_add_face(worker->import->builder, side->cell, &wall);
    }
    return worker->out_of_memory ? fail_no_memory(worker->import->err) : status;
}

// Faces between two open leaves are the surfaces of liquids, and fences that block nothing.
static pt_status add_portal(mason *worker, const facet *side, uint32_t target) {
    scene_builder *builder = worker->import->builder;
    scene_add_face(builder, side->cell,
                   &(pt_polygon){.points = side->shape.points,
                                 .point_count = side->shape.count,
                                 .kind = PT_PORTAL,
                                 .target = target,
                                 .light = 1});
    for (uint32_t i = 0; i < side->faces.count; i++) {
        const prepared_face *face = &worker->import->faces[side->faces.first + i];
        if (face->role == ROLE_SKY || gap_between(side, face) >= OUTLINE_EPSILON * 4) continue;
        outline_buffer covered;
        load(&covered, side->shape);
        if (!outline_trim(&covered, face->shape, face->normal, NULL, NULL))
            return refuse_points(worker);
        if (covered.count == 0) continue;
        for (uint32_t k = 0; k < covered.count; k++)
            covered.points[k] = vec3_add_scaled(covered.points[k], face->normal, DETAIL_LIFT);
        pt_polygon detail = quake_polygon(face, outline_of(&covered));
        detail.one_sided = true;
        scene_add_detail(builder, side->cell, &detail);
    }
    return PT_OK;
}

static uint32_t cell_of(mason *worker, uint32_t leaf) {
    if (leaf == BSP_OUTSIDE || worker->import->file.leaves[leaf] != QUAKE_OPEN) return NO_CELL;
    return worker->cells[leaf];
}

static pt_status add_facet(mason *worker, const bsp_boundaries *boundaries, const bsp_piece *piece,
                           bsp_side seen_from) {
    quake_import *import = worker->import;
    facet side = {.cell = cell_of(worker, piece->leaves[seen_from])};
    if (side.cell == NO_CELL) return PT_OK;
    if (piece->point_count > PT_MAX_POINTS_PER_POLYGON) return refuse_points(worker);
    const pt_vec3 *points = &boundaries->points[piece->first_point];
    outline_buffer shape;
    shape.count = piece->point_count;
    side.low = side.high = points[0];
    for (uint32_t i = 0; i < shape.count; i++) {
        shape.points[i] = points[seen_from == BSP_FRONT ? i : shape.count - 1 - i];
        side.low = vec3_min(side.low, points[i]);
        side.high = vec3_max(side.high, points[i]);
    }
    side.shape = outline_of(&shape);
    if (piece->node != BSP_OUTSIDE) {
        side.faces = import->file.node_faces[piece->node];
        side.normal = vec3_scale(import->file.nodes[piece->node].plane.normal,
                                 seen_from == BSP_FRONT ? 1 : -1);
    }
    const pt_status status = quake_spend(import, side.faces.count);
    if (status != PT_OK) return status;

    const uint32_t beyond = piece->leaves[!seen_from], target = cell_of(worker, beyond);
    if (target != NO_CELL) return add_portal(worker, &side, target);
    if (beyond == BSP_OUTSIDE || import->file.leaves[beyond] != QUAKE_SKY || !import->has_sky)
        return add_wall(worker, &side);
    scene_add_face(import->builder, side.cell,
                   &(pt_polygon){.points = shape.points,
                                 .point_count = shape.count,
                                 .material = import->sky_material,
                                 .light = 1});
    return PT_OK;
}

// Numbers the cells in the order of their leaves. Those of other models have no boundary here.
static pt_status number_cells(mason *worker, const bsp_boundaries *boundaries) {
    quake_import *import = worker->import;
    for (uint32_t i = 0; i < boundaries->piece_count; i++)
        for (int side = 0; side < 2; side++)
            if (boundaries->pieces[i].leaves[side] != BSP_OUTSIDE)
                worker->cells[boundaries->pieces[i].leaves[side]]++;
    uint32_t count = 0;
    for (uint32_t leaf = 0; leaf < import->file.leaf_count; leaf++) {
        const bool is_cell = import->file.leaves[leaf] == QUAKE_OPEN && worker->cells[leaf] >= 4;
        char name[32];
        snprintf(name, sizeof name, "leaf %u", leaf);
        worker->cells[leaf] = is_cell ? scene_add_cell(import->builder, name) : NO_CELL;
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
    mason worker = {.import = import,
                    .cells = arena_allocate(&import->storage, file->leaf_count, sizeof(uint32_t))};
    if (!worker.cells) return fail_no_memory(import->err);
    bsp_boundaries boundaries;
    pt_status status = bsp_find_boundaries(&tree, &boundaries, import->err);
    if (status == PT_OK) status = number_cells(&worker, &boundaries);
    for (uint32_t i = 0; i < boundaries.piece_count; i++)
        for (bsp_side side = BSP_FRONT; side <= BSP_BACK && status == PT_OK; side++)
            status = add_facet(&worker, &boundaries, &boundaries.pieces[i], side);
    bsp_boundaries_free(&boundaries);
    array_free(&worker.points);
    array_free(&worker.bare);
    return status;
}
