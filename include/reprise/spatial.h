// Finding actors and swarm rows by where they are.
#ifndef REPRISE_SPATIAL_H
#define REPRISE_SPATIAL_H

#include <reprise/transform.h>

RP_BEGIN_DECLARATIONS

/// The component "spatial", which puts an actor into the spatial index as a sphere around its
/// global position.
typedef struct rp_spatial {
    float radius;
} rp_spatial;

RP_API extern const rp_type rp__type_rp_spatial;
RP_API extern rp_component rp__declared_rp_spatial;
RP__DECLARE_TRAITS(rp_spatial, RP_STORAGE_ATTACHABLE, sizeof(rp_spatial));

RP_END_DECLARATIONS

#endif
