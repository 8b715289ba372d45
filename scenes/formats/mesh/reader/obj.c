#include "scenes/formats/mesh/reader/obj.h"

#include "scenes/base/numbers.h"
#include "scenes/formats/mesh/reader/mtl.h"
#include "scenes/formats/mesh/reader/words.h"
#include "scenes/vector.h"

#include <ctype.h>

// A model is moved to the origin if it is this many times its own size away.
enum { FAR_FROM_ORIGIN = 16 };

typedef ARRAY(char) text_buffer;

// Positions or texture coordinates.
typedef struct vertex_list {
    const char *what;
    text_buffer text;
    int64_t count, highest_index;
    size_t highest_index_line;
} vertex_list;

typedef struct material_use {
    const char *name;
    size_t offset; // In obj_file.faces, of the first face that has it.
} material_use;

typedef struct obj_file {
    mesh_reader *reader;
    text_lines lines;
    mtl_library library;
    vertex_list positions, uvs;
    text_buffer faces;
    ARRAY(material_use) uses;
    int64_t colored_count;
    size_t triangles, points_and_lines;
    bool has_uvs, has_curves;
} obj_file;

static void append(obj_file *file, text_buffer *to, const char *text, size_t length) {
    if (!length) return;
    reader_need(file->reader, array_reserve(to, length) && to->items);
    memcpy(to->items + to->count, text, length);
    to->count += length;
}

static void append_text(obj_file *file, text_buffer *to, const char *text) {
    append(file, to, text, strlen(text));
}

// ---- Vertices ----

static void append_number(obj_file *file, text_buffer *to, char *word) {
    number_text buffer;
    const char *number = word_as_number(word, &buffer);
    if (!number)
        reader_fail(file->reader, "line %zu: \"%.40s\" is not a finite number", file->lines.number,
                    word);
    append(file, to, " ", 1);
    append_text(file, to, number);
}

static size_t split_words(char *rest, char **words, size_t most) {
    size_t count = 0;
    while (count < most && (words[count] = next_word(&rest))) count++;
    return count;
}

// A fourth number is a weight, which only curves use. Six are a position and a colour.
static void read_position(obj_file *file, char *rest) {
    char *words[6];
    size_t count = split_words(rest, words, 6);
    if (count < 3)
        reader_fail(file->reader, "line %zu: a vertex needs three numbers", file->lines.number);
    if (count < 6) count = 3;
    append_text(file, &file->positions.text, "v");
    for (size_t i = 0; i < count; i++) append_number(file, &file->positions.text, words[i]);
    append_text(file, &file->positions.text, "\n");
    file->positions.count++;
    file->colored_count += count == 6;
}

static void read_uv(obj_file *file, char *rest) {
    char *words[2];
    const size_t count = split_words(rest, words, 2);
    append_text(file, &file->uvs.text, "vt");
    for (size_t i = 0; i < 2; i++)
        append_number(file, &file->uvs.text, i < count ? words[i] : (char[]){"0"});
    append_text(file, &file->uvs.text, "\n");
    file->uvs.count++;
}

// ---- Faces ----

static void append_whole_number(obj_file *file, text_buffer *to, int64_t value) {
    char digits[20], *start = digits + sizeof digits;
    do *--start = (char)('0' + value % 10);
    while (value /= 10);
    append(file, to, start, (size_t)(digits + sizeof digits - start));
}

// Counts from 1, or back from the latest vertex. Returns what follows the number.
static char *append_index(obj_file *file, vertex_list *list, char *text) {
    char *c = text + (*text == '-' || *text == '+');
    int64_t index = 0;
    while (*c >= '0' && *c <= '9' && index < INT32_MAX) index = 10 * index + (*c++ - '0');
    if (*text == '-' && index) index = list->count + 1 - index;
    if (index < 1 || (*c && *c != '/'))
        reader_fail(file->reader, "line %zu: there is no %s \"%.*s\"", file->lines.number,
                    list->what, (int)strcspn(text, "/"), text);
    if (index > list->highest_index) {
        list->highest_index = index;
        list->highest_index_line = file->lines.number;
    }
    append_whole_number(file, &file->faces, index);
    return c;
}

// Drops the normals, which are not used, and so spares Assimp a third of its work.
static void read_face(obj_file *file, char *rest) {
    const size_t start = file->faces.count;
    size_t corners = 0;
    append_text(file, &file->faces, "f");
    for (char *word; (word = next_word(&rest)); corners++) {
        append_text(file, &file->faces, " ");
        word = append_index(file, &file->positions, word);
        if (!file->has_uvs || !word[0] || !word[1] || word[1] == '/') continue;
        append_text(file, &file->faces, "/");
        append_index(file, &file->uvs, word + 1);
    }
    append_text(file, &file->faces, "\n");
    if (corners >= 3) {
        file->triangles += corners - 2;
    } else {
        file->faces.count = start;
        file->points_and_lines++;
    }
    if (file->triangles > MESH_MAX_TRIANGLES)
        reader_fail(file->reader, "more than %d triangles", MESH_MAX_TRIANGLES);
}

