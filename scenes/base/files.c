#include "scenes/base/files.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pt_status fail_with_errno(pt_error *err, const char *path) {
    const int cause = errno;
    pt_status status = PT_SYSTEM_ERROR;
    if (cause == ENOMEM) status = PT_NO_MEMORY;
    if (cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ENAMETOOLONG ||
        cause == ELOOP || cause == EEXIST)
        status = PT_BAD_ARGUMENT;
    fail_with(err, status, "%s: %s", path, strerror(cause));
    return status;
}

// ---- Inputs that must not be replaced ----

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

static bool protects_inputs;
static ARRAY(file_identity) inputs;
static pthread_mutex_t inputs_lock = PTHREAD_MUTEX_INITIALIZER;

void files_protect_inputs(void) { protects_inputs = true; }

static bool remember_input(const struct stat *facts) {
    if (!protects_inputs) return true;
    pthread_mutex_lock(&inputs_lock);
    const bool is_kept = array_push(&inputs, (file_identity){facts->st_dev, facts->st_ino});
    pthread_mutex_unlock(&inputs_lock);
    return is_kept;
}

static bool is_input(const struct stat *facts) {
    bool found = false;
    pthread_mutex_lock(&inputs_lock);
    for (size_t i = 0; i < inputs.count; i++)
        found |= inputs.items[i].device == facts->st_dev && inputs.items[i].inode == facts->st_ino;
    pthread_mutex_unlock(&inputs_lock);
    return found;
}

// ---- Reading ----

typedef ARRAY(uint8_t) byte_array;

static pt_status fail_too_large(pt_error *err, const char *path, size_t max_size) {
    const bool in_mebibytes = max_size % (1 << 20) == 0;
    return fail_with(err, PT_BAD_ARGUMENT, "%s: larger than the limit of %zu %s", path,
                     in_mebibytes ? max_size >> 20 : max_size, in_mebibytes ? "MiB" : "bytes");
}

// Ends with room for one more byte. A pipe has no size, so the size is only a first guess.
static pt_status read_all(int file, const char *path, size_t max_size, byte_array *bytes,
                          pt_error *err) {
    struct stat facts;
    if (fstat(file, &facts)) return fail_with_errno(err, path);
    if (!remember_input(&facts)) return fail_no_memory(err);
    const size_t expected = S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    if (expected > max_size) return fail_too_large(err, path, max_size);
    for (size_t room = expected + 1; array_reserve(bytes, room); room = 1) {
        const ssize_t got = read(file, bytes->items + bytes->count, bytes->capacity - bytes->count);
        if (got == 0) return PT_OK;
        if (got < 0 && errno != EINTR) return fail_with_errno(err, path);
        if (got > 0) bytes->count += (size_t)got;
        if (bytes->count > max_size) return fail_too_large(err, path, max_size);
    }
    return fail_at(err, fail_no_memory(err), "%s", path);
}

pt_status file_read(const char *path, size_t max_size, file_contents *out, pt_error *err) {
    *out = (file_contents){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        const bool is_forbidden = errno == EACCES; // An input, so the user's choice is at fault.
        const pt_status status = fail_with_errno(err, path);
        return is_forbidden ? PT_BAD_ARGUMENT : status;
    }
    byte_array bytes = {0};
    const pt_status status = read_all(file, path, max_size, &bytes, err);
    close(file);
    if (status || !array_push(&bytes, 0)) {
        array_free(&bytes);
        return status ? status : fail_no_memory(err);
    }
    *out = (file_contents){bytes.items, bytes.count - 1};
    return PT_OK;
}

static pt_status convert_from_utf16(file_contents *text, pt_error *err) {
    size_t in_left = text->size, out_left = text->size / 2 * 3;
    char *converted = calloc(out_left + 1, 1), *in = (char *)text->bytes, *out = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    const bool is_open = (intptr_t)converter != -1;
    pt_status status = PT_OK;
    if (!converted || !is_open)
        status = fail_no_memory(err);
    else if (iconv(converter, &in, &in_left, &out, &out_left) == (size_t)-1)
        status = fail_with(err, PT_BAD_ARGUMENT, "starts as UTF-16 but is not; save it as UTF-8");
    if (is_open) iconv_close(converter);
    free(text->bytes);
    *text = (file_contents){(uint8_t *)converted, converted ? (size_t)(out - converted) : 0};
    return status;
}

static bool starts_with(const void *text, const char *mark) {
    return strncmp(text, mark, strlen(mark)) == 0;
}

static bool has_utf16_mark(const file_contents *file) {
    return starts_with(file->bytes, "\xff\xfe") || starts_with(file->bytes, "\xfe\xff");
}

static bool has_utf8_mark(const file_contents *file) {
    return starts_with(file->bytes, "\xef\xbb\xbf");
}

bool file_has_byte_order_mark(const file_contents *file) {
    return has_utf16_mark(file) || has_utf8_mark(file);
}

pt_status file_convert_to_text(file_contents *out, const char *path, pt_error *err) {
    pt_status status = has_utf16_mark(out) ? convert_from_utf16(out, err) : PT_OK;
    if (!status && has_utf8_mark(out)) {
        out->size -= 3;
        memmove(out->bytes, out->bytes + 3, out->size + 1);
    }
    if (!status && strlen((const char *)out->bytes) < out->size)
        status = fail_with(err, PT_BAD_ARGUMENT, "holds a zero byte; expected text in UTF-8");
    if (!status) return PT_OK;
    free(out->bytes);
    *out = (file_contents){0};
    return fail_at(err, status, "%s", path);
}

