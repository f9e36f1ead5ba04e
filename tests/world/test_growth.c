// Costs that must follow the size of their job, and not that of the world or the length of the run.
#include "support.h"

#include "world/world.h"

RP_COMPONENT(Cargo, RP_ARRAY(int32_t, slots, 48), RP_FIELD(rp_string, label));
RP_DEFINE_COMPONENT(Cargo);
RP_MESSAGE(Reminder, RP_FIELD(rp_string, text));
RP_DEFINE_MESSAGE(Reminder);
RP_DEFINE_ACTOR(Porter);

enum { TILES = 200, ACTORS = TILES * 64 };

static rp_actor actors[ACTORS];

static rp_string numbered(rp_world *world, const char *word, size_t number) {
    char text[64];
    (void)snprintf(text, sizeof text, "%s %zu", word, number);
    return rp_string_intern(world, text);
}

static void load(rp_world *world, size_t number, int32_t amount) {
    Cargo cargo = {.slots = {[0] = amount, [47] = (int32_t)number},
                   .label = numbered(world, "crate", number)};
    assert_ok(rp_put(world, actors[number], Cargo, cargo));
}

static void a_snapshot_of_a_rare_component_takes_room_for_its_instances(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Porter, ACTORS, actors));
    rp_snapshot *before = rp_world_snapshot(world);
    for (size_t tile = 0; tile < TILES; tile++) {
        load(world, tile * 64 + tile % 64, 1);
    }
    size_t live_bytes = heap.live_bytes;
    rp_snapshot *after = rp_world_snapshot(world);
    assert_in_range(heap.live_bytes - live_bytes, 1, 3 * TILES * sizeof(Cargo));
    rp_snapshot_release(before);
    rp_snapshot_release(after);
}

// The heap fills fresh memory with a byte that is not zero.
static void the_first_large_value_in_a_tile_writes_no_other_lane(void **state) {
    rp_world *world = *state;
    actors[0] = rp_spawn(world, Porter);
    load(world, 0, 1);
    const Cargo *block = rp_read(world, actors[0], Cargo);
    assert_null(memchr(block + 1, 0, 63 * sizeof(Cargo)));
}

// Over the tiles and the rounds, this gives every number of instances from none to all 64.
static bool is_laden(size_t number, size_t round) {
    return (number * 37 + round) % 64 < (number / 64 + round * 7) % 65;
}

static void load_round(rp_world *world, size_t round) {
    for (size_t number = 0; number < ACTORS; number++) {
        if (is_laden(number, round)) {
            load(world, number, (int32_t)round);
        } else if (rp_has(world, actors[number], Cargo)) {
            assert_ok(rp_remove(world, actors[number], Cargo));
        }
    }
}

static void assert_round(rp_world *world, size_t round) {
    for (size_t number = 0; number < ACTORS; number++) {
        const Cargo *cargo = rp_read(world, actors[number], Cargo);
        assert_int_equal(cargo != NULL, is_laden(number, round));
        if (cargo) {
            assert_int_equal(cargo->slots[0], round);
            assert_int_equal(cargo->slots[47], number);
            const char *label = rp_string_text(world, cargo->label);
            assert_mentions(label, "crate ");
            assert_int_equal(strtoul(label + strlen("crate "), NULL, 10), number);
        }
    }
}

static void a_large_component_is_restored_however_few_have_it(void **state) {
    enum { ROUNDS = 4 };
    rp_world *world = *state, *other = fresh_world(world);
    rp_snapshot *snapshots[ROUNDS];
    assert_ok(rp_spawn_many(world, Porter, ACTORS, actors));
    for (size_t round = 0; round < ROUNDS; round++) {
        load_round(world, round);
        snapshots[round] = rp_world_snapshot(world);
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        assert_ok(rp_world_restore(world, snapshots[round]));
        assert_round(world, round);
        assert_ok(rp_world_restore(other, snapshots[round]));
        assert_round(other, round);
        assert_int_equal(rp_world_hash(other), rp_world_hash(world));
        rp_snapshot_release(snapshots[round]);
    }
    rp_world_destroy(other);
}

