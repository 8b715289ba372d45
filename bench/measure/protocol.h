// What two builds tell each other under `compare --against`, which starts each with
// --serve-compare. They may be years apart, so these rules hold for good:
//
// - Everything goes by name. No struct, enum value or column number crosses between them.
// - A member may be added. A reader ignores those that it does not know, and does without those
//   that were added later. None is removed or changes its meaning.
// - A contender is sent as options of `render`, which every release keeps working. Send a new
//   option only when the user asks for it, so that older builds refuse just those comparisons.
// - Counters have the names of their columns in summary.csv. One that the other build lacks is an
//   empty cell in its rows, and one that only it has is dropped.
// - image_hash stays XXH3-64 of each frame's rows, seeded with the hash of the frame before.
// - The test two_builds replays a conversation of the first version. Never edit it to pass.
//
// A message is a JSON object on one line of the server's standard input or output. All else goes
// to its standard error, whose last line is shown if it dies. The server speaks first:
//
//   portalbench_protocol  1; any other number is refused
//   build                 {version, commit, compiler, build_type, flags}: `against` in run.json
//   variants              [{name, draw}] for each combination that it has
//
// It then answers each `request` with one message, and exits after {"error": "one line"}.
//
//   load         Comes first, and once. Has `contenders`, each a command line as a list of words,
//                and `frames`, which replace the scene's path: [{position, yaw, pitch, roll, fov,
//                doors: [{door, open}], objects: [{object, rows}]}]. The answer is empty.
//   check        Has `verify`: whether to check the pictures against the reference. The answer has
//                scene_hash, default_tile and contenders: [{image_hash, counters, wrong_pixels,
//                wrong_colors, worst_frame}].
//   differences  Has `contender` and `path`, and writes the image of its worst frame there. The
//                answer is empty.
//   time         Has `contender`, `first` and `count`. The frame before those is drawn untimed.
//                The answer has `ms`, with a time for each.
//   profile      The answer has `contenders`, each a list of workers: [{traversal_seconds,
//                fill_seconds, waiting_seconds, tiles}].
//
// Contenders and frames count from 0, in the order of `load`. Hashes are 16 hexadecimal digits. A
// file name need not be UTF-8, so each byte of a word or a path is sent as U+0001 to U+00FF.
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
