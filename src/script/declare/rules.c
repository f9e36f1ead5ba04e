// Actor types, systems, specs and the game's rules.
#include "script/declare/declare.h"

#include "base/message.h"
#include "script/call.h"

typedef struct defaults {
    const rp_reading_table *table;
    const rp_component *component;
    rp_default *entries; // Null while they are being counted.
    size_t count;
} defaults;

static void add_default(lua_State *lua, const rp_vm_given *given, void *context) {
    defaults *list = context;
    const rp_type *type = given->type;
    if (!list->entries) {
        list->count++;
        return;
    }
    rp_default *entry = &list->entries[list->count++];
    *entry = (rp_default){.component = list->component,
                          .path = rp_option_keep_text(list->table, given->path),
                          .size = type->size};
    if ((type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET) &&
        lua_type(lua, -1) == LUA_TSTRING) {
        entry->text = rp_option_keep_string(list->table);
        return;
    }
    char *value = rp_option_keep(list->table, type->size);
    if (list->component->defaults)
        memcpy(value, (const char *)list->component->defaults + given->offset, type->size);
    rp_vm_take_value(lua, -1, type, value, given->place);
    entry->value = value;
}

static void add_defaults(defaults *list) {
    lua_State *lua = list->table->lua;
    int top = lua_gettop(lua);
    lua_Integer count =
        rp_option_push(list->table, "defaults", LUA_TTABLE) ? rp_sandbox_push_keys(lua, -1) : 0;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(lua, top + 2)) {
        if (lua_rawgeti(lua, top + 2, i) != LUA_TSTRING)
            rp_option_refuse(list->table, "needs `defaults` as { component = { field = value } }");
        const rp_component *component = rp_option_find_type(list->table, lua_tostring(lua, -1));
        if (component->storage > RP_STORAGE_MANDATORY)
            rp_option_refuse(list->table, "has defaults for \"%s\", which is not a component",
                             component->name);
        list->component = component;
        lua_rawget(lua, top + 1);
        rp_vm_place place = {.name = component->name, .where = list->table->where};
        rp_vm_each_given(lua, -1, &(rp_vm_given){"", component->type, 0, &place}, add_default,
                         list);
    }
    lua_settop(lua, top);
}

void rp_read_actor_type(const rp_reading_table *table, rp_declaration *declaration) {
    defaults list = {.table = table};
    add_defaults(&list);
    list.entries = rp_option_keep(table, (list.count + 1) * sizeof *list.entries);
    list.count = 0;
    add_defaults(&list);
    declaration->actor_type = (rp_actor_type){.name = declaration->name,
                                              .components = rp_option_types(table, "components"),
                                              .defaults = list.entries,
                                              .file = declaration->where};
    declaration->actor_type.was = rp_option_text(table, "was");
}

// A phase lists systems by name, so one that shared its name could never be listed.
static void check_system_name(const rp_reading_table *table, const rp_declaration *declaration) {
    const rp_rules *native = &table->game->native_rules;
    const rp_system *const *phases[] = {native->fixed_update, native->update, native->late_update};
    if (!strcmp(declaration->name, "sync"))
        rp_option_refuse(table, "has the name that stands for a sync point; choose another");
    for (const rp_declaration *other = table->game->declarations; other < declaration; other++)
        if (other->kind == RP_DECLARED_SYSTEM && !strcmp(other->name, declaration->name))
            rp_option_refuse(table, "is declared twice: here and in %s", other->where);
    for (size_t i = 0; i < sizeof phases / sizeof *phases; i++)
        for (const rp_system *const *other = phases[i]; other && *other; other++)
            if (!strcmp((*other)->name, declaration->name))
                rp_option_refuse(table, "is declared twice: here and in C");
}

void rp_read_system(const rp_reading_table *table, rp_declaration *declaration) {
    static const char *const keys[] = {[RP_ACCESS_READ] = "reads",
                                       [RP_ACCESS_WRITE] = "writes",
                                       [RP_ACCESS_READ_OPTIONAL] = "optional_reads",
                                       [RP_ACCESS_WRITE_OPTIONAL] = "optional_writes",
                                       [RP_ACCESS_WITH] = "with",
                                       [RP_ACCESS_WITHOUT] = "without",
                                       [RP_ACCESS_LOOKUP] = "lookups",
                                       [RP_ACCESS_INCLUDE_INACTIVE] = "include_inactive",
                                       [RP_ACCESS_READ_SPATIAL] = "spatial",
                                       [RP_ACCESS_ALWAYS] = "always"};
    check_system_name(table, declaration);
    enum { ROOM = RP_MAX_SYSTEM_TERMS + 4 };
    rp_term *terms = rp_option_keep(table, ROOM * sizeof *terms);
    size_t count = 0;
    for (rp_access access = RP_ACCESS_READ; access <= RP_ACCESS_LOOKUP; access++) {
        for (const rp_component **type = rp_option_types(table, keys[access]); type && *type;
             type++) {
            bool of_swarm = (*type)->storage == RP_STORAGE_SWARM && access <= RP_ACCESS_WRITE;
            if (count == RP_MAX_SYSTEM_TERMS)
                rp_option_refuse(table, "has more than %d terms", RP_MAX_SYSTEM_TERMS);
            terms[count++] = (rp_term){
                *type, of_swarm ? RP_ACCESS_READ_SWARM + access - RP_ACCESS_READ : access};
        }
    }
    for (rp_access access = RP_ACCESS_INCLUDE_INACTIVE; access <= RP_ACCESS_ALWAYS; access++)
        if (keys[access] && rp_option_flag(table, keys[access]))
            terms[count++] = (rp_term){NULL, access};
    // A world has one machine, which only one thread can use at a time.
    declaration->system = (rp_system){
        .name = declaration->name, .terms = terms, .file = declaration->where, .exclusive = true};
}

