// A chronicle's events, and their causes.
#include "lab/chronicle/chronicle.h"

#include <reprise/random.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct rp_chronicle_entry {
    rp_event event;
    uint32_t origin;
    uint64_t kind; // Its key in `latest`.
    struct rp_chronicle_entry *previous_of_kind, *previous_of_subject;
} entry;

typedef struct subject {
    const char *id;
    entry *last;
} subject;

static size_t entry_count(const rp_chronicle *chronicle) {
    return chronicle->events.size / sizeof(entry *);
}

static entry *entry_at(const rp_chronicle *chronicle, size_t number) {
    return ((entry **)(void *)chronicle->events.bytes)[number];
}

static uint64_t kind_of(rp_actor actor, uint32_t type) {
    return rp_random(&(rp_tick){0}, rp_actor_key(actor), type) | 1;
}

static void *find(const rp_map *map, uint64_t key) {
    const rp_map_entry *found = key ? rp_map_find(map, key) : NULL;
    return found ? (void *)found->pointer : NULL;
}

static subject *subject_of(rp_chronicle *chronicle, rp_actor actor) {
    subject *known = find(&chronicle->subjects, rp_actor_key(actor));
    if (known || !rp_actor_key(actor) || !(known = rp_chronicle_keep(chronicle, sizeof *known)))
        return known;
    rp_map_entry *place =
        rp_map_insert(rp_memory_of(chronicle->world), &chronicle->subjects, rp_actor_key(actor));
    chronicle->observer.incomplete |= !place;
    if (place)
        place->pointer = known;
    known->id = rp_chronicle_keep_text(chronicle, rp_id(chronicle->world, actor));
    return known;
}

const char *rp_chronicle_id(const rp_chronicle *chronicle, rp_actor actor) {
    const subject *known = find(&chronicle->subjects, rp_actor_key(actor));
    return known ? known->id : "";
}

// Null if memory ran out.
static entry *add(rp_chronicle *chronicle, rp_event event, uint32_t type, uint32_t origin) {
    const rp_allocator *memory = rp_memory_of(chronicle->world);
    subject *about = subject_of(chronicle, event.subject);
    uint64_t kind = kind_of(event.subject, type);
    entry *added = rp_chronicle_keep(chronicle, sizeof *added);
    rp_map_entry *latest = added ? rp_map_insert(memory, &chronicle->latest, kind) : NULL;
    event.number = entry_count(chronicle);
    if (!latest || !rp_buffer_append(memory, &chronicle->events, (void *)&added, sizeof(entry *))) {
        chronicle->observer.incomplete = true;
        return NULL;
    }
    event.tick = chronicle->world->state.tick.number;
    event.subject_id = about ? about->id : "";
    event.source = event.source ? event.source : rp_chronicle_source(chronicle, origin);
    *added = (entry){event, origin, kind, (entry *)latest->pointer, about ? about->last : NULL};
    latest->pointer = added;
    if (about)
        about->last = added;
    return added;
}

static bool is_cause(const entry *effect, const entry *cause) {
    for (size_t i = 0; i < effect->event.cause_count; i++)
        if (effect->event.causes[i] == &cause->event)
            return true;
    return false;
}

// The causes are kept in the order that they happened, in room that doubles.
static void add_cause(rp_chronicle *chronicle, entry *effect, const entry *cause) {
    enum { MAX_CAUSES = 64 };
    size_t count = effect->event.cause_count;
    const rp_event **causes = (const rp_event **)effect->event.causes;
    if (count == MAX_CAUSES || is_cause(effect, cause))
        return;
    if (!(count & (count - 1))) {
        causes = (const rp_event **)rp_chronicle_keep(chronicle,
                                                      (count ? 2 * count : 1) * sizeof(rp_event *));
        if (!causes)
            return;
        for (size_t i = 0; i < count; i++)
            causes[i] = effect->event.causes[i];
    }
    for (; count && causes[count - 1]->number > cause->event.number; count--)
        causes[count] = causes[count - 1];
    causes[count] = &cause->event;
    effect->event.causes = causes;
    effect->event.cause_count++;
}

static bool is_now(const rp_chronicle *chronicle, const entry *earlier, uint32_t origin) {
    return earlier && earlier->origin == origin &&
           earlier->event.tick == chronicle->world->state.tick.number;
}

// What a game command's own code does is caused by that command.
static void blame_command(rp_chronicle *chronicle, entry *effect) {
    if (effect && is_now(chronicle, chronicle->command, effect->origin))
        add_cause(chronicle, effect, chronicle->command);
}

