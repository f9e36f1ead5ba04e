// The model's swarm, and its radius query, which looks at everything.
#include "model.h"

#include <stdlib.h>

static outcome spawn_row(model *world, Mote mote) {
    for (uint32_t index = 0; index < ROW_COUNT; index++) {
        if (!world->rows[index].alive) {
            world->rows[index] = (model_row){.alive = true, .mote = mote};
            return (outcome){.seen = index};
        }
    }
    milestones[FULL_SWARM]++;
    return (outcome){.status = RP_FULL};
}

void model_end_retiring_rows(model *world) {
    for (uint32_t index = 0; index < ROW_COUNT; index++)
        if (world->rows[index].retiring)
            world->rows[index] = (model_row){0};
}

static outcome clear_rows(model *world, bool deferred) {
    for (uint32_t index = 0; index < ROW_COUNT; index++) {
        world->rows[index].retiring = world->rows[index].alive;
        milestones[CLEARED_SWARM] += world->rows[index].alive;
    }
    if (!deferred)
        model_end_retiring_rows(world);
    return (outcome){0};
}

outcome model_swarm_deed(model *world, const deed *what, bool deferred) {
    model_row *row = &world->rows[what->number % ROW_COUNT];
    Mote mote = mote_of(what->number);
    if (what->kind == DEED_SPAWN_ROW)
        return spawn_row(world, mote);
    if (what->kind == DEED_CLEAR_ROWS)
        return clear_rows(world, deferred);
    if (what->kind == DEED_LOOK)
        return (outcome){.seen = model_look(world, mote.position)};
    if (!row->alive)
        return (outcome){.status = RP_NOT_PRESENT};
    if (what->kind == DEED_RETIRE_ROW)
        row->retiring = true;
    else
        row->mote = mote;
    return (outcome){0};
}

typedef struct sighting {
    float distance_squared;
    uint32_t rank; // Slots come first, and then rows.
    rp_vec3 position;
} sighting;

static int compare_sightings(const void *left, const void *right) {
    const sighting *a = left, *b = right;
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared ? -1 : 1;
    return (int)a->rank - (int)b->rank;
}

static size_t find_all(const model *world, rp_vec3 center, sighting *found) {
    size_t count = 0;
    for (uint32_t rank = 0; rank < SLOT_COUNT + ROW_COUNT; rank++) {
        const model_row *row = rank < SLOT_COUNT ? NULL : &world->rows[rank - SLOT_COUNT];
        if (row ? !row->alive : world->units[rank].life != LIVE)
            continue;
        rp_vec3 position = row ? row->mote.position : world->units[rank].position;
        rp_vec3 offset = rp_vec3_sub(position, center);
        float reach = SIGHT_RADIUS + (row ? MOTE_RADIUS : 0);
        if (rp_vec3_dot(offset, offset) <= reach * reach)
            found[count++] = (sighting){rp_vec3_dot(offset, offset), rank, position};
    }
    return count;
}

uint64_t model_look(const model *world, rp_vec3 center) {
    sighting found[SLOT_COUNT + ROW_COUNT];
    size_t count = find_all(world, center, found), rows = 0;
    qsort(found, count, sizeof *found, compare_sightings);
    milestones[FOUND_TOO_MANY] += count > MOST_HITS;
    count = count < MOST_HITS ? count : MOST_HITS;
    uint64_t digest = 0;
    for (const sighting *hit = found; hit < found + count; hit++) {
        bool is_row = hit->rank >= SLOT_COUNT;
        digest = digest_of_hit(digest, is_row ? RP_NULL_ACTOR : model_handle(world, hit->rank),
                               is_row ? hit->rank - SLOT_COUNT : 0, hit->position);
        rows += is_row;
    }
    milestones[FOUND_UNITS_AND_ROWS] += rows > 0 && rows < count;
    return digest;
}
