// AVX2. See simd.h. Gathers are slow on many of these CPUs, so there are none.
#pragma once

#include "engine/simd/x86_rounding.h"
#include <immintrin.h>

PT_INLINE vf min_f(vf a, vf b) { return _mm256_min_ps(a, b); }
PT_INLINE vf max_f(vf a, vf b) { return _mm256_max_ps(a, b); }
PT_INLINE vd min_d(vd a, vd b) { return _mm256_min_pd(a, b); }
PT_INLINE vd max_d(vd a, vd b) { return _mm256_max_pd(a, b); }
PT_INLINE vi min_i(vi a, vi b) { return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b); }
PT_INLINE vi max_i(vi a, vi b) { return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b); }
PT_INLINE vu16 min_small_u16(vu16 a, vu16 b) {
    return (vu16)_mm256_min_epi16((__m256i)a, (__m256i)b);
}
PT_INLINE vf floor_f(vf a) { return _mm256_floor_ps(a); }
PT_INLINE vu floor_from(vf a, vf b, uint32_t origin) {
    return (vu)_mm256_fmadd_ps(a, b, (vf)splat_u(origin));
}
PT_INLINE vi ceil_i(vf a) { return (vi)_mm256_cvttps_epi32(_mm256_ceil_ps(a)); }
PT_INLINE uint32_t bits_of(vi truths) { return (uint32_t)_mm256_movemask_ps((vf)truths); }
PT_INLINE uint32_t less_bits_d(vd a, vd b) { return (uint32_t)_mm256_movemask_pd((vd)(a < b)); }
PT_INLINE vu16 multiply_high_u16(vu16 a, vu16 b) {
    return (vu16)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

PT_INLINE vu16 multiply_rounded_i16(vu16 a, vu16 b) {
    return (vu16)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}
#include "engine/simd/plain.h"

// Byte n of an order is the n-th chosen lane. pext would find it, but crawls on Zen 2.
#define PT_PLACED(lanes, i)                                                                        \
    ((uint64_t)((lanes) >> (i)&1) * (i) << 8 * __builtin_popcount((lanes) & ((1 << (i)) - 1)))
#define PT_ORDER(n)                                                                                \
    (PT_PLACED(n, 1) | PT_PLACED(n, 2) | PT_PLACED(n, 3) | PT_PLACED(n, 4) | PT_PLACED(n, 5) |     \
     PT_PLACED(n, 6) | PT_PLACED(n, 7))
#define PT_ORDERS_4(n) PT_ORDER(n), PT_ORDER((n) + 1), PT_ORDER((n) + 2), PT_ORDER((n) + 3)
#define PT_ORDERS_16(n)                                                                            \
    PT_ORDERS_4(n), PT_ORDERS_4((n) + 4), PT_ORDERS_4((n) + 8), PT_ORDERS_4((n) + 12)
#define PT_ORDERS_64(n)                                                                            \
    PT_ORDERS_16(n), PT_ORDERS_16((n) + 16), PT_ORDERS_16((n) + 32), PT_ORDERS_16((n) + 48)

PT_INLINE void store_chosen(uint32_t *to, uint32_t lanes, vu values) {
    static const uint64_t orders[256] = {PT_ORDERS_64(0), PT_ORDERS_64(64), PT_ORDERS_64(128),
                                         PT_ORDERS_64(192)};
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&orders[lanes]));
    store_u(to, (vu)_mm256_permutevar8x32_epi32((__m256i)values, order));
}

PT_INLINE uint32_t nonzero_bits(vu64 a) { return (uint32_t)_mm256_movemask_pd((vd)(a == 0)) ^ 0xf; }

PT_INLINE void store_chosen_u64(uint64_t *to, uint32_t lanes, vu64 values) {
    // Nibble n of an order is the n-th word to keep.
    static const uint32_t orders[16] = {0x0,    0x10,     0x32,     0x3210,    0x54,   0x5410,
                                        0x5432, 0x543210, 0x76,     0x7610,    0x7632, 0x763210,
                                        0x7654, 0x765410, 0x765432, 0x76543210};
    store_u64(to, (vu64)_mm256_permutevar8x32_epi32(
                      (__m256i)values, (__m256i)(orders[lanes] >> (vu)lane_numbers() * 4)));
}

