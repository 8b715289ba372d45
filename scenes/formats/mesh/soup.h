// Places every triangle of a model in the scene's soup, with its colour, mapping and light.
#pragma once

#include "scenes/formats/mesh/surfaces.h"

typedef struct soup_summary {
    uint64_t added, see_through, without_area; // Triangles.
    pt_vec3 low, high;                         // Around those added.
} soup_summary;

pt_status soup_add_model(const mesh_model *model, const mesh_surface *surfaces,
                         const mesh_options *options, scene_builder *builder, soup_summary *out,
                         pt_error *err);
