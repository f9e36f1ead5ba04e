// Types of scripts in scenes, saves, replays, forks and reloads.
#include "scripts.h"

static const char chests[] =
    "Resource { name = 'tally', fields = { n = 0 } } Input { name = 'pad', fields = { x = 0 } }\n"
    "Message { name = 'bell', fields = { text = '' } }\n"
    "Swarm { name = 'dust', capacity = 99, fields = { n = 0 } }\n"
    "Component { name = 'chest', state = { roll = 0 }, fields = {\n"
    "    gold = Field.int64 { default = 1, range = { 0, 99 } }, key = Field.actor,\n"
    "    label = 'chest',\n"
    "    lock = Field.enum { cases = { 'none', 'brass' } },\n"
    "    items = Field.list { capacity = 2, of = Field.struct { fields = { name = '' } } } },\n"
    "  awake = function() note 'awake' end,\n"
    "  on_message = function(self, _, bell) self.label = bell.text end,\n"
    "  update = function(self, actor)\n"
    "    self.state.roll = self.state.roll ~ math.random(1 << 50)\n"
    "    Resources.tally.n = Resources.tally.n + Players.input(0).x\n"
    "    Messages.send(actor, 'bell', { text = 'rung ' .. Tick.number }, { after_ticks = 2 })\n"
    "    Swarms.spawn('dust', { n = math.random(9) })\n"
    "  end }\n"
    "ActorType { name = 'hoard', components = { 'chest' }, defaults = { chest = { gold = 50 } } }\n"
    "Command { name = 'rob', fields = { who = Field.actor }, required = { who = 'chest' },\n"
    "  run = function(arguments) arguments.who.chest.gold = math.random(99) end }\n"
    "Game { bot = function()\n"
    "  Players.give_input(0, { x = math.random(9) }) Players.issue(0, 'rob', { who = Actors.find "
    "'a' })\n"
    "end }";

static rp_status load_text(rp_world *world, const char *scene) {
    return rp_scene_load_text(world, scene, strlen(scene), NULL);
}

static rp_world *world_of_chests(void **state) {
    rp_world *world = scripted(state, chests);
    assert_done(
        world,
        load_text(world,
                  "{\"resources\": {\"tally\": {\"n\": 4}}, \"actors\": ["
                  "{\"id\": \"a\", \"type\": \"hoard\"},"
                  "{\"id\": \"b\", \"parent\": \"a\", \"components\": {\"chest\": {\"key\": \"a\","
                  " \"lock\": \"brass\", \"items\": [{\"name\": \"rope\"}]}}}]}"));
    assert_notes("awake awake");
    return world;
}

static uint64_t run_on(rp_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_done(world, rp_world_run_bots(world));
        assert_done(world, rp_world_step(world));
    }
    return rp_world_hash(world);
}

static void a_scene_authors_the_fields_of_a_script_and_is_checked_against_them(void **state) {
    rp_world *world = world_of_chests(state), *again = fresh_world(world);
    assert_int_equal(integer_of(world, rp_find(world, "a"), "chest", "gold"), 50);
    char *text;
    size_t size;
    assert_done(world, rp_scene_save_text(world, &text, &size));
    assert_mentions(text, "\"brass\"", "\"rope\"");
    assert_done(again, load_text(again, text));
    assert_int_equal(rp_world_hash(again), rp_world_hash(world));
    rp_release(rp_world_allocator(world), text, size + 1);
    rp_world_destroy(again);

    assert_int_not_equal(load_text(world, "{\"actors\": [{\"components\": {\"chest\":"
                                          " {\"gold\": 100, \"lokc\": 1, \"state\": {}}}}]}"),
                         RP_OK);
    assert_mentions(rp_world_error(world), "99", "did you mean \"lock\"", "state");
}

