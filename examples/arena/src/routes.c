// Finds the way round walls. One search from the goals serves any number of walkers.
#include "grid.h"

#include <string.h>

enum { STRAIGHT_STEPS = 4, ALL_STEPS = 8 };

static const struct {
    int columns, rows;
} steps[ALL_STEPS] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

static int tile_at(rp_vec3 point) {
    return (int)point.z * GRID_COLUMNS + (int)point.x;
}

// The tile that a step leads to, or -1 if it would enter a wall or cut its corner.
static int step_from(const Grid *grid, int tile, int step) {
    int column = tile % GRID_COLUMNS, row = tile / GRID_COLUMNS;
    int next_column = column + steps[step].columns, next_row = row + steps[step].rows;
    bool open = grid_is_floor(grid, next_column, next_row) &&
                grid_is_floor(grid, column, next_row) && grid_is_floor(grid, next_column, row);
    return open ? next_row * GRID_COLUMNS + next_column : -1;
}

void routes_plan(Routes *routes, const Grid *grid, const rp_hit *goals, size_t count) {
    int queue[GRID_TILES], length = 0;
    memset(routes->steps, FAR_AWAY, sizeof routes->steps);
    for (size_t i = 0; i < count; i++) {
        if (grid_is_wall_at(grid, goals[i].position) || !routes->steps[tile_at(goals[i].position)])
            continue;
        queue[length] = tile_at(goals[i].position);
        routes->steps[queue[length++]] = 0;
    }
    for (int i = 0; i < length; i++) {
        int further = routes->steps[queue[i]] + 1;
        for (int step = 0; step < STRAIGHT_STEPS; step++) {
            int next = step_from(grid, queue[i], step);
            if (next >= 0 && further < routes->steps[next]) {
                routes->steps[next] = (uint8_t)further;
                queue[length++] = next;
            }
        }
    }
}

rp_vec3 routes_follow(const Routes *routes, const Grid *grid, rp_vec3 from) {
    if (grid_is_wall_at(grid, from))
        return (rp_vec3){0};
    int here = tile_at(from), best = here;
    for (int step = 0; step < ALL_STEPS; step++) {
        int next = step_from(grid, here, step);
        if (next >= 0 && routes->steps[next] < routes->steps[best])
            best = next;
    }
    if (routes->steps[best] == FAR_AWAY)
        return (rp_vec3){0};
    return rp_vec3_normalize(rp_vec3_sub(grid_centre_of(best), from));
}
