// Loads a shape's patch, and picks and blends its pixels' texels.
//
// Where the instruction set can pick bytes, blending takes two vectors of pixels at once, a channel
// at a time, in 16-bit lanes. Elsewhere a pixel's lane holds two channels. Where a permute reaches
// few texels, single texels too are picked a channel at a time, for four vectors at once. All give
// the same bits.
#pragma once

#include "engine/texturing/pixel_loops.h"

// The vectors of pixels that are coloured at once.
enum { PT_LARGEST_GROUP = 4 };
PT_INLINE int group_size(pt_sample_mode use, pt_shape shape, pt_patch_kind kind) {
    if (PT_NARROW_PERMUTES && use == PT_NEAREST && shape == PT_STRIP && kind > PT_TINY) return 4;
    return PT_PICKS_BYTES && filter_for(use) == PT_FOUR_TEXELS && vectors_in(shape) > 1 ? 2 : 1;
}

// Where a group's pixels fall in their patch.
typedef struct texel_positions {
    vu u, v;
} texel_positions;

enum { PLANE_SIZE = 16, ROW = 1 << PT_V_FRACTION_BITS };

// A shape's texels. Where it has no more of them than pixels, work on them is done here, once.
typedef struct source {
    pt_sample_mode use;
    pt_patch_kind kind;
    int group;
    bool prepared;
    vu texels[PT_PATCH_VECTORS];      // Lit, or the blue and red halves of pairs, if `prepared`.
    vu green_alpha[PT_PATCH_VECTORS]; // The other halves.
    vu planes[3][128 / PLANE_SIZE];   // In place of those, for a larger group.
} source;

PT_INLINE void start_source(source *out, pt_sample_mode use, pt_shape shape, pt_patch_kind kind) {
    out->use = use;
    out->kind = kind;
    out->group = group_size(use, shape, kind);
    out->prepared = use != PT_HOLES && shape == PT_STRIP && kind != PT_LARGE && out->group == 1;
}

// Of two rows that meet, one is even and one odd. A larger patch for blending has its even rows
// first, so that each pick is from half of it.
PT_INLINE bool is_halved(const source *of) {
    return filter_for(of->use) == PT_FOUR_TEXELS && patch_size(of->kind) > patch_size(PT_TINY);
}

PT_INLINE vu load_part(const source *of, const uint32_t *corner, int k) {
    const int columns = patch_columns(of->kind), half = patch_size(of->kind) / PT_LANES / 2;
    if (!is_halved(of)) return load_patch_part(corner, PT_PITCH, columns, k);
    return load_patch_part(corner + k / half * PT_PITCH, 2 * PT_PITCH, columns, k % half);
}

PT_INLINE void load_source(source *out, const uint32_t *corner, const pt_light *light) {
    const int size = patch_size(out->kind);
    PT_UNROLLED_FOR (int k = 0; k < size / PT_LANES; k++) {
        const vu part = load_part(out, corner, k);
        if (out->prepared && filter_for(out->use) == PT_FOUR_TEXELS) {
            const pt_texel_pairs pairs = paired(part, load_part(out, corner + 1, k));
            out->texels[k] = pairs.blue_red;
            out->green_alpha[k] = pairs.green_alpha;
        } else if (out->prepared && has_holes(out->use)) {
            out->texels[k] = merge_bits(PT_OPAQUE, part, lit(part, light));
        } else {
            out->texels[k] = out->prepared ? lit(part, light) : part;
        }
    }
#if PT_PICKS_BYTES
    if (out->group == 1) return;
    // Each plane holds its difference from the one before, but for the first of a patch or half.
    enum { PARTS = PLANE_SIZE / PT_LANES };
    PT_UNROLLED_FOR (int k = size / PT_LANES - 1; k >= PARTS; k--)
        if (k * PT_LANES % (size >> is_halved(out)) >= PLANE_SIZE)
            out->texels[k] ^= out->texels[k - PARTS];
    PT_UNROLLED_FOR (int i = 0; i < size / PLANE_SIZE; i++)
        PT_UNROLLED_FOR (int channel = 0; channel < 3; channel++)
            out->planes[channel][i] = plane_of(&out->texels[i * PARTS], channel);
#endif
}

// The bits that u and v have from their origins cancel out.
PT_INLINE vu texel_index(const source *of, texel_positions at) {
    return at.u ^ (at.v & -(uint32_t)patch_columns(of->kind));
}

