// Swarms, messages, input, game commands and subsystems change between a save and a load.
#include "support.h"

RP_SWARM(Spark, RP_FIELD(int, heat), RP_FIELD(bool, lit));
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 200);
RP_SWARM(Ember, RP_FIELD(int, age), RP_FIELD(double, heat));
RP_DEFINE_SWARM(Ember, .name = "ember", .was = "spark", .capacity = 70, .defaults = {.age = 4});

static void rows_keep_their_indices_up_to_the_new_capacity(void **state UNUSED) {
    rp_world *old = WORLD_OF(Spark);
    for (int i = 0; i < 150; i++)
        assert_ok(rp_spawn_row(old, Spark, NULL, (Spark){i, true}));
    assert_ok(rp_retire_row(old, Spark, 3));
    assert_ok(rp_retire_row(old, Spark, 149));
    assert_ok(rp_world_step(old));
    rp_world *world = carry(old, WORLD_OF(Ember));
    Ember row;
    assert_ok(rp_get_row(world, Ember, 69, &row));
    assert_true(row.heat == 69 && row.age == 4 && rp_row_count(world, Ember) == 69);
    assert_losses("dropped 79 values of the swarm \"spark\"" NO_PLACE
                  "dropped 69 values of \"spark.lit\"" NO_PLACE);
    uint32_t index;
    assert_ok(rp_spawn_row(world, Ember, &index, (Ember){0}));
    assert_int_equal(index, 3);
    assert_int_equal(rp_spawn_row(world, Ember, NULL, (Ember){0}), RP_FULL);
    carry(old, world_of(NULL, NULL));
    assert_losses("dropped 148 values of the swarm \"spark\"" NO_TYPE);
}

RP_MESSAGE(Hit, RP_FIELD(int8_t, damage));
RP_DEFINE_MESSAGE(Hit, .name = "hit");
RP_MESSAGE(Blow, RP_FIELD(int, force), RP_FIELD(int, damage));
RP_DEFINE_MESSAGE(Blow, .name = "blow", .was = "hit", .defaults = {.force = 2});
RP_MESSAGE(Ping);
RP_DEFINE_MESSAGE(Ping, .name = "ping");
RP_MARKER(Ear);

static void hear(Ear *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                 const rp_message *message) {
    const Blow *blow = rp_message_as(message, Blow);
    if (blow)
        note("%d:%dx%d", (int)rp_world_tick(world)->number, blow->damage, blow->force);
}

RP_DEFINE_COMPONENT(Ear, .name = "ear", .on_message = hear);

static void messages_arrive_on_time_in_their_new_form(void **state UNUSED) {
    rp_world *old = WORLD_OF(Ear, Hit, Ping);
    rp_actor actor = rp_spawn_empty(old);
    assert_ok(rp_add(old, actor, Ear));
    assert_ok(rp_post(old, ((rp_delivery){.to = actor, .after_ticks = 3}), Hit, (Hit){5}));
    assert_ok(
        rp_post(old, ((rp_delivery){.to = actor, .after_ticks = 3, .key = 1}), Hit, (Hit){6}));
    assert_ok(rp_post(old, ((rp_delivery){.to = actor, .after_ticks = 3}), Ping, (Ping){0}));
    assert_ok(rp_world_step(old));
    assert_ok(rp_send(old, actor, Hit, (Hit){7}));
    assert_ok(rp_send(old, actor, Ping, (Ping){0}));
    assert_ok(rp_cancel(old, ((rp_delivery){.to = actor, .key = 1}), Hit));
    assert_int_equal(rp_world_hash(carry(old, world_like(old, (rp_world_options){0}))),
                     rp_world_hash(old));
    assert_losses("");
    rp_world *world = carry(old, WORLD_OF(Ear, Blow));
    assert_losses("dropped 2 values of the message \"ping\"" NO_TYPE);
    for (int i = 0; i < 4; i++)
        assert_ok(rp_world_step(world));
    assert_notes("2:7x2 3:5x2");
}

