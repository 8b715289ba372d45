#include "bench/cli/floor_plan.h"

#include "scenes/base/random.h"
#include "scenes/geometry/polygon.h"
#include "scenes/vector.h"

#define PAPER UINT32_C(0xffffffff)
#define WALL_INK UINT32_C(0xff181818)
#define DETAIL_INK UINT32_C(0xff707070)
#define PORTAL_INK UINT32_C(0xffe03020)
#define CAMERA_INK UINT32_C(0xff1858d8)

// Of a soup, not of the far box around it.
static bounding_box bounds_of(const scene *source) {
    if (source->soup.count) return (bounding_box){source->soup.low, source->soup.high};
    bounding_box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < source->desc.cell_count; i++) {
        const pt_range faces = source->desc.cells[i].faces;
        for (const pt_polygon *face = source->desc.polygons + faces.first;
             face < source->desc.polygons + faces.first + faces.count; face++) {
            const bounding_box own =
                polygon_bounds((convex_polygon){face->points, face->point_count});
            all = (bounding_box){vec3_min(all.low, own.low), vec3_max(all.high, own.high)};
        }
    }
    return all;
}

// ---- Finding the floors ----

enum { HEIGHT_BINS = 1024 };

static void add_level_area(const pt_polygon *polygons, uint32_t count, const bounding_box *bounds,
                           double *areas) {
    for (uint32_t i = 0; i < count; i++) {
        const pt_polygon *polygon = &polygons[i];
        const pt_vec3 area = polygon_area_vector(polygon->points, polygon->point_count);
        if (polygon->kind != PT_WALL || fabs(area.z) < 0.99 * vec3_length(area)) continue;
        const double share =
            (polygon->points[0].z - bounds->low.z) / (bounds->high.z - bounds->low.z);
        areas[(int)fmin(fmax(share * HEIGHT_BINS, 0), HEIGHT_BINS - 1)] += fabs(area.z);
    }
}

floor_heights floor_plan_find_floors(const scene *source) {
    const bounding_box bounds = bounds_of(source);
    double areas[HEIGHT_BINS] = {0}, largest = 0;
    add_level_area(source->soup.polygons, source->soup.count, &bounds, areas);
    for (uint32_t i = 0; i < source->desc.cell_count && !source->soup.count; i++) {
        const pt_range faces = source->desc.cells[i].faces;
        add_level_area(source->desc.polygons + faces.first, faces.count, &bounds, areas);
    }
    for (int bin = 0; bin < HEIGHT_BINS; bin++) largest = fmax(largest, areas[bin]);

    int levels[HEIGHT_BINS + 2], count = 0, tallest = 0;
    for (int bin = 0; bin < HEIGHT_BINS; bin++)
        if (areas[bin] > largest / 4) levels[count++] = bin;
    // Without both a floor and a ceiling, the model's own bottom and top stand in for them.
    if (count == 0 || levels[count - 1] - levels[0] < HEIGHT_BINS / 8) {
        levels[0] = count && levels[0] < HEIGHT_BINS / 2 ? levels[0] : 0;
        levels[1] = HEIGHT_BINS;
        count = 2;
    }
    for (int i = 1; i < count; i++)
        if (levels[i] - levels[i - 1] > tallest) tallest = levels[i] - levels[i - 1];
    // The top floor may have a pitched roof, or none.
    if (3 * (HEIGHT_BINS - levels[count - 1]) >= 2 * tallest) {
        levels[count] = (int)fmin(levels[count - 1] + tallest, HEIGHT_BINS);
        count++;
    }

    floor_heights floors = {0};
    for (int i = 1; i < count && floors.count < FLOOR_PLAN_MAX_FLOORS; i++) {
        const int gap = levels[i] - levels[i - 1];
        // Through doors and windows, and at no round share, where a level face is likely.
        const double bin = levels[i - 1] + 0.5 + 0.4567 * gap;
        if (3 * gap >= tallest)
            floors.items[floors.count++] =
                bounds.low.z + (bounds.high.z - bounds.low.z) * bin / HEIGHT_BINS;
    }
    return floors;
}

// ---- Drawing one section ----

typedef struct point {
    double at[2]; // In pixels of the panel.
} point;

