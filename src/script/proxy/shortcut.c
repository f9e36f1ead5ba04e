// The usual accesses: reading a component's number, and writing one of the running code's own.
// Each function does exactly what the proxy's metamethod would, or declines.
#include "script/proxy/proxy.h"

#include <reprise/component.h>

// The whole of a value that is not a hook's own, or null where rp_proxy_find has more to say.
static char *find_other(const rp_vm *vm, const rp_proxy *proxy, bool writes) {
    const rp_vm_call *call = vm->call;
    const rp_component *type = proxy->owner;
    if (type->storage > RP_STORAGE_MANDATORY || call->hook == RP_HOOK_MIGRATE)
        return NULL;
    if (call->values && rp_actor_equal(call->actor, proxy->actor)) {
        int term = rp_vm_find_term(vm, type, writes ? RP_WRITING : RP_WRITING | RP_READING);
        return term >= 0 ? call->values[term] : NULL;
    }
    if (writes || !rp_alive(vm->world, proxy->actor))
        return NULL;
    if (!call->job)
        return (char *)rp_component_read(vm->world, proxy->actor, type);
    uint32_t readers =
        RP_READING | RP_ACCESSES(LOOKUP) | (call->hook == RP_HOOK_ROW ? 0 : RP_WRITING);
    return rp_vm_find_term(vm, type, readers) >= 0
               ? (char *)rp_job_component_read(call->job, proxy->actor, type)
               : NULL;
}

// Returns the bytes of a field that may be a number, or null.
static RP__ALWAYS_INLINE void *find(rp_sandbox *sandbox, const rp_proxy *proxy, const void *key,
                                    bool writes, const rp_type **type) {
    const rp_vm *vm = (const rp_vm *)sandbox;
    const rp_vm_call *call = vm->call;
    const rp_field *field = call && !proxy->removable ? rp_known_field(proxy, key) : NULL;
    if (!field)
        return NULL;
    *type = field->type;
    if (call->type == proxy->owner && rp_actor_equal(call->actor, proxy->actor))
        return call->self + proxy->offset + field->offset;
    char *whole = field->type->kind < RP_KIND_VECTOR ? find_other(vm, proxy, writes) : NULL;
    return whole ? whole + proxy->offset + field->offset : NULL;
}

bool rp_read_any_number(rp_sandbox *sandbox, const void *proxy, const void *key,
                        rp_sandbox_number *value) {
    const rp_type *type;
    const void *at = find(sandbox, proxy, key, false, &type);
    if (!at)
        return false;
    value->is_integer = type->kind == RP_KIND_SIGNED;
    if (type->kind == RP_KIND_FLOAT)
        value->real = *(const float *)at;
    else if (type->kind == RP_KIND_DOUBLE)
        value->real = *(const double *)at;
    else if (value->is_integer && type->size == 8)
        value->integer = *(const int64_t *)at;
    else if (value->is_integer && type->size == 4)
        value->integer = *(const int32_t *)at;
    else
        return false;
    return true;
}

bool rp_write_own_number(rp_sandbox *sandbox, const void *proxy, const void *key,
                         const rp_sandbox_number *value) {
    const rp_type *type;
    void *at = find(sandbox, proxy, key, true, &type);
    if (!at)
        return false;
    bool whole = value->is_integer && type->kind == RP_KIND_SIGNED;
    lua_Number real = value->is_integer ? (lua_Number)value->integer : value->real;
    if (type->kind == RP_KIND_FLOAT)
        *(float *)at = (float)real;
    else if (type->kind == RP_KIND_DOUBLE)
        *(double *)at = real;
    else if (whole && type->size == 8)
        *(int64_t *)at = value->integer;
    else if (whole && type->size == 4 && value->integer == (int32_t)value->integer)
        *(int32_t *)at = (int32_t)value->integer;
    else
        return false;
    return true;
}
