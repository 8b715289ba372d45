// Times every public call of both libraries on each scene that is named, and prints a Markdown
// table. Usage: time_calls SCENE...
#include "scenes/base/clock.h"

#include <math.h>
#include <portalscenes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCENES = 8, WIDTH = 1920, HEIGHT = 1080, VIEWS = 64, BOXES = 1000, TILES = 1024 };

typedef struct fixture {
    const char *argument;
    pt_scene *scene;
    pt_world *world;
    const pt_world_desc *desc;
    pt_renderer *renderer;
    pt_mesh mesh; // The scene's walls and details, as triangles.
    uint32_t *pixels;
    float *depths;
    pt_aabb boxes[BOXES];
    double tile_seconds[TILES];
    double own_seconds; // Set by a call that times a part of itself.
    pt_error err;
} fixture;

static void check(const fixture *on, pt_status status) {
    if (status == PT_OK) return;
    (void)fprintf(stderr, "time_calls: %s: %s\n", on->argument, on->err.message);
    exit(2);
}

static void *allocate(size_t count, size_t size) {
    void *memory = aligned_alloc(64, (count * size / 64 + 1) * 64);
    if (!memory) abort();
    return memory;
}

// ---- The calls. `i` counts the repeats. False if the scene has nothing to call it on. ----

static bool list_scenes(fixture *on, uint32_t i) {
    pt_scene_list *list;
    check(on, pt_scene_list_create(on->argument, &list, &on->err));
    (void)pt_scene_list_at(list, i);
    pt_scene_list_destroy(list);
    return true;
}

static bool open_scene(fixture *on, uint32_t i) {
    (void)i;
    pt_scene *opened;
    check(on, pt_scene_open(on->argument, NULL, &opened, &on->err));
    pt_scene_destroy(opened);
    return true;
}

static bool cut_mesh(fixture *on, uint32_t i) {
    (void)i;
    pt_scene *made;
    check(on, pt_scene_from_mesh(&on->mesh, NULL, &made, &on->err));
    pt_scene_destroy(made);
    return true;
}

static bool pose_scene(fixture *on, uint32_t i) {
    check(on, pt_scene_pose(on->scene, i, &on->err));
    return true;
}

static bool create_world(fixture *on, uint32_t i) {
    (void)i;
    pt_world *world;
    check(on, pt_world_create(on->desc, &world, &on->err));
    pt_world_destroy(world);
    return true;
}

static bool create_renderer(fixture *on, uint32_t i) {
    (void)i;
    pt_renderer *renderer;
    check(on, pt_renderer_create(NULL, &renderer, &on->err));
    pt_renderer_destroy(renderer);
    return true;
}

static bool prepare_pvs(fixture *on, uint32_t i) {
    (void)i;
    pt_world *world;
    pt_preparation_cost cost;
    check(on, pt_world_create(on->desc, &world, &on->err));
    check(on,
          pt_prepare_variant(on->renderer, world, pt_variant_find("pvs"), NULL, &cost, &on->err));
    pt_world_destroy(world);
    on->own_seconds += cost.seconds;
    return true;
}

static pt_frame frame_of(const fixture *on, uint32_t i, pt_size size, size_t offset) {
    return (pt_frame){.world = on->world,
                      .camera = pt_scene_camera(on->scene, i),
                      .target = {.pixels = on->pixels + offset, .size = size}};
}

static bool render(fixture *on, uint32_t i) {
    const pt_frame frame = frame_of(on, i, (pt_size){WIDTH, HEIGHT}, 0);
    check(on, pt_render(on->renderer, &frame, &on->err));
    return true;
}

static bool render_views(fixture *on, uint32_t i) {
    const pt_size size = {160, 120};
    pt_frame frames[VIEWS];
    for (uint32_t view = 0; view < VIEWS; view++) {
        const size_t offset = (size_t)view * size.width * size.height;
        frames[view] = frame_of(on, i * VIEWS + view, size, offset);
        frames[view].target.depths = on->depths + offset;
    }
    check(on, pt_render_frames(on->renderer, frames, VIEWS, &on->err));
    return true;
}

static bool find_visible(fixture *on, uint32_t i) {
    bool visible[BOXES];
    const pt_query query = {.camera = pt_scene_camera(on->scene, i),
                            .size = {WIDTH, HEIGHT},
                            .boxes = on->boxes,
                            .box_count = BOXES,
                            .visible_boxes = visible};
    check(on, pt_world_find_visible(on->world, &query, &on->err));
    return true;
}

