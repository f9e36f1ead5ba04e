// What the mixer does to samples.
#include "hearing.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEADY "assets/steady.wav"
#define RISING "assets/rising.wav"

static const float full = 0.25f * 0.7071f;

RP_DEFINE_ACTOR(Speaker, .components = RP_LIST(rp_audio));

static rp_asset asset(rp_world *world, const char *path) {
    return (rp_asset){rp_string_intern(world, path)};
}

static rp_actor speaker(rp_world *world, const char *clip, rp_vec3 position) {
    rp_actor actor = rp_spawn(world, Speaker);
    assert_ok(rp_set_position(world, actor, position));
    assert_ok(rp_set_field(world, actor, rp_audio, clip, asset(world, clip)));
    assert_ok(rp_audio_play(world, actor));
    return actor;
}

static rp_actor flat_speaker(rp_world *world, const char *clip) {
    rp_actor actor = speaker(world, clip, (rp_vec3){-900, 0, 0});
    assert_ok(rp_set_field(world, actor, rp_audio, positional, false));
    return actor;
}

static void shoot(rp_world *world, const char *clip, float volume) {
    assert_ok(rp_audio_play_once(world, (rp_actor){0}, clip, volume));
}

RP_COMPONENT(Gun, RP_FIELD(bool, loaded));

static void fire(Gun *self, rp_world *world, rp_actor actor UNUSED, const rp_tick *tick UNUSED) {
    if (self->loaded)
        shoot(world, STEADY, 1);
    self->loaded = false;
}

RP_DEFINE_COMPONENT(Gun, .update = fire);
RP_DEFINE_ACTOR(Turret, .components = RP_LIST(Gun));

static void a_sound_is_louder_on_its_own_side_of_the_listener(void **state) {
    rp_world *world = *state;
    put_tone("assets/wide.wav", (tone_file){.seconds = 1, .hertz = 500, .left_of_stereo = true});
    const char *clips[] = {STEADY, "assets/wide.wav"};
    for (int i = 0; i < 2; i++) {
        listener.x.x = listener.z.z = 1;
        rp_actor actor = speaker(world, clips[i], (rp_vec3){-3, 0, 0});
        heard sound = hear(world, 5);
        assert_true(sound.left > 3 * sound.right);
        assert_ok(rp_set_position(world, actor, (rp_vec3){3, 0, 0}));
        sound = hear(world, 5);
        assert_true(sound.right > 3 * sound.left);
        listener.x.x = listener.z.z = -1;
        sound = hear(world, 5);
        assert_true(sound.left > 3 * sound.right);
        assert_ok(rp_despawn(world, actor));
    }
}

static void a_sound_fades_from_its_near_distance_to_its_far_one(void **state) {
    rp_world *world = *state;
    rp_actor actor = speaker(world, STEADY, (rp_vec3){0, 0, -1});
    assert_ok(rp_set_field(world, actor, rp_audio, near_distance, 10));
    assert_ok(rp_set_field(world, actor, rp_audio, far_distance, 30));
    float near = hear(world, 5).left;
    assert_true(near > full / 2);
    listener.origin.z = 9;
    assert_about(hear(world, 5).left, near);
    listener.origin.z = 19;
    assert_about(hear(world, 5).left, near / 4);
    listener.origin.z = 29.5f;
    assert_silent(hear(world, 12));
    listener.origin.z = 0;
    assert_about(hear(world, 5).left, near);
}

static void a_flat_sound_follows_its_volume_and_pitch(void **state) {
    rp_world *world = *state;
    rp_actor actor = flat_speaker(world, STEADY);
    heard sound = hear(world, 5);
    assert_note(sound, 500);
    assert_about(sound.left, sound.right);
    assert_ok(rp_set_field(world, actor, rp_audio, volume, 0.5f));
    assert_about(hear(world, 5).left, sound.left / 2);
    assert_ok(rp_set_field(world, actor, rp_audio, volume, 2));
    assert_about(hear(world, 5).left, sound.left * 2);
    assert_ok(rp_set_field(world, actor, rp_audio, pitch, 1.5f));
    assert_note(hear(world, 5), 750);
}

static void a_sound_ends_unless_it_loops_and_play_restarts_it(void **state) {
    rp_world *world = *state;
    rp_actor actor = flat_speaker(world, RISING);
    assert_note(hear(world, 40), 1000);
    assert_ok(rp_audio_play(world, actor));
    assert_note(hear(world, 5), 500);
    assert_silent(hear(world, 65));
    assert_ok(rp_set_field(world, actor, rp_audio, loop, true));
    assert_ok(rp_audio_play(world, actor));
    assert_note(hear(world, 70), 500);
    assert_note(hear(world, 30), 1000);
}

