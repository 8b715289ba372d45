// The shape of a cut. tests/pictures/soups.c checks its pictures.
#include "scenes/catalog/catalog.h"
#include "scenes/formats/json.h"
#include "scenes/partition/join.h"
#include "scenes/partition/partition.h"
#include "scenes/vector.h"
#include "tests/scratch.h"

static pt_error err;

static uint32_t count_left(const polygon_list *list) {
    uint32_t count = 0;
    for (size_t i = 0; i < list->polygons.count; i++) count += polygon_list_at(list, i).count > 0;
    return count;
}

static void add_square(polygon_list *list, double x, double y, uint32_t tag) {
    const pt_vec3 halves[2][3] = {{{x, y, 0}, {x + 1, y, 0}, {x + 1, y + 1, 0}},
                                  {{x, y, 0}, {x + 1, y + 1, 0}, {x, y + 1, 0}}};
    for (int i = 0; i < 2; i++)
        assert_true(polygon_list_add(list, (convex_polygon){halves[i], 3}, false, tag));
}

static void polygons_are_joined_while_they_stay_convex(void **state) {
    (void)state;
    const join_rule rule = {.normal = {0, 0, 1}, .epsilon = 1e-9};
    polygon_list list = {0};
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) add_square(&list, x, y, 0);
    assert_true(polygon_list_join(&list, &rule));
    assert_int_equal(count_left(&list), 1);
    const convex_polygon whole = polygon_list_at(&list, polygon_list_holder(&list, 77));
    assert_int_equal(whole.count, 4);
    assert_true(polygon_area_vector(whole.points, whole.count).z == 64);

    polygon_list_clear(&list); // An L, and a square of another kind in its corner.
    add_square(&list, 0, 0, 0);
    add_square(&list, 1, 0, 0);
    add_square(&list, 0, 1, 0);
    add_square(&list, 1, 1, 1);
    assert_true(polygon_list_join(&list, &rule));
    assert_int_equal(count_left(&list), 3);
    polygon_list_free(&list);
}

static scene *load(const char *name, const pt_scene_options *options) {
    scene *loaded;
    assert_succeeded(pt_scene_open(name, options, &loaded, &err), &err);
    return loaded;
}

static void cells_are_as_many_as_asked_and_the_soup_is_kept_whole(void **state) {
    (void)state;
    scene *box = load("building:detail=4,cells=1", NULL);
    scene *cut = load("building:detail=4,cells=300", NULL);
    assert_int_equal(box->desc.cell_count, 1);
    assert_int_equal(box->desc.polygon_count, 6 + box->soup.count);
    assert_int_equal(cut->desc.cell_count, 300);
    assert_int_equal(cut->soup.count, box->soup.count);
    assert_int_equal(cut->uncut.cells->details.count, box->soup.count);
    uint32_t details = 0;
    for (uint32_t i = 0; i < cut->desc.cell_count; i++) details += cut->desc.cells[i].details.count;
    assert_true(details + 500 < cut->soup.count); // The others have become walls.
    assert_true(cut->desc.polygon_count - details < 16 * cut->desc.cell_count);
    scene_destroy(box);
    scene_destroy(cut);
}

static pt_counters count_along_path(const char *name) {
    enum { WIDTH = 64, HEIGHT = 36 };
    static uint32_t pixels[WIDTH * HEIGHT];
    scene *loaded = load(name, NULL);
    pt_world *world;
    pt_renderer *renderer;
    assert_succeeded(pt_world_create(&loaded->desc, &world, &err), &err);
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, &err), &err);
    pt_counters counters = {0};
    for (uint32_t i = 0; i < loaded->frame_count; i++) {
        const pt_frame frame = {.world = world,
                                .camera = loaded->frames[i].camera,
                                .target = {.pixels = pixels, .size = {WIDTH, HEIGHT}},
                                .counters = &counters};
        assert_succeeded(pt_render(renderer, &frame, &err), &err);
    }
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
    scene_destroy(loaded);
    return counters;
}

// The views are the same, and their windows look onto air that the other wings' planes run through.
static void unseen_wings_add_few_visits(void **state) {
    (void)state;
    const pt_counters one = count_along_path("building:detail=4,cells=60");
    const pt_counters many = count_along_path("building:detail=4,wings=16,cells=960");
    assert_in_range(many.cell_visits, one.cell_visits / 4, 2 * one.cell_visits);
}

// The first splits run its whole length and have many faces, which only later splits share out.
static void a_long_building_is_cut(void **state) {
    (void)state;
    const pt_counters box = count_along_path("building:detail=4,rooms=40,cells=1");
    const pt_counters cut = count_along_path("building:detail=4,rooms=40");
    assert_true(cut.polygons_drawn < box.polygons_drawn);
}

