// Finds the cell that holds a point.
#include "engine/world/locate.h"

// An eye on a face would see nothing of it or through it. So it keeps a distance: this share of the
// face's distance from the cell's middle, and no less than doubles can resolve in that cell.
static const double EYE_MARGIN = 0x1p-30;
static const double RESOLUTION_OF_SIZE = 0x1p-41, RESOLUTION_OF_POSITION = 0x1p-44;

// A later cell wins only if it moves the eye clearly less, so that rounding decides no tie.
static const double CLEARLY_LESS = 0.7;

static const double GRAZING_ANGLE = 1e-9;

// The angle by which a ray passes outside a face's worst edge; negative if it hits.
static double miss_of(pt_pack_slot face, uint32_t corners, pt_vec3 eye, pt_vec3 ray) {
    double miss = -INFINITY;
    pt_vec3 from = sub(pt_slot_corner(face, corners - 1), eye);
    for (uint32_t i = 0; i < corners; i++) {
        const pt_vec3 to = sub(pt_slot_corner(face, i), eye), outward = cross(from, to);
        const double size = length(outward);
        if (size > 0) miss = greater(miss, dot(outward, ray) / size);
        from = to;
    }
    return miss;
}

// With a `slack`, the first opening that is missed by no more than that angle wins at once.
static uint32_t exit_face(const pt_world *world, uint32_t previous, uint32_t cell, pt_vec3 eye,
                          pt_vec3 ray, double slack) {
    const pt_range faces = world->cells[cell].faces;
    pt_pack_slot slot = {world->cells[cell].packs, 0};
    uint32_t best = faces.first;
    double least = INFINITY;
    for (uint32_t face = faces.first; face < faces.first + faces.count;
         face++, slot = pt_next_slot(slot)) {
        if (dot(pt_slot_normal(slot), ray) >= -slack || pt_height_above_face(slot, eye) <= 0)
            continue;
        if (world->faces[face].role == PT_ROLE_PORTAL && world->faces[face].target == previous)
            continue;
        const double miss = miss_of(slot, world->faces[face].corner_count, eye, ray);
        if (slack > 0 && miss <= slack && world->faces[face].role != PT_ROLE_WALL) return face;
        if (miss < least) {
            least = miss;
            best = face;
        }
    }
    return best;
}

uint32_t pt_exit_face(const pt_world *world, uint32_t previous, uint32_t cell, pt_vec3 eye,
                      pt_vec3 ray) {
    return exit_face(world, previous, cell, eye, ray, 0);
}

bool pt_find_exit(const pt_world *world, uint32_t cell, pt_vec3 origin, pt_vec3 direction,
                  pt_exit *out, uint32_t *found) {
    const double speed = length(direction);
    if (cell >= world->cell_count || !isnormal(speed)) return false;
    // From further back on the line, the exit is ahead even if the origin lies on it.
    const pt_vec3 ray = scaled(direction, 1 / speed);
    const double back = length(sub(world->volumes[cell].middle, origin));
    const uint32_t face =
        exit_face(world, cell, cell, sub(origin, scaled(ray, back)), ray, GRAZING_ANGLE);
    const pt_pack_slot slot = pt_slot_in_cell(world, cell, face);
    *out = (pt_exit){.polygon = world->faces[face].id,
                     .distance =
                         pt_height_above_face(slot, origin) / -dot(pt_slot_normal(slot), direction),
                     .normal = pt_slot_normal(slot),
                     .is_open = world->faces[face].role != PT_ROLE_WALL};
    *found = face;
    return isfinite(out->distance);
}

bool pt_world_find_exit(const pt_world *world, uint32_t cell, pt_vec3 origin, pt_vec3 direction,
                        pt_exit *out) {
    uint32_t face;
    return pt_find_exit(world, cell, origin, direction, out, &face);
}

static pt_pack_slot face_toward(const pt_world *world, uint32_t cell, pt_vec3 point) {
    const pt_vec3 middle = world->volumes[cell].middle;
    return pt_slot_in_cell(world, cell,
                           pt_exit_face(world, cell, cell, middle, sub(point, middle)));
}

double pt_distance_outside(const pt_world *world, uint32_t cell, pt_vec3 point) {
    return -pt_height_above_face(face_toward(world, cell, point), point);
}

