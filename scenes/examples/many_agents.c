// Agents roam a scene, each steered by its own depth image. One call draws what all of them see.
//
//   cc many_agents.c $(pkg-config --cflags --libs portalscenes) -lm -o many_agents
//   ./many_agents maze
#include <math.h>
#include <portalscenes.h>
#include <stdio.h>

enum { AGENTS = 64, STEPS = 50, WIDTH = 65, HEIGHT = 49 };
static const double STRIDE = 0.2, RADIANS_PER_DEGREE = 3.14159265358979 / 180;

static uint32_t colors[AGENTS][HEIGHT][WIDTH];
static float depths[AGENTS][HEIGHT][WIDTH];
static pt_frame views[AGENTS];
static double walked[AGENTS];

// Walks on if there is room ahead, and otherwise turns. The room in a mirror is in no cell.
static void act(int agent) {
    pt_camera *camera = &views[agent].camera;
    pt_vec3 next = camera->position;
    next.x += STRIDE * cos(camera->yaw * RADIANS_PER_DEGREE);
    next.y += STRIDE * sin(camera->yaw * RADIANS_PER_DEGREE);
    pt_location place;
    if (depths[agent][HEIGHT / 2][WIDTH / 2] > 4 * STRIDE &&
        pt_world_locate(views[agent].world, next, &place))
        camera->position = next, walked[agent] += STRIDE;
    else
        camera->yaw += 37;
}

int main(int argc, char **argv) {
    pt_error err;
    pt_scene *scene;
    pt_renderer *renderer = NULL;
    pt_status status = pt_scene_open(argc > 1 ? argv[1] : "maze", NULL, &scene, &err);
    if (status == PT_OK) status = pt_renderer_create(NULL, &renderer, &err);
    for (uint32_t i = 0; i < AGENTS && status == PT_OK; i++) {
        const pt_camera start = pt_scene_camera(scene, i); // Spread along the scene's path.
        views[i] = (pt_frame){
            .world = pt_scene_world(scene),
            .camera = {.position = start.position, .yaw = start.yaw},
            .target = {.pixels = colors[i][0], .depths = depths[i][0], .size = {WIDTH, HEIGHT}}};
    }
    for (int step = 0; step < STEPS && status == PT_OK; step++) {
        status = pt_render_frames(renderer, views, AGENTS, &err);
        for (int i = 0; i < AGENTS; i++) act(i);
    }
    pt_renderer_destroy(renderer);
    pt_scene_destroy(scene);
    if (status != PT_OK) return fprintf(stderr, "%s\n", err.message), 1;
    for (int i = 0; i < AGENTS; i++) printf("agent %d walked %.1f\n", i, walked[i]);
    return 0;
}
