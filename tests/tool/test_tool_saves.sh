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
