// The paragraphs of the answer. Each writes whole lines, or nothing if the run has nothing to say.
#pragma once

#include "bench/report/standings.h"

#include <stdio.h>

// The answer stays short. The tables have the settings beyond these.
enum { MAX_ANSWERED_SETTINGS = 8 };

// From the paired rounds of `compare`.
void write_speed_answer(FILE *out, const results *run, const standing_list *standings);

// These return false if memory runs out.
bool write_picture_answer(FILE *out, const results *run);
bool write_time_answer(FILE *out, const results *run);
bool write_peer_answer(FILE *out, const results *run);

// What goes before item `index` of a list of `count`: "", ", " or " and ".
static inline const char *list_joint(size_t index, size_t count) {
    if (index == 0) return "";
    return index + 1 == count ? " and " : ", ";
}
