// Cues under rollback. The model compares each run of a tick with the one before it.
#include "audience.h"

#include "simulator/report.h"

#include <inttypes.h>

static void add(hearing *ears, heard_cue cue) {
    REQUIRE(ears->count < 2 * MOST_CUES, "a listener hears too much");
    ears->cues[ears->count++] = cue;
}

static void receive(void *context, rp_world *world, const rp_cue *cue) {
    const Flash *flash = rp_cue_as(cue, Flash);
    (void)world;
    REQUIRE(!flash == cue->cancelled, "a cue has no value, or a cancelled one has");
    add(context, (heard_cue){cue->tick, cue->key, cue->occurrence, flash ? flash->number : 0,
                             cue->late, cue->cancelled});
}

rp_status listen_with(rp_world *world, hearing *ears) {
    return rp_world_listen(world, &(rp_cue_listener){.receive = receive, .context = ears});
}

static uint32_t count_key(const struct past_tick *run, uint32_t end, uint64_t key) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++)
        count += run->keys[i] == key;
    return count;
}

void audience_expect(audience *past, model *world, hearing *expected) {
    REQUIRE(world->tick < MOST_TICKS, "the audience remembers too few ticks");
    struct past_tick *old = &past->ticks[world->tick], run = {.has_run = true}, before = {0};
    for (uint32_t i = 0; i < world->cue_count; i++)
        if (world->cues[i].in_tick)
            run.keys[run.count++] = (uint8_t)world->cues[i].key;

    expected->count = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        uint32_t occurrence = count_key(old, i, old->keys[i]);
        if (occurrence < count_key(&run, run.count, old->keys[i]))
            continue;
        add(expected, (heard_cue){world->tick, old->keys[i], occurrence, 0, false, true});
        milestones[CUE_CANCELLED]++;
    }
    // Those from between ticks come first. No rollback repeats them, so they always arrive.
    for (uint32_t i = 0; i < world->cue_count; i++) {
        model_cue cue = world->cues[i];
        if (!cue.in_tick) {
            add(expected,
                (heard_cue){world->tick - 1, cue.key, count_key(&before, before.count, cue.key),
                            cue.number, false, false});
            before.keys[before.count++] = (uint8_t)cue.key;
            continue;
        }
        uint32_t occurrence = count_key(&run, i - before.count, cue.key);
        bool is_new = occurrence >= count_key(old, old->count, cue.key);
        if (is_new)
            add(expected,
                (heard_cue){world->tick, cue.key, occurrence, cue.number, old->has_run, false});
        milestones[is_new ? CUE_LATE : CUE_NOT_REPEATED] += old->has_run;
    }
    *old = run;
    world->cue_count = 0;
}

void compare_hearings(const hearing *real, const hearing *expected) {
    REQUIRE(real->count == expected->count, "the listener got %u cues, not %u", real->count,
            expected->count);
    for (uint32_t i = 0; i < real->count; i++) {
        heard_cue a = real->cues[i], b = expected->cues[i];
        REQUIRE(a.tick == b.tick && a.key == b.key && a.occurrence == b.occurrence &&
                    a.number == b.number && a.late == b.late && a.cancelled == b.cancelled,
                "cue %u should be occurrence %u of key %" PRIu64 " in tick %" PRIu64, i,
                b.occurrence, b.key, b.tick);
    }
}
