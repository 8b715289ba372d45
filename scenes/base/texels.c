#include "scenes/base/texels.h"

#include <stdlib.h>

bool texels_bleed(uint32_t *texels, uint32_t width, uint32_t height) {
    uint32_t count = width * height;
    uint32_t *queue = calloc(count, sizeof *queue + sizeof(bool));
    if (!queue) return false;
    bool *colored = (bool *)(queue + count);

    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        colored[i] = texels[i] >> 24 >= 128;
        if (colored[i]) queue[end++] = i;
    }
    // Breadth first, and around the edges, since textures repeat.
    for (uint32_t next = 0; next < end && end < count; next++) {
        uint32_t from = queue[next], x = from % width, row = from - x;
        const uint32_t neighbours[] = {row + (x + 1) % width, row + (x + width - 1) % width,
                                       (from + width) % count, (from + count - width) % count};
        for (int i = 0; i < 4; i++) {
            uint32_t to = neighbours[i];
            if (colored[to]) continue;
            colored[to] = true;
            texels[to] = (texels[to] & 0xff000000) | (texels[from] & 0xffffff);
            queue[end++] = to;
        }
    }
    free(queue);
    return true;
}

static pt_vec3 sky_direction(uint32_t square, double right, double up) {
    const pt_vec3 directions[SKY_SQUARES] = {{1, -right, up},  {right, 1, up},   {-1, right, up},
                                             {-right, -1, up}, {-up, -right, 1}, {up, -right, -1}};
    return directions[square];
}

uint32_t *texels_paint_sky(uint32_t side, sky_color_function *color, const void *context) {
    uint32_t *texels = malloc(sizeof *texels * SKY_SQUARES * side * side);
    if (!texels) return NULL;
    uint32_t *texel = texels;
    for (uint32_t y = 0; y < side; y++) {
        double up = 1 - (2.0 * y + 1) / side;
        for (uint32_t square = 0; square < SKY_SQUARES; square++)
            for (uint32_t x = 0; x < side; x++)
                *texel++ = color(sky_direction(square, (2.0 * x + 1) / side - 1, up), context);
    }
    return texels;
}
