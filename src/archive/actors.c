// Tiles, ids, labels, trees and activity. Trees are stored as lists of children and built by the
// world's own calls, so their links cannot be at odds with each other.
#include "archive/sections.h"

#include "world/hierarchy.h"
#include "world/identity.h"
#include "world/names.h"
#include "world/scenes.h"
#include "world/slots.h"
#include "world/text.h"

// In the order that they are stored. Activity depends on the trees, which come before them.
static const rp_engine_column numbered[] = {RP_SPAWN_IDS, RP_SCENE_IDS,   RP_NAMES,  RP_TAGS,
                                            RP_PAWNS,     RP_CONTROLLERS, RP_LAYERS, RP_INACTIVE};

enum { NUMBERED_COUNT = sizeof numbered / sizeof *numbered };

static void write_tiles(rp_packer *packer) {
    const rp_world *world = packer->world;
    rp_write_number(&packer->out, world->state.tile_count);
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint32_t generations[64];
        for (uint32_t lane = 0; lane < 64; lane++)
            generations[lane] = world->store.head.stamps[tile * 64 + lane] & RP__GENERATION_MASK;
        rp_write_number(&packer->out, world->tiles[tile].type);
        rp_write_word(&packer->out, rp_engine_mask(world, RP_STAMPS, tile));
        rp_write_word(&packer->out, rp_engine_mask(world, RP_RESERVED, tile));
        rp_write_bytes(&packer->out, generations, sizeof generations);
    }
}

static void write_trees(rp_packer *packer) {
    const rp_world *world = packer->world;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        RP_EACH_BIT (lane, rp_engine_mask(world, RP_LINKS, tile)) {
            uint32_t child = rp_links_of(world, tile * 64 + lane).first_child;
            if (!child)
                continue;
            rp_write_number(&packer->out, tile * 64 + lane + 1);
            for (; child; child = rp_links_of(world, child - 1).next)
                rp_write_number(&packer->out, child);
            rp_write_number(&packer->out, 0);
        }
    }
    rp_write_number(&packer->out, 0);
}

// Spawned ids mostly count up, so each is stored as its difference from the one before.
static void write_column(rp_packer *packer, rp_engine_column column) {
    const rp_world *world = packer->world;
    uint32_t index = rp_column_of(world, column), size = world->store.columns[index].size, next = 0;
    uint64_t previous = 0;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint64_t lanes = rp_engine_mask(world, column, tile);
        if (!lanes)
            continue;
        rp_write_block_head(&packer->out, &next, tile, lanes);
        char *room = rp_write_room(&packer->out, (size_t)rp_bit_count(lanes) * size);
        RP_EACH_BIT (lane, room && size ? lanes : 0) {
            uint64_t number =
                rp_get_bits(rp_store_value(&world->store, index, tile * 64 + lane), size);
            if (rp_column_holds_strings(world, index))
                rp_pack_mention(packer, number);
            rp_put_bits(room, number - previous, size);
            previous = column == RP_SPAWN_IDS ? number : 0;
            room += size;
        }
    }
    rp_write_number(&packer->out, 0);
}

void rp_write_actors(rp_packer *packer) {
    write_tiles(packer);
    write_trees(packer);
    for (size_t i = 0; i < NUMBERED_COUNT; i++)
        write_column(packer, numbered[i]);
    rp_write_word(&packer->out, packer->world->state.hidden_layers);
}

static void set_lanes(rp_world *world, rp_engine_column column, uint32_t tile, uint64_t lanes) {
    RP_EACH_BIT (lane, lanes)
        rp_store_set(&world->store, rp_column_of(world, column), tile * 64 + lane);
}

