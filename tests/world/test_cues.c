// Cues: what the listener gets, and that it gets each once under rollback.
#include "reclaim.h"

RP_CUE(Sound, RP_FIELD(rp_string, name), RP_FIELD(rp_actor, source));
RP_CUE(Flash);
RP_COMPONENT(Speaker, RP_FIELD(int32_t, unused));
RP_MARKER(Launcher);
RP_COMMAND(Shout, RP_FIELD(bool, rejects));

// What the speakers' next updates emit: for each letter a sound, whose key is the letter's
// position in the alphabet whatever its case, and for each `*` a flash with key 1.
static const char *script;
static rp_actor last_source;

static rp_status play(rp_world *world, uint64_t key, const char *name) {
    return rp_emit(world, key, Sound, (Sound){.name = rp_string_intern(world, name)});
}

static void speak(Speaker *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                  const rp_tick *tick UNUSED) {
    for (const char *at = script; *at; at++) {
        assert_ok(*at == '*' ? rp_emit(world, 1, Flash, (Flash){0})
                             : play(world, (uint64_t)*at % 32, (char[]){*at, 0}));
    }
}

static rp_status shout(const Shout *arguments, rp_world *world, uint32_t player) {
    play(world, player, "shout");
    return arguments->rejects ? rp_reject(world, "no") : RP_OK;
}

RP_SYSTEM(launch, RP_WITH(Launcher)) {
    rp_actor rocket = rp_queue_actor_spawn(job, NULL);
    rp_queue_emit(job, actor.index, Sound, (Sound){rp_job_string_intern(job, "launch"), rocket});
    rp_queue_set_parent(job, rocket, actor);
}

RP_DEFINE_CUE(Sound);
RP_DEFINE_CUE(Flash);
RP_DEFINE_COMPONENT(Speaker, .update = speak);
RP_DEFINE_COMPONENT(Launcher);
RP_DEFINE_COMMAND(Shout, .run = shout);
RP_DEFINE_ACTOR(Stage, .components = RP_LIST(Speaker));
RP_DEFINE_GAME(.late_update = RP_LIST(launch));

// Notes "name/key.occurrence@tick".
static void receive(void *context UNUSED, rp_world *world, const rp_cue *cue) {
    const Sound *sound = rp_cue_as(cue, Sound);
    assert_ptr_equal(rp_current_world(), world);
    assert_int_equal(cue->value == NULL, cue->cancelled);
    last_source = sound ? sound->source : RP_NULL_ACTOR;
    note("%s%s%s/%d.%d@%d", cue->cancelled ? "cancel:" : "", cue->late ? "late:" : "",
         sound ? rp_string_text(world, sound->name) : cue->type->name, (int)cue->key,
         (int)cue->occurrence, (int)cue->tick);
}

static rp_world *staged(rp_world *world, uint32_t history_ticks) {
    script = "";
    rp_spawn(world, Stage);
    assert_ok(rp_world_listen(
        world, &(rp_cue_listener){.receive = receive, .history_ticks = history_ticks}));
    return world;
}

static const char *heard(rp_world *world, const char *letters) {
    script = letters;
    step_times(world, 1);
    script = "";
    return take_notes();
}

// What the listener gets when a tick that emitted `first` runs again and emits `second`.
static const char *heard_again(rp_world *world, const char *first, const char *second) {
    rp_snapshot *snapshot = rp_world_snapshot(world);
    heard(world, first);
    assert_ok(rp_world_restore(world, snapshot));
    rp_snapshot_release(snapshot);
    return heard(world, second);
}

static void cues_of_commands_hooks_and_jobs_arrive_in_the_order_of_emission(void **state) {
    rp_world *world = staged(*state, 0);
    rp_actor launcher = rp_spawn_empty(world);
    rp_add(world, launcher, Launcher);
    rp_issue(world, 7, Shout, (Shout){.rejects = false});
    rp_issue(world, 8, Shout, (Shout){.rejects = true});

    assert_string_equal(heard(world, "b*aa"),
                        "shout/7.0@1 b/2.0@1 Flash/1.0@1 a/1.0@1 a/1.1@1 launch/64.0@1");
    assert_true(rp_alive(world, last_source));
    assert_same_actor(last_source, rp_first_child(world, launcher));
}

