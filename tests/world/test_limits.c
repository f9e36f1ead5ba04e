// The stated limits can be reached, and what lies past them is refused.
#include "support.h"

RP_COMPONENT(Tiny, RP_FIELD(int8_t, value));
RP_DEFINE_COMPONENT(Tiny, .defaults = {.value = 1});
RP_DEFINE_ACTOR(Mote, .components = RP_LIST(Tiny));

#define EIGHT_FIELDS(p)                                                                            \
    RP_FIELD(int32_t, p##0), RP_FIELD(int32_t, p##1), RP_FIELD(int32_t, p##2),                     \
        RP_FIELD(int32_t, p##3), RP_FIELD(int32_t, p##4), RP_FIELD(int32_t, p##5),                 \
        RP_FIELD(int32_t, p##6), RP_FIELD(int32_t, p##7)
RP_COMPONENT(Wide, EIGHT_FIELDS(a), EIGHT_FIELDS(b), EIGHT_FIELDS(c), EIGHT_FIELDS(d),
             EIGHT_FIELDS(e), EIGHT_FIELDS(f), EIGHT_FIELDS(g), EIGHT_FIELDS(h));
RP_DEFINE_COMPONENT(Wide, .defaults = {.h7 = 64});

static char names[RP_MAX_COMPONENTS + 1][16];
static rp_component components[RP_MAX_COMPONENTS + 1];

static rp_game_options game_of_many_components(size_t count) {
    static const rp_component *list[RP_MAX_COMPONENTS + 2];
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(names[i], sizeof names[i], "c%04u", (unsigned)i);
        components[i] = (rp_component){.name = names[i], .type = RP_TYPE(Tiny)};
        list[i] = &components[i];
    }
    list[count] = NULL;
    return (rp_game_options){.components = list};
}

static void expect_refusal(rp_game_options options, const char *limit) {
    rp_error error;
    assert_null(rp_game_create(&options, &error));
    assert_mentions(error.message, limit);
}

static void one_actor_can_hold_1024_component_types(void **state) {
    rp_world *world = world_from(state, game_of_many_components(1024), (rp_world_options){0});
    rp_actor actor = rp_spawn_empty(world);
    for (int i = 0; i < 1024; i++) {
        assert_ok(rp_put_by_name(world, actor, names[i], &(Tiny){(int8_t)(i % 101)}, sizeof(Tiny)));
    }
    rp_world *fork = rp_world_fork(world);
    assert_int_equal(rp_list_components(fork, actor, NULL, 0), 1024);
    for (int i = 0; i < 1024; i++) {
        assert_int_equal(((const Tiny *)rp_component_read(fork, actor, &components[i]))->value,
                         i % 101);
    }
    assert_int_equal(rp_world_hash(fork), rp_world_hash(world));
    rp_world_destroy(fork);
}

static void too_many_component_types_are_refused(void **state) {
    (void)state;
    expect_refusal(game_of_many_components(RP_MAX_COMPONENTS + 1), "4096");
}

static void a_struct_can_have_64_fields(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_add(world, actor, Wide));
    int32_t last = 0;
    assert_ok(
        rp_get_field_by_name(world, actor, "Wide", "h7", RP_TYPE(int32_t), &last, sizeof last));
    assert_int_equal(last, 64);
    assert_int_equal(RP_TYPE(Wide)->field_count, 64);
}

static void too_many_fields_and_too_many_bytes_are_refused(void **state) {
    (void)state;
    rp_game_options options = game_of_many_components(RP_MAX_FIELDS + 1);
    rp_field fields[RP_MAX_FIELDS + 1];
    for (size_t i = 0; i <= RP_MAX_FIELDS; i++) {
        fields[i] = (rp_field){.name = names[i], .type = RP_TYPE(int8_t), .offset = i};
    }
    rp_type type = {.kind = RP_KIND_STRUCT,
                    .name = "T",
                    .size = 100,
                    .fields = fields,
                    .field_count = RP_MAX_FIELDS + 1};
    components[0].type = &type;
    expect_refusal(options, "64");
    type.field_count = 1;
    type.size = RP_MAX_COMPONENT_BYTES + 1;
    expect_refusal(options, "65536");
}

static void a_world_holds_ten_million_actors_in_proportionate_memory(void **state) {
    rp_world *world = *state;
    enum { MILLION = 1000000 };
    assert_ok(rp_spawn_many(world, Mote, MILLION, NULL));
    size_t bytes_for_a_million = heap.live_bytes;
    assert_ok(rp_spawn_many(world, Mote, 9 * (size_t)MILLION, NULL));
    assert_true(heap.live_bytes < 15 * bytes_for_a_million);
    assert_ok(rp_world_step(world));
    int64_t sum = 0;
    RP_FOR_EACH (world, mote, RP_READ(Tiny, tiny)) {
        sum += tiny->value;
    }
    assert_int_equal(sum, 10 * MILLION);
}

static void a_full_world_refuses_spawns_until_there_is_room(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.max_actors = 100});
    rp_actor motes[128], extra;
    assert_ok(rp_spawn_many(world, Mote, 127, motes));
    uint64_t before = rp_world_hash(world);
    rp_status status = rp_spawn_many(world, Mote, 2, NULL);
    assert_true(status == RP_FULL || status == RP_OVER_LIMIT);
    assert_mentions(rp_world_error(world), "128");
    assert_int_equal(rp_world_hash(world), before);
    assert_ok(rp_try_spawn(world, Mote, &extra));
    assert_int_equal(rp_try_spawn(world, Mote, &extra), status);
    assert_no_actor(extra);
    assert_ok(rp_despawn(world, motes[5]));
    assert_ok(rp_try_spawn(world, Mote, &extra));
}

