#include "engine/world/mipmap.h"

#include "engine/base/geometry.h"
#include <string.h>

typedef struct level {
    uint32_t *texels;
    int32_t width, height, pitch;
} level;

static int32_t side_at(int32_t side, int32_t index) { return greater_int(side >> index, 1); }

// Places the levels on shelves, and returns the number of rows that they need.
static int32_t shelve_levels(pt_mipmap *map) {
    int32_t x = 0, shelf_top = 0, shelf_end = 0;
    for (int32_t i = 0; i <= map->last_level; i++) {
        const int32_t width = side_at(map->width, i) + PT_PATCH_COLUMNS;
        if (x + width > map->pitch) {
            x = 0;
            shelf_top = shelf_end;
        }
        map->level_offsets[i] = shelf_top * map->pitch + x;
        shelf_end = greater_int(shelf_end, shelf_top + side_at(map->height, i) + PT_PATCH_ROWS);
        x += width;
    }
    return shelf_end;
}

static uint32_t box_average(const uint32_t *corner, int32_t pitch, int32_t width, int32_t height) {
    uint32_t even = 0, odd = 0; // Two channels each; at most nine texels, so they do not meet.
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            even += corner[y * pitch + x] & 0xff00ff;
            odd += corner[y * pitch + x] >> 8 & 0xff00ff;
        }
    const uint32_t n = (uint32_t)(width * height), half = n / 2;
    return ((even & 0xffff) + half) / n | ((odd & 0xffff) + half) / n << 8 |
           ((even >> 16) + half) / n << 16 | ((odd >> 16) + half) / n << 24;
}

static void shrink(level from, level to) {
    const bool halves = from.width == 2 * to.width && from.height == 2 * to.height;
    for (int32_t y = 0; y < to.height; y++) {
        const int32_t top = y * from.height / to.height, end = (y + 1) * from.height / to.height;
        const uint32_t *source = from.texels + top * from.pitch;
        uint32_t *row = to.texels + y * to.pitch;
        if (halves) { // The same result, in a form that vectorises.
            for (int32_t x = 0; x < to.width; x++)
                row[x] = box_average(source + 2 * x, from.pitch, 2, 2);
            continue;
        }
        for (int32_t x = 0; x < to.width; x++) {
            const int32_t left = x * from.width / to.width, right = (x + 1) * from.width / to.width;
            row[x] = box_average(source + left, from.pitch, right - left, end - top);
        }
    }
}

static void repeat_past_edges(level image) {
    for (int32_t y = 0; y < image.height; y++) {
        uint32_t *row = image.texels + y * image.pitch;
        for (int32_t x = 0; x < PT_PATCH_COLUMNS; x++) row[image.width + x] = row[x];
    }
    for (int32_t y = 0; y < PT_PATCH_ROWS; y++)
        memcpy(image.texels + (image.height + y) * image.pitch, image.texels + y * image.pitch,
               (size_t)(image.width + PT_PATCH_COLUMNS) * sizeof *image.texels);
}

static bool is_grey(const pt_texture *texture) {
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++)
        if ((texture->texels[i] ^ texture->texels[i] >> 8) & 0xffff) return false;
    return true;
}

void pt_mipmap_fill(pt_mipmap *map, const uint32_t *image) {
    uint32_t *texels = map->texels;
    level above = {texels, map->width, map->height, map->pitch};
    for (int32_t y = 0; y < map->height; y++)
        memcpy(texels + y * map->pitch, image + y * map->width,
               (size_t)map->width * sizeof *texels);
    repeat_past_edges(above);
    for (int32_t i = 1; i <= map->last_level; i++) {
        const level next = {texels + map->level_offsets[i], side_at(map->width, i),
                            side_at(map->height, i), map->pitch};
        shrink(above, next);
        repeat_past_edges(next);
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
        .pitch = (int32_t)source->width + PT_PATCH_COLUMNS,
        .last_level = 31 - __builtin_clz(source->width | source->height),
    };
    const size_t rows = (size_t)shelve_levels(out);
    uint32_t *texels = pt_arena_take(memory, rows * (size_t)out->pitch * sizeof *texels);
    if (!texels) return false;

    out->last_patch = ((int32_t)rows - PT_PATCH_ROWS) * out->pitch + out->width;
    out->texels = texels;
    pt_mipmap_fill(out, source->texels);
    return true;
}