static pt_vec3 direction_of(uint32_t i) {
    return (pt_vec3){i % 7 - 3.1, i % 11 - 5.1, (i % 5 - 2.1) / 2};
}

static bool cast_ray(fixture *on, uint32_t i) {
    const pt_ray ray = {.origin = pt_scene_camera(on->scene, i).position,
                        .direction = direction_of(i)};
    check(on, pt_world_cast_ray(on->world, &ray, &(pt_hit){0}, &on->err));
    return true;
}

static bool find_exit(fixture *on, uint32_t i) {
    const pt_vec3 point = pt_scene_camera(on->scene, i).position;
    pt_location place;
    return pt_world_locate(on->world, point, &place) &&
           pt_world_find_exit(on->world, place.cell, point, direction_of(i), &(pt_exit){0});
}

static bool set_door(fixture *on, uint32_t i) {
    if (!on->desc->door_count) return false;
    const uint32_t door = i / 2 % on->desc->door_count;
    check(on, pt_world_set_door(on->world, door, i % 2, &on->err));
    return true;
}

static bool move_object(fixture *on, uint32_t i) {
    if (!on->desc->object_count) return false;
    const uint32_t object = i / 2 % on->desc->object_count;
    pt_transform placement = on->desc->objects[object].placement;
    placement.rows[0][3] += i % 2;
    check(on, pt_world_place_object(on->world, object, &placement, &on->err));
    check(on, pt_world_show_object(on->world, object, i % 2, &on->err));
    return true;
}

static bool move_sprite(fixture *on, uint32_t i) {
    if (!on->desc->sprite_count) return false;
    const uint32_t sprite = i / 2 % on->desc->sprite_count;
    pt_vec3 position = on->desc->sprites[sprite].position;
    position.x += i % 2;
    check(on, pt_world_move_sprite(on->world, sprite, position, &on->err));
    check(on, pt_world_show_sprite(on->world, sprite, i % 2, &on->err));
    return true;
}

static bool set_texels(fixture *on, uint32_t i) {
    if (!on->desc->texture_count) return false;
    const uint32_t texture = i % on->desc->texture_count;
    check(on, pt_world_set_texels(on->world, texture, &on->desc->textures[texture], &on->err));
    return true;
}

static bool replay_schedule(fixture *on, uint32_t i) {
    (void)i;
    return pt_replay_schedule(on->tile_seconds, TILES, 32) > 0;
}

static bool call_the_rest(fixture *on, uint32_t i) {
    const pt_size size = {WIDTH, HEIGHT};
    (void)pt_scene_describe(on->scene);
    (void)pt_scene_world(on->scene);
    (void)pt_scene_camera(on->scene, i);
    (void)pt_renderer_topology(on->renderer);
    (void)pt_variant_find(pt_variant_at(i % pt_variant_count())->name);
    (void)pt_default_tile(on->renderer, size, 2);
    (void)pt_share_frames(on->renderer, size, VIEWS, 2);
    pt_renderer_rest(on->renderer);
    return pt_isa_supported(pt_isa_best());
}

// Those that change the world come last.
static const struct {
    const char *label;
    bool (*call)(fixture *on, uint32_t i);
} rows[] = {
    {"`pt_scene_list_create`", list_scenes},
    {"`pt_scene_open`", open_scene},
    {"`pt_scene_from_mesh`, of its polygons", cut_mesh},
    {"`pt_world_create`", create_world},
    {"`pt_renderer_create`", create_renderer},
    {"`pt_prepare_variant`, `pvs`", prepare_pvs},
    {"`pt_render`, 1920x1080", render},
    {"`pt_render_frames`, 64 of 160x120 with depth", render_views},
    {"`pt_world_find_visible`, 1,000 boxes", find_visible},
    {"`pt_world_cast_ray`", cast_ray},
    {"`pt_world_locate` and `pt_world_find_exit`", find_exit},
    {"`pt_replay_schedule`, 1,024 tiles", replay_schedule},
    {"`pt_scene_pose`", pose_scene},
    {"`pt_world_set_door`", set_door},
    {"`pt_world_place_object` and `pt_world_show_object`", move_object},
    {"`pt_world_move_sprite` and `pt_world_show_sprite`", move_sprite},
    {"`pt_world_set_texels`", set_texels},
    {"All other calls together", call_the_rest},
};
enum { ROW_COUNT = sizeof rows / sizeof *rows };

// ---- Timing ----

