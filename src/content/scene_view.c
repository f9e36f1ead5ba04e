// What an `awake` hook can ask about its actor's entry. Nothing here allocates or changes anything.
#include <reprise/scene.h>

#include "content/scene_plan.h"

const char *rp_scene_view_file(const rp_scene_view *view) {
    return view ? view->plan->document.name : "";
}

uint32_t rp_scene_view_line(const rp_scene_view *view) {
    return view ? rp_json_locate(&view->plan->document, view->json->offset).line : 0;
}

const char *rp_scene_view_id(const rp_scene_view *view) {
    return view && view->id ? view->id->text : "";
}

bool rp_scene_view_has(const rp_scene_view *view, const char *component, const char *path) {
    const rp_component *found =
        view && component ? rp_game_find_component(view->plan->game, component) : NULL;
    if (!found)
        return false;
    const rp_json *json = found->storage == RP_STORAGE_MANDATORY
                              ? view->transform
                              : rp_json_get(view->components, component);
    return json && json->kind != RP_JSON_NULL &&
           rp_value_gives(json, found->type, path ? path : "");
}
