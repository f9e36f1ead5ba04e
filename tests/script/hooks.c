// When a script's hooks and rules run, and what they get.
#include "scripts.h"

#define EVERY_HOOK                                                                                 \
    "for hook in ('awake start on_enable on_disable on_destroy resume'):gmatch('%S+') do\n"        \
    "  H[hook] = function(self, actor) assert(actor.name == 'it' and self) N(hook) end\n"          \
    "end\n"                                                                                        \
    "for hook in ('fixed_update update late_update'):gmatch('%S+') do\n"                           \
    "  H[hook] = function(_, _, dt) N(hook .. (':%.4f'):format(dt)) end\n"                         \
    "end\n"                                                                                        \
    "function H:on_changed(_, path) N('on_changed:' .. path) end\n"                                \
    "function H:on_message(_, ping, name) N('on_message:' .. name .. ':' .. ping.value) end\n"     \
    "function H:suspend(none) assert(self and not none) N('suspend') end\n"                        \
    "function H:deinit(none) assert(self and not none) N('deinit') end\n"

// Gives the notes of one instance's whole life, with a word between its stages.
static const char *life_of(rp_world *world, const char *name, const void *value, size_t size) {
    const rp_component *type = rp_game_find_component(rp_world_game(world), name);
    rp_actor actor = named(world, rp_spawn_empty(world), "it");
    assert_done(world, rp_component_put(world, actor, type, value, size));
    note("|");
    assert_done(world, rp_send(world, actor, Ping, (Ping){4}));
    assert_done(world, rp_world_step_by(world, RP_TIME_PER_SECOND / 30));
    assert_done(world, rp_set_active(world, actor, false));
    assert_done(world, rp_world_step(world));
    assert_done(world, rp_set_active(world, actor, true));
    assert_done(world, rp_world_suspend(world));
    assert_done(world, rp_world_resume(world));
    note("|");
    if (type->can_disable) {
        assert_done(world, rp_publish(world, Ping, (Ping){5}));
        assert_done(world, rp_set_field_by_name(world, actor, name, "value", RP_TYPE(int64_t),
                                                &(int64_t){1}, sizeof(int64_t)));
        assert_done(world, rp_component_set_enabled(world, actor, type, false));
        assert_done(world, rp_world_step(world));
    }
    assert_done(world, rp_despawn(world, actor));
    return take_notes();
}

#define EARLY_LIFE                                                                                 \
    "resume awake | start on_enable on_message:ping:4 fixed_update:0.0167 fixed_update:0.0167 "    \
    "update:0.0333 late_update:0.0333 on_disable on_enable suspend resume | "

static void every_hook_runs_when_that_of_a_c_component_does(void **state) {
    rp_world *world =
        scripted(state, "local N, H = note, Component { name = 'lua', can_disable = "
                        "true, subscribes = { 'ping' }, fields = { value = 0 } }\n" EVERY_HOOK);
    const char *life = EARLY_LIFE "on_changed:value on_disable on_message:ping:5 on_destroy deinit";
    assert_string_equal(life_of(world, "twin", &(int64_t){0}, sizeof(int64_t)), life);
    assert_string_equal(life_of(world, "lua", &(int64_t){0}, sizeof(int64_t)), life);
}

static rp_game *game_with_door(const char *script, const char *door) {
    return try_game(script, &(rp_script_file){"scripts/door.lua", door, 0}, NULL, NULL);
}

static rp_actor attach(rp_world *world, const char *path) {
    rp_actor actor = rp_spawn_empty(world);
    rp_put(world, actor, rp_script, (rp_script){{rp_string_intern(world, path)}});
    return actor;
}

static void the_script_component_runs_every_hook_that_its_file_returns(void **state) {
    rp_world *world = begin(
        state, game_with_door("", "local N, H = require('helpers')[3], {}\n" EVERY_HOOK "return H"),
        (rp_world_options){0});
    rp_script script = {{rp_string_intern(world, "scripts/door.lua")}};
    assert_string_equal(life_of(world, "script", &script, sizeof script),
                        EARLY_LIFE "on_disable on_destroy deinit");
}

static void setting_the_source_sends_later_hooks_to_the_new_file(void **state) {
    rp_world *world =
        begin(state,
              game_with_door("return { start = function() note 'start' end,\n"
                             "  update = function() note 'second' end }",
                             "return { update = function(self) Subsystems.test.note 'first'\n"
                             "  self.source = 'scripts/game.lua' end }"),
              (rp_world_options){0});
    attach(world, "scripts/door.lua");
    attach(world, "");
    step_times(world, 2);
    assert_notes("first second");
}

