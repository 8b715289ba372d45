// The Universal Doom Map Format: blocks of `key = value;`. As it asks, unknown ones are skipped.
#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/formats/doom/map.h"
#include "scenes/formats/doom/udmf_tokens.h"

#include <stddef.h>
#include <string.h>

typedef enum field_type {
    FIELD_NUMBER,  // double
    FIELD_SCALE,   // double, where 0 stands for 1
    FIELD_INDEX,   // uint32_t, where a negative number stands for MAP_NONE
    FIELD_FLAG,    // bool
    FIELD_TAG,     // bool: whether the number is above 0
    FIELD_TEXTURE, // wad_name
    FIELD_UNDRAWN, // Not stored; `place` is a map_feature.
} field_type;

typedef struct field {
    const char *key;
    field_type type;
    size_t place; // The offset in the record.
} field;

static const field vertex_fields[] = {
    {"x", FIELD_NUMBER, offsetof(map_point, x)},
    {"y", FIELD_NUMBER, offsetof(map_point, y)},
    {"zfloor", FIELD_UNDRAWN, MAP_SLOPES},
    {"zceiling", FIELD_UNDRAWN, MAP_SLOPES},
    {0},
};

static const field line_fields[] = {
    {"v1", FIELD_INDEX, offsetof(map_line, vertices[0])},
    {"v2", FIELD_INDEX, offsetof(map_line, vertices[1])},
    {"sidefront", FIELD_INDEX, offsetof(map_line, sides[0])},
    {"sideback", FIELD_INDEX, offsetof(map_line, sides[1])},
    {"special", FIELD_INDEX, offsetof(map_line, special)},
    {"dontpegtop", FIELD_FLAG, offsetof(map_line, upper_unpegged)},
    {"dontpegbottom", FIELD_FLAG, offsetof(map_line, lower_unpegged)},
    {"wrapmidtex", FIELD_FLAG, offsetof(map_line, middle_repeats)},
    {0},
};

static const field side_fields[] = {
    {"sector", FIELD_INDEX, offsetof(map_side, sector)},
    {"offsetx", FIELD_NUMBER, offsetof(map_side, offset.x)},
    {"offsety", FIELD_NUMBER, offsetof(map_side, offset.y)},
    {"texturetop", FIELD_TEXTURE, offsetof(map_side, parts[MAP_UPPER].name)},
    {"texturemiddle", FIELD_TEXTURE, offsetof(map_side, parts[MAP_MIDDLE].name)},
    {"texturebottom", FIELD_TEXTURE, offsetof(map_side, parts[MAP_LOWER].name)},
    {"offsetx_top", FIELD_NUMBER, offsetof(map_side, parts[MAP_UPPER].offset.x)},
    {"offsety_top", FIELD_NUMBER, offsetof(map_side, parts[MAP_UPPER].offset.y)},
    {"offsetx_mid", FIELD_NUMBER, offsetof(map_side, parts[MAP_MIDDLE].offset.x)},
    {"offsety_mid", FIELD_NUMBER, offsetof(map_side, parts[MAP_MIDDLE].offset.y)},
    {"offsetx_bottom", FIELD_NUMBER, offsetof(map_side, parts[MAP_LOWER].offset.x)},
    {"offsety_bottom", FIELD_NUMBER, offsetof(map_side, parts[MAP_LOWER].offset.y)},
    {"scalex_top", FIELD_SCALE, offsetof(map_side, parts[MAP_UPPER].scale.x)},
    {"scaley_top", FIELD_SCALE, offsetof(map_side, parts[MAP_UPPER].scale.y)},
    {"scalex_mid", FIELD_SCALE, offsetof(map_side, parts[MAP_MIDDLE].scale.x)},
    {"scaley_mid", FIELD_SCALE, offsetof(map_side, parts[MAP_MIDDLE].scale.y)},
    {"scalex_bottom", FIELD_SCALE, offsetof(map_side, parts[MAP_LOWER].scale.x)},
    {"scaley_bottom", FIELD_SCALE, offsetof(map_side, parts[MAP_LOWER].scale.y)},
    {"light", FIELD_NUMBER, offsetof(map_side, light.level)},
    {"lightabsolute", FIELD_FLAG, offsetof(map_side, light.is_absolute)},
    {"light_top", FIELD_NUMBER, offsetof(map_side, part_lights[MAP_UPPER].level)},
    {"lightabsolute_top", FIELD_FLAG, offsetof(map_side, part_lights[MAP_UPPER].is_absolute)},
    {"light_mid", FIELD_NUMBER, offsetof(map_side, part_lights[MAP_MIDDLE].level)},
    {"lightabsolute_mid", FIELD_FLAG, offsetof(map_side, part_lights[MAP_MIDDLE].is_absolute)},
    {"light_bottom", FIELD_NUMBER, offsetof(map_side, part_lights[MAP_LOWER].level)},
    {"lightabsolute_bottom", FIELD_FLAG, offsetof(map_side, part_lights[MAP_LOWER].is_absolute)},
    {"nofakecontrast", FIELD_FLAG, offsetof(map_side, lacks_contrast)},
    {"smoothlighting", FIELD_FLAG, offsetof(map_side, has_smooth_contrast)},
    {"wrapmidtex", FIELD_FLAG, offsetof(map_side, middle_repeats)},
    {0},
};

