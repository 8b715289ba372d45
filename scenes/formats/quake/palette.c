#include "scenes/formats/quake/palette.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/quake/lumps.h"

#include <stdlib.h>

enum { PAK_HEADER_SIZE = 12, PAK_NAME_SIZE = 56, PAK_ENTRY_SIZE = 64 };

// False if the archive has no whole palette.
static bool read_from_pak(FILE *pak, const uint8_t *header, uint8_t *palette) {
    if (fseek(pak, quake_u32(header + 4), SEEK_SET) != 0) return false;
    uint8_t entry[PAK_ENTRY_SIZE];
    for (uint32_t left = quake_u32(header + 8) / PAK_ENTRY_SIZE; left > 0; left--) {
        if (fread(entry, sizeof entry, 1, pak) != 1) return false;
        if (strncmp((const char *)entry, "gfx/palette.lmp", PAK_NAME_SIZE) != 0) continue;
        return quake_u32(entry + PAK_NAME_SIZE + 4) == QUAKE_PALETTE_BYTES &&
               fseek(pak, quake_u32(entry + PAK_NAME_SIZE), SEEK_SET) == 0 &&
               fread(palette, QUAKE_PALETTE_BYTES, 1, pak) == 1;
    }
    return false;
}

pt_status quake_read_palette(const char *path, uint8_t palette[QUAKE_PALETTE_BYTES],
                             pt_error *err) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return fail_with_errno(err, path);
    const size_t size = fread(palette, 1, QUAKE_PALETTE_BYTES, stream);
    pt_status status = PT_OK;
    if (ferror(stream)) {
        status = fail_with_errno(err, path);
    } else if (size >= PAK_HEADER_SIZE && memcmp(palette, "PACK", 4) == 0) {
        uint8_t header[PAK_HEADER_SIZE];
        memcpy(header, palette, sizeof header);
        if (!read_from_pak(stream, header, palette))
            status = fail_with(err, PT_BAD_ARGUMENT, "%s: holds no gfx/palette.lmp", path);
    } else if (size != QUAKE_PALETTE_BYTES || fgetc(stream) != EOF) {
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: is neither a palette of %d bytes nor a .pak",
                           path, QUAKE_PALETTE_BYTES);
    }
    fclose(stream);
    return status;
}

pt_status quake_find_palette(const char *map_path, uint8_t palette[QUAKE_PALETTE_BYTES],
                             bool *found, pt_error *err) {
    static const char *const places[] = {
        "palette.lmp",        "gfx/palette.lmp",    "../gfx/palette.lmp",
        "../pak0.pak",        "../PAK0.PAK",        "../../id1/gfx/palette.lmp",
        "../../id1/pak0.pak", "../../id1/PAK0.PAK", "../../Id1/PAK0.PAK",
        "../../ID1/PAK0.PAK",
    };
    *found = false;
    pt_status status = PT_OK;
    for (size_t i = 0; i < sizeof places / sizeof *places && !*found && status == PT_OK; i++) {
        char *path = path_beside(map_path, places[i]);
        if (!path) return fail_no_memory(err);
        if (path_exists(path)) {
            status = quake_read_palette(path, palette, err);
            *found = status == PT_OK;
            // A mod's archive need not have a palette.
            if (status == PT_BAD_ARGUMENT && path_has_extension(path, ".pak")) status = PT_OK;
        }
        free(path);
    }
    return status;
}
