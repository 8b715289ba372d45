// libportaltile: a multithreaded, tile-based software portal renderer.
//
// Describe a world, compile it with pt_world_create, and draw it with pt_render. The library reads
// no files, prints nothing and has no global state. Zeroed options select the defaults.
// Space is right-handed with Z up, and angles are in degrees. Colours are 0xAARRGGBB.
#ifndef PORTALTILE_H
#define PORTALTILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// ---- Errors and limits ----

typedef enum pt_status {
    PT_OK,
    PT_BAD_ARGUMENT,
    PT_UNSUPPORTED_ISA,
    PT_NO_MEMORY,
    PT_SYSTEM_ERROR,
} pt_status;

// One line that says what to change. Every function accepts NULL in its place.
typedef struct pt_error {
    char message[512];
} pt_error;

enum {
    PT_MAX_POLYGONS = 1 << 25, // Sprites included.
    PT_MAX_FACES_PER_CELL = 4096,
    PT_MAX_POINTS_PER_POLYGON = 1024,
    PT_MAX_TEXTURE_SIDE = 8192,
    PT_MAX_FRAME_SIDE = 16384,
    PT_TILE_STEP = 16,                     // A tile's sides are multiples of this.
    PT_MAX_TILE_WIDTH = PT_MAX_FRAME_SIDE, // A tile may be larger than its frame.
    PT_MAX_TILE_HEIGHT = PT_MAX_FRAME_SIDE,
    PT_MAX_THREADS = 1024,
    PT_DEFAULT_DEPTH = 4096,
    PT_MAX_DEPTH = 8192,
    PT_DEFAULT_BOUNCES = 8,
    PT_MAX_BOUNCES = 256,
};
#define PT_MAX_COORDINATE 1e12

// ---- Describing a world ----

typedef struct pt_vec3 {
    double x, y, z;
} pt_vec3;

// Row i gives coordinate i of the result: rows[i][0..2] . point + rows[i][3].
typedef struct pt_transform {
    double rows[3][4];
} pt_transform;

// Maps a point to texture repeats: u = u[0..2] . point + u[3]. v = 0 is the image's top.
typedef struct pt_mapping {
    double u[4], v[4];
} pt_mapping;

typedef struct pt_texture {
    const uint32_t *texels; // Top row first, no padding.
    uint32_t width, height;
} pt_texture;

typedef enum pt_material_kind {
    PT_MATERIAL_COLOR,
    PT_MATERIAL_TEXTURE, // Repeats. Alpha is ignored.
    PT_MATERIAL_MASKED,  // Has holes where alpha is under 128. A wall shows it without holes.
    // For walls: a cube at infinity, unlit. The texture is six squares side by side, as a camera
    // sees them at yaw 0, 90, 180 and 270, then at yaw 0 with pitch 90 and -90.
    PT_MATERIAL_SKY,
} pt_material_kind;

typedef struct pt_material {
    const char *name; // Optional, as all names are.
    pt_material_kind kind;
    uint32_t color;   // For PT_MATERIAL_COLOR.
    uint32_t texture; // For the other kinds.
} pt_material;

// Multiplies a surface by texel / 128, always bilinear and without mip maps.
typedef struct pt_light_map {
    uint32_t texture;
    pt_mapping mapping;
} pt_light_map;

typedef enum pt_polygon_kind {
    PT_WALL,   // Also the kind of every detail and of an object's polygons.
    PT_PORTAL, // Opens into `target`.
    PT_GRATE,  // A portal that also shows its masked material.
    PT_DOOR,   // A portal while `door` is open, otherwise a wall.
    PT_MIRROR,
} pt_polygon_kind;

// Flat and convex, wound either way.
typedef struct pt_polygon {
    const pt_vec3 *points;
    // NULL: one repeat per unit along the normal's largest axis (X, then Y, wins a tie). For X,
    // (u, v) is (y, -z); for Y it is (x, -z); for Z it is (x, -y).
    const pt_mapping *mapping;
    const pt_light_map *light_map; // Optional.
    // Optional, on any portal: a rigid motion into the target's space. The opening must land in
    // the target cell, which needs no opening of its own.
    const pt_transform *teleport;
    uint32_t point_count;
    pt_polygon_kind kind;
    uint32_t material;
    uint32_t target;
    uint32_t door;
    float light; // 0 to 1; scales the colour.
    // A detail that is seen only from where its points run counter-clockwise. On a portal: the
    // target need not open back, as behind a wall that has only one side.
    bool one_sided;
} pt_polygon;