static const field sector_fields[] = {
    {"heightfloor", FIELD_NUMBER, offsetof(map_sector, floor.height)},
    {"heightceiling", FIELD_NUMBER, offsetof(map_sector, ceiling.height)},
    {"texturefloor", FIELD_TEXTURE, offsetof(map_sector, floor.texture.name)},
    {"textureceiling", FIELD_TEXTURE, offsetof(map_sector, ceiling.texture.name)},
    {"lightlevel", FIELD_NUMBER, offsetof(map_sector, light)},
    {"id", FIELD_TAG, offsetof(map_sector, tagged)},
    {"xpanningfloor", FIELD_NUMBER, offsetof(map_sector, floor.texture.offset.x)},
    {"ypanningfloor", FIELD_NUMBER, offsetof(map_sector, floor.texture.offset.y)},
    {"xpanningceiling", FIELD_NUMBER, offsetof(map_sector, ceiling.texture.offset.x)},
    {"ypanningceiling", FIELD_NUMBER, offsetof(map_sector, ceiling.texture.offset.y)},
    {"xscalefloor", FIELD_SCALE, offsetof(map_sector, floor.texture.scale.x)},
    {"yscalefloor", FIELD_SCALE, offsetof(map_sector, floor.texture.scale.y)},
    {"xscaleceiling", FIELD_SCALE, offsetof(map_sector, ceiling.texture.scale.x)},
    {"yscaleceiling", FIELD_SCALE, offsetof(map_sector, ceiling.texture.scale.y)},
    {"lightfloor", FIELD_NUMBER, offsetof(map_sector, floor.light.level)},
    {"lightceiling", FIELD_NUMBER, offsetof(map_sector, ceiling.light.level)},
    {"lightfloorabsolute", FIELD_FLAG, offsetof(map_sector, floor.light.is_absolute)},
    {"lightceilingabsolute", FIELD_FLAG, offsetof(map_sector, ceiling.light.is_absolute)},
    {"rotationfloor", FIELD_UNDRAWN, MAP_TURNED_FLATS},
    {"rotationceiling", FIELD_UNDRAWN, MAP_TURNED_FLATS},
    {"floorplane_a", FIELD_UNDRAWN, MAP_SLOPES},
    {"floorplane_b", FIELD_UNDRAWN, MAP_SLOPES},
    {"ceilingplane_a", FIELD_UNDRAWN, MAP_SLOPES},
    {"ceilingplane_b", FIELD_UNDRAWN, MAP_SLOPES},
    {0},
};

static const field thing_fields[] = {
    {"x", FIELD_NUMBER, offsetof(map_thing, position.x)},
    {"y", FIELD_NUMBER, offsetof(map_thing, position.y)},
    {"height", FIELD_NUMBER, offsetof(map_thing, height)},
    {"type", FIELD_INDEX, offsetof(map_thing, type)},
    {"skill4", FIELD_FLAG, offsetof(map_thing, on_hard_skill)},
    {"single", FIELD_FLAG, offsetof(map_thing, in_single_player)},
    {0},
};

