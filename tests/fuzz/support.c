#include "tests/fuzz/support.h"

#include "scenes/base/failure.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(bool promise, const char *otherwise) {
    if (promise) return;
    (void)fprintf(stderr, "broken promise: %s\n", otherwise);
    abort();
}

const char *save(const char *path, const uint8_t *bytes, size_t size) {
    (void)remove(path); // Truncating makes some file systems wait for the disk.
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
    return path;
}

pt_status check_confined(const uint8_t *bytes, size_t size, pt_error *err) {
    bool is_confined = !memmem(bytes, size, "\\u002", strlen("\\u002"));
    const bool has_zeros = memchr(bytes, 0, size);
    for (size_t i = 0; i < size && is_confined; i++)
        is_confined = bytes[i] != '/' ||
                      (i > 0 && (isalnum(bytes[i - 1]) || bytes[i - 1] == '/') && !has_zeros);
    return is_confined ? PT_OK : fail_with(err, PT_BAD_ARGUMENT, "may name a file elsewhere");
}
