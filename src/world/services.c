// A world's services, and the callbacks that await them, in one list in the order of the calls.
#include <reprise/service.h>

#include "world/calls.h"
#include "world/subsystems.h"

// Either a service or a callback.
typedef struct entry {
    uint64_t type;
    uint32_t origin; // The code that added it.
    void *service;
    void (*release)(void *service);
    rp_service_callback *callback;
    void *context;
    bool fired; // The callback has had the service that there is now.
} entry;

static size_t entry_count(const rp_world *world) {
    return world->services.size / sizeof(entry);
}

static entry *entry_at(const rp_world *world, size_t index) {
    return (entry *)(void *)world->services.bytes + index;
}

static entry take_entry(rp_world *world, size_t index) {
    entry taken = *entry_at(world, index);
    world->services.size -= sizeof taken;
    memmove(entry_at(world, index), entry_at(world, index + 1),
            world->services.size - index * sizeof taken);
    return taken;
}

static uint64_t hash_of(const char *type) {
    return type ? rp_text_hash(type, strlen(type)) : 0;
}

void *rp_service_find(const rp_world *world, const char *type) {
    uint64_t hash = hash_of(type);
    for (size_t i = rp_is_barred(world, "use a service") ? 0 : entry_count(world); i-- > 0;)
        if (entry_at(world, i)->type == hash && entry_at(world, i)->service)
            return entry_at(world, i)->service;
    return NULL;
}

static rp_status add(rp_world *world, entry added) {
    if (rp_is_barred(world, "use a service"))
        return RP_NOT_ALLOWED;
    if (!added.type || (!added.service && !added.callback))
        return rp_world_fail(world, RP_INVALID_ARGUMENT,
                             "neither a service, its type nor a callback can be null");
    added.origin = world->origin;
    return rp_buffer_append(rp_memory_of(world), &world->services, &added, sizeof added)
               ? RP_OK
               : rp_out_of_memory(world);
}

static void call_back(rp_world *world, entry waiting, void *service) {
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    waiting.callback(waiting.context, world, service);
    rp_calling_world = outer;
}

rp_status rp_service_provide(rp_world *world, const char *type, void *service,
                             void (*release)(void *service)) {
    if (rp_service_find(world, type))
        return rp_world_fail(world, RP_ALREADY_PRESENT,
                             "the world already has a service of type %s", type);
    uint64_t hash = hash_of(type);
    rp_status status = add(world, (entry){.type = hash, .service = service, .release = release});
    // A callback may change the list, so the search starts again after each.
    for (size_t i = 0; !status && i < entry_count(world);) {
        if (entry_at(world, i)->type == hash && entry_at(world, i)->callback &&
            !entry_at(world, i)->fired) {
            entry_at(world, i)->fired = true;
            call_back(world, *entry_at(world, i), service);
            i = 0;
        } else {
            i++;
        }
    }
    return status;
}

rp_status rp_service_await(rp_world *world, const char *type, rp_service_callback *callback,
                           void *context) {
    entry waiting = {.type = hash_of(type), .callback = callback, .context = context};
    void *service = callback ? rp_service_find(world, type) : NULL;
    waiting.fired = service != NULL;
    rp_status status = add(world, waiting);
    if (!status && service)
        call_back(world, waiting, service);
    return status;
}

static void release_entry(rp_world *world, size_t index) {
    entry taken = take_entry(world, index);
    for (size_t i = 0; taken.service && i < entry_count(world); i++)
        entry_at(world, i)->fired &= entry_at(world, i)->type != taken.type;
    rp_seal seal = rp_seal_for_reading(world);
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    if (taken.release)
        taken.release(taken.service);
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
}

void rp_release_services_from(rp_world *world, uint32_t origin) {
    for (size_t i = entry_count(world); i-- > 0;) {
        if (entry_at(world, i)->origin == origin) {
            release_entry(world, i);
            i = entry_count(world);
        }
    }
}

void rp_release_services(rp_world *world) {
    while (world->services.size)
        release_entry(world, entry_count(world) - 1);
    rp_buffer_release(rp_memory_of(world), &world->services);
}