static void read_line(obj_file *file, char *rest) {
    char *key = next_word(&rest);
    if (!key) return;
    for (char *c = key; *c; c++) *c = (char)tolower((unsigned char)*c);
    if (strcmp(key, "v") == 0)
        read_position(file, rest);
    else if (strcmp(key, "vt") == 0)
        read_uv(file, rest);
    else if (strcmp(key, "f") == 0)
        read_face(file, rest);
    else if (strcmp(key, "usemtl") == 0)
        reader_need(file->reader,
                    array_push(&file->uses, (material_use){rest_as_name(rest), file->faces.count}));
    else if (strcmp(key, "mtllib") == 0)
        mtl_add_files(file->reader, &file->library, rest);
    else if (strcmp(key, "p") == 0 || strcmp(key, "l") == 0)
        file->points_and_lines++;
    else if (strcmp(key, "cstype") == 0)
        file->has_curves = true;
}

static void check_indices(obj_file *file, const vertex_list *list) {
    if (list->highest_index > list->count)
        reader_fail(file->reader, "line %zu: there is no %s %lld; the file has %lld",
                    list->highest_index_line, list->what, (long long)list->highest_index,
                    (long long)list->count);
}

// ---- The text for Assimp ----

static pt_vec3 parse_position(char **line) {
    pt_vec3 point;
    point.x = strtod(*line + strlen("v"), line);
    point.y = strtod(*line, line);
    point.z = strtod(*line, line);
    return point;
}

// Stops as soon as the model has shown itself large for its distance, as most do at once.
static pt_vec3 choose_origin(const obj_file *file) {
    char *line = file->positions.text.items, *end = line + file->positions.text.count;
    const pt_vec3 first = parse_position(&line);
    const double near = vec3_length(first) / FAR_FROM_ORIGIN;
    while ((line = (char *)rawmemchr(line, '\n') + 1) < end)
        if (vec3_distance(parse_position(&line), first) >= near) return (pt_vec3){0};
    return (pt_vec3){round(first.x), round(first.y), round(first.z)};
}

// Also gives white to vertices without a colour, if others have one.
static void rewrite_positions(obj_file *file, pt_vec3 origin) {
    text_buffer old = file->positions.text, *out = &file->positions.text;
    *out = (text_buffer){0};
    for (char *line = old.items; line < old.items + old.count;) {
        const pt_vec3 point = vec3_sub(parse_position(&line), origin);
        char text[80], *next = (char *)rawmemchr(line, '\n') + 1;
        append(file, out, text,
               (size_t)snprintf(text, sizeof text, "v %.9e %.9e %.9e", point.x, point.y, point.z));
        if (file->colored_count && *line == '\n') append_text(file, out, " 1 1 1");
        append(file, out, line, (size_t)(next - line));
        line = next;
    }
    array_free(&old);
}

static void append_faces(obj_file *file, text_buffer *out) {
    size_t start = 0;
    const char *name = NULL;
    for (size_t i = 0; i <= file->uses.count; i++) {
        const bool is_last = i == file->uses.count;
        const size_t end = is_last ? file->faces.count : file->uses.items[i].offset;
        if (end > start) {
            char line[64];
            const uint32_t index =
                mtl_find_material(file->reader, &file->library, name ? name : "");
            append(file, out, line,
                   (size_t)snprintf(line, sizeof line, "usemtl material-%u\n", index));
            append(file, out, file->faces.items + start, end - start);
        }
        start = end;
        if (!is_last) name = file->uses.items[i].name;
    }
}

pt_vec3 obj_prepare(mesh_reader *reader) {
    obj_file file = {
        .reader = reader, .positions.what = "vertex", .uvs.what = "texture coordinate"};
    char *source = file.lines.rest = (char *)reader_read(reader, reader->path, FILE_TEXT).bytes;
    // Some programs write the indices of texture coordinates that they leave out.
    file.has_uvs = strcasestr(source, "vt ") || strcasestr(source, "vt\t");
    char *materials;
    size_t materials_size;
    reader_need(reader, file.library.text = open_memstream(&materials, &materials_size));
    for (char *line; (line = next_line(&file.lines));) read_line(&file, line);
    if (!file.triangles)
        reader_fail(reader, "it has no triangles%s",
                    file.points_and_lines ? ", only points or lines" : "");
    check_indices(&file, &file.positions);
    check_indices(&file, &file.uvs);
    if (file.points_and_lines)
        reader_send_text(reader, RECORD_LEFT_OUT, "points and lines (%zu)", file.points_and_lines);
    if (file.has_curves) reader_send_text(reader, RECORD_LEFT_OUT, "curves and curved surfaces");

    const pt_vec3 origin = choose_origin(&file);
    if (vec3_length(origin) > 0 ||
        (file.colored_count && file.colored_count < file.positions.count))
        rewrite_positions(&file, origin);
    text_buffer *out = &file.positions.text;
    append(&file, out, file.uvs.text.items, file.uvs.text.count);
    append_text(&file, out, "mtllib mesh.mtl\no mesh\n");
    append_faces(&file, out);
    reader_need(reader, fclose(file.library.text) == 0);
    reader_add_input(reader, (reader_input){"mesh.obj", out->items, out->count});
    reader_add_input(reader, (reader_input){"mesh.mtl", materials, materials_size});
    array_free(&file.faces);
    array_free(&file.uvs.text);
    free(source);
    return origin;
}
