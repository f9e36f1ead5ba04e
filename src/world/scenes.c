#include "world/scenes.h"

#include <reprise/prefab.h>

#include "world/hierarchy.h"
#include "world/identity.h"
#include "world/lifecycle.h"
#include "world/load.h"
#include "world/names.h"
#include "world/plan.h"
#include "world/slots.h"

rp_string rp_scene_key(const char *scene) {
    bool main = !scene || !strcmp(scene, RP_MAIN_SCENE);
    return (rp_string){.hash = main ? 0 : rp_text_hash(scene, strlen(scene))};
}

rp_status rp_scene_intern(rp_world *world, const char *scene, rp_string *key) {
    key->hash = 0;
    if (!scene || !*scene)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "a scene's name cannot be empty");
    return rp_scene_key(scene).hash ? rp_world_intern(world, scene, key) : RP_OK;
}

bool rp_scene_is_hidden(const rp_world *world, rp_string key) {
    return key.hash ? rp_named_find(world, RP_HIDDEN_SCENES, key).hash != 0
                    : world->state.main_scene_hidden;
}

rp_status rp_move_to_scene(rp_world *world, uint32_t slot, rp_string key) {
    if (!rp_engine_set_number(world, RP_SCENES, slot, key.hash))
        return rp_out_of_memory(world);
    rp_refresh_dormancy(world, slot);
    return RP_OK;
}

static uint64_t lanes_in_scene(const rp_world *world, uint32_t tile, rp_string key) {
    uint64_t named = rp_engine_mask(world, RP_SCENES, tile), lanes = 0;
    if (!key.hash)
        return rp_engine_mask(world, RP_STAMPS, tile) & ~named;
    RP_EACH_BIT (lane, named)
        lanes |= rp_scene_in(world, tile * 64 + lane).hash == key.hash ? rp_bit(lane) : 0;
    return lanes;
}

rp_status rp_present_scene(rp_world *world, rp_string key, bool presented) {
    if (rp_scene_is_hidden(world, key) != presented)
        return RP_OK;
    rp_named entry = {key, {.hash = presented ? 0 : key.hash}};
    rp_status status = key.hash ? rp_named_put(world, RP_HIDDEN_SCENES, entry) : RP_OK;
    if (status)
        return status;
    if (!key.hash)
        world->state.main_scene_hidden = !presented;
    rp_expire_access(world);
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        RP_EACH_BIT (lane, lanes_in_scene(world, tile, key))
            rp_refresh_dormancy(world, tile * 64 + lane);
    return RP_OK;
}

static rp_status move_tree(rp_world *world, uint32_t root, rp_string key) {
    for (uint32_t slot = root; key.hash && slot != RP_NO_SLOT;
         slot = rp_next_in_tree(world, root, slot, true))
        if (!rp_store_prepare(&world->store, rp_column_of(world, RP_SCENES), slot >> 6))
            return rp_out_of_memory(world);
    for (uint32_t slot = root; slot != RP_NO_SLOT; slot = rp_next_in_tree(world, root, slot, true))
        rp_move_to_scene(world, slot, key);
    return RP_OK;
}

// A commit's own `newborn` marks are for born actors, so those of reserved slots are free.
static void mark_placed(rp_world *world, const rp_buffer *queue, size_t from, bool placed) {
    RP_EACH_COMMAND (command, queue, from) {
        if (command->operation != RP_SET_SCENE || !rp_is_reserved(world, command->actor))
            continue;
        uint64_t *marks = &world->tiles[command->actor.index >> 6].newborn;
        *marks =
            placed ? *marks | rp_bit(command->actor.index) : *marks & ~rp_bit(command->actor.index);
    }
}

// Whether a queued command will choose the scene of this reserved slot, or of a new ancestor.
static bool is_placed(const rp_world *world, uint32_t slot) {
    // A system's commands enter the plan unchecked, so the plan may hold a cycle.
    for (uint32_t steps = world->store.head.slot_count;
         steps && slot != RP_NO_SLOT && rp_engine_has(world, RP_RESERVED, slot); steps--) {
        if (world->tiles[slot >> 6].newborn & rp_bit(slot))
            return true;
        slot = rp_planned_parent(world, slot);
    }
    return false;
}

static void cancel_heirs(rp_world *world, const rp_buffer *queue, size_t from, rp_string key) {
    RP_EACH_COMMAND (command, queue, from) {
        if (command->operation != RP_SPAWN || rp_actor_is_null(command->actor) ||
            rp_scene_of_spawn(command).hash != key.hash || is_placed(world, command->actor.index))
            continue;
        rp_cancel_reservation(world, command->actor.index);
        command->actor = RP_NULL_ACTOR;
    }
}

