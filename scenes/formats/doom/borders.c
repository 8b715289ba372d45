#include "scenes/formats/doom/borders.h"

#include "scenes/base/failure.h"

// A place on a node's line, which runs with the node's front on its right.
typedef struct station {
    double along;
    map_point point;
} station;

// The stretch of a node that a line covers.
typedef struct stretch {
    station ends[2];
    line_side sidedefs[2]; // As in leaf_border.
} stretch;

typedef struct border_finder {
    const doom_map *map;
    leaf_map *leaves;
    // Of the current node:
    map_point direction;      // Of unit length.
    ARRAY(stretch) lines;     // They may overlap.
    ARRAY(stretch) stretches; // End to end, from one infinity to the other.
} border_finder;

static station station_at(const border_finder *finder, map_point point) {
    return (station){point_dot(finder->direction, point), point};
}

static bool is_before(station a, station b) { return a.along < b.along - POINT_EPSILON; }

static stretch stretch_of(const border_finder *finder, uint32_t number) {
    const map_line *line = &finder->map->lines.items[number];
    const map_point *vertices = finder->map->vertices.items;
    const station ends[2] = {station_at(finder, vertices[line->vertices[0]]),
                             station_at(finder, vertices[line->vertices[1]])};
    const uint32_t reversed = ends[1].along < ends[0].along;
    stretch covered;
    for (uint32_t side = 0; side < 2; side++) {
        covered.ends[side ^ reversed] = ends[side];
        covered.sidedefs[side ^ reversed] =
            line->sides[side] == MAP_NONE ? MAP_NONE : 2 * number + side;
    }
    return covered;
}

static int by_start(const void *left, const void *right) {
    const stretch *a = left, *b = right;
    int order = order_of(a->ends[0].along, b->ends[0].along);
    for (size_t side = 0; !order && side < 2; side++)
        order = order_of(a->sidedefs[side], b->sidedefs[side]);
    return order;
}

// Where lines overlap, each side shows the one that reaches furthest.
static bool lay_stretches(border_finder *finder) {
    const stretch bare = {{{.along = -INFINITY}, {.along = -INFINITY}}, {MAP_NONE, MAP_NONE}};
    const stretch *next = finder->lines.items ? finder->lines.items : &bare;
    const stretch *end = next + finder->lines.count;
    const stretch *shown[2] = {&bare, &bare};
    finder->stretches.count = 0;
    station from = bare.ends[0];
    do {
        for (; next < end && !is_before(from, next->ends[0]); next++)
            for (size_t side = 0; side < 2; side++)
                if (next->sidedefs[side] != MAP_NONE &&
                    !is_before(next->ends[1], shown[side]->ends[1]))
                    shown[side] = next;
        stretch part = bare;
        part.ends[0] = from;
        part.ends[1] = next < end ? next->ends[0] : (station){.along = INFINITY};
        for (size_t side = 0; side < 2; side++) {
            if (!is_before(from, shown[side]->ends[1])) continue;
            part.sidedefs[side] = shown[side]->sidedefs[side];
            if (is_before(shown[side]->ends[1], part.ends[1])) part.ends[1] = shown[side]->ends[1];
        }
        if (!array_push(&finder->stretches, part)) return false;
        from = part.ends[1];
    } while (from.along < INFINITY);
    return true;
}

static bool start_node(border_finder *finder, const line_tree *tree, uint32_t node) {
    const pt_vec3 normal = tree->nodes.items[node].plane.normal;
    const double length = sqrt(normal.x * normal.x + normal.y * normal.y);
    finder->direction = (map_point){-normal.y / length, normal.x / length};
    const pt_range lines = tree->node_lines.items[node];
    finder->lines.count = 0;
    for (uint32_t i = lines.first; i < lines.first + lines.count; i++)
        if (!array_push(&finder->lines, stretch_of(finder, tree->lines.items[i]))) return false;
    if (finder->lines.items) qsort(finder->lines.items, lines.count, sizeof(stretch), by_start);
    return lay_stretches(finder);
}

static int against_stretch(const void *key, const void *item) {
    const station *place = key, *ends = ((const stretch *)item)->ends;
    return is_before(*place, ends[0]) ? -1 : !is_before(*place, ends[1]);
}

// Cuts a piece wherever a line on it starts or ends.
static bool add_borders(border_finder *finder, const bsp_piece *piece, const pt_vec3 *points) {
    station from = station_at(finder, (map_point){points[0].x, points[0].y}), last = from;
    for (uint32_t i = 1; i < piece->point_count; i++) {
        const station corner = station_at(finder, (map_point){points[i].x, points[i].y});
        if (corner.along < from.along) from = corner;
        if (corner.along > last.along) last = corner;
    }
    const stretch *part = bsearch(&from, finder->stretches.items, finder->stretches.count,
                                  sizeof *part, against_stretch);
    for (; is_before(from, last); part++) {
        const station to = is_before(part->ends[1], last) ? part->ends[1] : last;
        const leaf_border border = {{from.point, to.point},
                                    {piece->leaves[BSP_FRONT], piece->leaves[BSP_BACK]},
                                    {part->sidedefs[0], part->sidedefs[1]}};
        if (!array_push(&finder->leaves->borders, border)) return false;
        from = to;
    }
    return true;
}

static bool add_outer_border(leaf_map *leaves, const bsp_piece *piece, const pt_vec3 *points) {
    for (uint32_t i = 0; i < piece->point_count; i++) {
        const pt_vec3 from = points[i], to = points[(i + 1) % piece->point_count];
        const pt_vec3 then = points[(i + 2) % piece->point_count];
        if (from.z == to.z && to.z < then.z)
            return array_push(&leaves->borders,
                              (leaf_border){{{from.x, from.y}, {to.x, to.y}},
                                            {piece->leaves[BSP_FRONT], leaves->leaf_count - 1},
                                            {MAP_NONE, MAP_NONE}});
    }
    return true; // The box's top or bottom.
}

static bool find_borders(border_finder *finder, const line_tree *tree,
                         const bsp_boundaries *boundaries) {
    for (uint32_t i = 0; i < boundaries->piece_count; i++) {
        const bsp_piece *piece = &boundaries->pieces[i];
        const pt_vec3 *points = &boundaries->points[piece->first_point];
        if (piece->node == BSP_OUTSIDE) {
            if (!add_outer_border(finder->leaves, piece, points)) return false;
            continue;
        }
        const bool new_node = !finder->stretches.items || piece[-1].node != piece->node;
        if (new_node && !start_node(finder, tree, piece->node)) return false;
        if (!add_borders(finder, piece, points)) return false;
    }
    return true;
}

pt_status leaf_map_build(const doom_map *map, const line_tree *tree, leaf_map *leaves,
                         pt_error *err) {
    *leaves = (leaf_map){.leaf_count = tree->leaf_count + 1};
    bsp_boundaries boundaries;
    const pt_status status = bsp_find_boundaries(&tree->bsp, &boundaries, err);
    if (status) return status;
    border_finder finder = {.map = map, .leaves = leaves};
    const bool found = find_borders(&finder, tree, &boundaries);
    array_free(&finder.lines);
    array_free(&finder.stretches);
    bsp_boundaries_free(&boundaries);
    return found && leaf_map_find_sectors(map, leaves) ? PT_OK : fail_no_memory(err);
}

void leaf_map_free(leaf_map *leaves) {
    array_free(&leaves->borders);
    free(leaves->sectors);
    leaves->sectors = NULL;
}
