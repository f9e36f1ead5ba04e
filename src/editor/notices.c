// What pages are told unasked. No notice goes twice in a tenth of a second, and one that describes
// a state goes only if it differs from the last.
#include "editor/state.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LONGEST_LINE_BYTES = 4096,
    // A page asks for the tree whenever it is told of a change. This keeps the time for that to a
    // small part of the game's, however large the world is.
    TREE_REST_FACTOR = 40,
    RUNNING_TREE_NANOSECONDS = 500000000 // Actors come and go in every tick of some games.
};

rp_json_writer *rp_client_begin_notice(rp_client *client, const char *name) {
    rp_json_writer *json = &client->inspector->notice;
    *json = (rp_json_writer){.allocator = &rp_inspector_heap, .text = json->text};
    json->text.size = 0;
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "notice", name);
    return json;
}

uint64_t rp_notice_finish(rp_inspector *inspector) {
    rp_json_close(&inspector->notice, '}');
    const rp_buffer *text = &inspector->notice.text;
    return text->bytes ? XXH64(text->bytes, text->size, 0) : 0;
}

static void send_finished(rp_client *client) {
    const rp_json_writer *json = &client->inspector->notice;
    if (json->status == RP_OK)
        rp_websocket_send(client->link, false, json->text.bytes, json->text.size);
    else
        rp_websocket_drop(client->link);
}

void rp_client_send_notice(rp_client *client) {
    rp_json_close(&client->inspector->notice, '}');
    send_finished(client);
}

void rp_client_send_binary(rp_client *client, const void *bytes, size_t size_bytes) {
    rp_websocket_send(client->link, true, bytes, size_bytes);
}

static void send_if_new(rp_client *client, rp_channel *channel, uint64_t now) {
    uint64_t digest = rp_notice_finish(client->inspector);
    if (digest == channel->digest)
        return;
    *channel = (rp_channel){now + RP_NOTICE_NANOSECONDS, digest};
    send_finished(client);
}

static void write_host(rp_inspector *self, rp_json_writer *json, const rp_inspector_session *host) {
    rp_json_add_string(json, "scene", host->scene);
    rp_json_add_string(json, "fault", host->fault);
    rp_json_add_string(json, "recording", host->recording);
    rp_json_add_open(json, "can", '{');
    rp_answer_flag(json, "edit", host->can_edit);
    rp_answer_flag(json, "viewport", host->can_viewport);
    rp_answer_flag(json, "rebuild", host->can_rebuild);
    rp_json_close(json, '}');
    rp_json_add_open(json, "build", '{');
    rp_json_add_string(json, "state", host->build_state ? host->build_state : "ok");
    rp_json_add_string(json, "log", host->build_log ? host->build_log : "");
    rp_json_close(json, '}');
    RP_EACH_EXTENSION (each, self, write_document) {
        rp_json_add_open(json, "document", '{');
        (*each)->write_document((*each)->context, json);
        rp_json_close(json, '}');
        return;
    }
    rp_json_add_string(json, "document", NULL);
}

static void tell_session(rp_client *client, uint64_t now) {
    rp_inspector *self = client->inspector;
    rp_world *world = self->drive.world;
    bool plays = self->mode == RP_INSPECTOR_PLAY;
    bool finished = world && plays && rp_drive_has_finished(world);
    rp_inspector_session host = {.fault =
                                     world && world->state.stopped ? rp_drive_fault(world) : NULL};
    RP_EACH_EXTENSION (each, self, describe)
        (*each)->describe((*each)->context, &host);
    rp_json_writer *json = rp_client_begin_notice(client, "session");
    rp_json_add_string(json, "project", self->name);
    rp_json_add_string(json, "mode", plays ? "play" : "edit");
    rp_answer_flag(json, "paused", self->paused);
    rp_answer_flag(json, "tweaks", self->allows_tweaks);
    rp_answer_flag(json, "finished", finished);
    rp_answer_number(json, "generation", self->generation);
    write_host(self, json, &host);
    send_if_new(client, &client->session, now);
}

