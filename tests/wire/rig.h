// Real sessions and puppets on one simulated network. A puppet is a peer with a sound link, whose
// messages are whatever a test or a fuzzer writes. The game is the harbour, with one more command.
#ifndef REPRISE_TESTS_WIRE_RIG_H
#define REPRISE_TESTS_WIRE_RIG_H

#include "net/network.h"
#include "net/session.h"
#include "saves/game.h"
#include "saves/meter.h"

enum { STEP_MILLISECONDS = 16, TIMEOUT_MILLISECONDS = 2000, EVENT_KINDS = RP_SESSION_ENDED + 1 };
enum { TIMEOUT_STEPS = TIMEOUT_MILLISECONDS / STEP_MILLISECONDS };

RP_COMMAND(Hail, RP_FIELD(rp_string, words));
// For each player, the number of hails and the length of all their words.
RP_RESOURCE(Logbook, RP_ARRAY(uint32_t, hails, 8), RP_ARRAY(uint32_t, letters, 8));

typedef struct member {
    meter heap;
    rp_world *world;
    rp_session *session;
    rp_status status; // Of the latest step.
    uint32_t events[EVENT_KINDS];
    char texts[EVENT_KINDS][1200]; // Of the latest event of each kind.
} member;

typedef struct puppet {
    rp_link link;
    bool deaf; // It takes in no data, and so acknowledges none.
    uint32_t other;
    uint32_t heard[16]; // How many messages of each kind.
    uint64_t nonce;
    rp_buffer *transcript; // Gets each message that it hears, after its length. It may be null.
} puppet;

// All-zero is an empty one. Each node is a member, a puppet or neither.
typedef struct rig {
    network network;
    member members[NETWORK_NODES];
    puppet puppets[NETWORK_NODES];
    rp_buffer draft;
} rig;

// Node zero hosts, from a filled world. `cap_bytes` is for its memory, and may be zero.
member *rig_add_member(rig *self, uint32_t index, rp_session_options options, size_t cap_bytes);

// A puppet at node zero is the host of node one. A node's earlier puppet is replaced.
puppet *rig_add_puppet(rig *self, uint32_t index);

void rig_run(rig *self, uint32_t steps);

// Returns whether every member gave back all its memory.
bool rig_release(rig *self);

// Begins a message in the rig's draft, which rig_say posts.
rp_writer rig_draft(rig *self, rp_session_message kind, uint32_t player);
void rig_say(rig *self, puppet *speaker);

// A message whose body is numbers.
#define RIG_SAY(self, speaker, kind, player, ...)                                                  \
    rig_say_numbers(self, speaker, kind, player, (uint64_t[]){__VA_ARGS__},                        \
                    sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
void rig_say_numbers(rig *self, puppet *speaker, rp_session_message kind, uint32_t player,
                     const uint64_t *numbers, size_t count);

// Puts bytes into the puppet's stream as they are, so that they hold their own lengths.
void puppet_pour(puppet *speaker, const void *bytes, size_t size_bytes);

// Adds a puppet that answers the host's greeting rightly, and waits for the host's reply.
puppet *rig_introduce(rig *self, uint32_t index, bool spectates);

// The same, and then it sends the hash that gets it a seat.
puppet *rig_seat(rig *self, uint32_t index, bool spectates);

// Sends the hash that the host awaits next from that node, or with `flip` another.
void rig_send_hash(rig *self, uint32_t index, uint32_t flip);

// Makes a puppet the host, which greets node one and, unless `save` is null, welcomes it as player
// one.
puppet *rig_welcome(rig *self, const rp_buffer *save);

// Fills the empty buffer with a save of the filled world, which is after tick HARBOUR_TICK.
enum { HARBOUR_TICK = 3 };
void save_harbour(rp_buffer *save);

// Appends a Hail, as a turn holds one. Its string is the hash of `named`, and its table has only
// `text`.
void write_hail(rp_writer *out, const rp_world *world, const char *named, const char *text);

#endif
