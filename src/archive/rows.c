// What is not on actors: resources, subsystems, input, timers and swarms. All are runs of blocks.
// Timers' and swarms' skip no tile, so the memory that they take follows from their bytes.
#include "archive/sections.h"

#include <reprise/command.h>

#include "world/messages.h"
#include "world/swarm/swarms.h"

static uint32_t tiles_in_use(const rp_world *world, uint32_t id) {
    uint32_t count = 0;
    for (uint32_t tile = 0;
         tile < world->store.page_capacity * 64 && rp_store_ready(&world->store, id, tile); tile++)
        count = rp_store_mask(&world->store, id, tile) ? tile + 1 : count;
    return count;
}

static void write_timers(rp_packer *packer, const rp_component_info *info) {
    const rp_world *world = packer->world;
    for (uint32_t tile = 0, next = 0, count = tiles_in_use(world, info->id); tile < count; tile++) {
        uint64_t lanes = rp_store_mask(&world->store, info->id, tile);
        rp_write_block_head(&packer->out, &next, tile, lanes);
        RP_EACH_BIT (lane, lanes) {
            uint32_t row = tile * 64 + lane;
            rp_write_bytes(
                &packer->out,
                rp_store_value(&world->store, world->side_columns[info->id] + RP_ENVELOPES, row),
                sizeof(rp_envelope));
            rp_pack(packer, &info->shape, rp_store_value(&world->store, info->id, row));
        }
    }
}

static void write_swarm(rp_packer *packer, const rp_component_info *info) {
    const rp_world *world = packer->world;
    const rp_swarm_info *swarm = info->swarm;
    for (uint32_t tile = 0, next = 0, count = tiles_in_use(world, info->id); tile < count; tile++) {
        uint64_t lanes = rp_swarm_lanes(world, info->id, tile);
        rp_write_block_head(&packer->out, &next, tile, lanes);
        rp_write_word(&packer->out, rp_store_mask(&world->store,
                                                  rp_swarm_retiring_column(world, info->id), tile));
        RP_EACH_BIT (lane, lanes)
            for (uint32_t field = 0; field < swarm->field_count; field++)
                rp_pack(packer, &swarm->fields[field].shape,
                        rp_store_value(&world->store, rp_swarm_field_column(world, info->id, field),
                                       tile * 64 + lane));
    }
}

// Of input, only what differs from the defaults, since the rest is the same as none.
static uint64_t given_lanes(const rp_world *world, const rp_component_info *info) {
    uint64_t lanes = 0;
    RP_EACH_BIT (player, rp_store_mask(&world->store, info->id, 0))
        if (!rp_shape_equal(&info->shape, rp_store_value(&world->store, info->id, player),
                            info->defaults))
            lanes |= rp_bit(player);
    return lanes;
}

void rp_write_rows(rp_packer *packer, const rp_component_info *info) {
    const rp_world *world = packer->world;
    uint32_t next = 0;
    if (info->storage == RP_STORAGE_MESSAGE) {
        write_timers(packer, info);
    } else if (info->storage == RP_STORAGE_SWARM) {
        write_swarm(packer, info);
    } else if (world->store.columns[info->id].blank) {
        uint64_t lanes = info->storage == RP_STORAGE_INPUT ? given_lanes(world, info) : 1;
        rp_write_block_head(&packer->out, &next, 0, lanes);
        rp_pack_lanes(packer, &info->shape, rp_store_value(&world->store, info->id, 0), lanes);
    }
    rp_write_number(&packer->out, 0);
}

static bool read_timers(rp_unpacker *unpacker, rp_stored_type *type, uint32_t tile,
                        uint64_t lanes) {
    rp_world *world = unpacker->world;
    const rp_component_info *info = type->info;
    if (info && !rp_prepare_timers(world, info->id, tile))
        return rp_reader_out_of_memory(&unpacker->in);
    RP_EACH_BIT (lane, lanes) {
        rp_envelope envelope;
        const char *bytes = rp_read_bytes(&unpacker->in, sizeof envelope);
        if (!bytes)
            return false;
        memcpy(&envelope, bytes, sizeof envelope);
        char *value = info ? rp_place_timer(world, info->id, tile * 64 + lane, envelope) : NULL;
        if (value)
            rp_copy_value(value, info->defaults, info->size);
        if (!rp_reader_expect(&unpacker->in,
                              envelope.recipient >> 32 <= RP__GENERATION_MASK &&
                                  envelope.serial < world->state.timer_serial,
                              "a delayed message has a bad envelope") ||
            !rp_unpack(unpacker, type, value))
            return false;
    }
    return true;
}

