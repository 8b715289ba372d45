// The small picture of a scene that the page shows.
#pragma once

#include "scenes/model/scene.h"

// Draws a frame of the scene and stores it in the result folder. Leaves the scene in any pose.
pt_status thumbnail_save(const char *folder_path, scene *shown, pt_renderer *renderer,
                         pt_error *err);
