#include "scenes/builder/light_atlas.h"

#include <string.h>

enum { PAGE_TEXELS = ATLAS_PAGE_SIDE * ATLAS_PAGE_SIDE, SHELF_STEP = 2 };

static bool open_shelf(light_atlas *atlas, uint32_t height) {
    if (atlas->texels.count == 0 || atlas->rows_used + height > ATLAS_PAGE_SIDE) {
        if (!array_reserve(&atlas->texels, PAGE_TEXELS)) return false;
        memset(&atlas->texels.items[atlas->texels.count], 0, PAGE_TEXELS * sizeof(uint32_t));
        atlas->texels.count += PAGE_TEXELS;
        atlas->rows_used = 0;
    }
    const uint32_t page = (uint32_t)(atlas->texels.count / PAGE_TEXELS) - 1;
    atlas->shelves[height] = (atlas_spot){page, 0, atlas->rows_used};
    atlas->rows_used += height;
    return true;
}

// The luxel that a place in a bordered patch shows.
static uint32_t inside_border(uint32_t at, uint32_t count) {
    return at == 0 ? 0 : (at > count ? count : at) - 1;
}

bool light_atlas_add(light_atlas *atlas, const pt_texture *patch) {
    const uint32_t width = patch->width + 2, height = patch->height + 2;
    const uint32_t shelf_height = (height + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    atlas_spot *spot = &atlas->shelves[shelf_height];
    if ((spot->x == 0 || spot->x + width > ATLAS_PAGE_SIDE) && !open_shelf(atlas, shelf_height))
        return false;
    if (!array_push(&atlas->patches, *spot)) return false;

    uint32_t *page = &atlas->texels.items[(size_t)spot->page * PAGE_TEXELS];
    for (uint32_t y = 0; y < height; y++) {
        const uint32_t *row = &patch->texels[inside_border(y, patch->height) * patch->width];
        for (uint32_t x = 0; x < width; x++)
            page[(spot->y + y) * ATLAS_PAGE_SIDE + spot->x + x] =
                row[inside_border(x, patch->width)];
    }
    spot->x += width;
    return true;
}

void light_atlas_finish(light_atlas *atlas, scene_builder *builder) {
    for (size_t first = 0; first < atlas->texels.count; first += PAGE_TEXELS) {
        const pt_texture page = {&atlas->texels.items[first], ATLAS_PAGE_SIDE, ATLAS_PAGE_SIDE};
        const uint32_t texture = scene_add_texture(builder, &page);
        if (first == 0) atlas->first_texture = texture;
    }
    array_free(&atlas->texels);
}

pt_light_map light_atlas_map(const light_atlas *atlas, uint32_t patch,
                             const pt_mapping *to_luxels) {
    const atlas_spot spot = atlas->patches.items[patch];
    pt_light_map map = {atlas->first_texture + spot.page, *to_luxels};
    // Past the border, to the middle of the first luxel.
    map.mapping.u[3] += spot.x + 1.5;
    map.mapping.v[3] += spot.y + 1.5;
    for (int i = 0; i < 4; i++) {
        map.mapping.u[i] /= ATLAS_PAGE_SIDE;
        map.mapping.v[i] /= ATLAS_PAGE_SIDE;
    }
    return map;
}

void light_atlas_free(light_atlas *atlas) {
    array_free(&atlas->texels);
    array_free(&atlas->patches);
}
