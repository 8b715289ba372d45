// Names from the command line and the file system, made fit for UTF-8 files.
#pragma once

#include <jansson.h>

// A JSON string of `text`, or of "" for NULL. If it is not UTF-8, its bytes above 127 become %XX.
// NULL if memory runs out.
json_t *json_from_text(const char *text);

json_t *json_from_texts(const char *const *texts, size_t count); // An array of the same.

// Appends `item`, which it takes over. If either is NULL, or memory runs out, *array becomes NULL.
void json_push(json_t **array, json_t *item);
