// Reading an update into the model. Only the model's store, strings and state are kept up.
#include "net/replica/mirror.h"

#include "archive/sections.h"
#include "schema/swarms.h"
#include "world/names.h"
#include "world/slots.h"

#include <inttypes.h>

void rp_set_stamp(rp_world *world, uint32_t slot, uint32_t stamp) {
    uint32_t column = rp_column_of(world, RP_STAMPS);
    bool lives = stamp & RP__LIVE_BIT;
    memcpy(rp_store_write(&world->store, column, slot), &stamp, sizeof stamp);
    if (rp_store_assign(&world->store, column, slot, lives))
        world->state.actor_count += lives ? 1 : UINT32_MAX;
    rp_store_assign(&world->store, rp_column_of(world, RP_EXHAUSTED), slot,
                    stamp == RP__GENERATION_MASK);
}

static bool note_reshaped(rp_mirror *mirror, const rp_reader *in, uint32_t tile) {
    return rp_map_insert(rp_memory_of(mirror->world), &mirror->reshaped, tile + UINT64_C(1)) ||
           rp_reader_out_of_memory(in);
}

static void empty_tile(rp_mirror *mirror, uint32_t tile) {
    rp_world *model = mirror->model;
    rp_set_owner(model, tile, 0);
    for (uint32_t slot = tile * 64; slot < tile * 64 + 64; slot++)
        rp_set_stamp(model, slot, 0);
    for (uint32_t i = 0; i < mirror->channels.count; i++) {
        const rp_channel *channel = &mirror->channels.at[i];
        if (channel->kind < RP_CHANNEL_SWARM)
            RP_EACH_BIT (lane, rp_store_mask(&model->store, channel->column, tile))
                rp_store_clear(&model->store, channel->column, tile * 64 + lane);
    }
}

static bool read_tile_count(rp_mirror *mirror, rp_reader *in) {
    rp_world *model = mirror->model;
    const rp_actor_info *empty = &model->game->actor_types[model->game->actor_type_count];
    uint32_t old = model->state.tile_count,
             count = (uint32_t)rp_read_number(in, RP_MAX_ACTORS / 64);
    if (count > (model->options.max_actors + 63) / 64)
        return rp_reader_fail(in, RP_OVER_LIMIT,
                              "it has %u actor slots, and this world's limit is %u",
                              (unsigned)count * 64, (unsigned)model->options.max_actors);
    if (!rp_reader_expect(in, count <= old + (size_t)(in->end - in->next) / sizeof(uint64_t),
                          "it claims more tiles than it describes"))
        return false;
    for (uint32_t tile = old; tile < count; tile++)
        if (!rp_prepare_tile(model, empty, tile) || !note_reshaped(mirror, in, tile))
            return rp_reader_out_of_memory(in);
    for (uint32_t tile = count; tile < old; tile++) {
        empty_tile(mirror, tile);
        note_reshaped(mirror, in, tile);
    }
    model->state.tile_count = count;
    return rp_reader_ok(in);
}

static bool read_hidden_scenes(rp_world *model, rp_reader *in) {
    for (uint32_t row = rp_named_count(model, RP_HIDDEN_SCENES); row--;)
        if (rp_named_put(model, RP_HIDDEN_SCENES,
                         (rp_named){.name = rp_named_at(model, RP_HIDDEN_SCENES, row).name}))
            return rp_reader_out_of_memory(in);
    rp_string name = {.hash = 0};
    for (uint32_t count = rp_read_count(in, RP_MAX_NAMED, sizeof name); count--;) {
        uint64_t previous = name.hash;
        name.hash = rp_read_word(in);
        if (!rp_reader_expect(in, name.hash > previous && rp_is_scene_key(model, name.hash),
                              "a hidden scene has a bad name"))
            return false;
        if (rp_named_put(model, RP_HIDDEN_SCENES, (rp_named){name, name}))
            return rp_reader_out_of_memory(in);
    }
    return rp_reader_ok(in);
}

static bool read_whole_world(rp_mirror *mirror, rp_reader *in) {
    rp_state *state = &mirror->model->state;
    uint64_t last_tick = state->tick.number;
    state->tick.number = rp_read_number(in, RP_MAX_TICK);
    // When time goes back, any id may have come to lie in the future.
    for (uint32_t tile = 0; state->tick.number < last_tick && tile < state->tile_count; tile++)
        note_reshaped(mirror, in, tile);
    state->tick.fixed_step = rp_read_number(in, INT64_MAX);
    state->tick.time = (int64_t)rp_read_number(in, INT64_MAX);
    rp_set_duration(&state->tick, (int64_t)rp_read_number(in, (uint64_t)state->tick.time));
    state->tick.paused = rp_read_number(in, 1);
    state->hidden_layers = rp_read_number(in, UINT64_MAX);
    state->main_scene_hidden = rp_read_number(in, 1);
    return rp_reader_ok(in) && read_tile_count(mirror, in) && read_hidden_scenes(mirror->model, in);
}

static uint64_t read_field_set(rp_reader *in, const rp_channel *channel) {
    return channel->field_count ? rp_read_number(in, UINT64_MAX >> (64 - channel->field_count)) : 0;
}

