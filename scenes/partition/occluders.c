#include "scenes/partition/occluders.h"

#include <string.h>

enum { MIN_CANDIDATES = 32768, CANDIDATE_SHARE = 6, AREA_CLASSES = 4096, MAX_CORNERS = 24 };

static const double MAX_TILT = 5e-5;     // Between normals of one direction, in radians.
static const double MAX_SHIFT = 0x1p-28; // Between mappings that count as one, in repeats.
static const double MIN_WIDTH = 16;      // Of an occluder, in roundings.
static const pt_vec3 SKEW = {0.5377, 0.7193, 0.4399};

#define UNGROUPED UINT32_MAX

typedef struct candidate {
    uint32_t polygon;
    uint32_t group; // The largest candidate of its direction, and later of its plane.
    double area;
    double key;     // Those of one group have nearly the same.
    pt_vec3 normal; // Its own, and then that of its direction.
} candidate;

typedef struct finder {
    const partition_request *soup;
    occluder_set *set;
    ARRAY(candidate) candidates; // The largest first.
    uint32_t *order;             // Indices of candidates, sorted in runs.
    polygon_list joined;
} finder;

static double largest_part(pt_vec3 a) { return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z))); }

// A float has 24 bits. A model far from the origin was put there by a transform, after rounding.
// The mean logarithm keeps a huge ground plane from setting the scale.
static void measure_rounding(const partition_request *soup, occluder_set *set) {
    bounding_box box = {soup->polygons[0].points[0], soup->polygons[0].points[0]};
    int64_t exponents = 0, count = 0;
    for (uint32_t i = 0; i < soup->polygon_count; i++) {
        const pt_polygon *polygon = &soup->polygons[i];
        const bounding_box own =
            polygon_bounds((convex_polygon){polygon->points, polygon->point_count});
        box = (bounding_box){vec3_min(box.low, own.low), vec3_max(box.high, own.high)};
        const double magnitude = largest_part(vec3_max(own.high, vec3_scale(own.low, -1)));
        if (magnitude == 0) continue;
        exponents += ilogb(magnitude) + 2048;
        count++;
    }
    const double typical = count ? ldexp(4, (int)((exponents + count / 2) / count) - 2048) : 0;
    set->noise = 0x1p-46 * fmax(largest_part(soup->low), largest_part(soup->high));
    set->rounding =
        fmax(0x1p-21 * fmin(typical, vec3_distance(box.low, box.high)), 64 * set->noise);
}

// ---- Candidates ----

// Without a mapping, the normal's largest axis picks one, and rounding could break a tie.
static bool has_settled_mapping(const pt_polygon *polygon, pt_vec3 normal) {
    const double near_largest = largest_part(normal) * (1 - 1e-4);
    return polygon->mapping || (fabs(normal.x) >= near_largest) + (fabs(normal.y) >= near_largest) +
                                       (fabs(normal.z) >= near_largest) ==
                                   1;
}

// Zero for a polygon that cannot be a wall.
static pt_vec3 opaque_area(const finder *find, uint32_t index) {
    const pt_polygon *polygon = &find->soup->polygons[index];
    const pt_material_kind kind = find->soup->materials[polygon->material].kind;
    const pt_vec3 area = polygon_area_vector(polygon->points, polygon->point_count);
    if (kind == PT_MATERIAL_MASKED || polygon->point_count > MAX_CORNERS ||
        (kind == PT_MATERIAL_TEXTURE && !has_settled_mapping(polygon, area)))
        return (pt_vec3){0};
    return area;
}

// Orders areas by their exponent and the first bit after it.
static uint32_t area_class(pt_vec3 area) {
    const double squared = vec3_dot(area, area);
    uint64_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return (uint32_t)(bits >> 51);
}

