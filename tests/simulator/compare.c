// Reads a real world through the public API alone, and never asks for writable access, which would
// hide a write that the world forgot to note.
#include "compare.h"

#include "report.h"

#include <inttypes.h>
#include <string.h>

static void append(flat_value *flat, const rp_world *world, const rp_type *type,
                   const char *bytes) {
    uint64_t number = 0;
    switch (type->kind) {
    case RP_KIND_NATIVE:
        return;
    case RP_KIND_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            append(flat, world, type->fields[i].type, bytes + type->fields[i].offset);
        return;
    case RP_KIND_ARRAY:
    case RP_KIND_LIST:
    case RP_KIND_OPTIONAL:
        number = type->kind == RP_KIND_ARRAY  ? type->capacity
                 : type->kind == RP_KIND_LIST ? *(const uint32_t *)bytes
                                              : *(const bool *)bytes;
        REQUIRE(number <= type->capacity, "a %s has %" PRIu64 " elements", type->name, number);
        for (size_t i = 0; i < number; i++)
            append(flat, world, type->element,
                   bytes + type->element_offset + i * type->element->size);
        break;
    case RP_KIND_ACTOR:
        number = rp_actor_key(*(const rp_actor *)bytes);
        break;
    case RP_KIND_STRING: {
        rp_string string = *(const rp_string *)bytes;
        number = world ? number_of_text(rp_string_text(world, string)) : string.hash;
        break;
    }
    default:
        memcpy(&number, bytes, type->size);
    }
    flat->numbers[flat->count++] = number;
}

flat_value flatten(const rp_world *world, const rp_type *type, const void *value) {
    flat_value flat = {0};
    append(&flat, world, type, value);
    return flat;
}

bool flat_equal(const flat_value *a, const flat_value *b) {
    return a->count == b->count && memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0;
}

static void same(rp_actor actor, const char *what, uint64_t real, uint64_t expected) {
    REQUIRE(real == expected, "%s: %s is %#" PRIx64 " in the world and %#" PRIx64 " in the model",
            rp_actor_format(actor).text, what, real, expected);
}

static void compare_value(rp_world *world, rp_actor actor, const rp_component *component,
                          const void *real, const void *expected) {
    flat_value a = flatten(world, component->type, real);
    flat_value b = flatten(NULL, component->type, expected);
    for (size_t i = 0; i < a.count || i < b.count; i++)
        REQUIRE(a.numbers[i] == b.numbers[i],
                "%s: value %zu of %s is %#" PRIx64 " in the world and %#" PRIx64 " in the model",
                rp_actor_format(actor).text, i, component->name, a.numbers[i], b.numbers[i]);
}

static bool is_alive(const model *expected, rp_actor handle) {
    return expected->actors[handle.index].life == LIVE &&
           rp_actor_equal(handle, model_handle(expected, handle.index));
}

static void compare_components(rp_world *world, rp_actor actor, const model *expected) {
    const model_actor *own = &expected->actors[actor.index];
    const rp_component *listed[COMPONENT_COUNT + 1] = {0};
    size_t listed_count = rp_list_components(world, actor, listed, COMPONENT_COUNT);
    size_t count = 0;
    for (uint32_t i = 0; i < COMPONENT_COUNT; i++) {
        uint32_t id = model_hook_order(own->type)->components[i];
        const instance *wanted = &own->instances[id];
        same(actor, components[id]->name, rp_component_has(world, actor, components[id]),
             wanted->present);
        if (!wanted->present)
            continue;
        same(actor, "the order of components", listed[count++] == components[id], true);
        same(actor, "enabled", rp_component_enabled(world, actor, components[id]),
             !wanted->disabled);
        compare_value(world, actor, components[id], rp_component_read(world, actor, components[id]),
                      &wanted->value);
    }
    same(actor, "the number of components", listed_count, count);

    // A key leaves out the world's tag, which must be right too.
    const Link *link = rp_read(world, actor, Link);
    if (link)
        same(actor, "whether its link resolves", rp_alive(world, link->target),
             is_alive(expected, own->instances[LINK].value.link.target));
    const Sound *sound = rp_read(world, actor, Sound);
    if (sound)
        same(actor, "whether it owns its voice", voice_belongs_to(sound->voice, world, actor),
             true);
}

