#include "engine/query/windows.h"

static const float MARGIN = 0x1p-18F; // Well over what floats round away.

pt_screen pt_screen_of(const pt_viewpoint *viewpoint) {
    const pt_vec3 w = viewpoint->to_w;
    const double width = viewpoint->size.width, height = viewpoint->size.height;
    const pt_vec3 x = scaled(mul_add(viewpoint->to_x, w, (1 - width) / 2), 2 / width);
    const pt_vec3 y = scaled(mul_add(viewpoint->to_y, w, (1 - height) / 2), 2 / height);
    return (pt_screen){viewpoint->eye, {x, y, add(x, y), sub(x, y)}, w};
}

// How far a point (x, y, w) is inside one of the screen's four borders.
PT_INLINE double inset_of(pt_vec3 point, int border) {
    const double coordinate = border & 1 ? point.y : point.x;
    return border & 2 ? point.z + coordinate : point.z - coordinate;
}

PT_INLINE uint32_t clip_to_border(const pt_vec3 *points, uint32_t count, int border, pt_vec3 *out) {
    uint32_t kept = 0;
    pt_vec3 from = points[count - 1];
    for (uint32_t i = 0; i < count; from = points[i++]) {
        const double before = inset_of(from, border), after = inset_of(points[i], border);
        if ((before < 0) != (after < 0))
            out[kept++] = mul_add(from, sub(points[i], from), before / (before - after));
        if (after >= 0) out[kept++] = points[i];
    }
    return kept;
}

static pt_octagon octagon_of_points(const pt_vec3 *points, uint32_t count) {
    pt_octagon result = {{-2, -2, -2, -2, -2, -2, -2, -2}};
    for (uint32_t i = 0; i < count; i++) {
        if (points[i].z <= 1e-100) return PT_WHOLE_SCREEN; // It passes through the eye.
        const double inverse = 1 / points[i].z;
        const float x = (float)(points[i].x * inverse), y = (float)(points[i].y * inverse);
        result =
            pt_octagon_around(result, &(pt_octagon){{x, y, x + y, x - y, -x, -y, -x - y, y - x}});
    }
    for (int i = 0; i < 8; i++) result.most[i] += MARGIN;
    return result;
}

bool pt_octagon_of_face(const pt_screen *screen, pt_pack_slot face, uint32_t corner_count,
                        pt_clip_space *space, pt_octagon *out) {
    pt_vec3 *points = space->points[0], *spare = space->points[1];
    uint32_t all_outside = 0xf, any_outside = 0;
    for (uint32_t i = 0; i < corner_count; i++) {
        const pt_vec3 offset = sub(pt_slot_corner(face, i), screen->eye);
        points[i] = (pt_vec3){dot(offset, screen->axes[0]), dot(offset, screen->axes[1]),
                              dot(offset, screen->w)};
        uint32_t outside = 0;
        for (int border = 0; border < 4; border++)
            outside |= (uint32_t)(inset_of(points[i], border) < 0) << border;
        all_outside &= outside;
        any_outside |= outside;
    }
    if (all_outside) return false;
    for (int border = 0; border < 4 && corner_count; border++) {
        if (!(any_outside >> border & 1)) continue;
        pt_vec3 *const clipped = spare;
        corner_count = clip_to_border(points, corner_count, border, clipped);
        spare = points;
        points = clipped;
    }
    *out = octagon_of_points(points, corner_count);
    return corner_count;
}
