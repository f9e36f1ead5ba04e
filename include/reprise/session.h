// Rollback sessions: one peer hosts a world, and guests join it. Meanwhile only input and game
// commands can change it. Those named "player_joined" and "player_left", if the game has them, are
// issued for each player who comes or goes. These calls are for between ticks, in Reprise::net.
#ifndef REPRISE_SESSION_H
#define REPRISE_SESSION_H

#include <reprise/command.h>
#include <reprise/diff.h>
#include <reprise/transport.h>

RP_BEGIN_DECLARATIONS

/// One peer's part in a session.
typedef struct rp_session rp_session;

/// The most players that a session can have, beside its spectators.
#define RP_MAX_SESSION_PLAYERS 8

/// Stands for the player of a peer that has none.
#define RP_SPECTATOR UINT32_MAX

/// What a session can report. More kinds may come: pass over one that you do not know.
typedef enum rp_session_event_kind {
    RP_SESSION_ENTERED,   ///< The world has the session's state at `tick`, and `player` is ours.
    RP_SESSION_JOINED,    ///< `player` plays from `tick` on. Only the host hears of spectators.
    RP_SESSION_LEFT,      ///< `player` played up to `tick`, and gives no input after it.
    RP_SESSION_REFUSED,   ///< The host has turned a peer away.
    RP_SESSION_STALLED,   ///< No tick can run until more comes from `player`.
    RP_SESSION_RESUMED,   ///< The stall is over.
    RP_SESSION_CONFIRMED, ///< `tick` will not run again, and left the world with `hash`.
    RP_SESSION_RESULT,    ///< How one of our commands went, for good.
    RP_SESSION_DESYNC,    ///< The host and the guest `player` first differ after `tick`.
    RP_SESSION_ENDED      ///< The last event. The world is back at the confirmed `tick`.
} rp_session_event_kind;

/// What `listen` gets. It lasts until that returns.
typedef struct rp_session_event {
    rp_session_event_kind kind;
    uint32_t player;
    uint64_t tick;
    const char *text; ///< A sentence for people, or "" for a confirmation or a result.
    rp_status status; ///< Why a peer was refused, or why the session ended.
    uint64_t hash;    ///< Of a confirmed tick.
    const rp_command_result *result; ///< For RP_SESSION_RESULT.
    uint64_t sequence;               ///< How many of our commands were issued before the result's.
    /// For a desync, the host's world and the guest's as saves, and the first value that differs.
    /// Each is null if it could not be had.
    const void *saves[2];
    size_t save_bytes[2];
    const rp_difference *difference;
} rp_session_event;

/// For rp_session_host and rp_session_join.
typedef struct rp_session_options {
    rp_transport transport;

    /// Called once for each tick that we give input for, with the world as late as it is known.
    /// It gives input and issues commands, as may also be done before a step. It may be null.
    void (*give)(void *context, rp_world *world, uint32_t player, uint64_t tick);
    /// It may be null. It may issue commands, but not step or destroy the session.
    void (*listen)(void *context, rp_session *session, const rp_session_event *event);
    void *context;

    bool spectate; ///< Be no player. For the host, that makes a dedicated one.
    /// Input takes effect so many ticks late, which makes rollbacks shorter. At most 30.
    uint32_t input_delay_ticks;
    /// How far to run past what is known, before waiting. Zero means 16. At most 100.
    uint32_t max_prediction_ticks;
    uint32_t timeout_milliseconds; ///< For a silent or stalled peer. Zero means 10,000.
    uint64_t max_state_bytes;      ///< For a world from another peer. Zero means 256 MiB.

    /// Peers must agree on these, and on the schema. Texts have at most 64 bytes.
    const char *game_version;
    uint64_t content; ///< Any hash of the files that the simulation reads.
    /// Compared only if the game uses physics. Null means the kind of processor.
    const char *platform;

    /// These are read only by the host.
    uint32_t max_players;    ///< Zero means 2.
    uint32_t max_spectators; ///< At most 32.
    uint32_t min_players;    ///< The first tick waits until so many are there.
    uint64_t last_tick;      ///< End after this tick. Zero means never.
    bool until_finished;     ///< End after the tick in which the game has finished.
} rp_session_options;

/// Hosts a session from the world's present state. Unless it spectates, the host is player zero.
/// Destroy the session before the world. Returns null on failure, with the reason in
/// rp_world_error.
RP_API rp_session *rp_session_host(rp_world *world, const rp_session_options *options);

/// Begins to join one. The world's state is replaced once the host's has arrived.
RP_API rp_session *rp_session_join(rp_world *world, const rp_session_options *options);

/// Leaves. The world is put back to the confirmed tick, and can go on alone. As at any end, the
/// cues of later ticks are cancelled, and commands that were not confirmed get no result. Null is
/// ignored.
RP_API void rp_session_destroy(rp_session *session);

/// Call this once for each fixed step, in place of rp_world_step. It sends our player's input and
/// commands, drops those of any other, and runs again what was predicted wrongly. Then it runs one
/// tick, or none or several in order to keep pace. Once the session has ended it returns why: RP_OK
/// at the last tick, RP_FAULT, RP_DISCONNECTED, RP_INCOMPATIBLE, RP_FULL, RP_DIVERGED, or a failure
/// of our own, such as RP_OUT_OF_MEMORY.
RP_API rp_status rp_session_step(rp_session *session);

/// Only exchanges packets, and returns the same. Between steps it shortens the delay for others.
RP_API rp_status rp_session_poll(rp_session *session);

/// A world in the state of the confirmed tick, to read or save, or null before there is one. It is
/// the session's, and is brought up to date by each call. While it is being recorded it takes each
/// confirmed tick by itself, which makes an ordinary replay. It logs nothing.
RP_API rp_world *rp_session_confirmed(rp_session *session);

/// How far a session has got.
typedef enum rp_session_stage {
    RP_SESSION_IS_JOINING,
    RP_SESSION_IS_WAITING, ///< For `min_players`.
    RP_SESSION_IS_RUNNING,
    RP_SESSION_IS_OVER
} rp_session_stage;

/// A session's state and counts, as this peer sees them.
typedef struct rp_session_info {
    rp_session_stage stage;
    bool is_host, is_stalled;
    uint32_t player;  ///< Ours, or RP_SPECTATOR.
    uint32_t present; ///< A bit for each player who is there.
    uint64_t confirmed_tick;
    uint32_t round_trip_milliseconds;   ///< To the host, or from it to the furthest guest.
    uint64_t rollbacks, repeated_ticks; ///< How often it went back, and the ticks that ran again.
    uint64_t sent_bytes, received_bytes, sent_packets; ///< As the transport was given them.
    uint64_t dropped_packets;                          ///< Those that were malformed.
} rp_session_info;

/// Describes the session. The result lasts as long as that, and is brought up to date by each call.
RP_API const rp_session_info *rp_session_get_info(rp_session *session);

RP_END_DECLARATIONS

#endif
