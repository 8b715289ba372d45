#include "scenes/formats/archive.h"

#include "scenes/base/failure.h"

#include <endian.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unzip.h>

enum { MAGIC_SIZE = 4, PAK_HEADER_SIZE = 12, PAK_ENTRY_SIZE = 64, PAK_NAME_SIZE = 56 };
enum { ZIP_MAX_NAME = 4096, ZIP_ENCRYPTED = 1 };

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
static bool is_clutter(const char *name) {
    return name[0] == '.' || (strcspn(name, "/") == strlen("__MACOSX") &&
                              strncmp(name, "__MACOSX", strlen("__MACOSX")) == 0);
}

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
        if (!name || !array_push(&out->entries, (archive_entry){.name = name}))
            status = fail_no_memory(err);
    }
    fts_close(tree);
    return status;
}

// ---- Packed files ----

static pt_status fail_damaged(pt_error *err) {
    return fail_with(err, PT_BAD_ARGUMENT,
                     "truncated, damaged, or compressed with another method than Deflate");
}

// Skips folders and clutter. An entry that is damaged is listed, and fails only if it is needed.
static pt_status add_packed(archive *out, char *name, archive_entry entry, pt_error *err) {
    for (char *c = name; (c = strchr(c, '\\'));) *c = '/'; // As some Windows programs write.
    while (*name == '/' || strncmp(name, "./", 2) == 0) name++;
    size_t depth = 0;
    for (const char *part = name;; part++, depth++) {
        if (!*part || is_clutter(part)) return PT_OK;
        if (!(part = strchr(part, '/'))) break;
    }
    const pt_status status = check_size(0, depth, err);
    if (status) return status;
    entry.name = arena_copy_text(&out->storage, name);
    return entry.name && array_push(&out->entries, entry) ? PT_OK : fail_no_memory(err);
}

static uint32_t pak_number(const uint8_t *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return le32toh(number);
}

static pt_status list_pak(archive *out, pt_error *err) {
    const mapped_file *file = &out->file;
    if (file->size < PAK_HEADER_SIZE) return fail_damaged(err);
    const size_t start = pak_number(file->bytes + 4), size = pak_number(file->bytes + 8);
    if (start + size > file->size || size % PAK_ENTRY_SIZE) return fail_damaged(err);
    pt_status status = check_size(size / PAK_ENTRY_SIZE, 0, err);
    for (size_t at = start; at < start + size && !status; at += PAK_ENTRY_SIZE) {
        char name[PAK_NAME_SIZE + 1] = "";
        memcpy(name, file->bytes + at, PAK_NAME_SIZE);
        const uint8_t *place = file->bytes + at + PAK_NAME_SIZE;
        status = add_packed(out, name,
                            (archive_entry){.offset = pak_number(place),
                                            .size = pak_number(place + 4),
                                            .number = at},
                            err);
    }
    return status;
}

static pt_status list_zip(archive *out, pt_error *err) {
    unz_global_info64 whole;
    out->zip = unzOpen64(out->path);
    if (!out->zip || unzGetGlobalInfo64(out->zip, &whole)) return fail_damaged(err);
    pt_status status = check_size(whole.number_entry, 0, err);
    for (uint64_t i = 0; i < whole.number_entry && !status; i++) {
        char name[ZIP_MAX_NAME];
        unz_file_info64 facts;
        unz64_file_pos place;
        if ((i ? unzGoToNextFile(out->zip) : unzGoToFirstFile(out->zip)) ||
            unzGetCurrentFileInfo64(out->zip, &facts, name, sizeof name, NULL, 0, NULL, 0) ||
            facts.size_filename >= sizeof name || unzGetFilePos64(out->zip, &place))
            return fail_damaged(err);
        status = add_packed(out, name,
                            (archive_entry){.offset = (uint64_t)place.pos_in_zip_directory,
                                            .size = facts.uncompressed_size,
                                            .number = place.num_of_file},
                            err);
    }
    return status;
}

static pt_status list_packed(archive *out, pt_error *err) {
    const container kind = container_of(&out->file);
    if (kind == CONTAINER_UNKNOWN)
        return fail_with(err, PT_BAD_ARGUMENT, "neither a ZIP archive nor a Quake .pak");
    return kind == CONTAINER_PAK ? list_pak(out, err) : list_zip(out, err);
}

