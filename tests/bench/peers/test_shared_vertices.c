#include "bench/peers/llvmpipe/shared_vertices.h"
#include "tests/testing.h"

enum { TRIANGLES = 1000, CORNERS = 3 * TRIANGLES };

// Shares a strip whose triangles come with vertices of their own, and checks that each keeps its
// corners, their winding and, at its last vertex, its colour.
static uint32_t share_strip(uint32_t color_count, float texture_seam) {
    static vertex vertices[CORNERS], shared[CORNERS];
    static uint32_t indices[CORNERS];
    for (uint32_t i = 0; i < CORNERS; i++) {
        const uint32_t triangle = i / 3, point = triangle + i % 3;
        vertices[i] = (vertex){.position = {(float)point, (float)(point % 2)},
                               .uv = {texture_seam * (float)triangle},
                               .color = triangle % color_count};
        indices[i] = i;
    }
    const uint32_t count = share_vertices(vertices, indices, CORNERS, shared);
    for (uint32_t first = 0; first < CORNERS; first += 3) {
        assert_int_equal(shared[indices[first + 2]].color, vertices[first].color);
        const uint32_t turn = (uint32_t)shared[indices[first]].position[0] - first / 3;
        for (uint32_t i = 0; i < 3; i++) {
            assert_in_range(indices[first + i], 0, count - 1);
            assert_memory_equal(&shared[indices[first + i]], &vertices[first + (turn + i) % 3],
                                offsetof(vertex, color));
        }
    }
    return count;
}

static void a_strip_needs_about_a_vertex_for_each_triangle_whatever_their_colours(void **state) {
    (void)state;
    assert_in_range(share_strip(1, 0), TRIANGLES + 2, TRIANGLES + 10);
    assert_in_range(share_strip(7, 0), TRIANGLES + 2, TRIANGLES + 10);
}

static void nothing_is_shared_across_a_seam_in_the_texture(void **state) {
    (void)state;
    assert_int_equal(share_strip(1, 0.5F), CORNERS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strip_needs_about_a_vertex_for_each_triangle_whatever_their_colours),
        cmocka_unit_test(nothing_is_shared_across_a_seam_in_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