static uint32_t smallest_class_kept(const finder *find) {
    uint32_t counts[AREA_CLASSES] = {0};
    for (uint32_t i = 0; i < find->soup->polygon_count; i++)
        counts[area_class(opaque_area(find, i))]++;
    const uint32_t wanted = MIN_CANDIDATES + find->soup->polygon_count / CANDIDATE_SHARE;
    uint32_t smallest = AREA_CLASSES;
    for (uint32_t kept = 0; smallest > 1 && kept < wanted;) kept += counts[--smallest];
    return smallest;
}

// A polygon that is bent shows at another depth than its parts would.
static bool is_flat_and_wide(const pt_polygon *polygon, pt_vec3 area, const occluder_set *set) {
    const pt_vec3 normal = vec3_normalize(area);
    double perimeter = 0;
    for (uint32_t i = 0, before = polygon->point_count - 1; i < polygon->point_count;
         before = i++) {
        perimeter += vec3_distance(polygon->points[before], polygon->points[i]);
        if (fabs(vec3_dot(normal, vec3_sub(polygon->points[i], polygon->points[0]))) > set->noise)
            return false;
    }
    return 4 * vec3_length(area) > MIN_WIDTH * set->rounding * perimeter;
}

static int compare_areas(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    if (a->area != b->area) return a->area > b->area ? -1 : 1;
    return (a->polygon > b->polygon) - (a->polygon < b->polygon);
}

static bool list_candidates(finder *find) {
    const uint32_t smallest = smallest_class_kept(find);
    for (uint32_t i = 0; i < find->soup->polygon_count; i++) {
        const pt_vec3 area = opaque_area(find, i);
        if (area_class(area) < smallest ||
            !is_flat_and_wide(&find->soup->polygons[i], area, find->set))
            continue;
        const pt_vec3 normal = vec3_normalize(area);
        const double key = vec3_dot(normal, SKEW);
        const candidate added = {i, UNGROUPED, vec3_length(area), fabs(key),
                                 vec3_scale(normal, key < 0 ? -1 : 1)};
        if (!array_push(&find->candidates, added)) return false;
    }
    if (find->candidates.count)
        qsort(find->candidates.items, find->candidates.count, sizeof(candidate), compare_areas);
    return true;
}

// ---- Directions and planes. The largest candidate without a group starts the next one. ----

static int compare_keys(const void *first, const void *second, void *candidates) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    const candidate *all = candidates;
    if (all[a].key != all[b].key) return all[a].key < all[b].key ? -1 : 1;
    return (a > b) - (a < b);
}

