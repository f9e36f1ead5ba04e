// The column RP_ENTRY_PARTS holds a set of component ids for each actor that has any.
#include "world/entries.h"

#include "world/attendant.h"
#include "world/fields.h"
#include "world/journal.h"

static bool comes_with_type(const rp_world *world, uint32_t id, uint32_t tile) {
    return id == world->game->transform_id ||
           rp_bits_have(rp_type_in(world, tile * 64)->listed, id);
}

bool rp_note_entry_part(rp_world *world, uint32_t slot, uint32_t id) {
    if (comes_with_type(world, id, slot >> 6))
        return true;
    uint32_t column = rp_column_of(world, RP_ENTRY_PARTS);
    rp__page *page = rp_store_prepare(&world->store, column, slot >> 6);
    if (!page || !rp_journal_note(world, column, slot >> 6))
        return false;
    uint64_t *parts = (void *)rp_store_value(&world->store, column, slot);
    if (!rp__present(page, slot))
        memset(parts, 0, world->store.columns[column].size);
    rp_bits_add(parts, id);
    rp_page_set(page, slot);
    return true;
}

void rp_forget_entry_part(rp_world *world, uint32_t slot, uint32_t id) {
    uint32_t column = rp_column_of(world, RP_ENTRY_PARTS);
    if (rp_store_has(&world->store, column, slot))
        ((uint64_t *)(void *)rp_store_write(&world->store, column, slot))[id / 64] &= ~rp_bit(id);
}

uint64_t rp_lanes_added_later(const rp_world *world, uint32_t id, uint32_t tile) {
    uint64_t lanes = rp_store_mask(&world->store, id, tile);
    if (!lanes || comes_with_type(world, id, tile))
        return 0;
    RP_EACH_BIT (lane, lanes & rp_engine_mask(world, RP_ENTRY_PARTS, tile))
        if (rp_bits_have(rp_engine_value(world, RP_ENTRY_PARTS, tile * 64 + lane), id))
            lanes &= ~rp_bit(lane);
    return lanes;
}

bool rp_was_added_later(const rp_world *world, rp_actor actor, const rp_component *component) {
    const rp_component_info *info = rp_attached_info(world, component);
    return info && rp_alive(world, actor) &&
           (rp_lanes_added_later(world, info->id, actor.index >> 6) & rp_bit(actor.index));
}
