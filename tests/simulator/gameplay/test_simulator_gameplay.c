// Random gameplay on a naive model and on four real worlds, which must never differ. The worlds
// have 1, 2 and 8 threads, and a host's job system that runs shares backwards.
//
// REPRISE_SEEDS=7 or REPRISE_SEEDS=0..9999 chooses the seeds; REPRISE_VERBOSE=1 prints each step.
// A feature joins in with a deed in deed.c, its rule in model.c, and a check in compare.c.
#include "audience.h"

#include "lab/timeline.h"
#include "simulator/archived.h"
#include "simulator/ledger.h"
#include "simulator/report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { OPERATION_COUNT = 200, WORLD_COUNT = 4, SAVE_COUNT = 3, RECENT_COUNT = 4 };

typedef struct save {
    rp_snapshot *snapshots[WORLD_COUNT];
    model expected;
} save;

static struct {
    bool chronicled; // The first world, which has one thread anyway.
    uint64_t dice;
    uint64_t shares; // That the host's job system has run.
    char context[96];
    ledger book;
    rp_game *game;
    rp_world *worlds[WORLD_COUNT];
    hearing ears[WORLD_COUNT];
    model expected;
    audience past;
    save saves[SAVE_COUNT];
    rp_actor recent[RECENT_COUNT]; // Deeds favour these, so that they meet on the same actors.
} run;

static const uint32_t thread_counts[WORLD_COUNT] = {1, 2, 8, 3};

// Failures from here on name this world.
static rp_world *turn_to(size_t index) {
    report_context("%s, on %u threads", run.context, thread_counts[index]);
    return run.worlds[index];
}

static void require_ok(rp_world *world, rp_status status) {
    REQUIRE(status == RP_OK, "%s: %s", rp_status_text(status), rp_world_error(world));
}

static rp_world *create_world(size_t index) {
    rp_world_options options = world_options(ledger_allocator(&run.book), thread_counts[index]);
    if (index == WORLD_COUNT - 1)
        options.job_system = (rp_job_system){run_backwards, &run.shares};
    rp_error error;
    rp_world *world = rp_world_create(run.game, &options, &error);
    REQUIRE(world, "%s", error.message);
    return world;
}

// Sometimes fails one of the next few allocations. Returns the hash then, and otherwise zero.
static uint64_t risk_memory(rp_world *world, uint32_t within) {
    if (roll(&run.dice, 3))
        return 0;
    ledger_arm(&run.book, 1 + roll(&run.dice, within), false);
    return rp_world_hash(world);
}

// Whether the call since risk_memory was refused for lack of memory, and so must be made again.
static bool was_refused(rp_world *world, rp_status status, uint64_t hash) {
    if (!ledger_disarm(&run.book) || status != RP_OUT_OF_MEMORY)
        return false;
    REQUIRE(rp_world_hash(world) == hash, "a call that ran out of memory changed the hash");
    return true;
}

static rp_actor pick_actor(void) {
    rp_actor *recent = &run.recent[roll(&run.dice, RECENT_COUNT)];
    uint32_t choice = roll(&run.dice, 16), slot = roll(&run.dice, SLOT_COUNT);
    const deed_list *queue = &run.expected.queue;
    if (choice == 0)
        return RP_NULL_ACTOR;
    if (choice < 3 && queue->count)
        *recent = queue->items[roll(&run.dice, queue->count)].what.target;
    else if (choice < 7 && run.expected.units[slot].generation)
        *recent = model_handle(&run.expected, slot);
    return *recent;
}

static void make_deed(deed what, bool at_risk) {
    if (report_is_verbose())
        printf("    deed %d on %s and %s\n", what.kind, rp_actor_format(what.target).text,
               rp_actor_format(what.other).text);
    outcome expected = deed_on_model(&run.expected, &what);
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        deed own = what;
        own.target = handle_in(world, what.target);
        own.other = handle_in(world, what.other);
        // A cue that finds no memory is lost, and its call does not say so.
        uint64_t hash = at_risk && what.kind != DEED_EMIT ? risk_memory(world, 2) : 0;
        outcome real = deed_on_world(world, &own);
        if (was_refused(world, real.status, hash)) {
            milestones[DEED_OUT_OF_MEMORY]++;
            real = deed_on_world(world, &own);
        }
        REQUIRE(real.status == expected.status, "deed %d gives \"%s\", not \"%s\"", what.kind,
                rp_status_text(real.status), rp_status_text(expected.status));
        REQUIRE(rp_actor_key(real.spawned) == rp_actor_key(expected.spawned),
                "a spawn gives another handle");
        REQUIRE(real.seen == expected.seen, "deed %d gives another row, or finds something else",
                what.kind);
    }
}