RP_INPUT(Stick, RP_FIELD(int8_t, x));
RP_DEFINE_INPUT(Stick, .name = "pad");
RP_INPUT(Pad, RP_FIELD(float, y), RP_FIELD(float, x));
RP_DEFINE_INPUT(Pad, .name = "pad", .defaults = {.y = 1});
RP_COMMAND(Buy, RP_FIELD(int, amount));
RP_COMMAND(Order, RP_FIELD(int, price), RP_FIELD(int, amount));

static rp_status buy(const Buy *command UNUSED, rp_world *world UNUSED, uint32_t player UNUSED) {
    return RP_OK;
}

static rp_status order(const Order *command, rp_world *world UNUSED, uint32_t player) {
    note("%u:%dx%d", (unsigned)player, command->amount, command->price);
    return RP_OK;
}

RP_DEFINE_COMMAND(Buy, .name = "buy", .run = buy);
RP_DEFINE_COMMAND(Order, .name = "order", .was = "buy", .run = order, .defaults = {.price = 3});

static void waiting_input_and_commands_take_their_new_form(void **state UNUSED) {
    rp_world *old = WORLD_OF(Stick, Buy);
    assert_ok(rp_give_input(old, 63, Stick, (Stick){4}));
    assert_ok(rp_world_step(old));
    assert_ok(rp_give_input(old, 2, Stick, (Stick){5}));
    assert_ok(rp_issue(old, 1, Buy, (Buy){6}));
    rp_world *world = carry(old, WORLD_OF(Pad, Order));
    assert_losses("");
    assert_true(rp_input(world, 63, Pad)->x == 4 && rp_input(world, 63, Pad)->y == 1);
    assert_ok(rp_world_step(world));
    assert_true(rp_input(world, 63, Pad)->x == 0 && rp_input(world, 2, Pad)->x == 5);
    assert_notes("1:6x3");
    carry(old, WORLD_OF(Pad));
    assert_losses("dropped 1 value of the command \"buy\"" NO_TYPE);
}

#define NOTING_SUBSYSTEM(T, its_name, is_lazy)                                                     \
    typedef struct T {                                                                             \
        int unused;                                                                                \
    } T;                                                                                           \
    RP_SUBSYSTEM(T);                                                                               \
    static rp_status init_##T(T *self UNUSED, rp_world *world UNUSED) {                            \
        note(its_name ".init");                                                                    \
        return RP_OK;                                                                              \
    }                                                                                              \
    static void start_##T(T *self UNUSED, rp_world *world UNUSED) {                                \
        note(its_name ".start");                                                                   \
    }                                                                                              \
    RP_DEFINE_SUBSYSTEM(T, .name = its_name, .lazy = is_lazy, .init = init_##T, .start = start_##T)

NOTING_SUBSYSTEM(Audio, "audio", false);
NOTING_SUBSYSTEM(Quests, "quests", true);
NOTING_SUBSYSTEM(EagerQuests, "quests", false);

static void a_subsystem_exists_after_a_load_as_it_did_at_the_save(void **state UNUSED) {
    rp_world *old = WORLD_OF(Audio, Quests);
    assert_non_null(rp_subsystem(old, Quests));
    take_notes();
    rp_world *world = carry(old, WORLD_OF(Quests));
    assert_notes("quests.init");
    assert_losses("");
    carry(WORLD_OF(Quests), world);
    assert_null(rp_find_subsystem(world, Quests));
}

static void a_subsystem_that_is_new_or_no_longer_lazy_starts(void **state UNUSED) {
    rp_world *old = WORLD_OF(Quests), *world = WORLD_OF(Audio, EagerQuests);
    take_notes();
    carry(old, world);
    assert_notes("audio.init audio.start quests.init quests.start");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_keep_their_indices_up_to_the_new_capacity),
        TEST(messages_arrive_on_time_in_their_new_form),
        TEST(waiting_input_and_commands_take_their_new_form),
        TEST(a_subsystem_exists_after_a_load_as_it_did_at_the_save),
        TEST(a_subsystem_that_is_new_or_no_longer_lazy_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
