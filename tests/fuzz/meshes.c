#include "tests/fuzz/meshes.h"

#include "scenes/base/failure.h"
#include "scenes/formats/mesh/reader/gltf.h"
#include "scenes/formats/mesh/reader/obj.h"
#include "scenes/formats/mesh/reader/ply.h"
#include "tests/fuzz/support.h"

#include <setjmp.h>
#include <string.h>

// ---- In place of the reader process ----

// Absent without a sanitizer.
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

static jmp_buf process_end;
static pt_error *failure;

void reader_send(mesh_reader *reader, record_kind kind, const void *data, size_t size) {
    (void)reader;
    require(kind <= RECORD_FAILURE, "memory suffices");
    if (kind != RECORD_FAILURE) return;
    fail_with(failure, PT_BAD_ARGUMENT, "%.*s", (int)size, (const char *)data);
    longjmp(process_end, 1);
}

void reader_set_limits(const mesh_reader *reader) { (void)reader; }

static pt_status prepare_or_fail(mesh_reader *reader) {
    if (setjmp(process_end)) return PT_BAD_ARGUMENT;
    if (reader->format == MESH_OBJ) obj_prepare(reader);
    if (reader->format == MESH_PLY) ply_prepare(reader);
    if (reader->format == MESH_GLTF) gltf_prepare(reader);
    require(reader->inputs.count && reader->inputs.items[0].size, "Assimp gets a file");
    return PT_OK;
}

static pt_status prepare(const char *path, pt_error *err) {
    mesh_reader reader = {
        .path = path, .format = mesh_format_of(path), .options = &(mesh_options){0}};
    failure = err;
    if (__lsan_disable) __lsan_disable();
    const pt_status status = prepare_or_fail(&reader);
    if (__lsan_enable) __lsan_enable();
    arena_free(&reader.storage);
    return status;
}

// In a mesh, backslashes and percent escapes can stand for slashes.
static pt_status check_names(const uint8_t *bytes, size_t size, pt_error *err) {
    char *plain = calloc(size + 1, 1);
    if (!plain) return fail_no_memory(err);
    for (size_t i = 0; i < size; i++) {
        const uint8_t next = i + 1 < size ? bytes[i + 1] : 0;
        const bool is_slash =
            (bytes[i] == '\\' && next != '\n' && next != '\r') ||
            (bytes[i] == '%' && i + 2 < size && next == '2' && bytes[i + 2] != '0');
        plain[i] = (char)(is_slash ? '/' : bytes[i]);
    }
    const pt_status status = check_confined((const uint8_t *)plain, size, err);
    free(plain);
    return status;
}

pt_status read_obj(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_names(bytes, size, err)) return PT_BAD_ARGUMENT;
    return prepare(save("input.obj", bytes, size), err);
}

pt_status read_mtl(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_names(bytes, size, err)) return PT_BAD_ARGUMENT;
    save("input.mtl", bytes, size);
    return prepare("uses-input-mtl.obj", err);
}

pt_status read_ply(const uint8_t *bytes, size_t size, pt_error *err) {
    return prepare(save("input.ply", bytes, size), err);
}

pt_status read_gltf(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_names(bytes, size, err)) return PT_BAD_ARGUMENT;
    return prepare(save("input.gltf", bytes, size), err);
}

// ---- The parent ----

// Passes over records that name a file or report a failing system, and those that are cut short,
// for which the parent would reserve gigabytes.
static bool are_worth_reading(const uint8_t *bytes, size_t size) {
    record_header header;
    for (size_t at = 0; at + sizeof header <= size; at += sizeof header + header.size) {
        memcpy(&header, bytes + at, sizeof header);
        if (header.size > size - at - sizeof header || header.kind == RECORD_IMAGE_FILE ||
            (header.kind >= RECORD_FAILURE && header.kind < RECORD_END))
            return false;
    }
    return size > 0;
}

pt_status read_records(const uint8_t *bytes, size_t size, pt_error *err) {
    fail_with(err, PT_BAD_ARGUMENT, "the records are broken off");
    if (!are_worth_reading(bytes, size)) return PT_BAD_ARGUMENT;
    FILE *records = fmemopen((void *)bytes, size, "r");
    scene_builder *builder = scene_builder_create();
    require(records && builder, "memory suffices");
    mesh_model model = {0};
    scene *made = NULL;
    bool is_broken_off;
    pt_status status = model_collect(records, (partition_progress){0}, &model, &is_broken_off, err);
    if (!status)
        status = mesh_add_model(&model, MESH_FBX, &(mesh_options){.max_cells = 1}, builder, err);
    scene_add_frame(builder, &(scene_frame){0}); // Spares the tour.
    if (!status) status = scene_builder_finish(builder, "input", &made, err);
    scene_destroy(made);
    scene_builder_destroy(builder);
    model_free(&model);
    (void)fclose(records);
    return status;
}
