// Draws one frame of any scene's path, and prints it as a PPM image.
//
//   cc render_level.c $(pkg-config --cflags --libs portalscenes) -o render_level
//   ./render_level freedoom2.wad:MAP01 20 > level.ppm
#include <portalscenes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360 };

static uint32_t pixels[HEIGHT * WIDTH];

static pt_status draw(pt_scene *scene, uint32_t frame_number, pt_error *err) {
    const pt_scene_info info = pt_scene_describe(scene);
    for (uint32_t i = 0; i < info.warning_count; i++)
        fprintf(stderr, "warning: %s\n", info.warnings[i]);

    const pt_frame frame = {.world = pt_scene_world(scene),
                            .camera = pt_scene_camera(scene, frame_number),
                            .target = {.pixels = pixels, .size = {WIDTH, HEIGHT}}};
    pt_renderer *renderer = NULL;
    pt_status status = pt_scene_pose(scene, frame_number, err); // Its doors and moving objects.
    if (status == PT_OK) status = pt_renderer_create(NULL, &renderer, err);
    if (status == PT_OK) status = pt_render(renderer, &frame, err);
    pt_renderer_destroy(renderer);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) return fprintf(stderr, "usage: render_level SCENE [FRAME]\n"), 2;
    const uint32_t frame_number = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;

    pt_error err;
    pt_scene *scene;
    pt_status status = pt_scene_open(argv[1], NULL, &scene, &err);
    if (status == PT_OK) status = draw(scene, frame_number, &err);
    pt_scene_destroy(scene);
    if (status != PT_OK) return fprintf(stderr, "%s\n", err.message), 1;

    printf("P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int shift = 16; shift >= 0; shift -= 8) putchar((uint8_t)(pixels[i] >> shift));
    return 0;
}
