// The requests chronicle and why. A world has no chronicle until the client asks for one, since it
// slows every tick and grows with each.
#include "lab/drive/fields.h"

#include <reprise/chronicle.h>

#include "content/value.h"
#include "lab/chronicle/chronicle.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DEFAULT_EVENTS = 40, MAX_EVENTS = 1024, MOST_COMPARED_EVENTS = 100000 };

static void run_chronicle(rp_request *request) {
    // An end fails only to say that the chronicle was incomplete, which no longer matters.
    if (rp_request_flag(request, "on"))
        rp_request_check(request, rp_chronicle_begin(request->world));
    else
        rp_chronicle_end(request->world);
}

// A chronicle cuts a long value short, and what is left of it is not JSON.
static void write_if_whole(rp_request *request, const char *key, const char *value) {
    rp_json_document parsed;
    rp_status status = rp_json_parse(&parsed, request->drive->allocator, value, strlen(value), key);
    if (status == RP_OK)
        rp_json_add_literal(request->answer, key, value);
    else if (status == RP_OUT_OF_MEMORY)
        rp_request_check(request, status);
    rp_json_release(&parsed);
}

void rp_answer_change(rp_request *request, const char *unchanged) {
    rp_json_writer *json = request->answer;
    const char *const strays[] = {"event", "limit"};
    for (size_t i = 0; i < 2; i++)
        if (rp_request_member(request, strays[i]))
            rp_request_refuse(request, RP_CODE_BAD_REQUEST, rp_request_member(request, strays[i]),
                              "\"%s\" cannot go with a question about a field", strays[i]);
    rp_address address;
    if (rp_request_refused(request) || !rp_request_address(request, &address))
        return;
    const char *owner = address.part.component->name;
    rp_change change;
    rp_chronicle *chronicle = rp_chronicle_of(request->world);
    chronicle->inspected = request->drive->inspects;
    rp_status status =
        rp_find_change(request->world, address.actor, owner, address.part.path, &change);
    chronicle->inspected = false;
    if (status == RP_NO_VALUE) {
        rp_json_add_string(json, "change", NULL);
        rp_json_add_string(json, "text", unchanged ? unchanged : rp_world_error(request->world));
    }
    if (status == RP_NO_VALUE || !rp_request_check(request, status))
        return;
    rp_json_add_open(json, "change", '{');
    rp_answer_number(json, "tick", change.tick);
    rp_json_add_string(json, "source", change.source);
    rp_json_add_string(json, "field", change.field);
    write_if_whole(request, "before", change.values[0]);
    write_if_whole(request, "after", change.values[1]);
    rp_json_close(json, '}');
    char text[1024];
    snprintf(text, sizeof text, "tick %" PRIu64 ": %.128s%s%s %s%s%s%s, by %s", change.tick, owner,
             *change.field ? "." : "", change.field, *change.values[0] ? "went from " : "began as ",
             change.values[0], *change.values[0] ? " to " : "", change.values[1], change.source);
    rp_json_add_string(json, "text", text);
}

static bool is_event(const rp_component *type) {
    return type->storage == RP_STORAGE_EVENT || type->storage == RP_STORAGE_COMMAND;
}

static void check_event_name(rp_request *request, const rp_json *name) {
    rp_nearest nearest = {.wanted = name->text};
    const rp_component *type = rp_game_find_component(request->world->game, name->text);
    if ((type && is_event(type)) || !strcmp(name->text, "spawned") ||
        !strcmp(name->text, "despawned"))
        return;
    rp_nearest_offer(&nearest, "spawned");
    rp_nearest_offer(&nearest, "despawned");
    for (uint32_t id = 0; (type = rp_game_component(request->world->game, id)); id++)
        if (is_event(type))
            rp_nearest_offer(&nearest, type->name);
    rp_request_refuse(request, RP_CODE_NOT_FOUND, name, "there is no event %s%s",
                      rp_json_describe(name).text, rp_nearest_hint(&nearest));
}

