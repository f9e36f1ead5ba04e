// From a world's intake to steps, and back.
#include "lab/shrink/plan.h"

#include <reprise/command.h>

#include "world/attendant.h"
#include "world/intake.h"
#include "world/slots.h"
#include "world/text.h"

#include <stdio.h>

_Static_assert(sizeof(rp_shrink_actor) == sizeof(rp_actor), "one stands in for the other");

enum { MAX_SERIAL = 0xFFFF, MAX_TYPE = 0x3FFF };

rp_shrink_tweak *rp_shrink_tweak_of(const rp_game *game, const rp_shrink_step *step) {
    return rp_can_be_tweaked(game->components[step->id].storage)
               ? (rp_shrink_tweak *)(void *)(rp_shrink_value(step) + step->value_bytes) - 1
               : NULL;
}

const rp_shape *rp_shrink_shape(const rp_game *game, const rp_shrink_step *step) {
    static const rp_type nothing = {.kind = RP_KIND_STRUCT};
    static const rp_shape empty = {.type = &nothing};
    const rp_shape *whole = &game->components[step->id].shape;
    const rp_shrink_tweak *tweak = rp_shrink_tweak_of(game, step);
    rp_spot spot;
    if (!tweak)
        return whole;
    rp_shape_locate(whole, NULL, tweak->offset, tweak->size, &spot);
    return spot.is_counter ? &empty : spot.shape;
}

void rp_shrink_visit_actors(const rp_game *game, const rp_shrink_step *step,
                            rp_leaf_visitor *visitor, void *context) {
    static const rp_shape actor = {.type = RP_TYPE(rp_actor), .size = sizeof(rp_actor)};
    rp_shrink_tweak *tweak = rp_shrink_tweak_of(game, step);
    if (tweak)
        visitor(context, &actor, (char *)&tweak->actor);
    rp_shape_visit(rp_shrink_shape(game, step), rp_shrink_value(step), RP_HOLDS_ACTOR, visitor,
                   context);
}

size_t rp_shrink_count_steps(const rp_shrink_plan *plan) {
    size_t count = 0;
    RP_EACH_SHRINK_STEP (step, &plan->steps)
        count++;
    return count;
}

typedef struct capture {
    rp_world *world;
    rp_shrink_text_note *note;
    void *context;
} capture;

static void note_text(const capture *self, uint64_t key, uint64_t hash) {
    size_t length;
    const char *bytes = rp_string_bytes(self->world, hash, &length);
    if (hash)
        self->note(self->context, key, bytes, length);
}

static uint64_t key_of_id(uint32_t number) {
    return UINT64_C(1) << 32 | number;
}

static rp_shrink_actor describe_actor(const capture *self, rp_actor actor) {
    const rp_world *world = self->world;
    uint32_t generation = actor.stamp & RP__GENERATION_MASK;
    rp_shrink_actor handle = {actor.index, generation & MAX_SERIAL, (generation >> 16) & MAX_TYPE,
                              RP_SHRINK_HANDLE};
    if (!rp_alive(world, actor) || rp_type_in(world, actor.index)->id > MAX_TYPE)
        return handle;
    uint32_t type = rp_type_in(world, actor.index)->id;
    uint64_t spawned = rp_engine_number(world, RP_SPAWN_IDS, actor.index);
    if (!spawned) {
        uint64_t id = rp_engine_number(world, RP_SCENE_IDS, actor.index);
        note_text(self, key_of_id((uint32_t)id), id);
        return (uint32_t)id ? (rp_shrink_actor){(uint32_t)id, 0, type & MAX_TYPE, RP_SHRINK_NAMED}
                            : handle;
    }
    uint64_t tick = (spawned >> RP_TICK_SHIFT) - 1;
    if (tick > UINT32_MAX || (spawned & RP_MAX_SERIAL) > MAX_SERIAL)
        return handle;
    return (rp_shrink_actor){(uint32_t)tick, spawned & MAX_SERIAL, type & MAX_TYPE,
                             spawned >> RP_SERIAL_BITS & 1 ? RP_SHRINK_COMMANDED
                                                           : RP_SHRINK_SPAWNED};
}

