// From a project's path to a world that is ready to step, and back.
#include "cli/workspace.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/schema_files.h"
#include "project/process.h"
#include "world/world.h"

#include <reprise/prefab.h>
#include <reprise/replay.h>
#include <reprise/save.h>
#include <reprise/scene.h>

#include <inttypes.h>
#include <string.h>

// With an arena of its own, since a run that is watched comes here at every reload.
void rp_workspace_refresh_editor_files(rp_workspace *workspace) {
    rp_project project = workspace->project;
    project.arena = (rp_arena){0};
    rp_editor_files_refresh(&project, workspace->loaded.game);
    rp_project_close(&project);
}

int rp_workspace_open(rp_workspace *workspace, const char *path) {
    *workspace = (rp_workspace){0};
    rp_crash_guard_install();
    rp_error error;
    rp_status status = rp_project_open(&workspace->project, path, &error);
    if (status == RP_OK) {
        status = rp_game_load(&workspace->project, &rp_console_logger, &workspace->loaded, &error);
        rp_workspace_refresh_editor_files(workspace);
    }
    if (status == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_console_say("%s", error.message);
    return RP_EXIT_BAD_INPUT;
}

int rp_workspace_open_reloading(rp_workspace *workspace, const char *path, bool watching) {
    *workspace = (rp_workspace){0};
    rp_crash_guard_install();
    rp_error error;
    if (rp_project_open(&workspace->project, path, &error) == RP_OK)
        workspace->reloader = rp_reloader_create(
            path, &(rp_reloader_options){.logger = rp_console_logger, .manual = !watching}, &error);
    if (!workspace->reloader) {
        rp_console_say("%s", error.message);
        return RP_EXIT_BAD_INPUT;
    }
    workspace->loaded.game = rp_reloader_game(workspace->reloader);
    rp_workspace_refresh_editor_files(workspace);
    return RP_EXIT_SUCCESS;
}

int rp_workspace_require_project(rp_workspace *workspace) {
    rp_project *project = &workspace->project;
    if (workspace->loaded.build.source_count || project->main_scene ||
        rp_path_is_folder(rp_path_under(&project->arena, project->root, "scenes")) ||
        rp_project_count_scripts(project))
        return RP_EXIT_SUCCESS;
    rp_console_say("\"%s\" is not a project: it has no C files under src/, no Lua files under "
                   "scripts/ and no scenes/",
                   project->path);
    return RP_EXIT_BAD_INPUT;
}

static void say_log(void *context, rp_log_level level, const char *message) {
    rp_workspace *workspace = context;
    if (level == RP_LOG_ERROR && workspace->world) {
        uint64_t faults = workspace->earlier_faults + rp_world_get_stats(workspace->world).faults;
        if (faults != workspace->faults)
            snprintf(workspace->last_fault, sizeof workspace->last_fault, "%s", message);
        workspace->faults = faults;
    }
    rp_console_say("%s", message);
    if (workspace->echo.write)
        workspace->echo.write(workspace->echo.context, level, message);
}

void rp_workspace_explain(rp_workspace *workspace) {
    const char *message = rp_world_error(workspace->world);
    if (strcmp(message, workspace->last_fault) != 0)
        rp_console_say("%s", message);
}

const char *rp_workspace_scene_name(rp_workspace *workspace, const char *scene) {
    rp_project *project = &workspace->project;
    if (!scene)
        return project->main_scene ? project->main_scene : RP_DEFAULT_SCENE;
    char *name = rp_format(&project->arena, "%s", scene);
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return name;
}

const char *rp_workspace_scene_path(rp_workspace *workspace, const char *scene) {
    rp_project *project = &workspace->project;
    return rp_path_under(&project->arena, project->root, rp_workspace_scene_name(workspace, scene));
}

int rp_workspace_find_scene(rp_workspace *workspace, const char *scene, const char **path) {
    rp_project *project = &workspace->project;
    bool named = scene || project->main_scene;
    *path = rp_workspace_scene_path(workspace, scene);
    if (rp_path_exists(*path))
        return RP_EXIT_SUCCESS;
    *path = NULL;
    if (!named && rp_game_rules(workspace->loaded.game)->setup)
        return RP_EXIT_SUCCESS;
    rp_console_say("%s: no such scene in the project \"%s\"; %s",
                   rp_workspace_scene_name(workspace, scene), project->path,
                   named ? "a scene's path is relative to the project"
                         : "add it, name another with --scene, or give the game a setup");
    return RP_EXIT_BAD_INPUT;
}

rp_status rp_workspace_read_scene(rp_workspace *workspace, rp_world *world, const char *name) {
    const char *text = workspace->scene_text;
    rp_scene_options options = {.name = name, .root = workspace->project.root};
    if (text)
        return rp_scene_load_text(world, text, strlen(text), &options);
    rp_arena arena = {0};
    rp_status status = rp_scene_load(world, rp_path_under(&arena, options.root, name), &options);
    rp_give_back(&arena);
    return status;
}

static int load_scene(rp_workspace *workspace, const char *scene) {
    if (!workspace->scene_text) {
        const char *path;
        int found = rp_workspace_find_scene(workspace, scene, &path);
        if (!path)
            return found;
    }
    rp_crash_guard_note("while its scene was loading", rp_world_tick(workspace->world));
    if (rp_workspace_read_scene(workspace, workspace->world,
                                rp_workspace_scene_name(workspace, scene)) == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_workspace_explain(workspace);
    return workspace->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_BAD_INPUT;
}

int rp_workspace_load_referenced(rp_workspace *workspace, bool again) {
    if (rp_data_load_referenced(workspace->world, again) == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_workspace_explain(workspace);
    return RP_EXIT_BAD_INPUT;
}

// The errors of a prefab come again with each file that uses it, and are said only once.
typedef struct complaints {
    rp_arena arena;
    rp_words said;
} complaints;

static void say_new_lines(complaints *self, const char *report) {
    size_t earlier = self->said.count;
    for (char *line = rp_format(&self->arena, "%s", report), *next; line; line = next) {
        if ((next = strchr(line, '\n')))
            *next++ = '\0';
        size_t i = 0;
        while (i < earlier && strcmp(self->said.items[i], line) != 0)
            i++;
        if (i < earlier)
            continue;
        rp_console_say("%s", line);
        rp_words_add(&self->arena, &self->said, line);
    }
}

static bool define_prefabs(rp_workspace *workspace, complaints *errors) {
    const char *root = workspace->project.root;
    rp_words files = {0};
    rp_error error;
    bool sound = rp_files_list(&errors->arena, root, "prefabs", &files, &error) == RP_OK;
    if (!sound)
        rp_console_say("%s", error.message);
    for (size_t i = 0; i < files.count; i++) {
        if (rp_path_has_suffix(files.items[i], ".json") &&
            rp_define_file(workspace->world, files.items[i], &(rp_scene_options){.root = root})) {
            say_new_lines(errors, rp_world_error(workspace->world));
            sound = false;
        }
    }
    return sound;
}

int rp_workspace_define_prefabs(rp_workspace *workspace) {
    complaints errors = {0};
    bool sound = define_prefabs(workspace, &errors);
    rp_give_back(&errors.arena);
    return sound ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}

// It is read into a document, since hooks that ran would miss the prefabs that were refused.
static void check_scene(rp_workspace *workspace, const char *scene, complaints *errors) {
    const char *path = NULL;
    if (!workspace->scene_text)
        rp_workspace_find_scene(workspace, scene, &path);
    rp_world *document =
        path || workspace->scene_text ? rp_document_create(workspace->world) : NULL;
    if (document &&
        rp_workspace_read_scene(workspace, document, rp_workspace_scene_name(workspace, scene)))
        say_new_lines(errors, rp_world_error(document));
    rp_world_destroy(document);
}

static int load_content(rp_workspace *workspace, const char *scene) {
    complaints errors = {0};
    bool defined = define_prefabs(workspace, &errors);
    if (!defined)
        check_scene(workspace, scene, &errors);
    rp_give_back(&errors.arena);
    return defined ? load_scene(workspace, scene) : RP_EXIT_BAD_INPUT;
}

int rp_workspace_load_data(rp_workspace *workspace) {
    rp_crash_guard_note("while its data was loading", rp_world_tick(workspace->world));
    rp_status status = rp_data_refresh(workspace->world);
    rp_crash_guard_note(NULL, rp_world_tick(workspace->world));
    if (status == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_workspace_explain(workspace);
    return RP_EXIT_BAD_INPUT;
}

uint32_t rp_thread_count(rp_number threads) {
    uint64_t count = threads.given ? threads.value : rp_processor_count();
    return count < RP_MAX_THREADS ? (uint32_t)count : RP_MAX_THREADS;
}

int rp_workspace_create_world(rp_workspace *workspace, rp_world_options options) {
    options.tick_rate = workspace->project.tick_rate;
    options.logger = (rp_logger){say_log, workspace};
    rp_error error;
    if (!workspace->assets)
        workspace->assets = rp_asset_library_create(
            workspace->project.root, &(rp_asset_library_options){.logger = rp_console_logger},
            &error);
    options.assets = workspace->assets;
    workspace->world =
        options.assets ? rp_world_create(workspace->loaded.game, &options, &error) : NULL;
    if (!workspace->world) {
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

int rp_workspace_load(rp_workspace *workspace, const char *save, const rp_load_options *how,
                      rp_world_options options) {
    int status = rp_workspace_create_world(workspace, options);
    if (status != RP_EXIT_SUCCESS)
        return status;
    rp_crash_guard_note("while its save was loading", rp_world_tick(workspace->world));
    rp_status loaded = rp_world_load(workspace->world, save, how);
    if (loaded != RP_OK) {
        rp_workspace_explain(workspace);
        if (loaded == RP_WOULD_LOSE_DATA)
            rp_console_say("--save would replace the only copy; give it another path");
        return workspace->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_BAD_INPUT;
    }
    warn_of_disabled_code(workspace->world, save);
    rp_crash_guard_note(NULL, rp_world_tick(workspace->world));
    return RP_EXIT_SUCCESS;
}

int rp_workspace_start(rp_workspace *workspace, const char *scene, rp_world_options options) {
    int status = rp_workspace_create_world(workspace, options);
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_load_data(workspace);
    if (status == RP_EXIT_SUCCESS)
        status = load_content(workspace, scene);
    if (status == RP_EXIT_SUCCESS && workspace->before_setup)
        workspace->before_setup(workspace->world, workspace->before_setup_context);
    if (status == RP_EXIT_SUCCESS)
        status = rp_workspace_load_referenced(workspace, false);
    if (status != RP_EXIT_SUCCESS)
        return status;
    rp_crash_guard_note("in its setup", rp_world_tick(workspace->world));
    if (rp_world_setup(workspace->world) != RP_OK) {
        rp_workspace_explain(workspace);
        return RP_EXIT_GAME_FAILED;
    }
    rp_crash_guard_note(NULL, rp_world_tick(workspace->world));
    return rp_workspace_load_referenced(workspace, false);
}

rp_replay *rp_workspace_open_replay(rp_workspace *workspace, const char *path,
                                    const rp_replay_options *options) {
    rp_error error;
    rp_replay *replay = rp_replay_open(workspace->loaded.game, path, options, &error);
    if (!replay)
        rp_console_say("%s", error.message);
    else if (rp_replay_get_info(replay)->cut_short)
        rp_console_say("%s: the recording was cut short; its last complete tick is %" PRIu64, path,
                       rp_replay_get_info(replay)->last_tick);
    return replay;
}

int rp_workspace_end_recording(rp_workspace *workspace) {
    bool logged = rp_record_status(workspace->world) != RP_OK;
    if (rp_record_end(workspace->world) == RP_OK)
        return RP_EXIT_SUCCESS;
    if (!logged)
        rp_workspace_explain(workspace);
    return RP_EXIT_BAD_INPUT;
}

int rp_workspace_close(rp_workspace *workspace) {
    static rp_tick last_tick;
    if (workspace->world) {
        rp_assets_wait(workspace->world); // So that a missing one is always reported.
        last_tick = *rp_world_tick(workspace->world);
        rp_crash_guard_note("while its world was being destroyed", &last_tick);
    }
    rp_world_destroy(workspace->world);
    workspace->world = NULL;
    rp_asset_library_destroy(workspace->assets);
    workspace->assets = NULL;
    rp_crash_guard_note("while it was being unloaded", NULL);
    if (workspace->reloader)
        rp_reloader_destroy(workspace->reloader);
    else
        rp_game_unload(&workspace->loaded);
    rp_project_close(&workspace->project);
    return workspace->faults ? RP_EXIT_GAME_FAILED : RP_EXIT_SUCCESS;
}
