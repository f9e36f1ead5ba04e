// What a sound game does not notice: its instances being suspended and resumed, and its unhashed
// fields being scrambled.
#include "lab/check/checker.h"

#include "world/lifecycle.h"

// The streams of the checker's random numbers. Those from the last on are offsets within a value.
enum { STREAM_FATE, STREAM_VALUES };

// The greatest magnitude of a scrambled number that has no range.
#define PLAIN_LIMIT 1000.0

static uint64_t key_of(uint32_t column, uint32_t slot) {
    return (uint64_t)column << 32 | slot;
}

// Half of the instances are suspended, and half of those are rebuilt from nothing.
static void visit_instance(rp_checker *checker, const rp_component_info *info, uint32_t slot,
                           rp_callback callback, bool all) {
    rp_world *world = checker->world;
    uint64_t fate = rp_checker_random(checker, key_of(info->id, slot), STREAM_FATE);
    if (!all && (fate & 1))
        return;
    if (callback == RP_CALL_RESUME && info->has_native && (all || (fate & 2))) {
        rp_call(world, info, slot, RP_CALL_DEINIT);
        rp_shape_clear_native(&info->shape, rp_store_write(&world->store, info->id, slot));
    }
    rp_call(world, info, slot, callback);
}

static void visit_instances(rp_checker *checker, rp_callback callback, bool all) {
    rp_world *world = checker->world;
    uint16_t ids[RP_MAX_COMPONENTS];
    world->sealed = true;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint32_t count = rp_tile_components(world, tile, world->game->lifecycle_set, ids);
        for (uint32_t i = 0; i < count; i++) {
            const rp_component_info *info = &world->game->components[ids[i]];
            if (!info->has_native && !info->descriptor->suspend)
                continue;
            RP_EACH_BIT (lane, rp_store_mask(&world->store, info->id, tile) &
                                   ~rp_flag_mask(world, info->id, RP_ASLEEP, tile))
                visit_instance(checker, info, tile * 64 + lane, callback, all);
        }
    }
    world->sealed = false;
}

bool rp_disturb_instances(rp_checker *checker, bool all) {
    if (!checker->world->game->has_lifecycle)
        return true;
    visit_instances(checker, RP_CALL_SUSPEND, all);
    bool sound = rp_checker_expect(checker, &checker->before, RP_FINDING_SUSPEND);
    visit_instances(checker, RP_CALL_RESUME, all);
    return sound && rp_checker_expect(checker, &checker->before, RP_FINDING_RESUME);
}

typedef struct scrambler {
    rp_checker *checker;
    const rp_shape *only_field;
    uint64_t key;
    char *value; // The whole.
} scrambler;

// Either end of the range, or something between them.
static double pick_between(double least, double greatest, uint64_t bits) {
    double share = (bits & 7) < 2 ? (double)(bits & 1) : (double)(bits >> 11) * 0x1p-53;
    double picked = least * (1 - share) + greatest * share;
    return picked > greatest ? greatest : picked >= least ? picked : least;
}

static void scramble_integer(const rp_shape *leaf, char *value, double least, double greatest,
                             uint64_t bits) {
    bool is_signed = leaf->type->kind == RP_KIND_SIGNED;
    double most = (double)(UINT64_C(1) << (leaf->size < 8 ? leaf->size * 8 - is_signed : 52)) - 1;
    double fewest = is_signed ? -most : 0;
    double picked =
        pick_between(least > fewest ? least : fewest, greatest < most ? greatest : most, bits);
    int64_t whole = picked >= fewest && picked <= most ? (int64_t)picked : 0;
    if ((double)whole >= least && (double)whole <= greatest)
        memcpy(value, &whole, leaf->size);
}

static void scramble_number(const rp_shape *leaf, char *value, const double *range, uint64_t bits) {
    double least = range ? range[0] : -PLAIN_LIMIT, greatest = range ? range[1] : PLAIN_LIMIT;
    double wide = pick_between(least, greatest, bits);
    if (leaf->type->kind == RP_KIND_FLOAT)
        memcpy(value, &(float){(float)wide}, sizeof(float));
    else if (leaf->type->kind == RP_KIND_DOUBLE)
        memcpy(value, &wide, sizeof wide);
    else if (leaf->type->kind == RP_KIND_FIXED)
        memcpy(value, (rp_fixed[]){rp_fixed_from_double(wide)}, sizeof(rp_fixed));
    else
        scramble_integer(leaf, value, least, greatest, bits);
}

