// Actors: spawning them, telling them apart, finding them and arranging them in trees.
// Calls marked "queued" commit at once when the host makes them, and at the next boundary when a
// callback or a batch does. Readers give a default for an actor that is not in the world.
#ifndef REPRISE_ACTOR_H
#define REPRISE_ACTOR_H

#include <reprise/detail/access.h>
#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

/// The handle of no actor.
#ifdef __cplusplus
#define RP_NULL_ACTOR (rp_actor{0, 0})
#else
#define RP_NULL_ACTOR ((rp_actor){0, 0})
#endif

/// Layers are numbered from zero to one below this.
#define RP_LAYER_COUNT 64

/// Whether two handles are the same, alive or not.
static inline bool rp_actor_equal(rp_actor a, rp_actor b) {
    return a.index == b.index && a.stamp == b.stamp;
}

/// Whether it is RP_NULL_ACTOR. That of a dead actor is not: see rp_alive.
static inline bool rp_actor_is_null(rp_actor actor) {
    return actor.index == 0 && actor.stamp == 0;
}

/// A number for the actor that is the same in every run: its key for random numbers.
static inline uint64_t rp_actor_key(rp_actor actor) {
    return (uint64_t)(actor.stamp & RP__GENERATION_MASK) << 32 | actor.index;
}

/// Whether the actor exists. Queued spawns and despawns count from their boundary on.
static inline bool rp_alive(const rp_world *world, rp_actor actor) {
    return rp__resolves(rp__head_of(world), actor);
}

/// Spawns an actor of `type`, or an empty one if that is null. Queued; the handle is good at once
/// for fields and for further queued calls. On failure, which includes the status of a failed
/// `awake`, `*actor` is null.
static inline rp_status rp_actor_spawn(rp_world *world, const rp_actor_type *type,
                                       rp_actor *actor) {
    rp__birth birth = rp__spawn_one(world, type);
    if (actor) {
        actor->index = (uint32_t)birth.index;
        actor->stamp = birth.stamp;
    }
    return birth.status;
}

/// Spawns `count` actors, all before any of their hooks runs, or none of them. Queued.
/// `actors` gets their handles unless it is null.
RP_API rp_status rp_actor_spawn_many(rp_world *world, const rp_actor_type *type, size_t count,
                                     rp_actor *actors);

/// As rp_actor_spawn, by the type's name. Returns RP_UNKNOWN_ACTOR_TYPE if the game has none such.
RP_API rp_status rp_spawn_by_name(rp_world *world, const char *type, rp_actor *actor);

static inline rp_actor rp__spawn(rp_world *world, const rp_actor_type *type) {
    rp_actor actor;
    rp_actor_spawn(world, type, &actor);
    return actor;
}

/// A new actor of type `A`, or null on failure. Queued.
#define rp_spawn(world, A) rp__spawn(world, RP_ACTOR_TYPE_OF(A))
/// The typed forms of rp_actor_spawn and rp_actor_spawn_many, which give the status.
#define rp_try_spawn(world, A, actor) rp_actor_spawn(world, RP_ACTOR_TYPE_OF(A), actor)
#define rp_spawn_many(world, A, count, actors)                                                     \
    rp_actor_spawn_many(world, RP_ACTOR_TYPE_OF(A), count, actors)

/// A new actor with only a transform, or null on failure.
static inline rp_actor rp_spawn_empty(rp_world *world) {
    return rp__spawn(world, NULL);
}

/// Despawns `actor` and its descendants, children first. Queued; the actor stays readable until
/// then. Returns RP_NOT_IN_WORLD if it is already dead or retiring.
RP_API rp_status rp_despawn(rp_world *world, rp_actor actor);

/// Despawns each actor in turn, and passes over any that is not in the world by then. Queued.
/// The host saves time over a loop, since plain actors are cleared a tile at a time.
/// If memory runs out, the rest are left.
RP_API rp_status rp_despawn_many(rp_world *world, size_t count, const rp_actor *actors);

/// The type that the actor was spawned as. Null if it was spawned empty.
RP_API const rp_actor_type *rp_type_of(const rp_world *world, rp_actor actor);

/// Room for a handle or a spawned actor's id as text.
typedef struct rp_actor_text {
    char text[32];
} rp_actor_text;

/// The handle as `12v1` (index, generation), or `null`.
RP_API rp_actor_text rp_actor_format(rp_actor actor);

/// Reads what rp_actor_format wrote as a handle of `world`. It need not be alive.
RP_API rp_status rp_actor_parse(rp_world *world, const char *text, rp_actor *actor);

