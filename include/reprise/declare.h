// The macros that declare a game, in C. A declaration may go in a header; the definition goes in
// one source file and registers itself with that file's module.
#ifndef REPRISE_DECLARE_H
#define REPRISE_DECLARE_H

#include <reprise/detail/define.h>
#include <reprise/detail/gameplay.h>
#include <reprise/detail/struct.h>
#include <reprise/detail/system.h>

// ---- Fields. What follows the name (or the count) is metadata: see rp_meta.

/// `RP_FIELD(type, name)` is `type name;`
#define RP_FIELD(...) (FIELD, __VA_ARGS__, .reserved_ = 0)
/// `RP_ARRAY(type, name, count)` is `type name[count];`
#define RP_ARRAY(...) (ARRAY, __VA_ARGS__, .reserved_ = 0)
/// `RP_BOUNDED(type, name, capacity)` is `struct { uint32_t count; type items[capacity]; } name;`
#define RP_BOUNDED(...) (BOUNDED, __VA_ARGS__, .reserved_ = 0)
/// `RP_OPTIONAL(type, name)` is `struct { bool has_value; type value; } name;`
#define RP_OPTIONAL(...) (OPTIONAL, __VA_ARGS__, .reserved_ = 0)
/// A pointer or foreign handle of any type, which `resume` builds and `deinit` releases.
#define RP_NATIVE(type, name) (NATIVE, type, name)
/// `struct { fields } state;`, which the simulation owns and no scene can author.
#define RP_STATE(...) (STATE, __VA_ARGS__)

// ---- Declarations

/// A struct that can be the type of a field.
#define RP_STRUCT(T, ...) RP__STRUCT(T, __VA_ARGS__)

/// An enum that can be the type of a field: `RP_ENUM(Team, RP_CASE(TEAM_RED, "red"),
/// RP_CASE(TEAM_BLUE, "blue"))`. Files hold the names.
#define RP_ENUM(T, ...) RP__ENUM(T, __VA_ARGS__)
#define RP_CASE(constant, name) (CASE, constant, name)

/// A component that can be added and removed at run time.
#define RP_COMPONENT(T, ...)                                                                       \
    RP__STRUCT(T, __VA_ARGS__);                                                                    \
    RP__DECLARE(T, RP_STORAGE_ATTACHABLE, sizeof(T))

/// A component that exactly the actors whose type lists it have.
#define RP_EMBEDDED(T, ...)                                                                        \
    RP__STRUCT(T, __VA_ARGS__);                                                                    \
    RP__DECLARE(T, RP_STORAGE_EMBEDDED, sizeof(T))

/// A component with no fields, which costs one bit.
#define RP_MARKER(T)                                                                               \
    RP__EMPTY_STRUCT(T);                                                                           \
    RP__DECLARE(T, RP_STORAGE_ATTACHABLE, 0)

/// A singleton that is part of every world's state.
#define RP_RESOURCE(T, ...)                                                                        \
    RP__STRUCT(T, __VA_ARGS__);                                                                    \
    RP__DECLARE(T, RP_STORAGE_RESOURCE, 0)

/// `RP_MESSAGE(T, fields...)` declares a message's type, and the others a cue's and an event's.
/// Like a command, each may have no fields.
#define RP_MESSAGE(...) RP__PAYLOAD(RP_STORAGE_MESSAGE, __VA_ARGS__, (NONE, ), (NONE, ))
#define RP_CUE(...) RP__PAYLOAD(RP_STORAGE_CUE, __VA_ARGS__, (NONE, ), (NONE, ))
#define RP_EVENT(...) RP__PAYLOAD(RP_STORAGE_EVENT, __VA_ARGS__, (NONE, ), (NONE, ))

/// A game command, whose fields are its arguments.
#define RP_COMMAND(...) RP__PAYLOAD(RP_STORAGE_COMMAND, __VA_ARGS__, (NONE, ), (NONE, ))

/// What one player gives to each tick. A game has at most one such type.
#define RP_INPUT(T, ...)                                                                           \
    RP__STRUCT(T, __VA_ARGS__);                                                                    \
    RP__DECLARE(T, RP_STORAGE_INPUT, sizeof(T))

/// Makes a subsystem of `T`, which is the typedef of any C struct.
#define RP_SUBSYSTEM(T) RP__DECLARE(T, RP_STORAGE_SUBSYSTEM, 0)

/// Lets a file list a system that another file defines.
#define RP_DECLARE_SYSTEM(name) extern rp_system rp__declared_##name

// ---- Definitions. `.name` defaults to the C name. For scenes and saves, those that take
// `.defaults` also take `.was`, and all of those but actor types `.version` and `.migrate`.