// A run of pt_world_desc.polygons. No polygon is in two runs.
typedef struct pt_range {
    uint32_t first, count;
} pt_range;

// Convex, and closed by its faces. Both cells list the opening between them.
typedef struct pt_cell {
    const char *name;
    pt_range faces;
    pt_range details; // Loose polygons. They may reach into other cells.
} pt_cell;

typedef struct pt_door {
    const char *name;
    bool open;
} pt_door;

// A mesh whose points and mappings are in its own space.
typedef struct pt_object {
    const char *name;
    pt_range polygons;
    pt_transform
        placement; // Any invertible affine map. A mirroring one keeps each polygon's front.
} pt_object;

// An upright rectangle that shows its material once and turns about Z to stand square to the
// camera's yaw, as that direction leaves each mirror and teleport.
typedef struct pt_sprite {
    pt_vec3 position; // The middle of its bottom edge.
    double width, height;
    uint32_t material;
    float light;
} pt_sprite;

typedef struct pt_world_desc {
    const pt_cell *cells;
    const pt_polygon *polygons;
    const pt_material *materials;
    const pt_texture *textures;
    const pt_door *doors;
    const pt_object *objects;
    const pt_sprite *sprites;
    uint32_t cell_count, polygon_count, material_count, texture_count;
    uint32_t door_count, object_count, sprite_count;
    // A detail that lies on a wall hides it. With this, neither is favoured in depth tests.
    bool no_detail_bias;
} pt_world_desc;

// ---- Worlds ----

// Any number of renderers may draw one world at once. Change it only between frames.
typedef struct pt_world pt_world;

// Checks and copies the description. The caller owns *out, which is NULL on failure.
pt_status pt_world_create(const pt_world_desc *desc, pt_world **out, pt_error *err);
void pt_world_destroy(pt_world *world); // Accepts NULL.

pt_status pt_world_set_door(pt_world *world, uint32_t door, bool open, pt_error *err);
pt_status pt_world_place_object(pt_world *world, uint32_t object, const pt_transform *placement,
                                pt_error *err);
pt_status pt_world_move_sprite(pt_world *world, uint32_t sprite, pt_vec3 position, pt_error *err);

// All start shown. What is hidden is neither drawn nor hit by rays, but can still be moved.
pt_status pt_world_show_object(pt_world *world, uint32_t object, bool shown, pt_error *err);
pt_status pt_world_show_sprite(pt_world *world, uint32_t sprite, bool shown, pt_error *err);

// Copies a new image of the same size into a texture or a light map.
pt_status pt_world_set_texels(pt_world *world, uint32_t texture, const pt_texture *image,
                              pt_error *err);

typedef struct pt_location {
    uint32_t cell;
    // Where a camera at the point draws from. A point on a face would see nothing through it, so
    // it moves a billionth of the way to the middle of its cell. One that rounding has left just
    // outside moves in. Any other stays where it is.
    pt_vec3 eye;
} pt_location;

// False if the point is in no cell.
bool pt_world_locate(const pt_world *world, pt_vec3 point, pt_location *out);

typedef struct pt_exit {
    uint32_t polygon; // The face, as an index into pt_world_desc.polygons.
    double distance;  // In lengths of the direction. Negative if the origin is already past it.
    pt_vec3 normal;   // Of unit length, into the cell.
    bool is_open;     // A portal, a grate, a mirror, or a door that is open now.
} pt_exit;

// Where a line that passes through a cell leaves it: one step of pt_world_cast_ray, without
// details, objects and sprites. On the edge between a wall and an opening, the opening wins. False
// if there is no such cell, or the direction is zero or not finite.
bool pt_world_find_exit(const pt_world *world, uint32_t cell, pt_vec3 origin, pt_vec3 direction,
                        pt_exit *out);

// ---- Renderers ----

// Owns the threads and their scratch memory. Used by one calling thread at a time, which works as
// the first of them and needs 128 KiB of stack, plus 768 bytes for each portal in a line of sight.
typedef struct pt_renderer pt_renderer;

