// Which scene each actor is in. A scene is only a name: the main one's is stored as none.
#ifndef REPRISE_WORLD_SCENES_H
#define REPRISE_WORLD_SCENES_H

#include "world/commands.h"

// The scene that a spawn made for this slot's actor joins. The slot may be RP_NO_SLOT.
static inline rp_string rp_scene_in(const rp_world *world, uint32_t slot) {
    return (rp_string){.hash = slot == UINT32_MAX ? 0 : rp_engine_number(world, RP_SCENES, slot)};
}

// How a scene's name is stored, whether or not the world has that text.
rp_string rp_scene_key(const char *scene);

// The same, after checking and interning the name.
rp_status rp_scene_intern(rp_world *world, const char *scene, rp_string *key);

bool rp_scene_is_hidden(const rp_world *world, rp_string key);

// For one actor alone. Both leave the tiles whose activity changed in `toggled`.
rp_status rp_move_to_scene(rp_world *world, uint32_t slot, rp_string key);
rp_status rp_present_scene(rp_world *world, rp_string key, bool presented);

// For the operations from RP_SET_SCENE on.
rp_status rp_apply_to_scene(rp_world *world, const rp_command *command, const void *value);

// An RP_PUT_RESOURCE sets authored fields, and keeps the old ones in its own value. This puts back
// those that the running commit has replaced for the scene whose first actor that was.
void rp_restore_resources(rp_world *world, rp_actor first);

#endif