// The actor may have died, and then only the chronicle knows its id.
static void check_subject(rp_request *request, const rp_json *id) {
    rp_world *world = request->world;
    if (!rp_actor_is_null(rp_find(world, id->text)) ||
        (id->size && rp_find_event(world, id->text, NULL)))
        return;
    rp_nearest nearest = {.wanted = id->text};
    rp_id_search search = {.world = world};
    const char *living = rp_id_search_suggest(&search, id->text);
    if (living)
        rp_nearest_offer(&nearest, living);
    const rp_event *event;
    for (size_t i = 0; i < MOST_COMPARED_EVENTS && (event = rp_event_at(world, i)); i++)
        if (!event->type && *event->subject_id)
            rp_nearest_offer(&nearest, event->subject_id);
    rp_request_refuse(request, RP_CODE_NOT_FOUND, id,
                      "no actor has had the id %s since the chronicle began%s",
                      rp_json_describe(id).text, rp_nearest_hint(&nearest));
}

static void write_event(rp_json_writer *json, const rp_event *event) {
    rp_json_open(json, '{', true);
    rp_answer_number(json, "number", event->number);
    rp_answer_number(json, "tick", event->tick);
    rp_json_add_string(json, "event", event->name);
    rp_json_add_string(json, "actor", *event->subject_id ? event->subject_id : NULL);
    rp_json_add_string(json, "source", event->source);
    rp_json_add_literal(json, "value", event->value);
    rp_json_add_open(json, "causes", '[');
    for (size_t i = 0; i < event->cause_count; i++)
        rp_answer_value(json, NULL, RP_TYPE(uint64_t), &(uint64_t){event->causes[i]->number});
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

// The nearest causes come first, so that these are the events which the text shows.
static void write_chain(rp_json_writer *json, const rp_event *last, size_t limit) {
    const rp_event *chain[MAX_EVENTS] = {last};
    size_t count = last != NULL;
    rp_json_add_open(json, "events", '[');
    for (size_t next = 0; next < count; next++) {
        write_event(json, chain[next]);
        for (size_t i = chain[next]->cause_count; i-- && count < limit;) {
            size_t place = 0;
            while (place < count && chain[place] != chain[next]->causes[i])
                place++;
            if (place == count)
                chain[count++] = chain[next]->causes[i];
        }
    }
    rp_json_close(json, ']');
}

static void explain_event(rp_request *request) {
    if (rp_request_member(request, "actor"))
        check_subject(request, rp_request_member(request, "actor"));
    if (rp_request_member(request, "event"))
        check_event_name(request, rp_request_member(request, "event"));
    if (rp_request_refused(request))
        return;
    const rp_event *event = rp_find_event(request->world, rp_request_text(request, "actor"),
                                          rp_request_text(request, "event"));
    size_t limit = (size_t)rp_request_number(request, "limit", DEFAULT_EVENTS);
    write_chain(request->answer, event, limit);
    if (!event) {
        rp_json_add_string(request->answer, "text", "no such event since the chronicle began");
        return;
    }
    size_t length = rp_event_explain(event, limit, NULL, 0);
    char *text = rp_allocate(request->drive->allocator, length + 1);
    if (!text) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    rp_event_explain(event, limit, text, length + 1);
    text[length - 1] = '\0';
    rp_json_add_string(request->answer, "text", text);
    rp_release(request->drive->allocator, text, length + 1);
}

static void run_why(rp_request *request) {
    const rp_observer *chronicle = request->world->observer;
    if (!chronicle) {
        rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL,
                          "this world keeps no chronicle; send {\"request\": \"chronicle\", "
                          "\"on\": true} before the ticks to be explained");
        return;
    }
    if (rp_request_has_address(request))
        rp_answer_change(request, NULL);
    else
        explain_event(request);
    if (chronicle->incomplete)
        rp_request_refuse(request, RP_CODE_OUT_OF_MEMORY, NULL,
                          "memory ran out, and the chronicle left something out; turn it off and "
                          "on to begin another");
}

const rp_request_type rp_chronicle_request = {
    "chronicle", run_chronicle, (const rp_member[]){{"on", RP_MEMBER_FLAG, .required = true}, {0}}};

const rp_request_type rp_why_request = {
    "why", run_why,
    (const rp_member[]){RP_ADDRESS_MEMBERS,
                        {"event", .kind = RP_MEMBER_TEXT},
                        {"limit", RP_MEMBER_NUMBER, .least = 1, .most = MAX_EVENTS},
                        {0}}};
