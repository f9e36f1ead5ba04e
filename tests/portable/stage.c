// Writes a scene and a project's prefabs as an archive, for the targets that cannot read JSON.
#include "host.h"

#include <reprise/scene.h>

#include <stdio.h>

enum { PROJECT = 1, SCENE, STATE, FIRST_PREFAB };

int main(int count, char **arguments) {
    if (count < FIRST_PREFAB) {
        fputs("usage: stage PROJECT SCENE STATE [PREFAB...]\n", stderr);
        return 2;
    }
    rp_world *world = open_world(1);
    rp_scene_options options = {.root = arguments[PROJECT]};
    for (int i = FIRST_PREFAB; i < count; i++)
        must(world, rp_define_file(world, arguments[i], &options));
    must(world, rp_scene_load(world, arguments[SCENE], &options));
    write_state(world, arguments[STATE]);
    rp_world_destroy(world);
    return 0;
}
