// AVX-512 F, BW, DQ and VL. See simd.h.
#pragma once

#include "engine/simd/x86_rounding.h"
#include <immintrin.h>

PT_INLINE vf min_f(vf a, vf b) { return _mm512_min_ps(a, b); }
PT_INLINE vf max_f(vf a, vf b) { return _mm512_max_ps(a, b); }
PT_INLINE vd min_d(vd a, vd b) { return _mm512_min_pd(a, b); }
PT_INLINE vd max_d(vd a, vd b) { return _mm512_max_pd(a, b); }
PT_INLINE vi min_i(vi a, vi b) { return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b); }
PT_INLINE vi max_i(vi a, vi b) { return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b); }
PT_INLINE vu16 min_small_u16(vu16 a, vu16 b) {
    return (vu16)_mm512_min_epi16((__m512i)a, (__m512i)b);
}
PT_INLINE vf floor_f(vf a) { return _mm512_floor_ps(a); }

PT_INLINE vu floor_from(vf a, vf b, uint32_t origin) {
    return (vu)_mm512_fmadd_ps(a, b, (vf)splat_u(origin));
}
// Without optimisation, gcc's own macros pass the mask as a signed short.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverflow"
PT_INLINE vi ceil_i(vf a) {
    return (vi)_mm512_maskz_cvt_roundps_epi32(0xffff, a, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC);
}
#pragma GCC diagnostic pop
PT_INLINE uint32_t less_bits_f(vf a, vf b) { return _mm512_cmplt_ps_mask(a, b); }
PT_INLINE uint32_t less_bits_d(vd a, vd b) { return _mm512_cmplt_pd_mask(a, b); }
PT_INLINE uint32_t less_bits_i(vi a, vi b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}
PT_INLINE vu16 multiply_high_u16(vu16 a, vu16 b) {
    return (vu16)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}
PT_INLINE vu16 multiply_rounded_i16(vu16 a, vu16 b) {
    return (vu16)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}
PT_INLINE vu merge_bits(uint32_t where, vu yes, vu no) {
    return (vu)_mm512_ternarylogic_epi32((__m512i)yes, (__m512i)no, (__m512i)splat_u(where), 0xe4);
}
PT_INLINE vf look_up_16(const void *table, vi index) {
    return _mm512_permutexvar_ps((__m512i)index, _mm512_loadu_ps(table));
}
PT_INLINE vu look_up_few(const void *table, vi index) { return (vu)look_up_16(table, index); }
PT_INLINE vf where_bits(uint32_t bits, vf yes, vf no) {
    return _mm512_mask_mov_ps(no, (__mmask16)bits, yes);
}
PT_INLINE vf where_equal(vu a, vu b, vf yes, vf no) {
    return _mm512_mask_mov_ps(no, _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b), yes);
}
PT_INLINE vu kept_if_less(vf a, vf b, vu value) {
    return (vu)_mm512_maskz_mov_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), (__m512i)value);
}
PT_INLINE vu dropped_if_less(vf a, vf b, vu value) {
    return (vu)_mm512_maskz_mov_epi32(_mm512_cmp_ps_mask(a, b, _CMP_NLT_UQ), (__m512i)value);
}
PT_INLINE void store_chosen(uint32_t *to, uint32_t lanes, vu values) {
    store_u(to, (vu)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)lanes, (__m512i)values));
}
PT_INLINE uint32_t nonzero_bits(vu64 a) { return _mm512_test_epi64_mask((__m512i)a, (__m512i)a); }
PT_INLINE void store_chosen_u64(uint64_t *to, uint32_t lanes, vu64 values) {
    store_u64(to,
              (vu64)_mm512_mask_compress_epi64((__m512i)values, (__mmask8)lanes, (__m512i)values));
}
PT_INLINE vu columns_of(const uint64_t *masks) {
    const __m512i a = _mm512_loadu_si512(masks), b = _mm512_loadu_si512(masks + 8);
    const vu halves = (vu)_mm512_permutex2var_epi32(a, (__m512i)(lane_numbers() * 2), b) |
                      (vu)_mm512_permutex2var_epi32(a, (__m512i)(lane_numbers() * 2 + 1), b);
    return halves | halves >> 16;
}

PT_INLINE vu pick_bytes(vu table, vu indices) {
    return (vu)_mm512_shuffle_epi8((__m512i)table, (__m512i)indices);
}
PT_INLINE vu plane_of(const vu *parts, int channel) {
    const vu by_channel = (vu)lane_numbers() % 4 * 0x01010101 + 0x0c080400;
    return (vu)_mm512_permutexvar_epi32((__m512i)(lane_numbers() % 4 * 4 + channel),
                                        (__m512i)pick_bytes(parts[0], by_channel));
}
// In the order that unpacking undoes: four lanes of a, four of b, and so on.
PT_INLINE vu16 low_halves(vu a, vu b) {
    const vi lane = lane_numbers(), first = lane / 4 * 8 + lane % 2 * 4 + (lane & 2) * 16;
    return (vu16)_mm512_permutex2var_epi16((__m512i)a, (__m512i)(first * 0x10001 + 0x20000),
                                           (__m512i)b);
}
PT_INLINE vu joined_halves(vu16 low, vu16 high, int which) {
    return (vu)(which ? _mm512_unpackhi_epi16((__m512i)low, (__m512i)high)
                      : _mm512_unpacklo_epi16((__m512i)low, (__m512i)high));
}
PT_INLINE vu16 weigh_bytes(vu bytes, vu16 weights) {
    return (vu16)_mm512_maddubs_epi16((__m512i)bytes, (__m512i)weights);
}

