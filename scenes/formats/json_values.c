#include "scenes/formats/json_values.h"

#include "scenes/base/failure.h"

#include <math.h>
#include <string.h>

pt_status value_fail(const char *key, const char *expected, pt_error *err) {
    return fail_with(err, PT_BAD_ARGUMENT, "\"%.80s\" must be %s", key, expected);
}

pt_status value_find_key(const char *key, const char *const *keys, size_t *index, pt_error *err) {
    for (*index = 0; keys[*index]; ++*index)
        if (strcmp(key, keys[*index]) == 0) return PT_OK;
    fail_with(err, PT_BAD_ARGUMENT, "unknown key \"%.80s\"; expected %s", key, keys[0]);
    for (size_t i = 1; keys[i]; i++) fail_more(err, "%s%s", keys[i + 1] ? ", " : " or ", keys[i]);
    return PT_BAD_ARGUMENT;
}

pt_status value_check_keys(json_t *object, const char *const *keys, size_t required,
                           pt_error *err) {
    if (!json_is_object(object)) return fail_with(err, PT_BAD_ARGUMENT, "expected {...}");
    size_t index;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (value_find_key(json_object_iter_key(at), keys, &index, err)) return PT_BAD_ARGUMENT;
    for (size_t i = 0; i < required; i++)
        if (!json_object_get(object, keys[i]))
            return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is missing", keys[i]);
    return PT_OK;
}

pt_status value_number(const json_t *object, const char *key, double *out, pt_error *err) {
    const json_t *value = json_object_get(object, key);
    if (!value) return PT_OK;
    *out = json_number_value(value);
    return json_is_number(value) ? PT_OK : value_fail(key, "a number", err);
}

pt_status value_flag(const json_t *object, const char *key, bool *out, pt_error *err) {
    const json_t *value = json_object_get(object, key);
    if (!value) return PT_OK;
    *out = json_is_true(value);
    return json_is_boolean(value) ? PT_OK : value_fail(key, "true or false", err);
}

pt_status value_text(const json_t *object, const char *key, const char **out, pt_error *err) {
    const json_t *value = json_object_get(object, key);
    if (!value) return PT_OK;
    *out = json_string_value(value);
    return *out ? PT_OK : value_fail(key, "a text in quotation marks", err);
}

static bool read_numbers(const json_t *list, double *out, size_t count) {
    if (json_array_size(list) != count) return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(list, i);
        if (!json_is_number(value)) return false;
        out[i] = json_number_value(value);
    }
    return true;
}

static bool read_point(const json_t *list, pt_vec3 *out) {
    double numbers[3];
    if (!read_numbers(list, numbers, 3)) return false;
    *out = (pt_vec3){numbers[0], numbers[1], numbers[2]};
    return true;
}

pt_status value_point(const json_t *object, const char *key, pt_vec3 *out, pt_error *err) {
    const json_t *value = json_object_get(object, key);
    return !value || read_point(value, out) ? PT_OK : value_fail(key, "three numbers", err);
}

pt_status value_transform(const json_t *object, const char *key, pt_transform *out, pt_error *err) {
    const json_t *rows = json_object_get(object, key);
    return rows ? value_as_transform(rows, key, out, err) : PT_OK;
}

pt_status value_as_transform(const json_t *rows, const char *key, pt_transform *out,
                             pt_error *err) {
    bool is_valid = json_array_size(rows) == 3;
    for (size_t i = 0; i < 3 && is_valid; i++)
        is_valid = read_numbers(json_array_get(rows, i), out->rows[i], 4);
    return is_valid ? PT_OK : value_fail(key, "three rows of four numbers", err);
}

pt_status value_color(const json_t *object, const char *key, uint32_t *out, pt_error *err) {
    const json_t *value = json_object_get(object, key);
    if (!value) return PT_OK;
    double channels[3];
    bool is_valid = read_numbers(value, channels, 3);
    *out = 0xff;
    for (size_t i = 0; i < 3 && is_valid; i++) {
        is_valid = channels[i] >= 0 && channels[i] <= 255 && channels[i] == floor(channels[i]);
        if (is_valid) *out = *out << 8 | (uint32_t)channels[i];
    }
    return is_valid ? PT_OK : value_fail(key, "three whole numbers from 0 to 255", err);
}

pt_status value_light(const json_t *object, float *out, pt_error *err) {
    double light = *out;
    if (value_number(object, "light", &light, err) || light < 0 || light > 1)
        return value_fail("light", "a number from 0 to 1", err);
    *out = (float)light;
    return PT_OK;
}

pt_status value_mapping(const json_t *object, pt_mapping *out, pt_error *err) {
    const json_t *u = json_object_get(object, "u"), *v = json_object_get(object, "v");
    if (!u && !v) return PT_OK;
    if (!u || !v) return fail_with(err, PT_BAD_ARGUMENT, "give both \"u\" and \"v\", or neither");
    if (!read_numbers(u, out->u, 4)) return value_fail("u", "four numbers", err);
    return read_numbers(v, out->v, 4) ? PT_OK : value_fail("v", "four numbers", err);
}

pt_status value_points(const json_t *object, pt_vec3 out[PT_MAX_POINTS_PER_POLYGON],
                       uint32_t *count, pt_error *err) {
    const json_t *points = json_object_get(object, "points");
    const size_t size = json_array_size(points);
    if (size < 3 || size > PT_MAX_POINTS_PER_POLYGON)
        return fail_with(err, PT_BAD_ARGUMENT, "\"points\" must be a list of 3 to %d points",
                         PT_MAX_POINTS_PER_POLYGON);
    for (size_t i = 0; i < size; i++)
        if (!read_point(json_array_get(points, i), &out[i]))
            return fail_with(err, PT_BAD_ARGUMENT, "point %zu must be three numbers", i);
    *count = (uint32_t)size;
    return PT_OK;
}