pt_status file_read_text(const char *path, size_t max_size, file_contents *out, pt_error *err) {
    const pt_status status = file_read(path, max_size, out, err);
    return out->bytes ? file_convert_to_text(out, path, err) : status;
}

// ---- Writing ----

// Unlike mkstemp, this leaves the permissions to the umask.
static FILE *open_temporary(file_writer *writer) {
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".portalbench-%ld-%u.tmp", (long)getpid(), attempt);
        char *path = path_beside(writer->path, name);
        FILE *stream = path ? fopen(path, "wbxe") : NULL;
        if (stream) {
            writer->temporary_path = path;
            return stream;
        }
        free(path);
        if (errno != EEXIST) return NULL;
    }
}

// These may lead to a plain file, which the shell opened and may be adding to.
static bool names_a_descriptor(const char *path) {
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/");
}

bool file_write_loses_contents(const char *path) {
    struct stat old;
    return stat(path, &old) == 0 && S_ISREG(old.st_mode) && old.st_size &&
           !names_a_descriptor(path);
}

static FILE *open_replacement(file_writer *writer, const struct stat *old) {
    if (access(writer->path, W_OK)) return NULL; // A rename would take no notice of this.
    FILE *stream = open_temporary(writer);
    if (stream) (void)fchmod(fileno(stream), old->st_mode & ACCESSPERMS);
    return stream;
}

pt_status file_writer_open(file_writer *writer, const char *path, pt_error *err) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const bool replaces = exists && S_ISREG(old.st_mode) && !names_a_descriptor(path);
    if (replaces && is_input(&old)) {
        *writer = (file_writer){0};
        return fail_with(
            err, PT_BAD_ARGUMENT,
            "%s is an input of this command and would be replaced; choose another name", path);
    }
    // Renaming onto a symbolic link would replace the link and not the file.
    *writer = (file_writer){.path = replaces ? realpath(path, NULL) : strdup(path)};
    if (writer->path && replaces)
        writer->stream = open_replacement(writer, &old);
    else if (writer->path)
        writer->stream = exists ? fopen(path, "abe") : open_temporary(writer);
    if (writer->stream) return PT_OK;
    const pt_status status = fail_with_errno(err, path);
    file_writer_abandon(writer);
    return status;
}

static bool finish_writing(file_writer *writer) {
    if (fflush(writer->stream)) return false;
    if (ferror(writer->stream)) {
        if (!errno) errno = EIO;
        return false;
    }
    // Without this, a crash soon after the rename can leave an empty file in place of the old one.
    if (writer->temporary_path && fdatasync(fileno(writer->stream))) return false;
    const bool closed = fclose(writer->stream) == 0;
    writer->stream = NULL;
    return closed && (!writer->temporary_path || rename(writer->temporary_path, writer->path) == 0);
}

pt_status file_writer_commit(file_writer *writer, pt_error *err) {
    const pt_status status = finish_writing(writer) ? PT_OK : fail_with_errno(err, writer->path);
    if (!status) {
        free(writer->temporary_path);
        writer->temporary_path = NULL;
    }
    file_writer_abandon(writer);
    return status;
}

void file_writer_abandon(file_writer *writer) {
    if (writer->stream) (void)fclose(writer->stream);
    if (writer->temporary_path) unlink(writer->temporary_path);
    free(writer->temporary_path);
    free(writer->path);
    *writer = (file_writer){0};
}

pt_status file_write(const char *path, const void *bytes, size_t size, pt_error *err) {
    file_writer writer;
    const pt_status status = file_writer_open(&writer, path, err);
    if (!writer.stream) return status;
    if (size) (void)fwrite(bytes, 1, size, writer.stream);
    return file_writer_commit(&writer, err);
}

pt_status file_copy(const char *from, const char *to, pt_error *err) {
    file_contents contents;
    pt_status status = file_read(from, PTRDIFF_MAX, &contents, err);
    if (!status) status = file_write(to, contents.bytes, contents.size, err);
    free(contents.bytes);
    return status;
}

static bool make_folder(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)) return true;
    if (mkdir(path, ACCESSPERMS) == 0) return true;
    if (errno != EEXIST || stat(path, &facts)) return false;
    errno = ENOTDIR;
    return S_ISDIR(facts.st_mode); // Another process may have been quicker.
}

pt_status folder_create(const char *path, pt_error *err) {
    char *part = strdup(path);
    bool made = part != NULL;
    for (char *slash = part; made && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = make_folder(part);
        *slash = '/';
    }
    const pt_status status = made && make_folder(path) ? PT_OK : fail_with_errno(err, path);
    free(part);
    return status;
}

// ---- Paths ----

bool path_exists(const char *path) { return access(path, F_OK) == 0; }

bool paths_are_one_file(const char *a, const char *b) {
    struct stat left, right;
    return !stat(a, &left) && !stat(b, &right) && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_beside(const char *file, const char *path) {
    const int folder_length = path[0] == '/' ? 0 : (int)(path_base_name(file) - file);
    char *joined;
    return asprintf(&joined, "%.*s%s", folder_length, file, path) < 0 ? NULL : joined;
}

bool path_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}
