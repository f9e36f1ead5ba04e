// Proxies as scripts see them: a struct has its fields, and an array or a list is a sequence.
#include "script/proxy/proxy.h"

#include "base/message.h"

// A short Lua string exists only once, so its address finds its field. The strings are kept alive
// beside the array of their addresses.
static const void *const *keys_of(lua_State *lua, const rp_type *type) {
    rp_vm_push_reference(lua, rp_vm_of(lua)->field_keys);
    if (lua_rawgetp(lua, -1, type) == LUA_TNIL) {
        lua_pop(lua, 1);
        const void **keys = (const void **)lua_newuserdatauv(lua, type->field_count * sizeof *keys,
                                                             (int)type->field_count);
        for (size_t i = 0; i < type->field_count; i++) {
            lua_pushstring(lua, type->fields[i].name);
            keys[i] = lua_topointer(lua, -1);
            lua_setiuservalue(lua, -2, (int)i + 1);
        }
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, -3, type);
    }
    const void *const *keys = (const void *const *)lua_touserdata(lua, -1);
    lua_pop(lua, 2);
    return keys;
}

// Pushes a new proxy, and keeps it in the table that is below it.
static void make(lua_State *lua, rp_proxy proxy, lua_Integer key) {
    luaL_checkstack(lua, 6, NULL);
    proxy.keys = keys_of(lua, proxy.type);
    *(rp_proxy *)lua_newuserdatauv(lua, sizeof proxy, 1) = proxy;
    rp_vm_push_reference(lua, rp_vm_of(lua)->proxy_metatable);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
}

void rp_push_proxies(lua_State *lua, const rp_component *type) {
    luaL_checkstack(lua, 4, NULL);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, type) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushlightuserdata(lua, (void *)type);
    lua_rawseti(lua, -2, 0);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, type);
}

// The proxy of a slot's earlier actor is never given the new one, since a script may have kept it.
void rp_choose_proxy(lua_State *lua, const rp_component *type, rp_actor actor) {
    lua_rawgeti(lua, -1, (lua_Integer)actor.index + 1);
    const rp_proxy *kept = lua_touserdata(lua, -1);
    if (!kept || kept->actor.stamp != actor.stamp) {
        lua_pop(lua, 1);
        make(lua, (rp_proxy){.type = type->type, .owner = type, .actor = actor},
             (lua_Integer)actor.index + 1);
    }
    lua_replace(lua, -2);
}

static bool has_proxy(const rp_type *type) {
    return type->kind >= RP_KIND_STRUCT && type->kind <= RP_KIND_LIST;
}

// Pushes the part at `offset` of the proxy that is argument 1, whose bytes are `value`.
static void push_part(lua_State *lua, const rp_proxy *proxy, const rp_type *type, size_t offset,
                      const char *value) {
    bool removable = proxy->removable || proxy->type->kind == RP_KIND_LIST;
    for (; type->kind == RP_KIND_OPTIONAL && value[offset]; type = type->element) {
        offset += type->element_offset;
        removable = true;
    }
    if (!has_proxy(type)) {
        rp_vm_push_value(lua, type, value + offset);
        return;
    }
    if (lua_getiuservalue(lua, 1, 1) == LUA_TNIL) {
        lua_newtable(lua);
        lua_replace(lua, -2);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, 1, 1);
    }
    if (lua_rawgeti(lua, -1, (lua_Integer)offset + 1) == LUA_TNIL) {
        lua_pop(lua, 1);
        make(lua,
             (rp_proxy){type, NULL, proxy->owner, proxy->actor, proxy->offset + (uint32_t)offset,
                        .removable = removable},
             (lua_Integer)offset + 1);
    }
    ((rp_proxy *)lua_touserdata(lua, -1))->replaced = false;
    lua_replace(lua, -2);
}

// The stack ends with a table of parts, a key and its proxy, which is popped. One that is gone
// leaves the table, so that whoever asks for that place again gets another.
static void outdate(lua_State *lua, bool gone) {
    rp_proxy *proxy = lua_touserdata(lua, -1);
    proxy->replaced = true;
    proxy->gone = gone;
    proxy->removable |= gone;
    luaL_checkstack(lua, 4, NULL);
    if (lua_getiuservalue(lua, -1, 1) != LUA_TNIL)
        for (lua_pushnil(lua); lua_next(lua, -2);)
            outdate(lua, gone || proxy->type->element);
    lua_pop(lua, 2);
    if (gone) {
        lua_pushnil(lua);
        lua_rawseti(lua, -3, lua_tointeger(lua, -2));
    }
}

