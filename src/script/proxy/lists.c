// table.insert, table.remove and table.sort on proxies. An element's proxy names its place, so the
// table library would lose elements as it moved them about. These change a copy, and assign that.
#include "script/proxy/proxy.h"

#include "base/message.h"

typedef struct draft {
    const rp_proxy *proxy;
    char *value;
    lua_Integer count;
    rp_vm_place place, whole;
    rp_accessor path;
    rp_vm_room room;
} draft;

// Returns false unless argument 1 is a list or an array. `resizes` refuses an array.
static bool begin(lua_State *lua, draft *self, bool resizes) {
    const rp_proxy *proxy = self->proxy = rp_test_proxy(lua, 1);
    if (!proxy || !proxy->type->element)
        return false;
    self->place = rp_proxy_place(proxy, &self->path, &self->whole);
    if (resizes && proxy->type->kind != RP_KIND_LIST)
        rp_vm_refuse(lua, &self->place, "is an array, so its length cannot change");
    if (rp_holds_native(proxy->type))
        rp_vm_refuse(lua, &self->place, "holds native fields, so only C can move its elements");
    lua_settop(lua, 3);
    self->value = rp_vm_make_value(lua, &self->room, proxy->type, rp_proxy_read(lua, proxy));
    self->count = rp_vm_count(proxy->type, self->value);
    return true;
}

static char *element_at(const draft *self, lua_Integer index) {
    const rp_type *type = self->proxy->type;
    return self->value + type->element_offset + (size_t)(index - 1) * type->element->size;
}

// The elements from `first` on have moved.
static void assign(lua_State *lua, const draft *self, lua_Integer first, lua_Integer count) {
    const rp_proxy *proxy = self->proxy;
    if (proxy->type->kind == RP_KIND_LIST)
        memcpy(self->value, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    rp_sandbox_charge(lua, count);
    rp_proxy_write(lua, proxy, proxy->offset, proxy->type, self->value);
    for (lua_Integer i = first; i <= count; i++)
        rp_outdate_part(lua, proxy->type->element, (size_t)(element_at(self, i) - self->value));
}

static lua_Integer check_position(lua_State *lua, const draft *self) {
    lua_Integer index = rp_vm_check_integer(lua, 2, LUA_MININTEGER, LUA_MAXINTEGER);
    if (index < 1 || index > self->count + 1)
        rp_vm_refuse(lua, &self->place, "has %lld element%s, so [%lld] is out of bounds",
                     self->count, rp_plural((uint64_t)self->count), index);
    return index;
}

// The upvalue is the library's function. It runs in this frame, so that its errors have its name
// and the script's line.
static int use_library(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int insert(lua_State *lua) {
    draft self;
    int given = lua_gettop(lua);
    if (given < 2 || given > 3 || !begin(lua, &self, true))
        return use_library(lua);
    const rp_type *type = self.proxy->type;
    lua_Integer index = given == 3 ? check_position(lua, &self) : self.count + 1;
    if (self.count == (lua_Integer)type->capacity)
        rp_vm_refuse(lua, &self.place, "is full: it has room for %zu element%s", type->capacity,
                     rp_plural(type->capacity));
    char *element = element_at(&self, index);
    memmove(element + type->element->size, element,
            (size_t)(element_at(&self, self.count + 1) - element));
    memset(element, 0, type->element->size);
    rp_vm_take_value(lua, given, type->element, element,
                     &(rp_vm_place){.outer = &self.place, .index = index});
    assign(lua, &self, index, self.count + 1);
    return 0;
}

static int remove_element(lua_State *lua) {
    draft self;
    if (!begin(lua, &self, true))
        return use_library(lua);
    // The library takes the length of an empty list as a position too.
    bool last = lua_isnil(lua, 2) || (lua_isinteger(lua, 2) && lua_tointeger(lua, 2) == self.count);
    lua_Integer index = last ? self.count : check_position(lua, &self);
    if (!index || index > self.count) {
        lua_pushnil(lua);
        return 1;
    }
    const rp_type *type = self.proxy->type->element;
    char *element = element_at(&self, index);
    rp_vm_push_value(lua, type, element);
    memmove(element, element + type->size, (size_t)(element_at(&self, self.count) - element));
    memset(element_at(&self, self.count), 0, type->size);
    assign(lua, &self, index, self.count - 1);
    return 1;
}

static int sort(lua_State *lua) {
    draft self;
    if (!begin(lua, &self, false))
        return use_library(lua);
    if (!lua_isnil(lua, 2) && !lua_isfunction(lua, 2))
        rp_vm_error(lua, "expected a function, not %s", rp_vm_describe(lua, 2));
    rp_vm_push_value(lua, self.proxy->type, self.value);
    for (lua_Integer i = 1; i <= self.count; i++, lua_pop(lua, 1))
        if (lua_rawgeti(lua, -1, i) == LUA_TNIL)
            rp_vm_refuse(lua, &self.place, "cannot be sorted while [%lld] is nil", i);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 0);
    rp_vm_take_value(lua, -1, self.proxy->type, self.value, &self.place);
    assign(lua, &self, 1, self.count);
    return 0;
}

void rp_vm_open_lists(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"insert", insert}, {"remove", remove_element}, {"sort", sort}, {0}};
    lua_getglobal(lua, "table");
    luaL_getmetafield(lua, -1, "__index");
    for (const luaL_Reg *function = functions; function->name; function++) {
        lua_getfield(lua, -1, function->name);
        lua_pushcclosure(lua, function->func, 1);
        lua_setfield(lua, -2, function->name);
    }
    lua_pop(lua, 2);
}