PT_INLINE vu pick_bytes(vu table, vu indices) {
    return (vu)_mm256_shuffle_epi8((__m256i)table, (__m256i)indices);
}
PT_INLINE vu plane_of(const vu *parts, int channel) {
    const vu by_channel = (vu)lane_numbers() % 4 * 0x01010101 + 0x0c080400;
    const __m256i a = (__m256i)pick_bytes(parts[0], by_channel),
                  b = (__m256i)pick_bytes(parts[1], by_channel);
    return (vu)_mm256_permutevar8x32_epi32(
        channel < 2 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpackhi_epi32(a, b),
        (__m256i)((vi){0, 4, 1, 5, 0, 4, 1, 5} + channel % 2 * 2));
}
PT_INLINE vu16 merge_halves(vu low, vu high) {
    return (vu16)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xaa);
}
PT_INLINE vu16 low_halves(vu a, vu b) { return merge_halves(a, b << 16); }
PT_INLINE vu joined_halves(vu16 low, vu16 high, int which) {
    return (vu)(which ? merge_halves((vu)low >> 16, (vu)high) : low_halves((vu)low, (vu)high));
}
PT_INLINE vu packed_bytes(vu a, vu b, vu c, vu d) {
    return (vu)_mm256_packus_epi16(_mm256_packs_epi32((__m256i)a, (__m256i)b),
                                   _mm256_packs_epi32((__m256i)c, (__m256i)d));
}
PT_INLINE vu16 high_bytes(vu bytes, int which) {
    const __m256i zero = _mm256_setzero_si256();
    return (vu16)(which ? _mm256_unpackhi_epi8(zero, (__m256i)bytes)
                        : _mm256_unpacklo_epi8(zero, (__m256i)bytes));
}
PT_INLINE vu interleaved(vu16 low, vu16 high, int which) {
    return (vu)(which ? _mm256_unpackhi_epi16((__m256i)low, (__m256i)high)
                      : _mm256_unpacklo_epi16((__m256i)low, (__m256i)high));
}
PT_INLINE vu16 weigh_bytes(vu bytes, vu16 weights) {
    return (vu16)_mm256_maddubs_epi16((__m256i)bytes, (__m256i)weights);
}

PT_INLINE vu by_index_bit(vi index, int bit, vu clear, vu set) {
    return (vu)_mm256_blendv_ps((vf)clear, (vf)set, (vf)((vu)index << (31 - bit)));
}
PT_INLINE vu pick_of_16(const vu *parts, vi index) {
    return by_index_bit(index, 3,
                        (vu)_mm256_permutevar8x32_epi32((__m256i)parts[0], (__m256i)index),
                        (vu)_mm256_permutevar8x32_epi32((__m256i)parts[1], (__m256i)index));
}
PT_INLINE vu pick_of_32(const vu *parts, vi index) {
    return by_index_bit(index, 4, pick_of_16(parts, index), pick_of_16(parts + 2, index));
}
#define PT_NARROW_PERMUTES 1
#include "engine/simd/permutes.h"

PT_INLINE vf look_up_16(const void *table, vi index) {
    return (vf)pick_of_16((const vu[]){load_u(table), load_u((const uint32_t *)table + 8)}, index);
}

PT_INLINE vu look_up_few(const void *table, vi index) {
    return (vu)_mm256_permutevar8x32_epi32((__m256i)load_u(table), (__m256i)index);
}
PT_INLINE uint32_t least_halves(vu a) { return least_halves_of_8((__m256i)a); }
PT_INLINE vf where_bits(uint32_t bits, vf yes, vf no) {
    return _mm256_blendv_ps(no, yes, (vf)(splat_u(bits) << (vu)(31 - lane_numbers())));
}
PT_INLINE vu where_word_bits(uint32_t word, vi bits, vu yes, vu no) {
    return (vu)_mm256_blendv_ps((vf)no, (vf)yes, (vf)(splat_u(word) << (vu)(31 - bits)));
}

PT_INLINE vu load_block_rows(const uint32_t *from, size_t stride) {
    return (vu)_mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
}
PT_INLINE void store_block_rows(uint32_t *to, size_t stride, vu value) {
    _mm256_storeu2_m128i((void *)(to + stride), (void *)to, (__m256i)value);
}
#include "engine/simd/blended_pixels.h"

// A row to a lane, whose 32 bits cover the two strips from that lane's x on.
PT_INLINE vu64 masks_of_strips(__m256i rows, vu16 x) {
    const vu columns = (vu)_mm256_subs_epu16(rows, (__m256i)x);
    const __m256i all = _mm256_set1_epi32(-1);
    const __m256i masks = _mm256_andnot_si256(_mm256_sllv_epi32(all, (__m256i)(columns >> 16)),
                                              _mm256_sllv_epi32(all, (__m256i)(columns & 0xffff)));
    const vu64 halves = {0x0d0c090805040100, 0x0f0e0b0a07060302, 0x0d0c090805040100,
                         0x0f0e0b0a07060302};
    return (vu64)_mm256_shuffle_epi8(masks, (__m256i)halves);
}

PT_INLINE vu64 strip_masks(const uint32_t spans[4], int32_t x) {
    return masks_of_strips(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)spans)),
                           (vu16)(vu64){0, 0, 0x0020002000200020, 0x0020002000200020} +
                               (uint16_t)x);
}

PT_INLINE vu bin_masks(vu spans, int32_t x) {
    return (vu)masks_of_strips((__m256i)spans, (vu16){0} + (uint16_t)x);
}
