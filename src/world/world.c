// Creating and destroying a world, and describing its columns to the store.
#include "world/world.h"

#include "base/message.h"
#include "world/attendant.h"
#include "world/cues.h"
#include "world/hierarchy.h"
#include "world/job/crew.h"
#include "world/journal.h"
#include "world/lifecycle.h"
#include "world/messages.h"
#include "world/slots.h"
#include "world/spatial/spatial.h"
#include "world/subsystems.h"
#include "world/swarm/swarms.h"
#include "world/templates.h"
#include "world/text.h"
#include "world/trail.h"

enum { DEFAULT_TICK_RATE = 60, DEFAULT_MAX_FIXED_STEPS = 8 };

static const uint32_t blank_stamps[64];

// A column's key comes from its name, which therefore can never change. No component's name has a
// zero byte in it, so counting the terminator keeps these apart from those.
static const struct {
    const char *hashed_as;
    uint32_t size;
    bool unlisted; // Its mask is not cleared when an actor dies.
} engine_columns[RP_ENGINE_COLUMN_COUNT] = {
    [RP_STAMPS] = {"stamps", sizeof(uint32_t), false},
    [RP_OWNERS] = {"owners", 0, true},
    [RP_RESERVED] = {NULL, 0, true},
    [RP_EXHAUSTED] = {NULL, 0, true},
    [RP_INACTIVE] = {"inactive", 0, false},
    [RP_BLOCKED] = {NULL, 0, false},
    [RP_DORMANT] = {NULL, 0, false},
    [RP_SPAWN_IDS] = {"spawn ids", sizeof(uint64_t), false},
    [RP_SCENE_IDS] = {"scene ids", sizeof(rp_string), false},
    [RP_NAMES] = {"names", sizeof(rp_string), false},
    [RP_TAGS] = {"tags", sizeof(rp_string), false},
    [RP_SCENES] = {"scenes", sizeof(rp_string), false},
    [RP_LAYERS] = {"layers", sizeof(uint8_t), false},
    [RP_LINKS] = {"links", sizeof(rp_links), false},
    [RP_PAWNS] = {"pawns", sizeof(uint64_t), false},
    [RP_CONTROLLERS] = {"controllers", sizeof(uint64_t), false},
    [RP_ENTRY_PARTS] = {NULL, 0, false}, // Its size depends on the game.
    [RP_POSES] = {NULL, sizeof(rp_pose), true},
    [RP_VIEWS] = {NULL, sizeof(rp_scene_view *), true},
    [RP_EPITAPHS] = {NULL, sizeof(rp_epitaph), true},
    [RP_DEFINITIONS] = {NULL, sizeof(rp_named), false},
    [RP_DEFINITION_DIGESTS] = {"definitions", sizeof(rp_named), false},
    [RP_DATA_ASSETS] = {"data assets", sizeof(rp_named), false},
    [RP_HIDDEN_SCENES] = {"hidden scenes", sizeof(rp_named), false},
};

enum { BULKY_BYTES = 32 };

static bool is_bulky(const rp_component_info *info) {
    return (info->storage == RP_STORAGE_ATTACHABLE || info->storage == RP_STORAGE_EMBEDDED) &&
           info->size >= BULKY_BYTES && !(info->shape.holds & RP_HOLDS_NATIVE);
}

static void describe_columns(rp_world *world) {
    rp_column *columns = world->store.columns;
    for (rp_engine_column i = 0; i < RP_ENGINE_COLUMN_COUNT; i++) {
        const char *name = engine_columns[i].hashed_as;
        columns[rp_column_of(world, i)] =
            (rp_column){.key = name ? rp_text_hash(name, strlen(name) + 1) : 0,
                        .blank = i == RP_STAMPS ? (const char *)blank_stamps : NULL,
                        .size = engine_columns[i].size,
                        .unlisted = engine_columns[i].unlisted,
                        .detached = i >= RP_FIRST_TABLE};
    }
    for (uint32_t id = 0; id < world->game->component_count; id++) {
        const rp_component_info *info = &world->game->components[id];
        bool singleton =
            info->storage == RP_STORAGE_RESOURCE || info->storage == RP_STORAGE_SUBSYSTEM;
        columns[id] = (rp_column){.key = info->name_hash,
                                  .layout = &info->layout,
                                  .blank = singleton ? info->defaults : NULL,
                                  .size = info->size,
                                  .singleton = singleton,
                                  .bulky = is_bulky(info),
                                  .detached = !rp_is_on_actors(info->storage)};
        for (uint32_t side = world->side_columns[id];
             side < world->side_columns[id] + info->side_column_count; side++) {
            columns[side].detached = true;
            world->side_owners[side - world->first_side_column] = (uint16_t)id;
        }
        if (info->storage == RP_STORAGE_INPUT)
            columns[id].blank = world->game->blank_input;
        if (info->storage == RP_STORAGE_MESSAGE) {
            columns[world->side_columns[id] + RP_ENVELOPES].key = (info->name_hash + 2) | 1;
            columns[world->side_columns[id] + RP_ENVELOPES].size = sizeof(rp_envelope);
        }
        for (uint32_t flag = 0; world->flag_columns[id] && flag < RP_FLAG_COUNT; flag++)
            columns[world->flag_columns[id] + flag].key =
                (info->name_hash + 2 * (flag + UINT64_C(1))) | 1;
    }
    columns[rp_column_of(world, RP_ENTRY_PARTS)].size =
        (uint32_t)(world->game->set_words * sizeof(uint64_t));
    columns[world->game->transform_id].blank = (const char *)rp_blank_transforms;
}

