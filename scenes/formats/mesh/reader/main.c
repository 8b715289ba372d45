// The reader process's start, limits and pipe. Only scenes/formats/mesh/process.c starts it.
#include "scenes/formats/mesh/process.h"
#include "scenes/formats/mesh/reader/assimp.h"
#include "scenes/formats/mesh/reader/extract.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// Several times what sound files need, compressed ones included.
enum {
    BASE_MEMORY = 512 << 20,
    MEMORY_PER_BYTE = 256,
    BASE_CPU_SECONDS = 4,
    BYTES_PER_CPU_SECOND = 512 << 10,
    WALL_SECONDS_PER_CPU_SECOND = 50, // Only ends a deadlock, so a busy machine does no harm.
};

void reader_send(mesh_reader *reader, record_kind kind, const void *data, size_t size) {
    const record_header header = {kind, size};
    if (fwrite(&header, sizeof header, 1, reader->parent) != 1 ||
        (size && fwrite(data, size, 1, reader->parent) != 1))
        _exit(1);
    if (kind == RECORD_PROGRESS || kind >= RECORD_FAILURE) (void)fflush(reader->parent);
    if (kind >= RECORD_FAILURE) _exit(0);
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

void reader_set_limits(const mesh_reader *reader) {
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t wanted = BASE_MEMORY + MEMORY_PER_BYTE * reader->bytes_read;
    const uint64_t most = installed / 4 * 3;
    set_limit(RLIMIT_AS, reader->memory_at_start + (wanted < most ? wanted : most));
    const uint64_t seconds = BASE_CPU_SECONDS + reader->bytes_read / BYTES_PER_CPU_SECOND;
    set_limit(RLIMIT_CPU, seconds);
    alarm((unsigned)(seconds * WALL_SECONDS_PER_CPU_SECOND));
}

// ---- The process ----

// Moves the pipe to where Assimp does not print, and lets go of the host's other files.
static int keep_only_pipe(void) {
    enum { PIPE = STDERR_FILENO + 1 };
    if (dup2(STDOUT_FILENO, PIPE) < 0) _exit(1);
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

int main(int argc, char **argv) {
    if (argc != READER_ARGUMENT_COUNT) return 1;
    prctl(PR_SET_NAME, argv[0]);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != strtol(argv[READER_PARENT], NULL, 10)) return 1;
    const mesh_options options = {.up = (mesh_up)strtol(argv[READER_UP], NULL, 10),
                                  .root = *argv[READER_ROOT] ? argv[READER_ROOT] : NULL};
    mesh_reader reader = {.path = argv[READER_PATH],
                          .format = (mesh_format)strtol(argv[READER_FORMAT], NULL, 10),
                          .options = &options,
                          .parent = fdopen(keep_only_pipe(), "w")};
    if (!reader.parent) return 1;
    die_quietly_on_faults();
    reader_send(&reader, RECORD_PROGRESS, &(double){0}, sizeof(double));
    assimp_load(&reader);
    reader.memory_at_start = address_space_in_use();
    extract_model(&reader);
    reader_send(&reader, RECORD_END, NULL, 0);
}
