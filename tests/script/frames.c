// The `frame` rule and teleports in Lua.
#include "scripts.h"

#include "view/frame.h"

#define DECLARATIONS                                                                               \
    "Resource { name = 'till', fields = { coins = 3 } }\n"                                         \
    "Command { name = 'buy', fields = { item = '' }, run = function(self) note(self.item) end }\n"

static rp_frame *frame_for(const rp_world *world) {
    return rp_frame_create(rp_world_allocator(world));
}

static rp_frame_result run(rp_frame *frame, rp_world *world) {
    return rp_frame_run(frame, world, &(rp_frame_info){.players = 1}, NULL, NULL);
}

static const char *text_of(rp_frame *frame, rp_world *world) {
    rp_screen screen = run(frame, world).screen;
    return screen.count ? screen.items->text : logged();
}

static void a_frame_is_told_of_the_machine_and_asks_for_things(void **state) {
    rp_world *world = scripted(
        state, DECLARATIONS
        "Input { name = 'pad', fields = { push = 0 } }\n"
        "Game { setup = function() Actors.spawn(nil, { name = 'eye' }) end, frame = function(f)\n"
        "  same(f.player, f.players, f.dt, f.time, f.size.x, f.pointer.y, f.ray_origin.z,"
        "    f.ray_direction.x, f.error, '1 1 0.5 2.0 1280.0 7.0 3.0 1.0 gone')\n"
        "  same(f.held 'a', f.pressed 'a', f.input(0), 'true false nil')\n"
        "  f.input(1).push = f.input(1).push + 2 same(Players.input(1).push, '0')\n"
        "  f.text(Resources.till.coins, { position = { 5, 6 }, height = 9, font = 'f.ttf' })\n"
        "  f.text('faded', { color = color(0, 0, 0, 0) })\n"
        "  f.sprite { size = vec2(2, 3), texture = 't.png', atlas_columns = 4, frame = 1 }\n"
        "  fails(function() f.sprite { colour = 1 } end, 'did you mean \"color\"')\n"
        "  fails(function() return f.piointer end, 'did you mean \"pointer\"')\n"
        "  f.set_camera(Actors.find 'e_cs0x0') f.issue('buy', { item = 'hat' })\n"
        "  f.save 'one' f.load 'two' f.quit() end }");
    static const rp_controls controls = {.desk[4].value = 1};
    const rp_frame_info info = {
        1, 1, 0.5f, 2, {1280, 720}, {0, 7}, {0, 0, 3}, {1, 0, 0}, RP_BAD_INPUT, .error = "gone"};
    int64_t push = 40;
    rp_frame *frame = frame_for(world);
    rp_frame_result result = rp_frame_run(frame, world, &info, &controls, &push);
    const rp_screen_item *items = result.screen.items;
    const rp_frame_request *asked = result.requests;
    assert_string_equal(logged(), "");
    assert_true(push == 42 && result.screen.count == 2 && result.request_count == 4);
    assert_true(!strcmp(items[0].text, "3") && !strcmp(items[0].style.font, "f.ttf"));
    assert_true(items[0].style.position.y == 6 && items[0].style.height == 9);
    assert_true(items[1].sprite.size.y == 3 && items[1].sprite.atlas_columns == 4);
    assert_same_actor(result.camera, actor_named(world, "eye"));
    assert_true(asked[1].kind == RP_REQUEST_SAVE && !strcmp(asked[2].text, "two"));
    assert_done(world, rp_command_issue(world, 1, asked->command, asked->arguments,
                                        asked->command->type->size));
    step_times(world, 1);
    assert_notes("hat");
    rp_frame_destroy(frame);
}

static void what_a_frame_lacks_is_nil_and_a_misspelt_name_is_an_error(void **state) {
    rp_world *world =
        scripted(state, "Game { frame = function(f)\n"
                        "  same(f.error, f.session, f.session_error, 'nil nil nil')\n"
                        "  fails(function() return f.sesion end, 'did you mean \"session\"')\n"
                        "  fails(function() f.error = 'mine' end, 'cannot write frame.error')\n"
                        "  f.text 'done' end }");
    rp_frame *frame = frame_for(world);
    assert_string_equal(text_of(frame, world), "done");
    rp_frame_destroy(frame);
}

static void nothing_that_a_frame_does_reaches_a_tick(void **state) {
    rp_world *world = scripted(
        state, DECLARATIONS
        "local shared = { bonus = 0 }\n"
        "Subsystem { name = 'mint', update = function()\n"
        "  Resources.till.coins = math.random(1000) + shared.bonus end }\n"
        "Game { frame = function(f) shared.bonus = shared.bonus + 1\n"
        "  local drawn = math.random(1 << 40) assert(drawn ~= f.state.drawn) f.state.drawn = "
        "drawn\n"
        "  fails(function() Resources.till.coins = 1 end, '`frame` can only read the world')\n"
        "  fails(function() Actors.spawn() end, 'can only read')\n"
        "  fails(function() Players.results() end, 'frame.results')\n"
        "  fails(function() Players.issue(0, 'buy') end, 'frame.issue')\n"
        "  f.issue('buy', { item = 'unheard of' }) f.text(shared.bonus) end }");
    rp_world *twin = rp_world_fork(world);
    rp_frame *frame = frame_for(world);
    for (int i = 0; i < 3; i++) {
        run(frame, world);
        run(frame, world);
        step_times(world, 1);
        step_times(twin, 1);
        assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    }
    assert_string_equal(logged(), "");
    assert_string_equal(text_of(frame, twin), "7");
    rp_world_destroy(twin);
    rp_frame_destroy(frame);
}

