// Data assets: who can read them, and that they are state.
#include "project.h"

RP_STRUCT(Weapon, RP_FIELD(uint8_t, tier), RP_FIELD(double, range), RP_FIELD(rp_string, name),
          RP_FIELD(int32_t, damage, .range = {0, 99}));
RP_STRUCT(Armoury, RP_FIELD(rp_string, motto, .text = "si vis pacem"),
          RP_BOUNDED(Weapon, weapons, 3), RP_BOUNDED(rp_string, smiths, 100));
RP_STRUCT(Size, RP_FIELD(int32_t, width), RP_FIELD(int32_t, height));
RP_STRUCT(Turned, RP_FIELD(int32_t, height), RP_FIELD(int32_t, width));
RP_STRUCT(Pointing, RP_FIELD(rp_actor, target));

RP_COMPONENT(Fighter, RP_FIELD(int32_t, dealt));
RP_COMPONENT(Archer, RP_FIELD(int32_t, dealt));

static rp_status load_from_hook;

static void fight(Fighter *self, rp_world *world, rp_actor actor UNUSED,
                  const rp_tick *tick UNUSED) {
    const Armoury *armoury = rp_data_read(world, Armoury, "arms.json");
    self->dealt += armoury ? armoury->weapons.items[0].damage : 0;
    load_from_hook = rp_data_load_bytes(world, "arms.json");
}

RP_SYSTEM(shoot, RP_WRITE(Archer, archer)) {
    const Armoury *armoury = rp_job_data_read(job, Armoury, "arms.json");
    archer->dealt += armoury ? armoury->weapons.items[0].damage : 0;
    archer->dealt += (int32_t)rp_job_data_find(job, "map").size_bytes;
}

static rp_status set_up_game(rp_world *world) {
    return rp_data_load(world, Armoury, "arms.json");
}

RP_DEFINE_COMPONENT(Fighter, .update = fight);
RP_DEFINE_COMPONENT(Archer);
RP_DEFINE_ACTOR(Knight, .components = RP_LIST(Fighter));
RP_DEFINE_ACTOR(Scout, .components = RP_LIST(Archer));
RP_DEFINE_GAME(.setup = set_up_game, .load_data = set_up_game, .update = RP_LIST(shoot));

#define SWORD "{\"weapons\": [{\"tier\": 1, \"range\": 1.5, \"name\": \"sword\", \"damage\": 7}]}"
#define AXE "{\"weapons\": [{\"name\": \"axe\", \"damage\": 9}, {\"name\": \"club\"}]}"

static void arm(rp_world *world, const char *json) {
    put("arms.json", json);
    assert_ok(rp_data_load(world, Armoury, "arms.json"));
}

static void assert_armed(rp_world *world, const char *name) {
    const Armoury *armoury = rp_data_read(world, Armoury, "./arms.json");
    assert_non_null(armoury);
    assert_string_equal(rp_string_text(world, armoury->weapons.items[0].name), name);
    assert_string_equal(rp_string_text(world, armoury->motto), "si vis pacem");
}

static rp_world *without_library(rp_world *world) {
    return rp_world_create(rp_world_game(world), NULL, NULL);
}

static void hooks_and_systems_read_what_the_setup_loaded(void **state) {
    rp_world_options options = {.assets = library, .threads = 3, .always_split = true};
    rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
    rp_actor knight = rp_spawn(world, Knight), scouts[500];
    assert_ok(rp_spawn_many(world, Scout, 500, scouts));
    put("arms.json", SWORD);
    put_bytes("map", "#\0#", 3);
    assert_null(rp_data_read(world, Armoury, "arms.json"));
    assert_ok(rp_world_setup(world));
    assert_ok(rp_data_load_bytes(world, "map"));
    put("arms.json", AXE);
    rp_asset_library_refresh(library);
    step_times(world, 2);

    assert_int_equal(rp_read(world, knight, Fighter)->dealt, 14);
    for (int i = 0; i < 500; i++)
        assert_int_equal(rp_read(world, scouts[i], Archer)->dealt, 20);
    assert_int_equal(load_from_hook, RP_NOT_ALLOWED);
    assert_memory_equal(rp_data_find(world, "map").bytes, "#\0#", 4);
    rp_world_destroy(world);
}

