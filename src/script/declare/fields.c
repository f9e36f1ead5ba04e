// The fields of a declaration. Each is a default value, whose type it takes, or a Field.
// They are laid out in the order of their names, since a Lua table keeps no other.
#include "script/declare/declare.h"

#define META "default label tooltip unit widget was range hidden read_only transient unhashed"
#define COMPOSITE(word) (&(const rp_type){.kind = RP_KIND_##word})

enum { MAX_DEPTH = 32 };

static const struct kind {
    const char *name;
    const rp_type *type; // Only its kind, for those that are built from options.
    const char *keys;
} kinds[] = {{"bool", RP_TYPE(bool), META},
             {"int8", RP_TYPE(int8_t), META},
             {"int16", RP_TYPE(int16_t), META},
             {"int32", RP_TYPE(int32_t), META},
             {"int64", RP_TYPE(int64_t), META},
             {"uint8", RP_TYPE(uint8_t), META},
             {"uint16", RP_TYPE(uint16_t), META},
             {"uint32", RP_TYPE(uint32_t), META},
             {"uint64", RP_TYPE(uint64_t), META},
             {"float", RP_TYPE(float), META},
             {"double", RP_TYPE(double), META},
             {"fixed", RP_TYPE(rp_fixed), META},
             {"vec2", RP_TYPE(rp_vec2), META},
             {"vec3", RP_TYPE(rp_vec3), META},
             {"vec4", RP_TYPE(rp_vec4), META},
             {"quat", RP_TYPE(rp_quat), META},
             {"color", RP_TYPE(rp_color), META},
             {"actor", RP_TYPE(rp_actor), META},
             {"string", RP_TYPE(rp_string), META},
             {"asset", RP_TYPE(rp_asset), META},
             {"enum", COMPOSITE(ENUM), META " cases"},
             {"struct", COMPOSITE(STRUCT), META " fields"},
             {"array", COMPOSITE(ARRAY), META " of count"},
             {"list", COMPOSITE(LIST), META " of capacity"},
             {"optional", COMPOSITE(OPTIONAL), META " of"}};

// A Field is a userdata that holds its kind, with its options and its line as user values.
#define FIELD "Field"

static int make_field(lua_State *lua) {
    if (lua_isnone(lua, 1))
        lua_newtable(lua);
    if (!lua_istable(lua, 1))
        rp_vm_error(lua, "a Field takes a table of options, as in Field.int32{ default = 3 }");
    *(lua_Integer *)lua_newuserdatauv(lua, sizeof(lua_Integer), 2) =
        lua_tointeger(lua, lua_upvalueindex(1));
    luaL_setmetatable(lua, FIELD);
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    rp_vm_push_where(lua);
    lua_setiuservalue(lua, -2, 2);
    return 1;
}

void rp_vm_open_fields(lua_State *lua) {
    rp_vm_push_metatable(lua, FIELD, (luaL_Reg[]){{0}});
    lua_setfield(lua, LUA_REGISTRYINDEX, FIELD);
    lua_createtable(lua, 0, sizeof kinds / sizeof *kinds);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, make_field, 1);
        lua_setfield(lua, -2, kinds[i].name);
    }
    rp_sandbox_freeze(lua, FIELD);
    rp_sandbox_define(lua, FIELD);
}

// A field as it has been read, before it has a place.
typedef struct draft {
    rp_field field;
    size_t alignment;
    char *defaults;
} draft;

static draft read_field(const rp_reading_table *outer, int depth);

static rp_type *new_type(const rp_reading_table *table, rp_kind kind, const char *name) {
    rp_type *type = rp_option_keep(table, sizeof *type);
    *type = (rp_type){.kind = kind, .name = name};
    return type;
}

static void check_name(const rp_reading_table *table, const char *name) {
    static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (!*name || name[strspn(name, letters)] || memchr(letters, *name, 10))
        rp_option_refuse(table, "has a field \"%s\", which is not a plain name", name);
    if (!strcmp(name, "state"))
        rp_option_refuse(table, "has a field called \"state\"; give `state` beside `fields`");
}

// The game would refuse it too, but only after memory had been found for its defaults.
static void check_size(const rp_reading_table *table, size_t size_bytes, size_t count) {
    if (size_bytes > table->max_bytes / count)
        rp_option_refuse(table, "is larger than the limit of %zu bytes", table->max_bytes);
}

