// Who is in the world, and how they move.
#include "pickups.h"

static rp_status take_control(Controller *self, rp_world *world, rp_actor actor,
                              const rp_scene_view *scene) {
    return rp_possess(world, actor, self->first_pawn);
}

static void walk(rp_world *world, rp_actor actor, rp_vec3 direction, float seconds) {
    const Legs *legs = rp_require(world, actor, Legs);
    rp_vec3 stride = rp_vec3_scale(direction, legs->speed * seconds);
    rp_set_position(world, actor, rp_vec3_add(rp_position(world, actor), stride));
}

static void steer(Controller *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_actor pawn = rp_pawn_of(world, actor);
    rp_vec2 tilt = rp_input(world, self->player, Stick)->tilt;
    if (rp_vec2_length(tilt) > 1) // Input comes from outside, and may claim anything.
        tilt = rp_vec2_normalize(tilt);
    if (rp_alive(world, pawn))
        walk(world, pawn, (rp_vec3){tilt.x, 0, tilt.y}, tick->dt);
}

static void follow(Follower *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    rp_vec3 way = rp_vec3_sub(rp_position(world, self->leader), rp_position(world, actor));
    if (rp_alive(world, self->leader) && rp_vec3_length(way) > self->gap)
        walk(world, actor, rp_vec3_normalize(way), tick->dt);
}

RP_SYSTEM(fall, RP_WITH(Pickup), RP_WRITE(rp_transform, transform)) {
    float height = transform->position.y - 6 * job->dt;
    transform->position.y = height > 0 ? height : 0;
}

rp_actor pawn_of_player(rp_world *world, uint32_t player) {
    RP_FOR_EACH (world, actor, RP_READ(Controller, controller)) {
        if (controller->player == player)
            return rp_pawn_of(world, actor);
    }
    return RP_NULL_ACTOR;
}

RP_DEFINE_INPUT(Stick, .name = "stick");
RP_DEFINE_COMPONENT(Controller, .name = "controller", .awake = take_control, .update = steer);
RP_DEFINE_COMPONENT(Legs, .name = "legs", .defaults = {.speed = 4});
RP_DEFINE_COMPONENT(Follower, .name = "follower", .defaults = {.gap = 2}, .required = RP_LIST(Legs),
                    .late_update = follow);
RP_DEFINE_COMPONENT(Pickup, .name = "pickup", .defaults = {.points = 1});

RP_DEFINE_ACTOR(Player, .name = "player", .components = RP_LIST(Controller));
RP_DEFINE_ACTOR(Hero, .name = "hero", .components = RP_LIST(Legs));
RP_DEFINE_ACTOR(Pet, .name = "pet", .components = RP_LIST(Legs, Follower));
RP_DEFINE_ACTOR(Coin, .name = "coin", .components = RP_LIST(Pickup));
RP_DEFINE_ACTOR(Crate, .name = "crate", .components = RP_LIST(Pickup),
                .defaults = {RP_DEFAULT(Pickup, points, 20)});
