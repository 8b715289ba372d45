// The reference's own pictures, against values worked out by hand.
#include "bench/geometry/mips.h"
#include "bench/verify/verify.h"
#include "scenes/vector.h"
#include "tests/pictures/canvas.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

// From the middle of this room, at this size, the east wall fills the frame at 8 pixels a unit.
static const room CUBE = {{-4, -4, -4}, {4, 4, 4}, GREY, 0};
static const pt_size SIZE = {64, 64};

static scene_builder *begin_cube(uint32_t mirrors) {
    scene_builder *builder = rooms_begin();
    room cube = CUBE;
    cube.mirrors = mirrors;
    rooms_add(builder, &cube, 1, NULL);
    return builder;
}

// Takes the builder.
static pt_target trace(scene_builder *builder, pt_camera camera, pt_shading shading) {
    scene *world = rooms_finish(builder, camera);
    pt_target canvas = canvas_create(SIZE);
    reference *ref;
    pt_error err;
    expect_ok(reference_create(world, 1, &ref, &err), &err);
    expect_ok(reference_set_frame(ref, world->frames, SIZE, NULL, &err), &err);
    expect_ok(reference_draw(ref, &canvas, shading, &err), &err);
    reference_destroy(ref);
    scene_destroy(world);
    return canvas;
}

static uint32_t pixel(const pt_target *canvas, uint32_t x, uint32_t y) {
    return canvas->pixels[canvas_at(canvas, x, y)];
}

static uint32_t add_textured(scene_builder *builder, pt_material_kind kind, pt_texture texture) {
    const pt_material material = {.kind = kind, .texture = scene_add_texture(builder, &texture)};
    return scene_add_material(builder, &material);
}

// Covers the east wall, with as many repeats from left to right and from top to bottom.
static void add_poster(scene_builder *builder, uint32_t material, double repeats, float light,
                       const pt_light_map *light_map) {
    pt_vec3 points[4];
    pt_polygon poster = rectangle((double[]){4, -4, -4}, CUBE.high, material, points);
    poster.mapping =
        &(pt_mapping){{0, -repeats / 8, 0, repeats / 2}, {0, 0, -repeats / 8, repeats / 2}};
    poster.light = light;
    poster.light_map = light_map;
    scene_add_detail(builder, 0, &poster);
}

static const uint32_t QUARTERS[] = {0xff000000, 0xffff0000, 0xff00ff00, 0x000000ff};

static pt_target trace_poster(pt_material_kind kind, double repeats, float light,
                              pt_shading shading) {
    scene_builder *builder = begin_cube(0);
    add_poster(builder, add_textured(builder, kind, (pt_texture){QUARTERS, 2, 2}), repeats, light,
               NULL);
    return trace(builder, (pt_camera){0}, shading);
}

static void cameras_turn_as_documented(void **state) {
    (void)state;
    static const struct {
        pt_camera camera;
        uint32_t x, y;
        room_side side;
    } SIGHTS[] = {
        {{.yaw = 90}, 32, 32, NORTH},
        {{.pitch = 90}, 32, 32, CEILING},
        {{.fov = 120}, 63, 32, SOUTH},
        {{.fov = 120}, 32, 0, CEILING},
        {{.roll = 90, .fov = 120}, 63, 32, FLOOR},
    };
    for (size_t i = 0; i < sizeof SIGHTS / sizeof *SIGHTS; i++) {
        pt_target canvas = trace(begin_cube(0), SIGHTS[i].camera, PT_SHADING_NONE);
        assert_int_equal(canvas.ids[canvas_at(&canvas, SIGHTS[i].x, SIGHTS[i].y)], SIGHTS[i].side);
        canvas_destroy(&canvas);
    }
}

static void mips_average_sides_of_any_length(void **state) {
    (void)state;
    const uint32_t texels[] = {0x01000010, 0x02000020, 0x00000300, 0x00000100, 0xff000100};
    const pt_world_desc desc = {.textures = &(pt_texture){texels, 5, 1}, .texture_count = 1};
    mip_chain *chain = mip_chains_create(&desc);
    assert_int_equal(chain->level_count, 3);
    assert_int_equal(chain->levels[1].texels[0], 0x02000018);
    assert_int_equal(chain->levels[1].texels[1], 0x55000200);
    assert_int_equal(chain->levels[2].texels[0], 0x2c00010c);
    mip_chains_destroy(chain, &desc);
}

static void each_shading_samples_as_specified(void **state) {
    (void)state;
    static const struct {
        double repeats;
        float light;
        pt_shading shading;
        uint32_t x, y, color;
    } SAMPLES[] = {
        {1, 1, PT_SHADING_NEAREST, 31, 31, 0xff000000},
        {1, 1, PT_SHADING_NEAREST, 32, 31, 0xffff0000},
        {1, 0.5F, PT_SHADING_NEAREST, 31, 32, 0xff007f00},
        {1, 1, PT_SHADING_FLAT, 0, 0, 0xff404040},
        // Shares of 1/4 and 1/4 toward the second texel, the first across the texture's border.
        {16, 1, PT_SHADING_BILINEAR, 0, 1, 0xff303010},
        // A block spans 3/32 texel per repeat, which reaches 5.75 between 61 and 62 repeats.
        {61, 1, PT_SHADING_NEAREST, 0, 0, 0xff000000},
        {62, 1, PT_SHADING_NEAREST, 0, 0, 0xff404040},
    };
    for (size_t i = 0; i < sizeof SAMPLES / sizeof *SAMPLES; i++) {
        pt_target canvas = trace_poster(PT_MATERIAL_TEXTURE, SAMPLES[i].repeats, SAMPLES[i].light,
                                        SAMPLES[i].shading);
        assert_int_equal(pixel(&canvas, SAMPLES[i].x, SAMPLES[i].y), SAMPLES[i].color);
        canvas_destroy(&canvas);
    }
}

