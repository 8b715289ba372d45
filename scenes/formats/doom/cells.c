#include "scenes/formats/doom/cells.h"

#include "scenes/formats/doom/walls.h"

typedef struct cell_maker {
    const doom_map *map;
    const floor_plan *plan;
    material_store *materials;
    uint32_t cell;
    ARRAY(pt_vec3) loop;
} cell_maker;

// The strips of the latest edge, which the next one may still lengthen.
typedef struct open_strips {
    wall_stack stack;
    map_point starts[MAX_WALL_STRIPS];
} open_strips;

static void add_face(const cell_maker *maker, const doom_surface *surface, const pt_vec3 *points,
                     size_t count) {
    const pt_polygon face = {.points = points,
                             .point_count = (uint32_t)count,
                             .mapping = surface->is_mapped ? &surface->mapping : NULL,
                             .kind = surface->kind,
                             .material = surface->material,
                             .target = surface->target,
                             .light = surface->light};
    scene_add_face(maker->materials->builder, maker->cell, &face);
}

static const wall_strip *find_same(const wall_stack *among, const wall_strip *strip) {
    for (const wall_strip *other = among->strips; other < among->strips + among->count; other++)
        if (other->bottom == strip->bottom && other->top == strip->top &&
            surfaces_equal(&other->surface, &strip->surface))
            return other;
    return NULL;
}

// Goes on to the edge that starts at `corner`, and adds the faces that end there.
static void pass_corner(const cell_maker *maker, open_strips *open, map_point corner,
                        const wall_stack *next, bool straight) {
    map_point starts[MAX_WALL_STRIPS];
    for (size_t i = 0; i < next->count; i++) starts[i] = corner;
    for (size_t i = 0; i < open->stack.count; i++) {
        const wall_strip *strip = &open->stack.strips[i];
        const wall_strip *sequel = straight ? find_same(next, strip) : NULL;
        const map_point start = open->starts[i];
        if (sequel) {
            starts[sequel - next->strips] = start;
            continue;
        }
        const pt_vec3 points[] = {{start.x, start.y, strip->bottom},
                                  {start.x, start.y, strip->top},
                                  {corner.x, corner.y, strip->top},
                                  {corner.x, corner.y, strip->bottom}};
        add_face(maker, &strip->surface, points, 4);
    }
    open->stack = *next;
    for (size_t i = 0; i < next->count; i++) open->starts[i] = starts[i];
}

static void add_flat(cell_maker *maker, const map_sector *sector, const map_flat *flat,
                     double height) {
    const doom_surface surface = surface_of_flat(sector, flat, maker->materials);
    for (size_t i = 0; i < maker->loop.count; i++) maker->loop.items[i].z = height;
    add_face(maker, &surface, maker->loop.items, maker->loop.count);
}

static bool add_cell(cell_maker *maker, const plan_edge *first) {
    const plan_edge *edge = first;
    open_strips open = {0};
    maker->loop.count = 0;
    do {
        const bool straight = plan_edge_continues(maker->plan, edge);
        if (!straight && !array_push(&maker->loop, (pt_vec3){edge->from.x, edge->from.y, 0}))
            return false;
        const wall_stack stack = walls_on_edge(maker->map, maker->plan, edge, maker->materials);
        pass_corner(maker, &open, edge->from, &stack, straight);
        edge = &maker->plan->edges.items[edge->next];
    } while (edge != first);
    pass_corner(maker, &open, first->from, &(wall_stack){0}, false);

    const map_sector *sector = &maker->map->sectors.items[first->sector];
    add_flat(maker, sector, &sector->floor, sector->floor.height);
    add_flat(maker, sector, &sector->ceiling, sector->top);
    return true;
}

bool cells_add(const doom_map *map, const floor_plan *plan, material_store *materials) {
    cell_maker maker = {.map = map, .plan = plan, .materials = materials};
    for (size_t i = 0; i < plan->cells.count; i++) scene_add_cell(materials->builder, NULL);
    bool done = true;
    for (; done && maker.cell < plan->cells.count; maker.cell++)
        done = add_cell(&maker, &plan->edges.items[plan->cells.items[maker.cell]]);
    array_free(&maker.loop);
    return done;
}