static void queued_spawns_count_against_the_limit(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.max_actors = 64});
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_spawn_many(world, Mote, 64, NULL));
    assert_no_actor(rp_spawn(world, Mote));
    assert_ok(rp_batch_end(world));
    assert_int_equal(actor_count(world), 64);
}

static void an_impossible_spawn_is_refused_before_it_takes_memory(void **state) {
    rp_world *world = *state;
    assert_int_not_equal(rp_spawn_many(world, Mote, (size_t)RP_MAX_ACTORS + 1, NULL), RP_OK);
    assert_int_not_equal(rp_spawn_many(world, Mote, SIZE_MAX, NULL), RP_OK);
    assert_true(heap.allocated_bytes < 1 << 20);
    assert_int_equal(actor_count(world), 0);
}

static void a_spawn_of_the_most_actors_is_refused_only_by_the_world(void **state) {
    rp_world *world = world_with(state, (rp_world_options){.max_actors = 64});
    assert_int_equal(rp_spawn_many(world, Mote, RP_MAX_ACTORS, NULL), RP_OVER_LIMIT);
    assert_mentions(rp_world_error(world), "64 actor slots");
}

static void an_actor_can_have_256_tags(void **state) {
    rp_world *world = *state;
    rp_actor actor = rp_spawn_empty(world);
    char tag[16];
    for (int i = 0; i < 256; i++) {
        (void)snprintf(tag, sizeof tag, "t%d", i);
        assert_ok(rp_add_tag(world, actor, tag));
    }
    assert_int_equal(rp_add_tag(world, actor, "more"), RP_OVER_LIMIT);
    assert_mentions(rp_world_error(world), "256 tags");
    assert_false(rp_has_tag(world, actor, "more"));
    assert_ok(rp_add_tag(world, actor, "t7"));
    assert_ok(rp_remove_tag(world, actor, "t7"));
    assert_ok(rp_add_tag(world, actor, "more"));
}

static void definitions_stay_in_order_across_blocks(void **state) {
    rp_world *world = *state, *document = rp_document_create(world);
    char name[16];
    for (int i = 0; i < 300; i++) {
        (void)snprintf(name, sizeof name, "d%d", i);
        assert_ok(rp_define(world, name, document));
    }
    rp_world_destroy(document);
    for (int i = 0; i < 300; i++) {
        (void)snprintf(name, sizeof name, "d%d", i);
        assert_true(rp_defined(world, name));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(one_actor_can_hold_1024_component_types),
        BARE_TEST(too_many_component_types_are_refused),
        WORLD_TEST(a_struct_can_have_64_fields),
        BARE_TEST(too_many_fields_and_too_many_bytes_are_refused),
        WORLD_TEST(a_world_holds_ten_million_actors_in_proportionate_memory),
        BARE_TEST(a_full_world_refuses_spawns_until_there_is_room),
        BARE_TEST(queued_spawns_count_against_the_limit),
        WORLD_TEST(an_impossible_spawn_is_refused_before_it_takes_memory),
        BARE_TEST(a_spawn_of_the_most_actors_is_refused_only_by_the_world),
        WORLD_TEST(an_actor_can_have_256_tags),
        WORLD_TEST(definitions_stay_in_order_across_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
