#include "scenes/base/random.h"
#include "scenes/formats/mesh/reader/triangulate.h"
#include "tests/testing.h"

#include <math.h>

enum { MAX_CORNERS = 128 };

typedef struct face {
    float positions[MAX_CORNERS][3];
    uint32_t count;
} face;

static void add_corner(face *wall, uint32_t x, uint32_t y) {
    wall->positions[wall->count][0] = (float)x;
    wall->positions[wall->count++][2] = (float)y;
}

static double twice_area(const float *a, const float *b, const float *c) {
    return (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0]);
}

// The triangles' signed areas always sum to the face's. So if none is turned over, they tile it.
static void assert_tiled_from_every_start(const face *wall) {
    for (uint32_t start = 0; start < 2 * wall->count; start++) {
        const bool is_reversed = start >= wall->count;
        uint32_t indices[MAX_CORNERS], triangles[MAX_CORNERS][3];
        for (uint32_t i = 0; i < wall->count; i++)
            indices[i] = (is_reversed ? start - i : start + i) % wall->count;
        assert_true(triangulate_face(wall->positions[0], indices, wall->count, triangles[0]));
        double unsigned_sum = 0, expected = 0;
        for (uint32_t i = 0; i + 2 < wall->count; i++) {
            const double area =
                twice_area(wall->positions[triangles[i][0]], wall->positions[triangles[i][1]],
                           wall->positions[triangles[i][2]]);
            assert_true(is_reversed ? area <= 0 : area >= 0);
            unsigned_sum += fabs(area);
            expected +=
                twice_area(wall->positions[0], wall->positions[i + 1], wall->positions[i + 2]);
        }
        assert_true(unsigned_sum == expected);
    }
}

// Each window is joined to the bottom edge by a bridge, which the outline runs along twice.
static void walls_with_doors_and_windows_are_tiled(void **state) {
    (void)state;
    random_source random = random_seeded(1);
    for (int round = 0; round < 300; round++) {
        face wall = {0};
        const uint32_t bays = 1 + random_below(&random, 6);
        add_corner(&wall, 0, 0);
        for (uint32_t x = 1; x < 2 * bays; x += 2) {
            const uint32_t kind = random_below(&random, 4), top = 2 + random_below(&random, 2);
            add_corner(&wall, x, 0);
            if (kind == 0) add_corner(&wall, x, 0);
            if (kind < 2) continue;
            if (kind == 3) add_corner(&wall, x, 1);
            add_corner(&wall, x, top);
            add_corner(&wall, x + 1, top);
            add_corner(&wall, x + 1, kind == 3);
            if (kind == 3) add_corner(&wall, x, 1);
            if (kind == 3) add_corner(&wall, x, 0);
        }
        add_corner(&wall, 2 * bays + 1, 0);
        add_corner(&wall, 2 * bays + 1, 4);
        add_corner(&wall, 0, 4);
        assert_tiled_from_every_start(&wall);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(walls_with_doors_and_windows_are_tiled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
