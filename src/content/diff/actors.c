// Comparing slots: who is in them, their components, and the engine's own columns.
// An actor that only one world has counts as one difference, and so does such a component.
#include "content/diff/diff.h"

// What differs in one tile.
typedef struct suspects {
    uint32_t tile;
    bool engine; // Any of the engine's own columns.
    uint32_t count;
    uint16_t ids[RP_MAX_COMPONENTS];
} suspects;

typedef struct numbers {
    uint64_t first, second;
} numbers;

// Zero stands for no value, as it does in the store.
static numbers numbers_at(const rp_differ *differ, rp_engine_column column, uint32_t slot) {
    rp_block_pair pair =
        rp_differ_blocks(differ, rp_column_of(differ->worlds[0], column), slot >> 6);
    uint64_t read[2] = {0, 0};
    for (int side = 0; side < 2; side++)
        if (rp_pair_value(&pair, side, slot))
            memcpy(&read[side], rp_pair_value(&pair, side, slot), pair.size);
    return (numbers){read[0], read[1]};
}

static const char *owner_name(const rp_world *world, uint32_t tile, uint64_t owner) {
    const rp_actor_type *type = owner ? rp_type_in(world, tile * 64)->descriptor : NULL;
    return type ? type->name : owner ? "(empty actors)" : "(none)";
}

static void compare_owners(rp_differ *differ, uint32_t tile) {
    const rp_world *const *worlds = differ->worlds;
    rp_block_pair pair = rp_differ_blocks(differ, rp_column_of(worlds[0], RP_OWNERS), tile);
    if (pair.masks[0] != pair.masks[1])
        rp_differ_names(differ, "(actor type)", owner_name(worlds[0], tile, pair.masks[0]),
                        owner_name(worlds[1], tile, pair.masks[1]));
}

static void compare_ids(rp_differ *differ, uint32_t slot, bool lives) {
    numbers spawned = numbers_at(differ, RP_SPAWN_IDS, slot);
    numbers authored = numbers_at(differ, RP_SCENE_IDS, slot);
    if (spawned.first == spawned.second && authored.first == authored.second)
        return;
    const rp_world *const *worlds = differ->worlds;
    rp_actor_text rooms[2];
    if (lives && rp_differ_names(differ, "(id)",
                                 rp_actor_id(worlds[0], rp_actor_in(worlds[0], slot), &rooms[0]),
                                 rp_actor_id(worlds[1], rp_actor_in(worlds[1], slot), &rooms[1])))
        return;
    rp_differ_numbers(differ, "(spawned id)", spawned.first, spawned.second);
    rp_differ_strings(differ, "(scene id)", authored.first, authored.second);
}

static void compare_link(rp_differ *differ, const char *field, uint32_t first, uint32_t second) {
    const rp_world *const *worlds = differ->worlds;
    if (first != second)
        rp_differ_actors(differ, field, first ? rp_actor_in(worlds[0], first - 1) : RP_NULL_ACTOR,
                         second ? rp_actor_in(worlds[1], second - 1) : RP_NULL_ACTOR);
}

static void compare_links(rp_differ *differ, uint32_t slot) {
    uint32_t column = rp_column_of(differ->worlds[0], RP_LINKS);
    rp_block_pair pair = rp_differ_blocks(differ, column, slot >> 6);
    rp_links links[2] = {{0}, {0}};
    for (int side = 0; side < 2; side++)
        if (rp_pair_value(&pair, side, slot))
            memcpy(&links[side], rp_pair_value(&pair, side, slot), sizeof *links);
    compare_link(differ, "(parent)", links[0].parent, links[1].parent);
    compare_link(differ, "(first child)", links[0].first_child, links[1].first_child);
    compare_link(differ, "(next sibling)", links[0].next, links[1].next);
    compare_link(differ, "(previous sibling)", links[0].previous, links[1].previous);
    if (!memcmp(&links[0], &links[1], sizeof *links))
        rp_differ_bits(differ, "(in a tree)", column, slot);
}

static void compare_partners(rp_differ *differ, const char *field, rp_engine_column column,
                             uint32_t slot) {
    numbers keys = numbers_at(differ, column, slot);
    rp_differ_actors(differ, field, rp_actor_of_key(differ->worlds[0], keys.first),
                     rp_actor_of_key(differ->worlds[1], keys.second));
}

