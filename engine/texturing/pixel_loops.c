// Texturing without gathers: a shape's patch is loaded by rows, and each pixel picks from it with a
// permute.
#include "engine/texturing/picking.h"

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

PT_INLINE void find_depths(depth_plan plan, const steps *step, int first, int count, vf *depths) {
    PT_UNROLLED_FOR (int k = first; k < first + count; k++)
        depths[k] = plan.scale / (plan.w + step->w.parts[k]);
}

// Of the group that starts at vector `k`. `depths` are those of the whole shape.
PT_INLINE texel_positions positions_of(const source *patch, position_plan plan, const steps *step,
                                       int k, const vf *depths) {
    texel_positions each[PT_LARGEST_GROUP];
    PT_UNROLLED_FOR (int i = 0; i < patch->group; i++) {
        const vf u = plan.u + step->u.parts[k + i], v = plan.v + step->v.parts[k + i];
        each[i] =
            (texel_positions){floor_from(u, depths[k + i], plan.u_origin),
                              floor_from(v * plan.v_per_u_scale, depths[k + i], plan.v_origin)};
    }
    return group_positions(patch, each);
}

// The mask bits of the opaque pixels of a shape's vector.
PT_INLINE uint64_t opaque_bits(vu texels, pt_shape shape, int k) {
    const uint64_t bits = (uint64_t)opaque_lanes(texels) << k * PT_LANES;
    if (shape == PT_STRIP) return bits;
    return (bits & 0xf) | (bits & 0xf0) << 12 | (bits & 0xf00) << 24 | (bits & 0xf000) << 36;
}

PT_INLINE void set_all_steps(steps *out, const pt_sampling *s, pt_filter filter, pt_shape shape,
                             pt_patch_kind kind) {
    set_steps(&out->u, s->u.x, s->u.y, u_unit(filter), shape);
    set_steps(&out->v, s->v.x, s->v.y, v_unit(filter, kind), shape);
    set_steps(&out->w, s->w.x, s->w.y, 1, shape);
}

// Colours the group that starts at vector `k`, and adds its opaque pixels to `opaque`.
PT_INLINE void draw_group(const source *patch, texel_positions at, const pt_light *light,
                          pt_pixels pixels, const pt_pixels *grey, int k, uint64_t *opaque) {
    vu colors[PT_LARGEST_GROUP];
    colors_at(patch, at, light, grey, k, colors);
    if (has_holes(patch->use)) {
        pixels.mask &= *opaque |= opaque_bits(colors[0], pixels.shape, k);
        colors[0] = patch->prepared ? colors[0] | PT_OPAQUE : lit(colors[0], light);
    }
    if (patch->use == PT_HOLES) return;
    PT_UNROLLED_FOR (int i = 0; i < patch->group; i++)
        write_colors(patch->use, patch->use == PT_GREY_LIGHT ? grey : &pixels, k + i, colors[i]);
}

// Texels are fetched this many shapes ahead: the frame passes through the caches and evicts them.
PT_INLINE uint32_t shapes_ahead(pt_shape shape) { return shape == PT_STRIP ? 20 : 40; }

PT_INLINE void fetch_patch(const uint32_t *corner, pt_patch_kind kind) {
    PT_UNROLLED_FOR (int row = 0; row < patch_rows(kind); row++) {
        __builtin_prefetch(corner + row * PT_PITCH);
        __builtin_prefetch(corner + row * PT_PITCH + patch_columns(kind) - 1);
    }
}

// Fetches for the first shapes of a list.
PT_INLINE void start_fetching(const pt_batch *b, pt_shape shape, pt_patch_kind kind) {
    const pt_mipmap *texture = b->sampling->texture;
    const pt_shape_list *list = &b->plans->lists[kind];
    for (uint32_t j = 0; j < list->count && j < shapes_ahead(shape); j++) {
        fetch_patch(texture->texels + b->plans->patch[list->items[j]], kind);
    }
}

