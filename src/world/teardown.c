// Destroying instances and trees of actors. It allocates nothing that it needs, so it cannot fail.
#include "world/hierarchy.h"
#include "world/lifecycle.h"
#include "world/plain.h"
#include "world/slots.h"

#include <stdio.h>

// Whether an actor has an added component is often a toss-up, so this does not branch on it.
static inline void clear_columns(rp_store *store, uint32_t tile, uint64_t lanes) {
    size_t i = tile & 63, index = tile >> 6;
    const uint64_t *word = rp_store_tile_set(store, tile), *end = word + store->tile_set_words;
    rp__page **const *tables = store->tables;
    do {
        for (uint64_t rest = *word; rest; rest &= rest - 1) {
            rp__page *page = tables[rp_lowest_bit(rest)][index];
            uint64_t mask = page->masks[i];
            page->masks[i] = mask & ~lanes;
            page->touched[i] |= (mask & lanes) != 0;
        }
        tables += 64;
    } while (++word != end);
}

static inline void close_nursery(rp_world *world, const rp_tile *record) {
    rp_nursery *nursery = &world->nurseries[record->type];
    nursery->epoch = nursery->streak = 0;
}

static inline void free_lanes(rp_world *world, uint32_t tile, uint64_t lanes) {
    rp_tile *record = &world->tiles[tile];
    if (lanes && !record->free)
        rp_tile_set_add(&world->open_tiles[record->type], tile);
    record->free |= lanes;
    if (record->free && record->free == ~record->exhausted)
        rp_tile_set_add(&world->vacant, tile);
}

// What only some deaths need: a transform to reset, a slot to retire, or a tile to offer again.
__attribute__((noinline)) static rp_status give_back(rp_world *world, uint32_t slot) {
    rp_store *store = &world->store;
    uint32_t tile = slot >> 6, transform = world->game->transform_id;
    rp_tile *record = &world->tiles[tile];
    if (rp_bits_have(rp_store_tile_set(store, tile), transform))
        memcpy(rp_store_write(store, transform, slot), store->columns[transform].blank,
               sizeof(rp_transform));
    bool exhausted = store->head.stamps[slot] == RP__GENERATION_MASK;
    if (RP__UNLIKELY(exhausted)) {
        rp_store_set(store, rp_column_of(world, RP_EXHAUSTED), slot);
        record->exhausted |= rp_bit(slot);
    }
    free_lanes(world, tile, exhausted ? 0 : rp_bit(slot));
    return RP_OK;
}

// This cannot fail. It has a status so that its calls can be tail calls.
static RP__ALWAYS_INLINE rp_status vacate(rp_world *world, uint32_t slot, bool may_have_transform) {
    world->state.actor_count--;
    world->store.head.version = 0;
    clear_columns(&world->store, slot >> 6, rp_bit(slot));
    rp_tile *record = &world->tiles[slot >> 6];
    uint32_t generation = ((uint32_t *)world->store.head.stamps)[slot] &= ~RP__LIVE_BIT;
    close_nursery(world, record);
    uint64_t free = record->free | rp_bit(slot);
    if (may_have_transform || generation == RP__GENERATION_MASK || !record->free ||
        free == ~record->exhausted)
        return give_back(world, slot);
    record->free = free;
    return RP_OK;
}

void rp_free_slot(rp_world *world, uint32_t slot) {
    rp_tile *record = &world->tiles[slot >> 6];
    record->newborn &= ~rp_bit(slot);
    record->joint &= ~rp_bit(slot);
    record->dying &= ~rp_bit(slot);
    if (record->plan_epoch == world->plan_epoch)
        rp_plan_forget(world, slot);
    vacate(world, slot, true);
}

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

__attribute__((noinline)) static rp_status despawn(rp_world *world, rp_actor actor) {
    if (rp_commits_directly(world, actor) && rp_dies_quietly(world, actor.index)) {
        rp_free_slot(world, actor.index);
        return RP_OK;
    }
    if (world->deferring && rp_queue_lone_despawn(world, actor))
        return RP_OK;
    return rp_submit(world, &(rp_command){.operation = RP_DESPAWN, .actor = actor}, NULL);
}

static inline bool holds_only_plain_columns(const rp_world *world, uint32_t tile) {
    const uint64_t *columns = rp_store_tile_set(&world->store, tile);
    size_t word = 0;
    while (!(columns[word] & world->entangling_columns[word]))
        if (++word == world->store.tile_set_words)
            return true;
    return false;
}

// With nothing queued and no load under way, a tile has no plan and no marks to clear.
rp_status rp_despawn(rp_world *world, rp_actor actor) {
    if (RP__UNLIKELY(!rp_commits_directly(world, actor) || world->loading ||
                     !holds_only_plain_columns(world, actor.index >> 6)))
        return despawn(world, actor);
    return vacate(world, actor.index, false);
}

// Goes on until an actor needs more than its bits cleared, and returns how far it got. The first
// pass gathers each tile's lanes, and the second clears them all at once.
static size_t despawn_plainly(rp_world *world, size_t count, const rp_actor *actors) {
    uint32_t *stamps = (uint32_t *)world->store.head.stamps, key = world->store.head.stamp_key;
    uint32_t slot_count = world->store.head.slot_count;
    rp_tile *tiles = world->tiles;
    size_t end = 0;
    for (; end < count; end++) {
        uint32_t slot = actors[end].index, stamp = actors[end].stamp ^ key;
        if (RP__UNLIKELY(slot >= slot_count || stamps[slot] != stamp ||
                         stamp == (RP__LIVE_BIT | RP__GENERATION_MASK) ||
                         !holds_only_plain_columns(world, slot >> 6)))
            break;
        stamps[slot] = stamp & ~RP__LIVE_BIT;
        tiles[slot >> 6].dying |= rp_bit(slot);
    }
    for (size_t i = 0; i < end; i++) {
        uint32_t tile = actors[i].index >> 6;
        uint64_t lanes = tiles[tile].dying;
        if (!lanes)
            continue;
        tiles[tile].dying = 0;
        clear_columns(&world->store, tile, lanes);
        close_nursery(world, &tiles[tile]);
        free_lanes(world, tile, lanes);
    }
    world->state.actor_count -= (uint32_t)end;
    world->store.head.version = 0;
    return end;
}

rp_status rp_despawn_many(rp_world *world, size_t count, const rp_actor *actors) {
    if (world->sealed)
        return rp_check_changeable(world, "despawn");
    if (count && !actors)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "cannot despawn: the array is null");
    for (size_t i = 0; i < count; i++) {
        if (!world->deferring && !world->pending && !world->loading)
            i += despawn_plainly(world, count - i, actors + i);
        if (i == count)
            break;
        if (!rp_plan_refresh(world))
            return rp_out_of_memory(world);
        if (!(rp_alive(world, actors[i]) || rp_is_reserved(world, actors[i])) ||
            rp_is_retiring(world, actors[i].index))
            continue;
        rp_status status = rp_despawn(world, actors[i]);
        if (status)
            return status;
    }
    return RP_OK;
}