// A living actor, or null.
static rp_actor pick_actor(const rp_world *world, uint64_t bits) {
    uint32_t slots = world->state.tile_count * 64;
    uint32_t slot = slots ? (uint32_t)(bits >> 32) % slots : 0;
    uint64_t lanes = slots && (bits & 3) ? rp_engine_mask(world, RP_STAMPS, slot >> 6) : 0;
    uint64_t later = lanes & ~(rp_bit(slot) - 1);
    return lanes ? rp_actor_in(world, (slot & ~63u) + rp_lowest_bit(later ? later : lanes))
                 : RP_NULL_ACTOR;
}

static void scramble_leaf(rp_world *world, const rp_shape *leaf, char *value, const double *range,
                          uint64_t bits) {
    const rp_type *type = leaf->type;
    switch (type->kind) {
    case RP_KIND_BOOL:
        *value = (char)(bits & 1);
        break;
    case RP_KIND_ENUM:
        memcpy(value, &type->cases[bits % type->case_count].value, sizeof(int32_t));
        break;
    case RP_KIND_ACTOR:
        memcpy(value, (rp_actor[]){pick_actor(world, bits)}, sizeof(rp_actor));
        break;
    case RP_KIND_STRING:
    case RP_KIND_ASSET:
        memcpy(value, (rp_string[]){rp_string_intern(world, bits & 1 ? "scrambled" : "")},
               sizeof(rp_string));
        break;
    case RP_KIND_NATIVE:
        break;
    default:
        scramble_number(leaf, value, range, bits);
    }
}

// `chosen` says that the walk is inside a field that is to be scrambled.
static void scramble(const scrambler *with, const rp_shape *shape, char *value, const double *range,
                     bool chosen) {
    if (!(shape->holds & RP_HOLDS_UNHASHED))
        return;
    const double *own = shape->field ? shape->field->meta.range : NULL;
    range = own && (own[0] != 0 || own[1] != 0) ? own : range;
    chosen |= with->only_field ? shape == with->only_field : !(shape->uses & RP_IN_HASH);
    uint64_t bits = !chosen ? 0
                            : rp_checker_random(with->checker, with->key,
                                                STREAM_VALUES + (uint32_t)(value - with->value));
    const rp_shape *children = shape->children;
    if (!shape->type->element) {
        if (chosen && !shape->child_count)
            scramble_leaf(with->checker->world, shape, value, range, bits);
        for (uint32_t i = 0; i < shape->child_count; i++)
            scramble(with, &children[i], value + children[i].offset, range, chosen);
        return;
    }
    uint32_t count = (uint32_t)(bits % (shape->type->capacity + 1));
    if (chosen && shape->type->kind != RP_KIND_ARRAY)
        memcpy(value, &count, shape->type->kind == RP_KIND_LIST ? sizeof count : sizeof(bool));
    count = rp_shape_count(shape, value);
    for (size_t i = 0; i < count; i++)
        scramble(with, children, value + children->offset + i * children->size, range, chosen);
}

// Native fields are unhashed too, but are left alone.
static bool has_cosmetics(const rp_shape *shape) {
    bool found =
        !shape->child_count && !(shape->uses & RP_IN_HASH) && shape->type->kind != RP_KIND_NATIVE;
    for (uint32_t i = 0; !found && (shape->holds & RP_HOLDS_UNHASHED) && i < shape->child_count;
         i++)
        found = has_cosmetics(&shape->children[i]);
    return found;
}

void rp_scramble(rp_checker *checker, const rp_shape *only_field) {
    const rp_store *store = &checker->world->store;
    for (size_t position = 0; position < rp_store_page_count(store); position++) {
        rp_page *page = rp_store_page_at(store, position);
        const rp_column *column = &store->columns[page->column];
        if (!column->layout || !has_cosmetics(column->layout->shape))
            continue;
        rp_page_touch_tiles(&page->open, page->open.ready);
        RP_EACH_BIT (i, page->open.ready) {
            RP_EACH_BIT (lane, rp_lanes_with_values(column, &page->open, i)) {
                scrambler with = {checker, only_field,
                                  key_of(page->column, (page->index * 64 + i) * 64 + lane),
                                  page->open.blocks[i] + (size_t)lane * column->size};
                scramble(&with, column->layout->shape, with.value, NULL, false);
            }
        }
    }
}
