#include "scenes/partition/borders.h"

#include "scenes/base/failure.h"
#include "scenes/base/random.h"
#include "scenes/geometry/cover.h"
#include "scenes/partition/placement.h"

#include <string.h>

// A piece of one cell's border, before it is joined with others.
typedef struct part {
    uint32_t cell;
    uint32_t node;             // BSP_OUTSIDE on the box.
    uint32_t side;             // A bsp_side of the node.
    uint32_t occluder, target; // One of them is set, unless it is on the box.
    bool one_sided;
    uint32_t shape; // In the maker's `shapes`, counter-clockwise about the node's normal.
} part;

typedef struct cell_extent {
    bounding_box bounds;
    pt_vec3 sum; // Of its corners.
    uint32_t corners;
} cell_extent;

typedef struct cell_maker {
    const border_plan *plan;
    bsp_node *nodes;
    bsp_tree tree;
    bsp_boundaries borders;
    cell_extent *extents;
    placed_occluders placed;
    ARRAY(part) parts;
    polygon_list shapes, joined;
    border_cover cover;
    part next; // What is known of the parts that the cover hands over.
    bool out_of_memory;
} cell_maker;

// ---- The tree ----

static bsp_child add_nodes(cell_maker *maker, uint32_t index, uint32_t *leaves) {
    const border_plan *plan = maker->plan;
    if (index >= plan->split_count) return bsp_leaf_child((*leaves)++);
    maker->nodes[index].plane = plan->set->planes.items[plan->splits[index].plane];
    for (int side = 0; side < 2; side++)
        maker->nodes[index].children[side] =
            add_nodes(maker, plan->splits[index].children[side], leaves);
    return (bsp_child)index;
}

static void measure_cells(cell_maker *maker) {
    for (uint32_t i = 0; i < maker->borders.piece_count; i++) {
        const bsp_piece *piece = &maker->borders.pieces[i];
        for (int side = 0; side < 2 && piece->leaves[side] != BSP_OUTSIDE; side++) {
            cell_extent *cell = &maker->extents[piece->leaves[side]];
            for (uint32_t j = 0; j < piece->point_count; j++) {
                const pt_vec3 point = maker->borders.points[piece->first_point + j];
                if (!cell->corners++) cell->bounds = (bounding_box){point, point};
                cell->bounds = (bounding_box){vec3_min(cell->bounds.low, point),
                                              vec3_max(cell->bounds.high, point)};
                cell->sum = vec3_add(cell->sum, point);
            }
        }
    }
}

// ---- Covering ----

// The plane of the occluder's own polygons, which rounding has tilted against that of its group.
static bsp_plane own_plane(const cell_maker *maker, const occluder *one) {
    const pt_polygon *source = &maker->plan->soup->polygons[one->source];
    pt_vec3 normal = vec3_normalize(polygon_area_vector(source->points, source->point_count));
    if (vec3_dot(normal, maker->plan->set->planes.items[one->plane].normal) < 0)
        normal = vec3_scale(normal, -1);
    return (bsp_plane){normal, vec3_dot(normal, source->points[0])};
}

// A third of how far the engine lets a cell's points be off (docs/architecture.md).
static double leeway_in(const cell_extent *cell) {
    const pt_vec3 far = vec3_max(cell->bounds.high, vec3_scale(cell->bounds.low, -1));
    const double diagonal = vec3_distance(cell->bounds.low, cell->bounds.high);
    return fmin(2e-5 * fmax(far.x, fmax(far.y, far.z)), 3e-3 * diagonal) / 3;
}

// An occluder's edge that is this near to the edge of a piece counts as on it.
static double edge_epsilon(const cell_maker *maker, uint32_t cell) {
    return fmin(maker->plan->set->rounding, leeway_in(&maker->extents[cell]) / 2);
}

// A wall stays in its own plane, which must stay close to the cell's side all across the cell.
static bool fits_cell(const cell_maker *maker, const occluder *one, const cell_extent *cell) {
    const bsp_plane own = own_plane(maker, one),
                    *side = &maker->plan->set->planes.items[one->plane];
    const pt_vec3 size = vec3_sub(cell->bounds.high, cell->bounds.low);
    const pt_vec3 middle = vec3_add_scaled(cell->bounds.low, size, 0.5);
    const pt_vec3 tilt = vec3_sub(own.normal, side->normal);
    const double drift =
        fabs(height_above(&own, middle) - height_above(side, middle)) +
        (fabs(tilt.x * size.x) + fabs(tilt.y * size.y) + fabs(tilt.z * size.z)) / 2;
    const double thickness = fabs(height_above(side, vec3_scale(cell->sum, 1.0 / cell->corners)));
    return drift <= fmin(leeway_in(cell), thickness / 8);
}

