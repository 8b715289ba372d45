// Aisles along X, with a row of pillars between each two. Every gap in a row is a cell, so an
// aisle is entered through each of them.
#include "scenes/base/failure.h"
#include "scenes/generators/chamber.h"

#include <stdlib.h>

enum { PITCH = 2, AISLE_WIDTH = 5, ROW_PITCH = 6 };

typedef struct temple {
    site *place;
    uint32_t rows, gaps; // Gaps in each row.
} temple;

static box gap_box(uint32_t row, uint32_t gap) {
    const double x = PITCH * gap, y = ROW_PITCH * row;
    return (box){{x, y + AISLE_WIDTH, 0}, {x + 1.375, y + ROW_PITCH, 4}};
}

static uint32_t gap_cell(const temple *plan, uint32_t row, uint32_t gap) {
    return plan->rows + 1 + row * plan->gaps + gap;
}

static decor temple_decor(const temple *plan, uint32_t aisle) {
    return (decor){SURFACE_ASHLAR, SURFACE_TILES, SURFACE_COFFERS,
                   decor_choose(plan->place, 0, aisle).light};
}

static opening opening_to_gap(const temple *plan, heading wall, uint32_t row, uint32_t gap) {
    return (opening){.wall = wall,
                     .reach = gap_box(row, gap),
                     .kind = PT_PORTAL,
                     .target = gap_cell(plan, row, gap)};
}

static void build_aisle(const temple *plan, uint32_t aisle, opening *openings) {
    uint32_t count = 0;
    for (uint32_t gap = 0; gap < plan->gaps; gap++) {
        if (aisle < plan->rows) openings[count++] = opening_to_gap(plan, NORTH, aisle, gap);
        if (aisle > 0) openings[count++] = opening_to_gap(plan, SOUTH, aisle - 1, gap);
    }
    const double south = ROW_PITCH * aisle, east = gap_box(0, plan->gaps - 1).high.x;
    const chamber room = {.cell = aisle,
                          .bounds = {{0, south, 0}, {east, south + AISLE_WIDTH, 5}},
                          .decor = temple_decor(plan, aisle)};
    chamber_build_with(plan->place, &room, openings, count);
}

static void build_gap(const temple *plan, uint32_t row, uint32_t gap) {
    chamber room = {.cell = gap_cell(plan, row, gap),
                    .bounds = gap_box(row, gap),
                    .decor = temple_decor(plan, row)};
    room.decor.floor = SURFACE_FLAGSTONES;
    room.decor.ceiling = SURFACE_ASHLAR;
    chamber_open(&room, SOUTH, room.bounds, row);
    chamber_open(&room, NORTH, room.bounds, row + 1);
    chamber_build(plan->place, &room);
}

static pt_status build(site *place, pt_error *err) {
    const temple plan = {place, site_value(place, "rows"), site_value(place, "columns") + 1};
    opening *openings = calloc(plan.gaps, 2 * sizeof *openings);
    if (!openings) return fail_no_memory(err);
    site_add_cells(place, gap_cell(&plan, plan.rows, 0));
    for (uint32_t aisle = 0; aisle <= plan.rows; aisle++) build_aisle(&plan, aisle, openings);
    for (uint32_t row = 0; row < plan.rows; row++)
        for (uint32_t gap = 0; gap < plan.gaps; gap++) build_gap(&plan, row, gap);
    free(openings);
    site_start_tour(place, 1, 1);
    return PT_OK;
}

const generator pillars_generator = {
    "pillars",
    "aisles between rows of pillars: one cell through many portals",
    {{"columns", 16, 1, 256, "pillars in a row"}, {"rows", 4, 1, 256, "rows of pillars"}},
    build,
};