static void a_missing_file_or_a_misspelt_hook_of_a_script_component_is_a_fault(void **state) {
    static const char *const cases[][3] = {
        {"scripts/dor.lua", "return {}", "did you mean \"scripts/door.lua\""},
        {"scripts/door.lua", "", "returns no table"},
        {"scripts/door.lua", "return {\nudpate = function() end }", "door.lua:2: "},
        {"scripts/door.lua", "return { on_message = { pong = print } }", "pong"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++, end_world(state)) {
        rp_world *world = begin(state, game_with_door("", cases[i][1]), (rp_world_options){0});
        attach(world, cases[i][0]);
        assert_fault(world, "script.awake", cases[i][2]);
    }
}

static void so_is_one_that_a_reload_brings(void **state) {
    static const char *const cases[][2] = {{"return { udpate = function() end }", "\"update\"?"},
                                           {"return { update = 1 }", "needs a function"},
                                           {"return 1", "returns no table"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++, end_world(state)) {
        rp_world *world = begin(state, game_with_door("", "return {}"), (rp_world_options){0});
        attach(world, "scripts/door.lua");
        rp_game *game = game_with_door("", cases[i][0]);
        assert_done(world, rp_world_reload(&world, game, NULL));
        rp_game_destroy(game);
        *state = world;
        assert_fault(world, "scripts/door.lua", cases[i][1]);
    }
}

static void a_c_actor_type_can_list_the_script_component(void **state) {
    static const rp_component *const components[] = {RP_COMPONENT_OF(rp_script), NULL};
    static const rp_actor_type door = {.name = "door", .components = components};
    const rp_game_options options = {.actor_types = (const rp_actor_type *[]){&door, NULL}};
    rp_actor actor;
    rp_world *world = begin(
        state, rp_script_game_create(&options, (rp_script_file[]){{"a.lua", "", 0}, {0}}, NULL),
        (rp_world_options){0});
    assert_done(world, rp_actor_spawn(world, &door, &actor));
    end_world(state);
    world = begin(state, rp_game_create(&options, NULL), (rp_world_options){0});
    assert_int_equal(rp_actor_spawn(world, &door, &actor), RP_NOT_PRESENT);
    assert_mentions(rp_world_error(world), "the game has no scripts");
}

static void a_failed_awake_gives_its_reason_and_gets_only_deinit(void **state) {
    rp_world *world = scripted(
        state,
        "Component { name = 'c', awake = function() return false, 'no room' end,\n"
        "  on_destroy = function() note 'destroy' end, deinit = function() note 'deinit' end }");
    rp_actor actor = rp_spawn_empty(world);
    assert_int_equal(rp_add_by_name(world, actor, "c"), RP_USER_ERROR);
    assert_mentions(rp_world_error(world), "c.awake", "no room");
    assert_notes("deinit");
    step_times(world, 1);
}

static void suspend_and_deinit_can_change_only_their_own_value(void **state) {
    rp_world *world = scripted(
        state, "local function try(self)\n"
               "  self.note = 'asleep'\n"
               "  fails(function() Resources.purse.gold = 1 end, 'only its own')\n"
               "  fails(function() Actors.spawn() end, 'only its own')\n"
               "  fails(function() Subsystems.lazy.share(1, 1) end, 'lazy')\n"
               "  note(self.note, Resources.purse.gold)\n"
               "end\n"
               "Component { name = 'c', fields = { note = Field.string { unhashed = true } },\n"
               "  suspend = try, deinit = try }");
    rp_actor actor = spawn_with(world, "c");
    assert_done(world, rp_world_suspend(world));
    assert_done(world, rp_despawn(world, actor));
    assert_string_equal(logged(), "");
    assert_notes("asleep:0 asleep:0");
}

static void on_message_can_be_a_table_by_name(void **state) {
    play(state,
         "Message { name = 'hit', fields = { by = Field.actor } } Message { name = 'other' }\n"
         "Component { name = 'c', on_message = {\n"
         "  hit = function(_, _, hit) note(hit.by.name) end,\n"
         "  ping = function(_, _, ping, name) note(name, ping.value) end } }\n"
         "ticks(function(me)\n"
         "  local to = Actors.spawn(nil, { c = {} })\n"
         "  Messages.send(to, 'other') Messages.send(to, 'hit', { by = me })\n"
         "  Messages.send(to, 'ping', { value = 2 })\n"
         "end)");
    assert_notes("director ping:2");
}

static void a_subsystem_starts_ticks_and_hears_the_bus(void **state) {
    rp_world *world =
        scripted(state, "Subsystem { name = 'u', subscribes = { 'ping' },\n"
                        "  start = function(...) note('start', ...) end,\n"
                        "  fixed_update = function(dt) note('fixed', dt) end,\n"
                        "  update = function(dt) note('update', dt) end,\n"
                        "  on_message = function(ping, name) note(name, ping.value) end }\n"
                        "Game { tick_rate = 4 }");
    assert_done(world, rp_publish(world, Ping, (Ping){3}));
    step_times(world, 1);
    assert_notes("start ping:3 fixed:0.25 update:0.25");
}

static rp_status note_setup(rp_world *world UNUSED) {
    note("c");
    return RP_OK;
}

static void note_report(rp_world *world) {
    note_setup(world);
}

static void note_bot(rp_world *world, uint32_t player UNUSED) {
    note_setup(world);
}

static bool is_first_tick(rp_world *world) {
    return rp_world_tick(world)->number == 1;
}

static void the_rules_of_c_run_before_those_of_a_script(void **state) {
    static const rp_rules rules = {.load_data = note_setup,
                                   .setup = note_setup,
                                   .report = note_report,
                                   .bot = note_bot,
                                   .finished = is_first_tick,
                                   .tick_rate = 30};
    rp_world *world = begin(
        state,
        try_game(
            "Game { load_data = function() note 'data' end, setup = function() note 'setup' end,\n"
            "  report = function() note 'report' end, bot = function(p) note('bot', p) end,\n"
            "  finished = function() return Tick.number == 3 end, players = 2 }",
            NULL, &rules, NULL),
        (rp_world_options){0});
    const rp_rules *both = rp_game_rules(rp_world_game(world));
    assert_done(world, rp_world_run_bots(world));
    both->report(world);
    assert_notes("c data c setup c bot:0 c bot:1 c report");
    for (int tick = 0; tick < 5; tick++, step_times(world, 1))
        assert_int_equal(both->finished(world), tick == 1 || tick == 3);

    rp_error error;
    assert_null(try_game("Game { tick_rate = 60 }", NULL, &rules, &error));
    assert_mentions(error.message, "game.lua:1: ", "60 in Lua, and of 30 in C");
}

static void setup_and_load_data_fail_with_their_reason_and_raise_no_fault(void **state) {
    rp_game *game = game_of("Game { setup = function() return false, 'no level' end,\n"
                            "  load_data = function() error 'no map' end }");
    rp_world *world = world_of(state, game, (rp_world_options){0});
    rp_game_destroy(game);
    assert_int_equal(rp_world_setup(world), RP_USER_ERROR);
    assert_mentions(rp_world_error(world), "no level");
    assert_int_equal(rp_data_refresh(world), RP_USER_ERROR);
    assert_mentions(rp_world_error(world), "scripts/game.lua:2: no map");
    step_times(world, 1);
}

static void a_bot_and_a_report_cannot_change_the_world(void **state) {
    rp_world *world = scripted(
        state,
        "local function meddle()\n"
        "  local knight = Actors.of_type('knight')[1]\n"
        "  for _, change in ipairs {\n"
        "    function() knight.health.hp = 1 end, function() knight.name = 'x' end,\n"
        "    function() Resources.purse.gold = 1 end, function() Actors.despawn(knight) end,\n"
        "    function() Messages.publish 'ping' end, function() World.set_paused(true) end,\n"
        "  } do fails(change, 'can only read the world') end\n"
        "  fails(function() Subsystems.lazy.share(1, 1) end, 'lazy')\n"
        "  note(knight.health.hp, (Subsystems.test.share(4, 2)))\n"
        "end\n"
        "Game { setup = function() Actors.spawn 'knight' end, bot = meddle, report = meddle }");
    uint64_t hash = rp_world_hash(world);
    assert_done(world, rp_world_run_bots(world));
    rp_game_rules(rp_world_game(world))->report(world);
    assert_string_equal(logged(), "");
    assert_notes("30:2 30:2");
    assert_int_equal(rp_world_hash(world), hash);
}

int test_hooks(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(every_hook_runs_when_that_of_a_c_component_does),
        BARE_TEST(the_script_component_runs_every_hook_that_its_file_returns),
        BARE_TEST(setting_the_source_sends_later_hooks_to_the_new_file),
        BARE_TEST(a_missing_file_or_a_misspelt_hook_of_a_script_component_is_a_fault),
        BARE_TEST(so_is_one_that_a_reload_brings),
        BARE_TEST(a_c_actor_type_can_list_the_script_component),
        BARE_TEST(a_failed_awake_gives_its_reason_and_gets_only_deinit),
        BARE_TEST(suspend_and_deinit_can_change_only_their_own_value),
        BARE_TEST(on_message_can_be_a_table_by_name),
        BARE_TEST(a_subsystem_starts_ticks_and_hears_the_bus),
        BARE_TEST(the_rules_of_c_run_before_those_of_a_script),
        BARE_TEST(setup_and_load_data_fail_with_their_reason_and_raise_no_fault),
        BARE_TEST(a_bot_and_a_report_cannot_change_the_world)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
