// A part is saved as a small world of its own. Each actor that it refers to, but does not hold, is
// there as a stand-in that has only its id.
#include "archive/archive.h"

#include <reprise/component.h>
#include <reprise/service.h>

#include "archive/sections.h"
#include "archive/transplant.h"
#include "base/message.h"
#include "world/calls.h"
#include "world/hierarchy.h"
#include "world/lifecycle.h"
#include "world/load.h"
#include "world/plan.h"
#include "world/scenes.h"

#include <stdio.h>

// Appends the slots of the trees, parents first.
static bool list_trees(const rp_world *world, const rp_buffer *roots, rp_buffer *slots) {
    const uint32_t *root = (const void *)roots->bytes;
    for (size_t left = roots->size / sizeof *root; left; left--, root++)
        for (uint32_t slot = *root; slot != RP_NO_SLOT;
             slot = rp_next_in_tree(world, *root, slot, true))
            if (!rp_buffer_append(rp_memory_of(world), slots, &slot, sizeof slot))
                return false;
    return true;
}

// Appends the part's root, or each actor of its scene that is below no other.
static bool list_roots(const rp_world *world, const rp_part *part, rp_buffer *roots) {
    const rp_allocator *memory = rp_memory_of(world);
    if (!part->scene)
        return rp_actor_is_null(part->root) ||
               rp_buffer_append(memory, roots, &part->root.index, sizeof part->root.index);
    uint64_t scene = rp_scene_key(part->scene).hash;
    for (rp_actor top = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(top);
         top = rp_find_next(world, top)) {
        for (uint32_t slot = top.index;
             slot != RP_NO_SLOT && !rp_links_of(world, top.index).parent;) {
            bool inside = rp_scene_in(world, slot).hash == scene;
            if (inside && !rp_buffer_append(memory, roots, &slot, sizeof slot))
                return false;
            slot = rp_next_in_tree(world, top.index, slot, !inside);
        }
    }
    return true;
}

static void call_on_slots(rp_world *world, const uint32_t *slots, size_t count,
                          rp_callback callback) {
    uint16_t ids[RP_MAX_COMPONENTS];
    rp_seal seal = rp_seal_world(world);
    for (const uint32_t *slot = slots; count--; slot++) {
        uint32_t listed = rp_tile_components(world, *slot >> 6, world->game->lifecycle_set, ids);
        for (uint32_t i = 0; i < listed; i++)
            if (rp_store_has(&world->store, ids[i], *slot) &&
                !rp_has_flag(world, ids[i], RP_ASLEEP, *slot))
                rp_call(world, &world->game->components[ids[i]], *slot, callback);
    }
    rp_unseal_world(world, seal);
}

static rp_status spawn_stand_in(rp_transplant *work, rp_actor outsider, rp_actor *actor) {
    return rp_load_spawn(work->to, NULL, rp_id(work->from, outsider), NULL, actor);
}

static rp_status extract(rp_transplant *work, const rp_part *part, uint64_t *resources) {
    const rp_game *game = work->from->game;
    rp_status status = rp_load_begin(work->to);
    if (!status)
        status = rp_transplant_actors(work);
    for (const rp_component *const *listed = part->resources; listed && *listed && !status;
         listed++) {
        const rp_component_info *info = rp_game_info_of_kind(game, *listed, RP_STORAGE_RESOURCE);
        if (!info)
            return rp_unknown_type(work->to, *listed, RP_STORAGE_RESOURCE);
        rp_bits_add(resources, info->id);
        status =
            rp_transplant_value(work, &info->shape, rp_store_value(&work->from->store, info->id, 0),
                                rp_store_write(&work->to->store, info->id, 0));
    }
    if (!status && !(status = rp_transplant_ties(work)))
        rp_transplant_possess(work);
    return status;
}

static rp_status write_part(rp_world *world, const rp_part *part, const rp_buffer *slots,
                            rp_buffer *roots, rp_buffer *out) {
    uint64_t resources[RP_MAX_COMPONENTS / 64] = {0};
    rp_transplant work = {.from = world,
                          .to = rp_world_create_inert(world),
                          .slots = (const void *)slots->bytes,
                          .slot_count = slots->size / sizeof(uint32_t),
                          .stand_in = spawn_stand_in};
    if (!work.to)
        return rp_out_of_memory(world);
    // Stand-ins may need a tile more than the world has.
    work.to->options.max_actors = RP_MAX_ACTORS;
    rp_status status = extract(&work, part, resources);
    rp_extent extent = {.is_part = true, .roots = *roots, .resources = resources};
    uint32_t *root = (void *)roots->bytes;
    for (size_t left = roots->size / sizeof *root; left; left--, root++)
        *root = rp_transplanted(&work, *root).index;
    if (status)
        rp_world_fail(world, status, "%s", rp_world_error(work.to));
    else if (!rp_write_state(work.to, &extent, out))
        status = rp_out_of_memory(world);
    rp_transplant_release(&work);
    rp_world_destroy(work.to);
    return status;
}

