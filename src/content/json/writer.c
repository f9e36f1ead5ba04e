// Punctuation, indentation and escapes. With a file, the buffer stays small however much is
// written.
#include "content/json/writer.h"

#include "content/json/unicode.h"

#include <stdio.h>
#include <string.h>

enum { FLUSH_BYTES = 60000, INDENT = 2 };

static void flush(rp_json_writer *writer) {
    if (!writer->file || writer->status != RP_OK)
        return;
    if (!rp_os_output_write(writer->file, writer->text.bytes, writer->text.size))
        writer->status = RP_IO_ERROR;
    writer->text.size = 0;
}

static char *push(rp_json_writer *writer, size_t size_bytes) {
    if (writer->status != RP_OK)
        return NULL;
    char *room = rp_buffer_push(writer->allocator, &writer->text, size_bytes);
    if (!room)
        writer->status = RP_OUT_OF_MEMORY;
    return room;
}

static void put(rp_json_writer *writer, const char *bytes, size_t size_bytes) {
    char *room = size_bytes ? push(writer, size_bytes) : NULL;
    if (room)
        memcpy(room, bytes, size_bytes);
}

static void break_line(rp_json_writer *writer) {
    size_t blanks = (size_t)writer->depth * INDENT;
    char *room = push(writer, 1 + blanks);
    if (room) {
        room[0] = '\n';
        memset(room + 1, ' ', blanks);
    }
}

static void begin_item(rp_json_writer *writer) {
    if (writer->text.size >= FLUSH_BYTES)
        flush(writer);
    if (writer->depth && !writer->after_key) {
        if (!writer->empty)
            put(writer, ", ", writer->one_line_depth ? 2 : 1);
        if (!writer->one_line_depth)
            break_line(writer);
    }
    writer->empty = writer->after_key = false;
}

void rp_json_open(rp_json_writer *writer, char bracket, bool one_line) {
    begin_item(writer);
    put(writer, &bracket, 1);
    writer->depth++;
    writer->empty = true;
    if (one_line && !writer->one_line_depth)
        writer->one_line_depth = writer->depth;
}

void rp_json_close(rp_json_writer *writer, char bracket) {
    writer->depth--;
    if (!writer->empty && !writer->one_line_depth)
        break_line(writer);
    if (writer->one_line_depth > writer->depth)
        writer->one_line_depth = 0;
    put(writer, &bracket, 1);
    writer->empty = false;
}

void rp_json_put_literal(rp_json_writer *writer, const char *literal) {
    begin_item(writer);
    put(writer, literal, strlen(literal));
}

static void put_escape(rp_json_writer *writer, char byte) {
    static const char plain[] = "\"\\\n\r\t", escaped[] = "\"\\nrt";
    const char *known = strchr(plain, byte);
    char text[8] = "\xef\xbf\xbd";
    if (known)
        snprintf(text, sizeof text, "\\%c", escaped[known - plain]);
    else if ((unsigned char)byte < ' ')
        snprintf(text, sizeof text, "\\u%04x", (unsigned char)byte);
    put(writer, text, strlen(text));
}

void rp_json_put_string(rp_json_writer *writer, const char *text) {
    begin_item(writer);
    put(writer, "\"", 1);
    const char *run = text;
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        size_t length =
            byte < 0x80 ? byte >= ' ' && byte != '"' && byte != '\\' : rp_utf8_length(text);
        if (length) {
            text += length;
            continue;
        }
        put(writer, run, (size_t)(text - run));
        put_escape(writer, *text);
        run = ++text;
    }
    put(writer, run, (size_t)(text - run));
    put(writer, "\"", 1);
}

void rp_json_put_key(rp_json_writer *writer, const char *key) {
    rp_json_put_string(writer, key);
    put(writer, ": ", 2);
    writer->after_key = true;
}

void rp_json_add_literal(rp_json_writer *writer, const char *key, const char *literal) {
    rp_json_put_key(writer, key);
    rp_json_put_literal(writer, literal);
}

void rp_json_add_string(rp_json_writer *writer, const char *key, const char *text) {
    rp_json_put_key(writer, key);
    if (text)
        rp_json_put_string(writer, text);
    else
        rp_json_put_literal(writer, "null");
}

void rp_json_add_open(rp_json_writer *writer, const char *key, char bracket) {
    rp_json_put_key(writer, key);
    rp_json_open(writer, bracket, true);
}

rp_status rp_json_finish(rp_json_writer *writer) {
    put(writer, "\n", 1);
    flush(writer);
    return writer->status;
}