void rp_outdate_part(lua_State *lua, const rp_type *type, size_t offset) {
    for (; type->kind == RP_KIND_OPTIONAL; type = type->element)
        offset += type->element_offset;
    if (!has_proxy(type))
        return;
    const rp_proxy *proxy = lua_touserdata(lua, 1);
    int top = lua_gettop(lua);
    if (lua_getiuservalue(lua, 1, 1) != LUA_TNIL) {
        lua_pushinteger(lua, (lua_Integer)offset + 1);
        if (lua_rawgeti(lua, -2, (lua_Integer)offset + 1) != LUA_TNIL)
            outdate(lua, proxy->type->element != NULL);
    }
    lua_settop(lua, top);
}

rp_vm_place rp_proxy_place(const rp_proxy *proxy, rp_accessor *room, rp_vm_place *whole) {
    *whole = (rp_vm_place){.name = proxy->owner->name};
    if (proxy->type == proxy->owner->type)
        return *whole;
    rp_make_accessor(room, proxy->owner, proxy->offset, proxy->type);
    return (rp_vm_place){.outer = whole, .name = room->path};
}

static const rp_field *check_field(lua_State *lua, const rp_proxy *proxy) {
    const rp_field *field = rp_known_field(proxy, lua_topointer(lua, 2));
    if (field && field->type->kind != RP_KIND_NATIVE)
        return field;
    rp_accessor room;
    rp_vm_place whole, place = rp_proxy_place(proxy, &room, &whole);
    field = rp_vm_check_field(lua, 2, proxy->type, &place);
    if (field->type->kind == RP_KIND_NATIVE)
        rp_vm_refuse(lua, &place, "has \"%s\" as a native field, which only C can reach",
                     field->name);
    return field;
}

static lua_Integer check_index(lua_State *lua, const rp_proxy *proxy) {
    if (lua_type(lua, 2) == LUA_TNUMBER)
        return rp_vm_check_integer(lua, 2, LUA_MININTEGER, LUA_MAXINTEGER);
    rp_accessor room;
    rp_vm_place whole, place = rp_proxy_place(proxy, &room, &whole);
    rp_vm_refuse(lua, &place, "has the elements [1] to [#], and no [%s]", rp_vm_describe(lua, 2));
}

static int get(lua_State *lua) {
    const rp_proxy *proxy = lua_touserdata(lua, 1);
    const rp_type *type = proxy->type;
    if (!type->element) {
        const rp_field *field = check_field(lua, proxy);
        push_part(lua, proxy, field->type, field->offset, rp_proxy_read(lua, proxy));
        return 1;
    }
    lua_Integer index = check_index(lua, proxy);
    const char *value = rp_proxy_read(lua, proxy);
    if (index < 1 || index > rp_vm_count(type, value))
        lua_pushnil(lua);
    else
        push_part(lua, proxy, type->element,
                  type->element_offset + (size_t)(index - 1) * type->element->size, value);
    return 1;
}

// Argument 3 as a value of the part. What a table leaves out gets its default.
static char *check_part(lua_State *lua, const rp_proxy *proxy, rp_vm_room *room, rp_vm_place part,
                        const rp_type *type, size_t offset) {
    rp_accessor path;
    rp_vm_place whole, place = {.name = proxy->owner->name};
    const char *defaults = NULL;
    if (type->kind >= RP_KIND_VECTOR && !proxy->removable && proxy->type->kind != RP_KIND_LIST)
        defaults = rp_game_defaults(rp_world_game(rp_vm_of(lua)->world), NULL, proxy->owner);
    if (proxy->type != proxy->owner->type)
        place = rp_proxy_place(proxy, &path, &whole);
    part.outer = &place;
    if (rp_holds_native(type))
        rp_vm_refuse(lua, &part, "holds a native field, so assign its other fields one by one");
    char *value = rp_vm_make_value(lua, room, type, defaults ? defaults + offset : NULL);
    rp_vm_take_value(lua, 3, type, value, &part);
    return value;
}

// Writes what check_part gave. A part that is assigned to itself, as in a shuffle, stays what it
// is.
static void write_part(lua_State *lua, const rp_proxy *proxy, size_t offset, const rp_type *type,
                       const char *value) {
    const rp_proxy *source = rp_test_proxy(lua, 3);
    bool same = source && source->owner == proxy->owner && source->offset == offset &&
                rp_actor_equal(source->actor, proxy->actor);
    rp_proxy_write(lua, proxy, offset, type, value);
    if (!same)
        rp_outdate_part(lua, type, offset - proxy->offset);
}

static void set_count(lua_State *lua, const rp_proxy *proxy, lua_Integer count) {
    rp_proxy_write(lua, proxy, proxy->offset, RP_TYPE(uint32_t), &(uint32_t){(uint32_t)count});
}

