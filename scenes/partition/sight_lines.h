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
    float view_share;   // Of all directions from all eyes, if it is there to count portals.
    pt_range crossings; // The nearest few, in order.
} sight_line;

typedef struct sight_lines {
    ARRAY(pt_vec3) eyes;     // None if the soup encloses no space.
    ARRAY(sight_line) lines; // By eye.
    ARRAY(crossing) crossings;
    double room_size;     // The span of a fairly large room.
    double min_wall_area; // A smaller occluder costs more as a face than it saves.
    bool is_all_walls;    // Nearly every polygon is part of a larger occluder than that.
} sight_lines;

// The part of a sight line that lies in a region.
typedef struct segment {
    uint32_t line, eye;
    float from, to;
} segment;

// Where a plane crosses a segment, if it does.
typedef struct segment_cut {
    bsp_side start;
    bool crosses;
    float at;
} segment_cut;

static inline segment_cut segment_cut_by(const sight_lines *sample, segment part,
                                         const bsp_plane *plane) {
    const double eye = height_above(plane, sample->eyes.items[part.eye]);
    const double rise = height_above(plane, sample->lines.items[part.line].end) - eye;
    const double first = eye + rise * part.from, last = eye + rise * part.to;
    const bool crosses = (first >= 0) != (last >= 0);
    return (segment_cut){first >= 0 ? BSP_FRONT : BSP_BACK, crosses,
                         crosses ? (float)(-eye / rise) : 0};
}

// False if out of memory. Free *out in either case.
bool sight_lines_sample(const partition_request *soup, const occluder_set *set, sight_lines *out);
void sight_lines_free(sight_lines *sample);
