#include "tests/scenes/formats/doom/wad_writer.h"

#include "scenes/base/png.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
    if (!condition) abort();
}

static void put(FILE *lump, const void *bytes, size_t size) {
    require(fwrite(bytes, 1, size, lump) == size);
}

static void put_byte(FILE *lump, int value) { require(fputc(value, lump) != EOF); }

void wad_put_shorts(FILE *lump, size_t count, const int *values) {
    for (size_t i = 0; i < 2 * count; i++) put_byte(lump, (uint16_t)values[i / 2] >> i % 2 * 8);
}

static void put_long(FILE *lump, size_t value) {
    PUT_SHORTS(lump, (int)(value & 0xffff), (int)(value >> 16));
}

static const char *name_or_dash(const char *name) { return name ? name : "-"; }

static void put_name(FILE *lump, const char *name) {
    const char *letter = name_or_dash(name);
    for (int i = 0; i < 8; i++) put_byte(lump, *letter ? *letter++ : 0);
}

FILE *wad_start_lump(wad_writer *wad, const char *name) {
    require(wad->count < WRITER_MAX_LUMPS && (!wad->stream || fclose(wad->stream) == 0));
    struct written_lump *lump = &wad->lumps[wad->count++];
    (void)snprintf(lump->name, sizeof lump->name, "%s", name);
    wad->stream = open_memstream(&lump->bytes, &lump->size);
    require(wad->stream);
    return wad->stream;
}

void wad_save(wad_writer *wad, const char *magic, const char *path) {
    FILE *file = fopen(path, "wb");
    require(file && (!wad->stream || fclose(wad->stream) == 0));
    put(file, magic, 4);
    put_long(file, wad->count);
    put_long(file, 12);
    size_t offset = 12 + 16 * wad->count;
    for (size_t i = 0; i < wad->count; offset += wad->lumps[i++].size) {
        put_long(file, offset);
        put_long(file, wad->lumps[i].size);
        put_name(file, wad->lumps[i].name);
    }
    for (size_t i = 0; i < wad->count; i++) {
        put(file, wad->lumps[i].bytes, wad->lumps[i].size);
        free(wad->lumps[i].bytes);
    }
    require(fclose(file) == 0);
    *wad = (wad_writer){0};
}

// Line i has vertices and sidedefs 2i and 2i + 1 to itself.
static const draft_side *side_of(const draft_map *map, int number) {
    return number % 2 ? &map->lines[number / 2].left : &map->lines[number / 2].right;
}

static int side_index(const draft_map *map, int number) {
    return side_of(map, number)->sector ? number : -1;
}

static void add_things_and_lines(wad_writer *wad, const draft_map *map, bool hexen) {
    FILE *lump = wad_start_lump(wad, "THINGS");
    for (const draft_thing *thing = map->things; thing < map->things + map->thing_count; thing++)
        if (hexen)
            PUT_SHORTS(lump, 0, thing->x, thing->y, 0, 0, thing->type,
                       thing->multiplayer_only ? 0x607 : 0x707, 0, 0, 0);
        else
            PUT_SHORTS(lump, thing->x, thing->y, 0, thing->type, thing->multiplayer_only ? 23 : 7);
    lump = wad_start_lump(wad, "LINEDEFS");
    for (int i = 0; i < map->line_count; i++) {
        const draft_line *line = &map->lines[i];
        PUT_SHORTS(lump, 2 * i, 2 * i + 1, 8 * line->upper_unpegged + 16 * line->lower_unpegged,
                   line->special, 0);
        if (hexen) PUT_SHORTS(lump, 0);
        PUT_SHORTS(lump, side_index(map, 2 * i), side_index(map, 2 * i + 1));
    }
}

static void add_binary_map(wad_writer *wad, const draft_map *map, bool hexen) {
    add_things_and_lines(wad, map, hexen);
    FILE *lump = wad_start_lump(wad, "SIDEDEFS");
    for (int i = 0; i < 2 * map->line_count; i++) {
        const draft_side *side = side_of(map, i);
        PUT_SHORTS(lump, side->x_offset, side->y_offset);
        put_name(lump, side->upper);
        put_name(lump, side->lower);
        put_name(lump, side->middle);
        PUT_SHORTS(lump, side->sector - 1);
    }
    lump = wad_start_lump(wad, "VERTEXES");
    for (const draft_line *line = map->lines; line < map->lines + map->line_count; line++)
        PUT_SHORTS(lump, line->x1, line->y1, line->x2, line->y2);
    lump = wad_start_lump(wad, "SECTORS");
    for (int i = 0; i < map->sector_count; i++) {
        const draft_sector *sector = &map->sectors[i];
        PUT_SHORTS(lump, sector->floor, sector->ceiling);
        put_name(lump, sector->floor_flat);
        put_name(lump, sector->ceiling_flat);
        PUT_SHORTS(lump, sector->light, 0, sector->tag);
    }
    if (hexen) wad_start_lump(wad, "BEHAVIOR");
}

