// The model's slots, and what can be read from it.
#include "model.h"

#include <string.h>

trace model_trace;

rp_actor model_handle(const model *world, uint32_t slot) {
    return (rp_actor){slot, world->actors[slot].deaths + 1};
}

model_actor *model_reserved(model *world, rp_actor handle) {
    if (handle.index >= SLOT_COUNT || !rp_actor_equal(handle, model_handle(world, handle.index)))
        return NULL;
    model_actor *actor = &world->actors[handle.index];
    return actor->life == FREE ? NULL : actor;
}

model_actor *model_alive(model *world, rp_actor handle) {
    model_actor *actor = model_reserved(world, handle);
    return actor && actor->life == LIVE ? actor : NULL;
}

static bool tile_is_empty(const model *world, uint32_t tile) {
    for (uint32_t lane = 0; lane < 64; lane++)
        if (world->actors[tile * 64 + lane].life != FREE)
            return false;
    return true;
}

static rp_actor take(model *world, uint32_t slot, uint32_t type) {
    world->tile_types[slot / 64] = type;
    world->actors[slot].life = RESERVED;
    world->actors[slot].type = type;
    return model_handle(world, slot);
}

// The lowest free slot among the type's tiles, or else the first of the lowest empty tile.
rp_actor model_reserve(model *world, uint32_t type) {
    for (uint32_t slot = 0; slot < world->used_tiles * 64; slot++)
        if (world->tile_types[slot / 64] == type && world->actors[slot].life == FREE)
            return take(world, slot, type);
    for (uint32_t tile = 0; tile < TILE_COUNT; tile++) {
        if (tile_is_empty(world, tile)) {
            world->used_tiles += tile == world->used_tiles;
            return take(world, tile * 64, type);
        }
    }
    return RP_NULL_ACTOR;
}

size_t model_room(const model *world, uint32_t type) {
    size_t room = 0;
    for (uint32_t tile = 0; tile < TILE_COUNT; tile++)
        if (world->tile_types[tile] == type || tile_is_empty(world, tile))
            for (uint32_t lane = 0; lane < 64; lane++)
                room += world->actors[tile * 64 + lane].life == FREE;
    return room;
}

void model_free(model_actor *actor) {
    *actor = (model_actor){.deaths = actor->deaths + 1};
}

bool model_effectively_active(const model *world, const model_actor *actor) {
    if (actor->life != LIVE || world->hidden_layers[actor->layer])
        return false;
    while (!actor->inactive && !rp_actor_is_null(actor->parent))
        actor = &world->actors[actor->parent.index];
    return !actor->inactive;
}

bool model_descends_from(const model *world, rp_actor actor, rp_actor ancestor) {
    while (!rp_actor_is_null(actor) && !rp_actor_equal(actor, ancestor))
        actor = world->actors[actor.index].parent;
    return !rp_actor_is_null(actor);
}

const hook_order *model_hook_order(uint32_t type) {
    static const hook_order orders[TYPE_COUNT] = {
        [EMPTY] = {0, {AGENT, BODY, CHARM, FROZEN, FUSSY, HEALTH, LAMP, LINK, SOUND}},
        [ROCK] = {2, {HEALTH, BODY, AGENT, CHARM, FROZEN, FUSSY, LAMP, LINK, SOUND}},
        [TORCH] = {3, {SOUND, LAMP, HEALTH, AGENT, BODY, CHARM, FROZEN, FUSSY, LINK}},
        [NEST] = {2, {LINK, AGENT, BODY, CHARM, FROZEN, FUSSY, HEALTH, LAMP, SOUND}},
        [PICKY] = {3, {FUSSY, FROZEN, SOUND, AGENT, BODY, CHARM, HEALTH, LAMP, LINK}},
        [DOOMED] = {4, {SOUND, FUSSY, LAMP, HEALTH, AGENT, BODY, CHARM, FROZEN, LINK}}};
    return &orders[type];
}

bool model_type_lists(uint32_t type, uint32_t component) {
    const hook_order *order = model_hook_order(type);
    for (uint32_t i = 0; i < order->listed; i++)
        if (order->components[i] == component)
            return true;
    return false;
}

any_value model_defaults(uint32_t type, uint32_t component) {
    any_value value;
    memset(&value, 0, sizeof value);
    if (component == AGENT && type == NEST)
        value.agent = (Agent){.trigger = ON_AWAKE, .charges = 1, .plan = NEST_PLAN};
    if (component == BODY)
        value.body.mass = 5;
    if (component == FUSSY)
        value.fussy.refuses = type == DOOMED;
    if (component == HEALTH) {
        value.health.hp = type == TORCH ? 7 : 10;
        value.health.label.hash = type == TORCH ? 2 : 1;
    }
    if (component == LAMP)
        value.lamp.brightness = 2;
    return value;
}