// The fields of the option `key`, and then `last` unless that is null.
static draft read_fields(const rp_reading_table *table, const char *key, const char *name,
                         const draft *last, int depth) {
    lua_State *lua = table->lua;
    int top = lua_gettop(lua);
    size_t given =
        rp_option_push(table, key, LUA_TTABLE) ? (size_t)rp_sandbox_push_keys(lua, -1) : 0;
    size_t count = given + (last != NULL);
    if (count > RP_MAX_FIELDS)
        rp_option_refuse(table, "has more than %d fields", RP_MAX_FIELDS);
    rp_type *type = new_type(table, RP_KIND_STRUCT, name);
    rp_field *fields = rp_option_keep(table, count * sizeof *fields);
    char *defaults[RP_MAX_FIELDS];
    size_t alignment = 1;
    for (size_t i = 0; i < count; i++, lua_settop(lua, top + 2)) {
        draft each = last ? *last : (draft){0};
        if (i < given) {
            if (lua_rawgeti(lua, top + 2, (lua_Integer)i + 1) != LUA_TSTRING)
                rp_option_refuse(table, "has a field with no name; write each as `name = default`");
            const char *field_name = rp_option_keep_string(table);
            check_name(table, field_name);
            rp_reading_table inner = *table;
            inner.subject = lua_pushfstring(lua, "%s: field \"%s\"", table->subject, field_name);
            rp_vm_get(lua, top + 1, field_name);
            each = read_field(&inner, depth + 1);
            each.field.name = field_name;
        }
        fields[i] = each.field;
        fields[i].offset = rp_round_up(type->size, each.alignment);
        type->size = fields[i].offset + each.field.type->size;
        check_size(table, type->size, 1);
        alignment = each.alignment > alignment ? each.alignment : alignment;
        defaults[i] = each.defaults;
    }
    lua_settop(lua, top);
    type->size = rp_round_up(type->size, alignment);
    type->fields = fields;
    type->field_count = count;
    draft whole = {{.type = type}, alignment, rp_option_keep(table, type->size)};
    for (size_t i = 0; i < count; i++)
        memcpy(whole.defaults + fields[i].offset, defaults[i], fields[i].type->size);
    return whole;
}

static const rp_type *read_cases(const rp_reading_table *table) {
    rp_type *type = new_type(table, RP_KIND_ENUM, "enum");
    const char **names = rp_option_texts(table, "cases", &type->case_count);
    rp_enum_case *cases = rp_option_keep(table, type->case_count * sizeof *cases);
    for (size_t i = 0; i < type->case_count; i++)
        cases[i] = (rp_enum_case){names[i], (int32_t)i};
    type->cases = cases;
    type->size = sizeof(int32_t);
    return type;
}

// An element's metadata is the field's, as it is in C.
static draft read_container(const rp_reading_table *table, const struct kind *kind, int depth) {
    lua_State *lua = table->lua;
    rp_kind which = kind->type->kind;
    const char *key = which == RP_KIND_ARRAY ? "count" : "capacity";
    size_t capacity =
        which == RP_KIND_OPTIONAL ? 1 : rp_option_count(table, key, RP_MAX_RESOURCE_BYTES);
    if (!capacity || rp_vm_get(lua, table->index, "of") == LUA_TNIL)
        rp_option_refuse(table, "needs `%s`", capacity ? "of" : key);
    draft element = read_field(table, depth + 1);
    size_t size = element.field.type->size;
    size_t counter = which == RP_KIND_LIST ? sizeof(uint32_t) : which == RP_KIND_OPTIONAL;
    size_t least = counter ? counter : 1;
    size_t alignment = element.alignment > least ? element.alignment : least;
    check_size(table, size, capacity);
    const char *name = lua_pushfstring(lua, "%s of %s", kind->name, element.field.type->name);
    rp_type *type = new_type(table, which, rp_option_keep_text(table, name));
    type->element = element.field.type;
    type->capacity = capacity;
    type->element_offset = rp_round_up(counter, alignment);
    type->size = rp_round_up(type->element_offset + capacity * size, alignment);
    draft whole = {
        {.type = type, .meta = element.field.meta}, alignment, rp_option_keep(table, type->size)};
    for (size_t i = 0; which == RP_KIND_ARRAY && i < capacity; i++)
        memcpy(whole.defaults + i * size, element.defaults, size);
    return whole;
}

static draft blank_leaf(const rp_reading_table *table, const rp_type *type) {
    bool of_floats = type->kind == RP_KIND_VECTOR || type->kind == RP_KIND_ACTOR;
    draft leaf = {{.type = type}, of_floats ? 4 : type->size, rp_option_keep(table, type->size)};
    if (type == RP_TYPE(rp_quat))
        memcpy(leaf.defaults, &(rp_quat){0, 0, 0, 1}, sizeof(rp_quat));
    return leaf;
}

