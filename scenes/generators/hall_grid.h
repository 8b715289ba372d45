// The setting that the generators of single features share: square halls on a lattice, each joined
// to its neighbours, and a walk around the ring of eight halls in its middle.
#pragma once

#include "scenes/generators/chamber.h"

enum { HALL_PITCH = 11, HALL_HALF_WIDTH = 5, HALL_HEIGHT = 4, RING_HALLS = 8, FRAMES_PER_HALL = 8 };

#define PASSAGE_HALF_WIDTH 1.25
#define PASSAGE_HEIGHT 3.25
#define FLANK_OFFSET 3.0 // From a doorway's middle to that of the wall beside it.

#define HALL_GRID_SIDE_PARAMETER(max)                                                              \
    { "side", 5, 3, max, "halls along each side" }

typedef struct passage {
    uint32_t index; // From 0, without gaps.
    heading along;  // EAST or NORTH.
    pt_vec3 centre; // On the floor.
    bool is_window; // Beside a doorway, and off the floor.
    int walk_frame; // The frame whose camera stands in it; negative if the walk stays out.
} passage;

typedef struct hall_grid hall_grid;
struct hall_grid {
    site *place;
    uint32_t side;
    bool has_windows;
    // All optional. `fit_hall` may change a hall before it is built, and `fit_passage` the opening
    // at one end of a passage; that is called once for each of the two cells which list it.
    void (*fit_hall)(const hall_grid *halls, chamber *hall);
    void (*fit_passage)(const passage *way, opening *gap);
    void *context;
};

// Adds the cells, still empty. Hall h is cell h.
hall_grid hall_grid_create(site *place);
hall_grid hall_grid_create_with_windows(site *place);
void hall_grid_build(const hall_grid *halls);

pt_vec3 hall_grid_centre(const hall_grid *halls, uint32_t hall);
heading hall_grid_exit(const hall_grid *halls, uint32_t hall); // EAST if the walk stays out.
uint32_t hall_grid_passage_count(const hall_grid *halls);
passage hall_grid_passage(const hall_grid *halls, uint32_t index);

pt_camera hall_grid_camera(const hall_grid *halls, uint32_t frame);
void hall_grid_add_walk(const hall_grid *halls); // For scenes in which only the camera moves.

// The pieces of the above, for halls that stand elsewhere.

enum { HALL_PILLARS = 4 };
chamber hall_create(const site *place, uint32_t cell, pt_vec3 centre);
box hall_pillar(pt_vec3 centre, uint32_t index);
void hall_add_pillars(site *place, const chamber *hall);
chamber passage_create(const site *place, uint32_t cell, pt_vec3 centre, heading along);

typedef struct hall_crossing {
    pt_vec3 centre;
    heading entrance, exit; // Walls.
} hall_crossing;

// Starts in the middle of the entrance's passage, and wanders to the exit, looking about.
pt_camera hall_camera(const site *place, const hall_crossing *crossing, uint32_t frame);
