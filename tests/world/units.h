// The plain components that the tests of systems and queries share.
// Including this file defines them, so each test program does so once.
#ifndef TESTS_WORLD_UNITS_H
#define TESTS_WORLD_UNITS_H

#include "support.h"

RP_COMPONENT(Health, RP_FIELD(int32_t, hp));
RP_COMPONENT(Weapon, RP_FIELD(int32_t, damage), RP_FIELD(rp_actor, target),
             RP_BOUNDED(rp_actor, allies, 2), RP_OPTIONAL(rp_actor, leader));
RP_MARKER(Frozen);
RP_RESOURCE(Round, RP_FIELD(int32_t, score), RP_FIELD(rp_actor, winner));

RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 10});
RP_DEFINE_COMPONENT(Weapon, .name = "weapon", .defaults = {.damage = 3});
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Round, .name = "round", .defaults = {.score = 100});
RP_DEFINE_ACTOR(Peasant, .name = "peasant", .components = RP_LIST(Health));
RP_DEFINE_ACTOR(Soldier, .name = "soldier", .components = RP_LIST(Health, Weapon));

#endif
