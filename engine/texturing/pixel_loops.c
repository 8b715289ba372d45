// Texturing without gathers: a shape's patch is loaded by rows, and each pixel picks from it with a
// permute.
#include "engine/texturing/pixel_loops.h"

#include "engine/raster/color.h"

// A gradient's value at each pixel of a shape, less its value at the corner.
typedef struct pt_steps {
    vf parts[PT_STRIP_VECTORS];
} pt_steps;

// The result is in `unit`s, a power of two.
PT_INLINE void set_steps(pt_steps *steps, float per_x, float per_y, float unit, pt_shape shape) {
    PT_UNROLLED_FOR (int k = 0; k < vectors_in(shape); k++) {
        const vi pixel = lane_numbers() + k * PT_LANES;
        steps->parts[k] = per_x * (to_float(pixel % (int32_t)shape) * unit) +
                          per_y * (to_float(pixel / (int32_t)shape) * unit);
    }
}

typedef struct steps {
    pt_steps u, v, w;
} steps;

// Where a vector's pixels fall in their patch.
typedef struct texel_positions {
    vu u, v;
} texel_positions;

// A shape's plan is read once, before stores that the compiler must assume to change it.
typedef struct depth_plan {
    float scale, w;
} depth_plan;

typedef struct position_plan {
    float u, v, v_per_u_scale;
    uint32_t u_origin, v_origin;
} position_plan;

PT_INLINE depth_plan depth_plan_of(const pt_plans *plans, uint32_t i) {
    return (depth_plan){plans->u_scale[i], plans->w[i]};
}

PT_INLINE position_plan position_plan_of(const pt_plans *plans, pt_shape shape, uint32_t i) {
    return (position_plan){plans->u[i], plans->v[i],
                           shape == PT_BLOCK ? plans->v_per_u_scale[i] : 1, plans->u_origin[i],
                           plans->v_origin[i]};
}

PT_INLINE vf depths_of(depth_plan plan, const steps *step, int k) {
    return plan.scale / (plan.w + step->w.parts[k]);
}

PT_INLINE texel_positions positions_of(position_plan plan, const steps *step, int k, vf depths) {
    const vf u = plan.u + step->u.parts[k], v = plan.v + step->v.parts[k];
    return (texel_positions){floor_from(u, depths, plan.u_origin),
                             floor_from(v * plan.v_per_u_scale, depths, plan.v_origin)};
}

// The mask bits of the opaque pixels of a shape's vector.
PT_INLINE uint64_t opaque_bits(vu texels, pt_shape shape, int k) {
    const uint64_t bits = (uint64_t)opaque_lanes(texels) << k * PT_LANES;
    if (shape == PT_STRIP) return bits;
    return (bits & 0xf) | (bits & 0xf0) << 12 | (bits & 0xf00) << 24 | (bits & 0xf000) << 36;
}

// A shape's texels. Where it has no more of them than pixels, work on them is done here, once.
typedef struct source {
    vu texels[PT_PATCH_VECTORS];      // Lit, or the blue and red halves of pairs, if `prepared`.
    vu green_alpha[PT_PATCH_VECTORS]; // The other halves.
    bool prepared;
} source;

// Of two rows that meet, one is even and one odd. A larger patch for blending has its even rows
// first, so that each pick is from half of it.
PT_INLINE bool is_halved(pt_patch_kind kind, pt_sample_mode use) {
    return filter_for(use) == PT_FOUR_TEXELS && patch_size(kind) > patch_size(PT_TINY);
}

PT_INLINE vu load_part(const uint32_t *corner, ptrdiff_t pitch, pt_patch_kind kind,
                       pt_sample_mode use, int k) {
    const int columns = patch_columns(kind), half = patch_size(kind) / PT_LANES / 2;
    if (!is_halved(kind, use)) return load_patch_part(corner, pitch, columns, k);
    return load_patch_part(corner + k / half * pitch, 2 * pitch, columns, k % half);
}

