// The images of a stack of WADs, by name.
#pragma once

#include "scenes/base/array.h"
#include "scenes/formats/doom/pictures.h"

typedef enum resource_kind {
    RESOURCE_WALL,   // Defined in TEXTURE1 or TEXTURE2, or a lump after TX_START.
    RESOURCE_FLAT,   // After F_START.
    RESOURCE_SPRITE, // After S_START. Named by four letters and the frame; seen from the front.
    RESOURCE_PATCH,  // Any other lump.
    RESOURCE_IMAGE,  // In an archive: by its path, or in patches/ or graphics/. It fits anywhere.
} resource_kind;

typedef struct resource {
    wad_name name;
    resource_kind kind;
    uint32_t rank; // Of several with one name and kind, the highest counts.
    const wad_file *wad;
    wad_lump lump;               // Or the part of one that defines a texture.
    const wad_lump *patch_names; // For a texture that is made of patches.
    const char *file;            // In wad->archive. Its lump has only a name.
} resource;

typedef struct resource_index {
    ARRAY(resource) entries; // Sorted.
    picture_decoder decoder;
} resource_index;

// Later WADs replace what earlier ones have. Messages of all these functions start with the path
// of the WAD at fault. The caller frees index->entries, also after a failure.
pt_status resources_index(const wad_file *wads, size_t count, resource_index *index, pt_error *err);

const resource *resources_find(const resource_index *index, resource_kind kind, wad_name name);

// The pixels are NULL, without a failure, if a patch is missing.
pt_status resources_decode(resource_index *index, const resource *source, picture *out,
                           pt_error *err);
