// Lines and words of OBJ, MTL, PLY and STL text, cut in place.
#pragma once

#include "scenes/base/numbers.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct text_lines {
    char *rest;
    size_t number; // Of the line last taken.
} text_lines;

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

static inline char *skip_blanks(char *text) {
    while (is_blank(*text)) text++;
    return text;
}

static inline bool line_has_a_name(const char *line) {
    static const char *const keys[] = {"mtllib", "usemtl", "newmtl", "map_", "comment"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strncasecmp(line, keys[i], strlen(keys[i])) == 0) return true;
    return false;
}

// Text that was pasted from a web page has no-break spaces. A name may hold them on purpose, so in
// a line with one they count as blanks only if the first word runs into one.
static inline void replace_no_break_spaces(char *line) {
    char *c = strchr(line, '\xc2');
    if (!c || (line_has_a_name(line) && line + strcspn(line, " \t") < c)) return;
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

// Such as -12.345 or 1.5e-03, which nearly all are. Assimp overflows on longer runs of digits.
static inline bool is_plain_number(const char *word) {
    const char *digits = word + (*word == '-'), *c = digits;
    while (*c >= '0' && *c <= '9') c++;
    if (c == digits || c - digits > 12) return false;
    if (*c == '.' && c[1]) c++;
    while (*c >= '0' && *c <= '9') c++;
    if (*c == 'e' && c[-1] != '.' && (c[1] == '+' || c[1] == '-') &&
        strspn(c + 2, "0123456789") == 2)
        c += 4;
    return !*c;
}

// The number as Assimp can read it, which may lie in `buffer`. NULL unless it is a finite one.
static inline const char *word_as_number(char *word, number_text *buffer) {
    if (is_plain_number(word)) return word;
    char *comma = strchr(word, ',');
    if (comma) *comma = '.';
    double value;
    const bool is_number = number_parse(word, &value);
    if (comma) *comma = ',';
    if (!is_number) return NULL;
    (void)snprintf(buffer->text, sizeof buffer->text, "%.16e", value);
    return buffer->text;
}
