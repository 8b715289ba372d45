#include "tests/scenes/tours/crossing.h"

#include "scenes/vector.h"

bool line_crosses(const pt_polygon *wall, pt_vec3 from, pt_vec3 to) {
    const pt_vec3 normal = vec3_normalize(polygon_area_vector(wall->points, wall->point_count));
    const double before = vec3_dot(normal, vec3_sub(from, wall->points[0]));
    const double after = vec3_dot(normal, vec3_sub(to, wall->points[0]));
    if (before * after >= 0) return false;
    const pt_vec3 hit = vec3_lerp(from, to, before / (before - after));
    for (uint32_t i = 0; i < wall->point_count; i++) {
        const pt_vec3 edge = vec3_sub(wall->points[(i + 1) % wall->point_count], wall->points[i]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(hit, wall->points[i])), normal) < 1e-9) return false;
    }
    return true;
}

uint32_t first_frame_through_a_wall(const scene *toured) {
    for (uint32_t index = 1; index < toured->frame_count; index++) {
        const scene_frame *frame = &toured->frames[index];
        for (uint32_t cell = 0; cell < toured->desc.cell_count; cell++) {
            const pt_range faces = toured->desc.cells[cell].faces;
            for (uint32_t i = faces.first; i < faces.first + faces.count; i++) {
                const pt_polygon *face = &toured->desc.polygons[i];
                const bool open =
                    face->kind == PT_PORTAL ||
                    (face->kind == PT_DOOR && scene_door_is_open(toured, frame, face->door));
                if (!open && line_crosses(face, frame[-1].camera.position, frame->camera.position))
                    return index;
            }
        }
    }
    return 0;
}
