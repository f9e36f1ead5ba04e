// Finds the field that --vary names, and sets it from JSON by the rules of a scene.
#include "cli/sweep/vary.h"

#include "base/message.h"
#include "content/value.h"
#include "world/fields.h"

#include <ctype.h>
#include <string.h>

static const rp_allocator heap;

static bool can_vary(const rp_component *type) {
    return type && (rp_is_on_actors(type->storage) || type->storage == RP_STORAGE_RESOURCE);
}

static rp_status refuse_path(rp_arena *arena, const rp_game *game, const char *path,
                             rp_error *error) {
    rp_nearest nearest = {.wanted = rp_format(arena, "%.*s", (int)strcspn(path, "."), path)};
    for (uint32_t id = 0; rp_game_component(game, id); id++)
        if (can_vary(rp_game_component(game, id)))
            rp_nearest_offer(&nearest, rp_game_component(game, id)->name);
    return rp_error_set(error, RP_BAD_INPUT,
                        "%s is none of RESOURCE.FIELD, COMPONENT.FIELD and ID.COMPONENT.FIELD%s",
                        rp_json_quote(path).text,
                        strchr(path, '.') ? rp_nearest_hint(&nearest) : "");
}

// An id may hold dots, or be a component's name too, so each dot is tried in turn.
static rp_status bind(rp_variation *variation, rp_arena *arena, const rp_game *game,
                      rp_error *error) {
    const char *path = variation->path;
    refuse_path(arena, game, path, error);
    for (const char *name = path, *dot; (dot = strchr(name, '.')); name = dot + 1) {
        const rp_component *type =
            rp_game_find_component(game, rp_format(arena, "%.*s", (int)(dot - name), name));
        if (!can_vary(type) || (name != path && type->storage == RP_STORAGE_RESOURCE) ||
            rp_shape_bind(&rp_game_component_info(game, type)->shape, type->name, dot + 1,
                          &variation->accessor, error))
            continue;
        variation->accessor.component = type;
        variation->id =
            name == path ? NULL : rp_format(arena, "%.*s", (int)(name - path - 1), path);
        return RP_OK;
    }
    return RP_BAD_INPUT;
}

static void write_json(rp_json_writer *writer, rp_arena *arena, const rp_json *json) {
    static const char *const words[] = {"null", "false", "true"};
    if (json->kind <= RP_JSON_TRUE) {
        rp_json_put_literal(writer, words[json->kind]);
    } else if (json->kind == RP_JSON_NUMBER) {
        rp_json_put_literal(writer, rp_format(arena, "%.*s", (int)json->size, json->text));
    } else if (json->kind == RP_JSON_STRING) {
        rp_json_put_string(writer, json->text);
    } else {
        rp_json_open(writer, json->kind == RP_JSON_ARRAY ? '[' : '{', true);
        for (const rp_json *item = rp_json_first(json); item; item = rp_json_next(item)) {
            if (item->key)
                rp_json_put_key(writer, item->key);
            write_json(writer, arena, item);
        }
        rp_json_close(writer, json->kind == RP_JSON_ARRAY ? ']' : '}');
    }
}

// Null if it is not JSON. A bare word is a string, since a shell takes the quotes off one.
static const char *strict_json(rp_arena *arena, const char *text) {
    rp_json_document document;
    rp_json_writer writer = {.allocator = &heap};
    const char *list = rp_format(arena, "[%s]", text);
    rp_json_parse(&document, &heap, list, strlen(list), "");
    if (document.status == RP_OK && document.root->size == 1)
        write_json(&writer, arena, rp_json_first(document.root));
    else if (isalpha((unsigned char)*text) || *text == '_')
        rp_json_put_string(&writer, text);
    const char *strict = writer.text.size
                             ? rp_format(arena, "%.*s", (int)writer.text.size, writer.text.bytes)
                             : NULL;
    rp_buffer_release(&heap, &writer.text);
    rp_json_release(&document);
    return strict;
}

