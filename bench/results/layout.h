// The files of a result folder, and which of them are the run's own.
#pragma once

#include "bench/results/results.h"
#include "scenes/base/files.h"

#include <limits.h>

#define RESULT_RUN_FILE "run.json"
#define RESULT_PROGRESS_FILE "progress.json"
#define RESULT_BENCHMARK_FILE "benchmark.json"
#define RESULT_REPORT_FILE "report.html"
#define RESULT_DIFFERENCES_FOLDER "differences"
#define RESULT_THUMBNAILS_FOLDER "thumbnails"
// Publishing adds these two.
#define RESULT_JOB_SUMMARY_FILE "job-summary.md"
#define RESULT_ACTION_FILE "smaller-is-better.json"
// A published site.
#define SITE_INDEX_FILE "index.html"
#define SITE_RUN_LIST_FILE "runs.json"
#define SITE_HISTORY_FILE "history.csv"
#define SITE_COMPARE_HISTORY_FILE "history-compare.csv"
#define SITE_OVERALL_HISTORY_FILE "history-overall.csv"
#define SITE_PACKED_FRAMES_FILE "frames.csv.gz"

// Has room past PATH_MAX, so that a path that is too long fails and is never cut to another.
typedef struct path_text {
    char text[PATH_MAX + 1];
} path_text;

path_text path_join(const char *folder, const char *name);

// Where a published site keeps a run's files.
path_text layout_site_run_path(const char *site, const char *run_id);
bool layout_id_names_a_folder(const char *run_id);

// A scene's picture in a result folder.
path_text layout_thumbnail_path(const char *folder, const char *scene_name);

// The image of a configuration's wrong pixels, in a folder of such images.
path_text layout_differences_path(const char *differences_folder, const result_config *config);

// The name of a result file in the folder, or NULL if it holds none.
const char *layout_find_results(const char *folder);

// Whether `path` is, or would be, one of the folder's result files.
bool layout_reserves(const char *folder, const char *path);

bool layout_holds_site(const char *folder);

// Refuses an output that would take the place of a file of a stored run or of a published site.
pt_status layout_check_output(const char *path, pt_error *err);

// The files that `command` writes, pictures apart, for run.json. NULL if memory runs out.
json_t *layout_list_files(const char *command);

// Refuses a folder in which a file has the name of a result but is not its run's own.
pt_status layout_check_replaceable(const char *folder, pt_error *err);

// After that check, removes the files that the run recorded and the pictures of its rows. It leaves
// run.json, so that what remains after a crash is still known to be the run's.
pt_status layout_remove_results(const char *folder, pt_error *err);

// Keeps its name. Creates the folder if need be.
pt_status layout_copy_file(const char *path, const char *to_folder, pt_error *err);

// Copies the thumbnails and the images of differences that belong to the run's rows.
pt_status layout_copy_pictures(const results *run, const char *to_folder, pt_error *err);
