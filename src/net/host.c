// What the host hears from its guests, and what it does about those that fall silent or differ.
// It trusts none of them: a guest that sends a wrong message is dismissed, and the rest go on.
#include "net/session.h"

#include "base/message.h"

#include <inttypes.h>
#include <stdio.h>

enum { CAUGHT_UP_TICKS = 24, PARTING_MILLISECONDS = 3000, SPARE_SAVE_BYTES = 1 << 20 };

enum { MAX_EARLY_BYTES = 64 << 10 };

// What each turn makes up for, beside the length of its tick.
enum { TURN_GRACE_MILLISECONDS = 250 };

// The guest repeats the nonce, which a stray copy of an old packet cannot.
void rp_host_greet(rp_session *session, rp_peer *peer) {
    session->nonces++;
    peer->nonce = rp_text_hash((const char *)&session->nonces, sizeof session->nonces);
    rp_writer out = rp_message_begin(session, RP_SAY_GREETING, 0);
    rp_write_word(&out, peer->nonce);
    rp_peer_post(peer, &out);
}

static void hear_hello(rp_session *session, rp_peer *peer, rp_reader *in) {
    if (rp_read_word(in) != peer->nonce) {
        peer->stage = RP_PEER_DISMISSED;
        return;
    }
    rp_error verdict = {RP_OK, ""};
    uint64_t version = rp_read_number(in, UINT64_MAX);
    bool spectates = version == RP_PROTOCOL_VERSION && rp_read_number(in, 1);
    if (version == RP_PROTOCOL_VERSION)
        rp_judge_identity(session, in, &verdict);
    else
        rp_error_set(&verdict, RP_INCOMPATIBLE,
                     "the host's Reprise speaks protocol %d, and the guest's %" PRIu64,
                     RP_PROTOCOL_VERSION, version);
    if (!rp_reader_ok(in))
        return;
    if (verdict.status)
        rp_host_dismiss(session, peer, verdict.status, verdict.message);
    else if (session->halted)
        rp_host_dismiss(session, peer, RP_DISCONNECTED, "the session is over");
    else
        rp_host_admit(session, peer, spectates);
}

// Turns are passed on at once. A great heap of early ones would keep from a guest on a slow link
// what it needs first, and that guest would seem to be the one who stalls.
static bool is_far_ahead(rp_session *session, uint32_t player) {
    size_t size_bytes = 0;
    for (uint64_t tick = session->open + 1; tick < session->seats[player].next; tick++) {
        const rp_turn *turn = rp_turn_at(session, player, tick);
        size_bytes += turn ? turn->input.size + turn->commands.size : 0;
    }
    return size_bytes > MAX_EARLY_BYTES;
}

// A turn is that of the link's own player, whatever else the message may say.
static bool hear_turn(rp_session *session, rp_peer *peer, rp_reader *in) {
    if (!rp_reader_expect(in, peer->stage == RP_PEER_IN_STEP && peer->player != RP_SPECTATOR,
                          "it has no seat to play from"))
        return false;
    if (!rp_has_room_for_turn(session, peer->player) || is_far_ahead(session, peer->player))
        return session->halted;
    rp_reader turn = *in;
    if (!rp_read_turn(session, peer->player, in))
        return false;
    uint64_t grace = TURN_GRACE_MILLISECONDS +
                     (uint64_t)(session->world->state.fixed_duration / (RP_TIME_PER_SECOND / 1000));
    peer->delay_milliseconds -= grace < peer->delay_milliseconds ? grace : peer->delay_milliseconds;
    rp_writer out = rp_message_begin(session, RP_SAY_TURN, peer->player);
    rp_write_bytes(&out, turn.next, (size_t)(turn.end - turn.next));
    rp_host_broadcast(session, &out, peer);
    out = rp_message_begin(session, RP_SAY_ACCEPTED, 0);
    rp_peer_post(peer, &out);
    return true;
}

static bool hear_hashes(rp_session *session, rp_peer *peer, rp_reader *in) {
    size_t count = (size_t)(in->end - in->next) / sizeof(uint32_t);
    if (!rp_reader_expect(
            in, count && count <= RP_AHEAD_TICKS / 2 && peer->hashed + count <= session->open + 1,
            "it has hashes of ticks that have not come") ||
        peer->hashed + count > peer->checked + RP_AHEAD_TICKS)
        return false;
    for (size_t i = 0; i < count; i++)
        peer->hashes[peer->hashed++ % RP_AHEAD_TICKS] =
            (uint32_t)rp_get_bits(in->next + i * sizeof(uint32_t), sizeof(uint32_t));
    return true;
}

