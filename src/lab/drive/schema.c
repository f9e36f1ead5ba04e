// The request schema: the protocol's version and requests, and all that the game declares.
#include "lab/drive/drive.h"

#include <reprise/command.h>
#include <reprise/spec.h>

#include "content/value.h"
#include "world/world.h"

#include <stdio.h>
#include <string.h>

static void write_fields(rp_request *request, const rp_type *type);

static void write_type_name(rp_json_writer *json, const rp_type *type) {
    static const char *const names[] = {
        [RP_KIND_BOOL] = "bool",     [RP_KIND_FLOAT] = "float",      [RP_KIND_DOUBLE] = "double",
        [RP_KIND_FIXED] = "fixed",   [RP_KIND_ENUM] = "enum",        [RP_KIND_ACTOR] = "actor",
        [RP_KIND_STRING] = "string", [RP_KIND_ASSET] = "asset",      [RP_KIND_VECTOR] = "vector",
        [RP_KIND_STRUCT] = "struct", [RP_KIND_ARRAY] = "array",      [RP_KIND_LIST] = "list",
        [RP_KIND_NATIVE] = "native", [RP_KIND_OPTIONAL] = "optional"};
    char integer[16];
    const char *name = names[type->kind];
    if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED) {
        snprintf(integer, sizeof integer, "%sint%u", type->kind == RP_KIND_SIGNED ? "" : "u",
                 8 * (unsigned)type->size);
        name = integer;
    } else if (type->kind == RP_KIND_VECTOR && type->name && strncmp(type->name, "rp_", 3) == 0) {
        name = type->name + 3;
    }
    rp_json_add_string(json, "type", name);
}

static void write_type(rp_request *request, const rp_type *type) {
    rp_json_writer *json = request->answer;
    write_type_name(json, type);
    if (type->kind == RP_KIND_STRUCT)
        write_fields(request, type);
    if (type->kind == RP_KIND_ENUM) {
        rp_json_add_open(json, "cases", '[');
        for (size_t i = 0; i < type->case_count; i++)
            rp_json_put_string(json, type->cases[i].name);
        rp_json_close(json, ']');
    }
    if (type->kind == RP_KIND_ARRAY || type->kind == RP_KIND_LIST)
        rp_answer_number(json, "capacity", type->capacity);
    if (type->element) {
        rp_json_add_open(json, "element", '{');
        write_type(request, type->element);
        rp_json_close(json, '}');
    }
}

static void write_if_text(rp_json_writer *json, const char *key, const char *text) {
    if (text)
        rp_json_add_string(json, key, text);
}

static void write_if_true(rp_json_writer *json, const char *key, bool flag) {
    if (flag)
        rp_answer_flag(json, key, true);
}

static void write_meta(rp_json_writer *json, const rp_meta *meta) {
    write_if_text(json, "label", meta->label);
    write_if_text(json, "tooltip", meta->tooltip);
    write_if_text(json, "unit", meta->unit);
    write_if_text(json, "widget", meta->widget);
    if (rp_has_range(meta)) {
        rp_json_add_open(json, "range", '[');
        rp_answer_value(json, NULL, RP_TYPE(double), &meta->range[0]);
        rp_answer_value(json, NULL, RP_TYPE(double), &meta->range[1]);
        rp_json_close(json, ']');
    }
    write_if_true(json, "hidden", meta->hidden);
    write_if_true(json, "read_only", meta->read_only);
    write_if_true(json, "transient", meta->transient);
    write_if_true(json, "unhashed", meta->unhashed);
}

