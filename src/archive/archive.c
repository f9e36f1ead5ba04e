// An archive is read into a world of its own, and only then restored into the caller's. So a
// failure changes nothing, and a load ends as any restore does.
#include "archive/archive.h"

#include <reprise/snapshot.h>

#include "archive/sections.h"
#include "world/hierarchy.h"
#include "world/lifecycle.h"
#include "world/slots.h"
#include "world/subsystems.h"

static void write_clock(rp_writer *out, const rp_state *state) {
    const uint64_t numbers[] = {state->tick.seed,
                                state->tick.number,
                                state->tick.fixed_step,
                                (uint64_t)state->tick.time,
                                (uint64_t)state->tick.duration,
                                (uint64_t)state->fixed_duration,
                                (uint64_t)state->time_owed,
                                state->max_fixed_steps,
                                state->spawn_serial,
                                state->paused_ticks,
                                state->timer_serial,
                                state->tick.paused,
                                state->stopped};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        rp_write_number(out, numbers[i]);
}

static bool read_clock(rp_reader *in, rp_state *state) {
    rp_tick *tick = &state->tick;
    tick->seed = rp_read_number(in, UINT64_MAX);
    tick->number = rp_read_number(in, RP_MAX_TICK);
    tick->fixed_step = rp_read_number(in, INT64_MAX);
    tick->time = (int64_t)rp_read_number(in, INT64_MAX);
    rp_set_duration(tick, (int64_t)rp_read_number(in, (uint64_t)tick->time));
    state->fixed_duration = (int64_t)rp_read_number(in, RP_TIME_PER_SECOND);
    state->time_owed = (int64_t)rp_read_number(in, (uint64_t)tick->time);
    state->max_fixed_steps = (uint32_t)rp_read_number(in, UINT32_MAX);
    state->spawn_serial = (uint32_t)rp_read_number(in, RP_MAX_SERIAL);
    state->paused_ticks = rp_read_number(in, tick->number);
    state->timer_serial = rp_read_number(in, INT64_MAX);
    tick->paused = rp_read_number(in, 1);
    state->stopped = rp_read_number(in, 1);
    return rp_reader_expect(in, state->time_owed < state->fixed_duration && state->max_fixed_steps,
                            "its clock cannot run");
}

static void write_disabled_systems(rp_writer *out, const rp_world *world) {
    const rp_game *game = world->game;
    for (uint32_t id = 0; id < game->system_count; id++)
        if (world->disabled[game->component_count + id])
            rp_write_text(out, game->systems[id].descriptor->name);
    rp_write_text(out, "");
}

static void disable(rp_world *world, uint32_t index) {
    world->state.disabled_count += !world->disabled[index];
    world->disabled[index] = true;
}

static bool read_disabled_systems(rp_reader *in, rp_world *world) {
    const rp_game *game = world->game;
    for (const char *name; *(name = rp_read_text(in));)
        for (uint32_t id = 0; id < game->system_count; id++)
            if (!strcmp(game->systems[id].descriptor->name, name))
                disable(world, game->component_count + id);
    return rp_reader_ok(in);
}

// The tool offers built-in resources to every game. One that is untouched is not written, so that a
// host without it has nothing to lose.
static bool is_left_out(const rp_world *world, const rp_extent *extent,
                        const rp_component_info *info) {
    if (extent->is_part)
        return world->store.columns[info->id].blank && !rp_bits_have(extent->resources, info->id);
    return info->storage == RP_STORAGE_RESOURCE && info->descriptor->built_in &&
           rp_shape_equal(&info->shape, rp_store_value(&world->store, info->id, 0), info->defaults);
}

bool rp_write_state(const rp_world *world, const rp_extent *extent, rp_buffer *out) {
    size_t size = out->size;
    const rp_game *game = world->game;
    rp_writer head = {rp_memory_of(world), out, false};
    rp_write_number(&head, RP_ARCHIVE_VERSION);
    rp_write_number(&head, extent->is_part);
    const uint32_t *roots = (const void *)extent->roots.bytes;
    for (size_t i = 0; i < extent->roots.size / sizeof *roots; i++)
        rp_write_number(&head, roots[i] + 1);
    rp_write_number(&head, 0);
    rp_catalogue_write(&head, game);
    rp_packer packer;
    rp_packer_begin(&packer, world, out);
    write_clock(&packer.out, &world->state);
    rp_write_actors(&packer);
    rp_write_scenes(&packer, extent->is_part);
    for (uint32_t id = 0; id < game->component_count; id++) {
        rp_write_number(&packer.out, world->disabled[id]);
        if (rp_is_on_actors(game->components[id].storage))
            rp_write_instances(&packer, &game->components[id]);
        else if (is_left_out(world, extent, &game->components[id]))
            rp_write_number(&packer.out, 0);
        else
            rp_write_rows(&packer, &game->components[id]);
    }
    write_disabled_systems(&packer.out, world);
    rp_write_commands(&packer, &world->queue);
    rp_write_commands(&packer, &world->intake);
    if (!extent->is_part)
        rp_write_latecomers(&packer);
    bool written = rp_packer_end(&packer) && !head.failed;
    out->size = written ? out->size : size;
    return written;
}

