// Beginning and ending a chronicle, and keeping it up with its world.
#include "lab/chronicle/chronicle.h"

#include "content/value.h"

void *rp_chronicle_keep(rp_chronicle *chronicle, size_t size_bytes) {
    void *memory = rp_arena_allocate(rp_memory_of(chronicle->world), &chronicle->arena, size_bytes);
    chronicle->observer.incomplete |= !memory;
    return memory;
}

const char *rp_chronicle_keep_text(rp_chronicle *chronicle, const char *text) {
    char *copy = *text ? rp_chronicle_keep(chronicle, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : "";
}

const char *rp_chronicle_source(rp_chronicle *chronicle, uint32_t origin) {
    if (origin == RP_RESTORED)
        return "a restore";
    rp_map_entry *entry =
        rp_map_insert(rp_memory_of(chronicle->world), &chronicle->sources, origin + UINT64_C(1));
    chronicle->observer.incomplete |= !entry;
    if (entry && !entry->pointer)
        entry->pointer =
            rp_chronicle_keep_text(chronicle, rp_describe_origin(chronicle->world, origin).text);
    return entry ? entry->pointer : "";
}

// An event may be about an actor that is only queued, or gone by now.
static const char *id_of(void *context, rp_actor actor, rp_actor_text *room) {
    const rp_chronicle *chronicle = context;
    const char *id = rp_actor_id(chronicle->world, actor, room);
    return *id ? id : rp_chronicle_id(chronicle, actor);
}

const char *rp_chronicle_json(rp_chronicle *chronicle, const rp_type *type, const void *value) {
    rp_json_writer json = {.allocator = rp_memory_of(chronicle->world)};
    rp_json_open(&json, '[', true);
    rp_value_write(
        &(rp_value_writer){&json, chronicle->world, true, id_of, chronicle, chronicle->inspected},
        type, value, NULL);
    bool written = !json.status && rp_buffer_append(json.allocator, &json.text, "", 1);
    const char *text = written ? rp_chronicle_keep_text(chronicle, json.text.bytes + 1) : "null";
    chronicle->observer.incomplete |= !written;
    rp_buffer_release(json.allocator, &json.text);
    return text;
}

// Marks have been taken from blocks that queries and nurseries think are still marked. Jobs have
// neither, and need the version that they were given.
static void compare(rp_chronicle *chronicle, uint32_t origin, bool baseline) {
    rp_world *world = chronicle->world;
    uint64_t version = world->store.head.version;
    rp_chronicle_compare(chronicle, origin, baseline);
    rp_expire_access(world);
    if (world->in_jobs)
        world->store.head.version = version;
}

static void catch_up(rp_world *world) {
    rp_chronicle *chronicle = (rp_chronicle *)world->observer;
    rp_chronicle_take_notes(chronicle);
    compare(chronicle, world->writer, false);
}

static void restored(rp_world *world) {
    rp_chronicle *chronicle = (rp_chronicle *)world->observer;
    world->notes.size = 0;
    rp_chronicle_drop_after(chronicle, world->state.tick.number);
    compare(chronicle, RP_RESTORED, false);
}

static void end(rp_world *world) {
    rp_chronicle *chronicle = (rp_chronicle *)world->observer;
    const rp_allocator *memory = rp_memory_of(world);
    rp_set_observer(world, NULL);
    rp_map_release(memory, &chronicle->latest);
    rp_map_release(memory, &chronicle->subjects);
    rp_map_release(memory, &chronicle->sources);
    rp_map_release(memory, &chronicle->shadows);
    rp_buffer_release(memory, &chronicle->events);
    rp_buffer_release(memory, &chronicle->occasions);
    rp_arena_release(memory, &chronicle->arena);
    rp_release(memory, chronicle, sizeof *chronicle);
}

rp_status rp_chronicle_begin(rp_world *world) {
    rp_status status = rp_check_idle(world, "begin a chronicle");
    if (status || world->observer)
        return status;
    rp_chronicle *chronicle = rp_allocate(rp_memory_of(world), sizeof *chronicle);
    if (!chronicle)
        return rp_out_of_memory(world);
    *chronicle = (rp_chronicle){{catch_up, restored, end, false}, .world = world};
    rp_set_observer(world, &chronicle->observer);
    compare(chronicle, RP_RESTORED, true);
    if (!chronicle->observer.incomplete)
        return RP_OK;
    end(world);
    return rp_out_of_memory(world);
}

rp_status rp_chronicle_end(rp_world *world) {
    rp_status status = rp_check_idle(world, "end a chronicle");
    if (status || !world->observer)
        return status;
    bool incomplete = world->observer->incomplete;
    end(world);
    return incomplete ? rp_world_fail(world, RP_OUT_OF_MEMORY,
                                      "memory ran out, and the chronicle left something out")
                      : RP_OK;
}

rp_chronicle *rp_chronicle_of(rp_world *world) {
    if (rp_check_idle(world, "read a chronicle") || !world->observer)
        return NULL;
    catch_up(world);
    return (rp_chronicle *)world->observer;
}
