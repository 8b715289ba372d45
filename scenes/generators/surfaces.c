#include "scenes/generators/surfaces.h"

#include "scenes/base/random.h"
#include "scenes/base/texels.h"
#include "scenes/vector.h"

#include <stdlib.h>

enum { CLOUD_SIDE = 256, SKY_SIDE = 256 };

struct clouds {
    float values[CLOUD_SIDE][CLOUD_SIDE]; // About -1 to 1. They repeat without a seam.
};

// From -1 to 1.
static double hash(int x, int y) {
    random_source source = {(uint64_t)(uint32_t)x << 32 | (uint32_t)y};
    return random_between(&source, -1, 1);
}

static double ease(double t) { return t * t * (3 - 2 * t); }
static double mix(double a, double b, double share) { return a + (b - a) * share; }
static double unit_clamp(double value) { return value < 0 ? 0 : value > 1 ? 1 : value; }

static double value_noise(int x, int y, int step) {
    const int period = CLOUD_SIDE / step, left = x / step, top = y / step + step * CLOUD_SIDE;
    const int right = (left + 1) % period, bottom = (y / step + 1) % period + step * CLOUD_SIDE;
    const double across = ease((double)(x % step) / step), down = ease((double)(y % step) / step);
    return mix(mix(hash(left, top), hash(right, top), across),
               mix(hash(left, bottom), hash(right, bottom), across), down);
}

clouds *clouds_create(void) {
    clouds *noise = malloc(sizeof *noise);
    if (!noise) return NULL;
    for (int y = 0; y < CLOUD_SIDE; y++)
        for (int x = 0; x < CLOUD_SIDE; x++)
            noise->values[y][x] =
                (float)(0.5 * value_noise(x, y, 64) + 0.35 * value_noise(x, y, 32) +
                        0.25 * value_noise(x, y, 8) + 0.15 * value_noise(x, y, 4));
    return noise;
}

static double cloud(const clouds *noise, int x, int y) {
    return noise->values[(unsigned)y % CLOUD_SIDE][(unsigned)x % CLOUD_SIDE];
}

// Mottled and grainy.
static double rough(const clouds *noise, int x, int y) {
    return cloud(noise, x, y) + 0.4 * hash(x, y);
}

static uint32_t shade(uint32_t color, double factor) {
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)(255 * unit_clamp((color >> shift & 255) * factor / 255)) << shift;
    return result;
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)mix(from >> shift & 255, to >> shift & 255, unit_clamp(share)) << shift;
    return result;
}

// A texel's place in a bond of blocks.
typedef struct block {
    int margin;   // Texels to the nearest joint.
    double bevel; // Brighter along the top and left, darker along the other two edges.
    double tone;  // From -1 to 1, for the whole block.
    int column, row;
} block;

static block block_at(int x, int y, int width, int height, int stagger) {
    const int row = y / height, shifted = (x + row * stagger) % CLOUD_SIDE;
    const int left = shifted % width, top = y % height;
    const int lit = left < top ? left : top;
    const int dark = width - 1 - left < height - 1 - top ? width - 1 - left : height - 1 - top;
    return (block){.margin = lit < dark ? lit : dark,
                   .bevel = dark < 3 ? 0.8 : (lit < 3 ? 1.12 : 1),
                   .tone = hash(shifted / width, row),
                   .column = shifted / width,
                   .row = row};
}

// The grain runs along x.
static uint32_t wood(const clouds *noise, int x, int y, uint32_t color, double factor) {
    return shade(color, factor * (1 + 0.2 * cloud(noise, x, y * 12) + 0.03 * hash(x, y)));
}

static uint32_t brick(const clouds *noise, int x, int y) {
    const block b = block_at(x, y, 32, 16, 16);
    if (b.margin < 1) return shade(0xb8ae9c, 0.9 + 0.15 * rough(noise, x, y));
    const uint32_t clay = blend(0x9c4a34, 0xbe7450, 0.5 + 0.5 * b.tone);
    return shade(clay, b.bevel * (1 + 0.16 * rough(noise, x, y)));
}

static uint32_t masonry(const clouds *noise, int x, int y, block b, uint32_t color) {
    const double grain = rough(noise, x + 70 * b.row, y + 90 * b.column);
    return shade(color, b.margin < 1 ? 0.5 : b.bevel * (1 + 0.1 * b.tone + 0.13 * grain));
}

