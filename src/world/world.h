// A world's insides, and the small questions that all its files ask.
// What can affect the future is in three places: the store's columns, `state` with `disabled`, and
// the queue with the intake. Everything else here is a cache that a restore rebuilds, or lasts for
// one call.
#ifndef REPRISE_WORLD_WORLD_H
#define REPRISE_WORLD_WORLD_H

#include <reprise/actor.h>
#include <reprise/profile.h>
#include <reprise/transform.h>
#include <reprise/world.h>

#include "schema/registry.h"
#include "store/store.h"
#include "store/strings.h"
#include "world/tile_set.h"

// The store's columns are the declared types' by id, then these, then the components' flags, and
// then the types' side columns.
typedef enum rp_engine_column {
    RP_STAMPS,    // Generations. Its mask is the tile's live actors.
    RP_OWNERS,    // Its mask is no mask, but the hash of the name of the tile's actor type.
    RP_RESERVED,  // Slots that a queued spawn has taken.
    RP_EXHAUSTED, // Slots whose generations have run out.
    RP_INACTIVE,  // The authored flag is off.
    RP_BLOCKED,   // The actor or an ancestor is inactive.
    RP_DORMANT,   // Not effectively active.
    RP_SPAWN_IDS,
    RP_SCENE_IDS,
    RP_NAMES,
    RP_TAGS,   // One string: the tags in order, each with its terminator.
    RP_SCENES, // See scenes.h.
    RP_LAYERS,
    RP_LINKS,
    RP_PAWNS, // The rp_actor_key of the other side of a possession, like the next.
    RP_CONTROLLERS,
    RP_ENTRY_PARTS, // See entries.h.
    // These three are caches. Their masks stay empty, which keeps their bytes out of snapshots.
    RP_POSES,
    RP_VIEWS,
    RP_EPITAPHS,
    // These have rows of their own, and not slots. See names.h.
    RP_DEFINITIONS, // Not hashed: see archive/definitions.c.
    RP_DEFINITION_DIGESTS,
    RP_DATA_ASSETS,
    RP_HIDDEN_SCENES, // Each name is its own body. The main scene has a flag in `rp_state`.
    RP_ENGINE_COLUMN_COUNT,
    RP_FIRST_TABLE = RP_DEFINITIONS
} rp_engine_column;

// A row of a table.
typedef struct rp_named {
    rp_string name, body;
} rp_named;

enum { RP_MAX_NAMED = 1 << 20 };

// The flag columns of a component that has lifecycle hooks or can be disabled.
typedef enum rp_instance_flag {
    RP_ASLEEP,    // It has not had `awake`.
    RP_UNSTARTED, // It has not had `start`.
    RP_ENABLED,   // It has had `on_enable` since any `on_disable`.
    RP_OFF,       // Its own switch is off.
    RP_FLAG_COUNT
} rp_instance_flag;

// An actor's place in its tree. Each is a slot plus one, or zero. The first child's `previous` is
// the last child.
typedef struct rp_links {
    uint32_t parent, first_child, next, previous;
} rp_links;

typedef struct rp_pose {
    rp_affine matrix;
    uint64_t epoch;
} rp_pose;

// Who despawned a slot's last actor, kept in strict mode.
typedef struct rp_epitaph {
    uint32_t generation;
    uint32_t origin;
    uint64_t tick;
    char id[48];
} rp_epitaph;

typedef struct rp_state {
    rp_tick tick;
    int64_t fixed_duration;
    int64_t time_owed; // To fixed steps that have not come due.
    uint32_t max_fixed_steps;
    uint32_t spawn_serial; // The next spawned id's number within this tick.
    uint64_t hidden_layers;
    uint64_t paused_ticks; // How many ticks began while the world was paused.
    uint64_t timer_serial; // How many timers have been set.
    bool stopped;
    bool main_scene_hidden;
    // These follow from the rest, or must not reach the hash.
    uint32_t tag;
    uint32_t tile_count;
    uint32_t actor_count;
    uint32_t disabled_count;
    uint32_t timer_count;
    uint64_t borrowed_until; // Before this tick, a scene's id may look like the next spawned one.
} rp_state;