// From those of each vector. For one texel, u becomes its index.
PT_INLINE texel_positions group_positions(const source *of, const texel_positions *each) {
#if PT_NARROW_PERMUTES
    if (of->group == 4)
        return (texel_positions){packed_bytes(texel_index(of, each[0]), texel_index(of, each[1]),
                                              texel_index(of, each[2]), texel_index(of, each[3])),
                                 each->v};
#endif
#if PT_PICKS_BYTES
    if (of->group == 2)
        return (texel_positions){(vu)low_halves(each[0].u, each[1].u),
                                 (vu)low_halves(each[0].v, each[1].v)};
#endif
    if (filter_for(of->use) == PT_FOUR_TEXELS) return each[0];
    return (texel_positions){texel_index(of, *each), each->v};
}

// The way from the first row that is picked to the second, in 32768ths.
PT_INLINE vu16 way_down(const source *of, vu16 v) {
    const vi16 down = (vi16)(v << (15 - PT_V_FRACTION_BITS)); // Negative below an odd row.
    return (vu16)(is_halved(of) ? down ^ down >> 15 : down & INT16_MAX);
}

// What blending gives for 16-bit lanes, for `light`.
PT_INLINE vu16 shaded(pt_sample_mode use, vu16 channel, vu16 light) {
    const vu16 product = multiply_rounded_i16(channel, light);
    return use == PT_BILINEAR_IN_LIGHT ? min_small_u16(product, 255 - (vu16){0}) : product;
}

// From the `size` texels that start at `first`.
PT_INLINE pt_texel_pairs pairs_at(const source *from, int first, int size, vi index) {
    const vu *texels = &from->texels[first / PT_LANES];
    return from->prepared
               ? (pt_texel_pairs){pick(texels, size, index),
                                  pick(&from->green_alpha[first / PT_LANES], size, index)}
               : paired(pick(texels, size, index), pick(texels, size, index + 1));
}

// Of the texel at u and v, where a row is 2^row_bits of v.
PT_INLINE vi index_of(pt_patch_kind kind, vu u, vu v, int row_bits) {
    const uint32_t columns = (uint32_t)patch_columns(kind);
    return (vi)merge_bits(columns - 1, u >> PT_U_FRACTION_BITS,
                          v >> (row_bits - __builtin_ctz(columns)));
}

// As `blended` takes them.
typedef struct blend_weights {
    vu16 across, down;
} blend_weights;

PT_INLINE vu blend_pairs(pt_sample_mode use, pt_texel_pairs one, pt_texel_pairs other,
                         blend_weights by, vu16 light) {
    const vu16 blue_red =
        shaded(use, blended(one.blue_red, other.blue_red, by.across, by.down), light);
    if (use == PT_GREY_LIGHT) return (vu)blue_red;
    const vu16 green =
        shaded(use, blended(one.green_alpha, other.green_alpha, by.across, by.down), light);
    return (vu)blue_red | (vu)(green << 8) | PT_OPAQUE;
}

PT_INLINE vu blend_one_vector(const source *from, texel_positions at, vu16 light) {
    const pt_patch_kind kind = from->kind;
    const bool halved = is_halved(from);
    const int size = patch_size(kind) >> halved, row_bits = PT_V_FRACTION_BITS + halved;
    const vi index = index_of(kind, at.u, at.v, row_bits);
    const pt_texel_pairs one =
        pairs_at(from, 0, size, halved ? index_of(kind, at.u, at.v + ROW, row_bits) : index);
    const pt_texel_pairs other = halved ? pairs_at(from, size, size, index)
                                        : pairs_at(from, 0, size, index + patch_columns(kind));
    const blend_weights weights = {pair_weights(at.u), way_down(from, low_half_twice(at.v))};
    return blend_pairs(from->use, one, other, weights, light);
}

#if PT_PICKS_BYTES
typedef uint8_t vu8 __attribute__((vector_size(sizeof(vu))));

PT_INLINE vu pick_from_planes(const vu *planes, int count, vu16 indices) {
    vu picked = {0};
    PT_UNROLLED_FOR (int i = 0; i < count; i++)
        picked ^= pick_bytes(planes[i], (vu)((vu8)indices - (uint8_t)(i * PLANE_SIZE)));
    return picked;
}

