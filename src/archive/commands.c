// Waiting commands. A commit checks each against the world, but trusts its form, so the reader
// checks that. One whose type or field the game has lost is dropped.
#include "archive/sections.h"

#include <reprise/command.h>

#include "world/calls.h"
#include "world/intake.h"
#include "world/messages.h"

// What a command's id names, and what its value is.
typedef enum subject {
    NOTHING,
    ACTOR_TYPE,
    LAYER,
    COMPONENT,
    ANY_COMPONENT,
    TYPE,
    TWEAKED
} subject;
typedef enum payload { NO_VALUE, WHOLE_VALUE, FIELD, ACTOR, STRING, SCENE } payload;

// Added to the argument of a spawn that has a scene.
enum { WITH_SCENE = 4 };

static const struct form {
    subject subject;
    payload payload;
    uint32_t most; // Of its argument.
    rp_storage storage;
} forms[] = {
    [RP_SPAWN] = {ACTOR_TYPE, NO_VALUE, WITH_SCENE | RP_HEADS, 0},
    [RP_DESPAWN] = {NOTHING, NO_VALUE, 0, 0},
    [RP_ADD] = {COMPONENT, NO_VALUE, 0, 0},
    [RP_PUT] = {COMPONENT, WHOLE_VALUE, 0, 0},
    [RP_REMOVE] = {COMPONENT, NO_VALUE, 0, 0},
    [RP_SET] = {COMPONENT, FIELD, UINT32_MAX, 0},
    [RP_SWITCH] = {COMPONENT, NO_VALUE, 1, 0},
    [RP_SET_PARENT] = {NOTHING, ACTOR, 1, 0},
    [RP_SET_ACTIVE] = {NOTHING, NO_VALUE, 1, 0},
    [RP_SET_LAYER] = {NOTHING, NO_VALUE, RP_LAYER_COUNT - 1, 0},
    [RP_PRESENT] = {LAYER, NO_VALUE, 1, 0},
    [RP_SET_NAME] = {NOTHING, STRING, 0, 0},
    [RP_TAG] = {NOTHING, STRING, 0, 0},
    [RP_UNTAG] = {NOTHING, STRING, 0, 0},
    [RP_POSSESS] = {NOTHING, ACTOR, 0, 0},
    [RP_PAUSE] = {NOTHING, NO_VALUE, 1, 0},
    [RP_REFUSED] = {ANY_COMPONENT, NO_VALUE, INT32_MAX, 0},
    [RP_POST] = {TYPE, WHOLE_VALUE, RP_PUBLISHED | RP_DELAYED | RP_COUNTS_ALWAYS,
                 RP_STORAGE_MESSAGE},
    [RP_CANCEL] = {TYPE, NO_VALUE, RP_PUBLISHED, RP_STORAGE_MESSAGE},
    [RP_SPAWN_ROW] = {TYPE, WHOLE_VALUE, 0, RP_STORAGE_SWARM},
    [RP_RETIRE_ROW] = {TYPE, NO_VALUE, UINT32_MAX, RP_STORAGE_SWARM},
    [RP_GIVE_INPUT] = {TYPE, WHOLE_VALUE, RP_MAX_PLAYERS - 1, RP_STORAGE_INPUT},
    [RP_ISSUE] = {TYPE, WHOLE_VALUE, RP_MAX_PLAYERS - 1, RP_STORAGE_COMMAND},
    [RP_SET_SCENE] = {NOTHING, SCENE, 0, 0},
    [RP_PRESENT_SCENE] = {NOTHING, SCENE, 1, 0},
    [RP_CLOSE_SCENE] = {NOTHING, SCENE, 0, 0},
    [RP_SET_ID] = {NOTHING, STRING, 0, 0},
    [RP_PUT_RESOURCE] = {TYPE, WHOLE_VALUE, 0, RP_STORAGE_RESOURCE},
    [RP_TWEAK] = {TWEAKED, FIELD, UINT32_MAX, 0},
};