static rp__cell *take_cell(rp_world *world, const void *descriptor, size_t offset, uint32_t id) {
    size_t index = offset / sizeof(rp__cell);
    rp__cell *cell = &world->store.head.cells[index];
    if (!index || cell->descriptor)
        return NULL;
    *cell = (rp__cell){.descriptor = descriptor, .id = id};
    return cell;
}

static void fill_cells(rp_world *world) {
    const rp_game *game = world->game;
    for (uint32_t id = 0; id < game->component_count; id++) {
        const rp_component_info *info = &game->components[id];
        rp__cell *cell = !rp_is_on_actors(info->storage)
                             ? NULL
                             : take_cell(world, info->descriptor, info->descriptor->cell_, id);
        if (cell) {
            cell->pages = world->store.tables[id];
            cell->plain_write = info->traits & RP_PLAIN_WRITE ? info->descriptor : NULL;
            cell->plain_membership = info->traits & RP_PLAIN_MEMBERSHIP ? info->descriptor : NULL;
            world->store.columns[id].cell = cell;
        }
    }
    for (uint32_t id = 0; id < game->actor_type_count; id++) {
        const rp_actor_type *type = game->actor_types[id].descriptor;
        rp__cell *cell = take_cell(world, type, type->cell_, id);
        if (cell)
            cell->nursery = &world->nurseries[id];
    }
}

// Numbers the columns, and returns how many there are.
static uint32_t lay_out_columns(rp_world *world) {
    const rp_game *game = world->game;
    uint32_t count = game->component_count + RP_ENGINE_COLUMN_COUNT;
    world->engine_columns = game->component_count;
    for (uint32_t id = 0; id < game->component_count; id++) {
        if (game->components[id].has_lifecycle || game->components[id].descriptor->can_disable) {
            world->flag_columns[id] = count;
            count += RP_FLAG_COUNT;
        }
    }
    world->first_side_column = count;
    for (uint32_t id = 0; id < game->component_count; id++) {
        world->side_columns[id] = count;
        count += game->components[id].side_column_count;
    }
    return count;
}

static bool keep_tables(rp_world *world) {
    const rp_game *game = world->game;
    size_t types = game->component_count, code = types + game->system_count,
           actor_types = game->actor_type_count + (size_t)1;
    bool made =
        (world->flag_columns = rp_world_keep(world, types * sizeof(uint32_t))) &&
        (world->side_columns = rp_world_keep(world, types * sizeof(uint32_t))) &&
        (world->open_rows = rp_world_keep(world, types * sizeof(uint32_t))) &&
        (world->scratch_values = rp_world_keep(world, types * sizeof(char *))) &&
        (world->disabled = rp_world_keep(world, code)) &&
        (world->written_resources = rp_world_keep(world, game->set_words * sizeof(uint64_t))) &&
        (world->paces = rp_world_keep(world, (RP_PHASE_COUNT + code) * sizeof(rp_pace))) &&
        (world->open_tiles = rp_world_keep(world, actor_types * sizeof(rp_tile_set))) &&
        (world->nurseries = rp_world_keep(world, actor_types * sizeof(rp_nursery)));
    for (size_t id = 0; made && id < types; id++)
        made = (world->scratch_values[id] =
                    rp_world_keep(world, game->components[id].size + (size_t)1)) != NULL;
    for (size_t id = 0; made && id < actor_types; id++)
        made = (world->nurseries[id].masks = rp_world_keep(world, game->actor_types[id].part_count *
                                                                      sizeof(uint64_t *))) != NULL;
    return made;
}

static bool find_entangling_columns(rp_world *world) {
    uint64_t *columns = rp_world_keep(world, world->store.tile_set_words * sizeof *columns);
    if (!columns)
        return false;
    memcpy(columns, world->game->lifecycle_set, world->game->set_words * sizeof *columns);
    rp_bits_add(columns, world->game->transform_id);
    rp_bits_add(columns, rp_column_of(world, RP_LINKS));
    if (world->options.strict)
        rp_bits_add(columns, rp_column_of(world, RP_STAMPS));
    world->entangling_columns = columns;
    return true;
}

