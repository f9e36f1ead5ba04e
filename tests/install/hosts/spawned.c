// Runs a game that needs no scene for 600 ticks, and prints the hash.
#include "../game/fall.h"

#include <inttypes.h>
#include <stdio.h>

static rp_status setup(rp_world *world) {
    return rp_put(world, rp_spawn_empty(world), Fall, (Fall){.height = 100});
}
RP_DEFINE_GAME(.setup = setup);

int main(void) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *world = game ? rp_world_create(game, NULL, NULL) : NULL;
    rp_status status = world ? rp_world_setup(world) : RP_BAD_INPUT;
    for (int tick = 0; tick < 600 && status == RP_OK; tick++)
        status = rp_world_step(world);
    if (status == RP_OK)
        printf("%016" PRIx64 "\n", rp_world_hash(world));
    rp_world_destroy(world);
    rp_game_destroy(game);
    return status != RP_OK;
}