typedef struct rp_tile {
    uint64_t free;
    uint64_t exhausted;
    uint32_t type;
    uint32_t first_plan_entry; // See plan.h, for this and the next three.
    uint64_t plan_epoch;
    uint64_t retiring;
    uint64_t adopting;
    // These are empty between calls.
    uint64_t newborn; // Spawned in the running commit.
    uint64_t joint;   // Of those, the ones that were spawned with others by one call.
    uint64_t dying;   // Being torn down.
} rp_tile;

// From ids to slots. A hit is checked against the column, so only a miss can be out of date.
typedef struct rp_id_index {
    rp_map slots;
    bool complete;
    uint32_t scans; // Since it was last brought up to date.
} rp_id_index;

// A refusal whose message has not been asked for yet.
typedef struct rp_refusal {
    rp_status status;
    const char *verb;
    rp_actor actor;
    uint32_t component;
    uint32_t other;
} rp_refusal;

// See journal.h.
typedef struct rp_journal {
    bool open;
    bool failed; // Memory ran out, and a write was refused for that.
    rp_map seen;
    rp_buffer entries;
    size_t queue_bytes, cue_bytes, note_bytes, jump_bytes;
    uint32_t tile_count, spawn_serial;
} rp_journal;

// See timers.c.
typedef struct rp_timers {
    bool chained;
    rp_map chains;
    rp_buffer links;
    rp_buffer due;
} rp_timers;

typedef struct rp_profile {
    rp_profiler *profiler;
    void *context;
    rp_buffer tallies;
    uint64_t entered; // When the outermost callback began.
} rp_profile;

// What is known of how long a stage takes.
typedef struct rp_pace {
    uint64_t nanoseconds;
    uint32_t untimed_runs; // Before it is timed again.
} rp_pace;

// Who may hold writable pointers to what the spatial index covers. See spatial.h.
typedef struct rp_loans {
    uint64_t epoch;
    uint64_t tick;
    uint32_t origin, slot;
    bool stale; // The index must look for changes.
} rp_loans;

// See templates.h.
typedef struct rp_templates {
    struct rp_template *first;
    rp_map by_body;
    uint64_t string_generation;   // When unused ones were last dropped.
    rp_buffer members, undrained; // Scratch.
} rp_templates;

// Where a recording stood between two ticks. Only its recorder reads it.
typedef struct rp_record_mark {
    uint64_t edition; // Zero is that of no file.
    uint64_t size_bytes;
    uint64_t last_keyframe; // Its tick.
    uint64_t work, work_due;
    uint32_t chain;
    bool stopped; // Whether the world was, when its hash was last written.
} rp_record_mark;

// The start of whatever records a world. Each is called while the world is guarded.
typedef struct rp_recorder {
    void (*before_tick)(rp_world *world, int64_t duration);
    void (*after_tick)(rp_world *world);
    void (*end)(rp_world *world); // Calls rp_set_recorder with null.
    rp_record_mark (*mark)(const rp_world *world);
    // The world has been put back to where it was at `mark`, and the next tick goes on from there.
    void (*rewind)(rp_world *world, const rp_record_mark *mark);
} rp_recorder;

// What the attendants have said of the next step. See attendant.h.
typedef enum rp_step_ruling { RP_UNASKED, RP_ASKING, RP_GO, RP_HOLD } rp_step_ruling;

// The start of a chronicle. See observer.h.
typedef struct rp_observer {
    // Takes the notes, and puts all that has been written since its last call down to `writer`.
    void (*catch_up)(rp_world *world);
    void (*restored)(rp_world *world);
    void (*end)(rp_world *world); // Calls rp_set_observer with null.
    bool incomplete;              // Memory ran out.
} rp_observer;

