// Random worlds and cameras. `test_picture_properties COUNT [FIRST_SEED]` tries more of them.
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/testing.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CAMERAS_PER_WORLD = 16 };

static uint64_t world_count = 24, first_seed = 1;

// Room for what a frame changes.
typedef struct pose {
    scene_door_state door;
    scene_object_state object;
    pt_limits limits;
} pose;

static void change_world(const pt_world_desc *desc, random_source *rng, pose *room, shot *taken) {
    room->door.door = random_below(rng, desc->door_count);
    room->door.open = random_below(rng, 2);
    taken->frame.doors = &room->door;
    taken->frame.door_count = 1;
    if (desc->object_count == 0) return;
    const uint32_t object = random_below(rng, desc->object_count);
    const pt_transform shift = transform_translation((pt_vec3){random_between(rng, -4, 4), 0, 1});
    room->object =
        (scene_object_state){object, transform_compose(&desc->objects[object].placement, &shift)};
    taken->frame.objects = &room->object;
    taken->frame.object_count = 1;
}

static shot random_shot(const scene *world, random_source *rng, pose *room) {
    shot taken = {.frame.camera = random_camera(world, rng)};
    const uint32_t largest = random_below(rng, 16) ? 64 : 200;
    taken.size.width = 1 + random_below(rng, largest);
    taken.size.height = 1 + random_below(rng, largest);
    taken.shading = random_below(rng, PT_SHADING_NONE + 1);
    if (random_below(rng, 2)) change_world(&world->desc, rng, room, &taken);
    if (random_below(rng, 8) == 0) {
        room->limits.depth = random_below(rng, 2) ? PT_DEFAULT_DEPTH : random_below(rng, 6);
        room->limits.bounces = random_below(rng, 4);
        taken.limits = &room->limits;
    }
    return taken;
}

typedef struct totals {
    uint64_t pictures, failures;
    pixel_tally pixels;
} totals;

static void examine_world(uint64_t seed, bool features, totals *sum) {
    fixture in = fixture_open(random_world(seed, features));
    random_source rng = random_seeded(~seed);
    for (int i = 0; i < CAMERAS_PER_WORLD; i++) {
        pose room;
        const shot taken = random_shot(in.source, &rng, &room);
        sum->failures += !fixture_check_all(&in, &taken);
    }
    sum->pictures += in.pictures;
    pixel_tally_add(&sum->pixels, &in.tally);
    fixture_close(&in);
}

static void examine_worlds(bool features) {
    totals sum = {0};
    for (uint64_t i = 0; i < world_count; i++) examine_world(first_seed + i, features, &sum);
    print_message("%" PRIu64 " cameras, %" PRIu64 " pictures; %" PRIu64
                  " pixels tolerated, %" PRIu64 " repaired\n",
                  world_count * CAMERAS_PER_WORLD, sum.pictures, sum.pixels.tolerated,
                  sum.pixels.repaired);
    assert_int_equal(sum.failures, 0);
}

static void worlds_that_have_shown_rare_faults(void **state) {
    (void)state;
    static const uint64_t SEEDS[] = {
        193,  // A light map read far from its origin.
        196,  // A portal clipped to a sliver, in `planes`.
        358,  // A pixel on an edge of the sky.
        617,  // One pixel that differed between instruction sets.
        1020, // A cut-off just past a mirror.
        1325, // Details behind a crack between mirrors.
        1645, // A cell thinner than the depth bias.
        1829, // An eye in a sprite's plane, far from the origin.
    };
    totals sum = {0};
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) examine_world(SEEDS[i], true, &sum);
    assert_int_equal(sum.failures, 0);
}

static void worlds_of_walls_and_portals_keep_every_promise(void **state) {
    (void)state;
    examine_worlds(false);
}

static void worlds_with_every_feature_keep_every_promise(void **state) {
    (void)state;
    examine_worlds(true);
}

int main(int argc, char **argv) {
    if (argc > 1) world_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_of_walls_and_portals_keep_every_promise),
        cmocka_unit_test(worlds_with_every_feature_keep_every_promise),
        cmocka_unit_test(worlds_that_have_shown_rare_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
