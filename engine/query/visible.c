// The visibility query. It floods the cells from the eye, and keeps for each a few windows: parts
// of the screen through which the cell may show. A box is visible if it touches a cell within one
// of them. Each mirror and teleport that shows gets a flood of its own.
#include "engine/base/error.h"
#include "engine/base/scratch.h"
#include "engine/projection/camera.h"
#include "engine/query/windows.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WINDOWS = 4,      // Of one cell. Any more are merged, which bounds the work.
    BUCKET_COUNT = 4096,  // Of the table of reached cells.
    MAX_FLOODS = 1 << 16, // Past this, in a hall of mirrors, all is reported as visible.
};

// An open face that is on the screen.
typedef struct opening {
    pt_octagon outline;
    uint32_t face;
    uint32_t flood; // Of a mirror or teleport that shows: the one beyond it.
} opening;

typedef struct reached_cell {
    pt_octagon windows[MAX_WINDOWS];
    uint32_t cell, window_count;
    uint32_t changed; // A bit for each window that the neighbours have yet to get.
    uint32_t next;    // In its bucket: an index + 1, or 0.
    pt_range openings;
} reached_cell;

typedef struct flood {
    pt_viewpoint viewpoint;
    pt_octagon window;
    uint32_t cell;
    pt_vec3 entrance; // A point of the mirror or teleport.
} flood;

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

#define START_LIST(scratch, list, room)                                                            \
    ((list)->items = pt_resized(scratch, NULL, (list)->capacity = (room), sizeof *(list)->items))

typedef struct search {
    pt_scratch scratch;
    const pt_world *world;
    const pt_query *query;
    uint32_t max_bounces;
    LIST_OF(flood) floods;
    // Of the flood in progress.
    flood current;
    pt_screen screen;
    double rounding; // Of a point near the eye.
    LIST_OF(reached_cell) reached;
    LIST_OF(opening) openings;
    LIST_OF(uint32_t) queue;
    pt_bounds extent; // Around the reached cells.
    uint32_t buckets[BUCKET_COUNT];
    pt_clip_space *clip_space;
} search;

static reached_cell *find_reached(const search *self, uint32_t cell) {
    uint32_t link = self->buckets[cell % BUCKET_COUNT];
    while (link && self->reached.items[link - 1].cell != cell)
        link = self->reached.items[link - 1].next;
    return link ? &self->reached.items[link - 1] : NULL;
}

// An eye that all but touches a face may see through it anywhere, and rounding hides where.
static bool touches_eye(const search *self, pt_pack_slot slot, uint32_t corners, double tolerance) {
    pt_bounds bounds = no_bounds();
    for (uint32_t i = 0; i < corners; i++) {
        const pt_vec3 corner = pt_slot_corner(slot, i);
        bounds = including(bounds, &corner, 1);
    }
    bounds = padded(bounds, tolerance);
    return bounds_meet(&bounds, &(pt_bounds){self->screen.eye, self->screen.eye});
}

static void list_openings(search *self, uint32_t cell) {
    const pt_world *world = self->world;
    const pt_range faces = world->cells[cell].faces;
    const double tolerance = world->volumes[cell].tolerance;
    PT_RESERVE(&self->scratch, &self->openings, faces.count);
    pt_pack_slot slot = {world->cells[cell].packs, 0};
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++, slot = pt_next_slot(slot)) {
        const pt_face *face = &world->faces[i];
        if (face->role == PT_ROLE_WALL ||
            (face->role != PT_ROLE_PORTAL && self->current.viewpoint.bounces >= self->max_bounces))
            continue;
        const double height = pt_height_above_face(slot, self->screen.eye);
        opening found = {PT_WHOLE_SCREEN, i, 0};
        if ((face->role == PT_ROLE_PORTAL && fabs(height) <= tolerance &&
             touches_eye(self, slot, face->corner_count, tolerance)) ||
            (height > 0 && pt_octagon_of_face(&self->screen, slot, face->corner_count,
                                              self->clip_space, &found.outline)))
            self->openings.items[self->openings.count++] = found;
    }
}

static reached_cell *add_reached(search *self, uint32_t cell) {
    const uint32_t first = self->openings.count;
    list_openings(self, cell);
    PT_RESERVE(&self->scratch, &self->reached, 1);
    reached_cell *added = &self->reached.items[self->reached.count++];
    added->cell = cell;
    added->window_count = added->changed = 0;
    added->next = self->buckets[cell % BUCKET_COUNT];
    added->openings = (pt_range){first, self->openings.count - first};
    self->buckets[cell % BUCKET_COUNT] = self->reached.count;
    self->extent =
        joined(self->extent, self->world->cell_tree[self->world->volumes[cell].leaf].bounds);
    if (self->query->visible_cells) self->query->visible_cells[cell] = true;
    return added;
}

