#include "scenes/catalog/sweep.h"

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"

#include <stdio.h>
#include <string.h>

enum { MAX_AXES = 12 };

// One swept parameter, and the text of the argument that leads up to its value.
typedef struct axis {
    const char *before, *key;
    ARRAY(uint32_t) values;
    size_t current;
} axis;

typedef struct sweep {
    axis axes[MAX_AXES];
    size_t axis_count;
    const char *after; // The rest of the argument.
    arena texts;
} sweep;

static pt_status parse_value(char *text, uint64_t *out, pt_error *err) {
    text = text_trim(text);
    if (number_parse_whole(text, out) && *out <= UINT32_MAX) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "\"%.40s\" is not a whole number from 0 to %u", text,
                     UINT32_MAX);
}

// A range doubles from its start and always includes its end.
static pt_status add_values(axis *swept, char *item, pt_error *err) {
    char *dots = strstr(item, "..");
    if (dots) *dots = '\0';
    uint64_t first, last;
    if (parse_value(item, &first, err) || parse_value(dots ? dots + 2 : item, &last, err))
        return PT_BAD_ARGUMENT;
    if (first > last) return fail_with(err, PT_BAD_ARGUMENT, "a range must run upwards");
    for (uint64_t value = first; value < last; value = value ? value * 2 : 1)
        if (!array_push(&swept->values, (uint32_t)value)) return fail_no_memory(err);
    return array_push(&swept->values, (uint32_t)last) ? PT_OK : fail_no_memory(err);
}

// `key` and `value` point into the argument, which goes on at `end`.
static pt_status add_axis(sweep *all, const char *key, const char *value, const char *end,
                          pt_error *err) {
    if (all->axis_count == MAX_AXES) return fail_with(err, PT_BAD_ARGUMENT, "too many parameters");
    axis *swept = &all->axes[all->axis_count++];
    char *name = arena_format(&all->texts, "%.*s", (int)(value - 1 - key), key);
    char *list = arena_format(&all->texts, "%.*s", (int)(end - value), value);
    swept->before = arena_format(&all->texts, "%.*s", (int)(value - all->after), all->after);
    if (!name || !list || !swept->before) return fail_no_memory(err);
    swept->key = text_trim(name);
    all->after = end;
    pt_status status = PT_OK;
    while (list && !status) status = add_values(swept, strsep(&list, "/"), err);
    return status ? fail_at(err, status, "%.40s", swept->key) : PT_OK;
}

static pt_status find_axes(sweep *all, const char *settings, pt_error *err) {
    pt_status status = PT_OK;
    for (const char *key = settings, *end = key; *end && !status; key = end + 1) {
        end = strchrnul(key, ',');
        const char *equals = memchr(key, '=', (size_t)(end - key));
        const size_t length = equals ? (size_t)(end - equals) : 0;
        if (equals && (memchr(equals, '/', length) || memmem(equals, length, "..", 2)))
            status = add_axis(all, key, equals + 1, end, err);
    }
    return status;
}

static pt_status visit_current(const sweep *all, sweep_visitor *visit, void *context,
                               pt_error *err) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return fail_no_memory(err);
    for (const axis *swept = all->axes; swept < all->axes + all->axis_count; swept++)
        (void)fprintf(stream, "%s%u", swept->before, swept->values.items[swept->current]);
    const bool failed = fputs(all->after, stream) < 0 || ferror(stream);
    const pt_status status = fclose(stream) || failed || !text
                                 ? fail_no_memory(err)
                                 : visit(text, all->axes[0].key, context, err);
    free(text);
    return status;
}

static bool advance(sweep *all) {
    for (axis *swept = all->axes; swept < all->axes + all->axis_count; swept++) {
        if (++swept->current < swept->values.count) return true;
        swept->current = 0;
    }
    return false;
}

pt_status sweep_expand(const char *settings, sweep_visitor *visit, void *context, pt_error *err) {
    sweep all = {.after = settings};
    pt_status status = find_axes(&all, settings, err);
    for (bool has_more = true; has_more && !status; has_more = advance(&all))
        status = visit_current(&all, visit, context, err);
    for (size_t i = 0; i < all.axis_count; i++) array_free(&all.axes[i].values);
    arena_free(&all.texts);
    return status;
}
