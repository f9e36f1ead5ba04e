// Which systems conflict, and the stages that follow from it.
// A stage is a run of a phase's list in which no two systems conflict. Stages depend on nothing but
// the game, so that a fault ends the same work at every thread count.
#include "schema/builder.h"

#include "base/printer.h"

static bool changes(uint32_t access) {
    return rp_access_writes(access) || access == RP_ACCESS_WRITE_SWARM;
}

static bool uses(const rp_game *game, const rp_system_info *system, uint32_t id) {
    const rp_filter *filter = &system->filter;
    for (uint32_t i = 0; i < filter->count; i++)
        if (filter->ids[i] == id && filter->accesses[i] != RP_ACCESS_WITH &&
            filter->accesses[i] != RP_ACCESS_WITHOUT)
            return true;
    const struct rp_swarm_rules *swarm = game->components[id].descriptor->swarm;
    return system->reads_spatial &&
           (id == game->transform_id || id == game->spatial_id || (swarm && swarm->position));
}

// A type that `writer` writes and `other` uses, or RP_NO_ID.
static uint32_t disturbed(const rp_game *game, const rp_system_info *writer,
                          const rp_system_info *other) {
    const rp_filter *filter = &writer->filter;
    for (uint32_t i = 0; i < filter->count; i++)
        if (changes(filter->accesses[i]) && uses(game, other, filter->ids[i]))
            return filter->ids[i];
    return RP_NO_ID;
}

static uint32_t contested(const rp_game *game, uint32_t a, uint32_t b) {
    uint32_t id = disturbed(game, &game->systems[a], &game->systems[b]);
    return id != RP_NO_ID ? id : disturbed(game, &game->systems[b], &game->systems[a]);
}

static bool joins(const rp_game *game, const uint16_t *ids, uint32_t first, uint32_t next) {
    for (uint32_t i = first; i < next; i++)
        if (ids[i] == RP_NO_ID || ids[next] == RP_NO_ID || ids[i] == ids[next] ||
            game->systems[ids[i]].descriptor->exclusive ||
            game->systems[ids[next]].descriptor->exclusive ||
            contested(game, ids[i], ids[next]) != RP_NO_ID)
            return false;
    return next - first < RP_MAX_STAGE_SYSTEMS;
}

rp_status rp_builder_find_stages(rp_builder *builder, rp_phase phase) {
    rp_game *game = builder->game;
    const rp_id_list *order = &game->schedule[phase];
    if (!(game->stage_sizes[phase] = rp_builder_allocate(builder, order->count)))
        return RP_OUT_OF_MEMORY;
    for (uint32_t first = 0, next = 0; next < order->count; next++) {
        if (!joins(game, order->ids, first, next))
            first = next;
        game->stage_sizes[phase][first]++;
    }
    return RP_OK;
}

static void print_system(rp_printer *out, const rp_game *game, const uint16_t *ids,
                         uint32_t position) {
    const rp_system_info *system = &game->systems[ids[position]];
    const char *lead = "; after ";
    rp_print(out, "    %s: %s", system->descriptor->name,
             system->divisible               ? "split over threads"
             : system->descriptor->exclusive ? "alone"
                                             : "on one thread");
    for (uint32_t i = position; i-- > 0 && ids[i] != RP_NO_ID;) {
        uint32_t id = contested(game, ids[i], ids[position]);
        if (id == RP_NO_ID)
            continue;
        rp_print(out, "%s%s (%s)", lead, game->systems[ids[i]].descriptor->name,
                 game->components[id].descriptor->name);
        lead = ", ";
    }
    rp_print(out, "\n");
}

size_t rp_game_print_schedule(const rp_game *game, char *text, size_t capacity) {
    static const char *const names[] = {"fixed_update", "update", "late_update"};
    rp_printer out = {text, capacity, 0};
    rp_print(&out, "%s", game->system_count ? "" : "The game has no systems.\n");
    for (rp_phase phase = 0; phase < RP_PHASE_COUNT; phase++) {
        const rp_id_list *order = &game->schedule[phase];
        if (order->count)
            rp_print(&out, "%s\n", names[phase]);
        for (uint32_t i = 0, stages = 0; i < order->count; i++) {
            if (order->ids[i] == RP_NO_ID) {
                rp_print(&out, "  sync point\n");
                continue;
            }
            if (game->stage_sizes[phase][i])
                rp_print(&out, "  stage %u\n", (unsigned)++stages);
            print_system(&out, game, order->ids, i);
        }
    }
    return out.length;
}
