// The server of the editor's page, which outlives the worlds that it shows. All of this is for the
// thread that steps the world, between ticks, and none of it waits for a browser.
// docs/editor-protocol.md has the protocol.
#ifndef REPRISE_EDITOR_INSPECTOR_H
#define REPRISE_EDITOR_INSPECTOR_H

#include "lab/drive/drive.h"

#include <reprise/inspector.h>

typedef struct rp_inspector rp_inspector;

// One open page. It lasts until the extensions' `leave`.
typedef struct rp_client rp_client;

typedef enum rp_inspector_mode { RP_INSPECTOR_PLAY, RP_INSPECTOR_EDIT } rp_inspector_mode;

// What the host tells in the notice `session`. Null texts are allowed.
typedef struct rp_inspector_session {
    const char *scene, *recording;
    const char *fault; // Comes filled in if the world has stopped.
    bool can_edit, can_viewport, can_rebuild;
    const char *build_state, *build_log; // A null state is "ok".
} rp_inspector_session;

// More that the inspector can do. Any member may be zero.
typedef struct rp_inspector_extension {
    void *context;
    // Each list ends with null, and is searched before the inspector's own. A request may set or
    // clear the inspector's world. The first kind is refused while there is none; the second then
    // has a null `world`.
    const rp_request_type *const *requests, *const *worldless_requests;
    size_t client_bytes; // Kept for each page, and zero at first.
    void (*leave)(void *context, rp_client *client);
    // `session` is written afresh ten times a second, and sent if it differs.
    void (*describe)(void *context, rp_inspector_session *session);
    void (*write_document)(void *context, rp_json_writer *json); // The members of `document`.
    // These add members to a row of the tree or a watched actor, and to a watched component or,
    // with a null actor, resource.
    void (*decorate_actor)(void *context, rp_json_writer *json, rp_actor actor);
    void (*decorate_component)(void *context, rp_json_writer *json, rp_actor actor,
                               const rp_component *component);
    // The old world, if any, still lives. `world` may be null.
    void (*switch_world)(void *context, rp_world *world);
    void (*sought)(void *context); // The world has been put at another tick.
    // For each page, at the end of each rp_inspector_pump.
    void (*update)(void *context, rp_client *client);
} rp_inspector_extension;

// Starts to listen, with no world. Null on failure, with the reason in `error`.
rp_inspector *rp_inspector_create(const rp_inspector_options *options, char *error,
                                  size_t error_bytes);

// Call it, or clear the world, before the world is destroyed. Null is ignored.
void rp_inspector_destroy(rp_inspector *self);

const char *rp_inspector_address(const rp_inspector *self);

// Adds one of at most eight, before the first pump. It must outlive the inspector, and stay put.
void rp_inspector_extend(rp_inspector *self, const rp_inspector_extension *extension);

// Lets go of the old world, which must still live, and shows this one, or none. Pages go on
// watching the same ids and names. A change of mode ends a pause, and forgets the tweaks.
void rp_inspector_set_world(rp_inspector *self, rp_world *world, rp_inspector_mode mode);
rp_world *rp_inspector_world(const rp_inspector *self);
rp_inspector_mode rp_inspector_get_mode(const rp_inspector *self);

// Whether worlds in play mode keep a history. It is off at first, and a page can change it.
void rp_inspector_keep_history(rp_inspector *self, bool on);

// Answers the requests that have come, having waited up to `wait_milliseconds` for one, and sends
// the notices that are due. With nothing to do, it costs about as much as reading the clock.
void rp_inspector_pump(rp_inspector *self, uint32_t wait_milliseconds);

// For a host that pumps: whether to run a tick now that one is due. It is false while a page has
// paused, but for once after each `step`.
bool rp_inspector_take_tick(rp_inspector *self);
bool rp_inspector_is_paused(const rp_inspector *self);

// Has the tree and the selections sent again: for a change that only the decorations show.
void rp_inspector_refresh(rp_inspector *self);

// Rises whenever the world may look different: with a tick, a seek, a refresh or another world.
uint64_t rp_inspector_revision(const rp_inspector *self);

// Adds a line to the pages' log. The world's own lines get there by themselves.
void rp_inspector_log(rp_inspector *self, rp_log_level level, const char *text);

// Within a request of an extension: its context, and the page that has asked.
void *rp_request_context(const rp_request *request);
rp_client *rp_request_client(const rp_request *request);

void *rp_client_state(rp_client *client, const rp_inspector_extension *extension);

// The null actor if the page watches none that lives.
rp_actor rp_client_watched(const rp_client *client);

// Begins a notice. Write its further members, and then send it.
rp_json_writer *rp_client_begin_notice(rp_client *client, const char *name);
void rp_client_send_notice(rp_client *client);

// Queues a copy. A page that falls too far behind is dropped.
void rp_client_send_binary(rp_client *client, const void *bytes, size_t size_bytes);

#endif