static void finish_desync(rp_session *session, rp_peer *peer, const rp_buffer *theirs) {
    rp_error text;
    peer->stage = RP_PEER_DISMISSED;
    peer->since = session->now;
    rp_report_desync(session, peer->player, peer->checked, (rp_buffer[]){peer->save, *theirs},
                     &text);
}

static bool hear(rp_session *session, rp_peer *peer, rp_session_message kind, uint32_t player,
                 rp_reader *in) {
    if (peer->stage == RP_PEER_DESYNCED && kind == RP_SAY_DESYNC)
        finish_desync(session, peer,
                      &(rp_buffer){(char *)in->next, (size_t)(in->end - in->next), 0});
    if (peer->stage >= RP_PEER_DESYNCED)
        return true;
    if (!rp_reader_expect(in, !player, "it speaks for a player") ||
        !rp_reader_expect(in,
                          peer->stage == RP_PEER_GREETED
                              ? kind == RP_SAY_HELLO
                              : kind == RP_SAY_TURN || kind == RP_SAY_HASHES,
                          "it is not one that a guest sends now"))
        return false;
    if (kind == RP_SAY_HELLO)
        hear_hello(session, peer, in);
    return kind == RP_SAY_HELLO ||
           (kind == RP_SAY_TURN ? hear_turn : hear_hashes)(session, peer, in);
}

void rp_host_hear(rp_session *session) {
    uint32_t players = 0;
    for (uint32_t i = 0; i < session->peer_count; i++) {
        rp_peer *peer = session->peers[i];
        rp_error flaw;
        char reason[320];
        if (rp_read_messages(session, peer, hear, &flaw) || peer->stage >= RP_PEER_DESYNCED)
            continue;
        snprintf(reason, sizeof reason, "the host could not take a message: %.256s", flaw.message);
        rp_host_dismiss(session, peer, RP_DISCONNECTED, reason);
    }
    for (uint32_t player = 0; player < RP_SEATS; player++)
        players += session->seats[player].taken;
    if (session->info.stage == RP_SESSION_IS_WAITING && players >= session->options.min_players)
        session->info.stage = RP_SESSION_IS_RUNNING;
}

static void begin_desync(rp_session *session, rp_peer *peer) {
    rp_save_tick(session, peer->checked, &peer->save);
    rp_writer out = rp_message_begin(session, RP_SAY_DESYNC, 0);
    rp_write_number(&out, peer->checked);
    rp_write_bytes(&out, peer->save.bytes, peer->save.size);
    rp_peer_post(peer, &out);
    peer->link.max_message_bytes = 2 * peer->save.size + SPARE_SAVE_BYTES;
    rp_host_unseat(session, peer, RP_PEER_DESYNCED, "its world is not the host's");
}

static void check_hashes(rp_session *session, rp_peer *peer) {
    uint64_t before = peer->checked, confirmed = session->info.confirmed_tick;
    if (peer->checked + RP_HASH_TICKS <= confirmed) {
        rp_host_dismiss(session, peer, RP_DISCONNECTED, "it fell too far behind");
        return;
    }
    for (; peer->checked < peer->hashed && peer->checked <= confirmed; peer->checked++) {
        if (peer->hashes[peer->checked % RP_AHEAD_TICKS] !=
            session->hashes[peer->checked % RP_HASH_TICKS]) {
            begin_desync(session, peer);
            return;
        }
    }
    if (peer->checked == before)
        return;
    rp_writer out = rp_message_begin(session, RP_SAY_CHECKED, 0);
    rp_write_number(&out, peer->checked - before);
    rp_peer_post(peer, &out);
    if (peer->stage == RP_PEER_LOADING)
        peer->stage = RP_PEER_CATCHING_UP;
    peer->since = session->now;
    uint64_t slack = (uint64_t)(3 * rp_latency_ticks(session, peer)) + CAUGHT_UP_TICKS;
    if (peer->stage == RP_PEER_CATCHING_UP && peer->checked + slack > confirmed && !session->halted)
        rp_host_seat(session, peer);
}

