#include "bench/verify/sampler.h"

#include "bench/verify/sky.h"
#include "bench/verify/texel.h"
#include "scenes/vector.h"

static const double LEVEL_EXTENT = 5.75;   // The texels that a block may span.
static const double FLOAT_ERROR = 0x1p-22; // Four roundings.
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

static expected_color uniform_color(const sampler *from) {
    uint32_t color = from->seen->shape.material->color;
    if (kind_of(from) != PT_MATERIAL_COLOR)
        color = chain_of(from)->levels[chain_of(from)->level_count - 1].texels[0];
    return lit(lighting_of(from), shade_of(color));
}

static expected_color texture_color(const sampler *from, const pt_texture *level,
                                    texture_point at) {
    return lit(lighting_of(from),
               is_filtered(from) ? bilinear_texel(level, at) : shade_of(nearest_texel(level, at)));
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
        const expected_color color = uniform_color(from);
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

enum { READING_COUNT = 9 }; // The exact point and eight around it.

double float_drift(const pinhole *viewer) {
    return FLOAT_ERROR * (viewer->size.width + viewer->size.height);
}

// In repeats. A coordinate is the quotient of two functions of the screen, which drift on their
// own, and counts from up to one repeat before the eye.
static double axis_doubt(const sampler *from, const projected_axis *axis, screen_point at) {
    const linear *inverse_depth = &from->seen->inverse_depth, *scaled = &axis->over_depth;
    const double depth = 1 / fabs(linear_at(inverse_depth, at));
    const double distance = depth * vec3_length(pinhole_ray(from->viewer, at.x, at.y));
    const double repeats = 1 + fabs(linear_at(scaled, at)) * depth;
    return FLOAT_ERROR * (2 + axis->per_unit * distance) +
           axis->per_unit * from->seen->position_error + from->seen->noise * (repeats - 1) +
           float_drift(from->viewer) * depth *
               (linear_slope(scaled) + repeats * linear_slope(inverse_depth));
}

static texture_point mapping_doubt(const sampler *from, const projected_mapping *mapping,
                                   screen_point at) {
    return (texture_point){axis_doubt(from, &mapping->u, at), axis_doubt(from, &mapping->v, at)};
}

static double in_texels(texture_point repeats, const pt_texture *level) {
    return larger(repeats.u * level->width, repeats.v * level->height);
}

static screen_point reading_offset(int reading) {
    const int row = reading / 3;
    return (screen_point){reading % 3 - 1, row - 1};
}

static texture_point nudged(texture_point exact, texture_point doubt, int reading) {
    const screen_point offset = reading_offset(reading);
    return (texture_point){exact.u + offset.x * doubt.u, exact.v + offset.y * doubt.v};
}

typedef struct readings {
    texture_point points[SKY_SQUARES * READING_COUNT];
    int count;
    const pt_texture *first_level, *last_level;
} readings;

// Moving the pixel finds the other square at the cube's edges.
static readings sky_readings(const sampler *from, screen_point pixel) {
    readings found = {.first_level = chain_of(from)->levels, .last_level = chain_of(from)->levels};
    const pinhole *viewer = from->viewer;
    const pt_vec3 ray = pinhole_ray(viewer, pixel.x, pixel.y);
    const double drift = float_drift(viewer),
                 doubt = 2 * (FLOAT_ERROR + drift / viewer->focal_length);
    uint32_t squares = 0;
    for (int i = 0; i < READING_COUNT; i++) {
        const screen_point offset = reading_offset(i);
        const int square =
            sky_square(pinhole_ray(viewer, pixel.x + offset.x * drift, pixel.y + offset.y * drift));
        if (squares >> square & 1) continue;
        squares |= 1U << square;
        for (int j = 0; j < READING_COUNT; j++)
            found.points[found.count++] =
                nudged(sky_point(found.first_level, square, ray), (texture_point){doubt, doubt}, j);
    }
    return found;
}

// A corner on the horizon may be taken for one just in front of it.
static double extent_off_horizon(const sampler *from) {
    projection seen = *from->seen;
    seen.inverse_depth.at_origin += float_drift(from->viewer) * linear_slope(&seen.inverse_depth);
    sampler shifted = *from;
    shifted.seen = &seen;
    return block_extent(&shifted);
}

static readings texture_readings(const sampler *from, screen_point pixel) {
    if (kind_of(from) == PT_MATERIAL_SKY) return sky_readings(from, pixel);
    const mip_chain *chain = chain_of(from);
    const projected_mapping *mapping = &from->seen->texture;
    const double extent = block_extent(from);
    double spread = 0;
    for (int i = 0; i < 4 && isfinite(extent); i++)
        spread = larger(spread, 2 * in_texels(mapping_doubt(from, mapping, block_corner(from, i)),
                                              chain->levels));
    const double least = isfinite(extent) ? extent - spread : extent_off_horizon(from) / 2;
    readings found = {.first_level = &chain->levels[level_for(chain, least)],
                      .last_level = &chain->levels[level_for(chain, extent + spread)]};
    const texture_point exact = point_of_pixel(from, pixel),
                        doubt = mapping_doubt(from, mapping, pixel);
    for (int i = 0; i < READING_COUNT; i++) found.points[found.count++] = nudged(exact, doubt, i);
    return found;
}

opacity sample_opacity(const sampler *from, screen_point pixel) {
    const surface *shape = &from->seen->shape;
    if (!shape->has_holes) return shape->material ? OPACITY_SOLID : OPACITY_HOLE;
    const readings texture = texture_readings(from, pixel);
    opacity found = 0;
    for (const pt_texture *level = texture.first_level; level <= texture.last_level; level++)
        for (int i = 0; i < texture.count; i++)
            found |= nearest_texel(level, texture.points[i]) >> 24 < OPAQUE_ALPHA ? OPACITY_HOLE
                                                                                  : OPACITY_SOLID;
    return found;
}

// A filter blends, so whatever lies between the colours of its readings is right too.
typedef struct color_range {
    int low[3], high[3];
} color_range;

static const color_range NO_COLORS = {{256, 256, 256}, {-1, -1, -1}};

static void include_color(color_range *range, expected_color color) {
    for (int i = 0; i < 3; i++) {
        const int channel = (uint8_t)(color >> 8 * i), slack = (int)(color >> 24);
        if (channel - slack < range->low[i]) range->low[i] = channel - slack;
        if (channel + slack > range->high[i]) range->high[i] = channel + slack;
    }
}

static bool range_holds(const color_range *range, uint32_t color) {
    for (int i = 0; i < 3; i++) {
        const int channel = (uint8_t)(color >> 8 * i);
        if (channel < range->low[i] || channel > range->high[i]) return false;
    }
    return true;
}

// Widens the range by a reading of the texture, and returns whether it then holds `color`.
static bool reaches(const sampler *from, screen_point pixel, expected_color base,
                    color_range *range, uint32_t color) {
    if (!uses_light_map(from)) {
        include_color(range, base);
        return range_holds(range, color);
    }
    const projected_mapping *mapping = &from->seen->light_map;
    const texture_point exact = mapped(from->seen, mapping, pixel),
                        doubt = mapping_doubt(from, mapping, pixel);
    for (int i = 0; i < READING_COUNT; i++)
        include_color(range, light_mapped(base, luxel_at(from, nudged(exact, doubt, i))));
    // Near the horizon a light map, which has no mips, changes faster than floats can follow.
    if (!(in_texels(doubt, light_map_of(from)) < 0.25)) {
        include_color(range, light_mapped(base, shade_of(0)));
        include_color(range, light_mapped(base, shade_of(0xffffff)));
    }
    return range_holds(range, color);
}

bool sample_allows_color(const sampler *from, screen_point pixel, uint32_t color) {
    color_range range = NO_COLORS;
    if (color >> 24 != 0xff) return false;
    if (is_uniform(from)) return reaches(from, pixel, uniform_color(from), &range, color);
    const readings texture = texture_readings(from, pixel);
    for (const pt_texture *level = texture.first_level; level <= texture.last_level; level++) {
        for (int i = 0; i < texture.count; i++) {
            if (i % READING_COUNT == 0 || !is_filtered(from)) range = NO_COLORS;
            if (reaches(from, pixel, texture_color(from, level, texture.points[i]), &range, color))
                return true;
        }
    }
    return false;
}
