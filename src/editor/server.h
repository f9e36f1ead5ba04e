// Listening on the loopback address, and the links of the pages that have been let in.
#ifndef REPRISE_EDITOR_SERVER_H
#define REPRISE_EDITOR_SERVER_H

#include "editor/site.h"
#include "editor/websocket.h"

enum { RP_MAX_CLIENTS = 8 };

typedef struct rp_server {
    rp_exchange exchange;
    rp_websocket links[RP_MAX_CLIENTS];
    rp_site site;
    struct mg_context *context;
    uint16_t port;
} rp_server;

// `server` is all zero, and stays put. Stop it whether or not this succeeds.
rp_status rp_server_start(rp_server *server, uint16_t port, rp_error *error);
void rp_server_stop(rp_server *server);

// Returns as soon as there is news.
void rp_server_wait(rp_server *server, uint32_t milliseconds);

#endif