static void add_part(void *context, convex_polygon shape) {
    cell_maker *maker = context;
    maker->next.shape = (uint32_t)maker->shapes.polygons.count;
    maker->out_of_memory = maker->out_of_memory ||
                           !polygon_list_add(&maker->shapes, shape, false, 0) ||
                           !array_push(&maker->parts, maker->next);
}

static bool overlaps_a_part(const cell_maker *maker, size_t first, const polygon_stencil *face) {
    const bounding_box bounds = polygon_bounds(face->shape);
    for (size_t i = first; i < maker->parts.count; i++) {
        const convex_polygon shape = polygon_list_at(&maker->shapes, maker->parts.items[i].shape);
        const bounding_box other = polygon_bounds(shape);
        if (bounds_gap(&bounds, &other) > COVER_REACH * face->epsilon) continue;
        polygon_buffer common;
        polygon_copy(shape, &common);
        if (!polygon_trim(&common, face, NULL, NULL) || common.count) return true;
    }
    return false;
}

// Adds the parts of one side of a piece. *walls becomes a hash of the occluders among them.
static pt_status cover_side(cell_maker *maker, const bsp_piece *piece, bsp_side side,
                            pt_range placements, uint64_t *walls, pt_error *err) {
    const occluder_set *set = maker->plan->set;
    const convex_polygon shape = {&maker->borders.points[piece->first_point], piece->point_count};
    const bounding_box bounds = polygon_bounds(shape);
    const double epsilon = fmin(edge_epsilon(maker, piece->leaves[BSP_FRONT]),
                                edge_epsilon(maker, piece->leaves[BSP_BACK]));
    const size_t first_part = maker->parts.count;
    maker->next = (part){.cell = piece->leaves[side], .node = piece->node, .side = side};
    pt_status status = cover_start(&maker->cover, shape, err);
    for (uint32_t i = 0; i < placements.count && !status; i++) {
        const placement *placed = &maker->placed.placements.items[placements.first + i];
        if (bounds_gap(&placed->bounds, &bounds) > COVER_REACH * set->rounding) continue;
        const occluder *one = &set->occluders.items[placed->occluder];
        if (!one->shows[side]) continue;
        const polygon_stencil face = {occluder_shape(set, one),
                                      maker->nodes[piece->node].plane.normal, epsilon};
        polygon_buffer common;
        polygon_copy(shape, &common);
        if (polygon_trim(&common, &face, NULL, NULL) && !common.count) continue;
        const bool fits = fits_cell(maker, one, &maker->extents[piece->leaves[side]]);
        // Where layers overlap, the later one stays a detail, and depth tests decide as before.
        if (!fits || overlaps_a_part(maker, first_part, &face))
            maker->placed.is_placed[placed->occluder] = false;
        if (!fits) continue;
        maker->next.occluder = placed->occluder;
        status = cover_with(&maker->cover, &face, add_part, maker, err);
        *walls = random_mix(*walls + placed->occluder + 1);
    }
    maker->next.occluder = NO_OCCLUDER;
    maker->next.target = piece->leaves[!side];
    for (size_t i = 0; i < maker->cover.bare.count && !status; i++)
        add_part(maker, cover_bare_part(&maker->cover, i));
    return status;
}

static pt_status cover_piece(cell_maker *maker, const bsp_piece *piece, pt_error *err) {
    if (piece->node == BSP_OUTSIDE) {
        maker->next = (part){.cell = piece->leaves[BSP_FRONT], .node = BSP_OUTSIDE};
        add_part(maker,
                 (convex_polygon){&maker->borders.points[piece->first_point], piece->point_count});
        return PT_OK;
    }
    const pt_range placements = placements_on_node(&maker->placed, piece->node);
    const size_t first_part = maker->parts.count;
    uint64_t walls[2] = {0, 0};
    pt_status status = cover_side(maker, piece, BSP_FRONT, placements, &walls[0], err);
    if (!status) status = cover_side(maker, piece, BSP_BACK, placements, &walls[1], err);
    for (size_t i = first_part; i < maker->parts.count; i++)
        maker->parts.items[i].one_sided = walls[0] != walls[1];
    return status;
}

// ---- Faces ----

