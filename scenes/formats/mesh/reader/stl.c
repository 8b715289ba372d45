#include "scenes/formats/mesh/reader/stl.h"

#include "scenes/formats/mesh/reader/words.h"

typedef struct stl_text {
    mesh_reader *reader;
    FILE *out;
    text_lines lines;
    char *rest; // Of the current line.
} stl_text;

// A binary file may start with "solid" too, but its size then fits its count of triangles.
static bool is_binary(file_contents file) {
    enum { COUNT_AT = 80, HEADER_BYTES = 84, TRIANGLE_BYTES = 50 };
    uint32_t count = 0;
    if (file.size >= HEADER_BYTES) memcpy(&count, file.bytes + COUNT_AT, sizeof count);
    return file.size == HEADER_BYTES + (size_t)count * TRIANGLE_BYTES;
}

// Line breaks mean nothing. "" at the end of the file.
static char *take_word(stl_text *file) {
    char *word = NULL;
    while (!file->rest || !(word = next_word(&file->rest)))
        if (!(file->rest = next_line(&file->lines))) return strchr(file->lines.rest, '\0');
    return word;
}

static bool is_word(const char *word, const char *keyword) { return !strcasecmp(word, keyword); }

static void copy_vertex(stl_text *file) {
    (void)fputs_unlocked("vertex", file->out);
    for (int i = 0; i < 3; i++) {
        char *word = take_word(file);
        number_text buffer;
        const char *number = word_as_number(word, &buffer);
        if (!number)
            reader_fail(file->reader,
                        "line %zu: a vertex needs three finite numbers, not \"%.40s\"",
                        file->lines.number, word);
        (void)fputc_unlocked(' ', file->out);
        (void)fputs_unlocked(number, file->out);
    }
    (void)fputc_unlocked('\n', file->out);
}

// Normals are not used, and exporters write anything for that of a triangle without area.
static void copy_facet(stl_text *file) {
    const size_t line = file->lines.number;
    (void)fputs_unlocked("facet normal 0 0 1\nouter loop\n", file->out);
    size_t count = 0;
    for (const char *word; *(word = take_word(file)) && strncasecmp(word, "end", 3) != 0;) {
        if (!is_word(word, "vertex")) continue;
        copy_vertex(file);
        count++;
    }
    if (count != 3)
        reader_fail(file->reader, "line %zu: the facet has %zu vertices; expected 3", line, count);
    (void)fputs_unlocked("endloop\nendfacet\n", file->out);
}

static bool ends_a_solid(file_contents file) {
    enum { TAIL_BYTES = 1024 };
    const size_t size = strlen((const char *)file.bytes); // Reading stops at a zero byte.
    const size_t tail = size > TAIL_BYTES ? size - TAIL_BYTES : 0;
    const char *last = NULL;
    for (const char *c = (const char *)file.bytes + tail; (c = strcasestr(c, "endsolid")); c++)
        last = c;
    return last && !strcasestr(last, "outer loop");
}

static file_contents rewrite_text(mesh_reader *reader, file_contents source) {
    if (!ends_a_solid(source)) reader_fail(reader, "it is not an STL file, or is cut short");
    char *text;
    size_t size;
    stl_text file = {reader, open_memstream(&text, &size), {.rest = (char *)source.bytes}, NULL};
    reader_need(reader, file.out);
    (void)fputs("solid mesh\n", file.out);
    // The first word alone could be part of a solid's name.
    for (const char *before = "", *word; *(word = take_word(&file)); before = word)
        if (is_word(before, "facet") && (is_word(word, "normal") || is_word(word, "outer")))
            copy_facet(&file);
    (void)fputs("endsolid mesh\n", file.out);
    reader_need(reader, !ferror(file.out) && fclose(file.out) == 0);
    free(source.bytes);
    return (file_contents){(uint8_t *)text, size};
}

void stl_prepare(mesh_reader *reader) {
    file_contents file = reader_read(reader, reader->path, FILE_BINARY_OR_TEXT);
    if (!file.size) reader_fail(reader, "the file is empty");
    if (!is_binary(file)) file = rewrite_text(reader, file);
    reader_add_input(reader, (reader_input){"mesh.stl", file.bytes, file.size});
}
