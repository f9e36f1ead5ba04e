// All actors are spawned before any value is copied, so that references may point either way.
#include "archive/transplant.h"

#include "world/commands.h"
#include "world/hierarchy.h"
#include "world/load.h"
#include "world/messages.h"
#include "world/slots.h"
#include "world/text.h"

#include <stdlib.h>

static bool note(rp_transplant *work, rp_status status) {
    work->status = work->status ? work->status : status;
    return !work->status;
}

static bool note_memory(rp_transplant *work, bool enough) {
    return note(work, enough ? RP_OK : rp_out_of_memory(work->to));
}

void rp_transplant_release(rp_transplant *work) {
    rp_map_release(rp_memory_of(work->to), &work->copies);
    rp_buffer_release(rp_memory_of(work->to), &work->scratch);
    rp_buffer_release(rp_memory_of(work->to), &work->possessions);
}

rp_actor rp_transplanted(const rp_transplant *work, uint32_t slot) {
    const rp_map_entry *entry = rp_map_find(&work->copies, slot + UINT64_C(1));
    return rp_actor_of_key(work->to, entry ? entry->number : 0);
}

static void remember(rp_transplant *work, uint32_t slot, rp_actor copy) {
    rp_map_entry *entry = rp_map_insert(rp_memory_of(work->to), &work->copies, slot + UINT64_C(1));
    if (note_memory(work, entry != NULL) && entry)
        entry->number = rp_actor_key(copy);
}

// A dead actor's handle means nothing in another world, so it becomes null.
static rp_actor counterpart(rp_transplant *work, rp_actor actor) {
    rp_actor stand_in;
    if (!rp_alive(work->from, actor))
        return RP_NULL_ACTOR;
    if (!rp_map_find(&work->copies, actor.index + UINT64_C(1)) &&
        note(work, work->stand_in(work, actor, &stand_in)))
        remember(work, actor.index, stand_in);
    return rp_transplanted(work, actor.index);
}

static void copy_string(rp_transplant *work, uint64_t hash) {
    size_t length;
    rp_string string;
    const char *bytes = rp_string_bytes(work->from, hash, &length);
    note(work, rp_intern_bytes(work->to, bytes, length, &string));
}

static void carry_leaf(void *context, const rp_shape *leaf, char *value) {
    union {
        rp_actor actor;
        uint64_t hash;
    } field;
    memcpy(&field, value, sizeof field);
    if (leaf->holds & RP_HOLDS_STRING)
        copy_string(context, field.hash);
    else
        field.actor = counterpart(context, field.actor);
    memcpy(value, &field, sizeof field);
}

rp_status rp_transplant_value(rp_transplant *work, const rp_shape *shape, const char *value,
                              char *copy) {
    rp_shape_copy(shape, copy, value);
    rp_shape_visit(shape, copy, RP_HOLDS_ACTOR | RP_HOLDS_STRING, carry_leaf, work);
    return work->status;
}

const char *rp_transplant_id(rp_transplant *work, uint32_t slot) {
    work->scratch.size = 0;
    return note_memory(work,
                       rp_buffer_print(rp_memory_of(work->to), &work->scratch, "%s%s%s",
                                       work->prefix ? work->prefix : "", work->prefix ? "/" : "",
                                       rp_id(work->from, rp_actor_in(work->from, slot))))
               ? work->scratch.bytes
               : NULL;
}

static void spawn_copy(rp_transplant *work, uint32_t slot) {
    const char *id = rp_transplant_id(work, slot);
    rp_actor copy;
    if (id && note(work, rp_load_spawn(work->to, rp_type_in(work->from, slot)->descriptor, id, NULL,
                                       &copy)))
        remember(work, slot, copy);
}

static void copy_instance(rp_transplant *work, const rp_component_info *info, uint32_t slot,
                          rp_actor copy) {
    const rp_world *from = work->from;
    rp_world *to = work->to;
    if (!rp_store_has(&from->store, info->id, slot)) {
        rp_detach(to, info->id, copy.index);
        return;
    }
    char *value = rp_load_component(to, copy, info->descriptor);
    if (!note_memory(work, value != NULL))
        return;
    rp_transplant_value(work, &info->shape, rp_store_value(&from->store, info->id, slot), value);
    for (rp_instance_flag flag = 0; to->flag_columns[info->id] && flag < RP_FLAG_COUNT; flag++)
        rp_store_assign(&to->store, to->flag_columns[info->id] + flag, copy.index,
                        rp_has_flag(from, info->id, flag, slot));
}