static uint32_t ashlar(const clouds *noise, int x, int y) {
    return masonry(noise, x, y, block_at(x, y, 128, 64, 64), 0xc9bb9c);
}

static uint32_t flagstones(const clouds *noise, int x, int y) {
    return masonry(noise, x, y, block_at(x, y, 64, 64, 32), 0x8c8f92);
}

static uint32_t tiles(const clouds *noise, int x, int y) {
    const block b = block_at(x, y, 64, 64, 0);
    return masonry(noise, x, y, b, (b.column + b.row) % 2 ? 0xdcd6c8 : 0x46605c);
}

static uint32_t planks(const clouds *noise, int x, int y) {
    const block b = block_at(x, y, 256, 16, 96);
    return wood(noise, x, y, 0xb08450, b.margin < 1 ? 0.62 : 1 + 0.14 * b.tone);
}

static uint32_t grass(const clouds *noise, int x, int y) {
    return shade(blend(0x4c7a34, 0x7c9a44, 0.5 + 0.6 * cloud(noise, x, y)), 1 + 0.2 * hash(x, y));
}

static uint32_t plaster(const clouds *noise, int x, int y, uint32_t color) {
    return shade(color, 1 + 0.06 * rough(noise, x, y));
}

static uint32_t panelling(const clouds *noise, int x, int y, int width, int height,
                          uint32_t color) {
    const int margin = block_at(x, y, width, height, 0).margin;
    return wood(noise, y, x, color, margin < 10 ? 1 : (margin < 13 ? 0.6 : 0.86));
}

static uint32_t wainscot(const clouds *noise, int x, int y) {
    if (y >= 384) return panelling(noise, x, y, 64, 128, 0x8a5c38);
    return y >= 376 ? wood(noise, x, y, 0x5c3a22, 1) : plaster(noise, x, y, 0xe8dcc0);
}

static uint32_t wallpaper(const clouds *noise, int x, int y) {
    if (y >= 488 || (y >= 150 && y < 158)) return plaster(noise, x, y, 0xe6e2d8);
    const bool diamond = abs(x % 32 - 16) + abs((y + x / 32 * 24) % 48 - 24) / 2 < 6;
    return plaster(noise, x, y, diamond ? 0xc8c49a : (x / 32 % 2 ? 0x64908c : 0x588480));
}

static uint32_t windows(const clouds *noise, int x, int y) {
    const int across = abs(x - 256), down = abs(y - 224);
    if (across > 96 || down > 136) return wainscot(noise, x, y);
    if (across > 84 || down > 124) return wood(noise, y, x, 0x6a4428, 1);
    if (across < 4 || abs(down - 42) < 3) return shade(0xf0ece4, 1);
    return blend(0x78a8e0, 0xf4f8ff, (y - 100) / 330.0 + 0.5 * cloud(noise, x, 2 * y));
}

static uint32_t coffers(const clouds *noise, int x, int y) {
    const block b = block_at(x, y, 128, 128, 0);
    if (b.column == 0 && b.row == 0 && b.margin > 34) return shade(0xfffae0, 1.3);
    return shade(plaster(noise, x, y, 0xdcd8d0), b.margin < 12 ? 1 : (b.margin < 18 ? 0.68 : 0.86));
}

static uint32_t beams(const clouds *noise, int x, int y) {
    const int offset = y % 128;
    if (offset < 28) return wood(noise, x, y, 0x6a4628, offset < 4 || offset > 23 ? 0.7 : 1);
    return shade(plaster(noise, x, y, 0xe0d8c4), offset < 36 || offset > 119 ? 0.82 : 1);
}

static uint32_t metal(const clouds *noise, int x, int y) {
    const block b = block_at(x, y, 128, 128, 0);
    const bool rivet = b.margin >= 6 && b.margin < 10 && (x + 10) % 16 < 4 && (y + 10) % 16 < 4;
    const uint32_t steel = blend(0x7c8c9c, 0x9c6c44, 1.5 * cloud(noise, x, y) - 0.3);
    return rivet ? shade(steel, 1.4) : masonry(noise, x, y, b, steel);
}

