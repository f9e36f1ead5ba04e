// The enemies' attacks. Each gives a warning before it comes.
#include "bullets.h"
#include "effects.h"
#include "match.h"

#define GUN_RANGE 11.0f
#define RAM_RANGE 7.5f
#define RAM_SPEED 15.0f
enum { WARNING_TICKS = 36, RAM_TICKS = 34, RAM_REST_TICKS = 150 };

// On a child of an enemy, which swells before it fires. A boss has several.
RP_COMPONENT(Gun, RP_FIELD(uint32_t, orbs, .tooltip = "In each volley"),
             RP_FIELD(float, degrees_apart), RP_FIELD(float, speed, .unit = "m/s"),
             RP_FIELD(uint32_t, volleys, .range = {1, 100}), RP_FIELD(uint32_t, volley_ticks),
             RP_FIELD(uint32_t, rest_ticks, .range = {1, 10000}),
             RP_FIELD(float, sweep, .unit = "deg", .tooltip = "How far it turns after a volley"),
             RP_FIELD(float, below_health, .range = {0, 1}, .tooltip = "It is silent above this"),
             RP_STATE(RP_FIELD(uint32_t, wait_ticks), RP_FIELD(uint32_t, fired),
                      RP_FIELD(rp_vec3, aim)));

// It stops, shows the lane that it will take, and rushes down it.
RP_COMPONENT(Ram, RP_FIELD(rp_actor, lane),
             RP_STATE(RP_FIELD(uint32_t, wait_ticks), RP_FIELD(bool, warning)));

static void load_gun(Gun *self, rp_world *world, rp_actor actor) {
    self->state.wait_ticks = (uint32_t)rp_random_range(rp_world_tick(world), rp_actor_key(actor), 0,
                                                       WARNING_TICKS, self->rest_ticks);
}

static void fire_volley(Gun *self, rp_world *world, rp_vec3 from) {
    for (uint32_t i = 0; i < self->orbs; i++) {
        rp_vec3 way = fanned(self->state.aim, i, self->orbs, self->degrees_apart);
        rp_spawn_row(world, Orb, NULL, (Orb){from, rp_vec3_scale(way, self->speed)});
    }
    play_sound(world, "orb", 0.25f);
    self->state.aim = turned(self->state.aim, self->sweep);
    self->state.fired = (self->state.fired + 1) % self->volleys;
    self->state.wait_ticks = self->state.fired ? self->volley_ticks : self->rest_ticks;
}

static void work_gun(Gun *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_actor owner = rp_parent(world, actor);
    const Health *health = rp_require(world, owner, Health);
    if ((float)health->state.left > self->below_health * (float)health->most)
        return;
    float nearness = 1 - (float)self->state.wait_ticks / WARNING_TICKS;
    float swell = nearness > 0 ? 1 + nearness * 0.7f : 1;
    rp_set_scale(world, actor, (rp_vec3){swell, swell, swell});
    if (!has_run_out(&self->state.wait_ticks))
        return;
    rp_vec3 from = rp_position(world, owner);
    if (self->state.fired || aim_at_nearest(world, from, GUN_RANGE, HERO_LAYER, &self->state.aim))
        fire_volley(self, world, from);
    else
        self->state.wait_ticks = WARNING_TICKS;
}

static void work_ram(Ram *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (!has_run_out(&self->state.wait_ticks))
        return;
    Body *body = rp_require(world, actor, Body);
    if (self->state.warning) {
        body_commit(body, rp_vec3_scale(body->state.facing, RAM_SPEED), RAM_TICKS);
        self->state.wait_ticks = RAM_REST_TICKS;
        play_sound(world, "dash", 0.4f);
    } else if (aim_at_nearest(world, rp_position(world, actor), RAM_RANGE, HERO_LAYER,
                              &body->state.facing)) {
        body_commit(body, (rp_vec3){0}, WARNING_TICKS + 2);
        self->state.wait_ticks = WARNING_TICKS;
    } else {
        return;
    }
    self->state.warning = !self->state.warning;
    rp_set_active(world, self->lane, self->state.warning);
}

RP_DEFINE_COMPONENT(
    Gun, .name = "gun", .start = load_gun, .update = work_gun,
    .defaults = {.orbs = 1, .speed = 6, .volleys = 1, .rest_ticks = 2 * SECOND, .below_health = 1});
RP_DEFINE_COMPONENT(Ram, .name = "ram", .required = RP_LIST(Body), .update = work_ram);