static void neither_cues_nor_a_listener_change_the_hash(void **state) {
    rp_world *world = staged(*state, 0);
    rp_add(world, rp_spawn_empty(world), Launcher);
    rp_world *deaf = rp_world_fork(world), *mute = rp_world_fork(world);
    play(world, 1, "host");
    assert_int_equal(rp_world_hash(world), rp_world_hash(mute));

    heard(world, "ab");
    assert_string_equal(heard(deaf, "ab"), "");
    heard(mute, "");

    assert_int_equal(rp_world_hash(world), rp_world_hash(mute));
    assert_int_equal(rp_world_hash(deaf), rp_world_hash(mute));
    rp_world_destroy(deaf);
    rp_world_destroy(mute);
}

static void a_cue_that_runs_again_is_not_repeated_whatever_its_payload(void **state) {
    assert_string_equal(heard_again(staged(*state, 0), "ab*a", "*BAA"), "");
}

static void a_cue_that_no_longer_happens_is_cancelled(void **state) {
    rp_world *world = staged(*state, 0);
    assert_string_equal(heard_again(world, "ab", "b"), "cancel:Sound/1.0@1");
    assert_string_equal(heard_again(world, "a*", ""), "cancel:Sound/1.0@2 cancel:Flash/1.0@2");
}

static void a_new_cue_arrives_late_after_the_cancellations(void **state) {
    rp_world *world = staged(*state, 0);
    assert_string_equal(heard_again(world, "", "a"), "late:a/1.0@1");
    assert_string_equal(heard_again(world, "a", "*"), "cancel:Sound/1.0@2 late:Flash/1.0@2");
}

static void equal_cues_of_one_tick_are_told_apart(void **state) {
    rp_world *world = staged(*state, 0);
    assert_string_equal(heard_again(world, "a", "aa"), "late:a/1.1@1");
    assert_string_equal(heard_again(world, "aaa", "aa"), "cancel:Sound/1.2@2");
}