// Hexagons are the cells around the points of two interleaved grids.
static uint32_t wax(const clouds *noise, int x, int y) {
    double rim = 2;
    for (int grid = 0; grid < 2; grid++) {
        const double across = abs((x + 32 * grid) % 64 - 32) / 32.0;
        const double down = abs((y + 64 * grid) % 128 - 64) / 64.0;
        rim = fmin(rim, fmax(across, 0.5 * across + 1.5 * down));
    }
    const uint32_t color = rim > 0.88 ? 0xf4d488 : blend(0xe8a830, 0xa86414, rim * rim);
    return plaster(noise, x, y, color);
}

static uint32_t crate(const clouds *noise, int x, int y) {
    const int margin = block_at(x, y, 128, 128, 0).margin, brace = abs(x - y);
    if (margin < 14 || brace < 10) return wood(noise, x, y, 0xc89c60, margin < 2 ? 0.7 : 1);
    return wood(noise, y, x, 0xa87c48, margin < 16 || brace < 13 || x % 20 == 0 ? 0.6 : 0.95);
}

static uint32_t door(const clouds *noise, int x, int y) {
    if (abs(abs(x - 128) - 12) < 4 && abs(y - 160) < 10) return shade(0xe8c860, 1);
    return abs(x - 128) < 2 ? shade(0x20140c, 1) : panelling(noise, x, y, 64, 128, 0x94382c);
}

static uint32_t cloth(const clouds *noise, int x, int y) {
    const uint32_t dyes[] = {0xd04038, 0xf0c840, 0x3870c0, 0x48a060};
    return plaster(noise, x, y, y / 8 % 4 == 1 ? 0xf4f0e8 : dyes[x / 32]);
}

static uint32_t grate(const clouds *noise, int x, int y) {
    const bool frame = block_at(x, y, 256, 256, 0).margin < 6;
    const int bar = (x + 3) % 32;
    if (!frame && bar >= 6 && (y + 2) % 64 >= 5) return 0;
    return shade(0x484c54, (bar < 2 ? 1.5 : 1) + 0.3 * rough(noise, x, y));
}

static uint32_t fence(const clouds *noise, int x, int y) {
    const int across = abs(x % 32 - 16);
    if (across < 9 && y > 4 + 2 * across) return wood(noise, y, x, 0xe0dcd0, across > 6 ? 0.8 : 1);
    return abs(y - 44) < 6 || abs(y - 100) < 6 ? wood(noise, x, y, 0xa8a498, 1) : 0;
}

static uint32_t shrub(const clouds *noise, int x, int y) {
    const double across = (x - 64) / 54.0, down = (y - 88) / 78.0;
    const double leaves = cloud(noise, 5 * x, 5 * y);
    if (across * across + down * down + 0.45 * leaves < 0.9 && leaves < 0.55)
        return shade(0x4c8838, 0.95 - 0.6 * leaves - 0.25 * down + 0.15 * hash(x, y));
    if (y > 200 && abs(x - 64) < 32 - (y - 200) / 6)
        return shade(0xb4643c, (y < 210 ? 1.1 : 0.9) - 0.4 * across);
    return y > 120 && y <= 200 && abs(x - 64) < 4 ? wood(noise, y, x, 0x54381c, 1) : 0;
}

static uint32_t lamp(const clouds *noise, int x, int y) {
    const int across = abs(x - 32);
    if (y >= 16 && y < 52 && across > 1 && across < 18 - y / 6) return shade(0xffe8a0, 1.1);
    const int iron = y < 16 ? 2 + y * 5 / 4 : (y < 56 ? 21 - y / 6 : (y < 232 ? 3 : (y - 224) / 2));
    return across < iron ? shade(0x30343c, 1 + 0.3 * rough(noise, x, y)) : 0;
}

static double smooth_cloud(const clouds *noise, double x, double y) {
    const int left = (int)floor(x), top = (int)floor(y);
    return mix(mix(cloud(noise, left, top), cloud(noise, left + 1, top), x - left),
               mix(cloud(noise, left, top + 1), cloud(noise, left + 1, top + 1), x - left),
               y - top);
}