static bool is_awaited(const rp_session *session, const rp_peer *peer) {
    return peer->stage == RP_PEER_IN_STEP && peer->player != RP_SPECTATOR && !session->halted &&
           session->blocked_since &&
           session->seats[peer->player].next == rp_known_tick(session) + 1;
}

// Waits add up, or a player could hold the game for ever with a turn just before each timeout.
// A long time between two calls is the host's own delay.
static void count_delay(const rp_session *session, rp_peer *peer) {
    uint64_t passed = session->now - peer->attended_at;
    peer->attended_at = session->now;
    if (is_awaited(session, peer) && passed <= TURN_GRACE_MILLISECONDS)
        peer->delay_milliseconds += passed;
}

static bool holds_up_the_game(const rp_session *session, const rp_peer *peer) {
    return is_awaited(session, peer) &&
           (rp_has_timed_out(session, session->blocked_since) ||
            peer->delay_milliseconds > session->options.timeout_milliseconds);
}

static const char *find_grievance(const rp_session *session, const rp_peer *peer) {
    if (peer->link.failed)
        return "the host has run out of memory";
    if (rp_has_timed_out(session, peer->link.heard_at))
        return "it timed out";
    if (holds_up_the_game(session, peer))
        return "it stalled";
    if (peer->stage == RP_PEER_LOADING && rp_has_timed_out(session, peer->since))
        return "it did not load the world";
    if (rp_link_backlog(&peer->link) > peer->max_backlog_bytes)
        return "it fell too far behind";
    // Each hash that it catches up with gives it more time.
    if (session->halted && rp_has_timed_out(session, session->halted_at) &&
        rp_has_timed_out(session, peer->since))
        return "it did not reach the last tick";
    return NULL;
}

static bool is_done_with(const rp_session *session, const rp_peer *peer) {
    return session->halted && peer->checked > session->info.confirmed_tick;
}

static void attend_guest(rp_session *session, rp_peer *peer) {
    check_hashes(session, peer);
    if (!rp_is_admitted(peer))
        return;
    count_delay(session, peer);
    if (peer->stage == RP_PEER_LOADING)
        rp_note_progress(session, peer, UINT64_MAX - rp_link_backlog(&peer->link));
    const char *grievance = find_grievance(session, peer);
    if (is_done_with(session, peer)) {
        peer->stage = RP_PEER_DISMISSED;
        peer->since = session->now;
    } else if (peer->link.closed) {
        char failure[64];
        snprintf(failure, sizeof failure, "it failed: %s", rp_status_text(peer->link.cause));
        rp_host_unseat(session, peer, RP_PEER_DISMISSED, peer->link.cause ? failure : "it quit");
    } else if (grievance) {
        if (holds_up_the_game(session, peer))
            session->blocked_since = session->now;
        rp_host_dismiss(session, peer, RP_DISCONNECTED, grievance);
    }
}

// Returns whether the peer can be forgotten.
static bool attend(rp_session *session, rp_peer *peer) {
    const rp_link *link = &peer->link;
    if (rp_is_admitted(peer))
        attend_guest(session, peer);
    if (peer->stage == RP_PEER_DESYNCED &&
        (link->closed || link->oversized || link->failed || rp_has_timed_out(session, peer->since)))
        finish_desync(session, peer, &(rp_buffer){0});
    if (peer->stage == RP_PEER_GREETED)
        return link->closed || session->halted || rp_has_timed_out(session, peer->since);
    // A guest that has heard why it must go says farewell itself.
    return peer->stage == RP_PEER_DISMISSED &&
           (link->closed ||
            session->now - peer->since > PARTING_MILLISECONDS + 8 * (uint64_t)link->round_trip);
}

bool rp_host_answer(rp_session *session) {
    uint64_t unchecked = UINT64_MAX;
    for (uint32_t i = session->peer_count; i--;) {
        const rp_peer *peer = session->peers[i];
        if (attend(session, session->peers[i]))
            rp_peer_remove(session, i);
        else if (rp_is_admitted(peer) && peer->checked < unchecked)
            unchecked = peer->checked;
    }
    rp_forget_ticks(session, unchecked);
    rp_status status = session->outcome.status;
    return !session->peer_count || (status && status != RP_FAULT);
}
