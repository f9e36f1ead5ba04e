// From a request's text to its answer's: the checks that all requests share, and the envelope.
#include "lab/drive/drive.h"

#include "content/json/number.h"
#include "content/json/unicode.h"
#include "world/calls.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_ID_BYTES = 256,
    // Holds the answer of any request that changes something, but for a step. So none of them can
    // take effect and then fail for lack of memory.
    RESERVED_BYTES = 16 << 10,
    KEPT_BYTES = 1 << 20
};

#define FIXED_ERROR(code, message)                                                                 \
    "{\"ok\": false, \"error\": {\"code\": \"" code "\", \"message\": \"" message "\"}}"

static const rp_request_type *const own_types[] = {
    &rp_chronicle_request, &rp_command_request, &rp_diff_request,  &rp_fork_request,
    &rp_get_request,       &rp_input_request,   &rp_query_request, &rp_release_request,
    &rp_restore_request,   &rp_schema_request,  &rp_set_request,   &rp_snapshot_request,
    &rp_status_request,    &rp_step_request,    &rp_why_request,   NULL};

static const rp_request_set own_sets[] = {{.types = own_types}, {0}};

static const rp_member shared_members[] = {{.name = "request", .kind = RP_MEMBER_TEXT},
                                           {.name = "id"},
                                           {"protocol", RP_MEMBER_NUMBER, .least = 1},
                                           {.name = "world", .kind = RP_MEMBER_NUMBER},
                                           {0}};

rp_drive *rp_drive_create(rp_world *world) {
    rp_drive *drive = rp_allocate(rp_world_allocator(world), sizeof *drive);
    if (!drive) {
        rp_out_of_memory(world);
        return NULL;
    }
    *drive = (rp_drive){.world = world, .sets = own_sets, .allocator = rp_world_allocator(world)};
    if (rp_drive_listen(drive, world) == RP_OK)
        return drive;
    rp_release(drive->allocator, drive, sizeof *drive);
    return NULL;
}

void rp_drive_destroy(rp_drive *drive) {
    if (!drive)
        return;
    rp_drive_clear_shelves(drive);
    rp_drive_stop_listening(drive, drive->world);
    rp_buffer_release(drive->allocator, &drive->answer.text);
    rp_release(drive->allocator, drive, sizeof *drive);
}

static void check_member(rp_request *request, const rp_member *member, const rp_json *json) {
    int64_t number, most = member->most ? member->most : INT64_C(1) << 53;
    char range[80];
    const char *wanted = NULL;
    if (member->kind == RP_MEMBER_TEXT && json->kind != RP_JSON_STRING) {
        wanted = "text in quotes";
    } else if (member->kind == RP_MEMBER_FLAG) {
        wanted = json->kind == RP_JSON_TRUE || json->kind == RP_JSON_FALSE ? NULL : "true or false";
    } else if (member->kind == RP_MEMBER_NUMBER) {
        snprintf(range, sizeof range, "a whole number from %d %s%.0d", (int)member->least,
                 member->most ? "to " : "up", (int)member->most);
        wanted = rp_json_integer(json, member->least, most, &number) ? NULL : range;
    } else if (member->kind == RP_MEMBER_NAMES && json->kind != RP_JSON_ARRAY) {
        wanted = "a list of names";
    } else if (member->kind == RP_MEMBER_NAMES) {
        for (const rp_json *item = rp_json_first(json); item; item = rp_json_next(item))
            if (item->kind != RP_JSON_STRING)
                rp_request_refuse(request, RP_CODE_BAD_REQUEST, item,
                                  "\"%s\" must hold names in quotes, not %s", member->name,
                                  rp_json_describe(item).text);
    }
    if (wanted)
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, json, "\"%s\" must be %s, not %s",
                          member->name, wanted, rp_json_describe(json).text);
}

static const rp_member *find_member(const rp_member *members, const char *name) {
    for (; members && members->name; members++)
        if (strcmp(members->name, name) == 0)
            return members;
    return NULL;
}

