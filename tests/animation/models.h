// A small glTF model: "hip" at (0, 1, 0) and under it "knee" at (2, 0, 0), which has a triangle.
// In 0.3 s "Kick" turns the hip a quarter about Z. In 1 s "Rise" moves it from y = 1 to y = 5.
#ifndef TESTS_ANIMATION_MODELS_H
#define TESTS_ANIMATION_MODELS_H

#include <stddef.h>

enum { MODEL_FLOATS = 27, FIRST_KICK_TIME = 9, FIRST_KICK_ROTATION = 11 };

// The model's buffer. The first nine are the triangle.
extern const float model_floats[MODEL_FLOATS];

// `hip` is more members for that node, each followed by a comma.
void put_gltf(const char *path, const char *buffer_uri, const char *hip);
void put_glb(const char *path, const float *floats);

#endif
