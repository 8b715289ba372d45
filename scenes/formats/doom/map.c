#include "scenes/formats/doom/map.h"

#include "scenes/base/failure.h"

static pt_status check_index(const char *owner, size_t number, const char *kind, uint32_t index,
                             size_t count, pt_error *err) {
    if (index < count) return PT_OK;
    if (index == MAP_NONE)
        return fail_with(err, PT_BAD_ARGUMENT, "%s %zu lacks a %s", owner, number, kind);
    return fail_with(err, PT_BAD_ARGUMENT, "%s %zu names %s %u, but the map has only %zu", owner,
                     number, kind, index, count);
}

static pt_status check_line_end(const doom_map *map, size_t number, size_t end, pt_error *err) {
    const map_line *line = &map->lines.items[number];
    const uint32_t side = line->sides[end];
    pt_status status =
        check_index("linedef", number, "vertex", line->vertices[end], map->vertices.count, err);
    if (status || side == MAP_NONE) return status;
    status = check_index("linedef", number, "sidedef", side, map->sides.count, err);
    if (status) return status;
    return check_index("sidedef", side, "sector", map->sides.items[side].sector, map->sectors.count,
                       err);
}

static bool within(uint32_t value, uint32_t low, uint32_t high) {
    return value >= low && value <= high;
}

// The specials of Legacy and of EDGE that ZDoom takes over.
static bool is_doom_3d_floor(uint32_t special) {
    return special == 281 || special == 289 || within(special, 300, 306) || special == 332 ||
           within(special, 400, 408) || within(special, 413, 417);
}

// The numbers are those of ZDoom.
static void note_undrawn(doom_map *map) {
    for (size_t i = 0; i < map->lines.count; i++) {
        const uint32_t special = map->lines.items[i].special;
        if (map->has_hexen_specials ? special == 118 || special == 181 : within(special, 340, 347))
            map->undrawn |= MAP_SLOPES;
        if (map->has_hexen_specials ? special == 160 : is_doom_3d_floor(special))
            map->undrawn |= MAP_3D_FLOORS;
    }
    for (size_t i = 0; i < map->things.count; i++) {
        const uint32_t type = map->things.items[i].type;
        if (within(type, 1500, 1501) || within(type, 1504, 1505) || within(type, 9500, 9503) ||
            within(type, 9510, 9511))
            map->undrawn |= MAP_SLOPES;
    }
}

pt_status map_read(wad_lumps lumps, doom_map *map, pt_error *err) {
    *map = (doom_map){0};
    const wad_lump *text = wad_find(lumps, "TEXTMAP");
    pt_status status = text ? map_read_udmf(text, map, err) : map_read_binary(lumps, map, err);
    for (size_t i = 0; !status && i < 2 * map->lines.count; i++)
        status = check_line_end(map, i / 2, i % 2, err);
    if (status) return status;

    for (size_t i = 0; i < map->vertices.count; i++) {
        map_point *vertex = &map->vertices.items[i];
        *vertex = (map_point){map_on_grid(vertex->x), map_on_grid(vertex->y)};
    }
    for (size_t i = 0; i < map->sectors.count; i++) {
        map_sector *sector = &map->sectors.items[i];
        sector->floor.height = map_on_grid(sector->floor.height);
        sector->ceiling.height = map_on_grid(sector->ceiling.height);
    }
    note_undrawn(map);
    return PT_OK;
}

void map_free(doom_map *map) {
    array_free(&map->vertices);
    array_free(&map->lines);
    array_free(&map->sides);
    array_free(&map->sectors);
    array_free(&map->things);
}
