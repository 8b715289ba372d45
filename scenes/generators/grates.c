#include "scenes/generators/hall_grid.h"
#include "scenes/generators/props.h"

static void fit_passage(const passage *way, opening *gap) {
    if (way->walk_frame >= 0) return;
    gap->kind = PT_GRATE;
    gap->picture = SURFACE_GRATE;
}

static void add_sprite(site *place, pt_vec3 position, surface picture, double height, float light) {
    const surface_info *info = surface_describe(picture);
    scene_add_sprite(place->builder, &(pt_sprite){.position = position,
                                                  .width = height * info->width / info->height,
                                                  .height = height,
                                                  .material = site_material(place, picture),
                                                  .light = light});
}

// A fence runs before the wall on each side of every doorway, with plants and a lamp behind it.
static void fit_hall(const hall_grid *halls, chamber *hall) {
    site *place = halls->place;
    random_source random = site_random(place, TOPIC_LAYOUT, hall->cell);
    const pt_vec3 centre = hall_grid_centre(halls, hall->cell);
    for (heading wall = EAST; wall < HEADING_COUNT; wall++) {
        const pt_vec3 out = heading_vector(wall), along = {-out.y, out.x, 0};
        const pt_vec3 fence_line = vec3_add_scaled(centre, out, 3.75);
        const pt_vec3 bed_line = vec3_add_scaled(centre, out, 4.35);
        for (int flank = -1; flank <= 1; flank += 2) {
            prop_add_sheet(place, &(prop){.list = {OWNER_DETAILS, hall->cell},
                                          .base = vec3_add_scaled(fence_line, along, 2.5 * flank),
                                          .size = {2, 0, 1},
                                          .yaw = heading_yaw(wall) + 90,
                                          .covering = SURFACE_FENCE,
                                          .light = hall->decor.light});
            add_sprite(place, vec3_add_scaled(bed_line, along, 3.0 * flank), SURFACE_SHRUB,
                       random_between(&random, 1.4, 2.2), hall->decor.light);
            add_sprite(place, vec3_add_scaled(bed_line, along, 1.8 * flank), SURFACE_LAMP, 2.5, 1);
        }
    }
}

static pt_status build(site *place, pt_error *err) {
    (void)err;
    hall_grid halls = hall_grid_create_with_windows(place);
    halls.fit_hall = fit_hall;
    halls.fit_passage = fit_passage;
    hall_grid_build(&halls);
    hall_grid_add_walk(&halls);
    return PT_OK;
}

const generator grates_generator = {
    "grates",
    "masked textures: grates on portals, fences and sprites",
    {HALL_GRID_SIDE_PARAMETER(256)},
    build,
};
