// Copying a template into the queue, as a prefab or as a scene.
#include <reprise/prefab.h>

#include "world/calls.h"
#include "world/entries.h"
#include "world/load.h"
#include "world/plan.h"
#include "world/scenes.h"
#include "world/slots.h"
#include "world/templates.h"

typedef struct member {
    rp_actor actor;
    uint64_t former_owner; // Of its tile.
} member;

typedef struct order {
    const rp_template *made;
    rp_string scene;
    uint32_t origin;
    bool as_scene;
    size_t spare_bytes;
} order;

static const rp_actor_info *type_of(const rp_world *world, const rp_template *made, uint32_t i) {
    return &world->game->actor_types[((const uint16_t *)(const void *)made->types.bytes)[i]];
}

// Nothing has seen these handles, so even their generations can be given back.
static void take_back(rp_world *world, const member *members, uint32_t count) {
    rp_store *store = &world->store;
    while (count--) {
        uint32_t slot = members[count].actor.index;
        rp_store_clear(store, rp_column_of(world, RP_RESERVED), slot);
        rp_store_clear(store, rp_column_of(world, RP_SPAWN_IDS), slot);
        rp_store_clear(store, rp_column_of(world, RP_ENTRY_PARTS), slot);
        --*(uint32_t *)(void *)rp_store_write(store, rp_column_of(world, RP_STAMPS), slot);
        rp_tile kept = world->tiles[slot >> 6];
        rp_set_owner(world, slot >> 6, members[count].former_owner);
        rp_review_tile(world, slot >> 6);
        world->tiles[slot >> 6].newborn = kept.newborn;
        world->tiles[slot >> 6].joint = kept.joint;
        world->tiles[slot >> 6].dying = kept.dying;
    }
    rp_plan_invalidate(world);
    rp_expire_access(world);
}

static rp_status reserve_member(rp_world *world, const rp_actor_info *type, member *reserved) {
    rp_status status = rp_has_open_slot(world, type) ? RP_OK : rp_prepare_slots(world, type, 1);
    if (status)
        return status;
    if (world->journal.open && !rp_journal_reservation(world, type))
        return rp_out_of_memory(world);
    reserved->former_owner = rp_engine_mask(world, RP_OWNERS, rp_next_spawn_tile(world, type));
    reserved->actor = rp_reserve(world, type);
    return RP_OK;
}

static rp_status note_extras(rp_world *world, const rp_template *made, const member *members) {
    const rp_extra *extras = (const void *)made->extras.bytes;
    for (size_t i = 0; i < made->extras.size / sizeof *extras; i++)
        if (!rp_note_entry_part(world, members[extras[i].member].actor.index, extras[i].id))
            return rp_out_of_memory(world);
    return RP_OK;
}

static rp_status reserve_all(rp_world *world, const rp_template *made, member *members) {
    uint32_t tile_count = world->state.tile_count, serial = world->state.spawn_serial, count = 0;
    rp_status status = RP_OK;
    while (count < made->member_count &&
           !(status = reserve_member(world, type_of(world, made, count), &members[count])))
        count++;
    if (status || (status = note_extras(world, made, members))) {
        take_back(world, members, count);
        world->state.tile_count = tile_count;
        world->state.spawn_serial = serial;
    }
    return status;
}

// A scene's actors are placed by commands of their own, which closing a scene leaves alone.
static void append_spawns(rp_world *world, const order *copy, const member *members) {
    uint32_t count = copy->made->member_count;
    bool inherits = copy->scene.hash && !copy->as_scene;
    for (uint32_t i = 0; i < count; i++) {
        rp_command spawn = {.operation = RP_SPAWN,
                            .id = (uint16_t)type_of(world, copy->made, i)->id,
                            .origin = copy->origin,
                            .actor = members[i].actor,
                            .argument = i ? RP_FOLLOWS : RP_HEADS,
                            .value_bytes = inherits ? sizeof copy->scene : 0};
        rp_command_append(world, &world->queue, &spawn, inherits ? &copy->scene : NULL, NULL);
    }
    for (uint32_t i = 0; copy->as_scene && i < count; i++) {
        rp_command place = {.operation = RP_SET_SCENE,
                            .origin = copy->origin,
                            .actor = members[i].actor,
                            .value_bytes = sizeof copy->scene};
        rp_command_append(world, &world->queue, &place, &copy->scene, NULL);
    }
}

