#!/usr/bin/env bash
# Threads, bots, the schedule and the profile.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# make_herd PROJECT [STATEMENTS]: 256 actors, and a split system that ends with the statements.
# There, meet() waits for a second thread, and says whether the caller is a worker.
make_herd() {
    write_c "$1/src/herd.c" <<END
#include <locale.h>
#include <stdatomic.h>
#include <threads.h>
RP_COMPONENT(Legs, RP_FIELD(int64_t, steps));
static void rest(Legs *self, rp_world *world, rp_actor actor, const rp_tick *tick) {}
RP_DEFINE_COMPONENT(Legs, .name = "legs", .update = rest);
RP_DEFINE_ACTOR(Cow, .components = RP_LIST(Legs));
static _Thread_local bool is_main;
static atomic_int arrivals;
int *volatile nowhere;
bool meet(void) {
    for (arrivals++; arrivals < 2;)
        thrd_yield();
    return !is_main;
}
int descend(int depth) {
    volatile char frame[512];
    frame[0] = 1;
    return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}
RP_SYSTEM(walk, RP_WRITE(Legs, legs)) {
    legs->steps += rp_random_range(job->tick, rp_actor_key(actor), 0, 0, 9);
    ${2:-}
}
RP_TICK_SYSTEM(count, RP_READ(Legs)) {}
static rp_status setup(rp_world *world) {
    is_main = true;
    setlocale(LC_ALL, "");
    return rp_spawn_many(world, Cow, 256, NULL);
}
RP_DEFINE_GAME(.setup = setup, .update = RP_LIST(walk, count));
END
}

spans() { jq "[.[] | select(.ph == \"X\" and ($1))] | length" trace.json; }

rule_the_thread_count_changes_no_hash_and_nonsense_is_refused() {
    make_herd game
    tool 0 run game --ticks 20 --json
    local hash threads
    hash=$(result hash)
    for threads in 1 2 8 256; do
        tool 0 run game --ticks 20 --json --threads $threads --always-split
        same "$(result hash)" "$hash"
    done
    for threads in 0 257 -1 two 1.5 4294967297; do
        tool 2 run game --threads=$threads
        said "--threads takes a whole number from 1 to 256, not \"$threads\""
    done
    tool 0 build game --schedule
    printed "    walk: split over threads"
    printed "    count: on one thread; after walk (legs)"
    tool 0 build game
    [[ ! -s out ]] || fail "the schedule was printed unasked"
}

rule_the_bot_plays_before_each_tick() {
    write_c game/src/game.c <<'END'
RP_INPUT(Pad, RP_FIELD(int32_t, key));
RP_DEFINE_INPUT(Pad);
static void bot(rp_world *world, uint32_t player) {
    rp_give_input(world, player, Pad, (Pad){10 * (int)rp_world_tick(world)->number + (int)player});
}
RP_TICK_SYSTEM(show) { printf("key %d\n", rp_job_input(job, 1, Pad)->key); }
RP_DEFINE_GAME(.bot = bot, .players = 2, .update = RP_LIST(show));
END
    write game/scenes/main.json <<<'{}'
    tool 0 run game --ticks 2
    same "$(xargs <out)" "key 1 key 11"
}

rule_a_profile_has_named_threads_and_nested_spans_in_any_locale() {
    make_herd game 'if (actor.index % 128 == 0) meet();'
    write game/reprise.json <<<'{"name": "a \"quoted\" \\ herd"}'
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
    LOCPATH=$PWD exits 0 env LC_ALL=de_DE.UTF-8 "$REPRISE" run game --ticks 5 --threads 2 \
        --always-split --profile trace.json
    same "$(jq -r '[.[] | select(.ph == "M") | .args.name] | join("|")' trace.json)" \
        'a "quoted" \ herd|main|worker 1'
    same "$(spans '.cat == "tick"')" 5
    same "$(spans '.cat == "hook" and .name == "legs.update"')" 5
    same "$(spans '.cat == "system" and .name == "walk" and .args.tick == 5')" 4
    differ "$(spans '.tid == 2')" 0
    # On one thread, a span begins after an earlier one in the file has ended, or lies within it.
    jq -e '[.[] | select(.ph == "X") | {tid, from: (.ts * 1000 | round), for: (.dur * 1000 | round)}]
        | [keys[] as $i | .[$i] as $a | .[$i + 1:][] | select(.tid == $a.tid)
           | .from >= $a.from + $a.for or (.from >= $a.from and .from + .for <= $a.from + $a.for)]
        | all' trace.json >out || fail "the spans do not nest"
}

rule_a_profile_is_whole_after_a_fault_or_no_tick_and_a_bad_path_is_reported() {
    make_herd game 'if (job->tick->number == 3) rp_job_fault(job, actor, "lame");'
    tool 1 run game --profile trace.json
    same "$(spans '.cat == "tick"')" 3
    tool 0 run game --ticks 0 --profile trace.json
    same "$(spans true)" 0
    tool 2 run game --profile missing/trace.json
    said "cannot write the profile missing/trace.json: No such file"
    never_said lame
    tool 2 run game --profile game
    said "cannot write the profile game: Is a directory"
    tool 2 run game --ticks 2 --profile /dev/full
    said "cannot write the profile /dev/full: No space left"
}

rule_a_crash_on_a_worker_is_reported_once_and_leaves_a_whole_profile() {
    make_herd game 'if (job->tick->number == 3 && (meet() || job->tick->seed == 2)) {
        if (job->tick->seed == 1) descend(0); else *nowhere = 1; }'
    tool 0 build game
    ulimit -s 1024
    for seed in 0 1 2; do
        tool 1 run game --seed $seed --threads 2 --always-split --profile trace.json
        said "tick 3: the game crashed: segmentation fault"
        same "$(wc -l <err)" 1
        same "$(spans '.cat == "tick"')" 2
    done
}

run_rules
