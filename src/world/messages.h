// Messages wait in the queue as commands. At their commit, a delayed one becomes a timer, and any
// other is delivered once the boundary's new instances have started.
#ifndef REPRISE_WORLD_MESSAGES_H
#define REPRISE_WORLD_MESSAGES_H

#include <reprise/message.h>

#include "world/commands.h"

// The `argument` of an RP_POST or RP_CANCEL.
enum { RP_PUBLISHED = 1, RP_DELAYED = 2, RP_COUNTS_ALWAYS = 4 };

// What follows the value of those two, where other commands have a path.
typedef struct rp_postmark {
    uint64_t due; // A tick's number, or if it does not count always, a number of unpaused ticks.
    uint64_t key;
} rp_postmark;

// What is known of a delayed message beside its value.
typedef struct rp_envelope {
    uint64_t recipient; // Its rp_actor_key, or zero for the bus.
    uint64_t key;
    uint64_t due;    // Twice that of the postmark, plus one if it counts always.
    uint64_t serial; // How many timers were set before it.
} rp_envelope;

static inline rp_postmark rp_postmark_of(const rp_command *command) {
    rp_postmark postmark;
    memcpy(&postmark, rp_command_value(command) + command->value_bytes, sizeof postmark);
    return postmark;
}

// Commits an RP_POST or an RP_CANCEL.
rp_status rp_apply_message(rp_world *world, const rp_command *command);

// Delivers what this boundary has committed, and with RP_CHORE_TIMERS also what has come due.
void rp_deliver(rp_world *world);

// A timer that has come due.
typedef struct rp_due_timer {
    uint64_t serial;
    uint32_t id, row;
} rp_due_timer;

// Returns false if memory ran out.
bool rp_set_timer(rp_world *world, const rp_command *command);
void rp_cancel_timers(rp_world *world, const rp_command *command);

// Brings the caches up to date with restored tiles of one of the message type's columns.
void rp_review_timers(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles);

// For a load: makes a tile's blocks, after those of the tiles before it; and takes a free row of
// it, whose value is for the caller to write.
bool rp_prepare_timers(rp_world *world, uint32_t id, uint32_t tile);
char *rp_place_timer(rp_world *world, uint32_t id, uint32_t row, rp_envelope envelope);

// Fills `world->timers.due` in the order of their serial numbers.
void rp_find_due_timers(rp_world *world);

// Frees the timer. Its value stays where it is until another is set.
rp_envelope rp_take_timer(rp_world *world, uint32_t id, uint32_t row);

#endif
