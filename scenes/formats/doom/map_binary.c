// The records of the Doom format, and the longer lines and things of the Hexen format.
#include "scenes/base/failure.h"
#include "scenes/formats/doom/map.h"

enum { LINE_UPPER_UNPEGGED = 8, LINE_LOWER_UNPEGGED = 16 };
enum { THING_HARD = 4, DOOM_THING_MULTIPLAYER = 16, HEXEN_THING_SINGLE_PLAYER = 256 };

static map_point point_at(const uint8_t *at) { return (map_point){wad_i16(at), wad_i16(at + 2)}; }
static map_texture texture_at(const uint8_t *at) {
    return (map_texture){wad_name_at(at), {0, 0}, {1, 1}};
}
static uint32_t side_at(const uint8_t *at) {
    return wad_u16(at) == UINT16_MAX ? MAP_NONE : wad_u16(at);
}

// These return false if memory runs out.
typedef bool record_reader(const uint8_t *record, doom_map *map);

static bool read_vertex(const uint8_t *record, doom_map *map) {
    return array_push(&map->vertices, point_at(record));
}

static bool read_line(const uint8_t *record, doom_map *map) {
    const uint8_t *sides = record + (map->has_hexen_specials ? 12 : 10);
    const map_line line = {
        .vertices = {wad_u16(record), wad_u16(record + 2)},
        .sides = {side_at(sides), side_at(sides + 2)},
        .special = map->has_hexen_specials ? record[6] : wad_u16(record + 6),
        .upper_unpegged = record[4] & LINE_UPPER_UNPEGGED,
        .lower_unpegged = record[4] & LINE_LOWER_UNPEGGED,
    };
    return array_push(&map->lines, line);
}

static bool read_side(const uint8_t *record, doom_map *map) {
    const map_side side = {
        .offset = point_at(record),
        .parts = {[MAP_UPPER] = texture_at(record + 4),
                  [MAP_LOWER] = texture_at(record + 12),
                  [MAP_MIDDLE] = texture_at(record + 20)},
        .sector = wad_u16(record + 28),
    };
    return array_push(&map->sides, side);
}

static bool read_sector(const uint8_t *record, doom_map *map) {
    const map_sector sector = {
        .floor = {.height = wad_i16(record), .texture = texture_at(record + 4)},
        .ceiling = {.height = wad_i16(record + 2), .texture = texture_at(record + 12)},
        .light = wad_i16(record + 20),
        .tagged = wad_u16(record + 24) != 0,
    };
    return array_push(&map->sectors, sector);
}

static bool read_doom_thing(const uint8_t *record, doom_map *map) {
    const map_thing thing = {
        .position = point_at(record),
        .type = wad_u16(record + 6),
        .on_hard_skill = record[8] & THING_HARD,
        .in_single_player = !(record[8] & DOOM_THING_MULTIPLAYER),
    };
    return array_push(&map->things, thing);
}

static bool read_hexen_thing(const uint8_t *record, doom_map *map) {
    const map_thing thing = {
        .position = point_at(record + 2),
        .height = wad_i16(record + 6),
        .type = wad_u16(record + 10),
        .on_hard_skill = record[12] & THING_HARD,
        .in_single_player = wad_u16(record + 12) & HEXEN_THING_SINGLE_PLAYER,
    };
    return array_push(&map->things, thing);
}

typedef struct record_kind {
    const char *lump;
    size_t size;
    record_reader *read;
} record_kind;

static pt_status read_records(wad_lumps lumps, const record_kind *kind, doom_map *map,
                              pt_error *err) {
    const wad_lump *lump = wad_find(lumps, kind->lump);
    if (!lump) return fail_with(err, PT_BAD_ARGUMENT, "the map has no %s lump", kind->lump);
    if (lump->size % kind->size)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%s has %zu bytes, which is no whole number of %zu-byte records",
                         kind->lump, lump->size, kind->size);
    if (lump->size / kind->size > MAP_MAX_RECORDS)
        return fail_with(err, PT_BAD_ARGUMENT, "%s has %zu records; the limit is %d", kind->lump,
                         lump->size / kind->size, MAP_MAX_RECORDS);
    for (size_t at = 0; at < lump->size; at += kind->size)
        if (!kind->read(lump->bytes + at, map)) return fail_no_memory(err);
    return PT_OK;
}

pt_status map_read_binary(wad_lumps lumps, doom_map *map, pt_error *err) {
    const bool hexen = wad_find(lumps, "BEHAVIOR") != NULL;
    map->has_hexen_specials = hexen;
    const record_kind kinds[] = {
        {"THINGS", hexen ? 20 : 10, hexen ? read_hexen_thing : read_doom_thing},
        {"LINEDEFS", hexen ? 16 : 14, read_line},
        {"SIDEDEFS", 30, read_side},
        {"VERTEXES", 4, read_vertex},
        {"SECTORS", 26, read_sector},
    };
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < sizeof kinds / sizeof kinds[0]; i++)
        status = read_records(lumps, &kinds[i], map, err);
    return status;
}
