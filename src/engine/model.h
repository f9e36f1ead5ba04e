// Model files among a world's assets.
#ifndef REPRISE_ENGINE_MODEL_H
#define REPRISE_ENGINE_MODEL_H

#include "engine/model_import.h"

#include <reprise/world.h>

// As rp_model_import, where data may be loaded. A failure is the world's error.
rp_status rp_model_open(rp_world *world, const char *path, const struct aiScene **scene);

#endif
