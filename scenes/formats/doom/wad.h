// The WAD container: a directory of named lumps.
#pragma once

#include "scenes/formats/archive.h"
#include "scenes/formats/doom/doom.h"

enum { WAD_MAX_LUMPS = 1 << 20, WAD_MAX_MAPS = 4096 };

// Up to eight letters in upper case, the first in the lowest byte. 0 is no name.
typedef uint64_t wad_name;

wad_name wad_name_of(const char *text); // Reads up to eight bytes, or to a zero.
doom_map_name wad_name_text(wad_name name);

// The lump that a file in an archive stands for: "flats/Grass1.png" is GRASS1.
wad_name wad_name_of_file(const char *path);

// UDMF can name an image by its whole path in an archive. This hash of it is no lump's name.
wad_name wad_name_of_path(const char *path);
static inline bool wad_name_is_path(wad_name name) { return name >> 63; }

typedef struct wad_lump {
    wad_name name;
    const uint8_t *bytes;
    size_t size;
} wad_lump;

typedef struct wad_file {
    const char *path; // The caller's or the archive's.
    bool is_iwad;
    wad_lump *lumps;
    size_t lump_count;
    // One of these holds the bytes.
    mapped_file mapped;
    file_contents unpacked;
    archive *archive; // Its lumps are only the palette and the texture lists.
} wad_file;

// Messages start with the path. *out is zeroed on failure.
pt_status wad_open(const char *path, wad_file *out, pt_error *err);
pt_status wad_open_archive(const char *path, wad_file *out, pt_error *err);
pt_status wad_unpack(archive *source, const char *name, wad_file *out, pt_error *err);
void wad_close(wad_file *wad); // Accepts a zeroed one.

typedef struct wad_lumps {
    const wad_lump *first;
    size_t count;
} wad_lumps;

// The last of that name, or NULL.
const wad_lump *wad_find(wad_lumps among, const char *name);

// The lumps of the map that the lump at `marker` names; none if it names no map.
wad_lumps wad_map_lumps(const wad_file *wad, size_t marker);

static inline uint16_t wad_u16(const uint8_t *at) { return (uint16_t)(at[0] | at[1] << 8); }
static inline int16_t wad_i16(const uint8_t *at) { return (int16_t)wad_u16(at); }
static inline uint32_t wad_u32(const uint8_t *at) {
    return wad_u16(at) | (uint32_t)wad_u16(at + 2) << 16;
}
static inline wad_name wad_name_at(const uint8_t *at) { return wad_name_of((const char *)at); }
