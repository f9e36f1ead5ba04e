// A game's names and fields as annotations for the Lua language server.
// The text defines every name that annotations/game.lua does, since annotations/reprise.lua uses
// them.
#include "cli/annotations.h"

#include "schema/registry.h"

#include <reprise/command.h>
#include <reprise/service.h>

#include <stdio.h>
#include <string.h>

#define ONLY(kind) (1u << RP_STORAGE_##kind)
#define COMPONENTS (ONLY(ATTACHABLE) | ONLY(EMBEDDED) | ONLY(MANDATORY))
#define OPEN_LOOP ", any, any, any, any, any, any, any"
#define ANSWER ": boolean, string?"

// Null if no type from `*id` on has one of the storages.
static const rp_component *next_type(const rp_game *game, uint32_t *id, unsigned storages) {
    const rp_component *type;
    do
        type = rp_game_component(game, (*id)++);
    while (type && !(storages >> type->storage & 1));
    return type;
}

typedef struct annotator {
    rp_arena *arena;
    const rp_game *game;
    rp_words pieces;
} annotator;

// The piece must last as long as the arena.
static void put(annotator *self, const char *piece) {
    rp_words_add(self->arena, &self->pieces, piece);
}

#define PUT(self, ...) put(self, rp_format((self)->arena, __VA_ARGS__))

static const char *join(rp_arena *arena, const rp_words *pieces, const char *between) {
    size_t size = 1;
    for (size_t i = 0; i < pieces->count; i++)
        size += strlen(pieces->items[i]) + strlen(between);
    char *text = rp_take(arena, size), *end = text;
    *end = '\0';
    for (size_t i = 0; i < pieces->count; i++)
        end = stpcpy(stpcpy(end, i ? between : ""), pieces->items[i]);
    return text;
}

