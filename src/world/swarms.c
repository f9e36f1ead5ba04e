// A game with a swarm is refused when it loads, so nothing here has work to do.
#include "world/swarms.h"

bool rp_swarms_create(rp_world *world) {
    return !world->game->swarms.count;
}

void rp_swarms_destroy(rp_world *world) {
    (void)world;
}

void rp_swarms_update(rp_world *world) {
    (void)world;
}

rp_status rp_apply_to_swarm(rp_world *world, const rp_command *command) {
    return rp_refuse_command(world, command, RP_UNKNOWN_COMPONENT);
}

void rp_swarms_settle(rp_world *world) {
    (void)world;
}

void rp_swarm_review(rp_world *world, uint32_t id, const rp_page *page, uint64_t tiles) {
    (void)world, (void)id, (void)page, (void)tiles;
}
