// What changed between two runs.
#pragma once

#include <portaltile.h>
#include <stdio.h>

typedef struct diff_request {
    const char *old_path, *new_path;
} diff_request;

// Prints the findings to `out`. *passed is false if an image or a counter changed, a row is
// missing or nothing can be compared. Unreadable and incomplete runs are errors.
pt_status results_diff(const diff_request *request, FILE *out, bool *passed, pt_error *err);