rp_status rp_archive_write(rp_world *world, rp_buffer *out) {
    rp_status status = rp_check_idle(world, "save the world");
    if (status)
        return status;
    rp_world_suspend(world);
    bool written = rp_write_state(world, &(rp_extent){0}, out);
    rp_world_resume(world);
    return written ? RP_OK : rp_out_of_memory(world);
}

static bool read_types(rp_unpacker *unpacker) {
    const rp_catalogue *catalogue = unpacker->catalogue;
    for (rp_stored_type *type = catalogue->types; type < catalogue->types + catalogue->type_count;
         type++) {
        if (rp_read_number(&unpacker->in, 1) && type->info)
            disable(unpacker->world, type->info->id);
        if (!(rp_is_on_actors(type->storage) ? rp_read_instances(unpacker, type)
                                             : rp_read_rows(unpacker, type)))
            return false;
    }
    return true;
}

// Each queued spawn must have a reserved slot of its type to itself, and each such slot a spawn.
static bool check_spawns(rp_unpacker *unpacker) {
    rp_world *world = unpacker->world;
    uint64_t unclaimed = 0;
    bool sound = true;
    RP_EACH_COMMAND (command, &world->queue, 0) {
        uint32_t slot = command->actor.index;
        if (command->operation != RP_SPAWN || rp_actor_is_null(command->actor))
            continue;
        if (!(sound = rp_is_reserved(world, command->actor) &&
                      rp_type_in(world, slot)->id == command->id &&
                      !(world->tiles[slot >> 6].newborn & rp_bit(slot))))
            break;
        world->tiles[slot >> 6].newborn |= rp_bit(slot);
    }
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        unclaimed |= rp_engine_mask(world, RP_RESERVED, tile) & ~world->tiles[tile].newborn;
    return rp_reader_expect(&unpacker->in, sound && !unclaimed,
                            "its queued spawns do not match its reserved slots");
}

static bool read_head(rp_reader *reader, const rp_allocator *memory, rp_extent *extent) {
    uint64_t version = rp_read_number(reader, UINT32_MAX);
    if (version > RP_ARCHIVE_VERSION)
        return rp_reader_fail(reader, RP_NEWER_VERSION,
                              "it is of format version %u, and this Reprise reads only up to %d",
                              (unsigned)version, RP_ARCHIVE_VERSION);
    if (rp_reader_expect(reader, version, "it has no version") &&
        rp_read_number(reader, 1) != extent->is_part)
        return rp_reader_fail(reader, RP_BAD_INPUT, "it holds %s",
                              extent->is_part ? "a whole world, and not a part of one"
                                              : "a part of a world, and not a whole one");
    extent->version = (uint32_t)version;
    for (uint32_t root;
         (root = (uint32_t)rp_read_number(reader, extent->is_part ? RP_MAX_ACTORS : 0));) {
        if (!rp_buffer_append(memory, &extent->roots, &(uint32_t){root - 1}, sizeof root))
            return rp_reader_out_of_memory(reader);
        if (version == 1)
            break;
    }
    return rp_reader_ok(reader);
}

// The marks that check_spawns leaves are on reserved slots, which are in no tree.
static bool are_separate_trees(rp_world *world, const rp_buffer *slots) {
    const uint32_t *roots = (const void *)slots->bytes;
    for (size_t i = 0; i < slots->size / sizeof *roots; i++) {
        if (roots[i] >= world->state.tile_count * 64 || !rp_engine_has(world, RP_STAMPS, roots[i]))
            return false;
        for (uint32_t slot = roots[i]; slot != RP_NO_SLOT;
             slot = rp_next_in_tree(world, roots[i], slot, true)) {
            if (world->tiles[slot >> 6].newborn & rp_bit(slot))
                return false;
            world->tiles[slot >> 6].newborn |= rp_bit(slot);
        }
    }
    return true;
}