static void tell_clock(rp_client *client, uint64_t now) {
    const rp_inspector *self = client->inspector;
    const rp_world *world = self->drive.world;
    uint64_t tick = world ? rp_world_tick(world)->number : 0;
    rp_timeline_span span = {tick, tick, 0, self->history_budget};
    if (self->timeline)
        span = rp_timeline_get_span(self->timeline);
    rp_json_writer *json = rp_client_begin_notice(client, "clock");
    rp_answer_number(json, "tick", tick);
    rp_answer_number(json, "actors", world ? world->state.actor_count : 0);
    rp_json_add_open(json, "history", '{');
    rp_answer_flag(json, "on", self->keeps_history);
    rp_answer_number(json, "first", span.first);
    rp_answer_number(json, "last", span.last);
    rp_answer_number(json, "bytes", span.size_bytes);
    rp_answer_number(json, "budget", span.budget_bytes);
    rp_json_close(json, '}');
    send_if_new(client, &client->clock, now);
}

static void tell_tree(rp_client *client, uint64_t now) {
    const rp_inspector *self = client->inspector;
    bool runs = self->mode == RP_INSPECTOR_PLAY && !self->paused;
    uint64_t least = runs ? RUNNING_TREE_NANOSECONDS : RP_NOTICE_NANOSECONDS;
    uint64_t rest = TREE_REST_FACTOR * client->outline.nanoseconds;
    client->told_tree = self->tree_revision;
    client->tree.due = now + (rest > least ? rest : least);
    rp_client_begin_notice(client, "tree");
    rp_client_send_notice(client);
}

void rp_inspector_log(rp_inspector *self, rp_log_level level, const char *text) {
    rp_log_line *line = &self->lines[self->line_count % RP_LOG_LINES];
    line->level = level;
    line->tick = self->drive.world ? rp_world_tick(self->drive.world)->number : 0;
    line->text.size = 0;
    self->line_count +=
        rp_buffer_print(&rp_inspector_heap, &line->text, "%.*s", LONGEST_LINE_BYTES, text);
}

static void tell_log(rp_client *client, uint64_t now) {
    static const char *const levels[] = {
        [RP_LOG_INFO] = "info", [RP_LOG_WARNING] = "warning", [RP_LOG_ERROR] = "error"};
    const rp_inspector *self = client->inspector;
    uint64_t unsent = self->line_count - client->next_line;
    uint64_t dropped = unsent > RP_LOG_LINES ? unsent - RP_LOG_LINES : 0;
    rp_json_writer *json = rp_client_begin_notice(client, "log");
    rp_json_add_open(json, "lines", '[');
    for (uint64_t i = client->next_line + dropped; i < self->line_count; i++) {
        const rp_log_line *line = &self->lines[i % RP_LOG_LINES];
        rp_json_open(json, '{', true);
        rp_json_add_string(json, "level", levels[line->level <= RP_LOG_ERROR ? line->level : 0]);
        rp_answer_number(json, "tick", line->tick);
        rp_json_add_string(json, "text", line->text.bytes);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
    rp_answer_number(json, "dropped", dropped);
    rp_client_send_notice(client);
    client->next_line = self->line_count;
    client->log.due = now + RP_NOTICE_NANOSECONDS;
}

void rp_client_greet(rp_client *client) {
    rp_inspector_catch_up(client->inspector);
    client->told_tree = client->inspector->tree_revision;
    tell_session(client, rp_os_clock_nanoseconds());
}

void rp_notices_send(rp_inspector *self, uint64_t now) {
    rp_inspector_catch_up(self);
    RP_EACH_CLIENT (client, self) {
        if (now >= client->session.due)
            tell_session(client, now);
        if (now >= client->clock.due)
            tell_clock(client, now);
        if (now >= client->tree.due && client->told_tree != self->tree_revision)
            tell_tree(client, now);
        if (now >= client->selected.due && client->selection.stale && client->selection.kind) {
            rp_selection_write(client, rp_client_begin_notice(client, "selection"));
            send_if_new(client, &client->selected, now);
        }
        if (now >= client->log.due && client->next_line != self->line_count)
            tell_log(client, now);
    }
    rp_timings_send(self, now);
}
