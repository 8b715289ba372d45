// Writes small archives, for tests and as seeds for fuzzing. Aborts if the system fails.
#pragma once

#include <stddef.h>

typedef struct archived_file {
    const char *name;   // In the archive.
    const char *source; // The file that holds its bytes.
} archived_file;

// Each list ends with a zeroed entry.
void zip_save(const char *path, const archived_file *files); // Compressed with Deflate.
void pak_save(const char *path, const archived_file *files);
