#include "scenes/formats/mesh/memory.h"

#include "scenes/formats/mesh/triangle.h"

#define DEFAULT_COLOR UINT32_C(0xffcccccc)

static pt_status check_arrays(const pt_mesh *mesh, pt_error *err) {
    if (!mesh || !mesh->triangle_count)
        return fail_with(err, PT_BAD_ARGUMENT, "the mesh has no triangles");
    if (mesh->triangle_count > MESH_MAX_TRIANGLES)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d triangles", MESH_MAX_TRIANGLES);
    const char *absent = !mesh->positions                           ? "positions"
                         : mesh->material_count && !mesh->materials ? "materials"
                         : mesh->texture_count && !mesh->textures   ? "textures"
                                                                    : NULL;
    return absent ? fail_with(err, PT_BAD_ARGUMENT, "the mesh's %s are NULL", absent) : PT_OK;
}

static pt_status add_materials(const pt_mesh *mesh, scene_builder *builder, pt_error *err) {
    for (uint32_t i = 0; i < mesh->texture_count; i++)
        scene_add_texture(builder, &mesh->textures[i]);
    for (uint32_t i = 0; i < mesh->material_count; i++) {
        const pt_material *material = &mesh->materials[i];
        if (material->kind == PT_MATERIAL_SKY)
            return fail_with(err, PT_BAD_ARGUMENT, "material %u is a sky", i);
        // Checked here, since the background's texture will take the next index.
        if (material->kind != PT_MATERIAL_COLOR && material->texture >= mesh->texture_count)
            return fail_with(err, PT_BAD_ARGUMENT, "material %u: there is no texture %u", i,
                             material->texture);
        scene_add_material(builder, material);
    }
    if (!mesh->material_count) scene_add_material(builder, &(pt_material){.color = DEFAULT_COLOR});
    return scene_builder_status(builder, err);
}

typedef struct mesh_triangle {
    pt_vec3 points[3];
    double u[3], v[3];
    uint32_t material;
} mesh_triangle;

static pt_status read_triangle(const pt_mesh *mesh, size_t index, mesh_triangle *out,
                               pt_error *err) {
    out->material = mesh->triangle_materials ? mesh->triangle_materials[index] : 0;
    if (out->material && out->material >= mesh->material_count)
        return fail_with(err, PT_BAD_ARGUMENT, "there is no material %u", out->material);
    for (size_t i = 0; i < 3; i++) {
        const size_t vertex = mesh->indices ? mesh->indices[3 * index + i] : 3 * index + i;
        if (vertex >= mesh->vertex_count)
            return fail_with(err, PT_BAD_ARGUMENT, "there is no vertex %zu; the mesh has %u",
                             vertex, mesh->vertex_count);
        const float *position = mesh->positions + 3 * vertex;
        out->points[i] = (pt_vec3){position[0], position[1], position[2]};
        if (vertex_check(out->points[i], err)) return PT_BAD_ARGUMENT;
        out->u[i] = mesh->uvs ? mesh->uvs[2 * vertex] : 0;
        out->v[i] = mesh->uvs ? mesh->uvs[2 * vertex + 1] : 0;
    }
    return PT_OK;
}

// False if it has no area.
static bool add_triangle(const pt_mesh *mesh, const mesh_triangle *triangle,
                         scene_builder *builder) {
    pt_vec3 normal;
    if (!triangle_normal(triangle->points, &normal)) return false;
    pt_polygon polygon = {.points = triangle->points,
                          .point_count = 3,
                          .material = triangle->material,
                          .light = mesh->unlit ? 1 : triangle_light(normal),
                          .one_sided = mesh->one_sided};
    pt_mapping mapping;
    if (mesh->uvs && mesh->material_count &&
        mesh->materials[triangle->material].kind != PT_MATERIAL_COLOR) {
        triangle_fit_row(triangle->points, normal, triangle->u, mapping.u);
        triangle_fit_row(triangle->points, normal, triangle->v, mapping.v);
        polygon.mapping = &mapping;
    }
    scene_add_soup_polygon(builder, &polygon);
    return true;
}

pt_status mesh_add_from_memory(const pt_mesh *mesh, scene_builder *builder, pt_error *err) {
    pt_status status = check_arrays(mesh, err);
    if (!status) status = add_materials(mesh, builder, err);
    if (status) return status;
    scene_limit_cells(builder, mesh->max_cells);
    uint32_t without_area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        mesh_triangle triangle = {0};
        status = read_triangle(mesh, i, &triangle, err);
        if (status) return fail_at(err, status, "triangle %u", i);
        without_area += !add_triangle(mesh, &triangle, builder);
    }
    if (without_area == mesh->triangle_count)
        return fail_with(err, PT_BAD_ARGUMENT, "none of the mesh's triangles has an area");
    scene_note_count_left_out(builder, "triangles without area", without_area);
    return PT_OK;
}
