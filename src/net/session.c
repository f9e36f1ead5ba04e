// A session's life, and the order of the work in one call. The world is guarded at all times but
// while the session itself works on it.
#include "net/session.h"

#include "base/message.h"
#include "base/os.h"
#include "world/calls.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    DEFAULT_PREDICTION_TICKS = 16,
    DEFAULT_TIMEOUT_MILLISECONDS = 10000,
    DEFAULT_STATE_BYTES = 256 << 20,
    STALL_MILLISECONDS = 500
};

void rp_session_tell(rp_session *session, rp_session_event event, const char *format, ...) {
    if (!session->options.listen)
        return;
    char text[1200];
    event.text = format ? text : "";
    va_list arguments;
    va_start(arguments, format);
    if (format)
        vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rp_guard(session->world, true);
    session->options.listen(session->options.context, session, &event);
    rp_guard(session->world, false);
    rp_lift_intake(session);
}

void rp_session_halt(rp_session *session, rp_status status, const char *format, ...) {
    if (session->halted && status != RP_DIVERGED)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(session->outcome.message, sizeof session->outcome.message, format, arguments);
    va_end(arguments);
    session->outcome.status = status;
    session->halted = true;
    session->halted_at = session->now;
}

bool rp_session_expect_memory(rp_session *session, bool enough) {
    if (!enough)
        rp_session_halt(session, RP_OUT_OF_MEMORY, "the session has run out of memory");
    return enough;
}

// It is never zero, which stands for no time.
static void read_clock(rp_session *session) {
    const rp_transport *transport = &session->options.transport;
    uint64_t now = 1 + (transport->clock ? transport->clock(transport->context)
                                         : rp_os_clock_nanoseconds() / 1000000);
    session->now = now > session->now ? now : session->now;
}

static const char *flaw_in(const rp_session_options *options) {
    if (!options || !options->transport.send || !options->transport.receive)
        return "it needs a transport with `send` and `receive`";
    if (options->input_delay_ticks > RP_MAX_DELAY_TICKS)
        return "the input delay can be at most 30 ticks";
    if (options->max_prediction_ticks > RP_MAX_PREDICTION_TICKS)
        return "the prediction can be at most 100 ticks";
    if (options->max_players > RP_SEATS)
        return "it can have at most 8 players";
    if (options->max_spectators > RP_MAX_SPECTATORS)
        return "it can have at most 32 spectators";
    if (options->min_players > (options->max_players ? options->max_players : 2))
        return "it would wait for more players than it has room for";
    if ((options->game_version && strlen(options->game_version) > RP_LABEL_BYTES) ||
        (options->platform && strlen(options->platform) > RP_LABEL_BYTES))
        return "the game's version and the platform can have at most 64 bytes each";
    return NULL;
}

static rp_session_options with_defaults(rp_session_options options) {
    if (!options.max_prediction_ticks)
        options.max_prediction_ticks = DEFAULT_PREDICTION_TICKS;
    if (!options.timeout_milliseconds)
        options.timeout_milliseconds = DEFAULT_TIMEOUT_MILLISECONDS;
    if (!options.max_state_bytes)
        options.max_state_bytes = DEFAULT_STATE_BYTES;
    if (options.max_state_bytes > SIZE_MAX / 4)
        options.max_state_bytes = SIZE_MAX / 4;
    if (!options.max_players)
        options.max_players = 2;
    options.game_version = options.platform = NULL;
    return options;
}

static void release(rp_session *session) {
    const rp_allocator *memory = rp_session_memory(session);
    while (session->peer_count)
        rp_peer_remove(session, 0);
    rp_world_destroy(session->confirmed);
    for (rp_moment *moment = session->ring; moment < session->ring + RP_RING_TICKS; moment++) {
        for (rp_turn *turn = moment->turns; turn < moment->turns + RP_SEATS; turn++) {
            rp_buffer_release(memory, &turn->input);
            rp_buffer_release(memory, &turn->commands);
        }
        rp_snapshot_release(moment->snapshot);
        rp_buffer_release(memory, &moment->results);
        rp_buffer_release(memory, &moment->log);
    }
    for (uint32_t player = 0; player < RP_SEATS; player++)
        rp_buffer_release(memory, &session->seats[player].input);
    rp_catalogue_release(&session->catalogue);
    rp_buffer *buffers[] = {&session->schema, &session->message, &session->scratch,
                            &session->given,  &session->orders,  &session->sequences};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        rp_buffer_release(memory, buffers[i]);
    rp_release(memory, session, sizeof *session);
}

