#include "scenes/tours/floors.h"

#include "scenes/vector.h"

// In eye heights.
#define HEADROOM 1.1
#define AMPLE_CLEARANCE 0.8

#define FORBIDDEN UINT32_MAX // In place of a node.

static const int step_x[FLOOR_DIRECTIONS] = {1, 0, -1, 0}, step_y[FLOOR_DIRECTIONS] = {0, 1, 0, -1};

pt_vec3 floor_eye(const floor_graph *graph, uint32_t node) {
    const floor_node *at = &graph->nodes.items[node];
    return (pt_vec3){at->x + 0.5, at->y + 0.5, at->height + graph->eye_height};
}

typedef struct flood {
    floor_graph *graph;
    uint32_t *node_of_span;
    const player_rules *player; // NULL if any floor will do.
    double max_rise, max_drop;
    bool out_of_memory;
} flood;

// The span in another column that shares headroom with `from`, or NO_SPAN.
static uint32_t span_beside(const flood *self, uint32_t from, uint32_t x, uint32_t y) {
    const heightfield *field = self->graph->field;
    if (x >= field->size[0] || y >= field->size[1]) return NO_SPAN;
    const solid_span *spans = field->spans.items;
    const double here = spans[from].top, ceiling = heightfield_ceiling(field, from);
    // If there are several, the lowest is the one that is level with `from` or under it.
    for (uint32_t i = field->columns[(size_t)y * field->size[0] + x];
         i != NO_SPAN && spans[i].top <= here + self->max_rise; i = spans[i].above) {
        const double there = spans[i].top;
        const double head = (here > there ? here : there) + HEADROOM * self->graph->eye_height;
        if (there >= here - self->max_drop && head <= ceiling &&
            head <= heightfield_ceiling(field, i))
            return i;
    }
    return NO_SPAN;
}

static uint32_t add_node(flood *self, floor_node node) {
    if (array_push(&self->graph->nodes, node)) return (uint32_t)self->graph->nodes.count - 1;
    self->out_of_memory = true;
    return NO_NODE;
}

// A player is wider than a column, so beside a stair or under a ledge the player's box is held
// above the floor. False if it fits at no such height.
static bool place_player(const flood *self, floor_node *node, float came_from) {
    const heightfield *field = self->graph->field;
    const player_rules *player = self->player;
    pt_vec3 feet = {node->x + 0.5, node->y + 0.5, node->height};
    if (!player->is_safe(player->context, heightfield_to_world(field, feet))) return false;
    const float step = (float)self->graph->step_height;
    const float heights[] = {node->height, node->height + step / 2, node->height + step,
                             fmaxf(came_from, node->height)};
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++) {
        feet.z = node->box_height = heights[i];
        if (player->fits(player->context, heightfield_to_world(field, feet))) return true;
    }
    return false;
}

// Adds the span's node if it is new.
static uint32_t node_on(flood *self, uint32_t span, uint32_t x, uint32_t y, float came_from) {
    uint32_t *known = &self->node_of_span[span];
    if (span == NO_SPAN || *known == FORBIDDEN) return NO_NODE;
    if (*known != NO_NODE) return *known;
    floor_node node = {.span = span,
                       .height = self->graph->field->spans.items[span].top,
                       .x = (uint16_t)x,
                       .y = (uint16_t)y};
    if (self->player && !place_player(self, &node, came_from)) return NO_NODE;
    return *known = add_node(self, node);
}

// The straight line over a high ledge would cut its edge, so the way leads through the air in front
// of it.
static uint32_t link_from(flood *self, uint32_t from, int way) {
    const floor_node here = self->graph->nodes.items[from];
    const uint32_t x = (uint32_t)(here.x + step_x[way]), y = (uint32_t)(here.y + step_y[way]);
    const uint32_t to = node_on(self, span_beside(self, here.span, x, y), x, y, here.box_height);
    const floor_node there = self->graph->nodes.items[to];
    if (to == NO_NODE || fabsf(there.height - here.height) <= self->graph->step_height) return to;
    const floor_node *lower = here.height < there.height ? &here : &there;
    return add_node(self, (floor_node){.links = {to},
                                       .span = NO_SPAN,
                                       .height = fmaxf(here.height, there.height),
                                       .x = lower->x,
                                       .y = lower->y});
}