// What the scene's actors have spawned, in their last hooks too, would bring the scene back.
static rp_status cancel_spawns(rp_world *world, rp_string key) {
    if (!rp_plan_refresh(world))
        return rp_out_of_memory(world);
    mark_placed(world, &world->committing, world->commit_cursor, true);
    mark_placed(world, &world->queue, 0, true);
    cancel_heirs(world, &world->committing, world->commit_cursor, key);
    cancel_heirs(world, &world->queue, 0, key);
    mark_placed(world, &world->committing, world->commit_cursor, false);
    mark_placed(world, &world->queue, 0, false);
    rp_plan_invalidate(world);
    return RP_OK;
}

static rp_status close_scene(rp_world *world, rp_string key, uint32_t origin) {
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        RP_EACH_BIT (lane, lanes_in_scene(world, tile, key)) {
            uint32_t slot = tile * 64 + lane, parent = rp_links_of(world, slot).parent - 1;
            // One whose parent is in the scene goes with that, so that children go first.
            if (!rp_engine_has(world, RP_STAMPS, slot) ||
                (parent != RP_NO_SLOT && rp_scene_in(world, parent).hash == key.hash))
                continue;
            rp_command despawn = {.operation = RP_DESPAWN, .actor = rp_actor_in(world, slot)};
            if (world->waking.count)
                rp_wake_if_doomed(world, &despawn);
            if (rp_alive(world, despawn.actor))
                rp_destroy_tree(world, slot, origin);
        }
    }
    rp_status status = cancel_spawns(world, key);
    return status ? status : rp_present_scene(world, key, true);
}

static void swap_resource(rp_world *world, const rp_command *command) {
    const rp_component_info *info = &world->game->components[command->id];
    char *resource = rp_store_write(&world->store, info->id, 0), *value = rp_command_value(command);
    memcpy(world->scratch_values[info->id], resource, info->size);
    rp_value_copy_authored(info->descriptor->type, resource, value);
    memcpy(value, world->scratch_values[info->id], info->size);
}

static bool has_put_resource(const rp_world *world, const rp_command *command) {
    return command->operation == RP_PUT_RESOURCE && command->id != RP_NO_ID &&
           (size_t)((const char *)command - world->committing.bytes) < world->commit_cursor;
}

void rp_restore_resources(rp_world *world, rp_actor first) {
    const rp_buffer *queue = &world->committing;
    RP_EACH_COMMAND (command, queue, 0) {
        if (!has_put_resource(world, command) || !rp_actor_equal(command->actor, first))
            continue;
        // A later scene's values stand, and that scene now answers for the old ones.
        const rp_command *later = command;
        while ((later = rp_command_after(queue, later)) &&
               !(has_put_resource(world, later) && later->id == command->id)) {
        }
        if (later)
            memcpy(rp_command_value(later), rp_command_value(command), command->value_bytes);
        else
            swap_resource(world, command);
        command->id = RP_NO_ID;
    }
}

rp_status rp_apply_to_scene(rp_world *world, const rp_command *command, const void *value) {
    if (command->operation == RP_PUT_RESOURCE) {
        if (rp_actor_is_null(command->actor) || rp_alive(world, command->actor))
            swap_resource(world, command);
        return RP_OK;
    }
    rp_string name = *(const rp_string *)value;
    switch (command->operation) {
    case RP_SET_SCENE:
        return move_tree(world, command->actor.index, name);
    case RP_PRESENT_SCENE:
        return rp_present_scene(world, name, command->argument);
    case RP_CLOSE_SCENE:
        return close_scene(world, name, command->origin);
    default:
        return rp_claim_id(world, command->actor.index, name);
    }
}

static rp_status submit(rp_world *world, rp_command command, const char *scene) {
    rp_string key;
    if (world->sealed)
        return rp_check_changeable(world, "change a scene");
    rp_status status = rp_scene_intern(world, scene, &key);
    command.value_bytes = sizeof key;
    return status ? status : rp_submit(world, &command, &key);
}

rp_status rp_scene_close(rp_world *world, const char *scene) {
    return submit(world, (rp_command){.operation = RP_CLOSE_SCENE}, scene);
}

rp_status rp_set_scene_presented(rp_world *world, const char *scene, bool presented) {
    return submit(world, (rp_command){.operation = RP_PRESENT_SCENE, .argument = presented}, scene);
}

rp_status rp_set_scene(rp_world *world, rp_actor actor, const char *scene) {
    return submit(world, (rp_command){.operation = RP_SET_SCENE, .actor = actor}, scene);
}

bool rp_scene_presented(const rp_world *world, const char *scene) {
    return !rp_scene_is_hidden(world, rp_scene_key(scene));
}

const char *rp_scene_of(const rp_world *world, rp_actor actor) {
    if (!rp_alive(world, actor))
        return "";
    rp_string key = rp_scene_in(world, actor.index);
    return key.hash ? rp_string_text(world, key) : RP_MAIN_SCENE;
}
