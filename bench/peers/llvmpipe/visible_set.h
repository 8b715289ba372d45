// What one frame shows, as llvmpipe gets it: the polygons that own a pixel of the engine's picture,
// cut to the view, projected and split into triangles.
#pragma once

#include "bench/geometry/mips.h"
#include "bench/geometry/pinhole.h"
#include "bench/geometry/surface.h"
#include "bench/peers/peer.h"
#include "scenes/base/array.h"

enum shader_feature { // Each combination has a shader of its own.
    SHADER_TEXTURED = 1,
    SHADER_HOLES = 2,
    SHADER_LIGHT_MAP = 4,
    SHADER_SKY = 8,
    SHADER_COMBINATIONS = 16,
};

// What the polygons of one draw call share. A texture that is not used is 0.
typedef struct draw_state {
    uint32_t features, texture, light_texture;
} draw_state;

typedef struct vertex {
    float position[4]; // Clip space, with row 0 at y = -1 and the nearest depth at z = 1.
    float uv[2], light_uv[2];
    uint32_t color; // The light, or without SHADER_TEXTURED the lit colour.
} vertex;

typedef struct visible_polygon {
    uint32_t id;
    draw_state state;
    pt_range screen_polygon, indices;
    pt_vec3 plane;        // Its product with a pinhole_ray is the inverse depth there: 1 / depth.
    double inverse_depth; // The mean over its corners.
} visible_polygon;

// Neighbouring pixels of a row that show one polygon.
typedef struct pixel_run {
    uint32_t end;     // The first column that is not in it.
    uint32_t polygon; // An index into visible_set.polygons.
} pixel_run;

typedef struct visible_set {
    pinhole pinhole;
    bool cut_off; // The engine's limits hid something. If so, the rest is not filled in.
    ARRAY(visible_polygon) polygons;
    ARRAY(pt_vec3) screen_points; // Column, row and inverse depth.
    ARRAY(vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(pixel_run) runs;
    size_t *row_runs; // Each row's first run, and the end of the last row's.

    // Kept from frame to frame.
    const peer_job *job;
    const mip_chain *mips;
    scene as_read;
    pt_world *uncut_world; // NULL unless the scene is a mesh that was cut into cells.
    surface_set *surfaces;
    uint32_t *ids, *colors; // The engine's picture.
    uint32_t *slots;        // For each id, its index in `polygons` plus 1, or 0.
    ARRAY(uint32_t) visible_ids;
} visible_set;

// Free *out even if this fails.
pt_status visible_set_init(visible_set *out, const peer_job *job, const mip_chain *mips,
                           pt_error *err);
void visible_set_free(visible_set *freed);
pt_status visible_set_build(visible_set *visible, uint32_t frame, pt_error *err);

// For visible_set_build.
bool visible_set_add_polygon(visible_set *visible, uint32_t id); // False if memory runs out.
void visible_set_spread_depth(visible_set *visible);
