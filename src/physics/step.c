// One step of physics. Each stage goes through bodies by slot and pairs by their slots, so nothing
// depends on what the caches have seen before.
#include "physics/meshes.h"
#include "physics/system.h"

static bool any_is_active(const rp_physics_system *system) {
    for (uint32_t i = 0; i < system->bodies.count; i++)
        if (system->bodies.items[i].active)
            return true;
    return false;
}

static rp_status run_out(rp_physics_system *system) {
    return rp_world_fail(system->world, RP_OUT_OF_MEMORY, "out of memory");
}

static rp_status run(rp_physics_system *system) {
    const char *flaw = rp_physics_settings_flaw(&system->settings);
    if (flaw)
        return rp_world_fail(system->world, RP_INVALID_ARGUMENT,
                             "\"physics_settings\" is refused: its %s", flaw);
    rp_status status = rp_bodies_gather(system);
    if (status)
        return status;
    rp_meshes_sweep(&system->meshes, system->allocator);
    if (!rp_touches_recall(system))
        return run_out(system);
    if (!system->stale_rows.count && !any_is_active(system))
        return RP_OK;
    if (!rp_pairs_find(system) || !rp_pairs_test(system))
        return run_out(system);
    if ((status = rp_touches_update(system)))
        return status;
    if (!rp_solver_run(system))
        return run_out(system);
    rp_islands_rest(system);
    if (!rp_bodies_move(system) || !rp_touches_count(system))
        return run_out(system);
    rp_touches_report(system);
    return RP_OK;
}

void rp_physics_step(void *self, rp_world *world, const rp_tick *tick) {
    rp_physics_system *system = self;
    system->settings = *rp_read_resource(world, rp_physics_settings);
    system->dt = (double)tick->duration / (double)RP_TIME_PER_SECOND;
    system->step_number = tick->fixed_step;
    if (run(system))
        rp_fault(world, "%s", rp_world_error(world));
}
