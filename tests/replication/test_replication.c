// What travels, and which hooks a mirror runs.
#include "game.h"

#include "archive/wire.h"
#include "base/os.h"

static rp_actor twin(const line *ends, rp_actor actor) {
    rp_actor found;
    assert_ok(rp_actor_parse(ends->world, rp_actor_format(actor).text, &found));
    return found;
}

static void spawns_membership_fields_and_despawns_arrive(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule");
    synchronise(ends);
    assert_int_equal(rp_read(ends->world, twin(ends, mule), Pack)->coins, 5);
    rp_get(ends->source, mule, Pack)->coins = 6;
    rp_add(ends->source, mule, Strap);
    synchronise(ends);
    assert_int_equal(rp_read(ends->world, twin(ends, mule), Pack)->coins, 6);
    assert_true(rp_has(ends->world, twin(ends, mule), Strap));
    rp_remove(ends->source, mule, Strap);
    synchronise(ends);
    assert_false(rp_has(ends->world, twin(ends, mule), Strap));
    rp_despawn(ends->source, mule);
    synchronise(ends);
    assert_false(rp_alive(ends->world, twin(ends, mule)));
}

static void handles_arrive_right(void **state) {
    line *ends = *state;
    rp_actor holder = spawn(ends->source, "mule"), first = spawn(ends->source, "mule");
    rp_get(ends->source, holder, Pack)->owner = first;
    synchronise(ends);
    rp_get(ends->world, twin(ends, first), Pack)->state.secret = 1;
    rp_despawn(ends->source, first);
    rp_actor second = spawn(ends->source, "mule");
    assert_int_equal(second.index, first.index);
    rp_set_field(ends->source, holder, Pack, buyer.value, second);
    synchronise(ends);
    const Pack *pack = rp_read(ends->world, twin(ends, holder), Pack);
    assert_false(rp_alive(ends->world, pack->owner));
    assert_true(rp_alive(ends->world, pack->buyer.value));
    assert_int_equal(rp_read(ends->world, pack->buyer.value, Pack)->state.secret, 8);
    assert_false(rp_alive(ends->world, second));
}

static const uint64_t planted = 0x5EC2E75EC2E75EC2;

static void play_with_secrets(line *ends, uint64_t secret, const char *text) {
    rp_world *world = ends->source;
    rp_actor mule = spawn(world, "mule"), ship = spawn(world, "ship");
    rp_spawn_row(world, Spark, NULL, (Spark){.heat = secret});
    for (uint64_t tick = 0; tick < 3; tick++, secret *= 3) {
        Pack *pack = rp_get(world, mule, Pack);
        pack->coins++;
        pack->items.count = 1 + tick / 2;
        pack->cache = pack->state.secret = pack->items.items[0].cost = secret;
        pack->memo = pack->state.plan = pack->items.items[2].label = rp_string_intern(world, text);
        *rp_get(world, ship, Lamp)->bulb = rp_get_resource(world, Weather)->state.secret = secret;
        rp_set_row(world, Spark, 0, (Spark){.heat = secret});
        rp_world_step(world);
        synchronise(ends);
    }
}

static void state_transient_and_native_fields_leave_no_trace_in_the_bytes(void **state) {
    line *ends = *state, other;
    line_open(&other, create_source(NULL), 0);
    play_with_secrets(ends, planted, "attack at dawn");
    play_with_secrets(&other, 0, "");
    assert_int_equal(ends->sent.size, other.sent.size);
    assert_memory_equal(ends->sent.bytes, other.sent.bytes, other.sent.size);
    assert_false(contains(&ends->sent, &planted, sizeof planted));
    assert_false(contains(&ends->sent, "dawn", 4));
    rp_get_resource(ends->source, Weather)->sky = rp_string_intern(ends->source, "red at dawn");
    synchronise(ends);
    assert_true(contains(&ends->sent, "dawn", 4));
    line_close(&other);
    rp_world_destroy(other.source);
}

static void an_update_keeps_what_does_not_travel(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule");
    rp_get(ends->source, mule, Pack)->items.count = 1;
    synchronise(ends);
    Pack *pack = rp_get(ends->world, twin(ends, mule), Pack);
    pack->state.secret = pack->items.items[0].cost = 3;
    rp_get(ends->source, mule, Pack)->items.items[0].worn = true;
    synchronise(ends);
    pack = rp_get(ends->world, twin(ends, mule), Pack);
    assert_int_equal(pack->state.secret + pack->items.items[0].cost, 6);
}

static void a_mirror_runs_the_lifecycle_and_on_changed(void **state) {
    line *ends = *state;
    rp_actor ship = spawn(ends->source, "ship");
    rp_get(ends->source, ship, Lamp)->power = 1;
    synchronise(ends);
    assert_string_equal(take_notes(), "awake(lit) start enable ");
    assert_non_null(rp_read(ends->world, twin(ends, ship), Lamp)->bulb);
    rp_get(ends->source, ship, Lamp)->hue = 2;
    synchronise(ends);
    synchronise(ends);
    assert_string_equal(take_notes(), "hue ");
    rp_set_enabled(ends->source, ship, Lamp, false);
    synchronise(ends);
    rp_set_enabled(ends->source, ship, Lamp, true);
    synchronise(ends);
    rp_set_active(ends->source, ship, false);
    synchronise(ends);
    assert_string_equal(take_notes(), "disable enable disable ");
    rp_remove(ends->source, ship, Lamp);
    synchronise(ends);
    assert_string_equal(take_notes(), "destroy ");
}

