// Attaches the inspector, with nothing but its library linked.
#include <reprise/inspector.h>
#include <reprise/reprise.h>

#include <stdio.h>

int main(void) {
    rp_game *game = rp_game_create(NULL, NULL);
    rp_world *world = game ? rp_world_create(game, NULL, NULL) : NULL;
    const char *address = world ? rp_inspector_attach(world, NULL) : NULL;
    bool runs = address && rp_world_step(world) == RP_OK;
    puts(runs ? address : world ? rp_world_error(world) : "no world");
    rp_world_destroy(world);
    rp_game_destroy(game);
    return !runs;
}