// The divisions are slow to finish, so each shape's pixels are placed while the one before is
// coloured. Where colouring is more than a pick, it pays to divide yet another shape earlier.
PT_INLINE void sample_shapes(const pt_batch *from, pt_sample_mode use, pt_shape shape,
                             pt_patch_kind kind) {
    const pt_shape_list *list = &from->plans->lists[kind];
    const uint32_t count = list->count;
    if (!count) return;
    const pt_batch b = *from;
    start_fetching(&b, shape, kind);
    const pt_image frame = *b.frame;
    const uint32_t *texels = b.sampling->texture->texels;
    const pt_light light = light_for(b.sampling, use);
    const int vectors = vectors_in(shape), group = group_size(use, shape, kind);
    steps step;
    set_all_steps(&step, b.sampling, filter_for(use), shape, kind);
    source patch;
    start_source(&patch, use, shape, kind);
    const bool is_first_to_store = use != PT_HOLES && use != PT_LIGHT_MAP && use != PT_GREY_LIGHT;
    const bool divides_earlier = use != PT_NEAREST;

    texel_positions at[PT_STRIP_VECTORS];
    vf depths[PT_STRIP_VECTORS];
    uint32_t i = list->items[0], next = list->items[count > 1];
    PT_UNROLLED_FOR (int k = 0; k < vectors; k += group) {
        find_depths(depth_plan_of(b.plans, i), &step, k, group, depths);
        at[k] = positions_of(&patch, position_plan_of(b.plans, shape, i), &step, k, depths);
        if (divides_earlier) find_depths(depth_plan_of(b.plans, next), &step, k, group, depths);
    }
    for (uint32_t j = 0; j < count; j++) {
        if (j + shapes_ahead(shape) < count) {
            const uint32_t later = list->items[j + shapes_ahead(shape)];
            fetch_patch(texels + b.plans->patch[later], kind);
        }
        const uint32_t after = list->items[j + 2 < count ? j + 2 : 0], place = b.places[i];
        const uint32_t strip = shape == PT_BLOCK ? b.strips[i] : i;
        const pt_pixels grey = has_grey_light(use) ? light_pixels(&b, strip, place, shape)
                                                   : (pt_pixels){.shape = shape};
        uint64_t *mask = &b.masks[strip], opaque = 0;
        const uint32_t shift = shape == PT_BLOCK ? place % PT_STRIP : 0;
        const pt_pixels pixels = use == PT_HOLES ? (pt_pixels){.shape = shape}
                                                 : pixels_at(&frame, place, *mask >> shift, shape);
        if (is_first_to_store)
            fetch_below(&frame, pixels.corner, place, shift / PT_BLOCK, shape / PT_BLOCK);
        const position_plan next_plan = position_plan_of(b.plans, shape, next);
        const depth_plan divided = depth_plan_of(b.plans, divides_earlier ? after : next);
        load_source(&patch, texels + b.plans->patch[i], &light);
        PT_UNROLLED_FOR (int k = 0; k < vectors; k += group) {
            const texel_positions own = at[k];
            if (!divides_earlier) find_depths(divided, &step, k, group, depths);
            at[k] = positions_of(&patch, next_plan, &step, k, depths);
            if (divides_earlier) find_depths(divided, &step, k, group, depths);
            draw_group(&patch, own, &light, pixels, &grey, k, &opaque);
        }
        if (has_holes(use))
            *mask &= ~((shape == PT_BLOCK ? PT_BLOCK_MASK & ~opaque : ~opaque) << shift);
        i = next;
        next = after;
    }
}

PT_INLINE void sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape) {
    if (shape == PT_STRIP) sample_shapes(shapes, use, shape, PT_TINY);
    sample_shapes(shapes, use, shape, PT_LOW);
    sample_shapes(shapes, use, shape, PT_SQUARE);
    if (shape == PT_STRIP) sample_shapes(shapes, use, shape, PT_WIDE);
    if (shape == PT_STRIP) sample_shapes(shapes, use, shape, PT_LARGE);
}

PT_INLINE const uint32_t *fetch_mixed(const pt_block_queue *queue, const pt_plans *plans,
                                      uint32_t i, pt_patch_kind kind) {
    const pt_mipmap *texture = queue->polygons.textures[queue->polygons.owners[i]];
    const int32_t offset = texture->level_offsets[plans->level[i]] + plans->patch[i];
    const uint32_t *corner = texture->texels + lesser_int(offset, texture->last_patch);
    fetch_patch(corner, kind);
    return corner;
}

