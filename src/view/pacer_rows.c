// Swarm rows between two steps. A row has no generation, so the trail notes every spawn as a jump.
#include "view/pacer.h"

#include "base/message.h"
#include "world/calls.h"
#include "world/swarm/rows.h"

#include <reprise/detail/system.h>

rp_status rp_pacer_previous_row(rp_pacer *pacer, const rp_component *swarm, uint32_t index,
                                void *row, size_t size_bytes) {
    rp_world *world = pacer->world;
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    if (!info)
        return rp_unknown_type(world, swarm, RP_STORAGE_SWARM);
    if (!row || size_bytes != info->size)
        return rp_world_fail(world, RP_WRONG_TYPE, "swarm \"%s\" needs a value of %u byte%s",
                             swarm->name, (unsigned)info->size, rp_plural(info->size));
    if (index >> 12 >= world->store.page_capacity ||
        !(rp_mask_before(world, info->id, index >> 6) & rp_bit(index)))
        return rp_world_fail(world, RP_NOT_PRESENT,
                             "row %u of swarm \"%s\" did not live before the latest step",
                             (unsigned)index, swarm->name);
    memset(row, 0, size_bytes);
    for (uint32_t i = 0; i < info->swarm->field_count; i++) {
        const rp_swarm_field *field = &info->swarm->fields[i];
        const void *value =
            rp_value_before(world, rp_swarm_field_column(world, info->id, i), index);
        if (value)
            memcpy((char *)row + field->offset, value, field->shape.size);
    }
    return RP_OK;
}

// The lanes of a tile whose rows have come from where they were before the latest step.
static uint64_t sliding_lanes(rp_world *world, uint32_t id, uint32_t tile) {
    return rp_mask_before(world, id, tile) & ~rp_trail_jumps(world, id, tile);
}

bool rp_pacer_row_jumped(rp_pacer *pacer, const rp_component *swarm, uint32_t index) {
    rp_world *world = pacer->world;
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    return info && rp_row_lives(world, info->id, index) &&
           !(sliding_lanes(world, info->id, index >> 6) & rp_bit(index));
}

// One tile of a swarm's positions, each of `width` floats.
typedef struct tile_positions {
    const float *before, *now;
    uint64_t live, sliding;
    uint32_t width;
    bool wide;
} tile_positions;

static inline rp_vec3 position_at(const float *block, size_t lane, uint32_t width) {
    const float *at = block + lane * width;
    return (rp_vec3){at[0], at[1], width == 3 ? at[2] : 0};
}

static RP__ALWAYS_INLINE void blend_full_tile(const float *restrict before,
                                              const float *restrict now, float t,
                                              float *restrict blended) {
    for (int i = 0; i < 64 * 3; i++)
        blended[i] = before[i] + (now[i] - before[i]) * t;
}

RP__WIDE static void blend_full_tile_wide(const float *restrict before, const float *restrict now,
                                          float t, float *restrict blended) {
    blend_full_tile(before, now, t, blended);
}

// Returns how many it wrote, which is at most `room`.
static uint32_t blend_tile(const tile_positions *tile, float t, rp_vec3 *positions, uint32_t room) {
    if (tile->width == 3 && room >= 64 && (tile->live & tile->sliding) == UINT64_MAX) {
        if (tile->wide)
            blend_full_tile_wide(tile->before, tile->now, t, (float *)positions);
        else
            blend_full_tile(tile->before, tile->now, t, (float *)positions);
        return 64;
    }
    uint32_t count = 0;
    RP_EACH_BIT (lane, tile->live) {
        if (count == room)
            break;
        rp_vec3 now = position_at(tile->now, lane, tile->width);
        positions[count++] =
            tile->sliding & rp_bit(lane)
                ? rp_vec3_lerp(position_at(tile->before, lane, tile->width), now, t)
                : now;
    }
    return count;
}

uint32_t rp_pacer_row_positions(rp_pacer *pacer, const rp_component *swarm, rp_vec3 *positions,
                                uint32_t capacity) {
    rp_world *world = pacer->world;
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    if (!info || info->swarm->position_field == RP_NO_ID)
        return 0;
    uint32_t column = rp_swarm_field_column(world, info->id, info->swarm->position_field);
    uint32_t tile_count = positions ? rp_swarm_tile_count(world, info->id) : 0, written = 0;
    for (uint32_t tile = 0; tile < tile_count && written < capacity; tile++) {
        tile_positions both = {
            .now = (const void *)rp_store_value(&world->store, column, tile * 64),
            .live = rp_swarm_lanes(world, info->id, tile),
            .sliding = pacer->fraction == 1 ? 0 : sliding_lanes(world, info->id, tile),
            .width = world->store.columns[column].size / (uint32_t)sizeof(float),
            .wide = world->store.wide};
        const rp_frozen_page *page = both.sliding ? rp_page_before(world, column, tile) : NULL;
        both.before = page ? (const void *)page->blocks[tile & 63] : both.now;
        written += blend_tile(&both, pacer->fraction, positions + written, capacity - written);
    }
    return rp_swarm_cache_of(world, info->id)->count;
}
