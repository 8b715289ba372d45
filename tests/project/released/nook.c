#include "scenes/generators/chamber.h"

static pt_status build(site *place, pt_error *err) {
    (void)err;
    const box hall = {{0, 0, 0}, {8, 8, 4}};
    const box nook = {{8, 3, 0}, {8 + site_value(place, "depth"), 5, 2.5}};
    chamber rooms[] = {{.cell = 0, .bounds = hall, .decor = decor_choose(place, 0, 0)},
                       {.cell = 1, .bounds = nook, .decor = decor_choose(place, 1, 1)}};
    chamber_open(&rooms[0], EAST, nook, 1);
    chamber_open(&rooms[1], WEST, hall, 0);
    site_add_cells(place, 2);
    for (int i = 0; i < 2; i++) chamber_build(place, &rooms[i]);
    site_start_tour(place, 4, 4);
    return PT_OK;
}

const generator nook_generator = {
    "nook", "a hall with a nook", {{"depth", 3, 1, 100, "metres to the nook's end"}}, build};
