// The leaves are joined and cut anew afterwards, so the tree has to be quick to build and shallow,
// and their shapes do not matter.
#include "scenes/formats/doom/line_tree.h"

#include "scenes/base/failure.h"

enum {
    LINES_TRIED = 5,
    SEGS_SAMPLED = 64, // To judge a splitter.
    FEW_SEGS = 24,     // Among more, splitters along the axes are tried too.
    MANY_SEGS = 256, // Among more, only those: a row of lines must not give a leaf too many sides.
    SPLIT_COST = 3,  // Against 1 for each seg by which one side outnumbers the other.
    MAX_NODES = 1 << 20, // Lines that cross each other need up to the square of their number.
    MARGIN = 64,
};

// What is left of a line in a node's region.
typedef struct line_seg {
    map_point ends[2];
    uint32_t line;
} line_seg;

typedef struct tree_builder {
    const doom_map *map;
    line_tree *tree;
    ARRAY(line_seg) stack;
    pt_status status;
    pt_error *err;
} tree_builder;

typedef struct splitter {
    bsp_plane plane;
    double margin;
} splitter;

static line_seg whole_line(const doom_map *map, uint32_t number) {
    const uint32_t *ends = map->lines.items[number].vertices;
    return (line_seg){{map->vertices.items[ends[0]], map->vertices.items[ends[1]]}, number};
}

static splitter splitter_along(map_point from, map_point to) {
    const map_point normal = {to.y - from.y, from.x - to.x};
    return (splitter){{{normal.x, normal.y, 0}, point_dot(normal, from)},
                      POINT_EPSILON * point_distance(from, to)};
}

static double height_over(const splitter *by, map_point point) {
    const bsp_plane *plane = &by->plane;
    const double height = plane->normal.x * point.x + plane->normal.y * point.y - plane->distance;
    return fabs(height) > by->margin ? height : 0;
}

static size_t cost_of(const splitter *by, const line_seg *segs, size_t count) {
    long balance = 0;
    size_t splits = 0;
    for (size_t i = 0; i < count; i += 1 + count / SEGS_SAMPLED) {
        const double a = height_over(by, segs[i].ends[0]), b = height_over(by, segs[i].ends[1]);
        splits += a * b < 0;
        balance += (a > 0 || b > 0) - (a < 0 || b < 0);
    }
    return (size_t)labs(balance) + SPLIT_COST * splits;
}

// Through the segs' mean, along axis 0 or 1. False if that would leave the segs together.
static bool axis_splitter(const line_seg *segs, size_t count, size_t axis, splitter *out) {
    map_point sum = {0, 0};
    for (size_t i = 0; i < count; i++)
        sum = (map_point){sum.x + segs[i].ends[0].x, sum.y + segs[i].ends[0].y};
    // Halves keep it off the lines and ends of most maps.
    const map_point at = {floor(sum.x / (double)count) + 0.5, floor(sum.y / (double)count) + 0.5};
    *out = splitter_along(at, (map_point){at.x + (axis == 0), at.y + (axis == 1)});
    size_t wholly[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const double a = height_over(out, segs[i].ends[0]), b = height_over(out, segs[i].ends[1]);
        if (a * b > 0) wholly[a > 0]++;
    }
    return wholly[0] > count / 8 && wholly[1] > count / 8;
}

static splitter choose_splitter(const doom_map *map, const line_seg *segs, size_t count) {
    splitter tried[LINES_TRIED + 2];
    size_t tries = 0;
    for (size_t axis = 0; count > FEW_SEGS && axis < 2; axis++)
        tries += axis_splitter(segs, count, axis, &tried[tries]);
    const size_t lines = tries && count > MANY_SEGS ? 0 : count < LINES_TRIED ? count : LINES_TRIED;
    for (size_t i = 0; i < lines; i++) {
        const line_seg line = whole_line(map, segs[i * count / lines].line);
        tried[tries++] = splitter_along(line.ends[0], line.ends[1]);
    }
    splitter best = {0};
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < tries; i++) {
        const size_t cost = cost_of(&tried[i], segs, count);
        if (cost >= least) continue;
        best = tried[i];
        least = cost;
    }
    return best;
}

static bool lies_on(const doom_map *map, const line_seg *seg, const splitter *by) {
    const line_seg line = whole_line(map, seg->line);
    return height_over(by, line.ends[0]) == 0 && height_over(by, line.ends[1]) == 0;
}