static bool read_tile(rp_unpacker *unpacker, rp_stored_actor_type *type, uint32_t tile) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    uint64_t live = rp_read_word(in), reserved = rp_read_word(in), exhausted = 0, unused = 0;
    const char *generations = rp_read_bytes(in, 64 * sizeof(uint32_t));
    if (!generations || !rp_prepare_tile(world, type->info, tile))
        return rp_reader_out_of_memory(in);
    uint32_t *stamps =
        (void *)rp_store_write(&world->store, rp_column_of(world, RP_STAMPS), tile * 64);
    uint32_t stray = 0;
    memcpy(stamps, generations, 64 * sizeof *stamps);
    for (uint32_t lane = 0; lane < 64; lane++) {
        stray |= stamps[lane] & ~RP__GENERATION_MASK;
        unused |= (uint64_t)!stamps[lane] << lane;
        exhausted |= (uint64_t)(stamps[lane] == RP__GENERATION_MASK) << lane;
        stamps[lane] |= live >> lane & 1 ? RP__LIVE_BIT : 0;
    }
    if (!rp_reader_expect(in, !stray && !(live & reserved) && !((live | reserved) & unused),
                          "a tile's slots contradict each other"))
        return false;
    rp_store_page(&world->store, rp_column_of(world, RP_STAMPS), tile)->masks[tile & 63] = live;
    set_lanes(world, RP_RESERVED, tile, reserved);
    set_lanes(world, RP_EXHAUSTED, tile, exhausted & ~live & ~reserved);
    rp_set_owner(world, tile, type->info->name_hash);
    rp_review_tile(world, tile);
    world->state.tile_count = tile + 1;
    world->state.actor_count += rp_bit_count(live);
    if (*type->name && !type->info->descriptor)
        type->dropped += rp_bit_count(live | reserved);
    return true;
}

static bool read_tiles(rp_unpacker *unpacker, rp_buffer *owners) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    const rp_catalogue *catalogue = unpacker->catalogue;
    uint32_t count = rp_read_count(in, RP_MAX_ACTORS / 64, 64 * sizeof(uint32_t));
    if (count > (world->options.max_actors + 63) / 64)
        return rp_reader_fail(in, RP_OVER_LIMIT,
                              "it has %u actor slots, and this world's limit is %u",
                              (unsigned)count * 64, (unsigned)world->options.max_actors);
    if (!rp_reserve_tiles(world, count))
        return rp_reader_out_of_memory(in);
    for (uint32_t tile = 0; tile < count; tile++) {
        uint16_t owner = (uint16_t)rp_read_number(in, catalogue->actor_type_count);
        if (!rp_buffer_append(rp_memory_of(world), owners, &owner, sizeof owner))
            return rp_reader_out_of_memory(in);
        if (!read_tile(unpacker, &catalogue->actor_types[owner], tile))
            return false;
    }
    return rp_reader_ok(in);
}

// RP_NO_SLOT at the end of a list.
static uint32_t read_living_slot(rp_unpacker *unpacker) {
    const rp_world *world = unpacker->world;
    uint32_t slot =
        (uint32_t)rp_read_number(&unpacker->in, world->state.tile_count * UINT64_C(64)) - 1;
    return slot == RP_NO_SLOT ||
                   rp_reader_expect(&unpacker->in, rp_engine_has(world, RP_STAMPS, slot),
                                    "a tree holds a dead actor")
               ? slot
               : RP_NO_SLOT;
}

// Each actor has one parent at most, so those that no root leads to are on or below a cycle.
static size_t count_descendants_of_roots(const rp_world *world) {
    size_t count = 0;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        RP_EACH_BIT (lane, rp_engine_mask(world, RP_LINKS, tile)) {
            uint32_t root = tile * 64 + lane, slot = root;
            while (!rp_links_of(world, root).parent &&
                   (slot = rp_next_in_tree(world, root, slot, true)) != RP_NO_SLOT)
                count++;
        }
    }
    return count;
}

static bool read_trees(rp_unpacker *unpacker) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    size_t children = 0;
    for (uint32_t parent, child; (parent = read_living_slot(unpacker)) != RP_NO_SLOT;) {
        for (; (child = read_living_slot(unpacker)) != RP_NO_SLOT; children++) {
            if (!rp_reader_expect(in, child != parent && !rp_links_of(world, child).parent,
                                  "an actor has two parents, or is its own"))
                return false;
            if (rp_reparent(world, child, parent, false))
                return rp_reader_out_of_memory(in);
        }
    }
    return rp_reader_expect(in, count_descendants_of_roots(world) == children,
                            "its parents form a cycle");
}