static float area_of(const pt_octagon *window) {
    return pt_octagon_width(window, 0) * pt_octagon_width(window, 1);
}

// Merges the window with another if that adds next to nothing, or if there is no room for it.
static void add_window(search *self, uint32_t cell, pt_octagon window) {
    reached_cell *to = find_reached(self, cell);
    if (!to) to = add_reached(self, cell);
    uint32_t best = to->window_count;
    float least_waste = to->window_count < MAX_WINDOWS ? area_of(&window) / 8 : INFINITY;
    for (uint32_t i = 0; i < to->window_count; i++) {
        if (pt_octagon_holds(&to->windows[i], &window)) return;
        const pt_octagon both = pt_octagon_around(window, &to->windows[i]);
        const float waste = area_of(&both) - area_of(&window) - area_of(&to->windows[i]);
        if (waste < least_waste) {
            least_waste = waste;
            best = i;
        }
    }
    if (best == to->window_count)
        to->windows[to->window_count++] = window;
    else
        to->windows[best] = pt_octagon_around(window, &to->windows[best]);
    if (!to->changed) {
        PT_RESERVE(&self->scratch, &self->queue, 1);
        self->queue.items[self->queue.count++] = (uint32_t)(to - self->reached.items);
    }
    to->changed |= 1U << best;
}

static void add_flood(search *self, opening *through, pt_octagon window) {
    if (!through->flood) {
        const pt_world *world = self->world;
        const pt_transform *teleport = world->teleports[through->face];
        const pt_vec3 anchor = pt_surface_of(world, through->face)->anchor;
        PT_RESERVE(&self->scratch, &self->floods, 1);
        through->flood = self->floods.count++;
        self->floods.items[through->flood] =
            (flood){pt_viewpoint_through(&self->current.viewpoint, world, through->face), window,
                    world->faces[through->face].target,
                    teleport ? transform_point(teleport, anchor) : anchor};
    }
    flood *beyond = &self->floods.items[through->flood];
    beyond->window = pt_octagon_around(beyond->window, &window);
}

// Adding a window can move the lists, so this keeps no pointer into them.
static void pass_on_windows(search *self, uint32_t index) {
    const reached_cell from = self->reached.items[index];
    self->reached.items[index].changed = 0;
    for (uint32_t i = from.openings.first; i < from.openings.first + from.openings.count; i++)
        for (uint32_t changed = from.changed; changed; changed &= changed - 1) {
            opening *through = &self->openings.items[i];
            const pt_octagon window =
                pt_octagon_overlap(through->outline, &from.windows[__builtin_ctz(changed)]);
            if (pt_octagon_is_empty(&window)) continue;
            const pt_face *face = &self->world->faces[through->face];
            if (face->role == PT_ROLE_PORTAL)
                add_window(self, face->target, window);
            else
                add_flood(self, through, window);
        }
}

// A box as its middle, measured from the eye, and half its size.
typedef struct centred_box {
    pt_vec3 middle, half;
} centred_box;

PT_INLINE bool is_beyond(const centred_box *box, pt_vec3 normal, double offset) {
    return dot(normal, box->middle) - dot(absolute(normal), box->half) > offset;
}

static bool meets_window(const search *self, const centred_box *box, const pt_octagon *window) {
    for (int side = 0; side < 2 * PT_OCTAGON_AXES; side++)
        if (is_beyond(box, pt_side_normal(&self->screen, window, side), 0)) return false;
    return true;
}

static bool touches_cell(const search *self, const centred_box *box, uint32_t cell) {
    const pt_world *world = self->world;
    const pt_range faces = world->cells[cell].faces;
    pt_pack_slot face = {world->cells[cell].packs, 0};
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++, face = pt_next_slot(face)) {
        if (is_beyond(box, scaled(pt_slot_normal(face), -1),
                      pt_height_above_face(face, self->screen.eye) + world->faces[i].overhang +
                          world->volumes[cell].tolerance))
            return false;
    }
    return true;
}

static centred_box centred(const search *self, pt_bounds bounds) {
    bounds = padded(bounds, self->rounding);
    return (centred_box){sub(middle_of(bounds), self->screen.eye), scaled(extent_of(bounds), 0.5)};
}

static bool shows_in_cell(const search *self, pt_bounds bounds, const reached_cell *in) {
    const pt_bounds *cell = &self->world->cell_tree[self->world->volumes[in->cell].leaf].bounds;
    const centred_box part = centred(self, overlap_of_bounds(bounds, *cell));
    for (uint32_t i = 0; i < in->window_count; i++)
        if (meets_window(self, &part, &in->windows[i])) return touches_cell(self, &part, in->cell);
    return false;
}

