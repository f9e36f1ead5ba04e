// An enemy is a prefab that combines these components with those of attacks.c.
#ifndef ENEMY_H
#define ENEMY_H

#include "match.h"

RP_COMPONENT(Enemy, RP_FIELD(int32_t, points), RP_FIELD(rp_color, color),
             RP_FIELD(float, blast, .tooltip = "The size of its explosion"),
             RP_FIELD(float, stand_off, .unit = "m", .tooltip = "It circles a hero this far out"),
             RP_FIELD(float, leash, .unit = "m", .tooltip = "From the centre; 0 is none"),
             RP_FIELD(uint32_t, brood, .tooltip = "How many crawlers it leaves behind"));

// The HUD shows its health.
RP_MARKER(Boss);

// The way to the nearest hero, from everywhere.
RP_RESOURCE(Trail, RP_FIELD(Routes, routes));

RP_DECLARE_SYSTEM(lay_trail);
RP_DECLARE_SYSTEM(chase);
RP_DECLARE_SYSTEM(keep_apart);

#endif