// What waits in the intake is no part of the state that others get, and goes into our first turn.
static bool begin_hosting(rp_session *session) {
    rp_world *world = session->world;
    size_t waiting = world->intake.size;
    world->intake.size = 0;
    bool begun = rp_begin_ticks(session);
    world->intake.size = waiting;
    if (!session->options.spectate) {
        session->info.player = 0;
        rp_seat_take(session, 0, session->open + 1, &(rp_buffer){0});
    }
    return begun;
}

static rp_session *create(rp_world *world, const rp_session_options *options, bool hosts) {
    const char *what = hosts ? "host a session" : "join a session";
    if (!world || rp_check_changeable(world, what))
        return NULL;
    const char *flaw = world->inert ? "a document cannot step" : flaw_in(options);
    if (flaw) {
        rp_world_fail(world, RP_INVALID_ARGUMENT, "cannot %s: %s", what, flaw);
        return NULL;
    }
    rp_session *session = rp_allocate(rp_memory_of(world), sizeof *session);
    if (!session) {
        rp_out_of_memory(world);
        return NULL;
    }
    session->world = world;
    session->options = with_defaults(*options);
    session->info.is_host = hosts;
    session->info.player = RP_SPECTATOR;
    session->catalogue.allocator = rp_memory_of(world);
    read_clock(session);
    session->nonces = rp_text_hash((const char *)&session->now, sizeof session->now);
    if (rp_learn_identity(session, options) ||
        !(hosts ? begin_hosting(session)
                : rp_peer_add(session, 0, (uint16_t)session->nonces) != NULL)) {
        release(session);
        rp_out_of_memory(world);
        return NULL;
    }
    world->in_session = true;
    rp_guard(world, true);
    return session;
}

rp_session *rp_session_host(rp_world *world, const rp_session_options *options) {
    return create(world, options, true);
}

rp_session *rp_session_join(rp_world *world, const rp_session_options *options) {
    return create(world, options, false);
}

static rp_status check_free(rp_session *session, const char *what) {
    return session->busy ? rp_world_fail(session->world, RP_NOT_ALLOWED,
                                         "cannot %s from inside one of its own callbacks", what)
                         : rp_check_idle(session->world, what);
}

void rp_session_destroy(rp_session *session) {
    if (!session)
        return;
    rp_world *world = session->world;
    if (check_free(session, "destroy a session")) {
        rp_world_log(world, RP_LOG_ERROR, "%s", rp_world_error(world));
        return;
    }
    rp_guard(world, false);
    rp_return_to_confirmed(session);
    world->in_session = false;
    release(session);
}

// A guest that lacks nobody's turn is waiting for the host, whatever that plays as.
static uint32_t find_laggard(const rp_session *session) {
    uint64_t known = rp_known_tick(session);
    for (uint32_t player = 0; player < RP_SEATS; player++)
        if (session->seats[player].taken && session->seats[player].next == known + 1 &&
            player != session->info.player)
            return player;
    return RP_SPECTATOR;
}

static void watch_for_stall(rp_session *session, bool progressed) {
    rp_session_info *info = &session->info;
    if (progressed)
        session->blocked_since = 0;
    else if (!session->blocked_since)
        session->blocked_since = session->now;
    bool stalled = !progressed && session->now - session->blocked_since >= STALL_MILLISECONDS;
    if (stalled == info->is_stalled)
        return;
    info->is_stalled = stalled;
    rp_session_event event = {.kind = stalled ? RP_SESSION_STALLED : RP_SESSION_RESUMED,
                              .player = stalled ? find_laggard(session) : RP_SPECTATOR,
                              .tick = rp_present_tick(session)};
    if (stalled)
        rp_session_tell(session, event, "waiting for %s",
                        event.player == RP_SPECTATOR ? "the host"
                                                     : rp_name_player(event.player).text);
    else
        rp_session_tell(session, event, "the game goes on");
}

