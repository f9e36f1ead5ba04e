// Reading the scripts' declarations into descriptors. All of it runs inside a protected call of the
// machine that has no world, and refuses with a Lua error at the declaration's line.
#ifndef REPRISE_SCRIPT_DECLARE_H
#define REPRISE_SCRIPT_DECLARE_H

#include "script/values.h"

// A table of options that is being read.
typedef struct rp_reading_table {
    lua_State *lua;
    rp_script_game *game;
    const rp_game *native; // The game without its scripts.
    int index;             // On the stack.
    const char *where;
    const char *subject; // Such as `component "door"`.
    size_t max_bytes;    // Of a value of the type, while its fields are being read.
} rp_reading_table;

// declare/options.c

_Noreturn void rp_option_refuse(const rp_reading_table *table, const char *format, ...)
    RP_PRINTF(2);

// Zeroed memory, and a copy of a text, that last as long as the game.
void *rp_option_keep(const rp_reading_table *table, size_t size_bytes);
const char *rp_option_keep_text(const rp_reading_table *table, const char *text);

// The same copy of the string on top of the stack, which is refused if it has a zero byte.
const char *rp_option_keep_string(const rp_reading_table *table);

// Refuses any key but these, which are separated by spaces, and the names of `hooks`. Returns the
// hooks that the table has.
uint32_t rp_option_check_keys(const rp_reading_table *table, const char *keys, uint32_t hooks);

// Pushes an option, which must be of that Lua type or nil. Returns whether it is given.
bool rp_option_push(const rp_reading_table *table, const char *key, int type);

// Each gives zero for an option that is left out.
const char *rp_option_text(const rp_reading_table *table, const char *key);
bool rp_option_flag(const rp_reading_table *table, const char *key);
uint32_t rp_option_count(const rp_reading_table *table, const char *key, uint32_t most);

// A list of texts, which ends with null. `count` may be null.
const char **rp_option_texts(const rp_reading_table *table, const char *key, size_t *count);

// The type of C or of a script that has this name.
const rp_component *rp_option_find_type(const rp_reading_table *table, const char *name);

// A list of types by name, which ends with null.
const rp_component **rp_option_types(const rp_reading_table *table, const char *key);

// declare/fields.c

// The struct of the table's `fields` and `state`, and its defaults.
const rp_type *rp_read_struct(const rp_reading_table *table, const char *name,
                              const void **defaults);

// declare/rules.c

void rp_read_actor_type(const rp_reading_table *table, rp_declaration *declaration);
void rp_read_system(const rp_reading_table *table, rp_declaration *declaration);
void rp_read_spec(const rp_reading_table *table, rp_declaration *declaration);
void rp_read_rules(const rp_reading_table *table, const rp_declaration *declaration);

// declare.c

// Fills in the game's declarations and rules.
void rp_read_declarations(lua_State *lua, rp_script_game *game, const rp_game *native);

// Checks the table on top of the stack, which the script at `path` returned, as the hooks of a
// "script" component. This runs in a world's machine.
void rp_check_attachable(lua_State *lua, const char *path);

#endif
