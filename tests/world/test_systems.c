// What a system sees, and what it may touch.
#include "units.h"

RP_SYSTEM(roll_call, RP_READ(Health, health), RP_READ_OPTIONAL(Weapon, weapon),
          RP_WITHOUT(Frozen)) {
    note("%u:%d%s", actor.index, health->hp, weapon ? "+" : "");
}

static void rows_are_filtered_and_come_in_slot_order(void **state) {
    rp_world *world = world_running(state, RP_LIST(roll_call));
    rp_spawn(world, Soldier);
    rp_spawn(world, Peasant);
    assert_ok(rp_add(world, rp_spawn(world, Soldier), Frozen));
    assert_ok(rp_remove(world, rp_spawn(world, Soldier), Health));
    assert_ok(rp_set_active(world, rp_spawn(world, Soldier), false));
    assert_ok(rp_remove(world, rp_spawn(world, Soldier), Weapon));
    assert_ok(rp_add(world, rp_spawn(world, Peasant), Weapon));
    assert_ok(rp_world_step(world));
    assert_notes("0:10+ 4:10 64:10 65:10+");
}

RP_SYSTEM(heal, RP_WRITE(Health, health), RP_WITHOUT(Frozen)) {
    health->hp += (int32_t)actor.index;
}

static void full_holed_and_sparse_tiles_visit_each_row_once(void **state) {
    rp_world *world = world_running(state, RP_LIST(heal));
    rp_actor peasants[300];
    assert_ok(rp_spawn_many(world, Peasant, 300, peasants));
    for (int i = 64; i < 300; i++) {
        if (i < 192 ? i % 63 == 1 || i == 191 : i % 5 != 0) {
            assert_ok(rp_add(world, peasants[i], Frozen));
        }
    }
    assert_ok(rp_world_step(world));
    for (int i = 0; i < 300; i++) {
        assert_int_equal(rp_read(world, peasants[i], Health)->hp,
                         rp_has(world, peasants[i], Frozen) ? 10 : 10 + i);
    }
}

RP_SYSTEM(sharpen, RP_WITH(Health), RP_WRITE_OPTIONAL(Weapon, weapon), RP_INCLUDE_INACTIVE) {
    if (weapon) {
        weapon->damage++;
    }
}

static void a_system_can_ask_for_inactive_actors_and_an_optional_write_adds_nothing(void **state) {
    rp_world *world = world_running(state, RP_LIST(sharpen));
    rp_actor soldier = rp_spawn(world, Soldier), peasant = rp_spawn(world, Peasant);
    assert_ok(rp_set_active(world, soldier, false));
    assert_ok(rp_world_step(world));
    assert_int_equal(rp_read(world, soldier, Weapon)->damage, 4);
    assert_false(rp_has(world, peasant, Weapon));
}

RP_TICK_SYSTEM(fight, RP_READ(Weapon), RP_WRITE(Health)) {
    note("fight");
    RP_FOR_EACH (job, attacker, RP_READ(Weapon, weapon)) {
        rp_job_get(job, weapon->target, Health)->hp -= weapon->damage;
    }
}

static void two_hits_on_one_enemy_both_count(void **state) {
    rp_world *world = world_running(state, RP_LIST(fight));
    rp_actor victim = rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    rp_get(world, rp_spawn(world, Soldier), Weapon)->target = victim;
    rp_get(world, rp_spawn(world, Soldier), Weapon)->target = victim;
    assert_ok(rp_world_step(world));
    assert_notes("fight fight");
    assert_int_equal(rp_read(world, victim, Health)->hp, 4);
}

RP_SYSTEM(aim, RP_READ(Weapon, weapon), RP_LOOKUP(Health)) {
    const Health *health = rp_job_read(job, weapon->target, Health);
    note("%d,%d,%d", health ? health->hp : -1, rp_job_alive(job, weapon->target),
         rp_job_has(job, weapon->target, Frozen));
}

static void a_row_can_read_another_actor(void **state) {
    rp_world *world = world_running(state, RP_LIST(aim));
    rp_actor victim = rp_spawn(world, Peasant);
    assert_ok(rp_add(world, victim, Frozen));
    assert_ok(rp_put(world, rp_spawn_empty(world), Weapon, (Weapon){.target = victim}));
    assert_ok(rp_world_step(world));
    assert_ok(rp_despawn(world, victim));
    rp_spawn(world, Peasant);
    assert_ok(rp_world_step(world));
    assert_notes("10,1,1 -1,0,0");
}

RP_SYSTEM(locate, RP_WITH(Weapon), RP_LOOKUP(rp_transform)) {
    note("%u,%g", rp_job_parent(job, actor).index, rp_job_global_matrix(job, actor).origin.x);
}

static void a_system_can_read_the_hierarchy(void **state) {
    rp_world *world = world_running(state, RP_LIST(locate));
    rp_actor soldier = rp_spawn(world, Soldier), carrier = rp_spawn(world, Peasant);
    assert_ok(rp_set_position(world, carrier, (rp_vec3){5, 0, 0}));
    child_of(world, carrier, soldier);
    assert_ok(rp_world_step(world));
    assert_notes("64,5");
}