PT_INLINE void load_source(source *out, const uint32_t *corner, ptrdiff_t pitch, pt_patch_kind kind,
                           pt_sample_mode use, const pt_light *light) {
    PT_UNROLLED_FOR (int k = 0; k < patch_size(kind) / PT_LANES; k++) {
        const vu part = load_part(corner, pitch, kind, use, k);
        if (out->prepared && filter_for(use) == PT_FOUR_TEXELS) {
            const pt_texel_pairs pairs = paired(part, load_part(corner + 1, pitch, kind, use, k));
            out->texels[k] = pairs.blue_red;
            out->green_alpha[k] = pairs.green_alpha;
        } else {
            out->texels[k] = out->prepared ? lit(part, light) : part;
        }
    }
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

PT_INLINE texel_positions indexed(texel_positions at, pt_patch_kind kind, pt_sample_mode use) {
    if (filter_for(use) == PT_ONE_TEXEL)
        at.u = merge_bits((uint32_t)patch_columns(kind) - 1, at.u, at.v);
    return at;
}

PT_INLINE vu texels_at(const source *from, pt_patch_kind kind, pt_sample_mode use,
                       texel_positions at, const pt_light *light) {
    enum { ROW = 1 << PT_V_FRACTION_BITS };
    const int size = patch_size(kind);
    if (filter_for(use) == PT_ONE_TEXEL) return pick(from->texels, size, (vi)at.u);
    const vi16 down = (vi16)low_half_twice(at.v); // Negative below an odd row.
    if (!is_halved(kind, use)) {
        const vi index = index_of(kind, at.u, at.v, PT_V_FRACTION_BITS);
        return blended(pairs_at(from, 0, size, index),
                       pairs_at(from, 0, size, index + patch_columns(kind)), at.u,
                       (vu16)down & (ROW - 1), light);
    }
    const vi even = index_of(kind, at.u, at.v + ROW, PT_V_FRACTION_BITS + 1),
             odd = index_of(kind, at.u, at.v, PT_V_FRACTION_BITS + 1);
    return blended(pairs_at(from, 0, size / 2, even), pairs_at(from, size / 2, size / 2, odd), at.u,
                   (vu16)(down ^ down >> 15), light);
}

PT_INLINE void set_all_steps(steps *out, const pt_sampling *s, pt_filter filter, pt_shape shape,
                             pt_patch_kind kind) {
    set_steps(&out->u, s->u.x, s->u.y, u_unit(filter), shape);
    set_steps(&out->v, s->v.x, s->v.y, v_unit(filter, kind), shape);
    set_steps(&out->w, s->w.x, s->w.y, 1, shape);
}

// The divisions are slow to finish, so each shape's are started while the one before is coloured.
PT_INLINE void sample_shapes(const pt_batch *from, pt_sample_mode use, pt_shape shape,
                             pt_patch_kind kind) {
    const pt_shape_list *list = &from->plans->lists[kind];
    const uint32_t count = list->count;
    if (!count) return;
    const pt_batch b = *from;
    const pt_image frame = *b.frame;
    const uint32_t *texels = b.sampling->texture->texels;
    const ptrdiff_t pitch = b.sampling->texture->pitch;
    const pt_light light = light_of(use == PT_LIGHT_MAP ? PT_FULL_LIGHT : b.sampling->light);
    const int vectors = vectors_in(shape);
    steps step;
    set_all_steps(&step, b.sampling, filter_for(use), shape, kind);
    const bool cuts = has_holes(use);
    source patch;
    patch.prepared = !cuts && shape == PT_STRIP && kind != PT_LARGE;
    const size_t rows_ahead = use == PT_HOLES || use == PT_LIGHT_MAP ? 0 : shape / PT_BLOCK;

    texel_positions at[PT_STRIP_VECTORS];
    vf depths[PT_STRIP_VECTORS];
    uint32_t i = list->items[0], next = list->items[count > 1];
    PT_UNROLLED_FOR (int k = 0; k < vectors; k++) {
        at[k] = indexed(positions_of(position_plan_of(b.plans, shape, i), &step, k,
                                     depths_of(depth_plan_of(b.plans, i), &step, k)),
                        kind, use);
        depths[k] = depths_of(depth_plan_of(b.plans, next), &step, k);
    }
    for (uint32_t j = 0; j < count; j++) {
        const uint32_t after = list->items[j + 2 < count ? j + 2 : 0], place = b.places[i];
        uint64_t *mask = &b.masks[shape == PT_BLOCK ? b.strips[i] : i], opaque = 0;
        const uint32_t shift = shape == PT_BLOCK ? place % PT_STRIP : 0;
        const pt_pixels pixels =
            use == PT_HOLES ? (pt_pixels){0} : pixels_at(&frame, place, *mask >> shift, shape);
        if (rows_ahead) fetch_below(&frame, pixels.corner, place, shift / PT_BLOCK, rows_ahead);
        const position_plan next_plan = position_plan_of(b.plans, shape, next);
        const depth_plan after_plan = depth_plan_of(b.plans, after);
        load_source(&patch, texels + b.plans->patch[i], pitch, kind, use, &light);
        PT_UNROLLED_FOR (int k = 0; k < vectors; k++) {
            vu color = texels_at(&patch, kind, use, at[k], &light);
            at[k] = indexed(positions_of(next_plan, &step, k, depths[k]), kind, use);
            depths[k] = depths_of(after_plan, &step, k);
            if (cuts) opaque |= opaque_bits(color, shape, k);
            if (use == PT_HOLES) continue;
            pt_pixels solid = pixels;
            if (cuts) solid.mask &= opaque;
            if (filter_for(use) == PT_ONE_TEXEL && !patch.prepared) color = lit(color, &light);
            if (use == PT_LIGHT_MAP) color = modulated(load_pixels(&pixels, k), color);
            store_pixels(&solid, k, color);
        }
        if (cuts) *mask &= ~((shape == PT_BLOCK ? PT_BLOCK_MASK & ~opaque : ~opaque) << shift);
        i = next;
        next = after;
    }
}

PT_INLINE void sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape) {
    if (shape == PT_STRIP) sample_shapes(shapes, use, shape, PT_TINY);
    sample_shapes(shapes, use, shape, PT_LOW);
    sample_shapes(shapes, use, shape, PT_SQUARE);
    if (shape == PT_STRIP) sample_shapes(shapes, use, shape, PT_WIDE);
    if (shape == PT_STRIP && has_kind(filter_for(use), PT_LARGE))
        sample_shapes(shapes, use, shape, PT_LARGE);
}

