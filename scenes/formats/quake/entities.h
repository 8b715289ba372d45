// The text that lists a level's lights, doors, starts and the like as { "key" "value" ... }.
#pragma once

#include "scenes/base/array.h"
#include "scenes/formats/quake/lumps.h"

// The keys that matter here. Texts are never NULL, and a number that is missing is 0.
typedef struct quake_entity {
    const char *classname, *model, *target, *targetname;
    pt_vec3 origin;
    double pitch, yaw; // From "angles", or "angle" for a yaw alone. A positive pitch is down.
    double lip, height;
    uint32_t spawnflags;
} quake_entity;

typedef ARRAY(quake_entity) quake_entities;

// Leaves out what is absent from a game at normal skill. Texts are allocated from `storage`.
pt_status quake_parse_entities(quake_bytes text, arena *storage, quake_entities *out,
                               pt_error *err);
