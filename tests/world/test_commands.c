// The command buffers of systems: when they drain, in what order, and provisional handles.
#include "units.h"

RP_SYSTEM(freeze, RP_WITH(Health), RP_WITHOUT(Frozen)) {
    rp_queue_add(job, actor, Frozen);
}
RP_SYSTEM(look, RP_WITH(Health)) {
    note(rp_job_has(job, actor, Frozen) ? "frozen" : "warm");
}

static void commands_wait_for_the_phases_last_system(void **state) {
    rp_world *world = world_running(state, RP_LIST(freeze, look));
    rp_actor peasant = rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    assert_notes("warm");
    assert_true(rp_has(world, peasant, Frozen));
}

static void a_sync_point_commits_earlier(void **state) {
    rp_world *world = world_running(state, RP_LIST(rp_sync, freeze, rp_sync, rp_sync, look));
    rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    assert_notes("frozen");
}

static void queue_peasant(rp_job *job, int32_t hp) {
    rp_queue_set_field(job, rp_queue_spawn(job, Peasant), Health, hp, hp);
}

RP_SYSTEM(zeta, RP_WITH(Weapon)) {
    queue_peasant(job, 100 + 10 * (int32_t)actor.index);
    queue_peasant(job, 101 + 10 * (int32_t)actor.index);
}
RP_SYSTEM(alpha, RP_WITH(Weapon)) {
    queue_peasant(job, 200 + 10 * (int32_t)actor.index);
}

static void the_drain_goes_by_system_then_row_then_call(void **state) {
    rp_world *world = world_running(state, RP_LIST(zeta, alpha));
    assert_ok(rp_spawn_many(world, Soldier, 2, NULL));
    assert_ok(rp_world_step(world));
    RP_FOR_EACH (world, actor, RP_READ(Health, health), RP_WITHOUT(Weapon)) {
        note("%s=%d", rp_id(world, actor), health->hp);
    }
    assert_notes("e_cs1x0=100 e_cs1x1=101 e_cs1x2=110 e_cs1x3=111 e_cs1x4=200 e_cs1x5=210");
}

RP_SYSTEM(disarm, RP_READ(Weapon, weapon)) {
    rp_queue_despawn(job, weapon->target);
    rp_queue_remove(job, actor, Weapon);
    rp_queue_put(job, actor, Health, (Health){1});
    rp_queue_set_active(job, actor, false);
    rp_actor empty = rp_queue_actor_spawn(job, NULL);
    rp_queue_put(job, empty, rp_transform,
                 (rp_transform){.position = {1, 2, 3}, .scale = {1, 1, 1}});
    rp_queue_set_parent(job, actor, empty);
}

static void the_buffer_offers_every_structural_change(void **state) {
    rp_world *world = world_running(state, RP_LIST(disarm));
    rp_actor soldier = rp_spawn(world, Soldier), victim = rp_spawn(world, Peasant);
    rp_get(world, soldier, Weapon)->target = victim;
    assert_ok(rp_world_step(world));
    assert_false(rp_alive(world, victim) || rp_has(world, soldier, Weapon) ||
                 rp_active(world, soldier));
    assert_int_equal(rp_read(world, soldier, Health)->hp, 1);
    assert_near(rp_global_position(world, soldier), 1, 2, 3);
    assert_string_equal(logged(), "");
}

RP_SYSTEM(blunder, RP_WITH(Health)) {
    rp_queue_add(job, actor, Frozen);
    rp_queue_add(job, actor, Frozen);
    rp_queue_set_field(job, actor, Weapon, damage, 8);
    rp_queue_add(job, actor, Weapon);
    rp_queue_set_element(job, actor, Weapon, allies.items, 0, actor);
    rp_queue_set_field(job, actor, Weapon, damage, 9);
}

static void a_failed_command_is_logged_and_the_rest_still_run(void **state) {
    rp_world *world = world_running(state, RP_LIST(blunder));
    rp_actor peasant = rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    assert_true(rp_has(world, peasant, Frozen));
    assert_int_equal(rp_read(world, peasant, Weapon)->damage, 9);
    assert_int_equal(rp_world_get_stats(world).failed_commands, 3);
    assert_mentions(logged(), "blunder", "frozen", "weapon");
}

RP_SYSTEM(replace, RP_WITH(Health)) {
    rp_queue_despawn(job, actor);
    rp_queue_spawn(job, Peasant);
}

static void a_command_is_never_redirected_to_a_slots_next_actor(void **state) {
    rp_world *world = world_running(state, RP_LIST(replace, freeze));
    rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    RP_FOR_EACH (world, actor, RP_WITH(Health)) {
        note("%d", rp_has(world, actor, Frozen));
    }
    assert_notes("0");
    assert_int_equal(rp_world_get_stats(world).dropped_commands, 1);
    assert_int_equal(rp_world_get_stats(world).failed_commands, 0);
    assert_string_equal(logged(), "");
}

static const rp_rules replace_then_freeze = {.update = RP_LIST(replace, freeze)};

static void strict_mode_names_who_queued_and_who_despawned(void **state) {
    rp_world *world = world_from(
        state, (rp_game_options){.module = RP_THIS_MODULE, .rules = &replace_then_freeze},
        (rp_world_options){.strict = true});
    rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    assert_mentions(logged(), "freeze", "replace");
}

