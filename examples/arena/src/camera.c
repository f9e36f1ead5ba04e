// Keeps the cameras on the heroes.
#include "camera.h"

#include "hero.h"

#define HARDEST_SHAKE 0.4f
#define INWARD_LEAN 0.3f // So that less of the screen is spent on what is beyond the walls.

RP_COMPONENT(Tracker, RP_FIELD(float, distance, .unit = "m"),
             RP_STATE(RP_FIELD(rp_vec3, focus), RP_FIELD(float, pull_back),
                      RP_FIELD(float, shake)));

void shake_cameras(rp_world *world, float metres) {
    RP_FOR_EACH (world, camera, RP_WRITE(Tracker, tracker)) {
        float shake = tracker->state.shake + metres;
        tracker->state.shake = shake < HARDEST_SHAKE ? shake : HARDEST_SHAKE;
    }
}

rp_actor shared_camera(rp_world *world) {
    RP_FOR_EACH (world, actor, RP_WITH(Tracker), RP_READ(rp_camera, camera)) {
        if (camera->player < 0)
            return actor;
    }
    return RP_NULL_ACTOR;
}

static void begin_high(Tracker *self, rp_world *world, rp_actor actor) {
    self->state.focus = level_centre(world);
    self->state.pull_back = self->distance / 2;
}

// A player who has no hero watches the other's.
static void follow_heroes(Tracker *self, rp_world *world, int32_t player) {
    rp_actor first = hero_of(world, player == 1), second = hero_of(world, player != 1);
    if (!rp_alive(world, first))
        first = second;
    if (player >= 0 || !rp_alive(world, second))
        second = first;
    if (!rp_alive(world, first))
        return;
    rp_vec3 one = rp_position(world, first), other = rp_position(world, second);
    float apart = rp_vec2_length((rp_vec2){(one.x - other.x) * 0.6f, one.z - other.z});
    float pull_back = apart > 6 ? (apart - 6) * 1.3f : 0;
    rp_vec3 goal = rp_vec3_lerp(rp_vec3_lerp(one, other, 0.5f), level_centre(world), INWARD_LEAN);
    self->state.focus = rp_vec3_lerp(self->state.focus, goal, 0.08f);
    self->state.pull_back += (pull_back - self->state.pull_back) * 0.05f;
}

static void track(Tracker *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    follow_heroes(self, world, rp_require(world, actor, rp_camera)->player);
    rp_vec3 back = rp_quat_rotate(rp_rotation(world, actor), (rp_vec3){0, 0, 1});
    rp_vec3 eye = advanced(self->state.focus, back, self->distance + self->state.pull_back);
    rp_vec3 jolt = turned(NORTH, 360 * rp_random_float(tick, rp_actor_key(actor), 0));
    rp_set_position(world, actor, advanced(eye, jolt, self->state.shake));
    self->state.shake = self->state.shake > 0.005f ? self->state.shake * 0.85f : 0;
}

RP_DEFINE_COMPONENT(Tracker, .name = "tracker", .defaults = {.distance = 20},
                    .required = RP_LIST(rp_camera), .start = begin_high, .late_update = track);
