// A result folder: written scene by scene, and read back.
#pragma once

#include "bench/results/layout.h"
#include "bench/results/run.h"

typedef enum folder_mode {
    FOLDER_CREATE,    // Refuses a folder that holds results.
    FOLDER_OVERWRITE, // Removes the files of the run there, and no others.
    FOLDER_RESUME,    // Goes on with the same run, or starts it if the folder holds none.
} folder_mode;

typedef struct result_folder result_folder;

// Refuses a folder that holds results, as FOLDER_CREATE does, but touches nothing.
pt_status result_folder_check_unused(const char *path, pt_error *err);

// Refuses a folder that holds another run, as FOLDER_RESUME does, but touches nothing.
pt_status result_folder_check_resumable(const char *path, const run_request *request,
                                        pt_error *err);

// Creates `path` with its parents, locks it against other runs and marks the run incomplete.
pt_status result_folder_open(const char *path, folder_mode mode, const run_request *request,
                             result_folder **out, pt_error *err);

// The same in a new folder under `parent`, named after the run's id.
pt_status result_folder_open_under(const char *parent, const run_request *request,
                                   result_folder **out, pt_error *err);

// The same for a run that has its document already. The folder takes a reference to it.
pt_status result_folder_open_for(const char *path, folder_mode mode, json_t *run,
                                 result_folder **out, pt_error *err);

const char *result_folder_path(const result_folder *folder);

// Every row saved so far, also before a resume.
const results *result_folder_results(const result_folder *folder);

// Saves all of `rows` or, after a failure or a crash, none of them. After a failure, only close.
pt_status result_folder_save_scene(result_folder *folder, const results *rows, pt_error *err);

// Adds a line to the run's warnings, unless it is there.
pt_status result_folder_warn(result_folder *folder, const char *warning, pt_error *err);

// Marks the run complete.
pt_status result_folder_finish(result_folder *folder, pt_error *err);

void result_folder_close(result_folder *folder); // Accepts NULL.

// Sets of tables to read.
enum { ALL_TABLES = (1 << TABLE_COUNT) - 1, SMALL_TABLES = ALL_TABLES & ~(1 << TABLE_FRAMES) };

// Reads a result folder, or a lone CSV file with the columns of summary.csv, into an empty `out`.
// Of an incomplete run it reads the finished scenes. Free `out` after a failure too.
pt_status results_read(const char *path, unsigned tables, results *out, pt_error *err);

// The same, but refuses an incomplete run.
pt_status results_read_complete(const char *path, unsigned tables, results *out, pt_error *err);

// Summary rows of the first release lack their conditions and typical times. This takes those from
// each run's own files, if they are beside the file that the rows came from, or on its site.
pt_status results_fill_in_old_rows(results *rows, const char *file_path, pt_error *err);
