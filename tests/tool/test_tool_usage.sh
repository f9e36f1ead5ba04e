#!/usr/bin/env bash
# The command line: help, and every kind of wrong usage.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_help_lists_commands_and_options() {
    tool 0 --help
    grep -q '^  build ' out || fail "no build"
    grep -q '^  run ' out || fail "no run"
    tool 0 run --help
    for option in --scene --seed --ticks --dump --json --strict --on-fault; do
        grep -q "^  $option " out || fail "no $option"
        grep -qF -- "\`$option" "$REPRISE_SOURCE_DIR/docs/tool.md" || fail "the manual lacks $option"
    done
    tool 0 build -h
    printed "Usage: reprise build PROJECT [OPTIONS]"
    tool 0 help run
    printed "Usage: reprise run PROJECT [OPTIONS]"
    tool 0 --version
    grep -qE '^reprise [0-9]+\.[0-9]+\.[0-9]+ ' out || fail "no version"
}

refused() {
    tool 2 "${@:2}"
    said "$1"
    [[ ! -s out ]] || fail "a refusal printed to standard output"
}

rule_wrong_usage_is_explained() {
    refused "Usage: reprise COMMAND"
    refused 'unknown command "rnu"; did you mean "run"?' rnu
    refused 'unknown option "--tick"; did you mean "--ticks"?' run game --tick=3
    refused 'unknown option "--seed"' build game --seed 3
    refused "PROJECT is missing" run --json
    refused 'unexpected argument "more"' run game more
    refused "--seed needs a value" run game --seed
    refused "--dump needs a value" run game --dump --json
    refused "--scene needs a value" run game --scene=
    refused "--json takes no value" run game --json=yes
    refused "--seed is given twice" run game --seed 1 --seed 2
    refused 'did you mean "disable"?' run game --on-fault disabled
    for number in -1 1.5 1e3 0x10 ten ' 1' 18446744073709551616; do
        refused "--ticks takes a whole number from 0 to 18446744073709551615, not \"$number\"" \
            run game --ticks "$number"
    done
}

rule_what_is_not_a_project_is_refused() {
    refused 'cannot open the project "nowhere"' run nowhere
    touch file
    refused '"file" is a file' run file
    mkdir empty
    refused '"empty" is not a project' build empty
    same "$(ls -A empty)" ""
}

rule_two_dashes_end_the_options() {
    write ./--odd/scenes/main.json <<<'{}'
    tool 0 run --ticks=3 --json -- --odd
    same "$(result tick)" 3
}

rule_output_that_cannot_be_written_is_a_failure() {
    write game/scenes/main.json <<<'{}'
    local status=0
    "$REPRISE" run game --json >/dev/full 2>err || status=$?
    same "$status" 2
    said "cannot write to standard output"
}

run_rules