/// The actor's stable id: its scene's, or `e_cs<tick>x<n>`, which is written into `room`.
/// Lasts like rp_string_text. "" for an actor that is not in the world.
RP_API const char *rp_actor_id(const rp_world *world, rp_actor actor, rp_actor_text *room);

/// The same, with room that lasts to the end of the enclosing block. C only.
#define rp_id(world, actor) rp_actor_id(world, actor, &(rp_actor_text){{0}})

/// The actor with this id, or null.
RP_API rp_actor rp_find(rp_world *world, const char *id);

/// These give the first actor in a slot above that of `after`, or null: any at all, or one with
/// that name, tag or type. Pass null to begin. They find inactive actors too.
RP_API rp_actor rp_find_next(const rp_world *world, rp_actor after);
RP_API rp_actor rp_find_named(const rp_world *world, const char *name, rp_actor after);
RP_API rp_actor rp_find_tagged(const rp_world *world, const char *tag, rp_actor after);
RP_API rp_actor rp_find_of_type(const rp_world *world, const rp_actor_type *type, rp_actor after);

/// The actor's name, which need not be unique, or "". Names and tags change at once; for a queued
/// spawn, they are in place before its first hook.
RP_API const char *rp_name(const rp_world *world, rp_actor actor);
RP_API rp_status rp_set_name(rp_world *world, rp_actor actor, const char *name);

/// Adding a tag that is there, or removing one that is not, succeeds and changes nothing. An actor
/// has at most 256; one more gives RP_OVER_LIMIT.
RP_API rp_status rp_add_tag(rp_world *world, rp_actor actor, const char *tag);
RP_API rp_status rp_remove_tag(rp_world *world, rp_actor actor, const char *tag);
/// Whether the actor has the tag.
RP_API bool rp_has_tag(const rp_world *world, rp_actor actor, const char *tag);

/// The actor's tags in sorted order. Null past the last.
RP_API const char *rp_tag_at(const rp_world *world, rp_actor actor, size_t index);

/// The actor's own flag. Setting it is queued.
RP_API bool rp_active(const rp_world *world, rp_actor actor);
RP_API rp_status rp_set_active(rp_world *world, rp_actor actor, bool active);

/// Whether the actor and all its ancestors are active, and its layer is presented. Only such
/// actors get tick hooks and match queries.
RP_API bool rp_effectively_active(const rp_world *world, rp_actor actor);

/// The actor's layer, and whether a layer is presented or hidden. Setting either is queued. All
/// layers start presented.
RP_API uint32_t rp_layer(const rp_world *world, rp_actor actor);
RP_API rp_status rp_set_layer(rp_world *world, rp_actor actor, uint32_t layer);
RP_API bool rp_layer_presented(const rp_world *world, uint32_t layer);
RP_API rp_status rp_set_layer_presented(rp_world *world, uint32_t layer, bool presented);

/// Makes `child` the last child of `parent`, or a root if that is null, and keeps its local pose.
/// Queued. Naming the present parent changes nothing. Returns RP_CYCLE for a descendant.
RP_API rp_status rp_set_parent(rp_world *world, rp_actor child, rp_actor parent);

/// The same, but keeps the global pose as nearly as a position, rotation and scale can.
RP_API rp_status rp_set_parent_in_place(rp_world *world, rp_actor child, rp_actor parent);

/// The actor's relatives, each null if there is none. Children are in the order that they were
/// attached.
RP_API rp_actor rp_parent(const rp_world *world, rp_actor actor);
RP_API rp_actor rp_first_child(const rp_world *world, rp_actor actor);
RP_API rp_actor rp_next_sibling(const rp_world *world, rp_actor actor);

/// Makes `controller` possess `pawn`, or nothing if that is null, and lets go of its former pawn.
/// Takes effect at once, or with the spawn if either is a queued one. Returns RP_ALREADY_POSSESSED
/// if another controller has the pawn. The death of either ends the link.
RP_API rp_status rp_possess(rp_world *world, rp_actor controller, rp_actor pawn);

/// The other end of a possession, or null if there is none.
RP_API rp_actor rp_pawn_of(const rp_world *world, rp_actor controller);
RP_API rp_actor rp_controller_of(const rp_world *world, rp_actor pawn);

/// The component `T` of the pawn's controller, writable, or null.
#define rp_controller_as(world, pawn, T) rp_get(world, rp_controller_of(world, pawn), T)

RP_END_DECLARATIONS

#endif
