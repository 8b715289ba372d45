#include "scenes/formats/quake/quake.h"

#include "scenes/base/failure.h"
#include "scenes/formats/archive.h"
#include "scenes/formats/quake/import.h"
#include "scenes/formats/quake/palette.h"

enum { BASE_WORK = 1 << 24, WORK_PER_BYTE = 64 };

pt_status quake_spend(quake_import *import, uint64_t work) {
    if (work > import->work_left)
        return fail_with(import->err, PT_BAD_ARGUMENT,
                         "its nodes or entities name the same faces far too often");
    import->work_left -= work;
    return PT_OK;
}

// The palette is made of ramps of 16, so an index tells roughly how bright it is. Rows 8 to 13 run
// from light to dark.
static uint32_t grey_of(uint32_t index) {
    const uint32_t row = index / 16, step = row >= 8 && row < 14 ? 15 - index % 16 : index % 16;
    return (24 + 11 * step) * 0x010101;
}

static void set_palette(quake_import *import, const uint8_t *palette) {
    for (uint32_t i = 0; i < 256; i++) {
        const uint8_t *rgb = palette ? &palette[3 * i] : NULL;
        import->palette[i] =
            0xff000000 | (rgb ? (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) : grey_of(i));
    }
    if (!palette)
        scene_warn(import->builder,
                   "no palette was found, so textures are grey; name one with --palette");
}

pt_status quake_read(const uint8_t *bytes, size_t size, const uint8_t *palette,
                     scene_builder *builder, pt_error *err) {
    quake_import import = {
        .builder = builder, .err = err, .work_left = BASE_WORK + (uint64_t)WORK_PER_BYTE * size};
    set_palette(&import, palette);
    pt_status status = quake_decode((quake_bytes){bytes, size}, &import.storage, &import.file, err);
    if (status == PT_OK)
        status = quake_parse_entities(import.file.entities, &import.storage, &import.entities, err);
    if (status == PT_OK) status = quake_prepare_faces(&import);
    if (status == PT_OK) status = quake_add_cells(&import);
    if (status == PT_OK) status = quake_add_models(&import);
    if (status == PT_OK) status = quake_hint_tour(&import);
    array_free(&import.entities);
    arena_free(&import.storage);
    return status;
}

static pt_status unpack_map(const quake_source *source, file_contents *out, pt_error *err) {
    archive packed;
    pt_status status = archive_open(source->path, &packed, err);
    if (!status) {
        const char *wanted = arena_format(&packed.storage, "maps/%s.bsp", source->map);
        const char *name = wanted ? archive_find(&packed, wanted) : NULL;
        status = name ? archive_read(&packed, name, out, err)
                      : fail_with(err, PT_BAD_ARGUMENT, "%s: no map %s", source->path, source->map);
    }
    archive_close(&packed);
    return status;
}

pt_status quake_load(const quake_source *source, scene_builder *builder, pt_error *err) {
    uint8_t palette[QUAKE_PALETTE_BYTES];
    bool has_palette;
    pt_status status = quake_find_palette(source, palette, &has_palette, err);
    if (status != PT_OK) return status;
    file_contents contents = {0};
    status = source->map ? unpack_map(source, &contents, err)
                         : file_read(source->path, QUAKE_MAX_FILE_SIZE, &contents, err);
    if (status != PT_OK) return status;
    status = quake_read(contents.bytes, contents.size, has_palette ? palette : NULL, builder, err);
    free(contents.bytes);
    if (status == PT_OK) return PT_OK;
    return fail_at(err, status, "%s%s%s", source->path, source->map ? ":" : "",
                   source->map ? source->map : "");
}
