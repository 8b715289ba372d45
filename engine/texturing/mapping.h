// Carries a surface's texture coordinates to the screen.
#pragma once

#include "engine/texturing/sampler.h"

// A surface's plane, as the eye sees it.
typedef struct pt_eye_plane {
    pt_vec3 from_anchor; // To the eye.
    pt_vec3 away;
    double height;
    pt_vec3 to_texel_origin; // From the eye to a point near the largest texels in view.
} pt_eye_plane;

// Those are under the eye, unless all of the view falls on a part of the plane at one distance.
PT_INLINE pt_vec3 texel_origin_of(const pt_viewpoint *viewpoint, pt_vec3 away, double height,
                                  pt_gradient w) {
    const double across = fabs(w.x * (double)viewpoint->size.width),
                 down = fabs(w.y * (double)viewpoint->size.height);
    const double in_middle = dot(away, viewpoint->to_w);
    return across + down < in_middle ? scaled(viewpoint->to_w, height / in_middle) : (pt_vec3){0};
}

// Counting repeats from the one at that point keeps the numbers small where the texels are large.
PT_INLINE pt_gradient texels_across(const pt_viewpoint *viewpoint, const pt_coordinate *coordinate,
                                    const pt_eye_plane *plane, int32_t size) {
    const double at_eye = dot(coordinate->gradient, plane->from_anchor) + coordinate->at_anchor;
    const double first_repeat = floor(at_eye + dot(coordinate->gradient, plane->to_texel_origin));
    return pt_along_rays(viewpoint, mul_add(scaled(plane->away, (at_eye - first_repeat) * size),
                                            coordinate->gradient, plane->height * size));
}

// Whether a pixel would span a texel or more, with the plane at this distance square to the view.
PT_INLINE bool is_shrunken(const pt_viewpoint *viewpoint, const pt_texturing *texturing,
                           const pt_mipmap *texture, double distance) {
    const pt_vec3 u = scaled(texturing->u.gradient, texture->width * distance);
    const pt_vec3 v = scaled(texturing->v.gradient, texture->height * distance);
    return lesser(dot(u, u), dot(v, v)) * dot(viewpoint->ray_x, viewpoint->ray_x) > 1;
}

PT_INLINE pt_sampling pt_sampling_of(const pt_viewpoint *viewpoint, const pt_surface *surface,
                                     const pt_texturing *texturing, const pt_mipmap *texture,
                                     bool mip_mapped) {
    const pt_vec3 from_anchor = sub(viewpoint->eye, surface->anchor);
    const double height = dot(surface->normal, from_anchor);
    const pt_vec3 away = scaled(surface->normal, -copysign(1, height));
    const pt_gradient w = pt_along_rays(viewpoint, away);
    const pt_eye_plane plane = {from_anchor, away, fabs(height),
                                texel_origin_of(viewpoint, away, fabs(height), w)};
    return (pt_sampling){
        .texture = texture,
        .u = texels_across(viewpoint, &texturing->u, &plane, texture->width),
        .v = texels_across(viewpoint, &texturing->v, &plane, texture->height),
        .w = w,
        .light = surface->light,
        .mip_mapped = mip_mapped,
        .is_shrunken = is_shrunken(viewpoint, texturing, texture, height),
    };
}

PT_INLINE pt_sampling pt_texture_sampling(const pt_world *world, const pt_viewpoint *viewpoint,
                                          const pt_surface *surface) {
    return pt_sampling_of(viewpoint, surface, &surface->texturing,
                          &world->textures[surface->texture], true);
}
