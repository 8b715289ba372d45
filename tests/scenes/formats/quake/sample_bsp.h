// A small Quake level, written field by field.
//
// A room from (0, 0, 0) to (256, 128, 128) under the sky, in two leaves that meet at x = 128, where
// a teleporter's surface faces west. Its floor is "stone" up to x = 64, with a light map of two
// styles, and "wood" from there. Its south wall has a face only up to x = 192, and its other walls
// have none. Model 1 is a door with a masked texture, and model 2 a trigger.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum sample_dialect { SAMPLE_29, SAMPLE_EARLY_BSP2, SAMPLE_BSP2 } sample_dialect;

typedef enum sample_lump {
    SAMPLE_ENTITIES = 0,
    SAMPLE_PLANES = 1,
    SAMPLE_TEXTURES = 2,
    SAMPLE_VERTICES = 3,
    SAMPLE_NODES = 5,
    SAMPLE_TEXINFOS = 6,
    SAMPLE_FACES = 7,
    SAMPLE_LIGHTING = 8,
    SAMPLE_CLIP_NODES = 9,
    SAMPLE_LEAVES = 10,
    SAMPLE_EDGES = 12,
    SAMPLE_FACE_EDGES = 13,
    SAMPLE_MODELS = 14,
    SAMPLE_LUMPS = 15,
} sample_lump;

typedef struct sample_bsp {
    uint8_t bytes[8192];
    size_t size;
    size_t lump_offsets[SAMPLE_LUMPS];
    sample_dialect dialect;
} sample_bsp;

// Texture t is filled with palette index 10 + t. The luxel of the stone floor at (16 i, 16 j) is
// 10 i + j in style 0, and 50 in style 32. `more_entities` goes at the end of the entities.
void sample_bsp_write(sample_bsp *out, sample_dialect dialect, const char *more_entities);
