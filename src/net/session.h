// A session's insides. A turn is what one player gives for one tick. Guests send theirs to the
// host, which passes them on, says who sits where, and opens each tick. All of that travels in
// order, so a peer that has every turn of an open tick knows that tick for good.
#ifndef REPRISE_NET_SESSION_H
#define REPRISE_NET_SESSION_H

#include <reprise/session.h>
#include <reprise/snapshot.h>

#include "archive/catalogue.h"
#include "net/link.h"
#include "world/world.h"

enum {
    RP_PROTOCOL_VERSION = 1,
    RP_SEATS = RP_MAX_SESSION_PLAYERS,
    RP_MAX_SPECTATORS = 32,
    RP_MAX_STRANGERS = 8, // Peers that are neither admitted nor gone.
    RP_MAX_PEERS = RP_SEATS + RP_MAX_SPECTATORS + RP_MAX_STRANGERS,
    RP_MAX_DELAY_TICKS = 30,
    RP_MAX_PREDICTION_TICKS = 100,
    // From the confirmed tick: how far ahead turns are taken, and how far back states are kept for
    // the report of a desync. The ring holds both.
    RP_AHEAD_TICKS = 256,
    RP_KEPT_TICKS = 128,
    RP_RING_TICKS = 512,
    RP_HASH_TICKS = 8192,     // How far behind a guest may be.
    RP_MAX_TURN_BYTES = 8192, // For its input, and again for its commands.
    RP_MAX_MESSAGE_BYTES = 3 * RP_MAX_TURN_BYTES,
    RP_LABEL_BYTES = 64
};

// A message's first byte is its kind times RP_SEATS, plus a player. See docs/formats.md.
typedef enum rp_session_message {
    RP_SAY_GREETING, // These three keep their numbers and their first members in every version.
    RP_SAY_HELLO,
    RP_SAY_DISMISSAL,
    RP_SAY_WELCOME,
    RP_SAY_SEAT,
    RP_SAY_VACATE,
    RP_SAY_TURN,
    RP_SAY_ACCEPTED,
    RP_SAY_OPEN,
    RP_SAY_HASHES,
    RP_SAY_CHECKED,
    RP_SAY_DESYNC
} rp_session_message;

// `input` is a parcel or nothing. `commands` has a type's id and a parcel for each.
typedef struct rp_turn {
    uint64_t tick; // Which of the ring's ticks it is for.
    uint64_t digest;
    rp_buffer input, commands;
} rp_turn;

// One tick: its turns, and what its latest run gave.
typedef struct rp_moment {
    rp_turn turns[RP_SEATS];
    uint64_t plan; // The digest of the turns that it ran with, some of them predicted.
    rp_snapshot *snapshot;
    uint64_t hash;
    uint64_t faults;
    bool is_last;
    rp_buffer results; // Of our player's commands.
    rp_buffer log;     // See rp_world.
} rp_moment;

typedef struct rp_seat {
    bool taken;
    uint64_t first;  // The tick of its player's first turn, unless that was before we came.
    uint64_t next;   // The tick of its next turn.
    rp_buffer input; // Of its latest turn: the prediction, and what the next is a change from.
} rp_seat;

// What peers must agree on.
typedef struct rp_identity {
    uint64_t schema, content;
    char game_version[RP_LABEL_BYTES + 1], platform[RP_LABEL_BYTES + 1];
} rp_identity;

typedef enum rp_peer_stage {
    RP_PEER_GREETED,
    RP_PEER_LOADING,
    RP_PEER_CATCHING_UP,
    RP_PEER_IN_STEP,
    RP_PEER_DESYNCED, // Its world is awaited.
    RP_PEER_DISMISSED // It is kept until it has heard why.
} rp_peer_stage;

// A guest as the host sees it. Of the host, a guest uses only the link and its progress.
typedef struct rp_peer {
    uint64_t address;
    rp_link link;
    rp_peer_stage stage;
    bool dropped;   // Against its will. The dismissal that says why may never reach it.
    uint64_t since; // When the stage began, or last made progress.
    uint64_t progress;
    uint64_t delay_milliseconds,
        attended_at; // How long it has kept the game waiting, and as of when.
    uint64_t nonce;
    uint32_t player;
    uint64_t max_backlog_bytes;
    uint64_t hashed, checked; // The ticks of the next hash that it will send, and to be compared.
    uint32_t hashes[RP_AHEAD_TICKS];
    rp_buffer save; // The host's world at its desync.
} rp_peer;

static inline bool rp_is_admitted(const rp_peer *peer) {
    return peer->stage >= RP_PEER_LOADING && peer->stage <= RP_PEER_IN_STEP;
}

