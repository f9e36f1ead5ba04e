// The world's hash: that of its store, with the small state and the queue. Types count by their
// names, and fields by their packed offsets, so that neither ids nor the platform show.
#include <reprise/snapshot.h>

#include "store/hash.h"
#include "world/calls.h"
#include "world/commands.h"
#include "world/snapshot.h"

void rp_encode_command(rp_encoder *encoder, const rp_game *game, const rp_command *command) {
    uint64_t subject = command->id, argument = command->argument;
    if (command->operation == RP_SPAWN)
        subject = game->actor_types[command->id].name_hash;
    else if (rp_concerns_type(command) && command->id != RP_NO_ID)
        subject = game->components[command->id].name_hash;
    if (rp_sets_field(command)) {
        rp_spot spot;
        rp_shape_locate(&game->components[command->id].shape, NULL, command->argument,
                        command->value_bytes, &spot);
        argument = spot.packed_offset;
    }
    rp_encode_number(encoder, command->operation | argument << 8);
    rp_encode_number(encoder, subject);
    rp_encode_number(encoder, rp_canonical_actor(command->actor, encoder->tag));
    const rp_shape *shape = rp_command_shape(game, command);
    const char *value = rp_command_value(command);
    if (shape)
        rp_encode_value(encoder, shape, value);
    else
        rp_encode_bytes(encoder, value, command->value_bytes);
    rp_encode_bytes(encoder, value + command->value_bytes, command->path_bytes);
}

static void encode_disabled(rp_encoder *encoder, const rp_world *world) {
    const rp_game *game = world->game;
    for (uint32_t id = 0; id < game->component_count; id++)
        if (world->disabled[id])
            rp_encode_number(encoder, game->components[id].name_hash);
    for (uint32_t id = 0; id < game->system_count; id++)
        if (world->disabled[game->component_count + id])
            rp_encode_number(encoder, ~game->systems[id].name_hash);
}

uint64_t rp_unhashed_bytes(rp_world *world) {
    uint64_t size_bytes = 0;
    for (size_t position = 0; position < rp_store_page_count(&world->store); position++) {
        rp_page *page = rp_store_page_at(&world->store, position);
        const rp_column *column = &world->store.columns[page->column];
        rp_page_absorb(page);
        if (column->key && page->unhashed)
            size_bytes += (uint64_t)rp_bit_count(page->unhashed) * (column->singleton ? 1 : 64) *
                          (column->layout ? column->layout->shape->packed_size : column->size);
    }
    return size_bytes;
}

uint64_t rp_world_hash(rp_world *world) {
    if (rp_check_idle(world, "hash the world"))
        return 0;
    const rp_state *state = &world->state;
    const uint64_t numbers[] = {rp_store_hash(&world->store, state->tag),
                                state->tick.seed,
                                state->tick.number,
                                state->tick.fixed_step,
                                (uint64_t)state->tick.time,
                                (uint64_t)state->tick.duration,
                                (uint64_t)state->fixed_duration,
                                (uint64_t)state->time_owed,
                                state->max_fixed_steps,
                                state->spawn_serial,
                                state->hidden_layers,
                                state->tick.paused,
                                state->paused_ticks,
                                state->timer_serial,
                                state->stopped | (uint64_t)state->main_scene_hidden << 1,
                                state->disabled_count};
    rp_expire_access(world);
    rp_hasher hasher;
    rp_hasher_begin(&hasher, state->tag);
    rp_encode_bytes(&hasher.encoder, numbers, sizeof numbers);
    if (state->disabled_count)
        encode_disabled(&hasher.encoder, world);
    RP_EACH_COMMAND (command, &world->queue, 0)
        rp_encode_command(&hasher.encoder, world->game, command);
    RP_EACH_COMMAND (command, &world->intake, 0)
        rp_encode_command(&hasher.encoder, world->game, command);
    return rp_hasher_end(&hasher);
}
