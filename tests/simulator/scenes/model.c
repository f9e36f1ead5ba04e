#include "model.h"

#include "simulator/report.h"

#include <stdio.h>
#include <string.h>

const char *const scene_names[SCENE_COUNT] = {RP_MAIN_SCENE, "cart", "hall", "yard"};
const char *const *const definition_names = scene_names + 1;

rp_actor_text word_for(int32_t value) {
    rp_actor_text word;
    snprintf(word.text, sizeof word.text, "word %d", (int)value);
    return word;
}

void model_copy(model *naive, rp_world *world, int name, int scene, rp_actor root) {
    const model_definition *definition = &naive->definitions[name];
    rp_actor last_child[MOST_PARTS] = {{0}};
    int first = naive->count;
    for (int i = 0; i < definition->count; i++) {
        model_part part = definition->parts[i];
        rp_actor handle = root;
        if (part.parent != NOBODY) {
            rp_actor *last = &last_child[part.parent];
            part.parent += first;
            *last = rp_actor_is_null(*last)
                        ? rp_first_child(world, naive->actors[part.parent].handle)
                        : rp_next_sibling(world, *last);
            handle = *last;
        }
        part.partner += first;
        naive->actors[naive->count++] = (model_actor){part, handle, scene, true};
    }
}

bool model_is_under(const model *naive, int actor, int ancestor) {
    while (actor != NOBODY && actor != ancestor)
        actor = naive->actors[actor].part.parent;
    return actor != NOBODY;
}

void model_despawn(model *naive, int actor) {
    for (int i = 0; i < naive->count; i++)
        if (model_is_under(naive, i, actor))
            naive->actors[i].alive = false;
}

void model_move(model *naive, int actor, int scene) {
    for (int i = 0; i < naive->count; i++)
        if (model_is_under(naive, i, actor))
            naive->actors[i].scene = scene;
}

void model_close(model *naive, int scene) {
    for (int i = 0; i < naive->count; i++)
        if (naive->actors[i].alive && naive->actors[i].scene == scene)
            model_despawn(naive, i);
    naive->hidden[scene] = false;
}

static rp_actor handle_of(const model *naive, int actor) {
    return actor == NOBODY ? RP_NULL_ACTOR : naive->actors[actor].handle;
}

static void compare_actor(const model *naive, rp_world *world, int index) {
    const model_actor *actor = &naive->actors[index];
    const Part *part = rp_read(world, actor->handle, Part);
    REQUIRE(part && part->value == actor->part.value, "actor %d has another value", index);
    REQUIRE(!strcmp(rp_string_text(world, part->word), word_for(part->value).text),
            "actor %d has lost its text", index);
    REQUIRE(rp_actor_equal(part->partner, handle_of(naive, actor->part.partner)),
            "actor %d refers to another partner", index);
    REQUIRE(rp_actor_equal(rp_parent(world, actor->handle), handle_of(naive, actor->part.parent)),
            "actor %d has another parent", index);
    REQUIRE(!strcmp(rp_scene_of(world, actor->handle), scene_names[actor->scene]),
            "actor %d is in \"%s\", not \"%s\"", index, rp_scene_of(world, actor->handle),
            scene_names[actor->scene]);
    REQUIRE(rp_effectively_active(world, actor->handle) != naive->hidden[actor->scene],
            "actor %d is not as active as its scene", index);
    REQUIRE(rp_actor_equal(rp_find(world, rp_id(world, actor->handle)), actor->handle),
            "actor %d shares the id \"%s\"", index, rp_id(world, actor->handle));
}

void model_compare(const model *naive, rp_world *world) {
    uint64_t alive = 0;
    for (int i = 0; i < naive->count; i++) {
        REQUIRE(rp_alive(world, naive->actors[i].handle) == naive->actors[i].alive,
                "actor %d should be %s", i, naive->actors[i].alive ? "alive" : "dead");
        if (naive->actors[i].alive)
            compare_actor(naive, world, i);
        alive += naive->actors[i].alive;
    }
    REQUIRE(rp_world_get_stats(world).actors == alive, "the world has other actors too");
    for (int i = 0; i < SCENE_COUNT; i++)
        REQUIRE(rp_scene_presented(world, scene_names[i]) != naive->hidden[i],
                "the scene \"%s\" is shown or hidden wrongly", scene_names[i]);
    size_t defined = 0;
    for (int i = 0; i < NAME_COUNT; i++) {
        bool exists = naive->definitions[i].count > 0;
        REQUIRE(rp_defined(world, definition_names[i]) == exists,
                "the definition \"%s\" should %sexist", definition_names[i], exists ? "" : "not ");
        defined += exists;
    }
    REQUIRE(!rp_definition_at(world, defined), "the world has other definitions too");
}
