// The generator of the released manual builds the scene that it describes.
#include "scenes/generators/generators.h"
#include "tests/scratch.h"

extern const generator nook_generator;

static void the_nook_is_as_deep_as_asked(void **state) {
    (void)state;
    pt_error err;
    scene *made;
    scene_builder *builder = scene_builder_create();
    const generator_request request = {&nook_generator, {5, 1, 0}};
    assert_succeeded(generator_build(&request, builder, &err), &err);
    assert_succeeded(scene_builder_finish(builder, "nook", &made, &err), &err);
    pt_location place;
    assert_int_equal(made->desc.cell_count, 2);
    assert_true(pt_world_locate(made->world, (pt_vec3){12.5, 4, 1}, &place));
    assert_int_equal(place.cell, 1);
    assert_false(pt_world_locate(made->world, (pt_vec3){13.5, 4, 1}, &place));
    scene_destroy(made);
    scene_builder_destroy(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_nook_is_as_deep_as_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