// The tiles that a search for a missing id has to read.
static size_t unindexed_tiles(rp_world *world) {
    size_t count = 0;
    for (uint32_t tile = 0; tile < TILES; tile += 64) {
        rp_page *page =
            (rp_page *)rp_store_page(&world->store, rp_column_of(world, RP_SPAWN_IDS), tile);
        rp_page_absorb(page);
        count += rp_bit_count(page->unindexed);
    }
    rp_expire_access(world);
    return count;
}

static void finding_a_new_id_reads_only_the_tiles_that_changed(void **state) {
    rp_world *world = *state;
    assert_ok(rp_spawn_many(world, Porter, ACTORS, actors));
    for (size_t round = 0; round < 100; round++) {
        rp_actor *actor = &actors[round * 997 % ACTORS];
        rp_actor_text dead;
        rp_actor_id(world, *actor, &dead);
        assert_ok(rp_despawn(world, *actor));
        *actor = rp_spawn(world, Porter);
        assert_same_actor(rp_find(world, rp_id(world, *actor)), *actor);
        assert_no_actor(rp_find(world, dead.text));
        assert_in_range(unindexed_tiles(world), 0, round < 10 ? TILES : 10);
    }
}

static void assert_all_found(rp_world *world, const rp_actor *found, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_same_actor(rp_find(world, rp_id(world, found[i])), found[i]);
    }
}

static void ids_are_found_through_deaths_restores_and_lack_of_memory(void **state) {
    enum { COUNT = 300 };
    rp_world *world = *state;
    rp_actor first[COUNT];
    assert_ok(rp_spawn_many(world, Porter, COUNT, first));
    memcpy(actors, first, sizeof first);
    rp_snapshot *start = rp_world_snapshot(world);
    for (size_t round = 0; round < 40; round++) {
        // The last tiles never change, so only the index knows of them.
        for (size_t i = round % 2; i < COUNT / 2; i += 2) {
            assert_ok(rp_despawn(world, actors[i]));
            actors[i] = rp_spawn(world, Porter);
            heap.exhausted = round < 2;
            assert_all_found(world, &actors[i], 1);
            heap.exhausted = false;
        }
        assert_all_found(world, actors, COUNT);
    }
    assert_in_range(world->spawn_ids.slots.count, COUNT, 2 * COUNT);
    assert_ok(rp_world_restore(world, start));
    assert_all_found(world, first, COUNT);
    rp_snapshot_release(start);
}

static void a_type_that_is_on_no_actor_takes_no_inline_cell(void **state UNUSED) {
    assert_int_equal(RP_COMPONENT_OF(Reminder)->cell_, 0);
    assert_int_equal(RP_ACTOR_TYPE_OF(Porter)->cell_,
                     RP_COMPONENT_OF(Cargo)->cell_ + sizeof(rp__cell));
}

// Returns the most memory that was in use at the end of any of these ticks.
static size_t churn(rp_world *world, rp_snapshot *ring[8], size_t ticks) {
    size_t peak_bytes = 0;
    while (ticks--) {
        size_t tick = (size_t)rp_world_tick(world)->number, number = tick * 37 % 100;
        rp_delivery later = {.to = actors[number], .after_ticks = 1 + tick % 150};
        // A cancel is queued, and would be dropped if its recipient were the one to die.
        if (tick % 2) {
            assert_ok(
                rp_cancel(world, ((rp_delivery){.to = actors[(number + 1) % 100]}), Reminder));
        }
        assert_ok(rp_despawn(world, actors[number]));
        later.to = actors[number] = rp_spawn(world, Porter);
        named(world, later.to, rp_string_text(world, numbered(world, "porter", tick)));
        assert_same_actor(rp_find(world, rp_id(world, later.to)), later.to);
        assert_ok(rp_post(world, later, Reminder, (Reminder){numbered(world, "note", tick)}));
        if (tick % 7 == 0) {
            load(world, number, 1);
        }
        step_times(world, 1);
        rp_snapshot_release(ring[tick % 8]);
        ring[tick % 8] = rp_world_snapshot(world);
        peak_bytes = heap.live_bytes > peak_bytes ? heap.live_bytes : peak_bytes;
    }
    return peak_bytes;
}

