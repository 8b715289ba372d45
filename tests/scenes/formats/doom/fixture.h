// What the Doom tests share: a map to draw, loading it, and looking at the scene.
#pragma once

#include "scenes/catalog/map_list.h"
#include "scenes/formats/doom/doom.h"
#include "tests/scenes/formats/doom/wad_writer.h"
#include "tests/scratch.h"

extern draft_map draft;

pt_status try_load(const doom_source *source, scene **out, pt_error *err);
scene *load(const doom_source *source);

// Saves the sample resources and `draft`, as MAP01, to game.wad.
doom_source save_draft(map_format format);
scene *load_draft(void);

// Checks the status and a part of the message.
void expect_refusal(const doom_source *source, const char *cause);

// The face that a ray from `from` leaves its cell through, and where.
const pt_polygon *face_towards(const scene *world, pt_vec3 from, pt_vec3 direction, pt_vec3 *hit);

const pt_texture *texture_of(const scene *world, const pt_polygon *face);
double floor_area(const scene *world);

static inline uint32_t grey(uint32_t level) { return 0xff000000 | level * 0x010101; }

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-6)
