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

pt_status fail_with(pt_error *err, pt_status status, const char *format, ...) {
    if (!err) return status;
    va_list arguments;
    va_start(arguments, format);
    format_line(err, format, arguments);
    va_end(arguments);
    return status;
}

pt_status fail_at(pt_error *err, pt_status status, const char *format, ...) {
    if (!err) return status;
    const pt_error cause = *err;
    pt_error place;
    va_list arguments;
    va_start(arguments, format);
    format_line(&place, format, arguments);
    va_end(arguments);
    // The cause matters most, so places that do not fit are left out.
    if (strlen(place.message) + strlen(cause.message) + strlen(": ") >= sizeof err->message)
        return status;
    return fail_with(err, status, "%s: %s", place.message, cause.message);
}

void fail_more(pt_error *err, const char *format, ...) {
    if (!err) return;
    const pt_error start = *err;
    pt_error more;
    va_list arguments;
    va_start(arguments, format);
    format_line(&more, format, arguments);
    va_end(arguments);
    fail_with(err, PT_OK, "%s%s", start.message, more.message);
}