// See trail.h.
typedef struct rp_trail {
    struct rp_image *before; // Null while no previous step is known.
    uint64_t number;         // Counts the images that `before` has been.
    rp_buffer notes;
    rp_map jumps;
    uint32_t pacers;
    bool hurried;    // Another step follows this one before anything is drawn.
    bool incomplete; // Memory ran out.
} rp_trail;

// Room for a fault's reason, which may have a script's traceback, and for its whole report.
enum { RP_REASON_BYTES = 1024, RP_FAULT_BYTES = RP_REASON_BYTES + 384 };

// What the next boundary must do, even if nothing is queued.
enum { RP_CHORE_TIMERS = 1, RP_CHORE_SWARMS = 2 };

struct rp_world {
    rp_store store;
    rp_state state;
    uint8_t *disabled; // By component id, then by system id: whether a fault disabled it.
    rp_buffer queue;
    rp_buffer intake; // The input, game commands and tweaks for the next tick.
    rp_strings strings;

    rp_game *game;
    rp_world_options options;
    uint32_t engine_columns; // The first of them.
    uint32_t *flag_columns;  // By component id: the first of its flags, or zero.
    uint32_t *side_columns;  // By type id: the first of them.
    uint32_t first_side_column;
    uint16_t *side_owners; // The type's id, for each column from that one on.
    uint32_t *open_rows;   // By message id: no tile below this one has a free row.
    char **scratch_values; // By component id: what stands in for a missing one.
    rp_arena arena;        // What lasts as long as the world.

    // A set: the death of an actor in a tile that has one of these may do more than clear bits.
    uint64_t *entangling_columns;
    rp_tile *tiles;
    uint32_t tile_capacity;
    uint64_t *set_words;
    struct rp_nursery *nurseries; // By actor type.
    uint64_t touch_epoch;         // See rp_expire_access.
    rp_tile_set *open_tiles;      // By actor type: its tiles with a free slot.
    rp_tile_set vacant;           // Tiles that any type may take.
    rp_tile_set waking;           // Tiles with instances that await `awake`.
    rp_tile_set toggled;          // Tiles whose activity changed in the running command.
    rp_tile_set unsettled;        // Tiles that may have instances to start or enable.

    rp_buffer committing; // The queue that is being committed.
    size_t commit_cursor; // Its first command that has not begun.
    rp_buffer plan_entries;
    uint64_t plan_epoch;
    bool plan_stale;

    uint32_t origin; // The running code: see calls.h.
    uint32_t batch_depth;
    bool deferring; // Structural changes are queued or refused.
    bool pending;   // Commands are waiting, so an actor may be retiring.
    bool faulted;   // The running callback has raised a fault.
    bool fatal;     // See rp_make_fault_fatal.
    bool loading;
    bool inert;
    bool sealed;    // Structural changes are refused.
    bool read_only; // So is every other write.
    bool guarded;   // Those two are set only because a recording or a session is between ticks.
    bool in_session;
    bool reconciling; // See rp_reconcile_subsystems.
    bool ticking;
    bool profiling;        // A step is running, and there is a profiler.
    bool in_jobs;          // A stage is running,
    bool threaded;         // and on several threads.
    atomic_bool shortfall; // See rp_fall_short.
    uint32_t chores;
    uint32_t spawn_kind;     // The bit that a spawned id has while a game command runs.
    rp_status first_failure; // Of the running commit.
    const struct rp_notification *notifications;

    rp_journal journal;
    rp_buffer results; // Of the last step's game commands.
    rp_buffer mail;    // The messages that the running boundary delivers.
    rp_timers timers;
    rp_buffer cues;
    struct rp_audience *audience; // The first of the listeners to cues, or null.

