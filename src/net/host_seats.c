// Who the host lets in, where they sit, and how they go.
// A guest gets the confirmed world and every later turn, and catches up as a spectator would. Its
// seat begins a little after that, so the others need not wait for it.
#include "net/session.h"

#include <inttypes.h>

enum { SPARE_LEAD_TICKS = 4, MAX_LEAD_TICKS = 60, SPARE_BACKLOG_BYTES = 16 << 20 };

void rp_host_broadcast(rp_session *session, const rp_writer *message, const rp_peer *except) {
    for (uint32_t i = 0; i < session->peer_count; i++)
        if (rp_is_admitted(session->peers[i]) && session->peers[i] != except)
            rp_peer_post(session->peers[i], message);
}

static rp_writer write_opening(rp_session *session, uint64_t ticks) {
    rp_writer out = rp_message_begin(session, RP_SAY_OPEN, 0);
    if (ticks != 1)
        rp_write_number(&out, ticks);
    return out;
}

void rp_host_open(rp_session *session, uint64_t tick) {
    if (tick <= session->open)
        return;
    rp_writer out = write_opening(session, tick - session->open);
    rp_host_broadcast(session, &out, NULL);
    session->open = tick;
}

static rp_writer write_seat(rp_session *session, uint32_t player, uint64_t tick, bool is_news,
                            const rp_buffer *input) {
    rp_writer out = rp_message_begin(session, RP_SAY_SEAT, player);
    rp_write_number(&out, tick);
    rp_write_number(&out, is_news);
    rp_write_bytes(&out, input->bytes, input->size);
    return out;
}

// The seat may have changed hands since the confirmed tick.
static void recount_seat(rp_session *session, rp_peer *peer, uint32_t player) {
    static const rp_buffer nothing;
    const rp_seat *seat = &session->seats[player];
    const rp_turn *previous = NULL;
    rp_writer out;
    for (uint64_t tick = session->info.confirmed_tick + 1; tick < seat->next; tick++) {
        const rp_turn *turn = rp_turn_at(session, player, tick);
        if (turn && !previous) {
            out = write_seat(session, player, tick, false, &nothing);
            rp_peer_post(peer, &out);
        }
        if (turn) {
            out = rp_message_begin(session, RP_SAY_TURN, player);
            rp_write_turn(&out, previous ? &previous->input : &nothing, &turn->input,
                          &turn->commands);
            rp_peer_post(peer, &out);
        }
        previous = turn;
    }
    out = seat->taken ? write_seat(session, player, seat->next, false, &seat->input)
                      : rp_message_begin(session, RP_SAY_VACATE, player);
    rp_peer_post(peer, &out);
}

static void welcome(rp_session *session, rp_peer *peer, const rp_buffer *save) {
    const rp_world_options *world = &session->world->options;
    rp_writer out = rp_message_begin(session, RP_SAY_WELCOME, 0);
    rp_write_number(&out, (uint32_t)(peer->player + 1));
    rp_write_number(&out, world->fault_policy == RP_FAULT_DISABLES);
    rp_write_number(&out, world->max_actors);
    rp_write_number(&out, session->options.last_tick);
    rp_write_number(&out, session->options.until_finished);
    rp_write_bytes(&out, save->bytes, save->size);
    rp_peer_post(peer, &out);
    rp_buffer_release(out.allocator, &session->message);
    for (uint32_t player = 0; player < RP_SEATS; player++)
        recount_seat(session, peer, player);
    if (session->info.stage == RP_SESSION_IS_RUNNING) {
        out = write_opening(session, session->open - session->info.confirmed_tick);
        rp_peer_post(peer, &out);
    }
}

static bool find_place(const rp_session *session, bool spectates, uint32_t *player) {
    uint32_t spectators = 0, held = !session->options.spectate;
    for (uint32_t i = 0; i < session->peer_count; i++) {
        const rp_peer *peer = session->peers[i];
        if (rp_is_admitted(peer) && peer->player == RP_SPECTATOR)
            spectators++;
        else if (rp_is_admitted(peer))
            held |= 1u << peer->player;
    }
    *player = spectates ? RP_SPECTATOR : (uint32_t)__builtin_ctz(~held);
    return spectates ? spectators < session->options.max_spectators
                     : *player < session->options.max_players;
}

