// A system and a hook as a game would write them, for the test that reads their assembly.
#include <reprise/reprise.h>

RP_COMPONENT(Position, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_COMPONENT(Velocity, RP_FIELD(float, x), RP_FIELD(float, y), RP_FIELD(float, z));
RP_COMPONENT(Timer, RP_FIELD(float, elapsed), RP_FIELD(float, rate));

RP_SYSTEM(drift, RP_WRITE(Position, position), RP_READ(Velocity, velocity)) {
    position->x += velocity->x * job->dt;
    position->y += velocity->y * job->dt;
    position->z += velocity->z * job->dt;
}

static void timer_update(Timer *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)world;
    (void)actor;
    self->elapsed += self->rate * tick->dt;
}

RP_DEFINE_COMPONENT(Timer, .update = timer_update);

RP_SWARM(Spark, RP_FIELD(rp_vec2, position), RP_FIELD(rp_vec2, velocity));

static void fly(Spark *self, rp_job *job, uint32_t index) {
    (void)index;
    self->position.x += self->velocity.x * job->dt;
    self->position.y += self->velocity.y * job->dt;
}

RP_DEFINE_SWARM(Spark, .capacity = 1000, .update = fly);
