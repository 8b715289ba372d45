// Finds each block's mip level from its corners, where a perspective map takes its extremes.
#include "engine/texturing/planner.h"

static const float ROUNDING_MARGIN = 0.125F;

// The texels of level 0 under each block.
typedef struct footprints {
    vf u_low, v_low, v_high;
    vi level;
    vf sides[2]; // Of the texture.
} footprints;

// A gradient for each lane.
typedef struct gradients {
    vf x, y, origin;
} gradients;

typedef struct mappings {
    gradients u, v, w;
    vf sides[2];
} mappings;

PT_INLINE vf values_at(gradients g, vu places) {
    return g.x * to_float((vi)(places & 0xffff)) + (g.y * to_float((vi)(places >> 16)) + g.origin);
}

PT_INLINE footprints measure(const pt_planner *p, const mappings *m, vu places, uint32_t first,
                             pt_plans *out) {
    const vf first_u = values_at(m->u, places), first_v = values_at(m->v, places);
    vf w = values_at(m->w, places);
    const vf fall =
        (abs_f(m->w.x) - m->w.x) * (p->last_x / 2) + (abs_f(m->w.y) - m->w.y) * (p->last_y / 2);
    const vi in_front = w > PT_HORIZON + fall * (1 + 0x1p-20F);
    // With this, a block that crosses the horizon reads the texture's origin, and stays finite.
    w = select_f(in_front, w, splat_f(1e20F));
    store_f(&out->u[first], first_u * p->u_unit);
    store_f(&out->v[first], first_v * p->v_unit);
    store_f(&out->w[first], w);
    vf u[4], v[4];
    PT_UNROLLED_FOR (int corner = 0; corner < 4; corner++) {
        const float dx = corner & 1 ? p->last_x : 0, dy = corner & 2 ? p->last_y : 0;
        const vf depth = 1 / (corner ? w + (m->w.x * dx + m->w.y * dy) : w);
        u[corner] = (corner ? first_u + (m->u.x * dx + m->u.y * dy) : first_u) * depth;
        v[corner] = (corner ? first_v + (m->v.x * dx + m->v.y * dy) : first_v) * depth;
    }
    const vf u_low = min_f(min_f(u[0], u[1]), min_f(u[2], u[3]));
    const vf u_high = max_f(max_f(u[0], u[1]), max_f(u[2], u[3]));
    const vf v_low = min_f(min_f(v[0], v[1]), min_f(v[2], v[3]));
    const vf v_high = max_f(max_f(v[0], v[1]), max_f(v[2], v[3]));
    // A block too far out for floats counts as large enough to bring it in range.
    const vf distance = (abs_f(u[0]) + abs_f(v[0])) * (PT_WIDEST_SPAN / PT_FARTHEST_TEXEL);
    const vf least_span = select_f(in_front, distance, splat_f(INFINITY));
    const vf span = max_f(max_f(u_high - u_low, v_high - v_low), least_span);
    return (footprints){u_low,
                        v_low,
                        v_high,
                        (vi)((vu)(span * (1 / PT_WIDEST_SPAN)) >> 23) - 126,
                        {m->sides[0], m->sides[1]}};
}

