#include "bench/viewer/caption.h"

#include "bench/results/columns.h"

#include <inttypes.h>
#include <stdio.h>

static void print_counters(FILE *out, const pt_counters *counters) {
    const summary_row row = {.counters = *counters};
    const table_layout *summary = &table_layouts[TABLE_SUMMARY];
    for (uint32_t i = 0; i < summary->column_count; i++) {
        const column *each = &summary->columns[i];
        if (each->kind == COLUMN_COUNTER)
            fprintf(out, "%-20s%9" PRIu64 "\n", each->name, column_counter(each, &row));
    }
}

char *caption_text(const viewer_state *shown, const frame_figures *figures, bool with_keys) {
    char *title = viewer_state_describe(shown), *text = NULL;
    size_t size;
    FILE *out = title ? open_memstream(&text, &size) : NULL;
    if (out) {
        const pt_camera *camera = &shown->fly.camera;
        fprintf(out, "%s\n%.2f ms at %ux%u\n", title, figures->milliseconds, figures->size.width,
                figures->size.height);
        fprintf(out, "--camera %.6g,%.6g,%.6g,%.1f,%.1f,%.1f%s\n", camera->position.x,
                camera->position.y, camera->position.z, camera->yaw, camera->pitch, camera->roll,
                shown->fly.mirrored ? " (in a mirror)" : "");
        print_counters(out, &figures->counters);
        if (shown->notice.message[0]) fprintf(out, "%s\n", shown->notice.message);
        fputs(with_keys ? viewer_keys() : "H shows the keys\n", out);
        fclose(out);
    }
    free(title);
    return text;
}
