// The walls of a level. A tile is a metre square, with columns along X and rows along Z.
#ifndef GRID_H
#define GRID_H

#include <reprise/reprise.h>

enum { GRID_COLUMNS = 48, GRID_ROWS = 32, GRID_TILES = GRID_COLUMNS * GRID_ROWS, FAR_AWAY = 255 };

// Everything that fights does so at this height.
#define PLAY_HEIGHT 0.5f

// Each row has a bit for each tile of floor. All else is wall, also what is outside the grid.
RP_RESOURCE(Grid, RP_ARRAY(uint64_t, floor, GRID_ROWS));

// How many steps each tile is from the nearest goal, or FAR_AWAY.
RP_STRUCT(Routes, RP_ARRAY(uint8_t, steps, GRID_TILES));

// Keeps the walls of the file that the renderer draws, as a data asset.
rp_status grid_load(rp_world *world, const char *path);

bool grid_is_floor(const Grid *grid, int column, int row);
bool grid_is_wall_at(const Grid *grid, rp_vec3 point);
rp_vec3 grid_centre_of(int tile);

// Where a circle comes to rest once the walls that it overlaps have pushed it out.
rp_vec3 grid_push_out(const Grid *grid, rp_vec3 centre, float radius);
bool grid_can_see(const Grid *grid, rp_vec3 from, rp_vec3 to);

void routes_plan(Routes *routes, const Grid *grid, const rp_hit *goals, size_t count);

// The direction that leads toward a goal, or zero.
rp_vec3 routes_follow(const Routes *routes, const Grid *grid, rp_vec3 from);

#endif
