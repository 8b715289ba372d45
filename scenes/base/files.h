// Reading, writing and finding files. Messages start with the file's path.
#pragma once

#include <portaltile.h>
#include <stdio.h>

typedef struct file_contents {
    uint8_t *bytes; // Followed by a zero byte.
    size_t size;
} file_contents;

// Reads a file or a pipe, refusing more than `max_size` bytes. The caller frees out->bytes, which
// is NULL on failure.
pt_status file_read(const char *path, size_t max_size, file_contents *out, pt_error *err);

// The same for text: UTF-8 without its byte order mark, whether the file was saved as UTF-8 or as
// UTF-16 with one. Refuses a file that holds a zero byte.
pt_status file_read_text(const char *path, size_t max_size, file_contents *out, pt_error *err);

// The second half of file_read_text, for a file that may be binary. Frees the bytes on failure.
bool file_has_byte_order_mark(const file_contents *file);
pt_status file_convert_to_text(file_contents *out, const char *path, pt_error *err);

// A file that appears under its name only when it is whole. Write to `stream` without checking,
// then commit or abandon. A device or a pipe, such as /dev/stdout, is written in place.
typedef struct file_writer {
    FILE *stream;
    char *path, *temporary_path;
} file_writer;

pt_status file_writer_open(file_writer *writer, const char *path, pt_error *err);
pt_status file_writer_commit(file_writer *writer, pt_error *err); // Abandons on failure.
void file_writer_abandon(file_writer *writer); // Accepts a zeroed or a committed writer.

// From now on a file_writer refuses to replace a file that this process has read. For a command
// whose output could otherwise take the place of its input. Call it before starting threads.
void files_protect_inputs(void);

// Opens, writes and commits.
pt_status file_write(const char *path, const void *bytes, size_t size, pt_error *err);

pt_status file_copy(const char *from, const char *to, pt_error *err);
// False for a pipe, a device, and a file that is empty or absent.
bool file_write_loses_contents(const char *path);

// Creates a folder and those above it, unless they exist.
pt_status folder_create(const char *path, pt_error *err);

// Looks from the working directory, then in DOOMWADDIR, DOOMWADPATH and the system's Doom folders,
// where the name's letter case does not matter. The caller frees *found.
pt_status file_find(const char *name, char **found, pt_error *err);
// The same, but from the folder that holds `file` unless that is NULL.
pt_status file_find_beside(const char *file, const char *name, char **found, pt_error *err);

// "path: " and the text of errno, as PT_BAD_ARGUMENT if the user named the wrong place and as
// PT_SYSTEM_ERROR or PT_NO_MEMORY if the system failed.
pt_status fail_with_errno(pt_error *err, const char *path);

// `path` as seen from the folder that holds `file`. The caller frees it; NULL if out of memory.
char *path_beside(const char *file, const char *path);
bool path_exists(const char *path);
// Also through links. False if one is absent.
bool paths_are_one_file(const char *a, const char *b);
// Respells the base name as a file in its folder does, if one differs only in letter case.
bool path_match_letter_case(char *path);
const char *path_base_name(const char *path);
bool path_has_extension(const char *path, const char *extension); // ".wad"; in any letter case.
