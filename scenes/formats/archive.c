#include "scenes/formats/archive.h"

#include "scenes/base/failure.h"

#include <endian.h>
#include <fts.h>
#include <physfs.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

enum { MAGIC_SIZE = 4, ZIP_END_SIZE = 22, PAK_HEADER_SIZE = 12, PAK_ENTRY_SIZE = 64 };

typedef enum container { CONTAINER_UNKNOWN, CONTAINER_ZIP, CONTAINER_PAK } container;

static container container_of(const mapped_file *file) {
    if (file->size < MAGIC_SIZE) return CONTAINER_UNKNOWN;
    if (memcmp(file->bytes, "PACK", MAGIC_SIZE) == 0) return CONTAINER_PAK;
    return memcmp(file->bytes, "PK\3\4", MAGIC_SIZE) == 0 ||
                   memcmp(file->bytes, "PK\5\6", MAGIC_SIZE) == 0
               ? CONTAINER_ZIP
               : CONTAINER_UNKNOWN;
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool archive_is_at(const char *path) {
    mapped_file file;
    if (file_map(path, &file, NULL)) return is_folder(path);
    const bool is_known = container_of(&file) != CONTAINER_UNKNOWN;
    file_unmap(&file);
    return is_known;
}

static pt_status check_size(size_t entries, size_t depth, pt_error *err) {
    if (entries > ARCHIVE_MAX_ENTRIES)
        return fail_with(err, PT_BAD_ARGUMENT, "holds over %d files and folders",
                         ARCHIVE_MAX_ENTRIES);
    if (depth > ARCHIVE_MAX_DEPTH)
        return fail_with(err, PT_BAD_ARGUMENT, "has folders over %d deep", ARCHIVE_MAX_DEPTH);
    return PT_OK;
}

// What version control and macOS leave among a user's files.
static bool is_clutter(const char *name) { return name[0] == '.' || strcmp(name, "__MACOSX") == 0; }

// ---- Folders ----

static pt_status list_folder(archive *out, pt_error *err) {
    char *roots[] = {arena_format(&out->storage, "%s/.", out->path), NULL};
    FTS *tree = roots[0] ? fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL) : NULL;
    if (!tree) return fail_no_memory(err);
    pt_status status = PT_OK;
    size_t seen = 0;
    for (FTSENT *entry; !status && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DNR && entry->fts_level == 0)
            status = fail_with(err, PT_BAD_ARGUMENT, "%s", strerror(entry->fts_errno));
        if (entry->fts_level == 0 || entry->fts_info == FTS_DP) continue;
        if (is_clutter(entry->fts_name)) {
            fts_set(tree, entry, FTS_SKIP);
            continue;
        }
        status = check_size(++seen, (size_t)entry->fts_level - 1, err);
        if (status || entry->fts_info != FTS_F) continue;
        const char *name = arena_copy_text(&out->storage, entry->fts_path + strlen(roots[0]) + 1);
        if (!name || !array_push(&out->names, name)) status = fail_no_memory(err);
    }
    fts_close(tree);
    return status;
}

// ---- Packed files ----

// PhysicsFS has one tree for the whole process, so each archive is mounted at a place of its own.
static void start_physfs(void) {
    if (!PHYSFS_isInit()) PHYSFS_init("/");
}

static pt_status fail_physfs(pt_error *err) {
    const PHYSFS_ErrorCode code = PHYSFS_getLastErrorCode();
    if (code == PHYSFS_ERR_OUT_OF_MEMORY) return fail_no_memory(err);
    if (code == PHYSFS_ERR_BAD_PASSWORD) return fail_with(err, PT_BAD_ARGUMENT, "it is encrypted");
    return fail_with(err, PT_BAD_ARGUMENT,
                     "truncated, damaged, or compressed with another method than Deflate");
}

// PhysicsFS takes quadratic time to read a directory, so the limit is checked before it starts.
static size_t declared_entries(const mapped_file *file) {
    const uint8_t *bytes = file->bytes;
    if (container_of(file) == CONTAINER_PAK) {
        if (file->size < PAK_HEADER_SIZE) return 0;
        uint32_t field;
        memcpy(&field, bytes + 8, sizeof field);
        const size_t size = le32toh(field);
        return (size < file->size ? size : file->size) / PAK_ENTRY_SIZE;
    }
    for (size_t back = ZIP_END_SIZE; back <= file->size && back <= ZIP_END_SIZE + UINT16_MAX;
         back++) {
        const uint8_t *end = bytes + file->size - back;
        if (memcmp(end, "PK\5\6", MAGIC_SIZE) == 0) return end[10] | (size_t)end[11] << 8;
    }
    return 0;
}

typedef struct listing {
    archive *into;
    size_t seen, depth;
    pt_status status;
    pt_error *err;
} listing;

static PHYSFS_EnumerateCallbackResult list_entry(void *context, const char *folder,
                                                 const char *name) {
    listing *list = context;
    archive *into = list->into;
    if (is_clutter(name)) return PHYSFS_ENUM_OK;
    const char *path = arena_format(&into->storage, "%s/%s", folder, name);
    list->status =
        path ? check_size(++list->seen, list->depth, list->err) : fail_no_memory(list->err);
    if (list->status) return PHYSFS_ENUM_STOP;
    PHYSFS_Stat facts;
    // An entry that is damaged is listed as a file, and fails only if it is needed.
    if (PHYSFS_stat(path, &facts) && facts.filetype == PHYSFS_FILETYPE_DIRECTORY) {
        list->depth++;
        PHYSFS_enumerate(path, list_entry, list);
        list->depth--;
    } else if (!array_push(&into->names, path + strlen(into->mount_point) + 1)) {
        list->status = fail_no_memory(list->err);
    }
    return list->status ? PHYSFS_ENUM_STOP : PHYSFS_ENUM_OK;
}

