// From SDL's events, through the controls and the input map, to the input of each tick.
#include "player/window/devices.h"
#include "project/files.h"
#include "project/input_feed.h"

#include <reprise/reprise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

RP_INPUT(Controls, RP_FIELD(rp_vec2, move), RP_FIELD(bool, fire), RP_FIELD(int8_t, look),
         RP_FIELD(int8_t, tilt, .range = {-6, 8}), RP_FIELD(uint16_t, gear),
         RP_FIELD(rp_fixed, push), RP_FIELD(int32_t, unbound));
RP_DEFINE_INPUT(Controls, .name = "controls", .defaults = {.unbound = 7});

static const char map_text[] =
    "[{\"move.x\": [\"d\", \"right\", \"-a\", \"pad.left_x\"], \"move.y\": \"-pad.left_y\","
    "  \"fire\": [\"space\", \"pad.a\", \"-mouse.wheel\"], \"look\": \"mouse.x\","
    "  \"tilt\": [\"pad.right_x\", \"-a\"], \"gear\": [\"d\", \"-a\"],"
    "  \"push\": [\"pad.right_trigger\", \"-a\"]},"
    " {\"fire\": \"pad.a\"}]";

static struct {
    rp_game *game;
    rp_arena arena;
    rp_input_map map;
    rp_input_feed feed;
    rp_devices devices;
} rig;

static int set_up(void **state) {
    (void)state;
    memset(&rig, 0, sizeof rig);
    rig.game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_json_document document;
    rp_json_parse(&document, &(rp_allocator){0}, map_text, strlen(map_text), "map");
    rp_input_map_read(&rig.map, &rig.arena, &document, document.root);
    rp_status status = document.status;
    rp_json_release(&document);
    // The pads of whoever runs the tests stay out of them.
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    rp_devices_open(&rig.devices);
    return status || !rp_input_feed_open(&rig.feed, &rig.map, rig.game, 2, (rp_logger){0});
}

static int tear_down(void **state) {
    (void)state;
    rp_devices_close(&rig.devices);
    SDL_Quit();
    rp_input_feed_close(&rig.feed);
    rp_give_back(&rig.arena);
    rp_game_destroy(rig.game);
    return 0;
}

static void send(SDL_Event event) {
    rp_devices_take(&rig.devices, &event, 0.5f);
}

static void key(SDL_Scancode code, bool down) {
    send((SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}});
}

static void move_mouse(int points) {
    send((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .xrel = points}});
}

static Controls *frame(void) {
    for (SDL_Event event; SDL_PollEvent(&event);)
        send(event);
    rp_input_feed_fill(&rig.feed, &rig.devices.controls);
    rp_devices_begin_frame(&rig.devices);
    return (Controls *)rig.feed.values;
}

static Controls tick(void) {
    Controls given = *(Controls *)rig.feed.values;
    rp_input_feed_spend(&rig.feed);
    return given;
}

static void controls_are_summed_and_kept_to_each_kind_of_field(void **state) {
    (void)state;
    key(SDL_SCANCODE_D, true);
    key(SDL_SCANCODE_RIGHT, true);
    frame();
    Controls given = tick();
    assert_true(given.move.x == 1 && given.gear == 1 && given.unbound == 7);
    key(SDL_SCANCODE_A, true);
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    frame();
    given = tick();
    assert_true(given.move.x == -1 && given.gear == 0 && given.tilt == -6);
    assert_true(given.push.raw == -RP_FIXED_SCALE);
    assert_true(frame()->move.x == 0);
}

static void a_tap_reaches_exactly_one_tick(void **state) {
    (void)state;
    key(SDL_SCANCODE_SPACE, true);
    key(SDL_SCANCODE_SPACE, false);
    frame();
    frame();
    assert_true(tick().fire);
    assert_false(tick().fire);
    send((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 1}});
    assert_false(frame()->fire);
    tick();
    send((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
    assert_true(frame()->fire);
}

static void motion_is_neither_lost_nor_doubled(void **state) {
    (void)state;
    int total = 0;
    for (int i = 0; i < 12; i++) {
        move_mouse(3);
        frame();
        for (int ticks = 0; ticks < (i + 1) % 3 + (i == 11); ticks++)
            total += tick().look;
    }
    assert_int_equal(total, 18);
    move_mouse(1000);
    assert_int_equal(frame()->look, INT8_MAX);
}

static void what_a_frame_writes_waits_for_a_tick(void **state) {
    (void)state;
    frame()->unbound = 9;
    frame()->move.x = 0.25f;
    assert_int_equal(tick().unbound, 9);
    assert_true(tick().move.x == 0.25f);
    assert_int_equal(frame()->unbound, 7);
}

static SDL_Joystick *plug_in(void) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(pad);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    frame();
    return pad;
}

static void unplug(SDL_Joystick *pad) {
    for (int device = SDL_NumJoysticks() - 1; device >= 0; device--)
        if (SDL_JoystickGetDeviceInstanceID(device) == SDL_JoystickInstanceID(pad))
            SDL_JoystickDetachVirtual(device);
    SDL_JoystickClose(pad);
}

static void sticks_have_a_dead_zone_and_reach_the_ends_of_a_range(void **state) {
    (void)state;
    SDL_Joystick *pad = plug_in();
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 4000);
    assert_true(frame()->move.x == 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 19660);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    const Controls *controls = frame();
    assert_true(controls->move.x == 0 && controls->move.y == 1);
    assert_int_equal(controls->tilt, 4);
    assert_true(controls->push.raw == RP_FIXED_SCALE);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, -19660);
    assert_int_equal(frame()->tilt, -3);
    unplug(pad);
}

static void each_player_keeps_a_pad_while_others_come_and_go(void **state) {
    (void)state;
    SDL_Joystick *first = plug_in(), *second = plug_in();
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    const Controls *players = frame();
    assert_true(!players[0].fire && players[1].fire);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    assert_true(frame()->fire);
    tick();
    unplug(first);
    players = frame();
    assert_true(!players[0].fire && players[1].fire);
    SDL_Joystick *third = plug_in();
    SDL_JoystickSetVirtualButton(third, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    assert_true(frame()->fire);
    unplug(second);
    unplug(third);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(controls_are_summed_and_kept_to_each_kind_of_field),
        TEST(a_tap_reaches_exactly_one_tick),
        TEST(motion_is_neither_lost_nor_doubled),
        TEST(what_a_frame_writes_waits_for_a_tick),
        TEST(sticks_have_a_dead_zone_and_reach_the_ends_of_a_range),
        TEST(each_player_keeps_a_pad_while_others_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
