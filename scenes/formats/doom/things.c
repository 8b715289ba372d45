#include "scenes/formats/doom/things.h"

enum { PLAYER_START = 1, DEATHMATCH_START = 11, EYE_HEIGHT = 41 };

typedef enum thing_trait { PLAIN, GLOWS, HANGS } thing_trait;

typedef struct thing_sprite {
    uint32_t type;
    char sprite[6]; // With the letter of its first frame.
    thing_trait trait;
} thing_sprite;

// Those of Doom and Doom II, by type.
static const thing_sprite looks[] = {
    {5, "BKEYA", PLAIN},    {6, "YKEYA", PLAIN},    {7, "SPIDA", PLAIN},    {8, "BPAKA", PLAIN},
    {9, "SPOSA", PLAIN},    {10, "PLAYW", PLAIN},   {12, "PLAYW", PLAIN},   {13, "RKEYA", PLAIN},
    {15, "PLAYN", PLAIN},   {16, "CYBRA", PLAIN},   {17, "CELPA", PLAIN},   {18, "POSSL", PLAIN},
    {19, "SPOSL", PLAIN},   {20, "TROOM", PLAIN},   {21, "SARGN", PLAIN},   {22, "HEADL", PLAIN},
    {24, "POL5A", PLAIN},   {25, "POL1A", PLAIN},   {26, "POL6A", PLAIN},   {27, "POL4A", PLAIN},
    {28, "POL2A", PLAIN},   {29, "POL3A", GLOWS},   {30, "COL1A", PLAIN},   {31, "COL2A", PLAIN},
    {32, "COL3A", PLAIN},   {33, "COL4A", PLAIN},   {34, "CANDA", GLOWS},   {35, "CBRAA", GLOWS},
    {36, "COL5A", PLAIN},   {37, "COL6A", PLAIN},   {38, "RSKUA", PLAIN},   {39, "YSKUA", PLAIN},
    {40, "BSKUA", PLAIN},   {41, "CEYEA", GLOWS},   {42, "FSKUA", GLOWS},   {43, "TRE1A", PLAIN},
    {44, "TBLUA", GLOWS},   {45, "TGRNA", GLOWS},   {46, "TREDA", GLOWS},   {47, "SMITA", PLAIN},
    {48, "ELECA", PLAIN},   {49, "GOR1A", HANGS},   {50, "GOR2A", HANGS},   {51, "GOR3A", HANGS},
    {52, "GOR4A", HANGS},   {53, "GOR5A", HANGS},   {54, "TRE2A", PLAIN},   {55, "SMBTA", GLOWS},
    {56, "SMGTA", GLOWS},   {57, "SMRTA", GLOWS},   {58, "SARGA", PLAIN},   {59, "GOR2A", HANGS},
    {60, "GOR4A", HANGS},   {61, "GOR3A", HANGS},   {62, "GOR5A", HANGS},   {63, "GOR1A", HANGS},
    {64, "VILEA", PLAIN},   {65, "CPOSA", PLAIN},   {66, "SKELA", PLAIN},   {67, "FATTA", PLAIN},
    {68, "BSPIA", PLAIN},   {69, "BOS2A", PLAIN},   {70, "FCANA", GLOWS},   {71, "PAINA", PLAIN},
    {72, "KEENA", HANGS},   {73, "HDB1A", HANGS},   {74, "HDB2A", HANGS},   {75, "HDB3A", HANGS},
    {76, "HDB4A", HANGS},   {77, "HDB5A", HANGS},   {78, "HDB6A", HANGS},   {79, "POB1A", PLAIN},
    {80, "POB2A", PLAIN},   {81, "BRS1A", PLAIN},   {82, "SGN2A", PLAIN},   {83, "MEGAA", GLOWS},
    {84, "SSWVA", PLAIN},   {85, "TLMPA", GLOWS},   {86, "TLP2A", GLOWS},   {88, "BBRNA", PLAIN},
    {2001, "SHOTA", PLAIN}, {2002, "MGUNA", PLAIN}, {2003, "LAUNA", PLAIN}, {2004, "PLASA", PLAIN},
    {2005, "CSAWA", PLAIN}, {2006, "BFUGA", PLAIN}, {2007, "CLIPA", PLAIN}, {2008, "SHELA", PLAIN},
    {2010, "ROCKA", PLAIN}, {2011, "STIMA", PLAIN}, {2012, "MEDIA", PLAIN}, {2013, "SOULA", GLOWS},
    {2014, "BON1A", PLAIN}, {2015, "BON2A", PLAIN}, {2018, "ARM1A", PLAIN}, {2019, "ARM2A", PLAIN},
    {2022, "PINVA", GLOWS}, {2023, "PSTRA", GLOWS}, {2024, "PINSA", GLOWS}, {2025, "SUITA", GLOWS},
    {2026, "PMAPA", GLOWS}, {2028, "COLUA", GLOWS}, {2035, "BAR1A", PLAIN}, {2045, "PVISA", GLOWS},
    {2046, "BROKA", PLAIN}, {2047, "CELLA", PLAIN}, {2048, "AMMOA", PLAIN}, {2049, "SBOXA", PLAIN},
    {3001, "TROOA", PLAIN}, {3002, "SARGA", PLAIN}, {3003, "BOSSA", PLAIN}, {3004, "POSSA", PLAIN},
    {3005, "HEADA", PLAIN}, {3006, "SKULA", GLOWS},
};

