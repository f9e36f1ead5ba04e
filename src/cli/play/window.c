// The loop of a window. A frame takes what was saved, hears the person, lets the ticks that are due
// run, and draws. Input is taken before the ticks, so that it shows in the same picture.
#include "cli/play/loops.h"

#include "base/message.h"
#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/play/online.h"
#include "cli/play/saves.h"
#include "cli/saved.h"
#include "world/world.h"

#include <math.h>

// A longer wait between two frames, as under a debugger, is time that the game loses.
#define LONGEST_FRAME_SECONDS 0.25

typedef struct loop {
    rp_play *play;
    rp_saved saved;
    rp_project settings; // reprise.json as it was last saved, if it has been.
    bool quitting;
    int status;
} loop;

static void leave_world(void *context) {
    rp_sight *sight = &((loop *)context)->play->view.sight;
    rp_pacer_destroy(sight->pacer);
    sight->pacer = NULL;
}

static void start_pacer(loop *self) {
    rp_play *play = self->play;
    rp_world *world = play->workspace.world;
    double step_seconds = (double)world->state.fixed_duration / RP_TIME_PER_SECOND;
    rp_pacer_options options = {.step = rp_play_source_step,
                                .context = &play->source,
                                .max_steps = (uint32_t)ceil(LONGEST_FRAME_SECONDS / step_seconds)};
    play->view.sight.pacer = rp_pacer_create(world, &options);
    if (play->view.sight.pacer)
        return;
    rp_workspace_explain(&play->workspace);
    self->status = RP_EXIT_BAD_INPUT;
}

static void bind_input(loop *self) {
    rp_play *play = self->play;
    rp_project *project = self->settings.root ? &self->settings : &play->workspace.project;
    rp_input_feed_close(&play->source.feed);
    rp_input_feed_open(&play->source.feed, &project->input, play->workspace.loaded.game,
                       play->source.ticker.people, rp_console_logger);
}

static void enter_world(void *context, bool replaced) {
    loop *self = context;
    if (replaced) {
        rp_play_source_drop_results(&self->play->source);
        rp_frame_forget_complaints(self->play->view.frame);
        rp_play_view_attach(&self->play->view);
        bind_input(self);
    }
    start_pacer(self);
}

static void take_settings(loop *self) {
    rp_project fresh;
    rp_error error;
    if (rp_project_open(&fresh, self->play->workspace.project.path, &error) != RP_OK) {
        rp_console_say("%s\nthe input map stays as it was", error.message);
        rp_project_close(&fresh);
        return;
    }
    rp_project_close(&self->settings);
    self->settings = fresh;
    bind_input(self);
    rp_console_say("reloaded the input map; the rest of reprise.json waits for the next start");
}

static void take_saved(loop *self) {
    rp_taken taken = rp_saved_take(&self->saved);
    rp_ticker_mend(&self->play->source.ticker, taken.world, taken.code);
    if (taken.settings)
        take_settings(self);
}

// Particles, sounds and the last step's poses belong to the time that the world has left.
static void start_afresh(loop *self) {
    rp_play_view_attach(&self->play->view);
    leave_world(self);
    start_pacer(self);
}

static void refuse(rp_play *play, const char *deed, const char *name, const char *reason) {
    rp_error_set(&play->view.request, RP_NOT_ALLOWED, "cannot %s \"%s\": %s", deed, name, reason);
    rp_console_say("%s", play->view.request.message);
}

static void save(rp_play *play, const char *name) {
    rp_session *session = play->source.online.session;
    rp_world *world = session ? rp_session_confirmed(session) : play->workspace.world;
    if (world)
        rp_saves_write(world, play->saves, name, &play->view.request);
    else
        refuse(play, "save", name, rp_world_error(play->workspace.world));
    rp_crash_guard_note(NULL, rp_world_tick(play->workspace.world));
}

static void load(loop *self, const char *name) {
    rp_play *play = self->play;
    if (play->source.online.session) {
        refuse(play, "load", name, "the world is shared with others; leave the session first");
        return;
    }
    rp_saves_load(&play->recordings, play->saves, name, &play->view.request);
    if (play->view.request.status)
        return;
    rp_ticker_mend(&play->source.ticker, true, true);
    start_afresh(self);
}

// A replay can only be left.
static void carry_out(loop *self, const rp_frame_request *request) {
    rp_play *play = self->play;
    if (request->kind == RP_REQUEST_QUIT)
        self->quitting = true;
    else if (play->source.replay)
        return;
    else if (request->kind == RP_REQUEST_COMMAND)
        rp_play_source_issue(&play->source, request->command, request->arguments);
    else if (request->kind == RP_REQUEST_SAVE)
        save(play, request->text);
    else if (request->kind == RP_REQUEST_LOAD)
        load(self, request->text);
    else if (request->kind == RP_REQUEST_LEAVE)
        rp_play_online_leave(play);
    else if (!rp_play_online_begin(play, request->kind == RP_REQUEST_HOST, request->session) &&
             !play->source.online.session)
        rp_recordings_resume(&play->recordings);
}