static void write_fields(rp_request *request, const rp_type *type) {
    rp_json_writer *json = request->answer;
    rp_json_add_open(json, "fields", '[');
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        if (field->type->kind == RP_KIND_NATIVE ||
            (request->drive->inspects && !rp_field_is_shown(field)))
            continue;
        rp_json_open(json, '{', true);
        rp_json_add_string(json, "name", field->name);
        write_type(request, field->type);
        write_if_true(json, "state", field->state);
        write_meta(json, &field->meta);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void write_names(rp_json_writer *json, const char *key, const rp_component *const *types) {
    rp_json_add_open(json, key, '[');
    for (; types && *types; types++)
        rp_json_put_string(json, (*types)->name);
    rp_json_close(json, ']');
}

static void write_storage(rp_json_writer *json, const rp_component *type) {
    rp_json_add_string(json, "storage",
                       type->storage == RP_STORAGE_ATTACHABLE  ? "attachable"
                       : type->storage == RP_STORAGE_MANDATORY ? "mandatory"
                                                               : "embedded");
    write_names(json, "required", type->required);
    rp_answer_flag(json, "runtime_only", type->runtime_only);
    rp_answer_flag(json, "previews", type->on_environment_preview != NULL);
}

static void write_declared(rp_request *request, const rp_component *type) {
    rp_json_writer *json = request->answer;
    rp_value_writer writer = rp_request_writer(request);
    rp_json_open(json, '{', true);
    rp_json_add_string(json, "name", type->name);
    if (request->drive->inspects && rp_is_on_actors(type->storage))
        write_storage(json, type);
    write_fields(request, type->type);
    rp_json_put_key(json, "defaults");
    rp_value_write(&writer, type->type, rp_game_defaults(request->world->game, NULL, type), NULL);
    rp_json_close(json, '}');
}

static void write_section(rp_request *request, const char *key, rp_storage first, rp_storage last) {
    const rp_component *type;
    rp_json_add_open(request->answer, key, '[');
    for (uint32_t id = 0; (type = rp_game_component(request->world->game, id)); id++)
        if (type->storage >= first && type->storage <= last)
            write_declared(request, type);
    rp_json_close(request->answer, ']');
}

static void write_actor_types(rp_json_writer *json, const rp_game *game) {
    const rp_actor_type *type;
    rp_json_add_open(json, "actor_types", '[');
    for (uint32_t id = 0; (type = rp_game_actor_type(game, id)); id++) {
        rp_json_open(json, '{', true);
        rp_json_add_string(json, "name", type->name);
        write_names(json, "components", type->components);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void write_invariants(rp_json_writer *json, const rp_game *game) {
    const rp_spec *spec;
    rp_json_add_open(json, "invariants", '[');
    for (size_t i = 0; (spec = rp_game_spec(game, i)); i++) {
        if (spec->kind != RP_SPEC_INVARIANT)
            continue;
        rp_json_open(json, '{', true);
        rp_json_add_string(json, "name", spec->name);
        rp_json_close(json, '}');
    }
    rp_json_close(json, ']');
}

static void write_requests(rp_json_writer *json, const rp_drive *drive) {
    rp_json_add_open(json, "requests", '[');
    for (const rp_request_set *set = drive->sets, *found; set->types; set++)
        for (const rp_request_type *const *type = set->types; *type; type++)
            if (rp_drive_find_request(drive, (*type)->name, &found) == *type)
                rp_json_put_string(json, (*type)->name);
    rp_json_close(json, ']');
}

static void run_schema(rp_request *request) {
    rp_json_writer *json = request->answer;
    const rp_world *world = request->world;
    int64_t duration = world->state.fixed_duration;
    rp_answer_number(json, "protocol", RP_DRIVE_PROTOCOL);
    write_requests(json, request->drive);
    rp_answer_number(json, "tick_rate", (uint64_t)((RP_TIME_PER_SECOND + duration / 2) / duration));
    write_section(request, "components", RP_STORAGE_ATTACHABLE, RP_STORAGE_MANDATORY);
    write_section(request, "resources", RP_STORAGE_RESOURCE, RP_STORAGE_RESOURCE);
    if (request->drive->inspects)
        write_section(request, "swarms", RP_STORAGE_SWARM, RP_STORAGE_SWARM);
    rp_json_put_key(json, "input");
    if (rp_game_input(world->game))
        write_declared(request, rp_game_input(world->game));
    else
        rp_json_put_literal(json, "null");
    write_section(request, "commands", RP_STORAGE_COMMAND, RP_STORAGE_COMMAND);
    write_section(request, "cues", RP_STORAGE_CUE, RP_STORAGE_CUE);
    write_section(request, "events", RP_STORAGE_EVENT, RP_STORAGE_EVENT);
    write_actor_types(json, world->game);
    write_invariants(json, world->game);
}

const rp_request_type rp_schema_request = {"schema", run_schema, NULL};
