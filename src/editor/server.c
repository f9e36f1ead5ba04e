// civetweb reads requests and shakes hands. Its thread then carries the link, until that ends.
// Those threads have small stacks (100 KiB on Debian), and each makes the process ignore SIGPIPE.
#include "editor/server.h"

#include "base/message.h"
#include "editor/civet.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

// A browser opens six connections for a page, and may leave some of them idle.
enum { THREADS = RP_MAX_CLIENTS + 16 };

static int answer(struct mg_connection *connection) {
    const rp_server *server = rp_civet.mg_get_request_info(connection)->user_data;
    return rp_site_answer(&server->site, connection);
}

static void carry_link(struct mg_connection *connection, void *context) {
    rp_server *server = context;
    int socket = rp_civet_find_socket(rp_civet.mg_get_request_info(connection));
    if (socket >= 0)
        rp_websocket_carry(server->links, RP_MAX_CLIENTS, socket);
    // Or civetweb would read frames too. It documents this call only for HTTP.
    rp_civet.mg_disable_connection_keep_alive(connection);
}

static int stay_silent(const struct mg_connection *connection, const char *message) {
    (void)connection, (void)message;
    return 1;
}

static bool open_links(rp_server *server) {
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&server->exchange.signal, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&server->exchange.lock, NULL);
    bool opened = true;
    for (rp_websocket *link = server->links; link < server->links + RP_MAX_CLIENTS; link++) {
        link->exchange = &server->exchange;
        link->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        opened &= link->bell >= 0;
    }
    return opened;
}

static struct mg_context *start_civetweb(rp_server *server, uint16_t port) {
    char address[24], threads[8];
    snprintf(address, sizeof address, "127.0.0.1:%u", (unsigned)port);
    snprintf(threads, sizeof threads, "%d", THREADS);
    const char *options[] = {"listening_ports",    address, "num_threads", threads,
                             "request_timeout_ms", "5000",  "tcp_nodelay", "1",
                             "max_request_size",   "32768", NULL};
    struct mg_callbacks callbacks = {.begin_request = answer, .log_message = stay_silent};
    return rp_civet.mg_start(&callbacks, server, options);
}

rp_status rp_server_start(rp_server *server, uint16_t port, rp_error *error) {
    if (!open_links(server) || !rp_site_make_token(&server->site))
        return rp_error_set(error, RP_IO_ERROR, "the inspector cannot start: %s", strerror(errno));
    const char *flaw = rp_civet_load();
    if (flaw)
        return rp_error_set(error, RP_IO_ERROR,
                            "the inspector needs the library civetweb (libcivetweb1 on Debian): %s",
                            flaw);
    server->context = start_civetweb(server, port);
    if (!server->context)
        return rp_error_set(error, RP_IO_ERROR,
                            "the inspector cannot listen on port %u, which may be in use or "
                            "reserved; choose another",
                            (unsigned)port);
    struct mg_server_port bound = {0};
    rp_civet.mg_get_server_ports(server->context, 1, &bound);
    server->port = (uint16_t)bound.port;
    rp_civet.mg_set_websocket_handler(server->context, "/socket", NULL, carry_link, NULL, NULL,
                                      server);
    return RP_OK;
}

static void stop_civetweb(rp_server *server) {
    pthread_mutex_lock(&server->exchange.lock);
    server->exchange.closing = true;
    pthread_mutex_unlock(&server->exchange.lock);
    for (size_t i = 0; i < RP_MAX_CLIENTS; i++)
        rp_websocket_drop(&server->links[i]);
    rp_civet_end_sockets(server->port);
    rp_civet.mg_stop(server->context);
}

void rp_server_stop(rp_server *server) {
    if (server->context)
        stop_civetweb(server);
    for (rp_websocket *link = server->links; link < server->links + RP_MAX_CLIENTS; link++) {
        rp_websocket_release(link);
        if (link->bell >= 0)
            close(link->bell);
    }
    pthread_cond_destroy(&server->exchange.signal);
    pthread_mutex_destroy(&server->exchange.lock);
}

void rp_server_wait(rp_server *server, uint32_t milliseconds) {
    enum { SECOND = 1000000000, MILLISECOND = 1000000 };
    rp_exchange *exchange = &server->exchange;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    int64_t nanoseconds = end.tv_nsec + (int64_t)milliseconds * MILLISECOND;
    end = (struct timespec){end.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
    pthread_mutex_lock(&exchange->lock);
    while (!atomic_load(&exchange->has_news) &&
           !pthread_cond_timedwait(&exchange->signal, &exchange->lock, &end))
        continue;
    pthread_mutex_unlock(&exchange->lock);
}
