// Cuts a level's triangles into cells, and asks which boxes a camera can see. An engine that draws
// on a GPU would skip the others.
//
//   cc cull_boxes.c $(pkg-config --cflags --libs portalscenes) -o cull_boxes
#include <portalscenes.h>
#include <stdio.h>

enum { QUADS = 8, BOXES = 4 };

// A hall from x = -10 to 10, with a wall across it at x = 0 that has a doorway at y = -1 to 1.
static const float corners[QUADS][4][3] = {
    {{-10, -5, 0}, {10, -5, 0}, {10, 5, 0}, {-10, 5, 0}},
    {{-10, -5, 3}, {10, -5, 3}, {10, 5, 3}, {-10, 5, 3}},
    {{-10, -5, 0}, {10, -5, 0}, {10, -5, 3}, {-10, -5, 3}},
    {{-10, 5, 0}, {10, 5, 0}, {10, 5, 3}, {-10, 5, 3}},
    {{-10, -5, 0}, {-10, 5, 0}, {-10, 5, 3}, {-10, -5, 3}},
    {{10, -5, 0}, {10, 5, 0}, {10, 5, 3}, {10, -5, 3}},
    {{0, -5, 0}, {0, -1, 0}, {0, -1, 3}, {0, -5, 3}},
    {{0, 1, 0}, {0, 5, 0}, {0, 5, 3}, {0, 1, 3}},
};
static const pt_aabb boxes[BOXES] = {{{-2, 2, 0}, {-1, 3, 1}},
                                     {{6, 0, 0}, {7, 1, 1}},
                                     {{2, 3, 0}, {3, 4, 1}},
                                     {{-9, 0, 0}, {-8, 1, 1}}};
static const char *const places[BOXES] = {"in front of the wall", "behind the doorway",
                                          "behind the wall", "behind the camera"};

int main(void) {
    static const uint32_t two_triangles[6] = {0, 1, 2, 0, 2, 3};
    uint32_t indices[6 * QUADS];
    for (uint32_t i = 0; i < 6 * QUADS; i++) indices[i] = i / 6 * 4 + two_triangles[i % 6];
    // Only the walls of cells hide boxes. So small a mesh draws fastest as one cell, so ask for
    // more.
    const pt_mesh mesh = {.positions = corners[0][0],
                          .vertex_count = 4 * QUADS,
                          .indices = indices,
                          .triangle_count = 2 * QUADS,
                          .max_cells = 64};
    bool visible[BOXES];
    const pt_query query = {.camera = {.position = {-6, 0, 1.6}},
                            .size = {1920, 1080},
                            .boxes = boxes,
                            .box_count = BOXES,
                            .visible_boxes = visible};

    pt_error err;
    pt_scene *scene;
    pt_status status = pt_scene_from_mesh(&mesh, NULL, &scene, &err);
    if (status == PT_OK) status = pt_world_find_visible(pt_scene_world(scene), &query, &err);
    pt_scene_destroy(scene);
    if (status != PT_OK) return fprintf(stderr, "%s\n", err.message), 1;
    for (int i = 0; i < BOXES; i++)
        printf("box %d, %s: %s\n", i, places[i], visible[i] ? "visible" : "hidden");
    return 0;
}
