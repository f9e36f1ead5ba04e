// One tick: its phases, their hooks and systems, and the boundaries between them.
// The number of boundaries decides when a chain of commands from hooks lands, so it is part of
// every game's behaviour, also where nothing runs between two of them.
#include "store/prefetch.h"
#include "world/attendant.h"
#include "world/calls.h"
#include "world/commands.h"
#include "world/cues.h"
#include "world/intake.h"
#include "world/job/job.h"
#include "world/profile.h"
#include "world/slots.h"
#include "world/subsystems.h"
#include "world/swarm/swarms.h"
#include "world/text.h"
#include "world/trail.h"

static void run_block(rp_world *world, rp_phase phase, uint32_t id, uint32_t tile, uint64_t lanes) {
    const rp_component_info *info = &world->game->components[id];
    const rp_component *component = info->descriptor;
    rp__head *head = &world->store.head;
    rp_caller caller = rp_enter(world, RP_CALL_FIXED_UPDATE + phase, id, tile * 64);
    char *block = rp_store_write(&world->store, id, tile * 64);
    rp_prefetch_later_block(&world->store, block, (size_t)info->size * 64);
    if (component->tile_hooks_[phase]) {
        component->tile_hooks_[phase](block, lanes, tile * 64, world, &world->state.tick);
    } else {
        RP_EACH_BIT (lane, lanes) {
            head->hooked_slot = tile * 64 + lane;
            rp_tick_hook_of(component, phase)(block + (size_t)lane * info->size, world,
                                              rp_actor_in(world, tile * 64 + lane),
                                              &world->state.tick);
            if (head->interrupted)
                break;
        }
    }
    rp_leave(world, caller);
}

static void run_hooks(rp_world *world, rp_phase phase) {
    const rp_game *game = world->game;
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        uint64_t tiles = rp_tiles_with_any(world, &game->hooked[phase], page);
        if (tiles) {
            const uint16_t stamps = (uint16_t)rp_column_of(world, RP_STAMPS);
            rp_prefetch_next_pages(&world->store, &stamps, 1, page);
            rp_prefetch_next_pages(&world->store, game->hooked[phase].ids,
                                   game->hooked[phase].count, page);
        }
        RP_EACH_BIT (index, tiles) {
            uint32_t tile = page * 64 + index;
            uint64_t active = rp_active_lanes(world, tile);
            uint32_t count =
                active ? rp_tile_components(world, tile, game->hooked_set[phase], ids) : 0;
            for (uint32_t i = 0; i < count; i++) {
                uint64_t lanes = rp_enabled_lanes(world, ids[i], tile) & active;
                if (lanes && rp_may_tick(world, ids[i]))
                    run_block(world, phase, ids[i], tile, lanes);
            }
        }
    }
}

static void run_subsystems(rp_world *world, rp_phase phase) {
    uint64_t start = rp_profile_clock(world);
    rp_tick_subsystems(world, phase);
    rp_profile_pass(world, NULL, start);
}

static inline void run_phase(rp_world *world, rp_phase phase) {
    const rp_game *game = world->game;
    if (game->parallel[phase].count)
        rp_run_parallel_hooks(world, phase);
    if (game->hooked[phase].count) {
        uint64_t start = rp_profile_clock(world);
        run_hooks(world, phase);
        rp_profile_pass(world, NULL, start);
    }
    rp_boundary(world);
    for (uint32_t i = 0; i < game->schedule[phase].count; i += game->stage_sizes[phase][i]) {
        if (game->schedule[phase].ids[i] == RP_NO_ID)
            rp_boundary(world);
        else
            rp_run_systems(world, &game->schedule[phase].ids[i], game->stage_sizes[phase][i]);
    }
    if (phase != RP_PHASE_LATE)
        rp_boundary(world);
    if (phase == RP_PHASE_UPDATE && game->updates_swarms)
        rp_swarms_update(world);
    if (world->subsystem_count)
        run_subsystems(world, phase);
    rp_boundary(world);
}

void rp_set_duration(rp_tick *tick, int64_t duration) {
    if (tick->duration == duration)
        return;
    tick->duration = duration;
    tick->dt = (float)((double)duration / (double)RP_TIME_PER_SECOND);
    tick->dt_fixed = rp_fixed_from_ratio(duration, RP_TIME_PER_SECOND);
}

