#include "engine/world/detail_tree.h"

#include "engine/world/box_split.h"

void pt_set_cluster_polygon(pt_cluster *cluster, uint32_t polygon, const pt_vec3 *points,
                            uint32_t count) {
    pt_pack_vec3 *corners = &cluster->corners[polygon / PT_PACK_SIZE * cluster->corner_count];
    for (uint32_t i = 0; i < cluster->corner_count; i++)
        pt_set_pack_lane(&corners[i], polygon % PT_PACK_SIZE, points[i < count ? i : 0]);
}

// Lanes that are not used repeat the first, so whole rows can be taken. In pairs, their minima and
// maxima become vector instructions.
PT_INLINE void widen(double low[2], double high[2], const double row[PT_PACK_SIZE]) {
    _Static_assert(PT_PACK_SIZE == 8, "a row is four pairs");
    for (int i = 0; i < 2; i++) {
        const double *at = row + i;
        low[i] = lesser(low[i], lesser(lesser(at[0], at[2]), lesser(at[4], at[6])));
        high[i] = greater(high[i], greater(greater(at[0], at[2]), greater(at[4], at[6])));
    }
}

pt_bounds pt_cluster_bounds(const pt_cluster *cluster) {
    double low[3][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}, {INFINITY, INFINITY}};
    double high[3][2] = {{-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}, {-INFINITY, -INFINITY}};
    const uint32_t packs = (cluster->faces.count + PT_PACK_SIZE - 1) / PT_PACK_SIZE;
    for (uint32_t i = 0; i < packs * cluster->corner_count; i++) {
        widen(low[0], high[0], cluster->corners[i].x);
        widen(low[1], high[1], cluster->corners[i].y);
        widen(low[2], high[2], cluster->corners[i].z);
    }
    pt_bounds bounds = no_bounds();
    for (int i = 0; i < 2; i++)
        bounds = joined(bounds, (pt_bounds){{low[0][i], low[1][i], low[2][i]},
                                            {high[0][i], high[1][i], high[2][i]}});
    return bounds;
}

// Clusters that will be one child of a node.
typedef struct branch {
    pt_boxed_item *items;
    uint32_t count, depth;
    float area;
} branch;

static branch branch_of(pt_boxed_item *items, uint32_t count, uint32_t depth) {
    return (branch){items, count, depth, pt_area_around(items, count)};
}

// The largest of those worth splitting: too many for one node, or few enough to join this one.
static branch *next_to_split(branch *branches, uint32_t count) {
    branch *best = NULL;
    for (branch *next = branches; next < branches + count && count < PT_NODE_WIDTH; next++) {
        const bool worth = next->count > PT_NODE_WIDTH ||
                           (next->count > 1 && count - 1 + next->count <= PT_NODE_WIDTH);
        if (worth && (!best || next->area > best->area)) best = next;
    }
    return best;
}

static pt_detail_tree build_branch(pt_cluster *const *clusters, branch whole, pt_arena *memory) {
    if (whole.count == 1) return (pt_detail_tree){{.cluster = clusters[whole.items->index]}, true};
    branch parts[PT_NODE_WIDTH] = {whole};
    uint32_t count = 1;
    for (branch *next; (next = next_to_split(parts, count));) {
        const branch split = *next;
        const uint32_t first = split.count > PT_NODE_WIDTH
                                   ? pt_split_boxes(split.items, split.count, 1, split.depth)
                                   : split.count / 2;
        *next = branch_of(split.items, first, split.depth + 1);
        parts[count++] = branch_of(split.items + first, split.count - first, split.depth + 1);
    }
    pt_detail_node *node = pt_arena_take(memory, sizeof *node);
    if (!node) return (pt_detail_tree){0};
    *node = (pt_detail_node){.count = count};
    for (uint32_t i = 0; i < count; i++) {
        const pt_detail_tree child = build_branch(clusters, parts[i], memory);
        if (!child.root.node) return child;
        node->children[i] = child.root;
        node->clusters |= (uint32_t)child.is_cluster << i;
    }
    return (pt_detail_tree){{.node = node}, false};
}

pt_detail_tree pt_build_detail_tree(pt_cluster *const *clusters, uint32_t count, pt_arena *memory,
                                    pt_arena *scratch) {
    pt_boxed_item *items = pt_arena_take(scratch, count * sizeof *items);
    if (!items) return (pt_detail_tree){0};
    const pt_vec3 origin = pt_cluster_corner(clusters[0], 0, 0);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (pt_boxed_item){pt_float_box_of(pt_cluster_bounds(clusters[i]), origin), i, 0};
    return build_branch(clusters, branch_of(items, count, 0), memory);
}

// As the rasterizer works it out. Zero if the polygon has no area.
static pt_vec3 normal_of(const pt_cluster *cluster, uint32_t polygon) {
    pt_vec3 points[PT_MAX_DETAIL_CORNERS];
    for (uint32_t i = 0; i < PT_MAX_DETAIL_CORNERS; i++)
        points[i] = pt_cluster_corner(cluster, polygon, i < cluster->corner_count ? i : 0);
    const pt_vec3 normal = cross(sub(points[2], points[0]), sub(points[3], points[1]));
    const double size = length(normal);
    return size > 0 ? scaled(normal, 1 / size) : normal;
}

void pt_fit_cone(pt_detail_node *node, uint32_t child, const pt_vec3 *normals, uint32_t count) {
    pt_vec3 axis = middle_of(including(no_bounds(), normals, count));
    axis = scaled(axis, 1 / greater(length(axis), 1e-9));
    double cosine = 1;
    for (uint32_t i = 0; i < count; i++) cosine = lesser(cosine, dot(axis, normals[i]));
    for (int i = 0; i < 3; i++) node->cone_axis[i][child] = cosine > 0 ? (float)part(axis, i) : 0;
    node->cone_sine[child] = (float)(sqrt(1 - lesser(cosine * cosine, 1)) + 0x1p-16);
}

void pt_fit_cluster_cone(pt_detail_node *node, uint32_t child) {
    const pt_cluster *cluster = node->children[child].cluster;
    if (cluster->two_sided) return;
    pt_vec3 normals[PT_CLUSTER_SIZE];
    for (uint32_t i = 0; i < cluster->faces.count; i++) normals[i] = normal_of(cluster, i);
    pt_fit_cone(node, child, normals, cluster->faces.count);
}

// Whoever projects the boxes pads them for the rounding to floats.
pt_bounds pt_fit_detail_tree(pt_detail_tree tree) {
    if (tree.is_cluster) return pt_cluster_bounds(tree.root.cluster);
    pt_detail_node *node = tree.root.node;
    pt_bounds boxes[PT_NODE_WIDTH], whole = no_bounds();
    for (uint32_t i = 0; i < node->count; i++) {
        boxes[i] = pt_fit_detail_tree(pt_subtree(node, i));
        whole = joined(whole, boxes[i]);
        if (node->clusters >> i & 1) pt_fit_cluster_cone(node, i);
    }
    node->origin = middle_of(whole);
    node->reach = largest_part(extent_of(whole));
    for (uint32_t i = 0; i < node->count; i++) {
        const pt_bounds box = {sub(boxes[i].low, node->origin), sub(boxes[i].high, node->origin)};
        for (int axis = 0; axis < 3; axis++) {
            node->middle[axis][i] = (float)part(middle_of(box), axis);
            node->half[axis][i] = (float)(part(extent_of(box), axis) / 2);
        }
    }
    return whole;
}