// Each block has its own polygon's gradients and light.
PT_INLINE void sample_mixed(const pt_batch *from, const pt_block_polygons *polygons,
                            pt_sample_mode use, pt_patch_kind kind) {
    enum { AHEAD = 6 };
    const pt_batch b = *from;
    const pt_shape_list *list = &b.plans->lists[kind];
    const pt_image frame = *b.frame;
    const uint32_t *texels = b.sampling->texture->texels;
    const ptrdiff_t pitch = b.sampling->texture->pitch;
    const struct pt_gradient_table *g = polygons->gradients;
    for (uint32_t j = 0, count = list->count; j < count; j++) {
        const uint32_t i = list->items[j], own = polygons->owners[i], place = b.places[i];
        const uint32_t later = list->items[j + AHEAD < count ? j + AHEAD : j];
        PT_UNROLLED_FOR (int row = 0; row < patch_rows(kind); row++)
            __builtin_prefetch(texels + b.plans->patch[later] + row * pitch + 3);
        if (use != PT_HOLES) fetch_strip(&frame, b.places[later]);
        const pt_sampling slopes = {.u = {g[0].x[own], g[0].y[own]},
                                    .v = {g[1].x[own], g[1].y[own]},
                                    .w = {g[2].x[own], g[2].y[own]}};
        steps step;
        set_all_steps(&step, &slopes, filter_for(use), PT_BLOCK, kind);
        const pt_light light = light_from(&polygons->lights[own]);
        const position_plan position = position_plan_of(b.plans, PT_BLOCK, i);
        const depth_plan depth = depth_plan_of(b.plans, i);
        uint64_t *mask = &b.masks[b.strips[i]], opaque = 0;
        const pt_pixels pixels =
            use == PT_HOLES ? (pt_pixels){0}
                            : pixels_at(&frame, place, *mask >> place % PT_STRIP, PT_BLOCK);
        source patch;
        patch.prepared = false;
        load_source(&patch, texels + b.plans->patch[i], pitch, kind, use, &light);
        PT_UNROLLED_FOR (int k = 0; k < vectors_in(PT_BLOCK); k++) {
            const texel_positions at = positions_of(position, &step, k, depths_of(depth, &step, k));
            const vu color = texels_at(&patch, kind, use, indexed(at, kind, use), &light);
            if (use == PT_HOLES)
                opaque |= opaque_bits(color, PT_BLOCK, k);
            else
                store_pixels(&pixels, k, use == PT_NEAREST ? lit(color, &light) : color);
        }
        if (use == PT_HOLES) *mask &= ~((PT_BLOCK_MASK & ~opaque) << place % PT_STRIP);
    }
}

