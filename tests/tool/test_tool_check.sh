#!/usr/bin/env bash
# `reprise check` on one broken game for each kind of finding, and on a sound one.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# make_game NAME: a project of that file of tests/checks/games, with two actors.
make_game() {
    write "game/src/game.c" <"$REPRISE_SOURCE_DIR/tests/checks/games/$1.c"
    write game/scenes/main.json <<<'{"actors": [{"id": "one", "components": {"probe": {}}},
        {"id": "two", "components": {"probe": {}}}]}'
}

# finds NAME FINDING: the game's only finding is "kind tick actor component field".
finds() {
    make_game "$1"
    tool 1 check game --ticks 20 --json
    same "$(result 'findings | map("\(.kind) \(.tick) \(.actor) \(.component) \(.field)") | join("; ")')" "$2"
    said "$(result 'findings[0].advice')"
}

rule_a_static_variable_is_found() {
    finds static_variable 'static_variable 3 one probe state.total'
    said 'tick 3: a static variable, or other state outside the world: actor "one": probe.state.total is'
}

rule_a_rare_static_variable_is_not_blamed_on_another_check() {
    local period
    for period in 2 5 7 12; do
        make_counter game "static int calls; self->state.total += ++calls % $period == 0;"
        tool 1 check game --ticks 20 --json
        same "$(result 'findings | map(.kind) | join(" ")')" static_variable
    done
}

rule_a_write_through_a_stale_pointer_is_found() {
    finds stale_pointer 'stray_write 3 two probe hp'
    said 'probe.hp is 4, not 9'
}

rule_a_write_through_a_read_only_pointer_is_found() {
    finds read_only_pointer 'stray_write 2 one probe charges[1]'
    same "$(result 'findings[0].count')" 2
}

rule_a_clobbering_resume_is_found() {
    finds clobbering_resume 'clobbering_resume 1 one probe state.age'
}

rule_a_clobbering_suspend_is_found() {
    make_game clobbering_suspend
    tool 1 check game --json
    same "$(result 'findings | map("\(.kind) \(.component) \(.field)") | join("; ")')" \
        'clobbering_suspend probe state.age'
}

rule_state_in_native_data_is_found() {
    finds native_state 'clobbering_resume 1 one probe state.total'
    said 'native data was rebuilt'
}

rule_state_in_native_data_that_starts_at_zero_is_found() {
    finds native_timer 'clobbering_resume 10 one probe state.total'
    local hash
    hash=$(result hash)
    tool 0 run game --ticks 10 --json
    same "$(result hash)" "$hash"
}

rule_a_static_variable_that_is_read_in_a_later_tick_is_found() {
    finds static_between_ticks 'static_variable 15 one probe state.total'
    said 'a save of tick 14'
}

rule_a_static_variable_is_found_late_in_a_run() {
    make_counter game 'static int wind;
        if (tick->number % 10 == 0 && tick->number > 50) wind = (int)tick->number;
        if (tick->number % 10 == 5) self->state.total += wind;'
    tool 1 check game --ticks 200 --json
    same "$(result 'findings | map("\(.kind) \(.tick % 10) \(.field)") | join("; ")')" \
        'static_variable 5 state.total'
}

rule_a_static_variable_from_the_setup_is_found() {
    finds static_from_setup 'static_variable 1 one probe state.total'
    said 'probe.state.total is 0, not 5'
}

rule_a_crash_after_a_load_is_found() {
    finds table_from_setup 'save 3 null null (process)'
    said 'tick 3: the game crashed in a new process that had loaded its save'
}

rule_a_pointer_kept_from_an_update_is_found() {
    finds kept_instance 'stray_write 2 two probe hp'
}

rule_a_kept_pointer_to_a_resource_is_named_with_its_field() {
    finds kept_resource 'stray_write 1 null score points'
}

rule_dependence_on_an_unhashed_field_names_both_fields() {
    finds unhashed_dependence 'unhashed_dependence 1 one probe state.heat'
    same "$(result 'findings[0].cause')" probe.glow
}

rule_dependence_on_the_thread_count_is_found() {
    finds thread_dependence 'thread_dependence 1 one probe state.ticket'
}

rule_an_escaped_provisional_handle_is_found() {
    finds provisional_handle 'provisional_handle 2 one probe state.child'
}

rule_a_nan_is_found() {
    finds nan 'nan 4 one probe state.heading.y'
}

rule_unportable_calls_are_named_and_exact_ones_are_not() {
    make_game unportable_call
    tool 1 check game --ticks 3 --json
    [[ $(result 'findings | map(.function) | join(" ")') =~ ^(pow rand sincosf|cosf pow rand sinf)\ time$ ]] ||
        fail 'other functions are named'
    said rp_sin
    said rp_pow
    same "$(result tick)" 3
}

rule_a_sound_game_ends_and_prints_as_in_a_run() {
    make_game sound
    tool 0 run game --ticks 40 --json
    local hash
    hash=$(result hash)
    grep glow out >expected
    tool 0 check game --ticks 40 --json
    same "$(result hash) $(result 'findings | length')" "$hash 0"
    grep glow out | diff expected - || fail 'the game printed something else'
    said_once 'said one 17'
    said_once 'logged one 17.'
}

rule_a_fault_fails_the_check() {
    make_counter game 'if (tick->number == 2) rp_fault(world, "out of cheese");'
    tool 1 check game
    said_once 'out of cheese'
    tool 2 check game --scene scenes/none.json
}

run_rules
