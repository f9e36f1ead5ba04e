// Each failure is said once, in the tick that has it.
#include "cli/ticker.h"

#include "cli/console.h"
#include "world/world.h"

#include <inttypes.h>

rp_ticker_state rp_ticker_get_state(const rp_ticker *self) {
    rp_world *world = self->workspace->world;
    bool (*finished)(rp_world *) = rp_game_rules(rp_world_game(world))->finished;
    if (world->state.stopped || self->held)
        return RP_TICKER_STOPPED;
    return finished && finished(world) ? RP_TICKER_FINISHED : RP_TICKER_RUNS;
}

void rp_ticker_rest(rp_ticker *self, const char *meanwhile) {
    if (!self->resting)
        rp_console_say(
            "tick %" PRIu64 ": the game has %s; %s", rp_world_tick(self->workspace->world)->number,
            rp_ticker_get_state(self) == RP_TICKER_STOPPED ? "stopped" : "finished", meanwhile);
    self->resting = true;
}

void rp_ticker_judge(rp_ticker *self, rp_status stepped) {
    self->resting = false;
    self->held = !stepped && rp_outcome_judge(self->outcome, self->workspace->world) != RP_OK;
    if (self->held)
        snprintf(self->reason, sizeof self->reason, "%s", rp_world_error(self->workspace->world));
    if (stepped || self->held)
        rp_workspace_explain(self->workspace);
    self->outcome->ticks_run++;
    fflush(stdout);
}

void rp_ticker_step(rp_ticker *self) {
    rp_world *world = self->workspace->world;
    rp_status status = rp_bot_run_beside(world, self->bot, self->people);
    rp_ticker_judge(self, status ? status : rp_world_step(world));
}
