#include "scenes/formats/json_index.h"

#include "scenes/base/failure.h"
#include "scenes/formats/json_values.h"

#include <errno.h>
#include <string.h>

enum { MAX_NESTING = 32, MAX_PARSED_MEBIBYTES = 64 };

typedef struct position {
    size_t line, column;
} position;

static position position_of(const json_index *file, const char *place) {
    position found = {1, 1};
    for (const char *at = file->text.start; at < place; at++) {
        if (*at == '\n' || (*at == '\r' && (at + 1 == file->text.end || at[1] != '\n')))
            found = (position){found.line + 1, 1};
        else if ((*at & 0xc0) != 0x80) // Characters, not bytes.
            found.column++;
    }
    return found;
}

pt_status json_index_fail_at_place(const json_index *file, pt_status status, pt_error *err) {
    const position place = position_of(file, file->place);
    return fail_at(err, status, "line %zu, column %zu", place.line, place.column);
}

static pt_status fail_syntax(json_index *file, const char *at, const char *cause, pt_error *err) {
    file->place = at;
    const bool is_comment = at < file->text.end && (*at == '/' || *at == '#');
    fail_with(err, PT_BAD_ARGUMENT, "%s", is_comment ? "JSON has no comments" : cause);
    return PT_BAD_ARGUMENT;
}

static bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at)) at++;
    return at;
}

// Moves *at from the opening quotation mark to the closing one.
static pt_status skip_string(json_index *file, const char **at, pt_error *err) {
    const char *end = file->text.end, *c = *at + 1;
    for (; c < end && *c != '"' && *c != '\n'; c++)
        if (*c == '\\' && c + 1 < end) c++;
    if (c == end) return fail_syntax(file, c, "the file ends inside a text; is it cut short?", err);
    if (*c != '"') return fail_syntax(file, *at, "a quotation mark is missing on this line", err);
    *at = c;
    return PT_OK;
}

static pt_status fail_unclosed(json_index *file, const char *opening, const char *at,
                               pt_error *err) {
    const size_t line = position_of(file, opening).line;
    file->place = at;
    if (at == file->text.end)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "the file ends inside the '%c' of line %zu; is it cut short?", *opening,
                         line);
    return fail_with(err, PT_BAD_ARGUMENT, "'%c' does not match the '%c' of line %zu", *at,
                     *opening, line);
}

// Moves *at from an opening bracket to the one that closes it.
static pt_status skip_brackets(json_index *file, const char **at, pt_error *err) {
    static const bool matters[256] = {
        ['"'] = true, ['['] = true, [']'] = true, ['{'] = true, ['}'] = true};
    const char *openings[MAX_NESTING] = {*at}, *end = file->text.end;
    size_t depth = 1;
    for (const char *c = *at + 1; c < end; c++) {
        if (!matters[(unsigned char)*c]) continue;
        if (*c == '"') {
            const char *closing = c;
            if (skip_string(file, &closing, err)) return PT_BAD_ARGUMENT;
            c = closing;
        } else if (*c == '[' || *c == '{') {
            if (depth == MAX_NESTING) return fail_syntax(file, c, "brackets nest too deeply", err);
            openings[depth++] = c;
        } else if ((*c == ']') != (*openings[--depth] == '[')) {
            return fail_unclosed(file, openings[depth], c, err);
        } else if (depth == 0) {
            *at = c;
            return PT_OK;
        }
    }
    return fail_unclosed(file, openings[depth - 1], end, err);
}

// Takes the value at *at, and moves past it and the blanks after it.
static pt_status take_value(json_index *file, const char **at, json_span *value, pt_error *err) {
    const char *end = file->text.end, *start = skip_blanks(*at, end), *c = start;
    pt_status status = PT_OK;
    if (c < end && (*c == '"' || *c == '[' || *c == '{')) {
        status = *c == '"' ? skip_string(file, &c, err) : skip_brackets(file, &c, err);
        c++;
    } else {
        while (c < end && !is_blank(*c) && !strchr(",:[]{}\"/#", *c)) c++;
        if (c == start) status = fail_syntax(file, c, "expected a value", err);
    }
    *value = (json_span){start, c};
    if (!status) *at = skip_blanks(c, end);
    return status;
}

