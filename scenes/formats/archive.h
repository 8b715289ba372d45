// The files in a ZIP archive (.pk3), a Quake .pak or a folder. Each is unpacked when it is read.
// Messages start with the archive's path.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/base/files.h"
#include "scenes/formats/mapped_file.h"

enum {
    ARCHIVE_MAX_ENTRIES = 65534,    // Files and folders.
    ARCHIVE_MAX_DEPTH = 32,         // Of folders in folders.
    ARCHIVE_MAX_UNPACKED = 1 << 30, // Bytes, of all that is read.
};

typedef ARRAY(const char *) archive_names;

typedef struct archive_entry {
    const char *name;
    // In a .pak, `offset` is that of its bytes. In a ZIP archive, that of its line in the
    // directory.
    uint64_t offset, size, number;
} archive_entry;

typedef struct archive {
    const char *path;
    archive_names names;          // Such as "maps/E1M1.bsp", sorted without regard to letter case.
    ARRAY(archive_entry) entries; // In the same order.
    mapped_file file;             // Empty for a folder.
    void *zip;
    uint64_t unpacked;
    arena storage;
} archive;

// Whether the path is a folder, or a file that starts as an archive does.
bool archive_is_at(const char *path);

// The caller closes *out, also after a failure.
pt_status archive_open(const char *path, archive *out, pt_error *err);
void archive_close(archive *doomed); // Accepts a zeroed one.

// The archive's own spelling of a name in any letter case, or NULL.
const char *archive_find(const archive *source, const char *name);

// `name` is one of source->names. The caller frees out->bytes, which is NULL on failure.
pt_status archive_read(archive *source, const char *name, file_contents *out, pt_error *err);

// What lies between a folder such as "maps/" and an extension such as ".bsp", in any letter case;
// 0 if the name lacks either.
size_t archive_stem_length(const char *name, const char *folder, const char *extension);
