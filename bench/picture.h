// What the two sides of `compose_swarm` and `compose_actors` share: everything is in view, and is
// drawn halfway between two steps, in the last of which it moved by its velocity.
#ifndef BENCH_PICTURE_H
#define BENCH_PICTURE_H

#include "bench.h"

static inline rp_vec3 bench_moved_position(uint32_t number) {
    return rp_vec3_add(bench_position(number), bench_velocity(number));
}

static inline rp_color bench_color(uint32_t number) {
    rp_color color = {(float)(number & 255) / 255, 0.5f, 0.25f, 1};
    return color;
}

extern const bench_case bench_picture[], bench_picture_floor[];

#endif
