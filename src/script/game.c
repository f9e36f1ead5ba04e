// A game with scripts: the game of the C declarations is made first, so that scripts can name its
// types, and then another with both.
#include "script/game.h"

#include "base/message.h"
#include "script/declare/declare.h"

#include <stdlib.h>

static void release(void *context) {
    rp_script_game *game = context;
    rp_allocator allocator = game->allocator;
    for (size_t i = 0; i < game->source_count; i++)
        rp_buffer_release(&allocator, &game->sources[i].compiled);
    rp_arena_release(&allocator, &game->arena);
    rp_release(&allocator, game, sizeof *game);
}

const rp_script_game *rp_script_game_of(const rp_game *game) {
    const rp_binding *binding = rp_game_binding(game);
    return binding->release == release ? binding->context : NULL;
}

static void *keep(rp_script_game *game, size_t size_bytes) {
    return rp_arena_allocate(&game->allocator, &game->arena, size_bytes);
}

static rp_status out_of_memory(rp_error *error) {
    return rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const rp_script_file *)a)->path, ((const rp_script_file *)b)->path);
}

// Gives the game its sources, and `*sorted` the files in the same order.
static rp_status list_sources(rp_script_game *game, const rp_script_file *files,
                              rp_script_file **sorted, rp_error *error) {
    size_t count = 0;
    while (files[count].path)
        count++;
    if (!(*sorted = keep(game, count * sizeof *files)) ||
        !(game->sources = keep(game, count * sizeof *game->sources)))
        return out_of_memory(error);
    qsort(memcpy(*sorted, files, count * sizeof *files), count, sizeof *files, compare_paths);
    for (size_t i = 0; i < count; i++) {
        rp_script_file *file = *sorted + i;
        if (!file->text || (i && !compare_paths(file, file - 1)))
            return rp_error_set(error, RP_INVALID_ARGUMENT, "%s %s", file->path,
                                file->text ? "is given twice" : "has no text");
        file->size_bytes = file->size_bytes ? file->size_bytes : strlen(file->text);
        char *path = keep(game, strlen(file->path) + 1);
        if (!path)
            return out_of_memory(error);
        game->sources[game->source_count++].path = memcpy(path, file->path, strlen(file->path) + 1);
    }
    return RP_OK;
}

static int read_all(lua_State *lua) {
    rp_read_declarations(lua, lua_touserdata(lua, 1), lua_touserdata(lua, 2));
    return 0;
}

static rp_status declare(rp_script_game *game, rp_game *native, const rp_script_file *files,
                         rp_error *error) {
    rp_script_file *sorted;
    rp_status status = list_sources(game, files, &sorted, error);
    rp_vm *vm = status ? NULL : rp_vm_create(game, NULL, sorted, &game->allocator, error);
    if (!vm)
        return error->status;
    lua_pushcfunction(vm->sandbox.lua, read_all);
    lua_pushlightuserdata(vm->sandbox.lua, game);
    lua_pushlightuserdata(vm->sandbox.lua, native);
    rp_sandbox_result result =
        rp_sandbox_call(&vm->sandbox, 2, 0, (int64_t)RP_DEFAULT_BUDGET * RP_LONG_CALL);
    if (result)
        status = rp_error_set(
            error, result == RP_SANDBOX_OUT_OF_MEMORY ? RP_OUT_OF_MEMORY : RP_BAD_DECLARATION, "%s",
            vm->sandbox.error);
    rp_vm_destroy(vm);
    return status;
}

// What is only offered stays so, since a script may have taken its name.
static rp_status list_descriptors(rp_script_game *game, rp_game_options *options, rp_error *error) {
    size_t types = 0, actor_types = 0;
    while (options->components && options->components[types])
        types++;
    while (options->actor_types && options->actor_types[actor_types])
        actor_types++;
    size_t spare = game->declaration_count + (size_t)2;
    const rp_component **all = (const rp_component **)keep(game, (types + spare) * sizeof(void *));
    const rp_actor_type **all_actor_types =
        (const rp_actor_type **)keep(game, (actor_types + spare) * sizeof(void *));
    if (!all || !all_actor_types)
        return out_of_memory(error);
    for (size_t i = 0; i < types; i++)
        all[i] = options->components[i];
    for (size_t i = 0; i < actor_types; i++)
        all_actor_types[i] = options->actor_types[i];
    all[types++] = RP_COMPONENT_OF(rp_script);
    for (uint32_t i = 0; i < game->declaration_count; i++) {
        if (game->declarations[i].kind < RP_DECLARED_ACTOR_TYPE)
            all[types++] = &game->declarations[i].type;
        else if (game->declarations[i].kind == RP_DECLARED_ACTOR_TYPE)
            all_actor_types[actor_types++] = &game->declarations[i].actor_type;
    }
    options->components = all;
    options->actor_types = all_actor_types;
    options->rules = &game->rules;
    return RP_OK;
}

static rp_status list_specs(rp_script_game *game, const rp_game *native, rp_game_options *options,
                            rp_error *error) {
    size_t count = 0;
    while (rp_game_spec(native, count))
        count++;
    const rp_spec **all =
        (const rp_spec **)keep(game, (count + game->declaration_count + 1) * sizeof(void *));
    if (!all)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        all[i] = rp_game_spec(native, i);
    for (uint32_t i = 0; i < game->declaration_count; i++)
        if (game->declarations[i].kind == RP_DECLARED_INVARIANT ||
            game->declarations[i].kind == RP_DECLARED_METRIC)
            all[count++] = &game->declarations[i].spec;
    options->specs = all;
    return RP_OK;
}

rp_game *rp_script_game_create(const rp_game_options *options, const rp_script_file *files,
                               rp_error *error) {
    rp_game_options both = options ? *options : (rp_game_options){0};
    rp_error unwanted;
    error = error ? error : &unwanted;
    rp_game *native = rp_game_create(&both, error);
    if (!native || !files || !files->path)
        return native;
    rp_script_game *game = both.binding ? NULL : rp_allocate(&both.allocator, sizeof *game);
    if (game)
        *game = (rp_script_game){.allocator = both.allocator,
                                 .native_rules = *rp_game_rules(native),
                                 .rules = *rp_game_rules(native),
                                 .budget = RP_DEFAULT_BUDGET,
                                 .max_bytes = (size_t)RP_DEFAULT_MEGABYTES << 20};
    else if (both.binding)
        rp_error_set(error, RP_INVALID_ARGUMENT, "a game with scripts can have no other binding");
    else
        out_of_memory(error);
    bool declared = game && !declare(game, native, files, error) &&
                    !list_descriptors(game, &both, error) &&
                    !list_specs(game, native, &both, error);
    rp_game_destroy(native);
    if (game && !declared)
        release(game);
    both.binding = &(rp_binding){game, release, rp_vm_destroy, rp_vm_find_change};
    return declared ? rp_game_create(&both, error) : NULL;
}
