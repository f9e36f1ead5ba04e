// The diff of two worlds, and of what lies beside their stores. It mirrors src/world/hash.c:
// whatever is hashed there is compared here.
#include "content/diff/diff.h"

#include <reprise/snapshot.h>

#include "world/calls.h"
#include "world/messages.h"
#include "world/names.h"

#include <inttypes.h>
#include <stdio.h>

static void compare_clocks(rp_differ *differ) {
    const rp_state *a = &differ->worlds[0]->state, *b = &differ->worlds[1]->state;
    rp_differ_numbers(differ, "(seed)", a->tick.seed, b->tick.seed);
    rp_differ_numbers(differ, "(tick)", a->tick.number, b->tick.number);
    rp_differ_numbers(differ, "(duration)", (uint64_t)a->tick.duration, (uint64_t)b->tick.duration);
    rp_differ_numbers(differ, "(time)", (uint64_t)a->tick.time, (uint64_t)b->tick.time);
    rp_differ_numbers(differ, "(fixed duration)", (uint64_t)a->fixed_duration,
                      (uint64_t)b->fixed_duration);
    rp_differ_numbers(differ, "(fixed step)", a->tick.fixed_step, b->tick.fixed_step);
    rp_differ_numbers(differ, "(time owed)", (uint64_t)a->time_owed, (uint64_t)b->time_owed);
    rp_differ_numbers(differ, "(max fixed steps)", a->max_fixed_steps, b->max_fixed_steps);
    rp_differ_flags(differ, "(paused)", a->tick.paused, b->tick.paused);
    rp_differ_numbers(differ, "(paused ticks)", a->paused_ticks, b->paused_ticks);
    rp_differ_numbers(differ, "(hidden layers)", a->hidden_layers, b->hidden_layers);
    rp_differ_flags(differ, "(main scene hidden)", a->main_scene_hidden, b->main_scene_hidden);
    rp_differ_flags(differ, "(stopped)", a->stopped, b->stopped);
}

static void compare_disabled(rp_differ *differ) {
    const rp_game *game = differ->worlds[0]->game;
    for (uint32_t i = 0; i < game->component_count + game->system_count; i++) {
        bool is_type = i < game->component_count;
        differ->place.component = is_type
                                      ? game->components[i].descriptor->name
                                      : game->systems[i - game->component_count].descriptor->name;
        rp_differ_flags(differ, is_type ? "(disabled)" : "(system disabled)",
                        differ->worlds[0]->disabled[i], differ->worlds[1]->disabled[i]);
    }
}

// A body may be megabytes that are no text, so it is shown as its hash.
static void compare_table(rp_differ *differ, rp_engine_column table, const char *field) {
    for (int side = 0; side < 2; side++) {
        const rp_world *own = differ->worlds[side], *other = differ->worlds[!side];
        for (uint32_t row = 0, count = rp_named_count(own, table); row < count; row++) {
            rp_named entry = rp_named_at(own, table, row);
            uint64_t theirs = rp_named_find(other, table, entry.name).hash;
            differ->place.component = rp_string_text(own, entry.name);
            if (!theirs)
                rp_differ_flags(differ, field, !side, side);
            else if (!side)
                rp_differ_numbers(differ, field, entry.body.hash, theirs);
        }
    }
    differ->place.component = NULL;
}

static const char *operation_of(const rp_command *command) {
    static const char *const names[] = {[RP_SPAWN] = "spawn",
                                        [RP_DESPAWN] = "despawn",
                                        [RP_ADD] = "add",
                                        [RP_PUT] = "put",
                                        [RP_REMOVE] = "remove",
                                        [RP_SET] = "set a field",
                                        [RP_SWITCH] = "set enabled",
                                        [RP_SET_PARENT] = "set the parent",
                                        [RP_SET_ACTIVE] = "set active",
                                        [RP_SET_LAYER] = "set the layer",
                                        [RP_PRESENT] = "present a layer",
                                        [RP_SET_NAME] = "set the name",
                                        [RP_TAG] = "tag",
                                        [RP_UNTAG] = "untag",
                                        [RP_POSSESS] = "possess",
                                        [RP_PAUSE] = "set paused",
                                        [RP_REFUSED] = "refused call",
                                        [RP_POST] = "message",
                                        [RP_CANCEL] = "cancel",
                                        [RP_SPAWN_ROW] = "spawn a row",
                                        [RP_RETIRE_ROW] = "retire a row",
                                        [RP_GIVE_INPUT] = "input",
                                        [RP_ISSUE] = "game command",
                                        [RP_EMIT] = "cue",
                                        [RP_FAULTED] = "fault",
                                        [RP_INSTANTIATE] = "instantiate",
                                        [RP_SET_SCENE] = "set the scene",
                                        [RP_PRESENT_SCENE] = "present a scene",
                                        [RP_CLOSE_SCENE] = "close a scene",
                                        [RP_SET_ID] = "set the id",
                                        [RP_PUT_RESOURCE] = "set a resource",
                                        [RP_TWEAK] = "tweak"};
    return command ? names[command->operation] : "nothing";
}

