#include "scenes/formats/mesh/reader/named_files.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

static char *real_path(mesh_reader *reader, const char *path) {
    char *real = realpath(path, NULL);
    char *kept = real ? arena_copy_text(&reader->storage, real) : NULL;
    free(real);
    return kept;
}

static char *folder_of(mesh_reader *reader, const char *file) {
    const int length = (int)(path_base_name(file) - file);
    char *folder =
        arena_format(&reader->storage, "%.*s", length ? length : 2, length ? file : "./");
    reader_need(reader, folder);
    return folder;
}

// The part of `path` below the folder that is the first `length` bytes of `folder`, if it is there
// and is not hidden.
static const char *part_below(const char *path, const char *folder, size_t length) {
    if (length && folder[length - 1] == '/') length--;
    if (strncmp(path, folder, length) != 0 || path[length] != '/') return NULL;
    return strstr(path + length, "/.") ? NULL : path + length + 1;
}

static bool is_allowed(mesh_reader *reader, const char *real) {
    const char *root = reader->options->root ? real_path(reader, reader->options->root) : NULL;
    if (root && part_below(real, root, strlen(root))) return true;
    const char *folder = real_path(reader, folder_of(reader, reader->path));
    if (!folder) return false;
    if (part_below(real, folder, strlen(folder))) return true;
    const char *beside = part_below(real, folder, (size_t)(path_base_name(folder) - folder));
    return beside && (strncasecmp(beside, "textures/", strlen("textures/")) == 0 ||
                      strncasecmp(beside, "materials/", strlen("materials/")) == 0);
}

// Respells each part of `path` from `start` on as the file system has it.
static bool match_letter_case(char *path, size_t start) {
    for (char *part = path + start; *part; part += *part == '/') {
        char *end = strchrnul(part, '/');
        const char separator = *end;
        *end = '\0';
        const bool exists = path_exists(path) || path_match_letter_case(path);
        *end = separator;
        if (!exists) return false;
        part = end;
    }
    return true;
}

static name_result try_path(mesh_reader *reader, const char *folder, const char *name,
                            const char **found) {
    char *path = arena_format(&reader->storage, "%s%s", folder, name);
    reader_need(reader, path);
    if (!path_exists(path) && !match_letter_case(path, strlen(folder))) return NAME_MISSING;
    struct stat facts;
    const char *real = real_path(reader, path);
    if (!real || stat(real, &facts) || !S_ISREG(facts.st_mode)) return NAME_MISSING;
    if (!is_allowed(reader, real)) return NAME_OUTSIDE;
    *found = path;
    return NAME_FOUND;
}

static name_result try_shorter_names(mesh_reader *reader, const char *folder, const char *name,
                                     const char **found) {
    const name_result whole = try_path(reader, name[0] == '/' ? "" : folder, name, found);
    if (whole == NAME_FOUND) return whole;
    for (const char *slash = name; (slash = strchr(slash, '/'));)
        if (try_path(reader, folder, ++slash, found) == NAME_FOUND) return NAME_FOUND;
    const char *usual = arena_format(&reader->storage, "textures/%s", path_base_name(name));
    return usual && try_path(reader, folder, usual, found) == NAME_FOUND ? NAME_FOUND : whole;
}

// False if there were no escapes.
static bool decode_percent_escapes(char *text) {
    char *out = text;
    const char *in = text;
    for (; *in; in++) {
        *out++ = *in;
        if (*in != '%' || !isxdigit((unsigned char)in[1]) || !isxdigit((unsigned char)in[2]))
            continue;
        out[-1] = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
        in += 2;
    }
    *out = '\0';
    return out != in;
}

name_result named_file_find(mesh_reader *reader, const char *from, const char *name,
                            const char **path) {
    char *plain = arena_format(&reader->storage, "%.1024s", name);
    reader_need(reader, plain);
    if (strncasecmp(plain, "file://", strlen("file://")) == 0) plain += strlen("file://");
    for (char *c = plain; (c = strchr(c, '\\'));) *c = '/';
    const char *folder = folder_of(reader, from);
    const name_result result = try_shorter_names(reader, folder, plain, path);
    if (result != NAME_MISSING || !decode_percent_escapes(plain)) return result;
    return try_shorter_names(reader, folder, plain, path);
}

const char *named_file_find_or_report(mesh_reader *reader, const char *from, const char *name) {
    const char *path = NULL;
    const name_result result = named_file_find(reader, from, name, &path);
    if (result == NAME_FOUND || name_map_get(&reader->reported_names, name, NULL)) return path;
    reader_need(reader, name_map_set(&reader->reported_names, name, 0));
    reader_send_text(reader, result == NAME_MISSING ? RECORD_MISSING_FILE : RECORD_OUTSIDE_FILE,
                     "%s", name);
    return NULL;
}
