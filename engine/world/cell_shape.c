#include "engine/world/cell_shape.h"

#include <string.h>

pt_polygon_shape pt_copy_polygon(const pt_polygon *polygon, pt_arena *memory) {
    const size_t bytes = polygon->point_count * sizeof *polygon->points;
    pt_vec3 *points = pt_arena_take(memory, bytes);
    if (points) memcpy(points, polygon->points, bytes);
    return (pt_polygon_shape){.points = points, .count = polygon->point_count};
}

static pt_vec3 middle_of_cell(const pt_world_desc *desc, uint32_t cell) {
    const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
    const pt_vec3 origin = faces[0].points[0];
    pt_vec3 sum = {0};
    double count = 0;
    for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++) {
        for (uint32_t j = 0; j < faces[i].point_count; j++)
            sum = add(sum, sub(faces[i].points[j], origin));
        count += faces[i].point_count;
    }
    return mul_add(origin, sum, 1 / count);
}

// How far rounding can move a face's plane at an offset from its centroid. It tilts a narrow face,
// and the tilt grows with distance.
static double plane_error(const pt_polygon_shape *face, pt_vec3 offset, double tolerance) {
    return tolerance * (1 + length(offset) * face->perimeter / (4 * face->area));
}

// False if the cell reaches further behind the face than rounding explains.
static bool measure_overhang(pt_polygon_shape *face, const pt_cell_shape *shape) {
    const double tolerance = shape->volume.tolerance;
    double overhang = 0;
    for (uint32_t i = 0; i < shape->face_count; i++)
        for (uint32_t j = 0; j < shape->faces[i].count; j++) {
            const pt_vec3 offset = sub(shape->faces[i].points[j], face->centroid);
            const double depth = -dot(offset, face->normal);
            overhang = greater(overhang, depth);
            if (depth > tolerance && depth > plane_error(face, offset, tolerance)) return false;
        }
    face->overhang = overhang;
    return true;
}

// How far the faces are from closing the cell, as the width of a gap along all their edges. Over a
// closed surface, area * normal sums to zero and area * normal * position to a multiple of the
// identity.
static double closure_error(const pt_cell_shape *shape) {
    pt_vec3 sum = {0}, moments[3] = {{0}};
    double perimeter = 0;
    for (uint32_t i = 0; i < shape->face_count; i++) {
        const pt_polygon_shape *face = &shape->faces[i];
        const pt_vec3 area = scaled(face->normal, face->area);
        const pt_vec3 offset = sub(face->centroid, shape->volume.middle);
        sum = add(sum, area);
        for (int axis = 0; axis < 3; axis++)
            moments[axis] = mul_add(moments[axis], area, part(offset, axis));
        perimeter += face->perimeter;
    }
    const double volume = (moments[0].x + moments[1].y + moments[2].z) / 3;
    moments[0].x -= volume;
    moments[1].y -= volume;
    moments[2].z -= volume;
    double error = largest_part(sum);
    for (int axis = 0; axis < 3; axis++)
        error = greater(error, largest_part(moments[axis]) / length(extent_of(shape->bounds)));
    return error / perimeter;
}

static bool touches_an_edge(const pt_polygon_shape *face, pt_vec3 point, double tolerance) {
    for (uint32_t i = 0; i < face->count; i++) {
        const pt_vec3 edge = sub(pt_polygon_corner(face, i + 1), face->points[i]);
        const pt_vec3 offset = sub(point, face->points[i]);
        const double span = dot(edge, edge);
        const pt_vec3 miss =
            span > 0 ? mul_add(offset, edge, -clamped(dot(offset, edge) / span, 0, 1)) : offset;
        if (dot(miss, miss) <= tolerance * tolerance) return true;
    }
    return false;
}

// Finds an edge of a face that no other face meets.
static bool find_loose_edge(const pt_cell_shape *shape, uint32_t index, pt_vec3 *where) {
    const pt_polygon_shape *face = &shape->faces[index];
    for (uint32_t i = 0; i < face->count; i++) {
        *where = scaled(add(face->points[i], pt_polygon_corner(face, i + 1)), 0.5);
        bool met = false;
        for (uint32_t j = 0; j < shape->face_count && !met; j++)
            met = j != index &&
                  touches_an_edge(&shape->faces[j], *where, 2 * shape->volume.tolerance);
        if (!met) return true;
    }
    return false;
}

static pt_status check_closed(const pt_cell_shape *shape, const pt_owner *owner, pt_error *err) {
    const double error = closure_error(shape);
    if (error <= 1e-11 * magnitude_of(shape->bounds)) return PT_OK; // Exact; skip the slow search.
    pt_vec3 where;
    for (uint32_t i = 0; i < shape->face_count; i++)
        if (shape->faces[i].area > 0 && find_loose_edge(shape, i, &where))
            return PT_REFUSE(err,
                             "%s has an edge at (%g, %g, %g) that no other face meets: the cell "
                             "is not closed; add the missing face, or give the faces that should "
                             "meet there the same points",
                             pt_member_name(owner, i).text, where.x, where.y, where.z);
    if (error <= shape->volume.tolerance) return PT_OK;
    return PT_REFUSE(
        err,
        "%s is not closed exactly once: its faces overlap or leave a gap; remove any face that is "
        "listed twice, and if the cell is very thin, write its points with more digits",
        pt_name_of(owner->noun, owner->index, owner->name).text);
}

