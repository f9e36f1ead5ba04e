// civetweb's functions, and the sockets that it keeps to itself.
#ifndef REPRISE_EDITOR_CIVET_H
#define REPRISE_EDITOR_CIVET_H

#include "base/shared_library.h"

#include <civetweb.h>
#include <stdint.h>

#define RP_CIVET_FUNCTIONS(X)                                                                      \
    X(mg_disable_connection_keep_alive)                                                            \
    X(mg_get_header)                                                                               \
    X(mg_get_request_info)                                                                         \
    X(mg_get_server_ports)                                                                         \
    X(mg_get_var)                                                                                  \
    X(mg_init_library)                                                                             \
    X(mg_printf)                                                                                   \
    X(mg_set_websocket_handler)                                                                    \
    X(mg_start)                                                                                    \
    X(mg_stop)                                                                                     \
    X(mg_write)

typedef struct rp_civet_functions {
    RP_CIVET_FUNCTIONS(RP_FUNCTION_POINTER)
} rp_civet_functions;

extern rp_civet_functions rp_civet; // Filled by rp_civet_load.

// Returns what is wrong, or null.
const char *rp_civet_load(void);

// The descriptor of a connection that this thread is answering. Negative on failure.
int rp_civet_find_socket(const struct mg_request_info *request);

// Shuts down this process's sockets on `port`, which wakes each thread that waits for one.
void rp_civet_end_sockets(uint16_t port);

#endif
