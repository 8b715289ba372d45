// Collects the records of the reader process. Nothing that it sends is trusted, since a
// damaged file may have made Assimp write over its memory.
#include "scenes/formats/mesh/model.h"

#include "scenes/base/failure.h"
#include "scenes/formats/mesh/process.h"

#include <signal.h>
#include <string.h>

static bool is_image_index(const mesh_model *model, uint32_t index) {
    return index == MODEL_NO_IMAGE || index < model->images.count;
}

static bool is_valid_material(const mesh_model *model, const model_material *material) {
    return memchr(material->name, 0, sizeof material->name) &&
           is_image_index(model, material->image) && is_image_index(model, material->opacity_image);
}

static bool is_valid_part(const mesh_model *model, const model_part *part, size_t size) {
    if (size < sizeof *part || size != part_size(part)) return false;
    const uint32_t *indices = part_arrays_of(part).triangles;
    for (size_t i = 0; i < (size_t)3 * part->triangle_count; i++)
        if (indices[i] >= part->vertex_count) return false;
    return part->material < model->materials.count;
}

static bool is_valid(const mesh_model *model, record_header header, const void *data) {
    switch (header.kind) {
    case RECORD_PROGRESS: return header.size == sizeof(double);
    case RECORD_MATERIAL:
        return header.size == sizeof(model_material) && is_valid_material(model, data);
    case RECORD_PART: return is_valid_part(model, data, header.size);
    case RECORD_INSTANCE:
        return header.size == sizeof(model_instance) &&
               ((const model_instance *)data)->part < model->parts.count;
    default: return header.kind <= RECORD_END;
    }
}

// NOLINTBEGIN(bugprone-sizeof-expression): these arrays do hold pointers.
static bool store(mesh_model *model, record_header header, const void *data) {
    switch (header.kind) {
    case RECORD_MISSING_FILE: return array_push(&model->missing_files, data);
    case RECORD_OUTSIDE_FILE: return array_push(&model->outside_files, data);
    case RECORD_LEFT_OUT: return array_push(&model->left_out, data);
    case RECORD_IMAGE_FILE: return array_push(&model->images, (model_image){.path = data});
    case RECORD_IMAGE_BYTES:
        return array_push(&model->images, (model_image){.bytes = data, .size = header.size});
    case RECORD_MATERIAL: return array_push(&model->materials, data);
    case RECORD_PART: return array_push(&model->parts, data);
    case RECORD_INSTANCE: return array_push(&model->instances, data);
    default: return true;
    }
}
// NOLINTEND(bugprone-sizeof-expression)

pt_status model_collect(FILE *records, partition_progress progress, mesh_model *model,
                        bool *is_broken_off, pt_error *err) {
    for (record_header header; fread(&header, sizeof header, 1, records) == 1;) {
        if (header.size > (uint64_t)2 * MESH_MAX_FILE_BYTES) break;
        void *data = arena_allocate(&model->storage, header.size + 1, 1); // Ends texts.
        if (!data) return fail_no_memory(err);
        if (fread(data, 1, header.size, records) != header.size || !is_valid(model, header, data))
            break;
        if (header.kind == RECORD_END) return PT_OK;
        if (header.kind == RECORD_OUT_OF_MEMORY) return fail_no_memory(err);
        if (header.kind >= RECORD_FAILURE)
            return fail_with(err, header.kind == RECORD_FAILURE ? PT_BAD_ARGUMENT : PT_SYSTEM_ERROR,
                             "%s", (const char *)data);
        if (header.kind == RECORD_PROGRESS && progress.report)
            progress.report(progress.context, *(const double *)data);
        if (!store(model, header, data)) return fail_no_memory(err);
    }
    *is_broken_off = true;
    return PT_BAD_ARGUMENT;
}

pt_status model_read(const char *path, const mesh_options *options, partition_progress progress,
                     mesh_model *out, pt_error *err) {
    *out = (mesh_model){0};
    reader_process process;
    bool is_broken_off = false;
    pt_status status = reader_process_start(path, options, &process, err);
    if (!status) status = model_collect(process.records, progress, out, &is_broken_off, err);
    const int signal_number = reader_process_stop(&process);
    if (!is_broken_off) return status;
    if (signal_number == SIGXCPU || signal_number == SIGALRM)
        return fail_with(err, status, "reading it took far longer than a file of its size should");
    return fail_with(err, status, "the file is damaged: Assimp crashed on it");
}

void model_free(mesh_model *model) {
    array_free(&model->images);
    array_free(&model->materials);
    array_free(&model->parts);
    array_free(&model->instances);
    array_free(&model->missing_files);
    array_free(&model->outside_files);
    array_free(&model->left_out);
    arena_free(&model->storage);
}
