// A map as its author drew it, whichever format it was stored in.
#pragma once

#include "scenes/base/array.h"
#include "scenes/formats/doom/point.h"
#include "scenes/formats/doom/wad.h"

#define MAP_NONE UINT32_MAX

enum {
    MAP_MAX_RECORDS = 1 << 19, // Of each kind.
    MAP_MAX_COORDINATE = 32768,
};

// A texture on a surface: texel = position * scale + offset.
typedef struct map_texture {
    wad_name name;
    map_point offset, scale;
} map_texture;

typedef struct map_light {
    double level; // Added to that of what it belongs to, unless absolute.
    bool is_absolute;
} map_light;

static inline double map_light_over(double base, map_light light) {
    return light.level + (light.is_absolute ? 0 : base);
}

// A floor or a ceiling.
typedef struct map_flat {
    double height;
    map_texture texture;
    map_light light;
} map_flat;

typedef struct map_sector {
    map_flat floor, ceiling;
    double light; // 0 to 255.
    bool tagged;  // So that a line or a script can move it.

    // Set by map_prepare_sectors.
    double top;              // Of its cells: the ceiling, or under a sky the highest one around.
    uint32_t representative; // The first sector that looks the same.
} map_sector;

typedef enum map_part { MAP_UPPER, MAP_MIDDLE, MAP_LOWER, MAP_PART_COUNT } map_part;

typedef struct map_side {
    map_texture parts[MAP_PART_COUNT];
    map_point offset; // Added to each part's.
    map_light light, part_lights[MAP_PART_COUNT];
    bool lacks_contrast, has_smooth_contrast, middle_repeats;
    uint32_t sector;
} map_side;

typedef struct map_line {
    uint32_t vertices[2];
    uint32_t sides[2]; // The right, which is the front, and the left; MAP_NONE if absent.
    uint32_t special;
    bool upper_unpegged, lower_unpegged, middle_repeats;
} map_line;

typedef struct map_thing {
    map_point position;
    double height; // Over the floor, or under the ceiling if it hangs.
    uint32_t type;
    bool on_hard_skill, in_single_player;
} map_thing;

// What a map may use that is not drawn.
typedef enum map_feature { MAP_SLOPES = 1, MAP_3D_FLOORS = 2, MAP_TURNED_FLATS = 4 } map_feature;

typedef struct doom_map {
    ARRAY(map_point) vertices;
    ARRAY(map_line) lines;
    ARRAY(map_side) sides;
    ARRAY(map_sector) sectors;
    ARRAY(map_thing) things;
    bool has_hexen_specials;
    unsigned undrawn; // Of map_feature.
} doom_map;

// Every index that a line leads to is checked. The caller frees *map, also after a failure.
pt_status map_read(wad_lumps lumps, doom_map *map, pt_error *err);
void map_free(doom_map *map);

// The formats behind map_read.
pt_status map_read_binary(wad_lumps lumps, doom_map *map, pt_error *err);
pt_status map_read_udmf(const wad_lump *text, doom_map *map, pt_error *err);

// Opens the doors, levels the skies and finds the sectors that look the same.
pt_status map_prepare_sectors(doom_map *map, pt_error *err);

// UDMF allows fractions. On a grid, the crossings of lines come out exactly as they do for
// integers, and no sector is too thin to be a cell.
static inline double map_on_grid(double value) { return round(value * 16) / 16 + 0.0; }

static inline bool map_names_texture(const map_texture *texture) {
    return texture->name && texture->name != '-';
}

static inline bool map_is_sky(const map_flat *flat) {
    return flat->texture.name == wad_name_of("F_SKY1") ||
           flat->texture.name == wad_name_of("F_SKY");
}

static inline bool map_is_open(const map_sector *sector) {
    return sector->ceiling.height > sector->floor.height;
}

// Whether two sectors have a sky and a gap between their floors and ceilings.
bool map_share_sky(const map_sector *a, const map_sector *b);

// The sector on side 0 or 1 of a line, or MAP_NONE.
static inline uint32_t map_line_sector(const doom_map *map, const map_line *line, size_t side) {
    return line->sides[side] == MAP_NONE ? MAP_NONE : map->sides.items[line->sides[side]].sector;
}

static inline bool map_is_two_sided(const map_line *line) {
    return line->sides[0] != MAP_NONE && line->sides[1] != MAP_NONE;
}
