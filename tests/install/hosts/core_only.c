// Steps an empty world, which needs nothing but the core.
#include <reprise/world.h>

int main(void) {
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *world = game ? rp_world_create(game, NULL, NULL) : NULL;
    bool stepped = world && rp_world_step(world) == RP_OK && rp_world_tick(world)->number == 1;
    rp_world_destroy(world);
    rp_game_destroy(game);
    return !stepped;
}
