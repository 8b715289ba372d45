// Finds the way between places on a floor graph.
#pragma once

#include "scenes/tours/floors.h"

typedef ARRAY(uint32_t) node_list;

// Fills `route` with linked nodes, from the first goal and then always to the nearest that is left,
// until it has been to all or has `max_length`. It keeps away from walls where it can. The goals
// must be on one island. False if out of memory.
bool floor_route(const floor_graph *graph, const uint32_t *goals, uint32_t goal_count,
                 size_t max_length, node_list *route);