#define DEFINE_MIXED_LOOP(name, use)                                                               \
    __attribute__((noinline)) static void name##_mixed(const pt_batch *blocks,                     \
                                                       const pt_block_polygons *polygons) {        \
        sample_mixed(blocks, polygons, use, PT_LOW);                                               \
        sample_mixed(blocks, polygons, use, PT_SQUARE);                                            \
    }
DEFINE_MIXED_LOOP(nearest, PT_NEAREST)
DEFINE_MIXED_LOOP(bilinear, PT_BILINEAR)
DEFINE_MIXED_LOOP(holes, PT_HOLES)

#define DEFINE_LOOPS(name, use)                                                                    \
    __attribute__((noinline)) static void name##_strips(const pt_batch *shapes) {                  \
        sample_batch(shapes, use, PT_STRIP);                                                       \
    }                                                                                              \
    __attribute__((noinline)) static void name##_blocks(const pt_batch *shapes) {                  \
        sample_batch(shapes, use, PT_BLOCK);                                                       \
    }
DEFINE_LOOPS(nearest, PT_NEAREST)
DEFINE_LOOPS(bilinear, PT_BILINEAR)
DEFINE_LOOPS(light_map, PT_LIGHT_MAP)
DEFINE_LOOPS(holes, PT_HOLES)
DEFINE_LOOPS(with_holes, PT_NEAREST_WITH_HOLES)

// While floats round down, one multiply-add finds a pixel's texel. Compilers move arithmetic across
// a change of rounding, but not out of a function that they may not inline.
void pt_sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape) {
    static void (*const loops[][2])(const pt_batch *) = {
        [PT_NEAREST] = {nearest_blocks, nearest_strips},
        [PT_BILINEAR] = {bilinear_blocks, bilinear_strips},
        [PT_LIGHT_MAP] = {light_map_blocks, light_map_strips},
        [PT_HOLES] = {holes_blocks, holes_strips},
        [PT_NEAREST_WITH_HOLES] = {with_holes_blocks, with_holes_strips},
    };
    round_floats_down();
    loops[use][shape == PT_STRIP](shapes);
    round_floats_to_nearest();
}

void pt_sample_mixed_blocks(const pt_batch *blocks, const pt_block_polygons *polygons,
                            pt_sample_mode use) {
    round_floats_down();
    (use == PT_NEAREST    ? nearest_mixed
     : use == PT_BILINEAR ? bilinear_mixed
                          : holes_mixed)(blocks, polygons);
    round_floats_to_nearest();
}