static void memory_stays_flat_through_churn(void **state) {
    rp_world *world = *state;
    rp_snapshot *ring[8] = {0};
    assert_ok(rp_spawn_many(world, Porter, 100, actors));
    size_t early_bytes = churn(world, ring, 5000);
    size_t late_bytes = churn(world, ring, 25000);
    assert_in_range(late_bytes, 1, early_bytes + early_bytes / 20);
    for (size_t i = 0; i < 8; i++) {
        rp_snapshot_release(ring[i]);
    }
}

RP_COMPONENT(Badge, RP_FIELD(int32_t, ticks));
RP_DEFINE_COMPONENT(Badge);
RP_DEFINE_ACTOR(Warden, .components = RP_LIST(Badge));

RP_COMPONENT(Errand, RP_FIELD(int32_t, way));

enum { WAVES = 60, WAYS = 3 };

static void gain_badge(Errand *self, rp_world *world, rp_actor actor, const rp_tick *tick UNUSED) {
    assert_ok(self->way == 0   ? rp_add(world, actor, Badge)
              : self->way == 1 ? rp_component_add(world, actor, RP_COMPONENT_OF(Badge))
                               : rp_put(world, actor, Badge, (Badge){1}));
}

RP_DEFINE_COMPONENT(Errand, .update = gain_badge);

static rp_component fashions[WAVES];
static rp_actor_type followers[WAVES];

static void count_tick(void *self, rp_world *world UNUSED, rp_actor actor UNUSED,
                       const rp_tick *tick UNUSED) {
    ((Badge *)self)->ticks++;
}

static void enable(void *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED) {}

// Each wave has a component, and an actor type that is born with it.
static rp_world *world_of_waves(void **state) {
    static char names[WAVES][16];
    static const rp_component *parts[WAVES][2],
        *components[WAVES + 3] = {RP_COMPONENT_OF(Badge), RP_COMPONENT_OF(Errand)};
    const rp_actor_type *types[WAVES + 3] = {RP_ACTOR_TYPE_OF(Porter), RP_ACTOR_TYPE_OF(Warden)};
    for (size_t i = 0; i < WAVES; i++) {
        (void)snprintf(names[i], sizeof names[i], "wave_%zu", i);
        fashions[i] = (rp_component){.name = names[i],
                                     .type = RP_TYPE(Badge),
                                     .update = count_tick,
                                     .on_enable = i % 2 ? enable : NULL};
        parts[i][0] = components[i + 2] = &fashions[i];
        followers[i] = (rp_actor_type){.name = names[i], .components = parts[i]};
        types[i + 2] = &followers[i];
    }
    return world_from(state, (rp_game_options){.components = components, .actor_types = types},
                      (rp_world_options){0});
}

// Those that a death in the first tile visits.
static size_t columns_in_use(const rp_world *world) {
    size_t count = 0;
    for (uint32_t word = 0; word < world->store.tile_set_words; word++) {
        count += rp_bit_count(rp_store_tile_set(&world->store, 0)[word]);
    }
    return count;
}

static void run_waves(rp_world *world, bool by_type) {
    for (size_t i = 0; i < WAVES; i++) {
        rp_actor actor;
        assert_ok(
            rp_actor_spawn(world, by_type ? &followers[i] : RP_ACTOR_TYPE_OF(Porter), &actor));
        assert_in_range(actor.index, 0, 63);
        if (!by_type) {
            assert_ok(rp_component_add(world, actor, &fashions[i]));
        }
        step_times(world, 1);
        assert_int_equal(((const Badge *)rp_component_read(world, actor, &fashions[i]))->ticks, 1);
        assert_in_range(columns_in_use(world), 1, 4 + 8 * (1 + RP_FLAG_COUNT));
        assert_ok(rp_despawn(world, actor));
    }
}

static void a_tile_stops_visiting_the_components_of_past_waves(void **state) {
    rp_world *world = world_of_waves(state);
    for (int round = 0; round < 4; round++) {
        run_waves(world, round % 2);
    }
}

static void a_survivor_keeps_its_component_through_waves(void **state) {
    rp_world *world = world_of_waves(state);
    rp_actor survivor = rp_spawn(world, Porter);
    assert_ok(rp_put(world, survivor, Badge, (Badge){7}));
    const Badge *badge = rp_read(world, survivor, Badge);
    run_waves(world, false);
    assert_ptr_equal(rp_read(world, survivor, Badge), badge);
    assert_int_equal(badge->ticks, 7);
    assert_ok(rp_despawn(world, survivor));
    assert_false(rp_has(world, rp_spawn(world, Porter), Badge));
}