PT_INLINE __m256i load_rows_of_4(const uint32_t *from, ptrdiff_t pitch) {
    return _mm256_loadu2_m128i((const void *)(from + pitch), (const void *)from);
}
PT_INLINE vu load_patch_part(const uint32_t *corner, ptrdiff_t pitch, int columns, int k) {
    const uint32_t *row = corner + k * (16 / columns) * pitch;
    if (columns == 16) return load_u(row);
    const __m256i upper =
        columns == 4 ? load_rows_of_4(row, pitch) : _mm256_loadu_si256((const void *)row);
    const __m256i lower = columns == 4 ? load_rows_of_4(row + 2 * pitch, pitch)
                                       : _mm256_loadu_si256((const void *)(row + pitch));
    return (vu)_mm512_inserti64x4(_mm512_castsi256_si512(upper), lower, 1);
}

PT_INLINE vu by_index_bit(vi index, int bit, vu clear, vu set) {
    const __mmask16 is_set = _mm512_test_epi32_mask((__m512i)index, _mm512_set1_epi32(1 << bit));
    return (vu)_mm512_mask_blend_epi32(is_set, (__m512i)clear, (__m512i)set);
}
PT_INLINE vu pick_of_16(const vu *parts, vi index) {
    return (vu)_mm512_permutexvar_epi32((__m512i)index, (__m512i)parts[0]);
}
PT_INLINE vu pick_of_32(const vu *parts, vi index) {
    return (vu)_mm512_permutex2var_epi32((__m512i)parts[0], (__m512i)index, (__m512i)parts[1]);
}
#define PT_NARROW_PERMUTES 0
#include "engine/simd/permutes.h"

PT_INLINE uint32_t least_halves(vu a) {
    return least_halves_of_8(_mm256_min_epi16(_mm512_castsi512_si256((__m512i)a),
                                              _mm512_extracti64x4_epi64((__m512i)a, 1)));
}

PT_INLINE uint32_t *row_of(const pt_pixels *pixels, int row) {
    return pixels->corner + (size_t)row * pixels->stride;
}
PT_INLINE __mmask16 mask_of(const pt_pixels *pixels, int row) {
    return (__mmask16)(pixels->mask >> 16 * row);
}
PT_INLINE __m128i load_block_row(const pt_pixels *pixels, int row) {
    return _mm_maskz_loadu_epi32((__mmask8)mask_of(pixels, row), row_of(pixels, row));
}
PT_INLINE void store_block_row(const pt_pixels *pixels, int row, __m128i value) {
    _mm_mask_storeu_epi32(row_of(pixels, row), (__mmask8)mask_of(pixels, row), value);
}

PT_INLINE vu load_pixels(const pt_pixels *pixels, int k) {
    if (pixels->shape == PT_STRIP)
        return (vu)_mm512_maskz_loadu_epi32(mask_of(pixels, k), row_of(pixels, k));
    const __m256i upper = _mm256_set_m128i(load_block_row(pixels, 1), load_block_row(pixels, 0));
    const __m256i lower = _mm256_set_m128i(load_block_row(pixels, 3), load_block_row(pixels, 2));
    return (vu)_mm512_inserti64x4(_mm512_castsi256_si512(upper), lower, 1);
}

PT_INLINE void store_pixels(const pt_pixels *pixels, int k, vu value) {
    const __m512i all = (__m512i)value;
    if (pixels->shape == PT_STRIP) {
        _mm512_mask_storeu_epi32(row_of(pixels, k), mask_of(pixels, k), all);
        return;
    }
    store_block_row(pixels, 0, _mm512_castsi512_si128(all));
    store_block_row(pixels, 1, _mm512_extracti32x4_epi32(all, 1));
    store_block_row(pixels, 2, _mm512_extracti32x4_epi32(all, 2));
    store_block_row(pixels, 3, _mm512_extracti32x4_epi32(all, 3));
}

// The mask bits at and past each of four columns, which `which` selects from the spans.
PT_INLINE __m512i bits_from(__m512i spans, int64_t which, __m512i strip_x) {
    const __m512i columns = _mm512_shuffle_epi8(spans, _mm512_set1_epi64(which));
    return _mm512_sllv_epi16(_mm512_set1_epi16(-1), _mm512_subs_epu16(columns, strip_x));
}

PT_INLINE vu64 masks_of_strips(__m512i rows, vu64 steps, int32_t x) {
    const __m512i strip_x = (__m512i)((vu16)(steps * 0x0010001000100010) + (uint16_t)x);
    return (vu64)_mm512_andnot_si512(bits_from(rows, 0x0f0e0b0a07060302, strip_x),
                                     bits_from(rows, 0x0d0c090805040100, strip_x));
}

PT_INLINE vu64 strip_masks(const uint32_t spans[4], int32_t x) {
    return masks_of_strips(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)spans)),
                           (vu64){0, 1, 2, 3, 4, 5, 6, 7}, x);
}

PT_INLINE vu bin_masks(vu spans, int32_t x) {
    return (vu)masks_of_strips((__m512i)spans, (vu64){0, 1, 0, 1, 0, 1, 0, 1}, x);
}
