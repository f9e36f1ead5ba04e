// Stands in for a player. Like one, it only looks, tilts the stick and issues commands.
#include "pickups.h"

static void fetch(rp_world *world, uint32_t player, rp_actor pickup) {
    rp_actor pawn = pawn_of_player(world, player);
    rp_vec3 way = rp_vec3_sub(rp_position(world, pickup), rp_position(world, pawn));
    if (rp_vec3_length(way) <= REACH)
        rp_issue(world, player, Collect, (Collect){pickup});
    else
        rp_give_input(world, player, Stick, (Stick){{way.x, way.z}});
}

void play(rp_world *world, uint32_t player) {
    print_results(world);
    uint64_t tick = rp_world_tick(world)->number;
    if (tick == 0) { // Two things that it cannot have.
        rp_issue(world, player, Collect, (Collect){rp_find(world, "dog")});
        rp_issue(world, player, Collect, (Collect){rp_find(world, "silver")});
    }
    if (tick == 59)
        rp_issue(world, player, DropCrate, (DropCrate){rp_find(world, "dog"), .height = 5});

    RP_FOR_EACH (world, pickup, RP_WITH(Pickup)) {
        fetch(world, player, pickup);
        break;
    }
}