static void refuse_member(rp_request *request, const rp_request_type *type, const rp_json *json) {
    rp_nearest nearest = {.wanted = json->key};
    const rp_member *const lists[] = {type->members, shared_members};
    for (size_t i = 0; i < 2 && rp_json_listening(&request->document); i++)
        for (const rp_member *member = lists[i]; member && member->name; member++)
            rp_nearest_offer(&nearest, member->name);
    rp_request_refuse(request, RP_CODE_BAD_REQUEST, &(rp_json){.offset = json->key_offset},
                      "\"%s\" has no member %s%s", type->name, rp_json_quote(json->key).text,
                      rp_nearest_hint(&nearest));
}

static bool check_members(rp_request *request, const rp_request_type *type) {
    const rp_json *root = request->document.root;
    for (const rp_json *json = rp_json_first(root); json; json = rp_json_next(json)) {
        const rp_member *member = find_member(type->members, json->key);
        member = member ? member : find_member(shared_members, json->key);
        if (!member)
            refuse_member(request, type, json);
        else if (json->kind != RP_JSON_NULL || member->required)
            check_member(request, member, json);
    }
    for (const rp_member *member = type->members; member && member->name; member++)
        if (member->required && !rp_json_get(root, member->name))
            rp_request_refuse(request, RP_CODE_BAD_REQUEST, NULL, "\"%s\" needs the member \"%s\"",
                              type->name, member->name);
    return !rp_request_refused(request);
}

const rp_request_type *rp_drive_find_request(const rp_drive *drive, const char *name,
                                             const rp_request_set **set) {
    for (*set = drive->sets; (*set)->types; ++*set)
        for (const rp_request_type *const *type = (*set)->types; *type; type++)
            if (strcmp((*type)->name, name) == 0)
                return *type;
    return NULL;
}

static const rp_request_type *find_type(rp_request *request, const rp_request_set **found) {
    const rp_json *name = rp_request_member(request, "request");
    if (!name || name->kind != RP_JSON_STRING) {
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, name,
                          "a request is an object with its name in \"request\", such as "
                          "{\"request\": \"step\"}");
        return NULL;
    }
    const rp_request_type *named = rp_drive_find_request(request->drive, name->text, found);
    if (named)
        return named;
    rp_nearest nearest = {.wanted = name->text};
    for (const rp_request_set *set = request->drive->sets; set->types; set++)
        for (const rp_request_type *const *type = set->types; *type; type++)
            rp_nearest_offer(&nearest, (*type)->name);
    rp_request_refuse(request, RP_CODE_UNKNOWN_REQUEST, name, "there is no request %s%s",
                      rp_json_describe(name).text, rp_nearest_hint(&nearest));
    return NULL;
}

static bool is_id(const rp_json *id) {
    int64_t number;
    return id && (id->kind == RP_JSON_STRING ? id->size <= MAX_ID_BYTES
                                             : rp_json_integer(id, INT64_MIN, INT64_MAX, &number));
}

// The version comes first, since a later one may have requests and members that this one lacks.
static void carry_out(rp_request *request) {
    const rp_json *id = rp_request_member(request, "id");
    if (rp_request_number(request, "protocol", 1) > RP_DRIVE_PROTOCOL)
        rp_request_refuse(request, RP_CODE_NEWER_PROTOCOL, rp_request_member(request, "protocol"),
                          "this version of Reprise speaks protocols up to %d; update it",
                          RP_DRIVE_PROTOCOL);
    else if (id && !is_id(id))
        rp_request_refuse(request, RP_CODE_BAD_REQUEST, id,
                          "\"id\" must be a whole number or a text of at most %d bytes, not %s",
                          MAX_ID_BYTES, rp_json_describe(id).text);
    const rp_request_set *set = NULL;
    const rp_request_type *type = rp_request_refused(request) ? NULL : find_type(request, &set);
    if (!type || !check_members(request, type))
        return;
    request->world = rp_request_world(request, "world");
    request->context = set->context;
    if (request->world && rp_request_check(request, rp_check_idle(request->world, "answer")))
        request->earlier_faults = rp_world_get_stats(request->world).faults;
    else if (!set->worldless && !rp_request_refused(request))
        rp_request_refuse(request, RP_CODE_NOT_ALLOWED, NULL, "there is no world at present");
    if (!rp_request_refused(request))
        type->run(request);
}

