// The random bot. It has no memory: every draw follows from the seed, the tick and the player, and
// input is held by drawing it for the tick at which its run began.
#include <reprise/bot.h>

#include <reprise/command.h>
#include <reprise/random.h>

#include "base/bits.h"
#include "world/calls.h"
#include "world/text.h"

enum { STRETCH_TICKS = 64, MAX_COMMANDS = 4, COMMAND_STREAM = 1 << 16 };

typedef struct bot {
    rp_world *world;
    const rp_component_info *info; // Of the value that is being made.
    char *value;
    uint64_t key;
    uint32_t draws;
    bool lacks_actor; // No actor meets a requirement.
    rp_status status;
} bot;

static uint64_t key_for(const rp_world *world, uint64_t tick, uint32_t player, uint32_t stream) {
    // The fixed step sets these apart from the game's own numbers.
    rp_tick when = {.seed = world->state.tick.seed, .number = tick, .fixed_step = UINT64_MAX};
    return rp_random(&when, player, stream);
}

static uint64_t mix(uint64_t key, uint32_t stream) {
    return rp_random(&(rp_tick){0}, key, stream);
}

static uint64_t draw(bot *self) {
    return mix(self->key, self->draws++);
}

// From zero to `most`.
static uint64_t draw_up_to(bot *self, uint64_t most) {
    return most == UINT64_MAX ? draw(self) : draw(self) % (most + 1);
}

// A place from zero to `span`, often at or beside either end or `origin`, which is where zero lies.
static uint64_t draw_place(bot *self, uint64_t span, uint64_t origin) {
    uint64_t kind = draw_up_to(self, 9);
    uint64_t reach = kind == 5 ? 1 : kind == 6 ? 10 : 100;
    uint64_t below = origin < reach ? origin : reach;
    uint64_t above = span - origin < reach ? span - origin : reach;
    switch (kind) {
    case 0:
        return 0;
    case 1:
        return span;
    case 2:
        return draw(self) & 1 ? span - (span != 0) : span != 0;
    case 3:
        return origin;
    case 5:
    case 6:
    case 7:
        return origin - below + draw_up_to(self, below + above);
    default:
        return draw_up_to(self, span);
    }
}

static int64_t draw_signed(bot *self, int64_t least, int64_t most) {
    int64_t origin = least > 0 ? least : most < 0 ? most : 0;
    uint64_t base = (uint64_t)least;
    return (int64_t)(base + draw_place(self, (uint64_t)most - base, (uint64_t)origin - base));
}

// The nearest whole number that is not outside `bound`, which is a lower one if `up`.
static int64_t signed_bound(double bound, bool up, int64_t limit) {
    if (bound >= (double)limit || bound <= (double)(-limit - 1))
        return bound > 0 ? limit : -limit - 1;
    int64_t whole = (int64_t)bound;
    return whole + (up ? (double)whole < bound : -((double)whole > bound));
}

static uint64_t unsigned_bound(double bound, bool up, uint64_t limit) {
    if (bound >= (double)limit || bound <= 0)
        return bound > 0 ? limit : 0;
    uint64_t whole = (uint64_t)bound;
    return whole + (up && (double)whole < bound);
}

static void fill_integer(bot *self, const rp_shape *leaf, char *value, const double *range) {
    uint64_t limit = UINT64_MAX >> (64 - 8 * leaf->size), bits;
    if (leaf->type->kind == RP_KIND_SIGNED) {
        int64_t top = (int64_t)(limit >> 1);
        int64_t least = range ? signed_bound(range[0], true, top) : -top - 1;
        int64_t most = range ? signed_bound(range[1], false, top) : top;
        bits = (uint64_t)draw_signed(self, least, most < least ? least : most);
    } else {
        uint64_t least = range ? unsigned_bound(range[0], true, limit) : 0;
        uint64_t most = range ? unsigned_bound(range[1], false, limit) : limit;
        bits = least + draw_place(self, most < least ? 0 : most - least, 0);
    }
    memcpy(value, &bits, leaf->size);
}

// Always finite, since no file or script can give a game anything else.
static double draw_real(bot *self, const double *range) {
    const double far = 1e6, limit = 1e38;
    double least = !range ? -far : range[0] < -limit ? -limit : range[0];
    double most = !range ? far : range[1] > limit ? limit : range[1];
    double share = (double)(draw(self) >> 40) * 0x1p-24, number;
    switch (draw_up_to(self, 7)) {
    case 0:
        return least;
    case 1:
        return most;
    case 2:
        number = 0;
        break;
    case 3:
        number = (double)draw_signed(self, -2, 2) / 2;
        break;
    case 4:
        number = range ? least + share * (most - least) : 2 * share - 1;
        break;
    default:
        number = range ? least + share * (most - least) : 200 * share - 100;
    }
    return number < least ? least : number > most ? most : number;
}

