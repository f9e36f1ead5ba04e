// Names and tags, and searches of all actors. An actor's tags are one string, in sorted order, so
// equal sets are equal values and all of them cost it eight bytes. Each change makes a new string,
// which is why their number is limited.
#include "world/labels.h"

#include "world/calls.h"
#include "world/load.h"
#include "world/text.h"

#include <stdlib.h>

typedef struct tag_list {
    const char *bytes;
    size_t length;
} tag_list;

static tag_list tags_in(const rp_world *world, uint32_t slot) {
    tag_list tags;
    tags.bytes = rp_string_bytes(world, rp_engine_number(world, RP_TAGS, slot), &tags.length);
    return tags;
}

// Whether the list has the tag. `*offset` is where it is, or where it belongs.
static bool find_tag(tag_list tags, const char *tag, size_t *offset) {
    for (*offset = 0; *offset < tags.length; *offset += strlen(tags.bytes + *offset) + 1) {
        int order = strcmp(tags.bytes + *offset, tag);
        if (order >= 0)
            return order == 0;
    }
    return false;
}

static size_t count_tags(tag_list tags) {
    size_t count = 0;
    for (size_t offset = 0; offset < tags.length; offset += strlen(tags.bytes + offset) + 1)
        count++;
    return count;
}

static rp_status refuse_more_tags(rp_world *world) {
    return rp_world_fail(world, RP_OVER_LIMIT, "an actor can have at most %d tags", RP_MAX_TAGS);
}

static rp_status retag(rp_world *world, uint32_t slot, const char *tag, bool wanted,
                       rp_string *result) {
    tag_list tags = tags_in(world, slot);
    size_t offset, size = strlen(tag) + 1;
    result->hash = rp_engine_number(world, RP_TAGS, slot);
    if (find_tag(tags, tag, &offset) == wanted)
        return RP_OK;
    if (wanted && count_tags(tags) >= RP_MAX_TAGS)
        return refuse_more_tags(world);
    rp_buffer *joined = &world->text_scratch;
    const rp_allocator *memory = rp_memory_of(world);
    size_t rest = wanted ? offset : offset + size;
    joined->size = 0;
    if (!rp_buffer_append(memory, joined, tags.bytes, offset) ||
        !rp_buffer_append(memory, joined, tag, wanted ? size : 0) ||
        !rp_buffer_append(memory, joined, tags.bytes + rest, tags.length - rest))
        return rp_out_of_memory(world);
    return rp_intern_bytes(world, joined->bytes, joined->size, result);
}

rp_status rp_apply_label(rp_world *world, rp_operation operation, uint32_t slot, rp_string label) {
    bool names = operation == RP_SET_NAME;
    rp_status status =
        names ? RP_OK
              : retag(world, slot, rp_string_text(world, label), operation == RP_TAG, &label);
    if (!status && !rp_engine_set_number(world, names ? RP_NAMES : RP_TAGS, slot, label.hash))
        return rp_out_of_memory(world);
    return status;
}

static int compare_tags(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

rp_status rp_load_tags(rp_world *world, rp_actor actor, const char **tags, size_t count) {
    if (count > RP_MAX_TAGS)
        return refuse_more_tags(world);
    qsort((void *)tags, count, sizeof *tags, compare_tags);
    rp_buffer *joined = &world->text_scratch;
    joined->size = 0;
    for (size_t i = 0; i < count; i++)
        if ((!i || strcmp(tags[i - 1], tags[i]) != 0) &&
            !rp_buffer_append(rp_memory_of(world), joined, tags[i], strlen(tags[i]) + 1))
            return rp_out_of_memory(world);
    rp_string all = {.hash = 0};
    rp_status status = count ? rp_intern_bytes(world, joined->bytes, joined->size, &all) : RP_OK;
    if (!status && all.hash != rp_engine_number(world, RP_TAGS, actor.index) &&
        !rp_engine_set_number(world, RP_TAGS, actor.index, all.hash))
        return rp_out_of_memory(world);
    return status;
}

static rp_status change_label(rp_world *world, rp_actor actor, rp_operation operation,
                              const char *text) {
    if (rp_is_write_barred(world, "name or tag an actor"))
        return RP_NOT_ALLOWED;
    if (operation != RP_SET_NAME && (!text || !*text))
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "a tag cannot be empty");
    rp_string label;
    rp_status status = rp_world_intern(world, text, &label);
    if (status || rp_alive(world, actor))
        return status ? status : rp_apply_label(world, operation, actor.index, label);
    rp_command command = {
        .operation = (uint8_t)operation, .actor = actor, .value_bytes = sizeof label};
    return rp_submit(world, &command, &label);
}

