// A file in memory, of which only the parts that are read cost time.
#pragma once

#include <portaltile.h>

typedef struct mapped_file {
    uint8_t *bytes; // Read-only. NULL if the file is empty.
    size_t size;
} mapped_file;

// Messages start with the path. *out is zeroed on failure.
pt_status file_map(const char *path, mapped_file *out, pt_error *err);
void file_unmap(mapped_file *file); // Accepts a zeroed one.
