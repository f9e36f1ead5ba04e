// Running ticks ahead of what is known, running them again, and confirming them.
// Each tick from `oldest` to the world's own has a snapshot. What a tick logs, and its faults,
// count only once it is confirmed.
#include "net/session.h"

#include <reprise/replay.h>

#include "world/attendant.h"
#include "world/calls.h"
#include "world/cues.h"

#include <inttypes.h>

static bool is_finished(rp_session *session) {
    rp_world *world = session->world;
    bool (*finished)(rp_world *) = world->game->rules.finished;
    if (!finished || !session->options.until_finished)
        return false;
    rp_guard(world, true);
    bool is = finished(world);
    rp_guard(world, false);
    return is;
}

static bool keep_moment(rp_session *session) {
    rp_world *world = session->world;
    uint64_t tick = rp_present_tick(session), last = session->options.last_tick;
    rp_moment *moment = rp_moment_at(session, tick);
    moment->is_last = world->state.stopped || (last && tick >= last) || is_finished(session);
    moment->hash = rp_world_hash(world);
    moment->snapshot = rp_world_snapshot(world);
    return moment->snapshot != NULL;
}

static void halt_if_last(rp_session *session) {
    rp_world *world = session->world;
    uint64_t tick = session->info.confirmed_tick;
    if (!rp_moment_at(session, tick)->is_last)
        return;
    if (world->state.stopped) {
        rp_report_stop(world);
        rp_session_halt(session, RP_FAULT, "%s", rp_world_error(world));
    } else {
        rp_session_halt(session, RP_OK, "the session has ended after tick %" PRIu64, tick);
    }
}

bool rp_begin_ticks(rp_session *session) {
    uint64_t tick = rp_present_tick(session);
    if (!keep_moment(session))
        return false;
    session->oldest = session->open = session->info.confirmed_tick = tick;
    session->hashes[tick % RP_HASH_TICKS] = (uint32_t)rp_moment_at(session, tick)->hash;
    session->info.stage = RP_SESSION_IS_WAITING;
    rp_forget_later_cues(session->world);
    halt_if_last(session);
    return true;
}

// Ticks before our first have the commands of whoever had our seat.
static bool keep_results(rp_session *session, rp_moment *moment) {
    const rp_command_result *result;
    uint32_t player = session->info.player;
    uint64_t tick = rp_present_tick(session);
    moment->results.size = 0;
    if (!rp_is_seated(session) || tick < session->seats[player].first)
        return true;
    bool is_arrival = rp_arrives_in(session, player, tick);
    for (size_t i = 0; (result = rp_world_result(session->world, i)); i++) {
        if (result->player != player)
            continue;
        if (!is_arrival &&
            !rp_buffer_append(rp_session_memory(session), &moment->results, result, sizeof *result))
            return false;
        is_arrival = false;
    }
    return true;
}

// A tick that left something out is not the one that other peers ran, so that ends the session.
static bool run_tick(rp_session *session) {
    rp_world *world = session->world;
    uint64_t tick = rp_present_tick(session) + 1, faults = world->stats.faults;
    rp_moment *moment = rp_moment_at(session, tick);
    if (!rp_session_expect_memory(session, rp_feed_tick(session, world, tick)))
        return false;
    moment->plan = rp_plan_tick(session, tick);
    moment->log.size = 0;
    world->held_log = &moment->log;
    rp_status status = rp_step_unheld(world, world->state.fixed_duration);
    world->held_log = NULL;
    moment->faults = world->stats.faults - faults;
    world->stats.faults = faults;
    if (status && status != RP_FAULT) {
        rp_session_halt(session, status, "tick %" PRIu64 ": %s", tick, rp_world_error(world));
        return false;
    }
    return rp_session_expect_memory(session, !world->shortfall && keep_results(session, moment) &&
                                                 keep_moment(session));
}

static void drop_snapshot(rp_session *session, uint64_t tick) {
    rp_moment *moment = rp_moment_at(session, tick);
    rp_snapshot_release(moment->snapshot);
    moment->snapshot = NULL;
}

static bool go_back(rp_session *session, uint64_t tick) {
    uint64_t present = rp_present_tick(session);
    rp_status status = rp_world_restore(session->world, rp_moment_at(session, tick)->snapshot);
    if (status)
        rp_session_halt(session, status, "%s", rp_world_error(session->world));
    else
        for (uint64_t later = tick + 1; later <= present; later++)
            drop_snapshot(session, later);
    return !status;
}

void rp_return_to_confirmed(rp_session *session) {
    uint64_t confirmed = session->info.confirmed_tick;
    if (rp_moment_at(session, confirmed)->snapshot &&
        (rp_present_tick(session) == confirmed || go_back(session, confirmed)))
        rp_cancel_later_cues(session->world);
}

static bool can_go_on(rp_session *session) {
    return !session->halted && !rp_moment_at(session, rp_present_tick(session))->is_last;
}