static void compare_attributes(rp_world *world, rp_actor actor, const model *expected) {
    const model_actor *own = &expected->actors[actor.index];
    same(actor, "its type", rp_type_of(world, actor) == actor_type(own->type), true);
    same(actor, "active", rp_active(world, actor), !own->inactive);
    same(actor, "effectively active", rp_effectively_active(world, actor),
         model_effectively_active(expected, own));
    same(actor, "the layer", rp_layer(world, actor), own->layer);
    same(actor, "the name", number_of_text(rp_name(world, actor)), own->name);

    size_t index = 0;
    for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
        if (!(own->tags >> tag & 1))
            continue;
        const char *letters = rp_tag_at(world, actor, index++);
        same(actor, "a tag", letters ? number_of_text(letters) : 0, tag + 1);
    }
    same(actor, "whether it has more tags", rp_tag_at(world, actor, index) != NULL, false);
}

// Returns the number of children.
static size_t compare_family(rp_world *world, rp_actor actor, const model *expected) {
    const model_actor *own = &expected->actors[actor.index];
    same(actor, "the parent", rp_actor_key(rp_parent(world, actor)), rp_actor_key(own->parent));

    // Positions are small whole numbers, so their sums are exact.
    rp_vec3 sum = own->position;
    for (rp_actor up = own->parent; !rp_actor_is_null(up); up = expected->actors[up.index].parent)
        sum = rp_vec3_add(sum, expected->actors[up.index].position);
    rp_vec3 global = rp_global_position(world, actor);
    same(actor, "x", (uint64_t)rp_position(world, actor).x, (uint64_t)own->position.x);
    same(actor, "global x", (uint64_t)global.x, (uint64_t)sum.x);
    same(actor, "global y", (uint64_t)global.y, (uint64_t)sum.y);

    size_t children = 0;
    uint64_t last_attached = 0;
    for (rp_actor child = rp_first_child(world, actor); !rp_actor_is_null(child);
         child = rp_next_sibling(world, child), children++) {
        const model_actor *young = &expected->actors[child.index];
        same(child, "the parent that lists it", rp_actor_key(actor), rp_actor_key(young->parent));
        same(child, "whether it follows its elders", young->attached_at > last_attached, true);
        last_attached = young->attached_at;
    }
    return children;
}

static void compare_query(rp_world *world, const model *expected, uint32_t with, uint32_t without,
                          bool include_inactive) {
    rp_term terms[4] = {{components[with], RP_ACCESS_READ},
                        {components[without], RP_ACCESS_WITHOUT}};
    if (include_inactive)
        terms[2].access = RP_ACCESS_INCLUDE_INACTIVE;
    rp_query query;
    REQUIRE(rp_query_begin(world, terms, &query) == RP_OK, "%s", rp_world_error(world));
    size_t rows = 0;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const instance *own = expected->actors[slot].instances;
        if (own[without].present ||
            !(include_inactive ? own[with].present : model_is_row(expected, slot, with)))
            continue;
        rp_actor actor = model_handle(expected, slot);
        same(actor, "the next row of a query",
             rp_query_next(&query) ? rp_actor_key(query.actor) : 0, rp_actor_key(actor));
        REQUIRE(rp_query_value(&query, 0) ==
                    rp_component_read(world, query.actor, components[with]),
                "a query gives %s another's value", rp_actor_format(actor).text);
        rows++;
    }
    REQUIRE(!rp_query_next(&query), "a query of %s has the extra row %s", components[with]->name,
            rp_actor_format(query.actor).text);
    same(RP_NULL_ACTOR, "a query's count", rp_query_count(world, terms), rows);
}

