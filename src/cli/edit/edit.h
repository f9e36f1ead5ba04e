// What the files of `reprise edit` share.
// The inspector shows the document's world in edit mode, and the game's own, which the workspace
// holds, in play mode. Between plays that one is empty and never ticks, but still takes reloads.
#ifndef REPRISE_CLI_EDIT_H
#define REPRISE_CLI_EDIT_H

#include "cli/inspect.h"
#include "editor/document/document.h"

typedef struct rp_editor {
    rp_workspace workspace;
    rp_world_options world_options;
    rp_saved saved;
    rp_inspection *inspection;
    rp_inspector *inspector;
    rp_viewport *viewport;
    rp_inspector_extension extension;

    const char *scene; // Relative to the project.
    rp_scene_document *document;
    rp_world *shown;     // The document's.
    rp_world *preview;   // Null unless the viewport shows one.
    rp_buffer previewed; // The id of its actor.
    rp_buffer failure;   // See rp_editor_fail.

    bool playing;
    rp_buffer played; // The scene's text when the latest play began.
    const char *bot;  // As --bot gave it.
    const char *record;
    bool recorded; // That path has been used.
    rp_recordings recordings;
    rp_outcome outcome;
    rp_ticker ticker;
    uint64_t due; // When the next tick is, in nanoseconds.
} rp_editor;

// Calls that return false have left the reason here, until the next does.
static inline const char *rp_editor_failure(const rp_editor *self) {
    return self->failure.size ? (const char *)self->failure.bytes : "out of memory";
}

// edit/scene.c

bool rp_editor_fail(rp_editor *self, const char *reason);

// The first writes to the pages, for a logger whose context is the editor. The second writes to
// standard error too.
void rp_editor_log(void *context, rp_log_level level, const char *message);
void rp_editor_warn(rp_editor *self, const char *message);

// Replaces the document, whatever it holds. `scene` is as for rp_workspace_start.
bool rp_editor_open_scene(rp_editor *self, const char *scene);
void rp_editor_close_scene(rp_editor *self);

// After a call on the document that may have changed it.
void rp_editor_follow(rp_editor *self, rp_scene_outcome outcome);

// Shows a copy of the scene in which the actor has had `on_environment_preview`, now and after each
// change. A null id ends that.
bool rp_editor_preview(rp_editor *self, const char *id);

// edit/play.c

// Replaces the game's world with an empty one, and returns to edit mode. If this fails there is no
// such world, and the editor must end.
bool rp_editor_stop(rp_editor *self);

// A failure leaves it in edit mode.
bool rp_editor_play(rp_editor *self);

// Runs a tick if one is due, and returns how many milliseconds it is to the next, up to `most`.
uint32_t rp_editor_tick(rp_editor *self, uint32_t most);

// edit/requests.c
void rp_editor_extend_inspector(rp_editor *self);

// edit/rescue.c

// From now on, unsaved edits are written beside the scene however the process ends. SIGINT, SIGTERM
// and SIGHUP ask for an end, which comes a few seconds later if the game hangs.
void rp_editor_guard(rp_editor *self);
bool rp_editor_is_asked_to_end(void);

// Writes them now, and ends the guard. False if they could not be written anywhere.
bool rp_editor_rescue(void);

// Ends the process by the signal that asked for that, if one did.
void rp_editor_pass_on_signal(void);

#endif
