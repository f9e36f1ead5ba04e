// A game is its declarations, checked and put in order: components, resources, actor types, systems
// and rules. It is immutable, and any number of worlds on any threads can share it.
// The macros of declare.h fill in these descriptors. Made by hand, they must outlive the game.
#ifndef REPRISE_GAME_H
#define REPRISE_GAME_H

#include <reprise/schema.h>
#include <reprise/tick.h>

RP_BEGIN_DECLARATIONS

/// A game's declarations, as rp_game_create has checked them.
typedef struct rp_game rp_game;
/// All the state of one run of a game. See world.h.
typedef struct rp_world rp_world;
/// One picture, as the `frame` callback gets it. See frame.h.
typedef struct rp_frame rp_frame;

typedef struct rp_job rp_job;
typedef struct rp_message rp_message;
typedef struct rp_collision rp_collision;
typedef struct rp_animation_event rp_animation_event;
typedef struct rp_transform rp_transform;
typedef struct rp_scene_value rp_scene_value;

/// An actor's entry in the scene that is being loaded. See scene.h.
typedef struct rp_scene_view rp_scene_view;
/// What a scene codec writes to. See codec.h.
typedef struct rp_scene_writer rp_scene_writer;
/// A value as an older version of its type had it. See save.h.
typedef struct rp_old_value rp_old_value;

/// The most components and other declared types that a game can have.
#define RP_MAX_COMPONENTS 4096
/// The greatest size of a component, and of a resource.
#define RP_MAX_COMPONENT_BYTES 65536
#define RP_MAX_RESOURCE_BYTES (1 << 30)
/// The most terms that a system can have, and that a query can.
#define RP_MAX_SYSTEM_TERMS 32
#define RP_MAX_QUERY_TERMS 16

/// What a declared type is for. Those of the first three kinds are on actors.
typedef enum rp_storage {
    RP_STORAGE_ATTACHABLE, ///< Added and removed freely.
    RP_STORAGE_EMBEDDED,   ///< Present exactly when the actor's type lists it.
    RP_STORAGE_MANDATORY,  ///< The transform, which every actor has.
    RP_STORAGE_RESOURCE,   ///< One for the world, on no actor.
    RP_STORAGE_SWARM,      ///< A row: see swarm.h.
    RP_STORAGE_MESSAGE,    ///< See message.h.
    RP_STORAGE_CUE,        ///< See cue.h.
    RP_STORAGE_INPUT,      ///< See command.h.
    RP_STORAGE_COMMAND,    ///< Likewise.
    RP_STORAGE_SUBSYSTEM,  ///< See service.h.
    RP_STORAGE_EVENT       ///< See event.h.
} rp_storage;

/// The forms of the hooks in rp_component. `self` is the instance.
typedef void rp_hook(void *self, rp_world *world, rp_actor actor);
typedef void rp_tick_hook(void *self, rp_world *world, rp_actor actor, const rp_tick *tick);
typedef void rp_parallel_hook(void *self, rp_job *job, rp_actor actor, rp_transform *transform);

struct rp__rows;
typedef void rp__tile_hook(void *block, uint64_t lanes, uint32_t first_slot, rp_world *world,
                           const rp_tick *tick);

