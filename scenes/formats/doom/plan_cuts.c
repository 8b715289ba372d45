// Cuts a region into few convex cells with short portals: how many portals a line of sight crosses
// grows with their total length. Every cut joins two corners, so it splits no wall and no
// neighbour's portal. A notch is a corner of over 180 degrees; the cheapest cuts from notches are
// made first, and at the end those that later ones made needless are taken back.
#include "scenes/formats/doom/plan.h"

// A cut costs its length plus CELL_COST, over the worth of what it does at its two ends.
#define CELL_COST 64.0
#define WORTH_OF_CURING 1.0 // It leaves no notch.
#define WORTH_OF_EASING 0.4 // It leaves a smaller notch.

// Corners are named by the edge that starts at them.
typedef struct cut {
    uint32_t from, to;
    double cost;
} cut;

typedef struct region_cutter {
    floor_plan *plan;
    ARRAY(uint32_t) edges; // The loop, then the cuts in pairs.
    ARRAY(cut) options;    // From one corner.
    ARRAY(cut) queue;
} region_cutter;

typedef struct corner {
    map_point before, at, after;
} corner;

static corner corner_at(const floor_plan *plan, uint32_t number) {
    const plan_edge *edges = plan->edges.items, *edge = &edges[number];
    return (corner){edges[edge->previous].from, edge->from, edges[edge->next].from};
}

// The free end of a line inside a region is a notch of 360 degrees.
static bool is_notch(const corner *bend) {
    return point_side(bend->before, bend->at, bend->after) < 0 ||
           point_equal(bend->before, bend->after);
}

// Of a cut from the corner towards a point; negative if it would start outside the region.
static double worth_at(const corner *bend, map_point target) {
    const int incoming = point_side(bend->before, bend->at, target);
    const int outgoing = point_side(bend->at, bend->after, target);
    if (!is_notch(bend)) return incoming > 0 && outgoing > 0 ? 0 : -1;
    if (incoming == 0 && outgoing == 0)
        return point_is_between(bend->before, bend->at, target) ? WORTH_OF_CURING : -1;
    if (incoming >= 0 && outgoing >= 0) return WORTH_OF_CURING;
    return incoming > 0 || outgoing > 0 ? WORTH_OF_EASING : -1;
}

static bool blocks(map_point a, map_point b, map_point from, map_point to) {
    const int side_a = point_side(from, to, a), side_b = point_side(from, to, b);
    if (side_a == 0) return point_is_between(from, a, to);
    return side_a * side_b < 0 && point_side(a, b, from) * point_side(a, b, to) < 0;
}

static const plan_edge *find_obstacle(const region_cutter *cutter, map_point from, map_point to) {
    const plan_edge *edges = cutter->plan->edges.items;
    for (size_t i = 0; i < cutter->edges.count; i++) {
        const plan_edge *edge = &edges[cutter->edges.items[i]];
        if (blocks(edge->from, edges[edge->next].from, from, to)) return edge;
    }
    return NULL;
}

static void list_options(region_cutter *cutter, uint32_t from) {
    const corner start = corner_at(cutter->plan, from);
    cutter->options.count = 0;
    for (size_t i = 0; i < cutter->edges.count; i++) {
        const uint32_t to = cutter->edges.items[i];
        const double here = worth_at(&start, cutter->plan->edges.items[to].from);
        if (here < 0) continue;
        const corner end = corner_at(cutter->plan, to);
        const double there = worth_at(&end, start.at);
        if (there < 0) continue;
        cutter->options.items[cutter->options.count++] =
            (cut){from, to, (point_distance(start.at, end.at) + CELL_COST) / (here + there)};
    }
}

// Its cost is infinite if the corner needs no cut.
static cut cheapest_cut(region_cutter *cutter, uint32_t from) {
    const plan_edge *edges = cutter->plan->edges.items;
    const corner start = corner_at(cutter->plan, from);
    if (!is_notch(&start)) return (cut){.cost = INFINITY};
    list_options(cutter, from);
    cut *options = cutter->options.items;
    for (size_t count = cutter->options.count; count;) {
        cut best = options[0];
        for (size_t i = 1; i < count; i++)
            if (options[i].cost < best.cost) best = options[i];
        const plan_edge *obstacle = find_obstacle(cutter, start.at, edges[best.to].from);
        if (!obstacle) return best;
        // One obstacle tends to hide many corners.
        for (size_t i = count; i-- > 0;)
            if (blocks(obstacle->from, edges[obstacle->next].from, start.at,
                       edges[options[i].to].from))
                options[i] = options[--count];
    }
    return (cut){.cost = INFINITY};
}