// Null if the command's id is not that of a type.
static const char *type_of(const rp_game *game, const rp_command *command) {
    if (command->operation == RP_SPAWN) {
        const rp_actor_type *type = game->actor_types[command->id].descriptor;
        return type ? type->name : "(empty actor)";
    }
    if (!rp_concerns_type(command))
        return NULL;
    return command->id == RP_NO_ID ? "(unknown)" : game->components[command->id].descriptor->name;
}

rp_place rp_place_of_command(const rp_world *world, rp_subject subject, uint32_t index,
                             const rp_command *command) {
    return (rp_place){subject, index, type_of(world->game, command), rp_actor_key(command->actor)};
}

typedef struct path_text {
    char text[256];
} path_text;

// The field that a set or a tweak writes.
static path_text target_of(const rp_game *game, const rp_command *command) {
    path_text path = {""};
    const rp_shape *shape = &game->components[command->id].shape;
    rp_append_path(shape, command->argument, rp_command_shape(game, command), path.text,
                   sizeof path.text);
    return path;
}

// Returns whether the commands are of such different kinds that their values cannot be compared.
static bool compare_heads(rp_differ *differ, const rp_command *a, const rp_command *b) {
    const rp_game *game = differ->worlds[0]->game;
    const char *types[2] = {type_of(game, a), type_of(game, b)};
    if (types[0] && types[1] ? rp_differ_names(differ, "(type)", types[0], types[1])
                             : rp_differ_numbers(differ, "(layer)", a->id, b->id))
        return true;
    rp_differ_actors(differ, "(actor)", a->actor, b->actor);
    if (rp_sets_field(a) &&
        rp_differ_names(differ, "(field)", target_of(game, a).text, target_of(game, b).text))
        return true;
    bool moved = rp_differ_numbers(differ,
                                   a->operation == RP_RETIRE_ROW ? "(row)"
                                   : a->operation == RP_GIVE_INPUT || a->operation == RP_ISSUE
                                       ? "(player)"
                                       : "(argument)",
                                   a->argument, b->argument);
    return (moved && rp_sets_field(a)) ||
           rp_differ_numbers(differ, "(size)", a->value_bytes, b->value_bytes);
}

// What follows the value: a message's postmark, or the path that `on_changed` will get.
static void compare_tails(rp_differ *differ, const rp_command *a, const rp_command *b) {
    if (rp_differ_numbers(differ, "(path length)", a->path_bytes, b->path_bytes) || !a->path_bytes)
        return;
    if (a->operation == RP_POST || a->operation == RP_CANCEL) {
        rp_differ_numbers(differ, "(due)", rp_postmark_of(a).due, rp_postmark_of(b).due);
        rp_differ_numbers(differ, "(key)", rp_postmark_of(a).key, rp_postmark_of(b).key);
    } else {
        rp_differ_names(differ, "(path)", rp_command_value(a) + a->value_bytes,
                        rp_command_value(b) + b->value_bytes);
    }
}

static void compare_commands(rp_differ *differ, const rp_command *a, const rp_command *b) {
    const rp_game *game = differ->worlds[0]->game;
    if (rp_differ_names(differ, "(operation)", operation_of(a), operation_of(b)) || !a || !b ||
        compare_heads(differ, a, b))
        return;
    const rp_shape *shape = rp_command_shape(game, a);
    path_text path = rp_sets_field(a) ? target_of(game, a) : (path_text){""};
    if (shape) {
        rp_differ_values(differ, path.text, shape, rp_command_value(a), rp_command_value(b));
    } else if (a->value_bytes) {
        uint32_t counters[2] = {0, 0};
        memcpy(&counters[0], rp_command_value(a), a->value_bytes);
        memcpy(&counters[1], rp_command_value(b), b->value_bytes);
        rp_differ_numbers(differ, path.text, counters[0], counters[1]);
    }
    compare_tails(differ, a, b);
}

void rp_differ_queues(rp_differ *differ, rp_subject subject, const rp_buffer *first,
                      const rp_buffer *second) {
    const rp_command *a = rp_command_at(first, 0), *b = rp_command_at(second, 0);
    for (uint32_t index = 0; a || b; index++) {
        differ->place = rp_place_of_command(differ->worlds[!a], subject, index, a ? a : b);
        compare_commands(differ, a, b);
        a = a ? rp_command_after(first, a) : NULL;
        b = b ? rp_command_after(second, b) : NULL;
    }
}

