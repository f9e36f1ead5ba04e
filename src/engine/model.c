// Reading a model from a world's files.
#include "engine/model.h"

#include "base/message.h"

#include <reprise/asset.h>

static rp_status read_file(void *world, const char *path, void **bytes, size_t *size_bytes,
                           rp_error *error) {
    rp_status status = rp_data_read_file(world, path, bytes, size_bytes);
    return status ? rp_error_set(error, status, "%s", rp_world_error(world)) : RP_OK;
}

rp_status rp_model_open(rp_world *world, const char *path, const struct aiScene **scene) {
    rp_model_source source = {read_file, world, .allocator = rp_world_allocator(world)};
    rp_error error;
    rp_status status = rp_model_import(&source, path, scene, &error);
    return status ? rp_world_fail(world, status, "%s", error.message) : RP_OK;
}