typedef enum pt_binding { PT_BIND_CORES, PT_BIND_HARDWARE_THREADS, PT_BIND_NONE } pt_binding;

// A host's own threads. It calls job(context, i) once for each i under `count`, on any threads and
// in any order, and returns when all have returned. No job waits for another, so one thread may run
// them all. Each needs as much stack as the calling thread.
typedef void pt_job(void *context, uint32_t index);
typedef void pt_parallel_for(void *host, uint32_t count, pt_job *job, void *context);

typedef struct pt_options {
    uint32_t thread_count; // 0: one per core, or per hardware thread if bound to those.
    pt_binding binding;
    // Optional. The renderer then starts and binds no threads, and hands this thread_count jobs.
    pt_parallel_for *parallel_for;
    void *host;
} pt_options;

// The caller owns *out, which is NULL on failure. `options` may be NULL.
pt_status pt_renderer_create(const pt_options *options, pt_renderer **out, pt_error *err);
void pt_renderer_destroy(pt_renderer *renderer); // Joins the workers. Accepts NULL.

// Workers spin for a moment after a frame. This sends them to sleep now, until the next one.
void pt_renderer_rest(pt_renderer *renderer);

// What this process may use, and what the renderer got.
typedef struct pt_topology {
    uint32_t packages, cores, hardware_threads, core_kinds;
    uint64_t l1_bytes, l2_bytes, l3_bytes; // Of one cache; 0 if unknown.
    uint32_t thread_count;
    const uint32_t *worker_cpus; // Each thread's first CPU, as the system numbers them.
    pt_binding binding;          // PT_BIND_NONE also when there are more threads than places.
    bool binding_refused;
} pt_topology;

pt_topology pt_renderer_topology(const pt_renderer *renderer);

// ---- Traversal variants and instruction sets ----

typedef enum pt_draw {
    PT_DRAW_CLIPPED, // A polygon is cut to the frustum that it was reached through.
    PT_DRAW_WHOLE,   // A polygon is drawn over the whole tile, with a depth test.
} pt_draw;

typedef struct pt_variant {
    const char *name, *summary;
    bool draws_clipped, draws_whole;
} pt_variant;

uint32_t pt_variant_count(void);
const pt_variant *pt_variant_at(uint32_t index);     // NULL past the end.
const pt_variant *pt_variant_find(const char *name); // NULL if there is none.

// `report` is called on the first worker, with `done` rising from 0 to 1. Any status but PT_OK
// stops the work, and is passed on to the caller.
typedef struct pt_preparation_progress {
    pt_status (*report)(void *context, double done, pt_error *err);
    void *context;
} pt_preparation_progress;

typedef struct pt_preparation_cost {
    double seconds;
    uint64_t bytes; // Kept until the world is destroyed.
} pt_preparation_cost;

// Some variants, such as "pvs", compute data for a world, which may take seconds. The first frame
// that needs the data does that, unless this call has. *cost is what it took, whenever that was;
// zero for other variants. `progress` and `cost` may be NULL.
pt_status pt_prepare_variant(pt_renderer *renderer, const pt_world *world,
                             const pt_variant *variant, const pt_preparation_progress *progress,
                             pt_preparation_cost *cost, pt_error *err);

typedef enum pt_isa { PT_ISA_BEST, PT_ISA_BASE, PT_ISA_AVX2, PT_ISA_AVX512, PT_ISA_NEON } pt_isa;

bool pt_isa_supported(pt_isa isa);
pt_isa pt_isa_best(void); // The widest that this CPU runs.

// ---- Frames ----

// Yaw 0 looks along +X and 90 along +Y. Positive pitch looks up; positive roll lowers the right
// side. Pixels are square and sampled at their centres.
typedef struct pt_camera {
    pt_vec3 position;
    double yaw, pitch, roll;
    double fov; // Horizontal, under 180. 0: 90.
} pt_camera;

typedef enum pt_axes {
    PT_AXES_OPENCV, // The camera's X is right, Y is down, and it looks along Z.
    PT_AXES_OPENGL, // X is right, Y is up, and it looks along -Z.
} pt_axes;

