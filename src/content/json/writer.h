// Writing JSON as a stream, in one layout: two spaces a level, and one value to a line unless a
// container asks to be kept on one. After a failure the calls do nothing, so check only at the end.
#ifndef REPRISE_CONTENT_JSON_WRITER_H
#define REPRISE_CONTENT_JSON_WRITER_H

#include "base/os.h"

// Begin with `allocator`, and with `file` unless all the text is to stay in `text`.
typedef struct rp_json_writer {
    const rp_allocator *allocator;
    rp_os_output *file;
    rp_buffer text; // For the caller to release.
    rp_status status;
    int depth;
    int one_line_depth; // That of the outermost container which is kept on one line, or zero.
    bool empty;         // The innermost container has nothing in it yet.
    bool after_key;
} rp_json_writer;

// `bracket` is the character to write.
void rp_json_open(rp_json_writer *writer, char bracket, bool one_line);
void rp_json_close(rp_json_writer *writer, char bracket);

void rp_json_put_key(rp_json_writer *writer, const char *key);

// A number, `true`, `false` or `null`, as it stands.
void rp_json_put_literal(rp_json_writer *writer, const char *literal);

// A byte that is not UTF-8 becomes U+FFFD.
void rp_json_put_string(rp_json_writer *writer, const char *text);

// Each of these puts a key and its value. A null text gives `null`, and a container is on one line.
void rp_json_add_literal(rp_json_writer *writer, const char *key, const char *literal);
void rp_json_add_string(rp_json_writer *writer, const char *key, const char *text);
void rp_json_add_open(rp_json_writer *writer, const char *key, char bracket);

// Ends the last line and hands what remains to the file. Returns the first failure.
rp_status rp_json_finish(rp_json_writer *writer);

#endif
