// Checks of a description that need no geometry, and the names that messages use.
#pragma once

#include "engine/base/error.h"

typedef struct pt_name {
    char text[160];
} pt_name;

// `cell 3` or `cell 3 "hall"`.
pt_name pt_name_of(const char *noun, uint32_t index, const char *name);

// Polygons that belong together, for messages such as `cell 3 "hall", face 2`.
typedef struct pt_owner {
    const char *noun, *name;
    uint32_t index;
    const char *member_noun;
    pt_range polygons;
    bool is_cell;
} pt_owner;

pt_owner pt_faces_of(const pt_world_desc *desc, uint32_t cell);
pt_owner pt_details_of(const pt_world_desc *desc, uint32_t cell);
pt_owner pt_polygons_of(const pt_world_desc *desc, uint32_t object);
pt_name pt_member_name(const pt_owner *owner, uint32_t member);

bool pt_point_in_range(pt_vec3 point);
bool pt_placement_is_valid(const pt_transform *placement);

// Counts, indices, ranges and numbers.
pt_status pt_check_description(const pt_world_desc *desc, pt_error *err);
