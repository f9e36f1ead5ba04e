// Each player's input, and the bots that give it.
#include "reclaim.h"

RP_INPUT(Pad, RP_FIELD(int32_t, push), RP_FIELD(rp_string, chat));
RP_COMPONENT(Cart, RP_FIELD(uint32_t, player), RP_FIELD(int32_t, by_hook),
             RP_FIELD(int32_t, by_system));

static void cart_step(Cart *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    self->by_hook += rp_input(world, self->player, Pad)->push;
    trace(world, actor, "cart", "fixed_update");
}

RP_SYSTEM(roll, RP_WRITE(Cart, cart)) {
    cart->by_system += rp_job_input(job, cart->player, Pad)->push;
}

static void bot(rp_world *world, uint32_t player) {
    assert_ptr_equal(rp_current_world(), world);
    rp_give_input(world, player, Pad, (Pad){.push = 10 + (int32_t)player});
}

RP_DEFINE_INPUT(Pad, .defaults = {.push = -1});
RP_DEFINE_COMPONENT(Cart, .fixed_update = cart_step);
RP_DEFINE_GAME(.update = RP_LIST(roll), .bot = bot, .players = 2);

static rp_actor cart_of(rp_world *world, uint32_t player) {
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_put(world, actor, Cart, (Cart){.player = player}));
    return actor;
}

static void input_reaches_hooks_and_systems_for_one_tick(void **state) {
    rp_world *world = *state;
    rp_actor given = cart_of(world, RP_MAX_PLAYERS - 1), idle = cart_of(world, 0);
    assert_ok(rp_give_input(world, RP_MAX_PLAYERS - 1, Pad, (Pad){.push = 100}));
    assert_int_equal(rp_input(world, RP_MAX_PLAYERS - 1, Pad)->push, -1);

    step_times(world, 1);
    assert_int_equal(rp_input(world, RP_MAX_PLAYERS - 1, Pad)->push, 100);
    step_times(world, 1);

    assert_int_equal(rp_read(world, given, Cart)->by_hook, 99);
    assert_int_equal(rp_read(world, given, Cart)->by_system, 99);
    assert_int_equal(rp_read(world, idle, Cart)->by_hook, -2);
    assert_int_equal(rp_input(world, RP_MAX_PLAYERS, Pad)->push, -1);
}

static void every_fixed_step_of_a_tick_sees_the_input_given_last(void **state) {
    rp_world *world = *state;
    rp_actor cart = cart_of(world, 0);
    rp_give_input(world, 0, Pad, (Pad){.push = 100});
    rp_give_input(world, 0, Pad, (Pad){.push = 2});
    assert_ok(rp_world_step_by(world, RP_TIME_PER_SECOND / 20));
    assert_int_equal(rp_read(world, cart, Cart)->by_hook, 6);
}

static void giving_the_defaults_is_giving_nothing(void **state) {
    rp_world *world = *state, *twin = rp_world_fork(world);
    rp_give_input(world, 3, Pad, rp_defaults(Pad));
    step_times(world, 1);
    step_times(twin, 1);
    assert_int_equal(rp_world_hash(world), rp_world_hash(twin));

    for (int i = 0; i < 2; i++) {
        if (i == 0) {
            rp_give_input(world, 3, Pad, (Pad){.push = 1});
        }
        step_times(world, 1);
        step_times(twin, 1);
        assert_int_equal(rp_world_hash(world) == rp_world_hash(twin), i == 1);
    }
    rp_world_destroy(twin);
}

static void despawning_the_actor_in_a_players_slot_keeps_the_input(void **state) {
    rp_world *world = *state;
    rp_actor first = rp_spawn_empty(world);
    rp_give_input(world, first.index, Pad, (Pad){.push = 4});
    step_times(world, 1);
    rp_despawn(world, first);
    assert_int_equal(rp_input(world, first.index, Pad)->push, 4);
    step_times(world, 1);
    assert_int_equal(rp_input(world, first.index, Pad)->push, -1);
}

static const char *chat_of(rp_world *world, uint32_t player) {
    return rp_string_text(world, rp_input(world, player, Pad)->chat);
}

static void present_and_waiting_input_are_state_and_keep_their_strings(void **state) {
    rp_world *world = *state, *fresh = fresh_world(world);
    rp_give_input(world, 1, Pad, (Pad){5, rp_string_intern(world, "present")});
    reclaim_strings(world);
    assert_string_equal(chat_of(world, 1), "present");
    rp_give_input(world, 2, Pad, (Pad){6, rp_string_intern(world, "waiting")});
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 1);
    uint64_t next = rp_world_hash(world);
    reclaim_strings(world);

    rp_world *targets[] = {world, fresh};
    for (size_t i = 0; i < 2; i++) {
        rp_give_input(targets[i], 7, Pad, (Pad){.push = 7});
        assert_ok(rp_world_restore(targets[i], snapshot));
        assert_string_equal(chat_of(targets[i], 1), "present");
        step_times(targets[i], 1);
        assert_string_equal(chat_of(targets[i], 1), "");
        assert_string_equal(chat_of(targets[i], 2), "waiting");
        assert_int_equal(rp_world_hash(targets[i]), next);
    }
    rp_snapshot_release(snapshot);
    rp_world_destroy(fresh);
}

static void give_from_a_hook(rp_world *world, rp_actor actor UNUSED) {
    assert_int_equal(rp_give_input(world, 0, Pad, (Pad){0}), RP_NOT_ALLOWED);
    assert_int_equal(rp_world_run_bots(world), RP_NOT_ALLOWED);
}

static void only_the_host_gives_input_and_only_of_the_games_type(void **state) {
    rp_world *world = *state;
    uint64_t hash = rp_world_hash(world);
    assert_int_equal(rp_give_input(world, RP_MAX_PLAYERS, Pad, (Pad){0}), RP_OUT_OF_BOUNDS);
    assert_int_equal(rp_input_give(world, 0, RP_COMPONENT_OF(Pad), "", 1), RP_WRONG_TYPE);
    assert_int_equal(rp_input_give(world, 0, RP_COMPONENT_OF(Cart), &(Cart){0}, sizeof(Cart)),
                     RP_UNKNOWN_COMPONENT);
    assert_null(rp_input_read(world, 0, RP_COMPONENT_OF(Cart)));
    assert_ptr_equal(rp_game_input(rp_world_game(world)), RP_COMPONENT_OF(Pad));
    assert_int_equal(rp_world_hash(world), hash);

    cart_of(world, 0);
    once("cart.fixed_update", give_from_a_hook);
    step_times(world, 1);
}

static void the_bot_plays_for_each_player(void **state) {
    rp_world *world = *state;
    assert_ok(rp_world_run_bots(world));
    assert_null(rp_current_world());
    step_times(world, 1);
    assert_int_equal(rp_input(world, 0, Pad)->push, 10);
    assert_int_equal(rp_input(world, 1, Pad)->push, 11);
    assert_int_equal(rp_input(world, 2, Pad)->push, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(input_reaches_hooks_and_systems_for_one_tick),
        WORLD_TEST(every_fixed_step_of_a_tick_sees_the_input_given_last),
        WORLD_TEST(giving_the_defaults_is_giving_nothing),
        WORLD_TEST(despawning_the_actor_in_a_players_slot_keeps_the_input),
        WORLD_TEST(present_and_waiting_input_are_state_and_keep_their_strings),
        WORLD_TEST(only_the_host_gives_input_and_only_of_the_games_type),
        WORLD_TEST(the_bot_plays_for_each_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
