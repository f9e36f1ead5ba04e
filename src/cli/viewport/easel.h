// A player that draws on a thread of its own, since a software rasteriser can take many ticks over
// a picture. That thread never sees a world. The player is the host's while nothing is being drawn.
#ifndef REPRISE_CLI_VIEWPORT_EASEL_H
#define REPRISE_CLI_VIEWPORT_EASEL_H

#include "player/player.h"

#include <pthread.h>

typedef enum rp_easel_task {
    RP_EASEL_NOTHING,
    RP_EASEL_OPEN,
    RP_EASEL_SKETCH,
    RP_EASEL_DRAW,
    RP_EASEL_CLOSE
} rp_easel_task;

typedef struct rp_easel {
    const rp_player_table *functions;
    rp_player *player;   // Null unless it is open, like the next.
    rp_player *surveyor; // Always the host's, so that picking and framing wait for no picture.
    rp_logger logger;

    // What the latest task has left.
    rp_error error;
    rp_buffer image; // A JPEG, in the C library's memory.
    uint64_t nanoseconds;

    pthread_t thread;
    pthread_mutex_t mutex; // For the task.
    pthread_cond_t changed;
    rp_easel_task task;
} rp_easel;

// `self` is zero but for its logger. False leaves the reason in its `error`.
bool rp_easel_open(rp_easel *self);
void rp_easel_close(rp_easel *self);

// The rest are for one that is open. This draws what the player has composed, and returns at once.
void rp_easel_begin(rp_easel *self, bool sketch);
bool rp_easel_is_drawing(rp_easel *self);

#endif
