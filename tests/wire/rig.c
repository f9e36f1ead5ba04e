// Definitions for rig.h. The kept transcript is of this game, so it must never change.
#include "wire/rig.h"

#include "archive/archive.h"
#include "content/save_file.h"

#include <stdio.h>
#include <stdlib.h>

static rp_status hail(const Hail *order, rp_world *world, uint32_t player) {
    Logbook *book = rp_get_resource(world, Logbook);
    book->hails[player % 8]++;
    book->letters[player % 8] += (uint32_t)strlen(rp_string_text(world, order->words));
    return RP_OK;
}

RP_DEFINE_RESOURCE(Logbook, .name = "logbook");
RP_DEFINE_COMMAND(Hail, .name = "hail", .run = hail);

static void must(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "the rig failed: %s\n", what);
    abort();
}

static rp_world *create_world(const rp_world_options *options) {
    static rp_game *game;
    if (!game)
        game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world *world = rp_world_create(game, options, NULL);
    must(world, "a world is made");
    return world;
}

static void note(void *context, rp_session *session, const rp_session_event *event) {
    member *self = context;
    (void)session;
    if ((int)event->kind >= EVENT_KINDS)
        return;
    self->events[event->kind]++;
    snprintf(self->texts[event->kind], sizeof *self->texts, "%s", event->text);
}

member *rig_add_member(rig *self, uint32_t index, rp_session_options options, size_t cap_bytes) {
    member *added = &self->members[index];
    added->heap.cap_bytes = cap_bytes;
    added->world = create_world(&(rp_world_options){.allocator = meter_allocator(&added->heap)});
    if (!index)
        harbour_fill(added->world);
    options.transport = network_transport(&self->network, index);
    options.listen = note;
    options.context = added;
    options.timeout_milliseconds = TIMEOUT_MILLISECONDS;
    added->session = (index ? rp_session_join : rp_session_host)(added->world, &options);
    must(added->session, rp_world_error(added->world));
    return added;
}

puppet *rig_add_puppet(rig *self, uint32_t index) {
    puppet *added = &self->puppets[index];
    uint16_t token =
        index ? (uint16_t)(added->link.token + 1) : self->members[1].session->peers[0]->link.token;
    rp_link_release(&added->link);
    *added = (puppet){.link = {.token = token, .max_message_bytes = 1 << 26}, .other = !index};
    return added;
}

static void read_messages(puppet *self) {
    size_t size_bytes;
    for (const char *bytes; (bytes = rp_link_peek(&self->link, &size_bytes));
         rp_link_take(&self->link)) {
        int kind = *bytes / RP_SEATS;
        self->heard[kind]++;
        if (kind == RP_SAY_GREETING)
            self->nonce = rp_get_bits(bytes + 1, sizeof self->nonce);
        // That one answers hashes, which a guest sends when it likes.
        if (self->transcript && kind != RP_SAY_CHECKED) {
            rp_writer out = {NULL, self->transcript, false};
            rp_write_number(&out, size_bytes);
            rp_write_bytes(&out, bytes, size_bytes);
        }
    }
}

static void move_puppet(rig *self, uint32_t index) {
    puppet *moved = &self->puppets[index];
    rp_transport way = network_transport(&self->network, index);
    char bytes[RP_MAX_PACKET_BYTES];
    uint64_t from;
    rp_packet packet;
    for (size_t size_bytes; (size_bytes = way.receive(way.context, &from, bytes, sizeof bytes));) {
        must(rp_packet_read(&packet, bytes, size_bytes), "a session sends sound packets");
        if (moved->deaf)
            packet.data_bytes = 0;
        rp_link_hear(&moved->link, &packet, self->network.now);
    }
    read_messages(moved);
    for (size_t size_bytes; !moved->link.closed &&
                            (size_bytes = rp_link_speak(&moved->link, self->network.now, bytes));)
        way.send(way.context, moved->other, bytes, size_bytes);
}

void rig_run(rig *self, uint32_t steps) {
    while (steps--) {
        self->network.now += STEP_MILLISECONDS;
        for (uint32_t i = 0; i < NETWORK_NODES; i++)
            if (self->puppets[i].link.max_message_bytes)
                move_puppet(self, i);
        for (member *each = self->members; each < self->members + NETWORK_NODES; each++)
            if (each->session)
                each->status = rp_session_step(each->session);
    }
}

