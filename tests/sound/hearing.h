// A fixture: a project with a mixer that listens to its world, and measures of what comes out.
#ifndef TESTS_SOUND_HEARING_H
#define TESTS_SOUND_HEARING_H

#include "assets/project.h"
#include "player/sound/mixer.h"

#define SOUND_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_sound, tear_down_sound)
int set_up_sound(void **state);
int tear_down_sound(void **state);

extern rp_mixer *mixer; // It logs to logged().
extern rp_affine listener;
extern bool still_loading; // Assets load at once, except while this is set.
extern bool unplugged;

// A sine of amplitude 0.25. Zero means 16-bit mono, and the same note throughout.
typedef struct tone_file {
    float seconds;
    float hertz, second_half_hertz;
    int bits;
    bool is_float;
    bool left_of_stereo;
} tone_file;

// The fixture has "assets/steady.wav", 1 s of 500 Hz, and "assets/rising.wav", which is 0.5 s of
// that and then 0.5 s of 1000 Hz.
void put_tone(const char *path, tone_file tone);

typedef struct heard {
    float left, right; // Root mean squares.
    float hertz;       // Of the louder side.
} heard;

// Plays so many ticks, and measures the last three of them.
heard hear(rp_world *world, int ticks);

#define assert_about(value, expected) assert_true(is_about(value, expected))
#define assert_note(sound, expected) assert_true(is_note(sound, expected))
#define assert_silent(sound) assert_true(is_silent(sound))
bool is_about(float value, float expected);
bool is_note(heard sound, float hertz);
bool is_silent(heard sound);

#endif