static void compare_attributes(rp_differ *differ, uint32_t slot) {
    numbers names = numbers_at(differ, RP_NAMES, slot), tags = numbers_at(differ, RP_TAGS, slot);
    numbers layers = numbers_at(differ, RP_LAYERS, slot),
            scenes = numbers_at(differ, RP_SCENES, slot);
    rp_differ_bits(differ, "(inactive)", rp_column_of(differ->worlds[0], RP_INACTIVE), slot);
    rp_differ_strings(differ, "(name)", names.first, names.second);
    rp_differ_strings(differ, "(tags)", tags.first, tags.second);
    rp_differ_strings(differ, "(scene)", scenes.first, scenes.second);
    rp_differ_numbers(differ, "(layer)", layers.first, layers.second);
    compare_links(differ, slot);
    compare_partners(differ, "(pawn)", RP_PAWNS, slot);
    compare_partners(differ, "(controller)", RP_CONTROLLERS, slot);
}

static void compare_instance(rp_differ *differ, uint32_t id, uint32_t slot) {
    static const char *const flag_names[RP_FLAG_COUNT] = {[RP_ASLEEP] = "(awaits awake)",
                                                          [RP_UNSTARTED] = "(awaits start)",
                                                          [RP_ENABLED] = "(had on_enable)",
                                                          [RP_OFF] = "(switched off)"};
    const rp_world *world = differ->worlds[0];
    differ->place.component = world->game->components[id].descriptor->name;
    if (!rp_differ_bits(differ, "(present)", id, slot)) {
        rp_differ_lane(differ, id, slot);
        for (uint32_t flag = 0; world->flag_columns[id] && flag < RP_FLAG_COUNT; flag++)
            rp_differ_bits(differ, flag_names[flag], world->flag_columns[id] + flag, slot);
    }
    differ->place.component = NULL;
}

static void compare_slot(rp_differ *differ, const suspects *found, rp_subject subject,
                         uint32_t slot) {
    numbers stamps = numbers_at(differ, RP_STAMPS, slot);
    bool lives = (stamps.first | stamps.second) & RP__LIVE_BIT;
    if (lives != (subject == RP_SUBJECT_ACTOR))
        return;
    differ->place = (rp_place){.subject = subject, .index = slot};
    if (rp_differ_flags(differ, "(alive)", stamps.first & RP__LIVE_BIT,
                        stamps.second & RP__LIVE_BIT))
        return;
    if (found->engine) {
        if (lives)
            compare_owners(differ, found->tile);
        compare_ids(differ, slot, lives);
        rp_differ_numbers(differ, "(generation)", stamps.first & ~RP__LIVE_BIT,
                          stamps.second & ~RP__LIVE_BIT);
    }
    for (uint32_t i = 0; i < found->count; i++)
        compare_instance(differ, found->ids[i], slot);
    if (found->engine)
        compare_attributes(differ, slot);
}

static uint64_t component_tiles(const rp_differ *differ, uint32_t id, uint32_t page) {
    const rp_world *world = differ->worlds[0];
    if (!rp_is_on_actors(world->game->components[id].storage))
        return 0;
    uint64_t tiles = rp_differ_tiles(differ, id, page);
    for (uint32_t flag = 0; world->flag_columns[id] && flag < RP_FLAG_COUNT; flag++)
        tiles |= rp_differ_tiles(differ, world->flag_columns[id] + flag, page);
    return tiles;
}

static void compare_page(rp_differ *differ, rp_subject subject, uint32_t page) {
    const rp_world *world = differ->worlds[0];
    uint32_t component_count = world->game->component_count;
    uint64_t by_component[RP_MAX_COMPONENTS], engine = 0, any = 0;
    for (rp_engine_column column = 0; column < RP_FIRST_TABLE; column++)
        engine |= rp_differ_tiles(differ, rp_column_of(world, column), page);
    for (uint32_t id = 0; id < component_count; id++)
        any |= by_component[id] = component_tiles(differ, id, page);
    suspects found;
    RP_EACH_BIT (i, any | engine) {
        found.tile = page * 64 + i;
        found.engine = engine & rp_bit(i);
        found.count = 0;
        for (uint32_t id = 0; id < component_count; id++)
            if (by_component[id] & rp_bit(i))
                found.ids[found.count++] = (uint16_t)id;
        differ->place = (rp_place){.subject = subject, .index = found.tile * 64};
        if (subject == RP_SUBJECT_SLOT)
            compare_owners(differ, found.tile);
        for (uint32_t lane = 0; lane < 64; lane++)
            compare_slot(differ, &found, subject, found.tile * 64 + lane);
    }
}

void rp_differ_slots(rp_differ *differ, rp_subject subject) {
    for (uint32_t page = 0; page < rp_differ_page_count(differ); page++)
        compare_page(differ, subject, page);
}