static void an_error_in_a_frame_is_logged_once_and_is_no_fault(void **state) {
    static const char *const bodies[][2] = {
        {"error 'oops'", "scripts/game.lua:2: oops"},
        {"while true do end", "budget"},
        {"local s = ('x'):rep(1 << 20) s = s .. s .. s", "memory"}};
    for (size_t i = 0; i < 3; i++) {
        char script[256];
        (void)snprintf(script, sizeof script,
                       "\nlocal function draw() %s end\nGame { memory_limit_mb = 2, "
                       "instruction_budget = 2000000, frame = function(f) f.save 'a' draw() end }",
                       bodies[i][0]);
        end_world(state);
        rp_world *world = scripted(state, script);
        rp_frame *frame = frame_for(world);
        size_t before = strlen(logged());
        assert_int_equal(run(frame, world).request_count, 0);
        assert_mentions(logged() + before, "the frame callback", bodies[i][1], "game.lua:3");
        before = strlen(logged());
        step_times(world, 1);
        run(frame, world);
        assert_string_equal(logged() + before, "");
        rp_frame_destroy(frame);
    }
}

static void a_frames_plain_state_outlasts_a_reload(void **state) {
    rp_world *world =
        scripted(state, "Game { frame = function(f) local s = f.state\n"
                        "s.menu = { 'a', open = true, at = vec2(1, 2), [print] = 1 }\n"
                        "s.own, s.count, s.share, s.call = s, 4, 0.5, print end }");
    rp_frame *frame = rp_frame_create(NULL);
    run(frame, world);
    end_world(state);
    world = scripted(state, "Game { frame = function(f) local s = f.state s.count = s.count + 1\n"
                            "same(s.menu[1], s.menu.open, s.menu.at.y, s.own == s, s.share, s.call,"
                            "'a true 2.0 true 0.5 nil') f.text(s.count) end }");
    assert_string_equal(text_of(frame, world), "5");
    assert_string_equal(text_of(frame, world), "6");
    rp_frame_destroy(frame);
}

static void draw_in_c(rp_frame *frame, rp_world *world UNUSED) {
    rp_frame_text(frame, NULL, "C");
}

static void the_frame_in_c_runs_first(void **state) {
    rp_world *world = begin(state,
                            try_game("Game { frame = function(f) f.text 'Lua' end }", NULL,
                                     &(rp_rules){.frame = draw_in_c}, NULL),
                            (rp_world_options){0});
    rp_frame *frame = frame_for(world);
    rp_screen screen = run(frame, world).screen;
    assert_true(screen.count == 2 && *screen.items[0].text == 'C' && *screen.items[1].text == 'L');
    rp_frame_destroy(frame);
}

static void hooks_and_systems_teleport(void **state) {
    rp_world *world = scripted(
        state, "Swarm { name = 'mote', capacity = 9, fields = { size = 0 } }\n"
               "local function jump(actor, tick) if Tick.number == tick then\n"
               "  Actors.teleport(actor, { tick, 0, 0 }) Swarms.teleport('mote', 0) end end\n"
               "Component { name = 'flea', update = function(self, me) jump(me, 2) end }\n"
               "System { name = 'job', with = { 'flea' }, row = function(me) jump(me, 4) end }\n"
               "Game { update = { 'job' },\n"
               "  setup = function() Actors.spawn(nil, { flea = {} }) Swarms.spawn 'mote' end }");
    rp_actor actor = rp_find_next(world, RP_NULL_ACTOR);
    const rp_component *motes = rp_game_find_component(rp_world_game(world), "mote");
    rp_pacer *pacer = rp_pacer_create(world, NULL);
    for (int tick = 1; tick <= 5; tick++) {
        assert_done(world, rp_world_step(world));
        assert_int_equal(rp_pacer_jumped(pacer, actor), tick % 2 == 0);
        assert_int_equal(rp_pacer_row_jumped(pacer, motes, 0), tick % 2 == 0);
        assert_near(rp_position(world, actor), (float)(tick - tick % 2), 0, 0);
    }
    rp_pacer_destroy(pacer);
}

int test_frames(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(a_frame_is_told_of_the_machine_and_asks_for_things),
        BARE_TEST(what_a_frame_lacks_is_nil_and_a_misspelt_name_is_an_error),
        BARE_TEST(nothing_that_a_frame_does_reaches_a_tick),
        BARE_TEST(an_error_in_a_frame_is_logged_once_and_is_no_fault),
        BARE_TEST(a_frames_plain_state_outlasts_a_reload),
        BARE_TEST(the_frame_in_c_runs_first),
        BARE_TEST(hooks_and_systems_teleport)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
