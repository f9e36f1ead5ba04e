// One value of one actor, from the prefabs' views and then the draft, with the loader's own
// readers. That is what lets an edit of a large scene do without a load.
#include "editor/document/outline.h"

#include "content/scene/codec.h"

#include <reprise/component.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <string.h>

typedef struct derivation {
    rp_outline *outline;
    const rp_owner *owner;
    const rp_component *component;
    void *value;
    bool enabled, present;
} derivation;

static void reset(derivation *state) {
    if (state->component->type->size)
        memcpy(state->value,
               rp_game_defaults(state->outline->plan.game, state->owner->type, state->component),
               state->component->type->size);
    state->enabled = true;
}

static void release(derivation *state) {
    if (state->component->scene_read && state->component->storage != RP_STORAGE_RESOURCE)
        rp_codec_release(state->outline->world, state->component, state->value);
}

static void apply(derivation *state, rp_value_reader *reader, const rp_json *json) {
    state->present = json->kind != RP_JSON_NULL;
    if (state->present) {
        rp_scene_read_component(reader, NULL, json, state->component, state->value,
                                &state->enabled);
    } else {
        release(state);
        reset(state);
    }
}

static void apply_views(derivation *state, const rp_scene_view *view) {
    if (!view)
        return;
    apply_views(state, view->under);
    const rp_json *json = state->component->storage == RP_STORAGE_MANDATORY
                              ? view->transform
                              : rp_json_get(view->components, state->component->name);
    view->plan->copy = state->outline->all.actors + state->owner->index - view->index;
    if (json)
        apply(state, &view->plan->reader, json);
    view->plan->copy = NULL;
}

static bool apply_patch(derivation *state, int which) {
    rp_outline *outline = state->outline;
    const char *text = outline->draft->text.bytes;
    rp_node given =
        rp_patch_given(text, rp_owner_patch(outline, state->owner, which), state->component);
    if (!given.found)
        return true;
    rp_json_document document;
    rp_id_search search = {.world = outline->world};
    rp_value_reader reader = {.document = &document,
                              .world = outline->world,
                              .source = "a scene",
                              .find_actor = rp_id_search_find,
                              .suggest = rp_id_search_suggest,
                              .context = &search};
    if (rp_json_parse(&document, outline->draft->allocator, text + given.start,
                      rp_syntax_end(text, given.start) - given.start, "scene") == RP_OK)
        apply(state, &reader, document.root);
    bool sound = document.status == RP_OK && reader.status == RP_OK;
    rp_json_release(&document);
    return sound;
}

bool rp_owner_derive(rp_outline *outline, const rp_owner *owner, const rp_component *component,
                     void *value, bool *enabled) {
    derivation state = {outline, owner, component,
                        value,   true,  rp_owner_inherits(owner, component)};
    reset(&state);
    apply_views(&state, owner->base);
    bool sound = apply_patch(&state, RP_IN_ENTRY) && apply_patch(&state, RP_IN_OVERRIDE);
    release(&state);
    *enabled = state.enabled;
    return sound && state.present && !outline->draft->failed;
}

static bool store_transform(rp_world *world, rp_actor actor, const rp_transform *pose) {
    rp_quat q = pose->rotation;
    return (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0) &&
           rp_set_rotation(world, actor, q) == RP_OK &&
           rp_set_position(world, actor, pose->position) == RP_OK &&
           rp_set_scale(world, actor, pose->scale) == RP_OK;
}

static bool store(rp_world *world, const rp_owner *owner, const rp_component *component,
                  const void *value, bool enabled) {
    if (component->storage == RP_STORAGE_MANDATORY)
        return store_transform(world, owner->actor, value);
    void *stored = owner->entry ? rp_component_get(world, owner->actor, component)
                                : rp_resource_get(world, component);
    if (!stored || (component->can_disable && owner->entry &&
                    rp_component_set_enabled(world, owner->actor, component, enabled) != RP_OK))
        return false;
    rp_value_copy_authored(component->type, stored, value);
    return true;
}

bool rp_owner_refresh(rp_outline *outline, const rp_owner *owner, const rp_component *component) {
    const rp_allocator *allocator = outline->draft->allocator;
    size_t size = component->type->size + 1;
    void *value = component->scene_read ? NULL : rp_allocate(allocator, size);
    bool enabled, done = value && rp_owner_derive(outline, owner, component, value, &enabled) &&
                         store(outline->world, owner, component, value, enabled);
    rp_release(allocator, value, size);
    return done;
}
