// The request watch, and what it shows. A selection is kept by its id or name, so that it outlasts
// a reload, a seek and the world itself.
#include "editor/state.h"

#include "content/value.h"
#include "world/fields.h"

#include <reprise/swarm.h>

enum { DEFAULT_SWARM_ROWS = 100 };

static const char *const members[] = {
    [RP_WATCH_ACTOR] = "actor", [RP_WATCH_RESOURCE] = "resource", [RP_WATCH_SWARM] = "swarm"};

rp_actor rp_client_watched(const rp_client *client) {
    rp_world *world = client->inspector->drive.world;
    const rp_selection *selection = &client->selection;
    if (!world || selection->kind != RP_WATCH_ACTOR)
        return RP_NULL_ACTOR;
    bool holds = rp_alive(world, selection->actor) &&
                 !strcmp(rp_id(world, selection->actor), selection->name.bytes);
    return holds ? selection->actor : rp_find(world, selection->name.bytes);
}

static void write_value(rp_json_writer *json, const rp_world *world, const rp_type *type,
                        const void *value) {
    rp_json_put_key(json, "value");
    rp_value_write(&(rp_value_writer){json, world, .everything = true, .inspected = true}, type,
                   value, NULL);
}

// A resource has the null actor.
static void write_component(rp_inspector *inspector, rp_json_writer *json, rp_actor actor,
                            const rp_component *component) {
    rp_world *world = inspector->drive.world;
    bool on_actor = !rp_actor_is_null(actor);
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "name", component->name);
    write_value(json, world, component->type,
                on_actor ? rp_component_read(world, actor, component)
                         : rp_resource_read(world, component));
    if (on_actor && component->can_disable)
        rp_answer_flag(json, "enabled", rp_component_enabled(world, actor, component));
    if (inspector->mode == RP_INSPECTOR_PLAY) {
        if (on_actor)
            rp_answer_flag(json, "runtime", rp_was_added_later(world, actor, component));
        rp_tweaks_write_pending(world, json, actor, component);
    }
    RP_EACH_EXTENSION (each, inspector, decorate_component)
        (*each)->decorate_component((*each)->context, json, actor, component);
    rp_json_close(json, '}');
}

