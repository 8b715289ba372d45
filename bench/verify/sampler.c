#include "bench/verify/sampler.h"

#include "bench/verify/sky.h"
#include "bench/verify/texel.h"
#include "scenes/vector.h"

static const double LEVEL_EXTENT = 5.75; // The texels that a block may span.
enum { OPAQUE_ALPHA = 128, BILINEAR_SLACK = 3, NEUTRAL_LUXEL = 128 };

static texture_point mapped(const projection *seen, const projected_mapping *mapping,
                            screen_point at) {
    const double depth = 1 / linear_at(&seen->inverse_depth, at);
    return (texture_point){mapping->u.at_eye + linear_at(&mapping->u.over_depth, at) * depth,
                           mapping->v.at_eye + linear_at(&mapping->v.over_depth, at) * depth};
}

static pt_material_kind kind_of(const sampler *from) { return from->seen->shape.material->kind; }

static const mip_chain *chain_of(const sampler *from) {
    return &from->textures[from->seen->shape.material->texture];
}

static texture_point point_of_pixel(const sampler *from, screen_point pixel) {
    if (kind_of(from) != PT_MATERIAL_SKY) return mapped(from->seen, &from->seen->texture, pixel);
    const pt_vec3 ray = pinhole_ray(from->viewer, pixel.x, pixel.y);
    return sky_point(chain_of(from)->levels, sky_square(ray), ray);
}

static void points_of_block(const sampler *from, double u[BLOCK_PIXELS], double v[BLOCK_PIXELS]) {
    if (kind_of(from) == PT_MATERIAL_SKY) {
        for (int i = 0; i < BLOCK_PIXELS; i++) {
            const texture_point at = point_of_pixel(from, pixel_of_block(from->block, i));
            u[i] = at.u;
            v[i] = at.v;
        }
        return;
    }
    const projected_mapping *mapping = &from->seen->texture;
    double inverse_depth[BLOCK_PIXELS];
    linear_over_block(&from->seen->inverse_depth, from->block, inverse_depth);
    linear_over_block(&mapping->u.over_depth, from->block, u);
    linear_over_block(&mapping->v.over_depth, from->block, v);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        const double depth = 1 / inverse_depth[i];
        u[i] = mapping->u.at_eye + u[i] * depth;
        v[i] = mapping->v.at_eye + v[i] * depth;
    }
}

static screen_point block_corner(const sampler *from, int corner) {
    const int right = corner & 1, bottom = corner >> 1;
    return (screen_point){from->block.x + right * (BLOCK_SIDE - 1),
                          from->block.y + bottom * (BLOCK_SIDE - 1)};
}

// In texels of level 0.
static double block_extent(const sampler *from) {
    texture_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const screen_point corner = block_corner(from, i);
        if (linear_at(&from->seen->inverse_depth, corner) <= 0) return INFINITY;
        const texture_point at = mapped(from->seen, &from->seen->texture, corner);
        low = (texture_point){smaller(low.u, at.u), smaller(low.v, at.v)};
        high = (texture_point){larger(high.u, at.u), larger(high.v, at.v)};
    }
    const pt_texture *base = chain_of(from)->levels;
    return larger((high.u - low.u) * base->width, (high.v - low.v) * base->height);
}

static uint32_t level_for(const mip_chain *chain, double extent) {
    uint32_t level = 0;
    while (level + 1 < chain->level_count && extent >= LEVEL_EXTENT * (1U << level)) level++;
    return level;
}

// NULL for a plain colour.
static const pt_texture *block_level(const sampler *from) {
    if (kind_of(from) == PT_MATERIAL_COLOR) return NULL;
    const mip_chain *chain = chain_of(from);
    if (kind_of(from) == PT_MATERIAL_SKY) return chain->levels;
    const double extent = block_extent(from);
    return &chain->levels[level_for(chain,
                                    from->level_shift ? ldexp(extent, from->level_shift) : extent)];
}

uint32_t sample_opaque_pixels(const sampler *from, uint32_t pixels) {
    const pt_texture *level = block_level(from);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        if (!(pixels >> i & 1)) continue;
        const texture_point at = point_of_pixel(from, pixel_of_block(from->block, i));
        if (nearest_texel(level, at) >> 24 < OPAQUE_ALPHA) pixels &= ~(1U << i);
    }
    return pixels;
}

static bool is_uniform(const sampler *from) {
    return kind_of(from) == PT_MATERIAL_COLOR || from->shading == PT_SHADING_FLAT;
}

static bool is_filtered(const sampler *from) {
    return from->shading == PT_SHADING_BILINEAR && kind_of(from) != PT_MATERIAL_COLOR;
}

