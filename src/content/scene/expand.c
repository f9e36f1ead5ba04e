// Each copy is laid out from the inside out, so the last view that an actor gets is its outermost.
#include "content/scene/expand.h"

#include "content/scene/ids.h"

#include <string.h>

typedef struct expander {
    const rp_allocator *allocator;
    rp_scene_expansion *all;
    bool out_of_memory;
} expander;

static const char *join(expander *state, const char *outer, const rp_json *id) {
    size_t size = strlen(outer);
    char *joined = rp_arena_allocate(state->allocator, &state->all->ids, size + id->size + 2);
    if (!joined) {
        state->out_of_memory = true;
        return NULL;
    }
    memcpy(joined, outer, size + 1);
    joined[size] = '/';
    memcpy(joined + size + 1, id->text, id->size);
    return joined;
}

// `root` is null for the scene itself, and `instance` for that and for an instance with no id.
static void lay_out(expander *state, const rp_scene_plan *plan, const rp_scene_view *root,
                    const char *instance, rp_scene_actor *copy) {
    for (size_t i = 0; i < plan->entry_count; i++) {
        const rp_scene_view *entry = &plan->entries[i];
        const char *id = NULL;
        if (root && entry == root)
            id = instance;
        else if (entry->id && !root)
            id = entry->id->text;
        else if (entry->id && instance)
            id = join(state, instance, entry->id);
        if (entry->prefab)
            lay_out(state, entry->prefab, entry->prefab->root, id, copy + entry->first);
        copy[entry->index] = (rp_scene_actor){
            .view = entry, .id = id, .parent = entry->parent ? copy + entry->parent_index : NULL};
    }
    for (size_t i = 0; i < plan->override_count; i++)
        copy[plan->overrides[i].index].view = &plan->overrides[i];
}

static void complain_of_duplicate(rp_scene_plan *plan, const char *id, uint32_t index,
                                  uint32_t earlier) {
    const rp_scene_view *entry = rp_scene_entry_at(plan, index);
    const rp_scene_view *other = rp_scene_entry_at(plan, earlier);
    if (entry == other)
        rp_json_complain(&plan->document, entry->id->offset,
                         "duplicate id %s; two actors of %s get it", rp_json_quote(id).text,
                         entry->prefab->document.name);
    else
        rp_json_complain(&plan->document, entry->id->offset,
                         "duplicate id %s; the entry on line %u gives it too",
                         rp_json_quote(id).text,
                         (unsigned)rp_json_locate(&plan->document, other->id->offset).line);
}

// An id may have a slash of its own, so ids that differ in their files can end up the same.
static bool check_ids(rp_scene_plan *plan, const rp_scene_expansion *all) {
    size_t capacity = 2;
    while (capacity < 2 * all->count)
        capacity *= 2;
    rp_scene_id *places = rp_allocate(plan->document.allocator, capacity * sizeof *places);
    if (!places)
        return false;
    for (uint32_t i = 0; i < all->count; i++) {
        const char *id = all->actors[i].id;
        if (!id)
            continue;
        uint32_t hash = rp_scene_hash_id(id, strlen(id));
        size_t at = hash & (capacity - 1);
        while (places[at].entry &&
               (places[at].hash != hash || strcmp(all->actors[places[at].entry - 1].id, id) != 0))
            at = (at + 1) & (capacity - 1);
        if (places[at].entry)
            complain_of_duplicate(plan, id, i, places[at].entry - 1);
        else
            places[at] = (rp_scene_id){hash, i + 1};
    }
    rp_release(plan->document.allocator, places, capacity * sizeof *places);
    return true;
}

void rp_scene_expand(rp_scene_plan *plan, rp_scene_expansion *all) {
    if (!plan->actor_count)
        return;
    expander state = {plan->document.allocator, all, false};
    size_t bytes;
    if (!__builtin_mul_overflow(plan->actor_count, sizeof *all->actors, &bytes))
        all->actors = rp_buffer_push(state.allocator, &all->memory, bytes);
    if (!all->actors) {
        plan->document.status = RP_OUT_OF_MEMORY;
        return;
    }
    all->count = plan->actor_count;
    lay_out(&state, plan, NULL, NULL, all->actors);
    for (size_t i = all->count; i--;) {
        rp_scene_actor *each = &all->actors[i];
        if (each->parent) {
            each->next_sibling = each->parent->first_child;
            each->parent->first_child = each;
        }
    }
    if (state.out_of_memory || (plan->height && !check_ids(plan, all)))
        plan->document.status = RP_OUT_OF_MEMORY;
}

void rp_scene_expansion_release(const rp_allocator *allocator, rp_scene_expansion *all) {
    rp_buffer_release(allocator, &all->memory);
    rp_arena_release(allocator, &all->ids);
}
