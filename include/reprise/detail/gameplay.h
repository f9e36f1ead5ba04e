// How commands and subsystems are defined, and types that may have no fields. Not API.
#ifndef REPRISE_DETAIL_GAMEPLAY_H
#define REPRISE_DETAIL_GAMEPLAY_H

#include <reprise/command.h>
#include <reprise/detail/define.h>
#include <reprise/service.h>

#define RP__PAYLOAD(storage, T, first, ...)                                                        \
    RP__PAYLOAD_IF(RP__IS_NONE first, T, first, __VA_ARGS__);                                      \
    RP__DECLARE(T, storage, RP__IS_NONE first ? 0 : sizeof(T))
#define RP__PAYLOAD_IF(empty, ...) RP__PAYLOAD_AS(empty, __VA_ARGS__)
#define RP__PAYLOAD_AS(empty, ...) RP__PAYLOAD_##empty(__VA_ARGS__)
#define RP__PAYLOAD_0(T, ...) RP__STRUCT(T, __VA_ARGS__)
#define RP__PAYLOAD_1(T, ...) RP__EMPTY_STRUCT(T)

#define RP__DEFINE_COMMAND(...) RP__DEFINE_COMMAND_AS(__VA_ARGS__)
#define RP__DEFINE_COMMAND_AS(T, ...)                                                              \
    _Static_assert(RP__STORED(T, COMMAND), #T " is not a command");                                \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__command_options_of_##T {                                               \
        const rp_component *self_;                                                                 \
        RP__DATA_OPTIONS(T)                                                                        \
        rp_status (*run)(const T *, rp_world *, uint32_t);                                         \
        rp_requirement required[17];                                                               \
        rp_requirement end_of_required_;                                                           \
    } rp__options_##T = {__VA_ARGS__};                                                             \
    RP__STRICT_END                                                                                 \
    RP__QUIET_BEGIN                                                                                \
    static rp_status rp__run_##T(const void *arguments, rp_world *world, uint32_t player) {        \
        return rp__options_##T.run ? rp__options_##T.run(arguments, world, player) : RP_OK;        \
    }                                                                                              \
    static const rp_command_rules *rp__rules_of_##T(void) {                                        \
        static rp_command_rules rules;                                                             \
        rules =                                                                                    \
            (rp_command_rules){RP__HOOK_IF_GIVEN(T, run), .required = rp__options_##T.required,    \
                               .overfull_ = rp__options_##T.required[16].path != NULL};            \
        return &rules;                                                                             \
    }                                                                                              \
    RP__DEFINE_DATA(T, .command = rp__rules_of_##T())                                              \
    RP__STRICT_END RP__END_OF(T)

#define RP__SUBSYSTEM_HOOK(T, hook, type)                                                          \
    static void rp__##hook##_##T(void *self, rp_world *world, const type *argument) {              \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, world, argument);                                           \
    }

#define RP__SUBSYSTEM_EVENT(T, hook)                                                               \
    static void rp__##hook##_##T(void *self, rp_world *world) {                                    \
        if (rp__options_##T.hook)                                                                  \
            rp__options_##T.hook(self, world);                                                     \
    }

#define RP__DEFINE_SUBSYSTEM(...) RP__DEFINE_SUBSYSTEM_AS(__VA_ARGS__)
#define RP__DEFINE_SUBSYSTEM_AS(T, ...)                                                            \
    _Static_assert(RP__STORED(T, SUBSYSTEM), #T " is not a subsystem");                            \
    _Static_assert(_Alignof(T) <= 16, #T " needs more than 16 bytes of alignment");                \
    RP__STRICT_BEGIN                                                                               \
    static const struct rp__subsystem_options_of_##T {                                             \
        const rp_component *self_;                                                                 \
        const char *name;                                                                          \
        bool lazy;                                                                                 \
        bool always;                                                                               \
        const rp_component *const *subscribes;                                                     \
        const rp_verb *verbs;                                                                      \
        bool (*accepts)(rp_world *);                                                               \
        void (*start)(T *, rp_world *);                                                            \
        rp_status (*init)(T *, rp_world *);                                                        \
        void (*fixed_update)(T *, rp_world *, const rp_tick *);                                    \
        void (*update)(T *, rp_world *, const rp_tick *);                                          \
        void (*mid_update)(T *, rp_world *, const rp_tick *);                                      \
        void (*on_message)(T *, rp_world *, const rp_message *);                                   \
        void (*release)(T *, rp_world *);                                                          \
    } rp__options_##T = {__VA_ARGS__};                                                             \
    RP__STRICT_END                                                                                 \
    RP__QUIET_BEGIN                                                                                \
    RP__SUBSYSTEM_HOOK(T, fixed_update, rp_tick)                                                   \
    RP__SUBSYSTEM_HOOK(T, update, rp_tick)                                                         \
    RP__SUBSYSTEM_HOOK(T, mid_update, rp_tick)                                                     \
    RP__SUBSYSTEM_HOOK(T, on_message, rp_message)                                                  \
    static rp_status rp__init_##T(void *self, rp_world *world) {                                   \
        return rp__options_##T.init ? rp__options_##T.init(self, world) : RP_OK;                   \
    }                                                                                              \
    RP__SUBSYSTEM_EVENT(T, start)                                                                  \
    RP__SUBSYSTEM_EVENT(T, release)                                                                \
    rp_component rp__declared_##T = {0};                                                           \
    RP__ON_LOAD(T) {                                                                               \
        static rp_subsystem_rules rules;                                                           \
        rules = (rp_subsystem_rules){.size_bytes = sizeof(T),                                      \
                                     .lazy = rp__options_##T.lazy,                                 \
                                     .verbs = rp__options_##T.verbs,                               \
                                     .accepts = rp__options_##T.accepts,                           \
                                     RP__HOOK_IF_GIVEN(T, init),                                   \
                                     RP__HOOK_IF_GIVEN(T, start),                                  \
                                     RP__HOOK_IF_GIVEN(T, fixed_update),                           \
                                     RP__HOOK_IF_GIVEN(T, update),                                 \
                                     RP__HOOK_IF_GIVEN(T, mid_update),                             \
                                     RP__HOOK_IF_GIVEN(T, on_message),                             \
                                     RP__HOOK_IF_GIVEN(T, release)};                               \
        rp__declared_##T =                                                                         \
            (rp_component){.name = rp__options_##T.name ? rp__options_##T.name : #T,               \
                           .storage = RP_STORAGE_SUBSYSTEM,                                        \
                           .always = rp__options_##T.always,                                       \
                           .subscribes = rp__options_##T.subscribes,                               \
                           .subsystem = &rules,                                                    \
                           .file = __FILE__};                                                      \
        RP__REGISTER(COMPONENT, &rp__declared_##T);                                                \
    }                                                                                              \
    RP__STRICT_END RP__END_OF(T)

#endif
