// What AVX2 and AVX-512 do alike. The including header gives pick_bytes, pick_of_16, pick_of_32 and
// by_index_bit. See simd.h.
#pragma once

#define PT_PICKS_BYTES 1

// Each lane gets those of its own bytes that `order` names.
PT_INLINE vu shuffled(vu a, uint32_t order) {
    return pick_bytes(a, (vu)lane_numbers() % 4 * 0x04040404 + order);
}
PT_INLINE vu16 low_half_twice(vu a) { return (vu16)shuffled(a, 0x01000100); }
PT_INLINE vu16 pair_weights(vu a) { return (vu16)((shuffled(a, 0) & 0x7f7f7f7f) ^ 0x007f007f); }
PT_INLINE vu16 narrow_pair_weights(vu16 a) {
    return (vu16)shuffled((vu)a & 0x7f7f7f7f, 0x02020000) ^ 0x7f;
}

PT_INLINE vu16 multiply_low_u16(vu16 a, uint16_t b) {
    vu16 factor = b - (vu16){0};
    __asm__("" : "+v"(factor)); // Or gcc makes slower shifts and adds of it.
    return a * factor;
}

PT_INLINE vu pick_of_64(const vu *parts, vi index) {
    return by_index_bit(index, 5, pick_of_32(parts, index),
                        pick_of_32(parts + 32 / PT_LANES, index));
}

PT_INLINE vu pick(const vu *parts, int texels, vi index) {
    if (texels == 16) return pick_of_16(parts, index);
    if (texels == 32) return pick_of_32(parts, index);
    if (texels == 64) return pick_of_64(parts, index);
    return by_index_bit(index, 6, pick_of_64(parts, index),
                        pick_of_64(parts + 64 / PT_LANES, index));
}

PT_INLINE uint32_t least_halves_of_8(__m256i a) {
    __m128i least = _mm_min_epi16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    least = _mm_min_epi16(least, _mm_unpackhi_epi64(least, least));
    return (uint32_t)_mm_cvtsi128_si32(_mm_min_epi16(least, _mm_srli_epi64(least, 32)));
}