static void append_commands(rp_world *world, const order *copy, const member *members,
                            size_t size_bytes) {
    const rp_buffer *relocations = &copy->made->relocations;
    size_t from = world->queue.size;
    if (!size_bytes)
        return;
    char *bytes = memcpy(world->queue.bytes + from, copy->made->commands.bytes, size_bytes);
    world->queue.size += size_bytes;
    const rp_relocation *each = (const void *)relocations->bytes;
    for (size_t left = relocations->size / sizeof *each; left && each->offset < size_bytes;
         left--, each++)
        memcpy(bytes + each->offset, &members[each->member].actor, sizeof(rp_actor));
    RP_EACH_COMMAND (command, &world->queue, copy->origin ? from : world->queue.size)
        command->origin = copy->origin;
}

static rp_status queue(rp_world *world, const order *copy, rp_actor *root) {
    const rp_template *made = copy->made;
    rp_buffer *room = &world->templates.members;
    size_t size_bytes = copy->as_scene ? made->commands.size : made->prefab_bytes;
    size_t most_bytes = 2 * (sizeof(rp_command) + sizeof(rp_string)) * made->member_count;
    if (!rp_buffer_reserve(rp_memory_of(world), room, made->member_count * sizeof(member)) ||
        !rp_buffer_reserve(rp_memory_of(world), &world->queue,
                           most_bytes + size_bytes + copy->spare_bytes))
        return rp_out_of_memory(world);
    member *members = (void *)room->bytes;
    rp_status status = reserve_all(world, made, members);
    if (status)
        return status;
    append_spawns(world, copy, members);
    append_commands(world, copy, members, size_bytes);
    *root = made->member_count ? members[made->root].actor : RP_NULL_ACTOR;
    return RP_OK;
}

rp_status rp_queue_copy(rp_world *world, rp_string name, rp_string scene, uint32_t origin,
                        size_t spare_bytes, rp_actor *root) {
    rp_status status = RP_OK;
    order copy = {rp_template_for(world, name, &status), scene, origin, false, spare_bytes};
    *root = RP_NULL_ACTOR;
    if (!copy.made)
        return status;
    if (copy.made->root_count != 1)
        return rp_world_fail(
            world, RP_INVALID_ARGUMENT,
            "cannot instantiate \"%s\": it has %u root actors, and a prefab has one",
            rp_string_text(world, name), (unsigned)copy.made->root_count);
    return queue(world, &copy, root);
}

// Makes what was queued from that offset on known to the plan, or for the host commits it.
static rp_status finish(rp_world *world, size_t from, rp_actor *root) {
    if (!world->deferring) {
        rp_status status = rp_commit(world);
        // An earlier command's failure is in the log, and is not this call's.
        if (!rp_alive(world, *root))
            *root = RP_NULL_ACTOR;
        return rp_actor_is_null(*root) ? status : RP_OK;
    }
    world->pending = true;
    world->store.head.direct_slots = 0;
    RP_EACH_COMMAND (command, &world->queue, from)
        if (!world->plan_stale && !rp_plan_note(world, command, rp_command_value(command)))
            rp_plan_invalidate(world);
    return RP_OK;
}

static rp_status begin(rp_world *world, const char *name, const char *what, rp_string *key) {
    return world->sealed || world->loading ? rp_check_changeable(world, what)
                                           : rp_world_intern(world, name, key);
}

rp_status rp_instantiate(rp_world *world, const char *name, rp_actor *root) {
    rp_actor made = RP_NULL_ACTOR;
    rp_string key = {.hash = 0};
    rp_status status = begin(world, name, "instantiate a prefab", &key);
    size_t from = status ? 0 : world->queue.size;
    if (!status && !(status = rp_queue_copy(world, key, rp_scene_in(world, rp_hooked_slot(world)),
                                            world->origin, 0, &made)))
        status = finish(world, from, &made);
    if (root)
        *root = status ? RP_NULL_ACTOR : made;
    return status;
}

rp_status rp_scene_open(rp_world *world, const char *name, const char *scene) {
    rp_string key = {.hash = 0};
    rp_actor root = RP_NULL_ACTOR;
    rp_status status = begin(world, name, "open a scene", &key);
    if (status)
        return status;
    order copy = {rp_template_for(world, key, &status), {.hash = 0}, world->origin, true, 0};
    size_t from = world->queue.size;
    if (!copy.made || (status = rp_scene_intern(world, scene ? scene : name, &copy.scene)) ||
        (status = queue(world, &copy, &root)))
        return status;
    return finish(world, from, &root);
}