static void a_refresh_runs_the_loader_of_the_game(void **state) {
    rp_world *world = *state;
    put("arms.json", "{}");
    assert_ok(rp_data_load(world, Size, "arms.json"));
    put("arms.json", SWORD);
    assert_ok(rp_data_refresh(world));
    assert_armed(world, "sword");
    uint64_t hash = rp_world_hash(world);
    assert_ok(rp_data_refresh(world));
    assert_int_equal(rp_world_hash(world), hash);

    put("arms.json", "{");
    assert_int_equal(rp_data_refresh(world), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "arms.json:1:");
    assert_armed(world, "sword");
    put("arms.json", AXE);
    assert_ok(rp_data_refresh(world));
    assert_armed(world, "axe");
}

static void data_is_identified_by_its_content(void **state) {
    rp_world *world = *state;
    uint64_t empty = rp_world_hash(world);
    arm(world, SWORD);
    uint64_t hash = rp_world_hash(world), id = rp_data_find(world, "arms.json").id;
    arm(world, AXE);
    assert_int_not_equal(rp_world_hash(world), hash);
    assert_int_not_equal(rp_data_find(world, "arms.json").id, id);

    arm(world,
        "\xEF\xBB\xBF// Arms\r\n{\"weapons\": [\r\n{\"damage\": 7.0, \"name\": \"sword\",\r\n"
        "\"range\": 15e-1, \"tier\": 1},]}\r\n");
    assert_int_equal(rp_world_hash(world), hash);

    put_pack("p.zip", "copy.json", SWORD);
    assert_ok(rp_pack_hold(world, "p.zip"));
    assert_ok(rp_data_load(world, Armoury, "copy.json"));
    assert_int_equal(rp_data_find(world, "copy.json").id, id);
    assert_ok(rp_data_unload(world, "copy.json"));
    assert_int_equal(rp_world_hash(world), hash);
    assert_ok(rp_data_unload(world, "arms.json"));
    assert_int_equal(rp_data_unload(world, "arms.json"), RP_NOT_PRESENT);
    assert_int_equal(rp_world_hash(world), empty);
}

static void snapshots_forks_and_saves_carry_the_content(void **state) {
    rp_world *world = *state, *restored = without_library(world), *reader = sibling_of(world);
    arm(world, SWORD);
    uint64_t hash = rp_world_hash(world);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *fork = rp_world_fork(world);
    assert_ok(rp_world_save(world, "game.save"));
    arm(world, AXE);
    arm(reader, AXE);
    assert_armed(world, "axe");

    assert_ok(rp_world_restore(world, snapshot));
    assert_ok(rp_world_restore(restored, snapshot));
    assert_ok(rp_world_load(reader, "game.save", NULL));
    rp_snapshot_release(snapshot);
    rp_world *worlds[] = {world, fork, restored, reader};
    for (int i = 0; i < 4; i++) {
        assert_armed(worlds[i], "sword");
        assert_int_equal(rp_world_hash(worlds[i]), hash);
        rp_world_destroy(i ? worlds[i] : NULL);
    }
}

static void a_replay_plays_on_the_content_that_it_was_recorded_with(void **state) {
    rp_world *world = *state, *player = sibling_of(world);
    arm(world, SWORD);
    rp_spawn(world, Knight);
    assert_ok(rp_record_begin(world, "game.replay", NULL));
    step_times(world, 3);
    assert_int_equal(rp_data_load(world, Armoury, "arms.json"), RP_NOT_ALLOWED);
    assert_int_equal(rp_data_unload(world, "arms.json"), RP_NOT_ALLOWED);
    assert_ok(rp_record_end(world));

    arm(player, AXE);
    rp_replay *replay = rp_replay_open(rp_world_game(world), "game.replay", NULL, NULL);
    assert_ok(rp_replay_seek(replay, player, 3));
    assert_int_equal(rp_world_hash(player), rp_world_hash(world));
    assert_armed(player, "sword");
    rp_replay_close(replay);
    rp_world_destroy(player);
}

static void the_strings_of_data_are_not_reclaimed(void **state) {
    arm(*state, SWORD);
    for (int i = 0; i < 20000; i++) {
        char text[32];
        snprintf(text, sizeof text, "garbage %d", i);
        rp_string_intern(*state, text);
    }
    step_times(*state, 2);
    assert_true(rp_world_get_stats(*state).strings < 100);
    assert_armed(*state, "sword");
}

