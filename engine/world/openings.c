// Checks that the two sides of each opening agree.
#include "engine/world/build.h"
#include "engine/world/locate.h"

// All the plain portals from one cell into another. The two sides may be split differently.
typedef struct opening {
    pt_bounds bounds;
    pt_bounds full_bounds; // With the portals that have no area.
    pt_vec3 area;          // Along the normal.
    pt_vec3 moment;        // Area times centroid, from the middle of the first of the two cells.
    double
        weight; // The sum of the areas, which tilted slivers make more than the length of `area`.
    double perimeter;
    bool one_sided;
} opening;

static bool leads_to(const pt_polygon *face, uint32_t target) {
    return face->kind != PT_WALL && face->kind != PT_MIRROR && !face->teleport &&
           face->target == target;
}

static opening opening_between(const pt_build *build, uint32_t cell, uint32_t target) {
    const pt_range faces = build->desc->cells[cell].faces;
    const pt_vec3 origin = build->world->volumes[cell < target ? cell : target].middle;
    opening sum = {.bounds = no_bounds(), .full_bounds = no_bounds()};
    for (uint32_t i = 0; i < faces.count; i++) {
        const pt_polygon *face = &build->desc->polygons[faces.first + i];
        if (!leads_to(face, target)) continue;
        sum.one_sided |= face->one_sided;
        const pt_vec3 normal = pt_slot_normal(pt_slot_of(build->world->cells[cell].packs, i));
        sum.full_bounds = including(sum.full_bounds, face->points, face->point_count);
        if (dot(normal, normal) == 0) continue;
        double twice_area = 0;
        pt_vec3 moment = {0};
        for (uint32_t j = 0, before = face->point_count - 1; j < face->point_count; before = j++) {
            const pt_vec3 a = sub(face->points[before], face->points[0]);
            const pt_vec3 b = sub(face->points[j], face->points[0]);
            const double triangle = dot(cross(a, b), normal);
            twice_area += triangle;
            moment = mul_add(moment, mul_add(sub(face->points[0], origin), add(a, b), 1.0 / 3),
                             triangle);
            sum.perimeter += largest_part(sub(b, a));
        }
        sum.area = mul_add(sum.area, normal, fabs(twice_area) / 2);
        sum.weight += fabs(twice_area) / 2;
        sum.moment = mul_add(sum.moment, moment, copysign(0.5, twice_area));
        sum.bounds = including(sum.bounds, face->points, face->point_count);
    }
    return sum;
}

static bool bounds_agree(pt_bounds a, pt_bounds b, double tolerance) {
    return greater(largest_part(sub(a.low, b.low)), largest_part(sub(a.high, b.high))) <=
           2 * tolerance;
}

// Rounding can take a sliver's area on one side only, so the bounds may agree with or without it.
static bool sides_agree(const opening *here, const opening *there, double tolerance) {
    const double slack = tolerance * (here->perimeter + there->perimeter);
    if (length(add(here->area, there->area)) > slack) return false;
    if (length(here->area) <= slack) return true; // A sliver may be missing on one side.
    const pt_vec3 shift = sub(scaled(here->moment, 1 / here->weight),
                              scaled(there->moment, 1 / greater(there->weight, slack)));
    return length(shift) <=
               2 * tolerance + slack * length(extent_of(here->bounds)) / length(here->area) &&
           (bounds_agree(here->bounds, there->bounds, tolerance) ||
            bounds_agree(here->full_bounds, there->full_bounds, tolerance));
}

// The name of the portal's target goes between the two. Both are NULL if nothing is wrong.
typedef struct portal_fault {
    const char *problem, *remedy;
} portal_fault;

// The walk goes on from inside the target, so the opening must be there, or on its boundary and
// leading in. `normal` points back into the cell that is left.
static portal_fault teleport_fault(const pt_build *build, const pt_polygon *face, pt_vec3 normal,
                                   double tolerance) {
    pt_vec3 middle = {0};
    for (uint32_t i = 0; i < face->point_count; i++) {
        const pt_vec3 point = transform_point(face->teleport, face->points[i]);
        if (pt_distance_outside(build->world, face->target, point) > 4 * tolerance)
            return (portal_fault){"has a transform that puts it outside",
                                  "move it so that all of it lands in that cell"};
        middle = mul_add(middle, point, 1.0 / face->point_count);
    }
    const pt_vec3 beyond =
        mul_add(middle, transform_direction(face->teleport, normal), -16 * tolerance);
    return pt_distance_outside(build->world, face->target, beyond) > 8 * tolerance
               ? (portal_fault){"has a transform that makes it lead out of",
                                "turn it by half a turn, or move it to the opposite wall"}
               : (portal_fault){0};
}

static bool touches_target(const pt_build *build, const pt_polygon *face, double tolerance) {
    for (uint32_t i = 0; i < face->point_count; i++)
        if (pt_distance_outside(build->world, face->target, face->points[i]) > 4 * tolerance)
            return false;
    return true;
}

static portal_fault opening_fault(const pt_build *build, uint32_t cell, uint32_t index) {
    const pt_polygon *first = &build->desc->polygons[build->desc->cells[cell].faces.first],
                     *face = first + index;
    const pt_cell_volume *volumes = build->world->volumes;
    const double tolerance = greater(volumes[cell].tolerance, volumes[face->target].tolerance);
    if (face->teleport)
        return teleport_fault(build, face,
                              pt_slot_normal(pt_slot_of(build->world->cells[cell].packs, index)),
                              tolerance);
    if (face->one_sided)
        return touches_target(build, face, tolerance)
                   ? (portal_fault){0}
                   : (portal_fault){"does not touch", "name the cell that is behind it"};
    while (!leads_to(first, face->target)) first++;
    if (first != face) return (portal_fault){0}; // Checked with the first.
    const opening here = opening_between(build, cell, face->target);
    const opening there = opening_between(build, face->target, cell);
    if (here.one_sided || there.one_sided || sides_agree(&here, &there, tolerance))
        return (portal_fault){0};
    if (there.perimeter > 0)
        return (portal_fault){"does not match the opening in",
                              "give the portals of both cells the same outline"};
    return (portal_fault){
        "has no opening back from",
        "add a portal with the same points to that cell, or make this face a wall"};
}

pt_status pt_check_openings(const pt_build *build) {
    const pt_world_desc *desc = build->desc;
    for (uint32_t cell = 0; cell < desc->cell_count; cell++) {
        const pt_owner owner = pt_faces_of(desc, cell);
        for (uint32_t i = 0; i < owner.polygons.count; i++) {
            const pt_polygon *face = &desc->polygons[owner.polygons.first + i];
            if (face->kind == PT_WALL || face->kind == PT_MIRROR) continue;
            const portal_fault fault = opening_fault(build, cell, i);
            if (fault.problem)
                return PT_REFUSE(
                    build->err, "%s %s %s; %s", pt_member_name(&owner, i).text, fault.problem,
                    pt_name_of("cell", face->target, desc->cells[face->target].name).text,
                    fault.remedy);
        }
    }
    return PT_OK;
}
