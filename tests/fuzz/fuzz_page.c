// The requests of an inspector's page, one to a line, with a tick after each unless it has paused.
// They go straight into a link's queue, so no socket is involved.
#include "trial.h"

#include "editor/state.h"

#include <jansson.h>
#include <string.h>

enum { MOST_TICKS = 32 };

static void set_link(rp_inspector *inspector, rp_websocket_state state) {
    inspector->server.links[0].state = state;
    atomic_store(&inspector->server.exchange.has_news, true);
    rp_inspector_pump(inspector, 0);
}

static void check_json(const char *text, size_t size_bytes) {
    json_t *parsed = json_loadb(text, size_bytes, JSON_REJECT_DUPLICATES, NULL);
    insist(json_is_object(parsed), "an answer or a notice is JSON");
    insist(!strstr(text, "\"state\": {\"dues\""), "a page sees no state");
    json_decref(parsed);
}

static void ask(rp_inspector *inspector, const uint8_t *request, size_t size_bytes) {
    rp_buffer *inbox = &inspector->server.links[0].inbox;
    rp_buffer_append(&rp_inspector_heap, inbox, &size_bytes, sizeof size_bytes);
    rp_buffer_append(&rp_inspector_heap, inbox, request, size_bytes);
    set_link(inspector, RP_WEBSOCKET_OPEN);
    check_json(inspector->drive.answer.text.bytes, strlen(inspector->drive.answer.text.bytes));
    // Notices go by the clock, which would make a finding hard to repeat.
    rp_selection_write(&inspector->clients[0],
                       rp_client_begin_notice(inspector->clients, "selection"));
    rp_notice_finish(inspector);
    rp_buffer_append(&rp_inspector_heap, &inspector->notice.text, "", 1);
    check_json(inspector->notice.text.bytes, inspector->notice.text.size - 1);
    inspector->server.links[0].backlog_bytes = inspector->server.links[0].outbox.size = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    static rp_inspector *inspector; // Its threads take too long to start for each input.
    char error[256] = "";
    if (!inspector)
        inspector = rp_inspector_create(NULL, error, sizeof error);
    insist(inspector, error);
    trial run;
    trial_begin(&run);
    rp_inspector_set_world(inspector, run.world, RP_INSPECTOR_PLAY);
    for (size_t start = 0, end = 0, ticks = 0; end <= size_bytes; end++) {
        if (end < size_bytes && bytes[end] != '\n')
            continue;
        ask(inspector, bytes + start, end - start);
        start = end + 1;
        if (rp_inspector_take_tick(inspector) && ticks++ < MOST_TICKS)
            rp_world_step(run.world);
    }
    set_link(inspector, RP_WEBSOCKET_CLOSED);
    rp_inspector_set_world(inspector, NULL, RP_INSPECTOR_EDIT);
    inspector->keeps_history = inspector->allows_tweaks = false;
    trial_end(&run, RP_OK);
    return 0;
}