pt_status json_index_root(json_index *file, json_span *root, pt_error *err) {
    const char *end = file->text.end, *at = skip_blanks(file->text.start, end);
    if (at == end) return fail_syntax(file, at, "the file is empty", err);
    if (*at != '{') return fail_syntax(file, at, "expected the '{' that starts a scene", err);
    if (take_value(file, &at, root, err)) return PT_BAD_ARGUMENT;
    return at == end ? PT_OK : fail_syntax(file, at, "there is more after the closing '}'", err);
}

// Moves past the comma after an item, or stays on `last`, the closing bracket.
static pt_status take_comma(json_index *file, const char **at, const char *last, pt_error *err) {
    if (*at == last) return PT_OK;
    if (**at != ',') return fail_syntax(file, *at, "expected a comma", err);
    const char *comma = *at;
    *at = skip_blanks(comma + 1, last);
    return *at == last ? fail_syntax(file, comma, "a comma follows the last item", err) : PT_OK;
}

pt_status json_index_parse(json_index *file, json_span value, json_t **out, pt_error *err) {
    const size_t size = (size_t)(value.end - value.start);
    file->place = value.start;
    *out = NULL;
    if (size > (size_t)MAX_PARSED_MEBIBYTES << 20)
        return fail_with(err, PT_BAD_ARGUMENT, "one item is over %d MiB", MAX_PARSED_MEBIBYTES);
    json_error_t fault;
    errno = 0;
    *out = json_loadb(value.start, size,
                      JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (*out) return PT_OK;
    // Jansson reports a lack of memory with no message, or as a fault of syntax.
    if (!fault.text[0] || errno == ENOMEM) return fail_no_memory(err);
    if (fault.position > 0) file->place += fault.position - 1;
    if (json_error_code(&fault) == json_error_null_character)
        return fail_with(err, PT_BAD_ARGUMENT, "a text may not hold \\u0000");
    const bool is_encoding = json_error_code(&fault) == json_error_invalid_utf8;
    return fail_with(err, PT_BAD_ARGUMENT, "%s%s", fault.text,
                     is_encoding ? "; save the file as UTF-8" : "");
}

static pt_status store_member(json_index *file, json_span key, json_span value,
                              const char *const *keys, json_span *values, pt_error *err) {
    json_t *name;
    pt_status status = json_index_parse(file, key, &name, err);
    if (status) return status;
    size_t index;
    status = value_find_key(json_string_value(name), keys, &index, err);
    if (!status && values[index].start)
        status = fail_with(err, PT_BAD_ARGUMENT, "duplicate key \"%s\"", keys[index]);
    if (!status) values[index] = value;
    json_decref(name);
    return status;
}

pt_status json_index_members(json_index *file, json_span object, const char *const *keys,
                             json_span *values, pt_error *err) {
    for (size_t i = 0; keys[i]; i++) values[i] = (json_span){0};
    if (*object.start != '{') return fail_syntax(file, object.start, "expected {...}", err);
    const char *last = object.end - 1, *first_refused = NULL;
    pt_status refusal = PT_OK;
    for (const char *at = skip_blanks(object.start + 1, last); at < last;) {
        json_span key, value;
        if (*at != '"') return fail_syntax(file, at, "expected a key in quotation marks", err);
        if (take_value(file, &at, &key, err)) return PT_BAD_ARGUMENT;
        if (*at != ':') return fail_syntax(file, at, "expected a colon", err);
        at++;
        if (take_value(file, &at, &value, err) || take_comma(file, &at, last, err))
            return PT_BAD_ARGUMENT;
        const pt_status status = store_member(file, key, value, keys, values, refusal ? NULL : err);
        if (status && !refusal) {
            refusal = status;
            first_refused = file->place;
        }
    }
    file->place = refusal ? first_refused : object.start;
    return refusal;
}

pt_status json_index_elements(json_index *file, json_span list, const char *key,
                              json_index_visitor *visit, void *context, pt_error *err) {
    if (!list.start) return PT_OK;
    file->place = list.start;
    if (*list.start != '[') return value_fail(key, "a list", err);
    const char *last = list.end - 1, *at = skip_blanks(list.start + 1, last);
    pt_status status = PT_OK;
    for (uint32_t index = 0; at < last && !status; index++) {
        json_span element;
        status = take_value(file, &at, &element, err);
        if (!status) status = visit(element, index, context, err);
        if (!status) status = take_comma(file, &at, last, err);
    }
    return status;
}
