// Where the rows of a swarm are.
#include "player/picture/batches.h"

#include <reprise/swarm.h>

#include <string.h>

static void copy_positions(rp_world *world, const rp_component *swarm, rp_vec3 *positions,
                           uint32_t count) {
    const rp_field *field = rp_type_field(swarm->type, swarm->swarm->position);
    const char *column = rp_swarm_read_column(world, swarm, field->name);
    size_t stride = field->type->size;
    bool dense = rp_swarm_extent(world, swarm) == count;
    if (column && dense && stride == sizeof(rp_vec3)) {
        memcpy(positions, column, count * stride);
        return;
    }
    for (uint32_t i = 0, row = 0; column && i < count; i++, row++) {
        row = dense ? row : rp_swarm_next(world, swarm, row);
        const float *numbers = (const void *)(column + row * stride);
        positions[i] =
            (rp_vec3){numbers[0], numbers[1], stride == sizeof(rp_vec3) ? numbers[2] : 0};
    }
}

// The margin keeps the box around many of them sane too.
static bool is_sane(rp_vec3 position) {
    return rp_vec3_is_sane(rp_vec3_scale(position, 4));
}

enum { GROUP_SIZE = 8, COLUMNS = 3 * GROUP_SIZE };

typedef struct columns {
    float least[COLUMNS], most[COLUMNS], sum[COLUMNS];
} columns;

// Each group of positions is one row of numbers, whose columns the compiler works on at once.
static RP__ALWAYS_INLINE columns bound_columns(const rp_vec3 *positions, size_t groups) {
    columns all = {.sum = {0}};
    for (int i = 0; i < COLUMNS; i++)
        all.least[i] = INFINITY, all.most[i] = -INFINITY;
    for (size_t group = 0; group < groups; group++) {
        const float *numbers = (const void *)(positions + GROUP_SIZE * group);
#pragma GCC unroll 3
        for (int i = 0; i < COLUMNS; i++) {
            all.least[i] = rp_lesser(all.least[i], numbers[i]);
            all.most[i] = rp_greater(all.most[i], numbers[i]);
            all.sum[i] += numbers[i];
        }
    }
    return all;
}

RP__WIDE static columns bound_columns_wide(const rp_vec3 *positions, size_t groups) {
    return bound_columns(positions, groups);
}

// The bounds of the whole groups of positions. False if one is not sane.
static bool bound_quickly(const rp_vec3 *positions, uint32_t groups, bool wide, rp_bounds *bounds) {
    columns found = wide ? bound_columns_wide(positions, groups) : bound_columns(positions, groups);
    const float *least = found.least, *most = found.most, *sum = found.sum;
    rp_bounds all = RP_NO_BOUNDS;
    for (int i = 0; i < COLUMNS; i += 3) {
        rp_bounds own = {{least[i], least[i + 1], least[i + 2]},
                         {most[i], most[i + 1], most[i + 2]}};
        if (isnan(sum[i] + sum[i + 1] + sum[i + 2]) || !is_sane(own.least) || !is_sane(own.most))
            return false;
        rp_bounds_join(&all, own);
    }
    *bounds = all;
    return true;
}

static rp_vec3 *find_room(rp_pass *pass, uint32_t count) {
    rp_places *places = pass->places;
    if (places->swarm_count == RP_ITEM_COUNT(places->swarms, rp_buffer)) {
        rp_buffer *fresh = RP_PUSH(pass->composer, places->swarms, rp_buffer);
        if (!fresh)
            return NULL;
        *fresh = (rp_buffer){0};
    }
    rp_buffer *own = &RP_ITEMS(places->swarms, rp_buffer)[places->swarm_count++];
    own->size = 0;
    return rp_composer_push(pass->composer, own, count * sizeof(rp_vec3));
}

bool rp_rows_find(rp_pass *pass, const rp_component *swarm, rp_rows *rows) {
    uint32_t count = rp_swarm_count(pass->world, swarm);
    rp_vec3 *positions = count ? find_room(pass, count) : NULL;
    if (!positions)
        return false;
    if (pass->sight->pacer)
        rp_pacer_row_positions(pass->sight->pacer, swarm, positions, count);
    else
        copy_positions(pass->world, swarm, positions, count);
    rp_bounds bounds = RP_NO_BOUNDS;
    uint32_t groups = count / GROUP_SIZE;
    uint32_t kept =
        bound_quickly(positions, groups, pass->composer->wide, &bounds) ? groups * GROUP_SIZE : 0;
    for (uint32_t i = kept; i < count; i++) {
        if (!is_sane(positions[i]))
            continue;
        rp_bounds_add(&bounds, positions[i]);
        positions[kept++] = positions[i];
    }
    *rows = (rp_rows){positions, kept, rp_box_of(bounds)};
    return kept;
}

void rp_places_release(rp_places *places) {
    for (size_t i = 0; i < RP_ITEM_COUNT(places->swarms, rp_buffer); i++)
        rp_buffer_release(&rp_heap, &RP_ITEMS(places->swarms, rp_buffer)[i]);
    rp_buffer_release(&rp_heap, &places->swarms);
    rp_buffer_release(&rp_heap, &places->joints);
}
