// The declarations that the cases of mistakes.txt take for granted.
#include <reprise/reprise.h>

RP_STRUCT(Item, RP_FIELD(int32_t, weight));
RP_COMPONENT(Health, RP_FIELD(int32_t, hp), RP_FIELD(rp_vec3, offset), RP_FIELD(rp_string, label),
             RP_FIELD(rp_actor, healer), RP_FIELD(rp_fixed, rate), RP_ARRAY(int32_t, slots, 4),
             RP_NATIVE(void *, sound), RP_STATE(RP_FIELD(float, elapsed)));
RP_COMPONENT(Armour, RP_FIELD(int32_t, hp));
RP_EMBEDDED(Mass, RP_FIELD(float, kilograms));
RP_RESOURCE(Round, RP_FIELD(int32_t, score));
RP_DECLARE_SYSTEM(drift);
