// A stage is cut into shares, each with buffers of its own that are kept from tick to tick. So what
// is allocated does not depend on which thread takes which share.
#include "world/job/crew.h"

#include "base/os.h"
#include "base/pool.h"
#include "world/profile.h"

#include <pthread.h>

// More shares than threads, so that a slow one holds the others up less.
enum { SHARES_PER_THREAD = 8 };

typedef struct share {
    _Alignas(64) rp_task task;
    const rp_work *work;
    uint32_t first_tile, end_tile;
    rp_buffer commands, tallies;
    rp_arena scratch;
    rp_span span;
} share;

typedef struct rp_crew {
    rp_pool *pool;
    share *shares;
    uint32_t count, capacity;
    pthread_t leader;
    rp_allocator allocator; // The world's, which need not be safe for threads.
    pthread_mutex_t memory_lock, text_lock;
} rp_crew;

static void *allocate_in_turn(void *context, size_t size_bytes, size_t alignment) {
    rp_crew *crew = context;
    pthread_mutex_lock(&crew->memory_lock);
    void *memory = rp_allocate_aligned(&crew->allocator, size_bytes, alignment);
    pthread_mutex_unlock(&crew->memory_lock);
    return memory;
}

static void release_in_turn(void *context, void *memory, size_t size_bytes) {
    rp_crew *crew = context;
    pthread_mutex_lock(&crew->memory_lock);
    rp_release(&crew->allocator, memory, size_bytes);
    pthread_mutex_unlock(&crew->memory_lock);
}

void rp_crew_lock(const rp_world *world) {
    pthread_mutex_lock(&world->crew->text_lock);
}

void rp_crew_unlock(const rp_world *world) {
    pthread_mutex_unlock(&world->crew->text_lock);
}

static rp_crew *assemble(rp_world *world) {
    if (!world->crew && (world->crew = rp_allocate(rp_memory_of(world), sizeof(rp_crew)))) {
        world->crew->allocator = *rp_memory_of(world);
        pthread_mutex_init(&world->crew->memory_lock, NULL);
        pthread_mutex_init(&world->crew->text_lock, NULL);
    }
    return world->crew;
}

void rp_crew_destroy(rp_world *world) {
    rp_crew *crew = world->crew;
    const rp_allocator *memory = rp_memory_of(world);
    if (!crew)
        return;
    rp_pool_destroy(memory, crew->pool);
    for (uint32_t i = 0; i < crew->capacity; i++) {
        rp_buffer_release(memory, &crew->shares[i].commands);
        rp_buffer_release(memory, &crew->shares[i].tallies);
        rp_arena_release(memory, &crew->shares[i].scratch);
    }
    pthread_mutex_destroy(&crew->memory_lock);
    pthread_mutex_destroy(&crew->text_lock);
    rp_release(memory, crew->shares, crew->capacity * sizeof(share));
    rp_release(memory, crew, sizeof *crew);
}

static bool add_share(rp_world *world, const rp_work *work, uint32_t first_tile,
                      uint32_t end_tile) {
    rp_crew *crew = world->crew;
    if (crew->count == crew->capacity) {
        uint32_t capacity = crew->capacity * 2 + SHARES_PER_THREAD;
        share *shares = rp_reallocate(rp_memory_of(world), crew->shares,
                                      crew->capacity * sizeof(share), capacity * sizeof(share));
        if (!shares)
            return false;
        crew->shares = shares;
        crew->capacity = capacity;
    }
    share *next = &crew->shares[crew->count++];
    next->work = work;
    next->first_tile = first_tile;
    next->end_tile = end_tile;
    return true;
}

// Gives each share about as many of the tiles that may have rows.
static bool divide(rp_world *world, const rp_work *work) {
    uint32_t pages = work->tiles_in ? (work->tile_count + 63) / 64 : 0, total = 0;
    for (uint32_t page = 0; page < pages; page++)
        total += rp_bit_count(work->tiles_in(world, work, page));
    uint32_t most = world->options.threads * SHARES_PER_THREAD, each = (total + most - 1) / most;
    uint32_t first = 0, taken = 0;
    for (uint32_t page = 0; page < pages; page++) {
        uint64_t tiles = work->tiles_in(world, work, page);
        if (taken + rp_bit_count(tiles) <= each) {
            taken += rp_bit_count(tiles);
            continue;
        }
        RP_EACH_BIT (i, tiles) {
            if (taken++ < each)
                continue;
            if (!add_share(world, work, first, page * 64 + i))
                return false;
            first = page * 64 + i;
            taken = 1;
        }
    }
    return add_share(world, work, first, work->tile_count);
}

static uint32_t thread_number(const rp_crew *crew) {
    static atomic_uint threads_seen;
    static _Thread_local uint32_t number;
    if (pthread_equal(pthread_self(), crew->leader))
        return 0;
    return number ? number : (number = atomic_fetch_add(&threads_seen, 1) + 1);
}

static void run_share(void *data, uint32_t index) {
    rp_world *world = data;
    share *own = &world->crew->shares[index];
    own->task = (rp_task){.world = world,
                          .commands = &own->commands,
                          .scratch = &own->scratch,
                          .tallies = world->profiling ? &own->tallies : NULL};
    uint64_t start = rp_os_clock_nanoseconds();
    rp_task_run(&own->task, own->work, own->first_tile, own->end_tile);
    own->span = (rp_span){start, rp_os_clock_nanoseconds() - start, thread_number(world->crew)};
}

static bool plan_shares(rp_world *world, const rp_work *works, uint32_t count) {
    rp_crew *crew = assemble(world);
    if (!crew)
        return false;
    crew->count = 0;
    for (const rp_work *work = works; work < works + count; work++)
        if (!divide(world, work) || (work->prepare && !work->prepare(world, work)))
            return false;
    return crew->count > 1 &&
           (world->options.job_system.run || crew->pool ||
            (crew->pool = rp_pool_create(rp_memory_of(world), world->options.threads - 1)));
}

bool rp_crew_run(rp_world *world, const rp_work *works, uint32_t count, uint64_t *nanoseconds,
                 bool *needs_drain) {
    if (!plan_shares(world, works, count))
        return false;
    rp_crew *crew = world->crew;
    rp_job_system jobs =
        crew->pool ? (rp_job_system){rp_pool_run, crew->pool} : world->options.job_system;
    crew->leader = pthread_self();
    world->threaded = true;
    world->store.allocator = (rp_allocator){allocate_in_turn, release_in_turn, crew};
    jobs.run(jobs.context, crew->count, run_share, world);
    world->store.allocator = crew->allocator;
    world->threaded = false;
    const rp_allocator *memory = rp_memory_of(world);
    if (world->strings.aside.count && !rp_strings_merge(memory, &world->strings))
        rp_fall_short(world);
    *nanoseconds = 0;
    *needs_drain = false;
    for (share *done = crew->shares; done < crew->shares + crew->count; done++) {
        if (!rp_buffer_append(memory, &world->queue, done->commands.bytes, done->commands.size))
            rp_fall_short(world);
        done->commands.size = 0;
        rp_arena_reset(memory, &done->scratch);
        *nanoseconds += done->span.duration;
        *needs_drain |= done->task.needs_drain;
        if (world->profiling)
            rp_profile_job(world, done->work->origin, &done->tallies, done->span);
    }
    return true;
}
