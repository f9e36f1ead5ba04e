// A drone, and a shield that counts its own lifecycle. No actor type lists the shield.
#include "components.h"

static rp_status shield_awake(Shield *self, rp_world *world, rp_actor actor,
                              const rp_scene_view *scene) {
    rp_get_resource(world, HookCounts)->awake++;
    return RP_OK;
}

static void shield_start(Shield *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, HookCounts)->start++;
}

static void shield_on_enable(Shield *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, HookCounts)->on_enable++;
}

static void shield_update(Shield *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.age_ticks++;
}

static void shield_on_changed(Shield *self, rp_world *world, rp_actor actor, const char *path) {
    HookCounts *counts = rp_get_resource(world, HookCounts);
    counts->on_changed++;
    counts->last_change = rp_string_intern(world, path);
}

static void shield_on_disable(Shield *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, HookCounts)->on_disable++;
}

static void shield_on_destroy(Shield *self, rp_world *world, rp_actor actor) {
    rp_get_resource(world, HookCounts)->on_destroy++;
}

RP_DEFINE_COMPONENT(Hull, .name = "hull", .defaults = {.hp = 20});
RP_DEFINE_COMPONENT(Battery, .name = "battery", .defaults = {.charge = 100});
RP_DEFINE_COMPONENT(Shield, .name = "shield", .defaults = {.strength = 50},
                    .required = RP_LIST(Battery), .awake = shield_awake, .start = shield_start,
                    .on_enable = shield_on_enable, .update = shield_update,
                    .on_changed = shield_on_changed, .on_disable = shield_on_disable,
                    .on_destroy = shield_on_destroy);
RP_DEFINE_RESOURCE(HookCounts, .name = "hook_counts");

RP_DEFINE_ACTOR(Drone, .name = "drone", .components = RP_LIST(Hull, Battery),
                .defaults = {RP_DEFAULT(Battery, charge, 60)});
