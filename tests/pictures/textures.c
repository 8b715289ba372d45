// Textures of awkward sizes, from near and from far. They are noise, so a misplaced texel shows.
#include "scenes/base/random.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Around the width of a slab, at the first level and at later ones, and at the limits.
static const pt_size SIZES[] = {{63, 5},  {64, 64},  {65, 33},  {127, 3},  {129, 70},
                                {200, 1}, {1, 200},  {512, 16}, {523, 37}, {2, 1},
                                {1, 1},   {8192, 2}, {3, 8192}};
static const pt_size FRAME = {61, 35};
static const room CUBE = {{-1, -1, -1}, {1, 1, 1}, GREY, 0};

typedef enum noise_kind { COLORED, GREYS } noise_kind;

static uint32_t add_noise(scene_builder *builder, pt_size size, noise_kind kind) {
    const size_t count = (size_t)size.width * size.height;
    uint32_t *texels = calloc(count, sizeof *texels);
    if (!texels) abort();
    for (size_t i = 0; i < count; i++) {
        // A part is shared by many neighbours, so that small mip levels keep some contrast.
        const uint64_t area = i % size.width / 32 + i / size.width / 32 * size.width;
        const uint32_t bits =
            ((uint32_t)random_mix(i + 1) & 0x7f7f7f7f) | ((uint32_t)random_mix(~area) & 0x80808080);
        texels[i] = kind == GREYS ? (bits & 0xff) * 0x01010101 : bits;
    }
    const uint32_t texture =
        scene_add_texture(builder, &(pt_texture){texels, size.width, size.height});
    free(texels);
    return texture;
}

static uint32_t add_material(scene_builder *builder, pt_material_kind kind, pt_size size) {
    return scene_add_material(
        builder, &(pt_material){.kind = kind, .texture = add_noise(builder, size, COLORED)});
}

// On the cube's east wall, with the image's corner a little off the middle of the frame.
static pt_mapping mapping_for(pt_size size, double texels_per_pixel) {
    const double per_unit = texels_per_pixel * FRAME.width / 2;
    return (pt_mapping){{0, -per_unit / size.width, 0, 7.3 / size.width},
                        {0, 0, -per_unit / size.height, 2.6 / size.height}};
}

// All its walls are like `wall`.
static void add_cube(scene_builder *builder, pt_polygon wall) {
    const uint32_t cell = scene_add_cell(builder, NULL);
    for (room_side side = 0; side < SIDE_COUNT; side++) {
        room flat = CUBE;
        flat.low[side / 2] = flat.high[side / 2] = side % 2 ? 1 : -1;
        pt_vec3 points[4];
        pt_polygon face = rectangle(flat.low, flat.high, wall.material, points);
        face.mapping = wall.mapping;
        face.light_map = wall.light_map;
        scene_add_face(builder, cell, &face);
    }
}

static void expect_right(fixture *in, pt_camera camera) {
    for (pt_shading shading = PT_SHADING_NEAREST; shading <= PT_SHADING_BILINEAR; shading++) {
        const shot taken = {{.camera = camera}, FRAME, shading, NULL};
        const pixel_tally tally = fixture_check(in, &taken, (pt_settings){0});
        assert_int_equal(wrong_pixels(&tally), 0);
        pt_target first = fixture_draw(in, &taken, (pt_settings){0}, NULL);
        for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++) {
            if (!pt_isa_supported(isa)) continue;
            const pt_settings settings = {.isa = isa, .tile = {16, 16}};
            pt_target other = fixture_draw(in, &taken, settings, NULL);
            assert_int_equal(canvas_differences(&first, first.pixels, other.pixels), 0);
            canvas_destroy(&other);
        }
        canvas_destroy(&first);
    }
}

static void expect_right_inside(scene_builder *builder) {
    fixture in = fixture_open(rooms_finish(builder, (pt_camera){0}));
    expect_right(&in, (pt_camera){.fov = 90});
    expect_right(&in, (pt_camera){.yaw = 20, .pitch = 10, .roll = 33, .fov = 70});
    fixture_close(&in);
}

static void textures_are_right_at_every_mip_level(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(SIZES); i++)
        for (uint32_t step = 1; step <= 8 * (SIZES[i].width | SIZES[i].height); step *= 2) {
            scene_builder *builder = rooms_begin();
            const pt_mapping mapping = mapping_for(SIZES[i], step * 0.27);
            add_cube(builder,
                     (pt_polygon){.material = add_material(builder, PT_MATERIAL_TEXTURE, SIZES[i]),
                                  .mapping = &mapping});
            expect_right_inside(builder);
        }
}

