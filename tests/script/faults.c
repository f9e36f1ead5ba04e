// What comes of errors, rejections, endless loops, runaway memory and odd arguments.
#include "scripts.h"

static const rp_world_options disabling = {.fault_policy = RP_FAULT_DISABLES};

// Each of these runs the function `f`, in every tick or once.
static const char *const callers[][2] = {
    {"c.update", "Component { name = 'c', update = f }\n"
                 "Game { setup = function() Actors.spawn(nil, { c = {} }) end,"},
    {"c.on_changed", "Component { name = 'c', fields = { n = 0 }, on_changed = f,\n"
                     "  update = function(_, me) Actors.set(me, 'c', { n = Tick.number }) end }\n"
                     "Game { setup = function() Actors.spawn(nil, { c = {} }) end,"},
    {"system s", "System { name = 's', row = f }\n"
                 "Game { update = { 's' }, setup = function() Actors.spawn() end,"},
    {"system s", "System { name = 's', run = f } Game { update = { 's' },"},
    {"u.update", "Subsystem { name = 'u', update = f } Game {"},
    {"d.run",
     "Command { name = 'd', run = f } Game { setup = function() Players.issue(0, 'd') end,"}};

enum { CALLER_COUNT = sizeof callers / sizeof *callers };

static rp_world *world_calling(void **state, size_t caller, const char *body,
                               rp_world_options options) {
    char script[1024];
    (void)snprintf(script, sizeof script,
                   "local function g()\n%s end\nlocal function f() g() end\n"
                   "%s instruction_budget = 300000, memory_limit_mb = 1 }",
                   body, callers[caller][1]);
    end_world(state);
    return begin(state, game_of(script), options);
}

static void an_error_stops_the_run_with_its_line_and_callers(void **state) {
    for (size_t i = 0; i < CALLER_COUNT; i++) {
        rp_world *world = world_calling(state, i, "error 'why'", (rp_world_options){0});
        assert_fault(world, "tick 1: ", callers[i][0],
                     "scripts/game.lua:2: why\n  called from scripts/game.lua:3");
        assert_fault(world, "why");
    }
}

static void an_endless_loop_disables_only_its_own_code_if_that_is_the_policy(void **state) {
    for (size_t i = 0; i < CALLER_COUNT; i++) {
        rp_world *world = world_calling(
            state, i, "while true do pcall(function() while true do end end) end", disabling);
        step_times(world, 3);
        assert_int_equal(rp_world_get_stats(world).faults, 1);
        assert_mentions(logged(), callers[i][0], "game.lua:2: ", "budget of 300000");
    }
}

static void runaway_memory_stops_the_run_whatever_the_policy(void **state) {
    for (size_t i = 0; i < CALLER_COUNT; i++) {
        rp_world *world = world_calling(state, i,
                                        "local t = {} for i = 1, 999 do pcall(function()\n"
                                        "  t[i] = ('x'):rep(256):rep(256) end) end",
                                        disabling);
        assert_fault(world, callers[i][0], "game.lua:3: out of memory");
        assert_fault(world, "out of memory");
    }
}

static void so_does_a_verb_that_runs_out_of_memory(void **state) {
    assert_int_equal(
        rp_world_step(world_calling(state, 0, "pcall(Subsystems.test.starve)", disabling)),
        RP_FAULT);
}

static void an_error_in_a_bot_stops_the_run_whatever_the_policy(void **state) {
    rp_world *world = begin(state, game_of("Game { bot = function() error 'why' end }"), disabling);
    rp_world_run_bots(world);
    assert_fault(world, "scripts/game.lua:1: why");
}

static void a_system_runs_no_more_rows_after_a_fault(void **state) {
    rp_world *world =
        begin(state,
              game_of("System { name = 's', writes = { 'purse' }, row = function()\n"
                      "  Resources.purse.gold = Resources.purse.gold + 1 while true do end\n"
                      "end }\n"
                      "Game { update = { 's' }, instruction_budget = 1000 }"),
              disabling);
    assert_done(world, rp_actor_spawn_many(world, NULL, 200, NULL));
    step_times(world, 2);
    assert_int_equal(rp_read_resource(world, Purse)->gold, 1);
}

static void an_error_in_a_nested_hook_is_the_fault_of_that_hook_alone(void **state) {
    direct(begin(state,
                 game_of("Component { name = 'c', fields = { n = 0 }, on_changed = function() "
                         "error 'inner' end }\n"
                         "ticks(function(me) Actors.add(me, 'c') end,\n"
                         "      function(me) me.c.n = 1 note(me.c.n) end,\n"
                         "      function(me) me.c.n = 2 note(me.c.n) end)"),
                 disabling));
    assert_notes("1 2");
    assert_mentions(logged(), "c.on_changed", "game.lua:1: inner");
    assert_int_equal(rp_world_get_stats(*state).faults, 1);
}

