#include "engine/tile/depths.h"

#include "engine/raster/strips.h"

// A pixel on the edge of a polygon that is seen edge-on can lie beyond its plane's horizon, so
// inverse depths are kept in a range.
static const float LEAST_INVERSE_DEPTH = 0x1p-100F;

PT_INLINE void write_depths(const pt_worker *worker, const pt_surface *surface, float nearest,
                            float farthest, pt_strips strips, pt_image image) {
    if (surface->is_infinitely_far) {
        pt_fill_strips(strips, image, ((vu)splat_f(INFINITY))[0]);
        return;
    }
    const pt_gradient plane = pt_inverse_depth_of(worker->visibility.viewpoint, surface, 1);
    const vf most = splat_f(nearest),
             least = max_f(splat_f(farthest), splat_f(LEAST_INVERSE_DEPTH));
    for (uint32_t i = 0; i < strips.count; i++) {
        const uint32_t place = strips.places[i];
        const pt_pixels pixels = pixels_at(&image, place, strips.masks[i], PT_STRIP);
        fetch_below(&image, pixels.corner, place, 0, PT_STRIP_HEIGHT);
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++) {
            const vf x = to_float(lane_numbers() + k * PT_LANES % PT_STRIP) + (float)place_x(place);
            const int32_t y = (int32_t)place_y(place) + k * PT_LANES / PT_STRIP;
            const vf inverse = x * plane.x + ((float)y * plane.y + plane.origin);
            store_pixels(&pixels, k, (vu)(1 / max_f(min_f(inverse, most), least)));
        }
    }
}

void pt_write_wall_depths(const pt_worker *worker, const pt_surface *wall, pt_strips strips,
                          pt_image image) {
    write_depths(worker, wall, PT_NEAREST_DEPTH, 0, strips, image);
}

// A primitive's own plane and range have the bias that details get in depth tests.
void pt_write_fragment_depths(const pt_worker *worker, const uint32_t *starts, uint32_t count) {
    const pt_visibility *state = &worker->visibility;
    const pt_image image =
        pt_fetching(worker->tile.depths, PT_BIN_HEIGHT, bottom_of(worker->tile.rect));
    const float unbiased = (float)(1 / state->world->detail_depth_scale);
    for (uint32_t i = 0; i < count; i++) {
        const pt_primitive *own = &state->primitives.items[state->fragments.owners[starts[i]]];
        if (own->kind < PT_OPENING)
            write_depths(worker, own->surface, own->depth.nearest, own->depth.farthest * unbiased,
                         pt_some_strips(state->fragments.strips, starts[i], starts[i + 1]), image);
    }
}