static bool uses_light_map(const sampler *from) {
    return from->seen->shape.has_light_map && from->shading != PT_SHADING_FLAT &&
           kind_of(from) != PT_MATERIAL_SKY;
}

typedef struct lighting {
    double light, rounding;
    uint32_t slack;
} lighting;

static lighting lighting_of(const sampler *from) {
    const double light = kind_of(from) == PT_MATERIAL_SKY ? 1 : from->seen->shape.light;
    return is_filtered(from) ? (lighting){light, 0.5, BILINEAR_SLACK}
                             : (lighting){light, 0, light != 1};
}

static expected_color lit(lighting under, shade texel) {
    expected_color color = under.slack << 24;
    for (int i = 0; i < 3; i++)
        color |= (uint32_t)(int32_t)(texel.channels[i] * under.light + under.rounding) << 8 * i;
    return color;
}

static uint32_t uniform_texel(const sampler *from) {
    if (kind_of(from) == PT_MATERIAL_COLOR) return from->seen->shape.material->color;
    return chain_of(from)->levels[chain_of(from)->level_count - 1].texels[0];
}

static const pt_texture *light_map_of(const sampler *from) {
    return from->textures[from->seen->shape.light_map.texture].levels;
}

static shade luxel_at(const sampler *from, texture_point at) {
    return bilinear_texel(light_map_of(from), at);
}

// Each factor's error is scaled by the other factor.
static expected_color light_mapped(expected_color base, shade luxel) {
    const shade surface_shade = shade_of(base);
    expected_color color = 0;
    double error = 0;
    for (int i = 0; i < 3; i++) {
        const double value = surface_shade.channels[i], factor = luxel.channels[i];
        color |= (uint32_t)smaller(255, value * factor / NEUTRAL_LUXEL) << 8 * i;
        error = larger(error, (base >> 24) * factor + BILINEAR_SLACK * value);
    }
    return color | ((uint32_t)(error / NEUTRAL_LUXEL) + 1) << 24;
}

// Each step is a loop of its own over the whole block, which compilers turn into vector code.
static void texture_block(const sampler *from, expected_color colors[restrict BLOCK_PIXELS]) {
    const pt_texture *level = block_level(from);
    const lighting under = lighting_of(from);
    double u[BLOCK_PIXELS], v[BLOCK_PIXELS];
    points_of_block(from, u, v);
    if (is_filtered(from)) {
        for (int i = 0; i < BLOCK_PIXELS; i++)
            colors[i] = lit(under, bilinear_texel(level, (texture_point){u[i], v[i]}));
        return;
    }
    int32_t indices[BLOCK_PIXELS];
    for (int i = 0; i < BLOCK_PIXELS; i++)
        indices[i] = nearest_index(level, (texture_point){u[i], v[i]});
    for (int i = 0; i < BLOCK_PIXELS; i++) colors[i] = level->texels[indices[i]];
    for (int i = 0; i < BLOCK_PIXELS; i++) colors[i] = lit(under, shade_of(colors[i]));
}

__attribute__((flatten)) void sample_colors(const sampler *from, uint32_t pixels,
                                            expected_color out[restrict BLOCK_PIXELS]) {
    expected_color colors[BLOCK_PIXELS];
    if (is_uniform(from)) {
        const expected_color color = lit(lighting_of(from), shade_of(uniform_texel(from)));
        for (int i = 0; i < BLOCK_PIXELS; i++) colors[i] = color;
    } else {
        texture_block(from, colors);
    }
    const bool has_second_pass = uses_light_map(from);
    for (; pixels; pixels &= pixels - 1) {
        const int i = __builtin_ctz(pixels);
        out[i] = colors[i];
        if (!has_second_pass) continue;
        const texture_point at =
            mapped(from->seen, &from->seen->light_map, pixel_of_block(from->block, i));
        out[i] = light_mapped(colors[i], luxel_at(from, at));
    }
}

// ---- Readings that floats cannot tell apart ----

static const double FLOAT_ERROR = 0x1p-22; // Four roundings.

// An error that spans more texels than this along an axis leaves the reading open. That happens
// only next to the horizon.
enum { MAX_READINGS = 66 };

double float_drift(const pinhole *viewer) {
    return FLOAT_ERROR * (viewer->size.width + viewer->size.height);
}

