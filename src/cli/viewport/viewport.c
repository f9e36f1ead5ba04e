// When pictures are made. The host's thread only composes them, one at a time, and each is followed
// by a pause, so that drawing leaves the processors to the game at least half of the time.
#include "cli/viewport/state.h"

#include "base/os.h"
#include "cli/console.h"
#include "cli/plugin.h"
#include "content/json/number.h"

#include <reprise/tick.h>
#include <reprise/transform.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In nanoseconds. What takes longer than a frame to draw well is sketched until it has come to
// rest.
enum { FRAME = 33000000, REST = 300000000, SECOND = 1000000000 };

enum { BUSY_WAIT_MILLISECONDS = 4 };

static const rp_allocator heap;

static rp_world *world_of(const rp_viewport *self) {
    return self->substitute ? self->substitute : rp_inspector_world(self->inspector);
}

rp_sight rp_viewport_sight(rp_viewport *self, rp_pane *pane) {
    if (!pane->through)
        pane->viewpoint = rp_orbit_viewpoint(&pane->orbit);
    bool editing = rp_inspector_get_mode(self->inspector) == RP_INSPECTOR_EDIT;
    return (rp_sight){.world = world_of(self),
                      .width = pane->width,
                      .height = pane->height,
                      .viewpoint = pane->through ? NULL : &pane->viewpoint,
                      .wait = true,
                      .backdrop = true,
                      .marks = editing && !pane->through,
                      .zone = self->zone};
}

static void say(void *context, rp_log_level level, const char *message) {
    rp_viewport *self = context;
    rp_console_say("%s", message);
    rp_inspector_log(self->inspector, level, message);
}

static void complain(rp_viewport *self, const rp_error *error) {
    if (strcmp(self->complaint, error->message) != 0)
        say(self, RP_LOG_ERROR, error->message);
    memcpy(self->complaint, error->message, sizeof self->complaint);
}

static void send_picture(rp_viewport *self, rp_client *client, rp_pane *pane) {
    rp_world *world = rp_inspector_world(self->inspector);
    rp_json_writer *json = rp_client_begin_notice(client, "picture");
    rp_vec2 point;
    pane->marked = rp_client_watched(client);
    if (world && !rp_actor_is_null(pane->marked) &&
        rp_viewpoint_project(&pane->viewpoint, rp_pane_aspect(pane),
                             rp_global_position(world, pane->marked), &point)) {
        rp_json_add_open(json, "marker", '{');
        rp_json_add_literal(json, "x", rp_format_float(point.x).text);
        rp_json_add_literal(json, "y", rp_format_float(point.y).text);
        rp_json_close(json, '}');
    } else {
        rp_json_add_literal(json, "marker", "null");
    }
    rp_client_send_notice(client);
    rp_client_send_binary(client, pane->image.bytes, pane->image.size);
    pane->unseen = true;
}

static void take_picture(rp_viewport *self, uint64_t now) {
    rp_easel *easel = &self->easel;
    rp_pane *pane = self->sitter ? rp_client_state(self->sitter, &self->extension) : NULL;
    rp_world *world = world_of(self);
    bool ticking = world && rp_world_tick(world)->number != self->tick;
    uint64_t cost = now - self->began_at, pause = ticking ? cost : cost / 4;
    pause = pause < SECOND ? pause : SECOND;
    self->free_at = self->began_at + (cost + pause > FRAME ? cost + pause : FRAME);
    self->drawing = false;
    if (easel->error.status)
        complain(self, &easel->error);
    if (easel->error.status || !pane || !pane->on)
        return;
    if (!pane->rough)
        self->finest_cost = easel->nanoseconds;
    rp_buffer spare = pane->image;
    pane->image = easel->image;
    easel->image = spare;
    pane->drawn_at = now;
    send_picture(self, self->sitter, pane);
}

