// A recording that fails is said at once and remembered, and the run goes on.
#include "cli/recordings.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outcome.h"

#include <inttypes.h>
#include <string.h>

static rp_world *world_of(const rp_recordings *self) {
    return self->world ? self->world : self->workspace->world;
}

static void fail(rp_recordings *self) {
    rp_console_say("%s", rp_world_error(world_of(self)));
    self->status = RP_EXIT_BAD_INPUT;
}

// Only the workspace's own world has a log, in which a failed write has shown already.
void rp_recordings_end(rp_recordings *self) {
    if (!rp_recording(world_of(self)))
        return;
    if (!self->world)
        self->status = rp_first_failure(self->status, rp_workspace_end_recording(self->workspace));
    else if (rp_record_end(self->world) != RP_OK)
        fail(self);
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
    if (!self->first || rp_recording(world_of(self)))
        return;
    rp_arena arena = {0};
    self->later += !self->waiting;
    self->waiting = false;
    const char *path = rp_recordings_path(self, &arena);
    if (rp_record_begin(world_of(self), path, NULL) == RP_OK)
        rp_console_say("recording to %s", path);
    else
        fail(self);
    rp_give_back(&arena);
}
