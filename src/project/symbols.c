// Explains missing and duplicate symbols. The linker's own words are always shown too, so a message
// that is not recognised here loses nothing.
#include "project/symbols.h"

#include "base/message.h"

#include <ctype.h>
#include <string.h>

typedef struct declaration {
    const char *name; // Not terminated.
    int length;
    const char *definers;
} declaration;

static int identifier_length(const char *text) {
    int length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool find_declaration(const char *text, declaration *found) {
    static const struct {
        const char *prefix, *definers;
    } kinds[] = {{"rp__declared_", "RP_DEFINE_COMPONENT, RP_DEFINE_RESOURCE or RP_SYSTEM"},
                 {"rp__actor_type_", "RP_DEFINE_ACTOR"}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *symbol = strstr(text, kinds[i].prefix);
        if (symbol) {
            const char *name = symbol + strlen(kinds[i].prefix);
            *found = (declaration){name, identifier_length(name), kinds[i].definers};
            return true;
        }
    }
    return false;
}

static rp_status never_defined(const declaration *missing, rp_error *error) {
    return rp_error_set(error, RP_BAD_DECLARATION,
                        "%.*s is declared but never defined; one file under src/ needs its %s",
                        missing->length, missing->name, missing->definers);
}

static rp_words sources_named_in(rp_arena *arena, const char *line, const rp_words *sources,
                                 const rp_words *objects) {
    rp_words named = {0};
    for (size_t i = 0; i < objects->count; i++)
        if (strstr(line, objects->items[i]))
            rp_words_add(arena, &named, sources->items[i]);
    return named;
}

rp_status rp_explain_link_failure(rp_arena *arena, const char *log, const rp_words *sources,
                                  const rp_words *objects, rp_error *error) {
    char *rest = NULL;
    for (const char *line = strtok_r(rp_format(arena, "%s", log), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        declaration found;
        if (!find_declaration(line, &found))
            continue;
        // Only a clash names two objects in one line, in whatever language the linker speaks.
        rp_words named = sources_named_in(arena, line, sources, objects);
        if (named.count == 2)
            return rp_error_set(error, RP_BAD_DECLARATION,
                                "%.*s is defined twice, in %s and in %s; a declaration may go in a "
                                "header, but its definition goes in one source file",
                                found.length, found.name, named.items[0], named.items[1]);
        if (strstr(line, "undefined") || strstr(line, "isn't defined"))
            return never_defined(&found, error);
    }
    return rp_error_set(error, RP_BAD_INPUT, "the build failed: the game does not link");
}

rp_status rp_explain_load_failure(const char *message, rp_error *error) {
    static const char undefined[] = "undefined symbol: ";
    const char *symbol = strstr(message, undefined);
    if (!symbol)
        return rp_error_set(error, RP_BAD_INPUT, "cannot load the game: %s", message);
    symbol += strlen(undefined);
    declaration found;
    if (find_declaration(symbol, &found))
        return never_defined(&found, error);
    return rp_error_set(error, RP_BAD_INPUT,
                        "the game uses %s, which is declared but never defined: not under src/, "
                        "not by Reprise and not by the C library",
                        symbol);
}
