#include "bench/results/layout.h"

#include "bench/results/columns.h"
#include "scenes/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

// Our pictures' names end in a hash, which tells them from any that the user keeps there.
#define HEX "[0-9a-f]"
#define PICTURE_NAMES "*" HEX HEX HEX HEX HEX HEX HEX HEX ".png"

// run.json is first, so that a folder that is half emptied does not pass for a run.
static const char *const other_files[] = {
    RESULT_RUN_FILE,    RESULT_PROGRESS_FILE,    RESULT_BENCHMARK_FILE,
    RESULT_REPORT_FILE, RESULT_JOB_SUMMARY_FILE, RESULT_ACTION_FILE,
};
static const char *const picture_folders[] = {RESULT_THUMBNAILS_FOLDER, RESULT_DIFFERENCES_FOLDER};
enum {
    OTHER_FILE_COUNT = sizeof other_files / sizeof *other_files,
    FILE_COUNT = OTHER_FILE_COUNT + TABLE_COUNT,
    PICTURE_FOLDER_COUNT = sizeof picture_folders / sizeof *picture_folders,
};

static const char *file_name(size_t index) {
    return index < OTHER_FILE_COUNT ? other_files[index]
                                    : table_layouts[index - OTHER_FILE_COUNT].file;
}

path_text path_join(const char *folder, const char *name) {
    path_text path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < 0) *path.text = 0;
    return path;
}

const char *layout_find_results(const char *folder) {
    for (size_t i = 0; i < FILE_COUNT; i++)
        if (path_exists(path_join(folder, file_name(i)).text)) return file_name(i);
    return NULL;
}

static pt_status remove_file(const char *path, const char *unused, pt_error *err) {
    (void)unused;
    return unlink(path) == 0 || errno == ENOENT ? PT_OK : fail_with_errno(err, path);
}

pt_status layout_copy_file(const char *path, const char *to_folder, pt_error *err) {
    const pt_status status = folder_create(to_folder, err);
    return status ? status : file_copy(path, path_join(to_folder, path_base_name(path)).text, err);
}

typedef pt_status picture_action(const char *path, const char *argument, pt_error *err);

static pt_status for_each_picture(const char *folder, picture_action *act, const char *argument,
                                  pt_error *err) {
    DIR *listing = opendir(folder);
    if (!listing) return errno == ENOENT ? PT_OK : fail_with_errno(err, folder);
    pt_status status = PT_OK;
    for (const struct dirent *entry; !status && (entry = readdir(listing));) {
        if (fnmatch(PICTURE_NAMES, entry->d_name, 0) == 0)
            status = act(path_join(folder, entry->d_name).text, argument, err);
    }
    closedir(listing);
    return status;
}

pt_status layout_remove_results(const char *folder, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < FILE_COUNT; i++)
        status = remove_file(path_join(folder, file_name(i)).text, NULL, err);
    for (size_t i = 0; !status && i < PICTURE_FOLDER_COUNT; i++) {
        const path_text pictures = path_join(folder, picture_folders[i]);
        status = for_each_picture(pictures.text, remove_file, NULL, err);
        rmdir(pictures.text); // Stays if it holds anything else.
    }
    return status;
}

pt_status layout_copy_pictures(const char *from_folder, const char *to_folder, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < PICTURE_FOLDER_COUNT; i++)
        status = for_each_picture(path_join(from_folder, picture_folders[i]).text, layout_copy_file,
                                  path_join(to_folder, picture_folders[i]).text, err);
    return status;
}
