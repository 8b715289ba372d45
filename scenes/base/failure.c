#include "scenes/base/failure.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void format_line(pt_error *err, const char *format, va_list arguments) {
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    // Names come from users' files and must not break the line or steer the terminal.
    for (char *c = err->message; *c; c++)
        if (iscntrl((unsigned char)*c)) *c = '?';
}

// Formats the arguments that follow `format` in the function around it.
#define FORMAT_ARGUMENTS(line, format)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        format_line(line, format, arguments);                                                      \
        va_end(arguments);                                                                         \
    } while (0)

pt_status fail_with(pt_error *err, pt_status status, const char *format, ...) {
    if (err) FORMAT_ARGUMENTS(err, format);
    return status;
}

pt_status fail_at(pt_error *err, pt_status status, const char *format, ...) {
    if (!err) return status;
    const pt_error cause = *err;
    pt_error place;
    FORMAT_ARGUMENTS(&place, format);
    // The cause matters most, so places that do not fit are left out.
    if (strlen(place.message) + strlen(cause.message) + strlen(": ") >= sizeof err->message)
        return status;
    return fail_with(err, status, "%s: %s", place.message, cause.message);
}

void fail_more(pt_error *err, const char *format, ...) {
    if (!err) return;
    const pt_error start = *err;
    pt_error more;
    FORMAT_ARGUMENTS(&more, format);
    fail_with(err, PT_OK, "%s%s", start.message, more.message);
}
