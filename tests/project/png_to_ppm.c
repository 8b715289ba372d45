// Prints a PNG file as a binary PPM image.
#include "scenes/base/files.h"
#include "scenes/base/image.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    file_contents file;
    image picture;
    if (argc != 2 || file_read(argv[1], SIZE_MAX, &file, NULL) ||
        image_decode(file.bytes, file.size, PT_MAX_FRAME_SIDE, &picture, NULL))
        return 1;
    printf("P6 %u %u 255\n", picture.width, picture.height);
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        for (int shift = 16; shift >= 0; shift -= 8) putchar((uint8_t)(picture.pixels[i] >> shift));
    free(picture.pixels);
    free(file.bytes);
    return 0;
}
