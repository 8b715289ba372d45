#include "bench/peers/llvmpipe/order.h"

#include "bench/peers/llvmpipe/overlaps.h"

#include <string.h>

enum { NO_POLYGON = -1 };

int draw_state_compare(const draw_state *a, const draw_state *b) { return memcmp(a, b, sizeof *a); }

static int nearer_first(const void *left, const void *right, void *polygons) {
    const uint32_t a = ((const draw_step *)left)->polygon, b = ((const draw_step *)right)->polygon;
    const visible_polygon *all = polygons;
    if (all[a].inverse_depth != all[b].inverse_depth)
        return all[a].inverse_depth > all[b].inverse_depth ? -1 : 1;
    return (a > b) - (a < b);
}

static int by_state(const void *left, const void *right, void *polygons) {
    const uint32_t a = ((const draw_step *)left)->polygon, b = ((const draw_step *)right)->polygon;
    const visible_polygon *all = polygons;
    const int order = draw_state_compare(&all[a].state, &all[b].state);
    return order ? order : nearer_first(left, right, polygons);
}

static int by_state_and_id(const void *left, const void *right, void *polygons) {
    const visible_polygon *all = polygons;
    const visible_polygon *a = &all[((const draw_step *)left)->polygon];
    const visible_polygon *b = &all[((const draw_step *)right)->polygon];
    const int order = draw_state_compare(&a->state, &b->state);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static draw_step *sorted(const visible_set *visible,
                         int (*compare)(const void *, const void *, void *)) {
    draw_step *steps = calloc(visible->polygons.count, sizeof *steps);
    if (!steps) return NULL;
    for (uint32_t i = 0; i < visible->polygons.count; i++) steps[i] = (draw_step){i, true};
    qsort_r(steps, visible->polygons.count, sizeof *steps, compare, visible->polygons.items);
    return steps;
}

typedef struct node {
    uint32_t waiting; // For this many polygons behind it.
    uint32_t group;   // Its draw state's number.
    int32_t next_ready;
    bool listed, tests_depth;
} node;

// The polygons of one draw state that may be drawn now.
typedef struct ready_list {
    int32_t first;
    uint32_t count;
} ready_list;

// A topological sort that keeps to one draw state for as long as it can.
typedef struct topological_sort {
    overlaps graph;
    node *nodes;
    ready_list *groups;
    uint32_t group_count;
} topological_sort;

static void make_ready(topological_sort *self, uint32_t polygon) {
    node *entry = &self->nodes[polygon];
    ready_list *list = &self->groups[entry->group];
    entry->listed = true;
    entry->next_ready = list->count++ ? list->first : NO_POLYGON;
    list->first = (int32_t)polygon;
}

static void link_nodes(topological_sort *self, const visible_set *visible,
                       const draw_step *state_order) {
    const visible_polygon *polygons = visible->polygons.items;
    for (size_t i = 0; i < visible->polygons.count; i++) {
        const uint32_t polygon = state_order[i].polygon;
        if (i == 0 || draw_state_compare(&polygons[polygon].state,
                                         &polygons[state_order[i - 1].polygon].state))
            self->group_count++;
        self->nodes[polygon].group = self->group_count - 1;
    }
    for (size_t i = 0; i < self->graph.occluders.count; i++)
        self->nodes[self->graph.occluders.items[i]].waiting++;
    for (uint32_t i = 0; i < visible->polygons.count; i++)
        if (self->nodes[i].waiting == 0) make_ready(self, i);
}

// A polygon that was drawn before one that it hides keeps its pixels if both test depth.
static void release_occluders(topological_sort *self, uint32_t polygon) {
    for (size_t i = self->graph.firsts[polygon]; i < self->graph.firsts[polygon + 1]; i++) {
        const uint32_t occluder = self->graph.occluders.items[i];
        if (self->nodes[occluder].listed)
            self->nodes[occluder].tests_depth = self->nodes[polygon].tests_depth = true;
        else if (--self->nodes[occluder].waiting == 0)
            make_ready(self, occluder);
    }
}

static ready_list *longest_list(const topological_sort *self) {
    ready_list *longest = self->groups;
    for (uint32_t i = 1; i < self->group_count; i++)
        if (self->groups[i].count > longest->count) longest = &self->groups[i];
    return longest;
}

static void order_all(topological_sort *self, size_t count, const draw_step *near_to_far,
                      draw_step *steps) {
    const draw_step *farthest = &near_to_far[count - 1];
    ready_list *list = self->groups;
    for (size_t i = 0; i < count; i++) {
        if (list->count == 0) list = longest_list(self);
        if (list->count == 0) { // Only cycles, and what waits for them, are left.
            while (self->nodes[farthest->polygon].listed) farthest--;
            make_ready(self, farthest->polygon);
            list = &self->groups[self->nodes[farthest->polygon].group];
        }
        steps[i].polygon = (uint32_t)list->first;
        list->first = self->nodes[list->first].next_ready;
        list->count--;
        release_occluders(self, steps[i].polygon);
    }
    for (size_t i = 0; i < count; i++)
        steps[i].tests_depth = self->nodes[steps[i].polygon].tests_depth;
}

// Replaces `steps`, which come sorted by draw state.
static bool sort_back_to_front(const visible_set *visible, draw_step *steps) {
    const size_t count = visible->polygons.count;
    topological_sort self = {.nodes = calloc(count, sizeof(node)),
                             .groups = calloc(count, sizeof(ready_list))};
    draw_step *near_to_far = sorted(visible, nearer_first);
    const bool has_memory =
        self.nodes && self.groups && near_to_far && overlaps_find(visible, &self.graph);
    if (has_memory) {
        link_nodes(&self, visible, steps);
        order_all(&self, count, near_to_far, steps);
    }
    overlaps_free(&self.graph);
    free(near_to_far);
    free(self.groups);
    free(self.nodes);
    return has_memory;
}

draw_step *order_polygons(const visible_set *visible, draw_order order) {
    if (order == ORDER_AS_READ) return sorted(visible, by_state_and_id);
    draw_step *steps = sorted(visible, by_state);
    if (!steps || order == ORDER_BY_TEXTURE) return steps;
    if (!sort_back_to_front(visible, steps)) {
        free(steps);
        return NULL;
    }
    const size_t count = visible->polygons.count;
    for (size_t i = 0; order == ORDER_FRONT_TO_BACK && i < (count + 1) / 2; i++) {
        const uint32_t far = steps[i].polygon;
        steps[i] = (draw_step){steps[count - 1 - i].polygon, true};
        steps[count - 1 - i] = (draw_step){far, true};
    }
    return steps;
}
