// Finding the ids that a scene refers to. The loader's readers go over it again and are overheard,
// so text that only looks like an id is left alone, and what a codec reads as one is found.
#include "editor/document/change.h"

#include "content/scene/ids.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    rp_scene_change *change;
    const bool *doomed; // Null to look for the change's owner.
    rp_buffer offsets;
} search;

// The parser keeps each decoded string at the offset of its quote.
static bool overhear(void *context, const char *id, rp_actor *actor) {
    (void)actor;
    search *state = context;
    const rp_scene_plan *plan = &state->change->outline->plan;
    uint32_t index = rp_scene_find(plan, id);
    if (index >= plan->actor_count)
        return false;
    const rp_scene_view *entry = rp_scene_entry_at(plan, index);
    size_t offset = (size_t)(id - plan->document.strings.bytes);
    if (state->doomed ? state->doomed[entry - plan->entries] : entry == state->change->owner.entry)
        state->change->draft->failed |=
            !rp_buffer_append(plan->document.allocator, &state->offsets, &offset, sizeof offset);
    return true;
}

static void read_again(rp_scene_plan *plan, const rp_scene_view *view, const rp_json *values) {
    for (const rp_json *json = rp_json_first(values); json; json = rp_json_next(json))
        if (json->kind != RP_JSON_NULL)
            rp_scene_read_component(&plan->reader, view, json,
                                    rp_game_find_component(plan->game, json->key), NULL, NULL);
}

static int compare_offsets(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static void find_references(search *state) {
    rp_scene_plan *plan = &state->change->outline->plan;
    rp_value_reader usual = plan->reader;
    plan->reader.find_actor = overhear;
    plan->reader.context = state;
    read_again(plan, NULL, plan->resources);
    for (size_t i = 0; i < plan->entry_count; i++) {
        const rp_scene_view *entry = &plan->entries[i];
        if (entry->parent)
            overhear(state, rp_json_get(entry->json, "parent")->text, NULL);
        read_again(plan, entry, entry->components);
    }
    for (size_t i = 0; i < plan->override_count; i++)
        read_again(plan, &plan->overrides[i], plan->overrides[i].components);
    plan->reader = usual;
    if (state->offsets.size)
        qsort(state->offsets.bytes, state->offsets.size / sizeof(size_t), sizeof(size_t),
              compare_offsets);
}

// A null `new_id` makes them null.
static void rewrite(search *state, const char *new_id) {
    rp_scene_change *change = state->change;
    rp_draft *draft = change->draft;
    find_references(state);
    const size_t *offsets = (const void *)state->offsets.bytes;
    rp_buffer id = {0};
    for (size_t i = 0; i < state->offsets.size / sizeof *offsets && !draft->failed; i++) {
        if (i && offsets[i] == offsets[i - 1])
            continue;
        const char *old_id = change->outline->plan.document.strings.bytes + offsets[i];
        id.size = 0;
        draft->failed = new_id && !rp_buffer_print(draft->allocator, &id, "%s%s", new_id,
                                                   old_id + change->owner.entry->id->size);
        const char *source =
            new_id && !draft->failed ? rp_scene_change_quote(change, id.bytes) : "null";
        rp_draft_splice(draft, offsets[i], rp_syntax_end(draft->text.bytes, offsets[i]), source,
                        strlen(source));
    }
    rp_draft_apply(draft);
    rp_buffer_release(draft->allocator, &id);
    rp_buffer_release(draft->allocator, &state->offsets);
}

void rp_scene_change_rename_references(rp_scene_change *change, const char *new_id) {
    rewrite(&(search){.change = change}, new_id);
}

void rp_scene_change_clear_references(rp_scene_change *change, const bool *doomed) {
    rewrite(&(search){.change = change, .doomed = doomed}, NULL);
}
