// A mesh that the host holds in memory, as a polygon soup.
#pragma once

#include "scenes/builder/builder.h"

#include <portalscenes.h>

// Fills an empty builder.
pt_status mesh_add_from_memory(const pt_mesh *mesh, scene_builder *builder, pt_error *err);
