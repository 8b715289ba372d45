// Splices the text: parsing the whole file again for each scene would outweigh a long sweep.
#include "bench/measure/benchmark_file.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The list of benchmarks is the document's last member. NULL if there is none.
static const char *entries_of(const char *document) {
    static const char opening[] = "\"benchmarks\": [";
    const char *found = strstr(document, opening);
    return found && strchr(found, ']') ? found + strlen(opening) : NULL;
}

// An entry starts with its name, and that with the scene's, which a slash ends.
static const char *end_of_other_scenes(const char *entries, const char *added) {
    const char *end = memmem(entries, strlen(entries), added, strcspn(added, "/") + 1);
    if (!end) end = strrchr(entries, ']');
    while (end > entries && (isspace((unsigned char)end[-1]) || end[-1] == ',')) end--;
    return end;
}

static pt_status join(const char *path, const char *whole, const char *report, pt_error *err) {
    const char *entries = entries_of(whole), *added = entries_of(report);
    if (!entries || !added)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: not a report of Google Benchmark", path);
    if (!strchr(added, '/')) return PT_OK;
    const char *end = end_of_other_scenes(entries, added);
    file_writer writer;
    const pt_status status = file_writer_open(&writer, path, err);
    if (status) return status;
    (void)fwrite(whole, 1, (size_t)(end - whole), writer.stream);
    (void)fprintf(writer.stream, "%s%s", end > entries ? "," : "", added);
    return file_writer_commit(&writer, err);
}

pt_status benchmark_file_add(const char *path, const char *report, pt_error *err) {
    if (!path_exists(path)) return file_write(path, report, strlen(report), err);
    file_contents whole;
    pt_status status = file_read(path, INT32_MAX, &whole, err);
    if (!status) status = join(path, (const char *)whole.bytes, report, err);
    free(whole.bytes);
    return status;
}
