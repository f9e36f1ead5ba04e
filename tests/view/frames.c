// The `frame` callback in C, and the controls. Players 2 and 3 are at the machine.
#include "stage.h"

#include "view/frame.h"
#include "world/reclaim.h"

static rp_frame *hud;
static rp_controls controls;
static Pad pads[2];
static rp_actor hero;

static rp_world *begin(void **state) {
    rp_world *world = *state;
    hud = rp_frame_create(rp_world_allocator(world));
    controls = (rp_controls){0};
    memset(pads, 0, sizeof pads);
    hero = mover(world, 1, 0);
    assert_ok(rp_add(world, hero, rp_spatial));
    spark(world, 1, 0);
    return world;
}

static rp_frame_result run(rp_world *world, void (*callback)(rp_frame *, rp_world *)) {
    on_frame = callback;
    return rp_frame_run(hud, world, &(rp_frame_info){.player = 2, .players = 2}, &controls, pads);
}

static int times_logged(const char *text) {
    int count = 0;
    for (const char *at = logged(); (at = strstr(at, text)); at++)
        count++;
    return count;
}

static void meddle(rp_frame *frame, rp_world *world) {
    rp_get(world, hero, Mover)->steps = 99;
    rp_get_resource(world, Score)->points = 99;
    RP_FOR_EACH (world, actor, RP_WRITE(Mover, self))
        self->steps = (int32_t)actor.index + 99;
    assert_null(rp_get_columns(world, Spark).position);
    assert_null(rp_world_fork(world));
    const rp_status statuses[] = {rp_put(world, hero, Mover, (Mover){.steps = 99}),
                                  rp_set_field(world, hero, Mover, steps, 99),
                                  rp_add(world, hero, Flag),
                                  rp_remove(world, hero, rp_spatial),
                                  rp_teleport(world, hero, (rp_vec3){9, 9, 9}),
                                  rp_set_name(world, hero, "other"),
                                  rp_set_active(world, hero, false),
                                  rp_actor_spawn(world, NULL, &(rp_actor){0}),
                                  rp_despawn(world, hero),
                                  rp_spawn_rows(world, Spark, NULL, 1, NULL),
                                  rp_set_row(world, Spark, 0, (Spark){.wrap = 99}),
                                  rp_retire_row(world, Spark, 0),
                                  rp_teleport_row(world, Spark, 0),
                                  rp_give_input(world, 0, Pad, (Pad){.push = 1}),
                                  rp_issue(world, 0, Say, (Say){{{0}}}),
                                  rp_set_paused(world, true),
                                  rp_batch_begin(world),
                                  rp_world_suspend(world),
                                  rp_world_setup(world),
                                  rp_world_step(world)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        assert_int_equal(statuses[i], RP_NOT_ALLOWED);
    assert_int_equal(rp_frame_run(frame, world, NULL, NULL, NULL).screen.count, 0);
    rp_string_intern(world, "a text that the world has never seen");
    rp_fault(world, "the HUD is broken");
    rp_world_destroy(world);
}

static void look(rp_frame *frame, rp_world *world) {
    rp_hit hits[4];
    int steps = rp_read(world, hero, Mover)->steps + rp_read_resource(world, Score)->points;
    RP_FOR_EACH (world, actor, RP_READ(Mover, self))
        steps += rp_alive(world, actor) ? 10 * self->steps : 0;
    rp_frame_text(frame, NULL, "%d %d %g %g", steps,
                  (int)rp_find_in_sphere(world, (rp_vec3){0}, 5, NULL, hits, 4),
                  (double)rp_global_position(world, hero).x,
                  (double)rp_read_columns(world, Spark).position[0].x);
}

static void check_reading_and_meddling(rp_world *world) {
    rp_world *twin = rp_world_fork(world);
    for (int i = 0; i < 2; i++) {
        run(world, meddle);
        assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
        step_times(world, 1);
        step_times(twin, 1);
        assert_int_equal(rp_world_hash(world), rp_world_hash(twin));
    }
    assert_string_equal(run(world, look).screen.items[0].text, "22 2 2 3");
    assert_int_equal(times_logged("the frame callback: the HUD is broken"), 1);
    assert_int_equal(times_logged("cannot write a value from inside the frame callback"), 1);
    assert_int_equal(rp_world_get_stats(world).faults, 0);
    rp_world_destroy(twin);
    rp_frame_destroy(hud);
}

static void a_frame_can_read_the_world_and_change_nothing(void **state) {
    rp_world *world = begin(state);
    check_reading_and_meddling(world);
    assert_ok(rp_despawn(world, hero));
}

static void a_recorded_world_is_the_same_to_a_frame_and_stays_guarded(void **state) {
    rp_world *world = begin(state);
    assert_ok(rp_record_begin(world, "view.replay", NULL));
    check_reading_and_meddling(world);
    assert_int_equal(rp_despawn(world, hero), RP_NOT_ALLOWED);
    assert_ok(rp_record_end(world));
    assert_int_equal(remove("view.replay"), 0);
}

static void draw(rp_frame *frame, rp_world *world UNUSED) {
    char path[] = "assets/a.png";
    rp_frame_sprite(frame, &(rp_screen_sprite){.size = {3, 4}, .texture = path});
    rp_frame_text(frame, &(rp_screen_text){.color = {1, 0, 0, 1}, .font = path}, "%*d", 5000,
                  ++*rp_frame_state(frame, int));
    path[0] = 'x';
    rp_frame_set_camera(frame, hero);
}

static void grow_state(rp_frame *frame, rp_world *world UNUSED) {
    assert_int_equal(*rp_frame_state(frame, int64_t), 0);
}

static void drawing_is_copied_and_state_outlasts_worlds(void **state) {
    rp_world *world = begin(state), *other = rp_world_fork(world);
    run(other, draw);
    rp_world_destroy(other);
    rp_frame_result result = run(world, draw);
    const rp_screen_item *items = result.screen.items;
    assert_int_equal(result.screen.count, 2);
    assert_same_actor(result.camera, hero);
    assert_true(!items[0].text && items[0].sprite.color.g == 1 && items[0].sprite.atlas_rows == 1);
    assert_string_equal(items[0].sprite.texture, "assets/a.png");
    assert_string_equal(items[1].style.font, "assets/a.png");
    assert_string_equal(items[1].text + 4999, "2");
    assert_true(items[1].style.height == 24 && items[1].style.color.g == 0);
    result = run(world, grow_state);
    assert_true(!result.screen.count && rp_actor_is_null(result.camera));
    rp_frame_destroy(hud);
}

static void act(rp_frame *frame, rp_world *world) {
    assert_true(!rp_frame_input(frame, 1, Pad) && !rp_frame_input(frame, 4, Pad));
    rp_frame_input(frame, 3, Pad)->push += 5;
    rp_frame_save(frame, "slot-1");
    assert_ok(rp_frame_issue(frame, Say, (Say){rp_string_intern(world, "onward")}));
    rp_frame_save(frame, "../slot");
    rp_frame_load(frame, "");
    rp_frame_load(frame, "slot_2");
    rp_frame_quit(frame);
}

static void act_and_fail(rp_frame *frame, rp_world *world) {
    act(frame, world);
    rp_require(world, hero, Flag);
}

static void requests_come_in_order_and_a_failed_frame_can_only_quit(void **state) {
    rp_world *world = begin(state);
    pads[1].push = 1;
    rp_frame_result result = run(world, act);
    const rp_frame_request *asked = result.requests;
    assert_int_equal(result.request_count, 4);
    assert_true(asked[0].kind == RP_REQUEST_SAVE && !strcmp(asked[0].text, "slot-1"));
    assert_true(asked[2].kind == RP_REQUEST_LOAD && asked[3].kind == RP_REQUEST_QUIT);
    assert_ok(rp_command_issue(world, 2, asked[1].command, asked[1].arguments, sizeof(Say)));
    reclaim_strings(world);
    assert_string_equal(rp_string_text(world, rp_read_resource(world, Score)->motto), "onward");
    result = run(world, act_and_fail);
    assert_true(result.request_count == 1 && result.requests->kind == RP_REQUEST_QUIT);
    assert_int_equal(pads[1].push, 6);
    assert_int_equal(times_logged("cannot save \"../slot\""), 1);
    assert_int_equal(times_logged("the frame callback requires \"Flag\""), 1);
    rp_frame_destroy(hud);
}

static void use_kept_string(rp_frame *frame, rp_world *world) {
    rp_string *kept = rp_frame_state(frame, rp_string);
    *kept = kept->hash ? *kept : rp_string_intern(world, "fleeting");
    rp_frame_issue(frame, Say, (Say){*kept});
    rp_frame_input(frame, 2, Pad)->word = *kept;
    rp_frame_input(frame, 3, Pad)->keys.count = 3;
}

static void a_value_that_could_not_be_recorded_is_refused(void **state) {
    rp_world *world = begin(state);
    assert_int_equal(run(world, use_kept_string).request_count, 1);
    assert_true(pads[0].word.hash && !pads[1].keys.count);
    pads[0].word.hash = 0;
    reclaim_strings(world);
    assert_true(!run(world, use_kept_string).request_count && !pads[0].word.hash);
    assert_mentions(logged(), "\"Say\" has a string whose text is gone", "above its capacity");
    rp_frame_destroy(hud);
}

static void poll(rp_frame *frame, rp_world *world UNUSED) {
    assert_true(rp_frame_held(frame, "w") && !rp_frame_pressed(frame, "w"));
    assert_true(!rp_frame_held(frame, "pad.start") && rp_frame_pressed(frame, "pad.start"));
    assert_true(rp_frame_held(frame, "pad.left_x"));
    assert_false(rp_frame_held(frame, "excape") || rp_frame_pressed(frame, "excape"));
}

static void controls_go_by_name_and_a_wrong_one_is_logged_once(void **state) {
    rp_world *world = begin(state);
    int stick = rp_control_find("pad.left_x");
    controls.desk[26].value = 1;
    controls.pads[7][rp_control_find("pad.start") - RP_FIRST_PAD_CONTROL].pressed = true;
    controls.pads[0][stick - RP_FIRST_PAD_CONTROL].value = 0.1f;
    controls.pads[1][stick - RP_FIRST_PAD_CONTROL].value = -0.9f;
    run(world, poll);
    run(world, poll);
    assert_int_equal(times_logged("no control \"excape\"; did you mean \"escape\"?"), 1);
    assert_true(rp_control_read(&controls, stick, 0).value == 0.1f);
    assert_true(rp_control_read(&controls, stick, RP_MAX_PADS).value == 0);
    rp_frame_destroy(hud);
}

static void a_key_has_its_usb_number(void **state UNUSED) {
    static const char *const names[] = {
        [4] = "a",    [29] = "z",  [39] = "0",        [44] = "space",       [56] = "slash",
        [69] = "f12", [82] = "up", [98] = "keypad_0", [225] = "left_shift", [231] = "right_super"};
    for (int control = 0; control < RP_CONTROL_COUNT; control++) {
        if (control <= 231 && names[control])
            assert_string_equal(rp_control_name(control), names[control]);
        if (rp_control_name(control))
            assert_int_equal(rp_control_find(rp_control_name(control)), control);
    }
}

static void draw_without_memory(rp_frame *frame, rp_world *world UNUSED) {
    heap.exhausted = true;
    assert_null(rp_frame_state(frame, int));
    rp_frame_text(frame, NULL, "lost");
    assert_int_equal(rp_frame_issue(frame, Say, (Say){{{0}}}), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
}

static void a_frame_without_memory_says_so_and_recovers(void **state) {
    rp_world *world = begin(state);
    rp_frame_result result = run(world, draw_without_memory);
    assert_true(!result.screen.count && !result.request_count);
    assert_mentions(logged(), "the frame callback: out of memory");
    assert_int_equal(run(world, draw).screen.count, 2);
    rp_frame_destroy(hud);
}

int test_frames(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_frame_can_read_the_world_and_change_nothing),
        WORLD_TEST(a_recorded_world_is_the_same_to_a_frame_and_stays_guarded),
        WORLD_TEST(drawing_is_copied_and_state_outlasts_worlds),
        WORLD_TEST(requests_come_in_order_and_a_failed_frame_can_only_quit),
        WORLD_TEST(a_value_that_could_not_be_recorded_is_refused),
        WORLD_TEST(controls_go_by_name_and_a_wrong_one_is_logged_once),
        BARE_TEST(a_key_has_its_usb_number),
        WORLD_TEST(a_frame_without_memory_says_so_and_recovers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
