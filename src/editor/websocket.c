// The frames of RFC 6455. A message's size is judged by its frames' headers, before its bytes are
// read, and a socket is not read at all while its requests are piling up.
#include "editor/websocket.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

enum { CONTINUATION, TEXT, BINARY, CLOSE = 8, PING, PONG, FINAL = 0x80, MASKED = 0x80 };
enum {
    NORMAL_END = 1000,
    PROTOCOL_ERROR = 1002,
    NOT_TEXT = 1003,
    TOO_LARGE = 1009,
    FAILED = 1011,
    TOO_MANY = 1013
};
enum { READ_BYTES = 16 << 10, MASK_BYTES = 4, LONGEST_SHORT = 125 };

static const rp_allocator heap;

typedef struct carrier {
    rp_websocket *link;
    int socket;
    rp_buffer incoming, message, outgoing;
    size_t sent_bytes;
    bool fragmented;
    int ending; // The code to close with, or zero.
} carrier;

static void lock(rp_websocket *link) {
    pthread_mutex_lock(&link->exchange->lock);
}

static void unlock(rp_websocket *link) {
    pthread_mutex_unlock(&link->exchange->lock);
}

static void unlock_with_news(rp_websocket *link) {
    atomic_store(&link->exchange->has_news, true);
    pthread_cond_signal(&link->exchange->signal);
    unlock(link);
}

static void queue_frame(rp_websocket *link, int opcode, const void *bytes, size_t size_bytes) {
    size_t extra = size_bytes <= LONGEST_SHORT ? 0 : size_bytes <= UINT16_MAX ? 2 : 8;
    uint8_t header[10] = {(uint8_t)(FINAL | opcode),
                          (uint8_t)(extra ? 126 + extra / 8 : size_bytes)};
    for (size_t i = 0; i < extra; i++)
        header[1 + extra - i] = (uint8_t)((uint64_t)size_bytes >> 8 * i);
    lock(link);
    link->dropped = link->dropped || link->backlog_bytes > RP_WEBSOCKET_MAX_BACKLOG_BYTES ||
                    !rp_buffer_append(&heap, &link->outbox, header, 2 + extra) ||
                    !rp_buffer_append(&heap, &link->outbox, bytes, size_bytes);
    link->backlog_bytes += 2 + extra + size_bytes;
    unlock(link);
}

static void deliver(carrier *self) {
    rp_websocket *link = self->link;
    size_t size = self->message.size;
    lock(link);
    if (rp_buffer_reserve(&heap, &link->inbox, sizeof size + size)) {
        rp_buffer_append(&heap, &link->inbox, &size, sizeof size);
        rp_buffer_append(&heap, &link->inbox, self->message.bytes, size);
    } else {
        self->ending = FAILED;
    }
    unlock_with_news(link);
    self->message.size = 0;
}

// The code to close with for a frame that begins so, or zero.
static int judge(const carrier *self, const uint8_t *frame, uint64_t size_bytes) {
    int opcode = frame[0] & ~FINAL;
    if (!(frame[1] & MASKED))
        return PROTOCOL_ERROR;
    if (opcode == CLOSE || opcode == PING || opcode == PONG)
        return size_bytes <= LONGEST_SHORT && frame[0] & FINAL ? 0 : PROTOCOL_ERROR;
    if (size_bytes > RP_WEBSOCKET_MAX_MESSAGE_BYTES - self->message.size)
        return TOO_LARGE;
    if (opcode == BINARY)
        return NOT_TEXT;
    return opcode == (self->fragmented ? CONTINUATION : TEXT) ? 0 : PROTOCOL_ERROR;
}

static void take_payload(carrier *self, uint8_t first, const uint8_t *bytes, size_t size_bytes) {
    int opcode = first & ~FINAL;
    if (opcode == CLOSE)
        self->ending = NORMAL_END;
    if (opcode == PING)
        queue_frame(self->link, PONG, bytes, size_bytes);
    if (opcode >= CLOSE)
        return;
    self->fragmented = !(first & FINAL);
    if (!rp_buffer_append(&heap, &self->message, bytes, size_bytes))
        self->ending = FAILED;
    else if (!self->fragmented)
        deliver(self);
}

// Returns the size of the frame, or zero if it is refused or has not all come.
static size_t take_frame(carrier *self, uint8_t *frame, size_t available) {
    if (available < 2)
        return 0;
    uint64_t size = frame[1] & ~(unsigned)MASKED;
    size_t extra = size <= LONGEST_SHORT ? 0 : size == 126 ? 2 : 8;
    if (available < 2 + extra)
        return 0;
    for (size_t i = 0; i < extra; i++)
        size = (i ? size << 8 : 0) | frame[2 + i];
    self->ending = judge(self, frame, size);
    size_t header = 2 + extra + MASK_BYTES;
    if (self->ending || available < header + size)
        return 0;
    for (size_t i = 0; i < size; i++)
        frame[header + i] ^= frame[header - MASK_BYTES + i % MASK_BYTES];
    take_payload(self, frame[0], frame + header, (size_t)size);
    return header + (size_t)size;
}

static bool may_retry(void) {
    return errno == EAGAIN || errno == EINTR;
}

