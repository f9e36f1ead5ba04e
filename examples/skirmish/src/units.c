// The kinds of soldier. They share their components and differ in their defaults.
// rp_spatial puts them into the spatial index, where their enemies find them.
#include "units.h"

RP_DEFINE_COMPONENT(Side, .name = "side");
RP_DEFINE_COMPONENT(Legs, .name = "legs", .defaults = {.speed = 4});
RP_DEFINE_COMPONENT(Weapon, .name = "weapon", .required = RP_LIST(Side),
                    .defaults = {
                        .blow = {.damage = 14}, .reach = 2, .accuracy = 0.6f, .reload_ticks = 10});

RP_DEFINE_ACTOR(Spearman, .name = "spearman",
                .components = RP_LIST(Side, Health, Legs, Weapon, rp_spatial));

RP_DEFINE_ACTOR(Archer, .name = "archer",
                .components = RP_LIST(Side, Health, Legs, Weapon, rp_spatial),
                .defaults = {RP_DEFAULT(Health, hp, 50), RP_DEFAULT(Weapon, reach, 40),
                             RP_DEFAULT(Weapon, shoots, true), RP_DEFAULT(Weapon, reload_ticks, 25),
                             RP_DEFAULT(Weapon, blow, {.damage = 8, .effect = EFFECT_BURN})});

RP_DEFINE_ACTOR(Rider, .name = "rider",
                .components = RP_LIST(Side, Health, Legs, Weapon, rp_spatial),
                .defaults = {RP_DEFAULT(Health, hp, 160), RP_DEFAULT(Legs, speed, 11),
                             RP_DEFAULT(Weapon, blow, {.damage = 22, .effect = EFFECT_STUN})});

RP_DEFINE_ACTOR(General, .name = "general",
                .components = RP_LIST(Side, Health, Legs, Weapon, rp_spatial),
                .defaults = {RP_DEFAULT(Health, hp, 1500), RP_DEFAULT(Legs, speed, 3),
                             RP_DEFAULT(Weapon, blow, {.damage = 60, .effect = EFFECT_STUN})});