static bool read_owner_or_stamp(rp_unpacker *unpacker, const rp_channel *channel, uint32_t slot,
                                rp_lane_change change) {
    rp_reader *in = &unpacker->in;
    uint64_t number = 0;
    if (change != RP_LANE_REMOVED && read_field_set(in, channel))
        rp_replica_read(unpacker, channel->fields->shape, (char *)&number);
    if (channel->kind == RP_CHANNEL_OWNER)
        rp_set_owner(unpacker->world, slot >> 6, number);
    else if (rp_reader_expect(in, !(number & RP__TAG_MASK) && number != RP__LIVE_BIT,
                              "a slot has a bad generation"))
        rp_set_stamp(unpacker->world, slot, (uint32_t)number);
    return rp_reader_ok(in);
}

static char *open_field(rp_world *model, const rp_channel_field *field, uint32_t lane) {
    return rp_store_write(&model->store, field->column, lane) + field->offset;
}

// A swarm's fields have masks of their own, without which an image would leave them out.
static void set_presence(rp_world *model, const rp_channel *channel, uint32_t lane, bool present) {
    if (channel->kind == RP_CHANNEL_TRANSFORM || channel->kind == RP_CHANNEL_RESOURCE)
        return;
    rp_store_assign(&model->store, channel->column, lane, present);
    for (uint32_t i = 0; channel->kind == RP_CHANNEL_SWARM && i < channel->field_count; i++)
        rp_store_assign(&model->store, channel->fields[i].column, lane, present);
}

static bool read_lane(rp_unpacker *unpacker, const rp_channel *channel, uint32_t lane,
                      rp_lane_change change) {
    rp_world *model = unpacker->world;
    rp_reader *in = &unpacker->in;
    rp_side side = rp_present_side(model);
    if (channel->kind <= RP_CHANNEL_STAMP)
        return read_owner_or_stamp(unpacker, channel, lane, change);
    if (change == RP_LANE_REMOVED) {
        if (rp_side_mask(&side, channel->column, lane >> 6) & rp_bit(lane))
            set_presence(model, channel, lane, false);
        return true;
    }
    bool present = rp_channel_lanes(&side, channel, lane >> 6) & rp_bit(lane);
    if (!rp_reader_expect(in, present || change == RP_LANE_GIVEN, "it changes what is not there"))
        return false;
    if (!rp_channel_prepare(model, channel, lane >> 6))
        return rp_reader_out_of_memory(in);
    set_presence(model, channel, lane, true);
    for (uint32_t i = 0; change == RP_LANE_GIVEN && i < channel->field_count; i++)
        memcpy(open_field(model, &channel->fields[i], lane), channel->fields[i].defaults,
               channel->fields[i].shape->size);
    RP_EACH_BIT (i, read_field_set(in, channel))
        rp_replica_read(unpacker, channel->fields[i].shape,
                        open_field(model, &channel->fields[i], lane));
    rp_engine_column column = channel->column - model->engine_columns;
    if (channel->kind != RP_CHANNEL_ENGINE || !channel->field_count || column == RP_LINKS)
        return rp_reader_ok(in);
    uint64_t number =
        rp_get_bits(open_field(model, channel->fields, lane), channel->fields->shape->size);
    return rp_reader_expect(in, rp_is_fit(model, column, number),
                            "an actor has a bad id, tag, layer or link");
}

static bool read_channel(rp_mirror *mirror, rp_unpacker *unpacker, const rp_channel *channel) {
    rp_reader *in = &unpacker->in;
    uint64_t end = channel->kind == RP_CHANNEL_RESOURCE ? 1
                   : channel->kind == RP_CHANNEL_SWARM
                       ? channel->info->swarm->rules->capacity
                       : mirror->model->state.tile_count * UINT64_C(64);
    for (uint64_t next = 0, code;
         (code = rp_read_number(in, (end - next) * RP_LANE_CHANGE_COUNT));) {
        uint32_t lane = (uint32_t)(next + (code - 1) / RP_LANE_CHANGE_COUNT);
        rp_lane_change change = (code - 1) % RP_LANE_CHANGE_COUNT;
        bool reshapes = channel->kind < RP_CHANNEL_COMPONENT ||
                        (channel->kind == RP_CHANNEL_COMPONENT && change != RP_LANE_PATCHED);
        if (!read_lane(unpacker, channel, lane, change) ||
            (reshapes && !note_reshaped(mirror, in, lane >> 6)))
            return false;
        next = lane + UINT64_C(1);
    }
    return rp_reader_ok(in);
}

bool rp_mirror_read(rp_mirror *mirror, rp_reader *reader) {
    rp_unpacker unpacker;
    rp_reader *in = &unpacker.in;
    rp_map_release(rp_memory_of(mirror->world), &mirror->reshaped);
    if (!rp_unpacker_begin(&unpacker, reader, mirror->model, NULL) || !rp_read_end(reader))
        return false;
    uint64_t base = rp_read_number(in, UINT64_MAX);
    if (base > mirror->applied)
        return rp_reader_fail(in, RP_BAD_INPUT,
                              "it builds on update %" PRIu64 ", which this mirror never had; a new "
                              "mirror needs a new replicator",
                              base);
    if (!read_whole_world(mirror, in))
        return false;
    for (uint64_t last = 0, index; (index = rp_read_number(in, mirror->channels.count));
         last = index)
        if (!rp_reader_expect(in, index > last, "its channels are out of order") ||
            !read_channel(mirror, &unpacker, &mirror->channels.at[index - 1]))
            return false;
    return rp_read_end(in);
}
