// Finds a file where Doom ports look for WADs.
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The first in sorted order wins, so that the choice does not depend on the file system.
bool path_match_letter_case(char *path) {
    char *name = path + (path_base_name(path) - path), *folder = path_beside(path, ".");
    DIR *listing = folder ? opendir(folder) : NULL;
    bool is_found = false;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, name) == 0 &&
            (!is_found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            is_found = true;
        }
    if (listing) closedir(listing);
    free(folder);
    return is_found;
}

// WADs come from DOS, so DOOM2.WAD and doom2.wad are both common.
static char *find_in_folder(const char *folder, const char *name) {
    char *path;
    if (asprintf(&path, "%s/%s", folder, name) < 0) return NULL;
    if (path_exists(path) || path_match_letter_case(path)) return path;
    free(path);
    return NULL;
}

// `folders` is a list with colons, or NULL. `below` is added to each.
static char *find_in_list(const char *folders, const char *below, const char *name) {
    char *found = NULL;
    while (folders && *folders && !found) {
        const size_t length = strcspn(folders, ":");
        char *folder;
        if (length && asprintf(&folder, "%.*s%s", (int)length, folders, below) >= 0) {
            found = find_in_folder(folder, name);
            free(folder);
        }
        folders += length + (folders[length] == ':');
    }
    return found;
}

static char *find_in_doom_folders(const char *name) {
    const char *own_folder = getenv("DOOMWADDIR"), *system = "/usr/local/share:/usr/share";
    char *found = own_folder && *own_folder ? find_in_folder(own_folder, name) : NULL;
    const char *const places[][2] = {
        {getenv("DOOMWADPATH"), ""},
        {getenv("XDG_DATA_HOME"), "/games/doom"},
        {getenv("HOME"), "/.local/share/games/doom"},
        {getenv("XDG_DATA_DIRS"), "/games/doom"},
        {system, "/games/doom"},
        {system, "/doom"},
    };
    for (size_t i = 0; i < sizeof places / sizeof *places && !found; i++)
        found = find_in_list(places[i][0], places[i][1], name);
    return found;
}

static pt_status fail_not_found(const char *path, pt_error *err) {
    fail_with(err, PT_BAD_ARGUMENT, "%s: no such file", path);
    if (path_has_extension(path, ".wad"))
        fail_more(err, ", nor in DOOMWADDIR, DOOMWADPATH or /usr/share/games/doom");
    if (strcasestr(path_base_name(path), "freedoom"))
        fail_more(err, "; install the package freedoom");
    return PT_BAD_ARGUMENT;
}

pt_status file_find_beside(const char *file, const char *name, char **found, pt_error *err) {
    char *path = *found = path_beside(file ? file : "", name);
    if (!path) return fail_no_memory(err);
    if (path_exists(path)) return PT_OK;
    const bool is_searched = errno == ENOENT && *name && !strchr(name, '/');
    pt_status status = is_searched ? PT_OK : fail_with_errno(err, path);
    *found = is_searched ? find_in_doom_folders(name) : NULL;
    if (is_searched && !*found) status = fail_not_found(path, err);
    free(path);
    return status;
}

pt_status file_find(const char *name, char **found, pt_error *err) {
    return file_find_beside(NULL, name, found, err);
}
