// What SSE2 and NEON do alike. See simd.h.
#pragma once

#include "engine/simd/plain.h"

#define PT_PICKS_BYTES 0
#define PT_NARROW_PERMUTES 0

PT_INLINE vf look_up_16(const void *table, vi index) {
    const pt_word *words = table;
    return (vf)(vu){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

PT_INLINE uint32_t nonzero_bits(vu64 a) {
    return less_bits_d(splat_d(0), (vd)((vu64)(a != 0) & (vu64)splat_d(1)));
}

PT_INLINE void store_chosen_u64(uint64_t *to, uint32_t lanes, vu64 values) {
    PT_UNROLLED_FOR (int lane = 0; lane < PT_DOUBLE_LANES; lane++) {
        *to = values[lane];
        to += lanes >> lane & 1;
    }
}

PT_INLINE vu look_up_few(const void *table, vi index) { return (vu)look_up_16(table, index); }

PT_INLINE vf where_bits(uint32_t bits, vf yes, vf no) {
    return select_f(((vu){1, 2, 4, 8} & bits) == 0, no, yes);
}
PT_INLINE vu where_word_bits(uint32_t word, vi bits, vu yes, vu no) {
    return (vu)select_i((splat_u(1) << (vu)bits & word) == 0, (vi)no, (vi)yes);
}

PT_INLINE uint32_t least_halves(vu a) {
    const vu pairs = (vu)min_small_u16((vu16)a, (vu16)(vu){a[2], a[3], a[0], a[1]});
    return ((vu)min_small_u16((vu16)pairs, (vu16)((vu64)pairs >> 32)))[0];
}

PT_INLINE void store_chosen(uint32_t *to, uint32_t lanes, vu values) {
    PT_UNROLLED_FOR (int lane = 0; lane < PT_LANES; lane++) {
        *to = values[lane];
        to += lanes >> lane & 1;
    }
}

PT_INLINE vu16 low_half_twice(vu a) { return (vu16)((a & 0xffff) | a << 16); }
PT_INLINE vu16 pair_weights(vu a) { return low_half_twice(a) & 0x7f; }
PT_INLINE vu16 weigh_bytes(vu bytes, vu16 weights) {
    return ((vu16)bytes & 0xff) * (127 - weights) + ((vu16)bytes >> 8) * weights;
}

PT_INLINE vu load_block_rows(const uint32_t *from, size_t stride) {
    (void)stride;
    return load_u(from);
}
PT_INLINE void store_block_rows(uint32_t *to, size_t stride, vu value) {
    (void)stride;
    store_u(to, value);
}
#include "engine/simd/blended_pixels.h"

PT_INLINE uint64_t strip_mask(vu rows, int32_t x) {
    const vi first = min_i(max_i((vi)(rows & 0xffff) - x, splat_i(0)), splat_i(16));
    const vi last = min_i(max_i((vi)(rows >> 16) - x, first), splat_i(16));
    // SSE2 cannot shift each lane by its own count, but it can build powers of two as floats.
    const vi bits =
        __builtin_convertvector((vf)((last + 127) << 23) - (vf)((first + 127) << 23), vi);
    const vu64 pairs = (vu64)bits | (vu64)bits >> 16;
    return (uint32_t)pairs[0] | pairs[1] << 32;
}
PT_INLINE vu bin_masks(vu spans, int32_t x) {
    return (vu)(vu64){strip_mask(spans, x), strip_mask(spans, x + PT_STRIP)};
}
PT_INLINE vu64 strip_masks(const uint32_t spans[4], int32_t x) {
    return (vu64)bin_masks(load_u(spans), x);
}
