#include "bench/cli/slowest.h"

#include "bench/report/render_command.h"
#include "scenes/base/failure.h"

#include <stdlib.h>

pt_status print_slowest_frame(FILE *out, const results *run, pt_error *err) {
    const summary_row *slowest = NULL;
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *row = &results_summary(run)[i];
        if (row_has_render_command(row) && (!slowest || row->slowest_ms > slowest->slowest_ms))
            slowest = row;
    }
    if (!slowest) return PT_OK;
    char *command = render_command(run, slowest);
    if (!command) return fail_no_memory(err);
    (void)fprintf(out, "\nThe slowest frame took %.3f ms (its median). This draws it:\n%s\n",
                  slowest->slowest_ms, command);
    free(command);
    return PT_OK;
}
