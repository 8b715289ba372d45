// Lines and words of OBJ, MTL and PLY text, cut in place.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct text_lines {
    char *rest;
    size_t number; // Of the line last taken.
} text_lines;

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

static inline char *skip_blanks(char *text) {
    while (is_blank(*text)) text++;
    return text;
}

// Text that was pasted from a web page has no-break spaces. A name may hold them on purpose, so
// they count as blanks only in a line whose first word runs into one.
static inline void replace_no_break_spaces(char *line) {
    char *c = line;
    while (*c && !is_blank(*c) && *c != '\xc2') c++;
    if (c[0] != '\xc2' || c[1] != '\xa0') return;
    while ((c = strstr(c, "\xc2\xa0"))) c[0] = c[1] = ' ';
}

// Takes any line ending, and joins lines that end in a backslash. NULL at the end.
static inline char *next_line(text_lines *lines) {
    char *start = skip_blanks(lines->rest);
    if (!*start) return NULL;
    for (;;) {
        char *end = lines->rest + strcspn(lines->rest, "\r\n");
        lines->rest = end + (*end == '\r');
        lines->rest += *lines->rest == '\n';
        lines->number++;
        while (end > start && is_blank(end[-1])) end--;
        if (end == start || end[-1] != '\\' || *start == '#') {
            *end = '\0';
            replace_no_break_spaces(start);
            return start;
        }
        memset(end - 1, ' ', (size_t)(lines->rest - end) + 1);
    }
}

// NULL at the end of the line, or at a comment.
static inline char *next_word(char **rest) {
    char *start = skip_blanks(*rest), *end = start;
    if (!*start || *start == '#') return NULL;
    while (*end && !is_blank(*end)) end++;
    *rest = end + (*end != '\0');
    *end = '\0';
    return start;
}

// The rest of a line as a name, which may have spaces in it or quotation marks around it.
static inline char *rest_as_name(char *rest) {
    char *start = skip_blanks(rest), *comment = strstr(start, " # ");
    char *end = comment ? comment : strchr(start, '\0');
    while (end > start && is_blank(end[-1])) end--;
    if (end - start >= 2 && *start == '"' && end[-1] == '"') start++, end--;
    *end = '\0';
    return start;
}
