// Broken: it calls the C library's maths, dice and clock. The root and the remainder are sound.
#include <reprise/reprise.h>

#include <math.h>
#include <stdlib.h>
#include <time.h>

RP_COMPONENT(Probe, RP_FIELD(float, angle), RP_FIELD(bool, wild), RP_STATE(RP_FIELD(double, sum)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    float angle = self->angle;
    self->state.sum = sinf(angle) + cosf(angle) + pow(self->state.sum, (double)tick->time) +
                      sqrtf(angle) + fmodf(angle, 3);
    if (self->wild)
        self->state.sum = (double)(time(NULL) + rand());
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
