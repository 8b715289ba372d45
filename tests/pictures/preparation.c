// Variants that prepare data: when they do, and how well the visible sets fit.
#include "engine/traversal/pvs/flow.h"
#include "engine/traversal/pvs/sets.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/pictures/rooms.h"
#include "tests/testing.h"

// From above. The passage turns twice, so no line joins its two ends. A diagonal
// from 1 to 5 passes both corners.
//
//     . . 4 5 6
//     . . 3
//     0 1 2
static scene *zigzag(void) {
    static const room ROOMS[] = {{{0, 0, 0}, {1, 1, 1}, RED, 0},  {{1, 0, 0}, {4, 1, 1}, GREY, 0},
                                 {{4, 0, 0}, {5, 1, 1}, GREY, 0}, {{4, 1, 0}, {5, 4, 1}, GREEN, 0},
                                 {{4, 4, 0}, {5, 5, 1}, GREY, 0}, {{5, 4, 0}, {8, 5, 1}, GREY, 0},
                                 {{8, 4, 0}, {9, 5, 1}, BLUE, 0}};
    return scene_of_rooms(ROOMS, 7, (pt_camera){{0.5, 0.5, 0.5}, .fov = 90});
}

static bool run_in_order(pt_preparation *job, pt_steps steps) {
    (void)job;
    for (uint32_t i = 0; i < steps.count; i++) steps.run(steps.context, i, 0);
    return true;
}

typedef struct computed {
    pt_preparation job;
    const pt_visible_sets *sets;
} computed;

static computed compute(const pt_world *world, uint64_t budget) {
    computed result = {{world, 1, .run_steps = run_in_order}, .sets = NULL};
    result.sets = pt_compute_visible_sets(&result.job, budget);
    assert_non_null(result.sets);
    pt_arena_free(&result.job.scratch);
    return result;
}

static bool sees(const computed *of, uint32_t from, uint32_t to) {
    return pt_has_bit(pt_visible_from(of->sets, from), of->job.world->volumes[to].leaf);
}

static const uint64_t AMPLE = UINT64_C(1) << 40;

static void the_sets_of_a_zigzag_are_exact(void **state) {
    (void)state;
    static const char *const SEEN[] = {"xxxx...", "xxxxxx.", "xxxxxx.", "xxxxxxx",
                                       ".xxxxxx", ".xxxxxx", "...xxxx"};
    scene *passage = zigzag();
    computed found = compute(passage->world, AMPLE);
    for (uint32_t from = 0; from < 7; from++)
        for (uint32_t to = 0; to < 7; to++)
            assert_int_equal(sees(&found, from, to), SEEN[from][to] == 'x');
    pt_arena_free(&found.job.kept);
    scene_destroy(passage);
}

// Returns the number of cells that the ray reached after its first.
static uint32_t follow_ray(const scene *source, const computed *found, random_source *rng) {
    const pt_world *world = source->world;
    pt_location start;
    if (!pt_world_locate(world, random_camera(source, rng).position, &start)) return 0;
    const pt_vec3 ray = {random_between(rng, -1, 1), random_between(rng, -1, 1),
                         random_between(rng, -1, 1)};
    uint32_t reached = 0;
    for (uint32_t cell = start.cell; reached < world->cell_count; reached++) {
        pt_exit exit;
        assert_true(sees(found, start.cell, cell));
        assert_true(pt_world_find_exit(world, cell, start.eye, ray, &exit));
        const pt_polygon *face = &source->desc.polygons[exit.polygon];
        if (face->kind == PT_WALL || face->kind == PT_MIRROR || face->teleport) break;
        cell = face->target; // Through doors too, open or not.
    }
    return reached;
}

