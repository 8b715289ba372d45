// What a traversal variant includes. The variant then defines `traverse`.
//
// The build compiles it once for each instruction set, each draw mode (PT_WHOLE), and with and
// without counters (PT_COUNTING). PT_FRUSTUM names the header of a kind of frustum, which defines
// pt_frustum, begin_visit, inside, clip, draw, frustum_of_pass and finish_walk.
#pragma once

#ifndef PT_FRUSTUM
#define PT_FRUSTUM "engine/traversal/frusta/window.h"
#endif
#include PT_FRUSTUM

// A variant may define these before it includes this file. See pt_traversal.
#ifndef PT_PREPARE
#define PT_PREPARE NULL
#endif
#ifndef PT_FILLS_AS_IT_WALKS
#define PT_FILLS_AS_IT_WALKS false
#endif

// Draws what the pass can see from the cell that it starts in.
static void traverse(pt_walk *walk, pt_visit start, pt_frustum tile);

static void pt_walk_pass(pt_walk *walk) {
    const pt_pass *pass = &walk->pass;
    walk->listing = PT_LISTING;
    const pt_visit start = {projected_cell(walk, pass->cell), pass->depth};
    traverse(walk, start, frustum_of_pass(walk));
    finish_walk(walk, start);
}

_Static_assert(PT_WHOLE || !PT_FILLS_AS_IT_WALKS, "only whole polygons can be filled early");
const pt_traversal PT_TRAVERSAL = {pt_walk_pass, PT_PREPARE, PT_FILLS_AS_IT_WALKS};
