// The options of a declaration, one at a time.
#include "script/declare/declare.h"

#include "base/message.h"

#include <stdio.h>

void rp_option_refuse(const rp_reading_table *table, const char *format, ...) {
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    rp_vm_error_at(table->lua, table->where, "%s %s", table->subject, cause);
}

void *rp_option_keep(const rp_reading_table *table, size_t size_bytes) {
    void *memory = rp_arena_allocate(&table->game->allocator, &table->game->arena, size_bytes + 1);
    if (!memory)
        rp_sandbox_out_of_memory(table->lua);
    return memory;
}

const char *rp_option_keep_text(const rp_reading_table *table, const char *text) {
    return memcpy(rp_option_keep(table, strlen(text) + 1), text, strlen(text) + 1);
}

const char *rp_option_keep_string(const rp_reading_table *table) {
    const char *text = lua_tostring(table->lua, -1);
    if (strlen(text) != lua_rawlen(table->lua, -1))
        rp_option_refuse(table, "has a zero byte in the text that begins \"%s\"", text);
    return rp_option_keep_text(table, text);
}

// A function knows its own line, which is nearer to a misspelt hook than the declaration's.
static rp_reading_table at_function(const rp_reading_table *table, const char *key) {
    rp_reading_table moved = *table;
    lua_Debug function;
    if (rp_vm_get(table->lua, table->index, key) == LUA_TFUNCTION &&
        lua_getinfo(table->lua, ">S", &function) && function.linedefined > 0)
        moved.where =
            lua_pushfstring(table->lua, "%s:%d", function.source + 1, function.linedefined);
    return moved;
}

static bool has_word(const char *words, const char *word) {
    for (size_t length; *words; words += length + (words[length] != 0)) {
        length = strcspn(words, " ");
        if (length == strlen(word) && !memcmp(words, word, length))
            return true;
    }
    return false;
}

static _Noreturn void refuse_key(const rp_reading_table *table, const char *key, const char *keys,
                                 uint32_t hooks) {
    rp_nearest nearest = {.wanted = key};
    char words[400];
    snprintf(words, sizeof words, "%s", keys);
    for (char *word = words, *end; *word; word = end) {
        end = word + strcspn(word, " ");
        if (*end)
            *end++ = '\0';
        rp_nearest_offer(&nearest, word);
    }
    for (int hook = 0; hook < RP_HOOK_COUNT; hook++)
        if (hooks >> hook & 1)
            rp_nearest_offer(&nearest, rp_hook_names[hook]);
    rp_reading_table moved = at_function(table, key);
    if (!hooks || rp_vm_get(table->lua, table->index, key) != LUA_TFUNCTION)
        rp_option_refuse(&moved, "has no option \"%s\"%s", key, rp_nearest_hint(&nearest));
    rp_option_refuse(&moved, "has no hook \"%s\"%s (A helper must be a `local` function.)", key,
                     rp_nearest_hint(&nearest));
}

