// Nothing that can be mended by a save ends the run: a world that has stopped, finished or broken
// an invariant waits.
#include "cli/watch.h"

#include "base/os.h"
#include "cli/console.h"
#include "cli/saved.h"
#include "cli/ticker.h"
#include "world/world.h"

#include <reprise/chronicle.h>

#include <time.h>

// In nanoseconds. A run that falls further behind than the second drops the time that it has lost.
enum { LONGEST_NAP = 4000000, LONGEST_DELAY = 250000000, SECOND = 1000000000 };

typedef struct watch {
    const rp_watch_options *options;
    rp_ticker ticker;
} watch;

static void enter_world(void *context, bool replaced) {
    watch *self = context;
    rp_workspace *workspace = self->ticker.workspace;
    if (replaced && self->options->trace->file)
        rp_world_set_profiler(workspace->world, rp_trace_note, self->options->trace);
    if (replaced && self->options->chronicled && rp_chronicle_begin(workspace->world) != RP_OK)
        rp_workspace_explain(workspace);
}

// Returns false once the run is over.
static bool tick(watch *self) {
    rp_ticker_state state = rp_ticker_get_state(&self->ticker);
    if (state == RP_TICKER_FINISHED && self->options->ticks.given)
        return false;
    if (state == RP_TICKER_RUNS)
        rp_ticker_step(&self->ticker);
    else
        rp_ticker_rest(&self->ticker, self->options->watching ? "waiting for a file to change"
                                                              : "the inspector stays up");
    rp_trace_write(self->options->trace);
    return true;
}

static void nap(rp_inspection *inspection, uint64_t nanoseconds) {
    enum { MILLISECOND = 1000000 };
    long length = nanoseconds < LONGEST_NAP ? (long)nanoseconds : LONGEST_NAP;
    if (inspection)
        rp_inspection_pump(inspection, (uint32_t)((length + MILLISECOND - 1) / MILLISECOND));
    else if (length)
        nanosleep(&(struct timespec){.tv_nsec = length}, NULL);
}

int rp_watch(rp_workspace *workspace, const rp_watch_options *options, rp_outcome *outcome) {
    watch self = {options, {.workspace = workspace, .outcome = outcome, .bot = options->bot}};
    rp_recordings recordings = {.workspace = workspace, .first = options->record};
    rp_saved saved = rp_saved_open(workspace, options->scene, &recordings,
                                   (rp_saved_host){.enter = enter_world, .context = &self});
    rp_inspector *inspector = NULL;
    if (options->inspection) {
        inspector = rp_inspection_inspector(options->inspection);
        rp_inspection_attend(options->inspection, &self.ticker);
        rp_inspection_follow(options->inspection, &saved);
    }
    if (options->watching)
        rp_console_say("watching %s", workspace->project.path);
    uint64_t began = rp_os_clock_nanoseconds(), due = began;
    for (uint64_t periods = 0;
         !rp_interrupted() && (!options->ticks.given || periods < options->ticks.value);) {
        rp_taken taken = rp_saved_take(&saved);
        rp_ticker_mend(&self.ticker, taken.world, taken.code);
        if (taken.settings)
            rp_console_say("reprise.json has changed, which takes effect at the next start");
        uint64_t now = rp_os_clock_nanoseconds();
        nap(options->inspection, now < due ? due - now : 0);
        if (now < due)
            continue;
        bool runs = !inspector || rp_inspector_take_tick(inspector);
        if (runs && !tick(&self))
            break;
        periods += runs;
        due = (now - due > LONGEST_DELAY ? now : due) +
              (uint64_t)(workspace->world->state.fixed_duration * SECOND / RP_TIME_PER_SECOND);
    }
    outcome->seconds = (double)(rp_os_clock_nanoseconds() - began) / SECOND;
    if (options->inspection)
        rp_inspection_leave(options->inspection);
    rp_recordings_end(&recordings);
    rp_saved_close(&saved);
    return recordings.status;
}
