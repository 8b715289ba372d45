#include "scenes/formats/quake/palette.h"

#include "scenes/base/failure.h"
#include "scenes/formats/archive.h"

#include <string.h>

// Leaves *out empty if the archive has no palette, as a mod's need not.
static pt_status unpack_palette(const char *path, file_contents *out, pt_error *err) {
    archive packed;
    pt_status status = archive_open(path, &packed, err);
    const char *name = status ? NULL : archive_find(&packed, "gfx/palette.lmp");
    if (name) status = archive_read(&packed, name, out, err);
    archive_close(&packed);
    return status;
}

static pt_status read_palette(const char *path, file_contents *out, pt_error *err) {
    enum { MAX_MISTAKEN_SIZE = 1 << 20 };
    const pt_status status = archive_is_at(path) ? unpack_palette(path, out, err)
                                                 : file_read(path, MAX_MISTAKEN_SIZE, out, err);
    if (status || !out->bytes || out->size == QUAKE_PALETTE_BYTES) return status;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s: is neither a palette of %d bytes nor an archive with one", path,
                     QUAKE_PALETTE_BYTES);
}

static pt_status look_around(const quake_source *source, file_contents *out, pt_error *err) {
    // From the folder of a game or a mod.
    static const char *const places[] = {
        "gfx/palette.lmp", "pak0.pak",        "PAK0.PAK",        "../id1/gfx/palette.lmp",
        "../id1/pak0.pak", "../id1/PAK0.PAK", "../Id1/PAK0.PAK", "../ID1/PAK0.PAK"};
    static const char *const beside[] = {"palette.lmp", "gfx/palette.lmp"};
    enum { BESIDE = sizeof beside / sizeof *beside, PLACES = sizeof places / sizeof *places };
    pt_status status = PT_OK;
    for (size_t i = 0; i < BESIDE + PLACES && !out->bytes && !status; i++) {
        char place[32];
        (void)snprintf(place, sizeof place, "%s%s", i < BESIDE || source->map ? "" : "../",
                       i < BESIDE ? beside[i] : places[i - BESIDE]);
        char *path = path_beside(source->path, place);
        if (!path) return fail_no_memory(err);
        if (path_exists(path)) status = read_palette(path, out, err);
        // An archive that nobody named may be damaged.
        if (status == PT_BAD_ARGUMENT && path_has_extension(path, ".pak")) {
            free(out->bytes);
            *out = (file_contents){0};
            status = PT_OK;
        }
        free(path);
    }
    return status;
}

static pt_status choose_palette(const quake_source *source, file_contents *out, pt_error *err) {
    if (source->palette) {
        const pt_status status = read_palette(source->palette, out, err);
        if (status || out->bytes) return status;
        return fail_with(err, PT_BAD_ARGUMENT, "%s: holds no gfx/palette.lmp", source->palette);
    }
    pt_status status = source->map ? read_palette(source->path, out, err) : PT_OK;
    for (size_t i = source->file_count; !status && !out->bytes && i-- > 0;)
        if (archive_is_at(source->files[i])) status = read_palette(source->files[i], out, err);
    return status ? status : look_around(source, out, err);
}

pt_status quake_find_palette(const quake_source *source, uint8_t palette[QUAKE_PALETTE_BYTES],
                             bool *found, pt_error *err) {
    file_contents file = {0};
    const pt_status status = choose_palette(source, &file, err);
    *found = !status && file.bytes;
    if (*found) memcpy(palette, file.bytes, QUAKE_PALETTE_BYTES);
    free(file.bytes);
    return status;
}
