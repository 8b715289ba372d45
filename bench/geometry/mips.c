#include "bench/geometry/mips.h"

#include <stdlib.h>

static uint32_t halved(uint32_t side) { return side > 1 ? side / 2 : 1; }

static uint32_t mean_texel(const pt_texture *above, const pt_texture *level, uint32_t x,
                           uint32_t y) {
    const uint32_t left = x * above->width / level->width;
    const uint32_t right = (x + 1) * above->width / level->width;
    const uint32_t top = y * above->height / level->height;
    const uint32_t bottom = (y + 1) * above->height / level->height;
    const uint32_t count = (right - left) * (bottom - top);
    uint32_t sums[4] = {0};
    for (uint32_t row = top; row < bottom; row++)
        for (uint32_t column = left; column < right; column++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += above->texels[row * above->width + column] >> 8 * channel & 0xff;
    uint32_t mean = 0;
    for (int channel = 0; channel < 4 && count > 0; channel++)
        mean |= (sums[channel] + count / 2) / count << 8 * channel;
    return mean;
}

static bool build_chain(const pt_texture *source, mip_chain *chain) {
    size_t texel_count = 0;
    pt_texture *level = chain->levels;
    for (*level = *source; level->width > 1 || level->height > 1; level++) {
        level[1] = (pt_texture){NULL, halved(level->width), halved(level->height)};
        texel_count += (size_t)level[1].width * level[1].height;
    }
    chain->level_count = (uint32_t)(level - chain->levels) + 1;
    uint32_t *texel = chain->storage = calloc(texel_count + 1, sizeof *texel);
    if (!texel) return false;
    for (level = chain->levels + 1; level < chain->levels + chain->level_count; level++) {
        level->texels = texel;
        for (uint32_t y = 0; y < level->height; y++)
            for (uint32_t x = 0; x < level->width; x++)
                *texel++ = mean_texel(level - 1, level, x, y);
    }
    return true;
}

mip_chain *mip_chains_create(const pt_world_desc *desc) {
    mip_chain *chains = calloc((size_t)desc->texture_count + 1, sizeof *chains);
    for (uint32_t i = 0; chains && i < desc->texture_count; i++) {
        if (build_chain(&desc->textures[i], &chains[i])) continue;
        mip_chains_destroy(chains, desc);
        return NULL;
    }
    return chains;
}

void mip_chains_destroy(mip_chain *chains, const pt_world_desc *desc) {
    for (uint32_t i = 0; chains && i < desc->texture_count; i++) free(chains[i].storage);
    free(chains);
}
