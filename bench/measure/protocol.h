// What two builds tell each other, as JSON. They may be years apart, so everything goes by name,
// members are only ever added, and unknown ones are ignored. docs/protocol.md is the contract.
#pragma once

#include "bench/measure/trial.h"

// Those that return JSON return NULL if memory runs out. Those that read it return false if it is
// malformed or memory runs out.

json_t *greeting_to_json(void);
bool greeting_has_variant(const json_t *greeting, const char *name, pt_draw draw);

// A file's name need not be UTF-8, so each byte of a word travels as the character of that number.
json_t *word_to_json(const char *word);
const char *word_from_json(const json_t *word, arena *storage); // NULL on failure.

json_t *frames_to_json(const workload *work);
// Fills a workload that has its source. `storage` owns the frames.
bool frames_from_json(const json_t *frames, workload *work, arena *storage);

// What trial_check found.
json_t *check_to_json(const measurement *checked);
bool check_from_json(json_t *check, uint32_t frame_count, measurement *checked);

// What trial_profile found.
json_t *workers_to_json(const measurement *profiled);
bool workers_from_json(const json_t *workers, measurement *profiled);

json_t *numbers_to_json(const double *numbers, size_t count);
bool numbers_from_json(const json_t *list, double *numbers, size_t count);

// Appends `item` and takes it over. If either is NULL, or memory runs out, *list becomes NULL.
void json_list_add(json_t **list, json_t *item);
