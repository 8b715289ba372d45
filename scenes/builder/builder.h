// Collects a scene piece by piece, for every generator and file format.
//
// Each call copies what it is given, pointers followed. The first failure (memory, a limit) sticks:
// later calls do nothing and return 0, and scene_builder_finish reports it.
#pragma once

#include "scenes/model/scene.h"
#include "scenes/partition/partition.h"
#include "scenes/tours/hints.h"

enum {
    SCENE_MAX_CELLS = PT_MAX_POLYGONS / 4,
    SCENE_MAX_ITEMS = 1 << 20,  // Of each: materials, textures, doors and objects.
    SCENE_MAX_TEXELS = 1 << 28, // In all textures together.
    SCENE_MAX_FRAMES = 1000000,
};

#define SCENE_BACKGROUND_COLOR UINT32_C(0xffa8c4e0) // Around a soup.

typedef struct scene_builder scene_builder;

scene_builder *scene_builder_create(void);          // NULL if out of memory.
void scene_builder_destroy(scene_builder *builder); // Accepts NULL.
bool scene_builder_failed(const scene_builder *builder);
pt_status scene_builder_status(const scene_builder *builder, pt_error *err); // The first failure.

// These return the new item's index.
uint32_t scene_add_texture(scene_builder *builder, const pt_texture *texture);
uint32_t scene_add_material(scene_builder *builder, const pt_material *material);
uint32_t scene_add_door(scene_builder *builder, const pt_door *door);
uint32_t scene_add_cell(scene_builder *builder, const char *name);
uint32_t scene_add_object(scene_builder *builder, const char *name, const pt_transform *placement);

// Owners may be filled in any order; each keeps its polygons in the order of these calls.
void scene_add_face(scene_builder *builder, uint32_t cell, const pt_polygon *face);
void scene_add_detail(scene_builder *builder, uint32_t cell, const pt_polygon *detail);
void scene_add_object_polygon(scene_builder *builder, uint32_t object, const pt_polygon *polygon);
void scene_add_sprite(scene_builder *builder, const pt_sprite *sprite);

// A scene may be a soup in place of cells, objects and sprites: loose convex polygons in any
// arrangement. Finishing closes it with a box of background, around every frame's camera too, and
// cuts it.
void scene_add_soup_polygon(scene_builder *builder, const pt_polygon *polygon);
void scene_limit_cells(scene_builder *builder, uint32_t max_cells); // 0: as many as pay.
void scene_enclose_eye(scene_builder *builder, pt_vec3 eye);        // A camera that is no frame's.
void scene_report_progress(scene_builder *builder, partition_progress progress);

void scene_add_frame(scene_builder *builder, const scene_frame *frame);
void scene_clear_frames(scene_builder *builder);
__attribute__((format(printf, 2, 3))) void scene_warn(scene_builder *builder, const char *format,
                                                      ...);

// Adds a copy of `line` to scene.left_out.
void scene_note_left_out(scene_builder *builder, const char *line);
// Adds "what (count)", unless the count is 0.
void scene_note_count_left_out(scene_builder *builder, const char *what, uint64_t count);

void scene_drop_detail_bias(scene_builder *builder); // Sets pt_world_desc.no_detail_bias.

// Permutes the faces and the details of every cell when the scene is finished.
void scene_shuffle_polygons(scene_builder *builder, uint64_t seed);

// Shapes the tour that a scene without frames gets.
void scene_hint_tour(scene_builder *builder, const scene_tour_hints *hints);
// A copy that lasts as long as the scene, for what the hints point to. NULL after a failure.
const void *scene_keep(scene_builder *builder, const void *items, size_t count, size_t item_size);

// Compiles the world, adds a tour if there are no frames, and checks every camera. The builder is
// left empty. Messages start with `name`.
pt_status scene_builder_finish(scene_builder *builder, const char *name, scene **out,
                               pt_error *err);
