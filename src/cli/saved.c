// Takes saved files into a running world. Whatever fails leaves the world with what it had, and a
// recording ends before anything that a replay could not hold.
#include "cli/saved.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "project/reloader.h"

#include <reprise/prefab.h>
#include <reprise/snapshot.h>

#include <inttypes.h>
#include <string.h>

enum { SECOND = 1000000000 };

static void say_and_log(void *context, const char *line) {
    rp_workspace *workspace = context;
    rp_reloader_note(workspace->reloader, line);
    rp_console_say("%s", line);
}

static void tell_built(const rp_saved *self, const char *failure) {
    if (self->follower.built)
        self->follower.built(self->follower.host.context, failure);
}

static void say_failure(const rp_saved *self, const char *reason) {
    rp_console_say("%s\ngeneration %" PRIu32 " goes on; the log is in " RP_RELOAD_LOG, reason,
                   self->generation);
    tell_built(self, reason);
}

static bool move_world(rp_workspace *workspace) {
    static rp_tick tick; // The crash guard's, while the world's own is being freed.
    tick = *rp_world_tick(workspace->world);
    rp_crash_guard_note("while it was being reloaded", &tick);
    rp_game *game = rp_reloader_game(workspace->reloader);
    bool moved =
        rp_world_reload(&workspace->world, game,
                        &(rp_load_options){.report = say_and_log, .context = workspace}) == RP_OK;
    rp_crash_guard_note(NULL, rp_world_tick(workspace->world));
    if (moved) {
        workspace->loaded.game = game;
        workspace->earlier_faults = workspace->faults;
    }
    return moved;
}

static void take_code(rp_saved *self, const rp_reload_event *event) {
    rp_workspace *workspace = self->workspace;
    uint64_t began = rp_os_clock_nanoseconds();
    rp_recordings_end(self->recordings);
    const rp_saved_host *follower = &self->follower.host;
    if (follower->leave)
        follower->leave(follower->context);
    if (self->host.leave)
        self->host.leave(self->host.context);
    bool moved = move_world(workspace);
    if (self->host.enter)
        self->host.enter(self->host.context, moved);
    if (follower->enter)
        follower->enter(follower->context, moved);
    if (!moved) {
        rp_reloader_note(workspace->reloader, rp_world_error(workspace->world));
        say_failure(self, rp_world_error(workspace->world));
        return;
    }
    self->generation = rp_reloader_generation(workspace->reloader);
    self->taken.code = self->taken.world = true;
    rp_workspace_load_data(workspace);
    rp_move_content(workspace, &self->scene);
    self->lacks_data = rp_workspace_load_referenced(workspace, true) != RP_EXIT_SUCCESS;
    double swap_seconds = (double)(rp_os_clock_nanoseconds() - began) / SECOND;
    char compiler[48] = "";
    if (event->compiler_seconds > 0)
        snprintf(compiler, sizeof compiler, "compiler %.3f s, ", event->compiler_seconds);
    rp_console_say("tick %" PRIu64 ": reloaded as generation %" PRIu32
                   ", %.3f s after the save (%sswap %.3f s)",
                   rp_world_tick(workspace->world)->number, self->generation,
                   event->elapsed_seconds + swap_seconds, compiler, swap_seconds);
    rp_workspace_refresh_editor_files(workspace);
    tell_built(self, NULL);
}

static bool is_under(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0;
}

static bool reload_data(rp_workspace *workspace) {
    return rp_workspace_load_data(workspace) == RP_EXIT_SUCCESS &&
           rp_workspace_load_referenced(workspace, true) == RP_EXIT_SUCCESS;
}

static void take_data(rp_saved *self, const char *path) {
    rp_world *world = self->workspace->world;
    uint64_t before = rp_world_hash(world);
    rp_recordings_end(self->recordings);
    self->lacks_data = !reload_data(self->workspace);
    if (self->lacks_data)
        return;
    if (rp_world_hash(world) == before && !rp_game_rules(rp_world_game(world))->load_data) {
        if (rp_data_find(world, path).bytes)
            rp_console_say("%s has changed, but the world keeps what it loaded; load it in the "
                           "game's load_data to have it reloaded",
                           path);
        return;
    }
    rp_console_say("tick %" PRIu64 ": reloaded the data", rp_world_tick(world)->number);
    self->taken.world = true;
}

// A skeletal clip is kept under another path than its model's.
static bool may_hold_data(const rp_world *world, const char *path) {
    return rp_data_find(world, path).bytes || rp_path_has_suffix(path, ".glb") ||
           rp_path_has_suffix(path, ".gltf");
}

// An editor's scene is not the world's source, and nor are the versions that it keeps beside that.
static bool is_an_editors(const rp_saved *self, const char *path) {
    const char *scene = self->scene.name;
    size_t stem = strlen(scene) - (rp_path_has_suffix(scene, ".json") ? strlen("json") : 0);
    return self->workspace->scene_text && !is_under(path, "prefabs/") &&
           !rp_defined(self->workspace->world, path) &&
           (strcmp(path, scene) == 0 ||
            (strncmp(path, scene, stem) == 0 && !rp_path_has_suffix(path, ".json")));
}

static void take_file(rp_saved *self, const rp_reload_event *event) {
    rp_world *world = self->workspace->world;
    const char *path = event->text;
    if (is_an_editors(self, path))
        return;
    if (strcmp(path, "reprise.json") == 0) {
        self->taken.settings = true;
    } else if (is_under(path, "scenes/") || is_under(path, "prefabs/")) {
        rp_recordings_end(self->recordings);
        self->content_saved = true;
        if (event->kind == RP_RELOAD_DELETED && is_under(path, "prefabs/") &&
            rp_defined(world, path))
            rp_define(world, path, NULL);
    } else {
        self->next_refresh = 0;
        if (self->lacks_data || may_hold_data(world, path))
            take_data(self, path);
    }
}

rp_saved rp_saved_open(rp_workspace *workspace, const char *scene, rp_recordings *recordings,
                       rp_saved_host host) {
    return (rp_saved){.workspace = workspace,
                      .recordings = recordings,
                      .host = host,
                      .scene = rp_watched_scene_open(workspace, scene),
                      .generation = 1};
}

void rp_saved_close(rp_saved *self) {
    rp_watched_scene_close(&self->scene);
}

rp_taken rp_saved_take(rp_saved *self) {
    bool any = false;
    self->taken = (rp_taken){0};
    self->content_saved = false;
    for (rp_reload_event event; rp_reloader_poll(self->workspace->reloader, &event); any = true) {
        if (event.kind == RP_RELOAD_BUILT)
            take_code(self, &event);
        else if (event.kind == RP_RELOAD_FAILED)
            say_failure(self, event.text);
        else
            take_file(self, &event);
    }
    if (self->content_saved) {
        rp_take_saved_content(self->workspace, &self->scene);
        self->lacks_data |= rp_workspace_load_referenced(self->workspace, false) != RP_EXIT_SUCCESS;
        self->taken.world = true;
    }
    if (any)
        rp_recordings_resume(self->recordings);
    uint64_t now = rp_os_clock_nanoseconds();
    if (now >= self->next_refresh) {
        self->taken.assets = rp_asset_library_refresh(self->workspace->assets);
        self->next_refresh = now + SECOND;
    }
    return self->taken;
}