static void light_maps_are_right_however_shrunken(void **state) {
    (void)state;
    static const double TEXELS_PER_PIXEL[] = {0.3, 1.7, 11};
    for (size_t i = 0; i < COUNT(SIZES); i++)
        for (size_t j = 0; j < COUNT(TEXELS_PER_PIXEL); j++)
            for (noise_kind kind = COLORED; kind <= GREYS; kind++) {
                scene_builder *builder = rooms_begin();
                const pt_light_map light = {add_noise(builder, SIZES[i], kind),
                                            mapping_for(SIZES[i], TEXELS_PER_PIXEL[j])};
                add_cube(builder, (pt_polygon){.material = NOISE, .light_map = &light});
                expect_right_inside(builder);
            }
}

// The light of a wall that takes several batches must stay with its own strips.
static void grey_light_is_right_on_a_large_wall(void **state) {
    (void)state;
    const pt_size size = {129, 70};
    const shot taken = {{.camera = {.yaw = 15, .fov = 60}}, {256, 144}, PT_SHADING_BILINEAR, NULL};
    for (int density = 1; density <= 16; density *= 4) {
        scene_builder *builder = rooms_begin();
        const pt_light_map light = {add_noise(builder, size, GREYS), mapping_for(size, density)};
        add_cube(builder, (pt_polygon){.material = NOISE, .light_map = &light});
        fixture in = fixture_open(rooms_finish(builder, (pt_camera){0}));
        const pixel_tally tally = fixture_check(&in, &taken, (pt_settings){.tile = taken.size});
        assert_int_equal(wrong_pixels(&tally), 0);
        fixture_close(&in);
    }
}

static void skies_are_right_however_shrunken(void **state) {
    (void)state;
    static const uint32_t SIDES[] = {1, 11, 64, 97, 300};
    for (size_t i = 0; i < COUNT(SIDES); i++) {
        scene_builder *builder = rooms_begin();
        const pt_size size = {6 * SIDES[i], SIDES[i]};
        add_cube(builder, (pt_polygon){.material = add_material(builder, PT_MATERIAL_SKY, size)});
        fixture in = fixture_open(rooms_finish(builder, (pt_camera){0}));
        for (int turn = 0; turn < 6; turn++)
            expect_right(&in, (pt_camera){.yaw = 70 * turn, .pitch = 30 * turn - 75, .fov = 110});
        fixture_close(&in);
    }
}

static void rays_find_the_holes_in_every_slab(void **state) {
    (void)state;
    const pt_size size = {200, 3};
    scene_builder *builder = rooms_begin();
    add_cube(builder, (pt_polygon){.material = GREY});
    pt_vec3 points[4];
    pt_polygon fence = rectangle((double[]){0.5, 0, 0}, (double[]){0.5, 1, 1},
                                 add_material(builder, PT_MATERIAL_MASKED, size), points);
    fence.mapping = &(pt_mapping){{0, 1, 0, 0}, {0, 0, 1, 0}};
    scene_add_detail(builder, 0, &fence);
    scene *made = rooms_finish(builder, (pt_camera){0});
    const uint32_t *texels = made->desc.textures[made->desc.texture_count - 1].texels;
    for (uint32_t y = 0; y < size.height; y++)
        for (uint32_t x = 0; x < size.width; x++) {
            const pt_ray ray = {.origin = {0, (x + 0.5) / size.width, (y + 0.5) / size.height},
                                .direction = {1, 0, 0}};
            pt_hit hit;
            assert_int_equal(pt_world_cast_ray(made->world, &ray, &hit, NULL), PT_OK);
            assert_int_equal(hit.distance < 0.75, texels[y * size.width + x] >> 31);
        }
    scene_destroy(made);
}

// Its parts cannot be joined, and together have many times the strips of a tile.
static void a_wall_is_right_through_many_slits(void **state) {
    (void)state;
    enum { SLITS = 40 };
    room rooms[2 + SLITS] = {{{0, -4, -4}, {4, 4, 4}, RED, 0},
                             {{4.01, -9, -9}, {8, 9, 9}, NOISE, 0}};
    for (int i = 0; i < SLITS; i++)
        rooms[2 + i] = (room){{4, 0.15 * i - 3, -3}, {4.01, 0.15 * i - 2.92, 3}, BLUE, 0};
    const pt_camera camera = {.position = {0.5, 0, 0}};
    fixture in = fixture_open(scene_of_rooms(rooms, COUNT(rooms), camera));
    const shot taken = shot_from(camera, (pt_size){96, 64});
    const pixel_tally tally = fixture_check(&in, &taken, (pt_settings){.tile = {16, 64}});
    assert_int_equal(wrong_pixels(&tally), 0);
    assert_true(fixture_check_all(&in, &taken));
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_are_right_at_every_mip_level),
        cmocka_unit_test(light_maps_are_right_however_shrunken),
        cmocka_unit_test(grey_light_is_right_on_a_large_wall),
        cmocka_unit_test(skies_are_right_however_shrunken),
        cmocka_unit_test(rays_find_the_holes_in_every_slab),
        cmocka_unit_test(a_wall_is_right_through_many_slits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
