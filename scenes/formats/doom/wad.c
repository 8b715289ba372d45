#include "scenes/formats/doom/wad.h"

#include "scenes/base/failure.h"
#include "scenes/base/random.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 12, ENTRY_SIZE = 16, MAX_LUMPS_PER_MAP = 64 };

// Names end up in messages and result files, so they are kept to printable ASCII.
static uint8_t name_letter(uint8_t byte) {
    if (byte < ' ' || byte > '~') return '?';
    return byte >= 'a' && byte <= 'z' ? (uint8_t)(byte - 'a' + 'A') : byte;
}

wad_name wad_name_of(const char *text) {
    wad_name name = 0;
    for (int i = 0; i < 8 && text[i]; i++) name |= (wad_name)name_letter((uint8_t)text[i]) << 8 * i;
    return name;
}

doom_map_name wad_name_text(wad_name name) {
    doom_map_name spelt = {{0}};
    for (int i = 0; i < 8; i++) spelt.text[i] = (char)(name >> 8 * i);
    return spelt;
}

wad_name wad_name_of_file(const char *path) {
    const char *base = path_base_name(path), *dot = strrchr(base, '.');
    doom_map_name name = {{0}};
    for (size_t i = 0; i < 8 && base[i] && base + i != dot; i++)
        name.text[i] =
            (char)(base[i] == '^' ? '\\' : base[i]); // No file's name can hold a backslash.
    return wad_name_of(name.text);
}

wad_name wad_name_of_path(const char *path) {
    wad_name hash = 0;
    for (; *path; path++) hash = random_mix(hash + name_letter((uint8_t)*path));
    return hash | (wad_name)1 << 63;
}

static pt_status read_directory(wad_file *wad, const uint8_t *bytes, size_t file_size,
                                pt_error *err) {
    if (file_size < HEADER_SIZE)
        return fail_with(err, PT_BAD_ARGUMENT, "truncated: too short for a WAD's header");
    wad->is_iwad = memcmp(bytes, "IWAD", 4) == 0;
    if (!wad->is_iwad && memcmp(bytes, "PWAD", 4) != 0)
        return fail_with(err, PT_BAD_ARGUMENT, "not a Doom WAD: it starts with no IWAD or PWAD");
    const size_t count = wad_u32(bytes + 4), directory = wad_u32(bytes + 8);
    if (directory + count * ENTRY_SIZE > file_size)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "truncated: the directory ends at byte %zu, but the file has %zu",
                         directory + count * ENTRY_SIZE, file_size);
    if (count > WAD_MAX_LUMPS)
        return fail_with(err, PT_BAD_ARGUMENT, "%zu lumps; the limit is %d", count, WAD_MAX_LUMPS);
    wad->lumps = calloc(count + 1, sizeof *wad->lumps);
    if (!wad->lumps) return fail_no_memory(err);

    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = bytes + directory + i * ENTRY_SIZE;
        const wad_name name = wad_name_at(entry + 8);
        const size_t size = wad_u32(entry + 4);
        const size_t offset = size ? wad_u32(entry) : 0; // Editors leave rubbish in a marker's.
        if (offset + size > file_size)
            return fail_with(err, PT_BAD_ARGUMENT,
                             "truncated: lump %s ends at byte %zu, but the file has %zu",
                             wad_name_text(name).text, offset + size, file_size);
        wad->lumps[wad->lump_count++] = (wad_lump){name, bytes + offset, size};
    }
    return PT_OK;
}

static pt_status finish_opening(wad_file *wad, const uint8_t *bytes, size_t size, pt_error *err) {
    const pt_status status = read_directory(wad, bytes, size, err);
    if (!status) return PT_OK;
    fail_at(err, status, "%s", wad->path);
    wad_close(wad);
    return status;
}

