// Checking terms, systems and the schedule.
#include "base/message.h"
#include "schema/builder.h"

#include <string.h>

static rp_status add_term(const rp_game *game, const rp_term *term, rp_filter *filter,
                          rp_error *error) {
    uint32_t index = filter->count++;
    filter->accesses[index] = (uint8_t)term->access;
    filter->ids[index] = RP_NO_ID;
    if (term->access == RP_ACCESS_INCLUDE_INACTIVE) {
        filter->include_inactive = true;
        return RP_OK;
    }
    if (term->access == RP_ACCESS_READ_SPATIAL || term->access == RP_ACCESS_ALWAYS)
        return RP_OK;
    if ((unsigned)term->access > RP_ACCESS_ALWAYS)
        return rp_error_set(error, RP_INVALID_ARGUMENT, "has a term with an unknown access");
    const rp_component_info *info = rp_game_component_info(game, term->component);
    if (!info)
        return rp_error_set(error, RP_UNKNOWN_COMPONENT,
                            "has a term whose component is not in the game");
    const char *name = info->descriptor->name;
    bool of_swarm = term->access >= RP_ACCESS_READ_SWARM;
    if (of_swarm != (info->storage == RP_STORAGE_SWARM) || info->storage > RP_STORAGE_SWARM)
        return rp_error_set(error, RP_INVALID_ARGUMENT, "treats the %s \"%s\" as a %s",
                            rp_storage_noun(info->storage), name, of_swarm ? "swarm" : "component");
    if (info->storage == RP_STORAGE_RESOURCE && term->access > RP_ACCESS_WRITE)
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "can only read or write \"%s\", which is a resource", name);
    if (info->storage == RP_STORAGE_MANDATORY && term->access > RP_ACCESS_WRITE &&
        term->access != RP_ACCESS_LOOKUP && term->access != RP_ACCESS_WITH)
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "treats \"%s\" as if it could be missing; every actor has it", name);
    for (uint32_t i = 0; i < index; i++)
        if (filter->ids[i] == info->id &&
            (term->access == RP_ACCESS_LOOKUP) == (filter->accesses[i] == RP_ACCESS_LOOKUP))
            return rp_error_set(error, RP_INVALID_ARGUMENT, "has two terms for \"%s\"", name);
    filter->ids[index] = (uint16_t)info->id;
    return RP_OK;
}

rp_status rp_filter_build(const rp_game *game, const rp_term *terms, uint32_t max_count,
                          rp_filter *filter, rp_error *error) {
    rp_status status = RP_OK;
    filter->count = 0;
    filter->include_inactive = false;
    for (; terms && terms->access && !status; terms++)
        status =
            filter->count == max_count
                ? rp_error_set(error, RP_OVER_LIMIT, "has more than %u terms", (unsigned)max_count)
                : add_term(game, terms, filter, error);
    return status;
}

// A row's job cannot look up what it writes, since other rows may be at work on that.
static void grant_lookups(const rp_game *game, rp_system_info *info, uint32_t term) {
    uint32_t access = info->filter.accesses[term], id = info->filter.ids[term];
    if (id == RP_NO_ID || access == RP_ACCESS_WITH || access == RP_ACCESS_WITHOUT)
        return;
    bool written = rp_access_writes(access) || access == RP_ACCESS_WRITE_SWARM;
    if (written && info->per_row && rp_is_on_actors(game->components[id].storage))
        return;
    info->readable_terms |= UINT32_C(1) << term;
    info->writable_terms |= (uint32_t)written << term;
}

rp_status rp_describe_job(const rp_game *game, rp_system_info *info, rp_error *error) {
    const rp_filter *filter = &info->filter;
    rp_status status =
        rp_filter_build(game, info->terms, RP_MAX_SYSTEM_TERMS, &info->filter, error);
    bool writes_shared = false;
    for (uint32_t i = 0; i < filter->count && !status; i++) {
        uint32_t access = filter->accesses[i], id = filter->ids[i];
        grant_lookups(game, info, i);
        info->reads_spatial |= access == RP_ACCESS_READ_SPATIAL;
        info->always |= access == RP_ACCESS_ALWAYS;
        writes_shared |= access == RP_ACCESS_WRITE_SWARM;
        if (!rp_access_writes(access))
            continue;
        info->writes_transform |= id == game->transform_id;
        writes_shared |= game->components[id].storage == RP_STORAGE_RESOURCE;
        for (uint32_t j = 0; j < filter->count; j++)
            info->looks_up_what_it_writes |=
                filter->ids[j] == id && filter->accesses[j] == RP_ACCESS_LOOKUP;
    }
    info->divisible = info->per_row && !writes_shared && !info->looks_up_what_it_writes &&
                      !(info->descriptor && info->descriptor->exclusive);
    return status;
}

static rp_status describe(rp_builder *builder, rp_system_info *info) {
    const rp_system *system = info->descriptor;
    rp_error error;
    if (!system->row == !system->run)
        return rp_builder_refuse(builder, system->file, "system \"%s\" needs either `row` or `run`",
                                 system->name);
    info->terms = system->terms;
    info->per_row = system->row != NULL;
    info->name_hash = rp_text_hash(system->name, strlen(system->name));
    if (rp_describe_job(builder->game, info, &error))
        return rp_builder_refuse(builder, system->file, "system \"%s\" %s", system->name,
                                 error.message);
    return RP_OK;
}

// Marks each system of the phase as listed, by the entry that gathering made for it.
static rp_status schedule(rp_builder *builder, rp_phase phase) {
    rp_game *game = builder->game;
    const rp_system *const *list = rp_rules_systems(&game->rules, phase);
    rp_id_list *order = &game->schedule[phase];
    while (list && list[order->count])
        order->count++;
    if (!(order->ids = rp_builder_allocate(builder, order->count * sizeof *order->ids)))
        return RP_OUT_OF_MEMORY;
    for (uint32_t i = 0; list && i < order->count; i++) {
        rp_map_entry *entry = rp_map_find(&builder->seen, (uintptr_t)list[i]);
        order->ids[i] = entry ? (uint16_t)entry->number : RP_NO_ID;
        if (entry)
            entry->number |= UINT64_C(1) << 32;
    }
    return rp_builder_find_stages(builder, phase);
}

rp_status rp_builder_describe_systems(rp_builder *builder) {
    rp_game *game = builder->game;
    rp_status status = RP_OK;
    game->system_count = rp_named_count(&builder->systems);
    if (!(game->systems = rp_builder_allocate(builder, game->system_count * sizeof *game->systems)))
        return RP_OUT_OF_MEMORY;
    for (uint32_t id = 0; id < game->system_count && !status; id++) {
        rp_system_info *info = &game->systems[id];
        *info = (rp_system_info){.descriptor = rp_named_at(&builder->systems, id)->descriptor,
                                 .id = id};
        rp_map_find(&builder->seen, (uintptr_t)info->descriptor)->number = id;
        status = describe(builder, info);
    }
    for (rp_phase phase = 0; phase < RP_PHASE_COUNT && !status; phase++)
        status = schedule(builder, phase);
    for (uint32_t id = 0; id < game->system_count && !status; id++) {
        const rp_system *system = game->systems[id].descriptor;
        if (!(rp_map_find(&builder->seen, (uintptr_t)system)->number >> 32))
            status = rp_builder_refuse(builder, system->file,
                                       "system \"%s\" is in no list, so it would never run; add it "
                                       "to a phase, as in RP_DEFINE_GAME(.update = RP_LIST(%s))",
                                       system->name, system->name);
    }
    return status;
}
