// A load's actors are the newborn ones: the same mark by which a failed spawn is undone.
#include "world/load.h"

#include "world/entries.h"
#include "world/hierarchy.h"
#include "world/identity.h"
#include "world/lifecycle.h"
#include "world/plan.h"
#include "world/slots.h"

typedef struct claim {
    uint32_t tile;
    uint64_t former_owner;
} claim;

bool rp_is_document(const rp_world *world) {
    return world->inert;
}

rp_status rp_load_begin(rp_world *world) {
    rp_status status = rp_check_changeable(world, "load a scene");
    if (status)
        return status;
    world->loading = true;
    world->before_load = world->state;
    world->claims.size = 0;
    return RP_OK;
}

static bool note_claim(rp_world *world, uint32_t tile) {
    claim noted = {tile, rp_engine_mask(world, RP_OWNERS, tile)};
    return rp_buffer_append(rp_memory_of(world), &world->claims, &noted, sizeof noted);
}

rp_status rp_load_spawn(rp_world *world, const rp_actor_type *type, const char *id,
                        const rp_scene_view *view, rp_actor *actor) {
    const rp_actor_info *info = rp_game_actor_info(world->game, type);
    rp_string text = {.hash = 0};
    *actor = RP_NULL_ACTOR;
    rp_status status = rp_world_intern(world, id, &text);
    if (status || (!rp_has_open_slot(world, info) && (status = rp_prepare_slots(world, info, 1))))
        return status;
    if (!world->open_tiles[info->id].count && !note_claim(world, rp_next_spawn_tile(world, info)))
        return rp_out_of_memory(world);
    *actor = rp_take_slot(world, info, !text.hash);
    uint32_t slot = actor->index, tile = slot >> 6, views = rp_column_of(world, RP_VIEWS);
    rp_give_birth(world, info, slot);
    world->tiles[tile].newborn |= rp_bit(slot);
    rp_tile_set_add(&world->waking, tile);
    if (text.hash && !rp_store_prepare(&world->store, rp_column_of(world, RP_SCENE_IDS), tile))
        return rp_out_of_memory(world);
    if (text.hash)
        rp_set_scene_id(world, slot, text);
    if (!world->game->has_lifecycle)
        return RP_OK;
    if (!rp_store_prepare(&world->store, views, tile))
        return rp_out_of_memory(world);
    *(const rp_scene_view **)(void *)rp_store_value(&world->store, views, slot) = view;
    return RP_OK;
}

void *rp_load_component(rp_world *world, rp_actor actor, const rp_component *component) {
    const rp_component_info *info = rp_game_component_info(world->game, component);
    if (info->storage == RP_STORAGE_MANDATORY)
        return rp_write_transform(world, actor.index);
    if (!rp_store_has(&world->store, info->id, actor.index)) {
        if (!rp_prepare_instance(world, info, actor.index >> 6) ||
            !rp_note_entry_part(world, actor.index, info->id))
            return NULL;
        rp_copy_value(rp_store_value(&world->store, info->id, actor.index), info->defaults,
                      info->size);
        rp_attach(world, info, actor.index);
    }
    return rp_store_write(&world->store, info->id, actor.index);
}

void rp_load_omit(rp_world *world, rp_actor actor, const rp_component *component) {
    rp_detach(world, rp_game_component_info(world->game, component)->id, actor.index);
}

rp_status rp_load_finish(rp_world *world, const rp_scene_view **culprit) {
    rp_tile_set_clear(&world->toggled);
    rp_status status = rp_wake(world, RP_WAKE_ALL_OR_NONE, culprit);
    world->loading = false;
    return status;
}

void rp_load_keep(rp_world *world) {
    RP_EACH_TILE (tile, &world->waking)
        world->tiles[tile].newborn = 0;
    world->loading = false;
}

// No hook has seen the load's handles, so even their generations can be given back.
static void take_back(rp_world *world, uint32_t slot) {
    while (rp_links_of(world, slot).first_child)
        rp_unlink(world, rp_links_of(world, slot).first_child - 1);
    rp_unlink(world, slot);
    rp_free_slot(world, slot);
    --*(uint32_t *)(void *)rp_store_write(&world->store, rp_column_of(world, RP_STAMPS), slot);
    rp_store_clear(&world->store, rp_column_of(world, RP_EXHAUSTED), slot);
}

void rp_load_cancel(rp_world *world) {
    for (size_t offset = 0; offset < world->claims.size; offset += sizeof(claim)) {
        const claim *taken = (const void *)(world->claims.bytes + offset);
        rp_set_owner(world, taken->tile, taken->former_owner);
    }
    RP_EACH_TILE (tile, &world->waking) {
        RP_EACH_BIT (lane, world->tiles[tile].newborn)
            take_back(world, tile * 64 + lane);
        rp_review_tile(world, tile);
    }
    rp_tile_set_clear(&world->waking);
    rp_tile_set_clear(&world->toggled);
    rp_plan_invalidate(world);
    rp_expire_access(world);
    world->state = world->before_load;
    world->loading = false;
}
