// A game that has finished still runs the ticks that take commands, so that a menu can restart it.
#include "cli/play/source.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/crash.h"
#include "world/world.h"

#include <reprise/command.h>

#include <inttypes.h>

static const rp_allocator heap;

static rp_world *world_of(const rp_play_source *source) {
    return source->ticker.workspace->world;
}

// A difference does not end the playing.
static rp_status note_difference(rp_play_source *source, rp_status status) {
    if (status == RP_DIVERGED && !source->first_difference.given) {
        source->first_difference = (rp_number){true, rp_world_tick(world_of(source))->number};
        rp_workspace_explain(source->ticker.workspace);
        rp_console_say("reprise replay can name the field that differs");
    }
    return status == RP_DIVERGED ? RP_OK : status;
}

int rp_play_source_seek_start(rp_play_source *source) {
    rp_world *world = world_of(source);
    rp_crash_guard_note("while a keyframe was loading", rp_world_tick(world));
    rp_status status =
        rp_replay_seek(source->replay, world, rp_replay_get_info(source->replay)->first_tick);
    rp_crash_guard_note(NULL, rp_world_tick(world));
    if (note_difference(source, status) == RP_OK)
        return RP_EXIT_SUCCESS;
    rp_workspace_explain(source->ticker.workspace);
    return RP_EXIT_BAD_INPUT;
}

static bool has_stopped(const rp_play_source *source) {
    return rp_ticker_get_state(&source->ticker) == RP_TICKER_STOPPED;
}

bool rp_play_source_rests(const rp_play_source *source) {
    const rp_world *world = world_of(source);
    rp_ticker_state state = rp_ticker_get_state(&source->ticker);
    if (state == RP_TICKER_STOPPED)
        return true;
    if (source->replay)
        return rp_world_tick(world)->number >= rp_replay_get_info(source->replay)->last_tick;
    return state == RP_TICKER_FINISHED && !world->intake.size;
}

static void rest(rp_play_source *source) {
    static const char meanwhile[] = "the window stays open";
    rp_ticker *ticker = &source->ticker;
    if (source->limit.given && !has_stopped(source)) {
        source->over = true;
    } else if (!source->replay || has_stopped(source)) {
        rp_ticker_rest(ticker, meanwhile);
    } else if (!ticker->resting) {
        ticker->resting = true;
        rp_console_say("tick %" PRIu64 ": the replay has ended; %s",
                       rp_world_tick(world_of(source))->number, meanwhile);
    }
}

// The next frame hears of them as it does of a session's.
static void keep_results(rp_play_source *source) {
    const rp_command_result *result;
    for (size_t i = 0; (result = rp_world_result(world_of(source), i)); i++)
        if (result->player < source->ticker.people)
            rp_buffer_append(&heap, &source->online.results, result, sizeof *result);
}

static void run_tick(rp_play_source *source) {
    rp_world *world = world_of(source);
    const rp_input_feed *feed = &source->feed;
    if (source->replay) {
        rp_status status = note_difference(source, rp_replay_step(source->replay, world));
        rp_ticker_judge(&source->ticker, status);
        source->ticker.held |= status != RP_OK; // Or the same tick would fail again and again.
        return;
    }
    size_t size_bytes = feed->type ? feed->type->type->size : 0;
    for (uint32_t player = 0; feed->type && player < source->ticker.people; player++)
        if (rp_input_give(world, player, feed->type, feed->values + player * size_bytes,
                          size_bytes))
            rp_workspace_explain(source->ticker.workspace);
    uint64_t before = rp_world_tick(world)->number;
    rp_ticker_step(&source->ticker);
    if (rp_world_tick(world)->number != before)
        keep_results(source);
}

rp_status rp_play_source_step(void *context, rp_world *world) {
    rp_play_source *source = context;
    (void)world;
    if (source->over)
        return RP_OK;
    if (source->online.session) {
        rp_session_step(source->online.session);
        return RP_OK;
    }
    if (rp_play_source_rests(source))
        rest(source);
    else
        run_tick(source);
    rp_input_feed_spend(&source->feed);
    source->over |= source->limit.given && ++source->periods >= source->limit.value;
    return RP_OK;
}

void rp_play_source_issue(rp_play_source *source, const rp_component *command,
                          const void *arguments) {
    rp_session *session = source->online.session;
    uint32_t player = session ? rp_session_get_info(session)->player : 0;
    if ((session ? player != RP_SPECTATOR : source->ticker.people && !has_stopped(source)) &&
        rp_command_issue(world_of(source), player, command, arguments, command->type->size) !=
            RP_OK)
        rp_workspace_explain(source->ticker.workspace);
}

void rp_play_source_drop_results(rp_play_source *source) {
    rp_buffer_release(&heap, &source->online.results);
    source->online.results = (rp_buffer){0};
}

void rp_play_source_settle(rp_play_source *source) {
    if (!source->over && source->ticker.people && world_of(source)->intake.size &&
        !has_stopped(source))
        run_tick(source);
}
