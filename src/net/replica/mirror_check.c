// Whether the model is a world that could be. It was before the update, so only the tiles that the
// update reshaped are looked at, and the families whose links it changed.
#include "net/replica/mirror.h"

#include "archive/sections.h"
#include "world/hierarchy.h"

static const char *flaw_in_component(const rp_world *model, const rp_actor_info *type,
                                     const rp_component_info *info, uint32_t tile) {
    uint64_t lanes = rp_store_mask(&model->store, info->id, tile);
    uint64_t listed =
        rp_bits_have(type->listed, info->id) ? rp_engine_mask(model, RP_STAMPS, tile) : 0;
    if (info->storage == RP_STORAGE_EMBEDDED && lanes != listed)
        return "an actor's embedded components are not those of its type";
    if (rp_flag_mask(model, info->id, RP_OFF, tile) & ~lanes)
        return "an actor has the switch of a component that it lacks";
    for (uint32_t i = 0; lanes && i < info->required.count; i++)
        if (info->required.ids[i] != model->game->transform_id &&
            lanes & ~rp_store_mask(&model->store, info->required.ids[i], tile))
            return "an actor lacks a component that another requires";
    return NULL;
}

static const char *flaw_in_tile(const rp_mirror *mirror, uint32_t tile) {
    const rp_world *model = mirror->model;
    uint64_t live = rp_engine_mask(model, RP_STAMPS, tile);
    const rp_map_entry *owner =
        rp_map_find(&model->game->types_by_name_hash, rp_engine_mask(model, RP_OWNERS, tile));
    if (!owner)
        return "a tile has no known actor type";
    if ((rp_engine_mask(model, RP_SPAWN_IDS, tile) ^ rp_engine_mask(model, RP_SCENE_IDS, tile)) !=
        live)
        return "an actor has no id, or two";
    RP_EACH_BIT (lane, rp_engine_mask(model, RP_SPAWN_IDS, tile))
        if (!rp_is_fit(model, RP_SPAWN_IDS,
                       rp_engine_number(model, RP_SPAWN_IDS, tile * 64 + lane)))
            return "an actor's id is of a later tick";
    const char *flaw = NULL;
    for (uint32_t i = 0; !flaw && i < mirror->channels.count; i++) {
        const rp_channel *channel = &mirror->channels.at[i];
        if (channel->kind == RP_CHANNEL_OWNER || channel->kind > RP_CHANNEL_COMPONENT)
            continue;
        if (rp_store_mask(&model->store, channel->column, tile) & ~live)
            flaw = "a dead actor has data";
        else if (channel->kind == RP_CHANNEL_COMPONENT)
            flaw = flaw_in_component(model, &model->game->actor_types[owner->number], channel->info,
                                     tile);
    }
    return flaw;
}

// The other side of a possession may lie in any tile.
static bool are_possessions_mutual(const rp_world *model) {
    for (uint32_t page = 0; page < rp_page_count(model); page++)
        for (rp_engine_column column = RP_PAWNS; column <= RP_CONTROLLERS; column++)
            RP_EACH_BIT (i, model->store.tables[rp_column_of(model, column)][page]->ready)
                RP_EACH_BIT (lane, rp_engine_mask(model, column, page * 64 + i))
                    if (!rp_is_mutual(model, (page * 64 + i) * 64 + lane))
                        return false;
    return true;
}

// What is known of an actor. Actors are named as links name them: by slot plus one.
enum { LISTED = 1, FAMILY_CHECKED = 2, ROOTED = 4, CLIMBING = 8 };

typedef struct forest {
    rp_mirror *mirror;
    const rp_reader *in;
    rp_side before, now;
} forest;

static rp_links links_in(const rp_side *side, uint32_t link) {
    uint32_t column = rp_column_of(side->world, RP_LINKS), slot = link - 1;
    rp_links links = {0};
    if (rp_side_mask(side, column, slot >> 6) & rp_bit(slot))
        memcpy(&links, rp_block_value(rp_side_block(side, column, slot >> 6), slot, sizeof links),
               sizeof links);
    return links;
}