// Pushes the parts of the segs from `first` up that lie on one side. There is room for them.
static void push_side(tree_builder *builder, size_t first, size_t count, const splitter *by,
                      bsp_side side) {
    const double sign = side == BSP_FRONT ? 1 : -1;
    for (size_t i = first; i < first + count; i++) {
        line_seg seg = builder->stack.items[i];
        const double a = sign * height_over(by, seg.ends[0]);
        const double b = sign * height_over(by, seg.ends[1]);
        if (a <= 0 && b <= 0) continue;
        if (a < 0 || b < 0) {
            const map_point from = seg.ends[0], way = point_sub(seg.ends[1], from);
            seg.ends[b < 0] =
                (map_point){from.x + way.x * a / (a - b), from.y + way.y * a / (a - b)};
        }
        builder->stack.items[builder->stack.count++] = seg;
    }
}

// Adds the node without its children, and takes its own segs off the stack. False if memory runs
// out.
static bool add_node(tree_builder *builder, size_t first, const splitter *by) {
    line_tree *tree = builder->tree;
    const size_t end = builder->stack.count;
    if (!array_reserve(&tree->lines, end - first)) return false;
    pt_range lines = {(uint32_t)tree->lines.count, 0};
    builder->stack.count = first;
    for (size_t i = first; i < end; i++) {
        const line_seg seg = builder->stack.items[i];
        if (lies_on(builder->map, &seg, by))
            tree->lines.items[lines.first + lines.count++] = seg.line;
        else
            builder->stack.items[builder->stack.count++] = seg;
    }
    tree->lines.count += lines.count;
    return array_push(&tree->nodes, (bsp_node){.plane = by->plane}) &&
           array_push(&tree->node_lines, lines);
}

// Of the segs from `first` to the top of the stack.
static bsp_child build(tree_builder *builder, size_t first, int depth) {
    line_tree *tree = builder->tree;
    size_t count = builder->stack.count - first;
    if (!count || builder->status) return bsp_leaf_child(tree->leaf_count++);
    if (depth == BSP_MAX_DEPTH || tree->nodes.count == MAX_NODES) {
        builder->status = fail_with(builder->err, PT_BAD_ARGUMENT,
                                    "the lines are too tangled: they need a BSP tree of over %d "
                                    "nodes or %d levels",
                                    MAX_NODES, BSP_MAX_DEPTH);
        return 0;
    }
    const splitter by = choose_splitter(builder->map, &builder->stack.items[first], count);
    const size_t node = tree->nodes.count;
    if (!add_node(builder, first, &by) || !array_reserve(&builder->stack, count)) {
        builder->status = fail_no_memory(builder->err);
        return 0;
    }
    count = builder->stack.count - first;
    for (bsp_side side = BSP_FRONT; side <= BSP_BACK; side++) {
        push_side(builder, first, count, &by, side);
        const bsp_child child = build(builder, first + count, depth + 1);
        tree->nodes.items[node].children[side] = child;
        builder->stack.count = first + count;
    }
    return (bsp_child)node;
}

pt_status line_tree_build(const doom_map *map, line_tree *tree, pt_error *err) {
    *tree = (line_tree){0};
    tree_builder builder = {.map = map, .tree = tree, .err = err};
    if (!array_reserve(&builder.stack, map->lines.count)) return fail_no_memory(err);
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const line_seg seg = whole_line(map, i);
        const uint32_t *sides = map->lines.items[i].sides;
        if (!point_equal(seg.ends[0], seg.ends[1]) &&
            (sides[0] != MAP_NONE || sides[1] != MAP_NONE))
            builder.stack.items[builder.stack.count++] = seg;
    }
    const bsp_child root = build(&builder, 0, 0);
    const double reach = MAP_MAX_COORDINATE + MARGIN;
    tree->bsp = (bsp_tree){tree->nodes.items,   (uint32_t)tree->nodes.count, root,
                           {-reach, -reach, 0}, {reach, reach, 1},           POINT_EPSILON};
    array_free(&builder.stack);
    return builder.status;
}

void line_tree_free(line_tree *tree) {
    array_free(&tree->nodes);
    array_free(&tree->node_lines);
    array_free(&tree->lines);
}
