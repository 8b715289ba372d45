// SSE2, which every x86-64 CPU has. See simd.h.
#pragma once

#include "engine/simd/x86_rounding.h"
#include <emmintrin.h>

PT_INLINE vf min_f(vf a, vf b) { return _mm_min_ps(a, b); }
PT_INLINE vf max_f(vf a, vf b) { return _mm_max_ps(a, b); }
PT_INLINE vd min_d(vd a, vd b) { return _mm_min_pd(a, b); }
PT_INLINE vd max_d(vd a, vd b) { return _mm_max_pd(a, b); }
PT_INLINE vi min_i(vi a, vi b) { return select_i(a < b, a, b); }
PT_INLINE vi max_i(vi a, vi b) { return select_i(a > b, a, b); }
PT_INLINE vu16 min_small_u16(vu16 a, vu16 b) { return (vu16)_mm_min_epi16((__m128i)a, (__m128i)b); }
PT_INLINE vi floor_i(vf a) {
    const vi truncated = (vi)_mm_cvttps_epi32(a);
    return (vi)((vu)truncated + (vu)(to_float(truncated) > a));
}
PT_INLINE vf floor_f(vf a) { return select_f(abs_f(a) < 0x1p23F, to_float(floor_i(a)), a); }
// A product of floats is exact in doubles, so this too rounds only once.
PT_INLINE vu floor_from(vf a, vf b, uint32_t origin) {
    const vd start = _mm_cvtps_pd((vf)splat_u(origin)) + 0x1.8p52;
    const vd low = _mm_cvtps_pd(a) * _mm_cvtps_pd(b) + start;
    const vd high = _mm_cvtps_pd(_mm_movehl_ps(a, a)) * _mm_cvtps_pd(_mm_movehl_ps(b, b)) + start;
    return (vu)_mm_shuffle_ps((vf)low, (vf)high, _MM_SHUFFLE(2, 0, 2, 0));
}
PT_INLINE vi ceil_i(vf a) {
    const vi truncated = (vi)_mm_cvttps_epi32(a);
    return (vi)((vu)truncated - (vu)(to_float(truncated) < a));
}
PT_INLINE uint32_t bits_of(vi truths) { return (uint32_t)_mm_movemask_ps((vf)truths); }
PT_INLINE uint32_t less_bits_d(vd a, vd b) { return (uint32_t)_mm_movemask_pd((vd)(a < b)); }
PT_INLINE vu16 multiply_high_u16(vu16 a, vu16 b) {
    return (vu16)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

PT_INLINE vu16 multiply_rounded_i16(vu16 a, vu16 b) {
    const vu16 high = (vu16)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
    return high + high + (vu16)_mm_avg_epu16((__m128i)(a * b >> 14), _mm_setzero_si128());
}

PT_INLINE vu pick(const vu *parts, int size, vi index) {
    const pt_word *texels = (const pt_word *)parts;
    const vu16 at = (vu16)(index & (size - 1));
    return (vu){texels[at[0]], texels[at[2]], texels[at[4]], texels[at[6]]};
}

#include "engine/simd/four_lanes.h"