// How surely a point is in front of a face (positive) or behind it, in plane errors.
static double side_of(const pt_polygon_shape *face, pt_vec3 point, double tolerance) {
    const pt_vec3 offset = sub(point, face->centroid);
    return dot(face->normal, offset) / plane_error(face, offset, tolerance);
}

// The same for the face's cell. Its middle tells, unless the face is very narrow or the cell very
// thin. Then one of its corners may, or the cell behind a portal.
static double side_of_cell(const pt_world_desc *desc, const pt_polygon *polygon,
                           const pt_polygon_shape *face, const pt_cell_shape *shape) {
    const double tolerance = shape->volume.tolerance;
    double surest = side_of(face, shape->volume.middle, tolerance);
    for (uint32_t i = 0; i < shape->face_count && fabs(surest) <= 1; i++)
        for (uint32_t j = 0; j < shape->faces[i].count; j++) {
            const double side = side_of(face, shape->faces[i].points[j], tolerance);
            if (fabs(side) > fabs(surest)) surest = side;
        }
    if (fabs(surest) > 1 || polygon->kind == PT_WALL || polygon->kind == PT_MIRROR ||
        polygon->teleport)
        return surest;
    const double beyond = side_of(face, middle_of_cell(desc, polygon->target), tolerance);
    return fabs(beyond) > 1 ? -beyond : surest;
}

// Where rounding leaves the side of some faces open, their winding decides: if no face surely
// contradicts it, and it closes the cell about as well. 1 if the faces point in, -1 if out, else 0.
static double trusted_winding(const pt_cell_shape *shape, const double *sides) {
    pt_vec3 as_wound = {0}, toward_cell = {0};
    double volume = 0, area = 0;
    bool surely_in = false, surely_out = false;
    for (uint32_t i = 0; i < shape->face_count; i++) {
        const pt_polygon_shape *face = &shape->faces[i];
        as_wound = mul_add(as_wound, face->normal, face->area);
        toward_cell = mul_add(toward_cell, face->normal, copysign(face->area, sides[i]));
        volume += dot(face->normal, sub(shape->volume.middle, face->centroid)) * face->area;
        area += face->area;
        surely_in |= sides[i] > 1;
        surely_out |= sides[i] < -1;
    }
    if ((surely_in && surely_out) || length(toward_cell) <= length(as_wound) / 2 + 1e-9 * area)
        return 0;
    return surely_in || (!surely_out && volume >= 0) ? 1 : -1;
}

// `sides` has room for a number per face.
static void turn_faces_inward(const pt_world_desc *desc, const pt_polygon *polygons,
                              pt_cell_shape *shape, double *sides) {
    for (uint32_t i = 0; i < shape->face_count; i++)
        sides[i] = shape->faces[i].area > 0
                       ? side_of_cell(desc, &polygons[i], &shape->faces[i], shape)
                       : 0;
    const double winding = trusted_winding(shape, sides);
    for (uint32_t i = 0; i < shape->face_count; i++)
        if ((winding != 0 ? winding : sides[i]) < 0) pt_flip_polygon(&shape->faces[i]);
}

static pt_status check_convex(pt_cell_shape *shape, const pt_owner *owner, pt_error *err) {
    double volume = 0;
    for (uint32_t i = 0; i < shape->face_count; i++) {
        pt_polygon_shape *face = &shape->faces[i];
        if (face->area == 0) continue;
        volume += fabs(dot(face->normal, sub(shape->volume.middle, face->centroid))) * face->area;
        if (!measure_overhang(face, shape))
            return PT_REFUSE(err,
                             "%s has parts of the cell on both sides: the cell is not convex; "
                             "split it along that face's plane, and join the parts with a portal",
                             pt_member_name(owner, i).text);
    }
    if (volume > 0) return PT_OK;
    return PT_REFUSE(err,
                     "%s has no volume; remove it, and let its neighbours open into each other",
                     pt_name_of("cell", owner->index, owner->name).text);
}

pt_status pt_shape_cell(const pt_world_desc *desc, uint32_t cell, pt_arena *scratch,
                        pt_cell_shape *out, pt_error *err) {
    const pt_owner owner = pt_faces_of(desc, cell);
    const pt_polygon *faces = &desc->polygons[owner.polygons.first];
    out->face_count = owner.polygons.count;
    out->faces = pt_arena_take(scratch, out->face_count * sizeof *out->faces);
    double *sides = pt_arena_take(scratch, out->face_count * sizeof *sides);
    if (!out->faces || !sides) return PT_OUT_OF_MEMORY(err);
    out->bounds = no_bounds();
    for (uint32_t i = 0; i < out->face_count; i++)
        out->bounds = including(out->bounds, faces[i].points, faces[i].point_count);
    out->volume = (pt_cell_volume){.middle = middle_of_cell(desc, cell),
                                   .tolerance = pt_tolerance_for(out->bounds)};
    for (uint32_t i = 0; i < out->face_count; i++) {
        out->faces[i] = pt_copy_polygon(&faces[i], scratch);
        if (!out->faces[i].points) return PT_OUT_OF_MEMORY(err);
        const pt_polygon_fault fault = pt_shape_polygon(&out->faces[i], out->volume.tolerance);
        if (fault)
            return PT_REFUSE(err, "%s %s", pt_member_name(&owner, i).text,
                             pt_polygon_fault_text(fault));
    }
    turn_faces_inward(desc, faces, out, sides);
    const pt_status status = check_convex(out, &owner, err);
    return status ? status : check_closed(out, &owner, err);
}
