// A session's links: packets to and from the transport, and messages to and from the links.
#include "net/session.h"

#include "base/message.h"

#include <stdio.h>

// The first keeps a flood from holding up a step, and the second a large world from causing one.
enum { MAX_PACKETS_HEARD = 4096, MAX_PACKETS_SPOKEN = 32, FAREWELLS = 3 };

rp_peer *rp_peer_add(rp_session *session, uint64_t address, uint16_t token) {
    rp_peer *peer = rp_allocate(rp_session_memory(session), sizeof *peer);
    if (!peer)
        return NULL;
    peer->address = address;
    peer->since = peer->link.heard_at = session->now;
    peer->player = RP_SPECTATOR;
    peer->link.memory = rp_session_memory(session);
    peer->link.token = token;
    peer->link.max_message_bytes =
        RP_MAX_MESSAGE_BYTES +
        (session->info.is_host ? 0 : (size_t)session->options.max_state_bytes);
    return session->peers[session->peer_count++] = peer;
}

static void send_packet(rp_session *session, const rp_peer *peer, const char *bytes,
                        size_t size_bytes) {
    const rp_transport *transport = &session->options.transport;
    transport->send(transport->context, peer->address, bytes, size_bytes);
    session->info.sent_bytes += size_bytes;
    session->info.sent_packets++;
}

// It goes in the farewell, which needs no memory. The ends that all peers reach alike are no
// failure.
static rp_status cause_of_parting(const rp_session *session, const rp_peer *peer) {
    rp_status status = peer->link.failed ? RP_OUT_OF_MEMORY : session->outcome.status;
    if (status && status != RP_FAULT && status != RP_DIVERGED && status != RP_DISCONNECTED)
        return status;
    return peer->dropped ? RP_DISCONNECTED : RP_OK;
}

void rp_peer_remove(rp_session *session, uint32_t index) {
    const rp_transport *transport = &session->options.transport;
    rp_peer *peer = session->peers[index];
    char bytes[RP_MAX_PACKET_BYTES];
    size_t size_bytes = rp_link_farewell(&peer->link, cause_of_parting(session, peer), bytes);
    for (int i = 0; i < FAREWELLS && !peer->link.closed; i++)
        send_packet(session, peer, bytes, size_bytes);
    if (transport->forget)
        transport->forget(transport->context, peer->address);
    rp_link_release(&peer->link);
    rp_buffer_release(rp_session_memory(session), &peer->save);
    rp_release(rp_session_memory(session), peer, sizeof *peer);
    session->peers[index] = session->peers[--session->peer_count];
}

// A stranger that there is no room for goes on asking, and is heard when there is.
static rp_peer *find_sender(rp_session *session, uint64_t address, const rp_packet *packet) {
    uint32_t strangers = 0;
    for (uint32_t i = 0; i < session->peer_count; i++) {
        if (session->peers[i]->address == address)
            return session->peers[i];
        strangers += !rp_is_admitted(session->peers[i]);
    }
    if (!session->info.is_host || session->halted || packet->closes || packet->received ||
        strangers >= RP_MAX_STRANGERS || session->peer_count == RP_MAX_PEERS)
        return NULL;
    rp_peer *peer = rp_peer_add(session, address, packet->token);
    if (peer)
        rp_host_greet(session, peer);
    return peer;
}

void rp_receive_packets(rp_session *session) {
    const rp_transport *transport = &session->options.transport;
    char bytes[RP_MAX_PACKET_BYTES];
    for (int i = 0; i < MAX_PACKETS_HEARD; i++) {
        uint64_t address = 0;
        size_t size_bytes = transport->receive(transport->context, &address, bytes, sizeof bytes);
        if (!size_bytes)
            break;
        session->info.received_bytes += size_bytes;
        rp_packet packet;
        bool sound = rp_packet_read(&packet, bytes, size_bytes);
        rp_peer *peer = sound ? find_sender(session, address, &packet) : NULL;
        session->info.dropped_packets +=
            !sound || (peer && !rp_link_hear(&peer->link, &packet, session->now));
    }
}

void rp_send_packets(rp_session *session) {
    char bytes[RP_MAX_PACKET_BYTES];
    for (uint32_t i = 0; i < session->peer_count; i++) {
        rp_peer *peer = session->peers[i];
        for (int spoken = 0; spoken < MAX_PACKETS_SPOKEN && !peer->link.closed; spoken++) {
            size_t size_bytes = rp_link_speak(&peer->link, session->now, bytes);
            if (!size_bytes)
                break;
            send_packet(session, peer, bytes, size_bytes);
        }
    }
}

rp_writer rp_message_begin(rp_session *session, rp_session_message kind, uint32_t player) {
    rp_writer out = {rp_session_memory(session), &session->message, false};
    session->message.size = 0;
    rp_write_number(&out, (uint64_t)kind * RP_SEATS + player);
    return out;
}

void rp_peer_post(rp_peer *peer, const rp_writer *message) {
    peer->link.failed |= message->failed;
    if (!peer->link.failed)
        rp_link_post(&peer->link, message->buffer->bytes, message->buffer->size);
}

void rp_disarm_text(char *text) {
    for (uint8_t *at = (uint8_t *)text; *at; at++) {
        if (*at == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7F)
            *at = '?';
    }
}

// The readers are those of files, and speak of one. They may quote what they read.
static void reword(rp_error *flaw) {
    static const char damage[] = "the file is damaged: ";
    if (!strncmp(flaw->message, damage, sizeof damage - 1))
        memmove(flaw->message, flaw->message + sizeof damage - 1,
                strlen(flaw->message) - (sizeof damage - 1) + 1);
    rp_disarm_text(flaw->message);
}

bool rp_read_messages(rp_session *session, rp_peer *peer, rp_message_handler *handler,
                      rp_error *flaw) {
    size_t size_bytes;
    flaw->status = RP_OK;
    for (const char *bytes; (bytes = rp_link_peek(&peer->link, &size_bytes));) {
        rp_reader in = {bytes, bytes + size_bytes, flaw};
        uint32_t head = (uint32_t)rp_read_number(&in, INT8_MAX);
        bool taken =
            rp_reader_ok(&in) &&
            handler(session, peer, (rp_session_message)(head / RP_SEATS), head % RP_SEATS, &in);
        if (flaw->status)
            reword(flaw);
        if (flaw->status || !taken)
            return !flaw->status;
        rp_link_take(&peer->link);
    }
    if (peer->link.oversized)
        rp_error_set(flaw, RP_OVER_LIMIT, "a message is longer than the limit of %zu bytes",
                     peer->link.max_message_bytes);
    return !flaw->status;
}

void rp_read_label(rp_reader *in, char *text, size_t capacity) {
    snprintf(text, capacity, "%s", rp_read_text(in));
    rp_disarm_text(text);
}

float rp_latency_ticks(const rp_session *session, const rp_peer *peer) {
    double ticks_a_second =
        (double)RP_TIME_PER_SECOND / (double)session->world->state.fixed_duration;
    float ticks = (float)((double)peer->link.round_trip * ticks_a_second / 2000);
    return ticks < RP_MAX_PREDICTION_TICKS ? ticks : RP_MAX_PREDICTION_TICKS;
}

rp_player_name rp_name_player(uint32_t player) {
    rp_player_name name = {"a spectator"};
    if (player != RP_SPECTATOR)
        snprintf(name.text, sizeof name.text, "player %u", (unsigned)player);
    return name;
}
