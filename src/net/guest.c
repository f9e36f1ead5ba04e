// What a guest hears from the host, and how it keeps pace with it.
#include "net/session.h"

#include "base/message.h"

#include <inttypes.h>

enum {
    HASH_BATCH_TICKS = 8,
    HASH_BATCH_MILLISECONDS = 150,
    MAX_TICKS_A_STEP = 8,
    MAX_BACKLOG_BYTES = 8 << 20, // Twice the turns that can be on their way.
    STEADY_STEPS = 6,            // Between two small corrections, so that each goes unnoticed.
    FAR_TICKS = 8,               // From the right pace, where it is mended at once.
    CUSHION_TICKS = 4            // What a spectator keeps in hand against jitter.
};

static void hear_greeting(rp_session *session, rp_peer *host, rp_reader *in) {
    rp_writer out = rp_message_begin(session, RP_SAY_HELLO, 0);
    rp_write_word(&out, rp_read_word(in));
    rp_write_number(&out, RP_PROTOCOL_VERSION);
    rp_write_number(&out, session->options.spectate);
    rp_write_identity(&out, &session->identity);
    rp_peer_post(host, &out);
    session->greeted = true;
}

static void hear_dismissal(rp_session *session, rp_reader *in) {
    uint64_t status = rp_read_number(in, UINT64_MAX);
    char reason[400];
    rp_read_label(in, reason, sizeof reason);
    rp_session_halt(session,
                    status == RP_INCOMPATIBLE || status == RP_FULL ? (rp_status)status
                                                                   : RP_DISCONNECTED,
                    "the host has %s this peer: %s",
                    session->info.stage == RP_SESSION_IS_JOINING ? "refused" : "dropped", reason);
    session->dismissed = true;
}

static void hear_welcome(rp_session *session, rp_reader *in) {
    rp_world *world = session->world;
    rp_world_options before = world->options;
    uint32_t player = (uint32_t)rp_read_number(in, session->options.spectate ? 0 : RP_SEATS) - 1;
    world->options.fault_policy = rp_read_number(in, 1) ? RP_FAULT_DISABLES : RP_FAULT_STOPS;
    world->options.max_actors = (uint32_t)rp_read_number(in, RP_MAX_ACTORS);
    session->options.last_tick = rp_read_number(in, UINT64_MAX);
    session->options.until_finished = rp_read_number(in, 1);
    rp_load_options how = {.name = "the host's world",
                           .refuse_losses = true,
                           .max_bytes = session->options.max_state_bytes};
    rp_status status =
        rp_reader_expect(in, world->options.max_actors, "it allows no actors")
            ? rp_world_load_bytes(world, in->next, (size_t)(in->end - in->next), &how)
            : RP_BAD_INPUT;
    if (status) {
        rp_reader_fail(in, status, "%s", rp_world_error(world));
        world->options = before;
        return;
    }
    world->intake.size = 0;
    if (!rp_session_expect_memory(session, rp_begin_ticks(session)))
        return;
    session->info.player = player;
    session->hashed = session->checked = session->info.confirmed_tick;
}

static void hear_seat(rp_session *session, uint32_t player, rp_reader *in) {
    uint64_t tick = rp_read_number(in, INT64_MAX);
    bool is_news = rp_read_number(in, 1), is_ours = player == session->info.player;
    rp_buffer input = {(char *)in->next, (size_t)(in->end - in->next), 0};
    if (!rp_reader_expect(in,
                          tick > session->open && tick >= session->seats[player].next &&
                              input.size <= RP_MAX_TURN_BYTES && !(is_ours && session->has_seat),
                          "a seat begins in the past") ||
        !rp_check_turn(session, &(rp_turn){.input = input}, in->error) ||
        !rp_session_expect_memory(session, rp_seat_take(session, player, tick, &input)))
        return;
    if (is_ours && is_news) {
        session->has_seat = true;
        session->accepted = tick;
    }
    if (is_news)
        rp_session_tell(
            session, (rp_session_event){.kind = RP_SESSION_JOINED, .player = player, .tick = tick},
            "%s joins at tick %" PRIu64, rp_name_player(player).text, tick);
}

