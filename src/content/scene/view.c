// What an `awake` hook can ask about its actor's entry. Nothing here allocates or changes anything.
#include <reprise/scene.h>

#include "content/scene/codec.h"

static const rp_scene_view *entry_of(const rp_scene_view *view) {
    while (view->is_override)
        view = view->under;
    return view;
}

const char *rp_scene_view_file(const rp_scene_view *view) {
    return view ? entry_of(view)->plan->document.name : "";
}

uint32_t rp_scene_view_line(const rp_scene_view *view) {
    if (!view)
        return 0;
    view = entry_of(view);
    return rp_json_locate(&view->plan->document, view->json->offset).line;
}

const char *rp_scene_view_id(const rp_scene_view *view) {
    const rp_json *id = view ? entry_of(view)->id : NULL;
    return id ? id->text : "";
}

bool rp_scene_view_has(const rp_scene_view *view, const char *component, const char *path) {
    const rp_component *found =
        view && component ? rp_game_find_component(view->plan->game, component) : NULL;
    for (; found && view; view = view->under) {
        const rp_json *json = found->storage == RP_STORAGE_MANDATORY
                                  ? view->transform
                                  : rp_json_get(view->components, component);
        if (json && json->kind == RP_JSON_NULL)
            return false;
        if (found->scene_read && path && *path
                ? rp_json_get(rp_codec_part(json, found), path) != NULL
                : rp_value_gives(json, found->type, path ? path : ""))
            return true;
    }
    return false;
}
