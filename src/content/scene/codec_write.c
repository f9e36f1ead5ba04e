// Whatever a write hook does, the text stays JSON or the save fails.
#include <reprise/codec.h>

#include "content/scene/codec.h"

enum { MOST_OPEN = 64 };

struct rp_scene_writer {
    const rp_value_writer *values;
    const char *mistake; // The first.
    bool begun;
    int depth;
    char closers[MOST_OPEN];
};

static bool refuse(rp_scene_writer *writer, const char *mistake) {
    if (!writer->mistake)
        writer->mistake = mistake;
    return false;
}

static bool begin_value(rp_scene_writer *writer, const char *key) {
    bool in_object = writer->depth && writer->closers[writer->depth - 1] == '}';
    if (writer->begun && !writer->depth)
        return refuse(writer, "wrote more than one value; put them in a list or an object");
    if (in_object != (key != NULL))
        return refuse(writer, key ? "gave a key outside an object" : "gave no key in an object");
    writer->begun = true;
    if (key)
        rp_json_put_key(writer->values->json, key);
    return true;
}

void rp_scene_write_text(rp_scene_writer *writer, const char *key, const char *text) {
    if (begin_value(writer, key))
        rp_json_put_string(writer->values->json, text ? text : "");
}

void rp_scene_write_value(rp_scene_writer *writer, const char *key, const rp_type *type,
                          const void *value) {
    if (!type || !value) {
        refuse(writer, "gave a null type or value");
        return;
    }
    bool may_be_null = type->kind == RP_KIND_ACTOR || type->kind == RP_KIND_OPTIONAL ||
                       type->kind == RP_KIND_NATIVE;
    if (may_be_null && !writer->depth &&
        !rp_value_differs(writer->values->world, type, value, NULL))
        refuse(writer, "wrote null, which would take the component off; put it in an object");
    else if (begin_value(writer, key))
        rp_value_write(writer->values, type, value, NULL);
}

static void open_container(rp_scene_writer *writer, const char *key, const char *brackets) {
    if (writer->depth == MOST_OPEN) {
        refuse(writer, "nested more than 64 deep");
    } else if (begin_value(writer, key)) {
        rp_json_open(writer->values->json, brackets[0], false);
        writer->closers[writer->depth++] = brackets[1];
    }
}

void rp_scene_write_object(rp_scene_writer *writer, const char *key) {
    open_container(writer, key, "{}");
}

void rp_scene_write_list(rp_scene_writer *writer, const char *key) {
    open_container(writer, key, "[]");
}

void rp_scene_write_end(rp_scene_writer *writer) {
    if (writer->depth)
        rp_json_close(writer->values->json, writer->closers[--writer->depth]);
    else
        refuse(writer, "ended a container that it had not opened");
}

const char *rp_codec_write(const rp_value_writer *values, const rp_component *component,
                           const void *value, bool enabled) {
    rp_json_writer *json = values->json;
    if (json->status != RP_OK)
        return NULL;
    if (!enabled) {
        rp_json_open(json, '{', false);
        rp_json_add_literal(json, RP_CODEC_SWITCH_KEY, "false");
        rp_json_put_key(json, RP_CODEC_VALUE_KEY);
    }
    rp_scene_writer writer = {.values = values};
    component->scene_write(value, values->world, &writer);
    if (!writer.begun || writer.depth)
        refuse(&writer, writer.depth ? "left a container open" : "wrote nothing");
    if (!enabled)
        rp_json_close(json, '}');
    if (writer.mistake)
        json->status = RP_INVALID_ARGUMENT;
    return writer.mistake;
}
