#include "scenes/partition/join.h"

#include "scenes/vector.h"

enum { MAX_POINTS = 24, MAX_PASSES = 32, MAX_NEIGHBOURS = 16 };

struct join_edge {
    double key; // First its middle along SKEW, to find its twin; then its length, negated.
    uint32_t polygon, corner;
    uint32_t twin_polygon, twin_corner; // The same edge, running the other way.
};

// No model's edges line up across this direction.
static const pt_vec3 SKEW = {0.5377, 0.7193, 0.4399};

bool polygon_list_add(polygon_list *list, convex_polygon shape, bool reversed, uint32_t tag) {
    const tagged_polygon added = {
        {(uint32_t)list->points.count, shape.count}, tag, (uint32_t)list->polygons.count};
    if (!array_reserve(&list->points, shape.count) || !array_push(&list->polygons, added))
        return false;
    for (uint32_t i = 0; i < shape.count; i++)
        list->points.items[list->points.count++] = shape.points[reversed ? shape.count - 1 - i : i];
    return true;
}

void polygon_list_free(polygon_list *list) {
    array_free(&list->polygons);
    array_free(&list->points);
    array_free(&list->edges);
}

uint32_t polygon_list_holder(const polygon_list *list, uint32_t index) {
    while (list->polygons.items[index].joined_to != index)
        index = list->polygons.items[index].joined_to;
    return index;
}

static pt_vec3 corner_at(convex_polygon shape, uint32_t index) {
    return shape.points[index % shape.count];
}

static int compare_edges(const void *first, const void *second) {
    const join_edge *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    if (a->polygon != b->polygon) return a->polygon < b->polygon ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

static bool list_edges(polygon_list *list) {
    list->edges.count = 0;
    for (uint32_t i = 0; i < list->polygons.count; i++) {
        const convex_polygon shape = polygon_list_at(list, i);
        if (!array_reserve(&list->edges, shape.count)) return false;
        for (uint32_t j = 0; j < shape.count; j++) {
            const double key = vec3_dot(SKEW, vec3_add(shape.points[j], corner_at(shape, j + 1)));
            list->edges.items[list->edges.count++] = (join_edge){key / 2, i, j, 0, 0};
        }
    }
    if (list->edges.count)
        qsort(list->edges.items, list->edges.count, sizeof(join_edge), compare_edges);
    return true;
}

static bool is_joinable(const polygon_list *list, const join_rule *rule, join_edge a, join_edge b) {
    const convex_polygon first = polygon_list_at(list, a.polygon);
    const convex_polygon second = polygon_list_at(list, b.polygon);
    const uint32_t kept = list->polygons.items[a.polygon].tag;
    const uint32_t other = list->polygons.items[b.polygon].tag;
    return a.polygon != b.polygon && first.count + second.count - 2 <= MAX_POINTS &&
           vec3_distance(first.points[a.corner], corner_at(second, b.corner + 1)) <=
               rule->epsilon &&
           vec3_distance(second.points[b.corner], corner_at(first, a.corner + 1)) <=
               rule->epsilon &&
           (rule->allows ? rule->allows(rule->context, kept, other, second) : kept == other);
}

// Keeps one of each pair of twins, the longest first: those are the diagonals of quadrilaterals.
static void pair_edges(polygon_list *list, const join_rule *rule) {
    join_edge *edges = list->edges.items;
    size_t kept = 0;
    for (size_t i = 0; i < list->edges.count; i++)
        for (size_t j = i + 1; j < list->edges.count && j <= i + MAX_NEIGHBOURS &&
                               edges[j].key - edges[i].key <= 2 * rule->epsilon;
             j++) {
            const join_edge a = edges[i], b = edges[j];
            if (!is_joinable(list, rule, a, b)) continue;
            const convex_polygon shape = polygon_list_at(list, a.polygon);
            const double length =
                vec3_distance(shape.points[a.corner], corner_at(shape, a.corner + 1));
            edges[kept++] = (join_edge){-length, a.polygon, a.corner, b.polygon, b.corner};
            break;
        }
    list->edges.count = kept;
    if (kept) qsort(edges, kept, sizeof *edges, compare_edges);
}

static bool is_dent(convex_polygon ring, uint32_t corner, const join_rule *rule) {
    const pt_vec3 before = corner_at(ring, corner + ring.count - 1);
    const pt_vec3 chord = vec3_sub(corner_at(ring, corner + 1), before);
    const pt_vec3 out = vec3_sub(ring.points[corner], before);
    return vec3_dot(vec3_cross(out, chord), rule->normal) < -rule->epsilon * vec3_length(chord);
}

// Needs room for MAX_POINTS more points.
static bool join_at(polygon_list *list, const join_rule *rule, const join_edge *edge) {
    const convex_polygon first = polygon_list_at(list, edge->polygon);
    const convex_polygon second = polygon_list_at(list, edge->twin_polygon);
    pt_vec3 points[MAX_POINTS];
    convex_polygon ring = {points, 0};
    for (uint32_t i = 1; i <= first.count; i++)
        points[ring.count++] = corner_at(first, edge->corner + i);
    for (uint32_t i = 2; i < second.count; i++)
        points[ring.count++] = corner_at(second, edge->twin_corner + i);
    if (is_dent(ring, 0, rule) || is_dent(ring, first.count - 1, rule)) return false;
    const uint32_t count = polygon_simplify(ring, rule->normal, rule->epsilon,
                                            &list->points.items[list->points.count]);
    if (!count) return false;
    list->polygons.items[edge->polygon].points = (pt_range){(uint32_t)list->points.count, count};
    list->points.count += count;
    list->polygons.items[edge->twin_polygon].points.count = 0;
    list->polygons.items[edge->twin_polygon].joined_to = edge->polygon;
    return true;
}

static bool is_unchanged(const polygon_list *list, uint32_t polygon, size_t old_point_count) {
    const pt_range points = list->polygons.items[polygon].points;
    return points.count && points.first < old_point_count;
}

// Each pass joins a polygon at most once, so a grid halves in each.
bool polygon_list_join(polygon_list *list, const join_rule *rule) {
    bool changed = list->polygons.count > 1;
    for (int pass = 0; changed && pass < MAX_PASSES; pass++) {
        if (!list_edges(list)) return false;
        pair_edges(list, rule);
        const size_t old_point_count = list->points.count;
        changed = false;
        for (size_t i = 0; i < list->edges.count; i++) {
            const join_edge *edge = &list->edges.items[i];
            if (!array_reserve(&list->points, MAX_POINTS)) return false;
            if (is_unchanged(list, edge->polygon, old_point_count) &&
                is_unchanged(list, edge->twin_polygon, old_point_count))
                changed |= join_at(list, rule, edge);
        }
    }
    return true;
}
