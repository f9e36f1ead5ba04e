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
RP_MESSAGE(Hit, RP_FIELD(int32_t, damage));
RP_CUE(Flash);
RP_INPUT(Pad, RP_FIELD(bool, fire));
RP_COMMAND(Heal, RP_FIELD(rp_actor, patient), RP_FIELD(int32_t, dose));
typedef struct Audio {
    int voices;
} Audio;
RP_SUBSYSTEM(Audio);
RP_SWARM(Spark, RP_FIELD(float, heat));
void cool(Spark *self, rp_job *job, uint32_t index);
void cool_all(Spark_columns columns, rp_job *job, uint32_t extent);
