// The line of JSON with which `reprise diff` and `reprise check` end.
#ifndef REPRISE_CLI_DIFF_JSON_H
#define REPRISE_CLI_DIFF_JSON_H

#include "content/json/writer.h"

#include <reprise/diff.h>

// A writer with an object open, and the end of it, which prints it. That returns an exit status.
rp_json_writer rp_line_begin(void);
int rp_line_print(rp_json_writer *line);

// Each adds a key and its value. An empty text is null.
void rp_line_put_text(rp_json_writer *line, const char *key, const char *text);
void rp_line_put_number(rp_json_writer *line, const char *key, uint64_t number);

// Adds the difference's members to the object that is open.
void rp_line_put_difference(rp_json_writer *line, const rp_difference *difference);

#endif
