// The shared game, and the program. An argument such as "*row*" chooses tests by their names.
#include "stage.h"

void (*on_frame)(rp_frame *frame, rp_world *world);
bool teleports = true;

static void move(Mover *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    self->steps++;
    rp_set_position(world, actor, rp_vec3_add(rp_position(world, actor), self->velocity));
}

RP_DEFINE_COMPONENT(Mover, .update = move);
RP_DEFINE_COMPONENT(Flag);
RP_DEFINE_RESOURCE(Score);

RP_SYSTEM(wrap_movers, RP_READ(Mover, self), RP_READ(rp_transform, pose)) {
    if (self->wrap == 0 || pose->position.x <= self->wrap)
        return;
    if (teleports)
        rp_queue_teleport(job, actor, (rp_vec3){0});
    else
        rp_queue_set_field(job, actor, rp_transform, position, (rp_vec3){0});
}

static void fly(Spark *self, rp_job *job, uint32_t index) {
    self->position.x++;
    if (self->wrap == 0 || self->position.x <= self->wrap)
        return;
    self->position.x = 0;
    if (teleports)
        rp_job_teleport_row(job, Spark, index);
}

RP_DEFINE_SWARM(Spark, .capacity = 200000, .position = "position", .update = fly);

static void rise(Dot *self, rp_job *job UNUSED, uint32_t index UNUSED) {
    self->position.y += 2;
}

RP_DEFINE_SWARM(Dot, .capacity = 100, .position = "position", .update = rise);
RP_DEFINE_INPUT(Pad);

static rp_status say(const Say *self, rp_world *world, uint32_t player UNUSED) {
    rp_get_resource(world, Score)->motto = self->motto;
    return RP_OK;
}

static rp_status warp(const Warp *self, rp_world *world, uint32_t player UNUSED) {
    assert_ok(rp_teleport(world, self->actor, (rp_vec3){50, 0, 0}));
    assert_ok(rp_teleport_row(world, Spark, 0));
    spark(world, 0, 0);
    return self->rejects ? rp_reject(world, "no") : RP_OK;
}

RP_DEFINE_COMMAND(Say, .run = say);
RP_DEFINE_COMMAND(Warp, .run = warp);

static void run_frame(rp_frame *frame, rp_world *world) {
    on_frame(frame, world);
}

RP_DEFINE_GAME(.update = RP_LIST(wrap_movers), .frame = run_frame);

rp_actor mover(rp_world *world, float speed, float wrap) {
    rp_actor actor;
    assert_ok(rp_actor_spawn(world, NULL, &actor));
    assert_ok(rp_put(world, actor, Mover, (Mover){.velocity = {speed, 0, 0}, .wrap = wrap}));
    return actor;
}

uint32_t spark(rp_world *world, float x, float wrap) {
    uint32_t index = RP_NO_INDEX;
    assert_ok(rp_spawn_row(world, Spark, &index, (Spark){{x, 0, 0}, wrap}));
    return index;
}

int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return test_clock() + test_actors() + test_rows() + test_frames();
}
