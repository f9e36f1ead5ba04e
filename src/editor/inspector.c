// An inspector's life, its clients and its world. Requests are answered in turns and for a bounded
// time, so that no page can keep the game or another page waiting.
#include "editor/state.h"

#include <stdio.h>

enum { ANSWERING_NANOSECONDS = 4000000, DEFAULT_HISTORY_BYTES = 256 << 20 };

// A pause outlasts the last page by this much, which is time enough to load the page again.
#define GRACE_NANOSECONDS UINT64_C(5000000000)

const rp_allocator rp_inspector_heap;

// A host that has a project answers this itself.
static void list_no_assets(rp_request *request) {
    rp_json_add_literal(request->answer, "assets", "[]");
    rp_json_add_literal(request->answer, "prefabs", "[]");
    rp_json_add_literal(request->answer, "scenes", "[]");
}

static const rp_request_type assets_request = {"assets", list_no_assets, NULL};

static const rp_request_type *const own_requests[] = {
    &rp_schema_request, &rp_status_request,      &rp_query_request,
    &rp_get_request,    &rp_retold_why_request,  &rp_seek_request,
    &rp_tweak_request,  &rp_single_step_request, NULL};

static const rp_request_type *const own_worldless_requests[] = {
    &rp_tree_request,    &rp_watch_request,   &rp_timings_request,
    &rp_pause_request,   &rp_history_request, &rp_tweaks_request,
    &rp_tweaked_request, &assets_request,     NULL};

static void list_requests(rp_inspector *self) {
    rp_request_set *set = self->sets;
    RP_EACH_EXTENSION (each, self, requests)
        *set++ = (rp_request_set){(*each)->requests, (*each)->context, false};
    RP_EACH_EXTENSION (each, self, worldless_requests)
        *set++ = (rp_request_set){(*each)->worldless_requests, (*each)->context, true};
    *set++ = (rp_request_set){own_requests, self, false};
    *set = (rp_request_set){own_worldless_requests, self, true};
}

rp_inspector *rp_inspector_create(const rp_inspector_options *options, char *error,
                                  size_t error_bytes) {
    rp_error reason = {RP_OUT_OF_MEMORY, "the inspector cannot start: out of memory"};
    rp_inspector *self = rp_allocate(&rp_inspector_heap, sizeof *self);
    if (!self || rp_server_start(&self->server, options ? options->port : 0, &reason)) {
        snprintf(error, error_bytes, "%s", reason.message);
        rp_inspector_destroy(self);
        return NULL;
    }
    snprintf(self->address, sizeof self->address, "http://127.0.0.1:%u/?token=%s",
             (unsigned)self->server.port, self->server.site.token);
    snprintf(self->name, sizeof self->name, "%s",
             options && options->name ? options->name : "Reprise");
    self->drive = (rp_drive){.sets = self->sets, .inspects = true, .allocator = &rp_inspector_heap};
    self->history_budget = DEFAULT_HISTORY_BYTES;
    self->tree_revision = 1;
    list_requests(self);
    return self;
}

static void forget_client(rp_client *client) {
    rp_inspector *self = client->inspector;
    for (size_t i = 0; self->extensions[i]; i++)
        rp_release(&rp_inspector_heap, client->states[i], self->extensions[i]->client_bytes + 1);
    rp_buffer_release(&rp_inspector_heap, &client->outline.rows);
    rp_buffer_release(&rp_inspector_heap, &client->selection.name);
    *client = (rp_client){0};
    self->client_count--;
}

static void dismiss(rp_client *client) {
    rp_inspector *self = client->inspector;
    RP_EACH_EXTENSION (each, self, leave)
        (*each)->leave((*each)->context, client);
    forget_client(client);
    rp_timings_arrange(self, true);
    self->pause_end = rp_os_clock_nanoseconds() + GRACE_NANOSECONDS;
}

static void end_abandoned_pause(rp_inspector *self) {
    if (!self->paused || self->client_count || rp_os_clock_nanoseconds() < self->pause_end)
        return;
    self->paused = false;
    self->owed_ticks = 0;
    rp_inspector_log(self, RP_LOG_INFO, "the pause has ended, since no page was open");
}

static void admit(rp_inspector *self, rp_client *client, rp_websocket *link) {
    *client = (rp_client){.inspector = self, .link = link};
    self->client_count++;
    for (size_t i = 0; self->extensions[i]; i++) {
        client->states[i] = rp_allocate(&rp_inspector_heap, self->extensions[i]->client_bytes + 1);
        if (!client->states[i]) {
            forget_client(client);
            rp_websocket_drop(link);
            return;
        }
    }
    rp_client_greet(client);
}

