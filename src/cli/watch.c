// Nothing that can be mended by a save ends the run: a world that has stopped, finished or broken
// an invariant waits.
#include "cli/watch.h"

#include "base/os.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "cli/watch_content.h"
#include "project/reloader.h"
#include "world/world.h"

#include <reprise/chronicle.h>
#include <reprise/prefab.h>
#include <reprise/replay.h>
#include <reprise/snapshot.h>

#include <inttypes.h>
#include <time.h>

// In nanoseconds. A run that falls further behind than the second drops the time that it has lost.
enum { LONGEST_NAP = 4000000, LONGEST_DELAY = 250000000, SECOND = 1000000000 };

typedef struct watch {
    rp_session *session;
    const rp_watch_options *options;
    rp_watched_scene scene;
    bool content_saved;
    bool lacks_data; // The last load of what fields refer to failed, so any asset may mend it.
    uint64_t next_refresh; // Of the assets, which need not all lie in a watched folder.
    uint32_t generation;   // The one that is running.
    uint32_t recordings;
    int status;
    bool held;    // It has failed its specs, and nothing has been saved since.
    bool waiting; // The user has been told that the world does not tick.
} watch;

static void say_and_log(void *context, const char *line) {
    rp_session *session = context;
    rp_reloader_note(session->reloader, line);
    rp_console_say("%s", line);
}

static void end_recording(watch *self) {
    if (rp_is_recording(self->session->world))
        self->status = rp_first_failure(self->status, rp_session_end_recording(self->session));
}

// After run.replay come run.2.replay, run.3.replay and so on.
static void record_anew(watch *self) {
    const char *first = self->options->record;
    if (!first || rp_is_recording(self->session->world))
        return;
    rp_arena arena = {0};
    const char *name = rp_path_name(first), *suffix = strrchr(name, '.');
    suffix = suffix && suffix != name ? suffix : name + strlen(name);
    const char *path = rp_format(&arena, "%.*s.%" PRIu32 "%s", (int)(suffix - first), first,
                                 ++self->recordings, suffix);
    if (rp_record_begin(self->session->world, path, NULL) == RP_OK) {
        rp_console_say("recording to %s", path);
    } else {
        rp_session_explain(self->session);
        self->status = RP_EXIT_BAD_INPUT;
    }
    rp_give_back(&arena);
}

static void say_failure(const watch *self, const char *reason) {
    rp_console_say("%s\ngeneration %" PRIu32 " goes on; the log is in " RP_RELOAD_LOG, reason,
                   self->generation);
}

static bool move_world(rp_session *session) {
    static rp_tick tick; // The crash guard's, while the world's own is being freed.
    tick = *rp_world_tick(session->world);
    rp_crash_guard_note("while it was being reloaded", &tick);
    rp_game *game = rp_reloader_game(session->reloader);
    bool moved =
        rp_world_reload(&session->world, game,
                        &(rp_load_options){.report = say_and_log, .context = session}) == RP_OK;
    rp_crash_guard_note(NULL, rp_world_tick(session->world));
    if (moved) {
        session->loaded.game = game;
        session->earlier_faults = session->faults;
    }
    return moved;
}

static void take_code(watch *self, const rp_reload_event *event) {
    rp_session *session = self->session;
    uint64_t began = rp_os_clock_nanoseconds();
    end_recording(self);
    if (!move_world(session)) {
        rp_reloader_note(session->reloader, rp_world_error(session->world));
        say_failure(self, rp_world_error(session->world));
        return;
    }
    if (self->options->trace->file)
        rp_world_set_profiler(session->world, rp_trace_note, self->options->trace);
    if (self->options->chronicled && rp_chronicle_begin(session->world) != RP_OK)
        rp_session_explain(session);
    self->generation = rp_reloader_generation(session->reloader);
    self->waiting = self->held = false;
    rp_session_load_data(session);
    rp_move_content(session, &self->scene);
    self->lacks_data = rp_session_load_referenced(session, true) != RP_EXIT_SUCCESS;
    double swap_seconds = (double)(rp_os_clock_nanoseconds() - began) / SECOND;
    char compiler[48] = "";
    if (event->compiler_seconds > 0)
        snprintf(compiler, sizeof compiler, "compiler %.3f s, ", event->compiler_seconds);
    rp_console_say("tick %" PRIu64 ": reloaded as generation %" PRIu32
                   ", %.3f s after the save (%sswap %.3f s)",
                   rp_world_tick(session->world)->number, self->generation,
                   event->elapsed_seconds + swap_seconds, compiler, swap_seconds);
    rp_session_refresh_editor_files(session);
}

static bool is_under(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0;
}

