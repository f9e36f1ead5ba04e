#!/usr/bin/env bash
# reprise sweep on one machine: its figures, its outputs, --vary, failures, and resuming.
# shellcheck source=tests/sweep/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/sweep/helpers.sh"

arena=$PWD/arena
mkdir "$arena"
cp -R "$REPRISE_SOURCE_DIR"/examples/roguelike/{src,scenes} "$arena"

rule_the_roguelike_gives_the_published_figures() {
    tool 0 sweep "$arena" --seeds 0..199 --ticks 80 --json
    holds '.metrics.turns_survived | .min == 11 and .never == 134 and .sum + 81 * .never == 11816'
    tool 0 sweep "$arena" --seeds 0..299 --ticks 80 --json
    holds '.failures == [] and .passed == 300 and .complete'
    tool 1 sweep "$arena" --seeds 0..299 --ticks 80 --json --scene scenes/bugged.json --shrink 0
    holds '(.failures | length) == 271 and (.failures[0] | .seed == 1 and .tick == 1)'
    never_said Shrinking
}

rule_the_first_failures_are_shrunk_with_their_value() {
    tool 1 sweep "$arena" --seeds 0..9 --ticks 80 --vary arena.ignore_held_squares=false,true \
        --shrink 2 --replays 'my replays'
    said 'invariant "no_stacking" is broken'
    said "reprise replay $arena 'my replays/seed_1_value_2.replay'"
    same "$(echo my\ replays/*)" "my replays/seed_1_value_2.replay my replays/seed_2_value_2.replay"
    tool 1 replay "$arena" 'my replays/seed_1_value_2.replay'
    said no_stacking
}

rule_the_shrinker_gets_the_value_before_the_setup() {
    tool 1 sweep "$game" --seeds 0 --vary rules.guards=2,9 --replays .
    said "To see it"
}

rule_the_tables_are_plain_and_the_game_is_silent() {
    sweep 0 --seeds 0..19
    printed "mishaps: seeds 0..19, until the game has finished, scenes/main.json, no bot"
    printed "20 passed, 0 failed"
    printed "     10     10    1   1    2    3    4    5    5    5  3.000   30"
    printed "  3  2 ################################################"
    ! grep -q chatter out err || fail "the game was heard"
}

rule_one_seed_is_not_plural() {
    sweep 0 --seeds 3 --report report.html
    printed "mishaps: seed 3, until the game has finished, scenes/main.json, no bot"
    said "1 seed in "
    grep -q '1 of 1 seed passed' report.html || fail "the report has a plural"
}

rule_a_sum_is_exact_past_64_bits() {
    sweep 0 --seeds 0..3 --json
    grep -qF '"mean": 9223372036854775805.500, "sum": 36893488147419103222' out || fail "the sum"
    sweep 0 --seeds 18446744073709551614..18446744073709551615 --csv seeds.csv
    same "$(cut -d, -f1 seeds.csv | xargs)" "seed 18446744073709551614 18446744073709551615"
}