// `texture` is NULL for mixed blocks.
PT_INLINE void choose_patches(const pt_planner p, const pt_mipmap *texture, bool may_shrink,
                              const footprints *measured, uint32_t count, pt_plans *out) {
    const float lead = ROUNDING_MARGIN + p.half;
    uint32_t low_count = 0, square_count = 0, refused_count = 0;
    for (uint32_t first = 0; first < count; first += PT_LANES) {
        const footprints *f = &measured[first / PT_LANES];
        const vu numbers = (vu)lane_numbers() + first;
        const vi last_level = ((vi)max_f(f->sides[0], f->sides[1]) >> 23) - 127;
        const vi index = clamp_i(f->level, splat_i(0), last_level);
        uint32_t lanes = first_lanes(count - first);
        if (!may_shrink) {
            const uint32_t shrunken = lanes & less_bits_i(splat_i(0), index);
            refused_count = appended(out->refused.items, refused_count, shrunken, numbers);
            lanes &= ~shrunken;
        }
        pt_levels level = {.offset =
                               texture ? (vu)look_up_16(texture->level_offsets, index) : splat_u(0),
                           .last_patch = splat_i(texture ? texture->last_patch : INT32_MAX / 2)};
        if (!texture) store_i(&out->level[first], index);
        // A side of one texel reads the same anywhere, however far a block reaches along it.
        vf scales[2];
        PT_UNROLLED_FOR (int axis = 0; axis < 2; axis++) {
            const vf side =
                max_f(floor_f(f->sides[axis] * (vf)((127 - (vu)index) << 23)), splat_f(1));
            level.texels[axis] = side;
            level.inverse[axis] = 1 / side;
            scales[axis] = select_f(side > 1, side / f->sides[axis], splat_f(0x1p-40F));
        }
        const vf u_scale = scales[0], v_scale = scales[1];
        store_f(&out->u_scale[first], u_scale);
        store_f(&out->v_per_u_scale[first], v_scale / u_scale);
        const vf left = floor_f(f->u_low * u_scale - lead),
                 top = floor_f(f->v_low * v_scale - lead);
        place_patches(&p, left, top, &level, splat_f(p.v_unit), first, out);
        const uint32_t low = under(f->v_high * v_scale + lead - top, 4);
        low_count = appended(out->lists[PT_LOW].items, low_count, lanes & low, numbers);
        square_count = appended(out->lists[PT_SQUARE].items, square_count, lanes & ~low, numbers);
    }
    out->lists[PT_LOW].count = low_count;
    out->lists[PT_SQUARE].count = square_count;
    out->refused.count = refused_count;
}

PT_INLINE gradients spread(pt_gradient g) {
    return (gradients){splat_f(g.x), splat_f(g.y), splat_f(g.origin)};
}

void pt_plan_blocks(const pt_sampling *sampling, pt_filter filter, const uint32_t *places,
                    uint32_t count, pt_plans *out) {
    const pt_planner p = planner_for(sampling, filter, PT_BLOCK, PT_BLOCK);
    const mappings shared = {
        spread(p.u),
        spread(p.v),
        spread(p.w),
        {splat_f((float)sampling->texture->width), splat_f((float)sampling->texture->height)}};
    footprints measured[PT_BATCH / PT_LANES];
    for (uint32_t first = 0; first < count; first += PT_LANES)
        measured[first / PT_LANES] = measure(&p, &shared, load_u(&places[first]), first, out);
    choose_patches(p, sampling->texture, sampling->mip_mapped, measured, count, out);
}

// The owners of a vector of blocks are within a vector's length of the first.
PT_INLINE gradients of_owners(const struct pt_gradient_table *table, uint32_t first, vi offsets) {
    return (gradients){(vf)look_up_few(&table->x[first], offsets),
                       (vf)look_up_few(&table->y[first], offsets),
                       (vf)look_up_few(&table->origin[first], offsets)};
}

void pt_plan_mixed_blocks(const pt_block_polygons *polygons, pt_filter filter,
                          const uint32_t *places, uint32_t count, pt_plans *out) {
    const pt_planner p = planner_for(&(pt_sampling){0}, filter, PT_BLOCK, PT_BLOCK);
    footprints measured[PT_BATCH / PT_LANES];
    for (uint32_t first = 0; first < count; first += PT_LANES) {
        const uint32_t owner = polygons->owners[first];
        const vi offsets = (vi)(load_u(&polygons->owners[first]) - owner) & (PT_LANES - 1);
        const mappings own = {of_owners(&polygons->gradients[0], owner, offsets),
                              of_owners(&polygons->gradients[1], owner, offsets),
                              of_owners(&polygons->gradients[2], owner, offsets),
                              {(vf)look_up_few(&polygons->sides[0][owner], offsets),
                               (vf)look_up_few(&polygons->sides[1][owner], offsets)}};
        measured[first / PT_LANES] = measure(&p, &own, load_u(&places[first]), first, out);
    }
    choose_patches(p, NULL, true, measured, count, out);
}
