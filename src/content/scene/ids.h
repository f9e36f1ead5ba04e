// Finding an actor of a plan by its id, also inside instances, without expanding them.
#ifndef REPRISE_CONTENT_SCENE_IDS_H
#define REPRISE_CONTENT_SCENE_IDS_H

#include "content/scene/plan.h"

uint32_t rp_scene_hash_id(const char *id, size_t size_bytes);

// Enters the id of one of the plan's entries, or complains that it is a duplicate.
void rp_scene_add_id(rp_scene_plan *plan, const rp_scene_view *entry);

// The index in the plan's expansion of the actor that the file itself calls `id`.
uint32_t rp_scene_find(const rp_scene_plan *plan, const char *id);

// The same for a key of the "overrides" of an instance of `prefab`.
uint32_t rp_scene_find_overridden(const rp_scene_plan *prefab, const char *id);

// The nearest id that the first of those would find or, given a `prefab`, the second. It lasts
// until the next call. Null if there is none, or the plan has spent enough time on suggestions.
const char *rp_scene_suggest(rp_scene_plan *plan, const rp_scene_plan *prefab, const char *id);

#endif
