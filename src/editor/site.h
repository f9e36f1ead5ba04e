// Who may reach the editor's server, and the files that it serves.
#ifndef REPRISE_EDITOR_SITE_H
#define REPRISE_EDITOR_SITE_H

#include <reprise/base.h>

struct mg_connection;

typedef struct rp_web_file {
    const char *path, *bytes;
    size_t size_bytes;
} rp_web_file;

extern const rp_web_file rp_web_files[]; // Ends with one that has no path.

enum { RP_TOKEN_LENGTH = 32 };

typedef struct rp_site {
    char token[RP_TOKEN_LENGTH + 1];
} rp_site;

// Returns false if the system has no randomness to give.
bool rp_site_make_token(rp_site *site);

// Answers a request and returns its status, or returns zero for one that may open the socket.
int rp_site_answer(const rp_site *site, struct mg_connection *connection);

#endif
