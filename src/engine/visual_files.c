// Tile grids and particle programs, from bytes. A renderer reads them, so no world takes part.
#include <reprise/visual.h>

#include "base/message.h"
#include "content/json/unicode.h"
#include "content/value.h"
#include "engine/reading.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SYMBOLS = 1024 };

static const rp_allocator heap;
static const rp_grid_tile no_tile = {-1, 0};

static rp_status parse(const char *path, const void *bytes, size_t size_bytes, const char *noun,
                       rp_status (*read)(void *context, rp_scene_value root), void *context,
                       rp_error *error) {
    rp_json_document document;
    rp_value_reader reader = {.document = &document, .subject = {noun, NULL}, .source = "a file"};
    rp_status status = rp_json_parse(&document, &heap, bytes ? bytes : "", bytes ? size_bytes : 0,
                                     path ? path : "");
    if (!status)
        status = read(context, (rp_scene_value){.reader_ = &reader, .json_ = document.root});
    if (document.status) {
        const char *report = rp_json_report(&document);
        status = rp_error_set(error, status ? status : document.status, "%.*s",
                              (int)strcspn(report, "\n"), report);
    } else if (status) {
        rp_error_set(error, status, "%s: %s", path ? path : "", rp_status_text(status));
    }
    rp_json_release(&document);
    return status;
}

typedef struct program_reader {
    rp_particle_program program;
    char *texture;
    size_t texture_capacity;
} program_reader;

