#include "bench/results/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text) {
    if (!text) text = "";
    json_t *string = json_string(text);
    if (string) return string;
    char *escaped = malloc(3 * strlen(text) + 1), *end = escaped;
    if (!escaped) return NULL;
    *end = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        end += sprintf(end, *byte < 128 ? "%c" : "%%%02X", *byte);
    string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *json_from_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(array, json_from_text(texts[i]))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

void json_push(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) == 0) return;
    json_decref(*array);
    *array = NULL;
}