pt_status wad_open(const char *path, wad_file *out, pt_error *err) {
    *out = (wad_file){0};
    const pt_status status = file_map(path, &out->mapped, err);
    if (status) return status;
    out->path = path;
    return finish_opening(out, out->mapped.bytes, out->mapped.size, err);
}

pt_status wad_unpack(archive *source, const char *name, wad_file *out, pt_error *err) {
    *out = (wad_file){0};
    const char *path = arena_format(&source->storage, "%s: %s", source->path, name);
    const pt_status status =
        path ? archive_read(source, name, &out->unpacked, err) : fail_no_memory(err);
    if (status) return status;
    out->path = path;
    return finish_opening(out, out->unpacked.bytes, out->unpacked.size, err);
}

static const char *const archive_lumps[] = {"PLAYPAL", "PNAMES", "TEXTURE1", "TEXTURE2"};
enum { ARCHIVE_LUMPS = sizeof archive_lumps / sizeof *archive_lumps };

// Editors also write lists as text, for their own tools.
static pt_status read_archive_lump(wad_file *wad, wad_name wanted, pt_error *err) {
    archive *source = wad->archive;
    for (size_t i = 0; i < source->names.count; i++) {
        const char *name = source->names.items[i];
        if (strchr(name, '/') || wad_name_of_file(name) != wanted ||
            path_has_extension(name, ".txt"))
            continue;
        file_contents file;
        const pt_status status = archive_read(source, name, &file, err);
        if (status) return status;
        const uint8_t *bytes = arena_copy(&source->storage, file.bytes, file.size, 1);
        free(file.bytes);
        wad->lumps[wad->lump_count++] = (wad_lump){wanted, bytes, file.size};
        return bytes ? PT_OK : fail_no_memory(err);
    }
    return PT_OK;
}

pt_status wad_open_archive(const char *path, wad_file *out, pt_error *err) {
    *out = (wad_file){.path = path,
                      .lumps = calloc(ARCHIVE_LUMPS, sizeof(wad_lump)),
                      .archive = calloc(1, sizeof(archive))};
    pt_status status =
        out->lumps && out->archive ? archive_open(path, out->archive, err) : fail_no_memory(err);
    for (size_t i = 0; !status && i < ARCHIVE_LUMPS; i++)
        status = read_archive_lump(out, wad_name_of(archive_lumps[i]), err);
    if (status) wad_close(out);
    return status;
}

void wad_close(wad_file *wad) {
    file_unmap(&wad->mapped);
    free(wad->unpacked.bytes);
    if (wad->archive) archive_close(wad->archive);
    free(wad->archive);
    free(wad->lumps);
    *wad = (wad_file){0};
}

const wad_lump *wad_find(wad_lumps among, const char *name) {
    const wad_name wanted = wad_name_of(name);
    for (size_t i = among.count; i-- > 0;)
        if (among.first[i].name == wanted) return &among.first[i];
    return NULL;
}

static bool is_map_lump(const wad_lump *lump) {
    static const char *const names[] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES",
                                        "SEGS",   "SSECTORS", "NODES",    "SECTORS",
                                        "REJECT", "BLOCKMAP", "BEHAVIOR", "SCRIPTS"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (lump->name == wad_name_of(names[i])) return true;
    return false;
}

wad_lumps wad_map_lumps(const wad_file *wad, size_t marker) {
    wad_lumps found = {&wad->lumps[marker + 1], 0};
    const size_t following = wad->lump_count - marker - 1;
    if (!wad->lumps[marker].name || is_map_lump(&wad->lumps[marker])) return found;
    if (following && found.first->name == wad_name_of("TEXTMAP"))
        found.count = 1;
    else
        while (found.count < following && found.count < MAX_LUMPS_PER_MAP &&
               is_map_lump(&found.first[found.count]))
            found.count++;
    const bool has_content =
        wad_find(found, "TEXTMAP") || wad_find(found, "THINGS") || wad_find(found, "LINEDEFS");
    return has_content ? found : (wad_lumps){0};
}