static void fill_real(bot *self, const rp_shape *leaf, char *value, const double *range) {
    double wide = draw_real(self, range);
    if (leaf->type->kind == RP_KIND_FLOAT)
        memcpy(value, &(float){(float)wide}, leaf->size);
    else if (leaf->type->kind == RP_KIND_FIXED)
        memcpy(value, &(int64_t){rp_fixed_from_double(wide).raw}, leaf->size);
    else
        memcpy(value, &wide, leaf->size);
}

// Whether a requirement names an actor in these bytes of the value.
static bool is_required(const bot *self, const char *part, size_t size_bytes) {
    for (uint32_t i = 0; i < self->info->check_count; i++)
        if (self->info->checks[i].offset - (size_t)(part - self->value) < size_bytes)
            return true;
    return false;
}

static uint64_t eligible_lanes(const bot *self, const char *field, uint32_t tile) {
    const rp_world *world = self->world;
    uint64_t lanes = rp_engine_mask(world, RP_STAMPS, tile);
    for (uint32_t i = 0; field && lanes && i < self->info->check_count; i++) {
        const rp_argument_check *check = &self->info->checks[i];
        const rp_component_info *wanted =
            rp_game_component_info(world->game, check->requirement->component);
        if (self->value + check->offset == field && wanted->id != world->game->transform_id)
            lanes &= rp_store_mask(&world->store, wanted->id, tile);
    }
    return lanes;
}

// The best-scoring tile and then lane win. So a held input keeps its actor while most others come
// and go, and the only actor of its type is not lost among a crowd.
static rp_actor draw_actor(bot *self, const char *field) {
    uint64_t key = draw(self), best = 0, lanes = 0;
    uint32_t tile = 0, slot = 0;
    for (uint32_t each = 0; each < self->world->state.tile_count; each++) {
        uint64_t eligible = eligible_lanes(self, field, each);
        if (eligible && mix(key, each) >= best) {
            best = mix(key, each);
            lanes = eligible;
            tile = each;
        }
    }
    best = 0;
    RP_EACH_BIT (lane, lanes) {
        if (mix(~key, lane) >= best) {
            best = mix(~key, lane);
            slot = tile * 64 + lane;
        }
    }
    return lanes ? rp_actor_in(self->world, slot) : RP_NULL_ACTOR;
}

static void fill_actor(bot *self, char *value) {
    bool required = is_required(self, value, sizeof(rp_actor));
    rp_actor actor = required || draw_up_to(self, 7) ? draw_actor(self, value) : RP_NULL_ACTOR;
    self->lacks_actor |= required && rp_actor_is_null(actor);
    memcpy(value, &actor, sizeof actor);
}

// The default, or an actor's id, is the likeliest to mean something to the game.
static void fill_string(bot *self, char *value) {
    static const char *const texts[] = {
        "", "a", "0", "two \"words\" \xC3\xA9 %s",
        "a text that is longer than the sixty-four bytes that a small buffer has room for"};
    enum { TEXT_COUNT = sizeof texts / sizeof *texts };
    uint64_t choice = draw_up_to(self, TEXT_COUNT + 2);
    if (choice > TEXT_COUNT)
        return;
    rp_actor_text room;
    const char *text = choice < TEXT_COUNT
                           ? texts[choice]
                           : rp_actor_id(self->world, draw_actor(self, NULL), &room);
    rp_string string;
    rp_status status = rp_intern_bytes(self->world, text, strlen(text), &string);
    self->status = self->status ? self->status : status;
    memcpy(value, &string, sizeof string);
}

static void fill(bot *self, const rp_shape *shape, char *value, const double *range);

static void fill_elements(bot *self, const rp_shape *shape, char *value, const double *range) {
    const rp_shape *element = shape->children;
    uint32_t capacity = shape->type->kind == RP_KIND_OPTIONAL ? 1 : (uint32_t)shape->type->capacity;
    uint32_t count = capacity;
    char *first = value + element->offset;
    if (shape->type->kind != RP_KIND_ARRAY) {
        count = (uint32_t)draw_place(self, capacity, 0);
        while (is_required(self, first + (size_t)count * element->size,
                           (size_t)(capacity - count) * element->size))
            count++;
        memset(value, 0, shape->size);
        memcpy(value, &count, shape->type->kind == RP_KIND_LIST ? sizeof count : 1);
    }
    for (uint32_t i = 0; i < count; i++)
        fill(self, element, first + (size_t)i * element->size, range);
}

