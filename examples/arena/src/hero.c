// Turns a player's input into a hero's moves.
#include "hero.h"

#include "camera.h"
#include "effects.h"

#define AUTO_AIM_RANGE 11.0f
#define DASH_SPEED 19.0f
enum { DASH_TICKS = 10, DASH_IMMUNE_TICKS = 18 };

static rp_vec3 direction_of(Stick stick) {
    return rp_vec3_normalize((rp_vec3){stick.x, 0, (float)-stick.y});
}

// From 0 to 1. The last tenth counts as full, since no stick reaches its rim in every direction.
static float tilt_of(Stick stick) {
    float tilt = rp_vec3_length((rp_vec3){stick.x, 0, stick.y}) / (0.9f * FULL_TILT);
    return tilt < 1 ? tilt : 1;
}

static void dash(Hero *self, rp_world *world, rp_actor actor, rp_vec3 direction) {
    Health *health = rp_require(world, actor, Health);
    if (health->state.immune_ticks < DASH_IMMUNE_TICKS)
        health->state.immune_ticks = DASH_IMMUNE_TICKS;
    body_commit(rp_require(world, actor, Body), rp_vec3_scale(direction, DASH_SPEED), DASH_TICKS);
    self->state.dash_ticks = DASH_REST_TICKS;
    play_sound(world, "dash", 0.5f);
}

static void shoot(Hero *self, rp_world *world, rp_actor actor, const Controls *controls) {
    bool loaded = has_run_out(&self->state.reload_ticks);
    rp_vec3 aim = direction_of(controls->aim);
    Body *body = rp_require(world, actor, Body);
    if (rp_vec3_length(aim) == 0) {
        if (!controls->fire)
            return;
        aim = body->state.facing;
        aim_at_nearest(world, rp_position(world, actor), AUTO_AIM_RANGE, ENEMY_LAYER, &aim);
    }
    body->state.facing = aim;
    if (loaded)
        fire_weapon(self, world, actor, aim);
}

static void touch_enemies(rp_world *world, rp_actor actor) {
    rp_vec3 at = rp_position(world, actor);
    rp_hit enemy;
    if (rp_find_in_sphere(world, at, 0.25f, ON_LAYER(ENEMY_LAYER), &enemy, 1))
        rp_send(world, actor, Hit, (Hit){1, rp_vec3_scale(direction_to(enemy.position, at), 16)});
}

static void obey(Hero *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    const Seat *seat = rp_read(world, rp_controller_of(world, actor), Seat);
    if (!seat)
        return;
    const Controls *controls = rp_input(world, seat->player, Controls);
    Body *body = rp_require(world, actor, Body);
    body_steer(body, direction_of(controls->move));
    if (!body->state.committed_ticks)
        body->state.wish = rp_vec3_scale(body->state.wish, tilt_of(controls->move));
    if (has_run_out(&self->state.dash_ticks) && controls->dash)
        dash(self, world, actor, body->state.facing);
    if (body->state.committed_ticks)
        throw_sparks(world, "wake", rp_position(world, actor), seat->color, 4);
    shoot(self, world, actor, controls);
    touch_enemies(world, actor);
}

static void receive(Hero *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Wounded *wounded = rp_message_as(message, Wounded);
    Seat *seat = rp_controller_as(world, actor, Seat);
    if (!wounded || !seat)
        return;
    rp_get_resource(world, Match)->combo = 0;
    throw_sparks(world, "debris", rp_position(world, actor), seat->color, 20);
    play_sound(world, "hurt", 0.8f);
    shake_cameras(world, 0.35f);
    if (wounded->fatally) {
        explode(world, rp_position(world, actor), seat->color, 4);
        lose_life(world, seat);
    }
}

RP_DEFINE_INPUT(Controls, .name = "controls");
RP_DEFINE_COMPONENT(Hero, .name = "hero", .required = RP_LIST(Body, Health), .update = obey,
                    .on_message = receive);
