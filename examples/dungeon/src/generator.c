// Makes levels from the world's seed. A level is data: a document, which the world keeps as a
// definition. So a save holds the levels that lie ahead, and taking the stairs reads no file.
#include "dungeon.h"

#include <stdio.h>

enum { STREAM_ROOM_COUNT, STREAM_ROOM_KIND };
enum { ROOM_KINDS = 3 };

// The tool defines each file under prefabs/ by its path.
static const char *const room_prefabs[ROOM_KINDS] = {"prefabs/cellar.json", "prefabs/armoury.json",
                                                     "prefabs/lair.json"};

typedef struct label {
    char text[32];
} label;

static label level_name(int32_t depth) {
    label name;
    snprintf(name.text, sizeof name.text, "level %d", (int)depth);
    return name;
}

// A document has definitions of its own, so it is given the prefab before it makes a copy.
static rp_status add_room(rp_world *world, rp_world *level, const char *prefab, rp_actor *room) {
    rp_world *source = rp_document_of(world, prefab);
    if (!source)
        return RP_BAD_INPUT;
    rp_status status = rp_define(level, prefab, source);
    rp_world_destroy(source);
    if (status == RP_OK)
        status = rp_instantiate(level, prefab, room);
    if (status == RP_OK && !rp_has(level, *room, Room))
        return rp_world_fail(world, RP_BAD_INPUT, "the root of %s is not a room", prefab);
    return status == RP_OK ? RP_OK : rp_world_fail(world, status, "%s", rp_world_error(level));
}

// From the stairs back to the entrance, so that each room can lead to the one made before it.
static rp_status lay_out(rp_world *world, rp_world *level, int32_t depth) {
    const rp_tick *tick = rp_world_tick(world);
    const Plan *plan = rp_read_resource(world, Plan);
    uint64_t key = (uint64_t)depth << 32;
    int64_t rooms =
        rp_random_range(tick, key, STREAM_ROOM_COUNT, plan->fewest_rooms, plan->most_rooms);
    rp_actor next = RP_NULL_ACTOR;
    for (int64_t i = 0; i < rooms; i++) {
        int64_t kind =
            rp_random_range(tick, key + (uint64_t)i, STREAM_ROOM_KIND, 0, ROOM_KINDS - 1);
        rp_actor room = RP_NULL_ACTOR;
        rp_status status = add_room(world, level, room_prefabs[kind], &room);
        if (status != RP_OK)
            return status;
        rp_require(level, room, Room)->next = next;
        next = room;
    }
    RP_FOR_EACH (level, monster, RP_WRITE(Fighter, fighter))
        fighter->hp *= depth;
    *rp_get_resource(level, Level) = (Level){.depth = depth, .entrance = next};
    return RP_OK;
}

static rp_status define_level(rp_world *world, int32_t depth) {
    rp_world *level = rp_document_create(world);
    rp_status status = level ? lay_out(world, level, depth) : RP_OUT_OF_MEMORY;
    if (status == RP_OK)
        status = rp_define(world, level_name(depth).text, level);
    rp_world_destroy(level);
    return status;
}

rp_status generate_dungeon(rp_world *world) {
    rp_status status = RP_OK;
    for (int32_t depth = 1; depth <= rp_read_resource(world, Plan)->levels && !status; depth++)
        status = define_level(world, depth);
    return status == RP_OK ? descend(world) : status;
}

rp_status descend(rp_world *world) {
    int32_t depth = rp_read_resource(world, Level)->depth;
    rp_status status = depth > 0 ? rp_scene_close(world, level_name(depth).text) : RP_OK;
    return status == RP_OK ? rp_scene_open(world, level_name(depth + 1).text, NULL) : status;
}
