// A recording that fails is said at once and remembered, and the run goes on.
#include "cli/recordings.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outcome.h"

#include <inttypes.h>
#include <string.h>

void rp_recordings_end(rp_recordings *self) {
    if (rp_is_recording(self->workspace->world))
        self->status = rp_first_failure(self->status, rp_workspace_end_recording(self->workspace));
}

const char *rp_recordings_path(const rp_recordings *self, rp_arena *arena) {
    const char *first = self->first;
    if (!self->later)
        return first;
    const char *name = rp_path_name(first), *suffix = strrchr(name, '.');
    suffix = suffix && suffix != name ? suffix : name + strlen(name);
    return rp_format(arena, "%.*s.%" PRIu32 "%s", (int)(suffix - first), first, self->later + 1,
                     suffix);
}

void rp_recordings_resume(rp_recordings *self) {
    if (!self->first || rp_is_recording(self->workspace->world))
        return;
    rp_arena arena = {0};
    self->later++;
    const char *path = rp_recordings_path(self, &arena);
    if (rp_record_begin(self->workspace->world, path, NULL) == RP_OK) {
        rp_console_say("recording to %s", path);
    } else {
        rp_workspace_explain(self->workspace);
        self->status = RP_EXIT_BAD_INPUT;
    }
    rp_give_back(&arena);
}
