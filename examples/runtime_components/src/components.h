// The components that the tour adds, changes and removes.
#ifndef COMPONENTS_H
#define COMPONENTS_H

#include <reprise/reprise.h>

RP_EMBEDDED(Hull, RP_FIELD(int32_t, hp));
RP_COMPONENT(Battery, RP_FIELD(int32_t, charge, .range = {0, 100}));

RP_COMPONENT(Shield, RP_FIELD(int32_t, strength), RP_FIELD(rp_vec3, offset, .unit = "m"),
             RP_ARRAY(int32_t, sectors, 4), RP_OPTIONAL(rp_actor, ward),
             RP_STATE(RP_FIELD(int32_t, age_ticks)));

// How often each hook of Shield has run. Counters in static variables would not roll back.
RP_RESOURCE(HookCounts, RP_FIELD(int32_t, awake), RP_FIELD(int32_t, start),
            RP_FIELD(int32_t, on_enable), RP_FIELD(int32_t, on_changed),
            RP_FIELD(int32_t, on_disable), RP_FIELD(int32_t, on_destroy),
            RP_FIELD(rp_string, last_change));

void draw_cards(rp_frame *frame, rp_world *world);

#endif
