// Flies bullets until they meet a wall or a body. They do their harm by message, so the updates
// write nothing but their own rows, and can run on any thread.
#include "bullets.h"

#include "effects.h"

#define BOLT_RADIUS 0.15f
#define ORB_RADIUS 0.12f
#define BOLT_COLOR ((rp_color){0.5f, 0.9f, 1, 1})
#define ORB_COLOR ((rp_color){1, 0.3f, 0.5f, 1})

// The streak behind a bolt.
RP_SWARM(Tracer, RP_FIELD(rp_vec3, position), RP_FIELD(uint32_t, ticks_left));

void clear_bullets(rp_world *world) {
    rp_clear_rows(world, Bolt);
    rp_clear_rows(world, Orb);
}

rp_vec3 fanned(rp_vec3 aim, uint32_t index, uint32_t count, float degrees_apart) {
    return turned(aim, ((float)index - (float)(count - 1) / 2) * degrees_apart);
}

// Returns whether the bolt is spent.
static bool strike(Bolt *bolt, rp_job *job, uint32_t index, rp_vec3 to) {
    rp_spatial_filter enemies = {.layers = 1 << ENEMY_LAYER, .ignore = bolt->last_hit};
    rp_hit hit;
    if (!rp_job_find_on_segment(job, bolt->position, to, BOLT_RADIUS, &enemies, &hit, 1))
        return false;
    rp_queue_send(job, hit.actor, Hit, (Hit){bolt->damage, rp_vec3_scale(bolt->velocity, 0.2f)});
    queue_impact(job, index, bolt->position, BOLT_COLOR);
    bolt->last_hit = hit.actor;
    return has_run_out(&bolt->pierces);
}

static void fly_bolt(Bolt *self, rp_job *job, uint32_t index) {
    rp_vec3 next = advanced(self->position, self->velocity, job->dt);
    bool stopped = grid_is_wall_at(rp_job_read_resource(job, Grid), next);
    if (stopped)
        queue_impact(job, index, self->position, BOLT_COLOR);
    if (stopped || strike(self, job, index, next) || has_run_out(&self->ticks_left))
        rp_queue_retire_row(job, Bolt, index);
    for (int third = 0; third < 3; third++) {
        rp_vec3 behind = rp_vec3_lerp(self->position, next, (float)third / 3);
        rp_queue_spawn_row(job, Tracer, (Tracer){behind, .ticks_left = 1});
    }
    self->position = next;
}

// An orb passes through a hero who is immune, which is what a dash is for.
static void fly_orb(Orb *self, rp_job *job, uint32_t index) {
    self->position = advanced(self->position, self->velocity, job->dt);
    rp_hit hero;
    if (rp_job_find_in_sphere(job, self->position, ORB_RADIUS, ON_LAYER(HERO_LAYER), &hero, 1) &&
        !rp_job_read(job, hero.actor, Health)->state.immune_ticks)
        rp_queue_send(job, hero.actor, Hit, (Hit){1, self->velocity});
    else if (!grid_is_wall_at(rp_job_read_resource(job, Grid), self->position))
        return;
    queue_impact(job, UINT64_C(1) << 32 | index, self->position, ORB_COLOR);
    rp_queue_retire_row(job, Orb, index);
}

static void fade_tracer(Tracer *self, rp_job *job, uint32_t index) {
    if (has_run_out(&self->ticks_left))
        rp_queue_retire_row(job, Tracer, index);
}

RP_DEFINE_SWARM(Bolt, .name = "bolt", .capacity = 256, .position = "position", .update = fly_bolt,
                .uses = RP_USES(RP_READ(Grid), RP_READ_SPATIAL));
RP_DEFINE_SWARM(Orb, .name = "orb", .capacity = 1024, .position = "position", .update = fly_orb,
                .uses = RP_USES(RP_READ(Grid), RP_READ(Health), RP_READ_SPATIAL));
RP_DEFINE_SWARM(Tracer, .name = "tracer", .capacity = 2560, .position = "position",
                .update = fade_tracer);
