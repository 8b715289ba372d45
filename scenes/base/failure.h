// Error messages for everything above the engine.
#pragma once

#include <portaltile.h>
#include <stdarg.h>

// Formats a message with its control characters replaced, cut to fit.
__attribute__((format(printf, 2, 0))) void format_line(pt_error *err, const char *format,
                                                       va_list arguments);

// Fills `err`, which may be NULL, and returns `status`. The message is one line.
__attribute__((format(printf, 3, 4))) pt_status fail_with(pt_error *err, pt_status status,
                                                          const char *format, ...);

// Puts a place and ": " before the message in `err`, and returns `status`.
__attribute__((format(printf, 3, 4))) pt_status fail_at(pt_error *err, pt_status status,
                                                        const char *format, ...);

// Adds to the end of the message in `err`, which may be NULL.
__attribute__((format(printf, 2, 3))) void fail_more(pt_error *err, const char *format, ...);

static inline pt_status fail_no_memory(pt_error *err) {
    fail_with(err, PT_NO_MEMORY, "out of memory");
    return PT_NO_MEMORY;
}
