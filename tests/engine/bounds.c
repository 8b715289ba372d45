// Worlds that could make a frame's work, memory or stack grow out of bounds.
#include "tests/engine/boxes.h"
#include "tests/testing.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 65, CORRIDOR_FACES = 8 };
static uint32_t pixels[SIDE * SIDE];

// Boxes along X whose openings are in two halves, which overlap by `overlap` around y = 2.
// `corner_of_detail` places `detail_count` triangles.
typedef pt_vec3 corner_function(uint32_t detail, uint32_t corner);
static pt_world *corridor_with(uint32_t length, double overlap, uint32_t detail_count,
                               corner_function *corner_of_detail) {
    static boxes box;
    boxes_plain(&box);
    const uint32_t faces = length * CORRIDOR_FACES, count = faces + detail_count;
    pt_cell *cells = calloc(length, sizeof *cells);
    pt_polygon *polygons = calloc(count, sizeof *polygons);
    pt_vec3(*points)[4] = calloc(count, sizeof *points);
    for (uint32_t i = 0; i < faces; i++) {
        const uint32_t cell = i / CORRIDOR_FACES, slot = i % CORRIDOR_FACES,
                       face = slot % BOX_FACES;
        const bool open = (face == WEST && cell > 0) || (face == EAST && cell + 1 < length);
        for (int j = 0; j < 4; j++) {
            pt_vec3 point = box.points[face][j];
            point.x += 4.0 * cell;
            if (face <= EAST && (point.y > 2) == (slot == face))
                point.y = slot == face ? 2 + overlap : 2 - overlap;
            points[i][j] = point;
        }
        polygons[i] = (pt_polygon){.points = points[i],
                                   .point_count = 4,
                                   .kind = open ? PT_PORTAL : PT_WALL,
                                   .target = face == WEST ? cell - 1 : cell + 1,
                                   .light = 1};
        cells[cell].faces = (pt_range){cell * CORRIDOR_FACES, CORRIDOR_FACES};
    }
    for (uint32_t i = faces; i < count; i++) {
        for (uint32_t j = 0; j < 3; j++) points[i][j] = corner_of_detail(i - faces, j);
        polygons[i] = (pt_polygon){.points = points[i], .point_count = 3};
    }
    cells[0].details = (pt_range){faces, detail_count};
    box.desc.cells = cells;
    box.desc.polygons = polygons;
    box.desc.cell_count = length;
    box.desc.polygon_count = count;
    pt_world *world = boxes_compile(&box);
    free(cells);
    free(polygons);
    free(points);
    return world;
}

static pt_vec3 at_the_near_end(uint32_t detail, uint32_t corner) {
    return (pt_vec3){0.1, 1 + 0.1 * (corner & 1), 1 + 1e-3 * (detail + corner)};
}

static pt_world *corridor_of(uint32_t length, double overlap, uint32_t detail_count) {
    return corridor_with(length, overlap, detail_count, at_the_near_end);
}

typedef struct attempt {
    pt_frame frame;
    pt_counters counters;
    pt_status status;
    size_t heap_bytes; // What the frame added. Sanitizers hide it.
} attempt;

static size_t heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void *draw(void *argument) {
    attempt *run = argument;
    pt_renderer *renderer;
    run->status = pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, NULL);
    const size_t before = heap_bytes();
    run->frame.camera.position = (pt_vec3){2, 2, 2};
    run->frame.target = (pt_target){.pixels = pixels, .size = {SIDE, SIDE}};
    run->frame.settings.tile = (pt_size){80, 80};
    if (!run->status) run->status = pt_render(renderer, &run->frame, NULL);
    run->frame.counters = &run->counters;
    if (!run->status) run->status = pt_render(renderer, &run->frame, NULL);
    run->heap_bytes = heap_bytes() - before;
    pt_renderer_destroy(renderer);
    return NULL;
}

static void overlapping_portals_do_not_double_the_walk(void **state) {
    (void)state;
    enum { LENGTH = 22 };
    pt_world *world = corridor_of(LENGTH, 1e-5, 0);
    for (pt_draw mode = PT_DRAW_CLIPPED; mode <= PT_DRAW_WHOLE; mode++) {
        attempt run = {.frame = {.world = world, .settings.draw = mode}};
        draw(&run);
        assert_int_equal(run.status, PT_OK);
        assert_in_range(run.counters.cell_visits, 256, 300 * LENGTH);
    }
    pt_world_destroy(world);
}

static void a_repair_looks_only_at_the_details_on_its_ray(void **state) {
    (void)state;
    enum { DETAILS = 1600 };
    pt_world *world = corridor_of(1, -1e-5, DETAILS);
    attempt run = {.frame.world = world};
    draw(&run);
    assert_int_equal(run.counters.pixels_repaired, SIDE);
    assert_in_range(run.counters.polygon_clips, 1, DETAILS);
    pt_world_destroy(world);
}

static void mirrors_take_memory_by_their_depth_alone(void **state) {
    (void)state;
    static boxes room;
    boxes_plain(&room);
    room.desc.cell_count = 1;
    for (int i = 0; i < BOX_FACES; i++) room.polygons[i].kind = PT_MIRROR;
    pt_world *world = boxes_compile(&room);
    enum { BOUNCES = 128, MOST_BYTES = 4 << 20 };
    attempt run = {.frame = {.world = world,
                             .camera.yaw = 10,
                             .settings.limits = &(pt_limits){1000, BOUNCES}}};
    draw(&run);
    assert_true(run.counters.cell_visits > 200000);
    assert_in_range(run.heap_bytes, 0, MOST_BYTES);
    pt_world_destroy(world);
}

