#include "scenes/formats/mapped_file.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static pt_status map_descriptor(const char *path, int descriptor, mapped_file *out, pt_error *err) {
    struct stat facts;
    if (fstat(descriptor, &facts)) return fail_with_errno(err, path);
    if (!S_ISREG(facts.st_mode))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: not a regular file", path);
    if (facts.st_size == 0) return PT_OK;
    void *bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return fail_with_errno(err, path);
    *out = (mapped_file){bytes, (size_t)facts.st_size};
    return PT_OK;
}

pt_status file_map(const char *path, mapped_file *out, pt_error *err) {
    *out = (mapped_file){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // A FIFO must not hang.
    if (descriptor < 0) return fail_with_errno(err, path);
    const pt_status status = map_descriptor(path, descriptor, out, err);
    close(descriptor);
    return status;
}

void file_unmap(mapped_file *file) {
    if (file->bytes) munmap(file->bytes, file->size);
    *file = (mapped_file){0};
}
