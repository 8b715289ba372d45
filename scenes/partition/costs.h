// What the parts of a frame cost, in microseconds of one thread at 1920x1080. They choose the
// splits and their number, and never change the picture. docs/cells.md says how to fit them.
#pragma once

// A detail that no wall hides, in any direction from the eye.
static const double DETAIL_COST = 0.0004;

// A surface that would fill every view, as a detail and not as a wall or hidden behind one.
static const double LAYER_COST = 250;

// Having any details in view, which a frame of walls alone is spared.
static const double DETAIL_PASS_COST = 300;

// A cell that can be seen from the eye, and each of its faces.
static const double CELL_COST = 10;
static const double FACE_COST = 0.35;

// A visit to a cell, through one chain of portals in one tile.
static const double VISIT_COST = 0.2;

// A cut must promise to save this much, or the soup stays one cell. Smaller promises are within the
// error of these costs.
static const double MIN_SAVING = 140;