static deed pick_host_deed(void) {
    rp_actor target = pick_actor();
    return pick_deed(&run.dice, target, pick_actor());
}

static void do_a_deed(void) {
    make_deed(pick_host_deed(), true);
}

static void do_a_batch(void) {
    run.expected.deferring = true;
    for (size_t i = 0; i < WORLD_COUNT; i++)
        require_ok(run.worlds[i], rp_batch_begin(turn_to(i)));
    for (uint32_t count = roll(&run.dice, 8); count > 0; count--)
        make_deed(pick_host_deed(), false);
    model_boundary(&run.expected);
    // The status is that of a queued deed, which the comparison covers by its effect.
    for (size_t i = 0; i < WORLD_COUNT; i++)
        rp_batch_end(turn_to(i));
}

static void give_input(void) {
    uint32_t player = roll(&run.dice, PLAYER_COUNT);
    Stick stick = {roll(&run.dice, 2 * DEFAULT_TILT)};
    run.expected.next_sticks[player].given = true;
    run.expected.next_sticks[player].stick = stick;
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        uint64_t hash = risk_memory(world, 1);
        rp_status status = rp_give_input(world, player, Stick, stick);
        if (was_refused(world, status, hash))
            status = rp_give_input(world, player, Stick, stick);
        require_ok(world, status);
    }
}

static void issue_an_order(void) {
    if (run.expected.order_count == MOST_ORDERS)
        return;
    uint32_t player = roll(&run.dice, PLAYER_COUNT), luck = roll(&run.dice, 100);
    rp_actor unit = pick_actor();
    Order order = {unit, run.dice, luck == 0 ? FAULTS : luck % 2 ? REJECTS : SUCCEEDS};
    run.expected.orders[run.expected.order_count++] =
        (model_order){.player = player, .order = order};
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        order.unit = handle_in(world, unit);
        uint64_t hash = risk_memory(world, 1);
        rp_status status = rp_issue(world, player, Order, order);
        if (was_refused(world, status, hash))
            status = rp_issue(world, player, Order, order);
        require_ok(world, status);
    }
}

static void issue_a_tweak(void) {
    if (run.expected.order_count == MOST_ORDERS)
        return;
    rp_actor unit = pick_actor();
    bool on_score = rp_actor_is_null(unit), accepted = on_score || model_alive(&run.expected, unit);
    uint64_t digest = run.dice;
    if (accepted)
        run.expected.orders[run.expected.order_count++] =
            (model_order){.order = {unit, digest, SUCCEEDS}, .is_tweak = true};
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        uint64_t hash = risk_memory(world, 1);
        rp_status status;
        do
            status = rp_issue_tweak(world, handle_in(world, unit), on_score ? "score" : "mind",
                                    "digest", RP_TYPE(uint64_t), &digest, sizeof digest);
        while (was_refused(world, status, hash));
        REQUIRE(status == (accepted ? RP_OK : RP_NOT_IN_WORLD), "a tweak gives \"%s\"",
                rp_status_text(status));
    }
}

static size_t count_events(rp_world *world) {
    size_t count = 0;
    while (rp_event_at(world, count))
        count++;
    return count;
}

// The echoes from event number `next` on must be those of the cues that the model has in its tick.
static void compare_echoes(rp_world *world, size_t next, const model_cue *cues, uint32_t count) {
    for (uint32_t i = 0; i <= count; i++) {
        if (i < count && !cues[i].in_tick)
            continue;
        const rp_event *event;
        while ((event = rp_event_at(world, next++)) && event->type != RP_COMPONENT_OF(Echo))
            continue;
        char value[32] = "";
        if (i < count)
            (void)snprintf(value, sizeof value, "{\"number\": %" PRIu32 "}", cues[i].number);
        REQUIRE(!strcmp(event ? event->value : "", value), "the chronicle has \"%s\", not \"%s\"",
                event ? event->value : "", value);
    }
}

static void step(void) {
    static hearing expected;
    uint64_t shares = run.shares;
    static model_cue cues[MOST_CUES];
    size_t events = count_events(run.worlds[0]);
    model_step(&run.expected);
    uint32_t cue_count = run.expected.cue_count;
    memcpy(cues, run.expected.cues, sizeof cues);
    audience_expect(&run.past, &run.expected, &expected);
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        run.ears[i].count = 0;
        require_ok(world, rp_world_step(world));
        compare_results(world, &run.expected);
        compare_with_model(world, &run.expected);
        compare_hearings(&run.ears[i], &expected);
    }
    if (run.chronicled)
        compare_echoes(turn_to(0), events, cues, cue_count);
    milestones[STEP_SPLIT_MANY_WAYS] += run.shares - shares > 2 * SLOT_COUNT / 64;
}

