// Scenes: loading JSON into a world, and writing a world as JSON.
#ifndef REPRISE_SCENE_H
#define REPRISE_SCENE_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// For rp_scene_load and rp_define_file.
typedef struct rp_scene_options {
    /// The file name for messages. By default it is the path, or "scene" for text.
    const char *name;
    /// Put before every id, with a slash, to load a scene more than once. Without one, a scene
    /// whose ids are in use gets "2", then "3", and so on.
    const char *prefix;
    /// The project's folder. Paths of prefabs are relative to it, and cannot lead out of it. By
    /// default it is the folder of the world's asset library, or without one the current folder.
    const char *root;
    /// The scene that the actors join. By default it is the main one.
    const char *scene;
} rp_scene_options;

/// Loads a scene from a file or from text, all or nothing. On failure rp_world_error lists every
/// error, one to a line. For the host, between ticks. `options` may be null.
RP_API rp_status rp_scene_load(rp_world *world, const char *path, const rp_scene_options *options);
RP_API rp_status rp_scene_load_text(rp_world *world, const char *text, size_t size_bytes,
                                    const rp_scene_options *options);

/// Loads the scene or prefab at `path`, which is relative to the options' `root`, into a document,
/// and defines it under the name `path`. A failure keeps any earlier definition. For the host, or
/// the game's `setup`.
RP_API rp_status rp_define_file(rp_world *world, const char *path, const rp_scene_options *options);

/// Writes the world's authored values as a scene, replacing the file atomically.
RP_API rp_status rp_scene_save(rp_world *world, const char *path);

/// Writes the whole world in a scene's shape, with every field, `state` included.
RP_API rp_status rp_world_dump(rp_world *world, const char *path);

/// The same two as terminated text. `*text` is null on failure, and is otherwise given back with
/// `rp_release(rp_world_allocator(world), *text, *size_bytes + 1)`.
RP_API rp_status rp_scene_save_text(rp_world *world, char **text, size_t *size_bytes);
RP_API rp_status rp_world_dump_text(rp_world *world, char **text, size_t *size_bytes);

/// Where the entry that an `awake` hook gets is written, and its id there, without any prefix.
/// For an inner actor of a prefab, that is the prefab's file.
/// A view and its texts last until the hook returns. These give "" or 0 for a null view.
RP_API const char *rp_scene_view_file(const rp_scene_view *view);
RP_API uint32_t rp_scene_view_line(const rp_scene_view *view);
RP_API const char *rp_scene_view_id(const rp_scene_view *view);

/// Whether the entry, its prefab or an override gives the component ("transform" too) or, unless
/// `path` is null or empty, that field of it, such as `offset.y` or `bag.items[0]`. False for a
/// null view.
RP_API bool rp_scene_view_has(const rp_scene_view *view, const char *component, const char *path);

RP_END_DECLARATIONS

#endif
