#include "hearing.h"

#include <AL/alc.h>
#include <AL/alext.h>
#include <math.h>

enum { TICK_FRAMES = RP_MIXER_RATE / 60, MEASURED_TICKS = 3, FILE_RATE = 24000 };

rp_mixer *mixer;
rp_affine listener;
bool still_loading, unplugged;

rp_status __real_rp_asset_read(rp_world *world, const char *path, rp_asset_view *view);
void __real_alcGetIntegerv(ALCdevice *device, ALCenum what, ALCsizei count, ALCint *values);

rp_status __wrap_rp_asset_read(rp_world *world, const char *path, rp_asset_view *view) {
    rp_asset_request(world, path);
    assert_ok(rp_assets_wait(world));
    *view = (rp_asset_view){.state = RP_ASSET_LOADING};
    return still_loading ? RP_OK : __real_rp_asset_read(world, path, view);
}

void __wrap_alcGetIntegerv(ALCdevice *device, ALCenum what, ALCsizei count, ALCint *values) {
    __real_alcGetIntegerv(device, what, count, values);
    if (what == ALC_CONNECTED && unplugged)
        *values = ALC_FALSE;
}

static void put_number(FILE *file, uint32_t number, int size_bytes) {
    for (int i = 0; i < size_bytes; i++)
        fputc((int)(number >> 8 * i & 255), file);
}

static void put_sample(FILE *file, float sample, int bits, bool is_float) {
    uint32_t number = (uint32_t)(int32_t)ldexp(sample, bits - 1) + (bits == 8 ? 128 : 0);
    if (is_float)
        memcpy(&number, &sample, sizeof number);
    put_number(file, number, bits / 8);
}

void put_tone(const char *path, tone_file tone) {
    int bits = tone.bits ? tone.bits : 16, channels = tone.left_of_stereo ? 2 : 1;
    int frames = (int)(tone.seconds * FILE_RATE), frame_bytes = channels * bits / 8;
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs("RIFF", file);
    put_number(file, 36 + frames * frame_bytes, 4);
    fputs("WAVEfmt ", file);
    put_number(file, 16, 4);
    put_number(file, tone.is_float ? 3 : 1, 2);
    put_number(file, channels, 2);
    put_number(file, FILE_RATE, 4);
    put_number(file, FILE_RATE * frame_bytes, 4);
    put_number(file, frame_bytes, 2);
    put_number(file, bits, 2);
    fputs("data", file);
    put_number(file, frames * frame_bytes, 4);
    for (int i = 0; i < frames; i++) {
        float hertz =
            tone.second_half_hertz && i >= frames / 2 ? tone.second_half_hertz : tone.hertz;
        put_sample(file, (float)sin(2 * M_PI * hertz * i / FILE_RATE) / 4, bits, tone.is_float);
        if (channels == 2)
            put_sample(file, 0, bits, tone.is_float);
    }
    assert_int_equal(fclose(file), 0);
}

static void pass_cue(void *context UNUSED, rp_world *world, const rp_cue *cue) {
    rp_mixer_cue(mixer, world, cue);
}

static void pass_message(void *world, rp_log_level level, const char *message) {
    rp_world_log(world, level, "%s", message);
}

int set_up_sound(void **state) {
    if (set_up_project(state))
        return -1;
    put_tone("assets/steady.wav", (tone_file){.seconds = 1, .hertz = 500});
    put_tone("assets/rising.wav",
             (tone_file){.seconds = 1, .hertz = 500, .second_half_hertz = 1000});
    listener = (rp_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    still_loading = unplugged = false;
    mixer = rp_mixer_create(true, (rp_logger){pass_message, *state}, NULL);
    return mixer && !rp_world_listen(*state, &(rp_cue_listener){.receive = pass_cue}) ? 0 : -1;
}

int tear_down_sound(void **state) {
    rp_mixer_destroy(mixer);
    return tear_down_project(state);
}

static heard measure(const float *samples, int frames) {
    double squares[2] = {0, 0};
    for (int i = 0; i < 2 * frames; i++) {
        assert_true(fabsf(samples[i]) < 2);
        squares[i % 2] += samples[i] * samples[i];
    }
    int crossings = 0;
    for (int i = 2 + (squares[1] > squares[0]); i < 2 * frames; i += 2)
        crossings += (samples[i] > 0) != (samples[i - 2] > 0);
    return (heard){(float)sqrt(squares[0] / frames), (float)sqrt(squares[1] / frames),
                   (float)crossings / 2 * RP_MIXER_RATE / (float)frames};
}

heard hear(rp_world *world, int ticks) {
    float samples[MEASURED_TICKS][2 * TICK_FRAMES] = {0};
    for (int left = ticks; left > 0; left--) {
        assert_ok(rp_world_step(world));
        uint64_t hash = rp_world_hash(world);
        rp_mixer_update(mixer, world, NULL, listener);
        assert_int_equal(rp_world_hash(world), hash);
        rp_mixer_render(mixer, samples[left < MEASURED_TICKS ? MEASURED_TICKS - left : 0],
                        TICK_FRAMES);
    }
    return measure((const float *)samples, MEASURED_TICKS * TICK_FRAMES);
}

bool is_about(float value, float expected) {
    bool near = fabsf(value - expected) <= expected * 0.05f;
    if (!near)
        print_error("%g is not about %g\n", value, expected);
    return near;
}

bool is_note(heard sound, float hertz) {
    return is_about(is_silent(sound) ? 0 : sound.hertz, hertz);
}

bool is_silent(heard sound) {
    return sound.left + sound.right < 1e-4f;
}
