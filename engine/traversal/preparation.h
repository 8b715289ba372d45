// How a variant prepares data for a world. It happens once, before the variant's first frame.
#pragma once

#include "engine/world/world.h"

// `thread` is below the preparation's thread_count, and runs one step at a time.
typedef void pt_step(void *context, uint32_t step, uint32_t thread);

typedef struct pt_steps {
    pt_step *run;
    void *context;
    uint32_t count;
    double share; // Of the whole preparation, for the progress bar.
} pt_steps;

typedef struct pt_preparation pt_preparation;
struct pt_preparation {
    const pt_world *world;
    uint32_t thread_count;
    // Runs steps on all threads, in any order. False if the user has stopped the preparation.
    bool (*run_steps)(pt_preparation *job, pt_steps steps);
    pt_arena kept, scratch;
};

// Returns what walks will find in `walk->prepared`; NULL if stopped or out of memory. The data must
// hold however doors and objects move.
typedef const void *pt_preparer(pt_preparation *job);

// Both give zeroed memory, or NULL, and are not for use within a step. Kept memory lasts as long as
// the world, and is what the variant is reported to need. The other ends with the preparation.
void *pt_kept_memory(pt_preparation *job, size_t count, size_t size);
void *pt_temporary_memory(pt_preparation *job, size_t count, size_t size);

// What a face is while its door, if it is one, stands open. By face, in temporary memory.
const pt_role *pt_open_roles(pt_preparation *job);