static bool prepare_swarm_tile(rp_world *world, const rp_component_info *info, uint32_t tile) {
    bool made = rp_store_grow_detached(&world->store, tile + 1);
    for (uint32_t side = 0; made && side < info->side_column_count; side++)
        made = rp_store_prepare(&world->store, world->side_columns[info->id] + side, tile);
    return made && rp_store_prepare(&world->store, info->id, tile);
}

static void place_row(rp_world *world, const rp_component_info *info, uint32_t row,
                      const char *value, bool retiring) {
    rp_store *store = &world->store;
    rp_store_set(store, info->id, row);
    rp_store_assign(store, rp_swarm_retiring_column(world, info->id), row, retiring);
    for (uint32_t i = 0; i < info->swarm->field_count; i++) {
        const rp_swarm_field *field = &info->swarm->fields[i];
        uint32_t column = rp_swarm_field_column(world, info->id, i);
        rp_store_set(store, column, row);
        rp_copy_value(rp_store_value(store, column, row), value + field->offset, field->shape.size);
    }
}

// Rows beyond the present capacity are dropped.
static bool read_swarm(rp_unpacker *unpacker, rp_stored_type *type, uint32_t tile, uint64_t lanes) {
    rp_world *world = unpacker->world;
    const rp_component_info *info = type->info;
    uint32_t capacity = info ? info->swarm->rules->capacity : 0;
    uint64_t retiring = rp_read_word(&unpacker->in);
    if (!rp_reader_expect(&unpacker->in, !(retiring & ~lanes), "a dead row is retiring"))
        return false;
    if (tile * 64 < capacity && !prepare_swarm_tile(world, info, tile))
        return rp_reader_out_of_memory(&unpacker->in);
    RP_EACH_BIT (lane, lanes) {
        char *value = info && tile * 64 + lane < capacity ? world->scratch_values[info->id] : NULL;
        if (value)
            rp_copy_value(value, info->defaults, info->size);
        if (!rp_unpack(unpacker, type, value))
            return false;
        if (value)
            place_row(world, info, tile * 64 + lane, value, retiring & rp_bit(lane));
    }
    return true;
}

static bool read_lanes(rp_unpacker *unpacker, rp_stored_type *type, uint64_t lanes) {
    rp_store *store = &unpacker->world->store;
    bool input = type->storage == RP_STORAGE_INPUT;
    if (!rp_reader_expect(&unpacker->in, input || lanes == 1, "a resource has several values"))
        return false;
    RP_EACH_BIT (lane, lanes) {
        if (type->info && input)
            rp_store_set(store, type->info->id, lane);
        if (!rp_unpack(unpacker, type,
                       type->info ? rp_store_write(store, type->info->id, lane) : NULL))
            return false;
    }
    type->has_values = true;
    // A subsystem holds nothing that could be lost.
    if (type->storage == RP_STORAGE_SUBSYSTEM)
        type->dropped = 0;
    return true;
}

bool rp_read_rows(rp_unpacker *unpacker, rp_stored_type *type) {
    rp_reader *in = &unpacker->in;
    bool timers = type->storage == RP_STORAGE_MESSAGE, swarm = type->storage == RP_STORAGE_SWARM;
    bool stateless = type->storage == RP_STORAGE_CUE || type->storage == RP_STORAGE_EVENT ||
                     type->storage == RP_STORAGE_COMMAND;
    uint32_t next = 0, tile_count = timers || swarm ? RP_MAX_ACTORS / 64 : !stateless;
    uint64_t lanes;
    for (uint32_t tile = 0; rp_read_block_head(in, &next, tile_count, &lanes); tile++) {
        if (!rp_reader_expect(in, next == tile + 1, "a block of rows is missing") ||
            !(timers  ? read_timers(unpacker, type, tile, lanes)
              : swarm ? read_swarm(unpacker, type, tile, lanes)
                      : read_lanes(unpacker, type, lanes)))
            return false;
    }
    return rp_reader_ok(in);
}
