// Reads a level's walls from its tile grid, and says what they stop.
#include "grid.h"

// Makes the tile grid that its actor draws the world's Grid.
RP_MARKER(Solid);

static bool stands_up(rp_scene_value legend, char symbol) {
    rp_scene_value entry = rp_scene_value_member(legend, (char[]){symbol, 0});
    return rp_scene_value_kind(entry) == RP_SCENE_ABSENT ||
           rp_scene_value_kind(rp_scene_value_member(entry, "height")) != RP_SCENE_ABSENT;
}

static rp_status read_grid(void *context, rp_scene_value root) {
    Grid *grid = context;
    rp_scene_value legend = rp_scene_value_member(root, "legend");
    rp_scene_value line = rp_scene_value_first(rp_scene_value_member(root, "rows"));
    for (int row = 0; rp_scene_value_text(line); row++, line = rp_scene_value_next(line)) {
        const char *symbols = rp_scene_value_text(line);
        for (int column = 0; symbols[column]; column++) {
            if (column >= GRID_COLUMNS || row >= GRID_ROWS)
                return rp_scene_value_fail(line, "a level has at most %d columns and %d rows",
                                           GRID_COLUMNS, GRID_ROWS);
            grid->floor[row] |= (uint64_t)!stands_up(legend, symbols[column]) << column;
        }
    }
    return RP_OK;
}

rp_status grid_load(rp_world *world, const char *path) {
    Grid grid = {0};
    rp_status status = rp_data_parse(world, path, "tile grid", read_grid, &grid);
    return status == RP_OK ? rp_data_store(world, path, &grid, sizeof grid) : status;
}

static rp_status raise_walls(Solid *self, rp_world *world, rp_actor actor,
                             const rp_scene_view *scene) {
    const char *path = rp_string_text(world, rp_require(world, actor, rp_render)->tiles.path);
    rp_data data = rp_data_find(world, path);
    if (data.size_bytes != sizeof(Grid))
        return rp_world_fail(world, RP_USER_ERROR, "load_data has not loaded \"%s\"", path);
    *rp_get_resource(world, Grid) = *(const Grid *)data.bytes;
    return RP_OK;
}

bool grid_is_floor(const Grid *grid, int column, int row) {
    return column >= 0 && column < GRID_COLUMNS && row >= 0 && row < GRID_ROWS &&
           (grid->floor[row] >> column & 1);
}

bool grid_is_wall_at(const Grid *grid, rp_vec3 point) {
    bool inside = point.x >= 0 && point.x < GRID_COLUMNS && point.z >= 0 && point.z < GRID_ROWS;
    return !inside || !grid_is_floor(grid, (int)point.x, (int)point.z);
}

rp_vec3 grid_centre_of(int tile) {
    int column = tile % GRID_COLUMNS, row = tile / GRID_COLUMNS;
    return (rp_vec3){(float)column + 0.5f, PLAY_HEIGHT, (float)row + 0.5f};
}

static float nearest_in_tile(float value, int tile) {
    float low = (float)tile, high = low + 1;
    return value < low ? low : value > high ? high : value;
}

rp_vec3 grid_push_out(const Grid *grid, rp_vec3 centre, float radius) {
    for (int row = (int)(centre.z - radius); row <= (int)(centre.z + radius); row++) {
        for (int column = (int)(centre.x - radius); column <= (int)(centre.x + radius); column++) {
            if (grid_is_floor(grid, column, row))
                continue;
            rp_vec3 touch = {nearest_in_tile(centre.x, column), centre.y,
                             nearest_in_tile(centre.z, row)};
            rp_vec3 away = rp_vec3_sub(centre, touch);
            if (rp_vec3_length(away) < radius)
                centre = rp_vec3_add(touch, rp_vec3_scale(rp_vec3_normalize(away), radius));
        }
    }
    return centre;
}

bool grid_can_see(const Grid *grid, rp_vec3 from, rp_vec3 to) {
    int samples = (int)(rp_vec3_distance(from, to) * 4) + 1;
    for (int i = 1; i <= samples; i++) {
        if (grid_is_wall_at(grid, rp_vec3_lerp(from, to, (float)i / (float)samples)))
            return false;
    }
    return true;
}

RP_DEFINE_RESOURCE(Grid, .name = "grid");
RP_DEFINE_COMPONENT(Solid, .name = "solid", .required = RP_LIST(rp_render), .awake = raise_walls);
