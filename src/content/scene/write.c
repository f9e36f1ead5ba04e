// A world as a scene, which holds the authored values that differ from the defaults, or as a dump,
// which holds everything. The text depends on the world's state alone, and writing changes none.
#include <reprise/scene.h>

#include "content/json/number.h"
#include "content/scene/codec.h"
#include "content/scene/order.h"
#include "world/calls.h"
#include "world/load.h"

#include <reprise/actor.h>
#include <reprise/component.h>
#include <reprise/swarm.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include <string.h>

typedef struct saver {
    rp_world *world;
    const rp_game *game;
    bool everything;
    rp_json_writer json;
    rp_value_writer values;
    const rp_component **components; // Room for all that the game has.
    uint32_t component_count;
    const char *section; // The key of an object that is opened when it gets its first member.
    const rp_component *culprit; // The one whose `scene_write` made the mistake.
    const char *mistake;
} saver;

static void open_section(saver *save) {
    if (save->section) {
        rp_json_put_key(&save->json, save->section);
        rp_json_open(&save->json, '{', false);
    }
    save->section = NULL;
}

static void put_section_key(saver *save, const char *key) {
    open_section(save);
    rp_json_put_key(&save->json, key);
}

static void end_section(saver *save) {
    if (save->everything)
        open_section(save);
    if (!save->section)
        rp_json_close(&save->json, '}');
}

static void put_text(saver *save, const char *key, const char *text) {
    rp_json_add_string(&save->json, key, text);
}

static void put_literal(saver *save, const char *key, const char *literal) {
    rp_json_add_literal(&save->json, key, literal);
}

static bool needs_writing(const saver *save, const rp_type *type, const void *value,
                          const void *base) {
    return save->everything || rp_value_differs(save->world, type, value, base);
}

static void write_rotation(saver *save, rp_quat rotation) {
    rp_vec3 degrees;
    if (save->everything)
        degrees = rp_quat_to_euler(rotation);
    put_section_key(save, "rotation");
    if (save->everything || rp_value_short_angles(save->world, rotation, &degrees))
        rp_value_write(&save->values, RP_TYPE(rp_vec3), &degrees, NULL);
    else
        rp_value_write(&save->values, RP_TYPE(rp_quat), &rotation, NULL);
}

static void write_vector(saver *save, const char *key, rp_vec3 value, const rp_vec3 *base) {
    if (needs_writing(save, RP_TYPE(rp_vec3), &value, base)) {
        put_section_key(save, key);
        rp_value_write(&save->values, RP_TYPE(rp_vec3), &value, base);
    }
}

static void write_transform(saver *save, rp_actor actor, const rp_actor_type *type) {
    const rp_transform *base = rp_game_defaults(save->game, type, RP_COMPONENT_OF(rp_transform));
    rp_quat rotation = rp_rotation(save->world, actor);
    save->section = "transform";
    write_vector(save, "position", rp_position(save->world, actor), &base->position);
    if (needs_writing(save, RP_TYPE(rp_quat), &rotation, &base->rotation))
        write_rotation(save, rotation);
    write_vector(save, "scale", rp_scale(save->world, actor), &base->scale);
    end_section(save);
}

// False if the fields are to be written instead.
static bool write_by_codec(saver *save, const rp_component *component, const void *value,
                           bool enabled) {
    if (save->everything || !component->scene_write)
        return false;
    put_section_key(save, component->name);
    const char *mistake = rp_codec_write(&save->values, component, value, enabled);
    if (mistake) {
        save->culprit = component;
        save->mistake = mistake;
    }
    return true;
}

static rp_status blame_codec(const saver *save) {
    return rp_world_fail(save->world, RP_INVALID_ARGUMENT, "%s.scene_write %s", save->culprit->name,
                         save->mistake);
}

static void write_component(saver *save, rp_actor actor, const rp_actor_type *type,
                            const rp_component *component) {
    const void *value = rp_component_read(save->world, actor, component);
    const void *base = rp_game_defaults(save->game, type, component);
    bool enabled = rp_component_enabled(save->world, actor, component);
    if (write_by_codec(save, component, value, enabled))
        return;
    if (enabled && !needs_writing(save, component->type, value, base) &&
        rp_type_lists(type, component))
        return;
    put_section_key(save, component->name);
    rp_json_open(&save->json, '{', false);
    if (component->can_disable && (save->everything || !enabled))
        put_literal(save, rp_scene_switch_key(component), enabled ? "true" : "false");
    rp_value_write_fields(&save->values, component->type, value, base);
    rp_json_close(&save->json, '}');
}

