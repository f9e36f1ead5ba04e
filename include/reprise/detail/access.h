// The part of a world that inline code reads, and the checks that typed macros make. Not API.
// A change to anything here changes RP_ABI_VERSION.
#ifndef REPRISE_DETAIL_ACCESS_H
#define REPRISE_DETAIL_ACCESS_H

#include <reprise/game.h>

RP_BEGIN_DECLARATIONS

// A handle's stamp is a 24-bit generation under a 7-bit tag. A slot stores the generation and,
// while its actor lives, the top bit. So one XOR and one comparison check all three.
#define RP__GENERATION_MASK 0x00FFFFFFu
#define RP__TAG_MASK 0x7F000000u
#define RP__LIVE_BIT 0x80000000u

#define RP__LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RP__UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define RP__UNUSED __attribute__((unused))
#define RP__ALWAYS_INLINE inline __attribute__((always_inline))

// The blocks of one column for 64 consecutive tiles.
typedef struct rp__page {
    // Whether each tile was given writable access since the store last looked. Bytes and not bits,
    // so that marking one is a plain store.
    bool touched[64];
    uint64_t ready;    // The tiles whose block exists.
    uint64_t in_use;   // Those whose block is not shelved. Only the library adds to the others.
    uint64_t adjacent; // Those whose block lies right after that of the tile before.
    uint64_t masks[64];
    char *blocks[64];
    bool usable[64]; // The bits of `in_use` again, as bytes that one comparison tests.
} rp__page;

// What inline code needs to know about a component or an actor type. A definition's descriptor
// names a cell; one that is hand-made, or that finds another in its cell, takes the long way.
typedef struct rp__cell {
    const void *descriptor;
    const void *plain_write;      // The descriptor again, if an overwrite is only a copy.
    const void *plain_membership; // And again, if an add or a remove is only a change of a bit.
    union {
        rp__page **pages;
        struct rp_nursery *nursery;
    };
    uint32_t id;
} rp__cell;

enum { RP__CELL_COUNT = 512 };

typedef struct rp__head {
    const uint32_t *stamps;
    uint32_t slot_count;
    uint32_t stamp_key;
    // Either zero, or at most `slot_count` while a structural change would commit at once with
    // nothing queued. One comparison with it checks both that and a handle's index.
    uint32_t direct_slots;
    // Either `slot_count`, or zero while every access to a value must be seen by the library: in a
    // game command, which may be taken back, and while jobs run.
    uint32_t open_slots;
    bool interrupted; // The running hook has raised a fault.
    bool chronicled;
    // A query remembers this, and looks at its tile again when it differs. A change sets it to
    // zero, and the next query that looks gives it a new value.
    uint64_t version;
    uint64_t hooked_slot; // The slot whose hook is running.
    rp__cell cells[RP__CELL_COUNT];
} rp__head;

static inline const rp__head *rp__head_of(const rp_world *world) {
    return (const rp__head *)(const void *)world;
}

static inline bool rp__resolves_below(const rp__head *head, rp_actor actor, uint32_t slot_count) {
    return actor.index < slot_count && head->stamps[actor.index] == (actor.stamp ^ head->stamp_key);
}

static inline bool rp__resolves(const rp__head *head, rp_actor actor) {
    return rp__resolves_below(head, actor, head->slot_count);
}

static inline rp_actor rp__actor_at(const rp__head *head, uint32_t slot) {
    rp_actor actor = {slot, head->stamps[slot] ^ head->stamp_key};
    return actor;
}

static inline const rp__cell *rp__cell_at(const rp__head *head, size_t offset) {
    return (const rp__cell *)(const void *)((const char *)head->cells + offset);
}

// The same handle, for an out-of-line call. Without this, gcc keeps the handle in a vector register
// for that call's sake, and the inline path waits for its halves to be moved out.
static inline rp_actor rp__passed(rp_actor actor) {
    uint64_t bits = (uint64_t)actor.stamp << 32 | actor.index;
    __builtin_memcpy(&actor, &bits, sizeof actor);
    return actor;
}

// This comes back in two registers, so that code which needs only the index need not wait for the
// stamp to be loaded.
typedef struct rp__birth {
    uint64_t index;
    uint32_t stamp;
    rp_status status;
} rp__birth;

RP_API rp__birth rp__spawn_one(rp_world *world, const rp_actor_type *type);

RP_END_DECLARATIONS

// rp__read_only_T is a function here, and a parameter inside a system that declared T as read.
#define RP__DECLARE_TRAITS(T, storage, stride)                                                     \
    void rp__read_only_##T(void);                                                                  \
    struct rp__view_##T {                                                                          \
        rp_actor actor;                                                                            \
        union {                                                                                    \
            const rp_component *component;                                                         \
            T *writable_;                                                                          \
            const T *readable_;                                                                    \
        } bound;                                                                                   \
    };                                                                                             \
    enum { rp__storage_##T = storage, rp__stride_##T = stride }

#ifdef __cplusplus
#define RP__ASSERT(condition, why) (void)0
#else
#define RP__ASSERT(condition, why)                                                                 \
    (void)__extension__({                                                                          \
        _Static_assert(condition, why);                                                            \
        0;                                                                                         \
    })
#endif

#define RP__STORED(T, storage) ((int)rp__storage_##T == (int)RP_STORAGE_##storage)
#define RP__ASSERT_KIND(T, storage, noun) RP__ASSERT(RP__STORED(T, storage), #T " is not " noun)
#define RP__ASSERT_RESOURCE(T) RP__ASSERT(RP__STORED(T, RESOURCE), #T " is not a resource")
#define RP__ASSERT_ON_ACTOR(T)                                                                     \
    (RP__ASSERT(!RP__STORED(T, RESOURCE), #T " is a resource: it is not on any actor"),            \
     RP__ASSERT(!RP__STORED(T, SWARM), #T " is a swarm: its rows are not actors"),                 \
     RP__ASSERT((int)rp__storage_##T <= (int)RP_STORAGE_SWARM, #T " is not a component"))
#define RP__ASSERT_WRITABLE(T)                                                                     \
    (RP__ASSERT_ON_ACTOR(T),                                                                       \
     RP__ASSERT(!RP__STORED(T, MANDATORY), #T " is written only by its setters and by systems"))
#define RP__ASSERT_ATTACHABLE(T)                                                                   \
    (RP__ASSERT_ON_ACTOR(T),                                                                       \
     RP__ASSERT(!RP__STORED(T, EMBEDDED), #T " is embedded: it cannot be added or removed"),       \
     RP__ASSERT(!RP__STORED(T, MANDATORY), #T " is mandatory: it cannot be added or removed"))
#define RP__ASSERT_VALUE(T, ...)                                                                   \
    RP__ASSERT(__builtin_types_compatible_p(T, __typeof__(__VA_ARGS__)),                           \
               "the value is not of type " #T)
// Two arguments: a pointer to a copy of the value, and its size.
#define RP__VALUE(T, ...)                                                                          \
    (RP__ASSERT_VALUE(T, __VA_ARGS__), (const T[1]){__VA_ARGS__}), rp__stride_##T
#define RP__ASSERT_NOT_READ_ONLY(T)                                                                \
    RP__ASSERT(!__builtin_types_compatible_p(__typeof__(rp__read_only_##T), char),                 \
               "this system declared " #T " as read, so it cannot write it")

#endif
