// The requests that hold, step and rewind the host's ticks, and ask about earlier ones.
#include "editor/state.h"

#include "lab/drive/fields.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_OWED_TICKS = 1000 };

rp_status rp_history_arrange(rp_inspector *self) {
    rp_world *world = self->drive.world;
    if (!world || !self->keeps_history || self->mode != RP_INSPECTOR_PLAY) {
        if (self->timeline)
            rp_timeline_destroy(self->timeline);
        self->timeline = NULL;
        return RP_OK;
    }
    if (!self->timeline)
        self->timeline = rp_timeline_create(world, self->history_budget);
    self->keeps_history = self->timeline != NULL;
    return self->timeline ? RP_OK : RP_NOT_ALLOWED;
}

void rp_inspector_keep_history(rp_inspector *self, bool on) {
    self->keeps_history = on;
    rp_history_arrange(self);
}

bool rp_inspector_is_paused(const rp_inspector *self) {
    return self->paused;
}

bool rp_inspector_take_tick(rp_inspector *self) {
    if (!self->paused || !self->owed_ticks)
        return !self->paused;
    self->owed_ticks--;
    return true;
}

bool rp_request_is_playing(rp_request *request) {
    return rp_request_inspector(request)->mode == RP_INSPECTOR_PLAY ||
           rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL, "\"%s\" is only for play mode",
                             rp_request_text(request, "request"));
}

static bool has_history(rp_request *request) {
    return rp_request_is_playing(request) &&
           (rp_request_inspector(request)->timeline ||
            rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL,
                              "the history is off; turn it on, and let some ticks run"));
}

static void run_pause(rp_request *request) {
    rp_inspector *self = request->context;
    if (!rp_request_is_playing(request))
        return;
    self->paused = rp_request_flag(request, "on");
    self->owed_ticks = self->paused ? self->owed_ticks : 0;
}

static void run_step(rp_request *request) {
    rp_inspector *self = request->context;
    if (!rp_request_is_playing(request))
        return;
    self->paused = true;
    self->owed_ticks += self->owed_ticks < MOST_OWED_TICKS;
}

static void run_history(rp_request *request) {
    rp_inspector *self = request->context;
    int64_t wanted = rp_request_number(request, "budget", (int64_t)self->history_budget);
    size_t budget = (uint64_t)wanted < SIZE_MAX ? (size_t)wanted : SIZE_MAX;
    if (budget != self->history_budget)
        rp_inspector_keep_history(self, false);
    self->history_budget = budget;
    self->keeps_history = rp_request_flag(request, "on");
    rp_request_check(request, rp_history_arrange(self));
}

static void run_seek(rp_request *request) {
    rp_inspector *self = request->context;
    if (!has_history(request))
        return;
    self->seeking = true;
    rp_status status =
        rp_timeline_seek(self->timeline, (uint64_t)rp_request_number(request, "tick", 0));
    self->seeking = false;
    // The tick that had a fault has it again.
    if (status != RP_FAULT && !rp_request_check(request, status))
        return;
    self->paused = true;
    self->owed_ticks = 0;
    rp_inspector_refresh(self);
    RP_EACH_EXTENSION (each, self, sought)
        (*each)->sought((*each)->context);
}

static void run_why(rp_request *request) {
    rp_inspector *self = request->context;
    rp_world *world = request->world;
    rp_address address;
    if (!has_history(request) || !rp_request_address(request, &address))
        return;
    char unchanged[512];
    snprintf(unchanged, sizeof unchanged, "%.128s%s%s has not changed since tick %" PRIu64,
             address.part.component->name, *address.part.path ? "." : "", address.part.path,
             rp_timeline_retold_from(self->timeline));
    rp_world *retold = rp_timeline_retell(self->timeline);
    if (!rp_request_check(request, retold ? RP_OK : RP_NOT_ALLOWED))
        return;
    request->world = retold;
    rp_answer_change(request, unchanged);
    request->world = world;
    rp_world_destroy(retold);
}

#define ON                                                                                         \
    { "on", RP_MEMBER_FLAG, .required = true }

const rp_request_type rp_pause_request = {"pause", run_pause, (const rp_member[]){ON, {0}}};

const rp_request_type rp_single_step_request = {"step", run_step, NULL};

const rp_request_type rp_history_request = {
    "history", run_history, (const rp_member[]){ON, {"budget", RP_MEMBER_NUMBER, .least = 1}, {0}}};

const rp_request_type rp_seek_request = {
    "seek", run_seek, (const rp_member[]){{"tick", RP_MEMBER_NUMBER, .required = true}, {0}}};

const rp_request_type rp_retold_why_request = {"why", run_why,
                                               (const rp_member[]){RP_ADDRESS_MEMBERS, {0}}};
