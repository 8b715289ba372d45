// Joins the leaves that nothing visible divides into regions, and has each region cut into cells.
// The tree's own cuts are long and run through rooms that have no need of them.
#include "scenes/formats/doom/plan.h"

#include "scenes/base/failure.h"
#include "scenes/formats/doom/disjoint_sets.h"

// Cutting a region takes the square of its size, so a huge one keeps some of the tree's cuts.
enum { MAX_REGION_EDGES = 768 };

static bool holds_cells(const doom_map *map, uint32_t sector) {
    return sector != MAP_NONE && map_is_open(&map->sectors.items[sector]);
}

static bool is_invisible(const doom_map *map, const leaf_map *leaves, const leaf_border *border) {
    if (leaves->sectors[border->leaves[0]] != leaves->sectors[border->leaves[1]]) return false;
    if (border_is_bare(border)) return true;
    for (size_t side = 0; side < 2; side++) {
        const line_side sidedef = border->sidedefs[side];
        if (sidedef == MAP_NONE || !map_is_two_sided(line_side_line(map, sidedef)) ||
            map_names_texture(&line_side_def(map, sidedef)->parts[MAP_MIDDLE]))
            return false;
    }
    return true;
}

static bool join_leaves(const doom_map *map, const leaf_map *leaves, uint32_t *regions) {
    const leaf_border *borders = leaves->borders.items;
    uint32_t *sizes = calloc(leaves->leaf_count, sizeof *sizes);
    if (!sizes) return false;
    for (size_t i = 0; i < 2 * leaves->borders.count; i++)
        sizes[borders[i / 2].leaves[i % 2]] += !is_invisible(map, leaves, &borders[i / 2]);
    for (size_t i = leaves->borders.count; i-- > 0;) {
        const uint32_t a = sets_root(regions, borders[i].leaves[0]);
        const uint32_t b = sets_root(regions, borders[i].leaves[1]);
        if (a == b || sizes[a] + sizes[b] > MAX_REGION_EDGES ||
            !is_invisible(map, leaves, &borders[i]))
            continue;
        sets_join(regions, a, b);
        sizes[a] += sizes[b];
    }
    free(sizes);
    return true;
}

// The crossings of very long lines far from the origin can differ in their last bits.
static map_point corner_key(map_point point) {
    return (map_point){rint(point.x * 0x1p26), rint(point.y * 0x1p26)};
}

static bool add_outlines(const doom_map *map, const leaf_map *leaves, uint32_t *regions,
                         floor_plan *plan) {
    for (size_t i = 0; i < leaves->borders.count; i++) {
        const leaf_border *border = &leaves->borders.items[i];
        if (point_equal(corner_key(border->ends[0]), corner_key(border->ends[1]))) continue;
        plan_edge pair[2];
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t leaf = border->leaves[side], sector = leaves->sectors[leaf];
            pair[side] = (plan_edge){
                .from = border->ends[1 - side],
                .twin = (uint32_t)plan->edges.count + 1 - side,
                .sidedef = border->sidedefs[side],
                .sector = sector,
                .region = holds_cells(map, sector) ? sets_root(regions, leaf) : MAP_NONE,
                .cell = MAP_NONE,
            };
        }
        if (pair[0].region == pair[1].region &&
            (pair[0].region == MAP_NONE || is_invisible(map, leaves, border)))
            continue;
        if (!array_push(&plan->edges, pair[0]) || !array_push(&plan->edges, pair[1])) return false;
    }
    return true;
}

// An edge as it leaves a corner.
typedef struct spoke {
    map_point corner;
    double turn; // Grows counter-clockwise.
    uint32_t edge;
} spoke;

static spoke spoke_of(const floor_plan *plan, uint32_t number) {
    const plan_edge *edge = &plan->edges.items[number];
    const map_point way = point_sub(plan_edge_end(plan, edge), edge->from);
    const double eastward = way.x / (fabs(way.x) + fabs(way.y));
    return (spoke){corner_key(edge->from), way.y < 0 ? 3 + eastward : 1 - eastward, number};
}

static int by_corner_and_turn(const void *left, const void *right) {
    const spoke *a = left, *b = right;
    if (a->corner.x != b->corner.x) return order_of(a->corner.x, b->corner.x);
    if (a->corner.y != b->corner.y) return order_of(a->corner.y, b->corner.y);
    return a->turn != b->turn ? order_of(a->turn, b->turn) : order_of(a->edge, b->edge);
}

