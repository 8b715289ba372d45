// Finds each leaf's sector. In a sound map, all sidedefs around a stretch of floor name the same
// one. Real maps have gaps and stray lines, so each leaf goes by the longest line that it touches,
// and a leaf that touches none joins a neighbour.
#include "scenes/formats/doom/borders.h"
#include "scenes/formats/doom/disjoint_sets.h"

typedef struct ballot {
    double length; // Of the longest line so far; 0 if there is none.
    uint32_t sector;
} ballot;

typedef struct election {
    const doom_map *map;
    const leaf_map *leaves;
    uint32_t *groups; // Sets of leaves.
    ballot *ballots;  // By leaf, and then by the root of a group.
} election;

static double length_of(const leaf_border *border) {
    return point_distance(border->ends[0], border->ends[1]);
}

// Such a line says nothing about where it is: invisible bridges and deep water are made of them.
static bool is_self_referencing(const doom_map *map, const leaf_border *border) {
    return border->sidedefs[0] != MAP_NONE && border->sidedefs[1] == (border->sidedefs[0] ^ 1) &&
           line_side_def(map, border->sidedefs[0])->sector ==
               line_side_def(map, border->sidedefs[1])->sector;
}

static bool has_vote(const doom_map *map, const leaf_border *border) {
    return !border_is_bare(border) && !is_self_referencing(map, border);
}

// For each stretch of floor that no line divides, by how much its lines' fronts are longer than
// their backs. Where they are, a line's back is a stray wall in a room and no sign of the void.
static void weigh_stretches(const election *vote, uint32_t *stretches, double *surplus) {
    const leaf_border *borders = vote->leaves->borders.items;
    const size_t count = vote->leaves->borders.count;
    for (size_t i = 0; i < count; i++)
        if (border_is_bare(&borders[i]))
            sets_join(stretches, borders[i].leaves[0], borders[i].leaves[1]);
    surplus[sets_root(stretches, vote->leaves->leaf_count - 1)] = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (border_is_bare(&borders[i])) continue;
        for (size_t side = 0; side < 2; side++)
            surplus[sets_root(stretches, borders[i].leaves[side])] +=
                length_of(&borders[i]) * (borders[i].sidedefs[side] == MAP_NONE ? -1 : 1);
    }
}

static void cast_votes(election *vote, uint32_t *stretches, const double *surplus) {
    const doom_map *map = vote->map;
    for (size_t i = 0; i < vote->leaves->borders.count; i++) {
        const leaf_border *border = &vote->leaves->borders.items[i];
        for (size_t side = 0; side < 2; side++) {
            const uint32_t leaf = border->leaves[side];
            const line_side sidedef = border->sidedefs[side];
            if (border->leaves[1] == vote->leaves->leaf_count - 1)
                vote->ballots[leaf] = (ballot){INFINITY, MAP_NONE};
            if (!has_vote(map, border) || length_of(border) <= vote->ballots[leaf].length) continue;
            if (sidedef != MAP_NONE)
                vote->ballots[leaf] = (ballot){
                    length_of(border),
                    map->sectors.items[line_side_def(map, sidedef)->sector].representative};
            else if (surplus[sets_root(stretches, leaf)] < 0)
                vote->ballots[leaf] = (ballot){length_of(border), MAP_NONE};
        }
    }
}

typedef struct crossing {
    bool is_line;
    double length;
    size_t border;
} crossing;

// Leaves join across bare borders first, and the wider first, so that sectors part at the gaps.
static int by_ease(const void *left, const void *right) {
    const crossing *a = left, *b = right;
    if (a->is_line != b->is_line) return a->is_line - b->is_line;
    const int order = order_of(b->length, a->length);
    return order ? order : order_of((double)a->border, (double)b->border);
}

static bool spread_votes(election *vote) {
    const leaf_border *borders = vote->leaves->borders.items;
    const ballot *ballots = vote->ballots;
    crossing *crossings = calloc(vote->leaves->borders.count + 1, sizeof *crossings);
    if (!crossings) return false;
    size_t count = 0;
    for (size_t i = 0; i < vote->leaves->borders.count; i++) {
        const leaf_border *border = &borders[i];
        if (!has_vote(vote->map, border) &&
            (ballots[border->leaves[0]].length == 0 || ballots[border->leaves[1]].length == 0))
            crossings[count++] = (crossing){!border_is_bare(border), length_of(border), i};
    }
    qsort(crossings, count, sizeof *crossings, by_ease);
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = sets_root(vote->groups, borders[crossings[i].border].leaves[0]);
        const uint32_t b = sets_root(vote->groups, borders[crossings[i].border].leaves[1]);
        if (ballots[b].length == 0)
            sets_join(vote->groups, a, b);
        else if (ballots[a].length == 0)
            sets_join(vote->groups, b, a);
    }
    free(crossings);
    return true;
}

bool leaf_map_find_sectors(const doom_map *map, leaf_map *leaves) {
    const uint32_t count = leaves->leaf_count;
    election vote = {map, leaves, sets_create(count), calloc(count, sizeof(ballot))};
    uint32_t *stretches = sets_create(count);
    double *surplus = calloc(count, sizeof *surplus);
    leaves->sectors = calloc(count, sizeof *leaves->sectors);
    bool done = vote.groups && vote.ballots && stretches && surplus && leaves->sectors;
    if (done) {
        weigh_stretches(&vote, stretches, surplus);
        cast_votes(&vote, stretches, surplus);
        done = spread_votes(&vote);
    }
    for (uint32_t leaf = 0; done && leaf < count; leaf++) {
        const ballot *winner = &vote.ballots[sets_root(vote.groups, leaf)];
        leaves->sectors[leaf] = winner->length > 0 ? winner->sector : MAP_NONE;
    }
    free(vote.groups);
    free(vote.ballots);
    free(stretches);
    free(surplus);
    return done;
}
