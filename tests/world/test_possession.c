// Controllers and their pawns.
#include "support.h"

RP_COMPONENT(Player, RP_FIELD(int32_t, number), RP_FIELD(bool, wants_a_pawn));
RP_MARKER(Brain);
RP_COMMAND(Swap, RP_FIELD(rp_actor, controller), RP_FIELD(rp_actor, pawn));

static rp_status swap_and_regret(const Swap *swap, rp_world *world, uint32_t player UNUSED) {
    assert_ok(rp_possess(world, swap->controller, swap->pawn));
    assert_same_actor(rp_pawn_of(world, swap->controller), swap->pawn);
    return rp_reject(world, "regret");
}

RP_DEFINE_COMPONENT(Player, .name = "player", .defaults = {.number = 3});
RP_DEFINE_COMPONENT(Brain, .name = "brain");
RP_DEFINE_COMMAND(Swap, .run = swap_and_regret);
RP_DEFINE_ACTOR(Controller, .components = RP_LIST(Player));

static rp_actor prize;

RP_SYSTEM(claim, RP_READ(Player, player)) {
    if (player->wants_a_pawn && rp_actor_is_null(rp_job_pawn_of(job, actor))) {
        rp_queue_possess(job, actor,
                         rp_job_alive(job, prize) ? prize : rp_queue_actor_spawn(job, NULL));
    } else if (player->wants_a_pawn) {
        assert_same_actor(rp_job_controller_of(job, rp_job_pawn_of(job, actor)), actor);
    }
}

RP_DEFINE_GAME(.update = RP_LIST(claim));

static rp_actor pawn_for(rp_world *world, rp_actor controller) {
    rp_actor pawn = rp_spawn_empty(world);
    assert_ok(rp_possess(world, controller, pawn));
    return pawn;
}

static void each_side_names_the_other_plainly_or_by_component(void **state) {
    rp_world *world = *state;
    rp_actor controller = rp_spawn(world, Controller), pawn = pawn_for(world, controller);
    assert_same_actor(rp_pawn_of(world, controller), pawn);
    assert_same_actor(rp_controller_of(world, pawn), controller);
    assert_int_equal(rp_controller_as(world, pawn, Player)->number, 3);
    assert_null(rp_controller_as(world, pawn, Brain));
    assert_null(rp_controller_as(world, controller, Player));
    assert_no_actor(rp_pawn_of(world, pawn));
}

static void a_controller_lets_go_of_its_former_pawn(void **state) {
    rp_world *world = *state;
    rp_actor controller = rp_spawn(world, Controller);
    rp_actor first = rp_spawn_empty(world), second = rp_spawn_empty(world);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_possess(world, controller, first));
    assert_int_not_equal(rp_world_hash(world), hash);
    assert_ok(rp_possess(world, controller, second));
    assert_ok(rp_possess(world, controller, second));
    assert_no_actor(rp_controller_of(world, first));
    assert_ok(rp_possess(world, controller, RP_NULL_ACTOR));
    assert_no_actor(rp_controller_of(world, second));
    assert_int_equal(rp_world_hash(world), hash);
}

static void a_refusal_leaves_both_links_as_they_were(void **state) {
    rp_world *world = *state;
    rp_actor owner = rp_spawn(world, Controller), rival = rp_spawn(world, Controller);
    rp_actor taken = pawn_for(world, owner), own = pawn_for(world, rival);
    rp_actor dead = rp_spawn_empty(world);
    assert_ok(rp_despawn(world, dead));
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_possess(world, rival, taken), RP_ALREADY_POSSESSED);
    assert_mentions(rp_world_error(world), rp_id(world, owner), rp_id(world, rival));
    assert_int_equal(rp_possess(world, rival, rival), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_possess(world, rival, dead), RP_NOT_IN_WORLD);
    assert_int_equal(rp_possess(world, dead, rival), RP_NOT_IN_WORLD);
    assert_int_equal(rp_possess(world, RP_NULL_ACTOR, RP_NULL_ACTOR), RP_NOT_IN_WORLD);
    assert_same_actor(rp_pawn_of(world, rival), own);
    assert_int_equal(rp_world_hash(world), hash);
}