static void begin_picture(rp_viewport *self, rp_client *client, rp_pane *pane, uint64_t now) {
    const rp_player_table *functions = self->easel.functions;
    rp_player *player = self->easel.player;
    rp_sight sight = rp_viewport_sight(self, pane);
    uint64_t tick = rp_world_tick(sight.world)->number;
    if (self->replaced || tick < self->tick)
        functions->reset(player);
    else if (tick > self->tick)
        functions->advance(player, &sight, fminf((float)(now - self->began_at) / 1e9f, 0.25f));
    self->replaced = false;
    self->tick = tick;
    self->began_at = now;
    if (pane->through)
        pane->viewpoint = functions->viewpoint(player, &sight);
    rp_error error;
    if (functions->compose(player, &sight, &error)) {
        complain(self, &error);
        return;
    }
    self->sitter = client;
    self->drawing = true;
    rp_easel_begin(&self->easel, pane->rough);
}

static void update(void *context, rp_client *client) {
    rp_viewport *self = context;
    rp_pane *pane = rp_client_state(client, &self->extension);
    if (self->drawing && !rp_easel_is_drawing(&self->easel))
        take_picture(self, rp_os_clock_nanoseconds());
    if (self->next == client)
        self->next = NULL;
    if (!pane->on || pane->unseen || !world_of(self) || (self->drawing && self->sitter == client))
        return;
    uint64_t revision = rp_inspector_revision(self->inspector) + self->touches;
    uint64_t now = rp_os_clock_nanoseconds();
    bool changed = pane->moved || pane->revision != revision;
    if (!changed && pane->image.size && !rp_actor_equal(pane->marked, rp_client_watched(client))) {
        send_picture(self, client, pane);
    } else if (!changed && !(pane->rough && now - pane->drawn_at > REST)) {
        return;
    } else if (self->drawing || self->next || now < self->free_at) {
        self->next = self->next ? self->next : client;
    } else {
        pane->rough = changed && (!self->finest_cost || self->finest_cost > FRAME);
        pane->moved = false;
        pane->revision = revision;
        begin_picture(self, client, pane, now);
    }
}

static void leave(void *context, rp_client *client) {
    rp_viewport *self = context;
    rp_pane *pane = rp_client_state(client, &self->extension);
    rp_buffer_release(&heap, &pane->image);
    self->sitter = self->sitter == client ? NULL : self->sitter;
    self->next = self->next == client ? NULL : self->next;
}

static void describe(void *context, rp_inspector_session *session) {
    session->can_viewport = ((rp_viewport *)context)->usable;
}

static void switch_world(void *context, rp_world *world) {
    (void)world;
    rp_viewport_substitute(context, NULL, RP_NULL_ACTOR);
}

rp_viewport *rp_viewport_open(rp_inspector *inspector) {
    rp_viewport *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->inspector = inspector;
    self->easel.logger = (rp_logger){say, self};
    self->usable = rp_plugin_exists();
    self->extension = (rp_inspector_extension){.context = self,
                                               .requests = rp_viewport_requests,
                                               .client_bytes = sizeof(rp_pane),
                                               .leave = leave,
                                               .describe = describe,
                                               .switch_world = switch_world,
                                               .update = update};
    rp_inspector_extend(inspector, &self->extension);
    return self;
}

void rp_viewport_close(rp_viewport *self) {
    if (self)
        rp_easel_close(&self->easel);
    free(self);
}

void rp_viewport_substitute(rp_viewport *self, rp_world *world, rp_actor actor) {
    self->substitute = world;
    self->zone = actor;
    self->replaced = true;
    self->touches++;
}

void rp_viewport_touch(rp_viewport *self) {
    self->touches++;
}

uint32_t rp_viewport_limit_wait(const rp_viewport *self, uint32_t milliseconds) {
    bool busy = (self->drawing && self->sitter) || self->next;
    return busy && milliseconds > BUSY_WAIT_MILLISECONDS ? BUSY_WAIT_MILLISECONDS : milliseconds;
}
