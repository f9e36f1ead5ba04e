// A grid has one geometry for each way in which an atlas that it is drawn with divides.
#include "player/picture/tiles.h"

#include "player/picture/images.h"
#include "player/picture/shapes.h"

#include <stdlib.h>

// Beside blocks, the flat tiles write depth. They lie this far back, so that sprites show on them.
#define FLOOR_DEPTH 0.002f

typedef struct atlas {
    uint32_t columns, rows; // Zero if there is no image.
    rp_vec4 first_frame;
} atlas;

typedef struct variant {
    struct variant *next;
    atlas atlas;
    uint64_t picture; // The last that used it.
    rp_shape_mesh mesh;
} variant;

typedef struct grid_file {
    rp_tile_grid *grid;
    bool solid;
    variant *variants;
} grid_file;

static void release(void *content) {
    grid_file *file = content;
    for (variant *each = file->variants, *next; each; each = next) {
        next = each->next;
        rp_mesh_release(&each->mesh);
        free(each);
    }
    rp_tile_grid_destroy(file->grid);
    free(file);
}

static void *decode(rp_pass *pass, rp_decoded *source, const rp_asset_view *view, rp_error *error) {
    grid_file *file = rp_composer_allocate(pass->composer, sizeof *file);
    if (!file ||
        rp_tile_grid_parse(source->path, view->bytes, view->size_bytes, &file->grid, error)) {
        free(file);
        return NULL;
    }
    for (uint32_t i = 0; i < file->grid->columns * file->grid->rows; i++)
        file->solid |= file->grid->tiles[i].height > 0;
    return file;
}

static float height_at(const rp_tile_grid *grid, uint32_t column, uint32_t row) {
    bool inside = column < grid->columns && row < grid->rows;
    return inside ? grid->tiles[row * grid->columns + column].height : 0;
}

// `top` is the block's front. Each side reaches down to its neighbour.
static void add_sides(rp_composer *composer, rp_shape_mesh *mesh, const rp_tile_grid *grid,
                      uint32_t column, uint32_t row, rp_quad top) {
    const struct {
        rp_vec3 corner, right;
        float neighbour;
    } sides[] = {{{0, -1, 0}, {1, 0, 0}, height_at(grid, column, row + 1)},
                 {{1, -1, 0}, {0, 1, 0}, height_at(grid, column + 1, row)},
                 {{1, 0, 0}, {-1, 0, 0}, height_at(grid, column, row - 1)},
                 {{0, 0, 0}, {0, -1, 0}, height_at(grid, column - 1, row)}};
    for (int i = 0; i < 4; i++) {
        float foot = sides[i].neighbour > 0 ? sides[i].neighbour : -FLOOR_DEPTH;
        if (foot < top.corner.z)
            rp_mesh_add_quad(composer, mesh,
                             (rp_quad){rp_vec3_add(top.corner, sides[i].corner),
                                       sides[i].right,
                                       {0, 0, foot - top.corner.z},
                                       top.uv,
                                       top.shade});
    }
    rp_vec3 back = {top.corner.x + 1, top.corner.y, -FLOOR_DEPTH};
    rp_mesh_add_quad(composer, mesh, (rp_quad){back, {-1, 0, 0}, top.down, top.uv, top.shade});
}

static void build(rp_composer *composer, const grid_file *file, const rp_image *image,
                  variant *own) {
    // Without a texture, these tell the frames apart.
    static const uint8_t shades[] = {255, 110, 175, 50, 215, 80, 140, 25};
    const rp_tile_grid *grid = file->grid;
    for (uint32_t i = 0; i < grid->columns * grid->rows; i++) {
        rp_grid_tile tile = grid->tiles[i];
        if (tile.frame < 0)
            continue;
        uint32_t column = i % grid->columns, row = i / grid->columns, frame = (uint32_t)tile.frame;
        float z = tile.height > 0 || !file->solid ? tile.height : -FLOOR_DEPTH;
        rp_quad top = {{(float)column, -(float)row, z},
                       {1, 0, 0},
                       {0, -1, 0},
                       rp_atlas_frame(image, own->atlas.columns, own->atlas.rows, frame),
                       shades[image ? 0 : frame % sizeof shades]};
        rp_mesh_add_quad(composer, &own->mesh, top);
        if (tile.height > 0)
            add_sides(composer, &own->mesh, grid, column, row, top);
    }
    rp_mesh_finish(composer, &own->mesh);
}

static bool is_same(const atlas *a, const atlas *b) {
    return a->columns == b->columns && a->rows == b->rows && a->first_frame.x == b->first_frame.x &&
           a->first_frame.y == b->first_frame.y;
}

// One that the last picture did not use is made over, so that they cannot pile up.
static variant *find_variant(rp_composer *composer, grid_file *file, const atlas *wanted) {
    variant *spare = NULL;
    for (variant *each = file->variants; each; each = each->next) {
        if (is_same(&each->atlas, wanted))
            return each;
        spare = each->picture + 1 < composer->pictures ? each : spare;
    }
    if (!spare && (spare = rp_composer_allocate(composer, sizeof *spare))) {
        spare->next = file->variants;
        file->variants = spare;
    }
    if (spare) {
        rp_mesh_release(&spare->mesh);
        spare->atlas = *wanted;
    }
    return spare;
}

rp_tiles rp_tiles_of(rp_pass *pass, const rp_render *render, const rp_image *image) {
    static const rp_decoder decoder = {3, decode, release, false};
    rp_composer *composer = pass->composer;
    if (!render->tiles.path.hash)
        return (rp_tiles){.broken = true};
    const rp_decoded *source = rp_decoded_of(pass, &decoder, render->tiles);
    atlas wanted = {0};
    if (image)
        wanted = (atlas){render->atlas_columns + !render->atlas_columns, render->atlas_rows,
                         rp_atlas_frame(image, render->atlas_columns, render->atlas_rows, 0)};
    grid_file *file = source->content;
    variant *own = file ? find_variant(composer, file, &wanted) : NULL;
    if (!own)
        return (rp_tiles){.broken = source->broken};
    own->picture = composer->pictures;
    if (!own->mesh.geometry.number)
        build(composer, file, image, own);
    return (rp_tiles){&own->mesh, file->solid, false};
}
