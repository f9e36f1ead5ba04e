// The request tree. The rows are listed once for each state of the tree and each question, so that
// scrolling costs only the rows that are sent. No walk here recurses.
#include "editor/state.h"

#include "world/hierarchy.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct row {
    uint32_t slot, depth;
} row;

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// `wanted` is not empty.
static bool holds(const char *text, const char *wanted) {
    for (int first = fold(*wanted); *text; text++) {
        if (fold(*text) != first)
            continue;
        size_t i = 1;
        while (wanted[i] && fold(text[i]) == fold(wanted[i]))
            i++;
        if (!wanted[i])
            return true;
    }
    return false;
}

static bool has_tag_with(const rp_world *world, rp_actor actor, const char *wanted) {
    const char *tag;
    for (size_t i = 0; (tag = rp_tag_at(world, actor, i)); i++)
        if (holds(tag, wanted))
            return true;
    return false;
}

// Each list has room for every actor. The masks spare most actors most of the questions.
static size_t list_matches(const rp_world *world, const char *wanted, row *rows) {
    const rp_component *component = rp_game_find_component(world->game, wanted);
    component = component && rp_is_on_actors(component->storage) ? component : NULL;
    bool fits_spawn_ids = !wanted[strspn(wanted, "0123456789_cesxCESX")];
    size_t count = 0;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint64_t living = rp_engine_mask(world, RP_STAMPS, tile);
        uint64_t named = rp_engine_mask(world, RP_NAMES, tile);
        uint64_t tagged = rp_engine_mask(world, RP_TAGS, tile);
        uint64_t identified = fits_spawn_ids ? living : rp_engine_mask(world, RP_SCENE_IDS, tile);
        bool is_first = true, of_type = false; // A tile has one type.
        RP_EACH_BIT (lane, living) {
            rp_actor actor = rp_actor_in(world, tile * 64 + lane);
            uint64_t bit = rp_bit(lane);
            if (is_first && rp_type_of(world, actor))
                of_type = holds(rp_type_of(world, actor)->name, wanted);
            is_first = false;
            if (of_type || (component && rp_component_has(world, actor, component)) ||
                (named & bit && holds(rp_name(world, actor), wanted)) ||
                (identified & bit && holds(rp_id(world, actor), wanted)) ||
                (tagged & bit && has_tag_with(world, actor, wanted)))
                rows[count++] = (row){actor.index, 0};
        }
    }
    return count;
}

static size_t list_tree(const rp_world *world, uint32_t root, const uint64_t *open, row *rows) {
    size_t count = 0;
    for (row at = {root, 0};;) {
        rows[count++] = at;
        rp_links links = rp_links_of(world, at.slot);
        if (links.first_child && open[at.slot >> 6] & rp_bit(at.slot)) {
            at = (row){links.first_child - 1, at.depth + 1};
            continue;
        }
        for (; at.depth && !links.next; at.depth--)
            links = rp_links_of(world, links.parent - 1);
        if (!at.depth)
            return count;
        at.slot = links.next - 1;
    }
}

static size_t list_trees(const rp_world *world, const uint64_t *open, row *rows) {
    size_t count = 0;
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++) {
        uint64_t linked = rp_engine_mask(world, RP_LINKS, tile);
        RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, tile)) {
            uint32_t slot = tile * 64 + lane;
            if (!(linked & rp_bit(slot)))
                rows[count++] = (row){slot, 0};
            else if (!rp_links_of(world, slot).parent)
                count += list_tree(world, slot, open, rows + count);
        }
    }
    return count;
}

// An id that no actor has is passed over, since the page may not have heard of its death.
static void mark_open(rp_request *request, rp_actor revealed, uint64_t *open) {
    rp_world *world = request->world;
    for (const rp_json *id = rp_json_first(rp_request_member(request, "open")); id;
         id = rp_json_next(id)) {
        rp_actor actor = rp_find(world, id->text);
        if (!rp_actor_is_null(actor))
            open[actor.index >> 6] |= rp_bit(actor.index);
    }
    if (rp_actor_is_null(revealed))
        return;
    rp_json_add_open(request->answer, "ancestors", '[');
    for (rp_actor up = rp_parent(world, revealed); !rp_actor_is_null(up);
         up = rp_parent(world, up)) {
        open[up.index >> 6] |= rp_bit(up.index);
        rp_json_put_string(request->answer, rp_id(world, up));
    }
    rp_json_close(request->answer, ']');
}