static const char *truth(bool value) { return value ? "true" : "false"; }

static void add_udmf_map(wad_writer *wad, const draft_map *map) {
    FILE *text = wad_start_lump(wad, "TEXTMAP");
    (void)fputs("namespace = \"zdoom\"; // A comment.\n", text);
    for (const draft_thing *thing = map->things; thing < map->things + map->thing_count; thing++)
        (void)fprintf(text,
                      "thing { x = %d.0; y = %d.0; type = %d; skill4 = true; single = %s; }\n",
                      thing->x, thing->y, thing->type, truth(!thing->multiplayer_only));
    for (int i = 0; i < map->line_count; i++) {
        const draft_line *line = &map->lines[i];
        (void)fprintf(text,
                      "vertex { x = %d; y = %d; }\nvertex { x = %d; y = %d; }\n"
                      "linedef { v1 = %d; v2 = %d; sidefront = %d; sideback = %d; special = %d; "
                      "dontpegtop = %s; dontpegbottom = %s; }\n",
                      line->x1, line->y1, line->x2, line->y2, 2 * i, 2 * i + 1,
                      side_index(map, 2 * i), side_index(map, 2 * i + 1), line->special,
                      truth(line->upper_unpegged), truth(line->lower_unpegged));
    }
    for (int i = 0; i < 2 * map->line_count; i++) {
        const draft_side *side = side_of(map, i);
        (void)fprintf(text,
                      "sidedef { sector = %d; offsetx = %d; offsety = %d; texturetop = \"%s\"; "
                      "texturemiddle = \"%s\"; texturebottom = \"%s\"; }\n",
                      side->sector - 1, side->x_offset, side->y_offset, name_or_dash(side->upper),
                      name_or_dash(side->middle), name_or_dash(side->lower));
    }
    for (const draft_sector *sector = map->sectors; sector < map->sectors + map->sector_count;
         sector++)
        (void)fprintf(text,
                      "sector { heightfloor = %d; heightceiling = %d; texturefloor = \"%s\"; "
                      "textureceiling = \"%s\"; lightlevel = %d; id = %d; }\n",
                      sector->floor, sector->ceiling, sector->floor_flat, sector->ceiling_flat,
                      sector->light, sector->tag);
    wad_start_lump(wad, "ENDMAP");
}

void wad_add_map(wad_writer *wad, const char *name, const draft_map *map, map_format format) {
    wad_start_lump(wad, name);
    if (format == FORMAT_UDMF)
        add_udmf_map(wad, map);
    else
        add_binary_map(wad, map, format == FORMAT_HEXEN);
}

void draft_add_box(draft_map *map, const int box[4], draft_side inside, draft_side outside) {
    const int x[] = {box[0], box[0], box[2], box[2], box[0]};
    const int y[] = {box[1], box[3], box[3], box[1], box[1]};
    for (int i = 0; i < 4; i++)
        map->lines[map->line_count++] =
            (draft_line){x[i], y[i], x[i + 1], y[i + 1], .right = inside, .left = outside};
}

void wad_add_patch(wad_writer *wad, const char *name, int width, int height, int color) {
    FILE *lump = wad_start_lump(wad, name);
    PUT_SHORTS(lump, width, height, width / 2, height);
    for (int x = 0; x < width; x++) put_long(lump, 8 + 4 * (size_t)width); // All share a column.
    enum { POST = 254 };
    for (int top = 0; top < height; top += POST) {
        const int length = height - top < POST ? height - top : POST;
        put_byte(lump, top ? POST : 0);
        put_byte(lump, length);
        for (int i = 0; i < length + 2; i++) put_byte(lump, color);
    }
    put_byte(lump, 255);
}

void wad_add_flat(wad_writer *wad, const char *name, int color) {
    FILE *lump = wad_start_lump(wad, name);
    for (int i = 0; i < 64 * 64; i++) put_byte(lump, color);
}

static void add_sample_png(wad_writer *wad) {
    uint32_t pixels[4 * 2];
    for (size_t i = 0; i < 4 * 2; i++) pixels[i] = SAMPLE_PNG_COLOR;
    uint8_t *bytes;
    size_t size;
    require(image_encode_png(pixels, (pt_size){4, 2}, 0, &bytes, &size, NULL) == PT_OK);
    put(wad_start_lump(wad, "PNG_P"), bytes, size);
    free(bytes);
}

