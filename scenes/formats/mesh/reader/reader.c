#include "scenes/formats/mesh/reader/reader.h"

#include "scenes/base/failure.h"

#include <string.h>
#include <sys/stat.h>

// ---- Records ----

__attribute__((format(printf, 3, 0))) static void send_line(mesh_reader *reader, record_kind kind,
                                                            const char *format, va_list arguments) {
    pt_error line;
    format_line(&line, format, arguments);
    reader_send(reader, kind, line.message, strlen(line.message));
}

void reader_send_text(mesh_reader *reader, record_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_line(reader, kind, format, arguments);
    va_end(arguments);
}

void reader_fail(mesh_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_line(reader, RECORD_FAILURE, format, arguments);
    va_end(arguments);
    abort();
}

void reader_fail_no_memory(mesh_reader *reader) {
    reader_send(reader, RECORD_OUT_OF_MEMORY, NULL, 0);
    abort();
}

// ---- Inputs ----

file_contents reader_read(mesh_reader *reader, const char *path, file_kind kind) {
    struct stat facts;
    if (stat(path, &facts) == 0) reader->bytes_read += (uint64_t)facts.st_size;
    reader_set_limits(reader);
    file_contents file;
    pt_error err;
    pt_status status = file_read(path, MESH_MAX_FILE_BYTES, &file, &err);
    if (!status &&
        (kind == FILE_TEXT || (kind == FILE_BINARY_OR_TEXT && file_has_byte_order_mark(&file))))
        status = file_convert_to_text(&file, path, &err);
    reader_need(reader, status != PT_NO_MEMORY);
    // The parent puts the mesh's own path in front.
    const size_t repeated = path == reader->path ? strlen(path) + strlen(": ") : 0;
    if (status)
        reader_fail(reader, "%s", err.message + (repeated < strlen(err.message) ? repeated : 0));
    return file;
}

void reader_add_input(mesh_reader *reader, reader_input input) {
    reader_need(reader, input.name && array_push(&reader->inputs, input));
}
