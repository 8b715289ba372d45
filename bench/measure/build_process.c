#include "bench/measure/build_process.h"

#include "scenes/base/clock.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_MESSAGE_BYTES = 64 << 20, READ_BYTES = 1 << 16, POLL_MS = 100 };

// Gives its wait status.
static int kill_group(build_process *process) {
    int ending = 0;
    kill(-process->id, SIGKILL);
    while (waitpid(process->id, &ending, 0) < 0 && errno == EINTR) continue;
    process->id = 0;
    return ending;
}

static void release(build_process *process) {
    close(process->socket);
    close(process->errors);
    array_free(&process->pending);
}

void build_process_stop(build_process *process) {
    if (!process->id) return;
    kill_group(process);
    release(process);
}

static pt_status stop_after(build_process *process, pt_status status) {
    if (status) build_process_stop(process);
    return status;
}

// A process closes its files a moment before it can be waited for.
static bool has_ended(const build_process *process) {
    siginfo_t ending = {0};
    for (int tries = 0; !ending.si_pid && tries < 1000; tries++) {
        if (waitid(P_PID, (id_t)process->id, &ending, WEXITED | WNOHANG | WNOWAIT)) break;
        if (!ending.si_pid) usleep(1000);
    }
    return ending.si_pid;
}

static void add_last_error_line(const build_process *process, pt_error *err) {
    char text[200] = "";
    const off_t start = lseek(process->errors, 0, SEEK_END) - (off_t)(sizeof text - 1);
    ssize_t length = pread(process->errors, text, sizeof text - 1, start > 0 ? start : 0);
    while (length > 0 && text[length - 1] == '\n') text[--length] = '\0';
    const char *line = strrchr(text, '\n');
    if (length > 0) fail_more(err, " (%s)", line ? line + 1 : text);
}

static pt_status fail_on_exit(build_process *process, pt_error *err) {
    const bool ended = has_ended(process);
    const int ending = kill_group(process);
    if (!ended)
        fail_with(err, PT_SYSTEM_ERROR, "it closed its output");
    else if (WIFSIGNALED(ending))
        fail_with(err, PT_SYSTEM_ERROR, "it crashed: %s", strsignal(WTERMSIG(ending)));
    else
        fail_with(err, PT_SYSTEM_ERROR, "it ended with status %d", WEXITSTATUS(ending));
    add_last_error_line(process, err);
    release(process);
    return PT_SYSTEM_ERROR;
}

static pt_status await(const build_process *process, short event, double start, pt_error *err) {
    struct pollfd watched = {.fd = process->socket, .events = event};
    while (!process->interrupted || !process->interrupted()) {
        if (poll(&watched, 1, POLL_MS) > 0) return PT_OK;
        if (seconds_now() - start > process->timeout)
            return fail_with(err, PT_SYSTEM_ERROR, "it hangs: no answer in %.0f s",
                             process->timeout);
    }
    return fail_with(err, PT_SYSTEM_ERROR, "interrupted");
}

pt_status build_process_send(build_process *process, json_t *request, pt_error *err) {
    char *line = request ? json_dumps(request, JSON_COMPACT) : NULL;
    json_decref(request);
    if (!line) return stop_after(process, fail_no_memory(err));
    const size_t length = strlen(line) + 1;
    line[length - 1] = '\n';
    const double start = seconds_now();
    pt_status status = PT_OK;
    for (size_t sent = 0; !status && sent < length;) {
        status = await(process, POLLOUT, start, err);
        if (status) break;
        const ssize_t count =
            send(process->socket, line + sent, length - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EAGAIN)
            status = fail_on_exit(process, err);
    }
    free(line);
    return stop_after(process, status);
}

// Reads until `pending` starts with a whole line, and gives its length with the line end.
static pt_status read_line(build_process *process, size_t *length, pt_error *err) {
    const double start = seconds_now();
    for (*length = 0;;) {
        while (*length < process->pending.count)
            if (process->pending.items[(*length)++] == '\n') return PT_OK;
        if (*length > MAX_MESSAGE_BYTES)
            return fail_with(err, PT_BAD_ARGUMENT, "it prints a line without end");
        if (!array_reserve(&process->pending, READ_BYTES)) return fail_no_memory(err);
        const pt_status status = await(process, POLLIN, start, err);
        if (status) return status;
        const ssize_t count = read(process->socket, process->pending.items + *length, READ_BYTES);
        if (count <= 0) return fail_on_exit(process, err);
        process->pending.count += (size_t)count;
    }
}

pt_status build_process_receive(build_process *process, json_t **reply, pt_error *err) {
    *reply = NULL;
    size_t length;
    pt_status status = read_line(process, &length, err);
    if (status) return stop_after(process, status);
    char *line = process->pending.items;
    json_t *message = json_loadb(line, length, 0, NULL);
    const char *error = json_string_value(json_object_get(message, "error"));
    if (!json_is_object(message))
        status = fail_with(err, PT_BAD_ARGUMENT, "it printed \"%.*s\"",
                           (int)(length <= 40 ? length - 1 : 40), line);
    else if (error)
        status = fail_with(err, PT_BAD_ARGUMENT, "%s", error);
    else
        *reply = json_incref(message);
    json_decref(message);
    process->pending.count -= length;
    memmove(line, line + length, process->pending.count);
    return stop_after(process, status);
}

// Gives an errno.
static int spawn(build_process *process, int their_socket) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    for (int file = STDIN_FILENO; !error && file <= STDERR_FILENO; file++)
        error = posix_spawn_file_actions_adddup2(
            &files, file == STDERR_FILENO ? process->errors : their_socket, file);
    char *const words[] = {(char *)process->program, (char *)SERVE_ARGUMENT, NULL};
    if (!error)
        error = (path_exists(process->program) ? posix_spawn : posix_spawnp)(
            &process->id, process->program, &files, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static pt_status check_greeting(build_process *process, json_t **greeting, pt_error *err) {
    pt_error cause;
    const pt_status status = build_process_receive(process, greeting, &cause);
    const json_int_t version = json_integer_value(json_object_get(*greeting, PROTOCOL_KEY));
    if (version == PROTOCOL_VERSION) return PT_OK;
    json_decref(*greeting);
    *greeting = NULL;
    if (process->interrupted && process->interrupted())
        return fail_with(err, PT_SYSTEM_ERROR, "interrupted");
    if (version)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "it is too new for this portalbench; run the comparison from it instead");
    if (status && strstr(cause.message, "\"" SERVE_ARGUMENT "\" is not a command"))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "it is too old: both builds need `compare --against`");
    return fail_with(err, PT_BAD_ARGUMENT, "it is not a working portalbench%s%s",
                     status ? ": " : "", status ? cause.message : "");
}

pt_status build_process_start(build_process *process, json_t **greeting, pt_error *err) {
    *greeting = NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return fail_with_errno(err, "socketpair");
    process->socket = ends[0];
    process->errors = memfd_create("stderr", MFD_CLOEXEC);
    const int error = process->errors < 0 ? errno : spawn(process, ends[1]);
    close(ends[1]);
    if (!error) return stop_after(process, check_greeting(process, greeting, err));
    process->id = 0;
    release(process);
    errno = error;
    const pt_status status = fail_with_errno(err, "it cannot be run");
    // A folder, a plain file, or a program for another processor.
    return error == EACCES || error == ENOEXEC ? PT_BAD_ARGUMENT : status;
}
