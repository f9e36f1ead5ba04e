// Whatever the reader is given, it leaves the world as it was or makes a sound one.
#include "support.h"

#include "world/commands.h"
#include "world/slots.h"

RP_ENUM(Mood, RP_CASE(CALM, "calm"), RP_CASE(WILD, "wild"));
RP_COMPONENT(Mind, RP_FIELD(Mood, mood), RP_BOUNDED(rp_actor, friends, 2),
             RP_OPTIONAL(rp_string, motto), RP_NATIVE(int *, cache));

static void resume(Mind *self, rp_world *world UNUSED, rp_actor actor UNUSED) {
    static int cache;
    self->cache = &cache;
}

static void think(Mind *self, rp_world *world, rp_actor actor UNUSED, const rp_tick *tick UNUSED) {
    assert_non_null(self->cache);
    assert_in_range(self->friends.count, 0, 2);
    for (uint32_t i = 0; i < self->friends.count; i++)
        rp_global_position(world, self->friends.items[i]);
}

RP_DEFINE_COMPONENT(Mind, .name = "mind", .resume = resume, .update = think, .can_disable = true);
RP_DEFINE_ACTOR(Cat, .name = "cat", .components = RP_LIST(Mind));
RP_MESSAGE(Mew, RP_FIELD(rp_actor, at));
RP_DEFINE_MESSAGE(Mew, .name = "mew");
RP_SWARM(Flea, RP_FIELD(int, bites));
RP_DEFINE_SWARM(Flea, .name = "flea", .capacity = 10);
RP_INPUT(Pad, RP_FIELD(bool, jump));
RP_DEFINE_INPUT(Pad, .name = "pad");

static rp_actor cats[4];

static rp_world *busy_world(void) {
    rp_world *world = world_of(TYPES(Mew, Flea, Pad), ACTORS(RP_ACTOR_TYPE_OF(Cat)));
    assert_ok(rp_spawn_many(world, Cat, 4, cats));
    assert_ok(rp_set_parent(world, cats[1], cats[0]));
    assert_ok(rp_set_parent(world, cats[2], cats[1]));
    assert_ok(rp_set_active(world, cats[2], false));
    assert_ok(rp_set_layer(world, cats[1], 2));
    assert_ok(rp_possess(world, cats[3], cats[0]));
    assert_ok(rp_add_tag(world, cats[0], "tom"));
    assert_ok(rp_put(
        world, cats[0], Mind,
        (Mind){WILD, {2, {cats[1], cats[3]}}, {true, rp_string_intern(world, "purr")}, NULL}));
    assert_ok(
        rp_post(world, ((rp_delivery){.to = cats[1], .after_ticks = 2}), Mew, (Mew){cats[0]}));
    assert_ok(rp_spawn_row(world, Flea, NULL, (Flea){3}));
    assert_ok(rp_world_step(world));
    assert_ok(rp_give_input(world, 1, Pad, (Pad){true}));
    assert_ok(rp_retire_row(world, Flea, 0));
    rp_defer(world);
    rp_actor unborn = rp_spawn(world, Cat);
    assert_ok(rp_set_parent(world, unborn, cats[0]));
    assert_ok(rp_add_tag(world, unborn, "kit"));
    assert_ok(rp_send(world, cats[0], Mew, (Mew){unborn}));
    assert_ok(rp_despawn(world, cats[2]));
    world->deferring = false;
    return world;
}

// Runs the world, sees that it can be saved and loaded in its turn, and empties it.
static void exercise(rp_world *world) {
    rp_buffer bytes = {0};
    rp_spawn(world, Cat);
    rp_world_step(world);
    rp_world_step(world);
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_archive_write(world, &bytes));
    if (rp_archive_read(world, bytes.bytes, bytes.size, &load_options))
        fail_msg("%s", rp_world_error(world));
    rp_buffer_release(rp_world_allocator(world), &bytes);
    assert_int_equal(rp_world_hash(world), hash);
    for (rp_actor actor = RP_NULL_ACTOR; !rp_actor_is_null(actor = rp_find_next(world, actor));)
        rp_despawn(world, actor);
}

