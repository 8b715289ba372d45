// Turns the items of a JSON scene, each parsed on its own, into calls of the builder.
#pragma once

#include "scenes/base/names.h"
#include "scenes/builder/builder.h"

#include <jansson.h>

typedef struct item_reader {
    scene_builder *builder;
    const char *path; // Of the scene file.
    name_map textures, materials, doors, cells, objects;
} item_reader;

void item_reader_free(item_reader *reader);

typedef enum polygon_role { ROLE_FACE, ROLE_DETAIL, ROLE_OBJECT_POLYGON } polygon_role;

pt_status item_read_materials(item_reader *reader, json_t *table, pt_error *err);
pt_status item_read_doors(item_reader *reader, json_t *table, pt_error *err);
pt_status item_read_polygon(item_reader *reader, json_t *item, polygon_role role, uint32_t owner,
                            pt_error *err);
pt_status item_read_sprite(item_reader *reader, json_t *item, pt_error *err);
pt_status item_read_frame(item_reader *reader, json_t *item, pt_error *err);
