// Rank 0 keeps the checkpoint, and hands out a chunk whenever a worker anywhere is idle. It speaks
// only in answer to a rank that is waiting for that, so no two ranks can block each other.
#include "cli/sweep/share.h"

#include "base/message.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/outcome.h"
#include "cli/sweep/pool.h"

#include <inttypes.h>
#include <string.h>

enum {
    TAG_REQUEST = RP_TAG_FINALIZE + 1, // A request.
    TAG_CHUNK,                         // An rp_run_range, which is empty if none is left.
    TAG_STOP,                          // In place of a chunk: drop the runs that you have.
    TAG_RESULTS,                       // A batch.
    TAG_GOODBYE                        // An rp_error, with RP_OK if all went well.
};

typedef struct request {
    uint64_t run_count;
    uint64_t worker_count;
    struct {
        char version[16];
        rp_sweep_identity identity;
    } terms;
} request;

static request make_request(const rp_sweep_plan *plan, const rp_pool *pool) {
    return (request){pool->chunk_runs, pool->worker_count, {RP_VERSION, plan->identity}};
}

typedef struct leader {
    const rp_sweep_plan *plan;
    rp_sweep_file *file;
    rp_link *link;
    rp_pool pool;
    uint32_t followers; // That have yet to say goodbye.
    bool refused;
} leader;

static bool is_stopping(const leader *self) {
    return self->refused || rp_interrupted() || self->link->broken || self->pool.error.status ||
           self->file->error.status;
}

// Chunks shrink towards the end, so that all the workers finish together.
static rp_run_range take_chunk(leader *self, const request *wanted) {
    uint64_t left = self->file->identity.run_count - self->file->next_missing;
    uint64_t share = left / (2 * wanted->worker_count * self->link->rank_count) + 1;
    return rp_sweep_file_take_missing(self->file,
                                      wanted->run_count < share ? wanted->run_count : share);
}

static void keep(void *context, const char *batch, size_t size_bytes) {
    rp_sweep_file_add(((leader *)context)->file, batch, size_bytes);
}

static void refuse(leader *self, uint32_t rank, const char *why) {
    if (!self->refused && !self->pool.error.status)
        rp_console_say("rank %" PRIu32 ": %s", rank, why);
    self->refused = true;
}

static void answer(leader *self, rp_frame frame, const request *wanted) {
    if (!is_stopping(self)) {
        request own = make_request(self->plan, &self->pool);
        if (frame.size_bytes != sizeof own ||
            memcmp(&own.terms, &wanted->terms, sizeof own.terms) != 0)
            refuse(self, frame.rank, "its game, its options or its Reprise differ from rank 0's");
    }
    rp_run_range range = is_stopping(self) ? (rp_run_range){0} : take_chunk(self, wanted);
    rp_link_send(self->link, frame.rank, is_stopping(self) ? TAG_STOP : TAG_CHUNK, &range,
                 sizeof range);
}

static void serve(leader *self, rp_frame frame) {
    const void *body = self->link->body.bytes;
    if (frame.tag == TAG_REQUEST) {
        answer(self, frame, body);
    } else if (frame.tag == TAG_RESULTS) {
        keep(self, body, frame.size_bytes);
    } else {
        const rp_error *error = body;
        self->followers--;
        if (error->status)
            refuse(self, frame.rank, error->message);
    }
}

static void feed_own_workers(leader *self) {
    rp_pool *pool = &self->pool;
    for (uint32_t busy = rp_pool_busy_workers(pool); busy < pool->worker_count; busy++) {
        request wanted = make_request(self->plan, pool);
        rp_run_range range = take_chunk(self, &wanted);
        if (!range.count)
            return;
        rp_pool_assign(pool, range);
    }
}

static void lead(leader *self, uint32_t jobs) {
    rp_sweep_file *file = self->file;
    rp_link *link = self->link;
    uint64_t resumed = file->done;
    const char *noun = rp_runs_noun(self->plan, file->identity.run_count);
    rp_progress progress = rp_progress_begin(file->identity.run_count);
    self->pool = (rp_pool){self->plan, jobs, keep, .context = self};
    rp_pool_start(&self->pool);
    for (rp_frame frame; !is_stopping(self);) {
        feed_own_workers(self);
        if (!rp_pool_busy_workers(&self->pool) && !self->followers)
            break;
        rp_pool_tend(&self->pool, link->socket);
        for (uint32_t i = 0; i < 2 * link->rank_count && rp_link_receive(link, &frame, 0); i++)
            serve(self, frame);
        rp_progress_bar(&progress, file->done, resumed, file->failed, noun);
    }
    rp_pool_stop(&self->pool);
    double seconds = rp_progress_end(&progress);
    if (self->pool.error.status && !self->refused)
        rp_console_say("%s", self->pool.error.message);
    if (is_stopping(self) || file->done == resumed)
        return;
    char ranks[48] = "";
    if (link->rank_count > 1)
        snprintf(ranks, sizeof ranks, " on each of %" PRIu32 " ranks", link->rank_count);
    rp_console_say("%" PRIu64 " %s in %.3f s, %.0f per second, with %" PRIu32 " worker%s%s",
                   file->done - resumed, rp_runs_noun(self->plan, file->done - resumed), seconds,
                   (double)(file->done - resumed) / seconds, jobs, rp_plural(jobs), ranks);
}

int rp_sweep_lead(const rp_sweep_plan *plan, rp_sweep_file *file, rp_link *link, uint32_t jobs) {
    leader self = {plan, file, link, .followers = link->rank_count - 1, .refused = !plan};
    if (plan)
        lead(&self, jobs);
    for (rp_frame frame; self.followers && rp_link_receive(link, &frame, -1);)
        serve(&self, frame);
    if (link->broken)
        rp_console_say("reprise sweep: MPI has failed");
    return !plan || self.refused || link->broken || self.pool.error.status || file->error.status
               ? RP_EXIT_BAD_INPUT
               : RP_EXIT_SUCCESS;
}

static void send_results(void *link, const char *batch, size_t size_bytes) {
    rp_link_send(link, 0, TAG_RESULTS, batch, size_bytes);
}

// Returns false if the rank is to stop. It clears `*more` once no runs are left.
static bool fetch_chunks(rp_pool *pool, rp_link *link, bool *more) {
    while (*more && rp_pool_busy_workers(pool) < pool->worker_count) {
        request wanted = make_request(pool->plan, pool);
        rp_frame frame;
        rp_link_send(link, 0, TAG_REQUEST, &wanted, sizeof wanted);
        if (!rp_link_receive(link, &frame, -1) || frame.tag != TAG_CHUNK)
            return false;
        const rp_run_range *range = (const void *)link->body.bytes;
        *more = range->count != 0;
        if (*more)
            rp_pool_assign(pool, *range);
    }
    return true;
}

void rp_sweep_follow(const rp_sweep_plan *plan, rp_link *link, uint32_t jobs) {
    rp_pool pool = {plan, jobs, send_results, .context = link};
    if (plan) {
        rp_pool_start(&pool);
        for (bool more = true; !rp_interrupted() && !pool.error.status && !link->broken &&
                               fetch_chunks(&pool, link, &more) && rp_pool_busy_workers(&pool);)
            rp_pool_tend(&pool, -1);
        rp_pool_stop(&pool);
    } else {
        pool.error = (rp_error){RP_BAD_INPUT, "it could not get ready"};
    }
    rp_link_send(link, 0, TAG_GOODBYE, &pool.error, sizeof pool.error);
}
