// Any file may be a part of any other, so a save reads them all again. Only differences reach the
// world, which makes that harmless.
#include "cli/saved_content.h"

#include "archive/sections.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "project/reloader.h"

#include <reprise/prefab.h>
#include <reprise/reapply.h>
#include <reprise/scene.h>

#include <inttypes.h>
#include <string.h>

static void say_error(rp_workspace *workspace, rp_world *world) {
    rp_reloader_note(workspace->reloader, rp_world_error(world));
    rp_console_say("%s", rp_world_error(world));
}

// A file that is missing is an empty scene only for a game that began without one.
static rp_world *read_scene(rp_workspace *workspace, const char *name, bool may_be_missing) {
    rp_world *document = rp_document_create(workspace->world);
    if (!document) {
        say_error(workspace, workspace->world);
        return NULL;
    }
    rp_arena arena = {0};
    const char *path = rp_path_under(&arena, workspace->project.root, name);
    if ((!may_be_missing || workspace->scene_text || rp_path_exists(path)) &&
        rp_workspace_read_scene(workspace, document, name) != RP_OK) {
        say_error(workspace, document);
        rp_world_destroy(document);
        document = NULL;
    }
    rp_give_back(&arena);
    return document;
}

static bool lies_in(rp_arena *arena, const char *root, const char *folder, const char *file) {
    const char *real = rp_path_resolve(arena, rp_path_under(arena, root, folder));
    return real && strncmp(file, real, strlen(real)) == 0 && file[strlen(real)] == '/';
}

static void warn_if_unwatched(const char *root, const char *name) {
    rp_arena arena = {0};
    const char *file = rp_path_resolve(&arena, rp_path_under(&arena, root, name));
    if (file && !lies_in(&arena, root, "scenes", file) && !lies_in(&arena, root, "prefabs", file))
        rp_console_say("%s is not watched; move it under scenes/ to have it reloaded", name);
    rp_give_back(&arena);
}

rp_watched_scene rp_watched_scene_open(rp_workspace *workspace, const char *name) {
    name = rp_workspace_scene_name(workspace, name);
    if (!workspace->scene_text)
        warn_if_unwatched(workspace->project.root, name);
    return (rp_watched_scene){.name = name, .applied = read_scene(workspace, name, true)};
}

void rp_watched_scene_close(rp_watched_scene *scene) {
    rp_world_destroy(scene->applied);
    scene->applied = NULL;
}

// With no earlier document there is no telling what an edit is, so this one is only kept.
static bool reapply(rp_workspace *workspace, rp_watched_scene *scene) {
    bool empty = scene->applied && !rp_world_get_stats(scene->applied).actors;
    rp_world *saved = read_scene(workspace, scene->name, empty);
    if (saved && scene->applied &&
        rp_scene_reapply(workspace->world, scene->applied, saved, NULL) != RP_OK) {
        say_error(workspace, workspace->world);
        rp_world_destroy(saved);
        return false;
    }
    if (saved) {
        rp_world_destroy(scene->applied);
        scene->applied = saved;
    }
    return saved != NULL;
}

static bool is_open(const rp_world *world, const char *scene) {
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    while (!rp_actor_is_null(actor) && strcmp(rp_scene_of(world, actor), scene) != 0)
        actor = rp_find_next(world, actor);
    return !rp_actor_is_null(actor);
}

// A definition says what its open scene was made from, so it stays unless the edit has gone in.
static bool redefine_scene(rp_workspace *workspace, const char *name) {
    rp_world *world = workspace->world;
    rp_world *before = is_open(world, name) ? rp_document_of(world, name) : NULL;
    rp_status status = rp_define_file(world, name, NULL);
    rp_world *after = before && !status ? rp_document_of(world, name) : NULL;
    if (after)
        status = rp_scene_reapply(world, before, after,
                                  &(rp_reapply_options){.scene = name, .opened = true});
    if (status)
        say_error(workspace, world);
    if (status && after)
        rp_define(world, name, before);
    rp_world_destroy(before);
    rp_world_destroy(after);
    return !status;
}

// The prefabs, and the files under scenes/ that the game has defined.
static bool define_afresh(rp_workspace *workspace) {
    bool sound = rp_workspace_define_prefabs(workspace) == RP_EXIT_SUCCESS;
    rp_arena arena = {0};
    rp_words files = {0};
    rp_files_list(&arena, workspace->project.root, "scenes", &files, NULL);
    for (size_t i = 0; i < files.count; i++)
        if (rp_defined(workspace->world, files.items[i]))
            sound &= redefine_scene(workspace, files.items[i]);
    rp_give_back(&arena);
    return sound;
}

void rp_take_saved_content(rp_workspace *workspace, rp_watched_scene *scene) {
    bool defined = define_afresh(workspace);
    scene->behind = !reapply(workspace, scene);
    rp_console_say("tick %" PRIu64 ": %s", rp_world_tick(workspace->world)->number,
                   defined && !scene->behind ? "reloaded the scene and the prefabs"
                                             : "what could not be reloaded stays as it was");
}

static void ignore_loss(void *context, const char *loss) {
    (void)context, (void)loss;
}

// The file would not do: it may hold an edit that the world has yet to get.
static rp_world *migrate_document(rp_world *world, const rp_world *document) {
    rp_buffer bytes = {0};
    rp_load_options options = {.name = "the scene", .report = ignore_loss};
    rp_reading reading = rp_reading_for(world, &options, false);
    rp_world *migrated = NULL;
    reading.inert = rp_document_create(world);
    if (rp_write_state(document, &(rp_extent){0}, &bytes) &&
        rp_reading_fill(&reading, bytes.bytes, bytes.size) == RP_OK) {
        migrated = reading.inert;
        reading.inert = NULL;
    }
    rp_reading_end(&reading);
    rp_buffer_release(rp_memory_of(document), &bytes);
    return migrated;
}

void rp_move_content(rp_workspace *workspace, rp_watched_scene *scene) {
    rp_world *migrated = scene->applied ? migrate_document(workspace->world, scene->applied) : NULL;
    rp_world_destroy(scene->applied);
    scene->applied = migrated ? migrated : read_scene(workspace, scene->name, true);
    // An edit may have been refused for want of this code.
    if (scene->behind)
        rp_take_saved_content(workspace, scene);
    else
        define_afresh(workspace);
}