PT_INLINE void blend_two_vectors(const source *from, texel_positions at, vu16 light, vu *colors) {
    const bool halved = is_halved(from);
    const int planes = patch_size(from->kind) / PLANE_SIZE >> halved;
    const int row_bits = PT_V_FRACTION_BITS + halved;
    // A lane's two bytes are the indices of a texel and of its right-hand neighbour.
    const uint16_t per_row = (uint16_t)(patch_columns(from->kind) * 0x101);
    const vu16 u = (vu16)at.u, v = (vu16)at.v;
    const vu16 columns = (vu16)shuffled((vu)(u << (8 - PT_U_FRACTION_BITS)), 0x03030101) + 0x100;
    const vu16 indices = columns + multiply_low_u16(v >> row_bits, per_row);
    const vu16 one = halved ? columns + multiply_low_u16((v + ROW) >> row_bits, per_row) : indices;
    const vu16 other = halved ? indices : indices + per_row;
    const vu16 across = narrow_pair_weights(u), down = way_down(from, v);
    vu16 channels[3];
    PT_UNROLLED_FOR (int c = 0; c < 3; c++)
        channels[c] =
            shaded(from->use,
                   blended(pick_from_planes(from->planes[c], planes, one),
                           pick_from_planes(from->planes[c] + halved * planes, planes, other),
                           across, down),
                   light);
    PT_UNROLLED_FOR (int k = 0; k < 2; k++)
        colors[k] = from->use == PT_GREY_LIGHT
                        ? joined_halves(channels[0], channels[0], k)
                        : joined_halves(channels[0] | channels[1] << 8, channels[2] | 0xff00, k);
}
#endif

#if PT_NARROW_PERMUTES
PT_INLINE void pick_four_vectors(const source *from, vu indices, vu16 light, vu *colors) {
    vu channels[3];
    PT_UNROLLED_FOR (int c = 0; c < 3; c++)
        channels[c] =
            pick_from_planes(from->planes[c], patch_size(from->kind) / PLANE_SIZE, (vu16)indices);
    PT_UNROLLED_FOR (int half = 0; half < 2; half++) {
        vu16 wide[3];
        PT_UNROLLED_FOR (int c = 0; c < 3; c++)
            wide[c] = multiply_high_u16(high_bytes(channels[c], half), light);
        PT_UNROLLED_FOR (int k = 0; k < 2; k++)
            colors[2 * half + k] = interleaved(wide[0] | wide[1] << 8, wide[2] | 0xff00, k);
    }
}
#endif

// The colours of the group that starts at vector `k` of the pixels. With holes they keep their
// alpha, and are lit only if the patch is prepared.
PT_INLINE void colors_at(const source *from, texel_positions at, const pt_light *light,
                         const pt_pixels *grey, int k, vu colors[PT_LARGEST_GROUP]) {
    const bool is_in_light = from->use == PT_BILINEAR_IN_LIGHT;
#if PT_NARROW_PERMUTES
    if (from->group == 4) {
        pick_four_vectors(from, at.u, light->factor, colors);
        return;
    }
#endif
    if (filter_for(from->use) == PT_ONE_TEXEL) {
        colors[0] = pick(from->texels, patch_size(from->kind), (vi)at.u);
        if (from->use == PT_NEAREST && !from->prepared) colors[0] = lit(colors[0], light);
#if PT_PICKS_BYTES
    } else if (from->group == 2) {
        blend_two_vectors(from, at,
                          is_in_light ? low_halves(load_pixels(grey, k), load_pixels(grey, k + 1))
                                      : light->after_blending,
                          colors);
#endif
    } else {
        colors[0] = blend_one_vector(
            from, at, is_in_light ? (vu16)load_pixels(grey, k) : light->after_blending);
    }
}

PT_INLINE pt_light light_for(const pt_sampling *sampling, pt_sample_mode use) {
    // A luxel of 128 is full light, and the texel that it multiplies will be 127 times too large.
    return light_of(use == PT_GREY_LIGHT ? sampling->light * 256U / 127 : sampling->light);
}

PT_INLINE void write_colors(pt_sample_mode use, const pt_pixels *pixels, int k, vu colors) {
    store_pixels(pixels, k,
                 use == PT_LIGHT_MAP ? modulated(load_pixels(pixels, k), colors) : colors);
}