// A camera as calibration tools and GPU engines give it. In OpenCV's axes, the point (x, y, z)
// lands at pixel (fx * x / z + cx, fy * y / z + cy). The centre of the top left pixel is (0, 0), so
// the middle of the frame is ((width - 1) / 2, (height - 1) / 2).
typedef struct pt_pinhole {
    pt_transform matrix; // The view matrix: a rotation and a shift from the world to the camera.
    double fx, fy, cx, cy;
    pt_axes axes;
    // The matrix goes the other way: its columns are the camera's axes, and then its position.
    bool is_pose;
} pt_pinhole;

typedef struct pt_size {
    uint32_t width, height;
} pt_size;

// An id is an index into pt_world_desc.polygons, or polygon_count plus the index of a sprite.
#define PT_ID_CUTOFF UINT32_C(0x7fffffff)   // Behind a portal that pt_limits kept shut.
#define PT_ID_REPAIRED UINT32_C(0x80000000) // A flag: rounding left the pixel to no one polygon.

typedef struct pt_target {
    uint32_t *pixels; // Row 0 on top; alpha is 255. Fastest when rows are 64-byte aligned.
    uint32_t *ids;    // Optional: the polygon seen at each pixel, laid out like `pixels`.
    pt_size size;
    size_t stride; // Pixels from one row to the next. 0: the width.
    // Optional, laid out like `pixels`: the distance along the camera's axis, which goes on through
    // mirrors and teleports. INFINITY for the sky and where pt_limits cut the view off.
    float *depths;
} pt_target;

typedef enum pt_shading {
    PT_SHADING_NEAREST,
    PT_SHADING_BILINEAR,
    PT_SHADING_FLAT, // A texture's smallest mip level, without light maps.
    PT_SHADING_NONE, // Visibility only: `pixels` is left alone and may be NULL.
} pt_shading;

typedef enum pt_overlay {
    PT_OVERLAY_NONE,
    PT_OVERLAY_PORTALS,  // Outlines portals: green if entered, red if handed to `draw`.
    PT_OVERLAY_OVERDRAW, // Polygons per pixel: blue 1, green 2, yellow 3 or 4, red more.
    PT_OVERLAY_TILES,    // Outlines the tiles.
    PT_OVERLAY_THREADS,  // Tints each tile by its worker.
    PT_OVERLAY_REPAIRS,  // Magenta where the walk left a pixel to no wall, or to two.
} pt_overlay;

// How many openings a line of sight may pass. What lies beyond is black.
typedef struct pt_limits {
    uint32_t depth;   // Openings of any kind.
    uint32_t bounces; // Mirrors and teleports.
} pt_limits;

// Under PT_DRAW_CLIPPED the picture does not depend on `variant`, `isa`, `tile` or the thread
// count. Under PT_DRAW_WHOLE, `variant` and `tile` decide which polygons are drawn, and so which of
// two at one depth shows. The default tile follows the thread count and the CPU's cache: set `tile`
// to get the same bits everywhere.
typedef struct pt_settings {
    const pt_variant *variant; // NULL: "nested".
    pt_draw draw;
    pt_shading shading;
    pt_isa isa;
    pt_size tile; // 0 x 0: pt_default_tile.
    pt_overlay overlay;
    const pt_limits *limits; // NULL: PT_DEFAULT_DEPTH and PT_DEFAULT_BOUNCES.
} pt_settings;

typedef struct pt_counters {
    uint64_t cell_visits;         // Calls of `visit`.
    uint64_t frustum_tests;       // Calls of `inside`.
    uint64_t polygons_drawn;      // Walls and details handed to `draw`.
    uint64_t portals_drawn;       // Calls of `draw` with a portal.
    uint64_t polygon_clips;       // Polygons clipped to a window, by whichever call.
    uint64_t pixels_depth_tested; // Depth tests.
    uint64_t pixels_written;      // Colour writes.
    uint64_t pixels_repaired;     // Pixels resolved by a ray afterwards.
    uint64_t cutoffs;             // Portals not entered because of pt_limits.
    uint64_t widenings;           // Tiles in which a conservative variant ran out of visits.
} pt_counters;

typedef struct pt_worker_profile {
    double traversal_seconds, fill_seconds;
    double waiting_seconds; // The rest of the frame.
    uint32_t tiles;
} pt_worker_profile;

