#!/usr/bin/env bash
# reprise run --watch, with the sources edited beneath the running game.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

# Its total equals twice the tick for as long as no state is lost.
make_talker() {
    make_counter game 'printf("%s step %d %s\n", "one", (int)self->step,
        self->state.total == 2 * (int)tick->number ? "kept" : "lost");'
}

# A compiler that runs the script `before` or `after` around the real one, if there is such a file.
wrap_compiler() {
    write wrapper <<END
#!/usr/bin/env bash
[[ ! -e $PWD/before ]] || source "$PWD/before"
${CC:-cc} "\$@" || exit
[[ ! -e $PWD/after ]] || source "$PWD/after"
END
    chmod +x wrapper
    export CC=$PWD/wrapper
}

rule_hooks_and_fields_change_and_state_stays() {
    make_talker
    start_watching game --dump dump.json --profile trace.json
    await 'one step 2 kept'
    edit game/src/counter.c 's/"one"/"two"/'
    await 'tick *: reloaded as generation 2, * s after the save (compiler * s, swap * s)'
    await 'two step 2 kept'
    edit game/src/counter.c 's/"two"/"three"/; s/{.step = 2}/{.step = 9, .extra = 4}/
        s/RP_FIELD(int32_t, step)/RP_FIELD(double, extra), RP_FIELD(int64_t, step)/'
    await 'three step 2 kept'
    edit game/src/counter.c 's/"three"/"four"/; s/->step/->stride/g; s/\.step/.stride/
        s/RP_FIELD(double, extra), [^)]*)/RP_FIELD(int64_t, stride, .was = "step"), RP_FIELD(double, extra)/'
    await 'four step 2 kept'
    same "$(find game/.reprise/generations -type f -printf '%f' | cut -d- -f1)" 4
    stop_watching
    never_said lost
    same "$(jq -c '.actors[0].components.counter | [.stride, .extra]' dump.json)" '[2,4]'
    same "$(jq '[.[] | select(.cat == "tick")] | length' trace.json)" "$(grep -c ' kept$' err)"
    same "$(ls game/.reprise/generations)" ''
}

rule_files_come_and_go_and_losses_are_reported() {
    make_talker
    start_watching game
    write_c extra/bell.c <<'END'
RP_TICK_SYSTEM(bell) { puts("ring"); }
RP_DEFINE_GAME(.update = RP_LIST(bell));
END
    mv extra game/src
    await ring
    rm game/src/counter.c
    await 'reload: *"counter"*'
    await '*reloaded as generation 3*'
    await ring
    rm -r game/src/extra
    await '*src/ has no C files'
    await ring
    stop_watching
    grep -q '"counter"' game/.reprise/reload.log || fail "the log lacks the loss"
}

rule_a_broken_build_leaves_the_old_code_running() {
    make_talker
    wrap_compiler
    start_watching game
    edit game/src/counter.c 's/"one"/no_such_name/'
    await 'generation 1 goes on; the log is in .reprise/reload.log'
    await 'one step 2 kept'
    edit game/src/counter.c 's/no_such_name/"two"/; s/.name = "counter"/.name = "transform"/'
    await '*"transform"*'
    await 'generation 1 goes on*'
    # shellcheck disable=SC2016
    echo '[[ $* != *-shared* ]] || truncate -s 6000 .reprise/game.so' >after
    edit game/src/counter.c 's/"transform"/"counter"/'
    await '*is not a whole library'
    await 'one step 2 kept'
    rm after
    touch game/src/counter.c
    await '*reloaded as generation 2*'
    truncate -s 100 game/.reprise/game.so
    await 'two step 2 kept'
    stop_watching
    never_said lost
    grep -q 'counter.c:.*no_such_name' game/.reprise/reload.log || fail "the log lacks the error"
}

rule_ticks_go_on_during_a_build_and_a_burst_is_one_reload() {
    make_talker
    wrap_compiler
    start_watching game
    mkfifo gate
    echo "rm '$PWD/after'; cat '$PWD/gate'" >after
    edit game/src/counter.c 's/"one"/"draft0"/'
    exec 4>gate
    while read -r -t 0 -u 3; do await '*'; done
    for _ in 1 2 3; do await 'one step 2 kept'; done
    for n in 1 2 3 4; do edit game/src/counter.c "s/draft./draft$n/"; done
    mv game/src/counter.c game/src/counter.c~
    sed 's/draft./last/' game/src/counter.c~ >game/src/counter.c
    exec 4>&-
    await 'last step 2 kept'
    stop_watching
    said_once reloaded
    never_said draft
}

rule_a_fault_waits_for_its_mending_and_each_generation_has_a_replay() {
    make_counter game 'if (tick->number >= 3) rp_fault(world, "too late");'
    start_watching game --record run.replay
    await 'tick 3: the game has stopped; waiting for a file to change'
    edit game/src/counter.c 's/rp_fault(world, "too late")/puts("mended")/'
    await 'recording to run.2.replay'
    await mended
    stop_watching
    [[ -s run.replay ]] || fail "the first replay is missing"
    tool 0 replay game run.2.replay --json
    same "$(tail -n 1 out | jq -c '[.first_difference, .cut_short]')" '[null,false]'
}

rule_a_rebuild_keeps_the_sdk() {
    make_talker
    make_sdk first
    make_sdk second
    echo '#define WHICH "first"' >>first/include/reprise/reprise.h
    echo '#define WHICH "second"' >>second/include/reprise/reprise.h
    write game/reprise.json <<<'{"sdk": "../first"}'
    start_watching game
    edit game/reprise.json s/first/second/
    await 'reprise.json has changed*'
    edit game/src/counter.c 's/"one"/WHICH/'
    await 'first step 2 kept'
    stop_watching
}

rule_watching_changes_no_result_and_sweeps_what_a_crash_left() {
    make_counter game
    tool 0 run game --ticks 5 --json
    local hash
    hash=$(result hash)
    write game/.reprise/generations/7-abcdef.so </dev/null
    tool 0 run game --watch --ticks 5 --json
    same "$(result hash)" "$hash"
    same "$(ls game/.reprise/generations)" ''
    echo 'broken' >>game/src/counter.c
    tool 2 run game --watch
    said 'src/counter.c does not compile'
}

run_rules
