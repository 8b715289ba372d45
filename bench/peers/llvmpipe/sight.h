// What one frame shows, as llvmpipe gets it: the polygons that own a pixel of the engine's picture,
// cut to the view, projected and split into triangles.
#pragma once

#include "bench/geometry/mips.h"
#include "bench/geometry/pinhole.h"
#include "bench/geometry/surface.h"
#include "bench/peers/peer.h"
#include "scenes/base/array.h"

enum paint_feature { // Each combination has a shader of its own.
    PAINT_TEXTURED = 1,
    PAINT_HOLES = 2,
    PAINT_LIGHT_MAP = 4,
    PAINT_SKY = 8,
    PAINT_COMBINATIONS = 16,
};

// What the polygons of one draw call share. A texture that is not used is 0.
typedef struct paint {
    uint32_t features, texture, light_texture;
} paint;

typedef struct vertex {
    float position[4]; // Clip space, with row 0 at y = -1 and the nearest depth at z = 1.
    uint32_t color;    // The light, or without PAINT_TEXTURED the lit colour.
    float uv[2], light_uv[2];
} vertex;

typedef struct sighted_polygon {
    paint paint;
    pt_range outline, indices;
    pt_vec3 plane;   // Its product with a pinhole_ray is the nearness there: 1 / depth.
    double nearness; // The mean over its corners.
} sighted_polygon;

// Neighbouring pixels of a row that show one polygon.
typedef struct pixel_run {
    uint32_t end;     // The first column that is not in it.
    uint32_t polygon; // An index into sight.polygons.
} pixel_run;

typedef struct sight {
    pinhole pinhole;
    bool cut_off; // The engine's limits hid something. If so, the rest is not filled in.
    ARRAY(sighted_polygon) polygons;
    ARRAY(pt_vec3) outlines; // Column, row and nearness.
    ARRAY(vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(pixel_run) runs;
    size_t *row_runs; // Each row's first run, and the end of the last row's.

    // Kept from frame to frame.
    const peer_job *job;
    const mip_chain *mips;
    surface_set *surfaces;
    uint32_t *ids, *colors; // The engine's picture.
    uint32_t *slots;        // For each id, its index in `polygons` plus 1, or 0.
    ARRAY(uint32_t) seen_ids;
} sight;

// Free *out even if this fails.
pt_status sight_init(sight *out, const peer_job *job, const mip_chain *mips, pt_error *err);
void sight_free(sight *doomed);
pt_status sight_take(sight *seen, uint32_t frame, pt_error *err);

// For sight_take.
bool sight_add_polygon(sight *seen, uint32_t id); // False if memory runs out.
void sight_spread_depth(sight *seen);