static void take_snapshots(void) {
    save *slot = &run.saves[roll(&run.dice, SAVE_COUNT)];
    slot->expected = run.expected;
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        rp_snapshot_release(slot->snapshots[i]);
        uint64_t hash = risk_memory(world, 8);
        slot->snapshots[i] = rp_world_snapshot(world);
        if (was_refused(world, slot->snapshots[i] ? RP_OK : RP_OUT_OF_MEMORY, hash))
            slot->snapshots[i] = rp_world_snapshot(world);
        REQUIRE(slot->snapshots[i], "%s", rp_world_error(world));
    }
}

// Leaves a message and a retirement waiting for the next boundary.
static void leave_unfinished_business(void) {
    deed what = pick_host_deed();
    what.kind = DEED_POST;
    make_deed(what, true);
    what.kind = DEED_RETIRE_ROW;
    what.number %= ROW_COUNT;
    while (what.number > 0 && !run.expected.rows[what.number].alive)
        what.number--;
    make_deed(what, true);
}

static void snapshot_unfinished_business(void) {
    leave_unfinished_business();
    take_snapshots();
}

static void count_what_is_restored(const model *now, const model *then) {
    for (uint32_t i = 0; i < then->queue.count; i++)
        milestones[RESTORED_PENDING_MESSAGE] +=
            then->queue.items[i].what.kind == DEED_POST && !then->queue.items[i].delayed;
    for (uint32_t i = 0; i < then->order_count; i++)
        milestones[RESTORED_ORDER_THAT_REJECTS] += then->orders[i].order.ending == REJECTS &&
                                                   model_alive(then, then->orders[i].order.unit) &&
                                                   !then->orders_disabled;
    for (uint32_t i = 0; i < now->result_count; i++)
        milestones[RESTORED_AFTER_REJECTION] += now->results[i].status == RP_REJECTED;
    for (uint32_t index = 0; index < ROW_COUNT; index++)
        milestones[RESTORED_RETIRING_ROW] += then->rows[index].retiring;
    milestones[RESTORED_TIMER] += then->letters.count > 0;
    milestones[RESTORED_PAUSE] += then->paused && !now->paused;
    milestones[RESTORE_RELEASED_UMPIRE] += now->umpire_from_tick && !then->umpire_from_tick;
    milestones[RESTORE_REVIVED_UMPIRE] += !now->umpire_from_tick && then->umpire_from_tick;
}

// Each world gets its own snapshot, or else that of a world with another number of threads.
static void restore_from(const save *slot) {
    count_what_is_restored(&run.expected, &slot->expected);
    run.expected = slot->expected;
    run.expected.cue_count = 0;
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        const rp_snapshot *snapshot =
            slot->snapshots[roll(&run.dice, 3) ? i : roll(&run.dice, WORLD_COUNT)];
        uint64_t hash = risk_memory(world, 6);
        rp_status status = rp_world_restore(world, snapshot);
        if (was_refused(world, status, hash)) {
            milestones[RESTORE_OUT_OF_MEMORY]++;
            status = rp_world_restore(world, snapshot);
        }
        require_ok(world, status);
        REQUIRE(!rp_world_result(world, 0), "a result outlasts a restore");
    }
}

static void restore(void) {
    const save *slot = &run.saves[roll(&run.dice, SAVE_COUNT)];
    if (slot->snapshots[0])
        restore_from(slot);
}

static void listen_afresh(void) {
    memset(&run.past, 0, sizeof run.past);
    run.expected.cue_count = 0;
    for (size_t i = 0; i < WORLD_COUNT; i++)
        require_ok(run.worlds[i], listen_with(turn_to(i), &run.ears[i]));
    if (run.chronicled)
        require_ok(run.worlds[0], rp_chronicle_begin(run.worlds[0]));
}

static void restore_into_fresh_worlds(void) {
    const save *slot = &run.saves[roll(&run.dice, SAVE_COUNT)];
    if (!slot->snapshots[0])
        return;
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world_destroy(turn_to(i));
        run.worlds[i] = create_world(i);
    }
    restore_from(slot);
    listen_afresh();
}

