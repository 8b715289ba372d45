// Surfaces as functions of the position on the screen, in doubles.
#pragma once

#include "bench/geometry/pinhole.h"
#include "bench/geometry/surface.h"

#include <math.h>

// The screen-aligned squares that share a mip level and a packet of rays.
enum { BLOCK_SIDE = 4, BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE };

// Added to the inverse depth of details and grates, as a share of it, so that they win ties with
// walls.
#define DEPTH_BIAS 1.5e-5

typedef struct screen_point {
    double x, y;
} screen_point;

// Pixels are numbered row by row. `block` is the centre of the first.
static inline screen_point pixel_of_block(screen_point block, int pixel) {
    const int row = pixel / BLOCK_SIDE;
    return (screen_point){block.x + pixel % BLOCK_SIDE, block.y + row};
}

typedef struct linear {
    double per_x, per_y, at_origin;
} linear;

static inline double linear_at(const linear *function, screen_point at) {
    return function->per_x * at.x + function->per_y * at.y + function->at_origin;
}

// The most that it changes over a pixel along both axes.
static inline double linear_slope(const linear *function) {
    return fabs(function->per_x) + fabs(function->per_y);
}

static inline void linear_over_block(const linear *function, screen_point block,
                                     double out[BLOCK_PIXELS]) {
    const double first = linear_at(function, block);
    const double per_x = function->per_x, per_y = function->per_y;
    for (int y = 0; y < BLOCK_SIDE; y++)
        for (int x = 0; x < BLOCK_SIDE; x++)
            out[y * BLOCK_SIDE + x] = first + per_y * y + per_x * x;
}

// What the camera sees directly, or through one chain of mirrors and teleports.
typedef struct view {
    pinhole pinhole;
    double eye_error; // See placed_eye.
    uint64_t key;     // A hash of the frame and the chain.
    uint32_t bounces;
    // The last opening of the chain. Only what is less near than it can be seen.
    linear entry_inverse_depth;
    double entry_depth_error;
    pt_vec3 entry_point, entry_normal;
    double entry_size;
} view;

// How far a point of the scene may be, as seen from the eye, from where doubles put it.
double position_error(const view *from, pt_vec3 point);

// Texture repeats at a pixel are at_eye + over_depth / inverse depth.
typedef struct projected_axis {
    linear over_depth;
    double at_eye;
    double per_unit; // Repeats per unit of length in the world.
} projected_axis;

typedef struct projected_mapping {
    projected_axis u, v;
} projected_mapping;

typedef struct projection {
    uint32_t id;
    surface shape;
    bool visible; // It faces the eye, and has width. If not, what follows is not set.
    bool edge_on; // Doubles can barely tell that the eye is off its plane, so it may be left out.
    pt_vec3 corner;
    double size;
    linear inverse_depth; // 1 / depth of its plane.
    double bias;          // Scales inverse_depth in comparisons.
    double depth_error;   // The share of the inverse_depth that the description leaves open.
    double position_error;
    bool lies_in_entry; // Then it is not seen, although rounding may put it in front.
    projected_mapping texture, light_map;
    const linear *edges; // Distances in pixels, positive inside.
    uint32_t edge_count;
} projection;

static inline bool projection_bounces(const projection *seen) {
    return seen->shape.kind == PT_MIRROR || seen->shape.teleport;
}

// How far inside the outline a point is, in pixels; negative outside.
double projection_inset(const projection *seen, screen_point at);

// One thread's cache of projections.
typedef struct projector projector;

projector *projector_create(const surface_set *surfaces); // NULL if out of memory.
void projector_destroy(projector *cache);

// Valid until the next call.
const projection *project(projector *cache, const view *from, uint32_t id);

// No two frames or sizes that pass through one projector may have the same `serial`.
view view_of_camera(const pinhole *camera, double eye_error, uint64_t serial);
view view_through(projector *cache, const view *from, uint32_t opening_id);
