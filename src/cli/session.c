// From a project's path to a world that is ready to step, and back.
#include "cli/session.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/schema_files.h"
#include "project/process.h"
#include "world/world.h"

#include <reprise/replay.h>
#include <reprise/save.h>
#include <reprise/scene.h>

#include <inttypes.h>
#include <string.h>

// With an arena of its own, since a run that is watched comes here at every reload.
void rp_session_refresh_editor_files(rp_session *session) {
    rp_project project = session->project;
    project.arena = (rp_arena){0};
    rp_editor_files_refresh(&project, session->loaded.game);
    rp_project_close(&project);
}

int rp_session_open(rp_session *session, const char *path) {
    *session = (rp_session){0};
    rp_crash_guard_install();
    rp_error error;
    rp_status status = rp_project_open(&session->project, path, &error);
    if (status == RP_OK) {
        status = rp_game_load(&session->project, &rp_console_logger, &session->loaded, &error);
        rp_session_refresh_editor_files(session);
    }
    if (status == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_console_say("%s", error.message);
    return RP_EXIT_BAD_INPUT;
}

int rp_session_open_reloading(rp_session *session, const char *path, bool watching) {
    *session = (rp_session){0};
    rp_crash_guard_install();
    rp_error error;
    if (rp_project_open(&session->project, path, &error) == RP_OK)
        session->reloader = rp_reloader_create(
            path, &(rp_reloader_options){.logger = rp_console_logger, .manual = !watching}, &error);
    if (!session->reloader) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    session->loaded.game = rp_reloader_game(session->reloader);
    rp_session_refresh_editor_files(session);
    return RP_EXIT_SUCCESS;
}

int rp_session_require_project(rp_session *session) {
    rp_project *project = &session->project;
    if (session->loaded.build.source_count || project->main_scene ||
        rp_path_is_folder(rp_path_under(&project->arena, project->root, "scenes")) ||
        rp_project_count_scripts(project))
        return RP_EXIT_SUCCESS;
    rp_console_say("\"%s\" is not a project: it has no C files under src/, no Lua files under "
                   "scripts/ and no scenes/",
                   project->path);
    return RP_EXIT_BAD_INPUT;
}

static void say_log(void *context, rp_log_level level, const char *message) {
    rp_session *session = context;
    if (level == RP_LOG_ERROR && session->world) {
        uint64_t faults = session->earlier_faults + rp_world_get_stats(session->world).faults;
        if (faults != session->faults)
            snprintf(session->last_fault, sizeof session->last_fault, "%s", message);
        session->faults = faults;
    }
    rp_console_say("%s", message);
    if (session->echo.write)
        session->echo.write(session->echo.context, level, message);
}

void rp_session_explain(rp_session *session) {
    const char *message = rp_world_error(session->world);
    if (strcmp(message, session->last_fault) != 0)
        rp_console_say("%s", message);
}

const char *rp_session_scene_name(rp_session *session, const char *scene) {
    rp_project *project = &session->project;
    if (!scene)
        return project->main_scene ? project->main_scene : RP_DEFAULT_SCENE;
    char *name = rp_format(&project->arena, "%s", scene);
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

const char *rp_session_scene_path(rp_session *session, const char *scene) {
    rp_project *project = &session->project;
    return rp_path_under(&project->arena, project->root, rp_session_scene_name(session, scene));
}

int rp_session_find_scene(rp_session *session, const char *scene, const char **path) {
    rp_project *project = &session->project;
    bool named = scene || project->main_scene;
    *path = rp_session_scene_path(session, scene);
    if (rp_path_exists(*path))
        return RP_EXIT_SUCCESS;
    *path = NULL;
    if (!named && rp_game_rules(session->loaded.game)->setup)
        return RP_EXIT_SUCCESS;
    rp_console_say("%s: no such scene in the project \"%s\"; %s",
                   rp_session_scene_name(session, scene), project->path,
                   named ? "a scene's path is relative to the project"
                         : "add it, name another with --scene, or give the game a setup");
    return RP_EXIT_BAD_INPUT;
}

rp_status rp_session_read_scene(rp_session *session, rp_world *world, const char *name) {
    const char *text = session->scene_text;
    rp_scene_options options = {.name = name, .root = session->project.root};
    if (text)
        return rp_scene_load_text(world, text, strlen(text), &options);
    rp_arena arena = {0};
    rp_status status = rp_scene_load(world, rp_path_under(&arena, options.root, name), &options);
    rp_give_back(&arena);
    return status;
}

static int load_scene(rp_session *session, const char *scene) {
    if (!session->scene_text) {
        const char *path;
        int found = rp_session_find_scene(session, scene, &path);
        if (!path)
            return found;
    }
    rp_crash_guard_note("while its scene was loading", rp_world_tick(session->world));
    if (rp_session_read_scene(session, session->world, rp_session_scene_name(session, scene)) ==
        RP_OK)
        return RP_EXIT_SUCCESS;
    rp_session_explain(session);
    return session->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_BAD_INPUT;
}

int rp_session_load_referenced(rp_session *session, bool again) {
    if (rp_data_load_referenced(session->world, again) == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_session_explain(session);
    return RP_EXIT_BAD_INPUT;
}

int rp_session_define_prefabs(rp_session *session) {
    const char *root = session->project.root;
    rp_arena arena = {0};
    rp_words files = {0};
    rp_error error;
    bool sound = rp_files_list(&arena, root, "prefabs", &files, &error) == RP_OK;
    if (!sound)
        rp_console_say("%s", error.message);
    for (size_t i = 0; i < files.count; i++) {
        if (rp_path_has_suffix(files.items[i], ".json") &&
            rp_define_file(session->world, files.items[i], &(rp_scene_options){.root = root})) {
            rp_session_explain(session);
            sound = false;
        }
    }
    rp_give_back(&arena);
    return sound ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}

int rp_session_load_data(rp_session *session) {
    rp_crash_guard_note("while its data was loading", rp_world_tick(session->world));
    rp_status status = rp_data_refresh(session->world);
    rp_crash_guard_note(NULL, rp_world_tick(session->world));
    if (status == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_session_explain(session);
    return RP_EXIT_BAD_INPUT;
}

uint32_t rp_thread_count(rp_number threads) {
    uint64_t count = threads.given ? threads.value : rp_processor_count();
    return count < RP_MAX_THREADS ? (uint32_t)count : RP_MAX_THREADS;
}

int rp_session_create_world(rp_session *session, rp_world_options options) {
    options.tick_rate = session->project.tick_rate;
    options.logger = (rp_logger){say_log, session};
    rp_error error;
    if (!session->assets)
        session->assets = rp_asset_library_create(
            session->project.root, &(rp_asset_library_options){.logger = rp_console_logger},
            &error);
    options.assets = session->assets;
    session->world =
        options.assets ? rp_world_create(session->loaded.game, &options, &error) : NULL;
    if (!session->world) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    return RP_EXIT_SUCCESS;
}

static void warn_of_disabled_code(const rp_world *world, const char *save) {
    const rp_game *game = world->game;
    for (uint32_t i = 0; i < game->component_count + game->system_count; i++)
        if (world->disabled[i])
            rp_console_say("%s: \"%s\" stays disabled after a fault; --clear-faults lets it run",
                           save,
                           i < game->component_count
                               ? game->components[i].descriptor->name
                               : game->systems[i - game->component_count].descriptor->name);
}

int rp_session_load(rp_session *session, const char *save, const rp_load_options *how,
                    rp_world_options options) {
    int status = rp_session_create_world(session, options);
    if (status != RP_EXIT_SUCCESS)
        return status;
    rp_crash_guard_note("while its save was loading", rp_world_tick(session->world));
    rp_status loaded = rp_world_load(session->world, save, how);
    if (loaded != RP_OK) {
        rp_session_explain(session);
        if (loaded == RP_WOULD_LOSE_DATA)
            rp_console_say("--save would replace the only copy; give it another path");
        return session->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_BAD_INPUT;
    }
    warn_of_disabled_code(session->world, save);
    rp_crash_guard_note(NULL, rp_world_tick(session->world));
    return RP_EXIT_SUCCESS;
}

int rp_session_start(rp_session *session, const char *scene, rp_world_options options) {
    int status = rp_session_create_world(session, options);
    if (status == RP_EXIT_SUCCESS)
        status = rp_session_load_data(session);
    if (status == RP_EXIT_SUCCESS)
        status = rp_session_define_prefabs(session);
    if (status == RP_EXIT_SUCCESS)
        status = load_scene(session, scene);
    if (status == RP_EXIT_SUCCESS && session->before_setup)
        session->before_setup(session->world, session->before_setup_context);
    if (status == RP_EXIT_SUCCESS)
        status = rp_session_load_referenced(session, false);
    if (status != RP_EXIT_SUCCESS)
        return status;
    rp_crash_guard_note("in its setup", rp_world_tick(session->world));
    if (rp_world_setup(session->world) != RP_OK) {
        rp_session_explain(session);
        return RP_EXIT_GAME_FAILED;
    }
    rp_crash_guard_note(NULL, rp_world_tick(session->world));
    return rp_session_load_referenced(session, false);
}

rp_replay *rp_session_open_replay(rp_session *session, const char *path,
                                  const rp_replay_options *options) {
    rp_error error;
    rp_replay *replay = rp_replay_open(session->loaded.game, path, options, &error);
    if (!replay)
        rp_console_say("%s", error.message);
    else if (rp_replay_get_info(replay)->cut_short)
        rp_console_say("%s: the recording was cut short; its last complete tick is %" PRIu64, path,
                       rp_replay_get_info(replay)->last_tick);
    return replay;
}

int rp_session_end_recording(rp_session *session) {
    bool logged = rp_record_status(session->world) != RP_OK;
    if (rp_record_end(session->world) == RP_OK)
        return RP_EXIT_SUCCESS;
    if (!logged)
        rp_session_explain(session);
    return RP_EXIT_BAD_INPUT;
}

int rp_session_close(rp_session *session) {
    static rp_tick last_tick;
    if (session->world) {
        rp_assets_wait(session->world); // So that a missing one is always reported.
        last_tick = *rp_world_tick(session->world);
        rp_crash_guard_note("while its world was being destroyed", &last_tick);
    }
    rp_world_destroy(session->world);
    session->world = NULL;
    rp_asset_library_destroy(session->assets);
    session->assets = NULL;
    rp_crash_guard_note("while it was being unloaded", NULL);
    if (session->reloader)
        rp_reloader_destroy(session->reloader);
    else
        rp_game_unload(&session->loaded);
    rp_project_close(&session->project);
    return session->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_SUCCESS;
}
