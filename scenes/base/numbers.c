#include "scenes/base/numbers.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// glibc hands out its built-in object for this locale: there is nothing to fail or to free.
static locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

char *text_trim(char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1])) text[--length] = '\0';
    return text;
}

// Such as -12.345, which most numbers in tables are. Fifteen digits and their power of ten are
// exact as doubles, so the division rounds as strtod does, in a fraction of its time.
static bool parse_short_decimal(const char *text, double *out) {
    enum { MAX_DIGITS = 15 };
    uint64_t digits = 0, divisor = 1;
    int count = 0;
    bool has_point = false;
    for (const char *c = text + (*text == '-'); *c; c++) {
        if (*c == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (*c < '0' || *c > '9' || ++count > MAX_DIGITS) return false;
        digits = 10 * digits + (uint64_t)(*c - '0');
        if (has_point) divisor *= 10;
    }
    *out = (*text == '-' ? -1.0 : 1.0) * (double)digits / (double)divisor;
    return count > 0;
}

bool number_parse(const char *text, double *out) {
    if (parse_short_decimal(text, out)) return true;
    if (text[strspn(text, "0123456789+-.eE")]) return false;
    char *end;
    *out = strtod_l(text, &end, c_locale());
    return end != text && !*end && isfinite(*out);
}

bool number_parse_whole(const char *text, uint64_t *out) {
    *out = 0;
    for (const char *c = text; *c; c++)
        if (*c < '0' || *c > '9' || __builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *c - '0', out))
            return false;
    return *text;
}

// Writes digits / 10^decimals.
static void format_decimal(bool is_negative, uint64_t digits, int decimals, number_text *out) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
    char backwards[sizeof out->text];
    size_t length = 0;
    for (; digits || decimals >= 0; digits /= 10) {
        backwards[length++] = (char)('0' + digits % 10);
        if (--decimals == 0) backwards[length++] = '.';
    }
    if (is_negative) backwards[length++] = '-';
    for (size_t i = 0; i < length; i++) out->text[i] = backwards[length - 1 - i];
    out->text[length] = '\0';
}

// Most numbers in a scene are short decimals, and printf takes ten times as long over them. The
// division rounds as reading the digits back does, because both its operands are exact.
static bool format_short_decimal(double value, number_text *out) {
    if (!(fabs(value) < 1e9)) return false;
    const uint64_t digits = (uint64_t)(fabs(value) * 1e6 + 0.5);
    if ((double)digits / 1e6 != fabs(value)) return false;
    format_decimal(signbit(value), digits, 6, out);
    return true;
}

// A mesh's numbers need 17 digits. In this range, 128 bits hold them times a power of ten exactly.
static bool format_long_decimal(double value, number_text *out) {
    if (!(fabs(value) >= 1e-6 && fabs(value) < 1e15)) return false;
    int exponent, decimals = 0;
    __extension__ unsigned __int128 scaled = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
    const int shift = 53 - exponent;
    for (; scaled >> shift < UINT64_C(1000000000000); decimals += 4) scaled *= 10000;
    for (; scaled >> shift < UINT64_C(10000000000000000); decimals++) scaled *= 10;
    format_decimal(value < 0, ((uint64_t)(scaled >> (shift - 1)) + 1) / 2, decimals, out);
    return true;
}

static number_text format_digits(double value, int digits) {
    number_text out;
    const locale_t before = uselocale(c_locale());
    (void)snprintf(out.text, sizeof out.text, "%.*g", digits, value);
    uselocale(before);
    return out;
}

number_text number_format(double value) {
    number_text out;
    return format_short_decimal(value, &out) || format_long_decimal(value, &out)
               ? out
               : format_digits(value, 17);
}

number_text number_format_float(float value) {
    const double rounded = round((double)value * 1e6) / 1e6;
    return (float)rounded == value ? number_format(rounded) : format_digits(value, 9);
}
