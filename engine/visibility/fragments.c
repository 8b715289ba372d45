#include "engine/visibility/fragments.h"

#include "engine/visibility/bins.h"

// The inverse depths of vector `k` of a strip.
PT_INLINE vf depths_in_strip(const pt_depth_plane *plane, uint32_t place, int k) {
    const vf x = to_float(lane_numbers() + (int32_t)place_x(place) + k * PT_LANES % PT_STRIP);
    const vf y = to_float(splat_i((int32_t)place_y(place))) + (float)(k / (PT_STRIP / PT_LANES));
    return depth_at(plane, x, depth_along_rows(plane, y));
}

void pt_cut_at_entrance(pt_visibility *state, uint32_t first, const pt_depth_plane *plane) {
    const pt_strips strips = state->fragments.strips;
    const pt_depth_plane entrance = {state->viewpoint->entrance, INFINITY, -INFINITY};
    for (uint32_t i = first; i < strips.count; i++) {
        uint64_t beyond = 0;
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
            beyond |= (uint64_t)less_bits_f(depths_in_strip(plane, strips.places[i], k),
                                            depths_in_strip(&entrance, strips.places[i], k))
                      << k * PT_LANES;
        strips.masks[i] &= beyond;
    }
}

PT_INLINE uint32_t lanes_before(uint32_t end, uint32_t first) {
    return (1U << (end - first < PT_LANES ? end - first : PT_LANES)) - 1;
}

void pt_drop_empty_fragments(pt_fragments *list, uint32_t first) {
    const pt_strips all = list->strips;
    uint32_t *const owners = list->owners, kept = first;
    for (uint32_t i = first; i < all.count; i += PT_LANES) {
        const vu64 low = load_u64(&all.masks[i]), high = load_u64(&all.masks[i + PT_DOUBLE_LANES]);
        const vu places = load_u(&all.places[i]), their_owners = load_u(&owners[i]);
        const uint32_t filled = (nonzero_bits(low) | nonzero_bits(high) << PT_DOUBLE_LANES) &
                                lanes_before(all.count, i);
        const uint32_t low_filled = filled & ((1U << PT_DOUBLE_LANES) - 1);
        store_chosen_u64(&all.masks[kept], low_filled, low);
        store_chosen_u64(&all.masks[kept + (uint32_t)__builtin_popcount(low_filled)],
                         filled >> PT_DOUBLE_LANES, high);
        store_chosen(&all.places[kept], filled, places);
        store_chosen(&owners[kept], filled, their_owners);
        kept += (uint32_t)__builtin_popcount(filled);
    }
    list->strips.count = kept;
}

// The fragments that one polygon has in one vector of lanes follow each other.
void pt_add_fragments(pt_visibility *state, uint32_t first) {
    static const uint64_t strip_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const pt_fragments list = state->fragments;
    const uint32_t origin = (uint32_t)left_of(state->tile);
    const uint32_t vector_bits = ~(uint32_t)((PT_BIN_WIDTH - 1) | (PT_LANES - 1) << 16);
    vu overlap = {0};
    for (uint32_t i = first; i < list.strips.count;) {
        const uint32_t owner = list.owners[i];
        const uint32_t corner = ((list.strips.places[i] - origin) & vector_bits) + origin;
        vu64 masks = {0};
        do {
            const uint32_t offset = list.strips.places[i] - corner;
            masks |= (vu64)(load_u64(strip_numbers) == (offset >> 17 | (offset >> 4 & 1))) &
                     list.strips.masks[i];
        } while (++i < list.strips.count && !((list.strips.places[i] - corner) & vector_bits) &&
                 list.owners[i] == owner);
        const pt_depth_plane *plane = &state->primitives.items[owner].depth;
        const pt_lane_corners far = extreme_corners(plane, false);
        const pt_bin_lanes at = lanes_at(state, (int32_t)place_x(corner), (int32_t)place_y(corner));
        const pt_occluders old = occluders_at(at);
        overlap |= mark_overlap(at, old, (vu)masks);
        add_occluder(at, old, (vu)masks,
                     depth_at(plane, far.x + (float)place_x(corner),
                              depth_along_rows(plane, far.y + (float)place_y(corner))));
    }
    state->has_overlap |= nonzero_bits((vu64)overlap) != 0;
}

// The part of a fragment that others share.
typedef struct rival {
    uint64_t mask;
    uint32_t fragment, strip;
} rival;

PT_INLINE uint64_t overlap_of(const pt_bin *bins, uint32_t strip) {
    uint64_t mask;
    memcpy(&mask, &bins[strip / 8].overlap[strip % 8 * 2], sizeof mask);
    return mask;
}

