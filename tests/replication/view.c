// A world's replicated view, made without any of the code that replicates.
#include "line.h"

#include "schema/registry.h"

#define SAY(...) rp_buffer_print(NULL, out, __VA_ARGS__)

static void say_actor(rp_buffer *out, rp_world *world, rp_actor actor) {
    SAY(" %s%c", rp_actor_format(actor).text, rp_alive(world, actor) ? '+' : '-');
}

static void say_value(rp_buffer *out, rp_world *world, const rp_type *type, const char *value) {
    if (type->element) {
        uint32_t count = type->kind == RP_KIND_ARRAY ? (uint32_t)type->capacity : 0;
        memcpy(&count, value, type->kind == RP_KIND_LIST ? 4 : type->kind == RP_KIND_OPTIONAL);
        SAY(" [%u]", (unsigned)count);
        for (size_t i = 0; i < count; i++)
            say_value(out, world, type->element, value + rp_element_offset(type, i));
    } else if (type->kind == RP_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++)
            if (rp_field_uses(&type->fields[i], RP_IN_ALL) & RP_IN_REPLICATION)
                say_value(out, world, type->fields[i].type, value + type->fields[i].offset);
    } else if (type->kind == RP_KIND_ACTOR) {
        say_actor(out, world, *(const rp_actor *)(const void *)value);
    } else if (type->kind == RP_KIND_STRING || type->kind == RP_KIND_ASSET) {
        SAY(" '%s'", rp_string_text(world, *(const rp_string *)(const void *)value));
    } else {
        char *digits = rp_buffer_push(NULL, out, 2 * type->size);
        for (size_t i = 0; i < 2 * type->size; i++)
            digits[i] = "0123456789abcdef"[(uint8_t)value[i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
}

static void say_whole_actor(rp_buffer *out, rp_world *world, rp_actor actor) {
    const rp_game *game = rp_world_game(world);
    const rp_actor_type *type = rp_type_of(world, actor);
    SAY("\n%s %s '%s' %s layer %u active %d %d", type ? type->name : "", rp_id(world, actor),
        rp_name(world, actor), rp_scene_of(world, actor), (unsigned)rp_layer(world, actor),
        rp_active(world, actor), rp_effectively_active(world, actor));
    const rp_actor kin[] = {actor,
                            rp_find(world, rp_id(world, actor)),
                            rp_parent(world, actor),
                            rp_first_child(world, actor),
                            rp_next_sibling(world, actor),
                            rp_pawn_of(world, actor),
                            rp_controller_of(world, actor)};
    for (size_t i = 0; i < sizeof kin / sizeof *kin; i++)
        say_actor(out, world, kin[i]);
    for (size_t i = 0; rp_tag_at(world, actor, i); i++)
        SAY(" #%s", rp_tag_at(world, actor, i));
    rp_vec3 place = rp_global_position(world, actor);
    say_value(out, world, RP_TYPE(rp_vec3), (const char *)&place);
    for (uint32_t id = 0; id < game->component_count; id++) {
        const rp_component *component = game->components[id].descriptor;
        if (!rp_is_on_actors(component->storage) || !rp_component_has(world, actor, component))
            continue;
        SAY(" %s:%d ", component->name, rp_component_enabled(world, actor, component));
        say_value(out, world, component->type, rp_component_read(world, actor, component));
    }
}

static void say_rows(rp_buffer *out, rp_world *world, const rp_component *swarm) {
    uint64_t row[16];
    SAY("\n%s: %u", swarm->name, (unsigned)rp_swarm_count(world, swarm));
    for (uint32_t index = 0; index < rp_swarm_extent(world, swarm); index++) {
        if (!rp_swarm_alive(world, swarm, index))
            continue;
        assert_ok(rp_swarm_get(world, swarm, index, row, swarm->type->size));
        SAY("\n%u ", (unsigned)index);
        say_value(out, world, swarm->type, (const char *)row);
    }
}

rp_buffer view_of(rp_world *world) {
    const rp_game *game = rp_world_game(world);
    rp_buffer view = {0}, *out = &view;
    SAY("tick %u paused %d actors %u", (unsigned)rp_world_tick(world)->number, rp_paused(world),
        (unsigned)rp_world_get_stats(world).actors);
    for (rp_actor actor = RP_NULL_ACTOR; !rp_actor_is_null(actor = rp_find_next(world, actor));)
        say_whole_actor(out, world, actor);
    for (uint32_t id = 0; id < game->component_count; id++) {
        const rp_component *type = game->components[id].descriptor;
        if (type->storage == RP_STORAGE_SWARM)
            say_rows(out, world, type);
        if (type->storage == RP_STORAGE_RESOURCE && SAY("\n%s ", type->name))
            say_value(out, world, type->type, rp_resource_read(world, type));
    }
    SAY("\n");
    return view;
}

void assert_view(rp_world *world, const rp_buffer *expected) {
    rp_buffer view = view_of(world);
    size_t start = 0;
    for (size_t at = 0; at <= view.size; at++) {
        if (view.bytes[at] != expected->bytes[at])
            fail_msg("expected\n%.*s\nand found\n%.*s", (int)strcspn(expected->bytes + start, "\n"),
                     expected->bytes + start, (int)strcspn(view.bytes + start, "\n"),
                     view.bytes + start);
        start = view.bytes[at] == '\n' ? at + 1 : start;
    }
    rp_buffer_release(NULL, &view);
}

void assert_mirrored(const line *ends) {
    rp_buffer expected = view_of(ends->source);
    assert_view(ends->world, &expected);
    rp_buffer_release(NULL, &expected);
}
