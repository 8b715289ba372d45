#include "scenes/formats/mesh/reader/assimp.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <dlfcn.h>
#include <string.h>

_Static_assert(sizeof(ai_real) == sizeof(float), "Assimp must be built with single precision");

// ---- Loading the library ----

#define FOR_EACH_FUNCTION(X)                                                                       \
    X(aiImportFileEx)                                                                              \
    X(aiGetErrorString)                                                                            \
    X(aiGetMaterialFloatArray)                                                                     \
    X(aiGetMaterialIntegerArray)                                                                   \
    X(aiGetMaterialString)

#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): a declarator.
static struct { FOR_EACH_FUNCTION(DECLARE) } api;

void assimp_load(mesh_reader *reader) {
    void *library = dlopen(ASSIMP_SONAME, RTLD_LAZY);
    bool is_whole = library != NULL;
#define LOOK_UP(name) is_whole = is_whole && (*(void **)&api.name = dlsym(library, #name)) != NULL;
    FOR_EACH_FUNCTION(LOOK_UP)
    if (!is_whole)
        reader_send_text(reader, RECORD_SYSTEM_FAILURE, "meshes need the Assimp library: %s",
                         dlerror());
}

// ---- Files in memory ----

typedef struct open_input {
    struct aiFile file;
    mesh_reader *reader;
    const reader_input *input;
    size_t position, reported_position;
} open_input;

static size_t read_input(struct aiFile *file, char *out, size_t size, size_t count) {
    open_input *self = (open_input *)file;
    const size_t available = size ? (self->input->size - self->position) / size : 0;
    if (count > available) count = available;
    if (count) memcpy(out, (const char *)self->input->bytes + self->position, size * count);
    if (self->position > self->reported_position + (1 << 20)) {
        const double share = (double)self->position / (double)self->input->size;
        reader_send(self->reader, RECORD_PROGRESS, &share, sizeof share);
        self->reported_position = self->position;
    }
    self->position += size * count;
    return count;
}

static size_t tell_position(struct aiFile *file) { return ((open_input *)file)->position; }

static size_t tell_size(struct aiFile *file) { return ((open_input *)file)->input->size; }

static enum aiReturn seek_input(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_input *self = (open_input *)file;
    if (origin == aiOrigin_CUR) offset += self->position;
    if (origin == aiOrigin_END) offset += self->input->size;
    if (offset > self->input->size) return aiReturn_FAILURE;
    self->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_by_name(struct aiFileIO *files, const char *path, const char *mode) {
    mesh_reader *reader = (mesh_reader *)files->UserData;
    for (size_t i = 0; mode[0] == 'r' && i < reader->inputs.count; i++) {
        if (strcmp(reader->inputs.items[i].name, path_base_name(path)) != 0) continue;
        open_input *opened = arena_allocate(&reader->storage, 1, sizeof *opened);
        reader_need(reader, opened);
        *opened = (open_input){.file = {.ReadProc = read_input,
                                        .TellProc = tell_position,
                                        .FileSizeProc = tell_size,
                                        .SeekProc = seek_input},
                               .reader = reader,
                               .input = &reader->inputs.items[i]};
        return &opened->file;
    }
    return NULL;
}

static void close_input(struct aiFileIO *files, struct aiFile *file) { (void)files, (void)file; }

const struct aiScene *assimp_import(mesh_reader *reader) {
    struct aiFileIO files = {open_by_name, close_input, (aiUserData)reader};
    const struct aiScene *imported = api.aiImportFileEx(reader->inputs.items[0].name, 0, &files);
    if (imported && imported->mRootNode) return imported;
    const char *cause = api.aiGetErrorString();
    if (strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length"))
        reader_fail(reader, "the file is damaged, or too large for this machine: Assimp asked for "
                            "more memory than a file of this size may use");
    reader_fail(reader, "Assimp cannot read it: %.*s", (int)strcspn(cause, "\r\n"),
                *cause ? cause : "it gives no reason");
}

// ---- Materials ----

bool assimp_floats(const struct aiMaterial *material, material_key key, float *out,
                   unsigned count) {
    return api.aiGetMaterialFloatArray(material, key.name, key.type, key.index, out, &count) ==
           aiReturn_SUCCESS;
}

bool assimp_integer(const struct aiMaterial *material, material_key key, int *out) {
    unsigned count = 1;
    return api.aiGetMaterialIntegerArray(material, key.name, key.type, key.index, out, &count) ==
           aiReturn_SUCCESS;
}

bool assimp_text(const struct aiMaterial *material, material_key key, struct aiString *out) {
    return api.aiGetMaterialString(material, key.name, key.type, key.index, out) ==
           aiReturn_SUCCESS;
}