static void shelve_badges(rp_world *world) {
    run_waves(world, false);
    uint32_t id = rp_game_component_info(world->game, RP_COMPONENT_OF(Badge))->id;
    assert_true(rp_store_ready(&world->store, id, 0));
    assert_false(rp_bits_have(rp_store_tile_set(&world->store, 0), id));
}

static void assert_badge_is_seen_and_dies(rp_world *world, rp_actor actor) {
    static const rp_term terms[] = {{RP_COMPONENT_OF(Badge), RP_ACCESS_READ}, {0}};
    assert_int_equal(actor.index, 0);
    assert_int_equal(rp_query_count(world, terms), 1);
    assert_ok(rp_despawn(world, actor));
    assert_int_equal(rp_query_count(world, terms), 0);
}

static void every_way_to_gain_a_component_takes_its_block_off_the_shelf(void **state) {
    rp_world *world = world_of_waves(state);
    assert_badge_is_seen_and_dies(world, rp_spawn(world, Warden));
    shelve_badges(world);
    for (int32_t way = 0; way < 2 * WAYS; way++) {
        rp_actor actor = rp_spawn(world, Porter);
        if (way < WAYS) {
            // After a tick, only a change through the library opens the inline path again.
            assert_ok(rp_add(world, actor, Errand));
            assert_ok(rp_remove(world, actor, Errand));
            gain_badge(&(Errand){way}, world, actor, NULL);
        } else {
            assert_ok(rp_put(world, actor, Errand, (Errand){way - WAYS}));
            step_times(world, 1);
        }
        rp_snapshot *snapshot = rp_world_snapshot(world);
        assert_badge_is_seen_and_dies(world, actor);
        shelve_badges(world);
        assert_ok(rp_world_restore(world, snapshot));
        rp_snapshot_release(snapshot);
        assert_badge_is_seen_and_dies(world, actor);
        shelve_badges(world);
    }
}

static void a_restored_owner_gives_birth_into_blocks_that_are_in_use(void **state) {
    rp_world *world = world_of_waves(state);
    assert_badge_is_seen_and_dies(world, rp_spawn(world, Warden));
    rp_snapshot *snapshot = rp_world_snapshot(world);
    shelve_badges(world);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    assert_badge_is_seen_and_dies(world, rp_spawn(world, Warden));
}

static void the_blocks_that_an_owner_is_born_with_are_never_shelved(void **state) {
    rp_world *world = world_of_waves(state);
    rp_actor warden = rp_spawn(world, Warden);
    assert_ok(rp_remove(world, warden, Badge));
    for (size_t i = 0; i < WAVES; i++) {
        assert_ok(rp_component_add(world, warden, &fashions[i]));
        assert_ok(rp_component_remove(world, warden, &fashions[i]));
    }
    assert_ok(rp_despawn(world, warden));
    assert_badge_is_seen_and_dies(world, rp_spawn(world, Warden));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_snapshot_of_a_rare_component_takes_room_for_its_instances),
        WORLD_TEST(the_first_large_value_in_a_tile_writes_no_other_lane),
        WORLD_TEST(a_large_component_is_restored_however_few_have_it),
        WORLD_TEST(finding_a_new_id_reads_only_the_tiles_that_changed),
        WORLD_TEST(ids_are_found_through_deaths_restores_and_lack_of_memory),
        BARE_TEST(a_type_that_is_on_no_actor_takes_no_inline_cell),
        WORLD_TEST(memory_stays_flat_through_churn),
        BARE_TEST(a_tile_stops_visiting_the_components_of_past_waves),
        BARE_TEST(a_survivor_keeps_its_component_through_waves),
        BARE_TEST(every_way_to_gain_a_component_takes_its_block_off_the_shelf),
        BARE_TEST(a_restored_owner_gives_birth_into_blocks_that_are_in_use),
        BARE_TEST(the_blocks_that_an_owner_is_born_with_are_never_shelved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