static void take_cause(rp_chronicle *chronicle, const rp_command *note) {
    entry *effect = chronicle->last_noted;
    const entry *cause = find(&chronicle->latest, kind_of(note->actor, note->id));
    if (!is_now(chronicle, effect, note->origin))
        return;
    while (cause && cause->event.number >= effect->event.number)
        cause = cause->previous_of_kind;
    for (const entry *each = cause; each && each->event.tick == cause->event.tick;
         each = each->previous_of_kind)
        add_cause(chronicle, effect, each);
}

static void take_note(rp_chronicle *chronicle, const rp_command *note) {
    const rp_component *type = chronicle->world->game->components[note->id].descriptor;
    rp_event event = {.name = type->name, .type = type, .subject = note->actor};
    event.value = rp_chronicle_json(chronicle, type->type, rp_command_value(note));
    if (note->operation == RP_ISSUE) {
        char player[24];
        snprintf(player, sizeof player, "player %" PRIu32, note->argument);
        event.source = rp_chronicle_keep_text(chronicle, player);
        chronicle->command = add(chronicle, event, note->id, rp_origin(RP_CALL_RUN, note->id));
        chronicle->last_noted = NULL;
    } else {
        chronicle->last_noted = add(chronicle, event, note->id, note->origin);
        blame_command(chronicle, chronicle->last_noted);
    }
}

void rp_chronicle_take_notes(rp_chronicle *chronicle) {
    rp_buffer *notes = &chronicle->world->notes;
    RP_EACH_COMMAND (note, notes, 0)
        (note->operation == RP_NOTE && note->argument == RP_NOTE_CAUSE ? take_cause : take_note)(
            chronicle, note);
    notes->size = 0;
}

// Whatever the same code has just noted about the actor is why.
static void add_passage(rp_chronicle *chronicle, const char *name, rp_actor actor,
                        uint32_t origin) {
    rp_event event = {.name = name, .subject = actor, .value = "{}"};
    entry *added = origin == RP_RESTORED ? NULL : add(chronicle, event, RP_NO_ID, origin);
    for (const entry *each = added ? added->previous_of_subject : NULL;
         each && each->event.tick == added->event.tick; each = each->previous_of_subject)
        if (each->origin == origin && each->event.type)
            add_cause(chronicle, added, each);
    if (added && !added->event.cause_count)
        blame_command(chronicle, added);
}

// Events about a queued spawn come before it has an id.
void rp_chronicle_meet(rp_chronicle *chronicle, rp_actor actor, uint32_t origin) {
    subject *about = subject_of(chronicle, actor);
    rp_actor_text room;
    const char *id = rp_actor_id(chronicle->world, actor, &room);
    if (about && strcmp(about->id, id) != 0)
        about->id = rp_chronicle_keep_text(chronicle, id);
    for (entry *each = about ? about->last : NULL; each && !*each->event.subject_id;
         each = each->previous_of_subject)
        each->event.subject_id = about->id;
    add_passage(chronicle, "spawned", actor, origin);
}

void rp_chronicle_part(rp_chronicle *chronicle, rp_actor actor, uint32_t origin) {
    add_passage(chronicle, "despawned", actor, origin);
}

void rp_chronicle_drop_after(rp_chronicle *chronicle, uint64_t tick) {
    chronicle->last_noted = chronicle->command = NULL;
    for (size_t count = entry_count(chronicle); count; count--) {
        const entry *last = entry_at(chronicle, count - 1);
        if (last->event.tick <= tick)
            return;
        subject *about = find(&chronicle->subjects, rp_actor_key(last->event.subject));
        rp_map_find(&chronicle->latest, last->kind)->pointer = last->previous_of_kind;
        if (about)
            about->last = last->previous_of_subject;
        chronicle->events.size -= sizeof(entry *);
    }
}

// Only a call that reaches the end has to catch up, so a walk over all costs one comparison.
const rp_event *rp_event_at(rp_world *world, size_t number) {
    const rp_chronicle *chronicle = (rp_chronicle *)world->observer;
    if (!chronicle || number >= entry_count(chronicle))
        chronicle = rp_chronicle_of(world);
    else if (rp_check_idle(world, "read a chronicle"))
        return NULL;
    return chronicle && number < entry_count(chronicle) ? &entry_at(chronicle, number)->event
                                                        : NULL;
}

const rp_event *rp_find_event(rp_world *world, const char *subject_id, const char *name) {
    const rp_chronicle *chronicle = rp_chronicle_of(world);
    for (size_t number = chronicle ? entry_count(chronicle) : 0; number--;) {
        const rp_event *event = &entry_at(chronicle, number)->event;
        if ((!subject_id || !strcmp(event->subject_id, subject_id)) &&
            (!name || !strcmp(event->name, name)))
            return event;
    }
    return NULL;
}
