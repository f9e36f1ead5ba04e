// A read hook works on a copy with no native fields, so the old value and the new never share what
// `deinit` releases.
#include <reprise/codec.h>

#include "base/message.h"
#include "content/scene/codec.h"
#include "schema/registry.h"
#include "world/load.h"

#include <stdio.h>
#include <string.h>

enum { VALUE_ALIGNMENT = 64 };

static rp_scene_value inside(rp_scene_value container, const rp_json *json, const char *key) {
    return (rp_scene_value){container.reader_, json,
                            container.json_ ? container.json_ : container.outer_, key};
}

rp_scene_kind rp_scene_value_kind(rp_scene_value value) {
    static const rp_scene_kind kinds[] = {
        [RP_JSON_NULL] = RP_SCENE_NULL,    [RP_JSON_FALSE] = RP_SCENE_BOOL,
        [RP_JSON_TRUE] = RP_SCENE_BOOL,    [RP_JSON_NUMBER] = RP_SCENE_NUMBER,
        [RP_JSON_STRING] = RP_SCENE_TEXT,  [RP_JSON_ARRAY] = RP_SCENE_LIST,
        [RP_JSON_OBJECT] = RP_SCENE_OBJECT};
    return value.json_ ? kinds[value.json_->kind] : RP_SCENE_ABSENT;
}

size_t rp_scene_value_count(rp_scene_value value) {
    return value.json_ && value.json_->kind >= RP_JSON_ARRAY ? value.json_->size : 0;
}

rp_scene_value rp_scene_value_first(rp_scene_value container) {
    return inside(container, rp_json_first(container.json_), NULL);
}

// The hook's own value has no container, which keeps its neighbours out of reach.
rp_scene_value rp_scene_value_next(rp_scene_value value) {
    if (!value.json_ || !value.outer_)
        return inside(value, NULL, NULL);
    return (rp_scene_value){value.reader_, rp_json_next(value.json_), value.outer_, NULL};
}

rp_scene_value rp_scene_value_member(rp_scene_value object, const char *key) {
    return inside(object, key ? rp_json_get(object.json_, key) : NULL, key);
}

const char *rp_scene_value_key(rp_scene_value value) {
    return value.json_ && value.outer_ ? value.json_->key : NULL;
}

const char *rp_scene_value_text(rp_scene_value value) {
    return value.json_ && value.json_->kind == RP_JSON_STRING ? value.json_->text : NULL;
}

static void complain_at(rp_value_reader *reader, uint32_t offset, const char *cause) {
    if (reader->subject.name)
        rp_value_complain(reader, offset, "%s \"%s\": %s", reader->subject.noun,
                          reader->subject.name, cause);
    else
        rp_value_complain(reader, offset, "%s: %s", reader->subject.noun, cause);
}

rp_status rp_scene_value_fail(rp_scene_value value, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *at = cause; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    const rp_json *place = value.json_ ? value.json_ : value.outer_;
    if (place)
        complain_at(value.reader_, place->offset, cause);
    return RP_BAD_INPUT;
}

rp_status rp_scene_value_check_keys(rp_scene_value object, const char *const *keys) {
    if (rp_scene_value_kind(object) != RP_SCENE_OBJECT)
        return rp_scene_value_fail(object, "expected an object, not %s",
                                   object.json_ ? rp_json_describe(object.json_).text : "nothing");
    rp_status status = RP_OK;
    for (const rp_json *member = rp_json_first(object.json_); member;
         member = rp_json_next(member)) {
        const char *const *key = keys;
        while (*key && strcmp(*key, member->key) != 0)
            key++;
        if (*key)
            continue;
        rp_nearest nearest = {.wanted = member->key, .list_as = "the keys are"};
        for (key = keys; *key && rp_json_listening(object.reader_->document); key++)
            rp_nearest_offer(&nearest, *key);
        char cause[320];
        snprintf(cause, sizeof cause, "unknown key %s%s", rp_json_quote(member->key).text,
                 rp_nearest_hint(&nearest));
        complain_at(object.reader_, member->key_offset, cause);
        status = RP_BAD_INPUT;
    }
    return status;
}

static rp_status read_as(rp_scene_value value, const rp_type *type, const rp_field *field,
                         void *out) {
    if (!type || !out)
        return RP_INVALID_ARGUMENT;
    if (!value.json_)
        return rp_scene_value_fail(value, "%s is missing",
                                   value.key_ ? rp_json_quote(value.key_).text : "an item");
    rp_value_reader *reader = value.reader_;
    size_t complaints = reader->document->complaint_count;
    if (field)
        rp_value_read_field(reader, value.json_, field, out);
    else
        rp_value_read(reader, value.json_, type, out);
    return complaints == reader->document->complaint_count ? reader->status : RP_BAD_INPUT;
}

