// Picks from a patch of any size. The including header gives pick_of_16, pick_of_32 and
// by_index_bit.
#pragma once

PT_INLINE vu pick_of_64(const vu *parts, vi index) {
    return by_index_bit(index, 5, pick_of_32(parts, index),
                        pick_of_32(parts + 32 / PT_LANES, index));
}

PT_INLINE vu pick(const pt_patch *patch, int texels, vi index) {
    const vu *parts = patch->parts;
    if (texels == 16) return pick_of_16(parts, index);
    if (texels == 32) return pick_of_32(parts, index);
    if (texels == 64) return pick_of_64(parts, index);
    return by_index_bit(index, 6, pick_of_64(parts, index),
                        pick_of_64(parts + 64 / PT_LANES, index));
}