typedef struct panel {
    uint32_t *pixels;
    size_t stride;
    int size[2];
    double height;     // Of the section.
    pt_vec3 middle;    // What the panel's centre shows.
    double scale, pen; // Pixels to a unit, and the width of a thin line.
} panel;

static point project(const panel *view, pt_vec3 position) {
    return (point){{view->size[0] / 2.0 + (position.x - view->middle.x) * view->scale,
                    view->size[1] / 2.0 - (position.y - view->middle.y) * view->scale}};
}

// False if the polygon does not cross the section.
static bool slice(const panel *view, const pt_polygon *polygon, point ends[2]) {
    int found = 0;
    for (uint32_t i = 0; i < polygon->point_count && found < 2; i++) {
        const pt_vec3 a = polygon->points[i], b = polygon->points[(i + 1) % polygon->point_count];
        if ((a.z <= view->height) != (b.z <= view->height))
            ends[found++] = project(view, vec3_lerp(a, b, (view->height - a.z) / (b.z - a.z)));
    }
    return found == 2;
}

static int clamp_to(double value, int size) { return (int)fmin(fmax(value, 0), size); }

static void blend(uint32_t *pixel, uint32_t ink, double coverage) {
    uint32_t mixed = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8) {
        const double under = *pixel >> shift & 255, over = ink >> shift & 255;
        mixed |= (uint32_t)(under + (over - under) * coverage + 0.5) << shift;
    }
    *pixel = mixed;
}

static double overlap(int pixel, double from, double to) {
    return fmax(fmin(pixel + 1, to) - fmax(pixel, from), 0);
}

static void draw_line(const panel *view, const point ends[2], double width, uint32_t ink) {
    const double *a = ends[0].at, *b = ends[1].at;
    const int along = fabs(b[1] - a[1]) > fabs(b[0] - a[0]), across = !along;
    const double slope = a[along] == b[along] ? 0 : (b[across] - a[across]) / (b[along] - a[along]);
    const double first = fmin(a[along], b[along]) - width / 2,
                 last = fmax(a[along], b[along]) + width / 2;
    const double half = width / 2 * sqrt(1 + slope * slope);
    int at[2];
    for (at[along] = clamp_to(first, view->size[along]);
         at[along] < clamp_to(last + 1, view->size[along]); at[along]++) {
        const double centre = a[across] + slope * (at[along] + 0.5 - a[along]);
        const int end = clamp_to(centre + half + 1, view->size[across]);
        for (at[across] = clamp_to(centre - half, view->size[across]); at[across] < end;
             at[across]++)
            blend(view->pixels + (size_t)at[1] * view->stride + (size_t)at[0], ink,
                  overlap(at[along], first, last) *
                      overlap(at[across], centre - half, centre + half));
    }
}

// A cell is convex, so each row of it runs from its leftmost border to its rightmost.
static void fill_cell(const panel *view, const pt_polygon *faces, uint32_t count, uint32_t color) {
    double top = INFINITY, bottom = -INFINITY;
    point ends[2];
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 2 && slice(view, &faces[i], ends); k++) {
            top = fmin(top, ends[k].at[1]);
            bottom = fmax(bottom, ends[k].at[1]);
        }
    for (int y = clamp_to(top, view->size[1]); y < clamp_to(bottom + 1, view->size[1]); y++) {
        double left = INFINITY, right = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            const double *a = ends[0].at, *b = ends[1].at;
            if (!slice(view, &faces[i], ends) || (a[1] <= y + 0.5) == (b[1] <= y + 0.5)) continue;
            const double x = a[0] + (b[0] - a[0]) * (y + 0.5 - a[1]) / (b[1] - a[1]);
            left = fmin(left, x);
            right = fmax(right, x);
        }
        for (int x = clamp_to(left + 0.5, view->size[0]); x < clamp_to(right + 0.5, view->size[0]);
             x++)
            view->pixels[(size_t)y * view->stride + (size_t)x] = color;
    }
}

typedef enum layer { LAYER_CELLS, LAYER_DETAILS, LAYER_PORTALS, LAYER_WALLS, LAYER_COUNT } layer;

