// A prefab's root takes the id of its instance. So seen from outside it has no id of its own, and
// if it is an instance too, the actors of its prefab stand beside those of this one.
#include "content/scene/ids.h"

#include "base/message.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

// Bounds the time that suggestions take in a large scene with many dangling references.
enum { MOST_COMPARED_IDS = 250000 };

uint32_t rp_scene_hash_id(const char *id, size_t size_bytes) {
    return (uint32_t)XXH3_64bits(id, size_bytes);
}

static rp_scene_id *place_of(const rp_scene_plan *plan, const char *id, size_t size,
                             uint32_t *hash) {
    *hash = rp_scene_hash_id(id, size);
    for (size_t i = *hash;; i++) {
        rp_scene_id *place = &plan->ids[i & (plan->id_capacity - 1)];
        if (!place->entry)
            return place;
        const rp_json *other = place->hash == *hash ? plan->entries[place->entry - 1].id : NULL;
        if (other && other->size == size && memcmp(other->text, id, size) == 0)
            return place;
    }
}

void rp_scene_add_id(rp_scene_plan *plan, const rp_scene_view *entry) {
    uint32_t hash;
    rp_scene_id *place = place_of(plan, entry->id->text, entry->id->size, &hash);
    if (!place->entry) {
        *place = (rp_scene_id){hash, (uint32_t)(entry - plan->entries) + 1};
        return;
    }
    rp_json_place first =
        rp_json_locate(&plan->document, plan->entries[place->entry - 1].id->offset);
    rp_json_complain(&plan->document, entry->id->offset, "duplicate id %s; it is also on line %u",
                     rp_json_describe(entry->id).text, (unsigned)first.line);
}

static const rp_scene_view *entry_called(const rp_scene_plan *plan, const char *id, size_t size) {
    uint32_t hash, entry = plan->ids ? place_of(plan, id, size, &hash)->entry : 0;
    return entry ? &plan->entries[entry - 1] : NULL;
}

static uint32_t find(const rp_scene_plan *plan, const rp_scene_view *root, const char *id);

static uint32_t find_inside(const rp_scene_view *entry, const char *id) {
    if (!entry->prefab)
        return entry->is_instance ? RP_UNKNOWABLE_ID : RP_NO_SUCH_ID;
    uint32_t index = find(entry->prefab, entry->prefab->root, id);
    return index < RP_UNKNOWABLE_ID ? entry->first + index : index;
}

// `root` is null for a search from within the file.
static uint32_t find(const rp_scene_plan *plan, const rp_scene_view *root, const char *id) {
    size_t size = strlen(id);
    const rp_scene_view *entry = entry_called(plan, id, size);
    if (entry && entry != root)
        return entry->index;
    for (size_t end = 1; end < size && end <= plan->longest_instance_id; end++) {
        entry = id[end] == '/' ? entry_called(plan, id, end) : NULL;
        uint32_t index = entry && entry != root ? find_inside(entry, id + end + 1) : RP_NO_SUCH_ID;
        if (index != RP_NO_SUCH_ID)
            return index;
    }
    return root ? find_inside(root, id) : RP_NO_SUCH_ID;
}

uint32_t rp_scene_find(const rp_scene_plan *plan, const char *id) {
    return find(plan, NULL, id);
}

uint32_t rp_scene_find_overridden(const rp_scene_plan *prefab, const char *id) {
    const rp_scene_view *root = prefab->root;
    uint32_t index = find(prefab, root, id);
    bool names_root = root->id && strcmp(root->id->text, id) == 0;
    return index == RP_NO_SUCH_ID && names_root ? root->index : index;
}

typedef struct search {
    rp_scene_plan *asker;
    rp_nearest nearest;
    char id[sizeof((rp_scene_plan *)NULL)->suggestion];
} search;

static void offer(search *state) {
    rp_nearest_offer(&state->nearest, state->id);
    if (state->nearest.best == state->id)
        state->nearest.best = memcpy(state->asker->suggestion, state->id, sizeof state->id);
}

// The first `start` bytes of the search's id lead to the plan.
static void offer_all(search *state, const rp_scene_plan *plan, const rp_scene_view *root,
                      size_t start) {
    state->asker->compared_ids += plan->entry_count;
    for (size_t i = 0; i < plan->entry_count; i++) {
        const rp_scene_view *entry = &plan->entries[i];
        size_t end = start;
        if (!root || entry != root) {
            if (!entry->id || start + entry->id->size >= sizeof state->id)
                continue;
            memcpy(state->id + start, entry->id->text, (size_t)entry->id->size + 1);
            offer(state);
            end += entry->id->size;
            state->id[end++] = '/';
        }
        if (entry->prefab && state->asker->compared_ids <= MOST_COMPARED_IDS)
            offer_all(state, entry->prefab, entry->prefab->root, end);
    }
}

const char *rp_scene_suggest(rp_scene_plan *plan, const rp_scene_plan *prefab, const char *id) {
    if (!rp_json_listening(&plan->document) || plan->compared_ids > MOST_COMPARED_IDS)
        return NULL;
    search state = {.asker = plan, .nearest = {.wanted = id}};
    offer_all(&state, prefab ? prefab : plan, prefab ? prefab->root : NULL, 0);
    if (prefab && prefab->root->id)
        rp_nearest_offer(&state.nearest, prefab->root->id->text);
    return rp_nearest_name(&state.nearest);
}