void rp_read_spec(const rp_reading_table *table, rp_declaration *declaration) {
    uint32_t hooks = declaration->hooks;
    if (!hooks || (hooks & (hooks - 1)))
        rp_option_refuse(table, "needs %s",
                         declaration->kind == RP_DECLARED_INVARIANT
                             ? "`holds`"
                             : "either `first_tick` or `measure`");
    declaration->spec = (rp_spec){.name = declaration->name,
                                  .kind = hooks == RP_HOOK_BIT(HOLDS)     ? RP_SPEC_INVARIANT
                                          : hooks == RP_HOOK_BIT(MEASURE) ? RP_SPEC_METRIC
                                                                          : RP_SPEC_FIRST_TICK,
                                  .file = declaration->where};
}

static const rp_system *find_system(const rp_reading_table *table, const rp_system *const *native,
                                    const char *name) {
    rp_script_game *game = table->game;
    for (const rp_system *const *system = native; system && *system; system++)
        if (!strcmp((*system)->name, name))
            return *system;
    for (uint32_t i = 0; i < game->declaration_count; i++) {
        rp_declaration *declaration = &game->declarations[i];
        if (declaration->kind == RP_DECLARED_SYSTEM && !strcmp(declaration->name, name)) {
            declaration->scheduled = true;
            return &declaration->system;
        }
    }
    if (!strcmp(name, "sync"))
        return RP_SYNC_POINT;
    rp_nearest nearest = {.wanted = name};
    for (; native && *native; native++)
        rp_nearest_offer(&nearest, (*native)->name);
    for (uint32_t i = 0; i < game->declaration_count; i++)
        if (game->declarations[i].kind == RP_DECLARED_SYSTEM)
            rp_nearest_offer(&nearest, game->declarations[i].name);
    rp_option_refuse(table, "lists \"%s\", which is not a system of a script or of that phase%s",
                     name, rp_nearest_hint(&nearest));
}

static bool has_system(const rp_system *const *list, const rp_system *system) {
    while (*list && *list != system)
        list++;
    return *list != NULL;
}

// The systems that C lists come first, unless the script's list places them all.
static const rp_system *const *read_phase(const rp_reading_table *table, const char *key,
                                          const rp_system *const *native) {
    size_t count, native_count = 0, placed = 0;
    const char **names = rp_option_texts(table, key, &count);
    while (native && native[native_count])
        native_count++;
    const rp_system **all =
        (const rp_system **)rp_option_keep(table, (native_count + count + 1) * sizeof(rp_system *));
    const rp_system **own = all + native_count, *missing = NULL;
    for (size_t i = 0; i < count; i++)
        own[i] = find_system(table, native, names[i]);
    for (size_t i = 0; i < native_count; i++) {
        all[i] = native[i];
        if (native[i] != RP_SYNC_POINT && has_system(own, native[i]))
            placed++;
        else if (native[i] != RP_SYNC_POINT)
            missing = native[i];
    }
    if (placed && missing)
        rp_option_refuse(table, "lists some of the C systems of `%s`, but not \"%s\"", key,
                         missing->name);
    return placed ? own : all;
}

static void read_shared_count(const rp_reading_table *table, const char *key, uint32_t *count) {
    uint32_t given = rp_option_count(table, key, UINT32_MAX);
    if (given && *count && given != *count)
        rp_option_refuse(table, "has a `%s` of %u in Lua, and of %u in C", key, (unsigned)given,
                         (unsigned)*count);
    *count = given ? given : *count;
}

void rp_read_rules(const rp_reading_table *table, const rp_declaration *declaration) {
    rp_script_game *game = table->game;
    rp_rules *rules = &game->rules;
    rules->fixed_update = read_phase(table, "fixed_update", rules->fixed_update);
    rules->update = read_phase(table, "update", rules->update);
    rules->late_update = read_phase(table, "late_update", rules->late_update);
    read_shared_count(table, "tick_rate", &rules->tick_rate);
    read_shared_count(table, "players", &rules->players);
    rules->integer_only |= rp_option_flag(table, "integer_only");
    rules->file = rules->file ? rules->file : declaration->where;
    rp_give_rules(rules, declaration->hooks);
    uint32_t budget = rp_option_count(table, "instruction_budget", UINT32_MAX);
    uint32_t megabytes = rp_option_count(table, "memory_limit_mb", 1 << 20);
    game->budget = budget ? budget : game->budget;
    game->max_bytes = megabytes ? (size_t)megabytes << 20 : game->max_bytes;
}