void rp_inspector_destroy(rp_inspector *self) {
    if (!self)
        return;
    RP_EACH_CLIENT (client, self)
        dismiss(client);
    rp_inspector_set_world(self, NULL, self->mode);
    rp_server_stop(&self->server);
    rp_tweaks_drop_all(self);
    for (size_t i = 0; i < RP_LOG_LINES; i++)
        rp_buffer_release(&rp_inspector_heap, &self->lines[i].text);
    rp_buffer *buffers[] = {&self->drive.answer.text, &self->message, &self->notice.text,
                            &self->tweaks, &self->stopwatch.spans};
    for (size_t i = 0; i < sizeof buffers / sizeof(rp_buffer *); i++)
        rp_buffer_release(&rp_inspector_heap, buffers[i]);
    rp_release(&rp_inspector_heap, self, sizeof *self);
}

const char *rp_inspector_address(const rp_inspector *self) {
    return self->address;
}

void rp_inspector_extend(rp_inspector *self, const rp_inspector_extension *extension) {
    size_t count = 0;
    while (self->extensions[count])
        count++;
    if (count < RP_MAX_EXTENSIONS)
        self->extensions[count] = extension;
    list_requests(self);
}

static void take_roll(rp_inspector *self) {
    for (size_t i = 0; i < RP_MAX_CLIENTS; i++) {
        rp_websocket *link = &self->server.links[i];
        rp_websocket_state state = rp_websocket_get_state(link);
        if (state == RP_WEBSOCKET_OPEN && !self->clients[i].link)
            admit(self, &self->clients[i], link);
        if (state == RP_WEBSOCKET_CLOSED && self->clients[i].link)
            dismiss(&self->clients[i]);
        if (state == RP_WEBSOCKET_CLOSED)
            rp_websocket_release(link);
    }
}

static void answer_requests(rp_inspector *self) {
    uint64_t end = rp_os_clock_nanoseconds() + ANSWERING_NANOSECONDS;
    for (uint32_t silent = 0; silent < RP_MAX_CLIENTS; silent++) {
        rp_client *client = &self->clients[self->next_turn++ % RP_MAX_CLIENTS];
        if (!client->link || !rp_websocket_receive(client->link, &self->message))
            continue;
        self->asking = client;
        rp_inspector_catch_up(self);
        const char *answer = rp_drive_answer(&self->drive, self->message.bytes, self->message.size);
        rp_websocket_send(client->link, false, answer, strlen(answer));
        silent = UINT32_MAX;
        if (rp_os_clock_nanoseconds() > end) {
            atomic_store(&self->server.exchange.has_news, true);
            return;
        }
    }
}

static void wait_for_news(rp_inspector *self, uint32_t milliseconds) {
    uint64_t now = rp_os_clock_nanoseconds();
    uint64_t until_look = now < self->next_look ? (self->next_look - now) / 1000000 + 1 : 0;
    rp_server_wait(&self->server, self->client_count && until_look < milliseconds
                                      ? (uint32_t)until_look
                                      : milliseconds);
}

static void flush(rp_inspector *self) {
    RP_EACH_CLIENT (client, self)
        rp_websocket_flush(client->link);
}

void rp_inspector_pump(rp_inspector *self, uint32_t wait_milliseconds) {
    atomic_bool *has_news = &self->server.exchange.has_news;
    if (self->pumping)
        return;
    if (wait_milliseconds)
        wait_for_news(self, wait_milliseconds);
    end_abandoned_pause(self);
    bool asked = atomic_load(has_news) && atomic_exchange(has_news, false);
    if (!asked && !self->client_count)
        return;
    self->pumping = true;
    if (asked) {
        take_roll(self);
        answer_requests(self);
    }
    uint64_t now = rp_os_clock_nanoseconds();
    if (asked || now >= self->next_look)
        rp_notices_send(self, now);
    if (now >= self->next_look)
        self->next_look = now + RP_NOTICE_NANOSECONDS;
    flush(self); // An update may draw a picture, which answers should not wait for.
    RP_EACH_EXTENSION (each, self, update)
        RP_EACH_CLIENT (client, self)
            (*each)->update((*each)->context, client);
    flush(self);
    self->pumping = false;
}

void *rp_request_context(const rp_request *request) {
    return request->context;
}

rp_client *rp_request_client(const rp_request *request) {
    return rp_request_inspector(request)->asking;
}

void *rp_client_state(rp_client *client, const rp_inspector_extension *extension) {
    for (size_t i = 0; client->inspector->extensions[i]; i++)
        if (client->inspector->extensions[i] == extension)
            return client->states[i];
    return NULL;
}