rp_status rp_archive_write_part(rp_world *world, const rp_part *part, rp_buffer *out) {
    rp_status status = rp_check_idle(world, "save a part of the world");
    rp_buffer slots = {0}, roots = {0};
    if (status)
        return status;
    if (!part)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the part to save is null");
    bool has_root = !rp_actor_is_null(part->root);
    if (part->scene && (has_root || !*part->scene))
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "%s",
                             has_root ? "a part cannot have both a root and a scene"
                                      : "a scene's name cannot be empty");
    if (has_root && !rp_alive(world, part->root))
        return rp_refuse(world, RP_NOT_IN_WORLD, "save", part->root, RP_NO_ID);
    if (!list_roots(world, part, &roots) || !list_trees(world, &roots, &slots)) {
        status = rp_out_of_memory(world);
    } else {
        const uint32_t *listed = (const void *)slots.bytes;
        call_on_slots(world, listed, slots.size / sizeof *listed, RP_CALL_SUSPEND);
        status = write_part(world, part, &slots, &roots, out);
        call_on_slots(world, listed, slots.size / sizeof *listed, RP_CALL_RESUME);
    }
    rp_buffer_release(rp_memory_of(world), &slots);
    rp_buffer_release(rp_memory_of(world), &roots);
    return status;
}

typedef struct arrival {
    rp_transplant work;
    rp_reading *reading;
    char prefix[24];
    rp_buffer slots, values;
} arrival;

static rp_status find_by_id(rp_transplant *work, rp_actor outsider, rp_actor *actor) {
    const char *id = rp_id(work->from, outsider);
    *actor = rp_find(work->to, id);
    if (!rp_plan_refresh(work->to))
        return rp_out_of_memory(work->to);
    // The root must not go under a copy of its own tree, and cannot go under what is retiring.
    if (rp_alive(work->to, *actor) &&
        ((work->to->tiles[actor->index >> 6].newborn & rp_bit(actor->index)) ||
         rp_is_retiring(work->to, actor->index)))
        *actor = RP_NULL_ACTOR;
    if (rp_actor_is_null(*actor))
        rp_report_loss(&((arrival *)work)->reading->losses,
                       "this world has no actor \"%.128s\", so references to it are null", id);
    return RP_OK;
}

static bool ids_clash(arrival *load, uint64_t copy) {
    rp_transplant *work = &load->work;
    snprintf(load->prefix, sizeof load->prefix, "%llu", (unsigned long long)copy);
    work->prefix = copy > 1 ? load->prefix : NULL;
    for (size_t i = 0; i < work->slot_count; i++)
        if (!rp_actor_is_null(rp_find(work->to, rp_transplant_id(work, work->slots[i]))))
            return true;
    // A queued spawn has its id already, though it cannot be found by it.
    RP_EACH_COMMAND (command, &work->to->queue, 0)
        if (!work->prefix && command->operation == RP_SPAWN &&
            !rp_actor_is_null(rp_find(load->reading->inert, rp_id(work->to, command->actor))))
            return true;
    return false;
}

// As for a scene, this finds a free number that follows a taken one.
static void choose_prefix(arrival *load) {
    uint64_t taken = 0, vacant = 1;
    for (; ids_clash(load, vacant); vacant *= 2)
        taken = vacant;
    while (vacant - taken > 1) {
        uint64_t middle = taken + (vacant - taken) / 2;
        *(ids_clash(load, middle) ? &taken : &vacant) = middle;
    }
    ids_clash(load, vacant);
}

