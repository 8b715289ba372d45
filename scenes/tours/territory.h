// The cells that a tour may use, and the ways through them.
#pragma once

#include "scenes/base/array.h"
#include "scenes/tours/survey.h"

// 64 frames cannot cover more, and the bound keeps the tours of huge worlds quick.
enum { TERRITORY_MAX_CELLS = 1 << 16 };

enum { TERRITORY_START_BONUS = 3 };

#define TERRITORY_NO_CELL UINT32_MAX

typedef struct territory {
    survey *land;
    double eye_height; // 0 for a flight.
    uint32_t *cells;   // The nearest to the start come first.
    uint32_t cell_count;
    // For searches.
    uint32_t search;
    uint32_t *queue;
    struct territory_mark *marks;
} territory;

typedef ARRAY(spot) route;

// The connected part of the world with the most cells, where those of the part that holds `start`
// count TERRITORY_START_BONUS times. `start` may be TERRITORY_NO_CELL. False if out of memory.
bool territory_create(territory *out, survey *land, uint32_t start, double eye_height);
void territory_free(territory *area);

// The middles of the cells and of the openings on the way, in turn, and then `to`. Each can be
// reached from the one before in a straight line. Empty if there is no way; false if out of memory.
bool territory_route(territory *area, uint32_t from, spot to, route *out);

// From worst to best.
typedef enum stance {
    STANCE_CROWDED,  // In an object or a sprite.
    STANCE_NONE,     // Off the floor, as where the ceiling is too low.
    STANCE_SQUEEZED, // Against a wall.
    STANCE_FREE,
} stance;

// Moves a spot up or down to eye height, unless the result is STANCE_NONE.
stance territory_stand(const territory *area, spot *at);
