// A world's services, and the callbacks that await them, in one list in the order of the calls.
#include <reprise/service.h>

#include "world/calls.h"
#include "world/subsystems.h"

// Either a service or a callback. A callback that has run is neither.
typedef struct entry {
    uint64_t type;
    void *service;
    void (*release)(void *service);
    rp_service_callback *callback;
    void *context;
} entry;

static size_t entry_count(const rp_world *world) {
    return world->services.size / sizeof(entry);
}

static entry *entry_at(const rp_world *world, size_t index) {
    return (entry *)(void *)world->services.bytes + index;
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
    return rp_buffer_append(rp_memory_of(world), &world->services, &added, sizeof added)
               ? RP_OK
               : rp_out_of_memory(world);
}

rp_status rp_service_provide(rp_world *world, const char *type, void *service,
                             void (*release)(void *service)) {
    if (rp_service_find(world, type))
        return rp_world_fail(world, RP_ALREADY_PRESENT,
                             "the world already has a service of type %s", type);
    uint64_t hash = hash_of(type);
    size_t count = entry_count(world);
    rp_status status = add(world, (entry){.type = hash, .service = service, .release = release});
    for (size_t i = 0; !status && i < count; i++) {
        entry waiting = *entry_at(world, i);
        if (waiting.type == hash && waiting.callback) {
            entry_at(world, i)->callback = NULL;
            waiting.callback(waiting.context, world, service);
        }
    }
    return status;
}

rp_status rp_service_await(rp_world *world, const char *type, rp_service_callback *callback,
                           void *context) {
    void *service = callback ? rp_service_find(world, type) : NULL;
    if (!service)
        return add(world, (entry){.type = hash_of(type), .callback = callback, .context = context});
    callback(context, world, service);
    return RP_OK;
}

void rp_release_services(rp_world *world) {
    while (world->services.size) {
        entry last = *entry_at(world, entry_count(world) - 1);
        world->services.size -= sizeof last;
        if (last.release)
            last.release(last.service);
    }
    rp_buffer_release(rp_memory_of(world), &world->services);
}
