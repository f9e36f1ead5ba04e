// Creating, ticking and releasing subsystems. `world->subsystems` lists those whose `init` has run,
// which between calls are exactly those that have a rank, in the order of it.
#include "world/subsystems.h"

#include <reprise/service.h>

#include "world/calls.h"
#include "world/journal.h"

typedef struct rp_subsystem_instance {
    void *self;
    enum { ABSENT, INITIALISING, LIVE } stage;
} rp_subsystem_instance;

static const rp_subsystem_rules *rules_of(const rp_world *world, uint32_t id) {
    return world->game->components[id].descriptor->subsystem;
}

static rp_subsystem_record record_of(const rp_world *world, uint32_t id) {
    return *(const rp_subsystem_record *)(void *)rp_store_value(&world->store, id, 0);
}

bool rp_reserve_subsystems(rp_world *world) {
    const rp_id_list *all = &world->game->subsystems;
    if (!all->count)
        return true;
    world->subsystems = rp_world_keep(world, all->count * sizeof *world->subsystems);
    world->instances =
        rp_world_keep(world, world->game->component_count * sizeof *world->instances);
    bool made = world->subsystems && world->instances;
    for (uint32_t i = 0; made && i < all->count; i++)
        made = (world->instances[all->ids[i]].self =
                    rp_world_keep(world, rules_of(world, all->ids[i])->size_bytes + 1)) != NULL;
    return made;
}

static rp_status initialise(rp_world *world, uint32_t id) {
    const rp_subsystem_rules *rules = rules_of(world, id);
    rp_subsystem_instance *instance = &world->instances[id];
    uint32_t errors = world->error_count;
    memset(instance->self, 0, rules->size_bytes);
    instance->stage = INITIALISING;
    rp_seal seal = rp_seal_for_reading(world);
    rp_caller caller = rp_enter(world, RP_CALL_INIT, id, RP_NO_SLOT);
    rp_status status = rules->init ? rules->init(instance->self, world) : RP_OK;
    rp_leave(world, caller);
    rp_unseal_world(world, seal);
    instance->stage = status ? ABSENT : LIVE;
    if (status) {
        rp_release_services_from(world, rp_origin(RP_CALL_INIT, id));
        return rp_world_fail(world, status, "%s.init failed with status %d: %s",
                             world->game->components[id].descriptor->name, (int)status,
                             errors != world->error_count ? rp_world_error(world)
                                                          : rp_status_text(status));
    }
    world->subsystems[world->subsystem_count++] = (uint16_t)id;
    return RP_OK;
}

static bool accepts(rp_world *world, uint32_t id) {
    rp_world *outer = rp_calling_world;
    rp_seal seal = rp_seal_for_reading(world);
    rp_calling_world = world;
    bool accepted = !rules_of(world, id)->accepts || rules_of(world, id)->accepts(world);
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
    return accepted;
}

// The world is open to it even inside the `init` of another, which has asked for it.
static void start(rp_world *world, uint32_t id) {
    rp_seal seal = rp_seal_of(world);
    rp_unseal_world(world, (rp_seal){.deferring = world->deferring});
    rp_caller caller = rp_enter(world, RP_CALL_START, id, RP_NO_SLOT);
    rules_of(world, id)->start(world->instances[id].self, world);
    rp_leave(world, caller);
    rp_unseal_world(world, seal);
}

static rp_status create(rp_world *world, uint32_t id) {
    rp_status status =
        rp_journal_note(world, id, 0) ? initialise(world, id) : rp_out_of_memory(world);
    if (status)
        return status;
    *(rp_subsystem_record *)(void *)rp_store_write(&world->store, id, 0) =
        (rp_subsystem_record){world->subsystem_count, world->state.tick.number + 1};
    if (rules_of(world, id)->start && rp_may_run(world, id))
        start(world, id);
    return RP_OK;
}

rp_status rp_create_subsystems(rp_world *world, const uint64_t *skipped) {
    const rp_id_list *all = &world->game->subsystems;
    rp_status status = RP_OK;
    for (uint32_t i = 0; i < all->count && !status; i++) {
        uint32_t id = all->ids[i];
        if (!(skipped && rp_bits_have(skipped, id)) && !rules_of(world, id)->lazy &&
            world->instances[id].stage == ABSENT && accepts(world, id))
            status = create(world, id);
    }
    return status;
}

void *rp_subsystem_find(const rp_world *world, const rp_component *subsystem) {
    const rp_component_info *info =
        rp_game_info_of_kind(world->game, subsystem, RP_STORAGE_SUBSYSTEM);
    return !rp_is_barred(world, "use a subsystem") && info &&
                   world->instances[info->id].stage == LIVE
               ? world->instances[info->id].self
               : NULL;
}

