// The reader process. Assimp crashes, hangs or takes all memory on some damaged files, so it runs
// in a program of its own, with limits on time and memory, which sends its parent the records of
// model.h.
//
// Code in this folder ends the process when it fails, and need not free what it holds.
#pragma once

#include "scenes/base/files.h"
#include "scenes/base/names.h"
#include "scenes/formats/mesh/model.h"

// Assimp sees no file but these, which are in memory.
typedef struct reader_input {
    const char *name;
    const void *bytes;
    size_t size;
} reader_input;

// What Assimp does not tell of a material, or not in every version.
typedef struct material_extras {
    const char *name;
    double uv_transform[2][3]; // As in model_material.
    int uv_set;
    // For OBJ. A path is NULL if there is no image, and "" if it was not found.
    const char *image_path, *opacity_image_path;
    bool is_defined, has_color, clamps;
} material_extras;

static inline material_extras material_extras_named(const char *name) {
    return (material_extras){.name = name, .uv_transform = {{1, 0, 0}, {0, -1, 1}}};
}

typedef struct mesh_reader {
    const char *path;
    mesh_format format;
    const mesh_options *options;
    ARRAY(reader_input) inputs;       // The first is the mesh.
    ARRAY(material_extras) materials; // Assimp knows each by the name "material-" and its index.
    name_map reported_names;
    uint64_t bytes_read, memory_at_start;
    FILE *parent;
    arena storage;
} mesh_reader;

// These two are in main.c, and the fuzzer has its own. The last record does not return.
void reader_send(mesh_reader *reader, record_kind kind, const void *data, size_t size);
void reader_set_limits(const mesh_reader *reader); // In proportion to the bytes read.

__attribute__((format(printf, 3, 4))) void reader_send_text(mesh_reader *reader, record_kind kind,
                                                            const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void reader_fail(mesh_reader *reader,
                                                                 const char *format, ...);
_Noreturn void reader_fail_no_memory(mesh_reader *reader);

// Fails unless an allocation succeeded.
#define reader_need(reader, succeeded) ((succeeded) ? (void)0 : reader_fail_no_memory(reader))

typedef enum file_kind {
    FILE_BINARY,
    FILE_TEXT,
    FILE_BINARY_OR_TEXT, // Text if it starts with a byte order mark.
} file_kind;

// Reads a file, and raises the limits in proportion to its size.
file_contents reader_read(mesh_reader *reader, const char *path, file_kind kind);
void reader_add_input(mesh_reader *reader, reader_input input);
