// Composing is timed on this thread alone. Drawing is timed on all of the process's, since a
// software rasteriser has threads of its own, and neither counts the wait for the display.
#include "cli/play/view.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"

#include <stdlib.h>
#include <time.h>

static const rp_allocator heap;

static int explain(rp_status status, const rp_error *error) {
    if (status)
        rp_console_say("%s", error->message);
    return status ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

static void note(rp_play_view *view, const char *activity) {
    rp_crash_guard_note(activity, rp_world_tick(view->workspace->world));
}

static rp_cue_listener listener_of(const rp_play_view *view) {
    return (rp_cue_listener){.receive = view->functions->cue, .context = view->player};
}

int rp_play_view_open(rp_play_view *view, const rp_player_options *options, uint32_t players) {
    rp_error error = {RP_OUT_OF_MEMORY, "out of memory"};
    view->info.players = players;
    view->sight = (rp_sight){
        .width = options->width, .height = options->height, .wait = options->title == NULL};
    note(view, "while the player was starting");
    view->frame = rp_frame_create(&heap);
    view->player = view->frame ? view->functions->create(options, &error) : NULL;
    note(view, NULL);
    if (view->player)
        return RP_EXIT_SUCCESS;
    bool lacks_display = options->title && error.status == RP_NOT_PRESENT;
    rp_console_say("%s%s", error.message,
                   lacks_display ? "; --ticks N --screenshot FILE makes a picture without one"
                                 : "");
    return RP_EXIT_BAD_INPUT;
}

void rp_play_view_close(rp_play_view *view) {
    if (view->player) {
        rp_cue_listener listener = listener_of(view);
        rp_world_stop_listening(view->workspace->world, &listener);
        note(view, "while the player was closing");
        view->functions->destroy(view->player);
        note(view, NULL);
    }
    if (view->frame)
        rp_frame_destroy(view->frame);
    rp_buffer_release(&heap, &view->composing);
    rp_buffer_release(&heap, &view->drawing);
}

void rp_play_view_attach(rp_play_view *view) {
    rp_cue_listener listener = listener_of(view);
    view->sight.world = view->workspace->world;
    view->functions->reset(view->player);
    if (rp_world_listen(view->sight.world, &listener) != RP_OK)
        rp_workspace_explain(view->workspace);
}

rp_frame_result rp_play_view_run_frame(rp_play_view *view, const rp_controls *controls,
                                       void *inputs, double seconds) {
    rp_sight *sight = &view->sight;
    rp_frame_info *info = &view->info;
    info->dt = (float)seconds;
    info->time += seconds;
    info->size =
        (rp_vec2){RP_SCREEN_HEIGHT * (float)sight->width / (float)sight->height, RP_SCREEN_HEIGHT};
    info->pointer = controls->pointer;
    rp_vec2 point = {info->pointer.x / info->size.x, info->pointer.y / info->size.y};
    rp_ray ray = view->functions->ray(view->player, sight, point);
    info->ray_origin = ray.origin;
    info->ray_direction = ray.direction;
    info->status = view->request.status;
    info->error = view->request.message;
    note(view, "in its frame callback");
    rp_frame_result result = rp_frame_run(view->frame, sight->world, info, controls, inputs);
    note(view, NULL);
    sight->camera = result.camera;
    sight->screen = result.screen;
    return result;
}

static uint64_t nanoseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void keep_time(rp_play_view *view, rp_buffer *times, uint64_t nanoseconds) {
    if (view->measured)
        rp_buffer_append(&heap, times, &nanoseconds, sizeof nanoseconds);
}

int rp_play_view_compose(rp_play_view *view) {
    rp_error error;
    note(view, "while it was being drawn");
    uint64_t began = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
    rp_status status = view->functions->compose(view->player, &view->sight, &error);
    keep_time(view, &view->composing, nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - began);
    note(view, NULL);
    return explain(status, &error);
}

// `finish` makes the drawing happen, which a driver may have put off.
static int draw(rp_play_view *view, void (*finish)(rp_play_view *view)) {
    rp_error error;
    note(view, "while it was being drawn");
    uint64_t began = nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID);
    rp_status status = view->functions->draw(view->player, &view->counts, &error);
    if (!status)
        finish(view);
    keep_time(view, &view->drawing, nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - began);
    note(view, NULL);
    return explain(status, &error);
}

static void put_in_window(rp_play_view *view) {
    view->functions->show(view->player);
}

static void wait_for_pixels(rp_play_view *view) {
    uint8_t *pixels =
        view->measured ? malloc((size_t)view->sight.width * view->sight.height * 4) : NULL;
    if (pixels)
        view->functions->read(view->player, pixels);
    free(pixels);
}

int rp_play_view_show(rp_play_view *view) {
    return draw(view, put_in_window);
}

int rp_play_view_write(rp_play_view *view, const char *path) {
    if (draw(view, wait_for_pixels))
        return RP_EXIT_BAD_INPUT;
    rp_buffer bytes = {0};
    rp_os_output file;
    rp_error error;
    rp_status status = view->functions->encode(view->player, RP_IMAGE_PNG, &bytes, &error);
    if (!status)
        status = rp_os_output_begin(&file, path, &error);
    if (!status) {
        rp_os_output_write(&file, bytes.bytes, bytes.size);
        status = rp_os_output_commit(&file, &error);
    }
    rp_buffer_release(&heap, &bytes);
    return explain(status, &error);
}

static int compare_times(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void say_times(const char *what, rp_buffer *times) {
    uint64_t *nanoseconds = (uint64_t *)times->bytes;
    size_t count = times->size / sizeof *nanoseconds, middle = count / 2;
    if (!count)
        return;
    qsort(nanoseconds, count, sizeof *nanoseconds, compare_times);
    rp_console_say("CPU time to %s a frame: median %.3f ms, most %.3f ms, of %zu", what,
                   (double)nanoseconds[middle] / 1e6, (double)nanoseconds[count - 1] / 1e6, count);
}

void rp_play_view_say_stats(rp_play_view *view) {
    say_times("prepare", &view->composing);
    say_times("draw", &view->drawing);
    if (view->drawing.size)
        rp_console_say("draw calls in the last frame: %u scene, %u shadow, %u overlay",
                       (unsigned)view->counts.scene, (unsigned)view->counts.shadow,
                       (unsigned)view->counts.overlay);
}
