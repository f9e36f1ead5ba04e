// The browser of support.h. A wait that is never answered fails only after a minute.
#include "support.h"

#include <arpa/inet.h>
#include <errno.h>
#include <jansson.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, MOST_SOCKETS = 32 };

const char *counted;
int heard;

static int sockets[MOST_SOCKETS], socket_count;
static char received[4 << 20];

// It lasts until the next call.
static const char *with_quotes(const char *text) {
    static char copy[4096];
    assert_true(strlen(text) < sizeof copy);
    memcpy(copy, text, strlen(text) + 1);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

int dial(void) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int made = sockets[socket_count++] = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    assert_int_equal(connect(made, (struct sockaddr *)&address, sizeof address), 0);
    return made;
}

void hang_up_all(void) {
    while (socket_count)
        close(sockets[--socket_count]);
}

static void wait_until_ready(int socket, short events) {
    time_t end = time(NULL) + PATIENCE_SECONDS;
    for (int wait = 0; poll(&(struct pollfd){socket, events, 0}, 1, wait) <= 0; wait = 1) {
        assert_true(time(NULL) < end);
        if (shown)
            rp_inspector_serve(shown);
    }
}

bool send_bytes(int socket, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        wait_until_ready(socket, POLLOUT);
        ssize_t count = send(socket, (const char *)bytes + done, size_bytes - done,
                             MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EAGAIN)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive(int socket, void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        wait_until_ready(socket, POLLIN);
        ssize_t count = recv(socket, (char *)bytes + done, size_bytes - done, 0);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

void await_end(int socket) {
    while (receive(socket, received, sizeof received))
        continue;
}

const char *visit(int socket, const char *target, const char *host, const char *origin) {
    char own[32], head[1024];
    snprintf(own, sizeof own, "127.0.0.1:%d", port);
    snprintf(head, sizeof head, "GET %s HTTP/1.1\r\nHost: %s\r\n%s%s%s%s\r\n", target,
             host ? host : own, origin ? "Origin: " : "", origin ? origin : "",
             origin ? "\r\n" : "",
             strncmp(target, "/socket", 7)
                 ? ""
                 : "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n");
    assert_true(send_bytes(socket, head, strlen(head)));
    size_t size = 0;
    while (size < 4 || memcmp(received + size - 4, "\r\n\r\n", 4) != 0)
        assert_true(receive(socket, received + size++, 1));
    received[size] = '\0';
    return received;
}

int open_page(void) {
    char target[64];
    snprintf(target, sizeof target, "/socket?token=%s", token);
    int page = dial();
    assert_true(has(visit(page, target, NULL, NULL), "HTTP/1.1 101"));
    return page;
}

static const uint8_t mask[] = {1, 2, 3, 4};

bool send_header(int page, int first_byte, uint64_t size_bytes) {
    uint8_t header[14] = {(uint8_t)first_byte, 0x80 | (size_bytes < 126 ? size_bytes : 127)};
    size_t size = 2;
    for (int shift = 56; size_bytes >= 126 && shift >= 0; shift -= 8)
        header[size++] = (uint8_t)(size_bytes >> shift);
    memcpy(header + size, mask, sizeof mask);
    return send_bytes(page, header, size + sizeof mask);
}

bool send_frame(int page, int first_byte, const char *text) {
    static char masked[1 << 20];
    size_t size = strlen(text);
    for (size_t i = 0; i < size; i++)
        masked[i] = (char)((text[i] == '\'' ? '"' : text[i]) ^ mask[i % sizeof mask]);
    return send_header(page, first_byte, size) && send_bytes(page, masked, size);
}

static void check_text(const char *text) {
    json_t *parsed = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    bool sound = json_is_object(parsed);
    json_decref(parsed);
    if (!sound || strstr(text, "secret_") || strstr(text, SECRET))
        fail_msg("a page must not get this: %s", text);
    heard += counted && strstr(text, with_quotes(counted));
}

const char *await_frame(int page, int opcode) {
    for (;;) {
        uint8_t header[10] = {0};
        assert_true(receive(page, header, 2));
        size_t size = header[1], extra = size == 126 ? 2 : size == 127 ? 8 : 0;
        assert_true(receive(page, header + 2, extra));
        for (size_t i = 0; i < extra; i++)
            size = (i ? size << 8 : 0) | header[2 + i];
        assert_true(size < sizeof received && receive(page, received, size));
        received[size] = '\0';
        if (header[0] == (FINAL | TEXT))
            check_text(received);
        if (header[0] == (FINAL | opcode))
            return received;
    }
}

int await_close_code(int page) {
    const uint8_t *code = (const uint8_t *)await_frame(page, CLOSE);
    return code[0] << 8 | code[1];
}

const char *await(int page, const char *part) {
    for (await_frame(page, TEXT); !strstr(received, with_quotes(part));)
        await_frame(page, TEXT);
    return received;
}

const char *ask(int page, const char *request) {
    assert_true(send_frame(page, FINAL | TEXT, request));
    return await(page, "{'ok': ");
}

bool has(const char *text, const char *part) {
    bool found = strstr(text, with_quotes(part)) != NULL;
    if (!found)
        print_error("%s\nis not in\n%s\n", with_quotes(part), text);
    return found;
}
