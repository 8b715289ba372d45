// Finds the strips whose blocks all have the same mip level, and whose texels fit one patch.
//
// Between two pixels a coordinate changes by (slopes . offset) * w / (w1 * w2), with the slopes and
// the w of any point in line with them. So the slopes at a strip's centre bound all of its blocks.
// The steps are loops of their own because one long chain would leave the processor waiting.
#include "engine/texturing/planner.h"

// Within this many texels of the origin, rounding moves a pixel by less than the margin.
static const float FARTHEST_TEXEL = 0x1p15F, ROUNDING_MARGIN = 0x1p-5F;

// A vector of strips on its way through the steps.
typedef struct strip_plan {
    vf depth, most_depth; // 1 / w at the centre, and at the farthest corner.
    vf left, top, columns, rows;
    uint32_t uniform;
} strip_plan;

PT_INLINE float to_centre(const pt_planner *p, pt_gradient g) {
    return (g.x * p->last_x + g.y * p->last_y) / 2;
}

PT_INLINE float reach_of(const pt_planner *p, pt_gradient g) {
    return (fabsf(g.x) * p->last_x + fabsf(g.y) * p->last_y) / 2;
}

PT_INLINE void find_depths(const pt_planner *p, vu places, uint32_t first, pt_plans *out,
                           strip_plan *d) {
    const vf w = value_at(p->w, places);
    const float reach = reach_of(p, p->w);
    const vf least_w = max_f(w + (to_centre(p, p->w) - reach), splat_f(PT_HORIZON));
    d->depth = 1 / (least_w + reach);
    d->most_depth = 1 / least_w;
    d->uniform = less_bits_f(splat_f(reach + PT_HORIZON), least_w);
    store_f(&out->u[first], value_at(p->u, places));
    store_f(&out->v[first], value_at(p->v, places));
    store_f(&out->w[first], w);
}

// A coordinate at a strip's centre, and the sizes of its slopes there, times w.
typedef struct slopes {
    vf centre, across, down;
} slopes;

PT_INLINE slopes slopes_of(const pt_planner *p, pt_gradient g, const float *at_corner, vf depth) {
    const vf centre = (load_f(at_corner) + to_centre(p, g)) * depth;
    return (slopes){centre, abs_f(g.x - centre * p->w.x), abs_f(g.y - centre * p->w.y)};
}

// What a polygon's strips choose their levels by.
typedef struct level_rule {
    float twist;        // Times the depth: the most that a slope differs from that at the centre.
    float per_slope;    // From slopes to the size of a level's texels; 0 without mip maps.
    float largest_size; // Past this level, the sides of the texture no longer halve exactly.
} level_rule;

PT_INLINE level_rule level_rule_for(const pt_planner *p, const pt_sampling *sampling) {
    const float u_twist = fabsf(p->u.x * p->w.y - p->u.y * p->w.x);
    const float v_twist = fabsf(p->v.x * p->w.y - p->v.y * p->w.x);
    const int32_t sides = sampling->texture->width | sampling->texture->height;
    return (level_rule){(u_twist > v_twist ? u_twist : v_twist) * (p->last_x / 2),
                        sampling->mip_mapped ? 2 * (PT_BLOCK - 1) / PT_WIDEST_SPAN : 0,
                        (float)(sides & -sides)};
}

PT_INLINE vf inverse_power_of_two(vf power) { return (vf)(0x7f000000 - (vu)power); }

PT_INLINE void find_patches(const pt_planner *p, level_rule rule, uint32_t first, pt_plans *out,
                            strip_plan *d) {
    const vf depth = d->depth, most_depth = d->most_depth;
    const slopes u = slopes_of(p, p->u, &out->u[first], depth);
    const slopes v = slopes_of(p, p->v, &out->v[first], depth);
    const vf steepest = max_f(u.across + u.down, v.across + v.down), slack = rule.twist * depth;
    // The most by which w * w / (w1 * w2) is over or under 1, as a factor.
    const vf ratio = 1 + reach_of(p, p->w) * most_depth, spread = ratio * ratio;
    const vf per_slope = rule.per_slope * depth;
    const vf most_size = (steepest + slack) * (per_slope * spread);
    const vf size = (vf)((vu)max_f(most_size, splat_f(1)) & 0x7f800000);
    const vf scale = inverse_power_of_two(size);
    store_f(&out->u_scale[first], scale);

    const float lead = ROUNDING_MARGIN + p->half, aspect = p->last_x / p->last_y;
    const vf stretch = most_depth * (p->last_y / 2);
    const vf u_reach = (u.across * aspect + u.down) * stretch;
    const vf v_reach = (v.across * aspect + v.down) * stretch;
    const vf left = floor_f((u.centre - u_reach) * scale - lead);
    const vf top = floor_f((v.centre - v_reach) * scale - lead);
    d->left = left;
    d->top = top;
    d->columns = (u.centre + u_reach) * scale + lead - left;
    d->rows = (v.centre + v_reach) * scale + lead - top;
    // The least that any block may take, times the spread. Nothing is finer than level 0.
    const vf least_size = max_f((steepest - slack) * per_slope, spread);
    d->uniform &= ~less_bits_f(least_size, size * spread) & under(size, 2 * rule.largest_size) &
                  under((abs_f(u.centre) + abs_f(v.centre)) * scale, FARTHEST_TEXEL);
}

