#include "engine/world/mipmap.h"

#include "engine/base/geometry.h"
#include <string.h>

typedef struct level {
    uint32_t *texels;
    int32_t width, height;
} level;

static int32_t side_at(int32_t side, int32_t index) { return greater_int(side >> index, 1); }

static uint32_t *texel_at(level image, int32_t x, int32_t y) {
    return image.texels + PT_TEXEL_OFFSET(x, y, image.height);
}

// Places the levels on shelves, which narrow ones share, and returns the number of rows that they
// need.
static int32_t shelve_levels(pt_mipmap *map) {
    int32_t x = 0, shelf_top = 0, shelf_end = 0;
    for (int32_t i = 0; i <= map->last_level; i++) {
        const int32_t width = side_at(map->width, i), height = side_at(map->height, i);
        const int32_t slabs = (width + PT_SLAB_COLUMNS - 1) / PT_SLAB_COLUMNS;
        if (x + width + PT_PATCH_COLUMNS > PT_PITCH) {
            x = 0;
            shelf_top = shelf_end;
        }
        map->level_offsets[i] = shelf_top * PT_PITCH + x;
        shelf_end = greater_int(shelf_end, shelf_top + slabs * (height + PT_PATCH_ROWS));
        x += width + PT_PATCH_COLUMNS;
    }
    return shelf_end;
}

static uint32_t box_average(const uint32_t *corner, int32_t width, int32_t height) {
    uint32_t even = 0, odd = 0; // Two channels each; at most nine texels, so they do not meet.
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            even += corner[y * PT_PITCH + x] & 0xff00ff;
            odd += corner[y * PT_PITCH + x] >> 8 & 0xff00ff;
        }
    const uint32_t n = (uint32_t)(width * height), half = n / 2;
    return ((even & 0xffff) + half) / n | ((odd & 0xffff) + half) / n << 8 |
           ((even >> 16) + half) / n << 16 | ((odd >> 16) + half) / n << 24;
}

// Half a slab at a time, which is what one slab of `from` halves to.
static void halve(level from, level to) {
    for (int32_t left = 0; left < to.width; left += PT_SLAB_COLUMNS / 2)
        for (int32_t y = 0; y < to.height; y++) {
            const uint32_t *source = texel_at(from, 2 * left, 2 * y);
            uint32_t *row = texel_at(to, left, y);
            for (int32_t x = 0; x < lesser_int(to.width - left, PT_SLAB_COLUMNS / 2); x++)
                row[x] = box_average(source + 2 * x, 2, 2);
        }
}

static void shrink(level from, level to) {
    if (from.width == 2 * to.width && from.height == 2 * to.height) {
        halve(from, to); // The same result, in a form that vectorises.
        return;
    }
    for (int32_t y = 0; y < to.height; y++) {
        const int32_t top = y * from.height / to.height, end = (y + 1) * from.height / to.height;
        for (int32_t x = 0; x < to.width; x++) {
            const int32_t left = x * from.width / to.width, right = (x + 1) * from.width / to.width;
            *texel_at(to, x, y) = box_average(texel_at(from, left, top), right - left, end - top);
        }
    }
}

static void continue_past_edges(level image) {
    for (int32_t left = 0; left < image.width; left += PT_SLAB_COLUMNS) {
        const int32_t columns = lesser_int(image.width - left, PT_SLAB_COLUMNS);
        uint32_t *slab = texel_at(image, left, 0);
        const uint32_t *sources[PT_PATCH_COLUMNS];
        for (int32_t x = 0; x < PT_PATCH_COLUMNS; x++)
            sources[x] = texel_at(image, (left + columns + x) % image.width, 0);
        for (int32_t row = 0; row < image.height * PT_PITCH; row += PT_PITCH)
            for (int32_t x = 0; x < PT_PATCH_COLUMNS; x++)
                slab[row + columns + x] = sources[x][row];
        for (int32_t y = 0; y < PT_PATCH_ROWS; y++)
            memcpy(slab + (image.height + y) * PT_PITCH, slab + y * PT_PITCH,
                   (size_t)(columns + PT_PATCH_COLUMNS) * sizeof *slab);
    }
}

static bool is_grey(const pt_texture *texture) {
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++)
        if ((texture->texels[i] ^ texture->texels[i] >> 8) & 0xffff) return false;
    return true;
}

void pt_mipmap_fill(pt_mipmap *map, const uint32_t *image) {
    uint32_t *texels = map->texels;
    level above = {texels, map->width, map->height};
    for (int32_t y = 0; y < map->height; y++)
        for (int32_t x = 0; x < map->width; x += PT_SLAB_COLUMNS)
            memcpy(texel_at(above, x, y), image + y * map->width + x,
                   (size_t)lesser_int(map->width - x, PT_SLAB_COLUMNS) * sizeof *texels);
    continue_past_edges(above);
    for (int32_t i = 1; i <= map->last_level; i++) {
        const level next = {texels + map->level_offsets[i], side_at(map->width, i),
                            side_at(map->height, i)};
        shrink(above, next);
        continue_past_edges(next);
        above = next;
    }
    map->uniform =
        !memcmp(image, image + 1, ((size_t)map->width * (size_t)map->height - 1) * sizeof *texels);
    map->average = above.texels[0];
    map->grey = is_grey(&(pt_texture){image, (uint32_t)map->width, (uint32_t)map->height});
}

bool pt_mipmap_build(const pt_texture *source, pt_arena *memory, pt_mipmap *out) {
    *out = (pt_mipmap){
        .width = (int32_t)source->width,
        .height = (int32_t)source->height,
        .last_level = 31 - __builtin_clz(source->width | source->height),
    };
    const size_t rows = (size_t)shelve_levels(out);
    uint32_t *texels = pt_arena_take(memory, rows * PT_PITCH * sizeof *texels);
    if (!texels) return false;

    out->last_patch = ((int32_t)rows - PT_PATCH_ROWS) * PT_PITCH + PT_SLAB_COLUMNS;
    out->texels = texels;
    pt_mipmap_fill(out, source->texels);
    return true;
}