static void a_sound_stops_with_its_component_or_its_actor(void **state) {
    rp_world *world = *state;
    for (int way = 0; way < 4; way++) {
        rp_actor actor = flat_speaker(world, STEADY);
        assert_note(hear(world, 5), 500);
        assert_ok(way == 0   ? rp_audio_stop(world, actor)
                  : way == 1 ? rp_remove(world, actor, rp_audio)
                  : way == 2 ? rp_set_active(world, actor, false)
                             : rp_despawn(world, actor));
        assert_silent(hear(world, 5));
    }
}

static void pause_holds_a_sound_in_place_but_not_one_shots(void **state) {
    rp_world *world = *state;
    put_tone("assets/click.wav", (tone_file){.seconds = 0.2f, .hertz = 2000});
    flat_speaker(world, RISING);
    hear(world, 10);
    assert_ok(rp_set_paused(world, true));
    assert_silent(hear(world, 5));
    shoot(world, "assets/click.wav", 1);
    assert_note(hear(world, 5), 2000);
    assert_silent(hear(world, 60));
    assert_ok(rp_set_paused(world, false));
    assert_note(hear(world, 10), 500);
    assert_note(hear(world, 20), 1000);
}

static void a_sound_resumes_where_it_had_got_to_after_a_load(void **state) {
    rp_world *world = *state;
    flat_speaker(world, RISING);
    hear(world, 35);
    void *bytes;
    size_t size;
    assert_ok(rp_world_save_bytes(world, &bytes, &size));
    assert_silent(hear(world, 35));
    rp_mixer_reset(mixer);
    assert_silent(hear(world, 5));
    assert_ok(rp_world_load_bytes(world, bytes, size, NULL));
    rp_release(rp_world_allocator(world), bytes, size);
    rp_mixer_reset(mixer);
    assert_note(hear(world, 5), 1000);
    assert_silent(hear(world, 30));
}

static void a_late_file_joins_a_sound_in_the_middle(void **state) {
    still_loading = true;
    assert_ok(rp_set_field(*state, flat_speaker(*state, RISING), rp_audio, loop, true));
    assert_silent(hear(*state, 95));
    still_loading = false;
    assert_note(hear(*state, 5), 1000);
}

static void a_one_shot_waits_for_its_file_but_not_for_long(void **state) {
    rp_world *world = *state;
    still_loading = true;
    shoot(world, STEADY, 1);
    assert_silent(hear(world, 40));
    still_loading = false;
    assert_silent(hear(world, 5));
    still_loading = true;
    shoot(world, RISING, 1);
    assert_silent(hear(world, 20));
    still_loading = false;
    assert_note(hear(world, 25), 500);
    assert_silent(hear(world, 45));
}

static void a_camera_far_above_hears_one_shots_and_their_side(void **state) {
    rp_world *world = *state;
    listener = (rp_affine){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 25, 0}};
    rp_actor gun = rp_spawn(world, Speaker);
    assert_ok(rp_set_position(world, gun, (rp_vec3){10, 0, 0}));
    assert_ok(rp_audio_play_once(world, gun, STEADY, 1));
    assert_ok(rp_despawn(world, gun));
    heard sound = hear(world, 5);
    assert_true(sound.right > full / 3 && sound.right > 1.5f * sound.left);
    listener.origin.y = 1000;
    assert_true(hear(world, 5).right < sound.right / 10);
}

static void a_rollback_repeats_no_one_shot_and_stops_a_cancelled_one(void **state) {
    rp_world *world = *state;
    rp_actor turret = rp_spawn(world, Turret);
    hear(world, 2);
    rp_snapshot *before = rp_world_snapshot(world);
    rp_get(world, turret, Gun)->loaded = true;
    float once_over = hear(world, 6).left;
    assert_true(once_over > full / 2);
    assert_ok(rp_world_restore(world, before));
    rp_get(world, turret, Gun)->loaded = true;
    assert_about(hear(world, 6).left, once_over);
    assert_ok(rp_world_restore(world, before));
    assert_silent(hear(world, 6));
    rp_snapshot_release(before);
}

static void of_two_equal_one_shots_only_the_cancelled_one_stops(void **state) {
    rp_world *world = *state;
    rp_actor turrets[] = {rp_spawn(world, Turret), rp_spawn(world, Turret)};
    hear(world, 2);
    rp_snapshot *before = rp_world_snapshot(world);
    rp_get(world, turrets[0], Gun)->loaded = rp_get(world, turrets[1], Gun)->loaded = true;
    float both = hear(world, 6).left;
    assert_true(both > full);
    assert_ok(rp_world_restore(world, before));
    rp_get(world, turrets[0], Gun)->loaded = true;
    assert_about(hear(world, 6).left, both / 2);
    rp_snapshot_release(before);
}