static uint32_t daylight(pt_vec3 direction, const void *noise) {
    const pt_vec3 d = vec3_normalize(direction);
    const double height = fabs(d.z), reach = 110 / (height + 0.25);
    const double from_sun = vec3_distance(d, vec3_normalize((pt_vec3){0.7, 0.4, 0.6}));
    const uint32_t air = blend(0xc4dcf0, 0x3468c0, sqrt(height));
    const double cover = 1.8 * smooth_cloud(noise, d.x * reach, d.y * reach) - 0.05;
    return blend(blend(air, 0xf8f8fc, cover), 0xfffce0, 0.004 / (from_sun * from_sun + 1e-6));
}

typedef struct recipe {
    surface_info info;
    uint32_t (*paint)(const clouds *noise, int x, int y);
} recipe;

static const recipe recipes[SURFACE_COUNT] = {
    [SURFACE_BRICK] = {{"brick", PT_MATERIAL_TEXTURE, 256, 256}, brick},
    [SURFACE_ASHLAR] = {{"ashlar", PT_MATERIAL_TEXTURE, 256, 256}, ashlar},
    [SURFACE_WAINSCOT] = {{"wainscot", PT_MATERIAL_TEXTURE, 256, 512}, wainscot},
    [SURFACE_WALLPAPER] = {{"wallpaper", PT_MATERIAL_TEXTURE, 256, 512}, wallpaper},
    [SURFACE_WINDOWS] = {{"windows", PT_MATERIAL_TEXTURE, 512, 512}, windows},
    [SURFACE_PLANKS] = {{"planks", PT_MATERIAL_TEXTURE, 256, 256}, planks},
    [SURFACE_TILES] = {{"tiles", PT_MATERIAL_TEXTURE, 256, 256}, tiles},
    [SURFACE_FLAGSTONES] = {{"flagstones", PT_MATERIAL_TEXTURE, 256, 256}, flagstones},
    [SURFACE_GRASS] = {{"grass", PT_MATERIAL_TEXTURE, 256, 256}, grass},
    [SURFACE_COFFERS] = {{"coffers", PT_MATERIAL_TEXTURE, 256, 256}, coffers},
    [SURFACE_BEAMS] = {{"beams", PT_MATERIAL_TEXTURE, 256, 256}, beams},
    [SURFACE_METAL] = {{"metal", PT_MATERIAL_TEXTURE, 256, 256}, metal},
    [SURFACE_WAX] = {{"wax", PT_MATERIAL_TEXTURE, 256, 256}, wax},
    [SURFACE_CRATE] = {{"crate", PT_MATERIAL_TEXTURE, 128, 128}, crate},
    [SURFACE_DOOR] = {{"door", PT_MATERIAL_TEXTURE, 256, 256}, door},
    [SURFACE_CLOTH] = {{"cloth", PT_MATERIAL_TEXTURE, 128, 128}, cloth},
    [SURFACE_GRATE] = {{"grate", PT_MATERIAL_MASKED, 256, 256}, grate},
    [SURFACE_FENCE] = {{"fence", PT_MATERIAL_MASKED, 256, 128}, fence},
    [SURFACE_SHRUB] = {{"shrub", PT_MATERIAL_MASKED, 128, 256}, shrub},
    [SURFACE_LAMP] = {{"lamp", PT_MATERIAL_MASKED, 64, 256}, lamp},
    [SURFACE_SKY] = {{"sky", PT_MATERIAL_SKY, (SKY_SQUARES * SKY_SIDE), SKY_SIDE}, NULL},
};

const surface_info *surface_describe(surface which) { return &recipes[which].info; }

uint32_t *surface_paint(surface which, const clouds *noise) {
    const surface_info *info = surface_describe(which);
    if (info->kind == PT_MATERIAL_SKY) return texels_paint_sky(SKY_SIDE, daylight, noise);
    uint32_t *texels = malloc(sizeof *texels * info->width * info->height);
    if (!texels) return NULL;
    for (uint32_t y = 0; y < info->height; y++)
        for (uint32_t x = 0; x < info->width; x++)
            texels[y * info->width + x] = recipes[which].paint(noise, (int)x, (int)y);
    if (info->kind != PT_MATERIAL_MASKED || texels_bleed(texels, info->width, info->height))
        return texels;
    free(texels);
    return NULL;
}
