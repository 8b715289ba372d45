#include "engine/visibility/fragments.h"

#include "engine/visibility/footprints.h"

// The inverse depths of vector `k` of a strip.
PT_INLINE vf depths_in_strip(const pt_depth_plane *plane, uint32_t place, int k) {
    const vf x = to_float(lane_numbers() + (int32_t)place_x(place) + k * PT_LANES % PT_STRIP);
    const int row = k / (PT_STRIP / PT_LANES);
    const vf y = to_float(splat_i((int32_t)place_y(place))) + (float)row;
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

PT_INLINE vf extreme_depths(const pt_depth_plane *plane, uint32_t corner, bool nearest) {
    const pt_lane_corners at = extreme_corners(plane, nearest);
    return depth_at(plane, at.x + (float)place_x(corner),
                    depth_along_rows(plane, at.y + (float)place_y(corner)));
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
        const pt_bin_lanes at = lanes_at(state, (int32_t)place_x(corner), (int32_t)place_y(corner));
        const pt_occluders old = occluders_at(at);
        const pt_lane_cover own = {(vu)masks, extreme_depths(plane, corner, true),
                                   extreme_depths(plane, corner, false)};
        overlap |= mark_overlap(at, old, own);
        add_occluder(at, old, own);
    }
    state->has_overlap |= nonzero_bits((vu64)overlap) != 0;
}

// As pt_strip_index, for each fragment.
static void find_strips(const pt_visibility *state, uint32_t *indices) {
    const pt_strips strips = state->fragments.strips;
    const uint32_t origin = (uint32_t)(left_of(state->tile) | top_of(state->tile) << 16);
    const uint32_t columns = state->columns;
    for (uint32_t i = 0; i < strips.count; i += PT_LANES) {
        const vu at = load_u(&strips.places[i]) - origin;
        store_u(&indices[i],
                ((at >> 20) * columns + (at >> 5 & 0x7ff)) * 8 + (at >> 17 & 6) + (at >> 4 & 1));
    }
}

static uint32_t find_undecided(const pt_visibility *state, const uint32_t *strips,
                               uint32_t *found) {
    const pt_strips all = state->fragments.strips;
    const uint64_t *undecided = state->undecided;
    uint32_t *next = found;
    PT_UNROLLED_FOR (uint32_t i = 0; i < all.count; i++) {
        *next = i;
        next += (all.masks[i] & undecided[strips[i]]) != 0;
    }
    return (uint32_t)(next - found);
}

// Takes from each of these fragments the pixels at which an earlier one is at least as near.
static void test_depths(const pt_visibility *state, const uint32_t *strips, const uint32_t *tested,
                        uint32_t count) {
    const pt_fragments list = state->fragments;
    const pt_primitive *primitives = state->primitives.items;
    uint32_t *slots = state->depth_slots;
    float *const depths = state->depths;
    PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++)
        store_f(depths + k * PT_LANES, splat_f(-1));
    for (uint32_t j = 0; j < count; j++) slots[strips[tested[j]]] = 0;
    for (uint32_t j = 0, slots_used = 1; j < count; j++) {
        const uint32_t i = tested[j], place = list.strips.places[i];
        const uint64_t mask = list.strips.masks[i];
        const uint32_t earlier = slots[strips[i]], is_new = earlier == 0;
        const uint32_t slot = slots[strips[i]] = earlier | (slots_used & -is_new);
        slots_used += is_new;
        const pt_depth_plane plane = primitives[list.owners[i]].depth;
        float *stored = &depths[(size_t)slot * PT_STRIP_PIXELS];
        const float *before = &depths[(size_t)earlier * PT_STRIP_PIXELS];
        uint64_t nearer = 0;
        PT_UNROLLED_FOR (int k = 0; k < PT_STRIP_VECTORS; k++) {
            const vf old = load_f(before + k * PT_LANES);
            const vf depth = where_bits((uint32_t)(mask >> k * PT_LANES),
                                        depths_in_strip(&plane, place, k), old);
            nearer |= (uint64_t)less_bits_f(old, depth) << k * PT_LANES;
            store_f(stored + k * PT_LANES, max_f(old, depth));
        }
        list.strips.masks[i] = nearer;
    }
}

PT_INLINE void clear_awards(const pt_visibility *state, uint32_t bin) {
    memset(&state->awarded[(size_t)bin * 8], 0, 8 * sizeof *state->awarded);
}

// Leaves each pixel to the last fragment that has it.
static void award_pixels(const pt_visibility *state, const uint32_t *strips) {
    const pt_strips all = state->fragments.strips;
    uint64_t *const awarded = state->awarded;
    pt_clear_under_footprints(state, clear_awards);
    PT_UNROLLED_FOR (size_t i = all.count; i-- > 0;) {
        const uint64_t mask = all.masks[i], taken = awarded[strips[i]];
        awarded[strips[i]] = taken | mask;
        all.masks[i] = mask & ~taken;
    }
}

void pt_resolve_fragments(pt_visibility *state) {
    if (!state->has_overlap) return;
    state->has_overlap = false;
    uint32_t *strips = state->workspace, *tested = strips + state->fragments.capacity;
    find_strips(state, strips);
    test_depths(state, strips, tested, find_undecided(state, strips, tested));
    award_pixels(state, strips);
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
