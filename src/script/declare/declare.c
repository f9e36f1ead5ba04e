// The declarators, such as Component, and the types that they declare. A declarator only notes its
// table. The tables are read once all scripts have run, so hooks can be added as methods, and a
// name can be used in any file.
#include "script/declare/declare.h"

#include "script/call.h"

#define DATA "name fields was version"
#define MIGRATES RP_HOOK_BIT(MIGRATE)

static const struct kind {
    const char *declarator, *noun, *keys;
    uint32_t hooks;
    rp_storage storage;
} kinds[RP_DECLARED_KIND_COUNT] = {
    {"Component", "component",
     DATA " state embedded required subscribes runtime_only can_disable always",
     RP_COMPONENT_HOOKS | MIGRATES, RP_STORAGE_ATTACHABLE},
    {"Resource", "resource", DATA " state", MIGRATES, RP_STORAGE_RESOURCE},
    {"Swarm", "swarm", DATA " capacity position radius layer", MIGRATES, RP_STORAGE_SWARM},
    {"Message", "message", DATA, MIGRATES, RP_STORAGE_MESSAGE},
    {"Cue", "cue", "name fields", 0, RP_STORAGE_CUE},
    {"Input", "input", DATA, MIGRATES, RP_STORAGE_INPUT},
    {"Command", "command", DATA " required", RP_HOOK_BIT(RUN) | MIGRATES, RP_STORAGE_COMMAND},
    {"Subsystem", "subsystem", "name subscribes always",
     RP_HOOK_BIT(START) | RP_HOOK_BIT(FIXED_UPDATE) | RP_HOOK_BIT(UPDATE) |
         RP_HOOK_BIT(MID_UPDATE) | RP_HOOK_BIT(ON_MESSAGE),
     RP_STORAGE_SUBSYSTEM},
    {"Event", "event", "name fields", 0, RP_STORAGE_EVENT},
    {"ActorType", "actor type", "name components defaults was", 0, 0},
    {"System", "system",
     "name reads writes optional_reads optional_writes lookups with without spatial always "
     "include_inactive",
     RP_HOOK_BIT(RUN) | RP_HOOK_BIT(ROW), 0},
    {"Invariant", "invariant", "name", RP_HOOK_BIT(HOLDS), 0},
    {"Metric", "metric", "name", RP_HOOK_BIT(FIRST_TICK) | RP_HOOK_BIT(MEASURE), 0},
    {"Game", "the game",
     "fixed_update update late_update tick_rate integer_only players instruction_budget "
     "memory_limit_mb",
     RP_HOOK_BIT(LOAD_DATA) | RP_HOOK_BIT(SETUP) | RP_HOOK_BIT(FINISHED) | RP_HOOK_BIT(REPORT) |
         RP_HOOK_BIT(BOT) | RP_HOOK_BIT(FRAME),
     0}};

static int declare(lua_State *lua) {
    const rp_vm *vm = rp_vm_of(lua);
    const char *declarator = kinds[lua_tointeger(lua, lua_upvalueindex(1))].declarator;
    if (vm->loaded)
        rp_vm_error(lua, "%s declares only while scripts load, so it belongs at the top of one",
                    declarator);
    if (lua_gettop(lua) != 1 || !lua_istable(lua, 1))
        rp_vm_error(lua, "%s takes one table, as in %s{ name = \"door\" }", declarator, declarator);
    rp_vm_push_reference(lua, vm->declared);
    lua_createtable(lua, 3, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_rawseti(lua, -2, 1);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, 2);
    rp_vm_push_where(lua);
    lua_rawseti(lua, -2, 3);
    rp_vm_append(lua);
    lua_settop(lua, 1);
    return 1;
}

void rp_vm_open_declarators(lua_State *lua) {
    for (int kind = 0; kind < RP_DECLARED_KIND_COUNT; kind++) {
        lua_pushinteger(lua, kind);
        lua_pushcclosure(lua, declare, 1);
        rp_sandbox_define(lua, kinds[kind].declarator);
    }
}

