// The changes `add_component` and `remove_component`.
// A scene says only how an actor differs from its type and prefabs, so each can undo the other.
#include "editor/document/change.h"

#include <reprise/component.h>
#include <reprise/world.h>

#include <stdio.h>

static void forget_component(rp_scene_change *change, int which) {
    rp_node given =
        rp_patch_given(change->draft->text.bytes,
                       rp_owner_patch(change->outline, &change->owner, which), change->component);
    rp_layout_remove(change->draft, given);
    if (given.found)
        rp_owner_prune(change->outline, &change->owner, which);
}

static bool find_address(rp_scene_change *change) {
    return rp_scene_change_text(change, "actor", true) && rp_scene_change_address(change);
}

void rp_scene_change_add_component(rp_scene_change *change) {
    if (!find_address(change))
        return;
    const rp_component *component = change->component;
    rp_scene_change_label(change, "Add %s", component->name);
    if (rp_component_has(change->world, change->owner.actor, component)) {
        rp_scene_change_refuse(change, "refused", "the actor already has \"%s\"", component->name);
        return;
    }
    if (rp_owner_inherits(&change->owner, component)) {
        for (int which = RP_PATCH_COUNT; which--;)
            forget_component(change, which);
        return;
    }
    rp_node node = rp_patch_open(change->draft, rp_scene_change_patch(change), component, "{}");
    const void *defaults =
        rp_game_defaults(rp_world_game(change->world), change->owner.type, component);
    const char *source = component->scene_read && component->scene_write
                             ? rp_scene_change_encode(change, defaults, true)
                             : NULL;
    if (source)
        rp_layout_assign(change->draft, node, source);
}

const char *rp_owner_removal_obstacle(const rp_outline *outline, const rp_owner *owner,
                                      const rp_component *component, rp_syntax_name *room) {
    if (!rp_component_has(outline->world, owner->actor, component))
        return "is not on the actor";
    if (component->storage != RP_STORAGE_ATTACHABLE)
        return "is built into the actor, so it cannot be taken off";
    for (uint32_t id = 0; rp_game_component(outline->plan.game, id); id++) {
        const rp_component *other = rp_game_component(outline->plan.game, id);
        for (const rp_component *const *required = other->required; required && *required;
             required++) {
            if (*required == component && rp_component_has(outline->world, owner->actor, other)) {
                snprintf(room->text, sizeof room->text, "is required by \"%s\"", other->name);
                return room->text;
            }
        }
    }
    return NULL;
}

void rp_scene_change_remove_component(rp_scene_change *change) {
    if (!find_address(change))
        return;
    const rp_component *component = change->component;
    rp_scene_change_label(change, "Remove %s", component->name);
    rp_syntax_name room;
    const char *obstacle =
        rp_owner_removal_obstacle(change->outline, &change->owner, component, &room);
    if (obstacle) {
        rp_scene_change_refuse(change, "refused", "component \"%s\" %s", component->name, obstacle);
    } else if (rp_owner_inherits(&change->owner, component)) {
        rp_node patch = rp_scene_change_patch(change);
        rp_layout_assign(change->draft, rp_patch_open(change->draft, patch, component, "null"),
                         "null");
    } else {
        for (int which = RP_PATCH_COUNT; which--;)
            forget_component(change, which);
    }
}
