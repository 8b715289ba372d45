// Without mip maps a shrunken block fits no patch, so each of its pixels fetches its own texels.
#include "engine/texturing/picking.h"
#include "engine/texturing/planner.h"

PT_INLINE vu texels_at(const uint32_t *texels, vi offsets) {
    uint32_t stored[PT_LANES];
    store_i((int32_t *)stored, offsets);
    const uint32_t *each = stored;
    __asm__("" : "+r"(each)); // Loading the lanes is quicker than taking them out of a register.
    vu found;
    PT_UNROLLED_FOR (int lane = 0; lane < PT_LANES; lane++) found[lane] = texels[each[lane]];
    return found;
}

PT_INLINE vu colors_of(const pt_sampling *s, const pt_mipmap *texture, pt_sample_mode use,
                       vu places) {
    const vf w = value_at(s->w, places), depth = 1 / max_f(w, splat_f(PT_HORIZON));
    const float half = filter_for(use) == PT_FOUR_TEXELS ? 0.5F : 0;
    vf u = value_at(s->u, places) * depth - half, v = value_at(s->v, places) * depth - half;
    const vi in_range = abs_f(u) + abs_f(v) < PT_FARTHEST_TEXEL;
    u = select_f(in_range, u, splat_f(0));
    v = select_f(in_range, v, splat_f(0));

    const vf sides[] = {splat_f((float)texture->width), splat_f((float)texture->height)};
    const pt_levels level = {.texels = {sides[0], sides[1]},
                             .inverse = {1 / sides[0], 1 / sides[1]},
                             .last_patch = splat_i(texture->last_patch)};
    const vi offsets = patch_offsets(floor_f(u), floor_f(v), &level);
    const uint32_t *upper = texture->texels, *lower = upper + PT_PITCH;
    const pt_light light = light_for(s, use);
    if (use == PT_NEAREST) return lit(texels_at(upper, offsets), &light);
    const vu across = (vu)truncate_i(floor_f(u * u_unit(PT_FOUR_TEXELS)));
    const vu down = (vu)truncate_i((v - floor_f(v)) * INT16_MAX);
    return blend_pairs(use, paired(texels_at(upper, offsets), texels_at(upper + 1, offsets)),
                       paired(texels_at(lower, offsets), texels_at(lower + 1, offsets)),
                       (blend_weights){pair_weights(across), low_half_twice(down)},
                       light.after_blending);
}

PT_INLINE void sample_pixels(const pt_batch *blocks, pt_sample_mode use) {
    const pt_sampling sampling = *blocks->sampling;
    const pt_mipmap texture = *sampling.texture;
    const pt_image frame = *blocks->frame;
    const pt_shape_list *list = &blocks->plans->refused;
    for (uint32_t j = 0; j < list->count; j++) {
        const uint32_t i = list->items[j], place = blocks->places[i];
        const uint64_t mask = blocks->masks[blocks->strips[i]] >> place % PT_STRIP;
        const pt_pixels pixels = use == PT_GREY_LIGHT
                                     ? light_pixels(blocks, blocks->strips[i], place, PT_BLOCK)
                                     : pixels_at(&frame, place, mask, PT_BLOCK);
        for (int k = 0; k < vectors_in(PT_BLOCK); k++) {
            const vu pixel = (vu)(lane_numbers() + k * PT_LANES);
            const vu places = place + (pixel % PT_BLOCK | pixel / PT_BLOCK << 16);
            write_colors(use, &pixels, k, colors_of(&sampling, &texture, use, places));
        }
    }
}

void pt_sample_single_pixels(const pt_batch *blocks, pt_sample_mode use) {
    if (use == PT_NEAREST)
        sample_pixels(blocks, PT_NEAREST);
    else
        sample_pixels(blocks, use);
}