// Parts that compare as equal may be joined.
static int compare_kinds(const part *a, const part *b) {
    const uint32_t first[] = {a->cell, a->node, a->occluder, a->target};
    const uint32_t second[] = {b->cell, b->node, b->occluder, b->target};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++)
        if (first[i] != second[i]) return first[i] < second[i] ? -1 : 1;
    return 0;
}

static int compare_parts(const void *first, const void *second) {
    const part *a = first, *b = second;
    const int order = compare_kinds(a, b);
    return order ? order : (a->shape > b->shape) - (a->shape < b->shape);
}

static double distance_to_edges(convex_polygon shape, pt_vec3 point) {
    double least = INFINITY;
    for (uint32_t i = 0, before = shape.count - 1; i < shape.count; before = i++) {
        const pt_vec3 from = shape.points[before], edge = vec3_sub(shape.points[i], from);
        const double share = vec3_dot(vec3_sub(point, from), edge) / vec3_dot(edge, edge);
        least =
            fmin(least, vec3_distance(point, vec3_add_scaled(from, edge, fmax(0, fmin(1, share)))));
    }
    return least;
}

// A wall is cut from the occluder itself, and not from the border. So it keeps the plane and the
// edges of the polygons as read, and meets its neighbours as exactly as they did.
static void cut_out_wall(const cell_maker *maker, const part *kind, polygon_buffer *shape) {
    const occluder_set *set = maker->plan->set;
    polygon_stencil covered = {.normal = maker->nodes[kind->node].plane.normal,
                               .epsilon = edge_epsilon(maker, kind->cell)};
    pt_vec3 corners[PT_MAX_POINTS_PER_POLYGON];
    covered.shape = (convex_polygon){
        corners, polygon_simplify(polygon_in(shape), covered.normal, maker->tree.epsilon, corners)};
    polygon_copy(occluder_shape(set, &set->occluders.items[kind->occluder]), shape);
    bool fits = covered.shape.count && polygon_trim(shape, &covered, NULL, NULL);
    // Past a sharp corner, a point can be near both edges' lines and yet far from the corner.
    bool strays = false;
    for (uint32_t i = 0; fits && i < shape->count; i++)
        strays |= distance_to_edges(covered.shape, shape->points[i]) >
                  leeway_in(&maker->extents[kind->cell]);
    covered.epsilon = 0;
    if (strays) fits = polygon_trim(shape, &covered, NULL, NULL);
    if (!fits) shape->count = 0;
}

static bool add_face(const cell_maker *maker, const part *kind, convex_polygon joined,
                     partition *out) {
    polygon_buffer shape;
    polygon_copy(joined, &shape);
    pt_polygon face = {.material = maker->plan->soup->background, .light = 1};
    if (kind->node != BSP_OUTSIDE && kind->occluder == NO_OCCLUDER) {
        face = (pt_polygon){
            .kind = PT_PORTAL, .target = kind->target, .light = 1, .one_sided = kind->one_sided};
    } else if (kind->node != BSP_OUTSIDE) {
        face =
            maker->plan->soup->polygons[maker->plan->set->occluders.items[kind->occluder].source];
        face.one_sided = false;
        cut_out_wall(maker, kind, &shape);
    }
    if (shape.count < 3) return true;
    pt_vec3 *points = arena_allocate(&out->points, shape.count, sizeof *points);
    if (!points) return false;
    for (uint32_t i = 0; i < shape.count; i++)
        points[i] = shape.points[kind->side == BSP_FRONT ? i : shape.count - 1 - i];
    face.points = points;
    face.point_count = shape.count;
    out->cells.items[kind->cell].count++;
    return array_push(&out->faces, face);
}

static bool add_joined_faces(cell_maker *maker, const part *run, size_t count, partition *out) {
    polygon_list *joined = &maker->joined;
    polygon_list_clear(joined);
    for (size_t i = 0; i < count; i++)
        if (!polygon_list_add(joined, polygon_list_at(&maker->shapes, run[i].shape), false, 0))
            return false;
    if (run->node != BSP_OUTSIDE &&
        !polygon_list_join(joined, &(join_rule){.normal = maker->nodes[run->node].plane.normal,
                                                .epsilon = maker->tree.epsilon}))
        return false;
    for (size_t i = 0; i < count; i++)
        if (joined->polygons.items[i].points.count &&
            !add_face(maker, run, polygon_list_at(joined, i), out))
            return false;
    return true;
}