static void hear_vacancy(rp_session *session, uint32_t player, rp_reader *in) {
    rp_seat *seat = &session->seats[player];
    char reason[400] = "";
    if (rp_reader_has_more(in))
        rp_read_label(in, reason, sizeof reason);
    if (!rp_reader_expect(in, player != session->info.player || !session->has_seat,
                          "it takes our seat"))
        return;
    bool is_news = seat->taken && *reason;
    seat->taken = false;
    if (is_news)
        rp_session_tell(
            session,
            (rp_session_event){.kind = RP_SESSION_LEFT, .player = player, .tick = seat->next - 1},
            "%s has left after tick %" PRIu64 ": %s", rp_name_player(player).text, seat->next - 1,
            reason);
}

// One that the ring has no room for waits, while we run the ticks before it.
static bool hear_turn(rp_session *session, uint32_t player, rp_reader *in) {
    return rp_reader_expect(in,
                            session->seats[player].taken &&
                                (player != session->info.player || !session->has_seat),
                            "a turn is of no other player") &&
           rp_has_room_for_turn(session, player) && rp_read_turn(session, player, in);
}

static void hear_desync(rp_session *session, rp_peer *host, rp_reader *in) {
    uint64_t tick = rp_read_number(in, session->info.confirmed_tick);
    rp_buffer saves[2] = {{(char *)in->next, (size_t)(in->end - in->next), 0}, {0}};
    if (!rp_reader_ok(in))
        return;
    rp_save_tick(session, tick, &saves[1]);
    rp_writer out = rp_message_begin(session, RP_SAY_DESYNC, 0);
    rp_write_bytes(&out, saves[1].bytes, saves[1].size);
    rp_peer_post(host, &out);
    rp_error text;
    rp_report_desync(session, session->info.player, tick, saves, &text);
    rp_session_halt(session, RP_DIVERGED, "%s", text.message);
    rp_buffer_release(rp_session_memory(session), &saves[1]);
}

static bool hear_in_session(rp_session *session, rp_peer *host, rp_session_message kind,
                            uint32_t player, rp_reader *in) {
    if (session->halted && kind != RP_SAY_CHECKED && kind != RP_SAY_DESYNC)
        return true;
    switch (kind) {
    case RP_SAY_TURN:
        return hear_turn(session, player, in);
    case RP_SAY_SEAT:
        hear_seat(session, player, in);
        return true;
    case RP_SAY_VACATE:
        hear_vacancy(session, player, in);
        return true;
    case RP_SAY_ACCEPTED:
        return rp_reader_expect(in,
                                session->has_seat &&
                                    session->accepted++ < session->seats[session->info.player].next,
                                "it accepts a turn that we have not taken");
    case RP_SAY_OPEN:
        session->open += rp_reader_has_more(in) ? rp_read_number(in, RP_AHEAD_TICKS) : 1;
        session->info.stage = RP_SESSION_IS_RUNNING;
        // A host drops a guest before it is so far behind.
        return rp_reader_expect(
            in, session->open - session->info.confirmed_tick <= UINT64_C(2) * RP_HASH_TICKS,
            "it opens ticks too far ahead");
    case RP_SAY_CHECKED:
        session->checked += rp_read_number(in, session->hashed - session->checked);
        return true;
    case RP_SAY_DESYNC:
        hear_desync(session, host, in);
        return true;
    default:
        return rp_reader_expect(in, false, "it is not one that a host sends now");
    }
}

static bool hear(rp_session *session, rp_peer *host, rp_session_message kind, uint32_t player,
                 rp_reader *in) {
    if (session->dismissed || session->outcome.status == RP_DIVERGED)
        return true;
    if (kind == RP_SAY_DISMISSAL)
        hear_dismissal(session, in);
    else if (session->info.stage != RP_SESSION_IS_JOINING)
        return session->announced && hear_in_session(session, host, kind, player, in);
    else if (rp_reader_expect(in, kind == (session->greeted ? RP_SAY_WELCOME : RP_SAY_GREETING),
                              "it is not one that a host sends now"))
        session->greeted ? hear_welcome(session, in) : hear_greeting(session, host, in);
    return true;
}

void rp_guest_hear(rp_session *session) {
    rp_error flaw;
    if (rp_read_messages(session, session->peers[0], hear, &flaw))
        return;
    rp_session_halt(session, flaw.status == RP_OUT_OF_MEMORY ? flaw.status : RP_DISCONNECTED,
                    "cannot take a message from the host: %.900s", flaw.message);
    session->dismissed = true;
}

