// Decodes a model's images, several at a time.
#pragma once

#include "scenes/base/image.h"
#include "scenes/formats/mesh/model.h"

typedef struct decoded_image {
    image picture; // Without pixels if it failed.
    pt_status status;
    pt_error failure;
} decoded_image;

// Fills one zeroed item of `out` for each of the model's images. One that cannot be decoded is no
// failure of the whole. The caller frees the pixels, after a failure too.
pt_status images_decode(const mesh_model *model, decoded_image *out, pt_error *err);

// Halves the image, in place, until neither side is longer than given.
void image_shrink_to(image *picture, uint32_t max_width, uint32_t max_height);