static void a_chain_of_on_changed_has_an_end(void **state) {
    rp_world *world = scripted(
        state,
        "Component { name = 'c', fields = { n = 0, next = Field.actor },\n"
        "  on_changed = function(self) self.next.c.n = 1 end }\n"
        "Game { setup = function()\n"
        "  local last for _ = 1, 99 do last = Actors.spawn(nil, { c = { next = last } }) end\n"
        "  Subsystems.test.note(last.id)\n"
        "end }");
    rp_set_field_by_name(world, rp_find(world, take_notes()), "c", "n", RP_TYPE(int64_t),
                         &(int64_t){1}, sizeof(int64_t));
    assert_fault(world, "c.on_changed", "game.lua:2: ", "limit");
}

// Gives the state after a tick with this command, or with none. Faults are cleared from it.
static uint64_t hash_after(void **state, const char *arguments, rp_status wanted) {
    end_world(state);
    rp_world *world = begin(
        state,
        game_of(
            "Swarm { name = 'sparks', capacity = 4, fields = { n = 0 } } Cue { name = 'bang' }\n"
            "Component { name = 'c', fields = { n = 0, roll = 0, text = '' },\n"
            "  on_changed = function(self) self.roll = math.random(1 << 40) end,\n"
            "  update = function(self, me) Actors.set(me, 'c', { n = self.n + 1 })\n"
            "  Actors.spawn() end }\n"
            "Command { name = 'd', fields = { ending = '' }, run = function(arguments)\n"
            "  local it = Actors.of_type('knight')[1]\n"
            "  it.c.n = math.random(5, 9)\n"
            "  it.c.text = 'new' it.health.hp = 1 it.position = { y = 1 }\n"
            "  it.name = 'x' Actors.add_tag(it, 'y')\n"
            "  Resources.purse.gold = 5 Swarms.spawn 'sparks'\n"
            "  Actors.possess(it, Actors.spawn('knight', { c = {} })) Actors.remove(it, 'health')\n"
            "  Messages.publish('ping', {}, { after_ticks = 5 }) Cues.emit 'bang'\n"
            "  Subsystems.lazy.share(1, 1)\n"
            "  if arguments.ending == 'error' then error 'oops' end\n"
            "  if arguments.ending == 'loop' then while true do end end\n"
            "  return arguments.ending == '', 'no'\n"
            "end }\n"
            "Game { instruction_budget = 9999,\n"
            "  setup = function() Actors.spawn('knight', { c = {} }) end }"),
        disabling);
    if (arguments)
        assert_done(world, rp_issue_json(world, 0, "d", arguments));
    step_times(world, 1);
    if (arguments)
        assert_int_equal(rp_world_result(world, 0)->status, wanted);
    assert_done(world, rp_world_reload(&world, rp_world_game(world), NULL));
    return rp_world_hash(*state = world);
}

static void a_rejected_or_faulted_command_leaves_no_trace(void **state) {
    uint64_t untouched = hash_after(state, NULL, RP_OK);
    assert_int_equal(hash_after(state, "{\"ending\": \"reject\"}", RP_REJECTED), untouched);
    assert_int_equal(hash_after(state, "{\"ending\": \"error\"}", RP_FAULT), untouched);
    assert_int_equal(hash_after(state, "{\"ending\": \"loop\"}", RP_FAULT), untouched);
    assert_int_not_equal(hash_after(state, "{}", RP_OK), untouched);
}

static void the_table_functions_still_name_themselves_and_the_line(void **state) {
    play(state,
         "ticks(function(me) Actors.add(me, 'sample') end, function(me)\n"
         "  fails(function() table.insert(nil, 1) end, \"'insert'\")\n"
         "  fails(function() table.remove({}, 5) end, \"'remove'\")\n"
         "  fails(function() table.insert(me.sample.friends, 5, me) end, 'sample.friends', '[5]')\n"
         "  fails(function() table.remove(me.sample.friends, 5) end, 'sample.friends', '[5]')\n"
         "  fails(function() table.insert(me.sample.slots, 1) end, 'sample.slots', 'array')\n"
         "end)");
}

