// The traced components and actor types that the tests of lifecycle and membership share.
// Including this file defines them, so each test program does so once.
#ifndef TESTS_WORLD_CAST_H
#define TESTS_WORLD_CAST_H

#include "traced.h"

RP_COMPONENT(Armor, RP_FIELD(int32_t, value), RP_FIELD(rp_actor, target));
RP_COMPONENT(Brain, RP_FIELD(int32_t, value));
RP_EMBEDDED(Core, RP_FIELD(int32_t, value));
RP_COMPONENT(Lamp, RP_FIELD(int32_t, value));
RP_MARKER(Mark);
RP_COMPONENT(Shield, RP_FIELD(int32_t, value));
// With no hook and no requirement, this one takes the inline paths.
RP_COMPONENT(Plain, RP_FIELD(int32_t, value), RP_FIELD(int32_t, other));

DEFINE_TRACED(Armor, "armor", .defaults = {.value = 10});
DEFINE_TRACED(Brain, "brain", .defaults = {.value = 20});
DEFINE_TRACED(Core, "core", .defaults = {.value = 30});
DEFINE_TRACED(Lamp, "lamp", .can_disable = true);
DEFINE_TRACED(Mark, "mark", .runtime_only = true);
DEFINE_TRACED(Shield, "shield", .required = RP_LIST(Armor));
RP_DEFINE_COMPONENT(Plain, .name = "plain", .defaults = {.value = 1, .other = 2});

RP_DEFINE_ACTOR(Dummy, .name = "dummy", .components = RP_LIST(Armor));
RP_DEFINE_ACTOR(Robot, .name = "robot", .components = RP_LIST(Brain, Armor));
RP_DEFINE_ACTOR(Reactor, .name = "reactor", .components = RP_LIST(Core));
RP_DEFINE_ACTOR(Guard, .name = "guard", .components = RP_LIST(Shield, Armor),
                .defaults = {RP_DEFAULT(Armor, value, 99)});

#endif
