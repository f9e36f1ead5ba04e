// Checking and indexing what is declared beside components: messages, input, game commands and
// subsystems.
#include <reprise/command.h>
#include <reprise/service.h>

#include "base/bits.h"
#include "schema/builder.h"

#include <string.h>

static rp_status list_kind(rp_builder *builder, rp_storage storage, rp_id_list *list) {
    const rp_game *game = builder->game;
    if (!(list->ids = rp_builder_allocate(builder, game->component_count * sizeof *list->ids)))
        return RP_OUT_OF_MEMORY;
    for (uint32_t id = 0; id < game->component_count; id++)
        if (game->components[id].storage == storage)
            list->ids[list->count++] = (uint16_t)id;
    return RP_OK;
}

static rp_status describe_message(rp_builder *builder, rp_component_info *info) {
    info->side_column_count = RP_TIMER_COLUMN_COUNT;
    info->subscribers = rp_builder_allocate(builder, builder->game->set_words * sizeof(uint64_t));
    return info->subscribers ? RP_OK : RP_OUT_OF_MEMORY;
}

static rp_status describe_input(rp_builder *builder, rp_component_info *info) {
    rp_game *game = builder->game;
    if (game->input_id != RP_NO_ID)
        return rp_builder_refuse_type(builder, info, "is a second input type, beside \"%s\"",
                                      game->components[game->input_id].descriptor->name);
    char *blank = rp_builder_allocate(builder, (size_t)info->size * RP_MAX_PLAYERS);
    if (!blank)
        return RP_OUT_OF_MEMORY;
    for (size_t player = 0; player < RP_MAX_PLAYERS; player++)
        rp_shape_copy(&info->shape, blank + player * info->size, info->defaults);
    game->input_id = info->id;
    game->blank_input = blank;
    return RP_OK;
}

static rp_status describe_requirement(rp_builder *builder, const rp_component_info *info,
                                      const rp_requirement *required, rp_argument_check *check) {
    const rp_component_info *needed = rp_game_component_info(builder->game, required->component);
    rp_accessor argument;
    rp_error error;
    if (rp_shape_bind(&info->shape, info->descriptor->name, required->path, &argument, &error))
        return rp_builder_refuse_type(builder, info, "has a bad requirement: %s", error.message);
    if (argument.type->kind != RP_KIND_ACTOR || !needed || !rp_is_on_actors(needed->storage))
        return rp_builder_refuse_type(
            builder, info, "has a requirement on \"%s\", which needs an actor and a component",
            required->path);
    *check = (rp_argument_check){argument.offset, required};
    return RP_OK;
}

static rp_status describe_command(rp_builder *builder, rp_component_info *info) {
    const rp_command_rules *rules = info->descriptor->command;
    if (!rules || !rules->run)
        return rp_builder_refuse_type(builder, info, "has no `run`");
    if (rules->overfull_)
        return rp_builder_refuse_type(builder, info, "has more than 16 requirements");
    while (rules->required && rules->required[info->check_count].path)
        info->check_count++;
    if (!(info->checks = rp_builder_allocate(builder, info->check_count * sizeof *info->checks)))
        return RP_OUT_OF_MEMORY;
    rp_status status = RP_OK;
    for (uint32_t i = 0; rules->required && i < info->check_count && !status; i++)
        status = describe_requirement(builder, info, &rules->required[i], &info->checks[i]);
    return status;
}

// Building a shape is what checks a type's description.
static rp_status check_verb_type(rp_builder *builder, const rp_component_info *info,
                                 const rp_type *type) {
    rp_component stand_in = *info->descriptor;
    stand_in.type = type;
    rp_shape shape;
    return type ? rp_shape_build(&builder->game->allocator, &builder->game->arena, &stand_in,
                                 &shape, builder->error)
                : RP_OK;
}

static rp_status check_verbs(rp_builder *builder, const rp_component_info *info) {
    const rp_verb *verbs = info->descriptor->subsystem->verbs;
    rp_status status = RP_OK;
    for (const rp_verb *verb = verbs; verb && verb->name && !status; verb++) {
        const rp_verb *first = verbs;
        while (strcmp(first->name, verb->name) != 0)
            first++;
        if (!verb->call || first != verb)
            return rp_builder_refuse_type(builder, info, "has a verb \"%s\" %s", verb->name,
                                          verb->call ? "twice" : "with no `call`");
        status = check_verb_type(builder, info, verb->arguments);
        if (!status)
            status = check_verb_type(builder, info, verb->results);
    }
    return status;
}

static rp_status describe(rp_builder *builder, rp_component_info *info) {
    switch (info->storage) {
    case RP_STORAGE_MESSAGE:
        return describe_message(builder, info);
    case RP_STORAGE_INPUT:
        return describe_input(builder, info);
    case RP_STORAGE_COMMAND:
        return describe_command(builder, info);
    case RP_STORAGE_SWARM:
        return rp_builder_describe_swarm(builder, info);
    case RP_STORAGE_SUBSYSTEM:
        return info->descriptor->subsystem
                   ? check_verbs(builder, info)
                   : rp_builder_refuse_type(builder, info, "has no `subsystem` rules");
    default:
        return RP_OK;
    }
}

static rp_status subscribe(rp_builder *builder, const rp_component_info *info) {
    const rp_component *type = info->descriptor;
    bool listens = info->storage == RP_STORAGE_SUBSYSTEM ? type->subsystem->on_message != NULL
                                                         : type->on_message != NULL;
    for (const rp_component *const *wanted = type->subscribes; wanted && *wanted; wanted++) {
        const rp_component_info *message = rp_game_component_info(builder->game, *wanted);
        if (!listens || message->storage != RP_STORAGE_MESSAGE)
            return rp_builder_refuse_type(
                builder, info, "subscribes to \"%s\", %s", (*wanted)->name,
                listens ? "which is not a message" : "but has no `on_message`");
        rp_bits_add(message->subscribers, info->id);
    }
    return RP_OK;
}

rp_status rp_builder_describe_gameplay(rp_builder *builder) {
    rp_game *game = builder->game;
    game->input_id = RP_NO_ID;
    if (game->rules.players > RP_MAX_PLAYERS)
        return rp_builder_refuse(builder, game->rules.file, "a game can have at most %d players",
                                 RP_MAX_PLAYERS);
    if (list_kind(builder, RP_STORAGE_MESSAGE, &game->messages) ||
        list_kind(builder, RP_STORAGE_SWARM, &game->swarms) ||
        list_kind(builder, RP_STORAGE_SUBSYSTEM, &game->subsystems))
        return RP_OUT_OF_MEMORY;
    rp_status status = RP_OK;
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        status = describe(builder, &game->components[id]);
    for (uint32_t id = 0; id < game->component_count && !status; id++)
        status = subscribe(builder, &game->components[id]);
    return status;
}

const rp_component *rp_game_input(const rp_game *game) {
    return rp_game_component(game, game->input_id);
}
