// Finds the cells that lines through one portal, the source, may reach.
#pragma once

#include "engine/traversal/pvs/graph.h"

// What is known of the lines from the source that pass another portal.
typedef struct pt_arrival {
    pt_region at_source, here; // They all pass both.
    uint32_t search;           // The rest holds only if this is the current one.
    uint32_t next;             // In the queue.
    uint32_t visits;
    bool queued;
} pt_arrival;

// One thread's.
typedef struct pt_flow {
    _Alignas(PT_CACHE_LINE) const pt_portal_graph *graph;
    pt_arrival *arrivals; // For each portal; zeroed at first.
    uint32_t search, head, tail;
    uint64_t work; // Grows by about the tens of nanoseconds that searches take.
} pt_flow;

// Sets the bits of those cells. Half way through `allowance` it turns to a cheaper and looser test.
// Returns false if that does not finish within it either.
bool pt_flow_from(pt_flow *flow, uint32_t source, uint64_t allowance, uint64_t *cells);

PT_INLINE bool pt_has_bit(const uint64_t *bits, uint32_t i) { return bits[i / 64] >> i % 64 & 1; }
PT_INLINE void pt_set_bit(uint64_t *bits, uint32_t i) { bits[i / 64] |= UINT64_C(1) << i % 64; }