static bool add_faces(cell_maker *maker, uint32_t cell_count, partition *out) {
    if (!array_reserve(&out->cells, cell_count)) return false;
    out->cells.count = cell_count;
    memset(out->cells.items, 0, cell_count * sizeof *out->cells.items);
    const part *parts = maker->parts.items;
    qsort(maker->parts.items, maker->parts.count, sizeof *parts, compare_parts);
    for (size_t first = 0, end = 0; first < maker->parts.count; first = end) {
        while (end < maker->parts.count && !compare_kinds(&parts[first], &parts[end])) end++;
        if (!add_joined_faces(maker, parts + first, end - first, out)) return false;
    }
    for (pt_range *cell = out->cells.items + 1; cell < out->cells.items + cell_count; cell++)
        cell->first = cell[-1].first + cell[-1].count;
    return true;
}

static bool add_remainders(const cell_maker *maker, partition *out) {
    const polygon_list *remainders = &maker->placed.remainders;
    for (size_t i = 0; i < remainders->polygons.count; i++) {
        const uint32_t index = remainders->polygons.items[i].tag;
        if (!maker->placed.is_placed[index]) continue; // Its polygons stay details as they are.
        const convex_polygon shape = polygon_list_at(remainders, i);
        pt_polygon detail =
            maker->plan->soup->polygons[maker->plan->set->occluders.items[index].source];
        detail.points = arena_copy(&out->points, shape.points, shape.count, sizeof *shape.points);
        detail.point_count = shape.count;
        if (!detail.points || !array_push(&out->faces, detail)) return false;
        out->remainder_count++;
    }
    return true;
}

// One that lies on a border belongs to the cell that it faces.
static uint32_t cell_of(const cell_maker *maker, const pt_polygon *polygon) {
    const pt_vec3 normal =
        vec3_normalize(polygon_area_vector(polygon->points, polygon->point_count));
    const pt_vec3 middle = polygon_mean_point(polygon->points, polygon->point_count);
    return bsp_leaf_at(&maker->tree,
                       vec3_add_scaled(middle, normal, 2 * maker->plan->set->rounding));
}

static bool find_homes(const cell_maker *maker, partition *out) {
    const partition_request *soup = maker->plan->soup;
    out->homes = calloc(soup->polygon_count + 1UL, sizeof *out->homes);
    for (uint32_t i = 0; out->homes && maker->plan->split_count && i < soup->polygon_count; i++) {
        const uint32_t within = maker->plan->set->of_polygon[i];
        const bool is_wall = within != NO_OCCLUDER && maker->placed.is_placed[within];
        out->homes[i] = is_wall ? PARTITION_WALL : cell_of(maker, &soup->polygons[i]);
    }
    return out->homes;
}

static pt_status make_cells(cell_maker *maker, partition *out, pt_error *err) {
    const border_plan *plan = maker->plan;
    uint32_t cell_count = 0;
    maker->tree = (bsp_tree){.nodes = maker->nodes,
                             .node_count = plan->split_count,
                             .root = add_nodes(maker, 0, &cell_count),
                             .low = plan->soup->low,
                             .high = plan->soup->high,
                             .epsilon = fmax(plan->set->rounding / 256, 4 * plan->set->noise)};
    pt_status status = bsp_find_boundaries(&maker->tree, &maker->borders, err);
    if (status) return status;
    measure_cells(maker);
    const split_tree tree = {plan->set, plan->min_wall_area, plan->splits, plan->split_count};
    if (!occluders_place(&tree, &maker->placed)) return fail_no_memory(err);
    for (uint32_t i = 0; i < maker->borders.piece_count && !status; i++)
        status = cover_piece(maker, &maker->borders.pieces[i], err);
    if (status) return status;
    const bool fits = !maker->out_of_memory && add_faces(maker, cell_count, out) &&
                      add_remainders(maker, out) && find_homes(maker, out);
    return fits ? PT_OK : fail_no_memory(err);
}

pt_status borders_make_cells(const border_plan *plan, partition *out, pt_error *err) {
    cell_maker maker = {.plan = plan,
                        .nodes = calloc(plan->split_count + 1UL, sizeof *maker.nodes),
                        .extents = calloc(plan->split_count + 1UL, sizeof *maker.extents)};
    const pt_status status =
        maker.nodes && maker.extents ? make_cells(&maker, out, err) : fail_no_memory(err);
    free(maker.nodes);
    free(maker.extents);
    placed_occluders_free(&maker.placed);
    bsp_boundaries_free(&maker.borders);
    array_free(&maker.parts);
    polygon_list_free(&maker.shapes);
    polygon_list_free(&maker.joined);
    cover_free(&maker.cover);
    return status;
}
