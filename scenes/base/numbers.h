// Numbers as text, with a decimal point in every locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

char *text_trim(char *text); // Cuts blanks and tabs from both ends, in place.

// All of `text` must be one finite decimal number, such as -1.5 or 2E-3.
bool number_parse(const char *text, double *out);

// All of `text` must be digits, and the value must fit.
bool number_parse_whole(const char *text, uint64_t *out);

typedef struct number_text {
    char text[32];
} number_text;

// Short, and reads back as the same bits: printf("%s", number_format(x).text).
number_text number_format(double value);
number_text number_format_float(float value); // Reads back as the same float.
