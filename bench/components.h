// The components as plain structs, for the floor and the peers.
// Their bytes equal those of Reprise's declarations, which the checksums rely on.
#ifndef BENCH_COMPONENTS_H
#define BENCH_COMPONENTS_H

#include "bench.h"

typedef struct Position {
    float x, y, z;
} Position;

typedef struct Velocity {
    float x, y, z;
} Velocity;

typedef struct Health {
    int32_t points;
} Health;

typedef struct Spin {
    float degrees, degrees_per_second;
} Spin;

typedef struct Cooldown {
    int32_t ticks;
} Cooldown;

typedef struct Burning {
    int32_t damage;
} Burning;

static inline Position position_of(uint32_t number) {
    rp_vec3 value = bench_position(number);
    Position position = {value.x, value.y, value.z};
    return position;
}

static inline Velocity velocity_of(uint32_t number) {
    rp_vec3 value = bench_velocity(number);
    Velocity velocity = {value.x, value.y, value.z};
    return velocity;
}

static inline void advance(Position *position, const Velocity *velocity, float dt) {
    position->x += velocity->x * dt;
    position->y += velocity->y * dt;
    position->z += velocity->z * dt;
}

static inline void advance_all(Position *__restrict positions,
                               const Velocity *__restrict velocities, size_t count, float dt) {
    for (size_t i = 0; i < count; i++)
        advance(&positions[i], &velocities[i], dt);
}

#endif
