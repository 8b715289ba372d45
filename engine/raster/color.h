// Arithmetic on packed colours, two channels to a 32-bit lane at a time.
#pragma once

#include "engine/simd/simd.h"

#define PT_OPAQUE UINT32_C(0xff000000)

PT_INLINE uint32_t opaque_lanes(vu texels) { return less_bits_i((vi)texels, splat_i(0)); }

// A brightness, in the forms that the loops need.
typedef struct pt_light {
    vu16 factor, high_factor; // In 256ths.
    vu16 after_blending;
} pt_light;

// The same before it is spread over a vector.
typedef struct pt_light_words {
    uint32_t factor, high_factor, after_blending;
} pt_light_words;

// From 32768ths.
PT_INLINE pt_light_words light_words_of(uint32_t light) {
    const uint32_t factor = (light + 64U) / 128, shifted = factor < 256 ? factor * 256 : 0xffff;
    return (pt_light_words){factor * 0x10001, shifted | 0xffff0000, (light + 63U) / 127 * 0x10001};
}

PT_INLINE pt_light light_from(const pt_light_words *words) {
    return (pt_light){(vu16)splat_u(words->factor), (vu16)splat_u(words->high_factor),
                      (vu16)splat_u(words->after_blending)};
}

PT_INLINE pt_light light_of(uint32_t light) {
    const pt_light_words words = light_words_of(light);
    return light_from(&words);
}

// Each channel times the light, rounded down. Alpha comes out of 0xffff squared, and the 1 below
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

// One channel to a 16-bit lane, times 127. `across` weighs each pair's texels in 127ths, so that
// both weights fit a signed byte. `down` is the way from the one pair to the other, in 32768ths.
PT_INLINE vu16 blended(vu one, vu other, vu16 across, vu16 down) {
    const vu16 from = weigh_bytes(one, across), to = weigh_bytes(other, across);
    return from + multiply_rounded_i16(to - from, down);
}
