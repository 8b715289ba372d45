// The JSON scene format, as docs/scenes.md describes it.
#pragma once

#include "scenes/builder/builder.h"

enum { JSON_SCENE_VERSION = 1, JSON_SCENE_MAX_MEBIBYTES = 4096 };

// Fills an empty builder. Messages start with the path.
pt_status scene_read_json(const char *path, scene_builder *builder, pt_error *err);

// The same for UTF-8 in memory. Textures are found from `path`, which messages do not name.
pt_status scene_parse_json(const char *text, size_t size, const char *path, scene_builder *builder,
                           pt_error *err);

// Replaces `path` atomically. Textures go into a folder beside it, under names made from their
// content, so that no other file is lost. Loading the result gives the same scene_hash.
pt_status scene_write_json(const scene *source, const char *path, pt_error *err);
