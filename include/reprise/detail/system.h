// How a system's body becomes loops over tiles. Not API.
#ifndef REPRISE_DETAIL_SYSTEM_H
#define REPRISE_DETAIL_SYSTEM_H

#include <reprise/detail/define.h>
#include <reprise/detail/query.h>
#include <reprise/job.h>

// The rows of one system within one page.
typedef struct rp__rows {
    uint64_t tiles; // Those with at least one row.
    // Full tiles whose blocks all lie right after those of the full tile before them, so that one
    // loop can run through both.
    uint64_t joined;
    const uint32_t *stamps;
    uint32_t first_slot;
    uint32_t stamp_key;
    bool wide; // The processor has AVX2 and BMI.
    const rp__page *pages[RP_MAX_SYSTEM_TERMS];
    uint64_t lanes[64];
} rp__rows;

// AVX2 does not bring FMA with it, so both versions of a loop give the same bits. BMI shortens the
// step from one set bit to the next.
#if defined(__x86_64__) && !defined(__AVX2__)
#define RP__WIDE __attribute__((target("avx2,bmi,bmi2")))
#define RP__RUNS_WIDE(rows) (rows)->wide
#else
#define RP__WIDE
#define RP__RUNS_WIDE(rows) false
#endif

// Whether the set bits lie in at most four runs, of which one is long enough for a vector loop.
static inline bool rp__has_long_runs(uint64_t lanes) {
    uint64_t starts = lanes & ~(lanes << 1);
    for (int run = 0; run < 4; run++)
        starts &= starts - 1;
    uint64_t long_runs = lanes & lanes >> 1;
    long_runs &= long_runs >> 2;
    return !starts && (long_runs & long_runs >> 4);
}

// The lanes of those groups of eight that are full. A loop over whole groups is aligned and leaves
// no remainder, so a hole costs it fewer mispredicted branches than it would a loop over each run.
static inline uint64_t rp__full_groups(uint64_t lanes) {
    lanes &= lanes >> 4;
    lanes &= lanes >> 2;
    return (lanes & lanes >> 1 & UINT64_C(0x0101010101010101)) * 255;
}

#define RP__PARAMETER_NONE(...)
#define RP__PARAMETER_FILTER(...)
#define RP__PARAMETER_SWARM(...)
#define RP__PARAMETER_VALUE(c, i, access, qualifier, T, name, ...) , qualifier T *name RP__UNUSED
#define RP__PARAMETER_OPTIONAL RP__PARAMETER_VALUE

#define RP__FROM_VALUES_NONE(...)
#define RP__FROM_VALUES_FILTER(...)
#define RP__FROM_VALUES_SWARM(...)
#define RP__FROM_VALUES_VALUE(c, i, ...) , values[i]
#define RP__FROM_VALUES_OPTIONAL RP__FROM_VALUES_VALUE

#define RP__BLOCK_NONE(...)
#define RP__BLOCK_FILTER(...)
#define RP__BLOCK_SWARM(...)
#define RP__BLOCK_VALUE(c, i, access, qualifier, T, ...) , qualifier T *restrict block_##i
#define RP__BLOCK_OPTIONAL(c, i, access, qualifier, T, ...)                                        \
    , qualifier T *restrict block_##i, uint64_t present_##i

#define RP__FROM_PAGE_NONE(...)
#define RP__FROM_PAGE_FILTER(...)
#define RP__FROM_PAGE_SWARM(...)
#define RP__FROM_PAGE_VALUE(c, i, access, qualifier, T, ...)                                       \
    , (void *)rows->pages[i]->blocks[RP__STORED(T, RESOURCE) ? 0 : tile]
#define RP__FROM_PAGE_OPTIONAL(c, i, access, qualifier, T, ...)                                    \
    RP__FROM_PAGE_VALUE(c, i, access, qualifier, T, ~), rows->pages[i]->masks[tile]

#define RP__FROM_BLOCK_NONE(...)
#define RP__FROM_BLOCK_FILTER(...)
#define RP__FROM_BLOCK_SWARM(...)
#define RP__FROM_BLOCK_VALUE(c, i, access, qualifier, T, ...)                                      \
    , block_##i + (rp__stride_##T != 0) * lane
