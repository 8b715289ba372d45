#include "scenes/partition/box_tree.h"

#include "scenes/vector.h"

enum { LEAF_SIZE = 4 };

static pt_vec3 twice_the_middle(const bounding_box *box) { return vec3_add(box->low, box->high); }

// Splits at the middle of the longest side of the items' centres. Returns the first part's count.
static uint32_t split_items(box_item *items, uint32_t count) {
    pt_vec3 low = twice_the_middle(&items[0].bounds), high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = vec3_min(low, twice_the_middle(&items[i].bounds));
        high = vec3_max(high, twice_the_middle(&items[i].bounds));
    }
    const pt_vec3 size = vec3_sub(high, low);
    const bool x = size.x >= size.y && size.x >= size.z, y = !x && size.y >= size.z;
    const pt_vec3 axis = {x, y, !x && !y};
    const double middle = vec3_dot(axis, vec3_add(low, high)) / 2;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_dot(axis, twice_the_middle(&items[i].bounds)) >= middle) continue;
        const box_item moved = items[i];
        items[i] = items[first];
        items[first++] = moved;
    }
    return first > 0 && first < count ? first : count / 2;
}

static bounding_box box_around(bounding_box a, bounding_box b) {
    return (bounding_box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static bounding_box add_node(box_tree *tree, pt_range run, int depth) {
    box_item *items = &tree->items.items[run.first];
    box_node *node = &tree->nodes.items[tree->nodes.count++];
    *node = (box_node){.bounds = items[0].bounds, .items = run};
    if (run.count <= LEAF_SIZE || depth == BOX_TREE_MAX_DEPTH) {
        for (uint32_t i = 1; i < run.count; i++)
            node->bounds = box_around(node->bounds, items[i].bounds);
        return node->bounds;
    }
    const uint32_t half = split_items(items, run.count);
    const bounding_box first = add_node(tree, (pt_range){run.first, half}, depth + 1);
    node->second = (uint32_t)tree->nodes.count;
    const bounding_box second =
        add_node(tree, (pt_range){run.first + half, run.count - half}, depth + 1);
    return node->bounds = box_around(first, second);
}

bool box_tree_build(box_tree *tree) {
    if (!array_reserve(&tree->nodes, 2 * tree->items.count)) return false;
    if (tree->items.count) add_node(tree, (pt_range){0, (uint32_t)tree->items.count}, 1);
    return true;
}

void box_tree_free(box_tree *tree) {
    array_free(&tree->items);
    array_free(&tree->nodes);
}

static double finite_inverse(double value) { return fabs(value) > 1e-100 ? 1 / value : 1e100; }

static pt_vec3 times(pt_vec3 a, pt_vec3 b) { return (pt_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

// Where the ray enters the box, or infinity if it does not.
static double entry(const bounding_box *box, pt_vec3 from, pt_vec3 inverse) {
    const pt_vec3 a = times(vec3_sub(box->low, from), inverse);
    const pt_vec3 b = times(vec3_sub(box->high, from), inverse);
    const pt_vec3 in = vec3_min(a, b), out = vec3_max(a, b);
    const double level_in = in.x > in.y ? in.x : in.y, level_out = out.x < out.y ? out.x : out.y;
    const double enters = level_in > in.z ? level_in : in.z;
    const double leaves = level_out < out.z ? level_out : out.z;
    return enters <= leaves && leaves >= 0 ? enters : INFINITY;
}

void box_tree_search(const box_tree *tree, const box_ray *ray, box_visitor *visit, void *context) {
    const pt_vec3 inverse = {finite_inverse(ray->way.x), finite_inverse(ray->way.y),
                             finite_inverse(ray->way.z)};
    struct pending {
        uint32_t node;
        double entry;
    } stack[BOX_TREE_MAX_DEPTH + 1] = {{0}};
    for (size_t count = tree->nodes.count > 0; count > 0;) {
        const struct pending next = stack[--count];
        if (next.entry >= ray->reach) continue;
        const box_node *node = &tree->nodes.items[next.node];
        if (!node->second) {
            for (uint32_t i = 0; i < node->items.count; i++)
                visit(context, tree->items.items[node->items.first + i].id);
            continue;
        }
        const struct pending a = {next.node + 1, entry(&node[1].bounds, ray->from, inverse)};
        const struct pending b = {
            node->second, entry(&tree->nodes.items[node->second].bounds, ray->from, inverse)};
        stack[count++] = a.entry < b.entry ? b : a;
        stack[count++] = a.entry < b.entry ? a : b;
    }
}