// An asset keeps its default, since any other path would only name a missing file.
static void fill(bot *self, const rp_shape *shape, char *value, const double *range) {
    const rp_type *type = shape->type;
    const double *own = shape->field ? shape->field->meta.range : NULL;
    range = own && (own[0] != 0 || own[1] != 0) ? own : range;
    if (type->element) {
        fill_elements(self, shape, value, range);
    } else if (type->kind == RP_KIND_BOOL) {
        *value = (char)(draw(self) & 1);
    } else if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED) {
        fill_integer(self, shape, value, range);
    } else if (type->kind >= RP_KIND_FLOAT && type->kind <= RP_KIND_FIXED) {
        fill_real(self, shape, value, range);
    } else if (type->kind == RP_KIND_ENUM && type->case_count) {
        memcpy(value, &type->cases[draw_up_to(self, type->case_count - 1)].value, shape->size);
    } else if (type->kind == RP_KIND_ACTOR) {
        fill_actor(self, value);
    } else if (type->kind == RP_KIND_STRING) {
        fill_string(self, value);
    } else {
        for (uint32_t i = 0; i < shape->child_count; i++)
            fill(self, &shape->children[i], value + shape->children[i].offset, range);
    }
}

static bool begin_value(bot *self, const rp_component_info *info, rp_buffer *room) {
    room->size = 0;
    self->value = rp_buffer_push(rp_memory_of(self->world), room, (size_t)info->size + 1);
    if (!self->value) {
        self->status = rp_out_of_memory(self->world);
        return false;
    }
    self->info = info;
    self->lacks_actor = false;
    if (info->size)
        memcpy(self->value, info->defaults, info->size);
    return true;
}

// Each field cuts time into stretches, and each stretch into runs of one length.
static uint64_t start_of_run(const rp_world *world, uint32_t player, uint32_t field) {
    static const uint8_t lengths[] = {1, 3, 5, 8, 16, 24, 32, STRETCH_TICKS};
    uint64_t tick =
        world->state.tick.number + mix(key_for(world, 0, player, field), 0) % STRETCH_TICKS;
    uint64_t stretch = key_for(world, tick / STRETCH_TICKS, player, field);
    return tick - tick % STRETCH_TICKS % lengths[mix(~stretch, 0) % sizeof lengths];
}

static void give_input(bot *self, uint32_t player, rp_buffer *room) {
    rp_world *world = self->world;
    const rp_component_info *info = &world->game->components[world->game->input_id];
    if (!begin_value(self, info, room))
        return;
    for (uint32_t i = 0; i < info->shape.child_count; i++) {
        const rp_shape *field = &info->shape.children[i];
        self->key = key_for(world, start_of_run(world, player, i), player, i);
        self->draws = 1;
        fill(self, field, self->value + field->offset, NULL);
    }
    if (!self->status)
        self->status = rp_input_give(world, player, info->descriptor, self->value, info->size);
}

static const rp_component_info *draw_command(bot *self) {
    const rp_game *game = self->world->game;
    const rp_component_info *chosen = NULL;
    for (uint32_t id = 0, seen = 0; id < game->component_count; id++)
        if (game->components[id].storage == RP_STORAGE_COMMAND && !draw_up_to(self, seen++))
            chosen = &game->components[id];
    return chosen;
}

// Half of the ticks get no command, a quarter get one, and so on.
static void issue_commands(bot *self, uint32_t player, rp_buffer *room) {
    self->key = key_for(self->world, self->world->state.tick.number, player, COMMAND_STREAM);
    self->draws = 0;
    for (int i = 0; i < MAX_COMMANDS && !self->status && (draw(self) & 1); i++) {
        const rp_component_info *info = draw_command(self);
        if (!info || !begin_value(self, info, room))
            return;
        fill(self, &info->shape, self->value, NULL);
        if (!self->status && !self->lacks_actor)
            self->status =
                rp_command_issue(self->world, player, info->descriptor, self->value, info->size);
    }
}

rp_status rp_world_run_random_bots(rp_world *world) {
    const rp_game *game = world->game;
    bot self = {.world = world, .status = rp_check_idle(world, "run the bots")};
    rp_buffer room = {0};
    uint32_t players = game->rules.players ? game->rules.players : 1;
    for (uint32_t player = 0; player < players && !self.status; player++) {
        if (game->input_id != RP_NO_ID)
            give_input(&self, player, &room);
        issue_commands(&self, player, &room);
    }
    rp_buffer_release(rp_memory_of(world), &room);
    return self.status;
}
