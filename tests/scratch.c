#include "tests/scratch.h"

#include "scenes/base/files.h"

#include <dirent.h>
#include <ftw.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int scratch_enter(void **state) {
    const char *parent = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/portalbench-test-XXXXXX", parent ? parent : "/tmp") < 0) return -1;
    *state = path;
    return mkdtemp(path) ? chdir(path) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)setlocale(LC_ALL, "C");
    const int result = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

void scratch_write(const char *path, const char *text) {
    pt_error err;
    char *folder = path_beside(path, ".");
    assert_succeeded(folder_create(folder, &err), &err);
    free(folder);
    assert_succeeded(file_write(path, text, strlen(text), &err), &err);
}

char *scratch_read(const char *path) {
    pt_error err;
    file_contents file;
    assert_succeeded(file_read(path, SIZE_MAX, &file, &err), &err);
    return (char *)file.bytes;
}

size_t scratch_count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    if (listing) closedir(listing);
    return count;
}

// Small systems have neither locales nor their sources, but localedef comes with glibc.
void use_decimal_commas(void) {
    scratch_write("locales/ascii", "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    scratch_write("locales/source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                    "grouping 3\nEND LC_NUMERIC\n");
    // It fails over the categories that are left out, but writes this one.
    assert_int_not_equal(
        system("localedef --quiet -c -f locales/ascii -i locales/source locales/commas"), -1);
    assert_int_equal(setenv("LOCPATH", "locales", 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "commas"));
    assert_string_equal(localeconv()->decimal_point, ",");
}

void assert_succeeded(pt_status status, const pt_error *err) {
    if (status) fail_msg("%s", err->message);
}

void assert_refused(pt_status status, const pt_error *err, const char *part_of_message) {
    if (!status) fail_msg("accepted, but expected \"%s\"", part_of_message);
    if (!strstr(err->message, part_of_message))
        fail_msg("\"%s\" lacks \"%s\"", err->message, part_of_message);
    assert_int_equal(status, PT_BAD_ARGUMENT);
}
