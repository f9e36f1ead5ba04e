// Runs a scene for 600 ticks and prints the hash.
#include <reprise/reprise.h>

#include <inttypes.h>
#include <stdio.h>

int main(int count, char **words) {
    rp_error error = {0};
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    rp_world *world = game ? rp_world_create(game, NULL, &error) : NULL;
    rp_status status = world && count == 2 ? rp_scene_load(world, words[1], NULL) : RP_BAD_INPUT;
    for (int tick = 0; tick < 600 && status == RP_OK; tick++)
        status = rp_world_step(world);
    if (status == RP_OK)
        printf("%016" PRIx64 "\n", rp_world_hash(world));
    else
        fprintf(stderr, "%s\n", world ? rp_world_error(world) : error.message);
    rp_world_destroy(world);
    rp_game_destroy(game);
    return status != RP_OK;
}