static int compare_indices(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

typedef struct index_run {
    uint32_t *items;
    size_t count;
} index_run;

typedef bool membership(const finder *find, const candidate *seed, const candidate *other);

// Gathers the seed's group, largest first, from those within `reach` of its key.
static index_run gather(finder *find, index_run by_key, uint32_t seed, double reach,
                        membership *belongs, uint32_t *members) {
    candidate *all = find->candidates.items;
    size_t low = 0;
    for (size_t high = by_key.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (all[by_key.items[middle]].key < all[seed].key - reach)
            low = middle + 1;
        else
            high = middle;
    }
    index_run group = {members, 0};
    for (; low < by_key.count && all[by_key.items[low]].key <= all[seed].key + reach; low++) {
        const uint32_t other = by_key.items[low];
        if (other != seed &&
            (all[other].group != UNGROUPED || !belongs(find, &all[seed], &all[other])))
            continue;
        all[other].group = seed;
        members[group.count++] = other;
    }
    qsort(members, group.count, sizeof *members, compare_indices);
    return group;
}

static bool is_parallel(const finder *find, const candidate *seed, const candidate *other) {
    (void)find;
    return vec3_distance(seed->normal, other->normal) <= MAX_TILT;
}

// Rounding tilts each normal a little, and their mean less. An exact normal is kept exact.
static pt_vec3 common_normal(const candidate *all, index_run group) {
    const pt_vec3 largest = all[group.items[0]].normal;
    pt_vec3 sum = {0};
    double exact_lead = 0;
    for (size_t i = 0; i < group.count; i++) {
        const candidate *one = &all[group.items[i]];
        sum = vec3_add_scaled(sum, one->normal, one->area);
        exact_lead += vec3_distance(one->normal, largest) < 1e-13 ? one->area : -one->area;
    }
    return exact_lead > 0 ? largest : vec3_normalize(sum);
}

static bool is_coplanar(const finder *find, const candidate *seed, const candidate *other) {
    const bsp_plane plane = {seed->normal, seed->key};
    const pt_polygon *polygon = &find->soup->polygons[other->polygon];
    for (uint32_t i = 0; i < polygon->point_count; i++)
        if (fabs(height_above(&plane, polygon->points[i])) > find->set->rounding) return false;
    return true;
}

// ---- Joining ----

static bool rows_agree(const double a[4], const double b[4], pt_vec3 point) {
    const double difference[4] = {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
    return fabs(row_apply(difference, point)) <= MAX_SHIFT;
}

static bool looks_the_same(const void *context, uint32_t kept, uint32_t other,
                           convex_polygon other_shape) {
    const finder *find = context;
    const pt_polygon *a = &find->soup->polygons[kept], *b = &find->soup->polygons[other];
    if (a->material != b->material || a->light != b->light || a->one_sided != b->one_sided ||
        a->light_map || b->light_map || !a->mapping != !b->mapping)
        return false;
    const pt_vec3 normal = vec3_normalize(polygon_area_vector(a->points, a->point_count));
    if (a->one_sided && vec3_dot(normal, polygon_area_vector(b->points, b->point_count)) < 0)
        return false;
    const bool is_mapped =
        a->mapping && find->soup->materials[a->material].kind != PT_MATERIAL_COLOR;
    for (uint32_t i = 0; i < other_shape.count; i++) {
        const pt_vec3 point = other_shape.points[i];
        if (fabs(vec3_dot(normal, vec3_sub(point, a->points[0]))) > find->set->noise ||
            (is_mapped && !(rows_agree(a->mapping->u, b->mapping->u, point) &&
                            rows_agree(a->mapping->v, b->mapping->v, point))))
            return false;
    }
    return true;
}

static bool faces_away(const pt_polygon *polygon, pt_vec3 normal) {
    return vec3_dot(polygon_area_vector(polygon->points, polygon->point_count), normal) < 0;
}

// Covering cuts along each edge in turn, right across what is left. So a polygon starts at its
// longest edge, but a triangle ends there, as that is mostly a diagonal.
static uint32_t first_corner(convex_polygon shape) {
    uint32_t longest = 0;
    double most = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        const double length = vec3_distance(shape.points[i], shape.points[(i + 1) % shape.count]);
        if (length > most) {
            longest = i;
            most = length;
        }
    }
    return longest + (shape.count == 3);
}

static bool add_occluder(finder *find, convex_polygon shape, uint32_t source) {
    occluder_set *set = find->set;
    const uint32_t plane = (uint32_t)set->planes.count - 1, start = first_corner(shape);
    const pt_polygon *polygon = &find->soup->polygons[source];
    const bool away = faces_away(polygon, set->planes.items[plane].normal);
    const occluder added = {.points = {(uint32_t)set->points.count, shape.count},
                            .plane = plane,
                            .source = source,
                            .shows = {!polygon->one_sided || !away, !polygon->one_sided || away},
                            .area = vec3_length(polygon_area_vector(shape.points, shape.count))};
    set->of_polygon[source] = (uint32_t)set->occluders.count;
    if (!array_reserve(&set->points, shape.count)) return false;
    for (uint32_t i = 0; i < shape.count; i++)
        set->points.items[set->points.count++] = shape.points[(start + i) % shape.count];
    return array_push(&set->occluders, added);
}

static bool add_plane(finder *find, index_run group) {
    const candidate *all = find->candidates.items, *seed = &all[group.items[0]];
    if (!is_coplanar(find, seed, seed)) return true; // It is long, and not quite parallel.
    if (!array_push(&find->set->planes, (bsp_plane){seed->normal, seed->key})) return false;
    polygon_list *list = &find->joined;
    polygon_list_clear(list);
    for (size_t i = 0; i < group.count; i++) {
        const uint32_t index = all[group.items[i]].polygon;
        const pt_polygon *polygon = &find->soup->polygons[index];
        if (!polygon_list_add(list, (convex_polygon){polygon->points, polygon->point_count},
                              faces_away(polygon, seed->normal), index))
            return false;
    }
    if (!polygon_list_join(list,
                           &(join_rule){seed->normal, find->set->noise, looks_the_same, find}))
        return false;
    const tagged_polygon *parts = list->polygons.items;
    for (uint32_t i = 0; i < group.count; i++)
        if (parts[i].points.count && !add_occluder(find, polygon_list_at(list, i), parts[i].tag))
            return false;
    uint32_t *of_polygon = find->set->of_polygon;
    for (uint32_t i = 0; i < group.count; i++)
        of_polygon[parts[i].tag] = of_polygon[parts[polygon_list_holder(list, i)].tag];
    return true;
}

// `direction` is in order of area. `scratch` has room for twice its count.
static bool split_into_planes(finder *find, index_run direction, uint32_t *scratch) {
    candidate *all = find->candidates.items;
    const pt_vec3 normal = common_normal(all, direction);
    const index_run by_key = {scratch, direction.count};
    for (size_t i = 0; i < direction.count; i++) {
        candidate *one = &all[scratch[i] = direction.items[i]];
        const pt_polygon *polygon = &find->soup->polygons[one->polygon];
        one->group = UNGROUPED;
        one->normal = normal;
        // From one of its points, so that a plane along the axes gets that very coordinate.
        const pt_vec3 middle = polygon_mean_point(polygon->points, polygon->point_count);
        const double rise = vec3_dot(normal, vec3_sub(middle, polygon->points[0]));
        one->key =
            vec3_dot(normal, polygon->points[0]) + (fabs(rise) > find->set->noise ? rise : 0);
    }
    qsort_r(by_key.items, by_key.count, sizeof *scratch, compare_keys, all);
    for (size_t i = 0; i < direction.count; i++) {
        const uint32_t seed = direction.items[i];
        if (all[seed].group == UNGROUPED &&
            !add_plane(find, gather(find, by_key, seed, find->set->rounding, is_coplanar,
                                    scratch + direction.count)))
            return false;
    }
    return true;
}

static bool group_candidates(finder *find) {
    const size_t count = find->candidates.count;
    find->order = calloc(4 * count + 1, sizeof *find->order);
    if (!find->order) return false;
    const index_run by_key = {find->order, count};
    uint32_t *members = find->order + count, *scratch = members + count;
    for (uint32_t i = 0; i < count; i++) by_key.items[i] = i;
    qsort_r(by_key.items, count, sizeof *by_key.items, compare_keys, find->candidates.items);
    // All directions come first, since splitting one into planes changes its keys.
    size_t gathered = 0;
    for (uint32_t seed = 0; seed < count; seed++)
        if (find->candidates.items[seed].group == UNGROUPED)
            gathered += gather(find, by_key, seed, MAX_TILT, is_parallel, members + gathered).count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && find->candidates.items[members[end]].group == members[first]) end++;
        if (!split_into_planes(find, (index_run){members + first, end - first}, scratch))
            return false;
    }
    return true;
}

bool occluders_find(const partition_request *soup, occluder_set *out) {
    *out = (occluder_set){.of_polygon = calloc(soup->polygon_count, sizeof *out->of_polygon)};
    if (!out->of_polygon) return false;
    memset(out->of_polygon, 0xff, soup->polygon_count * sizeof *out->of_polygon);
    measure_rounding(soup, out);
    finder find = {.soup = soup, .set = out};
    const bool fits = list_candidates(&find) && group_candidates(&find);
    array_free(&find.candidates);
    free(find.order);
    polygon_list_free(&find.joined);
    return fits;
}

void occluders_free(occluder_set *set) {
    array_free(&set->planes);
    array_free(&set->occluders);
    array_free(&set->points);
    free(set->of_polygon);
    set->of_polygon = NULL;
}
