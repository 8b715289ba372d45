#include "bench/verify/cut_soup.h"

#include "scenes/vector.h"

static const double COPLANAR = 1e-12; // Of the world's largest coordinate: the noise of doubles.

enum { MAX_CANDIDATES = 64 };

// The cut's own polygons come first, and the ids of the polygons as read follow.
static bool is_made_by_cut(const scene *source, uint32_t id) {
    return id < source->uncut.cells->details.first;
}

static bool lies_in_plane_of(const pt_polygon *polygon, const pt_polygon *other, double tolerance) {
    const pt_vec3 normal = vec3_normalize(polygon_area_vector(other->points, other->point_count));
    for (uint32_t i = 0; i < polygon->point_count; i++)
        if (fabs(vec3_dot(normal, vec3_sub(polygon->points[i], other->points[0]))) > tolerance)
            return false;
    return vec3_length(normal) > 0;
}

static double coplanar_tolerance(const pt_world_desc *uncut) {
    const pt_polygon *side = &uncut->polygons[uncut->cells->faces.first];
    return COPLANAR * fmax(vec3_length(side->points[0]), vec3_length(side->points[2]));
}

bool id_stands_for(const tracer *with, uint32_t id, uint32_t polygon) {
    cut_soup *cut = with->cut;
    if (id == polygon || (cut && id == cut->last_wall && polygon == cut->last_polygon)) return true;
    if (!cut || !is_made_by_cut(cut->source, id)) return false;
    const pt_world_desc *uncut = &cut->source->uncut;
    if (polygon >= uncut->polygon_count) return false;
    const pt_polygon *wall = &uncut->polygons[id], *read = &uncut->polygons[polygon];
    const double tolerance = coplanar_tolerance(uncut);
    // Of a small polygon and a large one, only the large one has a reliable plane.
    if (wall->kind != PT_WALL || wall->material != read->material || wall->light != read->light ||
        !(lies_in_plane_of(wall, read, tolerance) || lies_in_plane_of(read, wall, tolerance)))
        return false;
    cut->last_wall = id;
    cut->last_polygon = polygon;
    return true;
}

typedef struct candidates {
    const tracer *with;
    uint32_t wall, count;
    uint32_t ids[MAX_CANDIDATES];
} candidates;

static bool add_candidate(void *visitor, uint32_t id) {
    candidates *found = visitor;
    for (uint32_t i = 0; i < found->count; i++)
        if (found->ids[i] == id) return false;
    if (found->count < MAX_CANDIDATES && id_stands_for(found->with, found->wall, id))
        found->ids[found->count++] = id;
    return false;
}

// Tries each polygon as read that the wall could stand for near the pixel.
static pixel_verdict recheck_wall(const tracer *with, pt_draw draw, uint32_t x, uint32_t y,
                                  drawn_pixel drawn) {
    static const screen_point OFFSETS[] = {{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    candidates found = {.with = with, .wall = drawn.id};
    pixel_verdict best = PIXEL_WRONG_POLYGON;
    for (size_t i = 0; i < sizeof OFFSETS / sizeof *OFFSETS && best != PIXEL_RIGHT; i++) {
        uint32_t next = found.count;
        ray_search search = {.from = &with->camera,
                             .first = {x + 0.5 + OFFSETS[i].x / 4, y + 0.5 + OFFSETS[i].y / 4},
                             .visit = add_candidate,
                             .visitor = &found};
        surface_tree_search_ray(with->boxes, &search);
        for (; next < found.count && best != PIXEL_RIGHT; next++) {
            drawn.id = found.ids[next];
            const pixel_verdict verdict = recheck_pixel(with, draw, x, y, drawn);
            best = verdict > best ? verdict : best;
        }
    }
    return best;
}

pixel_verdict recheck_soup_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y,
                                 drawn_pixel drawn) {
    const scene *source = with->cut->source;
    const uint32_t plain_id = drawn.id & ~PT_ID_REPAIRED;
    if (drawn.id != plain_id || drawn.id == PT_ID_CUTOFF) {
        const pixel_verdict cause = recheck_pixel(&with->cut->cells, draw, x, y, drawn);
        if (cause == PIXEL_WRONG_POLYGON || plain_id == PT_ID_CUTOFF) return cause;
    }
    if (plain_id >= source->desc.polygon_count) return PIXEL_WRONG_POLYGON;
    drawn.id = plain_id;
    return is_made_by_cut(source, plain_id) ? recheck_wall(with, draw, x, y, drawn)
                                            : recheck_pixel(with, draw, x, y, drawn);
}
