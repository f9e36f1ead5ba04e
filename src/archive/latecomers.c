// The instances that were added after their actors were spawned. A world notes the opposite: what
// entries gave. But so an archive that says nothing, as older ones do, shows nothing as added.
#include "archive/sections.h"

#include "world/entries.h"

static void write_type(rp_packer *packer, uint32_t id) {
    const rp_world *world = packer->world;
    uint32_t next = 0;
    for (uint32_t page = 0; page < rp_page_count(world); page++) {
        RP_EACH_BIT (i, world->store.tables[id][page]->ready) {
            uint64_t lanes = rp_lanes_added_later(world, id, page * 64 + i);
            if (lanes && !next)
                rp_write_number(&packer->out, id);
            if (lanes)
                rp_write_block_head(&packer->out, &next, page * 64 + i, lanes);
        }
    }
    if (next)
        rp_write_number(&packer->out, 0);
}

void rp_write_latecomers(rp_packer *packer) {
    const rp_game *game = packer->world->game;
    for (uint32_t id = 0; id < game->component_count; id++)
        if (game->components[id].storage == RP_STORAGE_ATTACHABLE)
            write_type(packer, id);
}

static bool note_all(rp_world *world, uint32_t id) {
    for (uint32_t page = 0; page < rp_page_count(world); page++)
        RP_EACH_BIT (i, world->store.tables[id][page]->ready)
            RP_EACH_BIT (lane, rp_lanes_added_later(world, id, page * 64 + i))
                if (!rp_note_entry_part(world, (page * 64 + i) * 64 + lane, id))
                    return false;
    return true;
}

static bool read_type(rp_unpacker *unpacker) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    uint64_t index = rp_read_number(in, RP_NO_ID);
    if (!rp_reader_expect(in, index < unpacker->catalogue->type_count,
                          "an added component is of no known type"))
        return false;
    const rp_component_info *info = unpacker->catalogue->types[index].info;
    uint32_t next = 0;
    for (uint64_t lanes; rp_read_block_head(in, &next, world->state.tile_count, &lanes);)
        RP_EACH_BIT (lane, info ? lanes : 0)
            rp_forget_entry_part(world, (next - 1) * 64 + lane, info->id);
    return rp_reader_ok(in);
}

bool rp_read_latecomers(rp_unpacker *unpacker) {
    rp_world *world = unpacker->world;
    for (uint32_t id = 0; id < world->game->component_count; id++)
        if (world->game->components[id].storage == RP_STORAGE_ATTACHABLE && !note_all(world, id))
            return rp_reader_out_of_memory(&unpacker->in);
    while (unpacker->in.next < unpacker->in.end)
        if (!read_type(unpacker))
            return false;
    return true;
}
