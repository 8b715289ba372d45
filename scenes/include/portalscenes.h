// libportalscenes: opens meshes, levels, scene files and generators as worlds for libportaltile.
//
// The library prints nothing, and the host's locale and floating-point environment do not affect
// it. Any number of threads may open scenes at once. Zeroed options select the defaults.
#ifndef PORTALSCENES_H
#define PORTALSCENES_H

#include <portaltile.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// ---- Opening a scene ----

// A world, and a path of cameras through it.
typedef struct pt_scene pt_scene;

// Called now and then, on the thread that opens the scene, while a mesh is read and cut into cells.
// `share_done` runs from 0 to 1 for each activity.
typedef struct pt_progress {
    void (*report)(void *context, const char *scene_name, const char *activity, double share_done);
    void *context;
} pt_progress;

// The files are those of the command's options --path, --iwad, --file and --palette.
typedef struct pt_scene_options {
    const char *path;         // A path file, whose cameras replace the scene's own.
    const char *iwad;         // The game that a Doom map takes its pictures from.
    const char *const *files; // Further WADs, archives or folders with a level's resources.
    uint32_t file_count;
    const char *palette; // For a Quake level.
    // A mesh's cells reach 16 times its diagonal beyond it. They also hold this point.
    const pt_vec3 *eye;
    pt_progress progress;
} pt_scene_options;

// `argument` is a SCENE as the command takes it, such as "house.obj:up=z", "doom2.wad:MAP01" or
// "maze:rooms=400", and must name exactly one. `options` may be NULL. The caller owns *out, which
// is NULL on failure.
//
// A mesh file is read by a child process, which has ended when this returns. The host is not
// forked, but does get a SIGCHLD.
pt_status pt_scene_open(const char *argument, const pt_scene_options *options, pt_scene **out,
                        pt_error *err);

// Triangles in any arrangement: they may leak, overlap and be wound either way. Z is up.
typedef struct pt_mesh {
    const float *positions;  // x, y and z of each vertex.
    const float *uvs;        // Optional: u and v of each vertex, with v = 0 at the image's top.
    const uint32_t *indices; // Three for each triangle. NULL: 0, 1, 2, 3 and so on.
    const uint32_t *triangle_materials; // One for each triangle. NULL: all have material 0.
    const pt_material *materials;       // No skies. With none, the mesh is light grey.
    const pt_texture *textures;
    uint32_t vertex_count, triangle_count, material_count, texture_count;
    // At most this many, up to 65536. 0: as many as make it faster to draw, which may be one.
    uint32_t max_cells;
    bool one_sided; // A triangle is seen only from where its corners run counter-clockwise.
    bool unlit;     // Otherwise each triangle is shaded by its normal.
} pt_mesh;

// Copies the triangles, cuts the space around them into cells and plans a path. Materials and
// textures keep their indices. Polygons do not, since triangles that hide much become the walls of
// cells. Of the options, `path`, `eye` and `progress` apply.
pt_status pt_scene_from_mesh(const pt_mesh *mesh, const pt_scene_options *options, pt_scene **out,
                             pt_error *err);

void pt_scene_destroy(pt_scene *opened); // With its world. Accepts NULL.

// ---- Using a scene. What these return lasts as long as the scene. ----

pt_world *pt_scene_world(const pt_scene *opened);

typedef struct pt_scene_info {
    const char *name;            // As result files spell it.
    const pt_world_desc *desc;   // What the world was made from. Ids index its polygons.
    uint32_t frame_count;        // Of the path; at least 1.
    const char *const *warnings; // What a user should know, such as missing textures. A line each.
    const char *const *left_out; // What the file has that is not drawn. A line each.
    uint32_t warning_count, left_out_count;
} pt_scene_info;

pt_scene_info pt_scene_describe(const pt_scene *opened);

// The path repeats, so these two accept any frame number.
pt_camera pt_scene_camera(const pt_scene *opened, uint32_t frame);

// Sets the world's doors and objects as that frame has them. Call it between frames, as any change
// to a world. An object that you have placed yourself stays there until the path moves it.
pt_status pt_scene_pose(pt_scene *opened, uint32_t frame, pt_error *err);

// ---- Lists of scenes ----

// The scenes that a set, a sweep, a WAD or an archive stands for.
typedef struct pt_scene_list pt_scene_list;

// Loads none of them. The caller owns *out, which is NULL on failure.
pt_status pt_scene_list_create(const char *argument, pt_scene_list **out, pt_error *err);
void pt_scene_list_destroy(pt_scene_list *list); // Accepts NULL.

// An argument for pt_scene_open, which lasts as long as the list. NULL past the end.
const char *pt_scene_list_at(const pt_scene_list *list, uint32_t index);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
