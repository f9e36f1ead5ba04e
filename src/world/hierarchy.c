// A slot has a value in the links column exactly while it has a parent or a child.
#include "world/hierarchy.h"

#include "world/commands.h"
#include "world/scenes.h"
#include "world/spatial/spatial.h"

static rp_links *write_links(rp_world *world, uint32_t slot) {
    uint32_t column = rp_column_of(world, RP_LINKS);
    rp_links *links = (rp_links *)(void *)rp_store_write(&world->store, column, slot);
    if (rp_store_assign(&world->store, column, slot, true))
        *links = (rp_links){0};
    return links;
}

static void drop_if_alone(rp_world *world, uint32_t slot, const rp_links *links) {
    if (!links->parent && !links->first_child)
        rp_store_clear(&world->store, rp_column_of(world, RP_LINKS), slot);
}

uint32_t rp_next_in_tree(const rp_world *world, uint32_t root, uint32_t slot, bool descend) {
    rp_links links = rp_links_of(world, slot);
    if (descend && links.first_child)
        return links.first_child - 1;
    while (slot != root && !links.next) {
        slot = links.parent - 1;
        links = rp_links_of(world, slot);
    }
    return slot == root ? RP_NO_SLOT : links.next - 1;
}

void rp_unlink(rp_world *world, uint32_t slot) {
    rp_links old = rp_links_of(world, slot);
    if (!old.parent)
        return;
    rp_links *parent = write_links(world, old.parent - 1);
    if (parent->first_child == slot + 1)
        parent->first_child = old.next;
    else
        write_links(world, old.previous - 1)->next = old.next;
    if (parent->first_child)
        write_links(world, (old.next ? old.next : parent->first_child) - 1)->previous =
            old.previous;
    drop_if_alone(world, old.parent - 1, parent);
    rp_links *links = write_links(world, slot);
    *links = (rp_links){.first_child = old.first_child};
    drop_if_alone(world, slot, links);
    world->pose_epoch++;
}

static void append_child(rp_world *world, uint32_t parent_slot, uint32_t slot) {
    rp_links *parent = write_links(world, parent_slot), *links = write_links(world, slot);
    links->parent = parent_slot + 1;
    if (parent->first_child) {
        rp_links *first = write_links(world, parent->first_child - 1);
        write_links(world, first->previous - 1)->next = slot + 1;
        links->previous = first->previous;
        first->previous = slot + 1;
    } else {
        parent->first_child = links->previous = slot + 1;
    }
    world->pose_epoch++;
}

// Under a parent that is squashed flat no local pose would do, so the present one stays.
static bool keep_global_pose(rp_world *world, uint32_t slot, uint32_t parent) {
    rp_affine pose = rp_global_pose(world, slot, true), inverse;
    if (parent != RP_NO_SLOT) {
        if (!rp_affine_inverse(rp_global_pose(world, parent, true), &inverse))
            return true;
        pose = rp_affine_mul(inverse, pose);
    }
    rp_transform *local = rp_write_transform(world, slot);
    if (local)
        rp_affine_to_trs(pose, &local->position, &local->rotation, &local->scale);
    return local != NULL;
}

rp_status rp_reparent(rp_world *world, uint32_t slot, uint32_t parent, bool in_place) {
    uint32_t column = rp_column_of(world, RP_LINKS);
    if (rp_links_of(world, slot).parent - 1 == parent)
        return RP_OK;
    if (parent != RP_NO_SLOT && !(rp_store_prepare(&world->store, column, slot >> 6) &&
                                  rp_store_prepare(&world->store, column, parent >> 6)))
        return rp_out_of_memory(world);
    if (in_place && !keep_global_pose(world, slot, parent))
        return rp_out_of_memory(world);
    rp_unlink(world, slot);
    if (parent != RP_NO_SLOT)
        append_child(world, parent, slot);
    rp_refresh_activity(world, slot);
    return RP_OK;
}

static uint32_t layer_in(const rp_world *world, uint32_t slot) {
    const uint8_t *layer = rp_engine_value(world, RP_LAYERS, slot);
    return layer ? *layer : 0;
}

void rp_refresh_dormancy(rp_world *world, uint32_t slot) {
    bool dormant = rp_engine_has(world, RP_BLOCKED, slot) ||
                   (world->state.hidden_layers & rp_bit(layer_in(world, slot))) ||
                   rp_scene_is_hidden(world, rp_scene_in(world, slot));
    if (rp_store_assign(&world->store, rp_column_of(world, RP_DORMANT), slot, dormant)) {
        rp_tile_set_add(&world->toggled, slot >> 6);
        world->store.head.version = 0;
    }
}

