// An open replay, and the ways in that only tests and fuzzers need.
#ifndef REPRISE_CONTENT_REPLAY_H
#define REPRISE_CONTENT_REPLAY_H

#include <reprise/replay.h>

#include "archive/catalogue.h"

// Some of the file's bytes.
typedef struct rp_replay_span {
    const char *bytes;
    size_t size;
} rp_replay_span;

typedef struct rp_replay_tick {
    uint64_t hash;
    int64_t duration;
    rp_replay_span intake; // A parcel of commands, or nothing.
} rp_replay_tick;

struct rp_replay {
    rp_game *game;
    rp_replay_options options; // With the defaults filled in.
    rp_replay_info info;
    rp_buffer name;
    rp_buffer file;
    rp_buffer ticks;     // An rp_replay_tick for the start and each tick, even an unfinished one.
    rp_buffer keyframes; // An rp_replay_span for each,
    rp_buffer keyframe_ticks; // and its tick.
    rp_catalogue catalogue;
    bool vetted;   // Every intake has been read once, and its losses reported.
    size_t losses; // How many those were.
};

// `tick` is one that the replay has, or the unfinished one, which has no hash.
static inline const rp_replay_tick *rp_replay_tick_at(const rp_replay *replay, uint64_t tick) {
    return (const rp_replay_tick *)(const void *)replay->ticks.bytes +
           (tick - replay->info.first_tick);
}

// As rp_replay_open_bytes, but passes over checksums.
rp_replay *rp_replay_open_unchecked(rp_game *game, const void *bytes, size_t size_bytes,
                                    const rp_replay_options *options, rp_error *error);

// As rp_record_begin, but leaves the keyframes uncompressed, which every reader accepts.
rp_status rp_record_begin_uncompressed(rp_world *world, const char *path,
                                       const rp_record_options *options);

#endif
