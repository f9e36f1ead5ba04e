// Peers of net/game.h on one simulated network, and a record of all that each of them was told.
// Member zero hosts. A broken promise that needs no context, such as a cue that comes twice, fails
// the test at once.
#ifndef REPRISE_TESTS_NET_PARTY_H
#define REPRISE_TESTS_NET_PARTY_H

#include <reprise/session.h>

#include "net/game.h"
#include "net/network.h"
#include "saves/meter.h"
#include "simulator/report.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

enum { PARTY_TICKS = 2048, TICK_MICROSECONDS = 16667 };

// Any event but a confirmation.
typedef struct notice {
    rp_session_event_kind kind;
    uint32_t player;
    uint64_t tick, sequence;
    rp_status status;
    char text[400]; // For a result, its reason.
} notice;

// What a tick came to. The cues are a sum over those that stand, and the log a hash of its lines.
typedef struct outcome {
    uint64_t hash, cues, log;
} outcome;

typedef struct member {
    // party_create fills these in, and a test may change them before party_enter.
    rp_session_options options;
    rp_world_options world_options;
    rp_game *game;
    uint32_t step_microseconds;
    uint64_t glitch_tick;
    void (*play)(struct member *self, rp_world *world, uint32_t player, uint64_t tick);
    void (*hear)(struct member *self, const rp_session_event *event);

    struct party *party;
    uint32_t index;
    meter heap;
    rp_world *world;
    rp_session *session;
    rp_pacer *pacer; // If a test gives it one, that is advanced in place of a step.
    bool frozen;     // It takes no steps.
    uint64_t due_microseconds;
    rp_status status; // Of its latest step.

    bool entered, ended;
    uint32_t player;
    uint64_t first_tick, confirmed_tick;
    outcome ticks[PARTY_TICKS];
    rp_buffer notices, standing_cues;
    uint64_t late_cues, cancelled_cues;
    uint64_t log, log_lines;
    char last_line[256];
} member;

typedef struct party {
    network network;
    rp_game *game;
    uint64_t microseconds;
    member members[NETWORK_NODES];
} party;

party *party_create(uint64_t seed, weather sky);

// Fails the test if a member has leaked.
void party_destroy(party *self);

// Gives the member a world that it listens to, unless it has one. The host's is set up.
rp_world *party_world(party *self, uint32_t index);

// The member hosts or joins.
member *party_enter(party *self, uint32_t index);

// The first `count` members enter, and the host waits for those of them that play.
void party_gather(party *self, uint32_t count);

// Destroys the member's session, and keeps its world.
void party_leave(member *self);

// Each member steps whenever its own clock says so.
void party_run(party *self, uint32_t milliseconds);

// These fail the test if that takes two minutes on the network's clock.
void party_run_to(party *self, const member *who, uint64_t confirmed_tick);
void party_run_to_end(party *self);

// Whoever has confirmed a tick that the host has, has the same hash, cues and log.
void party_require_agreement(const party *self);

// Notice number `index` of that kind, or null.
const notice *notice_of(const member *self, rp_session_event_kind kind, size_t index);
size_t count_notices(const member *self, rp_session_event_kind kind);

static inline uint64_t tick_of(const rp_world *world) {
    return rp_world_tick(world)->number;
}

#endif
