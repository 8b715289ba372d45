// Ray casts and the visibility query, against the reference, in random worlds.
#include "bench/geometry/shapes.h"
#include "bench/verify/box_pixels.h"
#include "scenes/vector.h"
#include "tests/pictures/fixture.h"
#include "tests/pictures/random_world.h"
#include "tests/testing.h"

#include <stdlib.h>

enum { WORLDS = 24, CAMERAS = 8, WIDTH = 40, HEIGHT = 30, PIXELS = WIDTH * HEIGHT };

typedef struct sample {
    fixture *in;
    random_source *rng;
    pt_camera camera;
    pinhole viewer;
    pt_target traced; // The reference's picture.
} sample;

typedef struct totals {
    uint64_t all, special, wrong;
} totals;

// Rays have no mip maps, so their holes are a picture's only if all texels agree.
static scene *with_one_alpha(scene *source, uint32_t alpha) {
    for (uint32_t i = 0; i < source->desc.texture_count; i++) {
        const pt_texture *texture = &source->desc.textures[i];
        uint32_t *texels = (uint32_t *)texture->texels;
        for (uint32_t j = 0; j < texture->width * texture->height; j++)
            texels[j] = (texels[j] & 0xffffff) | alpha << 24;
        assert_int_equal(pt_world_set_texels(source->world, i, texture, NULL), PT_OK);
    }
    return source;
}

// Cameras are often on faces and edges. `inward` moves them that share of the way to the middle.
static totals try_samples(bool features, double inward, void (*try_one)(const sample *, totals *)) {
    totals sum = {0};
    for (uint64_t seed = 1; seed <= WORLDS; seed++) {
        fixture in =
            fixture_open(with_one_alpha(random_world(seed, features), seed % 2 ? 0 : 0xff));
        random_source rng = random_seeded(~seed);
        for (int i = 0; i < CAMERAS; i++) {
            sample next = {&in, &rng, random_camera(in.source, &rng),
                           .traced = canvas_create((pt_size){WIDTH, HEIGHT})};
            pt_location place;
            assert_true(pt_world_locate(in.source->world, next.camera.position, &place));
            next.camera.position =
                vec3_lerp(next.camera.position, cell_middle(&in.source->desc, place.cell), inward);
            pt_error err;
            const scene_frame frame = {.camera = next.camera};
            expect_ok(reference_set_frame(in.ref, &frame, next.traced.size, NULL, &err), &err);
            expect_ok(reference_draw(in.ref, &next.traced, PT_SHADING_NONE, &err), &err);
            assert_true(
                pinhole_of_camera(in.source->world, &next.camera, next.traced.size, &next.viewer));
            try_one(&next, &sum);
            canvas_destroy(&next.traced);
        }
        fixture_close(&in);
    }
    return sum;
}

static pt_hit cast_through(const sample *from, uint32_t pixel, uint32_t flags,
                           double max_distance) {
    const uint32_t x = pixel % WIDTH, y = pixel / WIDTH;
    const pt_ray ray = {.origin = from->viewer.eye,
                        .direction = pinhole_ray(&from->viewer, x + 0.5, y + 0.5),
                        .max_distance = max_distance,
                        .flags = flags,
                        .heading = from->viewer.heading};
    pt_hit hit;
    pt_error err;
    expect_ok(pt_world_cast_ray(from->in->source->world, &ray, &hit, &err), &err);
    return hit;
}

static bool is_sky(const pt_world_desc *desc, uint32_t id) {
    return id < desc->polygon_count &&
           desc->materials[desc->polygons[id].material].kind == PT_MATERIAL_SKY;
}

// The hits make a picture, which the checker judges as it would the renderer's.
static void check_rays(const sample *from, totals *sum) {
    pt_target canvas = canvas_create(from->traced.size);
    for (uint32_t i = 0; i < PIXELS; i++) {
        const pt_hit hit = cast_through(from, i, 0, 0);
        const size_t at = canvas_at(&canvas, i % WIDTH, i / WIDTH);
        canvas.ids[at] = hit.is_open ? PT_ID_CUTOFF : hit.id;
        canvas.depths[at] =
            hit.is_open || is_sky(&from->in->source->desc, hit.id) ? INFINITY : (float)hit.distance;
        sum->special += hit.bounces > 0;
    }
    pixel_tally tally = {0};
    const pt_settings settings = {.shading = PT_SHADING_NONE};
    assert_int_equal(reference_check(from->in->ref, &canvas, &settings, &tally, NULL), PT_OK);
    sum->all += PIXELS;
    sum->wrong += wrong_pixels(&tally);
    canvas_destroy(&canvas);
}