static void a_run_goes_on_alike_after_a_restore_a_fork_a_save_and_a_reload(void **state) {
    rp_world *world = world_of_chests(state);
    run_on(world, 3);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    rp_world *others[] = {rp_world_fork(world), fresh_world(world), fresh_world(world),
                          rp_world_fork(world)};
    assert_done(others[1], rp_world_restore(others[1], snapshot));
    void *bytes;
    size_t size;
    assert_done(world, rp_world_save_bytes(world, &bytes, &size));
    assert_done(others[2], rp_world_load_bytes(others[2], bytes, size, NULL));
    rp_release(rp_world_allocator(world), bytes, size);
    rp_game *game = game_of(chests);
    assert_done(others[3], rp_world_reload(&others[3], game, NULL));
    rp_game_destroy(game);

    uint64_t hash = run_on(world, 4);
    assert_done(world, rp_world_restore(world, snapshot));
    assert_int_equal(run_on(world, 4), hash);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(run_on(others[i], 4), hash);
        rp_world_destroy(others[i]);
    }
    rp_snapshot_release(snapshot);
    assert_notes("");
}

static void a_replay_of_a_scripted_bot_plays_and_seeks(void **state) {
    rp_world *world = world_of_chests(state), *player = fresh_world(world);
    folder root = make_folder();
    char path[100];
    (void)snprintf(path, sizeof path, "%s/run", root.path);
    assert_done(world, rp_record_begin(world, path, &(rp_record_options){.keyframe_ticks = 4}));
    uint64_t hash = run_on(world, 7);
    assert_done(world, rp_record_end(world));
    rp_replay *replay = rp_replay_open(rp_world_game(world), path, NULL, NULL);
    remove_folder(&root);
    assert_done(player, rp_replay_seek(replay, player, 3));
    assert_done(player, rp_replay_seek(replay, player, 7));
    assert_int_equal(rp_world_hash(player), hash);
    assert_string_equal(logged(), "");
    rp_replay_close(replay);
    rp_world_destroy(player);
}

static void a_part_carries_its_state_and_references_to_another_world(void **state) {
    rp_world *world = world_of_chests(state), *other = fresh_world(world);
    run_on(world, 2);
    void *bytes;
    size_t size;
    rp_actor root, key, a = rp_find(world, "a");
    assert_done(world, rp_part_save_bytes(world, &(rp_part){.root = a}, &bytes, &size));
    rp_spawn_empty(other);
    assert_done(other, rp_part_load_bytes(other, bytes, size, NULL, &root));
    rp_release(rp_world_allocator(world), bytes, size);
    assert_int_equal(integer_of(other, root, "chest", "state.roll"),
                     integer_of(world, a, "chest", "state.roll"));
    assert_done(other, rp_get_field_by_name(other, rp_find(other, "b"), "chest", "key",
                                            RP_TYPE(rp_actor), &key, sizeof key));
    assert_same_actor(key, root);
    run_on(other, 2);
    rp_world_destroy(other);
}

static rp_status reload(void **state, const char *script) {
    rp_game *game = game_of(script);
    rp_world *world = *state;
    rp_status status = rp_world_reload(&world, game, NULL);
    rp_game_destroy(game);
    *state = world;
    return status;
}

static void a_reload_keeps_state_runs_the_new_code_and_clears_faults(void **state) {
    rp_world *world = scripted(state, "Component { name = 'c', fields = { n = 0 },\n"
                                      "  update = function(self) self.n = 5 error 'bug' end }");
    spawn_with(world, "c");
    assert_fault(world, "bug");
    assert_ok(reload(state, "Component { name = 'd', was = 'c',\n"
                            "  fields = { count = Field.int8 { was = 'n' }, more = 'new' },\n"
                            "  update = function(self) note(self.count, self.more) end }"));
    step_times(*state, 1);
    assert_notes("5:new");
}

