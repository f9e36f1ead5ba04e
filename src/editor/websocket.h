// A link: one WebSocket, between the thread that carries its bytes and the game's. The two share
// only the queues, which are bounded, and neither holds the lock while it waits for anything.
#ifndef REPRISE_EDITOR_WEBSOCKET_H
#define REPRISE_EDITOR_WEBSOCKET_H

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RP_WEBSOCKET_MAX_MESSAGE_BYTES = 1 << 20, RP_WEBSOCKET_MAX_BACKLOG_BYTES = 8 << 20 };

// What the links of a server share.
typedef struct rp_exchange {
    pthread_mutex_t lock;
    pthread_cond_t signal;
    atomic_bool has_news; // A link has opened or closed, or a message has come.
    bool closing;         // No link may open.
} rp_exchange;

typedef enum rp_websocket_state {
    RP_WEBSOCKET_FREE,
    RP_WEBSOCKET_OPEN,
    RP_WEBSOCKET_CLOSED // The game's thread has yet to release it.
} rp_websocket_state;

typedef struct rp_websocket {
    rp_exchange *exchange;
    int bell;           // Wakes the carrier.
    bool has_unflushed; // Only the game's thread uses it.
    // The lock guards the rest.
    rp_websocket_state state;
    bool dropped;
    rp_buffer inbox; // Each message follows its size.
    size_t inbox_taken;
    rp_buffer outbox; // Frames.
    size_t backlog_bytes;
} rp_websocket;

// Opens one of the links, if any is free, and carries it on this thread until either side ends it.
void rp_websocket_carry(rp_websocket *links, size_t count, int socket);

// The rest is for the game's thread.

rp_websocket_state rp_websocket_get_state(rp_websocket *link);

// Replaces `message` with the oldest one that has come, or returns false.
bool rp_websocket_receive(rp_websocket *link, rp_buffer *message);

// Queues a copy, or drops the link if it is too far behind.
void rp_websocket_send(rp_websocket *link, bool binary, const void *bytes, size_t size_bytes);

// Has what is queued sent. Waking the carrier costs more than writing a notice does.
void rp_websocket_flush(rp_websocket *link);

void rp_websocket_drop(rp_websocket *link);

// Frees a closed link for another page.
void rp_websocket_release(rp_websocket *link);

#endif
