// What a generator builds with. Lengths are in metres.
#pragma once

#include "scenes/base/random.h"
#include "scenes/generators/list.h"
#include "scenes/generators/surfaces.h"
#include "scenes/vector.h"

#define EYE_HEIGHT 1.6

// Sees each face and detail before it is added, and may change it. False leaves it out.
typedef bool polygon_filter(void *context, pt_polygon *polygon);

struct site {
    const generator_request *request;
    scene_builder *builder;
    uint32_t seed;
    bool out_of_memory;
    polygon_filter *filter; // Optional.
    void *filter_context;
    clouds *clouds;
    bool painted[SURFACE_COUNT];
    uint32_t materials[SURFACE_COUNT];
};

typedef enum owner_kind { OWNER_FACES, OWNER_DETAILS, OWNER_OBJECT, OWNER_SOUP } owner_kind;

// The list that a polygon goes into.
typedef struct owner {
    owner_kind kind;
    uint32_t index; // Of a cell or an object.
} owner;

typedef enum topic { TOPIC_LAYOUT, TOPIC_ROOM, TOPIC_DECOR, TOPIC_PROP, TOPIC_PATH } topic;

static inline uint32_t site_value(const site *place, const char *parameter) {
    return generator_value(place->request, parameter);
}

// The same numbers whenever they are asked for, so that a generator can work out a neighbour
// again and need not store it.
random_source site_random(const site *place, topic about, uint64_t index);

// Refuses a scene that would have more polygons than the engine takes.
pt_status site_check_size(uint64_t polygon_count, pt_error *err);

void site_add_cells(site *place, uint32_t count);
void site_add_polygon(site *place, owner list, pt_polygon *polygon);
uint32_t site_material(site *place, surface which); // Paints it on first use.

// Asks for a tour on foot.
void site_start_tour(site *place, double x, double y);

// Repeats a surface at its natural size along two unit vectors.
pt_mapping mapping_tiled(surface which, pt_vec3 right, pt_vec3 down);

// Shows a surface once on a rectangle whose points run counter-clockwise from its bottom left.
pt_mapping mapping_fitted(const pt_vec3 corners[4]);

// How bright a face is for the way it looks, so that corners show without light maps.
float light_facing(pt_vec3 normal);
