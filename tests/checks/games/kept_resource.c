// Broken: a pointer to a resource is got once and kept.
#include <reprise/reprise.h>

RP_RESOURCE(Score, RP_FIELD(int32_t, points));
RP_DEFINE_RESOURCE(Score, .name = "score");

RP_COMPONENT(Probe, RP_STATE(RP_FIELD(int32_t, total)));

static void update(Probe *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    static Score *score;
    if (!score)
        score = rp_get_resource(world, Score);
    score->points++;
}

RP_DEFINE_COMPONENT(Probe, .name = "probe", .update = update);