static void write_components(saver *save, rp_actor actor, const rp_actor_type *type) {
    save->section = "components";
    size_t count = rp_list_components(save->world, actor, save->components, save->component_count);
    for (size_t i = 0; i < count; i++)
        write_component(save, actor, type, save->components[i]);
    for (const rp_component *const *listed = type && !save->everything ? type->components : NULL;
         listed && *listed; listed++) {
        if (!rp_component_has(save->world, actor, *listed)) {
            put_section_key(save, (*listed)->name);
            rp_json_put_literal(&save->json, "null");
        }
    }
    end_section(save);
}

static void write_tags(saver *save, rp_actor actor) {
    rp_json_add_open(&save->json, "tags", '[');
    const char *tag = rp_tag_at(save->world, actor, 0);
    for (size_t i = 1; tag; tag = rp_tag_at(save->world, actor, i++))
        rp_json_put_string(&save->json, tag);
    rp_json_close(&save->json, ']');
}

static void write_actor(saver *save, rp_actor actor) {
    const rp_world *world = save->world;
    const rp_actor_type *type = rp_type_of(world, actor);
    rp_actor parent = rp_parent(world, actor);
    rp_json_open(&save->json, '{', false);
    put_text(save, "id", rp_id(world, actor));
    if (type)
        put_text(save, "type", type->name);
    if (save->everything || *rp_name(world, actor))
        put_text(save, "name", rp_name(world, actor));
    if (save->everything || !rp_actor_is_null(parent)) {
        rp_json_put_key(&save->json, "parent");
        rp_value_write(&save->values, RP_TYPE(rp_actor), &parent, NULL);
    }
    if (save->everything || rp_tag_at(world, actor, 0))
        write_tags(save, actor);
    if (save->everything || rp_layer(world, actor))
        put_literal(save, "layer", rp_format_unsigned(rp_layer(world, actor)).text);
    if (save->everything || !rp_active(world, actor))
        put_literal(save, "active", rp_active(world, actor) ? "true" : "false");
    write_transform(save, actor, type);
    write_components(save, actor, type);
    rp_json_close(&save->json, '}');
}

static void write_resources(saver *save) {
    save->section = "resources";
    for (uint32_t id = 0; id < save->component_count; id++) {
        const rp_component *resource = rp_game_component(save->game, id);
        if (resource->storage != RP_STORAGE_RESOURCE)
            continue;
        const void *value = rp_resource_read(save->world, resource);
        const void *base = rp_game_defaults(save->game, NULL, resource);
        if (!value) {
            save->json.status = RP_OUT_OF_MEMORY;
        } else if (resource->built_in &&
                   !rp_value_differs(save->world, resource->type, value, base)) {
            continue; // Every game of the tool has it, so even a dump leaves it out.
        } else if (needs_writing(save, resource->type, value, base) &&
                   !write_by_codec(save, resource, value, true)) {
            put_section_key(save, resource->name);
            rp_value_write(&save->values, resource->type, value, base);
        }
    }
    end_section(save);
}

static void write_rows(saver *save, const rp_component *swarm) {
    void *row = rp_allocate(save->json.allocator, swarm->type->size);
    if (!row)
        save->json.status = RP_OUT_OF_MEMORY;
    rp_json_put_key(&save->json, swarm->name);
    rp_json_open(&save->json, '{', false);
    for (uint32_t index = rp_swarm_next(save->world, swarm, 0);
         index != RP_NO_INDEX && save->json.status == RP_OK;
         index = rp_swarm_next(save->world, swarm, index + 1)) {
        rp_swarm_get(save->world, swarm, index, row, swarm->type->size);
        rp_json_put_key(&save->json, rp_format_unsigned(index).text);
        rp_value_write(&save->values, swarm->type, row, rp_game_defaults(save->game, NULL, swarm));
    }
    rp_json_close(&save->json, '}');
    rp_release(save->json.allocator, row, swarm->type->size);
}

// The key is left out of the dump of a game that has no swarms.
static void write_swarms(saver *save) {
    save->section = "swarms";
    for (uint32_t id = 0; id < save->component_count; id++) {
        const rp_component *swarm = rp_game_component(save->game, id);
        if (swarm->storage == RP_STORAGE_SWARM &&
            (!swarm->built_in || rp_swarm_next(save->world, swarm, 0) != RP_NO_INDEX)) {
            open_section(save);
            write_rows(save, swarm);
        }
    }
    if (!save->section)
        end_section(save);
}