typedef struct pt_frame {
    const pt_world *world;
    pt_camera camera;
    pt_target target;
    pt_settings settings;
    // Optional outputs. pt_render adds to them, and each one slows the frame down.
    pt_counters *counters;
    pt_worker_profile *workers; // One per thread.
    double *tile_seconds;       // One per tile, row by row.
    const pt_pinhole *pinhole;  // Optional: takes the place of `camera`.
} pt_frame;

// Returns when every pixel is written. Allocates only when a worker needs more than it ever has.
// The caller's floating-point environment does not affect the picture, and is left as it was.
pt_status pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err);

// Draws many frames in one call, which keeps all threads busy however small each frame is. Their
// targets must not overlap. If one frame is refused, none is drawn. Of all the `workers`, only the
// first frame's is used, and covers the whole call.
pt_status pt_render_frames(pt_renderer *renderer, const pt_frame *frames, uint32_t count,
                           pt_error *err);

// The tile that suits a frame size, this machine's caches and a number of threads.
pt_size pt_default_tile(const pt_renderer *renderer, pt_size frame_size, uint32_t thread_count);

// How pt_render_frames shares out that many frames of one size.
typedef struct pt_sharing {
    pt_size tile; // The default.
    bool whole;   // One thread draws all the tiles of a frame.
} pt_sharing;

pt_sharing pt_share_frames(const pt_renderer *renderer, pt_size frame_size, uint32_t frame_count,
                           uint32_t thread_count);

// Replays tile costs through the scheduler: how long a frame would take on that many threads if
// they shared nothing. Negative if memory runs out.
double pt_replay_schedule(const double *tile_seconds, uint32_t tile_count, uint32_t thread_count);

// ---- Queries ----
// They need no renderer, and any number of threads may query one world at once.

typedef struct pt_aabb {
    pt_vec3 min, max;
} pt_aabb;

typedef struct pt_query {
    pt_camera camera;
    const pt_pinhole *pinhole; // Optional: takes the place of `camera`.
    pt_size size;              // Of the frame. It gives the view its shape, and no resolution.
    const pt_limits *limits;   // Optional. Only `bounces` counts.
    const pt_aabb *boxes;
    uint32_t box_count;
    bool *visible_boxes; // Gets one answer per box.
    bool *visible_cells; // Optional: gets one per cell.
} pt_query;

// Which cells and boxes the camera can see, also through mirrors and teleports. Only walls and shut
// doors hide anything. It may report what is just hidden, but never misses what is visible.
pt_status pt_world_find_visible(const pt_world *world, const pt_query *query, pt_error *err);

typedef enum pt_ray_flag {
    PT_RAY_SKIP_DETAILS = 1 << 0, // And the materials of grates.
    PT_RAY_SKIP_OBJECTS = 1 << 1,
    PT_RAY_SKIP_SPRITES = 1 << 2,
    PT_RAY_FACES_ONLY = PT_RAY_SKIP_DETAILS | PT_RAY_SKIP_OBJECTS | PT_RAY_SKIP_SPRITES,
    PT_RAY_NO_HOLES = 1 << 3, // Masked materials are solid, and a grate is a wall.
} pt_ray_flag;

typedef struct pt_ray {
    pt_vec3 origin, direction;
    double max_distance;     // In lengths of the direction, as all its distances are. 0: no limit.
    uint32_t flags;          // Of pt_ray_flag.
    const pt_limits *limits; // Optional. With 0 bounces, mirrors and teleports stop the ray.
    const uint32_t *cell;    // Optional: the origin's, which saves looking for it.
    pt_vec3 heading;         // Sprites stand square to this. Zero: to the direction.
} pt_ray;

#define PT_ID_NONE UINT32_MAX

typedef struct pt_hit {
    uint32_t id; // As in pt_target. PT_ID_NONE if the ray ended at its max_distance.
    uint32_t cell;
    double distance;
    pt_vec3 point;
    pt_vec3 normal;    // Of unit length, against the ray. Zero if nothing was hit.
    pt_vec3 direction; // The ray's, after the mirrors and teleports that it passed,
    uint32_t bounces;  // and how many those were.
    bool is_open;      // It hit an opening that the limits did not let it pass.
} pt_hit;

// Follows a ray to the first thing that a camera would see along it.
pt_status pt_world_cast_ray(const pt_world *world, const pt_ray *ray, pt_hit *out, pt_error *err);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