void rp_host_admit(rp_session *session, rp_peer *peer, bool spectates) {
    uint32_t player;
    if (!find_place(session, spectates, &player)) {
        rp_host_dismiss(session, peer, RP_FULL,
                        spectates ? "the session has no room for another spectator"
                                  : "the session has no room for another player");
        return;
    }
    rp_buffer save = {0};
    rp_save_tick(session, session->info.confirmed_tick, &save);
    if (save.size) {
        peer->stage = RP_PEER_LOADING;
        peer->since = session->now;
        peer->player = player;
        peer->hashed = peer->checked = session->info.confirmed_tick;
        peer->max_backlog_bytes = (uint64_t)save.size + SPARE_BACKLOG_BYTES;
        welcome(session, peer, &save);
    } else {
        rp_host_dismiss(session, peer, RP_DISCONNECTED, "the host has run out of memory");
    }
    rp_buffer_release(rp_session_memory(session), &save);
}

void rp_host_seat(rp_session *session, rp_peer *peer) {
    uint32_t player = peer->player, lead = 0;
    if (session->info.stage == RP_SESSION_IS_RUNNING)
        lead = (uint32_t)(2 * rp_latency_ticks(session, peer)) + SPARE_LEAD_TICKS;
    uint64_t tick = session->open + 1 + (lead < MAX_LEAD_TICKS ? lead : MAX_LEAD_TICKS);
    peer->stage = RP_PEER_IN_STEP;
    peer->since = session->now;
    if (player != RP_SPECTATOR) {
        tick = tick > session->seats[player].next ? tick : session->seats[player].next;
        rp_seat_take(session, player, tick, &(rp_buffer){0});
        rp_writer out = write_seat(session, player, tick, true, &(rp_buffer){0});
        rp_host_broadcast(session, &out, NULL);
    }
    rp_session_tell(session,
                    (rp_session_event){.kind = RP_SESSION_JOINED, .player = player, .tick = tick},
                    "%s joins at tick %" PRIu64, rp_name_player(player).text, tick);
}

void rp_host_unseat(rp_session *session, rp_peer *peer, rp_peer_stage stage, const char *reason) {
    bool had_joined = peer->stage == RP_PEER_IN_STEP;
    uint32_t player = peer->player;
    uint64_t tick = session->info.confirmed_tick;
    peer->stage = stage;
    peer->since = session->now;
    if (had_joined && player != RP_SPECTATOR) {
        rp_note_departure(session, player);
        session->seats[player].taken = false;
        tick = session->seats[player].next - 1;
        rp_writer out = rp_message_begin(session, RP_SAY_VACATE, player);
        rp_write_text(&out, reason);
        rp_host_broadcast(session, &out, NULL);
    }
    if (had_joined)
        rp_session_tell(
            session, (rp_session_event){.kind = RP_SESSION_LEFT, .player = player, .tick = tick},
            "%s has left after tick %" PRIu64 ": %s", rp_name_player(player).text, tick, reason);
}

void rp_host_dismiss(rp_session *session, rp_peer *peer, rp_status status, const char *reason) {
    rp_writer out = rp_message_begin(session, RP_SAY_DISMISSAL, 0);
    rp_write_number(&out, (uint64_t)status);
    rp_write_text(&out, reason);
    rp_peer_post(peer, &out);
    peer->dropped = true;
    bool had_joined = peer->stage == RP_PEER_IN_STEP;
    rp_host_unseat(session, peer, RP_PEER_DISMISSED, reason);
    if (!had_joined)
        rp_session_tell(session,
                        (rp_session_event){.kind = RP_SESSION_REFUSED,
                                           .player = RP_SPECTATOR,
                                           .tick = session->info.confirmed_tick,
                                           .status = status},
                        "a guest could not join: %s", reason);
}