static int by_type(const void *key, const void *look) {
    return order_of(*(const uint32_t *)key, ((const thing_sprite *)look)->type);
}

static const map_sector *open_sector_at(const doom_map *map, const line_tree *tree,
                                        const leaf_map *leaves, map_point at) {
    const uint32_t number = leaves->sectors[bsp_leaf_at(&tree->bsp, (pt_vec3){at.x, at.y, 0})];
    if (number == MAP_NONE || !map_is_open(&map->sectors.items[number])) return NULL;
    return &map->sectors.items[number];
}

static void add_sprite(const map_thing *thing, const map_sector *sector,
                       material_store *materials) {
    const thing_sprite *look =
        bsearch(&thing->type, looks, sizeof looks / sizeof looks[0], sizeof looks[0], by_type);
    doom_material material;
    if (!look ||
        !materials_masked(materials, RESOURCE_SPRITE, wad_name_of(look->sprite), &material))
        return;
    // The game draws a sprite's feet over the floor that they are under; here it would hide them.
    const double lift = fmax(material.top_offset - material.height, 0);
    const double bottom = look->trait == HANGS
                              ? sector->ceiling.height - thing->height - material.height
                              : sector->floor.height + thing->height + lift;
    const pt_sprite sprite = {
        .position = {thing->position.x, thing->position.y, bottom},
        .width = material.width,
        .height = material.height,
        .material = material.index,
        .light = look->trait == GLOWS ? 1 : materials_light(sector->light),
    };
    scene_add_sprite(materials->builder, &sprite);
}

void things_add(const doom_map *map, const line_tree *tree, const leaf_map *leaves,
                material_store *materials) {
    scene_tour_hints hints = {.eye_height = EYE_HEIGHT};
    for (size_t i = 0; i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        const map_sector *sector = open_sector_at(map, tree, leaves, thing->position);
        if (!sector) continue;
        // Of several starts the last is the player's; the others are dolls that trigger lines.
        if (thing->type == PLAYER_START || (thing->type == DEATHMATCH_START && !hints.has_start)) {
            const double room = sector->ceiling.height - sector->floor.height;
            hints.has_start = true;
            hints.start = (pt_vec3){thing->position.x, thing->position.y,
                                    sector->floor.height + fmin(EYE_HEIGHT, room * 0.75)};
        }
        if (thing->on_hard_skill && thing->in_single_player) add_sprite(thing, sector, materials);
    }
    scene_hint_tour(materials->builder, &hints);
}