// Up to the first comma that is in no string and no brackets.
static size_t value_length(const char *text) {
    const char *at = text;
    bool quoted = false;
    for (int depth = 0; *at && (*at != ',' || quoted || depth > 0); at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return (size_t)(at - text);
}

static bool accept_any_id(void *context, const char *id, rp_actor *actor) {
    (void)context;
    (void)id;
    *actor = RP_NULL_ACTOR;
    return true;
}

// Patches `field`, or with a null world and field only checks the value.
static rp_status read_value(const rp_variation *variation, uint32_t variant, rp_world *world,
                            void *field, rp_error *error) {
    const rp_accessor *accessor = &variation->accessor;
    rp_field member = {accessor->path, accessor->type, .meta = accessor->field->meta};
    rp_json_document document;
    rp_id_search search = {.world = world};
    rp_value_reader reader = {
        .document = &document,
        .world = world,
        .subject = {rp_storage_noun(accessor->component->storage), accessor->component->name},
        .source = "--vary",
        .find_actor = world ? rp_id_search_find : accept_any_id,
        .suggest = rp_id_search_suggest,
        .context = &search};
    const char *text = variation->values[variant];
    if (rp_json_parse(&document, &heap, text, strlen(text), "") == RP_OK)
        rp_value_read_field(&reader, document.root, &member, field);
    rp_status status = document.status ? RP_BAD_INPUT : reader.status;
    if (status) {
        const char *report = document.status ? rp_json_report(&document) : rp_status_text(status);
        report += strspn(report, ":0123456789 ");
        rp_error_set(error, status, "%.*s", (int)strcspn(report, "\n"), report);
    }
    rp_json_release(&document);
    return status;
}

static rp_status add_value(rp_variation *variation, rp_arena *arena, const char *text,
                           rp_error *error) {
    const char *value = strict_json(arena, text);
    if (!value)
        return rp_error_set(error, RP_BAD_INPUT, "%s is not a JSON value",
                            rp_json_quote(text).text);
    if (variation->count == RP_MAX_VARIANTS)
        return rp_error_set(error, RP_BAD_INPUT, "it takes at most %d values", RP_MAX_VARIANTS);
    for (uint32_t i = 0; i < variation->count; i++)
        if (strcmp(variation->values[i], value) == 0)
            return rp_error_set(error, RP_BAD_INPUT, "the value %s is given twice", value);
    variation->values[variation->count] = value;
    return read_value(variation, variation->count++, NULL, NULL, error);
}

// Null if the field lies past the end of a list in `value`.
static const rp_shape *varied_shape(const rp_variation *variation, const rp_component_info *info,
                                    const char *value) {
    rp_spot spot;
    return rp_shape_locate(&info->shape, value, variation->accessor.offset,
                           variation->accessor.type->size, &spot) == RP_OK
               ? spot.shape
               : NULL;
}

// A game's defaults are its own copies. They can hold neither a world's strings nor its handles.
static void note_default(rp_variation *variation, rp_arena *arena, const rp_component_info *info,
                         const char *defaults) {
    const rp_shape *shape = varied_shape(variation, info, defaults);
    if (!shape || (shape->holds & (RP_HOLDS_ACTOR | RP_HOLDS_STRING)))
        return;
    char *field = (char *)defaults + variation->accessor.offset;
    size_t size = variation->accessor.type->size;
    variation->defaults = rp_make_room(arena, variation->defaults, variation->default_count,
                                       sizeof *variation->defaults);
    variation->defaults[variation->default_count++] =
        (struct rp_varied_default){field, memcpy(rp_take(arena, size + 1), field, size)};
}

static void note_defaults(rp_variation *variation, rp_arena *arena, const rp_game *game) {
    const rp_component_info *info = rp_game_component_info(game, variation->accessor.component);
    if (variation->id || info->storage >= RP_STORAGE_MANDATORY)
        return;
    note_default(variation, arena, info, info->defaults);
    for (const rp_actor_info *type = game->actor_types;
         type < game->actor_types + game->actor_type_count; type++)
        for (uint32_t i = 0; i < type->part_count; i++)
            if (type->parts[i].id == info->id && type->parts[i].defaults != info->defaults)
                note_default(variation, arena, info, type->parts[i].defaults);
}

rp_status rp_variation_parse(rp_variation *variation, rp_arena *arena, const rp_game *game,
                             const char *text, rp_error *error) {
    const char *mark = strchr(text, '=');
    if (!mark || !mark[1])
        return rp_error_set(error, RP_BAD_INPUT,
                            "it takes a path and values, such as hero.fighter.attack=4,5,6");
    *variation = (rp_variation){.path = rp_format(arena, "%.*s", (int)(mark - text), text)};
    rp_status status = bind(variation, arena, game, error);
    for (size_t length; !status && *mark++; mark += length) {
        length = value_length(mark);
        status = add_value(variation, arena, rp_format(arena, "%.*s", (int)length, mark), error);
    }
    if (!status)
        note_defaults(variation, arena, game);
    return status;
}

void rp_variation_set_defaults(const rp_variation *variation, uint32_t variant, rp_world *world) {
    for (size_t i = 0; i < variation->default_count; i++) {
        const struct rp_varied_default *each = &variation->defaults[i];
        memcpy(each->field, each->original, variation->accessor.type->size);
        read_value(variation, variant, world, each->field, NULL);
    }
}

static rp_status set_on_actor(const rp_variation *variation, uint32_t variant, rp_world *world,
                              rp_actor actor, rp_error *error) {
    const rp_accessor *accessor = &variation->accessor;
    const char *instance = rp_find_instance(world, actor, accessor->component);
    if (!instance)
        return rp_error_set(error, RP_NOT_PRESENT, "the actor %s has no \"%s\" after the setup",
                            rp_json_quote(variation->id ? variation->id : "").text,
                            accessor->component->name);
    rp_arena arena = {0};
    size_t size = accessor->type->size;
    void *value = memcpy(rp_take(&arena, size + 1), instance + accessor->offset, size);
    rp_status status = read_value(variation, variant, world, value, error);
    if (!status && (status = rp_accessor_set(world, actor, accessor, accessor->type, value, size)))
        rp_error_set(error, status, "%s", rp_world_error(world));
    rp_give_back(&arena);
    return status;
}

static rp_status set_on_resource(const rp_variation *variation, uint32_t variant, rp_world *world,
                                 rp_error *error) {
    const rp_accessor *accessor = &variation->accessor;
    const rp_component_info *info = rp_game_component_info(world->game, accessor->component);
    char *value = rp_resource_get(world, accessor->component);
    if (!value || !varied_shape(variation, info, value))
        return rp_error_set(error, RP_OUT_OF_BOUNDS, "it lies past the end of its list");
    rp_shape_fill(&info->shape, value, accessor->offset, accessor->type->size);
    return read_value(variation, variant, world, value + accessor->offset, error);
}

static rp_status set_everywhere(const rp_variation *variation, uint32_t variant, rp_world *world,
                                rp_error *error) {
    rp_status status = RP_OK;
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !status && !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor))
        if (rp_find_instance(world, actor, variation->accessor.component))
            status = set_on_actor(variation, variant, world, actor, error);
    return status;
}

rp_status rp_variation_apply(const rp_variation *variation, uint32_t variant, rp_world *world,
                             bool after_setup) {
    if (!variation->count)
        return RP_OK;
    rp_error error;
    rp_status status;
    rp_actor actor = variation->id ? rp_find(world, variation->id) : RP_NULL_ACTOR;
    if (variation->accessor.component->storage == RP_STORAGE_RESOURCE)
        status = set_on_resource(variation, variant, world, &error);
    else if (!variation->id)
        status = set_everywhere(variation, variant, world, &error);
    else if (!rp_actor_is_null(actor))
        status = set_on_actor(variation, variant, world, actor, &error);
    else
        status = rp_error_set(&error, RP_NOT_IN_WORLD, "no actor has the id %s after the setup",
                              rp_json_quote(variation->id).text);
    if (!status || !after_setup)
        return RP_OK;
    return rp_world_fail(world, RP_BAD_INPUT, "--vary %s: %s", variation->path, error.message);
}
