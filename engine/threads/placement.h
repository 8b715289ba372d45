// Decides where threads run, with hwloc.
#pragma once

#include <hwloc.h>
#include <portaltile.h>

typedef struct pt_placement {
    hwloc_topology_t machine; // The part of it that this process may use.
    pt_topology summary;
    hwloc_obj_t *places; // One per thread; they repeat if there are more threads than places.
    uint32_t *cpus;
    hwloc_bitmap_t callers_cpus; // Scratch for pt_placement_move_caller.
} pt_placement;

// On failure there is still something to pt_placement_free.
pt_status pt_placement_plan(const pt_options *options, pt_placement *out, pt_error *err);
void pt_placement_free(pt_placement *placement);

// Binds a thread to its place, or notes that the system refused.
void pt_placement_bind(pt_placement *placement, uint32_t index, pthread_t thread);

// The calling thread is not ours to bind. But if it sits where a worker is bound, the two would
// share a core for milliseconds, so this moves it to the first place and lets it go again.
void pt_placement_move_caller(pt_placement *placement);