static void a_late_one_shot_plays_whole_and_once_and_can_be_cancelled(void **state) {
    rp_world *world = *state;
    rp_actor turret = rp_spawn(world, Turret);
    hear(world, 2);
    rp_snapshot *before = rp_world_snapshot(world);
    assert_silent(hear(world, 40));
    float once_over = 0;
    for (int rollback = 0; rollback < 3; rollback++) {
        assert_ok(rp_world_restore(world, before));
        rp_get(world, turret, Gun)->loaded = rollback < 2;
        for (int tick = 0; tick < 40; tick++)
            assert_ok(rp_world_step(world));
        // If its second had begun in its own tick, it would have ended by now.
        float level = hear(world, rollback ? 6 : 25).left;
        once_over = rollback ? once_over : level;
        assert_true(once_over > full / 2);
        if (rollback < 2)
            assert_about(level, once_over);
        else
            assert_true(level < once_over / 100);
    }
    rp_snapshot_release(before);
}

static void a_rollback_does_not_interrupt_a_sound(void **state) {
    rp_world *world = *state;
    flat_speaker(world, RISING);
    hear(world, 2);
    rp_snapshot *before = rp_world_snapshot(world);
    hear(world, 30);
    assert_ok(rp_world_restore(world, before));
    assert_note(hear(world, 5), 1000);
    rp_snapshot_release(before);
}

static void among_too_many_sounds_the_loud_one_is_heard(void **state) {
    rp_world *world = *state;
    put_tone("assets/loud.wav", (tone_file){.seconds = 0.2f, .hertz = 2000});
    for (int i = 0; i < 600; i++)
        shoot(world, i == 300 ? "assets/loud.wav" : STEADY, i == 300 ? 1 : 0.001f);
    put_tone("assets/rest.wav", (tone_file){.seconds = 0.2f});
    shoot(world, "assets/rest.wav", 2);
    assert_note(hear(world, 5), 2000);
    rp_mixer_reset(mixer);
    assert_silent(hear(world, 5));
    for (int i = 0; i < 600; i++)
        assert_ok(rp_set_field(world, flat_speaker(world, STEADY), rp_audio, volume, 0.001f));
    hear(world, 2);
    flat_speaker(world, "assets/loud.wav");
    assert_note(hear(world, 5), 2000);
}

static void every_kind_of_wav_sounds_the_same(void **state) {
    const int bits[] = {8, 16, 24, 32, 32};
    for (int i = 0; i < 5; i++) {
        char path[32];
        snprintf(path, sizeof path, "assets/%d.wav", i);
        put_tone(path, (tone_file){0.1f, 500, 0, bits[i], i == 4, true});
        shoot(*state, path, 1);
        heard sound = hear(*state, 6);
        assert_note(sound, 500);
        assert_about(sound.left, full);
        assert_true(sound.right < full / 100);
    }
}

// The file is half a second of 500 Hz.
static size_t read_ogg(char bytes[static 8192]) {
    FILE *file = fopen(REPRISE_SOURCE_DIR "/tests/sound/tone.ogg", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, 8192, file);
    fclose(file);
    return size;
}

static void an_ogg_plays_to_its_end(void **state) {
    char ogg[8192];
    put_bytes("assets/tone.ogg", ogg, read_ogg(ogg));
    flat_speaker(*state, "assets/tone.ogg");
    assert_note(hear(*state, 29), 500);
    assert_silent(hear(*state, 6));
}

static void a_changed_file_is_heard_at_once(void **state) {
    flat_speaker(*state, STEADY);
    assert_note(hear(*state, 5), 500);
    put_tone(STEADY, (tone_file){.seconds = 2, .hertz = 800});
    assert_int_equal(rp_asset_library_refresh(library), 1);
    assert_note(hear(*state, 5), 800);
}