struct rp_session {
    rp_world *world;
    rp_session_options options; // With the defaults filled in, and without its texts.
    rp_session_info info;
    rp_identity identity;
    rp_buffer schema;
    rp_catalogue catalogue; // Our own, which is also every peer's.
    uint64_t now;           // Milliseconds, as of this call.
    bool busy;
    bool announced; // RP_SESSION_ENTERED.
    bool halted;    // No more ticks will run.
    uint64_t halted_at;
    rp_error outcome;

    rp_peer *peers[RP_MAX_PEERS];
    uint32_t peer_count;
    uint64_t nonces;
    rp_buffer message, scratch;

    uint64_t oldest; // The first tick that has a snapshot.
    uint64_t open;   // The host has said who plays in all ticks up to this one.
    rp_seat seats[RP_SEATS];
    uint64_t blocked_since; // Zero while it is not.
    rp_world *confirmed;

    rp_buffer given;     // Our next input.
    rp_buffer orders;    // See orders.c.
    rp_buffer sequences; // Of the commands that are in turns and not confirmed.
    uint64_t sequence;

    // A guest's.
    bool greeted, dismissed;
    bool host_has_left;       // By its own choice, and after it had let us in.
    bool has_seat;            // Until then, our seat's turns are those of whoever had it before.
    uint64_t accepted;        // The host has all our turns before this tick.
    uint64_t hashed, checked; // As the host has them of us.
    uint64_t hashed_at;
    float lead;            // How many ticks we are ahead of the host, smoothed.
    uint32_t steady_steps; // Since the pace was last corrected.

    uint32_t hashes[RP_HASH_TICKS];
    rp_moment ring[RP_RING_TICKS];
};

static inline const rp_allocator *rp_session_memory(const rp_session *session) {
    return rp_memory_of(session->world);
}

static inline rp_moment *rp_moment_at(rp_session *session, uint64_t tick) {
    return &session->ring[tick % RP_RING_TICKS];
}

static inline uint64_t rp_present_tick(const rp_session *session) {
    return session->world->state.tick.number;
}

static inline bool rp_has_timed_out(const rp_session *session, uint64_t since) {
    return session->now - since > session->options.timeout_milliseconds;
}

// For a world on its way, which may take any time as long as `progress` keeps rising.
static inline void rp_note_progress(const rp_session *session, rp_peer *peer, uint64_t progress) {
    if (progress > peer->progress) {
        peer->progress = progress;
        peer->since = session->now;
    }
}

static inline bool rp_is_seated(const rp_session *session) {
    return session->info.is_host ? session->info.player != RP_SPECTATOR : session->has_seat;
}

// session.c

// Tells the listener. Without a `format` the event's text is empty.
void rp_session_tell(rp_session *session, rp_session_event event, const char *format, ...)
    RP_PRINTF(3);

// Runs no more ticks. The session is over once its peers have heard what they must. The first
// reason counts, but for a desync, which is the cause of whatever came before.
void rp_session_halt(rp_session *session, rp_status status, const char *format, ...) RP_PRINTF(3);

// Halts unless there was enough. Returns whether there was.
bool rp_session_expect_memory(rp_session *session, bool enough);

// peers.c

rp_peer *rp_peer_add(rp_session *session, uint64_t address, uint16_t token);
// Says farewell and frees it. The last peer takes its place in the list.
void rp_peer_remove(rp_session *session, uint32_t index);
void rp_receive_packets(rp_session *session);
void rp_send_packets(rp_session *session);

// One message is written at a time, and may be posted to several peers.
rp_writer rp_message_begin(rp_session *session, rp_session_message kind, uint32_t player);
void rp_peer_post(rp_peer *peer, const rp_writer *message);

// Returns false to leave the message where it is for now. It fails `in` if it is wrong.
typedef bool rp_message_handler(rp_session *session, rp_peer *peer, rp_session_message kind,
                                uint32_t player, rp_reader *in);

// Hands over the peer's messages. Returns false after a wrong one, with the reason in `flaw`.
bool rp_read_messages(rp_session *session, rp_peer *peer, rp_message_handler *handler,
                      rp_error *flaw);

// Replaces the control characters, which a terminal would obey.
void rp_disarm_text(char *text);

// Copies another peer's text, as much as fits, disarmed.
void rp_read_label(rp_reader *in, char *text, size_t capacity);

// Half the time there and back.
float rp_latency_ticks(const rp_session *session, const rp_peer *peer);

// Such as "player 2" or "a spectator".
typedef struct rp_player_name {
    char text[24];
} rp_player_name;
rp_player_name rp_name_player(uint32_t player);

// handshake.c

