// The places in a heightfield where a person can stand, and the steps between them.
#pragma once

#include "scenes/tours/heightfield.h"
#include "scenes/tours/hints.h"

enum { NO_NODE = 0, FLOOR_DIRECTIONS = 4 };

// The top of a span, with headroom over it, or the air in front of a ledge.
typedef struct floor_node {
    uint32_t links[FLOOR_DIRECTIONS]; // The neighbours, or NO_NODE.
    uint32_t span;                    // NO_SPAN in the air.
    float height;                     // Of the feet.
    float box_height;                 // Of the player's box, while the graph is built.
    uint16_t x, y;
    uint8_t clearance; // Steps to the nearest wall or ledge, up to floor_graph.max_clearance.
} floor_node;

// Lengths are in widths of a column.
typedef struct floor_graph {
    const heightfield *field;
    double eye_height, step_height;
    const player_rules *player; // Optional.
    ARRAY(floor_node) nodes;
    ARRAY(pt_range) islands; // Runs of nodes that are connected. Each starts at its seed.
    uint8_t max_clearance;
} floor_graph;

// Fills a graph whose first four members are set. With player rules it holds only what can be
// reached from their spawn points, in that order. False if out of memory.
bool floor_graph_build(floor_graph *graph);
void floor_graph_free(floor_graph *graph);

// In heightfield coordinates. The line between the eyes of two linked nodes is free.
pt_vec3 floor_eye(const floor_graph *graph, uint32_t node);
