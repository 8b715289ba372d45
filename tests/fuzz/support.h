// What the fuzzed readers share.
#pragma once

#include <portaltile.h>

void require(bool promise, const char *otherwise); // Aborts.

const char *save(const char *path, const uint8_t *bytes, size_t size); // Returns the path.

// Text can name files. This keeps the fuzzer to its own folder: no path starts at the root or
// climbs, also when it is spelt in escapes or in UTF-16.
pt_status check_confined(const uint8_t *bytes, size_t size, pt_error *err);