static const field no_fields[] = {{0}};

// A name too long for a lump is kept apart from the lump that its first letters name.
static wad_name texture_name(const char *text) {
    if (strlen(text) > 8 && strchr(text, '/')) return wad_name_of_path(text);
    const wad_name name = wad_name_of(text);
    return strlen(text) > 8 ? name << 8 >> 8 | (wad_name)'~' << 56 : name;
}

static bool parse_number(const char *text, double *number) {
    if (strncmp(text, "0x", 2) != 0) return number_parse(text + (*text == '+'), number);
    char *end;
    *number = (double)strtoull(text, &end, 16);
    return !*end;
}

static pt_status store_number(const field *to, double number, char *record, doom_map *map,
                              pt_error *err) {
    void *place = record + to->place;
    if (to->type == FIELD_UNDRAWN) {
        if (number != 0) map->undrawn |= (unsigned)to->place;
    } else if (to->type == FIELD_TAG) {
        *(bool *)place = number > 0;
    } else if (to->type == FIELD_INDEX) {
        if (number != floor(number) || number > INT32_MAX)
            return fail_with(err, PT_BAD_ARGUMENT, "%s is not a 32-bit integer", to->key);
        *(uint32_t *)place = number < 0 ? MAP_NONE : (uint32_t)number;
    } else {
        if (fabs(number) > MAP_MAX_COORDINATE)
            return fail_with(err, PT_BAD_ARGUMENT, "%s is %s; the limit is %d either way", to->key,
                             number_format(number).text, MAP_MAX_COORDINATE);
        const bool unscaled = to->type == FIELD_SCALE && fabs(number) * MAP_MAX_COORDINATE < 1;
        *(double *)place = unscaled ? 1 : number;
    }
    return PT_OK;
}

static pt_status store(const field *to, const udmf_token *value, char *record, doom_map *map,
                       pt_error *err) {
    void *place = record + to->place;
    if (to->type == FIELD_TEXTURE) {
        *(wad_name *)place = texture_name(value->text);
        return PT_OK;
    }
    if (to->type == FIELD_FLAG) {
        *(bool *)place = strcmp(value->text, "true") == 0;
        if (*(bool *)place || strcmp(value->text, "false") == 0) return PT_OK;
        return fail_with(err, PT_BAD_ARGUMENT, "%s is '%s'; expected true or false", to->key,
                         value->text);
    }
    double number;
    if (parse_number(value->text, &number)) return store_number(to, number, record, map, err);
    return fail_with(err, PT_BAD_ARGUMENT, "%s is '%s'; expected a number", to->key, value->text);
}

static pt_status unexpected(const udmf_token *token, const char *expected, pt_error *err) {
    if (token->kind == UDMF_END)
        return fail_with(err, PT_BAD_ARGUMENT, "truncated: the text ends before %s", expected);
    return fail_with(err, PT_BAD_ARGUMENT, "expected %s, not '%s'", expected, token->text);
}

static pt_status skip_mark(udmf_scanner *scanner, char mark, pt_error *err) {
    udmf_token token;
    const pt_status status = udmf_next(scanner, &token, err);
    if (status || udmf_is_mark(&token, mark)) return status;
    return unexpected(&token, (const char[]){'\'', mark, '\'', 0}, err);
}

// What follows an equals sign.
static pt_status read_value(udmf_scanner *scanner, udmf_token *value, pt_error *err) {
    const pt_status status = udmf_next(scanner, value, err);
    if (status) return status;
    if (value->kind != UDMF_WORD && value->kind != UDMF_STRING)
        return unexpected(value, "a value", err);
    return skip_mark(scanner, ';', err);
}

