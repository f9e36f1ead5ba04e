// Proxies: what scripts hold in place of a component, a resource, an input, or a struct or list
// inside one. A proxy holds a handle and an offset, never an address, so it is checked at each use.
#ifndef REPRISE_SCRIPT_PROXY_H
#define REPRISE_SCRIPT_PROXY_H

#include <reprise/field.h>

#include "script/values.h"

// The stamp in a proxy of the input that a frame is about to give, and not of the last tick's.
enum { RP_COMING_INPUT = 1 };

typedef struct rp_proxy {
    const rp_type *type;
    const void *const *keys; // The Lua string of each field's name, to compare by address.
    const rp_component *owner;
    rp_actor actor; // For an input, the index is the player.
    uint32_t offset;
    bool removable; // It lies inside a list or an optional, or is `gone`.
    bool replaced;  // Its part has been assigned as a whole since a script last asked for it.
    bool gone;      // It lies in an element that has since been replaced or moved.
} rp_proxy;

static inline rp_proxy *rp_test_proxy(lua_State *lua, int index) {
    return rp_vm_test_userdata(lua, index, rp_vm_of(lua)->proxy_metatable);
}

// The field whose name is the string at this address, or null. A long name is never found.
static RP__ALWAYS_INLINE const rp_field *rp_known_field(const rp_proxy *proxy, const void *key) {
    for (size_t i = 0; i < proxy->type->field_count; i++)
        if (proxy->keys[i] == key)
            return &proxy->type->fields[i];
    return NULL;
}

// Pushes the table in which a type's proxies are kept, by slot plus one, so that steady use makes
// no garbage. It has the type's descriptor at index zero.
void rp_push_proxies(lua_State *lua, const rp_component *type);

// Replaces such a table on top of the stack with the proxy for `actor`.
void rp_choose_proxy(lua_State *lua, const rp_component *type, rp_actor actor);

static inline void rp_push_proxy(lua_State *lua, const rp_component *type, rp_actor actor) {
    rp_push_proxies(lua, type);
    rp_choose_proxy(lua, type, actor);
}

// Names the proxy for an error, by its path as C and files spell it. The result points into the
// two.
rp_vm_place rp_proxy_place(const rp_proxy *proxy, rp_accessor *room, rp_vm_place *whole);

// Tells the proxies of a part of argument 1 that another value has taken its place. `offset` is
// from the start of argument 1.
void rp_outdate_part(lua_State *lua, const rp_type *type, size_t offset);

// proxy/shortcut.c

// An rp_sandbox_shortcut's functions. Only a hook's own value and a system's own row are written.
bool rp_read_any_number(rp_sandbox *sandbox, const void *proxy, const void *key,
                        rp_sandbox_number *value);
bool rp_write_own_number(rp_sandbox *sandbox, const void *proxy, const void *key,
                         const rp_sandbox_number *value);

// proxy/access.c

// The whole value that the proxy lies in, or null if its actor lacks it. It raises an error for a
// dead actor, and for what the running code may not reach.
char *rp_proxy_find(lua_State *lua, const rp_component *type, rp_actor actor, bool writes);

// The proxy's own part of that, or an error.
const char *rp_proxy_read(lua_State *lua, const rp_proxy *proxy);

// Writes a part of the proxy's value, which calls `on_changed` unless the value is the running
// hook's own. `offset` is from the start of the whole.
void rp_proxy_write(lua_State *lua, const rp_proxy *proxy, size_t offset, const rp_type *type,
                    const void *value);

// An accessor for the part of that type at that offset.
void rp_make_accessor(rp_accessor *accessor, const rp_component *owner, size_t offset,
                      const rp_type *type);

bool rp_holds_native(const rp_type *type);

#endif