static void run_fixed_steps(rp_world *world, int64_t duration) {
    rp_state *state = &world->state;
    state->time_owed += duration;
    for (uint32_t step = 0; step < state->max_fixed_steps && !state->stopped &&
                            state->time_owed >= state->fixed_duration;
         step++) {
        state->time_owed -= state->fixed_duration;
        state->tick.fixed_step++;
        rp_set_duration(&state->tick, state->fixed_duration);
        run_phase(world, RP_PHASE_FIXED);
    }
    if (state->time_owed >= state->fixed_duration)
        state->time_owed %= state->fixed_duration;
    rp_set_duration(&state->tick, duration);
}

static void run_tick(rp_world *world, int64_t duration) {
    rp_state *state = &world->state;
    if (RP__UNLIKELY(world->observer))
        rp_change_writer(world, 0);
    state->tick.number++;
    state->tick.time += duration;
    state->paused_ticks += state->tick.paused;
    state->spawn_serial = 0;
    rp_set_duration(&state->tick, duration);
    atomic_store_explicit(&world->shortfall, false, memory_order_relaxed);
    world->results.size = 0;
    world->ticking = true;
    world->step_count++;
    world->stage_epoch++;
    world->profiling = world->profile.profiler != NULL;
    uint64_t start = rp_profile_clock(world);
    // The queue may hold a timer that is due as soon as it is set.
    if (state->timer_count || world->queue.size)
        world->chores |= RP_CHORE_TIMERS;
    rp_boundary(world);
    if (world->intake.size || world->game->input_id != RP_NO_ID)
        rp_take_in(world);
    run_fixed_steps(world, duration);
    run_phase(world, RP_PHASE_UPDATE);
    run_phase(world, RP_PHASE_LATE);
    if (RP__UNLIKELY(world->observer))
        rp_change_writer(world, 0);
    if (world->audience)
        rp_hand_over_cues(world);
    if (world->strings.size_bytes > world->collect_at_bytes)
        rp_collect_strings(world);
    rp_profile_pass(world, "tick", start);
    world->ticking = world->profiling = false;
}

static void run_recorded_tick(rp_world *world, int64_t duration) {
    world->recorder->before_tick(world, duration);
    rp_guard(world, false);
    run_tick(world, duration);
    rp_guard(world, true);
    world->recorder->after_tick(world);
}

static RP__ALWAYS_INLINE rp_status step(rp_world *world, int64_t duration, bool attended) {
    rp_state *state = &world->state;
    rp_status status = rp_check_idle(world, "step");
    if (status || state->stopped)
        return status ? status : rp_report_stop(world);
    if (RP__UNLIKELY(world->in_session) && world->guarded)
        return rp_world_fail(world, RP_NOT_ALLOWED,
                             "cannot step a world that is in a session; use rp_session_step");
    if (world->inert)
        return rp_world_fail(world, RP_NOT_ALLOWED, "a document cannot step");
    if (duration < 0)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "a tick cannot last less than no time");
    if (duration > INT64_MAX - state->tick.time || state->tick.number == RP_MAX_TICK)
        return rp_world_fail(world, RP_OVER_LIMIT, "the world's clock has run out");
    if (attended)
        rp_tell_before_tick(world, duration);
    if (RP__UNLIKELY(world->trail.pacers))
        rp_trail_begin_tick(world);
    if (RP__UNLIKELY(world->recorder))
        run_recorded_tick(world, duration);
    else
        run_tick(world, duration);
    if (attended)
        rp_tell_after_step(world);
    if (state->stopped)
        return rp_report_stop(world);
    return world->shortfall ? rp_world_fail(world, RP_OUT_OF_MEMORY,
                                            "memory ran out, and part of the tick was left out")
                            : RP_OK;
}

rp_status rp_step_unheld(rp_world *world, int64_t duration) {
    return step(world, duration, true);
}

rp_status rp_world_step_by(rp_world *world, int64_t duration) {
    if (RP__LIKELY(!world->attendants))
        return step(world, duration, false);
    return rp_hold_step(world) ? RP_OK : rp_step_unheld(world, duration);
}

rp_status rp_world_step(rp_world *world) {
    return rp_world_step_by(world, world->state.fixed_duration);
}

rp_status rp_set_paused(rp_world *world, bool paused) {
    return rp_submit(world, &(rp_command){.operation = RP_PAUSE, .argument = paused}, NULL);
}

bool rp_paused(const rp_world *world) {
    return world->state.tick.paused;
}
