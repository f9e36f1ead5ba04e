// Actors' names and tags.
#ifndef REPRISE_WORLD_LABELS_H
#define REPRISE_WORLD_LABELS_H

#include "world/commands.h"

// `operation` is RP_SET_NAME, RP_TAG or RP_UNTAG.
rp_status rp_apply_label(rp_world *world, rp_operation operation, uint32_t slot, rp_string label);

#endif
