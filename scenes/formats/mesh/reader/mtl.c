#include "scenes/formats/mesh/reader/mtl.h"

#include "scenes/base/numbers.h"
#include "scenes/formats/mesh/reader/named_files.h"
#include "scenes/formats/mesh/reader/words.h"

typedef struct mtl_file {
    mesh_reader *reader;
    mtl_library *library;
    const char *path;
    text_lines lines;
    material_extras *material; // The one being defined.
    bool has_dissolve;
} mtl_file;

static uint32_t add_material(mesh_reader *reader, mtl_library *library, const char *name) {
    const uint32_t index = (uint32_t)reader->materials.count;
    const char *kept = arena_copy_text(&reader->storage, name);
    reader_need(reader, kept && array_push(&reader->materials, material_extras_named(kept)) &&
                            name_map_set(&library->materials, name, index));
    (void)fprintf(library->text, "newmtl material-%u\n", index);
    return index;
}

// Takes up to `most` numbers from the front of *rest, and returns how many there were.
static int take_numbers(char **rest, double *out, int most) {
    for (int count = 0; count < most; count++) {
        char *start = skip_blanks(*rest), word[64];
        const size_t length = strcspn(start, " \t");
        if (length >= sizeof word) return count;
        *(char *)mempcpy(word, start, length) = '\0';
        char *comma = strchr(word, ',');
        if (comma) *comma = '.';
        if (!number_parse(word, &out[count])) return count;
        *rest = start + length;
    }
    return most;
}

// One number may stand for all.
static int need_numbers(mtl_file *file, char *rest, double *out, int most) {
    const int count = take_numbers(&rest, out, most);
    if (count == most) return count;
    const char *word = next_word(&rest);
    if (count == 1 && !word) return count;
    if (!word)
        reader_fail(file->reader, "%s: line %zu: a number is missing", file->path,
                    file->lines.number);
    reader_fail(file->reader, "%s: line %zu: expected a number, not \"%.40s\"", file->path,
                file->lines.number, word);
}

// Assimp skips -s and -o, and takes part of the name for a number that they lack.
static const char *read_map(mtl_file *file, char *rest, material_extras *placed) {
    while (*(rest = skip_blanks(rest)) == '-' && strpbrk(rest, " \t")) {
        const char *option = next_word(&rest);
        const bool is_scale = strcasecmp(option, "-s") == 0;
        double numbers[3] = {is_scale, is_scale};
        if (!take_numbers(&rest, numbers, 3)) {
            const char *value = next_word(&rest);
            placed->clamps |=
                value && strcasecmp(option, "-clamp") == 0 && strcasecmp(value, "on") == 0;
        } else if (is_scale) {
            placed->uv_transform[0][0] = numbers[0];
            placed->uv_transform[1][1] = -numbers[1];
        } else if (strcasecmp(option, "-o") == 0) {
            placed->uv_transform[0][2] = numbers[0];
            placed->uv_transform[1][2] = 1 - numbers[1];
        }
    }
    const char *name = rest_as_name(rest);
    if (!*name) return NULL;
    const char *path = named_file_find_or_report(file->reader, file->path, name);
    return path ? path : "";
}

static void read_property(mtl_file *file, const char *key, char *rest) {
    FILE *out = file->library->text;
    double numbers[3];
    if (strcasecmp(key, "Kd") == 0 && !strstr(rest, "spectral") && !strstr(rest, "xyz")) {
        if (need_numbers(file, rest, numbers, 3) < 3) numbers[1] = numbers[2] = numbers[0];
        (void)fprintf(out, "Kd %.9f %.9f %.9f\n", numbers[0], numbers[1], numbers[2]);
        file->material->has_color = true;
    } else if (strcasecmp(key, "d") == 0 && !strstr(rest, "-halo")) {
        need_numbers(file, rest, numbers, 1);
        (void)fprintf(out, "d %.9f\n", numbers[0]);
        file->has_dissolve = true;
    } else if (strcasecmp(key, "Tr") == 0 && !file->has_dissolve) {
        // Tr is 1 - d, but some programs write `Tr 1` for opaque. None means an invisible surface.
        need_numbers(file, rest, numbers, 1);
        if (numbers[0] < 1) (void)fprintf(out, "d %.9f\n", 1 - numbers[0]);
    } else if (strcasecmp(key, "map_Kd") == 0) {
        file->material->image_path = read_map(file, rest, file->material);
    } else if (strcasecmp(key, "map_d") == 0) {
        file->material->opacity_image_path = read_map(file, rest, &(material_extras){0});
    }
}

static void add_file(mesh_reader *reader, mtl_library *library, const char *path) {
    library->lacks_file |= !path;
    if (!path || name_map_get(&library->files_added, path, NULL)) return;
    reader_need(reader, name_map_set(&library->files_added, path, 0));
    mtl_file file = {.reader = reader, .library = library, .path = path};
    file.lines.rest = (char *)reader_read(reader, path, FILE_TEXT).bytes;
    for (char *rest; (rest = next_line(&file.lines));) {
        const char *key = next_word(&rest);
        if (key && strcasecmp(key, "newmtl") == 0) {
            const uint32_t index = add_material(reader, library, rest_as_name(rest));
            file.material = &reader->materials.items[index];
            file.material->is_defined = true;
            file.has_dissolve = false;
        } else if (key && file.material) {
            read_property(&file, key, rest);
        }
    }
}

void mtl_add_files(mesh_reader *reader, mtl_library *library, char *names) {
    // The format separates names by spaces, but most programs write one name, spaces and all.
    char *rest = rest_as_name(names);
    const char *path;
    const bool is_list = (strcasestr(rest, ".mtl ") || strcasestr(rest, ".mtl\t")) &&
                         named_file_find(reader, reader->path, rest, &path) != NAME_FOUND;
    if (!is_list && *rest)
        add_file(reader, library, named_file_find_or_report(reader, reader->path, rest));
    for (const char *name; is_list && (name = next_word(&rest));)
        add_file(reader, library, named_file_find_or_report(reader, reader->path, name));
}

uint32_t mtl_find_material(mesh_reader *reader, mtl_library *library, const char *name) {
    uint32_t index;
    if (name_map_get(&library->materials, name, &index)) return index;
    // Defined materials come first.
    const material_extras *known = reader->materials.items;
    for (index = 0; index < reader->materials.count && known[index].is_defined; index++)
        if (strcasecmp(known[index].name, name) == 0) {
            reader_need(reader, name_map_set(&library->materials, name, index));
            return index;
        }
    // If a whole file is missing, its name is the better warning.
    if (!library->lacks_file && library->files_added.table && *name &&
        strcmp(name, "(null)") != 0 && strcmp(name, "None") != 0)
        reader_send_text(reader, RECORD_MISSING_FILE, "the material %s", name);
    return add_material(reader, library, name);
}
