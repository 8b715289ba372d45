// A map from names to indices. Zeroed, it is empty.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct name_map {
    struct json_t *table;
} name_map;

bool name_map_set(name_map *map, const char *name, uint32_t index); // False if out of memory.
bool name_map_get(const name_map *map, const char *name, uint32_t *index); // `index` may be NULL.
void name_map_free(name_map *map);