rule_no_output_depends_on_the_split() {
    local name how
    for how in "--jobs 1" "--jobs 3" "--isolate"; do
        name=${how//[- ]/}
        # shellcheck disable=SC2086
        sweep 1 --seeds 90..129 $how --vary guard.hp=1,2 --csv "$name.csv" --report "$name.html"
        cat out "$name.csv" "$name.html" >"$name"
        same_files jobs1 "$name"
    done
}

rule_a_static_variable_does_not_reach_the_next_seed() {
    sweep 0 --seeds 380..429 --jobs 1 --json
    holds '.metrics.statics | .count == 50 and .max == 1 and .sum == 10'
}

rule_a_worker_reads_a_plain_scene_once() {
    write_c once/src/game.c <<'END'
static rp_status setup(rp_world *world) {
    remove("once/scenes/main.json");
    return RP_OK;
}
RP_DEFINE_GAME(.setup = setup);
END
    write once/scenes/main.json <<<'{"actors": [{}]}'
    tool 0 sweep once --seeds 1..3 --ticks 1 --jobs 1 --json
    holds '.passed == 3'
    [[ ! -e once/scenes/main.json ]] || fail "the game did not remove its scene"
}

rule_awake_sees_each_seed() {
    sweep 0 --seeds 1..20 --jobs 1 --scene scenes/dice.json --json
    holds '.metrics.face.sum == 210'
    sweep 1 --seeds 109..110 --jobs 1 --scene scenes/dice.json --json
    holds '.passed == 1 and (.failures[0] | .kind == "fault" and (.message | test("cocked")))'
}

rule_each_failure_is_reported_for_what_it_is() {
    sweep 1 --seeds 0..119 --jobs 2 --json
    same "$(result 'failures[] | "\(.seed) \(.tick) \(.kind)"' | xargs)" \
        "101 3 crash 102 0 crash 103 3 crash 104 3 fault 105 4 invariant 106 5 fault 107 0 fault"
    holds '[.failures[].message] | join("|") |
        test("segmentation.*aborted.*exit with status 0.*fated.*bad luck.*to the last.*no room")'
    holds '.passed == 113 and (.metrics.reached | .count + .never == 113)'
}

rule_a_seed_that_loops_is_a_hang() {
    sweep 1 --seeds 190..219 --jobs 1 --timeout 1 --json
    holds '.passed == 29 and (.failures[0] | .seed == 201 and .tick == 3 and .kind == "hang")'
}

rule_a_game_that_never_finishes_is_a_hang() {
    sweep 1 --seeds 500 --scene scenes/dice.json --json
    holds '.failures[0] | .tick == 1000000 and .kind == "hang"'
}

rule_a_killed_worker_costs_one_seed_which_can_be_run_again() {
    ATTEMPT=1 start_stalled "$REPRISE" sweep "$game" --seeds 300..399 --jobs 2 --timeout 500 --json
    kill -KILL "$worker"
    ends_with 1
    holds '.passed == 99 and (.failures[0] | .seed == 350 and .tick == 3 and .kind == "killed")'
    sweep 0 --seeds 300..399 --timeout 500 --json --resume
    holds '.passed == 100 and .metrics.attempt.sum == 99'
}

rule_an_interrupted_sweep_keeps_what_is_finished_and_resumes() {
    local same_sweep=(--seeds 300..399 --timeout 400 --jobs 1 --json)
    ATTEMPT=1 start_stalled "$REPRISE" sweep "$game" "${same_sweep[@]}"
    mkdir rival
    (cd rival && sweep 2 "${same_sweep[@]}" --resume && said "another sweep is using it")
    kill -INT -- "-$group"
    ends_with 130
    holds '.passed == 50 and .failures == [] and (.complete | not)'
    said "add --resume"
    ! kill -0 "$worker" 2>/dev/null || fail "the worker lives on"
    sweep 0 "${same_sweep[@]}" --resume
    holds '.passed == 100 and .complete and .metrics.attempt.sum == 50'
    sweep 0 "${same_sweep[@]}" --resume
    said "nothing to resume"
}

rule_a_checkpoint_is_only_for_its_own_game_and_options() {
    local other
    sweep 0 --seeds 0..9 --checkpoint kept
    cp kept before
    sweep 2 --seeds 0..9 --checkpoint kept
    said "add --resume"
    sweep 2 --seeds 0..10 --checkpoint kept --resume
    for other in --ticks=3 --scene=scenes/dice.json --vary=guard.hp=1 --timeout=3 --bot=none; do
        sweep 2 --seeds 0..9 --checkpoint kept --resume "$other"
        said "other options"
    done
    tool 2 sweep "$arena" --seeds 0..9 --checkpoint kept --resume
    said "another game"
    write "$game/src/notes.h" </dev/null
    sweep 2 --seeds 0..9 --checkpoint kept --resume
    rm "$game/src/notes.h"
    same_files kept before
}

rule_a_large_asset_that_keeps_its_size_is_still_a_change() {
    write big/scenes/main.json <<<'{}'
    head -c 2000000 /dev/zero | write big/assets/level.glb
    tool 0 sweep big --seeds 0..1 --ticks 1 --checkpoint kept
    tool 0 sweep big --seeds 0..1 --ticks 1 --checkpoint kept --resume
    head -c 2000000 /dev/zero | tr '\0' x | write big/assets/level.glb
    tool 2 sweep big --seeds 0..1 --ticks 1 --checkpoint kept --resume
}

rule_a_checkpoint_of_version_1_resumes() {
    write old/scenes/main.json <<<'{}'
    write_c old/src/game.c <<'END'
#include <stdlib.h>
RP_INVARIANT(not_two) { return rp_world_tick(world)->seed != 2; }
RP_METRIC(attempt) {
    if (getenv("STALL") && rp_world_tick(world)->seed == 4)
        for (;;) {}
    witness->value = getenv("STALL") ? -7 : 0;
    return true;
}
END
    cp "$REPRISE_SOURCE_DIR/tests/sweep/version_1.sweep" .
    tool 1 sweep old --seeds 0..5 --ticks 2 --checkpoint version_1.sweep --resume --shrink 0 --json
    holds '.metrics.attempt | .count == 5 and .sum == -21'
    holds '.failures == [{seed: 2, tick: 1, kind: "invariant",
        message: "invariant \"not_two\" is broken"}]'
}

