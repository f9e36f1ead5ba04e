// The list of what travels, and reading it from a world or from an image of one.
#include "net/replica/replica.h"

#include "content/compression.h"
#include "world/slots.h"
#include "world/swarm/swarms.h"
#include "world/text.h"

// The owner and the stamp come first, since the rest depends on who lives.
static const rp_engine_column engine_channels[] = {
    RP_OWNERS, RP_STAMPS, RP_SPAWN_IDS, RP_SCENE_IDS, RP_NAMES, RP_TAGS,
    RP_SCENES, RP_LAYERS, RP_INACTIVE,  RP_LINKS,     RP_PAWNS, RP_CONTROLLERS};

enum { ENGINE_CHANNEL_COUNT = sizeof engine_channels / sizeof *engine_channels };

static void *keep(const rp_world *world, rp_channels *channels, size_t size_bytes) {
    return rp_arena_allocate(rp_memory_of(world), &channels->arena, size_bytes);
}

// The engine's values have no shape of their own: each is a string, or plain bytes.
static bool add_engine_channel(const rp_world *world, rp_channels *channels,
                               rp_engine_column which) {
    static const char zeros[sizeof(rp_links)];
    uint32_t column = rp_column_of(world, which);
    uint32_t size = which == RP_OWNERS ? sizeof(uint64_t) : world->store.columns[column].size;
    rp_shape *shape = keep(world, channels, sizeof *shape);
    rp_channel_field *field = keep(world, channels, sizeof *field);
    if (!shape || !field)
        return false;
    bool textual = rp_column_holds_strings(world, column);
    *shape = (rp_shape){.type = textual ? RP_TYPE(rp_string) : RP_TYPE(uint8_t),
                        .size = size,
                        .uses = RP_IN_ALL,
                        .holds = textual ? RP_HOLDS_STRING : 0};
    *field = (rp_channel_field){shape, zeros, column, 0};
    rp_channel_kind kind = which == RP_OWNERS   ? RP_CHANNEL_OWNER
                           : which == RP_STAMPS ? RP_CHANNEL_STAMP
                                                : RP_CHANNEL_ENGINE;
    channels->at[channels->count++] = (rp_channel){kind, column, NULL, size != 0, field};
    return true;
}

static bool add_type_channel(const rp_world *world, rp_channels *channels,
                             const rp_component_info *info, rp_channel_kind kind) {
    rp_channel *channel = &channels->at[channels->count++];
    *channel = (rp_channel){kind, info->id, info, 0, NULL};
    if (!(channel->fields =
              keep(world, channels, (info->shape.child_count + 1) * sizeof *channel->fields)))
        return false;
    for (uint32_t i = 0; i < info->shape.child_count; i++) {
        const rp_shape *shape = &info->shape.children[i];
        bool apart = kind == RP_CHANNEL_SWARM;
        if (rp_travels(shape))
            channel->fields[channel->field_count++] =
                (rp_channel_field){shape, info->defaults + shape->offset,
                                   apart ? rp_swarm_field_column(world, info->id, i) : info->id,
                                   apart ? 0 : shape->offset};
    }
    if (kind == RP_CHANNEL_COMPONENT && info->descriptor->can_disable)
        channels->at[channels->count++] =
            (rp_channel){RP_CHANNEL_SWITCH, world->flag_columns[info->id] + RP_OFF, info, 0, NULL};
    return true;
}

static bool add_type(const rp_world *world, rp_channels *channels, const rp_component_info *info) {
    switch (info->storage) {
    case RP_STORAGE_ATTACHABLE:
    case RP_STORAGE_EMBEDDED:
        return add_type_channel(world, channels, info, RP_CHANNEL_COMPONENT);
    case RP_STORAGE_MANDATORY:
        return add_type_channel(world, channels, info, RP_CHANNEL_TRANSFORM);
    case RP_STORAGE_SWARM:
        return add_type_channel(world, channels, info, RP_CHANNEL_SWARM);
    case RP_STORAGE_RESOURCE:
        return add_type_channel(world, channels, info, RP_CHANNEL_RESOURCE);
    default:
        return true;
    }
}