// Tags are in order, and each is not empty and has its terminator.
static bool are_tags(const rp_world *world, uint64_t hash) {
    size_t length;
    const char *tags = rp_string_bytes(world, hash, &length), *previous = "";
    for (const char *tag = tags; tag < tags + length; previous = tag, tag += strlen(tag) + 1)
        if (strcmp(previous, tag) >= 0)
            return false;
    return length && !tags[length - 1];
}

bool rp_is_fit(const rp_world *world, rp_engine_column column, uint64_t number) {
    switch (column) {
    case RP_SPAWN_IDS:
        return number >> RP_TICK_SHIFT && number >> RP_TICK_SHIFT <= world->state.tick.number + 1;
    case RP_SCENE_IDS:
        return rp_is_plain_text(world, number);
    case RP_SCENES:
        return rp_is_scene_key(world, number) && number;
    case RP_TAGS:
        return are_tags(world, number);
    case RP_PAWNS:
    case RP_CONTROLLERS:
        return number && number >> 32 <= RP__GENERATION_MASK;
    case RP_LAYERS:
        return number && number < RP_LAYER_COUNT;
    default:
        return number || column == RP_INACTIVE;
    }
}

// The block exists, so nothing here can fail.
static void set_number(rp_world *world, rp_engine_column column, uint32_t slot, uint64_t number) {
    if (column == RP_SCENE_IDS) {
        rp_set_scene_id(world, slot, (rp_string){.hash = number});
    } else if (column == RP_INACTIVE) {
        rp_store_set(&world->store, rp_column_of(world, column), slot);
        rp_refresh_activity(world, slot);
    } else {
        rp_engine_set_number(world, column, slot, number);
    }
}

static bool read_column(rp_unpacker *unpacker, rp_engine_column column) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    uint32_t index = rp_column_of(world, column), size = world->store.columns[index].size, next = 0;
    for (uint64_t lanes, previous = 0;
         rp_read_block_head(in, &next, world->state.tile_count, &lanes);) {
        uint32_t tile = next - 1;
        uint64_t owners = rp_engine_mask(world, RP_STAMPS, tile) |
                          (column == RP_SPAWN_IDS ? rp_engine_mask(world, RP_RESERVED, tile) : 0);
        const char *values = rp_read_bytes(in, (uint64_t)rp_bit_count(lanes) * size);
        if (!values || !rp_reader_expect(in, !(lanes & ~owners), "a dead actor has data"))
            return false;
        if (!rp_store_prepare(&world->store, index, tile))
            return rp_reader_out_of_memory(in);
        RP_EACH_BIT (lane, lanes) {
            uint64_t number = previous + rp_get_bits(values, size);
            values += size;
            previous = column == RP_SPAWN_IDS ? number : 0;
            if (!rp_is_fit(world, column, number))
                return rp_reader_expect(in, false, "an actor has a bad id, tag, layer or link");
            set_number(world, column, tile * 64 + lane, number);
        }
    }
    return rp_reader_ok(in);
}

bool rp_is_mutual(const rp_world *world, uint32_t slot) {
    rp_actor actor = rp_actor_in(world, slot);
    rp_actor pawn = rp_pawn_of(world, actor), controller = rp_controller_of(world, actor);
    return !rp_actor_equal(pawn, actor) &&
           (rp_actor_is_null(pawn) || rp_actor_equal(rp_controller_of(world, pawn), actor)) &&
           (rp_actor_is_null(controller) || rp_actor_equal(rp_pawn_of(world, controller), actor));
}

