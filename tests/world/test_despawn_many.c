// rp_despawn_many where it is not alone: in hooks and commands, and with a queue left over.
#include "support.h"

enum { SQUAD_SIZE = 6 };

RP_COMPONENT(Captain, RP_ARRAY(rp_actor, squad, SQUAD_SIZE));
RP_COMMAND(Disband, RP_FIELD(rp_actor, captain), RP_FIELD(bool, rejects));

static void dismiss(Captain *self, rp_world *world, rp_actor actor UNUSED) {
    assert_ok(rp_despawn_many(world, SQUAD_SIZE, self->squad));
}

static rp_status disband(const Disband *order, rp_world *world, uint32_t player UNUSED) {
    const Captain *captain = rp_read(world, order->captain, Captain);
    assert_ok(rp_despawn_many(world, SQUAD_SIZE, captain->squad));
    assert_true(rp_alive(world, order->captain));
    return order->rejects ? rp_reject(world, "no") : RP_OK;
}

RP_DEFINE_COMPONENT(Captain, .on_destroy = dismiss);
RP_DEFINE_COMMAND(Disband, .run = disband);
RP_DEFINE_ACTOR(Soldier);
RP_DEFINE_ACTOR(Officer, .components = RP_LIST(Captain));

// The squad has its own captain, a plain actor twice, a child before its parent, and a dead actor.
static rp_actor muster(rp_world *world) {
    rp_actor captain = rp_spawn(world, Officer), plain = rp_spawn(world, Soldier);
    rp_actor parent = rp_spawn_empty(world), child = rp_spawn_empty(world);
    rp_actor dead = rp_spawn(world, Soldier);
    child_of(world, parent, child);
    assert_ok(rp_despawn(world, dead));
    *rp_get(world, captain, Captain) = (Captain){{captain, plain, child, parent, plain, dead}};
    return captain;
}

static void a_hook_queues_each_death_once(void **state) {
    rp_world *world = *state;
    rp_actor captain = muster(world), bystander = rp_spawn(world, Soldier);
    assert_ok(rp_despawn(world, captain));
    assert_int_equal(actor_count(world), 4);
    step_times(world, 1);
    assert_int_equal(actor_count(world), 1);
    assert_true(rp_alive(world, bystander));
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 0);
}

static void the_host_passes_over_what_a_hook_has_doomed(void **state) {
    rp_world *world = *state;
    rp_actor captain = muster(world), plain = rp_read(world, captain, Captain)->squad[1];
    const rp_actor doomed[] = {rp_spawn(world, Soldier), captain, plain, rp_spawn(world, Soldier)};
    assert_ok(rp_despawn_many(world, 4, doomed));
    assert_true(rp_alive(world, plain));
    assert_int_equal(actor_count(world), 3);
    step_times(world, 1);
    assert_int_equal(actor_count(world), 0);
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 0);
}

static void a_rejected_command_takes_its_deaths_back(void **state) {
    rp_world *world = *state;
    rp_actor captain = muster(world);
    assert_ok(rp_issue(world, 0, Disband, (Disband){captain, true}));
    step_times(world, 2);
    assert_int_equal(actor_count(world), 4);
    assert_ok(rp_issue(world, 0, Disband, (Disband){captain, true}));
    assert_ok(rp_issue(world, 0, Disband, (Disband){captain, false}));
    step_times(world, 1);
    assert_int_equal(actor_count(world), 0);
}

static void another_world_s_handle_is_passed_over(void **state) {
    rp_world *world = *state, *other = fresh_world(world);
    rp_actor own = rp_spawn(world, Soldier), foreign = rp_spawn(other, Soldier);
    assert_int_equal(own.index, foreign.index);
    assert_ok(rp_despawn_many(world, 2, (rp_actor[]){foreign, {UINT32_MAX, own.stamp}}));
    assert_true(rp_alive(world, own));
    rp_world_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_hook_queues_each_death_once),
        WORLD_TEST(the_host_passes_over_what_a_hook_has_doomed),
        WORLD_TEST(a_rejected_command_takes_its_deaths_back),
        WORLD_TEST(another_world_s_handle_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
