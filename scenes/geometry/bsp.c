// Each node's plane is cut to the region that its ancestors leave it, and then pushed down both of
// its subtrees, which cut it into the pieces between two leaves.
#include "scenes/geometry/bsp.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/geometry/polygon.h"
#include "scenes/vector.h"

enum { BOX_SIDES = 6 }; // Side 2 * axis is the low one.

typedef struct corner {
    pt_vec3 point;
    const bsp_plane *edge; // With the polygon's plane, it holds the edge that starts here.
} corner;

// A run of the corner stack; empty if `count` is 0.
typedef struct polygon {
    size_t first, count;
} polygon;

typedef struct half_space {
    const bsp_plane *plane;
    bsp_side side;
} half_space;

typedef struct cutter {
    const bsp_tree *tree;
    bsp_plane box[BOX_SIDES];
    ARRAY(half_space) ancestors;
    ARRAY(corner) corners;
    ARRAY(double) heights; // Of the last measured polygon's corners; 0 if on the plane.
    bool *reached;         // By node.

    const bsp_plane *plane; // Of the polygons on the stack.
    bsp_piece piece;        // What is known of the next one.
    ARRAY(bsp_piece) pieces;
    ARRAY(pt_vec3) points;
    pt_status status;
    pt_error *err;
} cutter;

static double height_over(const bsp_plane *plane, pt_vec3 point) {
    return vec3_dot(plane->normal, point) - plane->distance;
}

// (a . b) / divisor, with the rounding errors of the products and sums carried along, so that it is
// rounded as if only once. Adding 0 turns -0 into 0.
static double precise_quotient(const double a[3], const double b[3], double divisor) {
    double sum = 0, lost = 0;
    for (size_t i = 0; i < 3; i++) {
        const double product = a[i] * b[i];
        if (product == 0) continue;
        const double next = sum + product, taken = next - sum;
        lost += fma(a[i], b[i], -product) + (sum - (next - taken)) + (product - taken);
        sum = next;
    }
    const double quotient = sum / divisor;
    if (lost == 0) return quotient + 0.0;
    return quotient + (fma(-quotient, divisor, sum) + lost) / divisor;
}

// Cramer's rule. For planes on a grid the cross products are exact, so the result does not depend
// on which three planes through the point are given.
static pt_vec3 meeting_point(const bsp_plane *a, const bsp_plane *b, const bsp_plane *c) {
    const pt_vec3 p = vec3_cross(b->normal, c->normal), q = vec3_cross(c->normal, a->normal),
                  r = vec3_cross(a->normal, b->normal);
    const double distances[3] = {a->distance, b->distance, c->distance};
    const double volume = vec3_dot(a->normal, p);
    return (pt_vec3){precise_quotient((double[]){p.x, q.x, r.x}, distances, volume),
                     precise_quotient((double[]){p.y, q.y, r.y}, distances, volume),
                     precise_quotient((double[]){p.z, q.z, r.z}, distances, volume)};
}

static pt_vec3 crossing(const cutter *cut, const corner *corners, clip_vertex edge,
                        const bsp_plane *plane) {
    const corner *from = &corners[edge.from], *to = &corners[edge.to];
    const pt_vec3 exact = meeting_point(cut->plane, from->edge, plane);
    const pt_vec3 way = vec3_sub(to->point, from->point), out = vec3_sub(exact, from->point);
    const double share = vec3_dot(out, way) / vec3_dot(way, way);
    const pt_vec3 miss = vec3_add_scaled(out, way, -share);
    if (share > 0 && share < 1 && vec3_dot(miss, miss) <= cut->tree->epsilon * cut->tree->epsilon)
        return exact;
    // Nearly parallel planes can meet far from the edge.
    const double before = cut->heights.items[edge.from], after = cut->heights.items[edge.to];
    return vec3_lerp(from->point, to->point, before / (before - after));
}

// Sets the corners' heights, and returns a bit for each bsp_side that one of them is on.
static unsigned measure(cutter *cut, polygon whole, const bsp_plane *plane) {
    const double epsilon = cut->tree->epsilon;
    const double squared_margin = epsilon * epsilon * vec3_dot(plane->normal, plane->normal);
    unsigned sides = 0;
    if (!array_reserve(&cut->heights, whole.count)) {
        cut->status = fail_no_memory(cut->err);
        return 0;
    }
    for (size_t i = 0; i < whole.count; i++) {
        const double height = height_over(plane, cut->corners.items[whole.first + i].point);
        const bool off = height * height > squared_margin;
        cut->heights.items[i] = off ? height : 0;
        sides |= (unsigned)off << (height < 0 ? BSP_BACK : BSP_FRONT);
    }
    return sides;
}

