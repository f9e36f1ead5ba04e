// Moves bodies. None goes as far as its radius in one tick, so none can pass into a wall.
#include "body.h"

#define GRIP 0.2f
#define TURN_RATE 0.3f

void body_steer(Body *body, rp_vec3 direction) {
    if (body->state.committed_ticks)
        return;
    body->state.wish = rp_vec3_scale(direction, body->speed);
    if (rp_vec3_length(direction) > 0)
        body->state.facing = direction;
}

void body_commit(Body *body, rp_vec3 velocity, uint32_t ticks) {
    body->state.wish = body->state.velocity = velocity;
    body->state.committed_ticks = ticks;
}

bool aim_at_nearest(rp_world *world, rp_vec3 from, float range, uint32_t layer,
                    rp_vec3 *direction) {
    rp_hit hits[8];
    size_t count = rp_find_nearest(world, from, range, ON_LAYER(layer), hits, 8);
    for (size_t i = 0; i < count; i++) {
        if (grid_can_see(rp_read_resource(world, Grid), from, hits[i].position)) {
            *direction = direction_to(from, hits[i].position);
            return true;
        }
    }
    return false;
}

RP_SYSTEM(move_bodies, RP_WRITE(Body, body), RP_WRITE(rp_transform, transform),
          RP_READ(rp_spatial, spatial), RP_READ(Grid, grid)) {
    has_run_out(&body->state.committed_ticks);
    body->state.velocity = rp_vec3_lerp(body->state.velocity, body->state.wish, GRIP);
    float stride = rp_vec3_length(body->state.velocity) * job->dt;
    float longest = spatial->radius * 0.9f;
    rp_vec3 next = advanced(transform->position, rp_vec3_normalize(body->state.velocity),
                            stride < longest ? stride : longest);
    transform->position = grid_push_out(grid, next, spatial->radius);

    float yaw = rp_atan2(-body->state.facing.x, -body->state.facing.z);
    rp_quat facing = rp_quat_from_axis_angle((rp_vec3){0, 1, 0}, yaw);
    transform->rotation = rp_quat_slerp(transform->rotation, facing, TURN_RATE);
}

RP_INVARIANT(nobody_is_in_a_wall) {
    RP_FOR_EACH (world, actor, RP_WITH(Body)) {
        rp_vec3 at = rp_position(world, actor);
        if (grid_is_wall_at(rp_read_resource(world, Grid), at))
            return rp_refute(witness, actor, "it is at (%g, %g)", (double)at.x, (double)at.z);
    }
    return true;
}

RP_DEFINE_COMPONENT(Body, .name = "body", .required = RP_LIST(rp_spatial),
                    .defaults = {.speed = 3, .weight = 1, .state.facing = {0, 0, -1}});
