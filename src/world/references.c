// Weak references to worlds, and each thread's current world.
// All references to a world are one counted cell, which the world holds too.
#include <reprise/service.h>

#include "base/message.h"
#include "world/calls.h"
#include "world/subsystems.h"

struct rp_world_ref {
    _Atomic(rp_world *) world;
    atomic_size_t holders;
    rp_allocator allocator;
};

_Thread_local rp_world *rp_calling_world;
static _Thread_local rp_world_ref *current;

rp_world_ref *rp_world_ref_create(rp_world *world) {
    if (!world || rp_is_barred(world, "make a reference to it"))
        return NULL;
    if (!world->reference) {
        rp_world_ref *ref = rp_allocate(rp_memory_of(world), sizeof *ref);
        if (!ref) {
            rp_out_of_memory(world);
            return NULL;
        }
        atomic_init(&ref->world, world);
        atomic_init(&ref->holders, 1);
        ref->allocator = *rp_memory_of(world);
        world->reference = ref;
    }
    atomic_fetch_add(&world->reference->holders, 1);
    return world->reference;
}

rp_world *rp_world_ref_get(const rp_world_ref *ref) {
    return ref ? atomic_load(&((rp_world_ref *)ref)->world) : NULL;
}

void rp_world_ref_destroy(rp_world_ref *ref) {
    if (ref && atomic_fetch_sub(&ref->holders, 1) == 1) {
        rp_allocator allocator = ref->allocator;
        rp_release(&allocator, ref, sizeof *ref);
    }
}

void rp_expire_references(rp_world *world) {
    if (!world->reference)
        return;
    atomic_store(&world->reference->world, NULL);
    if (current == world->reference)
        rp_set_current_world(NULL);
    rp_world_ref_destroy(world->reference);
}

rp_world *rp_current_world(void) {
    return rp_calling_world ? rp_calling_world : rp_world_ref_get(current);
}

rp_status rp_set_current_world(rp_world *world) {
    rp_world_ref *ref = rp_world_ref_create(world);
    if (world && !ref)
        return world->in_jobs ? RP_NOT_ALLOWED : RP_OUT_OF_MEMORY;
    rp_world_ref_destroy(current);
    current = ref;
    return RP_OK;
}

rp_world *rp_ensure_current_world(rp_game *game, const rp_world_options *options, rp_error *error) {
    rp_world *world = rp_current_world();
    rp_error_set(error, RP_OK, "%s", "");
    if (world || !(world = rp_world_create(game, options, error)) || !rp_set_current_world(world))
        return world;
    rp_world_destroy(world);
    rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
    return NULL;
}