const char *rp_name(const rp_world *world, rp_actor actor) {
    uint64_t hash = rp_alive(world, actor) ? rp_engine_number(world, RP_NAMES, actor.index) : 0;
    return rp_string_bytes(world, hash, NULL);
}

rp_status rp_set_name(rp_world *world, rp_actor actor, const char *name) {
    return change_label(world, actor, RP_SET_NAME, name);
}

rp_status rp_add_tag(rp_world *world, rp_actor actor, const char *tag) {
    return change_label(world, actor, RP_TAG, tag);
}

rp_status rp_remove_tag(rp_world *world, rp_actor actor, const char *tag) {
    return change_label(world, actor, RP_UNTAG, tag);
}

bool rp_has_tag(const rp_world *world, rp_actor actor, const char *tag) {
    size_t offset;
    return tag && rp_alive(world, actor) && find_tag(tags_in(world, actor.index), tag, &offset);
}

const char *rp_tag_at(const rp_world *world, rp_actor actor, size_t index) {
    tag_list tags = rp_alive(world, actor) ? tags_in(world, actor.index) : (tag_list){"", 0};
    for (size_t offset = 0; offset < tags.length; offset += strlen(tags.bytes + offset) + 1)
        if (!index--)
            return tags.bytes + offset;
    return NULL;
}

typedef bool slot_test(const rp_world *world, uint32_t slot, const void *wanted);

// Only slots in the mask of `column` are tested. If `whole_tiles`, one answers for its tile.
static rp_actor search(const rp_world *world, rp_actor after, rp_engine_column column,
                       slot_test *test, const void *wanted, bool whole_tiles) {
    uint64_t from = rp_actor_is_null(after) ? 0 : after.index + UINT64_C(1);
    for (; from < world->state.tile_count * UINT64_C(64); from = (from | 63) + 1) {
        uint32_t tile = (uint32_t)(from >> 6);
        RP_EACH_BIT (lane, rp_engine_mask(world, column, tile) & UINT64_MAX << (from & 63)) {
            if (!test || test(world, tile * 64 + lane, wanted))
                return rp_actor_in(world, tile * 64 + lane);
            if (whole_tiles)
                break;
        }
    }
    return RP_NULL_ACTOR;
}

static bool is_named(const rp_world *world, uint32_t slot, const void *hash) {
    return rp_engine_number(world, RP_NAMES, slot) == *(const uint64_t *)hash;
}

static bool is_tagged(const rp_world *world, uint32_t slot, const void *tag) {
    return rp_has_tag(world, rp_actor_in(world, slot), tag);
}

static bool is_of_type(const rp_world *world, uint32_t slot, const void *type) {
    return rp_type_in(world, slot)->descriptor == type;
}

rp_actor rp_find_next(const rp_world *world, rp_actor after) {
    return search(world, after, RP_STAMPS, NULL, NULL, false);
}

rp_actor rp_find_named(const rp_world *world, const char *name, rp_actor after) {
    uint64_t hash = name ? rp_text_hash(name, strlen(name)) : 0;
    return search(world, after, RP_NAMES, is_named, &hash, false);
}

rp_actor rp_find_tagged(const rp_world *world, const char *tag, rp_actor after) {
    return search(world, after, RP_TAGS, is_tagged, tag, false);
}

rp_actor rp_find_of_type(const rp_world *world, const rp_actor_type *type, rp_actor after) {
    return search(world, after, RP_STAMPS, is_of_type, type, true);
}
