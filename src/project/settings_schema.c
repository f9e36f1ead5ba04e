// The schema of reprise.json. It passes all that the reader does, and leaves paths to the reader.
#include "project/settings.h"

#include "content/schema_write.h"
#include "view/controls.h"

#include <reprise/command.h>

#define CONTROL "{\"$ref\": \"#/definitions/control\"}"
#define BINDING "{\"$ref\": \"#/definitions/binding\"}"

// The caller closes it.
static void open_setting(rp_json_writer *json, const char *key, const char *type,
                         const char *description) {
    rp_schema_open(json, key);
    rp_json_add_string(json, "description", description);
    rp_schema_put_types(json, type, NULL, true);
}

static void put_text(rp_json_writer *json, const char *key, const char *description) {
    open_setting(json, key, "string", description);
    rp_json_add_literal(json, "minLength", "1");
    rp_json_close(json, '}');
}

// It may be in quotes, as in a scene.
static void put_count(rp_json_writer *json, const char *key, const char *most,
                      const char *description) {
    rp_schema_open(json, key);
    rp_json_add_string(json, "description", description);
    rp_schema_put_types(json, "integer", "string", true);
    rp_json_add_literal(json, "minimum", "1");
    rp_json_add_literal(json, "maximum", most);
    rp_json_close(json, '}');
}

static void put_fields(rp_json_writer *json, rp_arena *arena, const rp_type *type,
                       const char *prefix) {
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        const char *path = rp_format(arena, "%s%s", prefix, field->name);
        if (rp_input_can_bind(field->type))
            rp_json_add_literal(json, path, BINDING);
        else
            put_fields(json, arena, field->type, rp_format(arena, "%s.", path));
    }
}

static void put_input(rp_json_writer *json, rp_arena *arena, const rp_component *input) {
    open_setting(json, "input", "array",
                 "For each local player, the controls that give each field of the input.");
    rp_json_add_literal(json, "maxItems", rp_format(arena, "%d", RP_MAX_PADS));
    rp_schema_open(json, "items");
    rp_json_add_string(json, "type", "object");
    rp_schema_open(json, "properties");
    if (input)
        put_fields(json, arena, input->type, "");
    rp_json_close(json, '}');
    rp_json_add_literal(json, "additionalProperties", BINDING);
    rp_json_close(json, '}');
    rp_json_close(json, '}');
}

static void put_definitions(rp_json_writer *json, rp_arena *arena) {
    rp_schema_open(json, "definitions");
    rp_json_add_literal(json, "binding",
                        "{\"anyOf\": [" CONTROL
                        ", {\"type\": [\"array\", \"null\"], \"items\": " CONTROL "}]}");
    rp_schema_open(json, "control");
    rp_json_add_open(json, "enum", '[');
    for (int control = 0; control < RP_CONTROL_COUNT; control++) {
        if (!rp_control_name(control))
            continue;
        rp_json_put_string(json, rp_control_name(control));
        rp_json_put_string(json, rp_format(arena, "-%s", rp_control_name(control)));
    }
    rp_json_close(json, ']');
    rp_json_close(json, '}');
    rp_json_close(json, '}');
}

void rp_settings_schema_write(rp_json_writer *json, rp_arena *arena, const rp_game *game) {
    rp_json_open(json, '{', false);
    rp_json_add_string(json, "$schema", "http://json-schema.org/draft-07/schema#");
    rp_json_add_string(json, "type", "object");
    rp_schema_open(json, "properties");
    put_text(json, "$schema", "This schema.");
    put_count(json, "version", rp_format(arena, "%d", RP_SETTINGS_VERSION), "Of this format.");
    put_text(json, "name", "The title of the window, and the name of the folder of saves.");
    put_text(json, "game_version", "Only copies of the game with the same one play together.");
    put_count(json, "tick_rate", rp_format(arena, "%d", RP_MAX_TICK_RATE),
              "Ticks a second, in place of the game's own.");
    put_text(json, "main_scene", "The scene to run, relative to the project.");
    put_text(json, "sdk", "A folder that holds include/reprise.");
    put_input(json, arena, rp_game_input(game));
    rp_schema_close_properties(json);
    put_definitions(json, arena);
    rp_json_close(json, '}');
}
