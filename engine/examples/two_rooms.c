// Draws two rooms, joined by a portal, into a buffer of its own, and prints them as a PPM image.
#include <portaltile.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 200, STRIDE = 333 };

// Static, so zeroed: every member that is not set below keeps its default.
static pt_vec3 corners[12][4];
static pt_polygon faces[12];
static pt_material paints[2];
static pt_cell rooms[2];
static pt_world_desc desc;
static pt_frame frame;
static uint32_t pixels[HEIGHT * STRIDE];

// A cube from x = 4 * room. Sides 0 to 5 lie at the low and the high end of x, then of y and z.
static void add_room(uint32_t room, uint32_t color) {
    paints[room].color = color;
    rooms[room].faces.first = 6 * room;
    rooms[room].faces.count = 6;
    for (uint32_t side = 0; side < 6; side++) {
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t axis = side / 2;
            double at[3];
            at[axis] = side % 2 ? 4 : 0;
            at[(axis + 1) % 3] = i == 1 || i == 2 ? 4 : 0;
            at[(axis + 2) % 3] = i >= 2 ? 4 : 0;
            const pt_vec3 corner = {at[0] + 4 * room, at[1], at[2]};
            corners[6 * room + side][i] = corner;
        }
        pt_polygon *face = &faces[6 * room + side];
        face->points = corners[6 * room + side];
        face->point_count = 4;
        face->kind = side == 1 - room ? PT_PORTAL : PT_WALL;
        face->target = 1 - room;
        face->material = room;
        face->light = 1 - 0.1F * (float)side;
    }
}

int main(void) {
    add_room(0, 0xffc04020);
    add_room(1, 0xff2060c0);
    desc.cells = rooms, desc.cell_count = 2;
    desc.polygons = faces, desc.polygon_count = 12;
    desc.materials = paints, desc.material_count = 2;
    const pt_camera camera = {{0.5, 2, 1.6}, 0, 0, 0, 100};
    const pt_size size = {WIDTH, HEIGHT};
    frame.target.pixels = pixels, frame.target.size = size, frame.target.stride = STRIDE;

    pt_error err;
    pt_world *world = NULL;
    pt_renderer *renderer = NULL;
    pt_status status = pt_world_create(&desc, &world, &err);
    if (status == PT_OK) status = pt_renderer_create(NULL, &renderer, &err);
    frame.world = world, frame.camera = camera;
    if (status == PT_OK) status = pt_render(renderer, &frame, &err);
    pt_renderer_destroy(renderer);
    pt_world_destroy(world);
    if (status != PT_OK) return fprintf(stderr, "%s\n", err.message), 1;

    printf("P3 %d %d 255\n", WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint32_t pixel = pixels[i / WIDTH * STRIDE + i % WIDTH];
        printf("%u %u %u\n", pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255);
    }
    return 0;
}
