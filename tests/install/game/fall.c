// Nothing refers to this file, so only a build that keeps it can load the scene.
// Its arithmetic gives other bits if a multiplication and an addition are fused.
#include "fall.h"

static void fall_update(Fall *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)world;
    (void)actor;
    self->speed = self->speed * 0.997f + 9.81f * tick->dt;
    self->height -= self->speed * tick->dt;
}

RP_DEFINE_COMPONENT(Fall, .name = "fall", .update = fall_update);
