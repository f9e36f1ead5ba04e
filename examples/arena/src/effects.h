// What is only for the eye and the ear. Sounds and sparks are cues, which a rollback never repeats.
#ifndef EFFECTS_H
#define EFFECTS_H

#include <reprise/reprise.h>

// These take a name: "dash" stands for assets/sounds/dash.wav, assets/particles/dash.json or
// prefabs/dash.json.
void play_sound(rp_world *world, const char *name, float volume);
void throw_sparks(rp_world *world, const char *name, rp_vec3 at, rp_color tint, uint32_t count);
rp_actor place(rp_world *world, const char *name, rp_vec3 at);

void queue_impact(rp_job *job, uint64_t key, rp_vec3 at, rp_color tint);

// Sparks, a flash of light, a shaken camera and a scorched floor. A small enemy's size is 1.
void explode(rp_world *world, rp_vec3 at, rp_color color, float size);
void float_text(rp_world *world, rp_vec3 at, rp_color color, const char *text);

#endif