RP_SYSTEM(recruit, RP_WITH(Weapon), RP_WITH(Frozen)) {
    rp_actor first = rp_queue_spawn(job, Soldier), second = rp_queue_spawn(job, Soldier);
    assert_false(rp_job_alive(job, first) || rp_actor_is_null(first) ||
                 rp_actor_equal(first, second));
    rp_queue_put(
        job, first, Weapon,
        (Weapon){.target = second, .allies = {2, {actor, first}}, .leader = {true, second}});
    rp_queue_set_field(job, second, Weapon, leader.value, first);
    rp_queue_set_field(job, actor, Weapon, target, first);
}

static void provisional_handles_become_real_inside_queued_values(void **state) {
    rp_world *world = world_running(state, RP_LIST(zeta, recruit));
    rp_actor recruiters[2];
    assert_ok(rp_spawn_many(world, Soldier, 2, recruiters));
    assert_ok(rp_add(world, recruiters[0], Frozen));
    assert_ok(rp_add(world, recruiters[1], Frozen));
    assert_ok(rp_world_step(world));
    for (int i = 0; i < 2; i++) {
        rp_actor first = rp_read(world, recruiters[i], Weapon)->target;
        assert_int_equal(first.index, 2 + 2 * i);
        const Weapon *weapon = rp_read(world, first, Weapon);
        assert_same_actor(weapon->allies.items[0], recruiters[i]);
        assert_same_actor(weapon->allies.items[1], first);
        assert_same_actor(weapon->leader.value, weapon->target);
        assert_same_actor(rp_read(world, weapon->target, Weapon)->leader.value, first);
    }
}

RP_SYSTEM(hoard, RP_WRITE(Weapon, weapon)) {
    weapon->target = rp_queue_spawn(job, Peasant);
}

static void a_provisional_handle_that_is_stored_directly_resolves_to_nobody(void **state) {
    rp_world *world = world_running(state, RP_LIST(hoard));
    rp_actor soldier = rp_spawn(world, Soldier);
    assert_ok(rp_world_step(world));
    assert_int_equal(actor_count(world), 2);
    assert_false(rp_alive(world, rp_read(world, soldier, Weapon)->target));
}

RP_COMPONENT(Fuse, RP_FIELD(int32_t, length));

static rp_status fuse_awake(Fuse *self, rp_world *world, rp_actor actor,
                            const rp_scene_view *scene UNUSED) {
    note("%d,%g,%u", self->length, rp_position(world, actor).x, rp_parent(world, actor).index);
    return RP_OK;
}

static void fuse_changed(Fuse *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                         const char *path) {
    note("<%s>", path);
}

RP_DEFINE_COMPONENT(Fuse, .awake = fuse_awake, .on_changed = fuse_changed, .can_disable = true);
RP_DEFINE_ACTOR(Bomb, .components = RP_LIST(Fuse));

RP_SYSTEM(plant, RP_WITH(Weapon)) {
    rp_actor bomb = rp_queue_spawn(job, Bomb);
    rp_queue_set_field(job, bomb, Fuse, length, 7);
    rp_queue_set_field(job, bomb, rp_transform, position.x, 2);
    rp_queue_set_parent(job, bomb, actor);
}

static void a_systems_spawn_is_complete_before_its_first_hook(void **state) {
    rp_world *world = world_running(state, RP_LIST(plant));
    rp_spawn(world, Peasant);
    rp_spawn(world, Soldier);
    assert_ok(rp_world_step(world));
    assert_notes("7,2,64");
}

static rp_accessor length;

RP_SYSTEM(defuse, RP_WITH(Fuse)) {
    rp_queue_accessor_set(job, actor, &length, RP_TYPE(int32_t), &(int32_t){4}, sizeof(int32_t));
    rp_queue_accessor_set(job, actor, &length, RP_TYPE(float), &(float){5}, sizeof(float));
    rp_queue_set_enabled(job, actor, Fuse, false);
}

static void a_queued_set_checks_its_type_and_notifies(void **state) {
    rp_world *world = world_running(state, RP_LIST(defuse));
    rp_actor bomb = rp_spawn(world, Bomb);
    length = rp_accessor_of(world, Fuse, length);
    assert_ok(rp_world_step(world));
    assert_notes("0,0,0 <length>");
    assert_int_equal(rp_read(world, bomb, Fuse)->length, 4);
    assert_false(rp_enabled(world, bomb, Fuse));
    assert_mentions(logged(), "defuse", "Fuse", "length");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(commands_wait_for_the_phases_last_system),
        BARE_TEST(a_sync_point_commits_earlier),
        BARE_TEST(the_drain_goes_by_system_then_row_then_call),
        BARE_TEST(the_buffer_offers_every_structural_change),
        BARE_TEST(a_failed_command_is_logged_and_the_rest_still_run),
        BARE_TEST(a_command_is_never_redirected_to_a_slots_next_actor),
        BARE_TEST(strict_mode_names_who_queued_and_who_despawned),
        BARE_TEST(provisional_handles_become_real_inside_queued_values),
        BARE_TEST(a_provisional_handle_that_is_stored_directly_resolves_to_nobody),
        BARE_TEST(a_systems_spawn_is_complete_before_its_first_hook),
        BARE_TEST(a_queued_set_checks_its_type_and_notifies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
