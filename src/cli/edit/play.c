// The editor's changes of mode, and the ticks of a play. A play begins as `reprise run` does, with
// the document's text for the scene's file, and nothing that happens in it reaches the document.
#include "cli/edit/edit.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "world/world.h"

// In nanoseconds. A play that falls further behind than the second drops the time that it has lost.
enum { MILLISECOND = 1000000, LONGEST_DELAY = 250000000, SECOND = 1000000000 };

static void end_world(rp_editor *self) {
    rp_workspace *workspace = &self->workspace;
    if (self->playing)
        rp_inspector_set_world(self->inspector, self->shown, RP_INSPECTOR_EDIT);
    self->playing = self->ticker.held = false;
    if (workspace->world)
        rp_recordings_end(&self->recordings);
    self->recordings.first = NULL;
    rp_watched_scene_close(&self->saved.scene);
    rp_crash_guard_note("while its world was being destroyed", NULL);
    rp_world_destroy(workspace->world);
    workspace->world = NULL;
    workspace->faults = workspace->earlier_faults = 0;
    workspace->last_fault[0] = '\0';
    // A reload that the last world refused is no reason to keep the next on the old code.
    workspace->loaded.game = rp_reloader_game(workspace->reloader);
    self->saved.generation = rp_reloader_generation(workspace->reloader);
}

bool rp_editor_stop(rp_editor *self) {
    rp_workspace *workspace = &self->workspace;
    end_world(self);
    workspace->scene_text = "{}";
    rp_crash_guard_note("while it was being edited", NULL);
    if (rp_workspace_create_world(workspace, self->world_options))
        return rp_editor_fail(self, "the game cannot make a world; the terminal has the reason");
    self->saved.lacks_data = rp_workspace_load_data(workspace) != RP_EXIT_SUCCESS;
    rp_crash_guard_note("while it was being edited", NULL);
    rp_workspace_define_prefabs(workspace);
    self->saved.scene = rp_watched_scene_open(workspace, self->scene);
    if (self->shown && rp_world_game(self->shown) != workspace->loaded.game)
        rp_scene_document_reload(self->document);
    return true;
}

static bool begin_recording(rp_editor *self) {
    rp_world *world = self->workspace.world;
    self->recordings.first = self->record;
    if (!self->record)
        return true;
    if (self->recorded)
        rp_recordings_resume(&self->recordings);
    else
        self->recorded = rp_record_begin(world, self->record, NULL) == RP_OK;
    return rp_recording(world);
}

static bool start_world(rp_editor *self) {
    rp_workspace *workspace = &self->workspace;
    rp_bot bot;
    if (rp_bot_choose(workspace->loaded.game, self->bot, RP_BOT_GAME, &bot))
        return rp_editor_fail(self, "the game no longer has the bot that --bot asks for");
    workspace->scene_text = (const char *)self->played.bytes;
    workspace->echo = (rp_logger){rp_editor_log, self};
    bool started = !rp_workspace_start(workspace, self->scene, self->world_options);
    workspace->echo = (rp_logger){0};
    if (!started || !begin_recording(self))
        return rp_editor_fail(self, workspace->world ? rp_world_error(workspace->world)
                                                     : "the game cannot make a world");
    self->ticker = (rp_ticker){.workspace = workspace, .outcome = &self->outcome, .bot = bot};
    return true;
}

bool rp_editor_play(rp_editor *self) {
    size_t size_bytes;
    const char *errors = rp_scene_document_state_of(self->document).errors;
    if (errors)
        return rp_editor_fail(self, errors);
    const char *text = rp_scene_document_text(self->document, &size_bytes);
    self->played.size = 0;
    if (!rp_buffer_append(&(rp_allocator){0}, &self->played, text, size_bytes) ||
        !rp_buffer_append(&(rp_allocator){0}, &self->played, "", 1))
        return rp_editor_fail(self, "out of memory");
    rp_editor_preview(self, NULL);
    end_world(self);
    if (!start_world(self)) {
        rp_editor_stop(self);
        return false;
    }
    self->saved.scene = rp_watched_scene_open(&self->workspace, self->scene);
    self->saved.lacks_data = false;
    self->playing = true;
    self->due = rp_os_clock_nanoseconds();
    rp_inspection_attend(self->inspection, &self->ticker);
    return true;
}

uint32_t rp_editor_tick(rp_editor *self, uint32_t most) {
    if (!self->playing)
        return most;
    uint64_t now = rp_os_clock_nanoseconds();
    bool paused = rp_inspector_is_paused(self->inspector);
    if (now >= self->due || paused) {
        if (!rp_inspector_take_tick(self->inspector))
            return most;
        if (rp_ticker_get_state(&self->ticker) != RP_TICKER_RUNS) {
            rp_ticker_rest(&self->ticker, "it waits in the editor");
            return most;
        }
        rp_crash_guard_note(NULL, rp_world_tick(self->workspace.world));
        rp_ticker_step(&self->ticker);
        if (self->ticker.held)
            rp_inspector_log(self->inspector, RP_LOG_ERROR, self->ticker.reason);
        self->due =
            (paused || now - self->due > LONGEST_DELAY ? now : self->due) +
            (uint64_t)(self->workspace.world->state.fixed_duration * SECOND / RP_TIME_PER_SECOND);
        now = rp_os_clock_nanoseconds();
    }
    uint64_t wait = paused || now >= self->due ? 0 : (self->due - now) / MILLISECOND + 1;
    return wait < most ? (uint32_t)wait : most;
}
