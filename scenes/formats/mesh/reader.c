#include "scenes/formats/mesh/reader.h"

#include "scenes/base/failure.h"
#include "scenes/formats/mesh/extract.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// Several times what sound files need, compressed ones included.
enum {
    BASE_MEMORY = 512 << 20,
    MEMORY_PER_BYTE = 256,
    BASE_CPU_SECONDS = 4,
    BYTES_PER_CPU_SECOND = 512 << 10,
    WALL_SECONDS_PER_CPU_SECOND = 50, // Only ends a deadlock, so a busy machine does no harm.
};

// ---- Records ----

void reader_send(mesh_reader *reader, record_kind kind, const void *data, size_t size) {
    const record_header header = {kind, size};
    if (fwrite(&header, sizeof header, 1, reader->parent) != 1 ||
        (size && fwrite(data, size, 1, reader->parent) != 1))
        _exit(1);
    if (kind == RECORD_PROGRESS || kind >= RECORD_FAILURE) (void)fflush(reader->parent);
    if (kind >= RECORD_FAILURE) _exit(0);
}

__attribute__((format(printf, 3, 0))) static void send_line(mesh_reader *reader, record_kind kind,
                                                            const char *format, va_list arguments) {
    pt_error line;
    format_line(&line, format, arguments);
    reader_send(reader, kind, line.message, strlen(line.message));
}

void reader_send_text(mesh_reader *reader, record_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_line(reader, kind, format, arguments);
    va_end(arguments);
}

void reader_fail(mesh_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_line(reader, RECORD_FAILURE, format, arguments);
    va_end(arguments);
    _exit(1);
}

void reader_fail_no_memory(mesh_reader *reader) {
    reader_send(reader, RECORD_OUT_OF_MEMORY, NULL, 0);
    _exit(1);
}

// ---- Limits ----

static uint64_t address_space_in_use(void) {
    file_contents pages;
    if (file_read("/proc/self/statm", 1024, &pages, NULL)) return UINT64_MAX / 2;
    return strtoull((const char *)pages.bytes, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void set_limit(int resource, uint64_t value) {
    struct rlimit limit;
    if (getrlimit((unsigned)resource, &limit)) return;
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    (void)setrlimit((unsigned)resource, &limit);
}

static void set_limits(const mesh_reader *reader) {
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t wanted = BASE_MEMORY + MEMORY_PER_BYTE * reader->bytes_read;
    const uint64_t most = installed / 4 * 3;
    set_limit(RLIMIT_AS, reader->memory_at_start + (wanted < most ? wanted : most));
    const uint64_t seconds = BASE_CPU_SECONDS + reader->bytes_read / BYTES_PER_CPU_SECOND;
    set_limit(RLIMIT_CPU, seconds);
    alarm((unsigned)(seconds * WALL_SECONDS_PER_CPU_SECOND));
}

// ---- Inputs ----

file_contents reader_read(mesh_reader *reader, const char *path, file_kind kind) {
    struct stat facts;
    if (stat(path, &facts) == 0) reader->bytes_read += (uint64_t)facts.st_size;
    set_limits(reader);
    file_contents file;
    pt_error err;
    pt_status status = file_read(path, MESH_MAX_FILE_BYTES, &file, &err);
    if (!status &&
        (kind == FILE_TEXT || (kind == FILE_BINARY_OR_TEXT && file_has_byte_order_mark(&file))))
        status = file_convert_to_text(&file, path, &err);
    reader_need(reader, status != PT_NO_MEMORY);
    // The parent puts the mesh's own path in front.
    const size_t repeated = path == reader->path ? strlen(path) + strlen(": ") : 0;
    if (status)
        reader_fail(reader, "%s", err.message + (repeated < strlen(err.message) ? repeated : 0));
    return file;
}

void reader_add_input(mesh_reader *reader, reader_input input) {
    reader_need(reader, input.name && array_push(&reader->inputs, input));
}

// ---- The process ----

// Leaves the pipe as descriptor 3, and lets go of the host's other files and of its terminal.
static int keep_only(int pipe_end) {
    enum { PIPE = STDERR_FILENO + 1 };
    if (dup2(pipe_end, PIPE) < 0) _exit(1);
    closefrom(PIPE + 1);
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int standard = 0; standard < PIPE; standard++)
        if (dup2(nowhere, standard) < 0) close(standard);
    return PIPE;
}

static void die_quietly_on_faults(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,
                                SIGABRT, SIGTRAP, SIGXCPU, SIGALRM};
    sigset_t unblocked;
    sigemptyset(&unblocked);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        (void)signal(fatal[i], SIG_DFL);
        sigaddset(&unblocked, fatal[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &unblocked, NULL);
    prctl(PR_SET_DUMPABLE, 0); // No core file.
}

void reader_run(const char *path, const mesh_options *options, int pipe_end, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    mesh_reader reader = {.path = path, .format = mesh_format_of(path), .options = options};
    reader.parent = fdopen(keep_only(pipe_end), "w");
    if (!reader.parent) _exit(1);
    reader.memory_at_start = address_space_in_use();
    die_quietly_on_faults();
    uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    reader_send(&reader, RECORD_PROGRESS, &(double){0}, sizeof(double));
    extract_model(&reader);
    reader_send(&reader, RECORD_END, NULL, 0);
    _exit(0);
}