#define RP__FROM_BLOCK_OPTIONAL(c, i, access, qualifier, T, ...)                                   \
    , present_##i >> (lane & 63) & 1 ? block_##i + (rp__stride_##T != 0) * lane : NULL

// Provisional handles are numbered by row. A body that calls nothing has no use for that store, and
// the compiler drops it.
#define RP__CALL_BODY(name, ...)                                                                   \
    rp__body_##name(job,                                                                           \
                    (rp_actor){job->row_ = first_slot + (uint32_t)lane,                            \
                               stamps[lane] ^ stamp_key} RP__EACH(RP__FROM_BLOCK, ~, __VA_ARGS__)  \
                        RP__GUARD_ARGUMENTS(__VA_ARGS__))

#define RP__CALL_SINGLY(lanes, ...)                                                                \
    for (uint64_t rest_ = lanes; rest_; rest_ &= rest_ - 1) {                                      \
        size_t lane = (uint32_t)__builtin_ctzll(rest_);                                            \
        RP__CALL_BODY(__VA_ARGS__);                                                                \
    }

// A tile is filled from lane 0 up, or has a few holes, or has scattered rows: a loop for each.
// The blocks of different columns never overlap, which `restrict` tells the vectoriser. A system
// that looks up what it writes would break that promise, so the world calls it through `row`.
#define RP__SYSTEM(name, ...)                                                                      \
    static inline void rp__body_##name(rp_job *job, rp_actor actor RP__PARAMETERS(__VA_ARGS__));   \
    static void rp__row_##name(rp_job *job, rp_actor actor, void *const *values RP__UNUSED) {      \
        rp__body_##name(job, actor RP__EACH(RP__FROM_VALUES, ~, __VA_ARGS__)                       \
                                 RP__GUARD_ARGUMENTS(__VA_ARGS__));                                \
    }                                                                                              \
    static RP__ALWAYS_INLINE void rp__tile_##name(                                                 \
        rp_job *job, uint64_t lanes, size_t tile_count, uint32_t first_slot,                       \
        const uint32_t *stamps, uint32_t stamp_key RP__EACH(RP__BLOCK, ~, __VA_ARGS__)) {          \
        if (!(lanes & (lanes + 1))) {                                                              \
            size_t end = tile_count * 64 - (size_t)__builtin_clzll(lanes);                         \
            for (size_t lane = 0; lane < end; lane++)                                              \
                RP__CALL_BODY(name, __VA_ARGS__);                                                  \
        } else if (rp__has_long_runs(lanes)) {                                                     \
            for (uint64_t grouped_ = rp__full_groups(lanes), singles_ = lanes ^ grouped_;;) {      \
                uint64_t before_ = ~grouped_ & (grouped_ - 1), carried = grouped_ + before_ + 1;   \
                RP__CALL_SINGLY((singles_ & before_), name, __VA_ARGS__)                           \
                if (!grouped_)                                                                     \
                    break;                                                                         \
                size_t first_ = (uint32_t)__builtin_ctzll(grouped_);                               \
                size_t end = carried ? (uint32_t)__builtin_ctzll(carried) : 64;                    \
                for (size_t done_ = 0, lane = first_; done_ < (end - first_) / 8 * 8;              \
                     done_++, lane++)                                                              \
                    RP__CALL_BODY(name, __VA_ARGS__);                                              \
                singles_ &= ~before_;                                                              \
                grouped_ &= carried;                                                               \
            }                                                                                      \
        } else {                                                                                   \
            RP__CALL_SINGLY(lanes, name, __VA_ARGS__)                                              \
        }                                                                                          \
    }                                                                                              \
    static RP__ALWAYS_INLINE void rp__page_##name(const rp_job *shared, const rp__rows *rows) {    \
        rp_job job = *shared; /* A local copy is seen not to change with the rows. */              \
        for (uint64_t tiles = rows->tiles & ~rows->joined; tiles; tiles &= tiles - 1) {            \
            uint32_t tile = (uint32_t)__builtin_ctzll(tiles);                                      \
            uint32_t first_slot = rows->first_slot + tile * 64;                                    \
            size_t tile_count = 1 + (size_t)__builtin_ctzll(~(rows->joined >> tile >> 1));         \
            rp__tile_##name(&job, rows->lanes[tile], tile_count, first_slot,                       \
                            rows->stamps + first_slot,                                             \
                            rows->stamp_key RP__EACH(RP__FROM_PAGE, ~, __VA_ARGS__));              \
        }                                                                                          \
    }                                                                                              \
    RP__WIDE static void rp__wide_##name(rp_job *job, const rp__rows *rows) {                      \
        rp__page_##name(job, rows);                                                                \
    }                                                                                              \
    static void rp__rows_##name(rp_job *job, const rp__rows *rows) {                               \
        if (RP__RUNS_WIDE(rows))                                                                   \
            rp__wide_##name(job, rows);                                                            \
        else                                                                                       \
            rp__page_##name(job, rows);                                                            \
    }                                                                                              \
    RP__DEFINE_SYSTEM(name, (__VA_ARGS__), .row = rp__row_##name, .rows_ = rp__rows_##name)        \
    static inline void rp__body_##name(rp_job *job RP__UNUSED,                                     \
                                       rp_actor actor RP__UNUSED RP__PARAMETERS(__VA_ARGS__))

