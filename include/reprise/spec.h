// Specs: what a game says is correct, and what it wants measured. Each is a predicate, which reads
// the world between ticks and fills in a witness. Checking them changes nothing.
#ifndef REPRISE_SPEC_H
#define REPRISE_SPEC_H

#include <reprise/game.h>
#include <reprise/math.h>

RP_BEGIN_DECLARATIONS

/// The most actors that a witness can name.
#define RP_MAX_WITNESS_ACTORS 4

/// Why a predicate answered as it did. It starts out empty but for `spec`.
typedef struct rp_witness {
    const struct rp_spec *spec;
    int64_t value; ///< Of an RP_SPEC_METRIC.
    uint32_t actor_count;
    rp_actor actors[RP_MAX_WITNESS_ACTORS];
    char text[320];
} rp_witness;

/// What a spec's predicate is asked for.
typedef enum rp_spec_kind {
    RP_SPEC_INVARIANT = 1, ///< It holds after every tick.
    RP_SPEC_FIRST_TICK,    ///< A metric: the first tick after which it holds, or else "never".
    RP_SPEC_METRIC ///< The witness's `value` at the end of a run, or "never" if it does not hold.
} rp_spec_kind;

/// An invariant or a metric. RP_INVARIANT, RP_FIRST_TICK and RP_METRIC make these.
typedef struct rp_spec {
    const char *name;
    rp_spec_kind kind;
    bool (*holds)(rp_world *world, rp_witness *witness);
    const char *file; ///< Where it is defined, for messages.
} rp_spec;

/// Adds an actor, unless it is null, or the witness has it or is full.
RP_API void rp_witness_add(rp_witness *witness, rp_actor actor);

/// Adds the actor, sets the text, and returns false:
/// `return rp_refute(witness, unit, "it has %d hp", hp);`
RP_API bool rp_refute(rp_witness *witness, rp_actor actor, const char *format, ...) RP_PRINTF(3);

// Built-in predicates, which cover inactive actors too. A NaN is inside no bounds. A type or a path
// that does not fit is a fault in a spec, and elsewhere the predicate does not hold.

/// Every number of every component and resource lies in its field's `range`.
RP_API bool rp_all_in_range(rp_world *world, rp_witness *witness);

/// Every number at `path` of the component or resource, such as "hp" or "state.cooldowns", lies
/// from `least` to `most`.
RP_API bool rp_all_within(rp_world *world, rp_witness *witness, const rp_component *type,
                          const char *path, double least, double most);

/// The global position of every actor that has the component lies in the box. Null means all.
RP_API bool rp_all_inside(rp_world *world, rp_witness *witness, const rp_component *component,
                          rp_vec3 low, rp_vec3 high);

/// An actor with this id is alive.
RP_API bool rp_id_alive(rp_world *world, rp_witness *witness, const char *id);

/// Every handle in the component or resource is null or alive. Null means in all of them.
RP_API bool rp_references_alive(rp_world *world, rp_witness *witness, const rp_component *type);

/// The game's specs in the order of their names. Null past the last.
RP_API const rp_spec *rp_game_spec(const rp_game *game, size_t index);

/// Asks one predicate, in a world that it can only read, and sets `*holds`. For an idle host.
/// Returns RP_FAULT if the predicate itself raised one. `witness` may be null.
RP_API rp_status rp_spec_evaluate(rp_world *world, const rp_spec *spec, bool *holds,
                                  rp_witness *witness);

/// Asks the invariants in order. For the first that does not hold it returns RP_BROKEN_INVARIANT,
/// with the tick, the name and the witness in rp_world_error. `witness` may be null.
RP_API rp_status rp_world_check_invariants(rp_world *world, rp_witness *witness);

RP_END_DECLARATIONS

#endif
