// Components' instances, with how far each has come in its lifecycle.
#include "archive/sections.h"

#include "world/hierarchy.h"
#include "world/slots.h"

static bool has_mask(uint32_t traits, rp_instance_flag flag) {
    return traits & (flag == RP_OFF ? RP_STORED_SWITCH : RP_STORED_LIFECYCLE);
}

// Only the transforms that are not the identity are stored.
static uint64_t moved_lanes(const rp_world *world, uint32_t tile) {
    uint64_t lanes = 0;
    bool written = rp_store_ready(&world->store, world->game->transform_id, tile);
    RP_EACH_BIT (lane, written ? rp_engine_mask(world, RP_STAMPS, tile) : 0)
        if (memcmp((const char *)rp_transform_in(world, tile * 64 + lane),
                   (const char *)rp_blank_transforms, sizeof(rp_transform)) != 0)
            lanes |= rp_bit(lane);
    return lanes;
}

void rp_write_instances(rp_packer *packer, const rp_component_info *info) {
    const rp_world *world = packer->world;
    uint32_t next = 0;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        RP_EACH_BIT (i, world->store.tables[info->id][page]->ready) {
            uint32_t tile = page * 64 + i;
            uint64_t lanes = info->storage == RP_STORAGE_MANDATORY
                                 ? moved_lanes(world, tile)
                                 : rp_store_mask(&world->store, info->id, tile);
            if (!lanes)
                continue;
            rp_write_block_head(&packer->out, &next, tile, lanes);
            for (rp_instance_flag flag = 0; flag < RP_FLAG_COUNT; flag++)
                if (has_mask(rp_traits_of(info), flag))
                    rp_write_word(&packer->out, rp_flag_mask(world, info->id, flag, tile));
            rp_pack_lanes(packer, &info->shape, rp_store_value(&world->store, info->id, tile * 64),
                          lanes);
        }
    }
    rp_write_number(&packer->out, 0);
}

// The column's page exists, and so does its block unless it is only masks.
static void add_lanes(rp_world *world, uint32_t column, uint32_t tile, uint64_t lanes) {
    if (!lanes)
        return;
    rp__page *page = rp_store_prepare(&world->store, column, tile);
    page->masks[tile & 63] |= lanes;
    page->touched[tile & 63] = true;
}

static const char *defaults_in(const rp_world *world, const rp_component_info *info,
                               uint32_t tile) {
    const rp_actor_info *type = rp_type_in(world, tile * 64);
    for (uint32_t i = 0; i < type->part_count; i++)
        if (type->parts[i].id == info->id)
            return type->parts[i].defaults;
    return info->defaults;
}

static bool may_have(const rp_world *world, const rp_component_info *info, uint32_t tile) {
    return info->storage != RP_STORAGE_EMBEDDED ||
           rp_bits_have(rp_type_in(world, tile * 64)->listed, info->id);
}

// A component that has gained hooks counts as having been through them.
static void set_flags(rp_world *world, rp_stored_type *type, uint32_t tile, uint64_t lanes,
                      uint64_t flags[RP_FLAG_COUNT]) {
    uint32_t id = type->info->id, traits = rp_traits_of(type->info);
    if (!(traits & RP_STORED_SWITCH)) {
        type->switched_on += rp_bit_count(flags[RP_OFF]);
        flags[RP_OFF] = 0;
    }
    if (!(type->traits & RP_STORED_LIFECYCLE))
        flags[RP_ENABLED] = lanes & rp_active_lanes(world, tile) & ~flags[RP_OFF];
    for (rp_instance_flag flag = 0; flag < RP_FLAG_COUNT; flag++)
        if (has_mask(traits, flag))
            add_lanes(world, world->flag_columns[id] + flag, tile, flags[flag]);
}

static bool read_values(rp_unpacker *unpacker, rp_stored_type *type, uint32_t tile,
                        uint64_t lanes) {
    const rp_component_info *info = type->info;
    char *block = rp_store_write(&unpacker->world->store, info->id, tile * 64);
    if (lanes == UINT64_MAX && type->root.verbatim && !rp_needs_migration(type)) {
        const char *packed = rp_read_bytes(&unpacker->in, UINT64_C(64) * info->size);
        if (packed && info->size)
            memcpy(block, packed, (size_t)64 * info->size);
        return packed != NULL;
    }
    const char *defaults = defaults_in(unpacker->world, info, tile);
    RP_EACH_BIT (lane, lanes) {
        char *value = block + (size_t)lane * info->size;
        if (!type->root.verbatim)
            rp_copy_value(value, defaults, info->size);
        if (!rp_unpack(unpacker, type, value))
            return false;
        if (info->has_native)
            rp_shape_clear_native(&info->shape, value);
    }
    return true;
}