/// A component, or any other declared type: see rp_storage. Its address identifies it in calls,
/// and its name is unique among all of them.
typedef struct rp_component {
    const char *name;
    const rp_type *type; ///< A struct. One of size zero makes a marker.
    rp_storage storage;
    const void *defaults;                       ///< Null means all zero.
    const struct rp_component *const *required; ///< What its actor must also have. Ends with null.
    bool runtime_only;                          ///< Hidden in an editor; saved like any other.
    bool can_disable;                           ///< Instances have a switch: see rp_set_enabled.
    bool always; ///< Its tick hooks run while the world is paused too.
    const struct rp_component *const *subscribes; ///< Messages from the bus. Ends with null.
    const char *file;                             ///< Where it is defined, for messages.

    /// Runs once, when the instance is created, active or not. `scene` is null if the actor was
    /// spawned. A failure undoes the spawn or the add.
    rp_status (*awake)(void *self, rp_world *world, rp_actor actor, const rp_scene_view *scene);
    rp_hook *start;      ///< Once, when the instance is first effectively active.
    rp_hook *on_enable;  ///< After `start`, and each time that it becomes active again.
    rp_hook *on_disable; ///< When it stops being active, and before `on_destroy` if it is enabled.
    rp_hook *on_destroy; ///< Once for each successful `awake`, even if it never started.
    /// While it is enabled, the first runs in each fixed step, and the others in each tick.
    rp_tick_hook *fixed_update;
    rp_tick_hook *update;
    rp_tick_hook *late_update;
    /// Runs after a field set that changed the value, or an overwrite by rp_put.
    void (*on_changed)(void *self, rp_world *world, rp_actor actor, const char *path);
    void (*suspend)(void *self); ///< Before a save. It may write only native and `unhashed` fields.
    rp_hook *resume;             ///< Before `awake`, and whenever native data must be built again.
    /// Runs last, to release what `resume` built.
    void (*deinit)(void *self, const rp_allocator *allocator);
    void (*on_message)(void *self, rp_world *world, rp_actor actor, const rp_message *message);
    /// These run on any thread, in one pass before their phase's other hooks. A component that has
    /// one can have no hooks but tick hooks and `on_message`.
    rp_parallel_hook *parallel_fixed_update;
    rp_parallel_hook *parallel_update;
    rp_parallel_hook *parallel_late_update;

    const char *was; ///< Former names that scenes and saves may have, separated by commas.
    /// Raise this when loading by name is not enough. For a value of a lower version, `migrate` is
    /// then called after the fields that still match have been loaded.
    uint32_t version;
    rp_status (*migrate)(void *self, const rp_old_value *old);

    /// Each is for the storage kind of that name.
    const struct rp_swarm_rules *swarm;
    const struct rp_command_rules *command;
    const struct rp_subsystem_rules *subsystem;

    /// A scene codec, for a component or a resource: both hooks or neither. `scene_read` patches a
    /// copy of the value so far, whose native fields are zero. `deinit` then runs on the value that
    /// the copy replaces, or on the copy if the hook failed. The hook also runs on scratch values
    /// while a file is checked, so it must change nothing but `self`.
    rp_status (*scene_read)(void *self, const rp_world *world, rp_scene_value value);
    void (*scene_write)(const void *self, const rp_world *world, rp_scene_writer *writer);

    /// See hooks.h.
    void (*on_collision)(void *self, rp_world *world, rp_actor actor,
                         const rp_collision *collision);
    void (*on_animation_event)(void *self, rp_world *world, rp_actor actor,
                               const rp_animation_event *event);
    rp_hook *on_environment_preview;

    /// Types that every game with this one gets too, such as its subsystem. Ends with null.
    /// Loading a part that holds this component creates those that are subsystems and tick.
    const struct rp_component *const *companions;
    bool built_in; ///< It is not the game's own, so `integer_only` does not apply.

    // The macros fill these in for speed. Leave them zero.
    rp__tile_hook *tile_hooks_[3];
    size_t cell_;
} rp_component;

/// One field's default for the actors of one type.
typedef struct rp_default {
    const rp_component *component;
    const char *path;
    const void *value; ///< Of the field's type.
    size_t size;       ///< Of the field, in bytes.
    const char *text;  ///< In place of `value`, for a string or an asset.
} rp_default;

/// What an actor is spawned as: its components, and the values that they start with.
typedef struct rp_actor_type {
    const char *name;
    const rp_component *const *components; ///< In the order that hooks run. Ends with null.
    const rp_default *defaults;            ///< Ends with an entry whose component is null.
    const char *file;                      ///< Where it is defined, for messages.
    const char *was; ///< Former names that scenes and saves may have, separated by commas.

    size_t cell_;   ///< The macros fill this in for speed. Leave it zero.
    bool overfull_; ///< The macro was given more defaults than it holds. Leave it false.
} rp_actor_type;

/// What a term asks for. Each has a macro in query.h, such as RP_READ for RP_ACCESS_READ.
typedef enum rp_access {
    RP_ACCESS_READ = 1,
    RP_ACCESS_WRITE,
    RP_ACCESS_READ_OPTIONAL,
    RP_ACCESS_WRITE_OPTIONAL,
    RP_ACCESS_WITH,
    RP_ACCESS_WITHOUT,
    RP_ACCESS_LOOKUP,           ///< Read on any actor; filters nothing. For systems only.
    RP_ACCESS_INCLUDE_INACTIVE, ///< Takes no component.
    /// These are for systems only, and the last two take no component.
    RP_ACCESS_READ_SWARM,
    RP_ACCESS_WRITE_SWARM,
    RP_ACCESS_READ_SPATIAL,
    RP_ACCESS_ALWAYS
} rp_access;

/// One condition of a query or a system. A list of terms ends with one whose access is zero.
typedef struct rp_term {
    const rp_component *component;
    rp_access access;
} rp_term;

/// A system has either `row` or `run`.
typedef struct rp_system {
    const char *name;
    const rp_term *terms; ///< What it reads and writes, and which actors match.
    /// Called for each matching actor. `values[i]` is the value for `terms[i]`, or null.
    void (*row)(rp_job *job, rp_actor actor, void *const *values);
    /// Called once per tick.
    void (*run)(rp_job *job);
    const char *file; ///< Where it is defined, for messages.

    void (*rows_)(rp_job *job, const struct rp__rows *rows); ///< The macros' loop. Leave null.

    bool exclusive; ///< It overlaps no other, and runs on the thread that steps the world.
} rp_system;

/// Put RP_SYNC_POINT (`rp_sync` in an RP_LIST) between two systems to commit the commands of those
/// before it.
#define RP_SYNC_POINT (&rp__declared_rp_sync)
RP_API extern rp_system rp__declared_rp_sync;

