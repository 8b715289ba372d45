#include "engine/traversal/pvs/graph.h"

static pt_vec2 in_plane(const pt_graph_portal *portal, pt_vec3 point) {
    const pt_vec3 offset = sub(point, portal->origin);
    return (pt_vec2){dot(offset, portal->axes[0]), dot(offset, portal->axes[1])};
}

// Lays the first axis along `edge`, and returns the area of the rectangle around the corners.
static double align(pt_graph_portal *portal, pt_pack_slot slot, uint32_t corners, pt_vec3 edge) {
    const pt_vec3 across = cross(portal->normal, edge);
    if (!(length(across) > 0)) return INFINITY;
    portal->axes[1] = scaled(across, 1 / length(across));
    portal->axes[0] = cross(portal->axes[1], portal->normal);
    pt_region bounds = {{0}, {0}};
    for (uint32_t i = 1; i < corners; i++) {
        const pt_vec2 corner = in_plane(portal, pt_slot_corner(slot, i));
        bounds = pt_region_around(bounds, (pt_region){corner, corner});
    }
    portal->bounds = bounds;
    return (bounds.high[0] - bounds.low[0]) * (bounds.high[1] - bounds.low[1]);
}

// The smallest rectangle around a polygon has a side along one of its edges. The area stays
// infinite if the face has collapsed.
static double fit_rectangle(pt_graph_portal *portal, pt_pack_slot slot, uint32_t corners) {
    double least_area = INFINITY;
    for (uint32_t i = 1; i <= corners; i += 1 + corners / PT_GRAPH_CORNERS) {
        pt_graph_portal tried = *portal;
        const pt_vec3 edge = sub(pt_slot_corner(slot, i % corners), pt_slot_corner(slot, i - 1));
        const double area = align(&tried, slot, corners, edge);
        if (!(area < least_area)) continue;
        least_area = area;
        *portal = tried;
    }
    return least_area;
}

static bool add_portal(pt_preparation *job, pt_portal_graph *graph, uint32_t cell,
                       const pt_face *face, pt_pack_slot slot) {
    const pt_cell_volume *volumes = job->world->volumes;
    pt_graph_portal portal = {
        .origin = pt_slot_corner(slot, 0),
        .normal = scaled(pt_slot_normal(slot), -1),
        .tolerance = lesser(volumes[cell].tolerance, volumes[face->target].tolerance),
        .target = face->target,
        .corner_count = face->corner_count,
    };
    if (fit_rectangle(&portal, slot, face->corner_count) == INFINITY) return true;
    const pt_vec2 size = portal.bounds.high - portal.bounds.low;
    portal.epsilon = 1e-9 * lesser(size[0], size[1]) +
                     1e-14 * (largest_part(portal.origin) + greater(size[0], size[1]));
    if (portal.corner_count > PT_GRAPH_CORNERS) portal.corner_count = 0;
    pt_vec2 *corners = pt_temporary_memory(job, portal.corner_count, sizeof *corners);
    if (!corners) return false;
    for (uint32_t i = 0; i < portal.corner_count; i++)
        corners[i] = in_plane(&portal, pt_slot_corner(slot, i));
    portal.corners = corners;
    graph->portals[graph->portal_count++] = portal;
    return true;
}

bool pt_build_portal_graph(pt_preparation *job, pt_portal_graph *out) {
    const pt_world *world = job->world;
    const pt_role *roles = pt_open_roles(job);
    if (!roles) return false;
    size_t count = 0;
    for (uint32_t i = 0; i < world->face_count; i++) count += roles[i] == PT_ROLE_PORTAL;
    *out = (pt_portal_graph){pt_temporary_memory(job, count, sizeof *out->portals),
                             pt_temporary_memory(job, world->cell_count + 1, sizeof(uint32_t)), 0};
    if (!out->portals || !out->first_portal) return false;
    for (uint32_t cell = 0; cell < world->cell_count; cell++) {
        const pt_range faces = world->cells[cell].faces;
        pt_pack_slot slot = {world->cells[cell].packs, 0};
        for (uint32_t i = faces.first; i < faces.first + faces.count; i++) {
            if (roles[i] == PT_ROLE_PORTAL && !add_portal(job, out, cell, &world->faces[i], slot))
                return false;
            slot = pt_next_slot(slot);
        }
        out->first_portal[cell + 1] = out->portal_count;
    }
    return true;
}