static bool make_cut(region_cutter *cutter, cut chosen) {
    floor_plan *plan = cutter->plan;
    if (!array_reserve(&plan->edges, 2) || !array_reserve(&cutter->edges, 2) ||
        !array_reserve(&cutter->options, cutter->edges.count + 2))
        return false;
    const uint32_t ends[2] = {chosen.from, chosen.to}, first = (uint32_t)plan->edges.count;
    for (uint32_t i = 0; i < 2; i++) {
        plan_edge edge = plan->edges.items[ends[i]];
        edge.twin = first + 1 - i;
        edge.sidedef = MAP_NONE;
        plan->edges.items[plan->edges.count++] = edge;
        cutter->edges.items[cutter->edges.count++] = first + i;
    }
    for (uint32_t i = 0; i < 2; i++) {
        plan_link(plan, plan->edges.items[first + i].previous, first + i);
        plan_link(plan, first + i, ends[1 - i]);
    }
    return true;
}

static int by_cost(const void *left, const void *right) {
    const cut *a = left, *b = right;
    return a->cost != b->cost ? order_of(a->cost, b->cost) : order_of(a->from, b->from);
}

static void sort_queue(region_cutter *cutter) {
    if (cutter->queue.count) qsort(cutter->queue.items, cutter->queue.count, sizeof(cut), by_cost);
}

// A cut that an earlier one made dearer waits for the next round.
static bool cut_notches(region_cutter *cutter) {
    do {
        cutter->queue.count = 0;
        for (size_t i = 0; i < cutter->edges.count; i++) {
            const cut best = cheapest_cut(cutter, cutter->edges.items[i]);
            if (isfinite(best.cost) && !array_push(&cutter->queue, best)) return false;
        }
        sort_queue(cutter);
        for (size_t i = 0; i < cutter->queue.count; i++) {
            const cut best = cheapest_cut(cutter, cutter->queue.items[i].from);
            if (best.cost <= cutter->queue.items[i].cost && !make_cut(cutter, best)) return false;
        }
    } while (cutter->queue.count);
    return true;
}

// Whether the corner where the edge starts would be a notch without it.
static bool is_needed(const floor_plan *plan, const plan_edge *edge) {
    const plan_edge *edges = plan->edges.items;
    const corner joined = {edges[edge->previous].from, edge->from,
                           plan_edge_end(plan, &edges[edges[edge->twin].next])};
    return is_notch(&joined);
}

static bool remove_needless_cuts(region_cutter *cutter, size_t outline_count) {
    floor_plan *plan = cutter->plan;
    plan_edge *edges = plan->edges.items;
    for (size_t i = outline_count; i < cutter->edges.count; i += 2) {
        const uint32_t a = cutter->edges.items[i], b = cutter->edges.items[i + 1];
        const cut longest_first = {a, b, -point_distance(edges[a].from, edges[b].from)};
        if (!array_push(&cutter->queue, longest_first)) return false;
    }
    sort_queue(cutter);
    for (size_t i = 0; i < cutter->queue.count; i++) {
        plan_edge *a = &edges[cutter->queue.items[i].from], *b = &edges[a->twin];
        if (is_needed(plan, a) || is_needed(plan, b)) continue;
        plan_link(plan, a->previous, b->next);
        plan_link(plan, b->previous, a->next);
        a->region = b->region = MAP_NONE;
    }
    return true;
}

bool floor_plan_cut_region(floor_plan *plan, const uint32_t *loop, size_t count) {
    region_cutter cutter = {.plan = plan};
    bool done = array_reserve(&cutter.edges, count) && array_reserve(&cutter.options, count);
    for (size_t i = 0; done && i < count; i++) cutter.edges.items[cutter.edges.count++] = loop[i];
    done = done && cut_notches(&cutter) && remove_needless_cuts(&cutter, count);
    array_free(&cutter.edges);
    array_free(&cutter.options);
    array_free(&cutter.queue);
    return done;
}
