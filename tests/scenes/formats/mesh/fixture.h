// Writes mesh files, loads them, and looks at them through the engine.
#pragma once

#include "scenes/base/files.h"
#include "scenes/catalog/catalog.h"
#include "tests/scratch.h"

#include <stdlib.h>
#include <string.h>

#define RED UINT32_C(0xffff0000)
#define GREEN UINT32_C(0xff00ff00)
#define BLUE UINT32_C(0xff0000ff)
#define WHITE UINT32_C(0xffffffff)
#define NOTHING SCENE_BACKGROUND_COLOR

// The unit square in the plane z = 0, facing +z, with all of an image on it.
#define OBJ_CORNERS "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define OBJ_FACE "f 1/1 2/2 3/3 4/4\n"

__attribute__((format(printf, 2, 3))) void write_text(const char *path, const char *format, ...);
void write_bytes(const char *path, const void *bytes, size_t size);

// A PNG image in four quarters: top left, top right, bottom left, bottom right.
void write_quarters(const char *path, const uint32_t colors[4]);
void write_test_image(const char *path); // Red, green, blue and white.

// The scene lasts until the next call, or until mesh_leave.
const scene *load(const char *argument);
void assert_load_fails(const char *argument, const char *part_of_message);

int mesh_leave(void **state);
#define mesh_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, mesh_leave)

// What is seen of the last scene at (x, y) in a Y-up file's plane z = 0, from +z and from -z.
uint32_t seen_at(double x, double y);
uint32_t seen_from_behind(double x, double y);
#define assert_shows_test_image(left, bottom)                                                      \
    do {                                                                                           \
        assert_int_equal(seen_at((left) + 0.25, (bottom) + 0.75), RED);                            \
        assert_int_equal(seen_at((left) + 0.75, (bottom) + 0.75), GREEN);                          \
        assert_int_equal(seen_at((left) + 0.25, (bottom) + 0.25), BLUE);                           \
        assert_int_equal(seen_at((left) + 0.75, (bottom) + 0.25), WHITE);                          \
    } while (0)

void assert_one_warning(const scene *source, const char *part_of_message);
void assert_left_out(const scene *source, const char *line);
void assert_near(pt_vec3 found, pt_vec3 expected);