// `on_message` may be a table of functions by the names of messages.
static void check_handlers(const rp_reading_table *table) {
    lua_State *lua = table->lua;
    int top = lua_gettop(lua);
    bool listed = rp_vm_get(lua, table->index, "on_message") == LUA_TTABLE;
    lua_Integer count = listed ? rp_sandbox_push_keys(lua, -1) : 0;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, top + 2)) {
        if (lua_rawgeti(lua, top + 2, i) != LUA_TSTRING ||
            rp_vm_get(lua, top + 1, lua_tostring(lua, -1)) != LUA_TFUNCTION)
            rp_option_refuse(table, "needs `on_message` to give a function for each name");
        const char *name = lua_tostring(lua, -2);
        const rp_component *type = table->game ? rp_option_find_type(table, name)
                                               : rp_game_find_component(table->native, name);
        if (!type || type->storage != RP_STORAGE_MESSAGE)
            rp_option_refuse(table, "has `on_message` for \"%s\", which is not a message", name);
    }
    lua_settop(lua, top);
}

void rp_check_attachable(lua_State *lua, const char *path) {
    rp_reading_table table = {.lua = lua,
                              .native = rp_world_game(rp_vm_of(lua)->world),
                              .index = lua_gettop(lua),
                              .where = path,
                              .subject = "a script for one actor"};
    rp_option_check_keys(&table, "", RP_COMPONENT_HOOKS);
    check_handlers(&table);
}

// As { argument = "component" }, or with { "component", "reason" }.
static const rp_requirement *read_requirements(const rp_reading_table *table) {
    lua_State *lua = table->lua;
    int top = lua_gettop(lua);
    lua_Integer count =
        rp_option_push(table, "required", LUA_TTABLE) ? rp_sandbox_push_keys(lua, -1) : 0;
    rp_requirement *required = rp_option_keep(table, ((size_t)count + 1) * sizeof *required);
    rp_reading_table inner = *table;
    inner.index = top + 1;
    for (lua_Integer i = 0; i < count; i++, lua_settop(lua, top + 2)) {
        if (lua_rawgeti(lua, top + 2, i + 1) != LUA_TSTRING)
            rp_option_refuse(table, "needs `required` as { argument = \"component\" }");
        const char *path = rp_option_keep_string(table);
        size_t words = 1;
        const char *alone = NULL, **texts = &alone;
        if (rp_vm_get(lua, inner.index, path) == LUA_TTABLE)
            texts = rp_option_texts(&inner, path, &words);
        else
            alone = rp_option_text(&inner, path);
        if (words < 1 || words > 2)
            rp_option_refuse(table, "needs a component, and perhaps a reason, for \"%s\"", path);
        required[i] = (rp_requirement){path, rp_option_find_type(table, texts[0]),
                                       words == 2 ? texts[1] : NULL};
    }
    lua_settop(lua, top);
    return required;
}

static void read_swarm(const rp_reading_table *table, rp_swarm_rules *swarm) {
    swarm->capacity = rp_option_count(table, "capacity", UINT32_MAX);
    swarm->layer = rp_option_count(table, "layer", RP_LAYER_COUNT - 1);
    swarm->position = rp_option_text(table, "position");
    if (rp_vm_get(table->lua, table->index, "radius") == LUA_TNUMBER)
        swarm->radius = (float)lua_tonumber(table->lua, -1);
    else
        swarm->radius_field = rp_option_text(table, "radius");
}

// What a type is in itself, which others may need.
static void read_data(const rp_reading_table *table, rp_declaration *declaration) {
    rp_component *type = &declaration->type;
    *type = (rp_component){.name = declaration->name,
                           .storage = rp_option_flag(table, "embedded")
                                          ? RP_STORAGE_EMBEDDED
                                          : kinds[declaration->kind].storage,
                           .runtime_only = rp_option_flag(table, "runtime_only"),
                           .can_disable = rp_option_flag(table, "can_disable"),
                           .always = rp_option_flag(table, "always"),
                           .file = declaration->where};
    type->was = rp_option_text(table, "was");
    type->version = rp_option_count(table, "version", UINT32_MAX);
    if (declaration->kind != RP_DECLARED_SUBSYSTEM)
        type->type = rp_read_struct(table, declaration->name, &type->defaults);
}

