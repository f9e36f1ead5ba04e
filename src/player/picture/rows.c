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

// The bounds of the whole fours of positions, as twelve columns that the compiler works on at once.
// False if one is not sane.
static bool bound_quickly(const rp_vec3 *positions, uint32_t fours, rp_bounds *bounds) {
    float least[12], most[12], sum[12] = {0};
    for (int i = 0; i < 12; i++)
        least[i] = INFINITY, most[i] = -INFINITY;
    for (size_t four = 0; four < fours; four++) {
        float numbers[12];
        memcpy(numbers, positions + 4 * four, sizeof numbers);
#pragma GCC unroll 1
        for (int i = 0; i < 12; i++) {
            least[i] = rp_lesser(least[i], numbers[i]);
            most[i] = rp_greater(most[i], numbers[i]);
            sum[i] += numbers[i];
        }
    }
    rp_bounds all = RP_NO_BOUNDS;
    for (int i = 0; i < 12; i += 3) {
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
    uint32_t kept = bound_quickly(positions, count / 4, &bounds) ? count / 4 * 4 : 0;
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