static void write_classes(rp_writer *out, const rp_shape *shape) {
    rp_write_number(out, rp_travels(shape));
    for (uint32_t i = 0; i < shape->child_count; i++)
        write_classes(out, &shape->children[i]);
}

// The catalogue does not say which fields travel, nor the defaults that updates leave out.
static bool hash_schema(const rp_world *world, rp_channels *channels) {
    rp_buffer bytes = {0};
    rp_packer packer;
    rp_packer_begin(&packer, world, &bytes);
    rp_catalogue_write(&packer.out, world->game);
    for (const rp_channel *channel = channels->at; channel < channels->at + channels->count;
         channel++) {
        if (channel->info)
            write_classes(&packer.out, &channel->info->shape);
        if (channel->info && channel->kind == RP_CHANNEL_SWARM)
            rp_write_number(&packer.out, channel->info->swarm->rules->capacity);
        for (uint32_t i = 0; i < channel->field_count; i++)
            rp_replica_write(&packer, channel->fields[i].shape, channel->fields[i].defaults);
    }
    bool written = rp_packer_end(&packer);
    channels->schema = written ? rp_checksum(bytes.bytes, bytes.size) : 0;
    rp_buffer_release(rp_memory_of(world), &bytes);
    return written;
}

bool rp_channels_build(const rp_world *world, rp_channels *channels) {
    const rp_game *game = world->game;
    size_t most = ENGINE_CHANNEL_COUNT + 2 * (size_t)game->component_count;
    bool made = (channels->at = keep(world, channels, most * sizeof *channels->at)) != NULL;
    for (size_t i = 0; made && i < ENGINE_CHANNEL_COUNT; i++)
        made = add_engine_channel(world, channels, engine_channels[i]);
    for (uint32_t id = 0; made && id < game->component_count; id++)
        made = add_type(world, channels, &game->components[id]);
    return made && hash_schema(world, channels);
}

static const uint64_t *mask_of(const rp_side *side, uint32_t column, uint32_t tile) {
    static const uint64_t none;
    const rp_store *store = &side->world->store;
    if (tile >> 6 >= store->page_capacity)
        return &none;
    if (!side->past)
        return &rp_store_page(store, column, tile)->masks[tile & 63];
    const rp_frozen_page *page = rp_image_page(store, side->image, column, tile);
    return page ? &page->masks[tile & 63] : &none;
}

uint64_t rp_side_mask(const rp_side *side, uint32_t column, uint32_t tile) {
    return *mask_of(side, column, tile);
}

rp_block_view rp_side_block(const rp_side *side, uint32_t column, uint32_t tile) {
    const rp_store *store = &side->world->store;
    if (column == rp_column_of(side->world, RP_OWNERS))
        return (rp_block_view){(const char *)mask_of(side, column, tile), 0};
    const rp_column *described = &store->columns[column];
    if (tile >> 6 >= store->page_capacity || !rp_store_ready(store, column, tile))
        return (rp_block_view){described->blank, 0};
    if (!side->past)
        return (rp_block_view){rp_store_value(store, column, tile * 64), 0};
    return rp_frozen_view(described, rp_image_page(store, side->image, column, tile), tile);
}

uint64_t rp_channel_lanes(const rp_side *side, const rp_channel *channel, uint32_t tile) {
    uint32_t stamps = rp_column_of(side->world, RP_STAMPS);
    switch (channel->kind) {
    case RP_CHANNEL_OWNER:
        return rp_side_mask(side, channel->column, tile) != 0;
    case RP_CHANNEL_STAMP:
        return UINT64_MAX;
    case RP_CHANNEL_TRANSFORM:
        return rp_side_mask(side, stamps, tile);
    case RP_CHANNEL_SWARM:
        return rp_side_mask(side, channel->column, tile);
    case RP_CHANNEL_RESOURCE:
        return !tile;
    default:
        return rp_side_mask(side, channel->column, tile) & rp_side_mask(side, stamps, tile);
    }
}

