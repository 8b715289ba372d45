#include "scenes/generators/generators.h"

#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/generators/site.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GENERATOR_ADDRESS(name) &name##_generator,
static const generator *const generators[] = {FOR_EACH_GENERATOR(GENERATOR_ADDRESS)};

static const generator_parameter common_parameters[] = {
    {"seed", 1, 0, UINT32_MAX, "chooses the layout, the surfaces and the path"},
    {"shuffle", 0, 0, UINT32_MAX, "if not 0, seeds a random order for each cell's polygons"},
};

uint32_t generator_count(void) { return sizeof generators / sizeof(const generator *); }

const generator *generator_at(uint32_t index) {
    return index < generator_count() ? generators[index] : NULL;
}

const generator *generator_find(const char *text) {
    const size_t length = strcspn(text, ":");
    for (uint32_t i = 0; i < generator_count(); i++) {
        const char *name = generators[i]->name;
        if (strlen(name) == length && strncasecmp(name, text, length) == 0) return generators[i];
    }
    return NULL;
}

const generator_parameter *generator_parameter_at(const generator *source, uint32_t index) {
    uint32_t own = 0;
    while (source->own_parameters[own].name) own++;
    if (index < own) return &source->own_parameters[index];
    const size_t common = sizeof common_parameters / sizeof *common_parameters;
    return index - own < common ? &common_parameters[index - own] : NULL;
}

// Negative if the generator has no such parameter.
static int find_parameter(const generator *source, const char *name) {
    const generator_parameter *parameter;
    for (uint32_t i = 0; (parameter = generator_parameter_at(source, i)); i++)
        if (strcasecmp(parameter->name, name) == 0) return (int)i;
    return -1;
}

uint32_t generator_value(const generator_request *request, const char *name) {
    const int index = find_parameter(request->generator, name);
    assert(index >= 0);
    return request->values[index];
}

static pt_status refuse_parameter(const generator *source, const char *name, pt_error *err) {
    char known[256] = "";
    const generator_parameter *parameter;
    for (uint32_t i = 0; (parameter = generator_parameter_at(source, i)); i++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", parameter->name);
    }
    return fail_with(err, PT_BAD_ARGUMENT, "unknown parameter \"%.60s\"; %s takes %s", name,
                     source->name, known);
}

static pt_status parse_setting(char *setting, generator_request *request, bool *given,
                               pt_error *err) {
    const char *name = text_trim(strsep(&setting, "="));
    if (!setting && !*name) return PT_OK;
    if (!setting)
        return fail_with(err, PT_BAD_ARGUMENT, "expected name=value, not \"%.60s\"", name);
    const int index = find_parameter(request->generator, name);
    if (index < 0) return refuse_parameter(request->generator, name, err);

    const generator_parameter *parameter =
        generator_parameter_at(request->generator, (uint32_t)index);
    if (given[index]) return fail_with(err, PT_BAD_ARGUMENT, "%s is given twice", parameter->name);
    const char *text = text_trim(setting);
    uint64_t value;
    if (!number_parse_whole(text, &value) || value < parameter->min || value > parameter->max)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%s is \"%.60s\"; expected a whole number from %u to %u", parameter->name,
                         text, parameter->min, parameter->max);
    given[index] = true;
    request->values[index] = (uint32_t)value;
    return PT_OK;
}

pt_status generator_parse(const char *text, generator_request *out, pt_error *err) {
    *out = (generator_request){.generator = generator_find(text)};
    if (!out->generator)
        return fail_with(err, PT_BAD_ARGUMENT, "no such generator; `portalbench list` shows them");
    const generator_parameter *parameter;
    for (uint32_t i = 0; (parameter = generator_parameter_at(out->generator, i)); i++)
        out->values[i] = parameter->default_value;

    const char *colon = strchr(text, ':');
    if (!colon) return PT_OK;
    char *settings = strdup(colon + 1);
    if (!settings) return fail_no_memory(err);
    bool given[GENERATOR_MAX_PARAMETERS] = {0};
    pt_status status = PT_OK;
    for (char *rest = settings; rest && status == PT_OK;)
        status = parse_setting(strsep(&rest, ","), out, given, err);
    free(settings);
    return status;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *generator_canonical_name(const generator_request *request) {
    const char *changed[GENERATOR_MAX_PARAMETERS];
    size_t count = 0;
    const generator_parameter *parameter;
    for (uint32_t i = 0; (parameter = generator_parameter_at(request->generator, i)); i++)
        if (request->values[i] != parameter->default_value) changed[count++] = parameter->name;
    qsort((void *)changed, count, sizeof *changed, compare_names);

    char *name = NULL;
    size_t size;
    FILE *stream = open_memstream(&name, &size);
    if (!stream) return NULL;
    fputs(request->generator->name, stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%c%s=%u", i ? ',' : ':', changed[i], generator_value(request, changed[i]));
    if (fclose(stream) == 0) return name;
    free(name);
    return NULL;
}

pt_status generator_build(const generator_request *request, scene_builder *builder, pt_error *err) {
    site place = {.request = request, .builder = builder, .seed = generator_value(request, "seed")};
    const uint32_t shuffle = generator_value(request, "shuffle");
    if (shuffle) scene_shuffle_polygons(builder, shuffle);
    const pt_status status = request->generator->build(&place, err);
    free(place.clouds);
    return status == PT_OK && place.out_of_memory ? fail_no_memory(err) : status;
}
