#include "scenes/formats/quake/entities.h"

#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/vector.h"

enum { NOT_AT_NORMAL_SKILL = 512 };

static char *skip_blanks(char *text) {
    text += strspn(text, " \t\r\n");
    while (strncmp(text, "//", 2) == 0) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\r\n");
    }
    return text;
}

// Ends the text at its closing quote. NULL if there is no quoted text here.
static char *next_quoted(char **rest) {
    char *start = skip_blanks(*rest);
    char *end = *start == '"' ? strchr(start + 1, '"') : NULL;
    if (!end) return NULL;
    *end = '\0';
    *rest = end + 1;
    return start + 1;
}

// As in the game, what is no number counts as 0.
static double next_number(char **rest) {
    if (!*rest) return 0;
    *rest += strspn(*rest, " ");
    double value;
    return number_parse(strsep(rest, " "), &value) && fabs(value) < 1 << 24 ? value : 0;
}

static void set_key(quake_entity *entity, const char *key, char *value) {
    if (strcmp(key, "classname") == 0) entity->classname = value;
    if (strcmp(key, "model") == 0) entity->model = value;
    if (strcmp(key, "target") == 0) entity->target = value;
    if (strcmp(key, "targetname") == 0) entity->targetname = value;
    if (strcmp(key, "angle") == 0 || strcmp(key, "angles") == 0) {
        entity->pitch = strcmp(key, "angles") == 0 ? next_number(&value) : 0;
        entity->yaw = next_number(&value);
    }
    if (strcmp(key, "lip") == 0) entity->lip = next_number(&value);
    if (strcmp(key, "height") == 0) entity->height = next_number(&value);
    if (strcmp(key, "spawnflags") == 0) entity->spawnflags = (uint32_t)(int32_t)next_number(&value);
    if (strcmp(key, "origin") == 0) {
        entity->origin.x = next_number(&value);
        entity->origin.y = next_number(&value);
        entity->origin.z = next_number(&value);
    }
}

static bool parse_entity(char **rest, quake_entity *entity) {
    *entity = (quake_entity){.classname = "", .model = "", .target = "", .targetname = ""};
    if (*(*rest)++ != '{') return false;
    while (*(*rest = skip_blanks(*rest)) != '}') {
        const char *key = next_quoted(rest);
        char *value = key ? next_quoted(rest) : NULL;
        if (!value) return false;
        set_key(entity, key, value);
    }
    ++*rest;
    return true;
}

pt_status quake_parse_entities(quake_bytes text, arena *storage, quake_entities *out,
                               pt_error *err) {
    char *rest = arena_allocate(storage, text.size + 1, 1);
    if (!rest) return fail_no_memory(err);
    memcpy(rest, text.bytes, text.size);
    for (size_t index = 0; *(rest = skip_blanks(rest)); index++) {
        quake_entity entity;
        if (!parse_entity(&rest, &entity))
            return fail_with(err, PT_BAD_ARGUMENT,
                             "entity %zu is not of the form { \"key\" \"value\" ... }", index);
        if (!*entity.classname || entity.spawnflags & NOT_AT_NORMAL_SKILL) continue;
        if (!array_push(out, entity)) return fail_no_memory(err);
    }
    return PT_OK;
}
