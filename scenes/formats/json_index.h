// Finds where the values of a large JSON text begin and end, so that Jansson can parse them one at
// a time. Its tree of a whole file would take ten times the file's size, and knows no line numbers.
#pragma once

#include <jansson.h>
#include <portaltile.h>

// The text of one value. `start` is NULL for a member that is absent.
typedef struct json_span {
    const char *start, *end;
} json_span;

typedef struct json_index {
    json_span text;
    const char *place; // What was looked at last, and so where a failure lies.
} json_index;

pt_status json_index_root(json_index *file, json_span *root, pt_error *err);

// Finds the value of each of `keys`, which end with NULL. Refuses other keys and repeated ones; the
// values are filled in even so.
pt_status json_index_members(json_index *file, json_span object, const char *const *keys,
                             json_span *values, pt_error *err);

typedef pt_status json_index_visitor(json_span element, uint32_t index, void *context,
                                     pt_error *err);

// Visits the elements of the list that is the value of `key`. An absent list is empty.
pt_status json_index_elements(json_index *file, json_span list, const char *key,
                              json_index_visitor *visit, void *context, pt_error *err);

// Every number comes out as a real. The caller releases *out, which is NULL on failure.
pt_status json_index_parse(json_index *file, json_span value, json_t **out, pt_error *err);

// Puts the line and column of file->place before the message.
pt_status json_index_fail_at_place(const json_index *file, pt_status status, pt_error *err);