static bool read_state(rp_reader *reader, rp_reading *reading) {
    rp_world *world = reading->inert;
    rp_catalogue *catalogue = &reading->catalogue;
    rp_unpacker unpacker;
    rp_buffer owners = {0};
    bool read =
        read_head(reader, catalogue->allocator, &reading->extent) &&
        rp_catalogue_read(reader, world->game, catalogue->allocator, catalogue) &&
        rp_unpacker_begin(&unpacker, reader, world, catalogue) && rp_read_end(reader) &&
        read_clock(&unpacker.in, &world->state) && rp_read_actors(&unpacker, &owners) &&
        (reading->extent.version == 1 || rp_read_scenes(&unpacker, reading->extent.is_part)) &&
        read_types(&unpacker) && read_disabled_systems(&unpacker.in, world) &&
        rp_read_commands(&unpacker, false, &world->queue) &&
        rp_read_commands(&unpacker, true, &world->intake) &&
        (reading->extent.is_part || rp_read_latecomers(&unpacker)) && rp_read_end(&unpacker.in) &&
        check_spawns(&unpacker) && rp_complete_actors(&unpacker, &owners, &reading->asleep);
    rp_buffer_release(rp_memory_of(world), &owners);
    return read && rp_reader_expect(reader, are_separate_trees(world, &reading->extent.roots),
                                    "a root is dead, or is listed twice");
}

rp_reading rp_reading_for(rp_world *world, const rp_load_options *options, bool is_part) {
    return (rp_reading){
        .extent = {.is_part = is_part},
        .catalogue = {.allocator = rp_memory_of(world)},
        .losses = {world, options && options->name ? options->name : "save", options, 0}};
}

rp_status rp_reading_begin(rp_reading *reading, rp_world *world, const void *bytes,
                           size_t size_bytes, const rp_load_options *options, bool is_part) {
    *reading = rp_reading_for(world, options, is_part);
    rp_status status = rp_check_changeable(world, "load a save");
    if (status)
        return status;
    reading->inert = rp_world_create_inert(world);
    return rp_reading_fill(reading, bytes, size_bytes);
}

rp_status rp_reading_fill(rp_reading *reading, const void *bytes, size_t size_bytes) {
    rp_world *world = reading->losses.world;
    rp_error error = {RP_OK, ""};
    const char *start = bytes ? bytes : "";
    rp_reader reader = {start, start + (bytes ? size_bytes : 0), &error};
    if (!reading->inert)
        return rp_out_of_memory(world);
    // A part's stand-ins take slots that they will not take in the world.
    if (reading->extent.is_part)
        reading->inert->options.max_actors = RP_MAX_ACTORS;
    if (!read_state(&reader, reading))
        return rp_world_fail(world, error.status, "%s: %s", reading->losses.name, error.message);
    rp_renumber_subsystems(reading->inert);
    rp_catalogue_report(&reading->catalogue, &reading->losses);
    return rp_judge_losses(&reading->losses);
}

void rp_reading_end(rp_reading *reading) {
    rp_world_destroy(reading->inert);
    rp_buffer_release(reading->catalogue.allocator, &reading->extent.roots);
    rp_catalogue_release(&reading->catalogue);
}

// What the game has gained since the save begins as it would have in a new world. So does a
// subsystem that was lazy, and is no longer.
static void welcome_newcomers(rp_world *world, rp_catalogue *catalogue, bool asleep) {
    for (const rp_stored_type *type = catalogue->types;
         type < catalogue->types + catalogue->type_count; type++)
        if (type->info && (type->traits & RP_STORED_LAZY))
            catalogue->known[type->info->id / 64] &= ~rp_bit(type->info->id);
    if (rp_create_subsystems(world, catalogue->known))
        rp_fault(world, "%s", rp_world_error(world));
    if (!asleep)
        return;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        rp_tile_set_add(&world->waking, tile);
    rp_wake(world, RP_WAKE_EACH_SPAWN, NULL);
}

// Instances that were made meanwhile still await `awake`.
static void clear_faults(rp_reading *reading) {
    rp_world *world = reading->inert;
    reading->asleep |= world->state.disabled_count || world->state.stopped;
    memset(world->disabled, 0, world->game->component_count + (size_t)world->game->system_count);
    world->state.disabled_count = 0;
    world->state.stopped = false;
}

rp_status rp_archive_read(rp_world *world, const void *bytes, size_t size_bytes,
                          const rp_load_options *options) {
    rp_reading reading;
    rp_status status = rp_reading_begin(&reading, world, bytes, size_bytes, options, false);
    if (!status && options && options->clear_faults)
        clear_faults(&reading);
    if (!status) {
        rp_snapshot *snapshot = rp_world_snapshot(reading.inert);
        rp_world_destroy(reading.inert);
        reading.inert = NULL;
        status = snapshot ? rp_world_restore(world, snapshot) : rp_out_of_memory(world);
        rp_snapshot_release(snapshot);
    }
    if (!status)
        welcome_newcomers(world, &reading.catalogue, reading.asleep);
    rp_reading_end(&reading);
    return status;
}
