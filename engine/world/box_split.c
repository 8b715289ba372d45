#include "engine/world/box_split.h"

// The fourth axis is a box's size. It takes large polygons, which hide the most, out of the boxes
// of small ones.
enum { AXES = 4, BINS = 16, MOST_SAMPLES = 2048, DEEPEST_UNEVEN_SPLIT = 48 };

typedef int32_t int4 __attribute__((vector_size(16)));

PT_INLINE pt_float4 chosen(int4 where, pt_float4 yes, pt_float4 no) {
    return (pt_float4)(((int4)yes & where) | ((int4)no & ~where));
}

PT_INLINE pt_float_box around(pt_float_box a, pt_float_box b) {
    return (pt_float_box){chosen(a.low < b.low, a.low, b.low),
                          chosen(a.high > b.high, a.high, b.high)};
}

PT_INLINE pt_float_box no_box(void) {
    return (pt_float_box){(pt_float4){0} + INFINITY, (pt_float4){0} - INFINITY};
}

PT_INLINE float area_of(pt_float_box box) {
    const pt_float4 sides = box.high - box.low;
    return sides[0] * sides[1] + sides[1] * sides[2] + sides[2] * sides[0];
}

pt_float_box pt_float_box_of(pt_bounds bounds, pt_vec3 origin) {
    const pt_vec3 low = sub(bounds.low, origin), high = sub(bounds.high, origin);
    // The bits of a float are close to its logarithm.
    const union {
        float value;
        int32_t bits;
    } size = {(float)largest_part(extent_of(bounds))};
    return (pt_float_box){{(float)low.x, (float)low.y, (float)low.z, (float)size.bits},
                          {(float)high.x, (float)high.y, (float)high.z, (float)size.bits}};
}

float pt_area_around(const pt_boxed_item *items, uint32_t count) {
    pt_float_box all = no_box();
    for (uint32_t i = 0; i < count; i++) all = around(all, items[i].box);
    return area_of(all);
}

typedef struct binning {
    pt_float4 first, scale;
} binning;

static binning binning_for(const pt_boxed_item *items, uint32_t count) {
    pt_float_box middles = no_box();
    for (uint32_t i = 0; i < count; i++) {
        const pt_float4 middle = items[i].box.low + items[i].box.high;
        middles = around(middles, (pt_float_box){middle, middle});
    }
    return (binning){middles.low, (BINS - 0.01F) / (middles.high - middles.low + 1e-30F)};
}

PT_INLINE int4 bins_of(binning by, const pt_boxed_item *item) {
    return __builtin_convertvector((item->box.low + item->box.high - by.first) * by.scale, int4);
}

typedef struct bin {
    pt_float_box box;
    uint32_t count;
} bin;

typedef struct cut {
    float cost;
    int axis, first_after;
} cut;

PT_INLINE bin together(bin a, bin b) { return (bin){around(a.box, b.box), a.count + b.count}; }

PT_INLINE float cost_of(bin side, uint32_t unit) {
    const uint32_t units = (side.count + unit - 1) / unit;
    return area_of(side.box) * (float)units;
}

static void improve_cut(const bin *bins, int axis, uint32_t unit, cut *best) {
    bin after[BINS], before = bins[0];
    after[BINS - 1] = bins[BINS - 1];
    for (int i = BINS - 2; i > 0; i--) after[i] = together(bins[i], after[i + 1]);
    for (int i = 1; i < BINS; before = together(before, bins[i++])) {
        if (!before.count || !bins[i].count) continue;
        const float cost = cost_of(before, unit) + cost_of(after[i], unit);
        if (cost < best->cost) *best = (cut){cost, axis, i};
    }
}

uint32_t pt_split_boxes(pt_boxed_item *items, uint32_t count, uint32_t unit, uint32_t depth) {
    if (depth > DEEPEST_UNEVEN_SPLIT) return count / 2;
    const binning by = binning_for(items, count);
    bin bins[AXES][BINS];
    for (int i = 0; i < AXES * BINS; i++) bins[i / BINS][i % BINS] = (bin){no_box(), 0};
    const uint32_t step = (count / MOST_SAMPLES) | 1;
    for (uint32_t i = 0; i < count; i += step) {
        const int4 at = bins_of(by, &items[i]);
        for (int axis = 0; axis < AXES; axis++)
            bins[axis][at[axis]] = together(bins[axis][at[axis]], (bin){items[i].box, 1});
    }
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < AXES; axis++) improve_cut(bins[axis], axis, unit, &best);
    if (!best.first_after) return count / 2;

    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pt_boxed_item item = items[i];
        items[i] = items[before];
        items[before] = item;
        before += bins_of(by, &item)[best.axis] < best.first_after;
    }
    return before;
}

// Halving an even patch of a surface halves the cost. Polygons that gain more than that from a
// split, and more than a box costs, are far apart or of very different sizes.
static bool belong_together(const pt_boxed_item *items, uint32_t count, uint32_t first) {
    const float apart = pt_area_around(items, first) * (float)first +
                        pt_area_around(items + first, count - first) * (float)(count - first);
    return apart >= pt_area_around(items, count) * ((float)count / 2 - 1);
}

static bool make_leaves(pt_boxed_item *items, uint32_t count, const pt_leaf_maker *maker,
                        uint32_t depth) {
    if (count <= 2) return !count || maker->make(maker->context, items, count);
    const bool fits = count <= maker->most_items;
    const uint32_t first = pt_split_boxes(items, count, fits ? 1 : maker->most_items, depth);
    if (fits && belong_together(items, count, first))
        return maker->make(maker->context, items, count);
    return make_leaves(items, first, maker, depth + 1) &&
           make_leaves(items + first, count - first, maker, depth + 1);
}

bool pt_make_leaves(pt_boxed_item *items, uint32_t count, const pt_leaf_maker *maker) {
    return make_leaves(items, count, maker, 0);
}