static void holes_show_what_is_behind(void **state) {
    (void)state;
    pt_target canvas = trace_poster(PT_MATERIAL_MASKED, 1, 1, PT_SHADING_FLAT);
    assert_int_equal(canvas_count(&canvas, PLAIN_COLORS[GREY]), 32 * 32);
    assert_int_equal(pixel(&canvas, 32, 32), PLAIN_COLORS[GREY]);
    canvas_destroy(&canvas);
}

static void light_maps_scale_and_saturate(void **state) {
    (void)state;
    scene_builder *builder = begin_cube(0);
    const pt_texture luxel = {(uint32_t[]){0xffff4080}, 1, 1};
    add_poster(builder, RED, 1, 1, &(pt_light_map){.texture = scene_add_texture(builder, &luxel)});
    pt_target canvas = trace(builder, (pt_camera){0}, PT_SHADING_NEAREST);
    assert_int_equal(pixel(&canvas, 5, 9), 0xffff1010);
    canvas_destroy(&canvas);
}

static void each_square_of_the_sky_is_what_its_camera_sees(void **state) {
    (void)state;
    uint32_t texels[2][12];
    for (uint32_t i = 0; i < 24; i++) texels[i / 12][i % 12] = 0xff000000 | i;
    for (uint32_t square = 0; square < 6; square++) {
        scene_builder *builder = rooms_begin();
        room cube = CUBE;
        cube.material = add_textured(builder, PT_MATERIAL_SKY, (pt_texture){texels[0], 12, 2});
        rooms_add(builder, &cube, 1, NULL);
        pt_camera camera = {.position = {1, 2, 3}, .yaw = square < 4 ? 90 * square : 0};
        if (square >= 4) camera.pitch = square == 4 ? 90 : -90;
        pt_target canvas = trace(builder, camera, PT_SHADING_NEAREST);
        for (uint32_t y = 0; y < 2; y++)
            for (uint32_t x = 0; x < 2; x++)
                assert_int_equal(pixel(&canvas, 31 + x, 31 + y), texels[y][2 * square + x]);
        canvas_destroy(&canvas);
    }
}

static void a_sprite_faces_the_camera_and_is_flipped_in_a_mirror(void **state) {
    (void)state;
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        scene_builder *builder = begin_cube(1 << WEST);
        const pt_texture texture = {QUARTERS, 2, 2};
        scene_add_sprite(
            builder,
            &(pt_sprite){{2, 0, -1}, 2, 2, add_textured(builder, PT_MATERIAL_TEXTURE, texture), 1});
        pt_target canvas = trace(builder, (pt_camera){.yaw = 180 * mirrored}, PT_SHADING_NEAREST);
        assert_int_equal(pixel(&canvas, mirrored ? 31 : 32, 31), 0xffff0000);
        assert_int_equal(canvas_count(&canvas, 0xffff0000), mirrored ? 3 * 3 : 16 * 16);
        canvas_destroy(&canvas);
    }
}

// In floats, a world 1e9 from the origin has no place for anything smaller than 64.
static void a_hairline_is_traced_far_from_the_origin(void **state) {
    (void)state;
    const pt_transform far = transform_translation((pt_vec3){1e9, 1e9, 0});
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &CUBE, 1, &far);
    const double y = 1e9 + 1.0 / 32; // The centres of column 31, at this depth.
    rooms_add_panel(builder, 0, &(room){{1e9 + 2, y - 1e-4, -4}, {1e9 + 2, y + 1e-4, 4}, RED, 0});
    pt_target canvas = trace(builder, (pt_camera){.position = {1e9, 1e9, 0}}, PT_SHADING_FLAT);
    assert_int_equal(canvas_count(&canvas, PLAIN_COLORS[RED]), SIZE.height);
    assert_int_equal(pixel(&canvas, 31, 0), PLAIN_COLORS[RED]);
    canvas_destroy(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cameras_turn_as_documented),
        cmocka_unit_test(mips_average_sides_of_any_length),
        cmocka_unit_test(each_shading_samples_as_specified),
        cmocka_unit_test(holes_show_what_is_behind),
        cmocka_unit_test(light_maps_scale_and_saturate),
        cmocka_unit_test(each_square_of_the_sky_is_what_its_camera_sees),
        cmocka_unit_test(a_sprite_faces_the_camera_and_is_flipped_in_a_mirror),
        cmocka_unit_test(a_hairline_is_traced_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
