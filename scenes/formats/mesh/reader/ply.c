#include "scenes/formats/mesh/reader/ply.h"

#include "scenes/base/numbers.h"
#include "scenes/formats/mesh/reader/words.h"

typedef enum ply_encoding { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef struct ply_property {
    size_t size, length_size; // In a binary file. The second is 0 unless it is a list.
} ply_property;

typedef struct ply_element {
    uint64_t count;
    size_t line;
    size_t first_property, property_count;
} ply_element;

typedef struct ply_file {
    mesh_reader *reader;
    FILE *out;
    text_lines lines;
    ply_encoding encoding;
    ARRAY(ply_element) elements;
    ARRAY(ply_property) properties;
} ply_file;

static _Noreturn void fail_on_line(const ply_file *file, const char *cause) {
    reader_fail(file->reader, "line %zu: %s", file->lines.number, cause);
}

// ---- The header ----

static size_t size_of_type(const ply_file *file, const char *type) {
    static const struct {
        const char *name, *sized_name;
        size_t size;
    } types[] = {{"char", "int8", 1},
                 {"short", "int16", 2},
                 {"int", "int32", 4},
                 {"float", "float32", 4},
                 {"double", "float64", 8}};
    if (type && *type == 'u') type++;
    for (size_t i = 0; type && i < sizeof types / sizeof *types; i++)
        if (strcmp(type, types[i].name) == 0 || strcmp(type, types[i].sized_name) == 0)
            return types[i].size;
    fail_on_line(file, "expected the type of a property");
}

static void read_header_line(ply_file *file, char *rest) {
    const char *key = next_word(&rest), *first = next_word(&rest);
    if (!first) return;
    if (strcmp(key, "format") == 0 && strcmp(first, "ascii") != 0) {
        file->encoding = strstr(first, "big") ? PLY_BIG_ENDIAN : PLY_LITTLE_ENDIAN;
    } else if (strcmp(key, "element") == 0) {
        ply_element element = {.line = file->lines.number,
                               .first_property = file->properties.count};
        const char *count = next_word(&rest);
        if (!count || !number_parse_whole(count, &element.count))
            fail_on_line(file, "expected the number of items");
        reader_need(file->reader, array_push(&file->elements, element));
    } else if (strcmp(key, "property") == 0 && file->elements.count) {
        const bool is_list = strcmp(first, "list") == 0;
        ply_property property = {.length_size = is_list ? size_of_type(file, next_word(&rest)) : 0};
        property.size = size_of_type(file, is_list ? next_word(&rest) : first);
        reader_need(file->reader, array_push(&file->properties, property));
        file->elements.items[file->elements.count - 1].property_count++;
    }
}

// Returns where the items start.
static char *read_header(ply_file *file, char *text) {
    char *end = strstr(text, "end_header"), *body = end ? strpbrk(end, "\r\n") : NULL;
    if (!body) reader_fail(file->reader, "it is not a PLY file, or is cut short in its header");
    // After a header of plain newlines, the first byte of a binary item may look like one too.
    body += body[0] == '\r' && body[1] == '\n' ? 2 : 1;
    *end = '\0';
    file->lines.rest = text;
    for (char *line; (line = next_line(&file->lines));) {
        if (*line && *line != '#') (void)fprintf(file->out, "%s\n", line);
        const ply_encoding before = file->encoding;
        read_header_line(file, line);
        // Assimp 5.2 drops the first binary byte if it looks like a newline, so it gets a spare
        // one.
        if (file->encoding != before)
            (void)fputs("element edge 1\nproperty uchar spare\n", file->out);
    }
    file->lines.number++;
    (void)fputs(file->encoding == PLY_TEXT ? "end_header\n" : "end_header\nx", file->out);
    return body;
}

// ---- The items ----

static const char *copy_number(ply_file *file, char **rest) {
    char *word = next_word(rest);
    if (!word) fail_on_line(file, "it has too few numbers, or the file is cut short");
    number_text unused; // Whole numbers must stay whole.
    const bool is_finite = word_as_number(word, &unused);
    if (!is_finite && !strcasestr(word, "nan") && !strcasestr(word, "inf") && !strstr(word, "#IND"))
        reader_fail(file->reader, "line %zu: expected a number, not \"%.40s\"", file->lines.number,
                    word);
    (void)fputs_unlocked(is_finite ? word : "nan", file->out);
    (void)fputc_unlocked(' ', file->out);
    return word;
}

static void copy_text_item(ply_file *file, const ply_property *properties, size_t count) {
    char *rest;
    do rest = next_line(&file->lines);
    while (rest && (!*rest || *rest == '#'));
    if (!rest) reader_fail(file->reader, "the file is cut short");
    for (size_t i = 0; i < count; i++) {
        uint64_t length = 1;
        if (properties[i].length_size && !number_parse_whole(copy_number(file, &rest), &length))
            fail_on_line(file, "expected the length of a list");
        while (length--) copy_number(file, &rest);
    }
    (void)fputc_unlocked('\n', file->out);
}

static const uint8_t *take_bytes(const ply_file *file, file_contents *rest, uint64_t count,
                                 size_t size) {
    if (count > rest->size / size) reader_fail(file->reader, "the file is cut short");
    rest->bytes += count * size;
    rest->size -= count * size;
    return rest->bytes - count * size;
}

static void skip_binary_item(const ply_file *file, const ply_property *properties, size_t count,
                             file_contents *rest) {
    for (size_t i = 0; i < count; i++) {
        const size_t size = properties[i].length_size;
        const uint8_t *bytes = take_bytes(file, rest, size, 1);
        uint64_t length = size == 0;
        for (size_t k = 0; k < size; k++)
            length = length << 8 | bytes[file->encoding == PLY_BIG_ENDIAN ? k : size - 1 - k];
        take_bytes(file, rest, length, properties[i].size);
    }
}

void ply_prepare(mesh_reader *reader) {
    const file_contents source = reader_read(reader, reader->path, FILE_BINARY_OR_TEXT);
    char *rewritten;
    size_t size;
    ply_file file = {.reader = reader, .out = open_memstream(&rewritten, &size)};
    reader_need(reader, file.out);
    uint8_t *body = (uint8_t *)(file.lines.rest = read_header(&file, (char *)source.bytes));
    file_contents rest = {body, source.size - (size_t)(body - source.bytes)};
    for (size_t i = 0; i < file.elements.count; i++) {
        const ply_element *element = &file.elements.items[i];
        if (element->count && !element->property_count)
            reader_fail(reader, "line %zu: no property follows the element", element->line);
        for (uint64_t k = 0; k < element->count; k++) {
            const ply_property *properties = &file.properties.items[element->first_property];
            if (file.encoding == PLY_TEXT)
                copy_text_item(&file, properties, element->property_count);
            else
                skip_binary_item(&file, properties, element->property_count, &rest);
        }
    }
    (void)fwrite(body, 1, (size_t)(rest.bytes - body), file.out);
    reader_need(reader, !ferror(file.out) && fclose(file.out) == 0);
    reader_add_input(reader, (reader_input){"mesh.ply", rewritten, size});
    free(source.bytes);
}