// Fills in the identity and the catalogue.
rp_status rp_learn_identity(rp_session *session, const rp_session_options *options);
void rp_write_identity(rp_writer *out, const rp_identity *identity);

// Reads a guest's identity. Returns false, with the reason, if it cannot play with the host.
bool rp_judge_identity(rp_session *session, rp_reader *in, rp_error *verdict);

// turns.c

// Gives the seat a player whose first turn is for `tick`.
bool rp_seat_take(rp_session *session, uint32_t player, uint64_t tick, const rp_buffer *input);

// The last tick up to which every turn is here.
uint64_t rp_known_tick(const rp_session *session);

// The turn, or null if the player has none for that tick, or none yet.
const rp_turn *rp_turn_at(rp_session *session, uint32_t player, uint64_t tick);

// Whether the ring has room for the seat's next turn.
bool rp_has_room_for_turn(const rp_session *session, uint32_t player);

// Writes a turn as a change from the `previous` input.
void rp_write_turn(rp_writer *out, const rp_buffer *previous, const rp_buffer *input,
                   const rp_buffer *commands);

// Whether a tick could take it.
bool rp_check_turn(rp_session *session, const rp_turn *turn, rp_error *flaw);

// Reads, checks and keeps the seat's next turn.
bool rp_read_turn(rp_session *session, uint32_t player, rp_reader *in);

// The digest of a tick's turns as they are known or predicted now.
uint64_t rp_plan_tick(rp_session *session, uint64_t tick);

// Puts those into a world's intake. Returns false if memory ran out.
bool rp_feed_tick(rp_session *session, rp_world *world, uint64_t tick);

// orders.c

// Takes our player's input and commands out of the world's intake, and drops the rest.
void rp_lift_intake(rp_session *session);

// Keeps the seat's next turn, and sends it. Only the host may do so for another player.
void rp_send_turn(rp_session *session, uint32_t player, const rp_buffer *input,
                  const rp_buffer *commands);

// Makes and sends our turns up to `tick`.
void rp_take_turns(rp_session *session, uint64_t tick);

// For the tick that has just been confirmed.
void rp_settle_orders(rp_session *session);

// presence.c

// Adds the game's `player_joined`, if it has one, to the commands of a player's first turn.
bool rp_note_arrival(rp_session *session, rp_buffer *commands);

// Whether that is the player's first command of the tick.
bool rp_arrives_in(const rp_session *session, uint32_t player, uint64_t tick);

// The host takes one more turn for a player who has gone, with the game's `player_left`.
void rp_note_departure(rp_session *session, uint32_t player);

// rollback.c

// Makes the world's state the confirmed one.
bool rp_begin_ticks(rp_session *session);

// Runs again from the first tick whose turns are not those that it ran with.
void rp_correct_ticks(rp_session *session);

// Runs the next tick, if it may.
bool rp_advance_tick(rp_session *session);

// The last tick whose turns can no longer change.
uint64_t rp_settled_tick(const rp_session *session);

void rp_confirm_ticks(rp_session *session);

// Releases the snapshots before `tick`, but never the confirmed one.
void rp_forget_ticks(rp_session *session, uint64_t tick);

void rp_return_to_confirmed(rp_session *session);

// desync.c

// Saves the world as it was after `tick`. `save` stays empty if that is no longer kept.
void rp_save_tick(rp_session *session, uint64_t tick, rp_buffer *save);

// Tells the listener, with the saves of the host and the guest. `text` gets what it said.
void rp_report_desync(rp_session *session, uint32_t player, uint64_t tick, const rp_buffer saves[2],
                      rp_error *text);

// host.c, host_seats.c and guest.c. Each side hears before the ticks of a call and answers after.
// The answer returns whether, having halted, it has nothing more to wait for.

void rp_host_greet(rp_session *session, rp_peer *peer);
void rp_host_hear(rp_session *session);
bool rp_host_answer(rp_session *session);

// Posts to every admitted peer but `except`, which may be null.
void rp_host_broadcast(rp_session *session, const rp_writer *message, const rp_peer *except);
void rp_host_open(rp_session *session, uint64_t tick);
void rp_host_admit(rp_session *session, rp_peer *peer, bool spectates);
void rp_host_seat(rp_session *session, rp_peer *peer);

// Takes an admitted peer out of the game, and tells everyone else.
void rp_host_unseat(rp_session *session, rp_peer *peer, rp_peer_stage stage, const char *reason);

// The same for any peer, which is told why.
void rp_host_dismiss(rp_session *session, rp_peer *peer, rp_status status, const char *reason);

void rp_guest_hear(rp_session *session);
bool rp_guest_answer(rp_session *session);

// How many ticks this step should run.
uint32_t rp_guest_pace(rp_session *session);

#endif
