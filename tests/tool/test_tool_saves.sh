#!/usr/bin/env bash
# reprise run with --save and --load.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_run_in_two_halves_ends_as_a_whole_one() {
    make_counter game
    tool 0 run game --seed 5 --ticks 10 --json
    local whole
    whole=$(result hash)
    tool 0 run game --seed 5 --ticks 4 --save half
    rm -r game/scenes
    tool 0 run game --load half --save half --ticks 6 --json
    same "$(result tick) $(result hash)" "10 $whole"
    tool 0 run game --load half --ticks 0 --json
    same "$(result hash)" "$whole"
    said ", 0 ticks per second"
}

rule_a_load_skips_setup() {
    make_printer game
    tool 0 run game --ticks 1 --save save
    printed "value 1"
    tool 0 run game --ticks 1 --load save
    same "$(cat out)" ""
}

rule_a_scene_or_seed_beside_a_load_is_refused() {
    tool 2 run game --load save --seed 0
    said "--seed cannot go with --load"
    tool 2 run game --load save --scene scenes/main.json
    said "--scene cannot go with --load"
}

rule_a_wrong_path_is_found_before_the_run() {
    make_counter game 'puts("ran");'
    touch file
    for option in --save --record; do
        for path in missing/out file/out game; do
            tool 2 run game "$option" "$path"
            said "cannot write the"
            same "$(cat out)" ""
        done
    done
    tool 2 run game --load file --record ./file
    said "the replay would overwrite the save"
    tool 2 run game --save both --record both
    said "would overwrite"
}

rule_a_bad_save_is_bad_input() {
    make_counter game
    tool 0 run game --ticks 1 --save save --record replay
    head -c -1 save >short
    for path in short missing replay; do
        tool 2 run game --load "$path" --json
        said "$path: "
        same "$(cat out)" ""
    done
}

rule_losses_go_to_standard_error() {
    make_counter game
    tool 0 run game --ticks 3 --save save
    sed -i 's/total/sum/' game/src/counter.c
    tool 0 run game --load save --ticks 1
    said_once 'save: dropped 1 value of "counter.state.total"'
}

rule_a_fault_leaves_the_old_save() {
    make_counter game 'if (tick->number == 5) rp_fault(world, "no");'
    tool 0 run game --ticks 3 --save save
    cp save old
    tool 1 run game --load save --save save
    said "save is not written"
    cmp save old
}

rule_a_save_that_loses_data_is_not_replaced() {
    make_counter game
    tool 0 run game --ticks 3 --save save
    cp save old
    sed -i 's/total/sum/g' game/src/counter.c
    tool 2 run game --load save --save ./save
    said "the only copy"
    cmp save old
    tool 0 run game --load save --save other --ticks 1
    said 'dropped 1 value of "counter.state.total"'
}

rule_no_output_replaces_what_the_run_began_from() {
    make_counter game
    tool 0 run game --ticks 1 --save save
    tool 2 run game --load save --profile save
    said "the profile would overwrite the save"
    for option in --save --record --dump --profile; do
        tool 2 run game "$option" game/scenes/main.json
        said "would overwrite the scene"
    done
}

rule_what_a_fault_disabled_is_named_and_can_run_again() {
    make_counter game 'rp_fault(world, "no");'
    tool 1 run game --on-fault disable --ticks 3 --save save
    make_counter game 'puts("ran");'
    tool 0 run game --load save --ticks 1
    said '"counter" stays disabled'
    same "$(cat out)" ""
    tool 0 run game --load save --ticks 1 --clear-faults
    printed ran
}

rule_a_migration_that_could_never_work_is_refused() {
    make_counter game
    cp game/src/counter.c sound.c
    sed -i 's/^RP_DEFINE_COMPONENT(Counter,/static rp_status mend(Counter *self, const rp_old_value *old) { return RP_OK; }\n& .migrate = mend,/' \
        game/src/counter.c
    tool 2 run game
    said "could never run"
    sed 's/RP_FIELD(int32_t, step)/&, RP_FIELD(int32_t, pace, .was = "step")/' sound.c >game/src/counter.c
    tool 2 run game
    said "a file could mean either"
    sed 's/.name = "counter"/&, .was = "spatial"/' sound.c >game/src/counter.c
    tool 2 run game
    said "a file could mean either"
}

rule_a_full_disk_fails_the_run() {
    make_counter game
    tool 2 run game --ticks 3 --save /dev/full
    said "No space left"
}

rule_an_interrupt_ends_the_run_with_its_files_whole() {
    make_counter game 'if (tick->number == 7) raise(SIGINT);'
    sed -i '1i #include <signal.h>' game/src/counter.c
    # A shell that sees a child die of SIGINT may stop too, so another one stands between.
    exits 130 bash -c 'trap : INT; env --default-signal=INT "$@"; exit $?' - \
        "$REPRISE" run game --ticks 100 --save save --record replay --json
    local hash
    hash=$(result hash)
    same "$(result tick)" 7
    make_counter game
    tool 0 run game --load save --ticks 0 --json
    same "$(result hash)" "$hash"
    tool 0 replay game replay --json
    same "$(result hash) $(tail -n 1 out | jq .cut_short)" "$hash false"
}

run_rules
