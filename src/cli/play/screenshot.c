// A run for a screenshot has a frame after each tick. Whatever the frames ask for is ignored, so
// the run has the ticks of `reprise run`, and writes no save.
#include "cli/play/loops.h"

#include "cli/commands.h"
#include "cli/console.h"

static int run_frame(rp_play *play, double seconds) {
    rp_play_view *view = &play->view;
    rp_input_feed *feed = &play->source.feed;
    float middle = RP_SCREEN_HEIGHT / 2.0f;
    rp_controls controls = {
        .pointer = {middle * (float)view->sight.width / (float)view->sight.height, middle}};
    rp_input_feed_fill(feed, &controls);
    rp_play_view_run_frame(view, &controls, feed->values, seconds);
    view->functions->advance(view->player, &view->sight, (float)seconds);
    return view->measured ? rp_play_view_compose(view) : RP_EXIT_SUCCESS;
}

int rp_play_for_screenshot(rp_play *play, const char *path) {
    rp_play_source *source = &play->source;
    rp_world *world = play->workspace.world;
    rp_play_view_attach(&play->view);
    rp_progress progress = rp_progress_begin(source->limit.value);
    int status = run_frame(play, 0);
    while (!status && !source->over && !rp_interrupted() && !rp_play_source_rests(source)) {
        rp_play_source_step(source, world);
        status = run_frame(play, rp_world_tick(world)->dt);
        rp_progress_update(&progress, play->outcome.ticks_run);
    }
    play->outcome.seconds = rp_progress_end(&progress);
    if (!status && !play->view.measured)
        status = rp_play_view_compose(&play->view);
    return status ? status : rp_play_view_write(&play->view, path);
}