static void every_budget_keeps_what_rays_reach_and_a_larger_one_keeps_less(void **state) {
    (void)state;
    const uint64_t budgets[] = {0, 2000, 20000, AMPLE};
    uint32_t sizes[4] = {0}, reached = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        scene *source = random_world(seed, seed % 2);
        const uint32_t cells = source->world->cell_count;
        for (int i = 0; i < 4; i++) {
            computed found = compute(source->world, budgets[i]);
            random_source rng = random_seeded(seed);
            for (int ray = 0; ray < 300; ray++) reached += follow_ray(source, &found, &rng);
            for (uint32_t j = 0; j < cells * cells; j++)
                sizes[i] += sees(&found, j / cells, j % cells);
            pt_arena_free(&found.job.kept);
        }
        scene_destroy(source);
    }
    assert_true(reached > 1000);
    assert_true(sizes[0] > sizes[2] && sizes[1] >= sizes[2] && sizes[2] >= sizes[3]);
}

typedef struct listener {
    uint32_t calls;
    double latest;
    pt_status reply;
} listener;

static pt_status listen(void *context, double done, pt_error *err) {
    (void)err;
    listener *self = context;
    assert_true(done >= self->latest - 1e-9 && done <= 1);
    self->calls++;
    self->latest = done;
    return self->reply;
}

static pt_status prepare(const fixture *in, const char *variant, listener *to,
                         pt_preparation_cost *cost) {
    return pt_prepare_variant(in->single, in->source->world, pt_variant_find(variant),
                              &(pt_preparation_progress){listen, to}, cost, NULL);
}

static void preparing_happens_once_when_asked_and_can_be_stopped(void **state) {
    (void)state;
    fixture in = fixture_open(zigzag());
    pt_preparation_cost cost, again;
    listener heard = {0}, stopping = {.reply = PT_SYSTEM_ERROR};
    assert_int_equal(prepare(&in, "nested", &heard, &cost), PT_OK);
    assert_true(!heard.calls && !cost.bytes && !in.source->world->prepared);
    assert_int_equal(prepare(&in, "pvs", &stopping, &cost), PT_SYSTEM_ERROR);
    assert_true(stopping.calls == 1 && !cost.bytes);
    assert_int_equal(prepare(&in, "pvs", &heard, &cost), PT_OK);
    assert_true(heard.latest > 0.999 && cost.bytes > 0 && cost.seconds > 0);
    assert_int_equal(prepare(&in, "pvs", &stopping, &again), PT_OK);
    assert_true(stopping.calls == 1 && again.seconds == cost.seconds);
    assert_int_equal(pt_prepare_variant(in.single, in.source->world, NULL, NULL, NULL, NULL),
                     PT_BAD_ARGUMENT);
    fixture_close(&in);
}

static pt_counters count(fixture *in, const char *variant) {
    const shot taken = shot_from(in->source->frames[0].camera, (pt_size){64, 64});
    const pt_settings settings = {pt_variant_find(variant), PT_DRAW_WHOLE, .tile = {64, 64}};
    pt_counters counted = {0};
    pt_target canvas = fixture_draw(in, &taken, settings, &counted);
    canvas_destroy(&canvas);
    assert_int_equal(counted.pixels_repaired, 0);
    return counted;
}

static void a_first_frame_prepares_and_hidden_cells_are_left_out(void **state) {
    (void)state;
    fixture in = fixture_open(zigzag());
    const pt_counters all = count(&in, "frustum"), occluded = count(&in, "occlusion");
    assert_int_equal(all.cell_visits, 7);
    assert_int_equal(count(&in, "pvs").cell_visits, 4);
    assert_int_equal(occluded.cell_visits, 0);
    assert_true(occluded.polygons_drawn < all.polygons_drawn);
    fixture_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sets_of_a_zigzag_are_exact),
        cmocka_unit_test(every_budget_keeps_what_rays_reach_and_a_larger_one_keeps_less),
        cmocka_unit_test(preparing_happens_once_when_asked_and_can_be_stopped),
        cmocka_unit_test(a_first_frame_prepares_and_hidden_cells_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
