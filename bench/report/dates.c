#include "bench/report/dates.h"

#include "scenes/base/failure.h"

#include <ctype.h>
#include <stdio.h>

// In `form`, 0 stands for any digit.
static bool starts_like(const char *text, const char *form) {
    for (; *form; text++, form++)
        if (*form == '0' ? !isdigit((unsigned char)*text) : *text != *form) return false;
    return true;
}

pt_status dates_restore(results *rows, pt_error *err) {
    for (size_t i = 0; i < results_count(rows, TABLE_SUMMARY); i++) {
        summary_row *row = results_row(rows, TABLE_SUMMARY, i);
        const char *id = row->run_id;
        if (starts_like(row->date, "0000-00-00T00:00:00Z")) continue;
        if (starts_like(id, "00000000-000000-")) {
            char date[32];
            snprintf(date, sizeof date, "%.4s-%.2s-%.2sT%.2s:%.2s:%.2sZ", id, id + 4, id + 6,
                     id + 9, id + 11, id + 13);
            row->date = results_keep_text(rows, date);
            if (!row->date) return fail_no_memory(err);
        } else if (*row->date && !starts_like(row->date, "0000-00-00")) {
            return fail_with(
                err, PT_BAD_ARGUMENT,
                "the date of run \"%.60s\" is \"%.60s\"; write it as 2030-01-31T12:00:00Z", id,
                row->date);
        }
    }
    return PT_OK;
}
