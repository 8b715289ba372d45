// The materials and images of an imported scene, as records.
#pragma once

#include "scenes/formats/mesh/reader/assimp.h"

typedef struct sent_material {
    bool is_sent, has_image;
    uint32_t index; // In the model.
    int uv_set;
} sent_material;

typedef struct material_sender {
    mesh_reader *reader;
    const struct aiScene *imported;
    sent_material *materials; // One for each of Assimp's, zeroed.
    name_map images;          // From paths and the names of embedded images to indices.
    uint32_t material_count, image_count;
} material_sender;

// Sends a mesh's material and its images, unless that has been done.
const sent_material *send_material_of(material_sender *sender, const struct aiMesh *mesh);
