// Game commands by name, with their arguments as JSON.
#include <reprise/command.h>

#include "base/message.h"
#include "content/value.h"
#include "world/calls.h"

#include <string.h>

// A wrong id must not cost a comparison with each of a million actors.
enum { MOST_COMPARED_IDS = 100000 };

bool rp_id_search_find(void *context, const char *id, rp_actor *actor) {
    *actor = rp_find(((rp_id_search *)context)->world, id);
    return !rp_actor_is_null(*actor);
}

const char *rp_id_search_suggest(void *context, const char *id) {
    rp_id_search *search = context;
    rp_nearest nearest = {.wanted = id};
    for (rp_actor actor = rp_find_next(search->world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(search->world, actor)) {
        if (++search->compared > MOST_COMPARED_IDS)
            break;
        rp_actor_text *room = &search->rooms[nearest.best == search->rooms[0].text];
        rp_nearest_offer(&nearest, rp_actor_id(search->world, actor, room));
    }
    return rp_nearest_name(&nearest);
}

static rp_status refuse_name(rp_world *world, const char *name) {
    rp_nearest nearest = {.wanted = name};
    const rp_component *type;
    for (uint32_t id = 0; (type = rp_game_component(rp_world_game(world), id)); id++)
        if (type->storage == RP_STORAGE_COMMAND)
            rp_nearest_offer(&nearest, type->name);
    return rp_world_fail(world, RP_UNKNOWN_COMMAND, "there is no command %s%s",
                         rp_json_quote(name).text,
                         nearest.best ? rp_nearest_hint(&nearest) : "; the game declares none");
}

// The check comes first, so that refused arguments leave no strings in the world.
static rp_status read_arguments(rp_world *world, const rp_component *command, const char *text,
                                void *value) {
    rp_json_document document;
    rp_id_search search = {.world = world};
    rp_value_reader reader = {.document = &document,
                              .world = world,
                              .subject = {"command", command->name},
                              .source = "JSON",
                              .find_actor = rp_id_search_find,
                              .suggest = rp_id_search_suggest,
                              .context = &search};
    rp_json_parse(&document, rp_world_allocator(world), text, strlen(text), "arguments");
    if (document.root && document.root->kind != RP_JSON_NULL) {
        rp_value_read(&reader, document.root, command->type, NULL);
        if (document.status == RP_OK)
            rp_value_read(&reader, document.root, command->type, value);
    }
    rp_status status = reader.status;
    if (document.status != RP_OK) {
        const char *report = rp_json_report(&document);
        status = rp_world_fail(world, document.status, "%s", report);
    }
    rp_json_release(&document);
    return status;
}

rp_status rp_issue_json(rp_world *world, uint32_t player, const char *command,
                        const char *arguments) {
    rp_status status = rp_check_idle(world, "issue a command");
    if (status != RP_OK)
        return status;
    const rp_game *game = rp_world_game(world);
    const rp_component *type = command ? rp_game_find_component(game, command) : NULL;
    if (!type || type->storage != RP_STORAGE_COMMAND)
        return refuse_name(world, command ? command : "");
    size_t size = type->type->size;
    void *value = rp_allocate(rp_world_allocator(world), size + 1);
    if (!value)
        return rp_out_of_memory(world);
    if (size)
        memcpy(value, rp_game_defaults(game, NULL, type), size);
    if (arguments && *arguments)
        status = read_arguments(world, type, arguments, value);
    if (status == RP_OK)
        status = rp_command_issue(world, player, type, value, size);
    rp_release(rp_world_allocator(world), value, size + 1);
    return status;
}
