#include "scenes/base/names.h"

#include <jansson.h>

bool name_map_set(name_map *map, const char *name, uint32_t index) {
    if (!map->table) map->table = json_object();
    return json_object_set_new_nocheck(map->table, name, json_integer(index)) == 0;
}

bool name_map_get(const name_map *map, const char *name, uint32_t *index) {
    const json_t *found = json_object_get(map->table, name);
    if (found && index) *index = (uint32_t)json_integer_value(found);
    return found != NULL;
}

void name_map_free(name_map *map) {
    json_decref(map->table);
    map->table = NULL;
}
