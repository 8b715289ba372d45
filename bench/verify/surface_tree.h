// Finds the surfaces that a ray may hit.
//
// Embree works in floats, so all it gets is each surface's box, relative to the middle of the world
// and padded by more than rounding can move a ray. The caller decides about hits, in doubles.
#pragma once

#include "bench/verify/cell_table.h"
#include "bench/verify/projection.h"

typedef struct surface_tree surface_tree;

// `surfaces` and `cells` must outlive *out.
pt_status surface_tree_create(const pt_world_desc *desc, const surface_set *surfaces,
                              const cell_table *cells, surface_tree **out, pt_error *err);
void surface_tree_destroy(surface_tree *boxes); // Accepts NULL.

// Call this when an object has moved.
pt_status surface_tree_follow_objects(surface_tree *boxes, pt_error *err);

// The rays of a block, or a single one. Each runs from the view's entry to the depth 1 / inverse
// depth.
typedef struct ray_search {
    const view *from;
    screen_point first;
    double inverse_depth[BLOCK_PIXELS];
    // May get an id several times. Returns whether it has raised a inverse depth.
    bool (*visit)(void *visitor, uint32_t id);
    void *visitor;
} ray_search;

double ray_start(const ray_search *search); // The depth at which a single ray starts.

// These two visit all that can end or turn a ray, which is everything but plain portals. `pixels`
// has a bit for each ray to trace.
void surface_tree_search_block(const surface_tree *boxes, ray_search *search, uint32_t pixels);
void surface_tree_search_ray(const surface_tree *boxes, ray_search *search);

// Visits the portals of every kind, and the mirrors.
void surface_tree_search_openings(const surface_tree *boxes, ray_search *search);
