// Seeded synthetic scenes, named like "maze" or "maze:rooms=400,seed=3".
#pragma once

#include "scenes/builder/builder.h"

enum { GENERATOR_MAX_PARAMETERS = 12 };

// Every parameter is a whole number; shares are in percent.
typedef struct generator_parameter {
    const char *name;
    uint32_t default_value, min, max;
    const char *help;
} generator_parameter;

typedef struct site site;

typedef struct generator {
    const char *name, *summary;
    // Ends at the first entry without a name. `seed` and `shuffle` are not listed here: read a
    // generator's parameters with generator_parameter_at.
    generator_parameter own_parameters[GENERATOR_MAX_PARAMETERS];
    pt_status (*build)(site *site, pt_error *err);
} generator;

// A generator and a value for each of its parameters, in the order of generator_parameter_at.
typedef struct generator_request {
    const generator *generator;
    uint32_t values[GENERATOR_MAX_PARAMETERS];
} generator_request;

uint32_t generator_count(void);
const generator *generator_at(uint32_t index); // NULL past the end.

// The generator that `text` names before its colon, if it has one. NULL if there is none.
const generator *generator_find(const char *text);

// Its own parameters, then `seed` and `shuffle`. NULL past the end.
const generator_parameter *generator_parameter_at(const generator *source, uint32_t index);

// Reads "name" or "name:key=value,...". Messages do not repeat `text`.
pt_status generator_parse(const char *text, generator_request *out, pt_error *err);

// The value of a parameter that the generator has.
uint32_t generator_value(const generator_request *request, const char *name);

// The name with its non-default parameters sorted. The caller frees it; NULL if out of memory.
char *generator_canonical_name(const generator_request *request);

// Fills an empty builder. Refuses at once a combination of values that is past a limit.
pt_status generator_build(const generator_request *request, scene_builder *builder, pt_error *err);