void rp_refresh_activity(rp_world *world, uint32_t root) {
    for (uint32_t slot = root; slot != RP_NO_SLOT;) {
        uint32_t parent = rp_links_of(world, slot).parent;
        bool blocked = rp_engine_has(world, RP_INACTIVE, slot) ||
                       (parent && rp_engine_has(world, RP_BLOCKED, parent - 1));
        bool changed =
            rp_store_assign(&world->store, rp_column_of(world, RP_BLOCKED), slot, blocked);
        if (changed)
            rp_refresh_dormancy(world, slot);
        slot = rp_next_in_tree(world, root, slot, changed);
    }
}

rp_status rp_move_to_layer(rp_world *world, uint32_t slot, uint32_t layer) {
    if (!rp_engine_set_number(world, RP_LAYERS, slot, layer))
        return rp_out_of_memory(world);
    rp_spatial_note(world);
    rp_refresh_dormancy(world, slot);
    return RP_OK;
}

void rp_present_layer(rp_world *world, uint32_t layer, bool presented) {
    if (rp_layer_presented(world, layer) == presented)
        return;
    world->state.hidden_layers ^= rp_bit(layer);
    rp_expire_access(world);
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        RP_EACH_BIT (lane, rp_engine_mask(world, layer ? RP_LAYERS : RP_STAMPS, tile))
            rp_refresh_dormancy(world, tile * 64 + lane);
}

static rp_actor linked(const rp_world *world, uint32_t link) {
    return link ? rp_actor_in(world, link - 1) : RP_NULL_ACTOR;
}

static rp_links links_if_alive(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) ? rp_links_of(world, actor.index) : (rp_links){0};
}

rp_actor rp_parent(const rp_world *world, rp_actor actor) {
    return linked(world, links_if_alive(world, actor).parent);
}

rp_actor rp_first_child(const rp_world *world, rp_actor actor) {
    return linked(world, links_if_alive(world, actor).first_child);
}

rp_actor rp_next_sibling(const rp_world *world, rp_actor actor) {
    return linked(world, links_if_alive(world, actor).next);
}

static rp_status submit_parent(rp_world *world, rp_actor child, rp_actor parent, bool in_place) {
    rp_command command = {.operation = RP_SET_PARENT,
                          .actor = child,
                          .argument = in_place,
                          .value_bytes = sizeof parent};
    return rp_submit(world, &command, &parent);
}

rp_status rp_set_parent(rp_world *world, rp_actor child, rp_actor parent) {
    return submit_parent(world, child, parent, false);
}

rp_status rp_set_parent_in_place(rp_world *world, rp_actor child, rp_actor parent) {
    return submit_parent(world, child, parent, true);
}

bool rp_active(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) && !rp_engine_has(world, RP_INACTIVE, actor.index);
}

bool rp_effectively_active(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) && !rp_engine_has(world, RP_DORMANT, actor.index);
}

rp_status rp_set_active(rp_world *world, rp_actor actor, bool active) {
    return rp_submit(
        world, &(rp_command){.operation = RP_SET_ACTIVE, .actor = actor, .argument = active}, NULL);
}

uint32_t rp_layer(const rp_world *world, rp_actor actor) {
    return rp_alive(world, actor) ? layer_in(world, actor.index) : 0;
}

bool rp_layer_presented(const rp_world *world, uint32_t layer) {
    return layer < RP_LAYER_COUNT && !(world->state.hidden_layers & rp_bit(layer));
}

static rp_status submit_layer(rp_world *world, uint32_t layer, rp_command command) {
    if (layer >= RP_LAYER_COUNT)
        return rp_world_fail(world, RP_OUT_OF_BOUNDS, "there is no layer %u; the last is %d",
                             (unsigned)layer, RP_LAYER_COUNT - 1);
    return rp_submit(world, &command, NULL);
}

rp_status rp_set_layer(rp_world *world, rp_actor actor, uint32_t layer) {
    return submit_layer(world, layer,
                        (rp_command){.operation = RP_SET_LAYER, .actor = actor, .argument = layer});
}

rp_status rp_set_layer_presented(rp_world *world, uint32_t layer, bool presented) {
    return submit_layer(
        world, layer,
        (rp_command){.operation = RP_PRESENT, .id = (uint16_t)layer, .argument = presented});
}