#define RP__DEFINE_SYSTEM(system, term_list, ...)                                                  \
    static const rp_term rp__terms_##system[] = RP__TERMS term_list;                               \
    extern rp_system rp__declared_##system;                                                        \
    rp_system rp__declared_##system = {                                                            \
        .name = #system, .terms = rp__terms_##system, .file = __FILE__, __VA_ARGS__};              \
    RP__ON_LOAD(system) {                                                                          \
        RP__REGISTER(SYSTEM, &rp__declared_##system);                                              \
    }

// A body gets a dummy parameter for each type that it only reads: see RP__ASSERT_NOT_READ_ONLY.
#define RP__GUARD_NONE(...)
#define RP__GUARD_FILTER(...)
#define RP__GUARD_SWARM(form, i, access, T) RP__GUARD_IF_##access(form, T)
#define RP__GUARD_VALUE(form, i, access, qualifier, T, ...) RP__GUARD_IF_##access(form, T)
#define RP__GUARD_OPTIONAL RP__GUARD_VALUE
#define RP__GUARD_IF_READ(form, T) form(T)
#define RP__GUARD_IF_READ_OPTIONAL(form, T) form(T)
#define RP__GUARD_IF_WRITE(form, T)
#define RP__GUARD_IF_WRITE_OPTIONAL(form, T)
#define RP__GUARD_IF_READ_SWARM(form, T) form(T)
#define RP__GUARD_IF_WRITE_SWARM(form, T)
#define RP__GUARD_PARAMETER(T) , char rp__read_only_##T RP__UNUSED
#define RP__GUARD_ARGUMENT(T) , 0
#define RP__GUARD_PARAMETERS(...) RP__EACH(RP__GUARD, RP__GUARD_PARAMETER, __VA_ARGS__)
#define RP__GUARD_ARGUMENTS(...) RP__EACH(RP__GUARD, RP__GUARD_ARGUMENT, __VA_ARGS__)
#define RP__PARAMETERS(...)                                                                        \
    RP__EACH(RP__PARAMETER, ~, __VA_ARGS__) RP__GUARD_PARAMETERS(__VA_ARGS__)

#define RP__TICK_SYSTEM(name, ...)                                                                 \
    static void rp__body_##name(rp_job *job RP__GUARD_PARAMETERS(__VA_ARGS__));                    \
    static void rp__run_##name(rp_job *job) {                                                      \
        rp__body_##name(job RP__GUARD_ARGUMENTS(__VA_ARGS__));                                     \
    }                                                                                              \
    RP__DEFINE_SYSTEM(name, (__VA_ARGS__), .run = rp__run_##name)                                  \
    static void rp__body_##name(rp_job *job RP__UNUSED RP__GUARD_PARAMETERS(__VA_ARGS__))

#endif