static uint64_t column_changes(rp_world *world, const rp_image *earlier, uint32_t column,
                               uint32_t page) {
    rp__page *open = world->store.tables[column][page];
    return open->ready ? rp_page_changes((rp_page *)open, earlier) : 0;
}

uint64_t rp_channel_changes(rp_world *world, const rp_image *earlier, const rp_channel *channel,
                            uint32_t page) {
    if (page >= world->store.page_capacity)
        return 0;
    uint64_t tiles = column_changes(world, earlier, channel->column, page);
    // A birth need not write these: a queued spawn has its id already.
    if (channel->kind == RP_CHANNEL_TRANSFORM ||
        channel->column == rp_column_of(world, RP_SPAWN_IDS))
        tiles |= column_changes(world, earlier, rp_column_of(world, RP_STAMPS), page);
    for (uint32_t i = 0; channel->kind == RP_CHANNEL_SWARM && i < channel->field_count; i++)
        tiles |= column_changes(world, earlier, channel->fields[i].column, page);
    return tiles;
}

static uint64_t lanes_with_other_bytes(rp_block_view a, rp_block_view b, size_t size,
                                       uint64_t lanes) {
    uint64_t others = 0;
    RP_EACH_BIT (lane, lanes)
        if (memcmp(rp_block_value(a, lane, size), rp_block_value(b, lane, size), size) != 0)
            others |= rp_bit(lane);
    return others;
}

uint64_t rp_channel_compare(const rp_side *a, const rp_side *b, const rp_channel *channel,
                            uint32_t tile, uint64_t lanes, uint64_t fields[64]) {
    uint64_t changed = 0, suspects = 0;
    rp_block_view from = {0}, to = {0};
    size_t size = 0;
    for (uint32_t i = 0; lanes && i < channel->field_count; i++) {
        const rp_channel_field *field = &channel->fields[i];
        if (!i || field->column != field[-1].column) {
            from = rp_side_block(a, field->column, tile);
            to = rp_side_block(b, field->column, tile);
            size = channel->info ? a->world->store.columns[field->column].size : field->shape->size;
            suspects = a->tag == b->tag ? lanes_with_other_bytes(from, to, size, lanes) : lanes;
        }
        RP_EACH_BIT (lane, suspects) {
            if (rp_replica_equal(field->shape, rp_block_value(from, lane, size) + field->offset,
                                 a->tag, rp_block_value(to, lane, size) + field->offset, b->tag))
                continue;
            fields[lane] = (changed & rp_bit(lane) ? fields[lane] : 0) | rp_bit(i);
            changed |= rp_bit(lane);
        }
    }
    return changed;
}

// A swarm's blocks are made in order, so that its arrays have no gap.
static bool prepare_rows(rp_world *world, const rp_component_info *info, uint32_t last) {
    rp_store *store = &world->store;
    if (!rp_store_grow_detached(store, last + 1))
        return false;
    uint32_t tile = last + 1;
    while (tile && !rp_store_ready(store, info->id, tile - 1))
        tile--;
    for (; tile <= last; tile++) {
        for (uint32_t side = 0; side < info->side_column_count; side++)
            if (!rp_store_prepare(store, world->side_columns[info->id] + side, tile))
                return false;
        if (!rp_store_prepare(store, info->id, tile))
            return false;
    }
    return true;
}

bool rp_channel_prepare(rp_world *world, const rp_channel *channel, uint32_t tile) {
    if (channel->kind == RP_CHANNEL_SWARM)
        return prepare_rows(world, channel->info, tile);
    if (channel->kind == RP_CHANNEL_COMPONENT)
        return rp_prepare_instance(world, channel->info, tile);
    return rp_store_prepare(&world->store, channel->column, tile);
}