static void each_missing_or_broken_sound_gives_one_message(void **state) {
    rp_world *world = *state;
    char ogg[8192];
    size_t size = read_ogg(ogg);
    put_bytes("cut.ogg", ogg, size - 20);
    ogg[size / 2] ^= 1;
    put_bytes("flipped.ogg", ogg, size);
    put("text.wav", "la la la");
    put("head.wav", "RIFF....WAVE");
    put_tone("empty.wav", (tone_file){0});
    const char *paths[] = {"cut.ogg",  "flipped.ogg", "text.wav",
                           "head.wav", "empty.wav",   "gone.wav"};
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 6; i++) {
            flat_speaker(world, paths[i]);
            shoot(world, paths[i], 1);
        }
        assert_silent(hear(world, 5));
        rp_mixer_reset(mixer);
    }
    for (int i = 0; i < 5; i++)
        assert_null(strstr(strstr(logged(), paths[i]) + 1, paths[i]));
    assert_mentions(logged(), "cut.ogg: cannot play this sound: the Ogg file is damaged",
                    "text.wav: cannot play this sound: it is neither WAV nor Ogg", "no samples");
    assert_null(strstr(logged(), "gone.wav"));
    assert_int_equal(report_count(), 1);
    assert_mentions(reports(), "gone.wav");
}

static void wild_numbers_do_no_harm(void **state) {
    rp_world *world = *state;
    const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -1, 0};
    for (int i = 0; i < 6; i++) {
        for (int field = 0; field < 6; field++) {
            float values[6] = {1, 1, 1, 50, 2, 0};
            values[field] = wild[i];
            rp_actor actor = speaker(world, STEADY, (rp_vec3){0});
            rp_audio *audio = rp_get(world, actor, rp_audio);
            *audio = (rp_audio){audio->clip, true,      i % 2,
                                true,        values[0], values[1],
                                values[2],   values[3], {field ? 0 : INT64_MIN}};
            rp_set_position(world, actor, (rp_vec3){values[4], 0, 0});
            listener.origin.y = listener.x.y = values[5];
            rp_audio_shot shot = {audio->clip, true, {values[4], 0, 0}, values[0], values[1]};
            assert_ok(rp_emit(world, 0, rp_audio_shot, shot));
            hear(world, 2);
            assert_ok(rp_despawn(world, actor));
            rp_mixer_reset(mixer);
        }
    }
    shoot(world, STEADY, 1);
    assert_note(hear(world, 10), 500);
}

static void an_unplugged_device_gives_one_message(void **state) {
    unplugged = true;
    hear(*state, 3);
    assert_non_null(strstr(logged(), "the sound device was disconnected"));
    assert_null(strchr(logged(), '\n'));
}

// OpenAL chooses its driver once in a process, so this runs in a child before anything else does.
static void no_device_gives_one_error_and_prints_nothing(void **state UNUSED) {
    FILE *errors = tmpfile();
    pid_t child = fork();
    if (!child) {
        dup2(fileno(errors), STDERR_FILENO);
        setenv("ALSOFT_DRIVERS", "alsa", 1);
        setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
        rp_error error;
        if (!rp_mixer_create(false, (rp_logger){0}, &error))
            fputs(error.message, stderr);
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    char text[256] = "";
    assert_true(pread(fileno(errors), text, sizeof text - 1, 0) > 0);
    fclose(errors);
    assert_string_equal(text, "no sound device could be opened");
}

int main(void) {
    setenv("ALSOFT_DRIVERS", "null", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_device_gives_one_error_and_prints_nothing),
        SOUND_TEST(a_sound_is_louder_on_its_own_side_of_the_listener),
        SOUND_TEST(a_sound_fades_from_its_near_distance_to_its_far_one),
        SOUND_TEST(a_flat_sound_follows_its_volume_and_pitch),
        SOUND_TEST(a_sound_ends_unless_it_loops_and_play_restarts_it),
        SOUND_TEST(a_sound_stops_with_its_component_or_its_actor),
        SOUND_TEST(pause_holds_a_sound_in_place_but_not_one_shots),
        SOUND_TEST(a_sound_resumes_where_it_had_got_to_after_a_load),
        SOUND_TEST(a_late_file_joins_a_sound_in_the_middle),
        SOUND_TEST(a_one_shot_waits_for_its_file_but_not_for_long),
        SOUND_TEST(a_camera_far_above_hears_one_shots_and_their_side),
        SOUND_TEST(a_rollback_repeats_no_one_shot_and_stops_a_cancelled_one),
        SOUND_TEST(of_two_equal_one_shots_only_the_cancelled_one_stops),
        SOUND_TEST(a_late_one_shot_plays_whole_and_once_and_can_be_cancelled),
        SOUND_TEST(a_rollback_does_not_interrupt_a_sound),
        SOUND_TEST(among_too_many_sounds_the_loud_one_is_heard),
        SOUND_TEST(every_kind_of_wav_sounds_the_same),
        SOUND_TEST(an_ogg_plays_to_its_end),
        SOUND_TEST(a_changed_file_is_heard_at_once),
        SOUND_TEST(each_missing_or_broken_sound_gives_one_message),
        SOUND_TEST(wild_numbers_do_no_harm),
        SOUND_TEST(an_unplugged_device_gives_one_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
