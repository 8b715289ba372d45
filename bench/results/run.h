// run.json: what was asked for, of which build, on which machine.
#pragma once

#include <jansson.h>
#include <portaltile.h>

enum { RESULTS_FORMAT = 1 };

typedef struct run_option {
    const char *name;  // Without dashes: "variant". A repeatable option may come several times.
    const char *value; // As the command line takes it: "combined,nested". NULL for a switch.
} run_option;

typedef struct run_request {
    const char *command;          // "compare", "run" or "verify".
    const char *const *arguments; // What followed the command, as typed. Ends with NULL.
    // The scenes of all shards, in order, as the command line takes them.
    const char *const *scenes;
    const char *const *scene_names; // As the rows spell them. May be NULL.
    size_t scene_count;
    json_t *inputs; // The files that they come from, as inputs_describe lists them, or NULL.
    // Every option that shapes the rows, defaults included, so not --out, --shard, --resume or
    // --overwrite. A run is resumed, and shards are merged, only if these and `scenes` are equal.
    const run_option *options;
    size_t option_count;
    uint32_t shard, shard_count; // From 1. 0 of 0 is a whole run.
    json_t *other_build;         // What the build of --against says about itself, or NULL.
    pt_topology topology;
    double cpu_quota;            // In CPUs; 0 if there is none.
    const char *const *warnings; // About the build and the machine, one line each.
    size_t warning_count;
} run_request;

// The document for a run that starts now. The caller owns it. NULL if memory runs out.
json_t *run_describe(const run_request *request);

// A text at the top of the document, such as "run_id", "date", "commit" or "machine"; else "".
const char *run_text(const json_t *run, const char *key);

// An item of a list of texts, such as "command" or "warnings"; "" past its end.
const char *run_word(const json_t *run, const char *key, size_t index);

bool run_is_complete(const json_t *run);

// The first thing that keeps two documents from describing one run by one build, or false.
bool runs_differ(const json_t *a, const json_t *b, pt_error *difference);

bool requests_differ(const json_t *a, const json_t *b, pt_error *difference); // By any builds.

// Whether version 0.1.0 wrote it. After an upgrade, only a later build can finish such a run.
bool run_predates_file_list(const json_t *run);

// Makes it a run of the newer document's build, with a warning. False if memory runs out.
bool run_change_build(json_t *run, const json_t *newer);

// The first input file that both documents list with different values under `hash_key`, or NULL.
// "hash" is of the file's bytes. "loaded", which only shards have, is of its scenes.
const char *runs_changed_input(const json_t *a, const json_t *b, const char *hash_key);

// Refuses a format that is newer than this program.
pt_status run_read(const char *path, json_t **out, pt_error *err);

// The first value of an option, or "".
const char *run_option_value(const json_t *run, const char *name);

typedef struct run_shard {
    uint32_t number, count; // 1 of 1 for a whole run.
} run_shard;

run_shard run_shard_of(const json_t *run);

// Adds a line to the warnings, unless it is there. False if memory runs out.
bool run_add_warning(json_t *run, const char *warning);
bool run_add_warnings_of(json_t *run, const json_t *other);