// A set names its field by packed offset and size, where a size of zero means a counter.
static void write_command(rp_packer *packer, const rp_command *command) {
    const rp_game *game = packer->world->game;
    const rp_shape *shape = rp_command_shape(game, command);
    const char *value = rp_command_value(command);
    bool with_scene = command->operation == RP_SPAWN && command->value_bytes;
    rp_spot spot = {.packed_offset = command->argument | (with_scene ? WITH_SCENE : 0)};
    if (rp_sets_field(command))
        rp_shape_locate(&game->components[command->id].shape, NULL, command->argument,
                        command->value_bytes, &spot);
    rp_write_number(&packer->out, command->operation + 1u);
    rp_write_number(&packer->out, command->id);
    rp_write_word(&packer->out, rp_canonical_actor(command->actor, packer->world->state.tag));
    rp_write_number(&packer->out, spot.packed_offset);
    rp_write_number(&packer->out, command->path_bytes);
    rp_write_bytes(&packer->out, value + command->value_bytes, command->path_bytes);
    if (rp_sets_field(command))
        rp_write_number(&packer->out, shape ? shape->packed_size : 0);
    if (forms[command->operation].payload == ACTOR) {
        rp_write_word(&packer->out,
                      rp_canonical_actor(rp_other_actor(command, value), packer->world->state.tag));
    } else if (forms[command->operation].payload >= STRING || with_scene) {
        rp_pack_mention(packer, rp_get_bits(value, sizeof(rp_string)));
        rp_write_bytes(&packer->out, value, sizeof(rp_string));
    } else if (shape) {
        rp_pack(packer, shape, value);
    } else {
        rp_write_bytes(&packer->out, value, command->value_bytes);
    }
}

void rp_write_commands(rp_packer *packer, const rp_buffer *commands) {
    RP_EACH_COMMAND (command, commands, 0)
        write_command(packer, command);
    rp_write_number(&packer->out, 0);
}

// A part of a stored type, and where it goes. `shape` is null once there is no such place.
typedef struct place {
    rp_stored *node;
    const rp_shape *shape;
    int64_t offset;
} place;

// Goes to the child that holds the packed `*offset`. Returns false if there is none.
static bool descend(place *at, uint32_t *offset) {
    rp_stored *node = at->node, *child = node->children;
    if (!node->child_count)
        return false;
    while (!node->capacity && child < node->children + node->child_count &&
           *offset - child->offset >= child->size)
        child++;
    if (child == node->children + node->child_count || *offset < child->offset ||
        *offset >= node->size)
        return false;
    uint32_t index = (*offset - child->offset) / child->size;
    const rp_type *type = at->shape ? at->shape->type : NULL;
    *offset -= child->offset + index * child->size;
    at->node = child;
    if (!type || (node->capacity ? index >= type->capacity : type->element != NULL)) {
        at->shape = NULL;
    } else if (node->capacity) {
        at->shape = at->shape->children;
        at->offset += at->shape->offset + (int64_t)index * at->shape->size;
    } else {
        at->shape = child->target;
        at->offset += child->target_offset;
    }
    return true;
}

// Reads a set's value into the type's scratch value, and returns where it lies there, or null.
static const char *read_field(rp_unpacker *unpacker, rp_stored_type *type, rp_command *command) {
    rp_reader *in = &unpacker->in;
    uint32_t size = (uint32_t)rp_read_number(in, type->root.size), offset = command->argument;
    const rp_component_info *info = type->info;
    place at = {&type->root, info ? &info->shape : NULL, 0};
    do {
        if (!rp_reader_expect(in, descend(&at, &offset), "a command sets no field"))
            return NULL;
    } while (offset || (size ? at.node->size != size : !rp_counter_bytes(at.node->kind)));
    // What has native fields is never set whole, but may pack as its only other field does.
    while (size && at.shape && (at.shape->holds & RP_HOLDS_NATIVE) && at.node->child_count == 1 &&
           at.node->children->size == size)
        descend(&at, &offset);
    const char *packed = rp_read_bytes(in, size ? size : rp_counter_bytes(at.node->kind));
    // A `migrate` hook needs a whole value, and without it the field may mean something else.
    if (!packed || !info || !at.shape || rp_needs_migration(type))
        return NULL;
    rp_spot spot;
    command->argument = (uint32_t)at.offset;
    command->value_bytes = size ? at.shape->size : rp_counter_bytes(at.node->kind);
    if (rp_shape_locate(&info->shape, NULL, command->argument, command->value_bytes, &spot) ||
        (!size && at.shape->type->kind != at.node->kind) || at.shape == &info->shape)
        return NULL;
    if (!size)
        return at.node->kind == RP_KIND_LIST || rp_reader_expect(in, (uint8_t)*packed <= 1,
                                                                 "a bool is neither true nor false")
                   ? packed
                   : NULL;
    char *value = memcpy(unpacker->world->scratch_values[info->id], info->defaults, info->size);
    rp_convert(unpacker, at.node, packed, at.shape, value + at.offset);
    return value + at.offset;
}

