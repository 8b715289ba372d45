// Small scenes for tests, made of boxes. A failure fails the test.
#pragma once

#include "scenes/builder/builder.h"

typedef enum room_side { WEST, EAST, SOUTH, NORTH, FLOOR, CEILING, SIDE_COUNT } room_side;

typedef struct room {
    double low[3], high[3];
    uint32_t material;
    uint32_t mirrors; // A bit for each side whose walls are mirrors.
} room;

// The materials of a builder from rooms_begin.
enum { GREY, RED, GREEN, BLUE, NOISE, MATERIAL_COUNT };
extern const uint32_t PLAIN_COLORS[NOISE];
enum { NOISE_SIDE = 32 };

scene_builder *rooms_begin(void);

// Adds a cell for each room, with a portal wherever two touch. A room's faces come in the order of
// room_side. `placement` may be NULL.
void rooms_add(scene_builder *builder, const room *rooms, uint32_t count,
               const pt_transform *placement);

// A rectangle square to the axis on which `low` and `high` agree.
pt_polygon rectangle(const double low[3], const double high[3], uint32_t material,
                     pt_vec3 points[4]);
void rooms_add_panel(scene_builder *builder, uint32_t cell, const room *flat);

pt_vec3 rounded_to_six_digits(pt_vec3 point); // As an exporter that prints with %g leaves it.

// Gives the scene one frame, and destroys the builder.
scene *rooms_finish(scene_builder *builder, pt_camera camera);

scene *scene_of_rooms(const room *rooms, uint32_t count, pt_camera camera);

// A hall, seen through two windows, with a blue closet that shows only through the second.
scene *two_windows(const pt_transform *placement);

pt_transform tilted_at(double distance, double degrees); // Off the axes, and away from the origin.

// Takes a scene of rooms, and rounds its points to six digits. Triangles cannot bend, so in a scene
// of them only the T-junctions show the rounding.
scene *rounded_copy(scene *exact, bool as_triangles);