// The part of a measured polygon on one side of the plane.
static polygon part_on(cutter *cut, polygon whole, unsigned sides, half_space kept) {
    if (!(sides & 1U << kept.side)) return (polygon){0};
    if (sides == 1U << kept.side) return whole;
    if (!array_reserve(&cut->corners, 2 * whole.count)) {
        cut->status = fail_no_memory(cut->err);
        return (polygon){0};
    }
    const clip_side side = kept.side == BSP_FRONT ? CLIP_KEEP_ABOVE : CLIP_KEEP_BELOW;
    const corner *in = &cut->corners.items[whole.first];
    corner *out = &cut->corners.items[cut->corners.count];
    polygon part = {cut->corners.count, 0};
    for (uint32_t i = 0; i < whole.count; i++) {
        clip_vertex added[2];
        const uint32_t count =
            polygon_clip_edge(cut->heights.items, (uint32_t)whole.count, i, side, added);
        for (uint32_t k = 0; k < count; k++)
            out[part.count++] =
                (corner){added[k].to == i ? in[i].point : crossing(cut, in, added[k], kept.plane),
                         added[k].starts_cut ? kept.plane : in[i].edge};
    }
    cut->corners.count += part.count;
    return part;
}

static polygon clipped(cutter *cut, polygon whole, half_space kept) {
    return part_on(cut, whole, measure(cut, whole, kept.plane), kept);
}

static void add_piece(cutter *cut, polygon shape) {
    if (cut->piece.leaves[BSP_FRONT] == cut->piece.leaves[BSP_BACK]) return;
    if (cut->pieces.count == BSP_MAX_PIECES || cut->points.count > 8UL * BSP_MAX_PIECES) {
        cut->status = fail_with(cut->err, PT_BAD_ARGUMENT,
                                "the BSP tree's leaves have over %d sides", BSP_MAX_PIECES);
        return;
    }
    cut->piece.first_point = (uint32_t)cut->points.count;
    cut->piece.point_count = (uint32_t)shape.count;
    if (!array_push(&cut->pieces, cut->piece) || !array_reserve(&cut->points, shape.count)) {
        cut->status = fail_no_memory(cut->err);
        return;
    }
    for (size_t i = 0; i < shape.count; i++)
        cut->points.items[cut->points.count++] = cut->corners.items[shape.first + i].point;
}

// Finds the leaves on one side of the polygon: first in front of it, and for each of those behind.
static void push_down(cutter *cut, polygon shape, bsp_child child, bsp_side looking) {
    if (!shape.count || cut->status) return;
    if (child < 0) {
        cut->piece.leaves[looking] = bsp_child_leaf(child);
        if (looking == BSP_FRONT && cut->piece.node != BSP_OUTSIDE)
            push_down(cut, shape, cut->tree->nodes[cut->piece.node].children[BSP_BACK], BSP_BACK);
        else
            add_piece(cut, shape);
        return;
    }
    const bsp_node *node = &cut->tree->nodes[child];
    const unsigned sides = measure(cut, shape, &node->plane);
    if (!sides) {
        const bool aligned = vec3_dot(node->plane.normal, cut->plane->normal) > 0;
        push_down(cut, shape, node->children[aligned ? looking : !looking], looking);
        return;
    }
    const size_t stack_size = cut->corners.count;
    const polygon front = part_on(cut, shape, sides, (half_space){&node->plane, BSP_FRONT});
    const polygon back = part_on(cut, shape, sides, (half_space){&node->plane, BSP_BACK});
    push_down(cut, front, node->children[BSP_FRONT], looking);
    push_down(cut, back, node->children[BSP_BACK], looking);
    cut->corners.count = stack_size;
}

// Restarts the stack with the plane's part inside the box.
static polygon plane_in_box(cutter *cut, const bsp_plane *plane) {
    const double normal[3] = {plane->normal.x, plane->normal.y, plane->normal.z};
    size_t axis = 0;
    for (size_t i = 1; i < 3; i++)
        if (fabs(normal[i]) > fabs(normal[axis])) axis = i;
    const bsp_plane *u = &cut->box[2 * ((axis + (normal[axis] > 0 ? 1 : 2)) % 3)];
    const bsp_plane *v = &cut->box[2 * ((axis + (normal[axis] > 0 ? 2 : 1)) % 3)];
    const bsp_plane *edges[4] = {&v[0], &u[1], &v[1], &u[0]};

    cut->plane = plane;
    cut->corners.count = 4;
    for (size_t i = 0; i < 4; i++)
        cut->corners.items[i] =
            (corner){meeting_point(plane, edges[(i + 3) % 4], edges[i]), edges[i]};
    polygon shape = {0, 4};
    for (size_t i = 2 * axis; i < 2 * axis + 2; i++)
        if (plane != &cut->box[i])
            shape = clipped(cut, shape, (half_space){&cut->box[i], BSP_FRONT});
    return shape;
}