static void add_island(flood *self, uint32_t seed, uint32_t x, uint32_t y) {
    floor_graph *graph = self->graph;
    const double head = graph->field->spans.items[seed].top + HEADROOM * graph->eye_height;
    if (self->node_of_span[seed] != NO_NODE || head > heightfield_ceiling(graph->field, seed))
        return;
    const uint32_t first = node_on(self, seed, x, y, 0);
    if (first == NO_NODE) return;
    for (uint32_t i = first; i < graph->nodes.count; i++)
        for (int way = 0; way < FLOOR_DIRECTIONS && graph->nodes.items[i].span != NO_SPAN; way++) {
            const uint32_t link = link_from(self, i, way);
            graph->nodes.items[i].links[way] = link;
        }
    if (!array_push(&graph->islands, (pt_range){first, (uint32_t)graph->nodes.count - first}))
        self->out_of_memory = true;
}

static void flood_everywhere(flood *self) {
    const heightfield *field = self->graph->field;
    for (uint32_t y = 0; y < field->size[1]; y++)
        for (uint32_t x = 0; x < field->size[0]; x++)
            for (uint32_t span = field->columns[(size_t)y * field->size[0] + x]; span != NO_SPAN;
                 span = field->spans.items[span].above)
                add_island(self, span, x, y);
}

static void flood_from_spawn_points(flood *self) {
    const floor_graph *graph = self->graph;
    for (uint32_t i = 0; i < graph->player->spawn_count; i++) {
        const pt_vec3 at = heightfield_from_world(graph->field, graph->player->spawn_points[i]);
        const uint32_t span = heightfield_floor_at(graph->field, at);
        if (span != NO_SPAN) add_island(self, span, (uint32_t)at.x, (uint32_t)at.y);
    }
}

// The first flood finds where a player can get, who may drop from any ledge. The second joins those
// places, also up the ledges, as the level's lifts do.
static void flood_as_player(flood *self) {
    self->player = self->graph->player;
    self->max_drop = INFINITY;
    flood_from_spawn_points(self);
    for (size_t span = 0; span < self->graph->field->spans.count; span++)
        self->node_of_span[span] = self->node_of_span[span] == NO_NODE ? FORBIDDEN : NO_NODE;
    self->graph->nodes.count = 1;
    self->graph->islands.count = 0;
    self->player = NULL;
    self->max_rise = INFINITY;
    flood_from_spawn_points(self);
}

// Breadth first from the nodes beside a wall or a ledge.
static bool measure_clearance(floor_graph *graph) {
    uint32_t *queue = calloc(graph->nodes.count, sizeof *queue);
    if (!queue) return false;
    graph->max_clearance = (uint8_t)ceil(AMPLE_CLEARANCE * graph->eye_height);
    floor_node *nodes = graph->nodes.items;
    size_t count = 0;
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
        bool is_inner = true;
        for (int way = 0; way < FLOOR_DIRECTIONS; way++)
            is_inner &= nodes[nodes[i].links[way]].span != NO_SPAN;
        nodes[i].clearance = is_inner ? graph->max_clearance : 0;
        if (!is_inner) queue[count++] = i;
    }
    for (size_t next = 0; next < count; next++) {
        const floor_node *node = &nodes[queue[next]];
        for (int way = 0; way < FLOOR_DIRECTIONS; way++) {
            if (nodes[node->links[way]].clearance <= node->clearance + 1) continue;
            nodes[node->links[way]].clearance = (uint8_t)(node->clearance + 1);
            queue[count++] = node->links[way];
        }
    }
    free(queue);
    return true;
}

bool floor_graph_build(floor_graph *graph) {
    if (!array_push(&graph->nodes, (floor_node){0})) return false; // NO_NODE
    flood all = {.graph = graph,
                 .node_of_span = calloc(graph->field->spans.count, sizeof(uint32_t)),
                 .max_rise = graph->step_height,
                 .max_drop = graph->step_height};
    if (!all.node_of_span) return false;
    if (graph->player)
        flood_as_player(&all);
    else
        flood_everywhere(&all);
    free(all.node_of_span);
    return !all.out_of_memory && measure_clearance(graph);
}

void floor_graph_free(floor_graph *graph) {
    array_free(&graph->nodes);
    array_free(&graph->islands);
}
