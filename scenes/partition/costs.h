// What the parts of a frame cost, in microseconds of one thread at 1920x1080. They choose the
// splits and their number, and never change the picture. docs/meshes.md says how to fit them.
#pragma once

// A detail that no wall hides, in any direction from the eye. Raise it if dense furniture gets too
// few cells.
static const double DETAIL_COST = 0.0004;

// A surface that would fill every view, as a detail and not as a wall or hidden behind one. Raise
// it if there are too few cells where walls fill the view.
static const double LAYER_COST = 250;

// Having any details in view, which a frame of walls alone is spared. Raise it if a small model
// that is all walls gets too few cells.
static const double DETAIL_PASS_COST = 300;

// A cell that can be seen from the eye, and each of its faces. Raise the first if open halls get
// too many cells, and the second if finely divided walls do.
static const double CELL_COST = 10;
static const double FACE_COST = 0.35;

// A visit to a cell, through one chain of portals in one tile. Raise it if views through windows or
// along corridors make many visits.
static const double VISIT_COST = 0.2;

// A cut must promise to save this much, or the soup stays one cell. Smaller promises are within the
// error of these costs. Raise it if a model gets a few cells that are no faster than one.
static const double MIN_SAVING = 140;