static void cut_nodes(cutter *cut, bsp_child child) {
    if (child < 0 || cut->status) return;
    const bsp_node *node = &cut->tree->nodes[child];
    polygon shape = plane_in_box(cut, &node->plane);
    // The nearest ancestors cut off most, so that the others seldom have to.
    for (size_t i = cut->ancestors.count; i-- > 0;)
        shape = clipped(cut, shape, cut->ancestors.items[i]);
    cut->piece.node = (uint32_t)child;
    push_down(cut, shape, node->children[BSP_FRONT], BSP_FRONT);

    for (bsp_side side = BSP_FRONT; side <= BSP_BACK; side++) {
        cut->ancestors.items[cut->ancestors.count++] = (half_space){&node->plane, side};
        cut_nodes(cut, node->children[side]);
        cut->ancestors.count--;
    }
}

static void cut_box(cutter *cut) {
    const pt_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < 3; i++) {
        cut->box[2 * i] = (bsp_plane){axes[i], vec3_dot(axes[i], cut->tree->low)};
        cut->box[2 * i + 1] =
            (bsp_plane){vec3_scale(axes[i], -1), -vec3_dot(axes[i], cut->tree->high)};
    }
    cut->piece = (bsp_piece){.node = BSP_OUTSIDE, .leaves[BSP_BACK] = BSP_OUTSIDE};
    for (size_t i = 0; i < BOX_SIDES; i++)
        push_down(cut, plane_in_box(cut, &cut->box[i]), cut->tree->root, BSP_FRONT);
}

static pt_status check_nodes(cutter *cut, bsp_child child, int depth) {
    if (child < 0) return PT_OK;
    if ((uint32_t)child >= cut->tree->node_count)
        return fail_with(cut->err, PT_BAD_ARGUMENT, "the BSP tree names node %d but has only %u",
                         child, cut->tree->node_count);
    if (cut->reached[child])
        return fail_with(cut->err, PT_BAD_ARGUMENT, "the BSP tree reaches node %d twice", child);
    if (depth == BSP_MAX_DEPTH)
        return fail_with(cut->err, PT_BAD_ARGUMENT, "the BSP tree is over %d nodes deep", depth);
    cut->reached[child] = true;
    const bsp_node *node = &cut->tree->nodes[child];
    if (!isnormal(vec3_length(node->plane.normal)) || !isfinite(node->plane.distance))
        return fail_with(cut->err, PT_BAD_ARGUMENT, "node %d of the BSP tree has no valid plane",
                         child);
    const pt_status status = check_nodes(cut, node->children[BSP_FRONT], depth + 1);
    return status ? status : check_nodes(cut, node->children[BSP_BACK], depth + 1);
}

static bool box_is_valid(const bsp_tree *tree) {
    const pt_vec3 size = vec3_sub(tree->high, tree->low);
    return size.x > 0 && size.y > 0 && size.z > 0 && isfinite(vec3_length(size));
}

pt_status bsp_find_boundaries(const bsp_tree *tree, bsp_boundaries *out, pt_error *err) {
    *out = (bsp_boundaries){0};
    if (!box_is_valid(tree))
        return fail_with(err, PT_BAD_ARGUMENT, "the BSP tree's bounds are empty or not finite");
    cutter cut = {
        .tree = tree, .reached = calloc(tree->node_count + 1UL, sizeof(bool)), .err = err};
    if (cut.reached && array_reserve(&cut.ancestors, BSP_MAX_DEPTH) &&
        array_reserve(&cut.corners, 4))
        cut.status = check_nodes(&cut, tree->root, 0);
    else
        cut.status = fail_no_memory(err);
    if (!cut.status) cut_box(&cut);
    cut_nodes(&cut, tree->root);

    free(cut.reached);
    array_free(&cut.ancestors);
    array_free(&cut.corners);
    array_free(&cut.heights);
    *out = (bsp_boundaries){cut.pieces.items, cut.points.items, (uint32_t)cut.pieces.count,
                            (uint32_t)cut.points.count};
    if (cut.status) bsp_boundaries_free(out);
    return cut.status;
}

void bsp_boundaries_free(bsp_boundaries *boundaries) {
    free(boundaries->pieces);
    free(boundaries->points);
    *boundaries = (bsp_boundaries){0};
}

uint32_t bsp_leaf_at(const bsp_tree *tree, pt_vec3 point) {
    bsp_child child = tree->root;
    while (child >= 0) {
        const bsp_node *node = &tree->nodes[child];
        child = node->children[height_over(&node->plane, point) >= 0 ? BSP_FRONT : BSP_BACK];
    }
    return bsp_child_leaf(child);
}
