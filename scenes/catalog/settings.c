#include "scenes/catalog/settings.h"

#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- File names ----

// The value of the setting that starts at `text`, if its key is `key`, or is any word for NULL.
static char *value_of(char *text, const char *key) {
    text += strspn(text, " \t");
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    char *equals = text + length + strspn(text + length, " \t");
    if (!length || *equals != '=') return NULL;
    return !key || (strlen(key) == length && strncasecmp(text, key, length) == 0) ? equals + 1
                                                                                  : NULL;
}

pt_status settings_take_file(char *settings, const char *key, arena *storage, const char **value,
                             pt_error *err) {
    *value = NULL;
    for (char *start = settings; *start;) {
        char *found = value_of(start, key), *end = strchrnul(start, ',');
        if (!found) {
            start = end + (*end == ',');
            continue;
        }
        if (*value) return fail_with(err, PT_BAD_ARGUMENT, "%s is given twice", key);
        while (*end && end[1] && !value_of(end + 1, NULL)) end = strchrnul(end + 1, ',');
        char *copy = arena_format(storage, "%.*s", (int)(end - found), found);
        if (!copy) return fail_no_memory(err);
        *value = text_trim(copy);
        if (!**value) return fail_with(err, PT_BAD_ARGUMENT, "%s= needs a name", key);
        if (*end)
            memmove(start, end + 1, strlen(end));
        else
            *(start > settings ? --start : start) = '\0';
    }
    return PT_OK;
}

const char *settings_insert(const char *name, size_t stem_length, const char *key,
                            const char *value, arena *storage) {
    const char *at = name + stem_length;
    while (*at && (!memchr(at, '=', strcspn(at + 1, ",") + 1) || strcmp(at + 1, key) < 0))
        at = strchrnul(at + 1, ',');
    return arena_format(storage, "%.*s%c%s=%s%s%s", (int)(at - name), name,
                        at == name + stem_length ? ':' : ',', key, value, *at ? "," : "",
                        *at ? at + 1 : "");
}

// ---- Meshes ----

typedef enum mesh_parameter { CELLS, LIGHT, SIDES, UP, PARAMETER_COUNT } mesh_parameter;

static const char *const parameter_names[PARAMETER_COUNT] = {"cells", "light", "sides", "up"};
static const char *const axis_names[] = {[MESH_UP_X] = "x", [MESH_UP_Y] = "y", [MESH_UP_Z] = "z"};

static mesh_parameter find_parameter(const char *key) {
    mesh_parameter found = CELLS;
    while (found < PARAMETER_COUNT && strcasecmp(parameter_names[found], key) != 0) found++;
    return found;
}

static pt_status parse_value(mesh_parameter parameter, const char *text, mesh_options *out,
                             pt_error *err) {
    if (parameter == UP) {
        for (out->up = MESH_UP_X; out->up <= MESH_UP_Z; out->up++)
            if (strcasecmp(text, axis_names[out->up]) == 0) return PT_OK;
        return fail_with(err, PT_BAD_ARGUMENT, "up is \"%.60s\"; expected x, y or z", text);
    }
    static const uint32_t ranges[][2] = {
        [CELLS] = {1, PARTITION_MAX_CELLS}, [LIGHT] = {0, 1}, [SIDES] = {1, 2}};
    const uint32_t *range = ranges[parameter];
    uint64_t value;
    if (!number_parse_whole(text, &value) || value < range[0] || value > range[1])
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%s is \"%.60s\"; expected a whole number from %u to %u",
                         parameter_names[parameter], text, range[0], range[1]);
    if (parameter == CELLS) out->max_cells = (uint32_t)value;
    if (parameter == LIGHT) out->is_unlit = value == 0;
    if (parameter == SIDES) out->sides = (mesh_sides)value;
    return PT_OK;
}

static pt_status parse_setting(char *setting, bool *given, mesh_options *out, pt_error *err) {
    const char *key = text_trim(strsep(&setting, "="));
    if (!setting && !*key) return PT_OK;
    if (!setting) return fail_with(err, PT_BAD_ARGUMENT, "expected name=value, not \"%.60s\"", key);
    const mesh_parameter parameter = find_parameter(key);
    if (parameter == PARAMETER_COUNT)
        return fail_with(
            err, PT_BAD_ARGUMENT,
            "unknown parameter \"%.60s\"; a mesh takes cells, up, sides, light, path and root",
            key);
    if (given[parameter])
        return fail_with(err, PT_BAD_ARGUMENT, "%s is given twice", parameter_names[parameter]);
    given[parameter] = true;
    return parse_value(parameter, text_trim(setting), out, err);
}

pt_status mesh_settings_parse(const char *settings, mesh_format format, mesh_options *out,
                              pt_error *err) {
    char *copy = strdup(settings);
    if (!copy) return fail_no_memory(err);
    bool given[PARAMETER_COUNT] = {0};
    pt_status status = PT_OK;
    for (char *rest = copy; rest && !status;)
        status = parse_setting(strsep(&rest, ","), given, out, err);
    free(copy);
    if (out->up == MESH_UP_Y && format != MESH_COLLADA && format != MESH_FBX)
        out->up = MESH_UP_AS_FILE;
    if (out->sides == MESH_TWO_SIDES && format != MESH_GLTF) out->sides = MESH_SIDES_AS_MATERIAL;
    return status;
}

const char *mesh_settings_format(const mesh_options *options, arena *storage) {
    pt_error text = {0};
    if (options->max_cells) fail_more(&text, ",cells=%u", options->max_cells);
    if (options->is_unlit) fail_more(&text, ",light=0");
    if (options->sides) fail_more(&text, ",sides=%d", (int)options->sides);
    if (options->up) fail_more(&text, ",up=%s", axis_names[options->up]);
    if (text.message[0]) text.message[0] = ':';
    return arena_copy_text(storage, text.message);
}

const char *mesh_settings_reset(mesh_options *options, const char *key, uint32_t *value) {
    const mesh_options old = *options;
    const mesh_parameter parameter = find_parameter(key);
    if (parameter == CELLS) options->max_cells = 0, *value = old.max_cells;
    if (parameter == LIGHT) options->is_unlit = false, *value = !old.is_unlit;
    if (parameter == SIDES)
        options->sides = MESH_SIDES_AS_MATERIAL, *value = old.sides ? old.sides : MESH_TWO_SIDES;
    return parameter < UP ? parameter_names[parameter] : NULL;
}