// In repeats. A coordinate is the quotient of two functions of the screen, which drift on their
// own, and counts from up to one repeat before the eye.
static double axis_error(const sampler *from, const projected_axis *axis, screen_point at) {
    const projection *seen = from->seen;
    const double drift = float_drift(from->viewer);
    const double depth_drift = drift * linear_slope(&seen->inverse_depth);
    const double least_inverse_depth = linear_at(&seen->inverse_depth, at) - depth_drift;
    if (!(least_inverse_depth > 0)) return INFINITY;
    const double depth = 1 / least_inverse_depth;
    const double distance = depth * vec3_length(pinhole_ray(from->viewer, at.x, at.y));
    const double repeats = fabs(linear_at(&axis->over_depth, at)) * depth;
    return FLOAT_ERROR * (2 + axis->per_unit * distance) + axis->per_unit * seen->position_error +
           seen->depth_error * repeats +
           depth * (drift * linear_slope(&axis->over_depth) + (1 + repeats) * depth_drift);
}

// The part of a texture in which the engine may have read a pixel.
typedef struct texture_area {
    texture_point middle, error;
} texture_area;

static texture_area area_of(const sampler *from, const projected_mapping *mapping,
                            screen_point at) {
    return (texture_area){
        mapped(from->seen, mapping, at),
        {axis_error(from, &mapping->u, at), axis_error(from, &mapping->v, at)},
    };
}

typedef struct axis_readings {
    double at[MAX_READINGS];
    int count; // 0 if there would be too many.
} axis_readings;

// Either filter takes its extremes at the ends of a range or at the centre of a texel within it.
static axis_readings readings_along(double middle, double error, uint32_t texels) {
    if (!(error < 0.5 && isfinite(middle))) middle = error = 0.5; // The texture repeats.
    middle = fraction(middle);
    axis_readings found = {{middle - error, middle + error}, 2};
    for (int texel = (int)ceil(found.at[0] * texels - 0.5); texel + 0.5 < found.at[1] * texels;
         texel++) {
        if (found.count == MAX_READINGS) return (axis_readings){.count = 0};
        found.at[found.count++] = (texel + 0.5) / texels;
    }
    return found;
}

typedef struct readings {
    axis_readings u, v;
    int count; // 0 if any value is possible.
} readings;

static readings readings_in(const texture_area *area, const pt_texture *level) {
    readings found = {readings_along(area->middle.u, area->error.u, level->width),
                      readings_along(area->middle.v, area->error.v, level->height), 0};
    found.count = found.u.count * found.v.count;
    return found;
}

static texture_point reading_at(const readings *all, int index) {
    return (texture_point){all->u.at[index % all->u.count], all->v.at[index / all->u.count]};
}

// Where and at which mip levels the engine may have read a pixel.
typedef struct candidates {
    texture_area areas[SKY_SQUARES];
    int area_count;
    const pt_texture *first_level, *last_level;
} candidates;

// Moving the pixel finds the other square at the cube's edges.
static candidates sky_candidates(const sampler *from, screen_point pixel) {
    const pt_texture *strip = chain_of(from)->levels;
    candidates found = {.first_level = strip, .last_level = strip};
    const pinhole *viewer = from->viewer;
    const pt_vec3 ray = pinhole_ray(viewer, pixel.x, pixel.y);
    const double drift = float_drift(viewer),
                 error = 2 * (FLOAT_ERROR + drift / viewer->focal_length);
    uint32_t squares = 0;
    for (int row = -1; row <= 1; row++) {
        for (int column = -1; column <= 1; column++) {
            const int square =
                sky_square(pinhole_ray(viewer, pixel.x + column * drift, pixel.y + row * drift));
            if (squares >> square & 1) continue;
            squares |= 1U << square;
            found.areas[found.area_count++] =
                (texture_area){sky_point(strip, square, ray), {error, error}};
        }
    }
    return found;
}

// The least and the most that the block can span, in texels of level 0.
typedef struct extent_range {
    double least, most;
} extent_range;

static extent_range block_extent_range(const sampler *from) {
    const pt_texture *base = chain_of(from)->levels;
    texture_area corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = area_of(from, &from->seen->texture, block_corner(from, i));
    extent_range range = {0, 0};
    for (const texture_area *a = corners; a < corners + 4; a++) {
        for (const texture_area *b = a + 1; b < corners + 4; b++) {
            const double u = fabs(a->middle.u - b->middle.u), u_error = a->error.u + b->error.u;
            const double v = fabs(a->middle.v - b->middle.v), v_error = a->error.v + b->error.v;
            if (!isfinite(u_error + v_error)) {
                range.most = INFINITY;
                continue;
            }
            range.least = larger(range.least,
                                 larger((u - u_error) * base->width, (v - v_error) * base->height));
            range.most = larger(range.most,
                                larger((u + u_error) * base->width, (v + v_error) * base->height));
        }
    }
    const double horizon = -float_drift(from->viewer) * linear_slope(&from->seen->inverse_depth);
    for (int i = 0; i < 4; i++)
        if (linear_at(&from->seen->inverse_depth, block_corner(from, i)) < horizon)
            range.least = INFINITY;
    return range;
}

