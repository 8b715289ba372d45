// A sample of the work in a soup's frames: lines from likely eyes to what would be drawn for them.
// A wall across a line saves that work.
#pragma once

#include "scenes/partition/occluders.h"

// Where a line runs into a side of an occluder that shows.
typedef struct crossing {
    float at; // From 0 at the eye to 1 at the line's end.
    uint32_t plane;
} crossing;

typedef struct sight_line {
    pt_vec3 end;
    uint32_t eye;
    float cost;         // Its share of the mean frame, in microseconds.
    pt_range crossings; // The nearest few, in order.
} sight_line;

typedef struct sight_lines {
    ARRAY(pt_vec3) eyes;     // None if the soup encloses no space.
    ARRAY(sight_line) lines; // By eye.
    ARRAY(crossing) crossings;
    double min_wall_area; // A smaller occluder costs more as a face than it saves.
    bool is_all_walls;    // Nearly every polygon is part of a larger occluder than that.
} sight_lines;

// False if out of memory. Free *out in either case.
bool sight_lines_sample(const partition_request *soup, const occluder_set *set, sight_lines *out);
void sight_lines_free(sight_lines *sample);
