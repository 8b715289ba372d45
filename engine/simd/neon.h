// NEON on AArch64. See simd.h.
#pragma once

#include <arm_neon.h>
#include <fenv.h>

PT_INLINE void round_floats_down(void) { fesetround(FE_DOWNWARD); }
PT_INLINE void round_floats_to_nearest(void) { fesetround(FE_TONEAREST); }

PT_INLINE vf min_f(vf a, vf b) { return vminq_f32(a, b); }
PT_INLINE vf max_f(vf a, vf b) { return vmaxq_f32(a, b); }
PT_INLINE vd min_d(vd a, vd b) { return vminq_f64(a, b); }
PT_INLINE vd max_d(vd a, vd b) { return vmaxq_f64(a, b); }
PT_INLINE vi min_i(vi a, vi b) { return vminq_s32(a, b); }
PT_INLINE vi max_i(vi a, vi b) { return vmaxq_s32(a, b); }
PT_INLINE vu16 min_small_u16(vu16 a, vu16 b) { return vminq_u16(a, b); }
PT_INLINE vf floor_f(vf a) { return vrndmq_f32(a); }
PT_INLINE vu floor_from(vf a, vf b, uint32_t origin) {
    return (vu)vfmaq_f32((vf)splat_u(origin), a, b);
}
PT_INLINE vi ceil_i(vf a) { return vcvtpq_s32_f32(a); }
PT_INLINE uint32_t bits_of(vi truths) { return vaddvq_u32((vu)truths & (vu){1, 2, 4, 8}); }
PT_INLINE uint32_t less_bits_d(vd a, vd b) {
    return (uint32_t)vaddvq_u64((vu64)(a < b) & (vu64){1, 2});
}
PT_INLINE vu16 multiply_high_u16(vu16 a, vu16 b) {
    return vuzp2q_u16((vu16)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (vu16)vmull_high_u16(a, b));
}
PT_INLINE vu16 multiply_rounded_i16(vu16 a, vu16 b) {
    return (vu16)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

// A table look-up covers 16 texels, and leaves the lanes whose index is past them.
PT_INLINE vu pick_of(const vu *first, int texels, vi index) {
    uint8x16_t bytes = (uint8x16_t)((vu)(index & (texels - 1)) * 0x04040404 + 0x03020100);
    uint8x16_t result = {0};
    PT_UNROLLED_FOR (int k = 0; k < texels / 4; k += 4) {
        const vu *parts = &first[k];
        const uint8x16x4_t table = {{(uint8x16_t)parts[0], (uint8x16_t)parts[1],
                                     (uint8x16_t)parts[2], (uint8x16_t)parts[3]}};
        result = vqtbx4q_u8(result, table, bytes);
        bytes -= 64;
    }
    return (vu)result;
}

// A byte can index no more than 64 texels.
PT_INLINE vu pick(const vu *parts, int texels, vi index) {
    if (texels <= 64) return pick_of(parts, texels, index);
    return vbslq_u32((vu)((index & 64) != 0), pick_of(parts + 16, 64, index),
                     pick_of(parts, 64, index));
}

#include "engine/simd/four_lanes.h"
