#include "scenes/formats/doom/wad.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

static pt_status map_file(wad_file *wad, int descriptor, pt_error *err) {
    struct stat facts;
    if (fstat(descriptor, &facts)) return fail_with_errno(err, wad->path);
    if (!S_ISREG(facts.st_mode))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: not a regular file", wad->path);
    if (facts.st_size < HEADER_SIZE)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: truncated: too short for a WAD's header",
                         wad->path);
    void *mapping = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED) return fail_with_errno(err, wad->path);
    wad->mapping = mapping;
    wad->size = (size_t)facts.st_size;
    return PT_OK;
}

static pt_status read_directory(wad_file *wad, pt_error *err) {
    const uint8_t *bytes = wad->mapping;
    wad->is_iwad = memcmp(bytes, "IWAD", 4) == 0;
    if (memcmp(bytes, "PK\3\4", 4) == 0)
        return fail_with(err, PT_BAD_ARGUMENT, "a ZIP archive, not a WAD; unpack it first");
    if (!wad->is_iwad && memcmp(bytes, "PWAD", 4) != 0)
        return fail_with(err, PT_BAD_ARGUMENT, "not a Doom WAD: it starts with no IWAD or PWAD");
    const size_t count = wad_u32(bytes + 4), directory = wad_u32(bytes + 8);
    if (directory + count * ENTRY_SIZE > wad->size)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "truncated: the directory ends at byte %zu, but the file has %zu",
                         directory + count * ENTRY_SIZE, wad->size);
    if (count > WAD_MAX_LUMPS)
        return fail_with(err, PT_BAD_ARGUMENT, "%zu lumps; the limit is %d", count, WAD_MAX_LUMPS);
    wad->lumps = calloc(count + 1, sizeof *wad->lumps);
    if (!wad->lumps) return fail_no_memory(err);

    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = bytes + directory + i * ENTRY_SIZE;
        const wad_name name = wad_name_at(entry + 8);
        const size_t size = wad_u32(entry + 4);
        const size_t offset = size ? wad_u32(entry) : 0; // Editors leave rubbish in a marker's.
        if (offset + size > wad->size)
            return fail_with(err, PT_BAD_ARGUMENT,
                             "truncated: lump %s ends at byte %zu, but the file has %zu",
                             wad_name_text(name).text, offset + size, wad->size);
        wad->lumps[wad->lump_count++] = (wad_lump){name, bytes + offset, size};
    }
    return PT_OK;
}

pt_status wad_open(const char *path, wad_file *out, pt_error *err) {
    *out = (wad_file){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // A FIFO must not hang.
    if (descriptor < 0) return fail_with_errno(err, path);
    out->path = path;
    pt_status status = map_file(out, descriptor, err);
    close(descriptor);
    if (out->mapping) {
        status = read_directory(out, err);
        if (status) fail_at(err, status, "%s", path);
    }
    if (status) wad_close(out);
    return status;
}

void wad_close(wad_file *wad) {
    if (wad->mapping) munmap(wad->mapping, wad->size);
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