// Returns the lanes that it has listed.
PT_INLINE uint32_t list_by_kind(const strip_plan *d, uint32_t lanes, vu numbers,
                                uint32_t counts[PT_PATCH_KINDS], pt_plans *out) {
    uint32_t unlisted = lanes;
    PT_UNROLLED_FOR (pt_patch_kind kind = 0; kind < PT_PATCH_KINDS; kind++) {
        const uint32_t fitting = unlisted & under(d->columns, (float)patch_columns(kind)) &
                                 under(d->rows, (float)patch_rows(kind));
        counts[kind] = appended(out->lists[kind].items, counts[kind], fitting, numbers);
        unlisted &= ~fitting;
    }
    return lanes & ~unlisted;
}

// Neighbours stay together, so that the cache misses of their texels are spread evenly.
PT_INLINE uint32_t split_into_blocks(pt_strips strips, uint32_t first, uint32_t lanes,
                                     pt_block_list *out, uint32_t count) {
    const vf columns = where_bits(lanes, (vf)columns_of(&strips.masks[first]), splat_f(0));
    const vu x = (vu)lane_numbers() % 4 * PT_BLOCK;
    PT_UNROLLED_FOR (int quarter = 0; quarter < 4; quarter++) {
        const vi strip = lane_numbers() / 4 + quarter * PT_LANES / 4;
        const uint32_t filled =
            less_bits_i(splat_i(0), (vi)(look_up_few(&columns, strip) & 0xfU << x));
        store_chosen(&out->strips[count], filled, (vu)strip + first);
        count = appended(out->places, count, filled, look_up_few(&strips.places[first], strip) + x);
    }
    return count;
}

void pt_split_strips(pt_strips strips, pt_block_list *blocks) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < strips.count; first += PT_LANES)
        count = split_into_blocks(strips, first, first_lanes(strips.count - first), blocks, count);
    blocks->count = count;
}

void pt_plan_strips(const pt_sampling *sampling, pt_filter filter, pt_strips strips, pt_plans *out,
                    pt_block_list *blocks) {
    const pt_planner p = planner_for(sampling, filter, PT_STRIP, PT_STRIP_HEIGHT);
    strip_plan partial[PT_BATCH / PT_LANES];
    for (uint32_t first = 0; first < strips.count; first += PT_LANES)
        find_depths(&p, load_u(&strips.places[first]), first, out, &partial[first / PT_LANES]);
    const level_rule rule = level_rule_for(&p, sampling);
    for (uint32_t first = 0; first < strips.count; first += PT_LANES)
        find_patches(&p, rule, first, out, &partial[first / PT_LANES]);

    const pt_mipmap *texture = sampling->texture;
    const float sides[] = {(float)texture->width, (float)texture->height};
    const float inverses[] = {1 / sides[0], 1 / sides[1]};
    for (uint32_t first = 0; first < strips.count; first += PT_LANES) {
        const strip_plan *d = &partial[first / PT_LANES];
        const vf scale = load_f(&out->u_scale[first]), size = inverse_power_of_two(scale);
        const pt_levels level = {
            {sides[0] * scale, sides[1] * scale},
            {inverses[0] * size, inverses[1] * size},
            (vu)look_up_16(texture->level_offsets, (((vi)size >> 23) - 127) & 15),
            splat_i(texture->last_patch)};
        const vf v_units =
            select_f(max_f(d->columns, d->rows) < 4, splat_f(v_unit(filter, PT_TINY)),
                     select_f(d->columns < 8, splat_f(p.v_unit), splat_f(v_unit(filter, PT_WIDE))));
        store_f(&out->u[first], load_f(&out->u[first]) * p.u_unit);
        store_f(&out->v[first], load_f(&out->v[first]) * v_units);
        place_patches(&p, d->left, d->top, &level, v_units, first, out);
    }

    uint32_t counts[PT_PATCH_KINDS] = {0}, block_count = 0;
    for (uint32_t first = 0; first < strips.count; first += PT_LANES) {
        const strip_plan *d = &partial[first / PT_LANES];
        const vu numbers = (vu)lane_numbers() + first;
        const uint32_t lanes = first_lanes(strips.count - first);
        const uint32_t rest = lanes & ~list_by_kind(d, lanes & d->uniform, numbers, counts, out);
        if (rest) block_count = split_into_blocks(strips, first, rest, blocks, block_count);
    }
    PT_UNROLLED_FOR (int kind = 0; kind < PT_PATCH_KINDS; kind++)
        out->lists[kind].count = counts[kind];
    blocks->count = block_count;
}