/// Defines a component, an embedded one or a marker. Options: .name, .defaults, .required,
/// .runtime_only, .can_disable, .always, .subscribes, .companions and the hooks of rp_component,
/// each taking a `T *self`.
#define RP_DEFINE_COMPONENT(...)                                                                   \
    RP__DEFINE_COMPONENT(RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__declared_##__VA_ARGS__)

/// Each defines a type of its kind. Options: .name and .defaults, and for a resource .scene_read
/// and .scene_write.
#define RP_DEFINE_RESOURCE(...)                                                                    \
    RP__DEFINE_PLAIN(RESOURCE, "a resource", RP__FIRST(__VA_ARGS__, ~),                            \
                     .self_ = &rp__declared_##__VA_ARGS__)
#define RP_DEFINE_MESSAGE(...)                                                                     \
    RP__DEFINE_PLAIN(MESSAGE, "a message", RP__FIRST(__VA_ARGS__, ~),                              \
                     .self_ = &rp__declared_##__VA_ARGS__)
#define RP_DEFINE_CUE(...)                                                                         \
    RP__DEFINE_PLAIN(CUE, "a cue", RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__declared_##__VA_ARGS__)
#define RP_DEFINE_EVENT(...)                                                                       \
    RP__DEFINE_PLAIN(EVENT, "an event", RP__FIRST(__VA_ARGS__, ~),                                 \
                     .self_ = &rp__declared_##__VA_ARGS__)
#define RP_DEFINE_INPUT(...)                                                                       \
    RP__DEFINE_PLAIN(INPUT, "input", RP__FIRST(__VA_ARGS__, ~),                                    \
                     .self_ = &rp__declared_##__VA_ARGS__)

/// Defines a game command. Options: .name, .defaults, .run, which takes a `const T *`, and up to 16
/// `.required = {RP_REQUIRE(...), ...}`.
#define RP_DEFINE_COMMAND(...)                                                                     \
    RP__DEFINE_COMMAND(RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__declared_##__VA_ARGS__)

/// Rejects command `T` with `reason` unless that argument is an actor that has component `C`.
#define RP_REQUIRE(T, argument, C, reason)                                                         \
    { _Generic(RP__MEMBER(T, argument), rp_actor : #argument), RP_COMPONENT_OF(C), reason }

/// Defines a subsystem. Options: .name, .always, .subscribes and those of rp_subsystem_rules, each
/// hook taking a `T *`.
#define RP_DEFINE_SUBSYSTEM(...)                                                                   \
    RP__DEFINE_SUBSYSTEM(RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__declared_##__VA_ARGS__)

/// Defines an actor type, which needs no declaration. Options: .name, .components and up to 64
/// `.defaults = {RP_DEFAULT(...), ...}`.
#define RP_DEFINE_ACTOR(...)                                                                       \
    RP__DEFINE_ACTOR(RP__FIRST(__VA_ARGS__, ~), .self_ = &rp__actor_type_##__VA_ARGS__)

/// Defines the game's rules. Options: those of rp_rules. A game with no systems needs none.
#define RP_DEFINE_GAME(...) RP__DEFINE_GAME(__VA_ARGS__)

/// Each begins the body of a predicate, which sees `world` and `witness` and returns whether it
/// holds. See spec.h. A metric's body sets `witness->value`, or returns false for "never".
#define RP_INVARIANT(name) RP__SPEC(INVARIANT, name)
#define RP_FIRST_TICK(name) RP__SPEC(FIRST_TICK, name)
#define RP_METRIC(name) RP__SPEC(METRIC, name)

/// Up to 128 components, messages or systems, in order.
#define RP_LIST(...) RP__LIST(__VA_ARGS__)

/// One field's default for an actor type. The value is an initialiser, such as `30` or `{0, 1, 0}`.
#define RP_DEFAULT(T, field_path, ...)                                                             \
    {                                                                                              \
        .component = RP_COMPONENT_OF(T), .path = #field_path,                                      \
        .value = (const __typeof__(RP__MEMBER(T, field_path))[1]){__VA_ARGS__},                    \
        .size = sizeof(RP__MEMBER(T, field_path))                                                  \
    }
/// The same for a string or an asset.
#define RP_DEFAULT_TEXT(T, field_path, default_text)                                               \
    {                                                                                              \
        .component = RP_COMPONENT_OF(T), .path = #field_path, .text = (default_text),              \
        .size = sizeof(RP__MEMBER(T, field_path))                                                  \
    }

/// A system whose body runs for each actor that matches the terms (see query.h), in slot order.
/// The body sees `job`, `actor` and the names that the terms give.
#define RP_SYSTEM(name, ...) RP__SYSTEM(name, __VA_ARGS__)

/// A system whose body runs once per tick and sees `job`. Its terms need no names: they say what
/// its RP_FOR_EACH loops and its lookups may read and write.
#define RP_TICK_SYSTEM(...) RP__TICK_SYSTEM(__VA_ARGS__, (NONE, ))

#endif