static pt_status copy_from_pak(const mapped_file *file, const archive_entry *entry, uint8_t *out,
                               pt_error *err) {
    if (entry->offset + entry->size > file->size) return fail_damaged(err);
    memcpy(out, file->bytes + entry->offset, entry->size);
    return PT_OK;
}

static pt_status inflate_from_zip(unzFile zip, const archive_entry *entry, uint8_t *out,
                                  pt_error *err) {
    const unz64_file_pos place = {.pos_in_zip_directory = entry->offset,
                                  .num_of_file = entry->number};
    unz_file_info64 facts;
    if (unzGoToFilePos64(zip, &place) ||
        unzGetCurrentFileInfo64(zip, &facts, NULL, 0, NULL, 0, NULL, 0))
        return fail_damaged(err);
    if (facts.flag & ZIP_ENCRYPTED) return fail_with(err, PT_BAD_ARGUMENT, "it is encrypted");
    if ((facts.compression_method && facts.compression_method != Z_DEFLATED) ||
        unzOpenCurrentFile(zip))
        return fail_damaged(err);
    const bool is_whole = unzReadCurrentFile(zip, out, (unsigned)entry->size) == (int)entry->size;
    const bool has_checksum = unzCloseCurrentFile(zip) == UNZ_OK;
    return is_whole && has_checksum ? PT_OK : fail_damaged(err);
}

static pt_status unpack(const archive *source, const archive_entry *entry, file_contents *out,
                        pt_error *err) {
    if (entry->size > ARCHIVE_MAX_UNPACKED - source->unpacked)
        return fail_with(err, PT_BAD_ARGUMENT, "with it, over %d bytes would be unpacked",
                         ARCHIVE_MAX_UNPACKED);
    uint8_t *bytes = malloc(entry->size + 1);
    if (!bytes) return fail_no_memory(err);
    bytes[entry->size] = 0;
    const pt_status status = source->zip ? inflate_from_zip(source->zip, entry, bytes, err)
                                         : copy_from_pak(&source->file, entry, bytes, err);
    if (status)
        free(bytes);
    else
        *out = (file_contents){bytes, entry->size};
    return status;
}

// ---- Both ----

static int ignoring_case(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_name(const void *left, const void *right) {
    const int order = ignoring_case(left, right);
    return order ? order : strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_name_then_latest(const void *left, const void *right) {
    const archive_entry *a = left, *b = right;
    const int order = by_name(&a->name, &b->name);
    return order ? order : (a->number < b->number) - (a->number > b->number);
}

// Of files with one name, the last counts: that is how a ZIP archive is updated.
static bool sort_names(archive *out) {
    archive_entry *entries = out->entries.items;
    if (out->entries.count)
        qsort(entries, out->entries.count, sizeof *entries, by_name_then_latest);
    for (size_t i = 0; i < out->entries.count; i++) {
        if (i && strcmp(entries[i].name, entries[out->names.count - 1].name) == 0) continue;
        entries[out->names.count] = entries[i];
        if (!array_push(&out->names, entries[i].name)) return false;
    }
    out->entries.count = out->names.count;
    return true;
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
    if (!sort_names(out)) return fail_no_memory(err);
    const size_t skipped = wrapper_length(&out->names);
    for (size_t i = 0; i < out->names.count; i++) out->names.items[i] += skipped;
    return PT_OK;
}

void archive_close(archive *doomed) {
    if (doomed->zip) unzClose(doomed->zip);
    array_free(&doomed->entries);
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
    const char **found =
        bsearch(&name, source->names.items, source->names.count, sizeof name, by_name);
    const archive_entry *entry = &source->entries.items[found - source->names.items];
    pt_status status;
    if (source->file.bytes) {
        status = unpack(source, entry, out, err);
        if (status) fail_at(err, status, "%s: %s", source->path, name);
    } else {
        const char *path = arena_format(&source->storage, "%s/%s", source->path, entry->name);
        status = path ? file_read(path, ARCHIVE_MAX_UNPACKED - source->unpacked, out, err)
                      : fail_no_memory(err);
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