static void send_hashes(rp_session *session) {
    uint64_t end = session->info.confirmed_tick + 1;
    if (session->hashed == end ||
        (end - session->hashed < HASH_BATCH_TICKS && !session->halted && session->hashed_at &&
         session->now - session->hashed_at < HASH_BATCH_MILLISECONDS))
        return;
    session->hashed_at = session->now;
    while (session->hashed < end) {
        rp_writer out = rp_message_begin(session, RP_SAY_HASHES, 0);
        for (int i = 0; i < RP_AHEAD_TICKS / 2 && session->hashed < end; i++) {
            char bytes[sizeof(uint32_t)];
            rp_put_bits(bytes, session->hashes[session->hashed++ % RP_HASH_TICKS], sizeof bytes);
            rp_write_bytes(&out, bytes, sizeof bytes);
        }
        rp_peer_post(session->peers[0], &out);
    }
}

// What the host had sent before it went is still played out.
static bool has_lost_host(rp_session *session) {
    const rp_link *link = &session->peers[0]->link;
    bool joining = session->info.stage == RP_SESSION_IS_JOINING;
    if ((!link->closed && !rp_has_timed_out(session, link->heard_at)) ||
        (session->info.stage == RP_SESSION_IS_RUNNING && !session->halted &&
         session->info.confirmed_tick < rp_settled_tick(session)))
        return false;
    session->host_has_left = link->closed && !link->cause && !joining && !session->halted;
    if (link->cause == RP_DISCONNECTED)
        rp_session_halt(session, RP_DISCONNECTED, "the host has dropped this peer");
    else if (link->cause)
        rp_session_halt(session, RP_DISCONNECTED, "the host has failed: %s",
                        rp_status_text(link->cause));
    else
        rp_session_halt(session, RP_DISCONNECTED, "%s",
                        link->closed                  ? "the host has left"
                        : joining && !link->has_heard ? "the host does not answer"
                                                      : "the host has timed out");
    return true;
}

// A host can keep its link alive and do nothing else.
static bool gives_up_on_host(rp_session *session) {
    rp_peer *host = session->peers[0];
    if (session->halted)
        return session->now - session->halted_at >
               UINT64_C(2) * session->options.timeout_milliseconds;
    rp_note_progress(session, host, host->link.received);
    if (session->info.stage == RP_SESSION_IS_JOINING && rp_has_timed_out(session, host->since))
        rp_session_halt(session, RP_DISCONNECTED, "the host does not send its world");
    else if (rp_link_backlog(&host->link) > MAX_BACKLOG_BYTES)
        rp_session_halt(session, RP_DISCONNECTED, "the host does not take what we send");
    return session->halted;
}

bool rp_guest_answer(rp_session *session) {
    const rp_link *link = &session->peers[0]->link;
    rp_status status = session->outcome.status;
    if (session->info.stage != RP_SESSION_IS_JOINING && status != RP_DIVERGED)
        send_hashes(session);
    rp_forget_ticks(session, session->checked);
    if (!rp_session_expect_memory(session, !link->failed) || has_lost_host(session) ||
        session->dismissed || gives_up_on_host(session))
        return true;
    if (status == RP_DIVERGED)
        return !rp_link_backlog(link);
    // The last tick stands once the host has had the same.
    return (status && status != RP_FAULT) || session->checked > session->info.confirmed_tick;
}

static uint32_t pace_behind_known(const rp_session *session) {
    uint64_t known = rp_known_tick(session), present = rp_present_tick(session);
    uint64_t ticks = known > present ? 1 + (known - present) / (UINT64_C(2) * CUSHION_TICKS) : 1;
    return ticks < MAX_TICKS_A_STEP ? (uint32_t)ticks : MAX_TICKS_A_STEP;
}

// A player aims to take each turn at the moment that the host opens its tick. Only guests adjust,
// so two peers never slow each other down by turns.
uint32_t rp_guest_pace(rp_session *session) {
    if (!rp_is_seated(session))
        return pace_behind_known(session);
    uint64_t turn = rp_present_tick(session) + session->options.input_delay_ticks;
    float lead =
        (float)(int64_t)(turn + 1 - session->open) - rp_latency_ticks(session, session->peers[0]);
    if (lead < -FAR_TICKS) {
        session->lead = -FAR_TICKS / 2.0f;
        return lead < -4 * FAR_TICKS ? MAX_TICKS_A_STEP : 3;
    }
    session->lead += (lead - session->lead) / 16;
    if (++session->steady_steps < STEADY_STEPS || (session->lead >= -1 && session->lead <= 1))
        return 1;
    bool ahead = session->lead > 0;
    session->lead += ahead ? -1.0f : 1.0f;
    session->steady_steps = 0;
    return ahead ? 0 : 2;
}