static void damage_each_byte(rp_world *world, bool is_part) {
    static const char flips[] = {1, 2, 0x20, (char)0x80};
    rp_snapshot *start = rp_world_snapshot(world);
    uint64_t hash = rp_world_hash(world);
    size_t accepted = 0, tries = saved.size * sizeof flips;
    for (size_t i = 0; i < tries; i++) {
        saved.bytes[i / sizeof flips] ^= flips[i % sizeof flips];
        if ((is_part ? load_part(world, NULL) : load(world)) == RP_OK) {
            accepted++;
            exercise(world);
            assert_ok(rp_world_restore(world, start));
        }
        assert_int_equal(rp_world_hash(world), hash);
        saved.bytes[i / sizeof flips] ^= flips[i % sizeof flips];
    }
    rp_snapshot_release(start);
    assert_in_range(accepted, 1, tries - 1);
}

static void a_changed_byte_is_refused_or_gives_a_sound_world(void **state UNUSED) {
    rp_world *world = busy_world();
    save(world);
    damage_each_byte(world, false);
}

static void so_it_is_in_a_part(void **state UNUSED) {
    rp_world *world = busy_world();
    save_part(world, cats[0], NULL);
    damage_each_byte(world, true);
}

static void every_truncation_is_refused(void **state UNUSED) {
    rp_world *world = busy_world();
    uint64_t hash = rp_world_hash(world);
    for (save(world); saved.size && saved.size--;)
        assert_int_equal(load(world), RP_BAD_INPUT);
    assert_int_equal(rp_world_hash(world), hash);
}

static void assert_refused(rp_world *world, const char *flaw) {
    save(world);
    assert_int_equal(load(world), RP_BAD_INPUT);
    assert_error(world, flaw);
}

static void an_unsound_world_is_refused_for_its_flaw(void **state UNUSED) {
    rp_world *world = busy_world();
    rp_engine_set_number(world, RP_SPAWN_IDS, cats[0].index, 0);
    assert_refused(world, "no id");
    world = busy_world();
    rp_engine_set_number(world, RP_PAWNS, cats[1].index, rp_actor_key(cats[0]));
    assert_refused(world, "disagree");
    world = busy_world();
    world->queue.size = 0;
    assert_refused(world, "reserved slots");
    world = busy_world();
    world->state.fixed_duration = 0;
    assert_refused(world, "clock");
    world = busy_world();
    uint32_t id = rp_game_component_info(world->game, RP_COMPONENT_OF(Mind))->id;
    rp_store_set(&world->store, world->flag_columns[id] + RP_ASLEEP, cats[0].index);
    assert_refused(world, "out of order");
}

static void running_out_of_memory_anywhere_changes_nothing(void **state UNUSED) {
    rp_world *busy = busy_world(), *empty = world_like(busy, (rp_world_options){0});
    save(busy);
    for (size_t nth = 1, failed = true; failed; nth++) {
        rp_world *world = rp_world_fork(empty);
        fail_allocation(nth);
        rp_status status = load(world);
        failed = allocation_failed();
        assert_true(!status || status == RP_OUT_OF_MEMORY);
        assert_int_equal(rp_world_hash(world), rp_world_hash(status ? empty : busy));
        rp_world_destroy(world);
    }
}

static void the_same_state_gives_the_same_bytes(void **state UNUSED) {
    save(busy_world());
    rp_world *world = busy_world();
    rp_buffer bytes = {0};
    rp_string_intern(world, "litter");
    rp_get(world, cats[3], Mind)->friends.items[1] = cats[0];
    assert_ok(rp_archive_write(world, &bytes));
    assert_int_equal(bytes.size, saved.size);
    assert_memory_equal(bytes.bytes, saved.bytes, bytes.size);
    rp_buffer_release(rp_world_allocator(world), &bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_changed_byte_is_refused_or_gives_a_sound_world),
        TEST(so_it_is_in_a_part),
        TEST(every_truncation_is_refused),
        TEST(an_unsound_world_is_refused_for_its_flaw),
        TEST(running_out_of_memory_anywhere_changes_nothing),
        TEST(the_same_state_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