static bool reload_data(rp_session *session) {
    return rp_session_load_data(session) == RP_EXIT_SUCCESS &&
           rp_session_load_referenced(session, true) == RP_EXIT_SUCCESS;
}

static void take_data(watch *self, const char *path) {
    rp_world *world = self->session->world;
    uint64_t before = rp_world_hash(world);
    end_recording(self);
    self->lacks_data = !reload_data(self->session);
    if (self->lacks_data)
        return;
    if (rp_world_hash(world) == before && !rp_game_rules(rp_world_game(world))->load_data) {
        if (rp_data_find(world, path).bytes)
            rp_console_say("%s has changed, but the world keeps what it loaded; load it in the "
                           "game's load_data to have it reloaded",
                           path);
        return;
    }
    rp_console_say("tick %" PRIu64 ": reloaded the data", rp_world_tick(world)->number);
    self->held = false;
}

// A skeletal clip is kept under another path than its model's.
static bool may_hold_data(const rp_world *world, const char *path) {
    return rp_data_find(world, path).bytes || rp_path_has_suffix(path, ".glb") ||
           rp_path_has_suffix(path, ".gltf");
}

static void take_file(watch *self, const rp_reload_event *event) {
    rp_world *world = self->session->world;
    const char *path = event->text;
    if (strcmp(path, "reprise.json") == 0) {
        rp_console_say("reprise.json has changed, which takes effect at the next start");
    } else if (is_under(path, "scenes/") || is_under(path, "prefabs/")) {
        end_recording(self);
        self->content_saved = true;
        if (event->kind == RP_RELOAD_DELETED && is_under(path, "prefabs/") &&
            rp_is_defined(world, path))
            rp_define(world, path, NULL);
    } else {
        self->next_refresh = 0;
        if (self->lacks_data || may_hold_data(world, path))
            take_data(self, path);
    }
}

static void take_events(watch *self) {
    bool any = false;
    for (rp_reload_event event; rp_reloader_poll(self->session->reloader, &event); any = true) {
        if (event.kind == RP_RELOAD_BUILT)
            take_code(self, &event);
        else if (event.kind == RP_RELOAD_FAILED)
            say_failure(self, event.text);
        else
            take_file(self, &event);
    }
    if (self->content_saved) {
        rp_take_saved_content(self->session, &self->scene);
        self->lacks_data |= rp_session_load_referenced(self->session, false) != RP_EXIT_SUCCESS;
    }
    self->held &= !self->content_saved;
    self->content_saved = false;
    if (any)
        record_anew(self);
}

// Returns false once the run is over.
static bool tick(watch *self, rp_outcome *outcome) {
    rp_world *world = self->session->world;
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    bool stopped = world->state.stopped || self->held;
    if (stopped || (finished && finished(world))) {
        if (!stopped && self->options->ticks.given)
            return false;
        if (!self->waiting)
            rp_console_say("tick %" PRIu64 ": the game has %s; waiting for a save",
                           rp_world_tick(world)->number, stopped ? "stopped" : "finished");
        self->waiting = true;
        return true;
    }
    self->waiting = false;
    bool stepped = rp_bot_run(world, self->options->bot) == RP_OK && rp_world_step(world) == RP_OK;
    self->held = stepped && rp_outcome_judge(outcome, world) != RP_OK;
    if (!stepped || self->held)
        rp_session_explain(self->session);
    rp_trace_write(self->options->trace);
    outcome->ticks_run++;
    fflush(stdout);
    return true;
}

int rp_watch(rp_session *session, const rp_watch_options *options, rp_outcome *outcome) {
    watch self = {.session = session, .options = options, .generation = 1, .recordings = 1};
    self.scene = rp_watched_scene_open(session, options->scene);
    rp_console_say("watching %s", session->project.path);
    uint64_t began = rp_os_clock_nanoseconds(), due = began;
    for (uint64_t periods = 0;
         !rp_interrupted() && (!options->ticks.given || periods < options->ticks.value);) {
        take_events(&self);
        uint64_t now = rp_os_clock_nanoseconds();
        if (now >= self.next_refresh) {
            rp_asset_library_refresh(session->assets);
            self.next_refresh = now + SECOND;
        }
        if (now < due) {
            long nap = due - now < LONGEST_NAP ? (long)(due - now) : LONGEST_NAP;
            nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
            continue;
        }
        if (!tick(&self, outcome))
            break;
        periods++;
        due = (now - due > LONGEST_DELAY ? now : due) +
              (uint64_t)(session->world->state.fixed_duration * SECOND / RP_TIME_PER_SECOND);
    }
    outcome->seconds = (double)(rp_os_clock_nanoseconds() - began) / SECOND;
    end_recording(&self);
    rp_watched_scene_close(&self.scene);
    return self.status;
}
