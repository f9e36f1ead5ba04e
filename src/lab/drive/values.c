// The game's values and actors in requests and answers, in the forms that scenes use.
#include "lab/drive/drive.h"

#include "content/scene/plan.h"
#include "content/value.h"

#include <reprise/component.h>
#include <reprise/transform.h>

rp_value_writer rp_request_writer(const rp_request *request) {
    return (rp_value_writer){request->answer, request->world, .everything = true,
                             .inspected = request->drive->inspects};
}

void rp_answer_value(rp_json_writer *json, const rp_world *world, const rp_type *type,
                     const void *value) {
    rp_value_write(&(rp_value_writer){json, world, .everything = true}, type, value, NULL);
}

bool rp_request_read(rp_request *request, const rp_json *json, const rp_component *owner,
                     const rp_field *field, void *value) {
    rp_id_search search = {.world = request->world};
    rp_value_reader reader = {.document = &request->document,
                              .world = request->world,
                              .subject = {rp_storage_noun(owner->storage), owner->name},
                              .source = "a request",
                              .inspected = request->drive->inspects,
                              .find_actor = rp_id_search_find,
                              .suggest = rp_id_search_suggest,
                              .context = &search};
    if (field)
        rp_value_read_field(&reader, json, field, value);
    else
        rp_value_read(&reader, json, owner->type, value);
    if (!rp_request_refused(request))
        return rp_request_check(request, reader.status);
    request->code = RP_CODE_BAD_VALUE;
    return false;
}

rp_actor rp_request_actor(rp_request *request, const rp_json *id) {
    rp_id_search search = {.world = request->world};
    rp_actor actor;
    if (!rp_id_search_find(&search, id->text, &actor)) {
        rp_nearest nearest = {.best = rp_id_search_suggest(&search, id->text)};
        rp_request_refuse(request, RP_CODE_NOT_FOUND, id, "no actor has the id %s%s",
                          rp_json_describe(id).text, rp_nearest_hint(&nearest));
    }
    return actor;
}

static void write_labels(rp_json_writer *json, const rp_world *world, rp_actor actor) {
    rp_json_add_string(json, "id", rp_id(world, actor));
    if (rp_type_of(world, actor))
        rp_json_add_string(json, "type", rp_type_of(world, actor)->name);
    if (*rp_name(world, actor))
        rp_json_add_string(json, "name", rp_name(world, actor));
    if (!rp_actor_is_null(rp_parent(world, actor)))
        rp_json_add_string(json, "parent", rp_id(world, rp_parent(world, actor)));
    if (rp_tag_at(world, actor, 0)) {
        rp_json_add_open(json, "tags", '[');
        for (size_t i = 0; rp_tag_at(world, actor, i); i++)
            rp_json_put_string(json, rp_tag_at(world, actor, i));
        rp_json_close(json, ']');
    }
    if (rp_layer(world, actor))
        rp_answer_number(json, "layer", rp_layer(world, actor));
    if (!rp_active(world, actor))
        rp_answer_flag(json, "active", false);
}

static void write_component(rp_request *request, rp_actor actor, const rp_component *component) {
    rp_json_writer *json = request->answer;
    const rp_world *world = request->world;
    rp_value_writer writer = rp_request_writer(request);
    rp_json_add_open(json, component->name, '{');
    if (!rp_component_enabled(world, actor, component) && rp_scene_switch_key(component))
        rp_answer_flag(json, rp_scene_switch_key(component), false);
    rp_value_write_fields(&writer, component->type, rp_component_read(world, actor, component),
                          NULL);
    rp_json_close(json, '}');
}

void rp_answer_actor(rp_request *request, rp_actor actor, const rp_component *const *components,
                     size_t count) {
    rp_json_writer *json = request->answer;
    const rp_world *world = request->world;
    rp_json_open(json, '{', true);
    write_labels(json, world, actor);
    for (size_t i = 0; i < count; i++)
        if (components[i]->storage == RP_STORAGE_MANDATORY)
            write_component(request, actor, components[i]);
    if (count) {
        rp_json_add_open(json, "components", '{');
        for (size_t i = 0; i < count; i++)
            if (components[i]->storage != RP_STORAGE_MANDATORY &&
                rp_component_has(world, actor, components[i]))
                write_component(request, actor, components[i]);
        rp_json_close(json, '}');
    }
    rp_json_close(json, '}');
}