// To a ray, faces within a billionth of a cell of each other are one edge. So these start further
// in.
static void rays_hit_what_the_reference_sees(void **state) {
    (void)state;
    assert_int_equal(try_samples(false, 1e-3, check_rays).wrong, 0);
    const totals sum = try_samples(true, 1e-3, check_rays);
    assert_int_equal(sum.wrong, 0);
    assert_true(sum.special > sum.all / 50);
}

static bool *ask(const sample *from, const pt_aabb *boxes, bool *visible) {
    bool *cells = calloc(from->in->source->desc.cell_count, sizeof *cells);
    pt_query query = {.camera = from->camera,
                      .size = from->traced.size,
                      .boxes = boxes,
                      .box_count = boxes ? PIXELS : 0,
                      .visible_cells = cells};
    query.visible_boxes = visible;
    pt_error err;
    expect_ok(pt_world_find_visible(from->in->source->world, &query, &err), &err);
    return cells;
}

// Boxes of no size, somewhere along each pixel's ray.
static void check_points(const sample *from, totals *sum) {
    static pt_aabb points[PIXELS];
    bool visible[PIXELS];
    for (uint32_t i = 0; i < PIXELS; i++) {
        const double whole = cast_through(from, i, PT_RAY_FACES_ONLY, 0).distance;
        const pt_hit hit =
            cast_through(from, i, PT_RAY_FACES_ONLY, whole * random_between(from->rng, 0.01, 1));
        points[i] = (pt_aabb){hit.point, hit.point};
        sum->special += hit.bounces > 0;
    }
    free(ask(from, points, visible));
    for (uint32_t i = 0; i < PIXELS; i++) sum->wrong += !visible[i];
    sum->all += PIXELS;
}

static void check_cells(const sample *from, totals *sum) {
    bool *cells = ask(from, NULL, NULL);
    const pt_world_desc *desc = &from->in->source->desc;
    for (uint32_t cell = 0; cell < desc->cell_count; cell++) {
        const pt_range faces = desc->cells[cell].faces;
        for (uint32_t i = 0; !cells[cell] && i < PIXELS; i++) {
            // A wall that only touches the view can win pixels along a line, but none with area.
            const uint32_t *id = &from->traced.ids[canvas_at(&from->traced, i % WIDTH, i / WIDTH)];
            sum->wrong +=
                *id - faces.first < faces.count && id[1] == *id && id[from->traced.stride] == *id;
        }
        sum->special += !cells[cell];
    }
    sum->all += desc->cell_count;
    free(cells);
}

static void no_cell_whose_wall_shows_is_missed(void **state) {
    (void)state;
    assert_int_equal(try_samples(true, 0, check_cells).wrong, 0);
    const totals sum = try_samples(false, 0, check_cells);
    assert_int_equal(sum.wrong, 0);
    assert_true(sum.special > sum.all / 2);
}

static void nothing_on_a_line_of_sight_is_missed(void **state) {
    (void)state;
    assert_int_equal(try_samples(false, 1e-3, check_points).wrong, 0);
    const totals sum = try_samples(true, 1e-3, check_points);
    assert_int_equal(sum.wrong, 0);
    assert_true(sum.special > sum.all / 100);
}

// `special` counts the boxes that were rightly left out.
static void check_boxes(const sample *from, totals *sum) {
    static pt_aabb boxes[PIXELS];
    bool visible[PIXELS];
    const pt_world_desc *desc = &from->in->source->desc;
    for (uint32_t i = 0; i < PIXELS; i++) {
        const pt_polygon *face = &desc->polygons[random_below(from->rng, desc->polygon_count)];
        const pt_vec3 middle = cell_middle(desc, random_below(from->rng, desc->cell_count));
        const pt_vec3 at = vec3_lerp(middle, face->points[0], random_between(from->rng, 0, 1.5));
        const double size = vec3_distance(middle, at) * random_between(from->rng, 0, 0.1);
        boxes[i] = (pt_aabb){at, vec3_add(at, (pt_vec3){size, size / 2, 2 * size})};
    }
    free(ask(from, boxes, visible));
    for (uint32_t i = 0; i < PIXELS; i += 16) {
        sum->all++;
        sum->special += !visible[i];
        sum->wrong += !visible[i] && box_has_pixel(&from->viewer, &from->traced, &boxes[i]);
    }
}

static void no_box_with_a_pixel_is_missed(void **state) {
    (void)state;
    const totals sum = try_samples(false, 0, check_boxes);
    assert_int_equal(sum.wrong, 0);
    assert_true(sum.special > sum.all / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_what_the_reference_sees),
        cmocka_unit_test(nothing_on_a_line_of_sight_is_missed),
        cmocka_unit_test(no_cell_whose_wall_shows_is_missed),
        cmocka_unit_test(no_box_with_a_pixel_is_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