    uint16_t *subsystems; // The ids of those that exist, in order.
    uint32_t subsystem_count;
    struct rp_subsystem_instance *instances; // By type id.
    rp_buffer services;
    struct rp_world_ref *reference;
    struct rp_swarm_cache *swarms;
    struct rp_spatial_index *spatial;
    rp_loans loans;
    rp_templates templates;
    uint64_t *written_resources; // A set of ids, kept in an inert world.

    struct rp_crew *crew;
    rp_pace *paces; // Those of the parallel hooks by phase, and then by rp_code_index.
    rp_profile profile;
    rp_recorder *recorder; // Null unless the world is being recorded.
    uint64_t editions;     // How many files its recorders have begun.
    rp_buffer *held_log;   // Unless it is null, lines go here: each is its level and its text.
    struct rp_attendant *attendants;
    rp_step_ruling ruling;
    void *binding_data;
    rp_observer *observer; // Null unless the world has a chronicle, like the next two.
    uint32_t writer;       // The origin of the code that has been writing.
    rp_buffer notes;
    const rp_spec *asked; // The spec that is running, or null.
    uint64_t step_count;  // Of this world itself, so a restore keeps it.

    rp_trail trail;
    bool framing;      // The `frame` callback is running,
    bool frame_failed; // and has raised a fault.

    rp_state before_load;
    rp_buffer claims; // The tiles that the running load has taken, with their former owners.

    uint64_t last_version; // See rp__head.
    uint64_t stage_epoch;  // Changes whenever all pointers that callbacks were given have expired.
    rp_arena job_scratch;
    rp_buffer job_spawns;
    uint64_t pose_epoch; // A cached pose is current while its epoch is this one.
    rp_id_index scene_ids, spawn_ids;
    size_t collect_at_bytes;
    uint64_t string_generation; // Counts the collections.
    uint64_t
        searched_tables; // Their digest when all the data that definitions name was last there.
    rp_buffer text_scratch;
    rp_world_stats stats;

    rp_refusal refusal;
    uint32_t error_count;
    rp_buffer long_error; // In use while its size is not zero.
    char error[256];
    char fault_report[RP_FAULT_BYTES];
    char spec_fault[RP_FAULT_BYTES];
};

static inline const rp_allocator *rp_memory_of(const rp_world *world) {
    return &world->store.allocator;
}

// Zeroed memory that lasts as long as the world, or null.
static inline void *rp_world_keep(rp_world *world, size_t size_bytes) {
    return rp_arena_allocate(rp_memory_of(world), &world->arena, size_bytes);
}

// Notes that something in this tick was left out for lack of memory. Any thread may.
static inline void rp_fall_short(rp_world *world) {
    atomic_store_explicit(&world->shortfall, true, memory_order_relaxed);
}

static inline uint32_t rp_column_of(const rp_world *world, rp_engine_column column) {
    return world->engine_columns + column;
}

static inline uint64_t rp_engine_mask(const rp_world *world, rp_engine_column column,
                                      uint32_t tile) {
    return rp_store_mask(&world->store, rp_column_of(world, column), tile);
}

static inline bool rp_engine_has(const rp_world *world, rp_engine_column column, uint32_t slot) {
    return rp_store_has(&world->store, rp_column_of(world, column), slot);
}

// The slot's value, or null if it has none.
static inline const void *rp_engine_value(const rp_world *world, rp_engine_column column,
                                          uint32_t slot) {
    return rp_engine_has(world, column, slot)
               ? rp_store_value(&world->store, rp_column_of(world, column), slot)
               : NULL;
}

// For a column of 64-bit values. Zero if the slot has none.
static inline uint64_t rp_engine_number(const rp_world *world, rp_engine_column column,
                                        uint32_t slot) {
    const uint64_t *value = rp_engine_value(world, column, slot);
    return value ? *value : 0;
}

// Zero is stored as no value, so that it hashes as none. Returns false if memory ran out.
bool rp_engine_set_number(rp_world *world, rp_engine_column column, uint32_t slot, uint64_t number);

