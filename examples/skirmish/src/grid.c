// Sorts soldiers into cells, then floods outwards from the occupied cells, so that every cell knows
// its nearest occupied one. The cost is linear in soldiers plus cells.
#include "grid.h"

enum { SIDE_CELLS = 64, CELL_COUNT = SIDE_CELLS * SIDE_CELLS, NO_CELL = CELL_COUNT };

struct Grid {
    uint32_t
        first[CELL_COUNT + 1]; // Cell c holds soldiers[first[c]] to soldiers[first[c + 1] - 1].
    uint16_t nearest[CELL_COUNT];
    uint16_t queue[CELL_COUNT];
    rp_actor *soldiers;
};

static uint32_t coordinate(float metres) {
    float cells = (metres + FIELD_RADIUS_METRES) * (SIDE_CELLS / (2 * FIELD_RADIUS_METRES));
    return cells >= SIDE_CELLS ? SIDE_CELLS - 1 : cells > 0 ? (uint32_t)cells : 0;
}

static uint32_t cell_of(rp_vec3 position) {
    return coordinate(position.z) * SIDE_CELLS + coordinate(position.x);
}

static void flood(Grid *grid) {
    uint32_t queued = 0;
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++) {
        bool occupied = grid->first[cell] < grid->first[cell + 1];
        grid->nearest[cell] = (uint16_t)(occupied ? cell : NO_CELL);
        if (occupied)
            grid->queue[queued++] = (uint16_t)cell;
    }
    for (uint32_t next = 0; next < queued; next++) {
        uint32_t cell = grid->queue[next];
        uint32_t column = cell % SIDE_CELLS;
        // Stepping off the top row wraps round to a number that is past the last cell too.
        uint32_t neighbours[] = {cell - SIDE_CELLS, cell + SIDE_CELLS,
                                 column > 0 ? cell - 1 : NO_CELL,
                                 column < SIDE_CELLS - 1 ? cell + 1 : NO_CELL};
        for (size_t i = 0; i < 4; i++) {
            if (neighbours[i] >= CELL_COUNT || grid->nearest[neighbours[i]] != NO_CELL)
                continue;
            grid->nearest[neighbours[i]] = grid->nearest[cell];
            grid->queue[queued++] = (uint16_t)neighbours[i];
        }
    }
}

static void *scratch(rp_job *job, size_t size_bytes) {
    void *memory = rp_job_scratch(job, size_bytes);
    if (!memory)
        rp_job_fault(job, RP_NULL_ACTOR, "no memory for the grid");
    return memory;
}

const Grid *grid_build(rp_job *job, Team team) {
    Grid *grid = scratch(job, sizeof *grid);
    if (!grid)
        return NULL;
    RP_FOR_EACH (job, soldier, RP_READ(Side, side), RP_READ(rp_transform, transform),
                 RP_WITH(Health), RP_WITHOUT(Fleeing))
        if (side->team == team)
            grid->first[cell_of(transform->position)]++;

    // Each entry becomes the end of its cell, and moves to the start as the cell fills.
    for (uint32_t cell = 1; cell <= CELL_COUNT; cell++)
        grid->first[cell] += grid->first[cell - 1];
    uint32_t count = grid->first[CELL_COUNT];
    grid->soldiers = count > 0 ? scratch(job, count * sizeof(rp_actor)) : NULL;
    if (!grid->soldiers)
        return NULL;
    RP_FOR_EACH (job, soldier, RP_READ(Side, side), RP_READ(rp_transform, transform),
                 RP_WITH(Health), RP_WITHOUT(Fleeing))
        if (side->team == team)
            grid->soldiers[--grid->first[cell_of(transform->position)]] = soldier;

    flood(grid);
    return grid;
}

rp_actor grid_pick_near(const Grid *grid, rp_vec3 position, uint64_t choice) {
    uint32_t cell = grid->nearest[cell_of(position)];
    uint32_t count = grid->first[cell + 1] - grid->first[cell];
    return grid->soldiers[grid->first[cell] + choice % count];
}