static void children_go_first_and_one_that_was_moved_away_lives(void **state) {
    line *ends = *state;
    const char *names[] = {"parent", "child", "moved"};
    rp_actor ships[3];
    for (int i = 0; i < 3; i++) {
        rp_set_name(ends->source, ships[i] = spawn(ends->source, "ship"), names[i]);
        rp_set_parent(ends->source, ships[i], i ? ships[0] : RP_NULL_ACTOR);
    }
    synchronise(ends);
    take_notes();
    rp_set_parent(ends->source, ships[2], RP_NULL_ACTOR);
    rp_despawn(ends->source, ships[0]);
    synchronise(ends);
    assert_string_equal(take_notes(), "child:disable child:destroy parent:disable parent:destroy ");
}

static void what_hooks_did_at_the_source_is_not_done_twice(void **state) {
    line *ends = *state;
    rp_actor tree = spawn(ends->source, "tree");
    rp_world_step(ends->source);
    synchronise(ends);
    const Nest *nest = rp_read(ends->world, twin(ends, tree), Nest);
    assert_int_equal(rp_world_get_stats(ends->world).actors, 2);
    assert_int_equal(rp_row_count(ends->world, Spark), 1);
    assert_int_equal(nest->eggs, 2);
    assert_true(rp_actor_is_null(nest->state.chick));
}

static void an_instance_whose_awake_fails_stays(void **state) {
    line *ends = *state;
    rp_actor tree = spawn(ends->source, "tree");
    rp_get(ends->source, tree, Nest)->addled = true;
    synchronise(ends);
    synchronise(ends);
    assert_true(rp_has(ends->world, twin(ends, tree), Nest));
    assert_int_equal(rp_world_get_stats(ends->world).failed_commands, 1);
}

static void a_fault_in_a_hook_is_reported_and_the_update_applied(void **state) {
    line *ends = *state;
    rp_actor ship = spawn(ends->source, "ship");
    synchronise(ends);
    rp_get(ends->source, ship, Lamp)->power = -1;
    rp_replicator_send(ends->replicator);
    assert_int_equal(deliver(ends), RP_FAULT);
    assert_non_null(strstr(rp_world_error(ends->world), "it blew"));
    assert_mirrored(ends);
}

static void local_changes_are_put_back(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule"), ship = spawn(ends->source, "ship");
    spawn(ends->world, "tree");
    synchronise(ends);
    rp_get(ends->world, twin(ends, mule), Pack)->coins = 1000;
    rp_despawn(ends->world, twin(ends, ship));
    spawn(ends->world, "tree");
    rp_world_step(ends->world);
    synchronise(ends);
}

static rp_status take_update(void *ends, rp_world *world) {
    (void)world;
    synchronise(ends);
    return RP_OK;
}

static void a_pacer_draws_between_updates(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule");
    rp_pacer *pacer = rp_pacer_create(ends->world, &(rp_pacer_options){take_update, ends, 0});
    synchronise(ends);
    rp_get(ends->source, mule, Pack)->coins = 6;
    assert_ok(rp_pacer_advance(pacer, 1.5 / 60, NULL));
    assert_int_equal(rp_previous(pacer, twin(ends, mule), Pack)->coins, 5);
    rp_pacer_destroy(pacer);
}

static void a_mirror_reclaims_its_strings(void **state) {
    line *ends = *state;
    char text[1000] = "";
    memset(text, 'a', sizeof text - 1);
    for (size_t i = 0; i < 900; i++) {
        text[i] = 'b';
        rp_get_resource(ends->source, Weather)->sky = rp_string_intern(ends->source, text);
        synchronise(ends);
    }
    assert_in_range(ends->heap.live_bytes, 0, 700000);
}

// The kept packets are two updates of this same story, each after its length in two bytes.
static void updates_of_version_1_still_apply(void **state) {
    line *ends = *state;
    rp_actor mule = spawn(ends->source, "mule"), ship = spawn(ends->source, "ship");
    rp_set_name(ends->source, mule, "Bess");
    rp_spawn_row(ends->source, Spark, NULL, (Spark){.place = {1, 2}});
    rp_set_parent(ends->source, mule, ship);
    rp_get(ends->source, mule, Pack)->owner = ship;
    rp_get_resource(ends->source, Weather)->sky = rp_string_intern(ends->source, "hail");
    rp_buffer kept = {0};
    assert_ok(rp_os_read_file(NULL, REPRISE_SOURCE_DIR "/tests/replication/version_1.packets",
                              1 << 20, &kept, NULL));
    for (size_t at = 0, size_bytes; at < kept.size; at += 2 + size_bytes) {
        size_bytes = rp_get_bits(kept.bytes + at, 2);
        assert_ok(rp_mirror_receive(ends->mirror, kept.bytes + at + 2, size_bytes));
    }
    rp_buffer_release(NULL, &kept);
    assert_mirrored(ends);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LINE_TEST(spawns_membership_fields_and_despawns_arrive),
        LINE_TEST(handles_arrive_right),
        LINE_TEST(state_transient_and_native_fields_leave_no_trace_in_the_bytes),
        LINE_TEST(an_update_keeps_what_does_not_travel),
        LINE_TEST(a_mirror_runs_the_lifecycle_and_on_changed),
        LINE_TEST(children_go_first_and_one_that_was_moved_away_lives),
        LINE_TEST(what_hooks_did_at_the_source_is_not_done_twice),
        LINE_TEST(an_instance_whose_awake_fails_stays),
        LINE_TEST(a_fault_in_a_hook_is_reported_and_the_update_applied),
        LINE_TEST(local_changes_are_put_back),
        LINE_TEST(a_pacer_draws_between_updates),
        LINE_TEST(a_mirror_reclaims_its_strings),
        LINE_TEST(updates_of_version_1_still_apply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_delivery_tests() + run_random_tests() +
           run_udp_tests();
}
