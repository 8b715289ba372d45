#include "scenes/formats/mesh/images.h"

#include "scenes/base/failure.h"
#include "scenes/base/parallel.h"

#include <stdatomic.h>

enum { MAX_DECODED_SIDE = 2 * PT_MAX_TEXTURE_SIDE };

typedef struct decoding {
    const mesh_model *model;
    decoded_image *images;
    atomic_size_t texels;
} decoding;

static uint32_t mean_of_two(uint32_t a, uint32_t b) {
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

void image_shrink_to(image *picture, uint32_t max_width, uint32_t max_height) {
    while (picture->width > max_width || picture->height > max_height) {
        const size_t across = picture->width > max_width, down = picture->height > max_height;
        const size_t stride = picture->width;
        picture->width >>= across;
        picture->height >>= down;
        for (size_t y = 0; y < picture->height; y++)
            for (size_t x = 0; x < picture->width; x++) {
                const uint32_t *top = picture->pixels + (y << down) * stride + (x << across);
                const uint32_t *bottom = top + down * stride;
                picture->pixels[y * picture->width + x] = mean_of_two(
                    mean_of_two(top[0], top[across]), mean_of_two(bottom[0], bottom[across]));
            }
    }
}

static void decode_one(void *context, size_t index) {
    decoding *work = context;
    const model_image *source = &work->model->images.items[index];
    decoded_image *out = &work->images[index];
    if (work->texels > SCENE_MAX_TEXELS) return;
    if (source->path)
        out->status = image_read(source->path, MAX_DECODED_SIDE, &out->picture, &out->failure);
    else
        out->status = image_decode(source->bytes, source->size, MAX_DECODED_SIDE, &out->picture,
                                   &out->failure);
    image_shrink_to(&out->picture, PT_MAX_TEXTURE_SIDE, PT_MAX_TEXTURE_SIDE);
    work->texels += (size_t)out->picture.width * out->picture.height;
}

pt_status images_decode(const mesh_model *model, decoded_image *out, pt_error *err) {
    decoding work = {.model = model, .images = out};
    parallel_for(model->images.count, decode_one, &work);
    if (work.texels > SCENE_MAX_TEXELS)
        return fail_with(err, PT_BAD_ARGUMENT, "its images have more than %d texels together",
                         SCENE_MAX_TEXELS);
    for (size_t i = 0; i < model->images.count; i++)
        if (out[i].status == PT_NO_MEMORY) return fail_no_memory(err);
    return PT_OK;
}
