// Specs and recordings see only the session's confirmed world, so a wrong prediction breaks no
// invariant and is in no replay.
#include "cli/online/online.h"

#include "base/message.h"
#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/quiet.h"
#include "net/session.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_DELAY_TICKS = 2, SPECTATORS = 32 };

// In nanoseconds. A run that falls further behind than the last drops the time that it has lost.
enum { MILLISECOND = 1000000, SECOND = 1000000000, LONGEST_DELAY = 250000000 };

static const rp_allocator heap;

// Which files are data shows only when the game starts. It starts here as it does by default, so
// that the hash does not depend on the scene, the save or the tick that a machine is at. Whatever
// goes wrong in that does so on every machine.
static rp_status hash_content(rp_workspace *workspace, uint64_t *hash, rp_error *error) {
    rp_workspace trial = {
        .project = workspace->project, .loaded = workspace->loaded, .assets = workspace->assets};
    trial.project.arena = (rp_arena){0};
    rp_set_quiet(NULL, true);
    rp_workspace_start(&trial, NULL, (rp_world_options){0});
    rp_status status = trial.world
                           ? rp_project_hash_content(&trial.project, trial.world, hash, error)
                           : rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
    rp_crash_guard_note(NULL, rp_world_tick(workspace->world));
    rp_world_destroy(trial.world);
    rp_set_quiet(NULL, false);
    rp_project_close(&trial.project);
    return status;
}

static void give(void *context, rp_world *world, uint32_t player, uint64_t tick) {
    rp_online *self = context;
    (void)tick;
    self->give(self->context, world, player);
}

static rp_world *confirmed_world(rp_online *self) {
    rp_world *world = rp_session_confirmed(self->session);
    if (!world && !self->error.status) {
        rp_error_set(&self->error, RP_OUT_OF_MEMORY, "%s", rp_world_error(self->workspace->world));
        rp_console_say("%s", self->error.message);
    }
    return world;
}

// More ticks may be confirmed before the session can be left, so this one is kept.
static void leave_at(rp_online *self, uint64_t tick) {
    rp_world *world = confirmed_world(self);
    rp_recordings_end(self->recordings);
    self->last = world ? rp_world_snapshot(world) : NULL;
    self->last_tick = tick;
}

static void leave_if_due(rp_online *self, uint64_t tick) {
    if (!self->last && self->ticks.given && tick >= self->ticks.value &&
        !rp_session_get_info(self->session)->is_host)
        leave_at(self, tick);
}

static void enter(rp_online *self, uint64_t tick) {
    self->entered = true;
    self->outcome->broken = false;
    if (self->recordings->first && (self->recordings->world = confirmed_world(self)))
        rp_recordings_resume(self->recordings);
    leave_if_due(self, tick);
}

static void confirm(rp_online *self, uint64_t tick) {
    if (self->last)
        return;
    self->outcome->ticks_run++;
    rp_world *world = self->workspace->world->game->spec_count ? confirmed_world(self) : NULL;
    if (world && !world->state.stopped && rp_outcome_judge(self->outcome, world) != RP_OK) {
        rp_error_set(&self->error, RP_FAULT, "%s", rp_world_error(world));
        rp_console_say("%s", self->error.message);
        leave_at(self, tick);
    }
    leave_if_due(self, tick);
}

static void hear_end(rp_online *self, const rp_session_event *event) {
    bool said = event->status == RP_DIVERGED || event->status == RP_FAULT;
    if (self->last && event->status != RP_DIVERGED)
        return;
    rp_error_set(&self->error, event->status, "%s", event->status ? event->text : "");
    self->host_has_left = self->session->host_has_left;
    if (said)
        rp_console_say("the session has ended after tick %" PRIu64, event->tick);
    else if (self->entered)
        rp_console_say("%s", event->text);
    else
        rp_console_say("cannot join %s: %s", rp_udp_address(self->udp), event->text);
}

static void hear(void *context, rp_session *session, const rp_session_event *event) {
    rp_online *self = context;
    (void)session;
    if (*event->text && event->kind != RP_SESSION_ENDED)
        rp_console_say("%s", event->text);
    if (event->kind == RP_SESSION_ENTERED) {
        enter(self, event->tick);
    } else if (event->kind == RP_SESSION_CONFIRMED) {
        confirm(self, event->tick);
    } else if (event->kind == RP_SESSION_RESULT) {
        rp_buffer_append(&heap, &self->results, event->result, sizeof *event->result);
    } else if (event->kind == RP_SESSION_DESYNC) {
        self->desynced = true;
        rp_online_keep_desync(&self->workspace->project, event);
    } else if (event->kind == RP_SESSION_ENDED) {
        hear_end(self, event);
    }
}