static void copy_label(rp_transplant *work, rp_engine_column column, uint32_t slot, rp_actor copy) {
    uint64_t hash = rp_engine_number(work->from, column, slot);
    copy_string(work, hash);
    note_memory(work, rp_engine_set_number(work->to, column, copy.index, hash));
}

static void fill_copy(rp_transplant *work, uint32_t slot) {
    const rp_world *from = work->from;
    rp_world *to = work->to;
    rp_actor actor = rp_actor_in(from, slot), copy = rp_transplanted(work, slot);
    uint16_t ids[RP_MAX_COMPONENTS];
    for (uint32_t i = rp_tile_components(from, slot >> 6, from->game->attached_set, ids); i--;)
        copy_instance(work, &from->game->components[ids[i]], slot, copy);
    copy_label(work, RP_NAMES, slot, copy);
    copy_label(work, RP_TAGS, slot, copy);
    copy_label(work, RP_SCENES, slot, copy);
    rp_refresh_dormancy(to, copy.index);
    const char *pose = (const char *)rp_transform_in(from, slot);
    if (memcmp(pose, (const char *)rp_transform_in(to, copy.index), sizeof(rp_transform)) != 0) {
        rp_transform *transform = rp_write_transform(to, copy.index);
        if (note_memory(work, transform != NULL) && transform)
            memcpy(transform, pose, sizeof *transform);
    }
    rp_actor parent = counterpart(work, rp_parent(from, actor));
    if (!work->status && !rp_actor_is_null(parent))
        note(work, rp_set_parent(to, copy, parent));
    if (!work->status && rp_layer(from, actor))
        note(work, rp_set_layer(to, copy, rp_layer(from, actor)));
    if (!work->status && !rp_active(from, actor))
        note(work, rp_set_active(to, copy, false));
}

rp_status rp_transplant_actors(rp_transplant *work) {
    for (size_t i = 0; i < work->slot_count && !work->status; i++)
        spawn_copy(work, work->slots[i]);
    for (size_t i = 0; i < work->slot_count && !work->status; i++)
        fill_copy(work, work->slots[i]);
    return work->status;
}

static bool is_copied(const rp_transplant *work, rp_actor actor) {
    return rp_alive(work->from, actor) && rp_map_find(&work->copies, ~(uint64_t)actor.index);
}

static const rp_envelope *envelope_of(const rp_world *world, rp_due_timer timer) {
    return (const void *)rp_store_value(&world->store, world->side_columns[timer.id] + RP_ENVELOPES,
                                        timer.row);
}

static int compare_serials(const void *left, const void *right) {
    uint64_t a = ((const rp_due_timer *)left)->serial, b = ((const rp_due_timer *)right)->serial;
    return (a > b) - (a < b);
}

static void find_timers(rp_transplant *work, uint32_t id, rp_buffer *found) {
    const rp_store *store = &work->from->store;
    for (uint32_t tile = 0; tile < store->page_capacity * 64 && rp_store_ready(store, id, tile);
         tile++) {
        RP_EACH_BIT (lane, rp_store_mask(store, id, tile)) {
            rp_due_timer timer = {0, id, tile * 64 + lane};
            timer.serial = envelope_of(work->from, timer)->serial;
            if (is_copied(work,
                          rp_actor_of_key(work->from, envelope_of(work->from, timer)->recipient)))
                note_memory(work,
                            rp_buffer_append(rp_memory_of(work->to), found, &timer, sizeof timer));
        }
    }
}

// For a message that is due at that tick of the clock that it goes by.
static uint32_t ticks_left(const rp_world *world, uint64_t due, bool always) {
    uint64_t now = world->state.tick.number - (always ? 0 : world->state.paused_ticks);
    return due <= now ? 1 : due - now < UINT32_MAX ? (uint32_t)(due - now) : UINT32_MAX;
}

