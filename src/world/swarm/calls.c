// The world's calls on swarms, and their checks.
#include "world/calls.h"
#include "base/message.h"
#include "world/swarm/rows.h"
#include "world/trail.h"

// Null, with `status` and the world's error set, if the call is refused.
static const rp_component_info *open_swarm(rp_world *world, const rp_component *swarm,
                                           const char *what, rp_status *status) {
    *status = RP_NOT_ALLOWED;
    if (rp_is_barred(world, what))
        return NULL;
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    *status = info ? RP_OK : rp_unknown_type(world, swarm, RP_STORAGE_SWARM);
    return info;
}

// The same for a call that changes the swarm, which a sealed world does not allow.
static const rp_component_info *open_to_change(rp_world *world, const rp_component *swarm,
                                               const char *what, rp_status *status) {
    if (!world->sealed)
        return open_swarm(world, swarm, what, status);
    *status = rp_check_changeable(world, what);
    return NULL;
}

static rp_status refuse_size(rp_world *world, const rp_component_info *info) {
    return rp_world_fail(world, RP_WRONG_TYPE, "swarm \"%s\" needs a value of %u byte%s",
                         info->descriptor->name, (unsigned)info->size, rp_plural(info->size));
}

static rp_status check_rows(rp_world *world, const rp_component_info *info, const char *rows,
                            size_t size_bytes, uint32_t count) {
    if (size_bytes != info->size)
        return refuse_size(world, info);
    for (size_t i = 0; rows && (info->shape.holds & RP_HOLDS_COUNTED) && i < count; i++)
        if (!rp_shape_valid(&info->shape, rows + i * size_bytes))
            return rp_world_fail(world, RP_OUT_OF_BOUNDS,
                                 "swarm \"%s\" has a list whose count is above its capacity",
                                 info->descriptor->name);
    return RP_OK;
}

static rp_status refuse_index(rp_world *world, const rp_component_info *info, const char *verb,
                              uint32_t index) {
    return rp_world_fail(world, RP_NOT_PRESENT,
                         "cannot %s row %u of swarm \"%s\": no row lives at that index", verb,
                         (unsigned)index, info->descriptor->name);
}

rp_status rp_swarm_spawn(rp_world *world, const rp_component *swarm, const void *rows,
                         size_t size_bytes, uint32_t count, uint32_t *indices) {
    rp_status status;
    const rp_component_info *info = open_to_change(world, swarm, "spawn a row", &status);
    if (!info || (status = check_rows(world, info, rows, size_bytes, count)))
        return status;
    return rp_rows_spawn(world, info, rows ? rows : info->defaults, rows ? size_bytes : 0, count,
                         indices);
}

rp_status rp_swarm_retire(rp_world *world, const rp_component *swarm, uint32_t index) {
    rp_status status;
    const rp_component_info *info = open_to_change(world, swarm, "retire a row", &status);
    if (!info)
        return status;
    if (!rp_row_lives(world, info->id, index))
        return refuse_index(world, info, "retire", index);
    return rp_row_retire(world, info->id, index) ? RP_OK : rp_out_of_memory(world);
}

rp_status rp_swarm_teleport(rp_world *world, const rp_component *swarm, uint32_t index) {
    rp_status status;
    const rp_component_info *info = open_swarm(world, swarm, "teleport a row", &status);
    if (!info)
        return status;
    if (rp_is_write_barred(world, "teleport a row"))
        return RP_NOT_ALLOWED;
    if (!rp_row_lives(world, info->id, index))
        return refuse_index(world, info, "teleport", index);
    rp_note_jump(world, info->id, index >> 6, rp_bit(index));
    return RP_OK;
}

rp_status rp_swarm_clear(rp_world *world, const rp_component *swarm) {
    rp_status status;
    const rp_component_info *info = open_to_change(world, swarm, "clear a swarm", &status);
    if (!info)
        return status;
    if (!rp_rows_retire_all(world, info->id))
        return rp_out_of_memory(world);
    // A job's retirement waits for an idle host only in a world that has stopped for good.
    if (!world->deferring)
        rp_rows_settle(world, info);
    return RP_OK;
}

rp_status rp_swarm_get(rp_world *world, const rp_component *swarm, uint32_t index, void *row,
                       size_t size_bytes) {
    rp_status status;
    const rp_component_info *info = open_swarm(world, swarm, "read a row", &status);
    if (!info)
        return status;
    if (!row || size_bytes != info->size)
        return refuse_size(world, info);
    if (!rp_row_lives(world, info->id, index))
        return refuse_index(world, info, "get", index);
    rp_row_read(world, info, index, row);
    return RP_OK;
}

