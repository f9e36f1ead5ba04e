// From a proxy to the bytes that it stands for, by the calls that the running code may make.
#include "script/proxy/proxy.h"

#include <reprise/component.h>

#include "script/frame.h"

#include <stdio.h>

static char *find_resource(lua_State *lua, rp_vm *vm, const rp_component *type, bool writes) {
    rp_job *job = vm->call->job;
    rp_vm_check_declared(lua, type, writes);
    if (writes)
        return job ? rp_job_resource_get(job, type) : rp_resource_get(vm->world, type);
    return (char *)(job ? rp_job_resource_read(job, type) : rp_resource_read(vm->world, type));
}

static char *find_input(lua_State *lua, rp_vm *vm, const rp_component *type, uint32_t player,
                        bool writes) {
    if (writes)
        rp_vm_error(lua, "input can only be read; a bot gives it with Players.give_input");
    return (char *)(vm->call->job ? rp_job_input_read(vm->call->job, player, type)
                                  : rp_input_read(vm->world, player, type));
}

static char *find_coming_input(lua_State *lua, rp_vm *vm, const rp_component *type,
                               uint32_t player) {
    char *input = rp_frame_input_get(rp_vm_frame_of(vm), player, type);
    if (!input)
        rp_vm_error(lua, "player %u is no longer at this machine", (unsigned)player);
    return input;
}

static bool is_own(const rp_vm_call *call, const rp_component *type, rp_actor actor) {
    return call->type == type && rp_actor_equal(call->actor, actor);
}

char *rp_proxy_find(lua_State *lua, const rp_component *type, rp_actor actor, bool writes) {
    rp_vm *vm = rp_vm_reader(lua);
    const rp_vm_call *call = vm->call;
    if (is_own(call, type, actor))
        return call->self;
    if (type->storage == RP_STORAGE_INPUT && actor.stamp == RP_COMING_INPUT)
        return find_coming_input(lua, vm, type, actor.index);
    if (writes)
        rp_vm_writer(lua);
    if (type->storage == RP_STORAGE_RESOURCE)
        return find_resource(lua, vm, type, writes);
    if (type->storage == RP_STORAGE_INPUT)
        return find_input(lua, vm, type, actor.index, writes);
    if (call->values && rp_actor_equal(call->actor, actor)) {
        int term = rp_vm_find_term(vm, type, writes ? RP_WRITING : RP_WRITING | RP_READING);
        if (term >= 0)
            return call->values[term];
    }
    if (!rp_alive(vm->world, actor))
        rp_vm_error(lua,
                    "cannot reach \"%s\" of %s: it is dead, or was spawned since the last boundary",
                    type->name, rp_vm_describe_actor(lua, actor));
    rp_vm_check_declared(lua, type, writes);
    if (call->job)
        return writes ? rp_job_component_get(call->job, actor, type)
                      : (char *)rp_job_component_read(call->job, actor, type);
    return writes ? rp_component_get(vm->world, actor, type)
                  : (char *)rp_component_read(vm->world, actor, type);
}

// The field of a struct that has this byte, or null.
static const rp_field *field_at(const rp_type *type, size_t offset) {
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (offset >= field->offset && offset - field->offset < field->type->size)
            return field;
    }
    return NULL;
}

static bool is_in_use(const rp_proxy *proxy, const char *value) {
    size_t offset = proxy->offset;
    for (const rp_type *type = proxy->owner->type; type != proxy->type || offset;) {
        size_t inner;
        if (type->element) {
            size_t index = (offset - type->element_offset) / type->element->size;
            if (index >= rp_vm_count(type, value))
                return false;
            inner = type->element_offset + index * type->element->size;
            type = type->element;
        } else {
            const rp_field *field = field_at(type, offset);
            inner = field->offset;
            type = field->type;
        }
        value += inner;
        offset -= inner;
    }
    return true;
}

static char *open_whole(lua_State *lua, const rp_proxy *proxy, bool writes) {
    char *whole = rp_proxy_find(lua, proxy->owner, proxy->actor, writes);
    if (!whole)
        rp_vm_error(lua, "%s no longer has \"%s\"", rp_vm_describe_actor(lua, proxy->actor),
                    proxy->owner->name);
    if (proxy->removable && !is_in_use(proxy, whole))
        rp_vm_error(lua, "this part of \"%s\" has been removed from its list or optional field",
                    proxy->owner->name);
    if (proxy->gone)
        rp_vm_error(lua,
                    "this element of \"%s\" has been replaced or moved since it was read; keep its "
                    "value with copy(), as in `a[i], a[j] = copy(a[j]), copy(a[i])`",
                    proxy->owner->name);
    return whole;
}

const char *rp_proxy_read(lua_State *lua, const rp_proxy *proxy) {
    return open_whole(lua, proxy, false) + proxy->offset;
}

void rp_make_accessor(rp_accessor *accessor, const rp_component *owner, size_t offset,
                      const rp_type *type) {
    *accessor = (rp_accessor){.component = owner, .type = type, .offset = offset};
    size_t length = 0;
    for (const rp_type *at = owner->type; at && (at != type || offset);) {
        char *end = accessor->path + length;
        size_t room = sizeof accessor->path - length;
        if (!at->element) {
            const rp_field *field = field_at(at, offset);
            snprintf(end, room, "%s%s", length ? "." : "", field->name);
            offset -= field->offset;
            at = field->type;
        } else if (offset < at->element_offset) {
            snprintf(end, room, ".count");
            at = NULL;
        } else {
            offset -= at->element_offset;
            if (at->kind == RP_KIND_OPTIONAL)
                snprintf(end, room, ".value");
            else
                snprintf(end, room, "%s[%zu]", at->kind == RP_KIND_LIST ? ".items" : "",
                         offset / at->element->size);
            at = at->element;
            offset %= at->size;
        }
        length += strlen(end);
    }
}

bool rp_holds_native(const rp_type *type) {
    bool found = type->kind == RP_KIND_NATIVE || (type->element && rp_holds_native(type->element));
    for (size_t i = 0; i < type->field_count && !found; i++)
        found = rp_holds_native(type->fields[i].type);
    return found;
}

void rp_proxy_write(lua_State *lua, const rp_proxy *proxy, size_t offset, const rp_type *type,
                    const void *value) {
    rp_vm *vm = rp_vm_reader(lua);
    const rp_component *owner = proxy->owner;
    if (vm->call->job)
        rp_vm_refuse_provisional(lua, type, value);
    if (vm->call->job || is_own(vm->call, owner, proxy->actor) ||
        !(owner->on_changed || owner->storage == RP_STORAGE_MANDATORY)) {
        memcpy(open_whole(lua, proxy, true) + offset, value, type->size);
        return;
    }
    rp_vm_writer(lua);
    open_whole(lua, proxy, false);
    rp_accessor accessor;
    rp_make_accessor(&accessor, owner, offset, type);
    rp_vm_insist(lua, rp_accessor_set(vm->world, proxy->actor, &accessor, type, value, type->size));
}