void rp_correct_ticks(rp_session *session) {
    rp_trail *trail = &session->world->trail;
    uint64_t present = rp_present_tick(session), wrong = session->info.confirmed_tick + 1;
    while (wrong <= present && rp_moment_at(session, wrong)->plan == rp_plan_tick(session, wrong))
        wrong++;
    if (wrong > present || !go_back(session, wrong - 1))
        return;
    session->info.rollbacks++;
    bool hurried = trail->hurried;
    for (; wrong <= present && can_go_on(session); wrong++) {
        trail->hurried = hurried || wrong < present;
        session->info.repeated_ticks += run_tick(session);
    }
    trail->hurried = hurried;
}

// Who has no seat has no input to see the effect of, and so predicts nothing. A host always does,
// because it is what opens the ticks.
bool rp_advance_tick(rp_session *session) {
    const rp_session_options *options = &session->options;
    uint64_t tick = rp_present_tick(session) + 1, turn = tick + options->input_delay_ticks;
    bool hosts = session->info.is_host, seated = rp_is_seated(session);
    if (!can_go_on(session) || turn > session->info.confirmed_tick + RP_AHEAD_TICKS ||
        tick > rp_known_tick(session) + (hosts || seated ? options->max_prediction_ticks : 0))
        return false;
    if (seated)
        rp_take_turns(session, turn);
    if (hosts && !session->halted)
        rp_host_open(session, turn);
    return !session->halted && run_tick(session);
}

// Returns why the recorded world cannot follow, or null.
static const char *repeat_tick(rp_session *session, rp_world *world, uint64_t tick) {
    if (world->state.tick.number + 1 != tick)
        return "its world is at another tick; call rp_session_confirmed just before "
               "rp_record_begin, and do not step that world";
    if (!rp_feed_tick(session, world, tick) ||
        rp_step_unheld(world, world->state.fixed_duration) == RP_OUT_OF_MEMORY)
        return "memory ran out";
    return rp_world_hash(world) == rp_moment_at(session, tick)->hash
               ? NULL
               : "a second world did not get the same state, for which `reprise check` finds the "
                 "cause";
}

static void record_tick(rp_session *session, uint64_t tick) {
    rp_world *world = session->confirmed;
    const char *flaw = world && rp_recording(world) ? repeat_tick(session, world, tick) : NULL;
    if (!flaw)
        return;
    rp_record_end(world);
    rp_world_log(session->world, RP_LOG_ERROR, "tick %" PRIu64 ": the recording has stopped: %s",
                 tick, flaw);
}

// A host that gives up on us goes on without the turns that it has not got.
uint64_t rp_settled_tick(const rp_session *session) {
    uint64_t tick = rp_known_tick(session);
    return session->has_seat && session->accepted <= tick ? session->accepted - 1 : tick;
}

void rp_confirm_ticks(rp_session *session) {
    rp_session_info *info = &session->info;
    while (!session->halted && info->confirmed_tick < rp_settled_tick(session) &&
           info->confirmed_tick < rp_present_tick(session)) {
        uint64_t tick = ++info->confirmed_tick;
        const rp_moment *moment = rp_moment_at(session, tick);
        session->hashes[tick % RP_HASH_TICKS] = (uint32_t)moment->hash;
        session->world->stats.faults += moment->faults;
        record_tick(session, tick);
        rp_release_log(session->world, &moment->log);
        rp_settle_orders(session);
        rp_session_tell(session,
                        (rp_session_event){.kind = RP_SESSION_CONFIRMED,
                                           .player = info->player,
                                           .tick = tick,
                                           .hash = moment->hash},
                        NULL);
        halt_if_last(session);
        if (tick > RP_KEPT_TICKS)
            rp_forget_ticks(session, tick - RP_KEPT_TICKS);
    }
}

void rp_forget_ticks(rp_session *session, uint64_t tick) {
    while (session->oldest < tick && session->oldest < session->info.confirmed_tick)
        drop_snapshot(session, session->oldest++);
}

rp_world *rp_session_confirmed(rp_session *session) {
    rp_world *world = session->world;
    const rp_snapshot *snapshot = rp_moment_at(session, session->info.confirmed_tick)->snapshot;
    if (rp_is_barred(world, "get the confirmed world"))
        return NULL;
    if (!snapshot) {
        rp_world_fail(world, RP_NOT_PRESENT, "the host's world has not arrived");
        return NULL;
    }
    if (session->confirmed && rp_recording(session->confirmed))
        return session->confirmed;
    rp_error error = {RP_OK, ""};
    rp_world_options options = world->options;
    options.logger = (rp_logger){0};
    if (!session->confirmed)
        session->confirmed = rp_world_create(world->game, &options, &error);
    rp_status status =
        session->confirmed ? rp_world_restore(session->confirmed, snapshot) : error.status;
    if (status)
        rp_world_fail(world, status, "%s",
                      session->confirmed ? rp_world_error(session->confirmed) : error.message);
    return status ? NULL : session->confirmed;
}
