#include "scenes/geometry/bsp.h"
#include "scenes/vector.h"
#include "tests/testing.h"

#include <stdlib.h>
#include <string.h>

enum { DEPTH = 7, LEAF_COUNT = 1 << DEPTH, NODE_COUNT = LEAF_COUNT - 1, REACH = 8 };

static bsp_tree tree_of(const bsp_node *nodes, uint32_t count) {
    return (bsp_tree){nodes, count, 0, {-REACH, -REACH, -REACH}, {REACH, REACH, REACH}, 1e-9};
}

static double small_integer(unsigned short seed[3], int reach) {
    return (double)(nrand48(seed) % (2 * reach + 1) - reach);
}

// With so few planes to choose from, many repeat, miss their region or pass through corners.
static void fill_full_tree(bsp_node nodes[NODE_COUNT], unsigned short number) {
    unsigned short seed[3] = {1, number, 2};
    const int reach = 1 + number % 3;
    for (int32_t i = 0; i < NODE_COUNT; i++) {
        pt_vec3 *normal = &nodes[i].plane.normal;
        do {
            normal->x = small_integer(seed, reach);
            normal->y = small_integer(seed, reach);
            normal->z = small_integer(seed, reach);
        } while (vec3_length(*normal) == 0);
        nodes[i].plane.distance = small_integer(seed, REACH);
        for (int32_t side = 0; side < 2; side++) {
            const int32_t child = 2 * i + 1 + side;
            nodes[i].children[side] =
                child < NODE_COUNT ? child : bsp_leaf_child((uint32_t)(child - NODE_COUNT));
        }
    }
}

static void check_pieces(const bsp_tree *tree, const bsp_boundaries *found) {
    pt_vec3 openness[LEAF_COUNT] = {{0}};
    double volume = 0;
    for (const bsp_piece *piece = found->pieces; piece < found->pieces + found->piece_count;
         piece++) {
        const pt_vec3 *points = &found->points[piece->first_point];
        const pt_vec3 area = polygon_area_vector(points, piece->point_count);
        const pt_vec3 middle = polygon_mean_point(points, piece->point_count);
        for (bsp_side side = BSP_FRONT; side <= BSP_BACK; side++) {
            const uint32_t leaf = piece->leaves[side];
            if (leaf == BSP_OUTSIDE) continue;
            const pt_vec3 inwards = vec3_scale(area, side == BSP_FRONT ? 1 : -1);
            const pt_vec3 inside = vec3_add_scaled(middle, vec3_normalize(inwards), 1e-8);
            assert_int_equal(bsp_leaf_at(tree, inside), leaf);
            openness[leaf] = vec3_add(openness[leaf], inwards);
            volume -= vec3_dot(inwards, middle) / 3;
        }
    }
    for (size_t leaf = 0; leaf < LEAF_COUNT; leaf++)
        assert_true(vec3_length(openness[leaf]) < 1e-9);
    assert_true(fabs(volume - 8 * REACH * REACH * REACH) < 1e-8);
}

static void pieces_close_every_leaf_and_lie_between_the_leaves_they_name(void **state) {
    (void)state;
    for (unsigned short seed = 0; seed < 200; seed++) {
        bsp_node nodes[NODE_COUNT];
        fill_full_tree(nodes, seed);
        const bsp_tree tree = tree_of(nodes, NODE_COUNT);
        bsp_boundaries found;
        assert_int_equal(bsp_find_boundaries(&tree, &found, NULL), PT_OK);
        check_pieces(&tree, &found);
        bsp_boundaries_free(&found);
    }
}

static void integer_planes_give_a_shared_corner_the_same_bits(void **state) {
    (void)state;
    bsp_node nodes[NODE_COUNT];
    fill_full_tree(nodes, 2);
    const bsp_tree tree = tree_of(nodes, NODE_COUNT);
    bsp_boundaries found;
    assert_int_equal(bsp_find_boundaries(&tree, &found, NULL), PT_OK);
    size_t shared = 0;
    for (uint32_t i = 0; i < found.point_count; i++)
        for (uint32_t j = 0; j < i; j++) {
            if (vec3_distance(found.points[i], found.points[j]) > 1e-9) continue;
            assert_memory_equal(&found.points[i], &found.points[j], sizeof(pt_vec3));
            shared++;
        }
    assert_true(shared > found.point_count);
    bsp_boundaries_free(&found);
}

static void expect_refusal(const bsp_node *nodes, uint32_t count, const char *cause) {
    const bsp_tree tree = tree_of(nodes, count);
    bsp_boundaries found;
    pt_error err;
    assert_int_equal(bsp_find_boundaries(&tree, &found, &err), PT_BAD_ARGUMENT);
    assert_non_null(strstr(err.message, cause));
    assert_null(found.pieces);
}

static void broken_trees_are_refused(void **state) {
    (void)state;
    const bsp_plane level = {{0, 0, 1}, 0};
    expect_refusal(&(bsp_node){level, {-1, 0}}, 1, "node 0 twice");
    expect_refusal(&(bsp_node){level, {-1, 1}}, 1, "names node 1");
    expect_refusal(&(bsp_node){{{0, 0, 0}, 0}, {-1, -2}}, 1, "no valid plane");
    expect_refusal(&(bsp_node){{{0, 0, 1}, NAN}, {-1, -2}}, 1, "no valid plane");

    static bsp_node chain[BSP_MAX_DEPTH + 1];
    for (int32_t i = 0; i <= BSP_MAX_DEPTH; i++)
        chain[i] = (bsp_node){level, {-1, i < BSP_MAX_DEPTH ? i + 1 : -2}};
    expect_refusal(chain, BSP_MAX_DEPTH + 1, "nodes deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_close_every_leaf_and_lie_between_the_leaves_they_name),
        cmocka_unit_test(integer_planes_give_a_shared_corner_the_same_bits),
        cmocka_unit_test(broken_trees_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
