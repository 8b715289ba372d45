// Random worlds and cameras. `test_picture_properties COUNT [FIRST_SEED]` tries more of them.
#include "bench/geometry/surface.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/testing.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CAMERAS_PER_WORLD = 16, USUAL_WORLD_COUNT = 24 };

static uint64_t world_count = USUAL_WORLD_COUNT, first_seed = 1;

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

typedef enum world_kind { PLAIN, FULL, ROUNDED } world_kind;

typedef struct totals {
    uint64_t pictures, failures, checked_pixels;
    pixel_tally pixels;
} totals;

// From inside a crack, no picture is defined.
static void step_off_faces(const scene *world, pt_camera *camera) {
    pt_location place;
    assert_true(pt_world_locate(world->world, camera->position, &place));
    camera->position = vec3_lerp(place.eye, cell_middle(&world->desc, place.cell), 0.25);
}

static void check_world(uint64_t seed, world_kind kind, totals *sum) {
    fixture in = fixture_open(kind == ROUNDED ? random_rounded_world(seed)
                                              : random_world(seed, kind == FULL));
    random_source rng = random_seeded(~seed);
    for (int i = 0; i < CAMERAS_PER_WORLD; i++) {
        pose room;
        shot taken = random_shot(in.source, &rng, &room);
        if (kind == ROUNDED) step_off_faces(in.source, &taken.frame.camera);
        sum->failures += !fixture_check_all(&in, &taken);
    }
    sum->pictures += in.pictures;
    sum->checked_pixels += in.checked_pixels;
    pixel_tally_add(&sum->pixels, &in.tally);
    fixture_close(&in);
}

// An allowance that came to excuse whole areas would pass every picture. It shows in these shares.
static void check_worlds(world_kind kind, double most_tolerated, double most_repaired) {
    totals sum = {0};
    for (uint64_t i = 0; i < world_count; i++) check_world(first_seed + i, kind, &sum);
    const double tolerated = (double)sum.pixels.tolerated / (double)sum.checked_pixels;
    const double repaired = (double)sum.pixels.repaired / (double)sum.checked_pixels;
    print_message("%" PRIu64 " cameras, %" PRIu64
                  " pictures; %.4f%% of the pixels tolerated, %.4f%% repaired\n",
                  world_count * CAMERAS_PER_WORLD, sum.pictures, 100 * tolerated, 100 * repaired);
    assert_int_equal(sum.failures, 0);
    if (world_count < USUAL_WORLD_COUNT) return; // One camera can fill its picture with a tie.
    assert_true(tolerated <= most_tolerated);
    assert_true(repaired <= most_repaired);
}

static void worlds_that_have_shown_rare_faults(void **state) {
    (void)state;
    static const struct {
        world_kind kind;
        uint64_t seed;
    } WORLDS[] = {
        {FULL, 193},     // A light map read far from its origin.
        {FULL, 196},     // A portal clipped to a sliver, in `planes`.
        {FULL, 358},     // A pixel on an edge of the sky.
        {FULL, 617},     // One pixel that differed between instruction sets.
        {FULL, 882},     // An eye on a sliver, whose plane was tilted along its length.
        {FULL, 1020},    // A cut-off just past a mirror.
        {FULL, 1325},    // Details behind a crack between mirrors.
        {FULL, 1645},    // A cell thinner than the depth bias.
        {FULL, 1829},    // An eye in a sprite's plane, far from the origin.
        {FULL, 1969},    // A pixel on the horizon of a mirror.
        {FULL, 2886},    // A crack between a mirror and a wall that is drawn whole.
        {ROUNDED, 252},  // A sliver of a portal that has area on one side only.
        {ROUNDED, 284},  // A small portal in tilted slivers.
        {ROUNDED, 468},  // A repair that went back and forth between two cells.
        {ROUNDED, 2841}, // A walk that did so, and wrote one pixel 257 times.
        {FULL, 2672},    // A repair just past the end of a teleport that is seen edge-on.
        {FULL, 353},     // A repair behind a sprite.
        {PLAIN, 1766},   // A pixel on the horizon of a textured floor.
        {PLAIN, 1963},   // A face whose short edges the reference took for repeated points.
        {PLAIN, 2092},   // The depth of a face that the eye is on, in a thin cell.
        {FULL, 1016},    // The same beside a narrow face.
        {PLAIN, 2308},   // A cell so thin that its side walls were left out.
        {PLAIN, 2436},   // A hairline crack in front of a wall that is drawn whole.
        {PLAIN, 2895},   // A portal at the eye, in `planes`.
    };
    totals sum = {0};
    for (size_t i = 0; i < sizeof WORLDS / sizeof *WORLDS; i++)
        check_world(WORLDS[i].seed, WORLDS[i].kind, &sum);
    assert_int_equal(sum.failures, 0);
}

static void worlds_of_walls_and_portals_keep_every_promise(void **state) {
    (void)state;
    check_worlds(PLAIN, 0.001, 2e-4);
}

static void worlds_with_every_feature_keep_every_promise(void **state) {
    (void)state;
    check_worlds(FULL, 0.01, 2e-4);
}

static void worlds_rounded_to_six_digits_keep_every_promise(void **state) {
    (void)state;
    check_worlds(ROUNDED, 0.001, 2e-4);
}

int main(int argc, char **argv) {
    if (argc > 1) world_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_of_walls_and_portals_keep_every_promise),
        cmocka_unit_test(worlds_with_every_feature_keep_every_promise),
        cmocka_unit_test(worlds_rounded_to_six_digits_keep_every_promise),
        cmocka_unit_test(worlds_that_have_shown_rare_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
