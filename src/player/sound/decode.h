// Turns the bytes of a WAV or Ogg Vorbis file into samples.
#ifndef REPRISE_PLAYER_DECODE_H
#define REPRISE_PLAYER_DECODE_H

#include "base/memory.h"

typedef struct rp_wave {
    rp_buffer samples; // Signed 16-bit, with the channels interleaved.
    int channels;      // 1 or 2: more are mixed down.
    int rate;
} rp_wave;

// Returns null, or why the file is no sound, which lasts until the next call. Either way the caller
// releases the samples of `wave`, which starts as zero.
const char *rp_wave_decode(const rp_allocator *allocator, const void *bytes, size_t size_bytes,
                           rp_wave *wave);

#endif