static pt_status read_fields(udmf_scanner *scanner, const field *fields, void *record,
                             doom_map *map, pt_error *err) {
    for (;;) {
        udmf_token key, value;
        pt_status status = udmf_next(scanner, &key, err);
        if (status || udmf_is_mark(&key, '}')) return status;
        if (key.kind != UDMF_WORD) return unexpected(&key, "a key or '}'", err);
        status = skip_mark(scanner, '=', err);
        if (!status) status = read_value(scanner, &value, err);
        const field *known = fields;
        while (known->key && strcmp(known->key, key.text) != 0) known++;
        if (!status && known->key) status = store(known, &value, record, map, err);
        if (status) return status;
    }
}

// Appends a record that holds the defaults, and evaluates to it; NULL if memory runs out.
#define NEW_RECORD(array, ...)                                                                     \
    (array_push(array, __VA_ARGS__) ? &(array)->items[(array)->count - 1] : NULL)

typedef struct block {
    const field *fields;
    void *record;
    size_t number;
} block;

static block start_block(const char *kind, doom_map *map) {
    const map_texture plain = {.scale = {1, 1}};
    const map_side side = {.parts = {plain, plain, plain}, .sector = MAP_NONE};
    const map_line line = {.vertices = {MAP_NONE, MAP_NONE}, .sides = {MAP_NONE, MAP_NONE}};
    const map_sector sector = {.floor.texture = plain, .ceiling.texture = plain, .light = 160};
    block next = {no_fields, map, 0};
    if (strcmp(kind, "vertex") == 0) {
        next = (block){vertex_fields, NULL, map->vertices.count};
        next.record = NEW_RECORD(&map->vertices, (map_point){0});
    } else if (strcmp(kind, "linedef") == 0) {
        next = (block){line_fields, NULL, map->lines.count};
        next.record = NEW_RECORD(&map->lines, line);
    } else if (strcmp(kind, "sidedef") == 0) {
        next = (block){side_fields, NULL, map->sides.count};
        next.record = NEW_RECORD(&map->sides, side);
    } else if (strcmp(kind, "sector") == 0) {
        next = (block){sector_fields, NULL, map->sectors.count};
        next.record = NEW_RECORD(&map->sectors, sector);
    } else if (strcmp(kind, "thing") == 0) {
        next = (block){thing_fields, NULL, map->things.count};
        next.record = NEW_RECORD(&map->things, (map_thing){0});
    }
    return next;
}

static pt_status read_statement(udmf_scanner *scanner, const udmf_token *name, doom_map *map,
                                pt_error *err) {
    if (name->kind != UDMF_WORD) return unexpected(name, "a block's name or a key", err);
    udmf_token token;
    pt_status status = udmf_next(scanner, &token, err);
    if (status) return status;
    if (udmf_is_mark(&token, '{')) {
        const block next = start_block(name->text, map);
        if (!next.record) return fail_no_memory(err);
        if (next.number == MAP_MAX_RECORDS)
            return fail_with(err, PT_BAD_ARGUMENT, "over %d %s blocks", MAP_MAX_RECORDS,
                             name->text);
        return read_fields(scanner, next.fields, next.record, map, err);
    }
    if (!udmf_is_mark(&token, '=')) return unexpected(&token, "'{' or '='", err);
    status = read_value(scanner, &token, err);
    if (strcmp(name->text, "namespace") == 0)
        map->has_hexen_specials =
            strcmp(token.text, "doom") != 0 && strcmp(token.text, "heretic") != 0 &&
            strcmp(token.text, "strife") != 0 && strcmp(token.text, "zdoomtranslated") != 0;
    return status;
}

pt_status map_read_udmf(const wad_lump *text, doom_map *map, pt_error *err) {
    if (text->size >= 2 && (wad_u16(text->bytes) == 0xfeff || wad_u16(text->bytes) == 0xfffe))
        return fail_with(err, PT_BAD_ARGUMENT, "TEXTMAP is in UTF-16; save it as UTF-8");
    udmf_scanner scanner = udmf_scan(text->bytes, text->size);
    for (;;) {
        udmf_token name;
        pt_status status = udmf_next(&scanner, &name, err);
        if (!status && name.kind == UDMF_END) return PT_OK;
        if (!status) status = read_statement(&scanner, &name, map, err);
        if (status) return fail_at(err, status, "TEXTMAP, line %zu", scanner.line);
    }
}
