#include "tests/scenes/formats/mesh/fixture.h"

#include "scenes/base/png.h"
#include "scenes/vector.h"

static scene *loaded;

void write_text(const char *path, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    scratch_write(path, text);
    free(text);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    pt_error err;
    assert_succeeded(file_write(path, bytes, size, &err), &err);
}

void write_quarters(const char *path, const uint32_t colors[4]) {
    enum { SIDE = 16 };
    uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = colors[2 * (i / SIDE >= SIDE / 2) + (i % SIDE >= SIDE / 2)];
    scratch_write(path, "");
    pt_error err;
    assert_succeeded(image_write_png(path, pixels, (pt_size){SIDE, SIDE}, 0, &err), &err);
}

void write_test_image(const char *path) {
    write_quarters(path, (uint32_t[]){RED, GREEN, BLUE, WHITE});
}

const scene *load(const char *argument) {
    scene_destroy(loaded);
    pt_error err;
    assert_succeeded(pt_scene_open(argument, NULL, &loaded, &err), &err);
    return loaded;
}

void assert_load_fails(const char *argument, const char *part_of_message) {
    scene *none;
    pt_error err;
    assert_refused(pt_scene_open(argument, NULL, &none, &err), &err, part_of_message);
}

int mesh_leave(void **state) {
    scene_destroy(loaded);
    loaded = NULL;
    return scratch_leave(state);
}

static uint32_t seen_by(pt_camera camera) {
    enum { SIDE = 16 };
    uint32_t pixels[SIDE * SIDE];
    pt_renderer *renderer;
    pt_error err;
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1, .binding = PT_BIND_NONE},
                                        &renderer, &err),
                     &err);
    const pt_frame frame = {.world = loaded->world,
                            .camera = camera,
                            .target = {.pixels = pixels, .size = {SIDE, SIDE}}};
    assert_succeeded(pt_render(renderer, &frame, &err), &err);
    pt_renderer_destroy(renderer);
    return pixels[SIDE * SIDE / 2 + SIDE / 2];
}

uint32_t seen_at(double x, double y) {
    return seen_by((pt_camera){.position = {x, -1, y}, .yaw = 90, .fov = 1});
}

uint32_t seen_from_behind(double x, double y) {
    return seen_by((pt_camera){.position = {x, 1, y}, .yaw = -90, .fov = 1});
}

void assert_one_warning(const scene *source, const char *part_of_message) {
    assert_int_equal(source->warning_count, 1);
    if (!strstr(source->warnings[0], part_of_message))
        fail_msg("\"%s\" lacks \"%s\"", source->warnings[0], part_of_message);
}

void assert_left_out(const scene *source, const char *line) {
    for (uint32_t i = 0; i < source->left_out_count; i++)
        if (strcmp(source->left_out[i], line) == 0) return;
    fail_msg("\"%s\" is not among what was left out", line);
}

void assert_near(pt_vec3 found, pt_vec3 expected) {
    if (vec3_distance(found, expected) > 1e-5)
        fail_msg("%.12g,%.12g,%.12g is not %.12g,%.12g,%.12g", found.x, found.y, found.z,
                 expected.x, expected.y, expected.z);
}
