// A save is FOLDER/NAME.save. The frame has checked its name, and a project's name is made safe
// here, so neither leads out of the folder.
#include "cli/play/saves.h"

#include "base/message.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/quiet.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *rp_saves_usual_folder(rp_project *project) {
    rp_arena *arena = &project->arena;
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    // The XDG specification has a relative path ignored.
    if (!data || *data != '/')
        data = home && *home ? rp_format(arena, "%s/.local/share", home) : NULL;
    char *name = rp_format(arena, "%s", project->name);
    for (char *letter = name; *letter; letter++)
        if (*letter == '/' || (*letter == '.' && letter == name))
            *letter = '_';
    return data ? rp_format(arena, "%s/reprise/%s", data, name) : NULL;
}

static char *path_of(rp_arena *arena, const char *folder, const char *name, rp_error *result) {
    *result = (rp_error){0};
    if (folder)
        return rp_format(arena, "%s/%s.save", folder, name);
    rp_error_set(result, RP_IO_ERROR, "there is no folder for saves; set HOME, or give --saves");
    return NULL;
}

static void take_status(rp_world *world, rp_status status, rp_error *result) {
    if (status)
        rp_error_set(result, status, "%s", rp_world_error(world));
}

static void say_result(rp_world *world, const char *deed, const char *path,
                       const rp_error *result) {
    rp_crash_guard_note(NULL, rp_world_tick(world));
    if (result->status)
        rp_console_say("%s", result->message);
    else
        rp_console_say("tick %" PRIu64 ": %s %s", rp_world_tick(world)->number, deed, path);
}

void rp_saves_write(rp_world *world, const char *folder, const char *name, rp_error *result) {
    rp_arena arena = {0};
    char *path = path_of(&arena, folder, name, result);
    rp_crash_guard_note("while it was being saved", rp_world_tick(world));
    if (path && world->state.stopped) {
        rp_error_set(result, RP_FAULT, "%s is not written, since a fault has stopped the world",
                     path);
    } else if (path) {
        rp_path_make_folders(&arena, path);
        take_status(world, rp_world_save(world, path), result);
    }
    say_result(world, "saved", path, result);
    rp_give_back(&arena);
}

// A recording must end before a load, so the file is first tried on a world of its own.
static void try_load(rp_workspace *workspace, const char *path, rp_error *result) {
    rp_set_quiet(NULL, true);
    rp_world *trial = rp_world_create(workspace->loaded.game,
                                      &(rp_world_options){.assets = workspace->assets}, result);
    if (trial)
        take_status(trial, rp_world_load(trial, path, NULL), result);
    rp_world_destroy(trial);
    rp_set_quiet(NULL, false);
}

void rp_saves_load(rp_recordings *recordings, const char *folder, const char *name,
                   rp_error *result) {
    rp_world *world = recordings->workspace->world;
    rp_arena arena = {0};
    const char *path = path_of(&arena, folder, name, result);
    rp_crash_guard_note("while its save was loading", rp_world_tick(world));
    if (path && rp_recording(world))
        try_load(recordings->workspace, path, result);
    if (!result->status) {
        rp_recordings_end(recordings);
        take_status(world, rp_world_load(world, path, NULL), result);
    }
    say_result(world, "loaded", path, result);
    rp_recordings_resume(recordings);
    rp_give_back(&arena);
}