static rp_status read_program(void *context, rp_scene_value root) {
    program_reader *self = context;
    const rp_type *type = RP_TYPE(rp_particle_program);
    const char *keys[RP_MAX_FIELDS + 1] = {0};
    for (size_t i = 0; i < type->field_count; i++)
        keys[i] = type->fields[i].name;
    rp_status status = rp_take_root(root, keys);
    if (status)
        return status;
    for (const rp_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (field->type->kind != RP_KIND_ASSET)
            rp_take_member(root, field, false, (char *)&self->program + field->offset);
    rp_scene_value texture = rp_scene_value_member(root, "texture");
    const char *path = rp_is_given(texture) ? rp_scene_value_text(texture) : "";
    if (!path)
        return rp_scene_value_fail(texture, "\"texture\" must be a path");
    if (self->texture && strlen(path) >= self->texture_capacity)
        return rp_scene_value_fail(texture, "the path of \"texture\" is too long");
    if (self->texture)
        memcpy(self->texture, path, strlen(path) + 1);
    return RP_OK;
}

rp_status rp_particle_program_parse(const char *path, const void *bytes, size_t size_bytes,
                                    rp_particle_program *program, char *texture,
                                    size_t texture_capacity, rp_error *error) {
    program_reader self = {.texture_capacity = texture_capacity};
    self.texture = texture;
    rp_status status =
        parse(path, bytes, size_bytes, "particle program", read_program, &self, error);
    if (!status && program)
        *program = self.program;
    return status;
}

typedef struct symbol {
    const char *text;
    size_t length;
    rp_grid_tile tile;
} symbol;

typedef struct grid_reader {
    symbol legend[MOST_SYMBOLS];
    size_t symbol_count;
    rp_tile_grid *grid;
} grid_reader;

static rp_grid_tile read_tile(rp_scene_value value) {
    static const rp_field frame = {"frame", RP_TYPE(int32_t), .meta.range = {-1, INT32_MAX}};
    static const rp_field height = {"height", RP_TYPE(float), .meta.range = {0, 1e6}};
    rp_grid_tile tile = {0};
    if (rp_scene_value_kind(value) != RP_SCENE_OBJECT) {
        rp_scene_value_read_field(value, &frame, &tile.frame);
    } else if (rp_take_object(value, RP_KEYS("frame", "height"))) {
        rp_take_member(value, &frame, false, &tile.frame);
        rp_take_member(value, &height, false, &tile.height);
    }
    return tile.frame < 0 ? no_tile : tile;
}

// JSON's texts are sound UTF-8, but a loop must move on whatever it meets.
static size_t length_of(const char *character) {
    size_t length = rp_utf8_length(character);
    return length ? length : 1;
}

static void read_legend(grid_reader *self, rp_scene_value legend) {
    RP_EACH_VALUE (entry, legend) {
        const char *key = rp_scene_value_key(entry);
        if (length_of(key) != strlen(key))
            rp_scene_value_fail(entry, "the legend's key \"%.40s\" must be one character", key);
        else if (self->symbol_count == MOST_SYMBOLS)
            rp_scene_value_fail(entry, "a legend has at most %d characters", MOST_SYMBOLS);
        else
            self->legend[self->symbol_count++] = (symbol){key, strlen(key), read_tile(entry)};
    }
}

static size_t width_of(rp_scene_value row) {
    size_t width = rp_scene_value_count(row);
    for (const char *text = rp_scene_value_text(row); text && *text; text += length_of(text))
        width++;
    return width;
}

static void read_symbols(const grid_reader *self, rp_scene_value row, rp_grid_tile *tiles) {
    const char *text = rp_scene_value_text(row);
    for (size_t column = 0; *text; text += length_of(text), column++) {
        const symbol *found = self->legend, *end = found + self->symbol_count;
        while (found < end && strncmp(found->text, text, found->length) != 0)
            found++;
        if (found < end) {
            tiles[column] = found->tile;
        } else if (*text != ' ') {
            rp_scene_value_fail(row, "character %zu of this row, \"%.*s\", is not in \"legend\"",
                                column + 1, (int)length_of(text), text);
            return;
        }
    }
}

static void read_row(const grid_reader *self, rp_scene_value row, rp_grid_tile *tiles) {
    if (rp_scene_value_text(row))
        read_symbols(self, row, tiles);
    else if (rp_scene_value_kind(row) != RP_SCENE_LIST)
        rp_scene_value_fail(row, "a row must be a text, or a list of frames");
    else
        RP_EACH_VALUE (value, row) {
            *tiles++ = read_tile(value);
        }
}

static rp_status read_grid(void *context, rp_scene_value root) {
    grid_reader *self = context;
    rp_status status = rp_take_root(root, RP_KEYS("version", "legend", "rows"));
    if (status)
        return status;
    read_legend(self, rp_take_container(root, "legend", RP_SCENE_OBJECT));
    if (!rp_is_given(rp_scene_value_member(root, "rows")))
        return rp_scene_value_fail(root, "\"rows\" is missing");
    rp_scene_value rows = rp_take_container(root, "rows", RP_SCENE_LIST);
    size_t width = 0, height = rp_scene_value_count(rows);
    RP_EACH_VALUE (row, rows) {
        width = width_of(row) > width ? width_of(row) : width;
    }
    if ((uint64_t)width * height > RP_MAX_GRID_TILES)
        return rp_scene_value_fail(rows, "it is %zu by %zu tiles, and may have at most %d in all",
                                   width, height, RP_MAX_GRID_TILES);
    if (!(self->grid = malloc(sizeof *self->grid + width * height * sizeof(rp_grid_tile))))
        return RP_OUT_OF_MEMORY;
    rp_grid_tile *tiles = (rp_grid_tile *)(self->grid + 1);
    *self->grid = (rp_tile_grid){(uint32_t)width, (uint32_t)height, tiles};
    for (size_t i = 0; i < width * height; i++)
        tiles[i] = no_tile;
    RP_EACH_VALUE (row, rows) {
        read_row(self, row, tiles);
        tiles += width;
    }
    return RP_OK;
}

rp_status rp_tile_grid_parse(const char *path, const void *bytes, size_t size_bytes,
                             rp_tile_grid **grid, rp_error *error) {
    grid_reader self = {0};
    rp_status status = parse(path, bytes, size_bytes, "tile grid", read_grid, &self, error);
    if (grid)
        *grid = status ? NULL : self.grid;
    if (status || !grid)
        free(self.grid);
    return status;
}

void rp_tile_grid_destroy(rp_tile_grid *grid) {
    free(grid);
}
