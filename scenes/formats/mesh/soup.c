#include "scenes/formats/mesh/soup.h"

#include "scenes/base/failure.h"
#include "scenes/base/random.h"
#include "scenes/formats/mesh/triangle.h"
#include "scenes/geometry/polygon.h"
#include "scenes/vector.h"

#include <string.h>

// Each colour of a face is a material. Past this many, colours are rounded to six bits a channel,
// which makes at most as many again.
enum { EXACT_COLORS = 1 << 18, COLOR_SLOTS = 4 * EXACT_COLORS };

// Vertex colours tint a texture through a light map, which has a texel for each tint.
enum { TINT_LEVELS = 32, TINTS_WIDTH = 256, TINTS_HEIGHT = 128, UNCHANGED_LIGHT = 128 };

enum { MAX_PIECE_POINTS = 3 + 4 }; // A triangle, clipped on four sides.

typedef struct color_slot {
    uint32_t color, material; // The colour is 0 in an empty slot.
} color_slot;

typedef struct soup_maker {
    const mesh_options *options;
    scene_builder *builder;
    soup_summary summary;
    color_slot *colors; // A hash table, made on first use.
    uint32_t color_count, tints_texture;
    bool has_tints, is_out_of_memory;
    // Of the part being added.
    const model_material *material;
    const mesh_surface *surface;
} soup_maker;

// ---- Vertex colours ----

static uint32_t material_of_color(soup_maker *maker, uint32_t color) {
    if (!maker->colors) maker->colors = calloc(COLOR_SLOTS, sizeof *maker->colors);
    maker->is_out_of_memory |= !maker->colors;
    if (!maker->colors) return 0;
    if (maker->color_count >= EXACT_COLORS) color = (color & 0xfcfcfc) | (color >> 6 & 0x030303);
    color |= 0xff000000;
    size_t at = random_mix(color) % COLOR_SLOTS;
    while (maker->colors[at].color && maker->colors[at].color != color) at = (at + 1) % COLOR_SLOTS;
    if (!maker->colors[at].color) {
        maker->colors[at] =
            (color_slot){color, scene_add_material(maker->builder, &(pt_material){.color = color})};
        maker->color_count++;
    }
    return maker->colors[at].material;
}

static void add_tints(soup_maker *maker) {
    uint32_t *texels = calloc((size_t)TINTS_WIDTH * TINTS_HEIGHT, sizeof *texels);
    maker->is_out_of_memory |= !texels;
    for (uint32_t i = 0; texels && i < TINTS_WIDTH * TINTS_HEIGHT; i++) {
        texels[i] = 0xff000000;
        for (uint32_t channel = 0, rest = i; channel < 3; channel++, rest /= TINT_LEVELS)
            texels[i] |=
                (rest % TINT_LEVELS * UNCHANGED_LIGHT + TINT_LEVELS / 2) / (TINT_LEVELS - 1)
                << 8 * channel;
    }
    if (texels)
        maker->tints_texture =
            scene_add_texture(maker->builder, &(pt_texture){texels, TINTS_WIDTH, TINTS_HEIGHT});
    maker->has_tints = true;
    free(texels);
}

// The brightest channel goes into the light, so that grey needs no light map.
static void tint_texture(soup_maker *maker, const double color[3], pt_polygon *polygon,
                         pt_light_map *tint) {
    const double brightest = fmax(color[0], fmax(color[1], color[2]));
    polygon->light *= (float)brightest;
    uint32_t texel = 0;
    for (int channel = 0; channel < 3 && brightest > 0; channel++)
        texel =
            texel * TINT_LEVELS + (uint32_t)(color[channel] / brightest * (TINT_LEVELS - 1) + 0.5);
    if (texel == 0 || texel == TINTS_WIDTH * TINTS_HEIGHT - 1) return;
    if (!maker->has_tints) add_tints(maker);
    const uint32_t column = texel % TINTS_WIDTH, row = texel / TINTS_WIDTH;
    *tint =
        (pt_light_map){maker->tints_texture,
                       {.u[3] = (column + 0.5) / TINTS_WIDTH, .v[3] = (row + 0.5) / TINTS_HEIGHT}};
    polygon->light_map = tint;
}

// Gives the polygon the mean of its corners' colours. False if that makes it see-through.
static bool apply_colors(soup_maker *maker, const float *colors, const uint32_t corners[3],
                         pt_polygon *polygon, pt_light_map *tint) {
    double mean[4] = {0};
    for (int channel = 0; channel < 4; channel++) {
        for (int i = 0; i < 3; i++)
            mean[channel] += colors[(size_t)4 * corners[i] + (size_t)channel];
        mean[channel] = fmin(fmax(mean[channel] / 3, 0), 1);
    }
    const model_material *material = maker->material;
    if (material->alpha == ALPHA_CUT && mean[3] * material->color[3] < material->cutoff)
        return false;
    if (maker->surface->is_textured) {
        tint_texture(maker, mean, polygon, tint);
        return true;
    }
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++)
        color = color << 8 | channel_byte(mean[channel] * material->color[channel]);
    polygon->material = material_of_color(maker, color);
    return true;
}

// ---- Textures ----

// Gives no points for a part without area. A polygon that lies all on the limit goes below it.
static uint32_t clip_at(convex_polygon whole, const double row[4], double limit, clip_side kept,
                        pt_vec3 *out) {
    double heights[MAX_PIECE_POINTS];
    bool is_above = false, is_below = false;
    for (uint32_t i = 0; i < whole.count; i++) {
        heights[i] = row_apply(row, whole.points[i]) - limit;
        if (fabs(heights[i]) < 1e-9) heights[i] = 0;
        is_above |= heights[i] > 0;
        is_below |= heights[i] < 0;
    }
    if (kept == CLIP_KEEP_ABOVE ? !is_above : is_above && !is_below) return 0;
    const uint32_t count = polygon_clip(whole, heights, kept, out, MAX_PIECE_POINTS);
    return count <= MAX_PIECE_POINTS ? count : 0;
}

