// Plans where each shape's texels come from, for a vector of shapes at a time.
//
// The texels that a shape reads must lie in a small patch. A block takes the finest mip level at
// which they span less than 5.75 each way. A strip is sampled whole if all its blocks would take
// the same level, and it fits a patch. All of this depends on position alone.
#pragma once

#include "engine/raster/color.h"
#include "engine/texturing/sampler.h"

typedef enum pt_filter { PT_ONE_TEXEL, PT_FOUR_TEXELS } pt_filter;

// Smaller patches are cheaper to load, to light and to pick from. Blocks use only LOW and SQUARE.
typedef enum pt_patch_kind {
    PT_TINY,
    PT_LOW,
    PT_SQUARE,
    PT_WIDE,
    PT_LARGE,
    PT_PATCH_KINDS
} pt_patch_kind;
PT_INLINE int patch_columns(pt_patch_kind kind) {
    return kind == PT_TINY ? 4 : kind >= PT_WIDE ? 16 : 8;
}
PT_INLINE int patch_rows(pt_patch_kind kind) {
    return kind == PT_SQUARE || kind == PT_LARGE ? 8 : 4;
}

PT_INLINE int patch_size(pt_patch_kind kind) { return patch_columns(kind) * patch_rows(kind); }

// What a texel measures in the units of u and v: the fractions that blending takes, or else just
// what lets the two merge into an index of the patch.
enum { PT_U_FRACTION_BITS = 7, PT_V_FRACTION_BITS = 12 };
PT_INLINE float u_unit(pt_filter filter) {
    return filter == PT_FOUR_TEXELS ? 1 << PT_U_FRACTION_BITS : 1;
}
PT_INLINE float v_unit(pt_filter filter, pt_patch_kind kind) {
    return (float)(filter == PT_FOUR_TEXELS ? 1 << PT_V_FRACTION_BITS : patch_columns(kind));
}

enum { PT_BATCH = 256 }; // Any more would take more stack than portaltile.h asks for.

typedef struct pt_shape_list {
    uint32_t count;
    uint32_t items[PT_BATCH + PT_LANES];
} pt_shape_list;

// What the pixel loops need to know of a batch of shapes.
typedef struct pt_plans {
    _Alignas(PT_CACHE_LINE) float u[PT_BATCH], v[PT_BATCH], w[PT_BATCH]; // At the first pixel.
    float u_scale[PT_BATCH], v_per_u_scale[PT_BATCH]; // To the level; a strip has only the first.
    uint32_t u_origin[PT_BATCH], v_origin[PT_BATCH];  // Of the patch, as floor_from takes them.
    int32_t patch[PT_BATCH]; // In the texture; for mixed blocks, in their level.
    int32_t level[PT_BATCH]; // Only of mixed blocks.
    pt_shape_list lists[PT_PATCH_KINDS];
    pt_shape_list refused; // Of blocks.
} pt_plans;

// The blocks of a batch of strips that could not be sampled whole.
typedef struct pt_block_list {
    uint32_t count;
    uint32_t places[4 * PT_BATCH + PT_LANES], strips[4 * PT_BATCH + PT_LANES];
} pt_block_list;

// The polygons of a batch whose blocks come from several. Each has a block, and they come in order.
typedef struct pt_block_polygons {
    uint32_t owners[PT_BATCH + PT_LANES]; // Of each block.
    struct pt_gradient_table {
        float x[PT_BATCH + 16], y[PT_BATCH + 16], origin[PT_BATCH + 16];
    } gradients[3];                // Of u, v and w.
    float sides[2][PT_BATCH + 16]; // Of the texture.
    const pt_mipmap *textures[PT_BATCH];
    pt_light_words lights[PT_BATCH];
} pt_block_polygons;

#define pt_plan_mixed_blocks PT_KERNEL(pt_plan_mixed_blocks)
void pt_plan_mixed_blocks(const pt_block_polygons *polygons, pt_filter filter,
                          const uint32_t *places, uint32_t count, pt_plans *out);

// Plans up to PT_BATCH strips, and lists the blocks that remain.
#define pt_plan_strips PT_KERNEL(pt_plan_strips)
void pt_plan_strips(const pt_sampling *sampling, pt_filter filter, pt_strips strips, pt_plans *out,
                    pt_block_list *blocks);

// Lists all the blocks of up to PT_BATCH strips.
#define pt_split_strips PT_KERNEL(pt_split_strips)
void pt_split_strips(pt_strips strips, pt_block_list *blocks);

// Plans up to PT_BATCH blocks. Without mip maps a shrunken block fits no patch, and is listed in
// `out->refused`.
#define pt_plan_blocks PT_KERNEL(pt_plan_blocks)
void pt_plan_blocks(const pt_sampling *sampling, pt_filter filter, const uint32_t *places,
                    uint32_t count, pt_plans *out);
