// How definitions fill in their descriptors and register them. Not API.
// Options are a constant, so the compiler drops the wrappers of absent hooks and inlines the
// present ones into their loops. C cannot choose by that constant in a static initialiser, so a
// constructor fills the descriptor in.
#ifndef REPRISE_DETAIL_DEFINE_H
#define REPRISE_DETAIL_DEFINE_H

#include <reprise/codec.h>
#include <reprise/detail/arithmetic.h>
#include <reprise/detail/struct.h>
#include <reprise/hooks.h>
#include <reprise/spec.h>

typedef enum rp__declaration_kind {
    RP__COMPONENT_DECLARATION,
    RP__ACTOR_TYPE_DECLARATION,
    RP__SYSTEM_DECLARATION,
    RP__RULES_DECLARATION,
    RP__SPEC_DECLARATION
} rp__declaration_kind;

typedef struct rp__registration {
    rp__declaration_kind kind;
    const void *descriptor;
    const struct rp__registration *next;
} rp__registration;

// Sets the strings and assets of `value` that have a default text.
RP_API void rp__apply_default_text(const rp_type *type, void *value);

// The first cell is nobody's. Only actor types, and the types that are on actors, use one.
#define RP__NEXT_CELL()                                                                            \
    ((rp__this_module.cells_taken_++ % (RP__CELL_COUNT - 1) + 1) * sizeof(rp__cell))
#define RP__CELL_FOR(T) ((int)rp__storage_##T < (int)RP_STORAGE_RESOURCE ? RP__NEXT_CELL() : 0)
#define RP__ON_LOAD(name) __attribute__((constructor)) static void rp__load_##name(void)
#define RP__REGISTER(kind, descriptor)                                                             \
    static rp__registration registration = {RP__##kind##_DECLARATION, descriptor, NULL};           \
    registration.next = rp__this_module.first_;                                                    \
    rp__this_module.first_ = &registration
// Takes the semicolon that follows a definition.
#define RP__END_OF(name) struct rp__end_of_##name

#define RP__LISTED(name) &rp__declared_##name,
#define RP__LISTED_TOO_LONG(name) rp__list_has_more_than_128_items,
#define RP__TYPE_OF_LISTED(name) RP__TYPE_OF_DECLARED(name)
#define RP__TYPE_OF_DECLARED(name) __typeof__(rp__declared_##name)
#define RP__LIST(...)                                                                              \
    (const RP__TYPE_OF_LISTED(RP__FIRST(__VA_ARGS__, ~)) *const[]) {                               \
        RP__NAMES(RP__LISTED, __VA_ARGS__) NULL                                                    \
    }

// A full tile is a counted loop, which the compiler can vectorise if the hook makes no calls.
#define RP__TICK_HOOK(T, hook)                                                                     \
    static void rp__##hook##_##T(void *self, rp_world *world, rp_actor actor,                      \
                                 const rp_tick *tick) {                                            \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, world, actor, tick);                                        \
    }                                                                                              \
    static void rp__tile_##hook##_##T(void *block, uint64_t lanes, uint32_t first_slot,            \
                                      rp_world *world, const rp_tick *tick) {                      \
        rp__head *head = (rp__head *)(void *)world;                                                \
        if (!rp__options_##T.hook || head->interrupted)                                            \
            return;                                                                                \
        if (lanes == UINT64_MAX)                                                                   \
            for (size_t lane = 0; lane < 64; lane++)                                               \
                RP__CALL_TICK_HOOK(T, hook, lane)                                                  \
        else                                                                                       \
            for (; lanes; lanes &= lanes - 1)                                                      \
                RP__CALL_TICK_HOOK(T, hook, (size_t)__builtin_ctzll(lanes))                        \
    }
#define RP__CALL_TICK_HOOK(T, hook, lane)                                                          \
    {                                                                                              \
        head->hooked_slot = first_slot + (lane);                                                   \
        rp__options_##T.hook((T *)block + (rp__stride_##T != 0) * (lane), world,                   \
                             rp__actor_at(head, first_slot + (uint32_t)(lane)), tick);             \
        if (head->interrupted)                                                                     \
            return;                                                                                \
    }
#define RP__PLAIN_HOOK(T, hook)                                                                    \
    static void rp__##hook##_##T(void *self, rp_world *world, rp_actor actor) {                    \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, world, actor);                                              \
    }
#define RP__NEWS_HOOK(T, hook, type)                                                               \
    static void rp__##hook##_##T(void *self, rp_world *world, rp_actor actor, const type *news) {  \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, world, actor, news);                                        \
    }