// Under clamping, the parts of a polygon past the image's edge get that edge's coordinate.
static void add_wrapped(soup_maker *maker, pt_polygon polygon, pt_mapping mapping, int axis) {
    polygon.mapping = &mapping;
    if (polygon.point_count < 3) return;
    if (axis == 2) {
        scene_add_soup_polygon(maker->builder, &polygon);
        return;
    }
    double *row = axis ? mapping.v : mapping.u;
    const wrap_mode wrap = maker->surface->wrap[axis];
    for (int i = 0; i < 4 && wrap != WRAP_REPEAT; i++)
        row[i] /= 2; // The image is half the texture.
    const double margin = maker->surface->half_texel[axis] / 2, edges[2] = {margin, 0.5 - margin};
    pt_vec3 inside[2][MAX_PIECE_POINTS], outside[MAX_PIECE_POINTS];
    for (int side = 0; side < 2 && wrap == WRAP_CLAMP; side++) {
        const convex_polygon whole = {polygon.points, polygon.point_count};
        const clip_side outwards = side ? CLIP_KEEP_ABOVE : CLIP_KEEP_BELOW;
        const clip_side inwards = side ? CLIP_KEEP_BELOW : CLIP_KEEP_ABOVE;
        pt_polygon piece = polygon;
        piece.points = outside;
        piece.point_count = clip_at(whole, row, edges[side], outwards, outside);
        pt_mapping held = mapping;
        double *held_row = axis ? held.v : held.u;
        for (int i = 0; i < 4; i++) held_row[i] = i == 3 ? edges[side] : 0;
        add_wrapped(maker, piece, held, axis + 1);
        polygon.point_count = clip_at(whole, row, edges[side], inwards, inside[side]);
        polygon.points = inside[side];
    }
    add_wrapped(maker, polygon, mapping, axis + 1);
}

// ---- Triangles ----

static void add_triangle(soup_maker *maker, const part_arrays *arrays, const uint32_t corners[3],
                         const pt_vec3 points[3]) {
    pt_vec3 normal;
    if (!triangle_normal(points, &normal)) {
        maker->summary.without_area++;
        return;
    }
    const mesh_sides sides = maker->options->sides;
    pt_polygon polygon = {.points = points,
                          .point_count = 3,
                          .material = maker->surface->material,
                          .light = maker->options->is_unlit ? 1 : triangle_light(normal),
                          .one_sided =
                              sides ? sides == MESH_ONE_SIDE : maker->material->is_one_sided};
    pt_light_map tint;
    if (arrays->colors && !apply_colors(maker, arrays->colors, corners, &polygon, &tint)) {
        maker->summary.see_through++;
        return;
    }
    if (!maker->summary.added++) maker->summary.low = maker->summary.high = points[0];
    for (int i = 0; i < 3; i++) {
        maker->summary.low = vec3_min(maker->summary.low, points[i]);
        maker->summary.high = vec3_max(maker->summary.high, points[i]);
    }
    if (!maker->surface->is_textured) {
        scene_add_soup_polygon(maker->builder, &polygon);
        return;
    }
    pt_mapping mapping;
    for (int axis = 0; axis < 2; axis++) {
        double values[3] = {0};
        for (int i = 0; arrays->uvs && i < 3; i++)
            values[i] = surface_uv(maker->material, axis, arrays->uvs + (size_t)2 * corners[i]);
        triangle_fit_row(points, normal, values, axis ? mapping.v : mapping.u);
    }
    add_wrapped(maker, polygon, mapping, 0);
}

static pt_status add_instance(soup_maker *maker, const model_part *part,
                              const pt_transform *placement, pt_error *err) {
    const part_arrays arrays = part_arrays_of(part);
    const bool is_mirrored = transform_determinant(placement) < 0;
    for (size_t i = 0; i < part->triangle_count; i++) {
        const uint32_t *given = arrays.triangles + 3 * i;
        const uint32_t corners[3] = {given[0], given[1 + is_mirrored], given[2 - is_mirrored]};
        pt_vec3 points[3];
        for (int k = 0; k < 3; k++) {
            const float *position = arrays.positions + (size_t)3 * corners[k];
            points[k] =
                transform_point(placement, (pt_vec3){position[0], position[1], position[2]});
            if (vertex_check(points[k], err)) return PT_BAD_ARGUMENT;
        }
        add_triangle(maker, &arrays, corners, points);
    }
    return maker->is_out_of_memory ? fail_no_memory(err)
                                   : scene_builder_status(maker->builder, err);
}

pt_status soup_add_model(const mesh_model *model, const mesh_surface *surfaces,
                         const mesh_options *options, scene_builder *builder, soup_summary *out,
                         pt_error *err) {
    soup_maker maker = {.options = options, .builder = builder};
    pt_status status = scene_builder_status(builder, err);
    for (size_t i = 0; i < model->instances.count && !status; i++) {
        const model_instance *instance = model->instances.items[i];
        const model_part *part = model->parts.items[instance->part];
        maker.material = model->materials.items[part->material];
        maker.surface = &surfaces[part->material];
        if (maker.surface->is_invisible)
            maker.summary.see_through += part->triangle_count;
        else
            status = add_instance(&maker, part, &instance->placement, err);
    }
    free(maker.colors);
    *out = maker.summary;
    return status;
}
