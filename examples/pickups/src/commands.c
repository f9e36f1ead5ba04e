// What a player can ask for. A command that rejects leaves no trace, so it needs no clean-up.
#include "pickups.h"

static rp_status drop_crate(const DropCrate *drop, rp_world *world, uint32_t player) {
    if (!rp_alive(world, drop->above))
        return rp_reject(world, "no_target");
    rp_vec3 position = rp_global_position(world, drop->above);
    position.y += drop->height;
    return rp_set_position(world, rp_spawn(world, Crate), position);
}

static rp_status collect(const Collect *request, rp_world *world, uint32_t player) {
    rp_actor pawn = pawn_of_player(world, player);
    rp_vec3 position = rp_global_position(world, request->pickup);
    if (!rp_alive(world, pawn))
        return rp_reject(world, "no_pawn");
    if (rp_vec3_distance(rp_global_position(world, pawn), position) > REACH)
        return rp_reject(world, "too_far");

    int32_t points = rp_require(world, request->pickup, Pickup)->points;
    rp_get_resource(world, Score)->points += points;
    rp_emit(world, rp_actor_key(request->pickup), Chime, (Chime){points, position});
    return rp_despawn(world, request->pickup);
}

RP_DEFINE_COMMAND(DropCrate, .name = "drop_crate", .defaults = {.height = 5}, .run = drop_crate);
RP_DEFINE_COMMAND(Collect, .name = "collect", .run = collect,
                  .required = {RP_REQUIRE(Collect, pickup, Pickup, "not_a_pickup")});
RP_DEFINE_RESOURCE(Score, .name = "score");
RP_DEFINE_CUE(Chime, .name = "chime");