static pt_mesh triangles_of(const pt_world_desc *desc) {
    size_t most = 0, count = 0;
    for (uint32_t i = 0; i < desc->polygon_count; i++) most += desc->polygons[i].point_count - 2;
    float *positions = allocate(most, 9 * sizeof *positions);
    for (const pt_cell *cell = desc->cells; cell < desc->cells + desc->cell_count; cell++) {
        for (uint32_t i = 0; i < cell->faces.count + cell->details.count; i++) {
            const pt_polygon *polygon =
                &desc->polygons[i < cell->faces.count
                                    ? cell->faces.first + i
                                    : cell->details.first + i - cell->faces.count];
            for (uint32_t k = 0; polygon->kind == PT_WALL && k < 3 * (polygon->point_count - 2);
                 k++) {
                const pt_vec3 corner = polygon->points[k % 3 ? k / 3 + k % 3 : 0];
                positions[count++] = (float)corner.x;
                positions[count++] = (float)corner.y;
                positions[count++] = (float)corner.z;
            }
        }
    }
    return (pt_mesh){.positions = positions,
                     .vertex_count = (uint32_t)(count / 3),
                     .triangle_count = (uint32_t)(count / 9)};
}

static void set_up(fixture *on) {
    check(on, pt_scene_open(on->argument, NULL, &on->scene, &on->err));
    check(on, pt_renderer_create(NULL, &on->renderer, &on->err));
    on->world = pt_scene_world(on->scene);
    on->desc = pt_scene_describe(on->scene).desc;
    on->mesh = triangles_of(on->desc);
    on->pixels = allocate((size_t)WIDTH * HEIGHT, sizeof *on->pixels);
    on->depths = allocate((size_t)WIDTH * HEIGHT, sizeof *on->depths);
    for (uint64_t i = 0; i < BOXES; i++) {
        const pt_vec3 at = on->desc->polygons[i * on->desc->polygon_count / BOXES].points[0];
        on->boxes[i] = (pt_aabb){{at.x - 1, at.y - 1, at.z - 1}, {at.x + 1, at.y + 1, at.z + 1}};
    }
    for (int i = 0; i < TILES; i++) on->tile_seconds[i] = 1e-6 * (1 + i % 13);
}

static void tear_down(fixture *on) {
    free(on->depths);
    free(on->pixels);
    free((void *)on->mesh.positions);
    pt_renderer_destroy(on->renderer);
    pt_scene_destroy(on->scene);
}

// The mean over a batch, which doubles until it is long enough. NAN if the call does not apply.
static double seconds_for(fixture *on, bool (*call)(fixture *, uint32_t)) {
    const double long_enough = 0.1;
    for (uint32_t count = 1;; count *= 2) {
        on->own_seconds = 0;
        const double start = seconds_now();
        for (uint32_t i = 0; i < count; i++)
            if (!call(on, i)) return NAN;
        const double seconds = seconds_now() - start;
        if (seconds >= long_enough)
            return (on->own_seconds > 0 ? on->own_seconds : seconds) / count;
    }
}

static void print_time(double seconds) {
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    int unit = 0;
    for (; seconds < 0.9995 && unit < 3; unit++) seconds *= 1000;
    if (isnan(seconds))
        printf(" |");
    else
        printf(" %.*f %s |", seconds < 9.95, seconds, units[unit]);
}

int main(int argc, char **argv) {
    const int scene_count = argc - 1;
    if (scene_count < 1 || scene_count > MAX_SCENES) {
        (void)fprintf(stderr, "usage: time_calls SCENE...    (at most %d)\n", MAX_SCENES);
        return 2;
    }
    double seconds[ROW_COUNT][MAX_SCENES];
    for (int i = 0; i < scene_count; i++) {
        fixture on = {.argument = argv[i + 1]};
        set_up(&on);
        for (size_t row = 0; row < ROW_COUNT; row++)
            seconds[row][i] = seconds_for(&on, rows[row].call);
        tear_down(&on);
    }
    printf("| Call |");
    for (int i = 0; i < scene_count; i++) printf(" `%s` |", basename(argv[i + 1]));
    printf("\n|---|");
    for (int i = 0; i < scene_count; i++) printf("--:|");
    for (size_t row = 0; row < ROW_COUNT; row++) {
        printf("\n| %s |", rows[row].label);
        for (int i = 0; i < scene_count; i++) print_time(seconds[row][i]);
    }
    putchar('\n');
    return 0;
}