// At its end, each edge goes on by the sharpest left turn.
static bool link_loops(floor_plan *plan) {
    const size_t count = plan->edges.count;
    plan_edge *edges = plan->edges.items;
    spoke *spokes = calloc(count + 1, sizeof *spokes);
    if (!spokes) return false;
    for (uint32_t i = 0; i < count; i++) spokes[i] = spoke_of(plan, i);
    qsort(spokes, count, sizeof *spokes, by_corner_and_turn);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && point_equal(spokes[end].corner, spokes[first].corner)) end++;
        for (size_t i = first; i < end; i++) {
            edges[spokes[i].edge].from = edges[spokes[first].edge].from;
            plan_link(plan, edges[spokes[i].edge].twin, spokes[(i > first ? i : end) - 1].edge);
        }
    }
    free(spokes);
    return true;
}

// Lines that cross at a tiny angle can leave corners that rounding does not tell apart.
static pt_status check_loops(const floor_plan *plan, pt_error *err) {
    for (size_t i = 0; i < plan->edges.count; i++) {
        const plan_edge *edge = &plan->edges.items[i];
        if (edge->region != plan->edges.items[edge->previous].region)
            return fail_with(err, PT_BAD_ARGUMENT,
                             "lines cross at too small an angle near (%.0f, %.0f)", edge->from.x,
                             edge->from.y);
    }
    return PT_OK;
}

static bool are_alike(const plan_edge *a, const plan_edge *b) {
    return a->sidedef == b->sidedef && a->sector == b->sector && a->region == b->region;
}

// Removes the corners that only the tree's cuts left in the lines.
static void mend_lines(floor_plan *plan) {
    plan_edge *edges = plan->edges.items;
    for (uint32_t i = 0; i < plan->edges.count; i++) {
        while (edges[i].region != MAP_NONE) {
            plan_edge *onward = &edges[edges[i].next], *back = &edges[edges[i].twin];
            const uint32_t opposite = onward->twin;
            if (edges[opposite].next != edges[i].twin || !are_alike(&edges[i], onward) ||
                !are_alike(&edges[opposite], back) || !plan_edge_continues(plan, onward))
                break;
            plan_link(plan, i, onward->next);
            plan_link(plan, opposite, back->next);
            edges[i].twin = opposite;
            edges[opposite].twin = i;
            onward->region = back->region = MAP_NONE;
        }
    }
}

static bool cut_regions(floor_plan *plan, uint32_t region_count) {
    const size_t count = plan->edges.count;
    uint32_t *ends = calloc(region_count + 1UL, sizeof *ends);
    uint32_t *outlines = calloc(count + 1, sizeof *outlines);
    bool done = ends && outlines;
    if (done) {
        const plan_edge *edges = plan->edges.items;
        for (size_t i = 0; i < count; i++)
            if (edges[i].region != MAP_NONE) ends[edges[i].region + 1]++;
        for (uint32_t region = 0; region < region_count; region++) ends[region + 1] += ends[region];
        for (uint32_t i = 0; i < count; i++)
            if (edges[i].region != MAP_NONE) outlines[ends[edges[i].region]++] = i;
    }
    for (uint32_t region = 0, first = 0; done && region < region_count; first = ends[region++])
        if (ends[region] > first)
            done = floor_plan_cut_region(plan, &outlines[first], ends[region] - first);
    free(ends);
    free(outlines);
    return done;
}

static bool number_cells(floor_plan *plan) {
    plan_edge *edges = plan->edges.items;
    for (uint32_t first = 0; first < plan->edges.count; first++) {
        if (edges[first].region == MAP_NONE || edges[first].cell != MAP_NONE ||
            plan_edge_continues(plan, &edges[first]))
            continue;
        for (uint32_t i = first; edges[i].cell == MAP_NONE; i = edges[i].next)
            edges[i].cell = (uint32_t)plan->cells.count;
        if (!array_push(&plan->cells, first)) return false;
    }
    return true;
}

pt_status floor_plan_build(const doom_map *map, const leaf_map *leaves, floor_plan *plan,
                           pt_error *err) {
    *plan = (floor_plan){0};
    uint32_t *regions = sets_create(leaves->leaf_count);
    const bool outlined = regions && join_leaves(map, leaves, regions) &&
                          add_outlines(map, leaves, regions, plan) && link_loops(plan);
    free(regions);
    if (!outlined) return fail_no_memory(err);
    const pt_status status = check_loops(plan, err);
    if (status) return status;
    mend_lines(plan);
    if (!cut_regions(plan, leaves->leaf_count) || !number_cells(plan)) return fail_no_memory(err);
    if (plan->cells.count) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "the map's lines enclose no open sector");
}

void floor_plan_free(floor_plan *plan) {
    array_free(&plan->edges);
    array_free(&plan->cells);
}
