// Vectors of the instruction set that this file is being compiled for.
//
// Kernels are written once on these types. What compilers lower badly is in one header per
// instruction set, which the build names in PT_SIMD_HEADER. Each gives the same bits.
#pragma once

#include "engine/base/geometry.h"
#include <string.h>

#define PT_JOIN_(a, b) a##_##b
#define PT_JOIN(a, b) PT_JOIN_(a, b)
#define PT_KERNEL(name) PT_JOIN(name, PT_ISA_NAME)
#define PT_UNROLLED_FOR(...) _Pragma("GCC unroll 16") for (__VA_ARGS__)

typedef float vf __attribute__((vector_size(4 * PT_LANES)));
typedef int32_t vi __attribute__((vector_size(4 * PT_LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * PT_LANES)));
typedef uint16_t vu16 __attribute__((vector_size(4 * PT_LANES)));
typedef int16_t vi16 __attribute__((vector_size(4 * PT_LANES)));
typedef double vd __attribute__((vector_size(4 * PT_LANES)));
typedef uint64_t vu64 __attribute__((vector_size(4 * PT_LANES)));
typedef float vf_half __attribute__((vector_size(2 * PT_LANES)));
typedef uint32_t pt_word __attribute__((may_alias));
enum { PT_DOUBLE_LANES = PT_LANES / 2 };

// Pixels are filled in screen-aligned strips of 16x4, or in the four 4x4 blocks of a strip.
// A mask has 16 bits a row. The vectors of either shape run along its rows.
typedef enum pt_shape { PT_BLOCK = 4, PT_STRIP = 16 } pt_shape;
enum {
    PT_STRIP_HEIGHT = 4,
    PT_STRIP_PIXELS = PT_STRIP * PT_STRIP_HEIGHT,
    PT_STRIP_VECTORS = PT_STRIP_PIXELS / PT_LANES,
};
#define PT_BLOCK_MASK UINT64_C(0x000f000f000f000f)
PT_INLINE int vectors_in(pt_shape shape) { return (int)shape * PT_STRIP_HEIGHT / PT_LANES; }

// The pixels outside the mask exist too, and belong to the same thread.
typedef struct pt_pixels {
    uint32_t *corner;
    size_t stride;
    uint64_t mask;
    pt_shape shape;
} pt_pixels;

// A patch is up to 128 texels, row by row.
enum { PT_PATCH_VECTORS = 128 / PT_LANES };

#define PT_DEFINE_ACCESS(suffix, vector, element)                                                  \
    PT_INLINE vector load_##suffix(const element *from) {                                          \
        vector value;                                                                              \
        memcpy(&value, from, sizeof value);                                                        \
        return value;                                                                              \
    }                                                                                              \
    PT_INLINE void store_##suffix(element to[], vector value) {                                    \
        memcpy(to, &value, sizeof value);                                                          \
    }                                                                                              \
    PT_INLINE vector splat_##suffix(element value) { return value - (vector){0}; }
PT_DEFINE_ACCESS(f, vf, float)
PT_DEFINE_ACCESS(i, vi, int32_t)
PT_DEFINE_ACCESS(u, vu, uint32_t)
PT_DEFINE_ACCESS(d, vd, double)
PT_DEFINE_ACCESS(u64, vu64, uint64_t)

// A literal, since gcc folds nothing that is computed from a vector in a table.
PT_INLINE vi lane_numbers(void) {
#if PT_LANES == 16
    return (vi){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#elif PT_LANES == 8
    return (vi){0, 1, 2, 3, 4, 5, 6, 7};
#else
    return (vi){0, 1, 2, 3};
#endif
}
PT_INLINE vf to_float(vi value) { return __builtin_convertvector(value, vf); }
PT_INLINE vi select_i(vi where, vi yes, vi no) { return (yes & where) | (no & ~where); }
PT_INLINE vf select_f(vi where, vf yes, vf no) { return (vf)select_i(where, (vi)yes, (vi)no); }
PT_INLINE vd select_d(vu64 where, vd yes, vd no) {
    return (vd)(((vu64)yes & where) | ((vu64)no & ~where));
}
PT_INLINE vi truncate_i(vf value) { return __builtin_convertvector(value, vi); }
PT_INLINE vf abs_f(vf value) { return (vf)((vu)value & INT32_MAX); }

PT_INLINE vd abs_d(vd value) { return (vd)((vu64)value << 1 >> 1); }

// In a sum with this the low bits are the whole number, so one add converts and subtracts.
PT_INLINE vu origin_at(vf origin) { return (vu)(0x1.8p23F - origin); }

// Each header defines:
//   min_f max_f min_d max_d min_i max_i min_small_u16   never given a NaN that matters
//   floor_f; ceil_i, which gives INT32_MIN below the range of int32_t and is not used above it
//   floor_from(a, b, origin_at(o))   while floats round down: floor(a * b) - o, in 22 bits
//   less_bits_f less_bits_d less_bits_i nonzero_bits    a bit per lane, lane 0 lowest
//   multiply_high_u16 merge_bits low_half_twice
//   multiply_rounded_i16(a, b)             a * b / 32768, for b from 0 up
//   weigh_bytes(pairs, pair_weights(n))    low byte * (127 - n) + high byte * n, in n's 7 bits
//   look_up_16(table, index)               of 16 words
//   look_up_few(table, index)              of PT_LANES words
//   where_bits(bits, yes, no), where_equal(a, b, yes, no)
//   kept_if_less(a, b, value), dropped_if_less   0 in the other lanes
//   where_word_bits(word, bits, yes, no)   each lane names its bit; not for AVX-512
//   least_halves(a)         the least low half and the least high half, of those under 32768
//   round_floats_down round_floats_to_nearest
//   store_chosen(to, lanes, values), store_chosen_u64   pack those lanes; may write a vector
//   load_patch_part(corner, pitch, columns, k), pick(parts, texels, index), which wraps the index
//   load_pixels(pixels, k), store_pixels(pixels, k, value)
//   strip_masks(spans, x)   of the strips from x on, for four rows of a window
//   bin_masks(spans, x)     of the two strips from x on, for each four rows of a vector
//   columns_of(masks)       the low 16 bits say in which columns each mask has a pixel
// and, if PT_PICKS_BYTES:
//   multiply_low_u16(a, constant); shuffled(a, order)
//   plane_of(parts, channel)     that byte of 16 texels, in every 16 bytes of the result
//   pick_bytes(plane, indices)   wraps an index at 16, and gives 0 for a negative one
//   low_halves(a, b)             the low halves of both, in some order
//   narrow_pair_weights(halves)  as pair_weights
//   joined_halves(low, high, which)    joins halves in that order into the lanes of a (0) or b (1)
// and, if PT_NARROW_PERMUTES:
//   packed_bytes(a, b, c, d)       the lanes of all four as bytes, in some order
//   high_bytes(bytes, which)       those of a and b (0) or of c and d (1), as halves times 256
//   interleaved(low, high, which)  joins such halves into the lanes of the first (0) or second (1)
#include PT_SIMD_HEADER

PT_INLINE vu16 max_small_u16(vu16 a, vu16 b) { return a ^ b ^ min_small_u16(a, b); }
PT_INLINE vi clamp_i(vi value, vi low, vi high) { return min_i(max_i(value, low), high); }
PT_INLINE vd clamp_d(vd value, double low, double high) {
    return min_d(max_d(value, splat_d(low)), splat_d(high));
}
