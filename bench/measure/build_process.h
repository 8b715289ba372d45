// A portalbench in a process of its own, which answers requests. protocol.h lists them.
#pragma once

#include "scenes/base/array.h"

#include <jansson.h>
#include <portaltile.h>
#include <sys/types.h>

#define SERVE_ARGUMENT "--serve-compare"
#define PROTOCOL_KEY "portalbench_protocol"
enum { PROTOCOL_VERSION = 1 };

typedef struct build_process {
    // The caller sets these three.
    const char *program;       // A file, or else a name on the PATH.
    double timeout;            // For each message, in seconds. May be infinite.
    bool (*interrupted)(void); // Ends a wait. May be NULL.

    pid_t id;            // 0 unless it runs. It leads a process group.
    int socket, errors;  // Its standard input and output, and a file with its standard error.
    ARRAY(char) pending; // What it wrote and no call has returned yet.
} build_process;

// After any failure the process is gone. The caller owns *greeting and *reply.
pt_status build_process_start(build_process *process, json_t **greeting, pt_error *err);
// Takes over `request`, which is NULL if memory ran out.
pt_status build_process_send(build_process *process, json_t *request, pt_error *err);
pt_status build_process_receive(build_process *process, json_t **reply, pt_error *err);

// Kills it and whatever it started. Accepts one that does not run.
void build_process_stop(build_process *process);