static bool is_letter(char letter) {
    return letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

static bool is_plain(char letter) {
    return is_letter(letter) || (letter >= '0' && letter <= '9');
}

static bool is_quotable(char letter) {
    return (unsigned char)letter >= ' ' && letter != '"' && letter != '\\';
}

// A declared name can hold any byte. Those that `keeps` refuses become `mark` and three digits.
static const char *escape(annotator *self, const char *text, bool (*keeps)(char), char mark) {
    char *escaped = rp_take(self->arena, 4 * strlen(text) + 1), *end = escaped;
    for (; *text; text++) {
        if (keeps(*text))
            *end++ = *text;
        else
            end += snprintf(end, 5, "%c%03d", mark, (unsigned char)*text);
    }
    *end = '\0';
    return escaped;
}

static const char *quote(annotator *self, const char *text) {
    return rp_format(self->arena, "\"%s\"", escape(self, text, is_quotable, '\\'));
}

static const char *class_under(annotator *self, const char *outer, const char *name) {
    return rp_format(self->arena, "%s.%s", outer, escape(self, name, is_plain, '_'));
}

static const char *class_of(annotator *self, const rp_component *type) {
    return class_under(self, "game", type->name);
}

// The server would take these four for the visibility of a field, were they first on its line.
static const char *key_of(annotator *self, const char *name) {
    if (!is_letter(*name) || strcmp(escape(self, name, is_plain, '_'), name) != 0)
        return rp_format(self->arena, "[%s]", quote(self, name));
    bool is_scope = !strcmp(name, "public") || !strcmp(name, "protected") ||
                    !strcmp(name, "private") || !strcmp(name, "package");
    return is_scope ? rp_format(self->arena, "public %s", name) : name;
}

// A union with no members cannot be written, and `nil` refuses every name as well.
static const char *union_of(annotator *self, const rp_words *members) {
    return members->count ? join(self->arena, members, "|") : "nil";
}

// `class` is what a struct here is called.
static const char *spell(annotator *self, const rp_type *type, const char *class) {
    rp_words cases = {0};
    switch (type->kind) {
    case RP_KIND_BOOL:
        return "boolean";
    case RP_KIND_SIGNED:
    case RP_KIND_UNSIGNED:
        return "integer";
    case RP_KIND_FLOAT:
    case RP_KIND_DOUBLE:
    case RP_KIND_FIXED:
        return "number";
    case RP_KIND_ENUM:
        for (size_t i = 0; i < type->case_count; i++)
            rp_words_add(self->arena, &cases, quote(self, type->cases[i].name));
        return union_of(self, &cases);
    case RP_KIND_ACTOR:
        return "Actor|nil";
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        return "string";
    case RP_KIND_VECTOR:
        return type->name + strlen("rp_");
    case RP_KIND_STRUCT:
        return class;
    case RP_KIND_ARRAY:
    case RP_KIND_LIST: {
        const char *element = spell(self, type->element, class);
        return rp_format(self->arena, strchr(element, '|') ? "(%s)[]" : "%s[]", element);
    }
    case RP_KIND_OPTIONAL:
        return rp_format(self->arena, "%s|nil", spell(self, type->element, class));
    case RP_KIND_NATIVE:
        break;
    }
    return "nil";
}

static void put_remark(annotator *self, const rp_meta *meta) {
    const char *text = meta->tooltip ? meta->tooltip : meta->label;
    if (!text && !meta->unit)
        return;
    char *remark =
        rp_format(self->arena, " #%s%s%s%s%s", text ? " " : "", text ? text : "",
                  meta->unit ? " (in " : "", meta->unit ? meta->unit : "", meta->unit ? ")" : "");
    for (char *end = remark; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    put(self, remark);
}

static void put_class(annotator *self, const rp_type *type, const char *class);

static void put_inner_classes(annotator *self, const rp_type *type, const char *class) {
    for (size_t i = 0; type && i < type->field_count; i++) {
        const rp_type *inner = type->fields[i].type;
        while (inner->element)
            inner = inner->element;
        if (inner->kind == RP_KIND_STRUCT)
            put_class(self, inner, class_under(self, class, type->fields[i].name));
    }
}

static const char *spell_field(annotator *self, const rp_field *field, const char *class) {
    return spell(self, field->type, class_under(self, class, field->name));
}

static void put_class(annotator *self, const rp_type *type, const char *class) {
    PUT(self, "\n---@class %s\n", class);
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (field->type->kind == RP_KIND_NATIVE)
            continue;
        PUT(self, "---@field %s %s", key_of(self, field->name), spell_field(self, field, class));
        put_remark(self, &field->meta);
        put(self, "\n");
    }
    put_inner_classes(self, type, class);
}

static void put_verb(annotator *self, const rp_verb *verb, const char *class) {
    const char *takes = class_under(self, class, "takes"),
               *gives = class_under(self, class, "gives");
    PUT(self, "---@field %s fun(", key_of(self, verb->name));
    for (size_t i = 0; verb->arguments && i < verb->arguments->field_count; i++) {
        const rp_field *field = &verb->arguments->fields[i];
        PUT(self, "%s%s?: %s", i ? ", " : "", field->name, spell_field(self, field, takes));
    }
    put(self, ")");
    for (size_t i = 0; verb->results && i < verb->results->field_count; i++)
        PUT(self, "%s%s", i ? ", " : ": ", spell_field(self, &verb->results->fields[i], gives));
    put(self, "\n");
}

static void put_subsystem(annotator *self, const rp_verb *verbs, const char *class) {
    PUT(self, "\n---@class %s\n", class);
    for (const rp_verb *verb = verbs; verb && verb->name; verb++)
        put_verb(self, verb, class_under(self, class, verb->name));
    for (const rp_verb *verb = verbs; verb && verb->name; verb++) {
        const char *own = class_under(self, class, verb->name);
        put_inner_classes(self, verb->arguments, class_under(self, own, "takes"));
        put_inner_classes(self, verb->results, class_under(self, own, "gives"));
    }
}

static void put_classes(annotator *self) {
    const rp_component *type;
    for (uint32_t id = 0; (type = rp_game_component(self->game, id)); id++) {
        const char *class = class_of(self, type);
        if (type->storage == RP_STORAGE_SUBSYSTEM)
            put_subsystem(self, type->subsystem->verbs, class);
        else
            put_class(self, type->type, class);
        if (COMPONENTS >> type->storage & 1)
            PUT(self, "\n---@class %s: %s, rp.Hooks\n", class_under(self, "declared", type->name),
                class);
    }
}

static const char *names_of(annotator *self, unsigned storages, const char *prefix) {
    rp_words names = {0};
    const rp_component *type;
    for (uint32_t id = 0; (type = next_type(self->game, &id, storages));)
        rp_words_add(self->arena, &names,
                     quote(self, rp_format(self->arena, "%s%s", prefix, type->name)));
    return union_of(self, &names);
}

static void put_aliases(annotator *self) {
    static const struct {
        const char *name;
        unsigned storages;
    } aliases[] = {{"Component", COMPONENTS}, {"Resource", ONLY(RESOURCE)},
                   {"Swarm", ONLY(SWARM)},    {"Message", ONLY(MESSAGE)},
                   {"Cue", ONLY(CUE)},        {"Command", ONLY(COMMAND)},
                   {"Event", ONLY(EVENT)}};
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
        PUT(self, "---@alias rp.%sName %s\n", aliases[i].name,
            names_of(self, aliases[i].storages, ""));
    const rp_game *game = self->game;
    rp_words actor_types = {0}, systems = {0};
    for (uint32_t id = 0; id < game->actor_type_count; id++)
        rp_words_add(self->arena, &actor_types, quote(self, rp_game_actor_type(game, id)->name));
    for (uint32_t id = 0; id < game->system_count; id++)
        rp_words_add(self->arena, &systems, quote(self, game->systems[id].descriptor->name));
    PUT(self, "---@alias rp.ActorTypeName %s\n", union_of(self, &actor_types));
    PUT(self, "---@alias rp.SystemName %s\n", union_of(self, &systems));
    PUT(self, "---@alias rp.QueryTerm rp.ComponentName|%s|%s\n", names_of(self, COMPONENTS, "?"),
        names_of(self, COMPONENTS & ~ONLY(MANDATORY), "!"));
    const rp_component *input = rp_game_input(game);
    PUT(self, "---@alias rp.Input %s\n", input ? class_of(self, input) : "nil");
}

// What the classes of reprise.lua gain for each type: $K stands for its name as a key, $N for its
// name as a string, and $C for its class. A function that is given again is an overload.
static const struct addition {
    const char *class;
    unsigned storages;
    const char *fields[4];
} additions[] = {
    {"Components", COMPONENTS, {"$K $C"}},
    {"Resources", ONLY(RESOURCE), {"$K $C"}},
    {"Subsystems", ONLY(SUBSYSTEM), {"$K $C"}},
    {"MessageHooks", ONLY(MESSAGE), {"$K fun(self: any, actor: Actor, message: $C, name: $N)"}},
    {"SubsystemMessageHooks", ONLY(MESSAGE), {"$K fun(message: $C, name: $N)"}},
    {"Actors",
     COMPONENTS,
     {"put fun(actor: Actor, name: $N, values?: $C)" ANSWER,
      "set fun(actor: Actor, name: $N, values: $C)" ANSWER,
      "each fun(name: $N, ...: rp.QueryTerm): fun(): Actor, $C" OPEN_LOOP}},
    {"Messages",
     ONLY(MESSAGE),
     {"send fun(actor: Actor, name: $N, values?: $C, options?: rp.Delivery)" ANSWER,
      "publish fun(name: $N, values?: $C, options?: rp.Delivery)" ANSWER}},
    {"Cues", ONLY(CUE), {"emit fun(name: $N, values?: $C, key?: rp.Key)"}},
    {"Events", ONLY(EVENT), {"note fun(subject: Actor?, name: $N, values?: $C)"}},
    {"Players", ONLY(COMMAND), {"issue fun(player: integer, command: $N, values?: $C)"}},
    {"Swarms",
     ONLY(SWARM),
     {"spawn fun(name: $N, values?: $C): integer|boolean, string?",
      "get fun(name: $N, index: integer): $C|nil", "set fun(name: $N, index: integer, values: $C)",
      "each fun(name: $N): fun(): integer, $C"}},
};

static void put_addition(annotator *self, const char *field, const rp_component *type) {
    put(self, "---@field ");
    for (const char *mark; (mark = strchr(field, '$')); field = mark + 2)
        PUT(self, "%.*s%s", (int)(mark - field), field,
            mark[1] == 'K'   ? key_of(self, type->name)
            : mark[1] == 'N' ? quote(self, type->name)
                             : class_of(self, type));
    PUT(self, "%s\n", field);
}

static void put_additions(annotator *self, const struct addition *addition) {
    PUT(self, "\n---@class rp.%s\n", addition->class);
    const rp_component *type;
    for (size_t i = 0; i < sizeof addition->fields / sizeof(char *) && addition->fields[i]; i++)
        for (uint32_t id = 0; (type = next_type(self->game, &id, addition->storages));)
            put_addition(self, addition->fields[i], type);
}

const char *rp_annotate_game(rp_arena *arena, const rp_game *game) {
    annotator self = {.arena = arena, .game = game};
    put(&self,
        "---@meta _\n"
        "-- This game's names and fields. reprise writes it again whenever they change.\n\n");
    put_aliases(&self);
    put_classes(&self);
    for (size_t i = 0; i < sizeof additions / sizeof *additions; i++)
        put_additions(&self, &additions[i]);
    return join(arena, &self.pieces, "");
}
