#include "scenes/generators/hall_grid.h"

// Three halls in four lose their roof.
static void fit_hall(const hall_grid *halls, chamber *hall) {
    random_source random = site_random(halls->place, TOPIC_LAYOUT, hall->cell);
    if (hall->cell % 4 == 3) return;
    hall->decor.walls = random_below(&random, 2) ? SURFACE_BRICK : SURFACE_ASHLAR;
    hall->decor.floor = random_below(&random, 3) ? SURFACE_GRASS : SURFACE_FLAGSTONES;
    hall->decor.ceiling = SURFACE_SKY;
    hall->decor.light = 1;
}

static pt_status build(site *place, pt_error *err) {
    (void)err;
    hall_grid halls = hall_grid_create_with_windows(place);
    halls.fit_hall = fit_hall;
    hall_grid_build(&halls);
    for (uint32_t frame = 0; frame < RING_HALLS * FRAMES_PER_HALL; frame++) {
        pt_camera camera = hall_grid_camera(&halls, frame);
        camera.pitch += 14;
        scene_add_frame(place->builder, &(scene_frame){.camera = camera});
    }
    return PT_OK;
}

const generator sky_generator = {
    "sky",
    "courtyards under a sky at infinity",
    {HALL_GRID_SIDE_PARAMETER(256)},
    build,
};
