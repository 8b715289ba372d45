// Arithmetic on packed colours, two channels to a 32-bit lane at a time.
#pragma once

#include "engine/simd/simd.h"

#define PT_OPAQUE UINT32_C(0xff000000)

PT_INLINE uint32_t opaque_lanes(vu texels) { return less_bits_i((vi)texels, splat_i(0)); }

// A brightness from 1 to 256, in the forms that the loops need.
typedef struct pt_light {
    vu16 factor, high_factor, negated, negated_total;
} pt_light;

PT_INLINE pt_light light_of(uint16_t light) {
    const uint32_t shifted = light < 256 ? light * 256U : 0xffff;
    return (pt_light){light - (vu16){0}, (vu16)splat_u(shifted | 0xffff0000), (vu16){0} - light,
                      (uint16_t)(-128 * light) - (vu16){0}};
}

// Each channel times light / 256, rounded down. Alpha comes out of 0xffff squared, and the 1 below
// green makes up for what 0xffff lacks at full light.
PT_INLINE vu lit(vu colors, const pt_light *light) {
    const vu green = merge_bits(0x0000ff00, colors, splat_u(0xffff0001));
    return merge_bits(0xff00ff00, (vu)multiply_high_u16((vu16)green, light->high_factor),
                      (vu)multiply_high_u16((vu16)colors << 8, light->factor));
}

// Each channel times luxel / 128, up to 255.
PT_INLINE vu modulated(vu colors, vu luxels) {
    const vu16 pairs = (vu16)colors, light = (vu16)luxels, full = 255 - (vu16){0};
    return (vu)(min_small_u16((pairs & 0xff) * (light & 0xff) >> 7, full) |
                min_small_u16((pairs >> 8) * (light >> 8) >> 7, full) << 8) |
           PT_OPAQUE;
}

// Each channel of a texel beside the same channel of its right-hand neighbour.
typedef struct pt_texel_pairs {
    vu blue_red, green_alpha;
} pt_texel_pairs;

PT_INLINE pt_texel_pairs paired(vu left, vu right) {
    const vu16 a = (vu16)left, b = (vu16)right;
    return (pt_texel_pairs){(vu)((a & 0xff) | b << 8), (vu)(a >> 8 | (b & 0xff00))};
}

// The low bytes of u and v are the position among the four texels; seven bits of each are used.
// The weights are negated, because -128 fits a signed byte and 128 does not.
PT_INLINE vu blended(pt_texel_pairs upper, pt_texel_pairs lower, vu u, vu v,
                     const pt_light *light) {
    const vu16 across = pair_weights(low_byte_twice(u) >> 1);
    const vu16 bottom = (low_byte_twice(v) >> 1) * light->negated,
               top = light->negated_total - bottom;
    // These have six bits of fraction.
    const vu16 blue_red = multiply_high_i16(weigh_bytes(upper.blue_red, across), top) +
                          multiply_high_i16(weigh_bytes(lower.blue_red, across), bottom);
    const vu16 green_alpha = multiply_high_i16(weigh_bytes(upper.green_alpha, across), top) +
                             multiply_high_i16(weigh_bytes(lower.green_alpha, across), bottom);
    const vu16 green_opaque = add_saturating(green_alpha, (vu16)splat_u(0xffff0020)) << 2;
    return (vu)((green_opaque & 0xff00) | rounded_64ths(blue_red));
}