RP_TICK_SYSTEM(shove, RP_WRITE(rp_transform)) {
    RP_FOR_EACH (job, actor, RP_WRITE(rp_transform, transform)) {
        float before = rp_job_global_matrix(job, actor).origin.x;
        transform->position.x += 10;
        note("%g>%g", before, rp_job_global_matrix(job, actor).origin.x);
    }
}

static void a_global_pose_is_current_inside_a_system_that_writes_transforms(void **state) {
    rp_world *world = world_running(state, RP_LIST(shove));
    rp_actor root = rp_spawn_empty(world);
    child_of(world, root, rp_spawn_empty(world));
    assert_ok(rp_world_step(world));
    assert_notes("0>10 10>20");
}

RP_SYSTEM(peek, RP_READ(Weapon, weapon)) {
    (void)rp_job_read(job, actor, Health);
}
RP_SYSTEM(peek_at_written, RP_WRITE(Health, health)) {
    (void)rp_job_read(job, actor, Health);
}
RP_SYSTEM(poke, RP_WRITE(Health, health)) {
    (void)rp_job_get(job, actor, Health);
}
RP_TICK_SYSTEM(loop_over_undeclared, RP_READ(Weapon)) {
    RP_FOR_EACH (job, actor, RP_READ(Health, health)) {
        note("%d", health->hp);
    }
}
RP_TICK_SYSTEM(write_what_is_read, RP_READ(Health)) {
    rp_query query;
    assert_int_not_equal(
        rp_job_query_begin(job, (rp_term[]){{RP_COMPONENT_OF(Health), RP_ACCESS_WRITE}, {0}},
                           &query),
        RP_OK);
    assert_false(rp_query_next(&query));
}

static void touching_what_was_not_declared_is_a_fault(void **state) {
    (void)state;
    const rp_system *const *systems =
        RP_LIST(peek, peek_at_written, poke, loop_over_undeclared, write_what_is_read);
    for (; *systems; systems++) {
        rp_world *world = world_running(NULL, (const rp_system *[]){*systems, NULL});
        rp_spawn(world, Soldier);
        assert_int_equal(rp_world_step(world), RP_FAULT);
        assert_mentions(rp_world_error(world), (*systems)->name, "health");
        rp_world_destroy(world);
    }
    assert_notes("");
}

RP_TICK_SYSTEM(scribble) {
    unsigned char *small = rp_job_scratch(job, 3), *large = rp_job_scratch(job, 100000);
    assert_int_equal((uintptr_t)large % _Alignof(max_align_t), 0);
    assert_int_equal(small[2] | large[0] | large[99999], 0);
    memset(large, 0xFF, 100000);
    assert_int_equal(small[2]++, 0);
    note("%d", (int)job->tick->number);
}

static void scratch_memory_is_zeroed_aligned_and_reused(void **state) {
    rp_world *world = world_running(state, RP_LIST(scribble));
    step_times(world, 3);
    size_t warm_bytes = heap.live_bytes;
    step_times(world, 3);
    assert_int_equal(heap.live_bytes, warm_bytes);
    assert_notes("1 2 3 4 5 6");
}

RP_TICK_SYSTEM(overreach) {
    note(rp_job_scratch(job, SIZE_MAX) ? "granted" : "refused");
}

static void scratch_memory_that_cannot_be_had_is_null_and_reported(void **state) {
    rp_world *world = world_running(state, RP_LIST(overreach));
    assert_int_equal(rp_world_step(world), RP_OUT_OF_MEMORY);
    assert_notes("refused");
}

RP_SYSTEM(tally, RP_READ(Health, health), RP_WRITE(Round, round)) {
    round->score += health->hp;
}
RP_TICK_SYSTEM(announce, RP_READ(Round)) {
    note("%d", rp_job_read_resource(job, Round)->score);
}
RP_TICK_SYSTEM(cheat) {
    rp_job_get_resource(job, Round)->score = 999;
}

static void systems_share_a_resource_in_list_order(void **state) {
    rp_world *world = world_running(state, RP_LIST(tally, announce));
    assert_ok(rp_spawn_many(world, Peasant, 130, NULL));
    assert_ok(rp_world_step(world));
    assert_notes("1400");
    assert_int_equal(rp_read_resource(world, Round)->score, 1400);
}

static void an_undeclared_resource_is_a_fault_and_stays_untouched(void **state) {
    rp_world *world = world_running(state, RP_LIST(cheat));
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_mentions(rp_world_error(world), "cheat", "round");
    assert_int_equal(rp_read_resource(world, Round)->score, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(rows_are_filtered_and_come_in_slot_order),
        BARE_TEST(full_holed_and_sparse_tiles_visit_each_row_once),
        BARE_TEST(a_system_can_ask_for_inactive_actors_and_an_optional_write_adds_nothing),
        BARE_TEST(two_hits_on_one_enemy_both_count),
        BARE_TEST(a_row_can_read_another_actor),
        BARE_TEST(a_system_can_read_the_hierarchy),
        BARE_TEST(a_global_pose_is_current_inside_a_system_that_writes_transforms),
        BARE_TEST(touching_what_was_not_declared_is_a_fault),
        BARE_TEST(scratch_memory_is_zeroed_aligned_and_reused),
        BARE_TEST(scratch_memory_that_cannot_be_had_is_null_and_reported),
        BARE_TEST(systems_share_a_resource_in_list_order),
        BARE_TEST(an_undeclared_resource_is_a_fault_and_stays_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