void *rp_subsystem_get(rp_world *world, const rp_component *subsystem) {
    void *self = rp_subsystem_find(world, subsystem);
    if (self)
        return self;
    const rp_component_info *info =
        rp_game_info_of_kind(world->game, subsystem, RP_STORAGE_SUBSYSTEM);
    if (!info)
        rp_unknown_type(world, subsystem, RP_STORAGE_SUBSYSTEM);
    else if (world->sealed && (world->origin >> 16 != RP_CALL_INIT || world->reconciling))
        rp_check_changeable(world, "create a subsystem");
    else if (world->instances[info->id].stage == INITIALISING)
        rp_world_fail(world, RP_CYCLE, "subsystem \"%s\" is needed by its own `init`",
                      subsystem->name);
    else if (!accepts(world, info->id))
        rp_world_fail(world, RP_NOT_PRESENT, "subsystem \"%s\" declines this world",
                      subsystem->name);
    else if (!create(world, info->id))
        return world->instances[info->id].self;
    return NULL;
}

static void release_at(rp_world *world, uint32_t position) {
    uint32_t id = world->subsystems[position];
    rp_seal seal = rp_seal_for_reading(world);
    rp_caller caller = rp_enter(world, RP_CALL_RELEASE, id, RP_NO_SLOT);
    if (rules_of(world, id)->release)
        rules_of(world, id)->release(world->instances[id].self, world);
    rp_leave(world, caller);
    rp_release_services_from(world, rp_origin(RP_CALL_INIT, id));
    rp_unseal_world(world, seal);
    world->instances[id].stage = ABSENT;
    memmove(world->subsystems + position, world->subsystems + position + 1,
            (--world->subsystem_count - position) * sizeof *world->subsystems);
}

void rp_release_subsystems(rp_world *world) {
    while (world->subsystem_count)
        release_at(world, world->subsystem_count - 1);
}

// Lists the subsystems that have a rank in its order, and returns how many there are.
static uint32_t list_by_rank(const rp_world *world, uint16_t *ids) {
    const rp_id_list *all = &world->game->subsystems;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        uint64_t rank = record_of(world, all->ids[i]).rank;
        uint32_t place = count;
        for (; rank && place && record_of(world, ids[place - 1]).rank > rank; place--)
            ids[place] = ids[place - 1];
        if (rank)
            ids[place] = all->ids[i];
        count += rank != 0;
    }
    return count;
}

void rp_renumber_subsystems(rp_world *world) {
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t rank = list_by_rank(world, ids); rank; rank--)
        ((rp_subsystem_record *)(void *)rp_store_write(&world->store, ids[rank - 1], 0))->rank =
            rank;
}

rp_status rp_reconcile_subsystems(rp_world *world) {
    uint16_t wanted[RP_MAX_COMPONENTS];
    uint32_t count = list_by_rank(world, wanted);
    if (count == world->subsystem_count &&
        !memcmp(wanted, world->subsystems, count * sizeof *wanted))
        return RP_OK;
    for (uint32_t position = world->subsystem_count; position-- > 0;)
        if (!record_of(world, world->subsystems[position]).rank)
            release_at(world, position);
    rp_status status = RP_OK;
    world->reconciling = true;
    for (uint32_t i = 0; i < count && !status; i++)
        if (world->instances[wanted[i]].stage == ABSENT)
            status = initialise(world, wanted[i]);
    world->reconciling = false;
    if (status)
        rp_fault(world, "%s", rp_world_error(world));
    world->subsystem_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (world->instances[wanted[i]].stage == LIVE)
            world->subsystems[world->subsystem_count++] = wanted[i];
    return status ? RP_FAULT : RP_OK;
}

void rp_tick_subsystems(rp_world *world, rp_phase phase) {
    static const rp_callback callbacks[RP_PHASE_COUNT] = {RP_CALL_FIXED_UPDATE, RP_CALL_MID_UPDATE,
                                                          RP_CALL_UPDATE};
    for (uint32_t i = 0; i < world->subsystem_count; i++) {
        uint32_t id = world->subsystems[i];
        void (*hook)(void *, rp_world *, const rp_tick *) =
            phase == RP_PHASE_FIXED    ? rules_of(world, id)->fixed_update
            : phase == RP_PHASE_UPDATE ? rules_of(world, id)->mid_update
                                       : rules_of(world, id)->update;
        if (!hook || record_of(world, id).first_tick > world->state.tick.number ||
            !rp_may_tick(world, id))
            continue;
        rp_caller caller = rp_enter(world, callbacks[phase], id, RP_NO_SLOT);
        hook(world->instances[id].self, world, &world->state.tick);
        rp_leave(world, caller);
    }
}

void rp_tell_subsystems(rp_world *world, const uint64_t *subscribers, const rp_message *message) {
    for (uint32_t i = 0, count = world->subsystem_count; i < count; i++) {
        uint32_t id = world->subsystems[i];
        if (!rp_bits_have(subscribers, id) || !rp_may_run(world, id))
            continue;
        rp_caller caller = rp_enter(world, RP_CALL_ON_MESSAGE, id, RP_NO_SLOT);
        rules_of(world, id)->on_message(world->instances[id].self, world, message);
        rp_leave(world, caller);
    }
}