#define RP__PARALLEL_HOOK(T, hook)                                                                 \
    static void rp__##hook##_##T(void *self, rp_job *job, rp_actor actor,                          \
                                 rp_transform *transform) {                                        \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, job, actor, transform);                                     \
    }
#define RP__HOOK_IF_GIVEN(T, hook) .hook = rp__options_##T.hook ? rp__##hook##_##T : NULL
#define RP__TILE_HOOK_IF_GIVEN(T, hook) rp__options_##T.hook ? rp__tile_##hook##_##T : NULL

// A hook that is given is never null, which some compilers think worth a warning.
// clang-format off
#ifdef __clang__
#define RP__QUIET_BEGIN _Pragma("GCC diagnostic push")
#else
#define RP__QUIET_BEGIN                                                                            \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Waddress\"")                                                \
    _Pragma("GCC diagnostic ignored \"-Wnonnull\"")
#endif
// clang-format on

// The options that RP__DEFINE_DATA reads.
#define RP__DATA_OPTIONS(T)                                                                        \
    const char *name;                                                                              \
    T defaults;                                                                                    \
    const char *was;                                                                               \
    uint32_t version;                                                                              \
    rp_status (*migrate)(T *, const rp_old_value *);                                               \
    rp_status (*scene_read)(T *, const rp_world *, rp_scene_value);                                \
    void (*scene_write)(const T *, const rp_world *, rp_scene_writer *);

