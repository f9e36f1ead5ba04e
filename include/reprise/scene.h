// Scenes: loading JSON into a world, and writing a world as JSON.
#ifndef REPRISE_SCENE_H
#define REPRISE_SCENE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

typedef struct rp_scene_options {
    /// The file name for messages. By default it is the path, or "scene" for text.
    const char *name;
    /// Put before every id, with a slash, to load a scene more than once.
    const char *prefix;
} rp_scene_options;

/// Loads a scene, all or nothing. On failure rp_world_error lists every error, one to a line.
/// For the host, between ticks. `options` may be null.
RP_API rp_status rp_scene_load(rp_world *world, const char *path, const rp_scene_options *options);
RP_API rp_status rp_scene_load_text(rp_world *world, const char *text, size_t size_bytes,
                                    const rp_scene_options *options);

/// Writes the world's authored values as a scene, replacing the file atomically.
RP_API rp_status rp_scene_save(rp_world *world, const char *path);

/// Writes the whole world in a scene's shape, with every field, `state` included.
RP_API rp_status rp_world_dump(rp_world *world, const char *path);

RP_END_DECLARATIONS

#endif
