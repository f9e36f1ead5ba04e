// Sounds a world, which it only reads. It keeps no pointer to a world or a game between calls.
#ifndef REPRISE_PLAYER_MIXER_H
#define REPRISE_PLAYER_MIXER_H

#include <reprise/cue.h>
#include <reprise/pacer.h>

enum { RP_MIXER_RATE = 48000 };

typedef struct rp_mixer rp_mixer;

// With `loopback` it opens no device, and rp_mixer_render gives the samples. `logger` hears once of
// each sound that is broken. Null on failure, as where there is no sound device.
rp_mixer *rp_mixer_create(bool loopback, rp_logger logger, rp_error *error);
void rp_mixer_destroy(rp_mixer *mixer);

// Takes a one-shot sound, or its cancellation, and ignores other cues.
void rp_mixer_cue(rp_mixer *mixer, rp_world *world, const rp_cue *cue);

// Starts, stops and moves the sounds of the world's audio components. `pacer` may be null.
void rp_mixer_update(rp_mixer *mixer, rp_world *world, rp_pacer *pacer, rp_affine listener);

// Ends all sounds, for a world that has been loaded or replaced.
void rp_mixer_reset(rp_mixer *mixer);

// The next `frames` pairs of left and right samples.
void rp_mixer_render(rp_mixer *mixer, float *samples, size_t frames);

#endif