static void count_what_is_archived(const model *now) {
    for (uint32_t i = 0; i < now->queue.count; i++)
        milestones[now->queue.items[i].what.kind == DEED_POST ? ARCHIVED_MESSAGE
                                                              : ARCHIVED_COMMAND]++;
    for (uint32_t index = 0; index < ROW_COUNT; index++)
        milestones[ARCHIVED_RETIRING_ROW] += now->rows[index].retiring;
    for (uint32_t player = 0; player < PLAYER_COUNT; player++)
        milestones[ARCHIVED_INPUT] += now->next_sticks[player].given;
    for (uint32_t i = 0; i < now->order_count; i++)
        milestones[ARCHIVED_TWEAK] += now->orders[i].is_tweak;
    milestones[ARCHIVED_TIMER] += now->letters.count > 0;
    milestones[ARCHIVED_ORDER] += now->order_count > 0;
    milestones[ARCHIVED_PAUSE] += now->paused;
    milestones[ARCHIVED_DISABLED_TYPE] += now->orders_disabled;
}

static void save_and_load(void) {
    bool fresh = roll(&run.dice, 2);
    if (roll(&run.dice, 3) == 0)
        leave_unfinished_business();
    count_what_is_archived(&run.expected);
    run.expected.cue_count = 0;
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *from = turn_to(i);
        run.worlds[i] = fresh ? create_world(i) : from;
        milestones[LOAD_OUT_OF_MEMORY] +=
            pass_through_archive(from, run.worlds[i], &run.book, &run.dice);
        if (fresh)
            rp_world_destroy(from);
    }
    if (fresh)
        listen_afresh();
}

static rp_world *fork_of(rp_world *world) {
    uint64_t hash = risk_memory(world, 60);
    rp_world *fork = rp_world_fork(world);
    if (was_refused(world, fork ? RP_OK : RP_OUT_OF_MEMORY, hash))
        fork = rp_world_fork(world);
    REQUIRE(fork, "%s", rp_world_error(world));
    return fork;
}

static void move_to_forks(void) {
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *fork = fork_of(turn_to(i));
        rp_world_destroy(run.worlds[i]);
        run.worlds[i] = fork;
    }
    listen_afresh();
}

// A step that lacks memory must say so or be whole, and a restore must mend what it left out.
static void starve_a_step(void) {
    static model expected;
    expected = run.expected;
    model_step(&expected);
    rp_world *fork = fork_of(turn_to(roll(&run.dice, WORLD_COUNT)));
    rp_snapshot *before = rp_world_snapshot(fork);
    REQUIRE(before, "%s", rp_world_error(fork));
    refused_deeds = 0;
    ledger_arm(&run.book, 1 + roll(&run.dice, 24), roll(&run.dice, 2));
    rp_status status = rp_world_step(fork);
    if (ledger_disarm(&run.book) && (status == RP_OUT_OF_MEMORY || refused_deeds)) {
        milestones[STEP_OUT_OF_MEMORY]++;
        require_ok(fork, rp_world_restore(fork, before));
        status = rp_world_step(fork);
    }
    require_ok(fork, status);
    compare_with_model(fork, &expected);
    rp_snapshot_release(before);
    rp_world_destroy(fork);
}

// What a seek to the model's tick should find: all that the host has written, and nothing waiting.
static void remember(model *moment) {
    *moment = run.expected;
    moment->order_count = moment->result_count = moment->cue_count = 0;
    memset(moment->next_sticks, 0, sizeof moment->next_sticks);
}

static void seek(rp_timeline *const *timelines, const model *moment) {
    milestones[SOUGHT_FORWARD] += moment->tick > run.expected.tick;
    run.expected = *moment;
    for (uint64_t tick = moment->tick + 1; tick < MOST_TICKS; tick++)
        run.past.ticks[tick] = (struct past_tick){.has_run = false};
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world *world = turn_to(i);
        run.ears[i].count = 0;
        require_ok(world, rp_timeline_seek(timelines[i], moment->tick));
        compare_with_model(world, moment);
        REQUIRE(!run.ears[i].count, "a seek hands over cues");
    }
}

// Goes on for a few ticks, seeks among them, and goes on from there.
static void wander(void) {
    enum { TICKS = 4 };
    static void (*const preludes[])(void) = {give_input, issue_an_order, issue_a_tweak, do_a_deed};
    static model moments[TICKS + 1];
    rp_timeline *timelines[WORLD_COUNT];
    for (size_t i = 0; i < WORLD_COUNT; i++)
        REQUIRE(timelines[i] = rp_timeline_create(turn_to(i), 1 << 24), "there is no timeline");
    for (uint32_t round = 0, at = 0; round < 2; round++) {
        for (; at < TICKS; at++) {
            for (uint32_t count = roll(&run.dice, 4); count > 0; count--)
                preludes[roll(&run.dice, 4)]();
            remember(&moments[at]);
            step();
        }
        remember(&moments[TICKS]);
        for (uint32_t count = 1 + roll(&run.dice, 2); count > 0; count--)
            seek(timelines, &moments[at = roll(&run.dice, TICKS + 1)]);
    }
    for (size_t i = 0; i < WORLD_COUNT; i++)
        rp_timeline_destroy(timelines[i]);
}

