// What a page asks about the actors of the edit world. An actor that the file lacks gets no answer.
#include "editor/document/state.h"

#include <reprise/world.h>

static bool find_owner(rp_scene_document *document, rp_actor actor, rp_owner *owner) {
    const rp_outline *outline = rp_scene_document_outline(document);
    return outline && rp_outline_owner(outline, actor, owner);
}

rp_scene_origin rp_scene_document_origin(rp_scene_document *document, rp_actor actor) {
    rp_owner owner;
    if (!find_owner(document, actor, &owner))
        return (rp_scene_origin){0};
    const rp_scene_view *view = document->outline->all.actors[owner.index].view;
    while (view && !view->prefab)
        view = view->under;
    return (rp_scene_origin){view ? view->prefab->document.name : NULL, owner.inner};
}

void rp_scene_document_write_authored(rp_scene_document *document, rp_actor actor, const char *name,
                                      rp_json_writer *writer) {
    const rp_outline *outline = rp_scene_document_outline(document);
    const rp_component *component =
        outline ? rp_game_find_component(outline->plan.game, name) : NULL;
    rp_owner owner = {0};
    rp_json_open(writer, '[', true);
    if (component && (rp_actor_is_null(actor) || rp_outline_owner(outline, actor, &owner)))
        rp_owner_write_authored(outline, &owner, component, writer);
    rp_json_close(writer, ']');
}

bool rp_scene_document_removable(rp_scene_document *document, rp_actor actor,
                                 const char *component) {
    rp_owner owner;
    rp_syntax_name room;
    if (!find_owner(document, actor, &owner))
        return false;
    const rp_component *found = rp_game_find_component(rp_world_game(document->world), component);
    return found && !rp_owner_removal_obstacle(document->outline, &owner, found, &room);
}
