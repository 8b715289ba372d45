// Turns a model's materials into the engine's. Those only repeat an image and cut it at alpha one
// half, so colour factors, cutoffs and wrap modes are baked into the texels.
#pragma once

#include "scenes/formats/mesh/images.h"

typedef struct mesh_surface {
    bool is_invisible, is_textured;
    uint32_t material; // The scene's. An untextured one does not serve faces with vertex colours.
    // Along an axis that does not repeat, the texture is the image followed by its mirror image.
    wrap_mode wrap[2];
    double half_texel[2]; // Of the image, in repeats.
} mesh_surface;

// Fills one zeroed item of `out` for each of the model's materials. False if out of memory.
bool surfaces_add(const mesh_model *model, const decoded_image *images, scene_builder *builder,
                  mesh_surface *out);

static inline double surface_uv(const model_material *material, int axis, const float uv[2]) {
    const double *row = material->uv_transform[axis];
    return row[0] * uv[0] + row[1] * uv[1] + row[2];
}

// From 0 to 1, rounded to 0 to 255. NaN gives 0.
static inline uint32_t channel_byte(double value) {
    return value > 0 ? (uint32_t)((value < 1 ? value : 1) * 255 + 0.50001) : 0;
}