static void capture_value(const capture *self, const rp_shape *shape, char *to, const char *from) {
    rp_kind kind = shape->type->kind;
    if (shape->type->element) {
        const rp_shape *element = shape->children;
        if (kind != RP_KIND_ARRAY)
            memcpy(to, from, kind == RP_KIND_LIST ? sizeof(uint32_t) : sizeof(bool));
        for (size_t i = 0, at = element->offset; i < rp_shape_count(shape, from); i++)
            capture_value(self, element, to + at + i * element->size,
                          from + at + i * element->size);
    } else if (kind == RP_KIND_STRUCT || kind == RP_KIND_VECTOR) {
        for (const rp_shape *field = shape->children; field < shape->children + shape->child_count;
             field++)
            capture_value(self, field, to + field->offset, from + field->offset);
    } else if (kind == RP_KIND_ACTOR) {
        rp_shrink_actor actor = describe_actor(self, *(const rp_actor *)(const void *)from);
        memcpy(to, &actor, sizeof actor);
    } else if (kind != RP_KIND_NATIVE) {
        memcpy(to, from, shape->size);
        if (shape->holds & RP_HOLDS_STRING) {
            uint64_t hash = ((const rp_string *)(const void *)from)->hash;
            note_text(self, hash, hash);
        }
    }
}

static void capture_tweak(const capture *self, const rp_command *command, rp_shrink_tweak *tweak) {
    *tweak = (rp_shrink_tweak){describe_actor(self, command->actor), command->argument,
                               command->value_bytes, ""};
    snprintf(tweak->path, sizeof tweak->path, "%.*s", (int)command->path_bytes,
             rp_command_value(command) + command->value_bytes);
}

bool rp_shrink_capture(rp_world *world, size_t from, rp_buffer *steps, rp_shrink_text_note *note,
                       void *context) {
    const capture self = {world, note, context};
    RP_EACH_COMMAND (command, &world->intake, from) {
        rp_shrink_step head = {world->state.tick.number + 1, (uint16_t)command->argument,
                               command->id, command->value_bytes};
        if (command->operation == RP_TWEAK) {
            head.player = 0;
            head.value_bytes =
                (uint32_t)(rp_round_up(head.value_bytes, 8) + sizeof(rp_shrink_tweak));
        }
        rp_shrink_step *step =
            rp_buffer_push(rp_memory_of(world), steps, rp_shrink_step_bytes(&head));
        if (!step)
            return false;
        memset(step, 0, rp_shrink_step_bytes(&head));
        *step = head;
        if (command->operation == RP_TWEAK)
            capture_tweak(&self, command, rp_shrink_tweak_of(world->game, step));
        const rp_shape *shape = rp_command_shape(world->game, command);
        if (shape && shape->size)
            capture_value(&self, shape, rp_shrink_value(step), rp_command_value(command));
        else
            memcpy(rp_shrink_value(step), rp_command_value(command), command->value_bytes);
    }
    return true;
}

typedef struct giving {
    rp_world *world;
    const rp_strings *texts;
    rp_status status;
} giving;

static rp_actor nearest_of_type(const rp_world *world, uint32_t type, uint64_t spawned) {
    rp_actor nearest = RP_NULL_ACTOR;
    uint64_t least = UINT64_MAX;
    for (uint32_t tile = 0; tile < world->state.tile_count && least; tile++) {
        uint64_t lanes =
            world->tiles[tile].type == type ? rp_engine_mask(world, RP_STAMPS, tile) : 0;
        RP_EACH_BIT (lane, lanes) {
            uint64_t own = rp_engine_number(world, RP_SPAWN_IDS, tile * 64 + lane);
            uint64_t distance = own < spawned ? spawned - own : own - spawned;
            if (distance < least) {
                least = distance;
                nearest = rp_actor_in(world, tile * 64 + lane);
            }
        }
    }
    return nearest;
}

