#include "bench/results/json_file.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <stdlib.h>

enum { MAX_JSON_BYTES = 1 << 28 };

pt_status json_file_read(const char *path, json_t **out, pt_error *err) {
    *out = NULL;
    file_contents text;
    const pt_status status = file_read_text(path, MAX_JSON_BYTES, &text, err);
    if (status) return status;
    json_error_t problem;
    *out = json_loadb((char *)text.bytes, text.size, JSON_REJECT_DUPLICATES, &problem);
    free(text.bytes);
    if (*out) return PT_OK;
    if (!*problem.text) return fail_no_memory(err);
    return fail_with(err, PT_BAD_ARGUMENT, "%s: line %d: %s", path, problem.line, problem.text);
}

pt_status json_file_write(const char *path, const json_t *document, pt_error *err) {
    char *text = document ? json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    if (!text) return fail_no_memory(err);
    file_writer writer;
    pt_status status = file_writer_open(&writer, path, err);
    if (!status) {
        fprintf(writer.stream, "%s\n", text);
        status = file_writer_commit(&writer, err);
    }
    free(text);
    return status;
}