static pt_status list_packed(archive *out, pt_error *err) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    static atomic_uint mounts;
    const container kind = container_of(&out->file);
    if (kind == CONTAINER_UNKNOWN)
        return fail_with(err, PT_BAD_ARGUMENT, "neither a ZIP archive nor a Quake .pak");
    const pt_status status = check_size(declared_entries(&out->file), 0, err);
    if (status) return status;
    pthread_once(&started, start_physfs);
    const char *place = arena_format(&out->storage, "portalscenes-%u.%s", mounts++,
                                     kind == CONTAINER_PAK ? "pak" : "zip");
    if (!place) return fail_no_memory(err);
    if (!PHYSFS_mountMemory(out->file.bytes, out->file.size, NULL, place, place, 1))
        return fail_physfs(err);
    out->mount_point = place;
    listing list = {.into = out, .err = err};
    return PHYSFS_enumerate(place, list_entry, &list) ? list.status : fail_physfs(err);
}

static pt_status unpack(const archive *source, PHYSFS_File *packed, file_contents *out,
                        pt_error *err) {
    const PHYSFS_sint64 size = packed ? PHYSFS_fileLength(packed) : -1;
    if (size < 0) return fail_physfs(err);
    if ((uint64_t)size > ARCHIVE_MAX_UNPACKED - source->unpacked)
        return fail_with(err, PT_BAD_ARGUMENT, "with it, over %d bytes would be unpacked",
                         ARCHIVE_MAX_UNPACKED);
    *out = (file_contents){malloc((size_t)size + 1), (size_t)size};
    if (!out->bytes) return fail_no_memory(err);
    out->bytes[size] = 0;
    if (PHYSFS_readBytes(packed, out->bytes, out->size) == size) return PT_OK;
    free(out->bytes);
    *out = (file_contents){0};
    return fail_physfs(err);
}

// ---- Both ----

static int ignoring_case(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_name(const void *left, const void *right) {
    const int order = ignoring_case(left, right);
    return order ? order : strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Packing a mod's folder, and not what is in it, puts everything one level down. Returns the length
// of that folder's name with its slash, or 0.
static size_t wrapper_length(const archive_names *names) {
    static const char *const usual[] = {"maps/",    "textures/", "flats/",
                                        "patches/", "sprites/",  "gfx/"};
    const char *first = names->count ? names->items[0] : "";
    const size_t length = strcspn(first, "/") + 1;
    bool holds_usual = false;
    for (size_t i = 0; i < names->count; i++) {
        if (first[length - 1] != '/' || strncmp(names->items[i], first, length) != 0) return 0;
        for (size_t k = 0; k < sizeof usual / sizeof *usual; k++) {
            if (archive_stem_length(first, usual[k], "")) return 0;
            holds_usual |= archive_stem_length(names->items[i] + length, usual[k], "") > 0;
        }
    }
    return holds_usual ? length : 0;
}

pt_status archive_open(const char *path, archive *out, pt_error *err) {
    *out = (archive){0};
    out->path = arena_copy_text(&out->storage, path);
    if (!out->path) return fail_no_memory(err);
    const bool is_packed = !is_folder(path);
    pt_status status = is_packed ? file_map(path, &out->file, err) : PT_OK;
    if (status) return status;
    status = is_packed ? list_packed(out, err) : list_folder(out, err);
    if (status) return fail_at(err, status, "%s", path);
    const size_t skipped = wrapper_length(&out->names);
    out->root = arena_format(&out->storage, "%s/%.*s", is_packed ? out->mount_point : path,
                             (int)skipped, skipped ? out->names.items[0] : "");
    if (!out->root) return fail_no_memory(err);
    for (size_t i = 0; i < out->names.count; i++) out->names.items[i] += skipped;
    if (out->names.count) qsort(out->names.items, out->names.count, sizeof(char *), by_name);
    return PT_OK;
}

void archive_close(archive *doomed) {
    if (doomed->mount_point) PHYSFS_unmount(doomed->mount_point);
    file_unmap(&doomed->file);
    array_free(&doomed->names);
    arena_free(&doomed->storage);
    *doomed = (archive){0};
}

const char *archive_find(const archive *source, const char *name) {
    if (!source->names.count) return NULL;
    const char *const *found =
        bsearch(&name, source->names.items, source->names.count, sizeof name, ignoring_case);
    return found ? *found : NULL;
}

pt_status archive_read(archive *source, const char *name, file_contents *out, pt_error *err) {
    *out = (file_contents){0};
    const char *path = arena_format(&source->storage, "%s%s", source->root, name);
    if (!path) return fail_no_memory(err);
    pt_status status;
    if (source->mount_point) {
        PHYSFS_File *packed = PHYSFS_openRead(path);
        status = unpack(source, packed, out, err);
        if (packed) PHYSFS_close(packed);
        if (status) fail_at(err, status, "%s: %s", source->path, name);
    } else {
        status = file_read(path, ARCHIVE_MAX_UNPACKED - source->unpacked, out, err);
    }
    if (!status) source->unpacked += out->size;
    return status;
}

size_t archive_stem_length(const char *name, const char *folder, const char *extension) {
    const size_t around = strlen(folder) + strlen(extension);
    const bool matches = strlen(name) > around && strncasecmp(name, folder, strlen(folder)) == 0 &&
                         path_has_extension(name, extension);
    return matches ? strlen(name) - around : 0;
}
