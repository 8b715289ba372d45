// The files of a result folder.
#pragma once

#include "bench/results/results.h"
#include "scenes/base/files.h"

#include <limits.h>

#define RESULT_RUN_FILE "run.json"
#define RESULT_PROGRESS_FILE "progress.json"

// What others write there, and what overwriting therefore removes too.
#define RESULT_BENCHMARK_FILE "benchmark.json"
#define RESULT_REPORT_FILE "report.html"
#define RESULT_JOB_SUMMARY_FILE "job-summary.md"
#define RESULT_ACTION_FILE "smaller-is-better.json"
#define RESULT_DIFFERENCES_FOLDER "differences" // Of *HASH.png files.
#define RESULT_THUMBNAILS_FOLDER "thumbnails"   // Of *HASH.png files.

// Has room past PATH_MAX, so that a path that is too long fails and is never cut to another.
typedef struct path_text {
    char text[PATH_MAX + 1];
} path_text;

path_text path_join(const char *folder, const char *name);

// The name of a result file in the folder, or NULL if it holds none.
const char *layout_find_results(const char *folder);

// Removes the files named above and the tables, and nothing else.
pt_status layout_remove_results(const char *folder, pt_error *err);

// Keeps its name. Creates the folder if need be.
pt_status layout_copy_file(const char *path, const char *to_folder, pt_error *err);

// Copies the thumbnails and the images of differences.
pt_status layout_copy_pictures(const char *from_folder, const char *to_folder, pt_error *err);
