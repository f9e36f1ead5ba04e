// An inspector's insides, for the files that answer its requests and write its notices.
#ifndef REPRISE_EDITOR_STATE_H
#define REPRISE_EDITOR_STATE_H

#include "editor/inspector.h"
#include "editor/server.h"
#include "lab/timeline.h"
#include "world/attendant.h"
#include "world/world.h"

enum { RP_MAX_EXTENSIONS = 8, RP_LOG_LINES = 500 };
enum { RP_NOTICE_NANOSECONDS = 100000000 };

extern const rp_allocator rp_inspector_heap;

// One kind of notice, to one client.
typedef struct rp_channel {
    uint64_t due;    // The next may not go before this.
    uint64_t digest; // Of the last one's text.
} rp_channel;

// The rows of the tree, as a client last asked for them.
typedef struct rp_tree_rows {
    rp_buffer rows;
    uint64_t revision, question;
    uint64_t nanoseconds; // That they took to list.
} rp_tree_rows;

typedef enum rp_watch_kind {
    RP_WATCH_NOTHING,
    RP_WATCH_ACTOR,
    RP_WATCH_RESOURCE,
    RP_WATCH_SWARM
} rp_watch_kind;

typedef struct rp_selection {
    rp_watch_kind kind;
    rp_buffer name; // Or the id.
    uint32_t offset, limit;
    rp_actor actor;
    uint64_t version; // Of the resource or the swarm.
    bool stale;
} rp_selection;

struct rp_client {
    rp_inspector *inspector;
    rp_websocket *link; // Null while no page has this place.
    void *states[RP_MAX_EXTENSIONS];
    rp_channel session, clock, tree, selected, log;
    rp_tree_rows outline;
    uint64_t told_tree; // The revision that it has heard of.
    rp_selection selection;
    uint64_t next_line;
    bool wants_timings;
};

typedef struct rp_log_line {
    rp_log_level level;
    uint64_t tick;
    rp_buffer text;
} rp_log_line;

typedef struct rp_stopwatch {
    bool running;
    rp_profiler *profiler; // The host's own, with its context.
    void *context;
    rp_buffer spans;
    size_t next_span;
    uint64_t ticks, due;
} rp_stopwatch;

struct rp_inspector {
    rp_server server;
    char address[96], name[256];
    rp_drive drive; // Its world is the inspector's.
    rp_request_set sets[2 * RP_MAX_EXTENSIONS + 3];
    const rp_inspector_extension *extensions[RP_MAX_EXTENSIONS + 1]; // Ends with null.
    rp_client clients[RP_MAX_CLIENTS], *asking;
    uint32_t client_count, next_turn;
    rp_buffer message;
    rp_json_writer notice;
    uint64_t next_look;
    bool pumping;

    rp_inspector_mode mode;
    uint64_t generation, revision, tree_revision;
    rp_attendant attendant; // It holds steps only for rp_inspector_attach.
    uint64_t columns_version, tree_version;
    bool paused;
    uint32_t owed_ticks;
    uint64_t pause_end; // It counts only while no page is open.

    bool keeps_history;
    size_t history_budget;
    rp_timeline *timeline;
    bool seeking;

    bool allows_tweaks;
    rp_buffer tweaks;
    bool has_waiting_tweaks;
    bool has_gone_back; // And has not ticked since.

    rp_log_line lines[RP_LOG_LINES];
    uint64_t line_count;
    rp_stopwatch stopwatch;
};

static inline rp_inspector *rp_request_inspector(const rp_request *request) {
    return (rp_inspector *)(void *)((char *)request->drive - offsetof(rp_inspector, drive));
}

#define RP_EACH_EXTENSION(name, inspector, hook)                                                   \
    for (const rp_inspector_extension *const *(name) = (inspector)->extensions; *(name); (name)++) \
        if ((*(name))->hook)

#define RP_EACH_CLIENT(name, inspector)                                                            \
    for (rp_client * (name) = (inspector)->clients;                                                \
         (name) < (inspector)->clients + RP_MAX_CLIENTS; (name)++)                                 \
        if ((name)->link)

extern const rp_request_type rp_tree_request, rp_watch_request, rp_timings_request,
    rp_pause_request, rp_single_step_request, rp_history_request, rp_seek_request,
    rp_retold_why_request, rp_tweaks_request, rp_tweak_request, rp_tweaked_request;

// subject.c

// Takes in the ticks that have run, and what has been written since the last call.
void rp_inspector_catch_up(rp_inspector *self);

// notices.c

void rp_notices_send(rp_inspector *self, uint64_t now);
void rp_client_greet(rp_client *client);

// Ends the notice that has been begun, and returns a hash of it.
uint64_t rp_notice_finish(rp_inspector *inspector);

// tree.c

void rp_write_actor_labels(rp_inspector *inspector, rp_json_writer *json, rp_actor actor);

// selection.c

void rp_selection_write(rp_client *client, rp_json_writer *json);

// The resource or swarm that is watched, if the game has it.
const rp_component *rp_selection_type(const rp_client *client);

// timings.c

// Runs the stopwatch if `allowed` and a client wants it, and otherwise stops it.
void rp_timings_arrange(rp_inspector *inspector, bool allowed);
void rp_timings_send(rp_inspector *inspector, uint64_t now);

// playback.c

// Makes or destroys the timeline, as the world, the mode and the switch call for.
rp_status rp_history_arrange(rp_inspector *self);

// Refuses the request unless it is.
bool rp_request_is_playing(rp_request *request);

// tweaks.c

// Writes the member `pending`. A resource has the null actor.
void rp_tweaks_write_pending(const rp_world *world, rp_json_writer *json, rp_actor actor,
                             const rp_component *component);

// A restore forgets the tweaks that wait, and the next tick those that the world went back from.
void rp_tweaks_note_restore(rp_inspector *self);
void rp_tweaks_note_tick(rp_inspector *self);
void rp_tweaks_drop_all(rp_inspector *self);

#endif