uint32_t rp_option_check_keys(const rp_reading_table *table, const char *keys, uint32_t hooks) {
    lua_State *lua = table->lua;
    uint32_t found = 0;
    luaL_checkstack(lua, 16, NULL);
    if (luaL_getmetafield(lua, table->index, "__index") != LUA_TNIL)
        rp_option_refuse(
            table, "cannot inherit through `__index`; copy what it shares into its own table");
    lua_Integer count = rp_sandbox_push_keys(lua, table->index);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, -1, i) != LUA_TSTRING)
            rp_option_refuse(table, "has a value with no name; write each as `name = value`");
        const char *key = lua_tostring(lua, -1);
        int hook = 0;
        while (hook < RP_HOOK_COUNT && !((hooks >> hook & 1) && !strcmp(rp_hook_names[hook], key)))
            hook++;
        if (hook == RP_HOOK_COUNT && !has_word(keys, key))
            refuse_key(table, key, keys, hooks);
        if (hook == RP_HOOK_COUNT)
            continue;
        found |= UINT32_C(1) << hook;
        if (rp_vm_get(lua, table->index, key) != LUA_TFUNCTION &&
            !(hook == RP_HOOK_ON_MESSAGE && lua_istable(lua, -1)))
            rp_option_refuse(table, "needs a function as `%s`, not %s", key,
                             rp_vm_describe(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return found;
}

bool rp_option_push(const rp_reading_table *table, const char *key, int type) {
    int found = rp_vm_get(table->lua, table->index, key);
    if (found != type && found != LUA_TNIL)
        rp_option_refuse(table, "needs a %s as `%s`, not %s", lua_typename(table->lua, type), key,
                         rp_vm_describe(table->lua, -1));
    return found == type;
}

const char *rp_option_text(const rp_reading_table *table, const char *key) {
    const char *text =
        rp_option_push(table, key, LUA_TSTRING) ? rp_option_keep_string(table) : NULL;
    lua_pop(table->lua, 1);
    return text;
}

bool rp_option_flag(const rp_reading_table *table, const char *key) {
    bool flag = rp_option_push(table, key, LUA_TBOOLEAN) && lua_toboolean(table->lua, -1);
    lua_pop(table->lua, 1);
    return flag;
}

uint32_t rp_option_count(const rp_reading_table *table, const char *key, uint32_t most) {
    int whole = 1;
    lua_Integer count =
        rp_option_push(table, key, LUA_TNUMBER) ? lua_tointegerx(table->lua, -1, &whole) : 0;
    if (!whole || count < 0 || count > most)
        rp_option_refuse(table, "needs an integer from 0 to %u as `%s`, not %s", (unsigned)most,
                         key, rp_vm_describe(table->lua, -1));
    lua_pop(table->lua, 1);
    return (uint32_t)count;
}

const char **rp_option_texts(const rp_reading_table *table, const char *key, size_t *count) {
    lua_State *lua = table->lua;
    int top = lua_gettop(lua);
    lua_Integer given = rp_option_push(table, key, LUA_TTABLE) ? rp_sandbox_push_keys(lua, -1) : 0;
    const char **texts = (const char **)rp_option_keep(table, ((size_t)given + 1) * sizeof *texts);
    for (lua_Integer i = 0; i < given; i++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, top + 1, i + 1) != LUA_TSTRING)
            rp_option_refuse(table, "needs a list of names as `%s`, but [%lld] is %s", key, i + 1,
                             rp_vm_describe(lua, -1));
        texts[i] = rp_option_keep_string(table);
    }
    lua_settop(lua, top);
    if (count)
        *count = (size_t)given;
    return texts;
}

const rp_component *rp_option_find_type(const rp_reading_table *table, const char *name) {
    const rp_script_game *game = table->game;
    for (uint32_t i = 0; i < game->declaration_count; i++)
        if (game->declarations[i].kind < RP_DECLARED_ACTOR_TYPE &&
            !strcmp(game->declarations[i].name, name))
            return &game->declarations[i].type;
    const rp_component *type = rp_game_find_component(table->native, name);
    if (type || !strcmp(name, RP_COMPONENT_OF(rp_script)->name))
        return type ? type : RP_COMPONENT_OF(rp_script);
    rp_nearest nearest = {.wanted = name};
    for (uint32_t id = 0; (type = rp_game_component(table->native, id)); id++)
        rp_nearest_offer(&nearest, type->name);
    for (uint32_t i = 0; i < game->declaration_count; i++)
        if (game->declarations[i].kind < RP_DECLARED_ACTOR_TYPE)
            rp_nearest_offer(&nearest, game->declarations[i].name);
    rp_option_refuse(table, "names \"%s\", which is not declared%s", name,
                     rp_nearest_hint(&nearest));
}

const rp_component **rp_option_types(const rp_reading_table *table, const char *key) {
    size_t count;
    const char **names = rp_option_texts(table, key, &count);
    const rp_component **types =
        (const rp_component **)rp_option_keep(table, (count + 1) * sizeof(rp_component *));
    for (size_t i = 0; i < count; i++)
        types[i] = rp_option_find_type(table, names[i]);
    return count ? types : NULL;
}
