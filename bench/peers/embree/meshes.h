// A scene's surfaces as Embree's own triangles.
#pragma once

#include "bench/geometry/embree.h"
#include "bench/geometry/mips.h"
#include "bench/geometry/pinhole.h"
#include "bench/geometry/surface.h"
#include "scenes/base/array.h"

// A scene's geometries. All but the first pay for a callback at every hit.
typedef enum mesh_kind { MESH_PLAIN, MESH_ONE_SIDED, MESH_MASKED, MESH_KINDS } mesh_kind;

// What the callback needs of a triangle that has holes.
typedef struct hit_rule {
    pt_vec3 normal;
    bool two_sided;
    const mip_chain *mask;
    pt_mapping mapping;
} hit_rule;

typedef struct mesh_scene {
    RTCScene handle;                 // NULL if it is empty.
    ARRAY(uint32_t) ids[MESH_KINDS]; // Of each triangle's surface.
    ARRAY(hit_rule) rules;           // For each triangle of MESH_MASKED.
} mesh_scene;

typedef struct mesh_source {
    RTCDevice device;
    const scene *source;
    surface_set *surfaces;
    mip_chain *mips;
    pt_vec3 origin;          // The middle of the world, which Embree's floats are relative to.
    double lift;             // How far faces are moved into their cell.
    ARRAY(uint32_t) dynamic; // The ids of doors, objects and sprites.
} mesh_source;

void mesh_source_measure(mesh_source *from); // Sets `origin` and `lift`.

// Without `viewer`, builds what is the same in every frame and lists the dynamic surfaces. With it,
// builds the dynamic surfaces as they stand now. Free *out even if this fails.
pt_status mesh_scene_build(mesh_source *from, const pinhole *viewer, mesh_scene *out,
                           pt_error *err);
void mesh_scene_free(mesh_scene *freed);

// What rays are traced with.
typedef struct mesh_context {
    embree_context embree;
    const mesh_scene *target;
    const pinhole *viewer;
} mesh_context;