// Each block has its own polygon's texture, gradients and light.
PT_INLINE void sample_mixed(const pt_block_queue *queue, const pt_plans *plans, pt_sample_mode use,
                            pt_patch_kind kind) {
    enum { AHEAD = 6 };
    const pt_block_polygons *polygons = &queue->polygons;
    const pt_shape_list *list = &plans->lists[kind];
    const pt_image frame = queue->frame;
    const struct pt_gradient_table *g = polygons->gradients;
    const int group = group_size(use, PT_BLOCK, kind);
    const uint32_t count = list->count, lead = shapes_ahead(PT_BLOCK);
    const uint32_t *patches[PT_BATCH];
    for (uint32_t j = 0; j < count && j < lead; j++)
        patches[j] = fetch_mixed(queue, plans, list->items[j], kind);
    for (uint32_t j = 0; j < count; j++) {
        const uint32_t i = list->items[j], own = polygons->owners[i], place = queue->places[i];
        if (j + lead < count)
            patches[j + lead] = fetch_mixed(queue, plans, list->items[j + lead], kind);
        if (use != PT_HOLES)
            fetch_strip(&frame, queue->places[list->items[j + AHEAD < count ? j + AHEAD : j]]);
        const pt_sampling slopes = {.u = {g[0].x[own], g[0].y[own], 0},
                                    .v = {g[1].x[own], g[1].y[own], 0},
                                    .w = {g[2].x[own], g[2].y[own], 0}};
        steps step;
        set_all_steps(&step, &slopes, filter_for(use), PT_BLOCK, kind);
        const pt_light light = light_from(&polygons->lights[own]);
        const position_plan position = position_plan_of(plans, PT_BLOCK, i);
        const depth_plan depth = depth_plan_of(plans, i);
        const uint64_t cover = queue->covers[i];
        uint64_t opaque = 0;
        const pt_pixels pixels =
            use == PT_HOLES
                ? (pt_pixels){.shape = PT_BLOCK}
                : pixels_at(&frame, place, (cover | cover << 24) & PT_BLOCK_MASK, PT_BLOCK);
        source patch;
        start_source(&patch, use, PT_BLOCK, kind);
        load_source(&patch, patches[j], &light);
        vf depths[PT_STRIP_VECTORS];
        PT_UNROLLED_FOR (int k = 0; k < vectors_in(PT_BLOCK); k += group) {
            find_depths(depth, &step, k, group, depths);
            draw_group(&patch, positions_of(&patch, position, &step, k, depths), &light, pixels,
                       &pixels, k, &opaque);
        }
        if (use == PT_HOLES)
            queue->source.masks[queue->strips[i]] &=
                ~((PT_BLOCK_MASK & ~opaque) << place % PT_STRIP);
    }
}

#define DEFINE_MIXED_LOOP(name, use)                                                               \
    __attribute__((noinline)) static void name##_mixed(const pt_block_queue *queue,                \
                                                       const pt_plans *plans) {                    \
        sample_mixed(queue, plans, use, PT_LOW);                                                   \
        sample_mixed(queue, plans, use, PT_SQUARE);                                                \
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
DEFINE_LOOPS(grey_light, PT_GREY_LIGHT)
DEFINE_LOOPS(in_light, PT_BILINEAR_IN_LIGHT)
DEFINE_LOOPS(holes, PT_HOLES)
DEFINE_LOOPS(with_holes, PT_NEAREST_WITH_HOLES)

// While floats round down, one multiply-add finds a pixel's texel. Compilers move arithmetic across
// a change of rounding, but not out of a function that they may not inline.
void pt_sample_batch(const pt_batch *shapes, pt_sample_mode use, pt_shape shape) {
    static void (*const loops[][2])(const pt_batch *) = {
        [PT_NEAREST] = {nearest_blocks, nearest_strips},
        [PT_BILINEAR] = {bilinear_blocks, bilinear_strips},
        [PT_LIGHT_MAP] = {light_map_blocks, light_map_strips},
        [PT_GREY_LIGHT] = {grey_light_blocks, grey_light_strips},
        [PT_BILINEAR_IN_LIGHT] = {in_light_blocks, in_light_strips},
        [PT_HOLES] = {holes_blocks, holes_strips},
        [PT_NEAREST_WITH_HOLES] = {with_holes_blocks, with_holes_strips},
    };
    round_floats_down();
    loops[use][shape == PT_STRIP](shapes);
    round_floats_to_nearest();
}

void pt_sample_mixed_blocks(const pt_block_queue *queue, const pt_plans *plans) {
    const pt_sample_mode use = queue->use;
    round_floats_down();
    (use == PT_NEAREST    ? nearest_mixed
     : use == PT_BILINEAR ? bilinear_mixed
                          : holes_mixed)(queue, plans);
    round_floats_to_nearest();
}