static void an_export_keeps_the_cut(void **state) {
    (void)state;
    scene *cut = load("building:detail=4,rooms=1,storeys=1,cells=40", NULL);
    assert_succeeded(scene_write_json(cut, "cut.json", &err), &err);
    scene *copy = load("cut.json", NULL);
    assert_true(copy->desc.no_detail_bias);
    assert_int_equal(scene_hash(copy), scene_hash(cut));
    scene_destroy(cut);
    scene_destroy(copy);
}

static void note_progress(void *context, const char *name, const char *activity, double done) {
    (void)name;
    (void)activity;
    double *last = context;
    assert_true(done >= *last && done - *last <= 0.5);
    *last = done;
}

static void progress_rises_to_one_and_any_camera_is_in_a_cell(void **state) {
    (void)state;
    double done = 0;
    scratch_write("far.csv", "x,y,z,yaw,pitch\n-3e6,0,1,0,0\n");
    const pt_vec3 eye = {0, 5e5, -7e4};
    scene *cut = load(
        "building:detail=4,rooms=1,cells=20",
        &(pt_scene_options){.path = "far.csv", .eye = &eye, .progress = {note_progress, &done}});
    assert_true(done == 1);
    assert_int_equal(cut->desc.cell_count, 20);
    assert_succeeded(scene_check_camera(cut, &(pt_camera){.position = eye, .fov = 90}, &err), &err);
    scene_destroy(cut);
}

// Layers of tiles, with gaps between the tiles so that none can be joined.
static partition cut_tiles(uint32_t side, uint32_t layers) {
    const uint32_t count = side * side * layers;
    pt_polygon *tiles = calloc(count, sizeof *tiles);
    pt_vec3(*points)[4] = calloc(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i % side, row = i / side % side, layer = i / side / side;
        for (uint32_t j = 0; j < 4; j++) {
            const double x = 4.0 * column + 3 * (j == 1 || j == 2), y = 4.0 * row + 3 * (j > 1);
            points[i][j] = (pt_vec3){x + y / 8, y + x / 16 + (j == 2) / 4.0, layer};
        }
        tiles[i] = (pt_polygon){.points = points[i], .point_count = 4, .light = 1};
    }
    const partition_request request = {.polygons = tiles,
                                       .polygon_count = count,
                                       .materials = &(pt_material){0},
                                       .low = {-500, -500, -500},
                                       .high = {500, 500, 500},
                                       .max_cells = layers + 1};
    partition cut;
    assert_succeeded(partition_soup(&request, &cut, &err), &err);
    free(tiles);
    free((void *)points);
    return cut;
}

static void a_cut_stays_within_the_limit_on_faces(void **state) {
    (void)state;
    const struct {
        uint32_t side, layers, cells, retries;
    } cases[] = {
        {10, 2, 3, 0},
        {33, 1, 1, 0}, // A plane of so many walls is never tried.
        {28, 2, 2, 1}, // The cell between the layers would have too many faces.
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        partition cut = cut_tiles(cases[i].side, cases[i].layers);
        assert_int_equal(cut.cells.count, cases[i].cells);
        assert_int_equal(cut.retries, cases[i].retries);
        partition_free(&cut);
    }
}

static void bad_soups_are_refused(void **state) {
    (void)state;
    const pt_vec3 good[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                  bad[] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}};
    const struct {
        pt_polygon polygon;
        uint32_t cells;
        const char *words;
    } cases[] = {
        {{.points = bad, .point_count = 3}, 0, "polygon 0 has a coordinate that is not a number"},
        {{.points = good, .point_count = 2}, 0, "fewer than 3 points"},
        {{.points = good, .point_count = 3, .material = 9}, 0, "material that does not exist"},
        {{.points = good, .point_count = 3}, 1, "cannot be mixed with cells"},
    };
    scene_builder *builder = scene_builder_create();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene_add_material(builder, &(pt_material){0});
        if (cases[i].cells) scene_add_cell(builder, NULL);
        scene_add_soup_polygon(builder, &cases[i].polygon);
        scene *made;
        assert_refused(scene_builder_finish(builder, "soup", &made, &err), &err, cases[i].words);
    }
    scene_builder_destroy(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_are_joined_while_they_stay_convex),
        cmocka_unit_test(cells_are_as_many_as_asked_and_the_soup_is_kept_whole),
        cmocka_unit_test(unseen_wings_add_few_visits),
        cmocka_unit_test(a_long_building_is_cut),
        cmocka_unit_test(an_export_keeps_the_cut),
        cmocka_unit_test(progress_rises_to_one_and_any_camera_is_in_a_cell),
        cmocka_unit_test(a_cut_stays_within_the_limit_on_faces),
        cmocka_unit_test(bad_soups_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