static void begin_answer(rp_request *request, bool ok) {
    rp_json_writer *answer = request->answer;
    *answer = (rp_json_writer){.allocator = request->drive->allocator, .text = answer->text};
    answer->text.size = 0;
    rp_json_open(answer, '{', true);
    const rp_json *id = rp_request_member(request, "id");
    int64_t number;
    if (is_id(id) && id->kind == RP_JSON_STRING)
        rp_json_add_string(answer, "id", id->text);
    else if (rp_json_integer(id, INT64_MIN, INT64_MAX, &number) && is_id(id))
        rp_json_add_literal(answer, "id", rp_format_signed(number).text);
    rp_answer_flag(answer, "ok", ok);
}

static bool end_answer(rp_json_writer *answer) {
    rp_json_close(answer, '}');
    if (rp_json_finish(answer) != RP_OK)
        return false;
    answer->text.bytes[answer->text.size - 1] = '\0';
    return true;
}

static bool write_error(rp_request *request, const char *code, const char *message) {
    begin_answer(request, false);
    rp_json_add_open(request->answer, "error", '{');
    rp_json_add_string(request->answer, "code", code);
    rp_json_add_string(request->answer, "message", message);
    rp_json_close(request->answer, '}');
    return end_answer(request->answer);
}

// The parser would take UTF-16 too, but lines of it cannot be told apart as bytes.
static size_t count_utf8_bytes(const char *text, size_t size_bytes) {
    size_t at = 0;
    while (at < size_bytes && text[at]) {
        char character[5] = {text[at]};
        if ((unsigned char)text[at] >= 0x80)
            memcpy(character, text + at, size_bytes - at < 4 ? size_bytes - at : 4);
        size_t length = rp_utf8_length(character);
        if (!length)
            break;
        at += length;
    }
    return at;
}

// Returns false if memory ran out.
static bool write_answer(rp_request *request, const char *text, size_t size_bytes) {
    rp_json_document *document = &request->document;
    char message[128];
    if (size_bytes > RP_DRIVE_MAX_REQUEST_BYTES) {
        snprintf(message, sizeof message, "request: larger than the limit of %d MB",
                 RP_DRIVE_MAX_REQUEST_BYTES >> 20);
        return write_error(request, RP_CODE_TOO_LARGE, message);
    }
    size_t sound_bytes = count_utf8_bytes(text, size_bytes);
    if (sound_bytes < size_bytes) {
        snprintf(message, sizeof message,
                 "request: byte %u, which is 0x%02X, is not UTF-8 text; send requests as UTF-8",
                 (unsigned)sound_bytes + 1, (unsigned char)text[sound_bytes]);
        return write_error(request, RP_CODE_BAD_JSON, message);
    }
    rp_json_parse(document, document->allocator, text, size_bytes, "request");
    if (document->status == RP_BAD_INPUT && !document->values.size)
        return write_error(request, RP_CODE_BAD_JSON,
                           "request:1:1: expected an object, such as {\"request\": \"step\"}");
    if (rp_request_refused(request)) {
        request->code = RP_CODE_BAD_JSON;
    } else {
        begin_answer(request, true);
        carry_out(request);
    }
    if (!rp_request_refused(request))
        return end_answer(request->answer);
    const char *report = rp_json_report(document);
    return document->status != RP_OUT_OF_MEMORY && write_error(request, request->code, report);
}

const char *rp_drive_answer(rp_drive *drive, const char *request, size_t size_bytes) {
    if (drive->answering)
        return FIXED_ERROR(RP_CODE_NOT_ALLOWED, "request: another one is being answered");
    rp_buffer *text = &drive->answer.text;
    if (text->capacity > KEPT_BYTES)
        rp_buffer_release(drive->allocator, text);
    text->size = 0;
    if (!rp_buffer_reserve(drive->allocator, text, RESERVED_BYTES))
        return FIXED_ERROR(RP_CODE_OUT_OF_MEMORY, "request: out of memory");
    rp_request current = {
        .drive = drive, .answer = &drive->answer, .document.allocator = drive->allocator};
    drive->answering = true;
    if (!write_answer(&current, request ? request : "", request ? size_bytes : 0))
        write_error(&current, RP_CODE_OUT_OF_MEMORY, "request: out of memory");
    drive->answering = false;
    rp_json_release(&current.document);
    return text->bytes;
}
