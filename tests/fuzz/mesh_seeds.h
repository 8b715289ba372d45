#pragma once

void seed_meshes(void); // For the readers of meshes.h. After the PNG seeds.
