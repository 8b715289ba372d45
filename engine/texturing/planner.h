// What planning strips and planning blocks have in common.
#pragma once

#include "engine/texturing/patches.h"

// Texels. With a margin for rounding and the second texel of a bilinear pair, a span this wide
// touches at most eight.
#define PT_WIDEST_SPAN 5.75F
#define PT_HORIZON 1e-9F          // The least w in front of the eye.
#define PT_FARTHEST_TEXEL 0x1p21F // Past this, floats cannot tell texels apart.

// What is the same for all of a polygon's shapes. A copy, so that it stays in registers.
typedef struct pt_planner {
    pt_gradient u, v, w;
    float last_x, last_y; // The offset of a shape's last pixel.
    float half;           // What a filter reads to either side.
    float u_unit, v_unit; // For a patch of eight columns.
} pt_planner;

PT_INLINE pt_planner planner_for(const pt_sampling *s, pt_filter filter, int width, int height) {
    return (pt_planner){s->u,
                        s->v,
                        s->w,
                        (float)(width - 1),
                        (float)(height - 1),
                        filter == PT_FOUR_TEXELS ? 0.5F : 0,
                        u_unit(filter),
                        v_unit(filter, PT_LOW)};
}

PT_INLINE uint32_t first_lanes(uint32_t count) {
    return (1U << (count < PT_LANES ? count : PT_LANES)) - 1;
}

PT_INLINE uint32_t under(vf values, float limit) { return less_bits_f(values, splat_f(limit)); }

// Returns the list's new length.
PT_INLINE uint32_t appended(uint32_t *items, uint32_t count, uint32_t lanes, vu values) {
    store_chosen(items + count, lanes, values);
    return count + (uint32_t)__builtin_popcount(lanes);
}

PT_INLINE vf value_at(pt_gradient g, vu places) {
    return g.x * to_float((vi)(places & 0xffff)) + (g.y * to_float((vi)(places >> 16)) + g.origin);
}

// A mip level for each lane.
typedef struct pt_levels {
    vf texels[2], inverse[2];
    vu offset;
    vi last_patch;
} pt_levels;

PT_INLINE vu wrapped(vf texel, const pt_levels *level, int axis) {
    return (vu)truncate_i(texel -
                          floor_f((texel + 0.5F) * level->inverse[axis]) * level->texels[axis]);
}

PT_INLINE vi patch_offsets(vf left, vf top, const pt_levels *level) {
    const vu x = wrapped(left, level, 0), y = wrapped(top, level, 1);
    const vu offset = level->offset + PT_TEXEL_OFFSET(x, y, (vu)truncate_i(level->texels[1]));
    return clamp_i((vi)offset, splat_i(0), level->last_patch);
}

// Completes the plans from `first` on, given their patches' first columns and rows.
PT_INLINE void place_patches(const pt_planner *p, vf left, vf top, const pt_levels *level,
                             vf v_units, uint32_t first, pt_plans *out) {
    store_u(&out->u_origin[first], origin_at((left + p->half) * p->u_unit));
    store_u(&out->v_origin[first], origin_at((top + p->half) * v_units));
    store_i(&out->patch[first], patch_offsets(left, top, level));
}
