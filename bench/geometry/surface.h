// A scene's polygons and sprites as they stand in one frame, for every renderer but the engine.
#pragma once

#include "bench/geometry/shapes.h"
#include "scenes/model/scene.h"

typedef enum surface_role {
    SURFACE_FACE,   // Of a cell.
    SURFACE_DETAIL, // A loose polygon or a sprite.
    SURFACE_OBJECT, // Like a detail, but it may move between frames.
    SURFACE_UNUSED, // In no cell and no object.
} surface_role;

// Everything is in world space.
typedef struct surface {
    surface_role role;
    pt_polygon_kind kind; // Never PT_DOOR: a door is a portal or a wall in any one frame.
    uint32_t point_count;
    pt_vec3 normal; // Unit, toward the front; zero if there is no area. The plane is
    double offset;  // normal . point = offset.
    bool two_sided;
    bool is_biased;              // It wins a tie in depth with a wall.
    bool has_holes;              // Its material is masked, and it is no cell's wall.
    const pt_material *material; // NULL for a portal or a mirror.
    pt_mapping mapping;
    double light;
    bool has_light_map;
    pt_light_map light_map;
    const pt_transform *teleport; // NULL for a wall.
} surface;

typedef struct surface_set surface_set;

// `source` must outlive the set, which starts with the doors and objects of the description.
surface_set *surface_set_create(const scene *source); // NULL if out of memory.
void surface_set_destroy(surface_set *set);           // Accepts NULL.
// Returns whether an object has moved.
bool surface_set_pose(surface_set *set, const scene_frame *frame);

// Ids are those of pt_target: the polygons, then the sprites.
uint32_t surface_count(const surface_set *set);

// `heading` is the pinhole's, and turns sprites. `points` has room for PT_MAX_POINTS_PER_POLYGON,
// and gets them counter-clockwise as seen from the front. Safe to call from several threads.
surface surface_at(const surface_set *set, uint32_t id, pt_vec3 heading, pt_vec3 *points);

// What a teleport or a mirror does to whatever passes through it.
pt_transform surface_motion(const surface *opening);
