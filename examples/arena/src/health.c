// Turns hits into wounds, and the last wound into death.
#include "body.h"

enum { FLASH_TICKS = 4 };

static rp_status fill(Health *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    self->state.left = self->most;
    self->state.immune_ticks = self->mercy_ticks;
    self->state.usual_glow = rp_require(world, actor, rp_render)->glow;
    return RP_OK;
}

static void suffer(Health *self, rp_world *world, rp_actor actor, const Hit *hit) {
    if (self->state.immune_ticks || self->state.left == 0)
        return;
    self->state.left = hit->damage < self->state.left ? self->state.left - hit->damage : 0;
    self->state.immune_ticks = self->mercy_ticks;
    self->state.flash_ticks = FLASH_TICKS;
    Body *body = rp_require(world, actor, Body);
    body->state.velocity = advanced(body->state.velocity, hit->push, 1 / body->weight);
    rp_send(world, actor, Wounded, (Wounded){.fatally = self->state.left == 0});
}

static void receive(Health *self, rp_world *world, rp_actor actor, const rp_message *message) {
    const Hit *hit = rp_message_as(message, Hit);
    const Wounded *wounded = rp_message_as(message, Wounded);
    if (hit)
        suffer(self, world, actor, hit);
    else if (wounded && wounded->fatally)
        rp_despawn(world, actor);
}

static void recover(Health *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    bool flashes = !has_run_out(&self->state.flash_ticks);
    bool blinks = !has_run_out(&self->state.immune_ticks) && self->state.immune_ticks % 10 >= 5;
    float flash = 1.2f / rp_sqrt(rp_require(world, actor, Body)->weight);
    rp_color white = {flash, flash, flash, 1};
    rp_set_field(world, actor, rp_render, glow, flashes || blinks ? white : self->state.usual_glow);
}

RP_DEFINE_MESSAGE(Hit, .name = "hit");
RP_DEFINE_MESSAGE(Wounded, .name = "wounded");
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.most = 1},
                    .required = RP_LIST(Body, rp_render), .awake = fill, .on_message = receive,
                    .late_update = recover);
