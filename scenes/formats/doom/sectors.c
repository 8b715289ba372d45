// Changes a map's sectors from how the game starts to how they are drawn.
#include "scenes/base/failure.h"
#include "scenes/formats/doom/disjoint_sets.h"
#include "scenes/formats/doom/map.h"

enum {
    DOOR_LIP = 4,       // What stays visible of an open door.
    OPENING_PASSES = 8, // A door may be several sectors deep.
};

typedef struct surroundings {
    bool moves, has_open_neighbour;
    double highest_floor, lowest_ceiling;
} surroundings;

static void find_surroundings(const doom_map *map, surroundings *around) {
    for (size_t i = 0; i < map->sectors.count; i++)
        around[i] = (surroundings){map->sectors.items[i].tagged, false, -INFINITY, INFINITY};
    for (size_t i = 0; i < 2 * map->lines.count; i++) {
        const map_line *line = &map->lines.items[i / 2];
        if (!map_is_two_sided(line)) continue;
        surroundings *own = &around[map_line_sector(map, line, i % 2)];
        const map_sector *other = &map->sectors.items[map_line_sector(map, line, 1 - i % 2)];
        // A door that is opened by hand has no tag: it is behind the line that is pushed.
        own->moves |= i % 2 == 1 && line->special != 0;
        if (!map_is_open(other)) continue;
        own->has_open_neighbour = true;
        own->highest_floor = fmax(own->highest_floor, other->floor.height);
        own->lowest_ceiling = fmin(own->lowest_ceiling, other->ceiling.height);
    }
}

// Going by the heights, not by the line's special, also opens what scripts and ports' specials do.
static bool open_sector(map_sector *sector, const surroundings *around) {
    if (map_is_open(sector) || !around->moves || !around->has_open_neighbour) return false;
    const double rise = around->lowest_ceiling - DOOR_LIP - sector->floor.height;
    const double drop = sector->ceiling.height - around->highest_floor;
    if (rise <= 0 && drop <= 0) return false;
    if (rise >= drop)
        sector->ceiling.height = sector->floor.height + rise;
    else
        sector->floor.height = around->highest_floor;
    return true;
}

static bool open_doors(doom_map *map) {
    surroundings *around = calloc(map->sectors.count + 1, sizeof *around);
    if (!around) return false;
    bool opened = true;
    for (int pass = 0; opened && pass < OPENING_PASSES; pass++) {
        find_surroundings(map, around);
        opened = false;
        for (size_t i = 0; i < map->sectors.count; i++)
            opened |= open_sector(&map->sectors.items[i], &around[i]);
    }
    free(around);
    return true;
}

bool map_share_sky(const map_sector *a, const map_sector *b) {
    return map_is_sky(&a->ceiling) && map_is_sky(&b->ceiling) &&
           fmin(a->ceiling.height, b->ceiling.height) > fmax(a->floor.height, b->floor.height);
}

// The game draws no wall between two skies, so what is behind the lower one shows above it.
static bool level_skies(doom_map *map) {
    map_sector *sectors = map->sectors.items;
    uint32_t *skies = sets_create(map->sectors.count);
    if (!skies) return false;
    for (size_t i = 0; i < map->lines.count; i++) {
        const map_line *line = &map->lines.items[i];
        if (!map_is_two_sided(line)) continue;
        const uint32_t a = sets_root(skies, map_line_sector(map, line, 0));
        const uint32_t b = sets_root(skies, map_line_sector(map, line, 1));
        if (!map_share_sky(&sectors[map_line_sector(map, line, 0)],
                           &sectors[map_line_sector(map, line, 1)]))
            continue;
        const bool a_is_higher = sectors[a].ceiling.height > sectors[b].ceiling.height;
        sets_join(skies, a_is_higher ? a : b, a_is_higher ? b : a);
    }
    for (uint32_t i = 0; i < map->sectors.count; i++)
        sectors[i].top = sectors[sets_root(skies, i)].ceiling.height;
    free(skies);
    return true;
}

static int compare_flats(const map_flat *a, const map_flat *b) {
    const map_texture *p = &a->texture, *q = &b->texture;
    const int orders[] = {
        (p->name > q->name) - (p->name < q->name), order_of(a->height, b->height),
        order_of(p->offset.x, q->offset.x),        order_of(p->offset.y, q->offset.y),
        order_of(p->scale.x, q->scale.x),          order_of(p->scale.y, q->scale.y),
        order_of(a->light.level, b->light.level),  a->light.is_absolute - b->light.is_absolute,
    };
    for (size_t i = 0; i < sizeof orders / sizeof orders[0]; i++)
        if (orders[i]) return orders[i];
    return 0;
}

static int compare_looks(const map_sector *a, const map_sector *b) {
    int order = order_of(a->light, b->light);
    if (!order) order = order_of(a->top, b->top);
    if (!order) order = compare_flats(&a->floor, &b->floor);
    return order ? order : compare_flats(&a->ceiling, &b->ceiling);
}

static int by_looks(const void *left, const void *right, void *context) {
    const map_sector *sectors = context;
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const int order = compare_looks(&sectors[a], &sectors[b]);
    return order ? order : order_of(a, b);
}

// Sectors that differ only in what they do, such as a secret's, need no portal between them.
static bool merge_alike(doom_map *map) {
    map_sector *sectors = map->sectors.items;
    uint32_t *sorted = sets_create(map->sectors.count);
    if (!sorted) return false;
    qsort_r(sorted, map->sectors.count, sizeof *sorted, by_looks, sectors);
    for (size_t i = 0; i < map->sectors.count; i++) {
        map_sector *sector = &sectors[sorted[i]];
        const bool follows = i && compare_looks(&sectors[sorted[i - 1]], sector) == 0;
        sector->representative = follows ? sectors[sorted[i - 1]].representative : sorted[i];
    }
    free(sorted);
    return true;
}

pt_status map_prepare_sectors(doom_map *map, pt_error *err) {
    return open_doors(map) && level_skies(map) && merge_alike(map) ? PT_OK : fail_no_memory(err);
}
