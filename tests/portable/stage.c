// stage SCENE STATE: writes a scene as an archive, for the targets that cannot read JSON.
#include "host.h"

#include <reprise/scene.h>

#include <stdio.h>

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: stage SCENE STATE\n", stderr);
        return 2;
    }
    rp_world *world = open_world(1);
    must(world, rp_scene_load(world, arguments[1], NULL));
    write_state(world, arguments[2]);
    rp_world_destroy(world);
    return 0;
}
