// From a file of the project to a definition, by way of a document.
#include <reprise/scene.h>

#include "content/json/json.h"
#include "content/scene/prefab_files.h"
#include "content/scene/prefab_path.h"
#include "world/calls.h"

#include <reprise/prefab.h>

rp_status rp_define_file(rp_world *world, const char *path, const rp_scene_options *options) {
    rp_status status = rp_check_idle(world, "define a file");
    if (status != RP_OK)
        return status;
    if (!path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the path to define is null");
    rp_scene_options chosen = options ? *options : (rp_scene_options){0};
    rp_prefab_path found;
    const char *flaw = rp_prefab_path_tidy(&found, path);
    if (flaw || (flaw = rp_prefab_path_find(&found, rp_prefab_root(world, options))))
        return rp_world_fail(world, RP_BAD_INPUT, "%s %s", rp_json_quote(path).text, flaw);
    rp_world *document = rp_document_create(world);
    if (!document)
        return RP_OUT_OF_MEMORY;
    chosen.name = chosen.name ? chosen.name : found.name;
    chosen.scene = NULL;
    status = rp_scene_load(document, found.real, &chosen);
    if (status == RP_OK)
        status = rp_define(world, path, document);
    else
        rp_world_fail(world, status, "%s", rp_world_error(document));
    rp_world_destroy(document);
    return status;
}