static void a_refused_load_changes_nothing(void **state) {
    rp_world *world = *state, *bare = without_library(world);
    arm(world, SWORD);
    uint64_t hash = rp_world_hash(world);
    put("arms.json", "{\"weapons\": [\n  {\"damag\": 1},\n  {\"damage\": 100}]}");
    assert_int_equal(rp_data_load(world, Armoury, "arms.json"), RP_BAD_INPUT);
    assert_mentions(rp_world_error(world), "arms.json:2:4: ", "did you mean \"damage\"",
                    "arms.json:3:14: ", "out of range");
    assert_int_equal(rp_data_load_bytes(world, "absent"), RP_IO_ERROR);
    put("../outside", "{}");
    assert_int_equal(rp_data_load_bytes(world, "../outside"), RP_INVALID_ARGUMENT);
    assert_int_equal(rp_data_load(world, Pointing, "arms.json"), RP_WRONG_TYPE);
    assert_int_equal(rp_data_load(world, float, "arms.json"), RP_WRONG_TYPE);
    assert_int_equal(rp_data_load_bytes(bare, "arms.json"), RP_NOT_PRESENT);
    assert_int_equal(rp_world_hash(world), hash);
    rp_world_destroy(bare);
}

static long allocations_left;

static void *allocate(void *context UNUSED, size_t size_bytes, size_t alignment) {
    return allocations_left-- == 0
               ? NULL
               : aligned_alloc(alignment, (size_bytes + alignment - 1) / alignment * alignment);
}

static void release(void *context UNUSED, void *memory, size_t size_bytes UNUSED) {
    free(memory);
}

static void a_load_that_runs_out_of_memory_changes_nothing(void **state) {
    rp_world_options options = {.assets = library, .allocator = {allocate, release, NULL}};
    char json[3000];
    // So many strings that the world's table must grow halfway through them.
    size_t size = (size_t)sprintf(json, "{\"weapons\": [{\"name\": \"axe\"}], \"smiths\": [");
    for (int i = 0; i < 100; i++)
        size += (size_t)sprintf(json + size, "\"smith %d\"%s", i, i < 99 ? "," : "]}");
    for (long number = 0, failed = true; failed; number++) {
        allocations_left = -1;
        rp_world *world = rp_world_create(rp_world_game(*state), &options, NULL);
        arm(world, SWORD);
        uint64_t hash = rp_world_hash(world);
        rp_snapshot *snapshot = rp_world_snapshot(world);
        put("arms.json", json);
        allocations_left = number;
        rp_status status = rp_data_load(world, Armoury, "arms.json");
        failed = allocations_left < 0;
        allocations_left = -1;
        assert_armed(world, status ? "sword" : "axe");
        assert_int_equal(rp_world_hash(world) == hash, status != RP_OK);
        rp_snapshot_release(snapshot);
        rp_world_destroy(world);
    }
}

static void data_is_never_read_as_another_type(void **state) {
    rp_world *world = *state;
    put("arms.json", "{\"width\": 3}");
    assert_ok(rp_data_load(world, Size, "arms.json"));
    assert_int_equal(rp_data_read(world, Size, "arms.json")->width, 3);
    assert_null(rp_data_read(world, Turned, "arms.json"));
    assert_mentions(rp_world_error(world), "\"arms.json\"", "Turned");
    step_times(world, 1);

    rp_world *fork = rp_world_fork(world);
    rp_spawn(world, Knight);
    rp_spawn(fork, Scout);
    assert_int_equal(rp_world_step(world), RP_FAULT);
    assert_int_equal(rp_world_step(fork), RP_FAULT);
    assert_mentions(rp_world_error(fork), "\"arms.json\"", "Armoury");
    rp_world_destroy(fork);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(hooks_and_systems_read_what_the_setup_loaded),
        PROJECT_TEST(a_refresh_runs_the_loader_of_the_game),
        PROJECT_TEST(data_is_identified_by_its_content),
        PROJECT_TEST(snapshots_forks_and_saves_carry_the_content),
        PROJECT_TEST(a_replay_plays_on_the_content_that_it_was_recorded_with),
        PROJECT_TEST(the_strings_of_data_are_not_reclaimed),
        PROJECT_TEST(a_refused_load_changes_nothing),
        PROJECT_TEST(a_load_that_runs_out_of_memory_changes_nothing),
        PROJECT_TEST(data_is_never_read_as_another_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