// How far a point is in front of the nearest plane of a cell.
static double clearance_of(const pt_world *world, uint32_t cell, pt_vec3 point) {
    const pt_range faces = world->cells[cell].faces;
    double clearance = INFINITY;
    pt_pack_slot face = {world->cells[cell].packs, 0};
    for (uint32_t i = 0; i < faces.count; i++, face = pt_next_slot(face))
        if (largest_part(pt_slot_normal(face)) > 0)
            clearance = lesser(clearance, pt_height_above_face(face, point));
    return clearance;
}

static double resolution_in(const pt_world *world, uint32_t cell) {
    pt_bounds bounds = no_bounds();
    pt_pack_slot slot = {world->cells[cell].packs, 0};
    for (uint32_t i = 0; i < world->cells[cell].faces.count; i++, slot = pt_next_slot(slot)) {
        for (uint32_t j = 0; j < slot.pack->corner_count; j++) {
            const pt_vec3 corner = pt_slot_corner(slot, j);
            bounds = including(bounds, &corner, 1);
        }
    }
    return RESOLUTION_OF_SIZE * length(extent_of(bounds)) +
           RESOLUTION_OF_POSITION * magnitude_of(bounds);
}

// The step toward the cell's middle that takes a point inside and off the faces. False if the point
// is further outside than rounding explains.
static bool step_inside(const pt_world *world, uint32_t cell, pt_vec3 point, pt_vec3 *step) {
    const pt_cell_volume *volume = &world->volumes[cell];
    const pt_pack_slot crossed = face_toward(world, cell, point);
    const double outside = -pt_height_above_face(crossed, point);
    if (outside > volume->tolerance) return false;
    const double to_face =
        outside > 0 ? outside / (outside + pt_height_above_face(crossed, volume->middle)) : 0;
    const double resolution = resolution_in(world, cell);
    const pt_range faces = world->cells[cell].faces;
    double share = to_face;
    pt_pack_slot face = {world->cells[cell].packs, 0};
    for (uint32_t i = 0; i < faces.count; i++, face = pt_next_slot(face)) {
        const double height = pt_height_above_face(face, point);
        const double room = pt_height_above_face(face, volume->middle);
        const double margin = lesser(greater(EYE_MARGIN * room, resolution), room / 2);
        if (fabs(height + to_face * (room - height)) < margin)
            share = greater(share, (margin - height) / (room - height));
    }
    *step = scaled(sub(volume->middle, point), share);
    return true;
}

// The usual case. Of cells that overlap, it takes the one that the point is deepest in.
static bool locate_well_inside(const pt_world *world, pt_vec3 point, pt_location *out) {
    pt_bvh_query query = pt_bvh_search(world->cell_tree, (pt_bounds){point, point});
    double best = 0;
    for (uint32_t cell; pt_bvh_next(&query, &cell);) {
        const double clearance = clearance_of(world, cell, point);
        if (clearance <= world->volumes[cell].tolerance) continue;
        if (clearance > best || (clearance == best && cell < out->cell)) {
            *out = (pt_location){cell, point};
            best = clearance;
        }
    }
    return best > 0;
}

// Takes the first of the cells that move the point least.
static bool locate_near_face(const pt_world *world, pt_vec3 point, pt_location *out) {
    pt_bvh_query query = pt_bvh_search(world->cell_tree, (pt_bounds){point, point});
    double least = INFINITY;
    pt_vec3 step;
    for (uint32_t cell; pt_bvh_next(&query, &cell);)
        if (step_inside(world, cell, point, &step)) least = lesser(least, length(step));
    if (least == INFINITY) return false;
    out->cell = UINT32_MAX;
    query = pt_bvh_search(world->cell_tree, (pt_bounds){point, point});
    for (uint32_t cell; pt_bvh_next(&query, &cell);)
        if (cell < out->cell && step_inside(world, cell, point, &step) &&
            CLEARLY_LESS * length(step) <= least)
            *out = (pt_location){cell, add(point, step)};
    return true;
}

bool pt_world_locate(const pt_world *world, pt_vec3 point, pt_location *out) {
    return locate_well_inside(world, point, out) || locate_near_face(world, point, out);
}