// The flag's mask, which is empty for a component that has no flags.
static inline uint64_t rp_flag_mask(const rp_world *world, uint32_t id, rp_instance_flag flag,
                                    uint32_t tile) {
    uint32_t first = world->flag_columns[id];
    return first ? rp_store_mask(&world->store, first + flag, tile) : 0;
}

static inline bool rp_has_flag(const rp_world *world, uint32_t id, rp_instance_flag flag,
                               uint32_t slot) {
    return rp_flag_mask(world, id, flag, slot >> 6) & rp_bit(slot);
}

static inline rp_actor rp_actor_in(const rp_world *world, uint32_t slot) {
    return rp__actor_at(&world->store.head, slot);
}

static inline rp_actor rp_actor_of_key(const rp_world *world, uint64_t key) {
    return key ? (rp_actor){(uint32_t)key, (uint32_t)(key >> 32) | world->state.tag}
               : RP_NULL_ACTOR;
}

static inline uint64_t rp_active_lanes(const rp_world *world, uint32_t tile) {
    return rp_engine_mask(world, RP_STAMPS, tile) & ~rp_engine_mask(world, RP_DORMANT, tile);
}

static inline uint64_t rp_enabled_lanes(const rp_world *world, uint32_t id, uint32_t tile) {
    return rp_store_mask(&world->store, id, tile) & ~rp_flag_mask(world, id, RP_OFF, tile);
}

// The tiles of a page that use a block of any of the components.
static inline uint64_t rp_tiles_with_any(const rp_world *world, const rp_id_list *components,
                                         uint32_t page) {
    uint64_t tiles = 0;
    for (uint32_t i = 0; i < components->count; i++)
        tiles |= world->store.tables[components->ids[i]][page]->in_use;
    return tiles;
}

// Whether the handle is that of a queued spawn.
static inline bool rp_is_reserved(const rp_world *world, rp_actor actor) {
    return !(actor.stamp & RP__LIVE_BIT) &&
           rp_alive(world, (rp_actor){actor.index, actor.stamp | RP__LIVE_BIT}) &&
           rp_engine_has(world, RP_RESERVED, actor.index);
}

static inline const rp_actor_info *rp_type_in(const rp_world *world, uint32_t slot) {
    return &world->game->actor_types[world->tiles[slot >> 6].type];
}

static inline uint32_t rp_page_count(const rp_world *world) {
    return (world->state.tile_count + 63) / 64;
}

// The components of `wanted` that the tile has a block for, in the order that hooks run.
// `ids` has room for RP_MAX_COMPONENTS. Returns how many there are.
uint32_t rp_tile_components(const rp_world *world, uint32_t tile, const uint64_t *wanted,
                            uint16_t *ids);

static inline void rp_defer(rp_world *world) {
    world->deferring = true;
    world->store.head.direct_slots = 0;
}

static inline void rp_update_open_slots(rp_world *world) {
    rp__head *head = &world->store.head;
    head->open_slots = world->journal.open || world->read_only ? 0 : head->slot_count;
}

// Makes queries and nurseries look at their tiles again: the store has taken note of what was
// touched, or has moved its stamps, or a birth has come to need more than a nursery does.
static inline void rp_expire_access(rp_world *world) {
    world->store.head.version = 0;
    world->touch_epoch++;
}

// Sets all that a tick says about how long it lasts.
void rp_set_duration(rp_tick *tick, int64_t duration);

// The size of the blocks that were written since the last hash, which must follow at once.
uint64_t rp_unhashed_bytes(rp_world *world);

// An empty world with the game, options and tag of `like`, in which none of the game's hooks will
// run. It is good for holding a state. Null if memory ran out.
rp_world *rp_world_create_inert(const rp_world *like);

// The same with a tag of its own, so that a handle of `like` does not resolve in it.
rp_world *rp_world_create_document(const rp_world *like);

// Sets the tag in the state, and where inline code looks for it.
void rp_world_set_tag(rp_world *world, uint32_t tag);

#endif
