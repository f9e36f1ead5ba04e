// The requests get and set. A set patches a copy, and writes that in one call or not at all.
#include "lab/drive/fields.h"

#include <reprise/component.h>

#include "content/value.h"
#include "world/calls.h"

bool rp_request_has_address(const rp_request *request) {
    return rp_request_member(request, "component") || rp_request_member(request, "resource") ||
           rp_request_member(request, "field");
}

static const rp_component *find_component(rp_request *request, const rp_json *id, rp_actor *actor) {
    const rp_json *name = rp_request_member(request, "component");
    if (!name) {
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, id, "\"actor\" needs a \"component\" here");
        return NULL;
    }
    *actor = rp_request_actor(request, id);
    const rp_component *component = rp_request_declared(request, name, RP_STORAGE_ATTACHABLE);
    if (!rp_request_refused(request) && !rp_component_has(request->world, *actor, component))
        rp_request_refuse(request, RP_CODE_NOT_FOUND, name, "actor %s has no component \"%s\"",
                          rp_json_describe(id).text, name->text);
    return rp_request_refused(request) ? NULL : component;
}

bool rp_request_address(rp_request *request, rp_address *address) {
    rp_world *world = request->world;
    *address = (rp_address){0};
    const rp_json *owner = rp_request_either(request, "actor", "resource");
    if (!owner)
        return false;
    bool on_actor = strcmp(owner->key, "actor") == 0;
    if (!on_actor && !rp_request_either(request, "resource", "component"))
        return false;
    const rp_component *type = on_actor ? find_component(request, owner, &address->actor)
                                        : rp_request_declared(request, owner, RP_STORAGE_RESOURCE);
    if (!type)
        return false;
    address->shape = &rp_game_component_info(world->game, type)->shape;
    address->whole =
        on_actor ? rp_component_read(world, address->actor, type) : rp_resource_read(world, type);
    address->part = (rp_accessor){.type = type->type, .uses = RP_IN_ALL};
    const rp_json *path = rp_request_member(request, "field");
    rp_error error;
    if (path && path->size &&
        (request->drive->inspects ? rp_shape_bind_shown : rp_shape_bind)(
            address->shape, type->name, path->text, &address->part, &error))
        return rp_request_refuse(
            request, error.status == RP_NATIVE_FIELD ? RP_CODE_NOT_ALLOWED : RP_CODE_NOT_FOUND,
            path, "%s", error.message);
    address->part.component = type;
    return rp_request_check(request,
                            address->whole || !type->type->size ? RP_OK : RP_OUT_OF_MEMORY);
}

static bool locate(rp_request *request, const rp_address *address, rp_spot *spot) {
    const rp_accessor *part = &address->part;
    *spot = (rp_spot){0};
    if (*part->path &&
        rp_shape_locate(address->shape, address->whole, part->offset, part->type->size, spot))
        return rp_request_refuse(request, RP_CODE_NOT_FOUND, rp_request_member(request, "field"),
                                 "\"%s.%s\" is past the end of its list", part->component->name,
                                 part->path);
    return true;
}

static void get_actor(rp_request *request, const rp_json *id) {
    rp_actor actor = rp_request_actor(request, id);
    if (rp_request_refused(request))
        return;
    const rp_component *components[1 + RP_MAX_COMPONENTS] = {RP_COMPONENT_OF(rp_transform)};
    size_t count = rp_list_components(request->world, actor, components + 1, RP_MAX_COMPONENTS);
    rp_answer_actor(request, actor, components, 1 + count);
}

static void run_get(rp_request *request) {
    const rp_json *id = rp_request_member(request, "actor");
    rp_address address;
    rp_spot spot;
    rp_value_writer writer = rp_request_writer(request);
    rp_json_put_key(request->answer, "value");
    if (id && !rp_request_has_address(request))
        get_actor(request, id);
    else if (!rp_request_address(request, &address) || !locate(request, &address, &spot))
        return;
    else if (spot.is_empty)
        rp_json_put_literal(request->answer, "null");
    else
        rp_value_write(&writer, address.part.type,
                       address.whole ? address.whole + address.part.offset : NULL, NULL);
}

static bool may_set(rp_request *request, const rp_accessor *part, const rp_spot *spot) {
    const char *obstacle = NULL;
    if (!(part->uses & RP_IN_SCENE))
        obstacle = "belongs to the simulation or is transient, so a request cannot set it";
    else if (spot->is_counter)
        obstacle = "cannot be set alone; set the whole list or optional";
    return !obstacle ||
           rp_request_refuse(request, RP_CODE_NOT_ALLOWED, rp_request_member(request, "field"),
                             "\"%s.%s\" %s", part->component->name, part->path, obstacle);
}

// A part of a vector has the vector's range.
static rp_meta meta_of(const rp_address *address) {
    rp_accessor outer = address->part;
    char path[sizeof outer.path];
    char *dot = strrchr(memcpy(path, outer.path, sizeof path), '.');
    if (dot)
        *dot = '\0';
    bool in_vector = dot && !rp_shape_bind(address->shape, "", path, &outer, NULL) &&
                     outer.type->kind == RP_KIND_VECTOR;
    return (in_vector ? outer.field : address->part.field)->meta;
}

static rp_status store(rp_world *world, const rp_address *address, const char *value) {
    const rp_accessor *part = &address->part;
    size_t size = part->type->size;
    if (!rp_actor_is_null(address->actor))
        return *part->path ? rp_accessor_set(world, address->actor, part, part->type, value, size)
                           : rp_component_put(world, address->actor, part->component, value, size);
    rp_status status = rp_check_changeable(world, "set a resource");
    if (status || !size)
        return status;
    char *whole = rp_resource_get(world, part->component);
    if (!whole)
        return RP_OUT_OF_MEMORY;
    if (*part->path)
        rp_shape_fill(address->shape, whole, part->offset, size);
    memcpy(whole + part->offset, value, size);
    return RP_OK;
}

void rp_request_patch(rp_request *request, const rp_address *address, rp_patch_taker *take) {
    rp_spot spot;
    const rp_accessor *part = &address->part;
    if (!locate(request, address, &spot) || !may_set(request, part, &spot))
        return;
    const rp_json *json = rp_json_get(request->document.root, "value");
    rp_field described = {.name = part->path, .type = part->type};
    const rp_field *field = *part->path ? &described : NULL;
    if (field)
        described.meta = meta_of(address);
    if (!rp_request_read(request, json, part->component, field, NULL))
        return;
    size_t size = part->type->size;
    char *value = rp_allocate(request->drive->allocator, size + 1);
    if (!value) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    if (size && !spot.is_empty)
        memcpy(value, address->whole + part->offset, size);
    if (rp_request_read(request, json, part->component, field, value))
        take(request, address, value);
    rp_release(request->drive->allocator, value, size + 1);
}

// A fault in `on_changed` comes after the write, so it is news and not a refusal.
static void set_now(rp_request *request, const rp_address *address, char *value) {
    rp_status status = store(request->world, address, value);
    if (status == RP_FAULT || rp_request_check(request, status))
        rp_answer_status(request);
}

static void run_set(rp_request *request) {
    rp_address address;
    if (rp_request_address(request, &address))
        rp_request_patch(request, &address, set_now);
}

const rp_request_type rp_get_request = {"get", run_get,
                                        (const rp_member[]){RP_ADDRESS_MEMBERS, {0}}};

const rp_request_type rp_set_request = {
    "set", run_set, (const rp_member[]){RP_ADDRESS_MEMBERS, {"value", .required = true}, {0}}};
