// The schema of a whole scene or prefab. It leaves to the loader what takes more than one value to
// judge, such as references and requirements, and so refuses nothing that would load.
#include "content/schema_write.h"

#include "content/json/number.h"
#include "content/scene/plan.h"

#include <reprise/actor.h>
#include <reprise/transform.h>
#include <reprise/world.h>

// Opens the schema of a key that may also be null.
static void open_key(rp_json_writer *json, const char *key, const char *type,
                     const char *description) {
    rp_schema_open(json, key);
    rp_json_add_string(json, "description", description);
    if (type)
        rp_schema_put_types(json, type, NULL, true);
}

static void put_text_key(rp_json_writer *json, const char *key, bool may_be_empty,
                         const char *description) {
    open_key(json, key, "string", description);
    if (!may_be_empty)
        rp_json_add_literal(json, "minLength", "1");
    rp_json_close(json, '}');
}

static void put_value_key(const rp_value_writer *writer, const char *key, rp_schema_place place,
                          const char *description) {
    open_key(writer->json, key, NULL, description);
    place.nullable = true;
    rp_schema_write_value(writer, place);
    rp_json_close(writer->json, '}');
}

static void put_reference(rp_json_writer *json, const char *key, const char *pointer) {
    rp_json_add_open(json, key, '{');
    rp_json_add_string(json, "$ref", pointer);
    rp_json_close(json, '}');
}

static void write_component(const rp_value_writer *writer, const rp_component *component,
                            const char *key) {
    rp_schema_open(writer->json, key);
    rp_schema_put_renaming(writer->json, key, component->name);
    rp_schema_place place = {.type = component->type,
                             .initial =
                                 rp_game_defaults(rp_world_game(writer->world), NULL, component),
                             .switch_key = rp_scene_switch_key(component),
                             .nullable = component->storage != RP_STORAGE_RESOURCE};
    if (component->scene_read)
        rp_json_add_string(writer->json, "description", "This has a form of its own.");
    else
        rp_schema_write_value(writer, place);
    rp_json_close(writer->json, '}');
}

static void write_components(const rp_value_writer *writer, bool resources) {
    const rp_game *game = rp_world_game(writer->world);
    const rp_component *component;
    rp_schema_open(writer->json, "properties");
    for (uint32_t id = 0; (component = rp_game_component(game, id)); id++) {
        if (resources ? component->storage != RP_STORAGE_RESOURCE
                      : component->storage >= RP_STORAGE_MANDATORY)
            continue;
        write_component(writer, component, component->name);
        rp_former_name former;
        for (const char *was = component->was;
             rp_schema_next_former(&was, component->name, &former);)
            write_component(writer, component, former.text);
    }
    rp_schema_close_properties(writer->json);
}

static void write_actor_types(rp_json_writer *json, const rp_game *game) {
    open_key(json, "type", NULL, "An actor type. Without one the actor is empty.");
    rp_json_put_key(json, "enum");
    rp_json_open(json, '[', false);
    const rp_actor_type *type;
    for (uint32_t id = 0; (type = rp_game_actor_type(game, id)); id++) {
        rp_json_put_string(json, type->name);
        rp_former_name former;
        for (const char *was = type->was; rp_schema_next_former(&was, type->name, &former);)
            rp_json_put_string(json, former.text);
    }
    rp_json_put_literal(json, "null");
    rp_json_close(json, ']');
    rp_json_close(json, '}');
}

static void write_override_keys(const rp_value_writer *writer) {
    static const rp_meta layers = {.range = {0, RP_LAYER_COUNT - 1}};
    rp_json_writer *json = writer->json;
    const void *pose =
        rp_game_defaults(rp_world_game(writer->world), NULL, RP_COMPONENT_OF(rp_transform));
    put_text_key(json, "name", true, "A name for people, which need not be unique.");
    open_key(json, "tags", "array", "Texts to find the actor by.");
    rp_json_add_literal(json, "items", "{\"type\": \"string\", \"minLength\": 1}");
    rp_json_close(json, '}');
    put_value_key(writer, "layer", (rp_schema_place){.type = RP_TYPE(int32_t), .meta = &layers},
                  "The actor's layer, by default 0.");
    put_value_key(writer, "active", (rp_schema_place){.type = RP_TYPE(bool)},
                  "Whether the actor and its descendants run, as they do by default.");
    put_value_key(writer, "transform",
                  (rp_schema_place){.type = RP_TYPE(rp_transform), .initial = pose},
                  "The pose relative to the parent. A rotation is [pitch, yaw, roll] in degrees, "
                  "or a quaternion.");
    put_reference(json, "components", "#/definitions/components");
}

static void write_actor_keys(const rp_value_writer *writer) {
    rp_json_writer *json = writer->json;
    put_text_key(json, "id", false, "Unique in this file. References and parents use it.");
    write_actor_types(json, rp_world_game(writer->world));
    put_text_key(json, "parent", false, "The id of the parent. Without one the actor is a root.");
    write_override_keys(writer);
    put_text_key(json, "prefab", false, "A prefab's path, relative to the project.");
    open_key(json, "overrides", "object", "Changes to the prefab's actors, by their ids in it.");
    put_reference(json, "additionalProperties", "#/definitions/override");
    rp_json_close(json, '}');
}

static void write_object(const rp_value_writer *writer,
                         void (*write_keys)(const rp_value_writer *)) {
    rp_json_add_string(writer->json, "type", "object");
    rp_schema_open(writer->json, "properties");
    write_keys(writer);
    rp_schema_close_properties(writer->json);
}

static void write_scene_keys(const rp_value_writer *writer) {
    static const rp_meta versions = {.range = {1, RP_SCENE_VERSION}};
    rp_json_writer *json = writer->json;
    put_value_key(writer, "version", (rp_schema_place){.type = RP_TYPE(int32_t), .meta = &versions},
                  "The version of the file format.");
    open_key(json, "$schema", NULL, "The path of this schema, for text editors.");
    rp_json_close(json, '}');
    open_key(json, "resources", "object", "Resources by name. Those left out are untouched.");
    write_components(writer, true);
    rp_json_close(json, '}');
    open_key(json, "actors", "array", "The actors. Children of one parent are in this order.");
    put_reference(json, "items", "#/definitions/actor");
    rp_json_close(json, '}');
}

void rp_schema_write(rp_json_writer *json, const rp_world *world) {
    const rp_value_writer writer = {.json = json, .world = world};
    rp_json_open(json, '{', false);
    rp_json_add_string(json, "$schema", "http://json-schema.org/draft-07/schema#");
    rp_json_add_string(json, "title", "A Reprise scene or prefab");
    // These two are extensions, which VS Code's JSON language server reads.
    rp_json_add_literal(json, "allowComments", "true");
    rp_json_add_literal(json, "allowTrailingCommas", "true");
    write_object(&writer, write_scene_keys);

    rp_schema_open(json, "definitions");
    rp_schema_open(json, "actor");
    write_object(&writer, write_actor_keys);
    rp_json_close(json, '}');
    rp_schema_open(json, "override");
    write_object(&writer, write_override_keys);
    rp_json_close(json, '}');
    open_key(json, "components", "object", "Components by name. null takes one off.");
    write_components(&writer, false);
    rp_json_close(json, '}');
    rp_json_close(json, '}');
    rp_json_close(json, '}');
}