static const struct operation {
    const char *name;
    uint32_t weight;
    void (*make)(void);
} operations[] = {{"step", 25, step},
                  {"deed", 50, do_a_deed},
                  {"batch", 6, do_a_batch},
                  {"input", 8, give_input},
                  {"order", 20, issue_an_order},
                  {"tweak", 6, issue_a_tweak},
                  {"wander", 1, wander},
                  {"snapshot", 8, take_snapshots},
                  {"snapshot unfinished business", 3, snapshot_unfinished_business},
                  {"restore", 8, restore},
                  {"restore into fresh worlds", 1, restore_into_fresh_worlds},
                  {"save and load", 3, save_and_load},
                  {"move to forks", 1, move_to_forks},
                  {"starve a step", 2, starve_a_step}};

enum { OPERATION_KINDS = sizeof operations / sizeof operations[0] };

// The hashes are often left alone, since nothing may depend on their being up to date.
static void compare_all(void) {
    bool hashes = roll(&run.dice, 2);
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        compare_with_model(turn_to(i), &run.expected);
        REQUIRE(!hashes || rp_world_hash(run.worlds[i]) == rp_world_hash(run.worlds[0]),
                "the hash is not that of one thread");
    }
    REQUIRE(umpire_count == (run.expected.umpire_from_tick ? WORLD_COUNT : 0),
            "%d umpires have had no release", umpire_count);
}

static void begin(uint64_t seed) {
    memset(&run, 0, sizeof run);
    run.dice = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
    run.chronicled = seed % 4 == 1;
    (void)snprintf(run.context, sizeof run.context, "seed %" PRIu64 ", at the start", seed);
    rp_error error;
    run.game = create_game(ledger_allocator(&run.book), &error);
    REQUIRE(run.game, "%s", error.message);
    model_begin(&run.expected);
    for (size_t i = 0; i < WORLD_COUNT; i++)
        run.worlds[i] = create_world(i);
    listen_afresh();
    for (uint32_t count = 100 + roll(&run.dice, SLOT_COUNT - 80); count > 0; count--)
        make_deed((deed){.kind = DEED_SPAWN}, false);
    for (uint32_t count = roll(&run.dice, ROW_COUNT + 100); count > 0; count--)
        make_deed((deed){.kind = DEED_SPAWN_ROW, .number = roll(&run.dice, 1 << 20)}, false);
}

static void end(void) {
    for (size_t i = 0; i < WORLD_COUNT; i++) {
        rp_world_destroy(turn_to(i));
        for (size_t slot = 0; slot < SAVE_COUNT; slot++)
            rp_snapshot_release(run.saves[slot].snapshots[i]);
    }
    rp_game_destroy(run.game);
    REQUIRE(!umpire_count, "an umpire outlives its world");
    REQUIRE(!run.book.outstanding, "%" PRIu64 " allocations leak", run.book.outstanding);
}

static void simulate(uint64_t seed) {
    begin(seed);
    // Each seed has its own mix, in which some operations are absent and others abound.
    uint32_t ceilings[OPERATION_KINDS], total = 0;
    for (size_t i = 0; i < OPERATION_KINDS; i++)
        ceilings[i] = total += operations[i].weight * (roll(&run.dice, 4) + (i == 0));

    for (uint32_t number = 1; number <= OPERATION_COUNT; number++) {
        size_t kind = 0;
        for (uint32_t choice = roll(&run.dice, total); choice >= ceilings[kind];)
            kind++;
        (void)snprintf(run.context, sizeof run.context, "seed %" PRIu64 ", operation %u: %s", seed,
                       number, operations[kind].name);
        if (report_is_verbose())
            puts(run.context);
        operations[kind].make();
        compare_all();
    }
    end();
}

#define AS_TEXT(name) #name,

static void every_world_agrees_with_the_model(void **state) {
    static const char *const names[] = {MILESTONES(AS_TEXT)};
    (void)state;
    run_seeds(60, simulate);
    for (size_t i = 0; i < MILESTONE_COUNT; i++) {
        if (report_is_verbose())
            printf("%8" PRIu64 " %s\n", milestones[i], names[i]);
        if (!milestones[i] && runs_default_seeds())
            fail_msg("the default seeds no longer reach %s", names[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_world_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