static void draw_layer_of_cell(const panel *view, const pt_world_desc *desc, uint32_t cell,
                               layer drawn) {
    static const uint32_t inks[] = {
        [LAYER_DETAILS] = DETAIL_INK, [LAYER_PORTALS] = PORTAL_INK, [LAYER_WALLS] = WALL_INK};
    const pt_range run =
        drawn == LAYER_DETAILS ? desc->cells[cell].details : desc->cells[cell].faces;
    const pt_polygon *polygons = desc->polygons + run.first;
    if (drawn == LAYER_CELLS) {
        fill_cell(view, polygons, run.count,
                  0xffc8c8c8 + ((uint32_t)random_mix(cell + 1) & 0x373737));
        return;
    }
    for (const pt_polygon *polygon = polygons; polygon < polygons + run.count; polygon++) {
        point ends[2];
        if (polygon_has_target(polygon->kind) == (drawn == LAYER_PORTALS) &&
            slice(view, polygon, ends))
            draw_line(view, ends, view->pen * (drawn == LAYER_WALLS ? 2 : 1), inks[drawn]);
    }
}

// ---- The whole picture ----

#define MODEL_SHARE 0.92 // Of its panel; the rest is a margin.

static uint32_t nearest_floor(const floor_heights *floors, double height) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < floors->count; i++)
        if (fabs(floors->items[i] - height) < fabs(floors->items[best] - height)) best = i;
    return best;
}

// Sizes the panel so that the sections are as large as they can be. Returns how many are in a row.
static uint32_t lay_out(pt_size frame, uint32_t count, pt_vec3 extent, panel *out) {
    uint32_t best = 1;
    for (uint32_t columns = 1; columns <= count; columns++) {
        const uint32_t width = frame.width / columns,
                       height = frame.height / ((count + columns - 1) / columns);
        const double scale = MODEL_SHARE * fmin(width / extent.x, height / extent.y);
        if (columns > 1 && scale <= out->scale) continue;
        *out = (panel){.size = {(int)width, (int)height}, .scale = scale};
        best = columns;
    }
    return best;
}

void floor_plan_draw(const scene *source, const floor_heights *floors, const pt_target *target) {
    const bounding_box bounds = bounds_of(source);
    const pt_vec3 extent = vec3_sub(bounds.high, bounds.low);
    const floor_heights all = floor_plan_find_floors(source); // Each camera belongs to one.
    panel view = {0};
    const uint32_t columns = lay_out(target->size, floors->count, extent, &view);
    view.stride = target->stride;
    view.middle = vec3_lerp(bounds.low, bounds.high, 0.5);
    view.pen = fmax(1, fmin(view.size[0], view.size[1]) / 720);
    for (size_t y = 0; y < target->size.height; y++)
        for (size_t x = 0; x < target->size.width; x++) target->pixels[y * view.stride + x] = PAPER;

    const int pitch[2] = {view.size[0], view.size[1]}, gutter = floors->count > 1 ? 8 : 0;
    const double margin = (1 / MODEL_SHARE - 1) * fmax(extent.x, extent.y);
    view.size[0] =
        clamp_to(fmin((extent.x + margin) * view.scale + 0.5, pitch[0] - gutter), pitch[0]);
    view.size[1] =
        clamp_to(fmin((extent.y + margin) * view.scale + 0.5, pitch[1] - gutter), pitch[1]);
    for (uint32_t floor = 0; floor < floors->count; floor++) {
        const int left = (int)(floor % columns) * pitch[0] + (pitch[0] - view.size[0]) / 2;
        const int top = (int)(floor / columns) * pitch[1] + (pitch[1] - view.size[1]) / 2;
        view.pixels = target->pixels + (size_t)top * view.stride + left;
        view.height = floors->items[floor];
        for (layer drawn = LAYER_CELLS; drawn < LAYER_COUNT; drawn++)
            for (uint32_t cell = 0; cell < source->desc.cell_count; cell++)
                draw_layer_of_cell(&view, &source->desc, cell, drawn);
        for (uint32_t i = 0; i < source->frame_count; i++) {
            const pt_vec3 eye = source->frames[i].camera.position;
            if (nearest_floor(&all, eye.z) == nearest_floor(&all, view.height))
                draw_line(&view, (point[]){project(&view, eye), project(&view, eye)}, 3 * view.pen,
                          CAMERA_INK);
        }
    }
}
