// Emitters. Particles are not state, so a burst is a cue.
#include <reprise/reprise.h>

#include "engine/describe.h"
#include "engine/verbs.h"

#define MANY 100000
#define SECONDS .unit = "s", .range = {0, 3600}

// clang-format off
static RP_DESCRIBE_STRUCT(rp_timed_burst,
    RP_MEMBER(rp_timed_burst, float, time, SECONDS),
    RP_MEMBER(rp_timed_burst, uint32_t, count, .range = {0, MANY}));

RP_DESCRIBE_STRUCT(rp_particle_program,
    RP_MEMBER(rp_particle_program, float, rate, .unit = "1/s", .range = {0, MANY}),
    RP_MEMBER(rp_particle_program, float, period, SECONDS),
    RP_LIST_MEMBER(rp_particle_program, rp_timed_burst, bursts),
    RP_MEMBER(rp_particle_program, float, lifetime, SECONDS),
    RP_MEMBER(rp_particle_program, float, lifetime_spread, SECONDS),
    RP_MEMBER(rp_particle_program, rp_vec3, position_spread, .unit = "m"),
    RP_MEMBER(rp_particle_program, rp_vec3, velocity, .unit = "m/s"),
    RP_MEMBER(rp_particle_program, rp_vec3, velocity_spread, .unit = "m/s"),
    RP_MEMBER(rp_particle_program, rp_vec3, gravity, .unit = "m/s^2"),
    RP_LIST_MEMBER(rp_particle_program, float, sizes, .unit = "m", .range = {0, 1000}),
    RP_LIST_MEMBER(rp_particle_program, rp_color, colors, .range = {0, 1}),
    RP_MEMBER(rp_particle_program, rp_asset, texture),
    RP_MEMBER(rp_particle_program, bool, additive),
    RP_MEMBER(rp_particle_program, uint32_t, version, .range = {1, 1}));

RP_DESCRIBE_STRUCT(rp_particle_burst,
    RP_MEMBER(rp_particle_burst, rp_asset, program),
    RP_MEMBER(rp_particle_burst, uint32_t, count),
    RP_MEMBER(rp_particle_burst, rp_vec3, position),
    RP_MEMBER(rp_particle_burst, rp_quat, rotation),
    RP_MEMBER(rp_particle_burst, rp_color, tint));

RP_DESCRIBE_STRUCT(rp_particle,
    RP_MEMBER(rp_particle, rp_asset, program),
    RP_MEMBER(rp_particle, bool, emitting),
    RP_MEMBER(rp_particle, float, rate_scale, .range = {0, 1000}),
    RP_MEMBER(rp_particle, rp_color, tint, .range = {0, 1}));
// clang-format on

rp_component rp__declared_rp_particle_burst = {
    RP_BUILT_IN(rp_particle_burst, "particle_burst"),
    .defaults =
        &(const rp_particle_burst){.count = 1, .rotation = {0, 0, 0, 1}, .tint = {1, 1, 1, 1}}};

rp_status rp_particle_emit(rp_world *world, rp_actor actor, uint32_t count) {
    const rp_particle *emitter = rp_read(world, actor, rp_particle);
    if (!emitter)
        return rp_refuse_absence(world, actor, RP_COMPONENT_OF(rp_particle), "emit particles");
    if (count > MANY)
        return rp_world_fail(world, RP_OVER_LIMIT,
                             "actor \"%s\" cannot emit more than %d particles at once",
                             rp_id(world, actor), MANY);
    return rp_emit(world, rp_actor_key(actor), rp_particle_burst,
                   (rp_particle_burst){emitter->program, count, rp_global_position(world, actor),
                                       rp_global_rotation(world, actor), emitter->tint});
}

typedef struct burst_order {
    rp_actor actor;
    uint32_t count;
} burst_order;

static RP_DESCRIBE_STRUCT(burst_order, RP_MEMBER(burst_order, rp_actor, actor),
                          RP_MEMBER(burst_order, uint32_t, count));

static rp_status emit(void *self, rp_world *world, const void *arguments, void *results) {
    const burst_order *order = arguments;
    (void)self, (void)results;
    return rp_particle_emit(world, order->actor, order->count);
}

static const rp_component particle_system = {
    RP_VERBS_ONLY("particle_system", {"emit", RP_TYPE(burst_order), .call = emit})};

rp_component rp__declared_rp_particle = {
    RP_BUILT_IN(rp_particle, "particle"),
    .defaults = &(const rp_particle){.emitting = true, .rate_scale = 1, .tint = {1, 1, 1, 1}},
    .companions =
        (const rp_component *const[]){&rp__declared_rp_particle_burst, &particle_system, NULL}};