static void add_sample_textures(wad_writer *wad) {
    enum { COUNT = 5, ONE_PATCH_SIZE = 32 };
    static const struct {
        const char *name, *patch;
        int width, height;
    } textures[COUNT] = {{"BARS", "BARS_P", 32, 48},
                         {"TALL", "TALL_P", 8, 600},
                         {"PNG", "PNG_P", 4, 2},
                         {"SKY1", "SKY1_P", 256, 128},
                         {"BRICK", "BRICK_P", 64, 128}};
    FILE *lump = wad_start_lump(wad, "PNAMES");
    put_long(lump, COUNT + 1);
    for (int i = 0; i < COUNT; i++) put_name(lump, textures[i].patch);
    put_name(lump, "corner_p");
    lump = wad_start_lump(wad, "TEXTURE1");
    put_long(lump, COUNT);
    for (size_t i = 0; i < COUNT; i++) put_long(lump, 4 + 4 * COUNT + ONE_PATCH_SIZE * i);
    for (int i = 0; i < COUNT; i++) {
        put_name(lump, textures[i].name);
        PUT_SHORTS(lump, 0, 0, textures[i].width, textures[i].height, 0, 0, i + 1 < COUNT ? 1 : 2);
        PUT_SHORTS(lump, 0, 0, i, 0, 0);
    }
    PUT_SHORTS(lump, 32, 64, COUNT, 0, 0);
}

void wad_add_sample_resources(wad_writer *wad) {
    FILE *palette = wad_start_lump(wad, "PLAYPAL");
    for (int i = 0; i < 3 * 256; i++) put_byte(palette, i / 3);
    add_sample_textures(wad);
    wad_add_patch(wad, "BRICK_P", 64, 128, 10);
    wad_add_patch(wad, "CORNER_P", 64, 128, 20);
    wad_add_patch(wad, "BARS_P", 16, 48, 30);
    wad_add_patch(wad, "TALL_P", 8, 600, 40);
    wad_add_patch(wad, "SKY1_P", 256, 128, 50);
    add_sample_png(wad);
    wad_start_lump(wad, "F_START");
    wad_add_flat(wad, "FLOOR", 60);
    wad_add_flat(wad, "CEILING", 70);
    wad_start_lump(wad, "F_END");
    wad_start_lump(wad, "S_START");
    wad_add_patch(wad, "BAR1A0", 20, 30, 80);
    wad_start_lump(wad, "S_END");
}

void draft_sample_map(draft_map *map) {
    memset(map, 0, sizeof *map);
    enum { HALL = 1, DOOR, YARD };
    map->sectors[map->sector_count++] = (draft_sector){0, 128, "FLOOR", "CEILING", 204, 0};
    map->sectors[map->sector_count++] = (draft_sector){0, 0, "FLOOR", "CEILING", 128, 0};
    map->sectors[map->sector_count++] = (draft_sector){16, 256, "FLOOR", "F_SKY1", 255, 0};
    const draft_side none = {0}, jamb = {DOOR, .middle = "TALL"};
    draft_add_box(map, (int[]){0, 0, 256, 256}, (draft_side){HALL, .middle = "BRICK"}, none);
    draft_add_box(map, (int[]){272, 0, 528, 256}, (draft_side){YARD, .middle = "PNG"}, none);
    map->lines[map->line_count++] = (draft_line){256, 256, 272, 256, .right = jamb};
    map->lines[map->line_count++] = (draft_line){272, 0, 256, 0, .right = jamb};
    draft_line *front = &map->lines[SAMPLE_HALL_DOOR_LINE], *back = &map->lines[4];
    front->right = (draft_side){HALL, .upper = "BRICK", .lower = "BRICK"};
    back->right = (draft_side){YARD, .middle = "BARS", .upper = "BRICK"};
    front->left = back->left = (draft_side){DOOR, .lower = "BRICK"};
    front->special = 1;
    map->things[map->thing_count++] = (draft_thing){64, 128, 1, false};
    map->things[map->thing_count++] = (draft_thing){200, 100, 2035, false};
    map->things[map->thing_count++] = (draft_thing){200, 200, 2035, true};
}

void wad_save_sample(const char *path, map_format format) {
    static draft_map map;
    wad_writer wad = {0};
    draft_sample_map(&map);
    wad_add_sample_resources(&wad);
    wad_add_map(&wad, "MAP01", &map, format);
    wad_save(&wad, "IWAD", path);
}