#define RP__DEFINE_COMPONENT(...) RP__DEFINE_COMPONENT_AS(__VA_ARGS__)
#define RP__DEFINE_COMPONENT_AS(T, ...)                                                            \
    _Static_assert(!RP__STORED(T, RESOURCE), #T " is a resource: use RP_DEFINE_RESOURCE");         \
    _Static_assert((int)rp__storage_##T <= (int)RP_STORAGE_RESOURCE, #T " is not a component");    \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__component_options_of_##T {                                             \
        const rp_component *self_;                                                                 \
        RP__DATA_OPTIONS(T)                                                                        \
        const rp_component *const *required;                                                       \
        bool runtime_only;                                                                         \
        bool can_disable;                                                                          \
        bool always;                                                                               \
        const rp_component *const *subscribes;                                                     \
        rp_status (*awake)(T *, rp_world *, rp_actor, const rp_scene_view *);                      \
        void (*start)(T *, rp_world *, rp_actor);                                                  \
        void (*on_enable)(T *, rp_world *, rp_actor);                                              \
        void (*on_disable)(T *, rp_world *, rp_actor);                                             \
        void (*on_destroy)(T *, rp_world *, rp_actor);                                             \
        void (*fixed_update)(T *, rp_world *, rp_actor, const rp_tick *);                          \
        void (*update)(T *, rp_world *, rp_actor, const rp_tick *);                                \
        void (*late_update)(T *, rp_world *, rp_actor, const rp_tick *);                           \
        void (*on_changed)(T *, rp_world *, rp_actor, const char *);                               \
        void (*suspend)(T *);                                                                      \
        void (*resume)(T *, rp_world *, rp_actor);                                                 \
        void (*deinit)(T *, const rp_allocator *);                                                 \
        void (*on_message)(T *, rp_world *, rp_actor, const rp_message *);                         \
        void (*on_collision)(T *, rp_world *, rp_actor, const rp_collision *);                     \
        void (*on_animation_event)(T *, rp_world *, rp_actor, const rp_animation_event *);         \
        void (*on_environment_preview)(T *, rp_world *, rp_actor);                                 \
        const rp_component *const *companions;                                                     \
        void (*parallel_fixed_update)(T *, rp_job *, rp_actor, rp_transform *);                    \
        void (*parallel_update)(T *, rp_job *, rp_actor, rp_transform *);                          \
        void (*parallel_late_update)(T *, rp_job *, rp_actor, rp_transform *);                     \
    } rp__options_##T = {__VA_ARGS__};                                                             \
    RP__STRICT_END                                                                                 \
    RP__QUIET_BEGIN                                                                                \
    RP__PLAIN_HOOK(T, start)                                                                       \
    RP__PLAIN_HOOK(T, on_enable)                                                                   \
    RP__PLAIN_HOOK(T, on_disable)                                                                  \
    RP__PLAIN_HOOK(T, on_destroy)                                                                  \
    RP__PLAIN_HOOK(T, on_environment_preview)                                                      \
    RP__PLAIN_HOOK(T, resume)                                                                      \
    RP__TICK_HOOK(T, fixed_update)                                                                 \
    RP__TICK_HOOK(T, update)                                                                       \
    RP__TICK_HOOK(T, late_update)                                                                  \
    RP__PARALLEL_HOOK(T, parallel_fixed_update)                                                    \
    RP__PARALLEL_HOOK(T, parallel_update)                                                          \
    RP__PARALLEL_HOOK(T, parallel_late_update)                                                     \
    RP__NEWS_HOOK(T, on_message, rp_message)                                                       \
    RP__NEWS_HOOK(T, on_collision, rp_collision)                                                   \
    RP__NEWS_HOOK(T, on_animation_event, rp_animation_event)                                       \
    static rp_status rp__awake_##T(void *self, rp_world *world, rp_actor actor,                    \
                                   const rp_scene_view *scene) {                                   \
        return rp__options_##T.awake ? rp__options_##T.awake(self, world, actor, scene) : RP_OK;   \
    }                                                                                              \
    static void rp__on_changed_##T(void *self, rp_world *world, rp_actor actor,                    \
                                   const char *path) {                                             \
        if (rp__options_##T.on_changed)                                                            \
            rp__options_##T.on_changed(self, world, actor, path);                                  \
    }                                                                                              \
    static void rp__suspend_##T(void *self) {                                                      \
        if (rp__options_##T.suspend)                                                               \
            rp__options_##T.suspend(self);                                                         \
    }                                                                                              \
    static void rp__deinit_##T(void *self, const rp_allocator *allocator) {                        \
        if (rp__options_##T.deinit)                                                                \
            rp__options_##T.deinit(self, allocator);                                               \
    }                                                                                              \
    RP__DEFINE_DATA(                                                                               \
        T, .required = rp__options_##T.required, .runtime_only = rp__options_##T.runtime_only,     \
        .can_disable = rp__options_##T.can_disable, RP__HOOK_IF_GIVEN(T, awake),                   \
        RP__HOOK_IF_GIVEN(T, start), RP__HOOK_IF_GIVEN(T, on_enable),                              \
        RP__HOOK_IF_GIVEN(T, on_disable), RP__HOOK_IF_GIVEN(T, on_destroy),                        \
        RP__HOOK_IF_GIVEN(T, fixed_update), RP__HOOK_IF_GIVEN(T, update),                          \
        RP__HOOK_IF_GIVEN(T, late_update), RP__HOOK_IF_GIVEN(T, on_changed),                       \
        RP__HOOK_IF_GIVEN(T, suspend), RP__HOOK_IF_GIVEN(T, resume), RP__HOOK_IF_GIVEN(T, deinit), \
        RP__HOOK_IF_GIVEN(T, on_message), RP__HOOK_IF_GIVEN(T, on_collision),                      \
        RP__HOOK_IF_GIVEN(T, on_animation_event), RP__HOOK_IF_GIVEN(T, on_environment_preview),    \
        .companions = rp__options_##T.companions, RP__HOOK_IF_GIVEN(T, parallel_fixed_update),     \
        RP__HOOK_IF_GIVEN(T, parallel_update), RP__HOOK_IF_GIVEN(T, parallel_late_update),         \
        .always = rp__options_##T.always, .subscribes = rp__options_##T.subscribes,                \
        .tile_hooks_ = {RP__TILE_HOOK_IF_GIVEN(T, fixed_update),                                   \
                        RP__TILE_HOOK_IF_GIVEN(T, update),                                         \
                        RP__TILE_HOOK_IF_GIVEN(T, late_update)})                                   \
    RP__STRICT_END RP__END_OF(T)

#define RP__DEFINE_DATA(T, ...)                                                                    \
    RP__QUIET_BEGIN                                                                                \
    static rp_status rp__migrate_##T(void *self, const rp_old_value *old) {                        \
        return rp__options_##T.migrate ? rp__options_##T.migrate(self, old) : RP_OK;               \
    }                                                                                              \
    static rp_status rp__scene_read_##T(void *self, const rp_world *world, rp_scene_value value) { \
        return rp__options_##T.scene_read ? rp__options_##T.scene_read(self, world, value)         \
                                          : RP_OK;                                                 \
    }                                                                                              \
    static void rp__scene_write_##T(const void *self, const rp_world *world,                       \
                                    rp_scene_writer *writer) {                                     \
        if (rp__options_##T.scene_write)                                                           \
            rp__options_##T.scene_write(self, world, writer);                                      \
    }                                                                                              \
    rp_component rp__declared_##T = {0};                                                           \
    RP__ON_LOAD(T) {                                                                               \
        static T defaults;                                                                         \
        defaults = rp__options_##T.defaults;                                                       \
        rp__apply_default_text(&rp__type_##T, &defaults);                                          \
        rp__declared_##T =                                                                         \
            (rp_component){.name = rp__options_##T.name ? rp__options_##T.name : #T,               \
                           .type = &rp__type_##T,                                                  \
                           .storage = (rp_storage)rp__storage_##T,                                 \
                           .defaults = &defaults,                                                  \
                           .was = rp__options_##T.was,                                             \
                           .version = rp__options_##T.version,                                     \
                           RP__HOOK_IF_GIVEN(T, migrate),                                          \
                           RP__HOOK_IF_GIVEN(T, scene_read),                                       \
                           RP__HOOK_IF_GIVEN(T, scene_write),                                      \
                           .cell_ = RP__CELL_FOR(T),                                               \
                           .file = __FILE__,                                                       \
                           __VA_ARGS__};                                                           \
        RP__REGISTER(COMPONENT, &rp__declared_##T);                                                \
    }                                                                                              \
    RP__STRICT_END

#define RP__DEFINE_PLAIN(...) RP__DEFINE_PLAIN_AS(__VA_ARGS__)
#define RP__DEFINE_PLAIN_AS(storage, noun, T, ...)                                                 \
    _Static_assert(RP__STORED(T, storage), #T " is not " noun ": use the RP_DEFINE_ of its kind"); \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__options_of_##T {                                                       \
        const rp_component *self_;                                                                 \
        RP__DATA_OPTIONS(T)                                                                        \
    } rp__options_##T = {__VA_ARGS__};                                                             \
    RP__STRICT_END                                                                                 \
    RP__DEFINE_DATA(T, .required = NULL) RP__END_OF(T)

#define RP__DEFINE_ACTOR(...) RP__DEFINE_ACTOR_AS(__VA_ARGS__)
#define RP__DEFINE_ACTOR_AS(A, ...)                                                                \
    extern RP__HIDDEN rp_actor_type rp__actor_type_##A;                                            \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__actor_options_of_##A {                                                 \
        const rp_actor_type *self_;                                                                \
        const char *name;                                                                          \
        const rp_component *const *components;                                                     \
        const char *was;                                                                           \
        rp_default defaults[65];                                                                   \
        rp_default end_of_defaults_;                                                               \
    } rp__actor_options_##A = {__VA_ARGS__};                                                       \
    RP__STRICT_END                                                                                 \
    rp_actor_type rp__actor_type_##A = {0};                                                        \
    RP__ON_LOAD(actor_##A) {                                                                       \
        rp__actor_type_##A =                                                                       \
            (rp_actor_type){.name = rp__actor_options_##A.name ? rp__actor_options_##A.name : #A,  \
                            .components = rp__actor_options_##A.components,                        \
                            .defaults = rp__actor_options_##A.defaults,                            \
                            .was = rp__actor_options_##A.was,                                      \
                            .cell_ = RP__NEXT_CELL(),                                              \
                            .overfull_ = rp__actor_options_##A.defaults[64].component != NULL,     \
                            .file = __FILE__};                                                     \
        RP__REGISTER(ACTOR_TYPE, &rp__actor_type_##A);                                             \
    }                                                                                              \
    RP__END_OF(actor_##A)

#define RP__SPEC(kind, name)                                                                       \
    static bool rp__holds_##name(rp_world *, rp_witness *);                                        \
    RP__ON_LOAD(spec_##name) {                                                                     \
        static const rp_spec spec = {#name, RP_SPEC_##kind, rp__holds_##name, __FILE__};           \
        RP__REGISTER(SPEC, &spec);                                                                 \
    }                                                                                              \
    static bool rp__holds_##name(RP__UNUSED rp_world *world, RP__UNUSED rp_witness *witness)

#define RP__DEFINE_GAME(...)                                                                       \
    RP__STRICT_BEGIN                                                                               \
    static const rp_rules rp__rules = {.file = __FILE__, __VA_ARGS__};                             \
    RP__STRICT_END                                                                                 \
    RP__ON_LOAD(rp_rules) {                                                                        \
        RP__REGISTER(RULES, &rp__rules);                                                           \
    }                                                                                              \
    RP__END_OF(rp_rules)

#endif
