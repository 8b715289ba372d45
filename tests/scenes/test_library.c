// The calls of portalscenes.h, and what a host may be doing meanwhile.
#include "scenes/model/scene.h"
#include "scenes/vector.h"
#include "tests/scratch.h"

#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <portalscenes.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define HOUSE EXAMPLES "/house.obj"

static pt_error err;

// 0 if it cannot be opened.
static uint64_t hash_of(const char *argument) {
    pt_scene *opened;
    const uint64_t hash = pt_scene_open(argument, NULL, &opened, NULL) ? 0 : scene_hash(opened);
    pt_scene_destroy(opened);
    return hash;
}

// ---- Meshes in memory ----

// A square at x = 1 that fills a view from the origin along X, and a triangle without area.
static const float positions[] = {1, 1, 1, 1, -1, 1, 1, -1, -1, 1, 1, -1};
static const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 1, 1, 2};
static const uint32_t texels[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffff00};
static const pt_texture texture = {texels, 2, 2};
static const pt_material materials[] = {{.kind = PT_MATERIAL_TEXTURE}, {.color = 0xff123456}};
static const pt_mesh square = {.positions = positions,
                               .uvs = uvs,
                               .indices = indices,
                               .materials = materials,
                               .textures = &texture,
                               .vertex_count = 4,
                               .triangle_count = 3,
                               .material_count = 2,
                               .texture_count = 1,
                               .unlit = true};

// The colours in the middle of each quarter of the picture.
static void draw_quarters(const pt_mesh *mesh, uint32_t out[4]) {
    enum { SIDE = 16 };
    uint32_t pixels[SIDE * SIDE];
    pt_scene *made;
    pt_renderer *renderer;
    assert_succeeded(pt_scene_from_mesh(mesh, NULL, &made, &err), &err);
    assert_succeeded(pt_renderer_create(&(pt_options){.thread_count = 1}, &renderer, &err), &err);
    const pt_frame frame = {.world = pt_scene_world(made),
                            .target = {.pixels = pixels, .size = {SIDE, SIDE}}};
    assert_succeeded(pt_render(renderer, &frame, &err), &err);
    for (int i = 0; i < 4; i++) out[i] = pixels[(4 + i / 2 * 8) * SIDE + 3 + i % 2 * 8];
    pt_renderer_destroy(renderer);
    pt_scene_destroy(made);
}

static void triangles_keep_their_materials_and_sides(void **state) {
    (void)state;
    uint32_t seen[4];
    pt_mesh mesh = square;
    draw_quarters(&mesh, seen);
    assert_memory_equal(seen, texels, sizeof seen);

    mesh.triangle_materials = (const uint32_t[]){1, 0, 0};
    draw_quarters(&mesh, seen);
    assert_int_equal(seen[1], 0xff123456);
    assert_int_equal(seen[2], texels[2]);

    mesh.unlit = false;
    draw_quarters(&mesh, seen);
    assert_in_range(seen[2], 0xff000080, 0xff0000f0);

    mesh.one_sided = true;
    mesh.indices = (const uint32_t[]){0, 1, 2, 0, 3, 2, 1, 1, 2};
    draw_quarters(&mesh, seen);
    assert_int_equal(seen[1], 0xffa8c4e0); // The background.
    assert_in_range(seen[2], 0xff000080, 0xff0000f0);

    draw_quarters(
        &(pt_mesh){.positions = positions, .vertex_count = 3, .triangle_count = 1, .unlit = true},
        seen);
    assert_int_equal(seen[1], 0xffcccccc);
}

static void a_mesh_gets_a_path_and_room_for_a_far_eye(void **state) {
    (void)state;
    const pt_vec3 far = {1000, 0, 0};
    pt_scene *made;
    assert_succeeded(pt_scene_from_mesh(&square, &(pt_scene_options){.eye = &far}, &made, &err),
                     &err);
    const pt_scene_info info = pt_scene_describe(made);
    pt_location place;
    assert_true(pt_world_locate(pt_scene_world(made), far, &place));
    assert_true(pt_world_locate(pt_scene_world(made), pt_scene_camera(made, 5).position, &place));
    assert_int_equal(info.desc->materials[1].color, 0xff123456);
    assert_int_equal(info.left_out_count, 1);
    assert_string_equal(info.left_out[0], "triangles without area (1)");
    pt_scene_destroy(made);
}

static void expect_refusal(pt_mesh *mesh, const char *message) {
    pt_scene *made;
    assert_int_equal(pt_scene_from_mesh(mesh, NULL, &made, &err), PT_BAD_ARGUMENT);
    assert_null(made);
    if (!strstr(err.message, message)) fail_msg("\"%s\" lacks \"%s\"", err.message, message);
    *mesh = square;
}

static void a_bad_mesh_is_refused_with_its_place(void **state) {
    (void)state;
    pt_mesh mesh = {0};
    expect_refusal(&mesh, "no triangles");
    mesh.vertex_count = 3;
    expect_refusal(&mesh, "triangle 1: there is no vertex 3");
    mesh.triangle_materials = (const uint32_t[]){0, 0, 2};
    expect_refusal(&mesh, "triangle 2: there is no material 2");
    mesh.texture_count = 0;
    expect_refusal(&mesh, "material 0: there is no texture 0");
    mesh.textures = &(pt_texture){NULL, 2, 2};
    expect_refusal(&mesh, "texture 0");
    mesh.materials = NULL;
    expect_refusal(&mesh, "materials are NULL");
    mesh.positions = (const float[12]){NAN};
    expect_refusal(&mesh, "triangle 0: a vertex is at nan");
    mesh.positions = (const float[12]){0};
    expect_refusal(&mesh, "has an area");
    mesh.max_cells = 65537;
    expect_refusal(&mesh, "more than 65536 cells");
}