static void read_range(const rp_reading_table *table, rp_meta *meta) {
    lua_State *lua = table->lua;
    int top = lua_gettop(lua);
    for (int i = 0; i < 2 && rp_option_push(table, "range", LUA_TTABLE); i++) {
        if (lua_rawgeti(lua, -1, i + 1) != LUA_TNUMBER || rp_sandbox_push_keys(lua, -2) != 2)
            rp_option_refuse(table, "needs two numbers as `range`, the least and the greatest");
        meta->range[i] = lua_tonumber(lua, -2);
    }
    lua_settop(lua, top);
}

static void read_meta(const rp_reading_table *table, rp_meta *meta) {
    const char *const keys[] = {"label", "tooltip", "unit", "widget", "was"};
    const char **texts[] = {&meta->label, &meta->tooltip, &meta->unit, &meta->widget, &meta->was};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *text = rp_option_text(table, keys[i]);
        *texts[i] = text ? text : *texts[i];
    }
    read_range(table, meta);
    meta->hidden |= rp_option_flag(table, "hidden");
    meta->read_only |= rp_option_flag(table, "read_only");
    meta->transient |= rp_option_flag(table, "transient");
    meta->unhashed |= rp_option_flag(table, "unhashed");
}

// From the top of the stack.
static void take_default(const rp_reading_table *table, draft *field) {
    lua_State *lua = table->lua;
    rp_kind kind = field->field.type->kind;
    if ((kind == RP_KIND_STRING || kind == RP_KIND_ASSET) && lua_type(lua, -1) == LUA_TSTRING) {
        field->field.meta.text = rp_option_keep_string(table);
        return;
    }
    const char *name = lua_pushfstring(lua, "%s: its default", table->subject);
    rp_vm_take_value(lua, lua_gettop(lua) - 1, field->field.type, field->defaults,
                     &(rp_vm_place){.name = name, .where = table->where});
}

// The types that hold a Lua value exactly.
static draft infer_field(const rp_reading_table *table) {
    lua_State *lua = table->lua;
    const rp_vm_vector *vector = rp_vm_test_vector(lua, -1);
    const rp_type *type = vector                             ? vector->type
                          : lua_isinteger(lua, -1)           ? RP_TYPE(int64_t)
                          : lua_type(lua, -1) == LUA_TNUMBER ? RP_TYPE(double)
                          : lua_type(lua, -1) == LUA_TSTRING ? RP_TYPE(rp_string)
                          : lua_isboolean(lua, -1)           ? RP_TYPE(bool)
                                                             : NULL;
    if (!type)
        rp_option_refuse(table,
                         "is %s; give a number, a string, a boolean or a vector as its default, or "
                         "a Field such as Field.list{ of = Field.int32, capacity = 8 }",
                         rp_vm_describe(lua, -1));
    draft field = blank_leaf(table, type);
    take_default(table, &field);
    return field;
}

// From the top of the stack, which it leaves higher.
static draft read_field(const rp_reading_table *outer, int depth) {
    lua_State *lua = outer->lua;
    luaL_checkstack(lua, 32, NULL);
    rp_sandbox_charge(lua, 1000);
    if (depth > MAX_DEPTH)
        rp_option_refuse(outer, "is nested more than %d deep", MAX_DEPTH);
    bool bare = lua_tocfunction(lua, -1) == make_field;
    if (bare)
        lua_call(lua, 0, 1);
    const lua_Integer *index = luaL_testudata(lua, -1, FIELD);
    if (!index)
        return infer_field(outer);
    const struct kind *kind = &kinds[*index];
    rp_reading_table table = *outer;
    lua_getiuservalue(lua, -1, 2);
    table.where = bare ? outer->where : lua_tostring(lua, -1);
    lua_getiuservalue(lua, -2, 1);
    table.index = lua_gettop(lua);
    rp_option_check_keys(&table, kind->keys, 0);
    rp_kind which = kind->type->kind;
    draft field = which == RP_KIND_STRUCT ? read_fields(&table, "fields", "struct", NULL, depth)
                  : which > RP_KIND_STRUCT
                      ? read_container(&table, kind, depth)
                      : blank_leaf(&table, which == RP_KIND_ENUM ? read_cases(&table) : kind->type);
    if (!field.field.type->size)
        rp_option_refuse(&table, "needs `fields`");
    read_meta(&table, &field.field.meta);
    if (rp_vm_get(lua, table.index, "default") != LUA_TNIL)
        take_default(&table, &field);
    return field;
}

const rp_type *rp_read_struct(const rp_reading_table *table, const char *name,
                              const void **defaults) {
    draft state = read_fields(table, "state", "state", NULL, 1);
    state.field.name = "state";
    state.field.state = true;
    draft whole = read_fields(table, "fields", name, state.field.type->size ? &state : NULL, 0);
    *defaults = whole.defaults;
    return whole.field.type;
}