static void write_actor(rp_inspector *inspector, rp_json_writer *json, rp_actor actor) {
    rp_world *world = inspector->drive.world;
    rp_actor parent = rp_parent(world, actor);
    rp_affine pose = rp_global_pose(world, actor.index, false);
    rp_json_open(json, '{', true);
    rp_write_actor_labels(inspector, json, actor);
    rp_json_add_string(json, "handle", rp_actor_format(actor).text);
    rp_json_add_string(json, "parent", rp_actor_is_null(parent) ? NULL : rp_id(world, parent));
    rp_json_add_open(json, "tags", '[');
    for (size_t i = 0; rp_tag_at(world, actor, i); i++)
        rp_json_put_string(json, rp_tag_at(world, actor, i));
    rp_json_close(json, ']');
    rp_answer_number(json, "layer", rp_layer(world, actor));
    rp_answer_flag(json, "active", rp_active(world, actor));
    rp_json_put_key(json, "position");
    rp_answer_value(json, world, RP_TYPE(rp_vec3), &pose.origin);
    const rp_component *components[1 + RP_MAX_COMPONENTS];
    components[0] = RP_COMPONENT_OF(rp_transform);
    size_t count = 1 + rp_list_components(world, actor, components + 1, RP_MAX_COMPONENTS);
    rp_json_add_open(json, "components", '[');
    for (size_t i = 0; i < count; i++)
        write_component(inspector, json, actor, components[i]);
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static void write_swarm(rp_world *world, rp_json_writer *json, const rp_component *swarm,
                        const rp_selection *selection) {
    size_t size = swarm->type->size;
    void *value = rp_allocate(&rp_inspector_heap, size + 1);
    json->status = value ? json->status : RP_OUT_OF_MEMORY;
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "name", swarm->name);
    rp_answer_number(json, "count", rp_swarm_count(world, swarm));
    rp_answer_number(json, "capacity", swarm->swarm->capacity);
    rp_answer_number(json, "offset", selection->offset);
    rp_json_add_open(json, "rows", '[');
    uint64_t place = 0, end = value ? (uint64_t)selection->offset + selection->limit : 0;
    for (uint32_t extent = rp_swarm_extent(world, swarm), index = rp_swarm_next(world, swarm, 0);
         index < extent && place < end; index = rp_swarm_next(world, swarm, index + 1)) {
        if (place++ < selection->offset || rp_swarm_get(world, swarm, index, value, size))
            continue;
        rp_json_open(json, '{', true);
        rp_answer_number(json, "index", index);
        write_value(json, world, swarm->type, value);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
    rp_json_close(json, '}');
    rp_release(&rp_inspector_heap, value, size + 1);
}

const rp_component *rp_selection_type(const rp_client *client) {
    const rp_world *world = client->inspector->drive.world;
    rp_watch_kind kind = client->selection.kind;
    if (!world || (kind != RP_WATCH_RESOURCE && kind != RP_WATCH_SWARM))
        return NULL;
    const rp_component *type = rp_game_find_component(world->game, client->selection.name.bytes);
    rp_storage storage = kind == RP_WATCH_SWARM ? RP_STORAGE_SWARM : RP_STORAGE_RESOURCE;
    return type && type->storage == storage ? type : NULL;
}

void rp_selection_write(rp_client *client, rp_json_writer *json) {
    rp_selection *selection = &client->selection;
    const rp_component *type = rp_selection_type(client);
    selection->actor = rp_client_watched(client);
    selection->stale = false;
    if (!type && rp_actor_is_null(selection->actor)) {
        rp_answer_flag(json, "gone", true);
        return;
    }
    rp_json_put_key(json, members[selection->kind]);
    if (!type)
        write_actor(client->inspector, json, selection->actor);
    else if (selection->kind == RP_WATCH_RESOURCE)
        write_component(client->inspector, json, RP_NULL_ACTOR, type);
    else
        write_swarm(client->inspector->drive.world, json, type, selection);
}

static void run_watch(rp_request *request) {
    rp_client *client = rp_request_client(request);
    rp_selection chosen = {.offset = (uint32_t)rp_request_number(request, "offset", 0),
                           .limit =
                               (uint32_t)rp_request_number(request, "limit", DEFAULT_SWARM_ROWS)};
    for (rp_watch_kind kind = RP_WATCH_ACTOR; kind <= RP_WATCH_SWARM; kind++) {
        if (!rp_request_member(request, members[kind]))
            continue;
        if (chosen.kind && !rp_request_either(request, members[chosen.kind], members[kind]))
            return;
        chosen.kind = kind;
    }
    if (chosen.kind && !rp_buffer_print(&rp_inspector_heap, &chosen.name, "%s",
                                        rp_request_text(request, members[chosen.kind]))) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    rp_buffer_release(&rp_inspector_heap, &client->selection.name);
    client->selection = chosen;
    if (!chosen.kind)
        return;
    rp_selection_write(client, request->answer);
    // The page now has what the next notice would have told it.
    rp_selection_write(client, rp_client_begin_notice(client, "selection"));
    client->selected.digest = rp_notice_finish(client->inspector);
}

const rp_request_type rp_watch_request = {
    "watch", run_watch,
    (const rp_member[]){{"actor", .kind = RP_MEMBER_TEXT},
                        {"resource", .kind = RP_MEMBER_TEXT},
                        {"swarm", .kind = RP_MEMBER_TEXT},
                        {"offset", RP_MEMBER_NUMBER, .most = INT32_MAX},
                        {"limit", RP_MEMBER_NUMBER, .most = RP_MAX_ROWS},
                        {0}}};