rp_status rp_scene_value_read(rp_scene_value value, const rp_type *type, void *out) {
    return read_as(value, type, NULL, out);
}

rp_status rp_scene_value_read_field(rp_scene_value value, const rp_field *field, void *out) {
    return read_as(value, field ? field->type : NULL, field, out);
}

rp_status rp_scene_value_intern(rp_scene_value value, const char *text, rp_string *string) {
    rp_value_reader *reader = value.reader_;
    if (!reader || !string)
        return RP_INVALID_ARGUMENT;
    *string = (rp_string){.hash = 0};
    if (reader->status == RP_OK)
        reader->status = rp_world_intern(reader->world, text, string);
    return reader->status;
}

static const rp_shape *shape_of(const rp_world *world, const rp_component *component) {
    return &rp_game_component_info(rp_world_game(world), component)->shape;
}

void rp_codec_release(rp_world *world, const rp_component *component, void *value) {
    if (component->deinit)
        component->deinit(value, rp_world_allocator(world));
    rp_shape_clear_native(shape_of(world, component), value);
}

// Null if memory ran out.
static void *copy_of(rp_value_reader *reader, const rp_component *component, const void *value) {
    void *copy =
        rp_allocate_aligned(reader->document->allocator, component->type->size, VALUE_ALIGNMENT);
    if (!copy) {
        reader->document->status = RP_OUT_OF_MEMORY;
        return NULL;
    }
    memcpy(copy, value, component->type->size);
    rp_shape_clear_native(shape_of(reader->world, component), copy);
    return copy;
}

static bool call_hook(rp_value_reader *reader, const rp_json *json, const rp_component *component,
                      void *fresh) {
    rp_json_document *document = reader->document;
    bool resource = component->storage == RP_STORAGE_RESOURCE;
    reader->subject = (rp_topic){resource ? "resource" : "component", component->name};
    rp_scene_value value = {.reader_ = reader, .json_ = json};
    size_t complaints = document->complaint_count;
    rp_status status = component->scene_read(fresh, reader->world, value);
    if (status == RP_OK)
        status = reader->status;
    if (status == RP_OUT_OF_MEMORY)
        document->status = RP_OUT_OF_MEMORY;
    else if (status != RP_OK && complaints == document->complaint_count)
        rp_scene_value_fail(value, "`scene_read` failed with status %d: %s", (int)status,
                            rp_status_text(status));
    else if (!rp_shape_valid(shape_of(reader->world, component), fresh))
        rp_scene_value_fail(value, "`scene_read` left a count above its list's capacity");
    return document->status != RP_OUT_OF_MEMORY && complaints == document->complaint_count;
}

void rp_codec_read(rp_value_reader *reader, const rp_json *json, const rp_component *component,
                   void *value) {
    const rp_json *part = rp_codec_part(json, component);
    for (const rp_json *member = part == json ? NULL : rp_json_first(json); member;
         member = rp_json_next(member))
        if (member != part && member != rp_codec_switch(json, component))
            rp_value_complain(reader, member->key_offset, "%s belongs inside \"%s\"",
                              rp_json_quote(member->key).text, RP_CODEC_VALUE_KEY);
    void *fresh = part ? copy_of(reader, component, value) : NULL;
    if (!fresh)
        return;
    if (!call_hook(reader, part, component, fresh)) {
        rp_codec_release(reader->world, component, fresh);
    } else if (component->storage == RP_STORAGE_RESOURCE) {
        rp_value_copy_authored(component->type, value, fresh);
    } else {
        rp_codec_release(reader->world, component, value);
        memcpy(value, fresh, component->type->size);
    }
    rp_release(reader->document->allocator, fresh, component->type->size);
}

// A file that has complaints already is passed over, since it could repeat them.
static void replay(const rp_scene_view *view, const rp_component *component, void *value) {
    const rp_json *json = view ? rp_json_get(view->components, component->name) : NULL;
    if (!view || (json && json->kind == RP_JSON_NULL))
        return;
    replay(view->under, component, value);
    if (json && view->plan->document.status == RP_OK)
        rp_codec_read(&view->plan->reader, json, component, value);
}

void rp_codec_check(rp_value_reader *reader, const rp_scene_view *view, const rp_json *json,
                    const rp_component *component) {
    const rp_game *game = rp_world_game(reader->world);
    void *scratch =
        copy_of(reader, component, rp_game_defaults(game, view ? view->type : NULL, component));
    if (!scratch)
        return;
    replay(view ? view->under : NULL, component, scratch);
    rp_codec_read(reader, json, component, scratch);
    rp_codec_release(reader->world, component, scratch);
    rp_release(reader->document->allocator, scratch, component->type->size);
}