static uint32_t count_seats(const rp_game *game, const rp_frame_session_options *request) {
    uint32_t seats = rp_game_rules(game)->players;
    seats = seats > request->min_players ? seats : request->min_players;
    seats = seats < RP_MAX_SESSION_PLAYERS ? seats : RP_MAX_SESSION_PLAYERS;
    return request->max_players ? request->max_players : seats > 2 ? seats : 2;
}

static rp_session_options options_for(rp_online *self, const rp_frame_session_options *request) {
    rp_world *world = self->workspace->world;
    rp_number delay = self->arguments->input_delay;
    uint64_t tick = rp_world_tick(world)->number;
    return (rp_session_options){
        .give = give,
        .listen = hear,
        .context = self,
        .spectate = request->spectate,
        .input_delay_ticks = delay.given ? (uint32_t)delay.value : DEFAULT_DELAY_TICKS,
        .timeout_milliseconds = (uint32_t)self->arguments->timeout.value * 1000,
        .game_version = self->workspace->project.game_version,
        .max_players = count_seats(world->game, request),
        .max_spectators = SPECTATORS,
        .min_players = request->min_players,
        .last_tick = self->ticks.given && self->ticks.value <= UINT64_MAX - tick
                         ? tick + self->ticks.value
                         : 0,
        .until_finished = self->until_finished};
}

static bool open_session(rp_online *self, bool hosts, const rp_frame_session_options *request) {
    rp_world *world = self->workspace->world;
    rp_session_options options = options_for(self, request);
    if (hash_content(self->workspace, &options.content, &self->error) != RP_OK)
        return false;
    self->udp = (hosts ? rp_udp_listen : rp_udp_connect)(request->address, &self->error);
    if (!self->udp)
        return false;
    options.transport = rp_udp_transport(self->udp);
    rp_recordings_end(self->recordings);
    self->session = (hosts ? rp_session_host : rp_session_join)(world, &options);
    if (!self->session)
        rp_error_set(&self->error, RP_INVALID_ARGUMENT, "%s", rp_world_error(world));
    return self->session != NULL;
}

bool rp_online_begin(rp_online *self, bool hosts, const rp_frame_session_options *request) {
    self->entered = self->host_has_left = false;
    self->error = (rp_error){0};
    if (!open_session(self, hosts, request)) {
        rp_console_say("%s", self->error.message);
        rp_udp_close(self->udp);
        self->udp = NULL;
        return false;
    }
    rp_console_say("%s %s", hosts ? "listening on" : "joining", rp_udp_address(self->udp));
    if (hosts && request->min_players > !request->spectate)
        rp_console_say("the game begins with %" PRIu32 " player%s", request->min_players,
                       rp_plural(request->min_players));
    return true;
}

// A guest's last tick may be the host's too, and the two then still compare their hashes of it.
bool rp_online_is_over(rp_online *self) {
    const rp_session_info *info = rp_session_get_info(self->session);
    return info->stage == RP_SESSION_IS_OVER || self->error.status ||
           (self->last && info->confirmed_tick > self->last_tick);
}

void rp_online_end(rp_online *self) {
    if (!self->session)
        return;
    rp_world *world = self->workspace->world;
    bool leaves = self->last || rp_session_get_info(self->session)->stage != RP_SESSION_IS_OVER;
    rp_recordings_end(self->recordings);
    self->recordings->world = NULL;
    rp_session_destroy(self->session);
    rp_udp_close(self->udp);
    if (self->last && rp_world_restore(world, self->last) != RP_OK)
        rp_workspace_explain(self->workspace);
    if (leaves && self->entered)
        rp_console_say("left the session after tick %" PRIu64, rp_world_tick(world)->number);
    rp_snapshot_release(self->last);
    rp_buffer_release(&heap, &self->results);
    self->results = (rp_buffer){0};
    self->session = NULL;
    self->udp = NULL;
    self->last = NULL;
}

int rp_online_status(const rp_online *self) {
    rp_status status = self->error.status;
    if (self->desynced || status == RP_FAULT)
        return RP_EXIT_GAME_FAILED;
    return status && !self->host_has_left ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

void rp_online_run(rp_online *self, uint64_t speed) {
    const rp_world *world = self->workspace->world;
    uint64_t began = rp_os_clock_nanoseconds(), due = began;
    while (!rp_interrupted() && !rp_online_is_over(self)) {
        uint64_t now = rp_os_clock_nanoseconds();
        if (now < due) {
            rp_udp_wait(self->udp, (uint32_t)((due - now + MILLISECOND - 1) / MILLISECOND));
            rp_session_poll(self->session);
            continue;
        }
        rp_session_step(self->session);
        self->results.size = 0;
        fflush(stdout);
        due = (now - due > LONGEST_DELAY ? now : due) +
              (uint64_t)(world->state.fixed_duration * SECOND / RP_TIME_PER_SECOND) / speed;
    }
    self->outcome->seconds = (double)(rp_os_clock_nanoseconds() - began) / SECOND;
}
