#include "net/party.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MILLISECONDS = 120000, SLICE_MILLISECONDS = 8 };

static uint64_t mix(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static void give(void *context, rp_world *world, uint32_t player, uint64_t tick) {
    member *self = context;
    if (self->play)
        self->play(self, world, player, tick);
}

static void note(member *self, const rp_session_event *event) {
    notice noted = {event->kind, event->player, event->tick, event->sequence, event->status, ""};
    (void)snprintf(noted.text, sizeof noted.text, "%s",
                   event->result ? event->result->reason : event->text);
    REQUIRE(rp_buffer_append(NULL, &self->notices, &noted, sizeof noted), "no memory");
    if (report_is_verbose())
        printf("%6" PRIu64 " ms, member %u, event %d, tick %" PRIu64 ": %s\n",
               self->party->network.now, (unsigned)self->index, (int)event->kind, event->tick,
               noted.text);
}

static void listen(void *context, rp_session *session, const rp_session_event *event) {
    member *self = context;
    (void)session;
    REQUIRE(!self->ended, "an event came after the end");
    if (event->kind == RP_SESSION_ENTERED) {
        self->entered = true;
        self->player = event->player;
        self->first_tick = self->confirmed_tick = event->tick;
    }
    REQUIRE(self->entered || event->kind == RP_SESSION_ENDED, "an event came before the entry");
    self->ended = event->kind == RP_SESSION_ENDED;
    if (event->kind == RP_SESSION_CONFIRMED) {
        REQUIRE(event->tick == ++self->confirmed_tick, "tick %" PRIu64 " is confirmed out of turn",
                event->tick);
        self->ticks[event->tick % PARTY_TICKS].hash = event->hash;
        self->ticks[event->tick % PARTY_TICKS].log = self->log;
        self->log = 0;
    } else {
        note(self, event);
    }
    if (self->hear)
        self->hear(self, event);
}

static void receive_cue(void *context, rp_world *world, const rp_cue *cue) {
    member *self = context;
    uint64_t identity = mix(mix(mix(1, cue->tick), cue->key), cue->occurrence);
    uint64_t *standing = (void *)self->standing_cues.bytes;
    size_t count = self->standing_cues.size / sizeof *standing, at = count;
    (void)world;
    while (at && standing[at - 1] != identity)
        at--;
    REQUIRE(cue->cancelled == (at != 0), "member %u: a cue of tick %" PRIu64 " %s",
            (unsigned)self->index, cue->tick, at ? "came twice" : "was cancelled, and never came");
    REQUIRE(!self->session || cue->tick > self->confirmed_tick, "a confirmed tick's cues changed");
    self->ticks[cue->tick % PARTY_TICKS].cues ^= identity;
    self->late_cues += cue->late;
    self->cancelled_cues += cue->cancelled;
    if (at) {
        standing[at - 1] = standing[count - 1];
        self->standing_cues.size -= sizeof identity;
    } else {
        REQUIRE(rp_buffer_append(NULL, &self->standing_cues, &identity, sizeof identity),
                "no memory");
    }
}

static void write_line(void *context, rp_log_level level, const char *line) {
    member *self = context;
    self->log_lines++;
    self->log = mix(self->log, level);
    (void)snprintf(self->last_line, sizeof self->last_line, "%s", line);
    for (; *line; line++)
        self->log = mix(self->log, (uint64_t)*line);
}

party *party_create(uint64_t seed, weather sky) {
    party *self = calloc(1, sizeof *self);
    REQUIRE(self && (self->game = game_create()), "the game was refused");
    self->network.random = seed;
    self->network.weather = sky;
    for (uint32_t i = 0; i < NETWORK_NODES; i++) {
        member *each = &self->members[i];
        each->party = self;
        each->index = i;
        each->game = self->game;
        each->player = RP_SPECTATOR;
        each->step_microseconds = TICK_MICROSECONDS;
        each->options = (rp_session_options){.transport = network_transport(&self->network, i),
                                             .give = give,
                                             .listen = listen,
                                             .context = each,
                                             .max_players = PLAYERS,
                                             .max_spectators = 4};
        each->world_options = (rp_world_options){.seed = seed + i,
                                                 .allocator = meter_allocator(&each->heap),
                                                 .logger = {write_line, each},
                                                 .user_data = &each->glitch_tick};
    }
    return self;
}

void party_destroy(party *self) {
    for (member *each = self->members; each < self->members + NETWORK_NODES; each++) {
        party_leave(each);
        rp_pacer_destroy(each->pacer);
        rp_world_destroy(each->world);
        rp_buffer_release(NULL, &each->notices);
        rp_buffer_release(NULL, &each->standing_cues);
        REQUIRE(!each->heap.live_bytes, "member %u has leaked %zu bytes", (unsigned)each->index,
                each->heap.live_bytes);
    }
    network_release(&self->network);
    rp_game_destroy(self->game);
    free(self);
}

rp_world *party_world(party *self, uint32_t index) {
    member *who = &self->members[index];
    if (who->world)
        return who->world;
    rp_error error;
    rp_world *world = who->world = rp_world_create(who->game, &who->world_options, &error);
    REQUIRE(world, "%s", error.message);
    REQUIRE((index || !game_set_up(world)) &&
                !rp_world_listen(world, &(rp_cue_listener){.receive = receive_cue, .context = who}),
            "%s", rp_world_error(world));
    return world;
}

member *party_enter(party *self, uint32_t index) {
    member *who = &self->members[index];
    rp_world *world = party_world(self, index);
    who->session = (index ? rp_session_join : rp_session_host)(world, &who->options);
    REQUIRE(who->session || who->heap.refused, "%s", rp_world_error(world));
    who->due_microseconds = self->microseconds + network_random(&self->network, TICK_MICROSECONDS);
    return who;
}

void party_gather(party *self, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        self->members[0].options.min_players += !self->members[i].options.spectate;
    for (uint32_t i = 0; i < count; i++)
        party_enter(self, i);
}

void party_leave(member *self) {
    rp_session_destroy(self->session);
    self->session = NULL;
}

static bool is_busy(const member *self) {
    return self->session && !self->ended;
}

static member *next_due(party *self, uint64_t before) {
    member *next = NULL;
    for (member *each = self->members; each < self->members + NETWORK_NODES; each++) {
        if (is_busy(each) && each->due_microseconds < before) {
            next = each;
            before = each->due_microseconds;
        }
    }
    return next;
}

void party_run(party *self, uint32_t milliseconds) {
    self->microseconds += milliseconds * UINT64_C(1000);
    for (member *next; (next = next_due(self, self->microseconds));) {
        self->network.now = next->due_microseconds / 1000;
        next->due_microseconds += next->step_microseconds;
        if (!next->frozen)
            next->status = next->pacer
                               ? rp_pacer_advance(next->pacer, next->step_microseconds / 1e6, NULL)
                               : rp_session_step(next->session);
    }
    self->network.now = self->microseconds / 1000;
}

void party_run_to(party *self, const member *who, uint64_t confirmed_tick) {
    for (int waited = 0; who->confirmed_tick < confirmed_tick; waited += SLICE_MILLISECONDS) {
        REQUIRE(waited < PATIENCE_MILLISECONDS && is_busy(who),
                "member %u got only to tick %" PRIu64 ": %s", (unsigned)who->index,
                who->confirmed_tick, rp_world_error(who->world));
        party_run(self, SLICE_MILLISECONDS);
    }
}

void party_run_to_end(party *self) {
    const member *busy;
    for (int waited = 0; (busy = next_due(self, UINT64_MAX)); waited += SLICE_MILLISECONDS) {
        REQUIRE(waited < PATIENCE_MILLISECONDS, "member %u never ends, and is at tick %" PRIu64,
                (unsigned)busy->index, busy->confirmed_tick);
        party_run(self, SLICE_MILLISECONDS);
    }
}

void party_require_agreement(const party *self) {
    const member *host = self->members;
    for (const member *each = host + 1; each < host + NETWORK_NODES; each++)
        for (uint64_t tick = each->first_tick + 1;
             tick <= each->confirmed_tick && tick <= host->confirmed_tick; tick++)
            REQUIRE(!memcmp(&each->ticks[tick % PARTY_TICKS], &host->ticks[tick % PARTY_TICKS],
                            sizeof(outcome)),
                    "member %u differs from the host at tick %" PRIu64, (unsigned)each->index,
                    tick);
}

const notice *notice_of(const member *self, rp_session_event_kind kind, size_t index) {
    const notice *all = (const void *)self->notices.bytes;
    for (size_t i = 0; i < self->notices.size / sizeof *all; i++)
        if (all[i].kind == kind && !index--)
            return &all[i];
    return NULL;
}

size_t count_notices(const member *self, rp_session_event_kind kind) {
    size_t count = 0;
    while (notice_of(self, kind, count))
        count++;
    return count;
}
