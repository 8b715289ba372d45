// The reference's own pictures of small scenes, with one pixel altered.
#pragma once

#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"

// The eye is at the origin and looks along +X. On the wall 4 ahead, a unit is 8 pixels.
static const pt_size SIZE = {64, 64};
static const room CUBE = {{-4, -4, -4}, {4, 4, 4}, GREY, 0};
enum { FIRST_PANEL = SIDE_COUNT, SECOND_PANEL };

typedef struct doctored_pixel {
    uint32_t x, y, id;
    pt_draw draw;
} doctored_pixel;

pt_target trace(fixture *in, pt_shading shading); // Of the first frame, on a new canvas.

// Whether the reference's own picture of the scene passes with one id changed. With a shading, that
// pixel is also made magenta. Takes the scene.
bool scene_passes(scene *world, doctored_pixel pixel, pt_settings settings);

// The same from the origin, without a shading and with one. They take the builder.
bool passes(scene_builder *builder, doctored_pixel pixel);
bool passes_in_any_colour(scene_builder *builder, doctored_pixel pixel);

scene_builder *cube_with(const room *panels, uint32_t count);
room panel_at(double x);