enum { WIRE_CELLS = 12 };
static pt_vec3 along_the_corridor(uint32_t detail, uint32_t corner) {
    return (pt_vec3){corner ? 4 * WIRE_CELLS - 1 : 3, 1 + 0.01 * detail, 1 + 0.01 * (corner & 1)};
}

static void long_details_are_drawn_once_however_many_cells_they_cross(void **state) {
    (void)state;
    enum { WIRES = 200 };
    uint64_t drawn[2];
    for (uint32_t i = 0; i < 2; i++) {
        pt_world *world = corridor_with(WIRE_CELLS, 0, i * WIRES, along_the_corridor);
        attempt run = {.frame.world = world};
        draw(&run);
        drawn[i] = run.counters.polygons_drawn;
        pt_world_destroy(world);
    }
    assert_in_range(drawn[1] - drawn[0], WIRES / 2, WIRES);
}

// Each covers the view, and the farthest comes first.
static pt_vec3 one_behind_another(uint32_t detail, uint32_t corner) {
    return (pt_vec3){3.9 - 1e-3 * detail, corner == 1 ? 30 : -5, corner == 2 ? 30 : -5};
}

static void hidden_details_are_not_drawn_and_no_pixel_is_shaded_twice(void **state) {
    (void)state;
    enum { LAYERS = 1600 };
    pt_world *world = corridor_with(1, 0, LAYERS, one_behind_another);
    for (pt_draw mode = PT_DRAW_CLIPPED; mode <= PT_DRAW_WHOLE; mode++) {
        attempt run = {.frame = {.world = world, .settings.draw = mode}};
        draw(&run);
        assert_in_range(run.counters.polygons_drawn, 1, LAYERS / 10);
        assert_int_equal(run.counters.pixels_written, SIDE * SIDE);
    }
    pt_world_destroy(world);
}

static void the_deepest_walk_fits_the_promised_stack(void **state) {
    (void)state;
#if defined(PT_SANITIZED) || !defined(__OPTIMIZE__)
    skip(); // The promise is for the code that is shipped.
#endif
    pt_world *world = corridor_of(PT_MAX_DEPTH + 1, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, (128 << 10) + 768 * PT_MAX_DEPTH), 0);
    for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++)
        for (uint32_t i = 0; pt_isa_supported(isa) && i < 2 * pt_variant_count(); i++) {
            const pt_settings settings = {pt_variant_at(i / 2), i % 2, .isa = isa,
                                          .limits = &(pt_limits){PT_MAX_DEPTH, 0}};
            if (settings.draw == PT_DRAW_CLIPPED && !settings.variant->draws_clipped) continue;
            // These pass no portals, so their stack does not grow with the corridor.
            if (!strcmp(settings.variant->name, "pvs") ||
                !strcmp(settings.variant->name, "occlusion"))
                continue;
            attempt run = {.frame = {.world = world, .settings = settings}};
            pthread_t thread;
            assert_int_equal(pthread_create(&thread, &attributes, draw, &run), 0);
            pthread_join(thread, NULL);
            assert_int_equal(run.status, PT_OK);
            assert_true(run.counters.cell_visits > PT_MAX_DEPTH);
        }
    pthread_attr_destroy(&attributes);
    pt_world_destroy(world);
}

// Their stacks are sized for the default limit, and grow for a higher one.
static void workers_have_stack_for_the_limit_on_depth(void **state) {
    (void)state;
    enum { VIEWS = 8 };
    pt_world *world = corridor_of(PT_MAX_DEPTH + 1, 0, 0);
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&(pt_options){.thread_count = 4}, &renderer, NULL), PT_OK);
    for (uint32_t depth = PT_DEFAULT_DEPTH; depth <= PT_MAX_DEPTH; depth *= 2) {
        pt_counters counters = {0};
        const pt_limits limits = {depth, 0};
        pt_frame frames[VIEWS];
        for (int i = 0; i < VIEWS; i++)
            frames[i] = (pt_frame){world, .camera.position = {2, 2, 2}, .target.size = {SIDE, SIDE},
                                   .settings = {.shading = PT_SHADING_NONE, .limits = &limits},
                                   .counters = &counters};
        assert_int_equal(pt_render_frames(renderer, frames, VIEWS, NULL), PT_OK);
        assert_true(counters.cell_visits > (uint64_t)VIEWS * depth);
    }
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_portals_do_not_double_the_walk),
        cmocka_unit_test(a_repair_looks_only_at_the_details_on_its_ray),
        cmocka_unit_test(mirrors_take_memory_by_their_depth_alone),
        cmocka_unit_test(long_details_are_drawn_once_however_many_cells_they_cross),
        cmocka_unit_test(hidden_details_are_not_drawn_and_no_pixel_is_shaded_twice),
        cmocka_unit_test(workers_have_stack_for_the_limit_on_depth),
        cmocka_unit_test(the_deepest_walk_fits_the_promised_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