static bool refresh_outline(rp_request *request, rp_actor revealed, rp_tree_rows *outline) {
    const rp_world *world = request->world;
    uint64_t began = rp_os_clock_nanoseconds();
    uint64_t revision = rp_request_inspector(request)->tree_revision;
    const char *search = rp_request_text(request, "search");
    search = search ? search : "";
    size_t open_bytes = (world->state.tile_count + (size_t)1) * sizeof(uint64_t);
    uint64_t *open = rp_allocate(&rp_inspector_heap, open_bytes);
    if (!open)
        return false;
    mark_open(request, revealed, open);
    uint64_t question = XXH64(open, open_bytes, XXH64(search, strlen(search), 0));
    bool sound = outline->revision == revision && outline->question == question;
    if (!sound) {
        outline->rows.size = outline->revision = 0;
        sound = rp_buffer_reserve(&rp_inspector_heap, &outline->rows,
                                  (world->state.tile_count * (size_t)64 + 1) * sizeof(row));
    }
    if (sound && !outline->revision) {
        row *rows = (void *)outline->rows.bytes;
        outline->rows.size = sizeof(row) * (*search ? list_matches(world, search, rows)
                                                    : list_trees(world, open, rows));
        *outline =
            (rp_tree_rows){outline->rows, revision, question, rp_os_clock_nanoseconds() - began};
    }
    rp_release(&rp_inspector_heap, open, open_bytes);
    return sound;
}

void rp_write_actor_labels(rp_inspector *inspector, rp_json_writer *json, rp_actor actor) {
    const rp_world *world = inspector->drive.world;
    const rp_actor_type *type = rp_type_of(world, actor);
    rp_json_add_string(json, "id", rp_id(world, actor));
    rp_json_add_string(json, "name", rp_name(world, actor));
    rp_json_add_string(json, "type", type ? type->name : NULL);
    RP_EACH_EXTENSION (each, inspector, decorate_actor)
        (*each)->decorate_actor((*each)->context, json, actor);
}

static void write_row(rp_request *request, row at) {
    const rp_world *world = request->world;
    rp_json_writer *json = request->answer;
    rp_actor actor = rp_actor_in(world, at.slot);
    uint64_t children = 0;
    for (uint32_t link = rp_links_of(world, at.slot).first_child; link;
         link = rp_links_of(world, link - 1).next)
        children++;
    rp_json_open(json, '{', true);
    rp_write_actor_labels(rp_request_inspector(request), json, actor);
    rp_answer_number(json, "depth", at.depth);
    rp_answer_number(json, "children", children);
    rp_answer_flag(json, "active", rp_effectively_active(world, actor));
    rp_json_close(json, '}');
}

static void run_tree(rp_request *request) {
    rp_json_writer *json = request->answer;
    rp_tree_rows *outline = &rp_request_client(request)->outline;
    const char *reveal = rp_request_text(request, "reveal");
    rp_actor revealed = reveal && request->world ? rp_find(request->world, reveal) : RP_NULL_ACTOR;
    if (request->world && !refresh_outline(request, revealed, outline)) {
        rp_request_check(request, RP_OUT_OF_MEMORY);
        return;
    }
    const row *rows = (const void *)outline->rows.bytes;
    uint64_t count = request->world ? outline->rows.size / sizeof *rows : 0;
    uint64_t offset = (uint64_t)rp_request_number(request, "offset", 0);
    uint64_t limit = (uint64_t)rp_request_number(request, "limit", RP_MAX_ROWS);
    for (uint64_t i = 0; i < count && !rp_actor_is_null(revealed); i++)
        if (rows[i].slot == revealed.index)
            rp_answer_number(json, "index", i);
    rp_answer_number(json, "count", count);
    rp_answer_number(json, "offset", offset);
    rp_json_add_open(json, "rows", '[');
    for (uint64_t i = offset; i < count && i - offset < limit; i++)
        write_row(request, rows[i]);
    rp_json_close(json, ']');
}

const rp_request_type rp_tree_request = {
    "tree", run_tree,
    (const rp_member[]){{"open", .kind = RP_MEMBER_NAMES},
                        {"search", .kind = RP_MEMBER_TEXT},
                        {"offset", .kind = RP_MEMBER_NUMBER},
                        {"limit", RP_MEMBER_NUMBER, .most = RP_MAX_ROWS},
                        {"reveal", .kind = RP_MEMBER_TEXT},
                        {0}}};
