// Reading a request's members, refusing it, and writing the members of its answer.
#include "lab/drive/drive.h"

#include "world/world.h"

#include <stdio.h>

bool rp_request_refuse(rp_request *request, const char *code, const rp_json *at, const char *format,
                       ...) {
    char message[RP_FAULT_BYTES + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    request->code = request->code ? request->code : code;
    rp_json_complain(&request->document, (at ? at : request->document.root)->offset, "%s", message);
    return false;
}

bool rp_request_check(rp_request *request, rp_status status) {
    if (status == RP_OUT_OF_MEMORY)
        request->document.status = status;
    else if (status)
        rp_request_refuse(request, status == RP_FAULT ? RP_CODE_FAULTED : RP_CODE_NOT_ALLOWED, NULL,
                          "%s", rp_world_error(request->world));
    return status == RP_OK;
}

const rp_json *rp_request_member(const rp_request *request, const char *name) {
    const rp_json *member = rp_json_get(request->document.root, name);
    return member && member->kind != RP_JSON_NULL ? member : NULL;
}

const char *rp_request_text(const rp_request *request, const char *name) {
    const rp_json *member = rp_request_member(request, name);
    return member ? member->text : NULL;
}

bool rp_request_flag(const rp_request *request, const char *name) {
    const rp_json *member = rp_request_member(request, name);
    return member && member->kind == RP_JSON_TRUE;
}

int64_t rp_request_number(const rp_request *request, const char *name, int64_t otherwise) {
    rp_json_integer(rp_request_member(request, name), 0, INT64_MAX, &otherwise);
    return otherwise;
}

const rp_json *rp_request_either(rp_request *request, const char *first, const char *second) {
    const rp_json *one = rp_request_member(request, first);
    const rp_json *other = rp_request_member(request, second);
    if (!one != !other)
        return one ? one : other;
    rp_request_refuse(request, RP_CODE_BAD_REQUEST, other, "\"%s\" needs either \"%s\" or \"%s\"%s",
                      rp_request_text(request, "request"), first, second, one ? ", not both" : "");
    return NULL;
}

static rp_storage family_of(const rp_component *type) {
    return rp_is_on_actors(type->storage) ? RP_STORAGE_ATTACHABLE : type->storage;
}

const rp_component *rp_request_declared(rp_request *request, const rp_json *name,
                                        rp_storage storage) {
    const rp_game *game = rp_world_game(request->world);
    const rp_component *type = rp_game_find_component(game, name->text);
    if (type && family_of(type) == storage)
        return type;
    if (type) {
        rp_request_refuse(request, RP_CODE_NOT_FOUND, name,
                          "there is no %s %s; it is the game's %s", rp_storage_noun(storage),
                          rp_json_describe(name).text, rp_storage_noun(type->storage));
        return NULL;
    }
    rp_nearest nearest = {.wanted = name->text};
    for (uint32_t id = 0; (type = rp_game_component(game, id)); id++)
        if (family_of(type) == storage)
            rp_nearest_offer(&nearest, type->name);
    rp_request_refuse(request, RP_CODE_NOT_FOUND, name, "there is no %s %s%s",
                      rp_storage_noun(storage), rp_json_describe(name).text,
                      nearest.best ? rp_nearest_hint(&nearest) : "; the game declares none");
    return NULL;
}

void rp_answer_flag(rp_json_writer *json, const char *key, bool flag) {
    rp_json_add_literal(json, key, flag ? "true" : "false");
}

void rp_answer_number(rp_json_writer *json, const char *key, uint64_t number) {
    rp_json_put_key(json, key);
    rp_answer_value(json, NULL, RP_TYPE(uint64_t), &number);
}