static void set_element(lua_State *lua, const rp_proxy *proxy) {
    const rp_type *type = proxy->type;
    lua_Integer index = check_index(lua, proxy);
    lua_Integer count = rp_vm_count(type, rp_proxy_read(lua, proxy));
    bool list = type->kind == RP_KIND_LIST;
    if (list && lua_isnil(lua, 3) && index >= count) {
        if (index == count && count)
            set_count(lua, proxy, count - 1);
        return;
    }
    if (index < 1 || index > count + list || index > (lua_Integer)type->capacity) {
        rp_accessor path;
        rp_vm_place whole, place = rp_proxy_place(proxy, &path, &whole);
        rp_vm_refuse(lua, &place, "has %lld of at most %zu element%s, so there is no [%lld] to set",
                     count, type->capacity, rp_plural(type->capacity), index);
    }
    rp_vm_room room;
    size_t offset =
        proxy->offset + type->element_offset + (size_t)(index - 1) * type->element->size;
    char *value =
        check_part(lua, proxy, &room, (rp_vm_place){.index = index}, type->element, offset);
    if (index > count)
        set_count(lua, proxy, index);
    write_part(lua, proxy, offset, type->element, value);
}

static int set(lua_State *lua) {
    const rp_proxy *proxy = lua_touserdata(lua, 1);
    if (proxy->type->element) {
        set_element(lua, proxy);
        return 0;
    }
    rp_vm_room room;
    const rp_field *field = check_field(lua, proxy);
    size_t offset = proxy->offset + field->offset;
    write_part(
        lua, proxy, offset, field->type,
        check_part(lua, proxy, &room, (rp_vm_place){.name = field->name}, field->type, offset));
    return 0;
}

static int length(lua_State *lua) {
    const rp_proxy *proxy = lua_touserdata(lua, 1);
    if (!proxy->type->element)
        rp_vm_error(lua, "only a list or an array has a length");
    lua_pushinteger(lua, rp_vm_count(proxy->type, rp_proxy_read(lua, proxy)));
    return 1;
}

// Goes in the order of the declaration, and passes over what is nil.
static int next_part(lua_State *lua) {
    const rp_proxy *proxy = rp_test_proxy(lua, 1);
    if (!proxy)
        rp_vm_error(lua, "expected a component, not %s", rp_vm_describe(lua, 1));
    const rp_type *type = proxy->type;
    const char *value = rp_proxy_read(lua, proxy);
    size_t count = type->element ? rp_vm_count(type, value) : type->field_count;
    size_t i = lua_isnoneornil(lua, 2) ? 0
               : type->element         ? (size_t)rp_vm_check_integer(lua, 2, 0, LUA_MAXINTEGER)
                                       : (size_t)(check_field(lua, proxy) - type->fields) + 1;
    for (; i < count; i++, lua_pop(lua, 2)) {
        rp_sandbox_charge(lua, 2);
        if (type->element) {
            lua_pushinteger(lua, (lua_Integer)i + 1);
            push_part(lua, proxy, type->element, type->element_offset + i * type->element->size,
                      value);
        } else {
            lua_pushstring(lua, type->fields[i].name);
            push_part(lua, proxy, type->fields[i].type, type->fields[i].offset, value);
        }
        if (!lua_isnil(lua, -1))
            return 2;
    }
    lua_pushnil(lua);
    return 1;
}

static int pairs(lua_State *lua) {
    lua_pushcfunction(lua, next_part);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

static int to_text(lua_State *lua) {
    const rp_proxy *proxy = lua_touserdata(lua, 1);
    rp_accessor accessor;
    rp_make_accessor(&accessor, proxy->owner, proxy->offset, proxy->type);
    lua_pushfstring(lua, "%s%s%s", proxy->owner->name, *accessor.path ? "." : "", accessor.path);
    return 1;
}

static int copy(lua_State *lua) {
    const rp_proxy *proxy = rp_test_proxy(lua, 1);
    lua_settop(lua, 1);
    if (proxy)
        rp_vm_push_value(lua, proxy->type, rp_proxy_read(lua, proxy));
    return 1;
}

void rp_vm_open_proxies(lua_State *lua) {
    static const luaL_Reg functions[] = {{"__index", get},        {"__newindex", set},
                                         {"__len", length},       {"__pairs", pairs},
                                         {"__tostring", to_text}, {0}};
    rp_vm *vm = rp_vm_of(lua);
    rp_vm_push_metatable(lua, "component", functions);
    vm->proxy_metatable = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_newuserdatauv(lua, sizeof(rp_proxy), 1);
    rp_sandbox_set_shortcut(lua, (rp_sandbox_shortcut){get, set, .read = rp_read_any_number,
                                                       .write = rp_write_own_number});
    lua_pop(lua, 1);
    lua_newtable(lua);
    vm->field_keys = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushcfunction(lua, copy);
    rp_sandbox_define(lua, "copy");
}
