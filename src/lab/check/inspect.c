// The checks that only look at a world: its values, and whether its cached hashes are true.
#include "lab/check/checker.h"

#include "content/diff/diff.h"

enum { SUSPECT = RP_HOLDS_FLOAT | RP_HOLDS_DOUBLE | RP_HOLDS_ACTOR };

// A search for one kind of bad value.
typedef struct quarry {
    rp_differ differ;
    rp_finding finding;
} quarry;

typedef struct search {
    const rp_shape *root;
    const char *value;
    rp_place place;
    quarry nans, handles;
} search;

static bool is_nan(const rp_shape *leaf, const char *value) {
    uint64_t bits = 0;
    if (leaf->type->kind == RP_KIND_FLOAT) {
        memcpy(&bits, value, sizeof(float));
        return (bits & 0x7FFFFFFFu) > 0x7F800000u;
    }
    memcpy(&bits, value, sizeof(double));
    return bits << 1 > UINT64_C(0x7FF) << 53;
}

static bool is_provisional(const char *value) {
    rp_actor actor;
    memcpy(&actor, value, sizeof actor);
    return actor.index & RP_PROVISIONAL_BIT;
}

static void inspect_leaf(void *context, const rp_shape *leaf, char *value) {
    search *searching = context;
    bool is_handle = leaf->type->kind == RP_KIND_ACTOR;
    if (!(leaf->uses & RP_IN_HASH) || !(is_handle ? is_provisional(value) : is_nan(leaf, value)))
        return;
    rp_differ *differ = is_handle ? &searching->handles.differ : &searching->nans.differ;
    differ->place = searching->place;
    rp_differ_add_leaf(differ, searching->root, (size_t)(value - searching->value), leaf, value);
}

static void inspect_value(search *searching, const rp_shape *shape, char *value) {
    searching->root = shape;
    searching->value = value;
    rp_shape_visit(shape, value, SUSPECT, inspect_leaf, searching);
}

// Clears most blocks without a walk, by the hash's patterns. Garbage in a dead lane only costs that
// walk. A value that has a float or a handle is a whole number of words.
static bool is_clean(const rp_layout *layout, const char *block, uint64_t lanes) {
    if (!layout->kept || !lanes)
        return !lanes;
    size_t size = layout->shape->size, end = (rp_highest_bit(lanes) + (size_t)1) * size;
    uint32_t flaws = 0, floats, word;
    for (size_t offset = 0; offset < size; offset += sizeof word) {
        memcpy(&floats, layout->floats + offset, sizeof floats);
        for (size_t at = offset; floats && at < end; at += size) {
            memcpy(&word, block + at, sizeof word);
            flaws |= (word & floats) > 0x7F800000u;
        }
    }
    for (uint32_t i = 0; i < layout->actor_count; i++)
        for (size_t at = layout->actor_offsets[i]; at < end; at += size)
            flaws |= is_provisional(block + at);
    return !flaws;
}

// The lanes of an actor's column that has a blank include the dead ones, which hold that blank.
static void inspect_page(search *searching, const rp_world *world, rp_page *page, bool whole) {
    const rp_column *column = &world->store.columns[page->column];
    if (!column->layout || !(column->layout->shape->holds & SUSPECT))
        return;
    rp_page_absorb(page);
    searching->place = rp_place_of_lane(world, page->column, 0);
    RP_EACH_BIT (i, page->open.ready & (whole ? UINT64_MAX : page->unsaved)) {
        uint64_t lanes = rp_lanes_with_values(column, &page->open, i);
        RP_EACH_BIT (lane, is_clean(column->layout, page->open.blocks[i], lanes) ? 0 : lanes) {
            searching->place.index = (page->index * 64 + i) * 64 + lane;
            inspect_value(searching, column->layout->shape,
                          page->open.blocks[i] + (size_t)lane * column->size);
        }
    }
}

static void inspect_commands(search *searching, const rp_world *world, rp_subject subject,
                             const rp_buffer *queue) {
    uint32_t index = 0;
    RP_EACH_COMMAND (command, queue, 0) {
        const rp_shape *shape = rp_command_shape(world->game, command);
        searching->place = rp_place_of_command(world, subject, index++, command);
        if (shape)
            inspect_value(searching, shape, rp_command_value(command));
    }
}

static void begin_quarry(quarry *sought, const rp_world *world) {
    *sought = (quarry){.differ = {{world, world}, {&sought->finding.difference, 1, false}, 0, {0}}};
}

static void end_quarry(rp_checker *checker, quarry *sought, rp_finding_kind kind) {
    sought->finding.count = sought->differ.count;
    if (sought->finding.count)
        rp_checker_add(checker, kind, &sought->finding);
}

void rp_inspect_values(rp_checker *checker) {
    rp_world *world = checker->world;
    search searching;
    begin_quarry(&searching.nans, world);
    begin_quarry(&searching.handles, world);
    for (size_t i = 0; i < rp_store_page_count(&world->store); i++)
        inspect_page(&searching, world, rp_store_page_at(&world->store, i), !checker->steps);
    rp_expire_access(world);
    inspect_commands(&searching, world, RP_SUBJECT_QUEUE, &world->queue);
    inspect_commands(&searching, world, RP_SUBJECT_INTAKE, &world->intake);
    end_quarry(checker, &searching.handles, RP_FINDING_PROVISIONAL);
    end_quarry(checker, &searching.nans, RP_FINDING_NAN);
}

// A snapshot reuses its copy of a block that was not given writable access. So it has the values
// that the world believes in, and the diff against it names those that were written unseen.
bool rp_inspect_hashes(rp_checker *checker) {
    rp_world *world = checker->world;
    rp_moment believed = {rp_world_snapshot(world), rp_world_hash(world)};
    if (!believed.snapshot)
        return rp_checker_note(checker, RP_OUT_OF_MEMORY);
    rp_store_forget_hashes(&world->store);
    bool sound = rp_checker_expect(checker, &believed, RP_FINDING_STRAY_WRITE);
    rp_snapshot_release(believed.snapshot);
    for (size_t i = 0; !sound && i < rp_store_page_count(&world->store); i++) {
        rp__page *page = &rp_store_page_at(&world->store, i)->open;
        rp_page_touch_tiles(page, page->ready);
    }
    return sound;
}

bool rp_take_baseline(rp_checker *checker) {
    if (!(checker->options.checks & RP_CHECK_REHASH))
        return true;
    rp_snapshot *snapshot = rp_world_snapshot(checker->world);
    rp_status status = snapshot ? RP_OK : RP_OUT_OF_MEMORY;
    rp_snapshot_release(snapshot);
    rp_world_hash(checker->world);
    return rp_checker_note(checker, status);
}