static void post(rp_transplant *work, rp_delivery delivery, uint32_t id, const char *value) {
    const rp_component_info *info = &work->from->game->components[id];
    char *copy = work->to->scratch_values[id];
    if (!rp_transplant_value(work, &info->shape, value, copy))
        note(work, rp_message_post(work->to, delivery, info->descriptor, copy, info->size));
}

static void carry_timers(rp_transplant *work) {
    const rp_world *from = work->from;
    rp_buffer found = {0};
    for (uint32_t i = 0; i < from->game->messages.count && from->state.timer_count; i++)
        find_timers(work, from->game->messages.ids[i], &found);
    rp_due_timer *timers = (void *)found.bytes;
    if (timers)
        qsort(timers, found.size / sizeof *timers, sizeof *timers, compare_serials);
    for (size_t i = 0; timers && i < found.size / sizeof *timers && !work->status; i++) {
        const rp_envelope *envelope = envelope_of(from, timers[i]);
        bool always = envelope->due & 1;
        rp_delivery delivery = {.to = counterpart(work, rp_actor_of_key(from, envelope->recipient)),
                                .after_ticks = ticks_left(from, envelope->due / 2, always),
                                .always = always,
                                .key = envelope->key};
        post(work, delivery, timers[i].id,
             rp_store_value(&from->store, timers[i].id, timers[i].row));
    }
    rp_buffer_release(rp_memory_of(work->to), &found);
}

static void carry_letter(rp_transplant *work, const rp_command *command) {
    rp_postmark postmark = rp_postmark_of(command);
    rp_delivery delivery = {.to = counterpart(work, command->actor),
                            .always = command->argument & RP_COUNTS_ALWAYS,
                            .key = postmark.key};
    if (command->argument & RP_DELAYED)
        delivery.after_ticks = ticks_left(work->from, postmark.due, delivery.always);
    if (command->operation == RP_POST)
        post(work, delivery, command->id, rp_command_value(command));
    else
        note(work, rp_message_cancel(work->to, delivery,
                                     work->from->game->components[command->id].descriptor));
}

static void list_possession(rp_transplant *work, rp_actor controller, rp_actor pawn) {
    rp_world *to = work->to;
    if (rp_actor_is_null(controller) || rp_actor_is_null(pawn))
        return;
    rp_actor pair[2];
    pair[0] = counterpart(work, controller);
    pair[1] = counterpart(work, pawn);
    if (rp_actor_is_null(pair[0]) || rp_actor_is_null(pair[1]))
        return;
    if (!rp_actor_is_null(rp_pawn_of(to, pair[0])) ||
        !rp_actor_is_null(rp_controller_of(to, pair[1])))
        work->contested++;
    else
        note_memory(work,
                    rp_store_prepare(&to->store, rp_column_of(to, RP_PAWNS), pair[0].index >> 6) &&
                        rp_store_prepare(&to->store, rp_column_of(to, RP_CONTROLLERS),
                                         pair[1].index >> 6) &&
                        rp_buffer_append(rp_memory_of(to), &work->possessions, pair, sizeof pair));
}

rp_status rp_transplant_ties(rp_transplant *work) {
    const rp_world *from = work->from;
    for (size_t i = 0; i < work->slot_count && !work->status; i++)
        note_memory(work, rp_map_insert(rp_memory_of(work->to), &work->copies,
                                        ~(uint64_t)work->slots[i]) != NULL);
    carry_timers(work);
    RP_EACH_COMMAND (command, &from->queue, 0)
        if ((command->operation == RP_POST || command->operation == RP_CANCEL) &&
            !(command->argument & RP_PUBLISHED) && !work->status && is_copied(work, command->actor))
            carry_letter(work, command);
    for (size_t i = 0; i < work->slot_count && !work->status; i++) {
        rp_actor actor = rp_actor_in(from, work->slots[i]),
                 controller = rp_controller_of(from, actor);
        list_possession(work, actor, rp_pawn_of(from, actor));
        if (!is_copied(work, controller))
            list_possession(work, controller, actor);
    }
    return work->status;
}

void rp_transplant_possess(rp_transplant *work) {
    const rp_actor *actors = (const void *)work->possessions.bytes;
    for (size_t i = 0; i < work->possessions.size / sizeof *actors; i += 2)
        rp_apply_possession(work->to, actors[i], actors[i + 1]);
}