static uint32_t find_rivals(const pt_visibility *state, rival *rivals) {
    const pt_strips strips = state->fragments.strips;
    const pt_bin *bins = state->bins;
    const uint32_t origin = (uint32_t)(left_of(state->tile) | top_of(state->tile) << 16);
    const uint32_t columns = state->columns;
    uint32_t count = 0;
    for (uint32_t first = 0; first < strips.count; first += PT_LANES) {
        // As pt_strip_index.
        const vu at = load_u(&strips.places[first]) - origin;
        uint32_t indices[PT_LANES];
        store_u(indices,
                ((at >> 20) * columns + (at >> 5 & 0x7ff)) * 8 + (at >> 17 & 6) + (at >> 4 & 1));
        const uint32_t end = strips.count - first < PT_LANES ? strips.count - first : PT_LANES;
        for (uint32_t i = 0; i < end; i++) {
            const uint64_t shared = strips.masks[first + i] & overlap_of(bins, indices[i]);
            rivals[count] = (rival){shared, first + i, indices[i]};
            count += shared != 0;
        }
    }
    return count;
}

// Leaves in each rival's mask the pixels at which it is nearer than all before it.
static void test_depths(const pt_visibility *state, rival *rivals, uint32_t count) {
    const pt_fragments list = state->fragments;
    const pt_primitive *primitives = state->primitives.items;
    pt_depth_slot *slots = state->depth_slots;
    float *const depths = state->depths;
    for (uint32_t i = 0; i < count; i++) slots[rivals[i].strip].valid = 0;
    for (uint32_t i = 0, slots_used = 0; i < count; i++) {
        const rival own = rivals[i];
        const pt_depth_slot slot = slots[own.strip];
        const uint32_t is_new = slot.valid == 0,
                       index = slot.index ^ ((slot.index ^ slots_used) & -is_new);
        slots_used += is_new;
        slots[own.strip] = (pt_depth_slot){slot.valid | own.mask, index};
        const pt_depth_plane plane = primitives[list.owners[own.fragment]].depth;
        const uint32_t place = list.strips.places[own.fragment];
        float *stored = &depths[(size_t)index * PT_STRIP_PIXELS];
        uint64_t nearer = 0;
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++) {
            const vf old = where_bits((uint32_t)(slot.valid >> k * PT_LANES),
                                      load_f(stored + k * PT_LANES), splat_f(-1));
            const vf depth = where_bits((uint32_t)(own.mask >> k * PT_LANES),
                                        depths_in_strip(&plane, place, k), old);
            nearer |= (uint64_t)less_bits_f(old, depth) << k * PT_LANES;
            store_f(stored + k * PT_LANES, max_f(old, depth));
        }
        list.strips.masks[own.fragment] &= ~own.mask;
        rivals[i].mask = nearer;
    }
}

// The last to be nearer keeps a pixel. That leaves no overlap.
static void award_pixels(pt_visibility *state, const rival *rivals, uint32_t count) {
    uint64_t *const masks = state->fragments.strips.masks;
    pt_bin *const bins = state->bins;
    for (uint32_t i = count; i-- > 0;) {
        const rival own = rivals[i];
        const uint64_t open = overlap_of(bins, own.strip), rest = open & ~own.mask;
        masks[own.fragment] |= open & own.mask;
        memcpy(&bins[own.strip / 8].overlap[own.strip % 8 * 2], &rest, sizeof rest);
    }
}

void pt_resolve_fragments(pt_visibility *state) {
    if (!state->has_overlap) return;
    state->has_overlap = false;
    rival *rivals = state->workspace;
    const uint32_t count = find_rivals(state, rivals);
    test_depths(state, rivals, count);
    award_pixels(state, rivals, count);
    pt_drop_empty_fragments(&state->fragments, 0);
}

uint32_t pt_find_runs(pt_visibility *state, const uint32_t **starts) {
    const pt_fragments list = state->fragments;
    uint32_t *const found = state->workspace, count = list.strips.count > 0;
    found[0] = 0;
    for (uint32_t i = 1; i < list.strips.count; i += PT_LANES) {
        const uint32_t changes =
            less_bits_i((vi)load_u(&list.owners[i - 1]), (vi)load_u(&list.owners[i])) &
            lanes_before(list.strips.count, i);
        store_chosen(&found[count], changes, (vu)lane_numbers() + i);
        count += (uint32_t)__builtin_popcount(changes);
    }
    found[count] = list.strips.count;
    *starts = found;
    return count;
}