// This and the next return false once the socket is of no more use.
static bool read_some(carrier *self) {
    rp_buffer *in = &self->incoming;
    if (!rp_buffer_reserve(&heap, in, READ_BYTES))
        return false;
    ssize_t count = recv(self->socket, in->bytes + in->size, READ_BYTES, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && may_retry();
    in->size += (size_t)count;
    size_t used = 0;
    for (size_t size = 1; size && !self->ending; used += size)
        size = take_frame(self, (uint8_t *)in->bytes + used, in->size - used);
    in->size -= used;
    memmove(in->bytes, in->bytes + used, in->size);
    return true;
}

static bool write_some(carrier *self) {
    ssize_t count = send(self->socket, self->outgoing.bytes + self->sent_bytes,
                         self->outgoing.size - self->sent_bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0)
        return may_retry();
    self->sent_bytes += (size_t)count;
    lock(self->link);
    self->link->backlog_bytes -= (size_t)count;
    unlock(self->link);
    return true;
}

static bool take_turn(carrier *self) {
    rp_websocket *link = self->link;
    lock(link);
    if (self->sent_bytes == self->outgoing.size) {
        rp_buffer spent = {self->outgoing.bytes, 0, self->outgoing.capacity};
        self->outgoing = link->outbox;
        self->sent_bytes = 0;
        link->outbox = spent;
    }
    bool dropped = link->dropped, reads = link->inbox.size < RP_WEBSOCKET_MAX_MESSAGE_BYTES;
    unlock(link);
    short events = (short)((reads ? POLLIN : 0) | (self->outgoing.size ? POLLOUT : 0));
    struct pollfd waits[] = {{self->socket, events, 0}, {link->bell, POLLIN, 0}};
    if (dropped || poll(waits, 2, -1) < 0)
        return !dropped && may_retry();
    if (waits[1].revents)
        eventfd_read(link->bell, &(eventfd_t){0});
    return !(waits[0].revents & (POLLERR | POLLHUP | POLLNVAL)) &&
           (!(waits[0].revents & POLLOUT) || write_some(self)) &&
           (!(waits[0].revents & POLLIN) || read_some(self));
}

// Closing a socket that has unread bytes resets it, and the peer may then miss the reason.
static void say_goodbye(const carrier *self) {
    enum { MOST_READS = 1024, PATIENCE_MILLISECONDS = 100 };
    const uint8_t frame[] = {FINAL | CLOSE, 2, (uint8_t)(self->ending >> 8), (uint8_t)self->ending};
    if (!self->sent_bytes || self->sent_bytes == self->outgoing.size)
        send(self->socket, frame, sizeof frame, MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(self->socket, SHUT_WR);
    char unwanted[READ_BYTES];
    for (int i = 0; i < MOST_READS; i++)
        if (poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) <= 0 ||
            recv(self->socket, unwanted, sizeof unwanted, MSG_DONTWAIT) <= 0)
            return;
}

static rp_websocket *open_one(rp_websocket *links, size_t count) {
    rp_websocket *link = NULL;
    lock(links);
    for (size_t i = 0; i < count && !link && !links->exchange->closing; i++)
        link = links[i].state == RP_WEBSOCKET_FREE ? &links[i] : NULL;
    if (link)
        link->state = RP_WEBSOCKET_OPEN;
    unlock_with_news(links);
    return link;
}

void rp_websocket_carry(rp_websocket *links, size_t count, int socket) {
    rp_websocket *link = open_one(links, count);
    carrier self = {.link = link, .socket = socket, .ending = link ? 0 : TOO_MANY};
    if (!link) {
        say_goodbye(&self);
        return;
    }
    while (!self.ending && take_turn(&self))
        continue;
    lock(link);
    link->state = RP_WEBSOCKET_CLOSED;
    unlock_with_news(link);
    if (self.ending)
        say_goodbye(&self);
    rp_buffer_release(&heap, &self.incoming);
    rp_buffer_release(&heap, &self.message);
    rp_buffer_release(&heap, &self.outgoing);
}

rp_websocket_state rp_websocket_get_state(rp_websocket *link) {
    lock(link);
    rp_websocket_state state = link->state;
    unlock(link);
    return state;
}

bool rp_websocket_receive(rp_websocket *link, rp_buffer *message) {
    size_t size = 0;
    bool has_room_again = false;
    message->size = 0;
    lock(link);
    bool any = link->inbox.size && !link->dropped;
    if (any) {
        const char *next = link->inbox.bytes + link->inbox_taken;
        memcpy(&size, next, sizeof size);
        rp_buffer_append(&heap, message, next + sizeof size, size);
        link->inbox_taken += sizeof size + size;
    }
    if (any && link->inbox_taken == link->inbox.size) {
        has_room_again = link->inbox.size >= RP_WEBSOCKET_MAX_MESSAGE_BYTES;
        link->inbox.size = link->inbox_taken = 0;
    }
    unlock(link);
    if (has_room_again)
        eventfd_write(link->bell, 1);
    return any;
}

void rp_websocket_send(rp_websocket *link, bool binary, const void *bytes, size_t size_bytes) {
    queue_frame(link, binary ? BINARY : TEXT, bytes, size_bytes);
    link->has_unflushed = true;
}

void rp_websocket_flush(rp_websocket *link) {
    if (link->has_unflushed)
        eventfd_write(link->bell, 1);
    link->has_unflushed = false;
}

void rp_websocket_drop(rp_websocket *link) {
    lock(link);
    link->dropped = true;
    unlock(link);
    eventfd_write(link->bell, 1);
}

void rp_websocket_release(rp_websocket *link) {
    lock(link);
    rp_buffer_release(&heap, &link->inbox);
    rp_buffer_release(&heap, &link->outbox);
    link->inbox_taken = link->backlog_bytes = 0;
    link->dropped = false;
    link->state = RP_WEBSOCKET_FREE;
    unlock(link);
}