static void run_ticks(rp_session *session) {
    uint64_t confirmed = session->info.confirmed_tick;
    bool advanced = false;
    rp_correct_ticks(session);
    rp_confirm_ticks(session);
    uint32_t due = session->info.is_host ? 1 : rp_guest_pace(session);
    for (uint32_t i = 0; i < due && rp_advance_tick(session); i++) {
        advanced = true;
        rp_confirm_ticks(session);
    }
    watch_for_stall(session,
                    advanced || session->halted || confirmed != session->info.confirmed_tick);
}

static void end(rp_session *session) {
    while (session->peer_count)
        rp_peer_remove(session, 0);
    rp_return_to_confirmed(session);
    session->info.stage = RP_SESSION_IS_OVER;
    session->info.is_stalled = false;
    rp_session_tell(session,
                    (rp_session_event){.kind = RP_SESSION_ENDED,
                                       .player = session->info.player,
                                       .tick = session->info.confirmed_tick,
                                       .status = session->outcome.status},
                    "%s", session->outcome.message);
}

static void announce_entry(rp_session *session) {
    const rp_session_info *info = &session->info;
    if (session->announced || info->stage == RP_SESSION_IS_JOINING)
        return;
    session->announced = true;
    rp_session_tell(session,
                    (rp_session_event){.kind = RP_SESSION_ENTERED,
                                       .player = info->player,
                                       .tick = info->confirmed_tick},
                    "%s after tick %" PRIu64 ", as %s", info->is_host ? "hosting" : "joined",
                    info->confirmed_tick, rp_name_player(info->player).text);
}

static void work(rp_session *session, bool steps) {
    bool hosts = session->info.is_host;
    read_clock(session);
    rp_receive_packets(session);
    // A guest stops hearing at the host's world, so that this comes before any other event.
    if (session->info.stage == RP_SESSION_IS_JOINING)
        rp_guest_hear(session);
    announce_entry(session);
    (hosts ? rp_host_hear : rp_guest_hear)(session);
    if (steps && session->info.stage == RP_SESSION_IS_RUNNING && !session->halted)
        run_ticks(session);
    bool done = (hosts ? rp_host_answer : rp_guest_answer)(session);
    rp_send_packets(session);
    if (session->halted && done)
        end(session);
}

static rp_status call(rp_session *session, bool steps) {
    rp_world *world = session->world;
    rp_status status = check_free(session, steps ? "step a session" : "poll a session");
    if (status)
        return status;
    session->busy = true;
    rp_guard(world, false);
    rp_lift_intake(session);
    if (session->info.stage != RP_SESSION_IS_OVER)
        work(session, steps);
    if (steps)
        session->given.size = 0;
    rp_guard(world, true);
    session->busy = false;
    const rp_error *outcome = &session->outcome;
    return session->info.stage == RP_SESSION_IS_OVER && outcome->status
               ? rp_world_fail(world, outcome->status, "%s", outcome->message)
               : RP_OK;
}

rp_status rp_session_step(rp_session *session) {
    return call(session, true);
}

rp_status rp_session_poll(rp_session *session) {
    return call(session, false);
}

const rp_session_info *rp_session_get_info(rp_session *session) {
    rp_session_info *info = &session->info;
    info->present = info->round_trip_milliseconds = 0;
    for (uint32_t player = 0; player < RP_SEATS; player++)
        info->present |= (uint32_t)session->seats[player].taken << player;
    for (uint32_t i = 0; i < session->peer_count; i++) {
        uint32_t round_trip = (uint32_t)session->peers[i]->link.round_trip;
        if (round_trip > info->round_trip_milliseconds)
            info->round_trip_milliseconds = round_trip;
    }
    return info;
}
