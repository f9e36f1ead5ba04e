// What an actor has beside its components, such as `actor.position`.
#ifndef REPRISE_SCRIPT_ACTOR_H
#define REPRISE_SCRIPT_ACTOR_H

#include "script/proxy/proxy.h"

// Pushes what the key at `index` is on an actor: the proxies of a component, which it returns, or
// else the number of a property. A component hides a property of its name, so that a property can
// be added without breaking a game.
const rp_component *rp_push_member(lua_State *lua, int index);

// Raises the errors of rp_set_property that do not depend on the actor.
void rp_check_property(lua_State *lua, lua_Integer property, int index);

// The value is at `index`. It works on a queued spawn too. Returns the world's refusal.
rp_status rp_set_property(lua_State *lua, rp_actor actor, lua_Integer property, int index);

#endif