static rp_window_state hear(loop *self, double seconds) {
    rp_play_view *view = &self->play->view;
    rp_input_feed *feed = &self->play->source.feed;
    rp_window_state window;
    const rp_controls *controls = view->functions->poll(view->player, &window);
    view->sight.width = window.width;
    view->sight.height = window.height;
    self->quitting |= window.closed;
    rp_input_feed_fill(feed, controls);
    if (!self->play->source.replay)
        rp_play_online_inform(self->play);
    rp_frame_result result = rp_play_view_run_frame(view, controls, feed->values, seconds);
    view->functions->capture_pointer(view->player,
                                     result.captures_pointer && !self->play->source.replay);
    for (size_t i = 0; i < result.request_count; i++)
        carry_out(self, &result.requests[i]);
    fflush(stdout);
    return window;
}

static int present(rp_play_view *view, rp_window_state window, double seconds) {
    view->functions->advance(view->player, &view->sight, (float)seconds);
    if (window.hidden) {
        view->functions->show(view->player);
        return RP_EXIT_SUCCESS;
    }
    return rp_play_view_compose(view) ? RP_EXIT_BAD_INPUT : rp_play_view_show(view);
}

// Returns how much of the frame's time passes for the game.
static double attend(loop *self, double seconds) {
    rp_play *play = self->play;
    rp_inspector *inspector = rp_inspection_inspector(play->inspection);
    rp_inspection_pump(play->inspection, 0);
    if (rp_inspection_take_seek(play->inspection))
        start_afresh(self);
    if (!rp_inspector_is_paused(inspector))
        return seconds;
    double step_seconds = (double)play->workspace.world->state.fixed_duration / RP_TIME_PER_SECOND;
    if (!rp_inspector_take_tick(inspector))
        return 0;
    // With no pacer's step before it, the tick is drawn as it is, and not partly reached.
    rp_play_source_step(&play->source, play->workspace.world);
    leave_world(self);
    start_pacer(self);
    return step_seconds;
}

// What the steps of a session have brought about. `had_entered` is from before them.
static void follow_session(loop *self, bool had_entered) {
    rp_play *play = self->play;
    rp_online *online = &play->source.online;
    rp_session_poll(online->session);
    if (online->entered && !had_entered && !rp_session_get_info(online->session)->is_host)
        start_afresh(self);
    if (!rp_online_is_over(online))
        return;
    if (play->ends_with_session)
        play->source.over = true;
    else
        rp_play_online_leave(play);
}

static void run_frame(loop *self, double seconds) {
    rp_play *play = self->play;
    rp_online *online = &play->source.online;
    if (play->workspace.reloader && !online->session)
        take_saved(self);
    rp_window_state window = hear(self, seconds);
    if (play->inspection && !self->status)
        seconds = attend(self, seconds);
    if (self->status || self->quitting)
        return;
    bool paused =
        play->inspection && rp_inspector_is_paused(rp_inspection_inspector(play->inspection));
    bool had_entered = online->entered;
    if (!paused && rp_pacer_advance(play->view.sight.pacer, seconds, NULL) != RP_OK)
        rp_workspace_explain(&play->workspace);
    if (online->session)
        follow_session(self, had_entered);
    if (!self->status)
        self->status = present(&play->view, window, seconds);
}

int rp_play_in_window(rp_play *play) {
    loop self = {.play = play};
    if (play->workspace.reloader)
        self.saved = rp_saved_open(&play->workspace, play->scene, &play->recordings,
                                   (rp_saved_host){leave_world, enter_world, &self});
    if (play->inspection) {
        rp_inspection_attend(play->inspection, &play->source.ticker);
        rp_inspection_follow(play->inspection, &self.saved);
    }
    rp_play_view_attach(&play->view);
    start_pacer(&self);
    rp_console_say("playing %s", play->workspace.project.name);
    uint64_t began = rp_os_clock_nanoseconds(), last = began;
    while (!self.status && !self.quitting && !play->source.over && !rp_interrupted()) {
        uint64_t now = rp_os_clock_nanoseconds();
        run_frame(&self, fmin((double)(now - last) / 1e9, LONGEST_FRAME_SECONDS));
        last = now;
    }
    if (play->source.online.session)
        rp_online_end(&play->source.online);
    else
        rp_play_source_settle(&play->source);
    play->outcome.seconds = (double)(rp_os_clock_nanoseconds() - began) / 1e9;
    if (play->inspection)
        rp_inspection_leave(play->inspection);
    leave_world(&self);
    rp_play_source_drop_results(&play->source);
    rp_saved_close(&self.saved);
    rp_input_feed_close(&play->source.feed); // It may point into the settings.
    rp_project_close(&self.settings);
    return self.status;
}