static bool box_shows(const search *self, pt_bounds bounds) {
    if (!bounds_meet(&bounds, &self->extent)) return false;
    bounds = overlap_of_bounds(bounds, self->extent);
    const centred_box box = centred(self, bounds);
    const flood *from = &self->current;
    const pt_vec3 toward_eye = from->viewpoint.entrance_normal;
    if (!meets_window(self, &box, &from->window) || is_beyond(&box, scaled(self->screen.w, -1), 0))
        return false;
    // What lies between the eye and a teleport's far side is not seen through it.
    const double entrance = dot(toward_eye, sub(from->entrance, self->screen.eye));
    if (entrance < 0 && is_beyond(&box, toward_eye, entrance * (1 - PT_DEPTH_BIAS))) return false;
    pt_bvh_query cells = pt_bvh_search(self->world->cell_tree, bounds);
    for (uint32_t cell; pt_bvh_next(&cells, &cell);) {
        const reached_cell *in = find_reached(self, cell);
        if (in && shows_in_cell(self, bounds, in)) return true;
    }
    return false;
}

static void run_flood(search *self, flood next) {
    self->current = next;
    self->screen = pt_screen_of(&next.viewpoint);
    self->rounding = 0x1p-44 * largest_part(next.viewpoint.eye);
    self->extent = no_bounds();
    add_window(self, next.cell, next.window);
    for (uint32_t i = 0; i < self->queue.count; i++) pass_on_windows(self, self->queue.items[i]);
    const pt_query *query = self->query;
    for (uint32_t i = 0; i < query->box_count; i++)
        if (!query->visible_boxes[i])
            query->visible_boxes[i] =
                box_shows(self, (pt_bounds){query->boxes[i].min, query->boxes[i].max});
    for (uint32_t i = 0; i < self->reached.count; i++)
        self->buckets[self->reached.items[i].cell % BUCKET_COUNT] = 0;
    self->reached.count = self->openings.count = self->queue.count = 0;
}

static void answer_all(const pt_world *world, const pt_query *query, bool visible) {
    if (query->box_count) memset(query->visible_boxes, visible, query->box_count);
    if (query->visible_cells) memset(query->visible_cells, visible, world->cell_count);
}

static bool run_floods(search *self, const pt_placed_camera *camera) {
    if (setjmp(self->scratch.out_of_memory)) return false;
    self->clip_space = pt_resized(&self->scratch, NULL, 1, sizeof *self->clip_space);
    // Small enough for malloc to reuse from one query to the next.
    START_LIST(&self->scratch, &self->floods, 64);
    START_LIST(&self->scratch, &self->reached, 1024);
    START_LIST(&self->scratch, &self->openings, 2048);
    START_LIST(&self->scratch, &self->queue, 2048);
    self->floods.items[self->floods.count++] =
        (flood){.viewpoint = camera->viewpoint, .window = PT_WHOLE_SCREEN, .cell = camera->cell};
    answer_all(self->world, self->query, false);
    for (uint32_t i = 0; i < self->floods.count && self->floods.count <= MAX_FLOODS; i++)
        run_flood(self, self->floods.items[i]);
    if (self->floods.count > MAX_FLOODS) answer_all(self->world, self->query, true);
    return true;
}

static pt_status check_boxes(const pt_query *query, pt_error *err) {
    if (query->box_count && (!query->boxes || !query->visible_boxes))
        return PT_REFUSE(err, "box_count is %u, but boxes or visible_boxes is NULL",
                         query->box_count);
    for (uint32_t i = 0; i < query->box_count; i++) {
        const pt_aabb *box = &query->boxes[i];
        if (!(box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z))
            return PT_REFUSE(err, "box %u: its min is above its max, or is not a number", i);
    }
    return PT_OK;
}

pt_status pt_world_find_visible(const pt_world *world, const pt_query *query, pt_error *err) {
    pt_limits limits;
    pt_placed_camera camera;
    pt_status status = pt_resolve_limits(query->limits, &limits, err);
    if (!status) status = check_boxes(query, err);
    if (!status)
        status = pt_place_camera(world, &query->camera, query->pinhole, query->size, &camera, err);
    if (status) return status;
    search *self = calloc(1, sizeof *self);
    if (!self) return PT_OUT_OF_MEMORY(err);
    self->world = world;
    self->query = query;
    self->max_bounces = limits.bounces;
    status = run_floods(self, &camera) ? PT_OK : PT_OUT_OF_MEMORY(err);
    free(self->floods.items);
    free(self->reached.items);
    free(self->openings.items);
    free(self->queue.items);
    free(self->clip_space);
    free(self);
    return status;
}
