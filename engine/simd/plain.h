// What all the instruction sets before AVX-512 do alike. See simd.h.
#pragma once

PT_INLINE uint32_t less_bits_f(vf a, vf b) { return bits_of(a < b); }
PT_INLINE uint32_t less_bits_i(vi a, vi b) { return bits_of(a < b); }

PT_INLINE vf where_equal(vu a, vu b, vf yes, vf no) { return select_f(a == b, yes, no); }
PT_INLINE vu kept_if_less(vf a, vf b, vu value) { return value & (vu)(a < b); }
PT_INLINE vu dropped_if_less(vf a, vf b, vu value) { return value & ~(vu)(a < b); }

PT_INLINE vu merge_bits(uint32_t where, vu yes, vu no) { return (yes & where) | (no & ~where); }

PT_INLINE vu columns_of(const uint64_t *masks) {
    vu columns;
    PT_UNROLLED_FOR (int lane = 0; lane < PT_LANES; lane++) {
        const uint32_t halves = (uint32_t)(masks[lane] | masks[lane] >> 32);
        columns[lane] = halves | halves >> 16;
    }
    return columns;
}