static void each_rollback_is_compared_with_the_one_before(void **state) {
    rp_world *world = staged(*state, 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    heard(world, "a");
    heard(world, "b");
    rp_world_restore(world, snapshot);
    assert_string_equal(heard(world, ""), "cancel:Sound/1.0@1");
    rp_world_restore(world, snapshot);
    assert_string_equal(heard(world, "a"), "late:a/1.0@1");
    assert_string_equal(heard(world, "bc"), "late:c/3.0@2");
    assert_string_equal(heard(world, "b"), "b/2.0@3");
    rp_snapshot_release(snapshot);
}

static void a_rollback_is_recognised_as_far_back_as_the_history_goes(void **state) {
    rp_world *world = staged(*state, 3);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    heard(world, "a");
    step_times(world, 2);
    rp_world_restore(world, snapshot);
    assert_string_equal(heard(world, "a"), "");
    step_times(world, 3);
    rp_world_restore(world, snapshot);
    assert_string_equal(heard(world, "a"), "late:a/1.0@1");
    rp_snapshot_release(snapshot);
}

static void a_rollback_past_the_history_still_knows_the_recent_ticks(void **state) {
    rp_world *world = staged(*state, 2);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    step_times(world, 3);
    heard(world, "a");
    rp_world_restore(world, snapshot);
    step_times(world, 3);
    assert_string_equal(heard(world, "a"), "");
    rp_snapshot_release(snapshot);
}

static void listening_again_forgets_what_was_handed_over(void **state) {
    rp_world *world = staged(*state, 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    heard(world, "ab");
    rp_world_restore(world, snapshot);
    rp_world_listen(world, &(rp_cue_listener){.receive = receive});
    assert_string_equal(heard(world, "a"), "a/1.0@1");
    assert_ok(rp_world_stop_listening(world, &(rp_cue_listener){.receive = receive}));
    assert_string_equal(heard(world, "a"), "");
    rp_snapshot_release(snapshot);
}

static void note_other(void *context UNUSED, rp_world *world UNUSED, const rp_cue *cue) {
    note(cue->cancelled ? "other:cancelled" : "other");
}

static void each_listener_has_a_history_of_its_own(void **state) {
    rp_world *world = staged(*state, 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    heard(world, "a");
    rp_world_restore(world, snapshot);
    assert_ok(rp_world_listen(world, &(rp_cue_listener){.receive = note_other}));
    assert_string_equal(heard(world, "a"), "other");
    rp_world_restore(world, snapshot);
    assert_ok(rp_world_stop_listening(world, &(rp_cue_listener){.receive = receive}));
    assert_string_equal(heard(world, ""), "other:cancelled");
    rp_snapshot_release(snapshot);
}

static void a_cue_from_between_ticks_arrives_with_the_next_and_is_never_cancelled(void **state) {
    rp_world *world = staged(*state, 0);
    rp_snapshot *snapshot = rp_world_snapshot(world);
    play(world, 1, "host");
    script = "a";
    reclaim_strings(world);
    assert_notes("host/1.0@0 a/1.0@1");
    rp_world_restore(world, snapshot);
    assert_string_equal(heard(world, "a"), "");
    rp_snapshot_release(snapshot);
}

static void meddle(void *context, rp_world *world UNUSED, const rp_cue *cue UNUSED) {
    assert_no_actor(rp_spawn_empty(context));
    assert_int_equal(rp_world_step(context), RP_NOT_ALLOWED);
    assert_int_equal(rp_world_listen(context, NULL), RP_NOT_ALLOWED);
    play(context, 1, "ignored");
    note("met");
}

static void a_listener_cannot_step_spawn_or_emit(void **state) {
    rp_world *world = staged(*state, 0);
    rp_world_listen(world, &(rp_cue_listener){.receive = meddle, .context = world});
    assert_string_equal(heard(world, "ab"), "a/1.0@1 b/2.0@1 met met");
    assert_string_equal(heard(world, ""), "");
}

static void bad_cues_and_listeners_are_refused_and_the_listener_stays(void **state) {
    rp_world *world = staged(*state, 0);
    assert_int_equal(rp_cue_emit(world, 0, RP_COMPONENT_OF(Sound), "", 1), RP_WRONG_TYPE);
    assert_int_equal(rp_cue_emit(world, 0, RP_COMPONENT_OF(Launcher), "", 0), RP_UNKNOWN_COMPONENT);
    rp_cue_listener other = {.receive = meddle, .history_ticks = UINT32_MAX};
    assert_int_equal(rp_world_listen(world, &other), RP_OVER_LIMIT);
    heap.exhausted = true;
    other.history_ticks = 1;
    assert_int_equal(rp_world_listen(world, &other), RP_OUT_OF_MEMORY);
    script = "*";
    assert_int_equal(rp_world_step(world), RP_OUT_OF_MEMORY);
    heap.exhausted = false;
    assert_string_equal(heard(world, "a"), "a/1.0@2");
}

static void a_warm_loop_of_cues_and_rollbacks_allocates_nothing(void **state) {
    rp_world *world = staged(*state, 8);
    size_t calls = 0;
    for (int frame = 0; frame < 60; frame++) {
        calls = frame == 30 ? heap.calls : calls;
        heard_again(world, "abcdefghijklmnopqrstuvwxyz", "a**");
    }
    assert_int_equal(heap.calls, calls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(cues_of_commands_hooks_and_jobs_arrive_in_the_order_of_emission),
        WORLD_TEST(neither_cues_nor_a_listener_change_the_hash),
        WORLD_TEST(a_cue_that_runs_again_is_not_repeated_whatever_its_payload),
        WORLD_TEST(a_cue_that_no_longer_happens_is_cancelled),
        WORLD_TEST(a_new_cue_arrives_late_after_the_cancellations),
        WORLD_TEST(equal_cues_of_one_tick_are_told_apart),
        WORLD_TEST(each_rollback_is_compared_with_the_one_before),
        WORLD_TEST(a_rollback_is_recognised_as_far_back_as_the_history_goes),
        WORLD_TEST(a_rollback_past_the_history_still_knows_the_recent_ticks),
        WORLD_TEST(listening_again_forgets_what_was_handed_over),
        WORLD_TEST(each_listener_has_a_history_of_its_own),
        WORLD_TEST(a_cue_from_between_ticks_arrives_with_the_next_and_is_never_cancelled),
        WORLD_TEST(a_listener_cannot_step_spawn_or_emit),
        WORLD_TEST(bad_cues_and_listeners_are_refused_and_the_listener_stays),
        WORLD_TEST(a_warm_loop_of_cues_and_rollbacks_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
