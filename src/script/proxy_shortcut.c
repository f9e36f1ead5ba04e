// The usual access of a hook: a number in its own value, which needs no checks. Each function does
// exactly what the proxy's metamethod would, or declines.
#include "script/proxy.h"

// Returns the field's bytes, or null.
static RP__ALWAYS_INLINE void *find_own(rp_sandbox *sandbox, const rp_proxy *proxy, const void *key,
                                        const rp_type **type) {
    const rp_vm_call *call = ((const rp_vm *)sandbox)->call;
    if (!call || call->type != proxy->owner || !rp_actor_equal(call->actor, proxy->actor) ||
        proxy->removable)
        return NULL;
    const rp_field *field = rp_known_field(proxy, key);
    if (!field)
        return NULL;
    *type = field->type;
    return call->self + proxy->offset + field->offset;
}

bool rp_read_own_number(rp_sandbox *sandbox, const void *proxy, const void *key,
                        rp_sandbox_number *value) {
    const rp_type *type;
    const void *at = find_own(sandbox, proxy, key, &type);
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
    void *at = find_own(sandbox, proxy, key, &type);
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