static bool build(rp_world *world) {
    if (!keep_tables(world))
        return false;
    uint32_t column_count = lay_out_columns(world);
    if (!(world->side_owners =
              rp_world_keep(world, (column_count - world->first_side_column) * sizeof(uint16_t))) ||
        !rp_store_create(&world->store, &world->options.allocator, column_count,
                         rp_column_of(world, RP_STAMPS)))
        return false;
    describe_columns(world);
    for (uint32_t id = 0; id < world->game->component_count; id++) {
        const rp_column *column = &world->store.columns[id];
        if (column->detached && column->blank && !rp_store_prepare(&world->store, id, 0))
            return false;
    }
    fill_cells(world);
    return find_entangling_columns(world) && rp_reserve_tiles(world, 1) &&
           rp_swarms_create(world) && rp_reserve_subsystems(world);
}

void rp_world_set_tag(rp_world *world, uint32_t tag) {
    world->state.tag = tag;
    world->store.head.stamp_key = tag | RP__LIVE_BIT;
}

// The only state that worlds share. It reaches nothing but the tags of handles.
static uint32_t next_tag(void) {
    static atomic_uint worlds_created;
    return (atomic_fetch_add(&worlds_created, 1) % (RP__TAG_MASK >> 24) + 1) << 24;
}

static void start_state(rp_world *world) {
    const rp_world_options *options = &world->options;
    uint32_t rate = options->tick_rate ? options->tick_rate : world->game->rules.tick_rate;
    rate = rate ? rate : DEFAULT_TICK_RATE;
    world->state.tick.seed = options->seed;
    world->state.fixed_duration = (RP_TIME_PER_SECOND + rate / 2) / rate;
    world->state.max_fixed_steps =
        options->max_fixed_steps ? options->max_fixed_steps : DEFAULT_MAX_FIXED_STEPS;
    world->plan_epoch = world->pose_epoch = 1;
    world->collect_at_bytes = RP_STRING_SLACK_BYTES;
    world->scene_ids.complete = true;
}

static rp_world *create(rp_game *game, const rp_world_options *options) {
    rp_world *world = rp_allocate(&options->allocator, sizeof *world);
    if (!world)
        return NULL;
    rp_game_retain(game);
    world->game = game;
    world->options = *options;
    world->store.allocator = options->allocator;
    if (!build(world)) {
        rp_world_destroy(world);
        return NULL;
    }
    start_state(world);
    return world;
}

rp_world *rp_world_create_inert(const rp_world *like) {
    rp_world *world = create(like->game, &like->options);
    if (world) {
        world->inert = true;
        rp_world_set_tag(world, like->state.tag);
    }
    return world;
}

rp_world *rp_world_create_document(const rp_world *like) {
    rp_world *world = rp_world_create_inert(like);
    if (world) {
        rp_world_set_tag(world, ((like->state.tag >> 24) % (RP__TAG_MASK >> 24) + 1) << 24);
        // What is made of it must not depend on the run that it was made in.
        world->state.tick.seed = 0;
    }
    return world;
}

static const char *excess_in(const rp_world_options *options) {
    return options->max_actors > RP_MAX_ACTORS       ? "max_actors is above RP_MAX_ACTORS"
           : options->tick_rate > RP_TIME_PER_SECOND ? "the tick rate is above RP_TIME_PER_SECOND"
           : options->threads > RP_MAX_THREADS ? "the number of threads is above RP_MAX_THREADS"
                                               : NULL;
}

