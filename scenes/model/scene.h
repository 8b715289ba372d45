// A world, and the frames to draw of it.
#pragma once

#include <portaltile.h>

enum { CAMERA_DEFAULT_FOV = 90 };

static inline bool polygon_has_material(pt_polygon_kind kind) {
    return kind != PT_PORTAL && kind != PT_MIRROR;
}

static inline bool polygon_has_target(pt_polygon_kind kind) {
    return kind != PT_WALL && kind != PT_MIRROR;
}

typedef struct scene_door_state {
    uint32_t door;
    bool open;
} scene_door_state;

typedef struct scene_object_state {
    uint32_t object;
    pt_transform placement;
} scene_object_state;

// Doors and objects that a frame does not list are as the description has them, so frames can be
// drawn in any order. A frame lists each at most once.
typedef struct scene_frame {
    pt_camera camera; // fov is never 0.
    const scene_door_state *doors;
    const scene_object_state *objects;
    uint32_t door_count, object_count;
} scene_frame;

// The polygons as read, for a scene that was cut from a soup. Those that are still details are
// the very items of the description, so none is held twice.
typedef struct scene_soup {
    const pt_polygon *polygons;
    uint32_t count;    // 0 if the scene came with its own cells.
    pt_vec3 low, high; // Their bounds.
} scene_soup;

typedef struct scene_storage scene_storage;

typedef struct pt_scene {
    const char *name; // Canonical, as result files spell it.
    pt_world_desc desc;
    pt_world *world;
    scene_soup soup;
    // What other renderers draw: the soup as the details of one box, or else the same as `desc`.
    // Its polygons start with those of `desc`, so ids agree, but the cut's own are in no cell.
    pt_world_desc uncut;
    const scene_frame *frames; // At least one; each camera is in a cell.
    uint32_t frame_count;
    const char *const *warnings; // For the user, one line each.
    const char *const *left_out; // What its file has that is not drawn, one line each.
    uint32_t warning_count, left_out_count;
    scene_storage *storage; // Owns everything above.
} scene;

// Sets the world's doors and objects for a frame. It skips objects that it left in the right place,
// so move them only through here.
pt_status scene_pose(scene *posed, const scene_frame *frame, pt_error *err);

// The same states, for renderers other than the engine.
bool scene_door_is_open(const scene *source, const scene_frame *frame, uint32_t door);
pt_transform scene_object_placement(const scene *source, const scene_frame *frame, uint32_t object);

// Refuses angles that are not finite, a fov that is not between 0 and 180, and a position in no
// cell.
pt_status scene_check_camera(const scene *source, const pt_camera *camera, pt_error *err);
pt_status scene_check_frames(scene *checked, pt_error *err); // Their cameras, doors and objects.
pt_status camera_check_fov(double fov, pt_error *err);

// Of the description and the frames, without names. Equal on every machine.
uint64_t scene_hash(const scene *source);
uint64_t texture_hash(const pt_texture *texture); // Of its size and texels.

// Frees the description's cells, polygons and textures, of which the world has its own copy. The
// scene can still be posed and drawn, but no longer hashed, checked, exported or given to a peer.
void scene_keep_only_world(scene *shrunk);

void scene_destroy(scene *doomed); // Accepts NULL.