static void compare_worlds(rp_differ *differ) {
    const rp_world *a = differ->worlds[0], *b = differ->worlds[1];
    compare_clocks(differ);
    compare_table(differ, RP_DEFINITION_DIGESTS, "(definition)");
    compare_table(differ, RP_DATA_ASSETS, "(data asset)");
    compare_table(differ, RP_HIDDEN_SCENES, "(scene hidden)");
    compare_disabled(differ);
    rp_differ_rows(differ, RP_STORAGE_INPUT);
    rp_differ_slots(differ, RP_SUBJECT_ACTOR);
    rp_differ_rows(differ, RP_STORAGE_RESOURCE);
    rp_differ_rows(differ, RP_STORAGE_SWARM);
    rp_differ_rows(differ, RP_STORAGE_MESSAGE);
    rp_differ_rows(differ, RP_STORAGE_SUBSYSTEM);
    rp_differ_queues(differ, RP_SUBJECT_QUEUE, &a->queue, &b->queue);
    rp_differ_queues(differ, RP_SUBJECT_INTAKE, &a->intake, &b->intake);
    rp_differ_slots(differ, RP_SUBJECT_SLOT);
    differ->place = (rp_place){.subject = RP_SUBJECT_COUNTERS};
    rp_differ_numbers(differ, "(spawns this tick)", a->state.spawn_serial, b->state.spawn_serial);
    rp_differ_numbers(differ, "(timers set)", a->state.timer_serial, b->state.timer_serial);
}

rp_status rp_world_diff(rp_world *first, rp_world *second, const rp_diff_options *options,
                        uint64_t *count) {
    rp_differ differ = {{first, second}, options ? *options : (rp_diff_options){0}, 0, {0}};
    if (count)
        *count = 0;
    rp_status status = rp_check_idle(first, "compare worlds");
    if (status)
        return status;
    const char *flaw = !second                       ? "there is no second world"
                       : second->game != first->game ? "they are of different games"
                       : !count                      ? "`count` is null"
                       : differ.options.capacity && !differ.options.differences
                           ? "there is a capacity, but `differences` is null"
                           : NULL;
    if (flaw)
        return rp_world_fail(first, RP_INVALID_ARGUMENT, "cannot compare worlds: %s", flaw);
    if ((status = rp_check_idle(second, "compare worlds")))
        return rp_world_fail(first, status, "%s", rp_world_error(second));
    rp_world_hash(first);
    rp_world_hash(second);
    compare_worlds(&differ);
    *count = differ.count;
    return RP_OK;
}

const char *rp_subject_name(rp_subject subject) {
    static const char *const names[] = {"world",  "input", "actor",     "resource",
                                        "swarm",  "timer", "subsystem", "queue",
                                        "intake", "slot",  "counters"};
    return (size_t)subject < sizeof names / sizeof *names ? names[subject] : "unknown";
}

void rp_print_place(const rp_difference *difference, char *text, size_t capacity) {
    rp_subject subject = difference->subject;
    bool named = *difference->actor != '\0';
    bool single = subject == RP_SUBJECT_WORLD || subject == RP_SUBJECT_RESOURCE ||
                  subject == RP_SUBJECT_SUBSYSTEM || subject == RP_SUBJECT_COUNTERS;
    char index[32] = "";
    if (!single && !(subject == RP_SUBJECT_ACTOR && named))
        snprintf(index, sizeof index, " %s%" PRIu32 "%s",
                 subject == RP_SUBJECT_INPUT   ? "of player "
                 : subject == RP_SUBJECT_SWARM ? "row "
                 : subject == RP_SUBJECT_ACTOR ? "in slot "
                                               : "",
                 difference->index, named ? " for" : "");
    const char *joint = !*difference->component ? "" : *difference->field == '(' ? " " : ".";
    snprintf(text, capacity, "%s%s%s%s%s: %s%s%s", rp_subject_name(subject), index,
             named ? " \"" : "", difference->actor, named ? "\"" : "", difference->component, joint,
             difference->field);
}

size_t rp_difference_print(const rp_difference *difference, char *text, size_t capacity) {
    char place[RP_PLACE_BYTES];
    rp_print_place(difference, place, sizeof place);
    return (size_t)snprintf(text, capacity, "tick %" PRIu64 ": %s: %s != %s", difference->tick,
                            place, difference->values[0], difference->values[1]);
}
