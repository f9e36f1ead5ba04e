// Destroying instances and trees of actors. It allocates nothing that it needs, so it cannot fail.
#include "world/hierarchy.h"
#include "world/lifecycle.h"
#include "world/slots.h"

#include <stdio.h>

// An instance that never had `awake` gets no hook, unless a scene codec may have given it
// something to release.
static void call_if_due(rp_world *world, const rp_component_info *info, uint32_t slot,
                        rp_callback callback) {
    bool owns = callback == RP_CALL_DEINIT && world->loading && info->descriptor->scene_read;
    if (!rp_store_has(&world->store, info->id, slot) ||
        (!owns && rp_has_flag(world, info->id, RP_ASLEEP, slot)))
        return;
    if (callback != RP_CALL_ON_DISABLE || rp_has_flag(world, info->id, RP_ENABLED, slot))
        rp_call(world, info, slot, callback);
}

void rp_destroy_instance(rp_world *world, const rp_component_info *info, uint32_t slot) {
    if (info->has_lifecycle) {
        call_if_due(world, info, slot, RP_CALL_ON_DISABLE);
        call_if_due(world, info, slot, RP_CALL_ON_DESTROY);
        call_if_due(world, info, slot, RP_CALL_DEINIT);
    }
    rp_detach(world, info->id, slot);
}

static void call_in_reverse(rp_world *world, uint32_t slot, rp_callback callback) {
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t i = rp_tile_components(world, slot >> 6, world->game->lifecycle_set, ids); i--;)
        call_if_due(world, &world->game->components[ids[i]], slot, callback);
}

static void write_epitaph(rp_world *world, uint32_t slot, uint32_t origin) {
    rp__page *page = rp_store_prepare(&world->store, rp_column_of(world, RP_EPITAPHS), slot >> 6);
    if (!page)
        return;
    rp_actor actor = rp_actor_in(world, slot);
    rp_epitaph *epitaph = (void *)rp__value(page, slot, sizeof *epitaph);
    *epitaph =
        (rp_epitaph){actor.stamp & RP__GENERATION_MASK, origin, world->state.tick.number, ""};
    snprintf(epitaph->id, sizeof epitaph->id, "%s", rp_id(world, actor));
}

static void release(rp_world *world, uint32_t slot, uint32_t origin) {
    if (world->game->has_lifecycle)
        call_in_reverse(world, slot, RP_CALL_DEINIT);
    if (world->options.strict)
        write_epitaph(world, slot, origin);
    rp_unlink(world, slot);
    rp_free_slot(world, slot);
}

static uint32_t first_leaf(const rp_world *world, uint32_t slot) {
    for (uint32_t child; (child = rp_links_of(world, slot).first_child);)
        slot = child - 1;
    return slot;
}

// An actor's slot is freed just before its parent's hooks run, so that the hooks of every child see
// all their siblings, and those of the parent see no children.
void rp_destroy_tree(rp_world *world, uint32_t root, uint32_t origin) {
    if (rp_dies_quietly(world, root)) {
        rp_free_slot(world, root);
        return;
    }
    for (uint32_t slot = root; slot != RP_NO_SLOT; slot = rp_next_in_tree(world, root, slot, true))
        world->tiles[slot >> 6].dying |= rp_bit(slot);
    for (uint32_t slot = first_leaf(world, root);;) {
        for (uint32_t child; (child = rp_links_of(world, slot).first_child);)
            release(world, child - 1, origin);
        if (world->game->has_lifecycle) {
            call_in_reverse(world, slot, RP_CALL_ON_DISABLE);
            call_in_reverse(world, slot, RP_CALL_ON_DESTROY);
        }
        if (slot == root)
            break;
        rp_links links = rp_links_of(world, slot);
        slot = links.next ? first_leaf(world, links.next - 1) : links.parent - 1;
    }
    release(world, root, origin);
}
