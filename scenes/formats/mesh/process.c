#include "scenes/formats/mesh/process.h"

#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define READER_NAME "mesh-reader"

enum { MEMFD_EXECUTABLE = 0x10 }; // MFD_EXEC, which Linux has known since 6.3.

extern const uint8_t mesh_reader_program[], mesh_reader_program_end[];

// A file in memory, clear of the standard descriptors, which the child replaces. -1 on failure.
static int open_program(void) {
    int file = memfd_create(READER_NAME, MFD_CLOEXEC | MEMFD_EXECUTABLE);
    if (file < 0 && errno == EINVAL) file = memfd_create(READER_NAME, MFD_CLOEXEC);
    if (file < 0) return -1;
    const size_t size = (uintptr_t)mesh_reader_program_end - (uintptr_t)mesh_reader_program;
    const int moved = write(file, mesh_reader_program, size) == (ssize_t)size
                          ? fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                          : -1;
    close(file);
    return moved;
}

// Returns 0 or an errno.
static int spawn(const char *path, const mesh_options *options, int output, pid_t *id) {
    const int program = open_program();
    if (program < 0) return errno;
    char program_path[32];
    (void)snprintf(program_path, sizeof program_path, "/proc/self/fd/%d", program);
    number_text parent = number_format(getpid()), format = number_format(mesh_format_of(path)),
                up = number_format(options->up);
    char *const arguments[READER_ARGUMENT_COUNT + 1] = {
        READER_NAME,
        [READER_PARENT] = parent.text,
        [READER_PATH] = (char *)path,
        [READER_FORMAT] = format.text,
        [READER_UP] = up.text,
        [READER_ROOT] = (char *)(options->root ? options->root : ""),
    };
    // A signal that the terminal sends to the host's whole group is for the host to act on.
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int cause = posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!cause) cause = posix_spawn(id, program_path, &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    close(program);
    return cause;
}

static ssize_t read_through_signals(void *pipe_end, char *out, size_t size) {
    return TEMP_FAILURE_RETRY(read(*(const int *)pipe_end, out, size));
}

static pt_status fail_to_start(int cause, pt_error *err) {
    return fail_with(err, PT_SYSTEM_ERROR, "cannot start the process that reads meshes: %s",
                     strerror(cause));
}

pt_status reader_process_start(const char *path, const mesh_options *options, reader_process *out,
                               pt_error *err) {
    *out = (reader_process){.pipe_end = -1};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return fail_to_start(errno, err);
    out->pipe_end = ends[0];
    (void)fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    const int cause = spawn(path, options, ends[1], &out->id);
    close(ends[1]);
    if (cause) return fail_to_start(cause, err);
    out->records =
        fopencookie(&out->pipe_end, "r", (cookie_io_functions_t){.read = read_through_signals});
    return out->records ? PT_OK : fail_no_memory(err);
}

int reader_process_stop(reader_process *process) {
    const pid_t child = process->id;
    int result = 0;
    pid_t ended = child ? waitpid(child, &result, WNOHANG) : 0;
    if (child && ended == 0) {
        kill(child, SIGKILL);
        ended = (pid_t)TEMP_FAILURE_RETRY(waitpid(child, &result, 0));
    }
    if (process->records) (void)fclose(process->records);
    if (process->pipe_end >= 0) close(process->pipe_end);
    return ended == child && WIFSIGNALED(result) ? WTERMSIG(result) : 0;
}
