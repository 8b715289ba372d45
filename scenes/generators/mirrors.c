#include "scenes/generators/hall_grid.h"

typedef enum arrangement { TAKING_TURNS, ONE_WALL, TWO_WALLS, FACING_WALLS } arrangement;

// One on each side of the wall's middle, where a doorway may be.
static void hang_mirrors(const hall_grid *halls, chamber *hall, heading wall) {
    const pt_vec3 along = heading_vector((wall + 1) % HEADING_COUNT);
    for (int flank = -1; flank <= 1; flank += 2) {
        const pt_vec3 middle =
            vec3_add_scaled(hall_grid_centre(halls, hall->cell), along, flank * FLANK_OFFSET);
        box glass = box_around(middle, 1.5, 1.5, 3.5);
        glass.low.z = 0.25;
        chamber_open(hall, wall, glass, 0)->kind = PT_MIRROR;
    }
}

static void fit_hall(const hall_grid *halls, chamber *hall) {
    arrangement chosen = site_value(halls->place, "mirrors");
    if (chosen == TAKING_TURNS) chosen = ONE_WALL + hall->cell / 2 % 3;
    const heading ahead = hall_grid_exit(halls, hall->cell);
    hang_mirrors(halls, hall, ahead);
    if (chosen != ONE_WALL)
        hang_mirrors(halls, hall, (ahead + (chosen == TWO_WALLS ? 1 : 2)) % HEADING_COUNT);
}

static pt_status build(site *place, pt_error *err) {
    (void)err;
    hall_grid halls = hall_grid_create(place);
    halls.fit_hall = fit_hall;
    hall_grid_build(&halls);
    hall_grid_add_walk(&halls);
    return PT_OK;
}

const generator mirrors_generator = {
    "mirrors",
    "halls with mirrors on one wall, on two, and facing each other",
    {HALL_GRID_SIDE_PARAMETER(256),
     {"mirrors", TAKING_TURNS, TAKING_TURNS, FACING_WALLS,
      "1: on one wall; 2: on two at a corner; 3: facing; 0: the halls take turns"}},
    build,
};