// Calls every function with pairs of odd values, after arguments that get it that far.
static const char odd_calls[] =
    "Swarm { name = 'sparks', capacity = 4, position = 'at', fields = { at = vec2() } }\n"
    "Cue { name = 'bang' } Input { name = 'pad', fields = { x = 0 } } Command { name = 'd',\n"
    "  run = function() end }\n"
    "local live, dead\n"
    "local function get(a, b) return a[b] end\n"
    "local function set(a, b, c) a[b] = c end\n"
    "local function try()\n"
    "  local ring = {} ring.bag = ring ring[1] = ring\n"
    "  local s = live.sample\n"
    "  local odd = table.pack(nil, false, -1, 0 / 0, math.maxinteger, '', 'sample', ring, get,\n"
    "    dead, s.bag, vec2())\n"
    "  local function call(f, ...)\n"
    "    local arguments = table.pack(...)\n"
    "    pcall(f, ...)\n"
    "    for i = 1, odd.n do\n"
    "      arguments[arguments.n + 1] = odd[i]\n"
    "      arguments[arguments.n + 2] = odd[(i * 5 + arguments.n) % odd.n + 1]\n"
    "      local ok, why = pcall(f, table.unpack(arguments, 1, arguments.n + 2))\n"
    "      assert(ok or why:find '^scripts/game.lua:%d+: .' or why:find '^bad argument', why)\n"
    "    end\n"
    "  end\n"
    "  local function each(library, ...) for _, f in pairs(library) do call(f, ...) end end\n"
    "  for _, library in ipairs { Actors, Messages, Cues, Players, Scenes, Assets, World, Random, "
    "Spatial, Swarms,\n"
    "      { copy, vec3, quat_from_euler, quat_from_axis_angle, Subsystems.test.share } } do\n"
    "    each(library)\n"
    "  end\n"
    "  each(Actors, Actors.named('victim')[1])\n"
    "  for _, f in ipairs { Actors.put, Actors.set, Actors.set_enabled } do\n"
    "    call(f, live, 'sample')\n"
    "  end\n"
    "  each(Messages, live, 'ping')\n"
    "  each(Cues, 'bang') each(Players, 0) each(Random, 1, 1) each(Swarms, 'sparks')\n"
    "  each(Swarms, 'sparks', 0)\n"
    "  each(Spatial, {}) each(Spatial, {}, 1) each(Spatial, {}, {})\n"
    "  for _, name in ipairs { 'cross', 'distance', 'dot', 'lerp', 'slerp', 'with', 'to_euler' } "
    "do\n"
    "    call(vec2()[name]) call(vec2()[name], quat())\n"
    "  end\n"
    "  for _, it in ipairs { live, s, s.bag, s.slots, vec2(), Tick, Resources, Subsystems } do\n"
    "    call(get, it) call(set, it)\n"
    "  end\n"
    "  for _, key in ipairs { 'v3', 'mood', 'hand', 'bag', 'slots', 'spare', 'fix' } do\n"
    "    call(set, s, key) end\n"
    "  for _, key in ipairs { 'rotation_euler', 'scene', 'layer' } do call(set, live, key) end\n"
    "  call(table.insert, s.friends) call(table.remove, s.friends) call((pairs(s)), s) "
    "call((pairs(s)))\n"
    "end\n"
    "System { name = 's', writes = { 'sample', 'sparks', 'transform' }, spatial = true,\n"
    "  always = true, run = try }\n"
    "Subsystem { name = 'u', always = true, fixed_update = try }\n"
    "Game { update = { 's' }, bot = try, setup = function()\n"
    "  live, dead = Actors.spawn(nil, { sample = {} }), Actors.spawn() Actors.despawn(dead)\n"
    "  Actors.spawn(nil, { name = 'victim' }) Swarms.spawn 'sparks'\n"
    "end }";

static void odd_arguments_give_errors_with_a_line_and_nothing_worse(void **state) {
    rp_world *world = scripted(state, odd_calls);
    assert_done(world, rp_world_run_bots(world));
    assert_done(world, rp_world_step(world));
}

int test_faults(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(an_error_stops_the_run_with_its_line_and_callers),
        BARE_TEST(an_endless_loop_disables_only_its_own_code_if_that_is_the_policy),
        BARE_TEST(runaway_memory_stops_the_run_whatever_the_policy),
        BARE_TEST(so_does_a_verb_that_runs_out_of_memory),
        BARE_TEST(an_error_in_a_bot_stops_the_run_whatever_the_policy),
        BARE_TEST(a_system_runs_no_more_rows_after_a_fault),
        BARE_TEST(an_error_in_a_nested_hook_is_the_fault_of_that_hook_alone),
        BARE_TEST(a_chain_of_on_changed_has_an_end),
        BARE_TEST(a_rejected_or_faulted_command_leaves_no_trace),
        BARE_TEST(the_table_functions_still_name_themselves_and_the_line),
        BARE_TEST(odd_arguments_give_errors_with_a_line_and_nothing_worse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
