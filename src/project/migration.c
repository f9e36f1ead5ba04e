// Moves a world's state into a world of another game. The new world is whole before the old one is
// touched, so a refusal costs nothing. No actor is born or dies, so neither world's hooks say so.
#include <reprise/asset.h>
#include <reprise/reload.h>
#include <reprise/service.h>

#include "archive/archive.h"
#include "world/calls.h"
#include "world/lifecycle.h"

// It is made as an inert world is, since an ordinary one would `start` its subsystems.
static rp_world *create_successor(const rp_world *old, rp_game *game) {
    rp_world like = {.game = game, .options = old->options, .state = {.tag = old->state.tag}};
    rp_world *world = rp_world_create_inert(&like);
    if (world)
        world->inert = false;
    return world;
}

static void retire(rp_world *world) {
    if (world->recorder)
        world->recorder->end(world);
    uint16_t ids[RP_MAX_COMPONENTS];
    world->sealed = true;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        for (uint32_t i = rp_tile_components(world, tile, world->game->lifecycle_set, ids); i--;)
            rp_call_block(world, &world->game->components[ids[i]], tile, RP_CALL_DEINIT);
    world->sealed = false;
    world->inert = true;
    rp_world_destroy(world);
}

static rp_status move_state(rp_world *old, rp_world *successor, const rp_load_options *options) {
    rp_load_options how = options ? *options : (rp_load_options){0};
    how.name = how.name ? how.name : "reload";
    how.clear_faults = true;
    rp_buffer archive = {0};
    rp_status status = rp_archive_write(old, &archive);
    if (!status) {
        status = rp_assets_inherit(successor, old);
        if (!status)
            status = rp_archive_read(successor, archive.bytes, archive.size, &how);
        if (!status && successor->state.stopped)
            status = rp_report_stop(successor);
        if (status)
            rp_world_fail(old, status, "%s", rp_world_error(successor));
    }
    rp_buffer_release(rp_memory_of(old), &archive);
    return status;
}

rp_status rp_world_reload(rp_world **world, rp_game *game, const rp_load_options *options) {
    rp_world *old = *world;
    rp_status status = rp_check_idle(old, "reload the world");
    if (status)
        return status;
    if (!game || old->inert)
        return rp_world_fail(old, RP_INVALID_ARGUMENT, "cannot reload: %s",
                             game ? "a document is not a world that runs" : "there is no game");
    rp_error error;
    if (rp_game_check_arithmetic(game, &error))
        return rp_world_fail(old, error.status, "%s", error.message);
    rp_world *successor = create_successor(old, game);
    if (!successor)
        return rp_out_of_memory(old);
    status = move_state(old, successor, options);
    if (!status && rp_current_world() == old && rp_set_current_world(successor))
        status = rp_out_of_memory(old);
    retire(status ? successor : old);
    if (!status)
        *world = successor;
    return status;
}
