// Starts and stops the reader process.
//
// Its program is held in this one and run from memory, so that no other file has to be installed
// and found. The host is not forked: the child would inherit locks that other threads hold.
#pragma once

#include "scenes/formats/mesh/mesh.h"

#include <stdio.h>
#include <sys/types.h>

// Its command line. It writes the records to its standard output.
enum {
    READER_PARENT = 1,
    READER_PATH,
    READER_FORMAT,
    READER_UP,
    READER_ROOT, // Empty if there is none.
    READER_ARGUMENT_COUNT,
};

typedef struct reader_process {
    pid_t id;
    int pipe_end;
    FILE *records;
} reader_process;

// *out must stay where it is, and be stopped after a failure too.
pt_status reader_process_start(const char *path, const mesh_options *options, reader_process *out,
                               pt_error *err);

// The signal that ended it, or 0. A host that reaps every child leaves nothing to learn.
int reader_process_stop(reader_process *process);