static candidates texture_candidates(const sampler *from, screen_point pixel) {
    if (kind_of(from) == PT_MATERIAL_SKY) return sky_candidates(from, pixel);
    const mip_chain *chain = chain_of(from);
    const extent_range extent = block_extent_range(from);
    return (candidates){{area_of(from, &from->seen->texture, pixel)},
                        1,
                        &chain->levels[level_for(chain, extent.least)],
                        &chain->levels[level_for(chain, extent.most)]};
}

opacity sample_opacity(const sampler *from, screen_point pixel) {
    const surface *shape = &from->seen->shape;
    if (!shape->has_holes) return shape->material ? OPACITY_SOLID : OPACITY_HOLE;
    const candidates texture = texture_candidates(from, pixel);
    opacity found = 0;
    for (const pt_texture *level = texture.first_level; level <= texture.last_level; level++) {
        const readings all = readings_in(texture.areas, level);
        if (!all.count) return OPACITY_EITHER;
        for (int i = 0; i < all.count; i++)
            found |= nearest_texel(level, reading_at(&all, i)) >> 24 < OPAQUE_ALPHA ? OPACITY_HOLE
                                                                                    : OPACITY_SOLID;
    }
    return found;
}

// A filter blends, so whatever lies between the colours of its readings is right too.
typedef struct shade_range {
    shade low, high;
} shade_range;

static const shade_range ANY_SHADE = {{{0, 0, 0}}, {{255, 255, 255}}};

static shade_range bilinear_range(const texture_area *area, const pt_texture *level) {
    const readings all = readings_in(area, level);
    if (!all.count) return ANY_SHADE;
    shade_range range = {ANY_SHADE.high, ANY_SHADE.low};
    for (int i = 0; i < all.count; i++) {
        const shade reading = bilinear_texel(level, reading_at(&all, i));
        for (int channel = 0; channel < 3; channel++) {
            double *low = &range.low.channels[channel], *high = &range.high.channels[channel];
            *low = smaller(*low, reading.channels[channel]);
            *high = larger(*high, reading.channels[channel]);
        }
    }
    return range;
}

// A pixel's colour, and all that besides the texture decides whether it is right.
typedef struct color_query {
    uint32_t color;
    lighting under;
    bool has_light_map;
    shade_range luxels;
} color_query;

static bool is_in_range(const color_query *query, shade_range texels) {
    expected_color low = lit(query->under, texels.low), high = lit(query->under, texels.high);
    if (query->has_light_map) {
        low = light_mapped(low, query->luxels.low);
        high = light_mapped(high, query->luxels.high);
    }
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t channel = query->color >> shift & 0xff;
        if (channel + (low >> 24) < (low >> shift & 0xff) ||
            channel > (high >> shift & 0xff) + (high >> 24))
            return false;
    }
    return true;
}

static bool is_color_of(const color_query *query, uint32_t texel) {
    return is_in_range(query, (shade_range){shade_of(texel), shade_of(texel)});
}

static bool is_nearest_reading(const color_query *query, const texture_area *area,
                               const pt_texture *level) {
    const readings all = readings_in(area, level);
    for (int i = 0; i < all.count; i++)
        if (is_color_of(query, nearest_texel(level, reading_at(&all, i)))) return true;
    return !all.count && is_in_range(query, ANY_SHADE);
}

bool sample_allows_color(const sampler *from, screen_point pixel, uint32_t color) {
    if (color >> 24 != 0xff) return false;
    color_query query = {color, lighting_of(from), uses_light_map(from), ANY_SHADE};
    if (query.has_light_map) {
        const texture_area area = area_of(from, &from->seen->light_map, pixel);
        query.luxels = bilinear_range(&area, light_map_of(from));
    }
    if (is_uniform(from)) return is_color_of(&query, uniform_texel(from));
    const candidates texture = texture_candidates(from, pixel);
    for (const pt_texture *level = texture.first_level; level <= texture.last_level; level++)
        for (const texture_area *area = texture.areas; area < texture.areas + texture.area_count;
             area++)
            if (is_filtered(from) ? is_in_range(&query, bilinear_range(area, level))
                                  : is_nearest_reading(&query, area, level))
                return true;
    return false;
}