static void write_actors(saver *save) {
    rp_json_put_key(&save->json, "actors");
    rp_json_open(&save->json, '[', false);
    rp_buffer order = {0};
    if (save->everything) {
        for (rp_actor actor = rp_find_next(save->world, RP_NULL_ACTOR);
             !rp_actor_is_null(actor) && save->json.status == RP_OK;
             actor = rp_find_next(save->world, actor))
            write_actor(save, actor);
    } else if (rp_scene_order(save->world, &order)) {
        const rp_actor *actors = (const void *)order.bytes;
        for (size_t i = 0; i < order.size / sizeof *actors && save->json.status == RP_OK; i++)
            write_actor(save, actors[i]);
    } else {
        save->json.status = RP_OUT_OF_MEMORY;
    }
    rp_buffer_release(save->json.allocator, &order);
    rp_json_close(&save->json, ']');
}

// Takes a saver with `world`, `everything` and perhaps a file. The caller releases the text.
static rp_status write_world(saver *save) {
    save->game = rp_world_game(save->world);
    save->json.allocator = rp_world_allocator(save->world);
    save->values = (rp_value_writer){&save->json, save->world, .everything = save->everything};
    while (rp_game_component(save->game, save->component_count))
        save->component_count++;
    size_t list_bytes = save->component_count * sizeof(const rp_component *);
    save->components = rp_allocate(save->json.allocator, list_bytes);
    if (!save->components)
        return RP_OUT_OF_MEMORY;
    rp_json_open(&save->json, '{', false);
    put_literal(save, "version", rp_format_unsigned(RP_SCENE_VERSION).text);
    write_resources(save);
    write_actors(save);
    if (save->everything)
        write_swarms(save);
    rp_json_close(&save->json, '}');
    rp_release(save->json.allocator, save->components, list_bytes);
    return rp_json_finish(&save->json);
}

static rp_status write_file(rp_world *world, const char *path, bool everything) {
    if (!path)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the path to write is null");
    if (rp_is_barred(world, "write it out"))
        return RP_NOT_ALLOWED;
    rp_os_output file;
    rp_error error;
    if (rp_os_output_begin(&file, path, &error) != RP_OK)
        return rp_world_fail(world, error.status, "%s", error.message);
    saver save = {.world = world, .everything = everything, .json = {.file = &file}};
    rp_status status = write_world(&save);
    rp_buffer_release(save.json.allocator, &save.json.text);
    if (status == RP_OUT_OF_MEMORY || save.culprit) {
        rp_os_output_abandon(&file);
        return save.culprit ? blame_codec(&save)
                            : rp_world_fail(world, status, "%s: out of memory", path);
    }
    if (rp_os_output_commit(&file, &error) != RP_OK)
        return rp_world_fail(world, error.status, "%s", error.message);
    return RP_OK;
}

static rp_status write_text(rp_world *world, char **text, size_t *size_bytes, bool everything) {
    if (!text || !size_bytes)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "the place for the text is null");
    *text = NULL;
    *size_bytes = 0;
    if (rp_is_barred(world, "write it out"))
        return RP_NOT_ALLOWED;
    saver save = {.world = world, .everything = everything};
    bool written = write_world(&save) == RP_OK;
    *text = written ? rp_allocate(save.json.allocator, save.json.text.size + 1) : NULL;
    *size_bytes = *text ? save.json.text.size : 0;
    if (*text)
        memcpy(*text, save.json.text.bytes, *size_bytes);
    rp_buffer_release(save.json.allocator, &save.json.text);
    if (save.culprit)
        return blame_codec(&save);
    return *text ? RP_OK : rp_world_fail(world, RP_OUT_OF_MEMORY, "out of memory");
}

rp_status rp_scene_save(rp_world *world, const char *path) {
    return write_file(world, path, false);
}

rp_status rp_world_dump(rp_world *world, const char *path) {
    return write_file(world, path, true);
}

rp_status rp_scene_save_text(rp_world *world, char **text, size_t *size_bytes) {
    return write_text(world, text, size_bytes, false);
}

rp_status rp_world_dump_text(rp_world *world, char **text, size_t *size_bytes) {
    return write_text(world, text, size_bytes, true);
}