# The scene has a guard of 10 hp. The setup spawns two of 1 hp, and tick 2 one more.
rule_vary_reaches_a_resource_one_actor_or_every_instance() {
    strengths() {
        sweep 0 --seeds 0..5 --jobs 1 --json --vary "$1"
        same "$(result 'variants[].metrics.strength | .min, .max' | uniq | xargs)" "$2"
    }
    strengths rules.guards=0,5 "11 16"
    strengths gate.keeper.guard.hp=20,30 "23 33"
    strengths guard.hp=100,200 "400 800"
    strengths 'guard.kit={"sword": 10, /**/},{"shield": 100}' "53 413"
    holds '.vary == "guard.kit" and .variants[0].value == {sword: 10} and .passed == 12'
}

rule_names_and_messages_are_escaped() {
    sweep 1 --seeds 104..110 --vary 'rules.title=plain,"<i>a,\"b"' --csv out.csv --report out.html
    ! grep -q '<i>\|<b>"ill\|<script\|http' out.html || fail "the page is not inert"
    grep -qF '&#60;b&#62;&#34;ill&#34;, &#38; fated' out.html || fail "the page lacks the message"
    grep -q '<rect class="bar"' out.html || fail "the page lacks a plot"
    same "$(head -n 1 out.csv)" \
        seed,rules.title,outcome,tick,attempt,face,huge,reached,statics,strength,message
    grep -qF '104,"""<i>a,\""b""",fault,3,,,,,,,"' out.csv || fail "the CSV lacks the failure"
    grep -qxF '110,"""plain""",passed,5,0,,9223372036854775697,1,0,13,' out.csv || fail "or the rest"
}

rule_a_metric_does_not_take_another_columns_name() {
    write duel/scripts/game.lua <<<'Metric { name = "outcome", measure = function() return 1 end }'
    write duel/scenes/main.json <<<'{"actors": []}'
    tool 0 sweep duel --seeds 1 --ticks 1 --csv runs.csv
    same "$(head -n 1 runs.csv)" seed,outcome,tick,metric.outcome,message
}

rule_a_terminal_gets_a_progress_bar() {
    script -qec "$(printf '%q ' "$REPRISE" sweep "$game" --seeds 198..201 --timeout 1 --shrink 0)" \
        /dev/null >err </dev/null || true
    said "[############    ] 3 of 4 seeds, 0 failed, 0:00:"
}

rule_bad_input_is_refused() {
    refused() {
        sweep 2 "${@:2}"
        said_once "$1"
        [[ ! -s out ]] || fail "it printed results"
    }
    local seeds
    refused "--seeds is missing"
    for seeds in 5..4 1.. ..1 1...3 1-3 0..18446744073709551616 +1..2; do
        refused FIRST..LAST --seeds "$seeds"
    done
    refused "at most 4294967296 seeds" --seeds 0..18446744073709551615
    refused "--timeout takes" --seeds 1 --timeout nan
    refused "no such scene" --seeds 1 --scene absent.json
    refused 'scenes/wrong.json:1:' --seeds 0..99 --scene scenes/wrong.json
    refused "cannot write the CSV" --seeds 1 --csv absent/out.csv
    refused "would overwrite" --seeds 1 --csv one --report one
    refused 'did you mean "guard"' --seeds 1 --vary gard.hp=1
    refused 'must be a whole number' --seeds 1 --vary guard.hp=1,many
    refused 'guards' --seeds 1 --vary rules.guards=10
    refused 'not a JSON value' --seeds 1 --vary guard.hp=1,
    refused 'given twice' --seeds 1 --vary guard.hp=1,1
    refused 'no actor has the id "nobody"' --seeds 0..99 --vary nobody.guard.hp=1
    echo "my notes" >notes
    refused "not a sweep's checkpoint" --seeds 1 --checkpoint notes --resume
    PMI_SIZE=2 REPRISE_MPI=./absent refused "needs reprise-mpi" --seeds 1
}

run_rules
