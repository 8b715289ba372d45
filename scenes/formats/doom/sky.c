#include "scenes/formats/doom/sky.h"

#include "scenes/base/texels.h"
#include "scenes/vector.h"

#include <string.h>

enum {
    SIDE = 256,
    COLUMNS_AROUND = 1024,
    FOCAL_LENGTH = 160, // Rows for each unit of slope.
    ROWS_BELOW_HORIZON = 28,
    FADED_ROWS = 24, // The game cannot look past the texture's edges, but a free camera can.
};

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

wad_name sky_name_for(wad_name map) {
    const doom_map_name name = wad_name_text(map);
    const char *text = name.text;
    char sky[] = "SKY1";
    if (text[0] == 'E' && is_digit(text[1]) && text[2] == 'M') sky[3] = text[1];
    if (strncmp(text, "MAP", 3) == 0 && is_digit(text[3]) && is_digit(text[4]))
        sky[3] = (char)('1' + (strcmp(text, "MAP12") >= 0) + (strcmp(text, "MAP21") >= 0));
    return wad_name_of(sky);
}

typedef struct cylinder {
    const image *texture;
    uint32_t zenith, nadir;
    // The arc tangent of i / SIDE, in columns. One for each texel would be most of a map's load
    // time.
    double columns[SIDE + 1];
} cylinder;

static uint32_t mean_of_row(const image *texture, uint32_t y) {
    uint32_t mean = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        double sum = 0;
        for (uint32_t x = 0; x < texture->width; x++)
            sum += texture->pixels[(size_t)y * texture->width + x] >> shift & 255;
        mean |= (uint32_t)(sum / texture->width) << shift;
    }
    return mean;
}

static uint32_t blend(uint32_t from, uint32_t to, double share) {
    const uint32_t weight = (uint32_t)(share * 256);
    uint32_t mixed = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |=
            ((from >> shift & 255) * (256 - weight) + (to >> shift & 255) * weight) >> 8 << shift;
    return mixed;
}

// From 0 at east to COLUMNS_AROUND, counter-clockwise.
static double column_towards(const cylinder *sky, double x, double y) {
    const bool steep = fabs(y) > fabs(x);
    const double ratio = steep ? fabs(x / y) : fabs(y / x);
    double column = sky->columns[(size_t)(ratio * SIDE + 0.5)];
    if (steep) column = COLUMNS_AROUND / 4.0 - column;
    if (x < 0) column = COLUMNS_AROUND / 2.0 - column;
    return y < 0 ? COLUMNS_AROUND - column : column;
}

static uint32_t color_towards(pt_vec3 direction, const void *context) {
    const cylinder *sky = context;
    const double height = sky->texture->height;
    const double slope = direction.z / sqrt(direction.x * direction.x + direction.y * direction.y);
    const double row = fmax(height - ROWS_BELOW_HORIZON, height / 2) - FOCAL_LENGTH * slope;
    const double beyond = row < 0 ? -row : row - height;
    const uint32_t pole = row < 0 ? sky->zenith : sky->nadir;
    if (beyond >= FADED_ROWS) return pole;

    // Past an edge the texture is mirrored. As in the game, its columns run to the left.
    const double mirrored = fmin(fabs(row), 2 * height - fabs(row));
    const size_t y = (size_t)(mirrored < 0 ? 0 : mirrored < height ? mirrored : height - 1);
    const uint32_t x =
        (uint32_t)column_towards(sky, direction.x, direction.y) % sky->texture->width;
    const uint32_t texel = sky->texture->pixels[y * sky->texture->width + x];
    return beyond > 0 ? blend(texel, pole, beyond / FADED_ROWS) : texel | 0xff000000;
}

image sky_paint(const image *texture) {
    uint32_t haze = 0xff7890b0;
    const image plain = {&haze, 1, 1}, *shown = texture->pixels ? texture : &plain;
    cylinder sky = {shown, mean_of_row(shown, 0), mean_of_row(shown, shown->height - 1), {0}};
    for (int i = 0; i <= SIDE; i++) sky.columns[i] = atan2_degrees(i, SIDE) / 360 * COLUMNS_AROUND;
    return (image){texels_paint_sky(SIDE, color_towards, &sky), SKY_SQUARES * SIDE, SIDE};
}
