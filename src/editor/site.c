// The page and the socket need the token. Modules and styles do not, since they are the same in
// every run, and a cookie would reach every other port of this machine.
#include "editor/site.h"

#include "editor/civet.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool rp_site_make_token(rp_site *site) {
    unsigned char bytes[RP_TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes))
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(site->token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

static int respond(struct mg_connection *connection, int status, const char *type,
                   const char *bytes, size_t size_bytes) {
    int port = rp_civet.mg_get_request_info(connection)->server_port;
    rp_civet.mg_printf(
        connection,
        "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n"
        "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
        "img-src 'self' blob: data:; connect-src ws://127.0.0.1:%d ws://localhost:%d; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n"
        "Cross-Origin-Resource-Policy: same-origin\r\nCross-Origin-Opener-Policy: same-origin\r\n"
        "X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n"
        "Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        status, status == 200 ? "OK" : "Refused", type, size_bytes, port, port);
    rp_civet.mg_write(connection, bytes, size_bytes);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *reason) {
    return respond(connection, status, "text/plain; charset=utf-8", reason, strlen(reason));
}

// Any other name may be a stranger's that has been pointed at this machine.
static bool is_own_host(const char *host, int port) {
    char suffix[16];
    snprintf(suffix, sizeof suffix, ":%d", port);
    size_t length = strlen("localhost");
    return host && (!strncmp(host, "localhost", length) || !strncmp(host, "127.0.0.1", length)) &&
           (!strcmp(host + length, suffix) || (port == 80 && !host[length]));
}

// A browser leaves it out of a plain visit, but never out of a request for a socket.
static bool is_own_origin(const char *origin, const char *host) {
    size_t length = strlen("http://");
    return !origin || (!strncmp(origin, "http://", length) && !strcmp(origin + length, host));
}

// It takes the same time however much of the token is right.
static bool has_token(const rp_site *site, const char *query) {
    char given[RP_TOKEN_LENGTH + 2] = "";
    if (!query ||
        rp_civet.mg_get_var(query, strlen(query), "token", given, sizeof given) != RP_TOKEN_LENGTH)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < RP_TOKEN_LENGTH; i++)
        difference |= given[i] ^ site->token[i];
    return !difference;
}

static const char *type_of(const char *path) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"},
                                           {".png", "image/png"}};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < sizeof types / sizeof *types; i++)
        if (!strcmp(suffix, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

int rp_site_answer(const rp_site *site, struct mg_connection *connection) {
    const struct mg_request_info *request = rp_civet.mg_get_request_info(connection);
    const char *host = rp_civet.mg_get_header(connection, "Host");
    if (!is_own_host(host, request->server_port) ||
        !is_own_origin(rp_civet.mg_get_header(connection, "Origin"), host))
        return refuse(connection, 403, "This server answers only its own page.\n");
    if (strcmp(request->request_method, "GET") != 0 || !request->local_uri)
        return refuse(connection, 405, "This server answers only GET.\n");
    const char *path = strcmp(request->local_uri, "/") ? request->local_uri : "/index.html";
    bool is_socket = !strcmp(path, "/socket");
    if ((is_socket || !strcmp(path, "/index.html")) && !has_token(site, request->query_string))
        return refuse(connection, 403,
                      "The token is missing, or is that of another run. Open the whole "
                      "address that Reprise printed.\n");
    if (is_socket && rp_civet.mg_get_header(connection, "Sec-WebSocket-Key"))
        return 0;
    for (const rp_web_file *file = rp_web_files; file->path; file++)
        if (!strcmp(file->path, path))
            return respond(connection, 200, type_of(path), file->bytes, file->size_bytes);
    return refuse(connection, 404, "There is no such file.\n");
}
