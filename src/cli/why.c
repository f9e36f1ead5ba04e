// Putting questions to a chronicle. An id may hold dots, so a question is split only where the
// world has something of that name.
#include "cli/why.h"

#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/diff_json.h"
#include "content/json/json.h"
#include "content/json/number.h"
#include "project/files.h"

#include <reprise/actor.h>
#include <reprise/chronicle.h>
#include <reprise/world.h>

#include <inttypes.h>
#include <string.h>

enum { MAX_EVENTS = 40 };

static void put_event(rp_json_writer *json, const rp_event *event) {
    rp_json_open(json, '{', true);
    rp_line_put_number(json, "number", event->number);
    rp_line_put_number(json, "tick", event->tick);
    rp_line_put_text(json, "event", event->name);
    rp_line_put_text(json, "actor", event->subject_id);
    rp_line_put_text(json, "source", event->source);
    rp_json_add_literal(json, "value", event->value);
    rp_json_add_open(json, "causes", '[');
    for (size_t i = 0; i < event->cause_count; i++)
        rp_json_put_literal(json, rp_format_unsigned(event->causes[i]->number).text);
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static bool is_among(const rp_event *const *events, size_t count, const rp_event *event) {
    while (count && events[count - 1] != event)
        count--;
    return count != 0;
}

// The list has the event, and then its causes, the nearest first.
static void tell_chain(const rp_event *event, rp_buffer *text, rp_json_writer *json) {
    const rp_event *events[MAX_EVENTS] = {event};
    rp_json_open(json, '[', true);
    for (size_t next = 0, count = event != NULL; next < count; next++) {
        put_event(json, events[next]);
        for (size_t i = events[next]->cause_count; i-- && count < MAX_EVENTS;)
            if (!is_among(events, count, events[next]->causes[i]))
                events[count++] = events[next]->causes[i];
    }
    rp_json_close(json, ']');
    size_t length = rp_event_explain(event, MAX_EVENTS, NULL, 0);
    if (!rp_buffer_reserve(json->allocator, text, length + 1))
        return;
    text->size += rp_event_explain(event, MAX_EVENTS, text->bytes + text->size, length + 1);
}

// A null `id` is for any.
static void tell_latest(rp_world *world, const char *id, rp_buffer *text, rp_json_writer *json) {
    const rp_event *event = rp_find_event(world, id, NULL);
    if (id)
        rp_buffer_print(json->allocator, text,
                        event ? "the latest event about \"%s\", and its causes:\n"
                              : "there has been no event about \"%s\"\n",
                        id);
    else if (event)
        rp_buffer_print(json->allocator, text, "the latest event, and its causes:\n");
    rp_json_open(json, '{', true);
    rp_line_put_text(json, "actor", id ? id : "");
    rp_json_put_key(json, "events");
    tell_chain(event, text, json);
    rp_json_close(json, '}');
}

void rp_why_tell_causes(rp_world *world, const rp_why_failure *failure, rp_buffer *text,
                        rp_json_writer *json) {
    rp_json_open(json, '[', true);
    for (uint32_t i = 0; i < failure->actor_count; i++)
        tell_latest(world, failure->actors[i], text, json);
    if (!failure->actor_count)
        tell_latest(world, NULL, text, json);
    rp_json_close(json, ']');
}

typedef struct question {
    rp_world *world;
    const char *text;
    rp_arena arena;
    const char *id; // Or "" for a resource.
    const char *component, *path;
} question;

static bool is_known(rp_world *world, const char *id) {
    return *id && (!rp_actor_is_null(rp_find(world, id)) || rp_find_event(world, id, NULL));
}

// The length of the longest part of `text` that is shorter than `length` and ends before a dot.
static size_t shorten(const char *text, size_t length) {
    while (length && text[--length] != '.')
        continue;
    return length;
}

static bool take_component(question *self, const char *text, bool resource) {
    for (size_t length = strlen(text); length; length = shorten(text, length)) {
        const rp_component *type = rp_game_find_component(
            rp_world_game(self->world), rp_format(&self->arena, "%.*s", (int)length, text));
        if (type && (resource ? type->storage == RP_STORAGE_RESOURCE
                              : type->storage < RP_STORAGE_RESOURCE)) {
            self->component = type->name;
            self->path = text + length + (text[length] != '\0');
            return true;
        }
    }
    return false;
}

// The longest id wins, and a resource comes last. After a failure, `id` is that of an actor whose
// component is not known, or "".
static bool split(question *self) {
    const char *text = self->text, *longest = "";
    for (size_t length = strlen(text); length; length = shorten(text, length)) {
        self->id = rp_format(&self->arena, "%.*s", (int)length, text);
        if (!is_known(self->world, self->id))
            continue;
        if (!text[length] || take_component(self, text + length + 1, false))
            return true;
        longest = *longest ? longest : self->id;
    }
    bool found = take_component(self, text, true);
    self->id = found ? "" : longest;
    return found;
}

static void offer_actors(question *self, rp_nearest *nearest) {
    rp_world *world = self->world;
    const rp_event *event;
    for (rp_actor actor = RP_NULL_ACTOR; !rp_actor_is_null(actor = rp_find_next(world, actor));)
        rp_nearest_offer(nearest, rp_format(&self->arena, "%s", rp_id(world, actor)));
    for (size_t i = 0; (event = rp_event_at(world, i)); i++)
        if (!event->type)
            rp_nearest_offer(nearest, event->subject_id);
}

static void refuse(question *self) {
    const char *rest = self->text + (*self->id ? strlen(self->id) + 1 : 0);
    const char *name = rp_format(&self->arena, "%.*s", (int)strcspn(rest, "."), rest);
    rp_nearest nearest = {.wanted = name};
    const rp_component *type;
    for (uint32_t id = 0; (type = rp_game_component(rp_world_game(self->world), id)); id++)
        if (*self->id ? type->storage < RP_STORAGE_RESOURCE : type->storage == RP_STORAGE_RESOURCE)
            rp_nearest_offer(&nearest, type->name);
    if (!*self->id)
        offer_actors(self, &nearest);
    rp_console_say("--why %s: %s \"%s\"%s", self->text,
                   *self->id ? "there is no component" : "this run has had no actor or resource",
                   name, rp_nearest_hint(&nearest));
}

// A chronicle cuts a long value short, and what is left of it is not JSON.
static void put_if_whole(rp_json_writer *json, const char *key, const char *value) {
    rp_json_document parsed;
    if (rp_json_parse(&parsed, json->allocator, value, strlen(value), key) == RP_OK)
        rp_json_add_literal(json, key, value);
    rp_json_release(&parsed);
}

static void tell_change(const question *self, const rp_change *change, rp_buffer *text,
                        rp_json_writer *json) {
    const char *before = change->values[0], *after = change->values[1];
    rp_buffer_print(json->allocator, text, "tick %" PRIu64 ": %s%s%s%s%s %s%s%s %s, by %s\n",
                    change->tick, self->id, *self->id ? "." : "", self->component,
                    *change->field ? "." : "", change->field, *before ? "changed from " : "",
                    before, *before ? " to" : "was added as", after, change->source);
    rp_json_open(json, '{', true);
    rp_line_put_number(json, "tick", change->tick);
    rp_line_put_text(json, "field", change->field);
    rp_line_put_text(json, "source", change->source);
    put_if_whole(json, "before", before);
    put_if_whole(json, "after", after);
    rp_json_close(json, '}');
}

static bool answer_for_field(const question *self, rp_buffer *text, rp_json_writer *json) {
    rp_actor actor = rp_find(self->world, self->id);
    if (*self->id && rp_actor_is_null(actor)) {
        rp_console_say("--why %s: \"%s\" is gone, and its fields with it; ask --why %s, or end the "
                       "run before tick %" PRIu64,
                       self->text, self->id, self->id,
                       rp_find_event(self->world, self->id, NULL)->tick);
        return false;
    }
    rp_change change;
    rp_status status = rp_find_change(self->world, actor, self->component, self->path, &change);
    if (status && status != RP_NO_VALUE) {
        rp_console_say("--why %s: %s", self->text, rp_world_error(self->world));
        return false;
    }
    rp_json_open(json, '{', true);
    rp_line_put_text(json, "actor", self->id);
    rp_line_put_text(json, "component", self->component);
    rp_json_put_key(json, "change");
    if (status) {
        rp_buffer_print(json->allocator, text, "%s has not changed in this run\n", self->text);
        rp_json_put_literal(json, "null");
    } else {
        tell_change(self, &change, text, json);
    }
    rp_json_close(json, '}');
    return true;
}

int rp_why_answer(rp_world *world, const char *asked, rp_buffer *text, rp_json_writer *json) {
    question self = {.world = world, .text = asked};
    bool answered = split(&self);
    if (!answered)
        refuse(&self);
    else if (self.component)
        answered = answer_for_field(&self, text, json);
    else
        tell_latest(world, self.id, text, json);
    if (!answered)
        rp_json_put_literal(json, "null");
    rp_give_back(&self.arena);
    return answered ? RP_EXIT_SUCCESS : RP_EXIT_BAD_INPUT;
}