rp_world *rp_world_create(rp_game *game, const rp_world_options *options, rp_error *error) {
    rp_world_options chosen = options ? *options : (rp_world_options){0};
    if (!game || excess_in(&chosen)) {
        rp_error_set(error, game ? RP_OVER_LIMIT : RP_INVALID_ARGUMENT, "%s",
                     game ? excess_in(&chosen) : "a world needs a game");
        return NULL;
    }
    if (rp_game_check_arithmetic(game, error))
        return NULL;
    chosen.max_actors = chosen.max_actors ? chosen.max_actors : RP_MAX_ACTORS;
    rp_world *world = create(game, &chosen);
    if (!world) {
        rp_error_set(error, RP_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    rp_world_set_tag(world, next_tag());
    rp_status status = rp_create_subsystems(world, NULL);
    if (status) {
        rp_error_set(error, status, "%s", rp_world_error(world));
        rp_world_destroy(world);
        return NULL;
    }
    if (error) {
        error->status = RP_OK;
        error->message[0] = '\0';
    }
    return world;
}

static void tear_down(rp_world *world) {
    rp_defer(world);
    for (uint32_t tile = 0; tile < world->state.tile_count; tile++)
        RP_EACH_BIT (lane, rp_engine_mask(world, RP_STAMPS, tile))
            if (rp_engine_has(world, RP_STAMPS, tile * 64 + lane) &&
                !rp_links_of(world, tile * 64 + lane).parent)
                rp_destroy_tree(world, tile * 64 + lane, 0);
}

static void release_memory(rp_world *world) {
    rp_allocator memory = world->options.allocator;
    rp_buffer *buffers[] = {&world->queue,
                            &world->committing,
                            &world->plan_entries,
                            &world->job_spawns,
                            &world->text_scratch,
                            &world->long_error,
                            &world->claims,
                            &world->intake,
                            &world->results,
                            &world->mail,
                            &world->timers.links,
                            &world->timers.due,
                            &world->journal.entries,
                            &world->profile.tallies,
                            &world->notes};
    for (size_t i = 0; i < sizeof buffers / sizeof(rp_buffer *); i++)
        rp_buffer_release(&memory, buffers[i]);
    rp_map_release(&memory, &world->scene_ids.slots);
    rp_map_release(&memory, &world->spawn_ids.slots);
    rp_map_release(&memory, &world->timers.chains);
    rp_map_release(&memory, &world->journal.seen);
    rp_strings_release(&memory, &world->strings);
    rp_release_tiles(world);
    rp_store_destroy(&world->store);
    rp_arena_release(&memory, &world->job_scratch);
    rp_arena_release(&memory, &world->arena);
    rp_game_destroy(world->game);
    rp_release(&memory, world, sizeof *world);
}

void rp_world_destroy(rp_world *world) {
    if (!world)
        return;
    if (world->in_session) {
        rp_world_fail(world, RP_NOT_ALLOWED, "cannot destroy the world before its session");
        rp_world_log(world, RP_LOG_ERROR, "%s", rp_world_error(world));
        return;
    }
    if (world->guarded)
        world->recorder->end(world);
    if (world->origin || world->sealed) {
        rp_check_idle(world, "destroy the world");
        rp_world_log(world, RP_LOG_ERROR, "%s", rp_world_error(world));
        return;
    }
    rp_dismiss_attendants(world);
    if (world->observer)
        world->observer->end(world);
    if (world->game->has_lifecycle && !world->inert)
        tear_down(world);
    rp_release_subsystems(world);
    rp_release_services(world);
    if (world->binding_data && world->game->binding.release_data)
        world->game->binding.release_data(world->binding_data);
    rp_expire_references(world);
    rp_crew_destroy(world);
    rp_cues_destroy(world);
    rp_spatial_destroy(world);
    rp_swarms_destroy(world);
    rp_templates_destroy(world);
    rp_trail_release(world);
    release_memory(world);
}

rp_status rp_world_setup(rp_world *world) {
    rp_status status = rp_check_changeable(world, "set the world up");
    uint32_t errors = world->error_count;
    if (status || !world->game->rules.setup)
        return !status && world->state.stopped ? rp_report_stop(world) : status;
    rp_world *outer = rp_calling_world;
    rp_calling_world = world;
    status = world->game->rules.setup(world);
    rp_calling_world = outer;
    if (status)
        return rp_world_fail(
            world, status, "the game's setup failed with status %d: %s", (int)status,
            errors != world->error_count ? rp_world_error(world) : rp_status_text(status));
    return world->state.stopped ? rp_report_stop(world) : RP_OK;
}

bool rp_engine_set_number(rp_world *world, rp_engine_column column, uint32_t slot,
                          uint64_t number) {
    uint32_t index = rp_column_of(world, column);
    if (!number && !rp_store_has(&world->store, index, slot))
        return true;
    rp__page *page = rp_store_prepare(&world->store, index, slot >> 6);
    if (!page || !rp_journal_note(world, index, slot >> 6))
        return false;
    if (!number) {
        rp_store_clear(&world->store, index, slot);
        return true;
    }
    rp_page_set(page, slot);
    memcpy(rp_store_value(&world->store, index, slot), &number, engine_columns[column].size);
    return true;
}

const rp_tick *rp_world_tick(const rp_world *world) {
    return &world->state.tick;
}

rp_game *rp_world_game(const rp_world *world) {
    return world->game;
}

const rp_allocator *rp_world_allocator(const rp_world *world) {
    return rp_memory_of(world);
}

void *rp_world_user_data(const rp_world *world) {
    return world->options.user_data;
}

rp_world_stats rp_world_get_stats(const rp_world *world) {
    if (rp_is_barred(world, "ask for its statistics"))
        return (rp_world_stats){0};
    rp_world_stats stats = world->stats;
    stats.actors = world->state.actor_count;
    stats.tiles = world->state.tile_count;
    stats.strings = world->strings.texts.count;
    return stats;
}
