// Four bytes give the limit on cells, a turn, a scale and a shift. Each ten more are a triangle:
// flags, and nine coordinates, which are on a coarse lattice or just beside it.
#include "tests/fuzz/soup.h"

#include "scenes/base/failure.h"
#include "scenes/builder/builder.h"
#include "scenes/vector.h"

#include <stdio.h>

enum { HEADER_BYTES = 4, TRIANGLE_BYTES = 10 };
enum { ONE_SIDED = 1, MASKED = 2, ROUNDED = 4, WITH_OTHER_HALF = 8 };

static double coordinate_of(uint8_t byte) {
    static const double MISSES[16] = {[8] = 1e-12, 1e-9, 1e-7, -1e-6, 1e-5, -1e-4, 1e-2, 0.3};
    return (byte & 15) + MISSES[byte >> 4];
}

static pt_vec3 place(const uint8_t *header, uint8_t flags, pt_vec3 point) {
    static const double SCALES[4] = {1, 1e-6, 1000, 1e9}, SHIFTS[4] = {0, -7, 1000, 5e6};
    const pt_vec3 axis = vec3_normalize((pt_vec3){header[1] & 1, header[1] & 2, 3});
    const pt_transform turn = transform_rotation(axis, header[1] * 1.5);
    point = vec3_scale(transform_point(&turn, point), SCALES[header[2] % 4]);
    if (flags & ROUNDED) point = (pt_vec3){(float)point.x, (float)point.y, (float)point.z};
    return vec3_add(point, (pt_vec3){SHIFTS[header[3] % 4], SHIFTS[header[3] / 4 % 4], 0});
}

// Returns how many triangles it added: with its other half, it is a parallelogram.
static uint32_t add_triangles(scene_builder *builder, const uint8_t *header, const uint8_t *bytes) {
    pt_vec3 own[4], points[5];
    for (size_t i = 0; i < 3; i++)
        own[i] = (pt_vec3){coordinate_of(bytes[3 * i + 1]), coordinate_of(bytes[3 * i + 2]),
                           coordinate_of(bytes[3 * i + 3])};
    own[3] = vec3_add(own[0], vec3_sub(own[2], own[1]));
    for (size_t i = 0; i < 5; i++) points[i] = place(header, bytes[0], own[i % 4]);
    const uint32_t count = bytes[0] & WITH_OTHER_HALF ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        scene_add_soup_polygon(builder, &(pt_polygon){.points = &points[2 * i],
                                                      .point_count = 3,
                                                      .material = (bytes[0] & MASKED) != 0,
                                                      .light = (float)(bytes[0] >> 6) / 4,
                                                      .one_sided = bytes[0] & ONE_SIDED});
    return count;
}

pt_status read_soup(const uint8_t *bytes, size_t size, pt_error *err) {
    if (size < HEADER_BYTES + TRIANGLE_BYTES) return fail_with(err, PT_BAD_ARGUMENT, "too short");
    scene_builder *builder = scene_builder_create();
    const uint32_t max_cells = 2 * bytes[0], texel = 0;
    scene_limit_cells(builder, max_cells);
    scene_add_texture(builder, &(pt_texture){&texel, 1, 1});
    scene_add_material(builder, &(pt_material){0});
    scene_add_material(builder, &(pt_material){.kind = PT_MATERIAL_MASKED});
    uint32_t count = 0;
    for (size_t at = HEADER_BYTES; at + TRIANGLE_BYTES <= size; at += TRIANGLE_BYTES)
        count += add_triangles(builder, bytes, bytes + at);
    scene_add_frame(builder,
                    &(scene_frame){.camera.position = place(bytes, 0, (pt_vec3){2, 2, 2})});
    scene *made;
    if (scene_builder_finish(builder, "soup", &made, err) || made->soup.count != count ||
        (max_cells && made->desc.cell_count > max_cells)) {
        (void)fprintf(stderr, "broken promise: any soup is cut as asked. %s\n", err->message);
        abort();
    }
    scene_destroy(made);
    scene_builder_destroy(builder);
    return PT_OK;
}
