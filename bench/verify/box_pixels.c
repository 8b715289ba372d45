#include "bench/verify/box_pixels.h"

#include "bench/verify/reference.h"
#include "scenes/vector.h"

static void narrow_to_slab(double low, double high, double speed, double span[2]) {
    span[0] = fmax(span[0], fmin(low / speed, high / speed));
    span[1] = fmin(span[1], fmax(low / speed, high / speed));
}

static uint32_t pixel_within(double position, uint32_t side) {
    return (uint32_t)fmin(fmax(position + side / 2.0, 0), side);
}

static region pixels_around(const pinhole *viewer, const pt_aabb *box) {
    const pt_size size = viewer->size;
    pt_vec3 low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    for (int i = 0; i < 8; i++) {
        const pt_vec3 corner = {i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                                i & 4 ? box->max.z : box->min.z};
        const pt_vec3 offset = vec3_sub(corner, viewer->eye);
        const double scale = viewer->focal_length / vec3_dot(offset, viewer->forward);
        if (!(scale > 0 && scale < INFINITY)) return (region){0, 0, size.width, size.height};
        const pt_vec3 at = {vec3_dot(offset, viewer->right) * scale,
                            vec3_dot(offset, viewer->down) * scale, 0};
        low = vec3_min(low, at);
        high = vec3_max(high, at);
    }
    return (region){pixel_within(low.x, size.width), pixel_within(low.y, size.height),
                    pixel_within(high.x + 1, size.width), pixel_within(high.y + 1, size.height)};
}

bool box_has_pixel(const pinhole *viewer, const pt_target *picture, const pt_aabb *box) {
    const region part = pixels_around(viewer, box);
    const pt_vec3 low = vec3_sub(box->min, viewer->eye), high = vec3_sub(box->max, viewer->eye);
    for (uint32_t y = part.top; y < part.bottom; y++)
        for (uint32_t x = part.left; x < part.right; x++) {
            const pt_vec3 ray = pinhole_ray(viewer, x + 0.5, y + 0.5);
            double span[2] = {0, picture->depths[target_offset(picture, x, y)]};
            narrow_to_slab(low.x, high.x, ray.x, span);
            narrow_to_slab(low.y, high.y, ray.y, span);
            narrow_to_slab(low.z, high.z, ray.z, span);
            if (span[0] < span[1]) return true;
        }
    return false;
}