static void read_links(const rp_reading_table *table, rp_declaration *declaration) {
    rp_component *type = &declaration->type;
    type->subscribes = rp_option_types(table, "subscribes");
    check_handlers(table);
    if (declaration->kind == RP_DECLARED_COMPONENT) {
        type->required = rp_option_types(table, "required");
    } else if (declaration->kind == RP_DECLARED_COMMAND) {
        declaration->command.required = read_requirements(table);
        type->command = &declaration->command;
    } else if (declaration->kind == RP_DECLARED_SWARM) {
        read_swarm(table, &declaration->swarm);
        type->swarm = &declaration->swarm;
    } else if (declaration->kind == RP_DECLARED_SUBSYSTEM) {
        type->subsystem = &declaration->subsystem;
    }
}

static void name_subject(rp_reading_table *table, const rp_declaration *declaration) {
    const char *noun = kinds[declaration->kind].noun;
    table->subject = declaration->name
                         ? lua_pushfstring(table->lua, "%s \"%s\"", noun, declaration->name)
                         : noun;
}

static void introduce(rp_reading_table *table, rp_declaration *declaration) {
    const struct kind *kind = &kinds[declaration->kind];
    rp_script_game *game = table->game;
    declaration->where = rp_option_keep_text(table, table->where);
    if (declaration->kind != RP_DECLARED_GAME)
        declaration->name = rp_option_text(table, "name");
    name_subject(table, declaration);
    declaration->hooks = rp_option_check_keys(table, kind->keys, kind->hooks);
    if (declaration->kind == RP_DECLARED_GAME) {
        if (game->game_declaration)
            rp_option_refuse(table, "is declared twice: here and in %s",
                             game->game_declaration->where);
        game->game_declaration = declaration;
        declaration->name = "";
    } else if (!declaration->name || !*declaration->name) {
        rp_option_refuse(table, "needs a `name`");
    }
    table->max_bytes =
        declaration->kind == RP_DECLARED_COMPONENT ? RP_MAX_COMPONENT_BYTES : RP_MAX_RESOURCE_BYTES;
    if (declaration->kind < RP_DECLARED_ACTOR_TYPE)
        read_data(table, declaration);
}

static void link(rp_reading_table *table, rp_declaration *declaration) {
    if (declaration->kind < RP_DECLARED_ACTOR_TYPE)
        read_links(table, declaration);
    else if (declaration->kind == RP_DECLARED_ACTOR_TYPE)
        rp_read_actor_type(table, declaration);
    else if (declaration->kind == RP_DECLARED_SYSTEM)
        rp_read_system(table, declaration);
    else if (declaration->kind != RP_DECLARED_GAME)
        rp_read_spec(table, declaration);
    rp_give_hooks(declaration);
}

static void schedule(rp_reading_table *table, rp_declaration *declaration) {
    if (declaration->kind == RP_DECLARED_GAME) {
        table->subject = kinds[RP_DECLARED_GAME].noun;
        rp_read_rules(table, declaration);
    }
}

static void check_scheduled(rp_reading_table *table, rp_declaration *declaration) {
    if (declaration->kind == RP_DECLARED_SYSTEM && !declaration->scheduled)
        rp_option_refuse(table,
                         "is in no list, so it would never run; add it to a phase, as in "
                         "Game{ update = { \"%s\" } }",
                         declaration->name);
}

void rp_read_declarations(lua_State *lua, rp_script_game *game, const rp_game *native) {
    static void (*const passes[])(rp_reading_table *, rp_declaration *) = {
        introduce, link, schedule, check_scheduled, NULL};
    rp_vm_push_reference(lua, rp_vm_of(lua)->declared);
    int list = lua_gettop(lua);
    rp_reading_table table = {lua, game, native, list + 2, "", "the game", 0};
    size_t count = lua_rawlen(lua, list);
    game->declarations = rp_option_keep(&table, count * sizeof *game->declarations);
    game->declaration_count = (uint32_t)count;
    for (size_t pass = 0; passes[pass]; pass++) {
        for (uint32_t i = 0; i < count; i++, lua_settop(lua, list)) {
            rp_declaration *declaration = &game->declarations[i];
            lua_rawgeti(lua, list, i + 1);
            lua_rawgeti(lua, list + 1, 2);
            lua_rawgeti(lua, list + 1, 1);
            lua_rawgeti(lua, list + 1, 3);
            declaration->kind = (rp_declared)lua_tointeger(lua, -2);
            declaration->index = i;
            table.where = lua_tostring(lua, -1);
            name_subject(&table, declaration);
            passes[pass](&table, declaration);
        }
    }
}