// Finds the game's id for the stored one. Returns the stored type, if the command has one.
static rp_stored_type *read_subject(rp_unpacker *unpacker, const struct form *form,
                                    rp_command *command) {
    const rp_catalogue *catalogue = unpacker->catalogue;
    uint32_t id = (uint32_t)rp_read_number(&unpacker->in, RP_NO_ID);
    rp_stored_type *type =
        form->subject >= COMPONENT && id < catalogue->type_count ? &catalogue->types[id] : NULL;
    bool fits = form->subject == NOTHING      ? !id
                : form->subject == LAYER      ? id < RP_LAYER_COUNT
                : form->subject == ACTOR_TYPE ? id <= catalogue->actor_type_count
                : form->subject == TYPE       ? type && type->storage == form->storage
                : form->subject == TWEAKED    ? type && rp_can_be_tweaked(type->storage)
                : type                        ? rp_is_on_actors(type->storage)
                                              : form->subject == ANY_COMPONENT && id == RP_NO_ID;
    if (!rp_reader_expect(&unpacker->in, fits, "a command is for the wrong kind of thing"))
        return NULL;
    command->id = (uint16_t)(form->subject == ACTOR_TYPE ? catalogue->actor_types[id].info->id
                             : type && type->info        ? type->info->id
                                                         : id);
    return type;
}

static bool has_fit_path(const rp_command *command, const char *path) {
    if (command->operation == RP_POST || command->operation == RP_CANCEL)
        return command->path_bytes == sizeof(rp_postmark) + 1;
    return !command->path_bytes || ((rp_sets_field(command) || command->operation == RP_REFUSED) &&
                                    !path[command->path_bytes - 1]);
}

typedef union small_value {
    rp_actor actor;
    uint64_t hash;
} small_value;

// Null if the command is to be dropped. It may lie in `room`.
static const void *read_value(rp_unpacker *unpacker, payload kind, rp_stored_type *type,
                              rp_command *command, small_value *room) {
    if (kind >= ACTOR) {
        room->hash = rp_read_word(&unpacker->in);
        if (kind == ACTOR)
            room->actor = rp_unpack_actor(unpacker, room->hash);
        else if (kind == SCENE)
            rp_reader_expect(&unpacker->in,
                             rp_is_scene_key(unpacker->world, room->hash) &&
                                 (room->hash || command->operation != RP_SPAWN),
                             "a command has a bad scene");
        else if (command->operation != RP_SET_NAME)
            rp_reader_expect(&unpacker->in, rp_is_plain_text(unpacker->world, room->hash),
                             "a command has a bad tag or id");
        command->value_bytes = sizeof *room;
        return room;
    }
    if (!type)
        return room;
    const rp_component_info *info = type->info;
    if (kind != WHOLE_VALUE) {
        const void *value = info ? room : NULL;
        if (kind == FIELD)
            value = read_field(unpacker, type, command);
        type->dropped_commands += !value;
        return value;
    }
    char *value =
        info ? memcpy(unpacker->world->scratch_values[info->id], info->defaults, info->size) : NULL;
    command->value_bytes = info ? info->size : 0;
    rp_unpack(unpacker, type, value);
    return value;
}

static bool read_command(rp_unpacker *unpacker, rp_operation operation, rp_buffer *commands) {
    rp_reader *in = &unpacker->in;
    const struct form *form = &forms[operation];
    rp_command command = {.operation = (uint8_t)operation, .origin = rp_origin(RP_CALL_SAVED, 0)};
    rp_stored_type *type = read_subject(unpacker, form, &command);
    command.actor = rp_unpack_actor(unpacker, rp_read_word(in));
    command.argument = (uint32_t)rp_read_number(in, form->most);
    command.path_bytes = (uint8_t)rp_read_number(in, UINT8_MAX);
    const char *path = rp_read_bytes(in, command.path_bytes);
    if (!path || !rp_reader_expect(in,
                                   has_fit_path(&command, path) &&
                                       (operation != RP_REFUSED || command.argument),
                                   "a command is malformed"))
        return false;
    small_value room = {.hash = 0};
    bool with_scene = operation == RP_SPAWN && (command.argument & WITH_SCENE);
    command.argument -= with_scene ? WITH_SCENE : 0;
    const void *value =
        read_value(unpacker, with_scene ? SCENE : form->payload, type, &command, &room);
    return rp_reader_ok(in) &&
           (!value || rp_command_append(unpacker->world, commands, &command, value, path) ||
            rp_reader_out_of_memory(in));
}

static bool belongs(uint64_t operation, bool intake) {
    return intake ? operation == RP_GIVE_INPUT || operation == RP_ISSUE || operation == RP_TWEAK
                  : operation < RP_GIVE_INPUT ||
                        (operation >= RP_SET_SCENE && operation <= RP_PUT_RESOURCE);
}

bool rp_read_commands(rp_unpacker *unpacker, bool intake, rp_buffer *commands) {
    for (uint64_t code; (code = rp_read_number(&unpacker->in, sizeof forms / sizeof *forms));)
        if (!rp_reader_expect(&unpacker->in, belongs(code - 1, intake),
                              "a command is in the wrong queue") ||
            !read_command(unpacker, (rp_operation)(code - 1), commands))
            return false;
    return rp_reader_ok(&unpacker->in);
}