static void compare_searches(rp_world *world, const model *expected) {
    rp_actor tagged = RP_NULL_ACTOR;
    rp_actor torch = RP_NULL_ACTOR;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const model_actor *own = &expected->actors[slot];
        rp_actor actor = model_handle(expected, slot);
        if (own->life == LIVE && own->tags & 1) {
            tagged = rp_find_tagged(world, text_of(1).letters, tagged);
            same(actor, "the next with a tag", rp_actor_key(tagged), rp_actor_key(actor));
            same(actor, "the actor with its id", rp_actor_key(rp_find(world, rp_id(world, tagged))),
                 rp_actor_key(actor));
        }
        if (own->life == LIVE && own->type == TORCH) {
            torch = rp_find_of_type(world, actor_type(TORCH), torch);
            same(actor, "the next of a type", rp_actor_key(torch), rp_actor_key(actor));
        }
    }
}

void compare_worlds(rp_world *world, const model *expected) {
    size_t actors = 0, voices = 0, children = 0, attached = 0;
    rp_actor actor = RP_NULL_ACTOR;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const model_actor *own = &expected->actors[slot];
        if (own->life != LIVE)
            continue;
        actor = rp_find_next(world, actor);
        same(actor, "the next actor", rp_actor_key(actor),
             rp_actor_key(model_handle(expected, slot)));
        compare_components(world, actor, expected);
        compare_attributes(world, actor, expected);
        children += compare_family(world, actor, expected);
        attached += !rp_actor_is_null(own->parent);
        voices += own->instances[SOUND].present;
        actors++;
    }
    same(actor, "the actor after it", rp_actor_key(rp_find_next(world, actor)), 0);

    const rp_actor none = RP_NULL_ACTOR;
    same(none, "the number of actors", rp_world_get_stats(world).actors, actors);
    same(none, "the number of children", children, attached);
    same(none, "the number of voices", voice_count(world), voices);
    same(none, "the tick", rp_world_tick(world)->number, expected->ticks);
    for (uint32_t layer = 0; layer < LAYER_COUNT; layer++)
        same(none, "presented", rp_layer_presented(world, layer), !expected->hidden_layers[layer]);
    compare_value(world, none, RP_COMPONENT_OF(Score), rp_read_resource(world, Score),
                  &expected->score);
    compare_query(world, expected, HEALTH, FROZEN, false);
    compare_query(world, expected, LAMP, LINK, false);
    compare_query(world, expected, LAMP, AGENT, true);
    compare_searches(world, expected);
}

// The order in which a change of activity reaches different actors is not promised, so those events
// are only summed, each with the count of its actor's events before it.
static bool is_ordered(const event *hook) {
    return hook->kind != ON_ENABLE && hook->kind != ON_DISABLE;
}

static void summarise(const trace *events, uint64_t by_slot[SLOT_COUNT]) {
    for (size_t i = 0; i < events->count; i++) {
        const event *hook = &events->events[i];
        uint64_t *sum = &by_slot[(uint32_t)hook->actor_key % SLOT_COUNT];
        *sum = *sum * 257 + 1 + (uint64_t)hook->component * 16 + hook->kind;
    }
}

static event next_ordered(const trace *events, size_t *index) {
    while (*index < events->count)
        if (is_ordered(&events->events[(*index)++]))
            return events->events[*index - 1];
    return (event){0};
}

void compare_traces(void) {
    size_t real_index = 0, model_index = 0;
    while (real_index < real_trace.count || model_index < model_trace.count) {
        event a = next_ordered(&real_trace, &real_index);
        event b = next_ordered(&model_trace, &model_index);
        REQUIRE(a.kind == b.kind && a.component == b.component && a.actor_key == b.actor_key,
                "the world ran hook %u of %s on %#" PRIx64
                ", and the model hook %u of %s on %#" PRIx64,
                a.kind, components[a.component]->name, a.actor_key, b.kind,
                components[b.component]->name, b.actor_key);
    }
    uint64_t real[SLOT_COUNT] = {0}, expected[SLOT_COUNT] = {0};
    summarise(&real_trace, real);
    summarise(&model_trace, expected);
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        REQUIRE(real[slot] == expected[slot],
                "slot %u got on_enable or on_disable at other times than in the model", slot);
}
