#include "scenes/catalog/catalog.h"
#include "scenes/formats/json.h"
#include "scenes/generators/generators.h"
#include "tests/scratch.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 96, HEIGHT = 64 };

static pt_error err;

static scene *load(const char *argument) {
    scene *loaded;
    assert_succeeded(pt_scene_open(argument, NULL, &loaded, &err), &err);
    return loaded;
}

static void assert_same_pictures(scene *const pair[2]) {
    static uint32_t pixels[2][WIDTH * HEIGHT];
    pt_renderer *renderer;
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1, .binding = PT_BIND_NONE},
                                        &renderer, &err),
                     &err);
    for (uint32_t index = 0; index < pair[0]->frame_count; index += 1 + index / 4) {
        for (int i = 0; i < 2; i++) {
            const pt_frame frame = {.world = pair[i]->world,
                                    .camera = pair[i]->frames[index].camera,
                                    .target = {.pixels = pixels[i], .size = {WIDTH, HEIGHT}}};
            assert_succeeded(scene_pose(pair[i], &pair[i]->frames[index], &err), &err);
            assert_succeeded(pt_render(renderer, &frame, &err), &err);
        }
        assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    }
    pt_renderer_destroy(renderer);
}

static void assert_survives_export(scene *original) {
    assert_succeeded(scene_write_json(original, "copy.json", &err), &err);
    scene *copy = load("copy.json");
    if (scene_hash(copy) != scene_hash(original)) fail_msg("%s has another hash", original->name);
    assert_same_pictures((scene *[]){original, copy});
    scene_destroy(copy);
    scene_destroy(original);
}

static void every_generator_survives_export(void **state) {
    (void)state;
    for (uint32_t i = 0; generator_at(i); i++) assert_survives_export(load(generator_at(i)->name));
}

static void a_level_survives_export(void **state) {
    (void)state;
    assert_survives_export(load("freedoom2.wad:MAP01"));
}

static void export_is_plain_json_in_a_locale_with_decimal_commas(void **state) {
    (void)state;
    use_decimal_commas();
    assert_survives_export(load(EXAMPLES "/features.json"));
    assert_survives_export(load("objects"));
    json_t *tree = json_load_file("copy.json", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(json_object_get(tree, "objects"));
    json_decref(tree);
}

static void names_stay_text_and_steer_no_path(void **state) {
    (void)state;
    const char *const names[] = {"../up",      "../up", "../up #1", NULL,
                                 "material 3", "\xff",  "\"\\\n",   ""};
    scene *original = load(EXAMPLES "/features.json");
    pt_material materials[8];
    assert_int_equal(original->desc.material_count, 8);
    for (size_t i = 0; i < 8; i++) {
        materials[i] = original->desc.materials[i];
        materials[i].name = names[i];
    }
    original->desc.materials = materials;
    assert_survives_export(original);
    assert_int_equal(scratch_count_entries("."), 2);
    assert_int_equal(scratch_count_entries("copy.textures"), 5);
    scene *copy = load("copy.json");
    assert_string_equal(copy->desc.materials[0].name, names[0]);
    assert_string_equal(copy->desc.materials[6].name, names[6]);
    scene_destroy(copy);
}

static void an_export_can_be_moved(void **state) {
    (void)state;
    scene *original = load(EXAMPLES "/features.json");
    scratch_write("here/notes", "");
    assert_succeeded(scene_write_json(original, "here/a \"b\".json", &err), &err);
    assert_int_equal(rename("here", "there"), 0);
    scene *copy = load("there/a \"b\".json");
    assert_int_equal(scene_hash(copy), scene_hash(original));
    scene_destroy(copy);
    scene_destroy(original);
}

static void an_edited_texture_is_never_replaced(void **state) {
    (void)state;
    scene *original = load(EXAMPLES "/features.json");
    assert_succeeded(scene_write_json(original, "copy.json", &err), &err);
    glob_t textures;
    assert_int_equal(glob("copy.textures/*.png", 0, NULL, &textures), 0);
    const char *const edited[] = {"copy.json", textures.gl_pathv[0]};
    for (size_t i = 0; i < 2; i++) scratch_write(edited[i], "edited");
    assert_refused(scene_write_json(original, "copy.json", &err), &err, edited[1]);
    for (size_t i = 0; i < 2; i++) {
        char *text = scratch_read(edited[i]);
        assert_string_equal(text, "edited");
        free(text);
    }
    assert_int_equal(scratch_count_entries("."), 2);
    globfree(&textures);
    scene_destroy(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_generator_survives_export),
        scratch_test(a_level_survives_export),
        scratch_test(export_is_plain_json_in_a_locale_with_decimal_commas),
        scratch_test(names_stay_text_and_steer_no_path),
        scratch_test(an_export_can_be_moved),
        scratch_test(an_edited_texture_is_never_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