static bool read_block(rp_unpacker *unpacker, rp_stored_type *type, uint32_t tile, uint64_t lanes) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    const rp_component_info *info = type->info;
    uint64_t flags[RP_FLAG_COUNT], stray = lanes & ~rp_engine_mask(world, RP_STAMPS, tile);
    for (rp_instance_flag flag = 0; flag < RP_FLAG_COUNT; flag++)
        stray |= (flags[flag] = has_mask(type->traits, flag) ? rp_read_word(in) : 0) & ~lanes;
    if (!rp_reader_expect(in, !stray, "a dead actor has a component") ||
        !rp_reader_expect(in,
                          !(flags[RP_ASLEEP] & ~flags[RP_UNSTARTED]) &&
                              !(flags[RP_ENABLED] & flags[RP_UNSTARTED]),
                          "an instance has had its hooks out of order"))
        return false;
    if (!info || !may_have(world, info, tile)) {
        type->dropped += rp_bit_count(lanes);
        return rp_read_bytes(in, (uint64_t)rp_bit_count(lanes) * type->root.size) != NULL;
    }
    if (!rp_prepare_instance(world, info, tile))
        return rp_reader_out_of_memory(in);
    if (!read_values(unpacker, type, tile, lanes))
        return false;
    if (info->storage != RP_STORAGE_MANDATORY) {
        add_lanes(world, info->id, tile, lanes);
        set_flags(world, type, tile, lanes, flags);
    }
    return true;
}

bool rp_read_instances(rp_unpacker *unpacker, rp_stored_type *type) {
    uint32_t next = 0, tile_count = unpacker->world->state.tile_count;
    for (uint64_t lanes; rp_read_block_head(&unpacker->in, &next, tile_count, &lanes);)
        if (!read_block(unpacker, type, next - 1, lanes))
            return false;
    return rp_reader_ok(&unpacker->in);
}

static bool add_instances(rp_world *world, const rp_component_info *info, uint32_t tile,
                          uint64_t lanes) {
    if (lanes && !rp_prepare_instance(world, info, tile))
        return false;
    RP_EACH_BIT (lane, lanes) {
        rp_copy_value(rp_store_value(&world->store, info->id, tile * 64 + lane),
                      defaults_in(world, info, tile), info->size);
        rp_attach(world, info, tile * 64 + lane);
    }
    return true;
}

// Whether an actor of the tile can have all that the component requires, at every remove.
static bool can_satisfy(const rp_world *world, const rp_component_info *info, uint32_t tile) {
    uint16_t pending[RP_MAX_COMPONENTS];
    uint64_t seen[RP_MAX_COMPONENTS / 64] = {0};
    for (uint32_t count = 0;; info = &world->game->components[pending[--count]]) {
        if (!may_have(world, info, tile))
            return false;
        for (uint32_t i = 0; i < info->required.count; i++) {
            if (!rp_bits_have(seen, info->required.ids[i]))
                pending[count++] = info->required.ids[i];
            rp_bits_add(seen, info->required.ids[i]);
        }
        if (!count)
            return true;
    }
}

static void drop_instances(rp_unpacker *unpacker, const rp_component_info *info, uint32_t tile) {
    rp_world *world = unpacker->world;
    uint64_t lanes = rp_store_mask(&world->store, info->id, tile);
    for (uint32_t i = 0; i < unpacker->catalogue->type_count; i++)
        if (unpacker->catalogue->types[i].info == info)
            unpacker->catalogue->types[i].dropped += rp_bit_count(lanes);
    RP_EACH_BIT (lane, lanes)
        rp_detach(world, info->id, tile * 64 + lane);
}

static bool meet_requirements(rp_unpacker *unpacker, uint32_t tile) {
    rp_world *world = unpacker->world;
    const rp_game *game = world->game;
    uint16_t ids[RP_MAX_COMPONENTS];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = rp_tile_components(world, tile, game->attached_set, ids); i--;) {
            const rp_component_info *info = &game->components[ids[i]];
            if (info->required.count && !can_satisfy(world, info, tile))
                drop_instances(unpacker, info, tile);
            for (uint32_t j = 0; j < info->required.count; j++) {
                const rp_component_info *needed = &game->components[info->required.ids[j]];
                uint64_t lacking = rp_store_mask(&world->store, info->id, tile) &
                                   ~rp_store_mask(&world->store, needed->id, tile);
                changed |= lacking != 0;
                if (!add_instances(world, needed, tile, lacking))
                    return false;
            }
        }
    }
    return true;
}

static bool has_sleepers(const rp_world *world, uint32_t tile) {
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t i = rp_tile_components(world, tile, world->game->lifecycle_set, ids); i--;)
        if (rp_flag_mask(world, ids[i], RP_ASLEEP, tile))
            return true;
    return false;
}

bool rp_complete_actors(rp_unpacker *unpacker, const rp_buffer *owners, bool *asleep) {
    rp_world *world = unpacker->world;
    bool made = true;
    for (uint32_t tile = 0; made && tile < world->state.tile_count; tile++) {
        const rp_stored_actor_type *old =
            &unpacker->catalogue
                 ->actor_types[((const uint16_t *)(const void *)owners->bytes)[tile]];
        for (uint32_t i = 0; made && i < old->info->part_count; i++) {
            const rp_component_info *part = &world->game->components[old->info->parts[i].id];
            if (part->storage == RP_STORAGE_EMBEDDED || !rp_bits_have(old->listed, part->id))
                made = add_instances(world, part, tile,
                                     rp_engine_mask(world, RP_STAMPS, tile) &
                                         ~rp_store_mask(&world->store, part->id, tile));
        }
        made = made && meet_requirements(unpacker, tile);
        *asleep = *asleep || has_sleepers(world, tile);
    }
    return made || rp_reader_out_of_memory(&unpacker->in);
}