static rp_actor placed_of_type(const rp_world *world, uint32_t type, uint32_t place) {
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint64_t lanes =
            world->tiles[tile].type == type ? rp_engine_mask(world, RP_STAMPS, tile) : 0;
        RP_EACH_BIT (lane, lanes)
            if (rp_engine_number(world, RP_SPAWN_IDS, tile * 64 + lane) < rp_spawn_id(1, 0) &&
                !place--)
                return rp_actor_in(world, tile * 64 + lane);
    }
    return RP_NULL_ACTOR;
}

static rp_actor find_actor(const giving *self, rp_shrink_actor wanted) {
    rp_world *world = self->world;
    if (wanted.origin == RP_SHRINK_HANDLE)
        return rp_actor_of_key(world,
                               ((uint64_t)wanted.type << 16 | wanted.serial) << 32 | wanted.number);
    if (wanted.origin == RP_SHRINK_NAMED && !wanted.number)
        return placed_of_type(world, wanted.type, wanted.serial);
    if (wanted.origin == RP_SHRINK_NAMED) {
        const rp_text *id = rp_strings_find(self->texts, key_of_id(wanted.number));
        rp_actor actor = id ? rp_find(world, id->bytes) : RP_NULL_ACTOR;
        return rp_actor_is_null(actor) ? nearest_of_type(world, wanted.type, 0) : actor;
    }
    uint64_t kind = (uint64_t)(wanted.origin == RP_SHRINK_COMMANDED) << RP_SERIAL_BITS;
    return nearest_of_type(world, wanted.type, rp_spawn_id(wanted.number, wanted.serial) | kind);
}

static void restore_leaf(void *context, const rp_shape *leaf, char *value) {
    giving *self = context;
    if (leaf->type->kind == RP_KIND_ACTOR) {
        rp_shrink_actor wanted;
        memcpy(&wanted, value, sizeof wanted);
        rp_actor actor = find_actor(self, wanted);
        memcpy(value, &actor, sizeof actor);
        return;
    }
    rp_string string;
    memcpy(&string, value, sizeof string);
    const rp_text *text = string.hash ? rp_strings_find(self->texts, string.hash) : NULL;
    if (text && !self->status)
        self->status = rp_intern_bytes(self->world, text->bytes, text->length, &string);
}

// A shorter run may lack the actor or its component, and then goes on without the tweak.
static rp_status give_tweak(const giving *self, const rp_component_info *info,
                            const rp_shrink_tweak *tweak, const char *value) {
    const char *name = info->descriptor->name;
    rp_accessor field = {0};
    rp_error error;
    rp_shape_bind(&info->shape, name, tweak->path, &field, &error);
    rp_status status = rp_issue_judged_tweak(self->world, find_actor(self, tweak->actor), name,
                                             tweak->path, field.type, value, tweak->size);
    return status == RP_NOT_IN_WORLD || status == RP_NOT_PRESENT ? RP_OK : status;
}

rp_status rp_shrink_give(rp_world *world, const rp_shrink_step *step, const rp_strings *texts,
                         char *value) {
    const rp_component_info *info = &world->game->components[step->id];
    giving self = {world, texts, RP_OK};
    const rp_shrink_tweak *tweak = rp_shrink_tweak_of(world->game, step);
    memcpy(value, rp_shrink_value(step), tweak ? tweak->size : step->value_bytes);
    rp_shape_visit(rp_shrink_shape(world->game, step), value, RP_HOLDS_ACTOR | RP_HOLDS_STRING,
                   restore_leaf, &self);
    if (self.status)
        return self.status;
    if (tweak)
        return give_tweak(&self, info, tweak, value);
    return (info->storage == RP_STORAGE_INPUT ? rp_input_give : rp_command_issue)(
        world, step->player, info->descriptor, value, step->value_bytes);
}
