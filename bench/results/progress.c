#include "bench/results/progress.h"

#include "bench/results/columns.h"
#include "bench/results/json_file.h"
#include "bench/results/layout.h"
#include "scenes/base/failure.h"

#define PART_FORMAT "{s:{s:I, s:I}}"

pt_status progress_read(const char *folder, run_progress *out, pt_error *err) {
    *out = (run_progress){0};
    const path_text path = path_join(folder, RESULT_PROGRESS_FILE);
    json_t *document;
    pt_status status = json_file_read(path.text, &document, err);
    for (result_table table = 0; !status && table < TABLE_COUNT; table++) {
        const char *file = table_layouts[table].file;
        json_int_t bytes = 0, rows = 0;
        // The first release did not have this table.
        if (table == TABLE_OVERALL && !json_object_get(document, file)) continue;
        if (json_unpack(document, PART_FORMAT, file, "bytes", &bytes, "rows", &rows) || bytes < 0)
            status = fail_with(err, PT_BAD_ARGUMENT, "%s: no size for %s", path.text, file);
        out->tables[table] = (saved_part){(uint64_t)bytes, (uint64_t)rows};
    }
    json_decref(document);
    return status;
}

pt_status progress_write(const char *folder, const run_progress *progress, pt_error *err) {
    json_t *document = json_object();
    pt_status status = PT_OK;
    for (result_table table = 0; !status && table < TABLE_COUNT; table++) {
        const saved_part *part = &progress->tables[table];
        json_t *member = json_pack(PART_FORMAT, table_layouts[table].file, "bytes",
                                   (json_int_t)part->bytes, "rows", (json_int_t)part->rows);
        if (json_object_update_new(document, member)) status = fail_no_memory(err);
    }
    if (!status)
        status = json_file_write(path_join(folder, RESULT_PROGRESS_FILE).text, document, err);
    json_decref(document);
    return status;
}