// ---- Paths and lists ----

// Compares each door that a line across it can reach with the frame's state. Counts both states.
static void check_doors(const pt_scene *opened, const scene_frame *frame, uint32_t seen[2]) {
    const pt_world_desc *desc = pt_scene_describe(opened).desc;
    for (uint32_t cell = 0; cell < desc->cell_count; cell++)
        for (uint32_t i = 0; i < 2 * desc->cells[cell].faces.count; i++) {
            const pt_polygon *face = &desc->polygons[desc->cells[cell].faces.first + i / 2];
            if (face->kind != PT_DOOR) continue;
            const pt_vec3 *p = face->points, middle = vec3_scale(vec3_add(p[0], p[2]), 0.5);
            const pt_vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
            pt_exit exit;
            assert_true(pt_world_find_exit(pt_scene_world(opened), cell, middle,
                                           vec3_scale(normal, i % 2 ? 1 : -1), &exit));
            if (&desc->polygons[exit.polygon] != face) continue;
            assert_int_equal(exit.is_open, scene_door_is_open(opened, frame, face->door));
            seen[exit.is_open]++;
        }
}

static void the_path_repeats_and_works_the_doors(void **state) {
    (void)state;
    pt_scene *opened;
    assert_succeeded(pt_scene_open("doors", NULL, &opened, &err), &err);
    const uint32_t count = pt_scene_describe(opened).frame_count;
    uint32_t seen[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const pt_camera camera = pt_scene_camera(opened, i + count);
        assert_memory_equal(&camera, &opened->frames[i].camera, sizeof camera);
        assert_succeeded(pt_scene_pose(opened, i + count, &err), &err);
        check_doors(opened, &opened->frames[i], seen);
    }
    assert_true(seen[false] && seen[true]);
    pt_scene_destroy(opened);
}

static void a_list_names_scenes_that_open(void **state) {
    (void)state;
    pt_scene_list *list;
    assert_succeeded(pt_scene_list_create("maze:rooms=4/9", &list, &err), &err);
    assert_string_equal(pt_scene_list_at(list, 1), "maze:rooms=9");
    assert_int_not_equal(hash_of(pt_scene_list_at(list, 1)), 0);
    assert_null(pt_scene_list_at(list, 2));
    pt_scene_list_destroy(list);
    assert_int_equal(hash_of("maze:rooms=4/9"), 0);
    assert_int_equal(pt_scene_list_create("nothing", &list, &err), PT_BAD_ARGUMENT);
    assert_null(list);
}

// ---- Hosts ----

static void the_hosts_rounding_and_traps_do_not_matter(void **state) {
    (void)state;
    const uint64_t expected = hash_of(HOUSE);
    assert_int_not_equal(expected, 0);
    fenv_t before;
    assert_int_equal(fegetenv(&before), 0);
    assert_int_equal(fesetround(FE_UPWARD), 0);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    const uint64_t hash = hash_of(HOUSE);
    const int rounding = fegetround();
    assert_int_equal(fesetenv(&before), 0);
    assert_int_equal(hash, expected);
    assert_int_equal(rounding, FE_UPWARD);
}

static int forks;
static void count_fork(void) { forks++; }

static void a_mesh_opens_without_a_fork_in_a_daemon(void **state) {
    (void)state;
    assert_int_equal(pthread_atfork(count_fork, NULL, NULL), 0);
    void (*on_child)(int) = signal(SIGCHLD, SIG_IGN);
    int standard[3];
    for (int i = 0; i < 3; i++) standard[i] = fcntl(i, F_DUPFD, 3);
    for (int i = 0; i < 3; i++) close(i);
    const uint64_t hash = hash_of(HOUSE);
    const int first_free = dup(standard[1]);
    for (int i = 0; i < 3; i++) close(dup2(standard[i], i) < 0 ? i : standard[i]);
    (void)signal(SIGCHLD, on_child);
    assert_int_equal(first_free, 0);
    assert_int_equal(hash, hash_of(HOUSE));
    assert_int_equal(forks, 0);
}

static const char *const kinds[] = {HOUSE, EXAMPLES "/features.json", "maze", "freedoom1.wad:E1M1"};
enum { KINDS = sizeof kinds / sizeof *kinds };

static void *hash_every_kind(void *hashes) {
    for (size_t i = 0; i < KINDS; i++) ((uint64_t *)hashes)[i] = hash_of(kinds[i]);
    return NULL;
}

static void threads_open_scenes_at_once(void **state) {
    (void)state;
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    uint64_t expected[KINDS], hashes[THREADS][KINDS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, hash_every_kind, hashes[i]), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    hash_every_kind(expected);
    assert_true(expected[0] && expected[1] && expected[2]);
    for (int i = 0; i < THREADS; i++) assert_memory_equal(hashes[i], expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_keep_their_materials_and_sides),
        cmocka_unit_test(a_mesh_gets_a_path_and_room_for_a_far_eye),
        cmocka_unit_test(a_bad_mesh_is_refused_with_its_place),
        cmocka_unit_test(the_path_repeats_and_works_the_doors),
        cmocka_unit_test(a_list_names_scenes_that_open),
        cmocka_unit_test(the_hosts_rounding_and_traps_do_not_matter),
        cmocka_unit_test(a_mesh_opens_without_a_fork_in_a_daemon),
        cmocka_unit_test(threads_open_scenes_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