static bool check_tile(rp_unpacker *unpacker, uint32_t tile) {
    const rp_world *world = unpacker->world;
    uint64_t spawned = rp_engine_mask(world, RP_SPAWN_IDS, tile),
             authored = rp_engine_mask(world, RP_SCENE_IDS, tile),
             taken =
                 rp_engine_mask(world, RP_STAMPS, tile) | rp_engine_mask(world, RP_RESERVED, tile);
    bool mutual = true;
    RP_EACH_BIT (lane, rp_engine_mask(world, RP_PAWNS, tile) |
                           rp_engine_mask(world, RP_CONTROLLERS, tile))
        mutual &= rp_is_mutual(world, tile * 64 + lane);
    return rp_reader_expect(&unpacker->in, (spawned ^ authored) == taken,
                            "an actor has no id, or two") &&
           rp_reader_expect(&unpacker->in, mutual, "a pawn and its controller disagree");
}

bool rp_read_actors(rp_unpacker *unpacker, rp_buffer *owners) {
    bool read = read_tiles(unpacker, owners) && read_trees(unpacker);
    for (size_t i = 0; read && i < NUMBERED_COUNT; i++)
        read = read_column(unpacker, numbered[i]);
    for (uint32_t tile = 0; read && tile < unpacker->world->state.tile_count; tile++)
        read = check_tile(unpacker, tile);
    RP_EACH_BIT (layer, rp_read_word(&unpacker->in))
        rp_present_layer(unpacker->world, layer, false);
    return rp_reader_ok(&unpacker->in);
}

bool rp_is_scene_key(const rp_world *world, uint64_t key) {
    return !key || (rp_is_plain_text(world, key) &&
                    rp_scene_key(rp_string_bytes(world, key, NULL)).hash == key);
}

void rp_write_scenes(rp_packer *packer, bool is_part) {
    const rp_world *world = packer->world;
    write_column(packer, RP_SCENES);
    if (is_part)
        return;
    rp_write_number(&packer->out, world->state.main_scene_hidden);
    for (rp_engine_column table = RP_FIRST_TABLE; table < RP_ENGINE_COLUMN_COUNT; table++) {
        uint32_t count = rp_named_count(world, table);
        rp_write_number(&packer->out, count);
        for (uint32_t row = 0; row < count; row++) {
            rp_named entry = rp_named_at(world, table, row);
            rp_pack_mention(packer, entry.name.hash);
            rp_pack_mention(packer, entry.body.hash);
            rp_write_word(&packer->out, entry.name.hash);
            rp_write_word(&packer->out, entry.body.hash);
        }
    }
}

// A definition's own bytes are checked when they are first used.
static bool read_table(rp_unpacker *unpacker, rp_engine_column table) {
    rp_world *world = unpacker->world;
    rp_reader *in = &unpacker->in;
    rp_named entry = {{.hash = 0}, {.hash = 0}};
    for (uint32_t count = rp_read_count(in, RP_MAX_NAMED, sizeof entry); count--;) {
        uint64_t previous = entry.name.hash;
        size_t length;
        entry.name.hash = rp_read_word(in);
        entry.body.hash = rp_read_word(in);
        rp_string_bytes(world, entry.body.hash, &length);
        bool fit =
            entry.name.hash > previous && rp_is_plain_text(world, entry.name.hash) && length &&
            (table != RP_HIDDEN_SCENES ||
             (entry.body.hash == entry.name.hash && rp_is_scene_key(world, entry.name.hash)));
        if (!rp_reader_expect(in, fit, "a table of names is malformed"))
            return false;
        if (rp_named_put(world, table, entry))
            return rp_reader_out_of_memory(in);
    }
    return rp_reader_ok(in);
}

bool rp_read_scenes(rp_unpacker *unpacker, bool is_part) {
    rp_world *world = unpacker->world;
    bool read = read_column(unpacker, RP_SCENES);
    if (!read || is_part)
        return read;
    world->state.main_scene_hidden = rp_read_number(&unpacker->in, 1);
    for (rp_engine_column table = RP_FIRST_TABLE; read && table < RP_ENGINE_COLUMN_COUNT; table++)
        read = read_table(unpacker, table);
    if (world->state.main_scene_hidden || rp_named_count(world, RP_HIDDEN_SCENES))
        for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
            RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, tile))
                rp_refresh_dormancy(world, tile * 64 + lane);
    return read;
}