static const char first_version[] =
    "Component { name = 'c', state = { heat = 2.5 }, fields = { big = math.maxinteger, on = true,\n"
    "  who = Field.actor, text = 'hi', mode = Field.enum { cases = { 'a', 'b' }, default = 'b' },\n"
    "  list = Field.list { of = 0, capacity = 2, default = { 7 } }, kept = 3,\n"
    "  none = Field.optional { of = 0 }, at = vec2(1, 2) } }\n"
    "Resource { name = 'r', fields = { n = 1 } } Message { name = 'm', fields = { n = 2 } }\n"
    "Swarm { name = 's', capacity = 1, fields = { n = 3 } }\n"
    "Game { setup = function()\n"
    "  local it = Actors.spawn(nil, { name = 'it', c = {} }) it.c.who = it it.c.kept = 4\n"
    "  Swarms.spawn 's' Messages.send(it, 'm', {}, { after_ticks = 1 })\n"
    "end }";

static void migrate_reads_the_old_value_and_fills_in_the_new(void **state) {
    scripted(state, first_version);
    rp_status status = reload(
        state,
        "local function tenfold(self, old) self.tens = old 'n' * 10 end\n"
        "Resource { name = 'r', version = 1, fields = { tens = 0 }, migrate = tenfold }\n"
        "Message { name = 'm', version = 1, fields = { tens = 0 }, migrate = tenfold }\n"
        "Swarm { name = 's', capacity = 1, version = 1, fields = { tens = 0 },\n"
        "  migrate = tenfold }\n"
        "local kept\n"
        "Component { name = 'c', version = 2,\n"
        "  fields = { kept = 0, owner = Field.actor, words = '', new = 'default' },\n"
        "  migrate = function(self, old, version)\n"
        "    same(version, self.kept, old 'big', old 'on', old 'state.heat', old 'at.y',\n"
        "         '0 4 9223372036854775807 true 2.5 2.0')\n"
        "    same(old 'list.count', old 'list.items[0]', old 'list.items[1]', old 'none.value',\n"
        "      old 'gone',\n"
        "         '1 7 nil nil nil')\n"
        "    fails(function() old 'list' end, 'has parts')\n"
        "    fails(function() return Tick.number end, 'no world')\n"
        "    self.owner, self.words, kept = old 'who', old 'text' .. old 'mode', old\n"
        "  end,\n"
        "  on_message = function(self, actor, m)\n"
        "    if kept then fails(function() kept 'big' end, 'only as long') end\n"
        "    note(self.kept, self.owner == actor, self.words, self.new, Resources.r.tens, m.tens,\n"
        "         Swarms.get('s', 0).tens)\n"
        "  end }");
    assert_done(*state, status);
    assert_done(*state, rp_world_step(*state));
    assert_notes("4:true:hib:default:10:20:30");
}

static void a_failed_migrate_names_its_line_and_leaves_the_old_game_running(void **state) {
    static const char *const cases[][2] = {
        {"error 'why'", "game.lua:2: why"},
        {"self.kept = 1.5", "game.lua:1: c.kept needs an integer"},
        {"return false, 'too old'", "too old"}};
    uint64_t hash = rp_world_hash(scripted(state, first_version));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char script[200];
        (void)snprintf(script, sizeof script,
                       "Component { name = 'c', version = 1, fields = { kept = 0 },\n"
                       "  migrate = function(self) %s end }",
                       cases[i][0]);
        assert_int_not_equal(reload(state, script), RP_OK);
        assert_mentions(rp_world_error(*state), "c.migrate", cases[i][1]);
        assert_int_equal(rp_world_hash(*state), hash);
    }
}

int test_archives(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_scene_authors_the_fields_of_a_script_and_is_checked_against_them),
        BARE_TEST(a_run_goes_on_alike_after_a_restore_a_fork_a_save_and_a_reload),
        BARE_TEST(a_replay_of_a_scripted_bot_plays_and_seeks),
        BARE_TEST(a_part_carries_its_state_and_references_to_another_world),
        BARE_TEST(a_reload_keeps_state_runs_the_new_code_and_clears_faults),
        BARE_TEST(migrate_reads_the_old_value_and_fills_in_the_new),
        BARE_TEST(a_failed_migrate_names_its_line_and_leaves_the_old_game_running)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