static bool is_marked(const forest *trees, uint32_t link, uint64_t mark) {
    const rp_map_entry *entry = rp_map_find(&trees->mirror->marks, link);
    return entry && (entry->number & mark);
}

static bool set_mark(const forest *trees, uint32_t link, uint64_t mark) {
    rp_map_entry *entry =
        rp_map_insert(rp_memory_of(trees->now.world), &trees->mirror->marks, link);
    if (entry)
        entry->number |= mark;
    return entry || rp_reader_out_of_memory(trees->in);
}

static bool expect_agreement(const forest *trees, bool holds) {
    return rp_reader_expect(trees->in, holds, "parents and children disagree");
}

// The list is sound, and has lost no child that still names this parent.
static bool check_family(const forest *trees, uint32_t parent) {
    if (!parent || is_marked(trees, parent, FAMILY_CHECKED))
        return true;
    uint32_t first = links_in(&trees->now, parent).first_child, last = 0;
    for (uint32_t child = first; child;) {
        rp_links links = links_in(&trees->now, child);
        if (!expect_agreement(trees, links.parent == parent && !is_marked(trees, child, LISTED) &&
                                         (!last || links.previous == last)) ||
            !set_mark(trees, child, LISTED))
            return false;
        last = child;
        child = links.next;
    }
    bool sound = !first || links_in(&trees->now, first).previous == last;
    for (uint32_t child = links_in(&trees->before, parent).first_child; sound && child;
         child = links_in(&trees->before, child).next)
        sound = links_in(&trees->now, child).parent != parent || is_marked(trees, child, LISTED);
    return expect_agreement(trees, sound) && set_mark(trees, parent, FAMILY_CHECKED);
}

static bool check_ancestors(const forest *trees, uint32_t start) {
    uint32_t link = start;
    for (; link && !is_marked(trees, link, ROOTED); link = links_in(&trees->now, link).parent)
        if (!rp_reader_expect(trees->in, !is_marked(trees, link, CLIMBING),
                              "its parents form a cycle") ||
            !set_mark(trees, link, CLIMBING))
            return false;
    for (uint32_t below = start; below != link; below = links_in(&trees->now, below).parent)
        if (!set_mark(trees, below, ROOTED))
            return false;
    return true;
}

static bool check_links(const forest *trees, uint32_t slot) {
    rp_links old = links_in(&trees->before, slot + 1), links = links_in(&trees->now, slot + 1);
    if (!expect_agreement(trees, rp_engine_has(trees->now.world, RP_LINKS, slot) ==
                                     (links.parent || links.first_child)))
        return false;
    if (!memcmp(&old, &links, sizeof links))
        return true;
    return check_family(trees, old.parent) && check_family(trees, links.parent) &&
           check_family(trees, slot + 1) &&
           expect_agreement(trees, links.parent ? is_marked(trees, slot + 1, LISTED)
                                                : !links.next && !links.previous) &&
           (links.parent == old.parent || check_ancestors(trees, slot + 1));
}

bool rp_mirror_check(rp_mirror *mirror, const rp_reader *in) {
    const rp_world *model = mirror->model;
    uint32_t links = rp_column_of(model, RP_LINKS);
    forest trees = {mirror, in, {model, true, mirror->model_image, 0}, rp_present_side(model)};
    for (size_t i = 0; i < mirror->reshaped.capacity && rp_reader_ok(in); i++) {
        if (!mirror->reshaped.entries[i].key)
            continue;
        uint32_t tile = (uint32_t)mirror->reshaped.entries[i].key - 1;
        const char *flaw = tile < model->state.tile_count ? flaw_in_tile(mirror, tile) : NULL;
        rp_reader_expect(in, !flaw, flaw);
        RP_EACH_BIT (lane, rp_side_mask(&trees.before, links, tile) |
                               rp_side_mask(&trees.now, links, tile))
            if (!check_links(&trees, tile * 64 + lane))
                break;
    }
    rp_map_release(rp_memory_of(model), &mirror->marks);
    return rp_reader_expect(in, !mirror->reshaped.count || are_possessions_mutual(model),
                            "a pawn and its controller disagree");
}