bool rig_release(rig *self) {
    bool clean = true;
    for (uint32_t i = 0; i < NETWORK_NODES; i++) {
        rp_session_destroy(self->members[i].session);
        rp_world_destroy(self->members[i].world);
        rp_link_release(&self->puppets[i].link);
        clean &= !self->members[i].heap.live_bytes;
    }
    network_release(&self->network);
    rp_buffer_release(NULL, &self->draft);
    memset(self, 0, sizeof *self);
    return clean;
}

rp_writer rig_draft(rig *self, rp_session_message kind, uint32_t player) {
    rp_writer out = {NULL, &self->draft, false};
    self->draft.size = 0;
    rp_write_number(&out, (uint64_t)kind * RP_SEATS + player);
    return out;
}

void rig_say(rig *self, puppet *speaker) {
    rp_link_post(&speaker->link, self->draft.bytes, self->draft.size);
}

void rig_say_numbers(rig *self, puppet *speaker, rp_session_message kind, uint32_t player,
                     const uint64_t *numbers, size_t count) {
    rp_writer out = rig_draft(self, kind, player);
    for (size_t i = 0; i < count; i++)
        rp_write_number(&out, numbers[i]);
    rig_say(self, speaker);
}

void puppet_pour(puppet *speaker, const void *bytes, size_t size_bytes) {
    must(rp_buffer_append(NULL, &speaker->link.out, bytes, size_bytes), "memory");
}

static void await(rig *self, const uint32_t *count, const uint32_t *or_count) {
    for (int step = 0; !*count && !*or_count; step++) {
        must(step < 10 * TIMEOUT_STEPS, "a peer answers");
        rig_run(self, 1);
    }
}

puppet *rig_introduce(rig *self, uint32_t index, bool spectates) {
    puppet *guest = rig_add_puppet(self, index);
    await(self, &guest->heard[RP_SAY_GREETING], &guest->heard[RP_SAY_GREETING]);
    rp_writer out = rig_draft(self, RP_SAY_HELLO, 0);
    rp_write_word(&out, guest->nonce);
    rp_write_number(&out, RP_PROTOCOL_VERSION);
    rp_write_number(&out, spectates);
    rp_write_identity(&out, &self->members[0].session->identity);
    rig_say(self, guest);
    await(self, &guest->heard[RP_SAY_WELCOME], &guest->heard[RP_SAY_DISMISSAL]);
    return guest;
}

void rig_send_hash(rig *self, uint32_t index, uint32_t flip) {
    const rp_session *host = self->members[0].session;
    for (uint32_t i = 0; i < host->peer_count; i++) {
        if (host->peers[i]->address != index)
            continue;
        rp_writer out = rig_draft(self, RP_SAY_HASHES, 0);
        rp_put_bits(rp_write_room(&out, 4),
                    host->hashes[host->peers[i]->hashed % RP_HASH_TICKS] ^ flip, 4);
        rig_say(self, &self->puppets[index]);
    }
}

puppet *rig_seat(rig *self, uint32_t index, bool spectates) {
    puppet *guest = rig_introduce(self, index, spectates);
    rig_send_hash(self, index, 0);
    await(self, &guest->heard[RP_SAY_CHECKED], &guest->heard[RP_SAY_CHECKED]);
    return guest;
}

puppet *rig_welcome(rig *self, const rp_buffer *save) {
    puppet *host = rig_add_puppet(self, 0);
    rp_writer out = rig_draft(self, RP_SAY_GREETING, 0);
    rp_write_word(&out, 1);
    rig_say(self, host);
    if (save) {
        out = rig_draft(self, RP_SAY_WELCOME, 0);
        for (const uint64_t *at = (uint64_t[]){2, 0, RP_MAX_ACTORS, 0, 0}, *end = at + 5; at < end;)
            rp_write_number(&out, *at++);
        rp_write_bytes(&out, save->bytes, save->size);
        rig_say(self, host);
    }
    rig_run(self, 2);
    return host;
}

void save_harbour(rp_buffer *save) {
    rp_buffer archive = {0};
    rp_world *world = create_world(NULL);
    harbour_fill(world);
    must(!rp_archive_write(world, &archive) &&
             rp_save_wrap(NULL, archive.bytes, archive.size, save),
         "a world is saved");
    rp_buffer_release(NULL, &archive);
    rp_world_destroy(world);
}

void write_hail(rp_writer *out, const rp_world *world, const char *named, const char *text) {
    rp_write_number(out, rp_game_component_info(world->game, RP_COMPONENT_OF(Hail))->id);
    rp_write_word(out, sizeof(rp_string));
    rp_write_word(out, rp_text_hash(named, strlen(named)));
    rp_write_number(out, 1);
    rp_write_text(out, text);
}
