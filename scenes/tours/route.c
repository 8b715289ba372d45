#include "scenes/tours/route.h"

// What a step costs: on open ground, more beside a wall, and more again up or down a full step.
enum { OPEN_COST = 2, WALL_COST = 14, CLIMB_COST = 12 };
enum { LEDGE_STEPS = 9, COST_BUCKETS = 128 };
_Static_assert(OPEN_COST + WALL_COST + LEDGE_STEPS * CLIMB_COST < COST_BUCKETS,
               "a step laps the queue");

typedef struct search_mark {
    uint32_t search; // The last one that came here.
    uint32_t cost, previous;
    bool is_goal;
} search_mark;

// Dijkstra's search. Costs are small integers, so a ring of buckets serves as its queue.
typedef struct router {
    const floor_graph *graph;
    search_mark *marks;
    uint32_t search;
    node_list buckets[COST_BUCKETS];
    size_t queued;
} router;

static uint32_t step_cost(const floor_graph *graph, uint32_t from, uint32_t to) {
    const double climb =
        fabs((double)graph->nodes.items[to].height - graph->nodes.items[from].height);
    const uint32_t ample = graph->max_clearance, lack = ample - graph->nodes.items[to].clearance;
    return OPEN_COST + WALL_COST * lack * lack / (ample * ample) +
           (uint32_t)(CLIMB_COST *
                      (climb < graph->step_height ? climb / graph->step_height : LEDGE_STEPS));
}

static bool offer(router *self, uint32_t node, uint32_t previous, uint32_t cost) {
    search_mark *mark = &self->marks[node];
    if (mark->search == self->search && mark->cost <= cost) return true;
    *mark = (search_mark){self->search, cost, previous, mark->is_goal};
    self->queued++;
    return array_push(&self->buckets[cost % COST_BUCKETS], node);
}

// *goal is NO_NODE if none is left. False if out of memory.
static bool find_nearest_goal(router *self, uint32_t from, uint32_t *goal) {
    self->search++;
    self->queued = 0;
    for (int i = 0; i < COST_BUCKETS; i++) self->buckets[i].count = 0;
    *goal = NO_NODE;
    if (!offer(self, from, NO_NODE, 0)) return false;
    for (uint32_t cost = 0; self->queued; cost++)
        for (node_list *bucket = &self->buckets[cost % COST_BUCKETS]; bucket->count;) {
            const uint32_t node = bucket->items[--bucket->count];
            self->queued--;
            if (self->marks[node].cost != cost) continue;
            if (self->marks[node].is_goal) {
                *goal = node;
                return true;
            }
            for (int way = 0; way < FLOOR_DIRECTIONS; way++) {
                const uint32_t next = self->graph->nodes.items[node].links[way];
                if (next != NO_NODE &&
                    !offer(self, next, node, cost + step_cost(self->graph, node, next)))
                    return false;
            }
        }
    return true;
}

static bool append_way_to(const router *self, uint32_t goal, node_list *route) {
    size_t length = 0;
    for (uint32_t node = goal; self->marks[node].previous; node = self->marks[node].previous)
        length++;
    if (!array_reserve(route, length)) return false;
    route->count += length;
    uint32_t node = goal;
    for (size_t i = 1; i <= length; i++, node = self->marks[node].previous)
        route->items[route->count - i] = node;
    return true;
}

// A drop from a bridge has no link back. This retraces the route until it is out of the part that
// the last search has exhausted.
static bool retrace(const router *self, node_list *route) {
    for (size_t i = route->count - 1;
         i > 0 && self->marks[route->items[i]].search == self->search;) {
        const uint32_t node = route->items[--i];
        if (!array_push(route, node)) return false;
    }
    return true;
}

bool floor_route(const floor_graph *graph, const uint32_t *goals, uint32_t goal_count,
                 size_t max_length, node_list *route) {
    router self = {.graph = graph, .marks = calloc(graph->nodes.count, sizeof(search_mark))};
    bool has_memory = self.marks && array_push(route, goals[0]);
    for (uint32_t i = 1; has_memory && i < goal_count; i++) self.marks[goals[i]].is_goal = true;
    for (uint32_t left = goal_count - 1; has_memory && left && route->count < max_length;) {
        uint32_t goal;
        has_memory = find_nearest_goal(&self, route->items[route->count - 1], &goal);
        if (goal != NO_NODE) {
            self.marks[goal].is_goal = false;
            left--;
            has_memory = append_way_to(&self, goal, route);
        } else if (self.marks[goals[0]].search == self.search) {
            break;
        } else {
            has_memory = has_memory && retrace(&self, route);
        }
    }
    for (int i = 0; i < COST_BUCKETS; i++) array_free(&self.buckets[i]);
    free(self.marks);
    return has_memory;
}