/// What holds for a game as a whole.
typedef struct rp_rules {
    char reserved_;
    const rp_system *const *fixed_update; ///< Each phase's systems in order. Ends with null.
    const rp_system *const *update;
    const rp_system *const *late_update;
    uint32_t tick_rate; ///< Fixed steps a second. Zero means 60.
    bool integer_only;  ///< Refuse any float field in the game's own components.
    /// Builds the starting world, after its scene has loaded. See rp_world_setup.
    rp_status (*setup)(rp_world *world);
    /// Whether the game is over, so that a run can end early. Must not change the world.
    bool (*finished)(rp_world *world);
    /// Tells the user how a run went, at its end. Must not change the world.
    void (*report)(rp_world *world);
    /// Stands in for a player between ticks: it reads the world, gives input and issues commands.
    void (*bot)(rp_world *world, uint32_t player);
    uint32_t players; ///< How many the bot plays for. Zero means one.
    const char *file; ///< Where they are defined, for messages.
    /// Loads the game's data assets, and may run many times. See rp_data_refresh.
    rp_status (*load_data)(rp_world *world);
    /// Runs once for each picture that a player sees, and can only read the world. See frame.h.
    void (*frame)(rp_frame *frame, rp_world *world);
} rp_rules;

/// The declarations that were linked into one program or shared library.
/// Creating a world checks how floats were compiled in each of its files that includes reprise.h or
/// declare.h. A file that computes nothing for the simulation can define RP_UNCHECKED_ARITHMETIC
/// before that include.
typedef struct rp_module {
    uint32_t abi_version; ///< The RP_ABI_VERSION that it was compiled with.
    uint32_t cells_taken_;
    const struct rp__registration *first_;
    const struct rp__probe *probes_;
} rp_module;

#ifdef _WIN32
__attribute__((selectany))
#else
__attribute__((weak, visibility("hidden")))
#endif
rp_module rp__this_module = {RP_ABI_VERSION, 0, NULL, NULL};

/// The module of the code that mentions it.
#define RP_THIS_MODULE (&rp__this_module)

/// For rp_game_create.
typedef struct rp_game_options {
    const rp_module *module;                 ///< Usually RP_THIS_MODULE.
    const rp_component *const *components;   ///< More declared types. Ends with null.
    const rp_actor_type *const *actor_types; ///< More actor types. Ends with null.
    const rp_rules *rules;                   ///< Replaces the module's rules and systems.
    rp_allocator allocator;
    const struct rp_binding *binding;   ///< See binding.h.
    const struct rp_spec *const *specs; ///< More specs. Ends with null.
    /// Types that are added unless the game has given one's name, or a companion's, to its own.
    /// Ends with null.
    const rp_component *const *offered;
} rp_game_options;

/// Checks the declarations and makes a game of them, with every component that they mention.
/// Returns null, and fills `error` unless that is null, if they are refused.
RP_API rp_game *rp_game_create(const rp_game_options *options, rp_error *error);

/// Lets go of a game. Its worlds and snapshots keep it for as long as they need it.
RP_API void rp_game_destroy(rp_game *game);

/// The game's rules. Never null.
RP_API const rp_rules *rp_game_rules(const rp_game *game);

/// Components and the other declared types have ids from zero, in the order of their names. An id
/// lasts for one load of the game: store names instead. Returns null past the last one.
RP_API const rp_component *rp_game_component(const rp_game *game, uint32_t id);

/// The component or other declared type called `name`, or null.
RP_API const rp_component *rp_game_find_component(const rp_game *game, const char *name);

/// The actor type with this id, which is like a component's, or null past the last one.
RP_API const rp_actor_type *rp_game_actor_type(const rp_game *game, uint32_t id);

/// The actor type called `name`, or null.
RP_API const rp_actor_type *rp_game_find_actor_type(const rp_game *game, const char *name);

/// The value that `component` starts with on an actor of `type`, or when it is added if `type` is
/// null or does not list it. Null if the game does not know the component.
RP_API const void *rp_game_defaults(const rp_game *game, const rp_actor_type *type,
                                    const rp_component *component);

/// Describes which systems may overlap, and the conflicts that keep the others apart. Writes at
/// most `capacity` bytes with the terminator, and returns the length of the whole text, as snprintf
/// does.
RP_API size_t rp_game_print_schedule(const rp_game *game, char *text, size_t capacity);

/// The descriptor of the component or other declared type whose C type is `T`.
#define RP_COMPONENT_OF(T) (&rp__declared_##T)

/// The descriptor of the actor type `A`, wherever in the module it is defined. C only.
#define RP_ACTOR_TYPE_OF(A)                                                                        \
    (__extension__({                                                                               \
        extern RP__HIDDEN rp_actor_type rp__actor_type_##A;                                        \
        &rp__actor_type_##A;                                                                       \
    }))

#ifdef _WIN32
#define RP__HIDDEN
#else
#define RP__HIDDEN __attribute__((visibility("hidden")))
#endif

RP_END_DECLARATIONS

#endif
