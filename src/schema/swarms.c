// Checking a game's swarms.
#include "schema/builder.h"

rp_status rp_builder_describe_swarm(rp_builder *builder, rp_component_info *info) {
    return rp_builder_refuse_type(builder, info, "cannot be loaded: this build has no swarms");
}
