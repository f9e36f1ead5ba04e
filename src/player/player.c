// Joins the composer, the renderer, the mixer and a window or an offscreen context into a player.
// Each call that reaches OpenGL first makes its own context current, so players can coexist.
#include "player/player.h"

#include "base/message.h"
#include "player/encode.h"
#include "player/gl/offscreen.h"
#include "player/sound/mixer.h"
#include "player/window/window.h"

#include <stdio.h>
#include <stdlib.h>

struct rp_player {
    rp_window *window; // It has this or the next.
    rp_offscreen *offscreen;
    rp_renderer *renderer;
    rp_renderer *sketcher; // Made for the first sketch.
    rp_renderer *latest;   // Whichever of the two has drawn last.
    rp_composer *composer;
    rp_mixer *mixer; // Null while it is silent.
    const rp_picture *picture;
    uint32_t drawn_width, drawn_height;
};

static rp_status out_of_memory(rp_error *error) {
    return rp_error_set(error, RP_OUT_OF_MEMORY, "cannot make a picture: out of memory");
}

static void use_context(rp_player *player) {
    if (player->window)
        rp_window_use(player->window);
    else if (player->offscreen)
        rp_offscreen_use(player->offscreen);
}

static void destroy(rp_player *player) {
    if (!player)
        return;
    use_context(player);
    if (player->mixer)
        rp_mixer_destroy(player->mixer);
    if (player->composer)
        rp_composer_destroy(player->composer);
    if (player->renderer)
        rp_renderer_destroy(player->renderer);
    rp_renderer_destroy(player->sketcher);
    if (player->offscreen)
        rp_offscreen_destroy(player->offscreen);
    rp_window_close(player->window);
    free(player);
}

static void start_sound(rp_player *player, rp_logger logger) {
    rp_error error;
    player->mixer = rp_mixer_create(false, logger, &error);
    if (player->mixer || !logger.write)
        return;
    char line[sizeof error.message + 64];
    snprintf(line, sizeof line, "%s; the game goes on without sound", error.message);
    logger.write(logger.context, RP_LOG_WARNING, line);
}

static rp_status start(rp_player *player, const rp_player_options *options, rp_error *error) {
    player->composer = rp_composer_create(options->logger);
    if (!player->composer)
        return out_of_memory(error);
    if (options->blind)
        return RP_OK;
    if (options->title)
        player->window = rp_window_open(options, error);
    else
        player->offscreen = rp_offscreen_create(error);
    rp_quality quality = options->title || options->quality ? options->quality : RP_QUALITY_HIGH;
    if (player->window || player->offscreen)
        player->renderer = rp_renderer_create(quality, error);
    if (!player->renderer)
        return error->status;
    player->latest = player->renderer;
    if (player->window && !options->mute)
        start_sound(player, options->logger);
    return RP_OK;
}

static rp_player *create(const rp_player_options *options, rp_error *error) {
    rp_player *player = calloc(1, sizeof *player);
    if ((player ? start(player, options, error) : out_of_memory(error)) == RP_OK)
        return player;
    destroy(player);
    return NULL;
}

static void take_cue(void *context, rp_world *world, const rp_cue *cue) {
    rp_player *player = context;
    rp_composer_cue(player->composer, world, cue);
    if (player->mixer)
        rp_mixer_cue(player->mixer, world, cue);
}

static rp_viewpoint viewpoint_of(rp_player *player, const rp_sight *sight) {
    return rp_composer_viewpoint(player->composer, sight);
}

static void advance(rp_player *player, const rp_sight *sight, float seconds) {
    rp_composer_advance(player->composer, sight, seconds);
    if (player->mixer)
        rp_mixer_update(player->mixer, sight->world, sight->pacer,
                        viewpoint_of(player, sight).matrix);
}

static void reset(rp_player *player) {
    rp_composer_reset(player->composer);
    if (player->mixer)
        rp_mixer_reset(player->mixer);
}

static rp_ray ray_through(rp_player *player, const rp_sight *sight, rp_vec2 point) {
    rp_viewpoint viewpoint = viewpoint_of(player, sight);
    return rp_viewpoint_ray(&viewpoint, (float)sight->width / (float)sight->height, point);
}

static rp_actor pick(rp_player *player, const rp_sight *sight, rp_vec2 point) {
    return rp_composer_pick(player->composer, sight, ray_through(player, sight, point));
}

static bool measure(rp_player *player, const rp_sight *sight, rp_actor root, rp_bounds *bounds) {
    return rp_composer_measure(player->composer, sight, root, bounds);
}

static rp_status compose(rp_player *player, const rp_sight *sight, rp_error *error) {
    player->picture = rp_composer_compose(player->composer, sight);
    return player->picture ? RP_OK : out_of_memory(error);
}

static rp_status draw_with(rp_player *player, rp_renderer *renderer, rp_draw_counts *counts,
                           rp_error *error) {
    player->latest = renderer;
    rp_status status = rp_renderer_draw(renderer, player->picture, counts, error);
    player->drawn_width = status ? 0 : player->picture->width;
    player->drawn_height = status ? 0 : player->picture->height;
    return status;
}

static rp_status draw(rp_player *player, rp_draw_counts *counts, rp_error *error) {
    use_context(player);
    return draw_with(player, player->renderer, counts, error);
}

static rp_status sketch(rp_player *player, rp_error *error) {
    use_context(player);
    if (!player->sketcher)
        player->sketcher = rp_renderer_create(RP_QUALITY_LOW, error);
    return player->sketcher ? draw_with(player, player->sketcher, NULL, error) : error->status;
}

static void read_pixels(rp_player *player, uint8_t *pixels) {
    use_context(player);
    rp_renderer_read(player->latest, pixels);
}

static rp_status encode(rp_player *player, rp_image_format format, rp_buffer *bytes,
                        rp_error *error) {
    uint32_t width = player->drawn_width, height = player->drawn_height;
    if (!width || !height)
        return rp_error_set(error, RP_NOT_PRESENT, "no picture has been drawn");
    uint8_t *pixels = malloc((size_t)width * height * 4);
    if (pixels)
        read_pixels(player, pixels);
    bool encoded = pixels && rp_image_encode(pixels, width, height, format, bytes);
    free(pixels);
    return encoded ? RP_OK : out_of_memory(error);
}

static const rp_controls *poll_window(rp_player *player, rp_window_state *state) {
    return rp_window_poll(player->window, state);
}

static void capture_pointer(rp_player *player, bool captured) {
    rp_window_capture_pointer(player->window, captured);
}

static void show(rp_player *player) {
    rp_window_state state = rp_window_get_state(player->window);
    if (!state.hidden && player->drawn_width) {
        use_context(player);
        rp_renderer_show(player->latest, state.width, state.height);
        rp_window_swap(player->window);
    }
    rp_window_await_frame(player->window);
}

const rp_player_table rp_player_functions = {
    .version = RP_PLAYER_VERSION,
    .abi_version = RP_ABI_VERSION,
    .create = create,
    .destroy = destroy,
    .cue = take_cue,
    .advance = advance,
    .reset = reset,
    .viewpoint = viewpoint_of,
    .ray = ray_through,
    .pick = pick,
    .measure = measure,
    .compose = compose,
    .draw = draw,
    .sketch = sketch,
    .read = read_pixels,
    .encode = encode,
    .poll = poll_window,
    .show = show,
    .capture_pointer = capture_pointer,
};