// Resources are made ready in `values`, and are put in place once nothing can fail.
static rp_status carry_resources(arrival *load, bool commit) {
    const rp_catalogue *catalogue = &load->reading->catalogue;
    rp_world *world = load->work.to;
    size_t offset = 0;
    for (const rp_stored_type *type = catalogue->types;
         type < catalogue->types + catalogue->type_count; type++) {
        if (!type->has_values || !type->info || type->storage != RP_STORAGE_RESOURCE)
            continue;
        const rp_component_info *info = type->info;
        if (commit)
            memcpy(rp_store_write(&world->store, info->id, 0), load->values.bytes + offset,
                   info->size);
        else if (!rp_buffer_push(rp_memory_of(world), &load->values, info->size))
            return rp_out_of_memory(world);
        else if (rp_transplant_value(&load->work, &info->shape,
                                     rp_store_value(&load->work.from->store, info->id, 0),
                                     load->values.bytes + offset))
            break;
        offset += info->size;
    }
    return load->work.status;
}

static bool ticks(const rp_component *type) {
    const rp_subsystem_rules *rules = type->subsystem;
    return type->storage == RP_STORAGE_SUBSYSTEM &&
           (rules->fixed_update || rules->mid_update || rules->update);
}

static bool holds(const arrival *load, const rp_component *type) {
    const rp_world *part = load->work.from;
    for (rp_actor actor = rp_find_next(part, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(part, actor))
        if (type->storage <= RP_STORAGE_EMBEDDED && rp_component_has(part, actor, type))
            return true;
    return false;
}

// A component's `awake` would have made the subsystems that drive it, but a part gets no `awake`.
static void make_companions(const arrival *load) {
    rp_world *world = load->work.to;
    for (uint32_t id = 0; id < world->game->component_count; id++) {
        const rp_component *type = world->game->components[id].descriptor;
        for (const rp_component *const *companion = type->companions; companion && *companion;
             companion++)
            if (ticks(*companion) && !rp_subsystem_find(world, *companion) && holds(load, type))
                rp_subsystem_get(world, *companion);
    }
}

static void bring_to_life(arrival *load) {
    rp_world *world = load->work.to;
    uint32_t *slots = (void *)load->slots.bytes;
    for (size_t i = 0; i < load->work.slot_count; i++)
        slots[i] = rp_transplanted(&load->work, slots[i]).index;
    rp_load_keep(world);
    rp_transplant_possess(&load->work);
    call_on_slots(world, slots, load->work.slot_count, RP_CALL_RESUME);
    for (size_t i = 0; i < load->work.slot_count; i++)
        rp_tile_set_add(&world->toggled, slots[i] >> 6);
    rp_settle_toggled(world, false);
    rp_plan_invalidate(world);
    rp_wake(world, RP_WAKE_EACH_SPAWN, NULL);
}

static rp_status judge(arrival *load) {
    size_t count = load->work.contested;
    if (count)
        rp_report_loss(&load->reading->losses,
                       "dropped %llu possession%s, since the actor outside the part has another",
                       (unsigned long long)count, rp_plural(count));
    return rp_judge_losses(&load->reading->losses);
}

static rp_status implant(arrival *load, rp_actor *root) {
    rp_transplant *work = &load->work;
    rp_world *world = work->to;
    size_t queued = world->queue.size;
    if (!list_trees(work->from, &load->reading->extent.roots, &load->slots))
        return rp_out_of_memory(world);
    work->slots = (const void *)load->slots.bytes;
    work->slot_count = load->slots.size / sizeof(uint32_t);
    choose_prefix(load);
    rp_status status = rp_load_begin(world);
    if (status)
        return status;
    if ((status = rp_transplant_actors(work)) || (status = carry_resources(load, false)) ||
        (status = rp_transplant_ties(work)) || (status = judge(load))) {
        world->queue.size = queued;
        rp_load_cancel(world);
        return status;
    }
    carry_resources(load, true);
    if (root && work->slot_count)
        *root = rp_transplanted(work, work->slots[0]);
    bring_to_life(load);
    if (!world->inert)
        make_companions(load);
    return RP_OK;
}

rp_status rp_archive_read_part(rp_world *world, const void *bytes, size_t size_bytes,
                               const rp_load_options *options, rp_actor *root) {
    rp_reading reading;
    if (root)
        *root = RP_NULL_ACTOR;
    rp_status status = rp_reading_begin(&reading, world, bytes, size_bytes, options, true);
    if (!status) {
        arrival load = {.work = {.from = reading.inert, .to = world, .stand_in = find_by_id},
                        .reading = &reading};
        status = implant(&load, root);
        rp_transplant_release(&load.work);
        rp_buffer_release(rp_memory_of(world), &load.slots);
        rp_buffer_release(rp_memory_of(world), &load.values);
    }
    rp_reading_end(&reading);
    return status;
}
