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

bool rp_rows_find(rp_pass *pass, const rp_component *swarm, rp_rows *rows) {
    uint32_t count = rp_swarm_count(pass->world, swarm), kept = 0;
    if (!count)
        return false;
    rp_vec3 *positions =
        rp_arena_allocate(&rp_heap, &pass->places->rows, count * sizeof *positions);
    if (!positions) {
        pass->composer->short_of_memory = true;
        return false;
    }
    if (pass->subject->pacer)
        rp_pacer_row_positions(pass->subject->pacer, swarm, positions, count);
    else
        copy_positions(pass->world, swarm, positions, count);
    rp_bounds bounds = RP_NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        rp_vec3 position = positions[i];
        // The margin keeps the box around all of them sane too.
        if (!rp_vec3_is_sane(rp_vec3_scale(position, 4)))
            continue;
        rp_bounds_add(&bounds, position);
        positions[kept++] = position;
    }
    *rows = (rp_rows){positions, kept, rp_box_of(bounds)};
    return kept;
}