rp_status rp_swarm_set(rp_world *world, const rp_component *swarm, uint32_t index, const void *row,
                       size_t size_bytes) {
    rp_status status;
    if (rp_is_write_barred(world, "write a row"))
        return RP_NOT_ALLOWED;
    const rp_component_info *info = open_swarm(world, swarm, "write a row", &status);
    if (!info || (status = check_rows(world, info, row, row ? size_bytes : 0, 1)))
        return status;
    if (!rp_row_lives(world, info->id, index))
        return refuse_index(world, info, "set", index);
    return rp_row_write(world, info, index, row) ? RP_OK : rp_out_of_memory(world);
}

static const rp_component_info *open_columns(rp_world *world, const rp_component *swarm,
                                             void *columns, size_t field_count, rp_status *status) {
    if (columns)
        memset(columns, 0, field_count * sizeof(void *));
    const rp_component_info *info = open_swarm(world, swarm, "use a swarm's columns", status);
    if (!info || (columns && field_count == info->swarm->field_count))
        return info;
    *status =
        rp_world_fail(world, RP_WRONG_TYPE, "swarm \"%s\" needs room for %u column%s", swarm->name,
                      (unsigned)info->swarm->field_count, rp_plural(info->swarm->field_count));
    return NULL;
}

rp_status rp_swarm_read_columns(rp_world *world, const rp_component *swarm, const void **columns,
                                size_t field_count) {
    rp_status status;
    const rp_component_info *info = open_columns(world, swarm, columns, field_count, &status);
    if (info)
        rp_rows_read_columns(world, info, 0, info->swarm->field_count, columns);
    return status;
}

rp_status rp_swarm_get_columns(rp_world *world, const rp_component *swarm, void **columns,
                               size_t field_count) {
    rp_status status;
    const rp_component_info *info = open_columns(world, swarm, columns, field_count, &status);
    if (info && rp_is_write_barred(world, "write a swarm's columns"))
        return RP_NOT_ALLOWED;
    if (info && !rp_rows_open_columns(world, info, 0, info->swarm->field_count, columns))
        return rp_out_of_memory(world);
    return status;
}

static const rp_component_info *open_column(rp_world *world, const rp_component *swarm,
                                            const char *name, uint32_t *field) {
    rp_status status;
    rp_nearest nearest = {.wanted = name ? name : ""};
    const rp_component_info *info = open_swarm(world, swarm, "use a swarm's column", &status);
    if (!info)
        return NULL;
    for (*field = 0; *field < info->swarm->field_count; ++*field)
        if (!strcmp(info->shape.children[*field].field->name, nearest.wanted))
            return info;
    for (uint32_t i = 0; i < info->swarm->field_count; i++)
        rp_nearest_offer(&nearest, info->shape.children[i].field->name);
    rp_world_fail(world, RP_UNKNOWN_FIELD, "swarm \"%s\" has no field \"%s\"%s", swarm->name,
                  nearest.wanted, rp_nearest_hint(&nearest));
    return NULL;
}

const void *rp_swarm_read_column(rp_world *world, const rp_component *swarm, const char *field) {
    uint32_t number;
    const void *column = NULL;
    const rp_component_info *info = open_column(world, swarm, field, &number);
    if (info)
        rp_rows_read_columns(world, info, number, 1, &column);
    return column;
}

void *rp_swarm_get_column(rp_world *world, const rp_component *swarm, const char *field) {
    uint32_t number;
    void *column = NULL;
    const rp_component_info *info = open_column(world, swarm, field, &number);
    if (info && !rp_is_write_barred(world, "write a swarm's column") &&
        !rp_rows_open_columns(world, info, number, 1, &column))
        rp_out_of_memory(world);
    return column;
}

uint32_t rp_swarm_count(const rp_world *world, const rp_component *swarm) {
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    return info ? rp_swarm_cache_of(world, info->id)->count : 0;
}

uint32_t rp_swarm_extent(const rp_world *world, const rp_component *swarm) {
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    return info ? rp_rows_extent(world, info->id) : 0;
}

bool rp_swarm_alive(const rp_world *world, const rp_component *swarm, uint32_t index) {
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    return info && rp_row_lives(world, info->id, index);
}

uint32_t rp_swarm_next(const rp_world *world, const rp_component *swarm, uint32_t from) {
    const rp_component_info *info = rp_swarm_info_of(world, swarm);
    uint32_t end = info ? rp_swarm_tile_count(world, info->id) : 0;
    uint64_t wanted = UINT64_MAX << (from & 63);
    for (uint32_t tile = from >> 6; tile < end; tile++, wanted = UINT64_MAX) {
        uint64_t lanes = rp_swarm_lanes(world, info->id, tile) & wanted;
        if (lanes)
            return tile * 64 + rp_lowest_bit(lanes);
    }
    return RP_NO_INDEX;
}