static void a_lack_of_memory_makes_no_half_of_a_link(void **state) {
    rp_world *world = *state;
    rp_actor controller = rp_spawn(world, Controller), pawn = rp_spawn_empty(world);
    uint64_t hash = rp_world_hash(world);
    heap.exhausted = true;
    assert_int_equal(rp_possess(world, controller, pawn), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_int_equal(rp_world_hash(world), hash);
}

static void the_death_of_either_ends_the_link_for_the_next_in_its_slot_too(void **state) {
    rp_world *world = *state;
    rp_actor controller = rp_spawn(world, Controller), pawn = pawn_for(world, controller);
    assert_ok(rp_despawn(world, pawn));
    rp_actor heir = rp_spawn_empty(world);
    assert_int_equal(heir.index, pawn.index);
    assert_no_actor(rp_pawn_of(world, controller));
    assert_no_actor(rp_controller_of(world, heir));
    assert_ok(rp_possess(world, controller, heir));
    assert_ok(rp_despawn(world, controller));
    rp_actor successor = rp_spawn(world, Controller);
    assert_no_actor(rp_controller_of(world, heir));
    assert_no_actor(rp_pawn_of(world, successor));
    assert_ok(rp_possess(world, successor, heir));
}

static void a_link_to_a_queued_spawn_comes_with_it(void **state) {
    rp_world *world = *state;
    assert_ok(rp_batch_begin(world));
    rp_actor controller = rp_spawn(world, Controller), pawn = pawn_for(world, controller);
    assert_no_actor(rp_pawn_of(world, controller));
    assert_ok(rp_batch_end(world));
    assert_same_actor(rp_pawn_of(world, controller), pawn);
}

static void a_system_queues_it_and_the_first_claimant_wins(void **state) {
    rp_world *world = *state;
    rp_actor first = rp_spawn(world, Controller), second = rp_spawn(world, Controller);
    rp_get(world, first, Player)->wants_a_pawn = rp_get(world, second, Player)->wants_a_pawn = true;
    prize = rp_spawn_empty(world);
    assert_ok(rp_world_step(world));
    assert_same_actor(rp_controller_of(world, prize), first);
    assert_mentions(logged(), "claim", "cannot possess");
    prize = RP_NULL_ACTOR;
    assert_ok(rp_world_step(world));
    assert_true(rp_alive(world, rp_pawn_of(world, second)));
}

static void links_come_back_with_a_restore_a_fork_or_a_rejection(void **state) {
    rp_world *world = *state;
    rp_actor controller = rp_spawn(world, Controller), pawn = pawn_for(world, controller);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    pawn_for(world, controller);
    assert_ok(rp_world_restore(world, snapshot));
    rp_actor other = rp_spawn_empty(world);
    assert_ok(rp_issue(world, 0, Swap, (Swap){controller, other}));
    assert_ok(rp_world_step(world));
    rp_world *fork = rp_world_fork(world);
    assert_same_actor(rp_pawn_of(fork, controller), pawn);
    assert_same_actor(rp_controller_of(fork, pawn), controller);
    assert_no_actor(rp_controller_of(fork, other));
    rp_world_destroy(fork);
    rp_snapshot_release(snapshot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_side_names_the_other_plainly_or_by_component),
        WORLD_TEST(a_controller_lets_go_of_its_former_pawn),
        WORLD_TEST(a_refusal_leaves_both_links_as_they_were),
        WORLD_TEST(a_lack_of_memory_makes_no_half_of_a_link),
        WORLD_TEST(the_death_of_either_ends_the_link_for_the_next_in_its_slot_too),
        WORLD_TEST(a_link_to_a_queued_spawn_comes_with_it),
        WORLD_TEST(a_system_queues_it_and_the_first_claimant_wins),
        WORLD_TEST(links_come_back_with_a_restore_a_fork_or_a_rejection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
