#!/usr/bin/env bash
# `reprise diff` on saves and replays.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

first() { result "$1"'[0] | "\(.tick) \(.actor) \(.component) \(.field) \(.values | join(" "))"'; }

rule_saves_differ_by_field_and_the_rest_are_counted() {
    make_counter game 'puts("chatter");'
    local step
    for step in 2 3; do
        jq -n "{actors: [range(8) | {id: \"a\\(.)\", components: {counter: {step: $step}}}]}" \
            >game/scenes/main.json
        tool 0 run game --ticks 5 --save $step.save --record $step.replay
    done
    tool 0 diff game 2.save 2.save --json
    same "$(result 'same | tostring')" true
    tool 1 diff game 2.save 3.save --json
    printed 'tick 5: actor "a0": counter.state.total: 10 != 15'
    printed 'and 6 more'
    same "$(first differences) $(result count)" '5 a0 counter step 2 3 16'
    tool 0 diff game 2.replay 2.save
    ! grep -q chatter out || fail 'the game printed'
    tool 1 diff game 3.save 2.replay --json
    same "$(first differences)" '5 a0 counter step 3 2'
}

rule_what_the_game_cannot_read_is_not_passed_off_as_the_same() {
    make_counter game
    sed -i 's/RP_FIELD(int32_t, step),/& RP_FIELD(int32_t, luck),/' game/src/counter.c
    local luck
    for luck in 1 2; do
        jq -n "{actors: [{id: \"one\", components: {counter: {luck: $luck}}}]}" >game/scenes/main.json
        tool 0 run game --ticks 5 --save $luck.save
    done
    tool 0 diff game 1.save 1.save --json
    printed 'no difference, up to tick 5'
    same "$(result 'losses | length')" 0
    make_counter game
    tool 0 diff game 1.save 2.save --json
    printed 'no difference in what this game can read, up to tick 5'
    same "$(result 'losses | map(select(contains("luck"))) | length')" 2
}

rule_replays_part_where_their_input_does() {
    write_c game/src/game.c <<'END'
#include <stdlib.h>
RP_INPUT(Pad, RP_FIELD(int32_t, push));
RP_DEFINE_INPUT(Pad, .name = "pad");
static void bot(rp_world *world, uint32_t player) {
    rp_give_input(world, player, Pad, (Pad){getenv("PUSH") && rp_world_tick(world)->number >= 6});
}
RP_DEFINE_GAME(.bot = bot);
END
    make_counter game 'self->state.total += 1;'
    tool 0 run game --ticks 20 --record a
    PUSH=1 tool 0 run game --ticks 20 --record b
    tool 0 diff game a a
    tool 1 diff game a b --json
    same "$(result tick) $(first input_differences)" '7 7 null pad push 0 1'
    tool 0 run game --ticks 12 --record short
    tool 1 diff game a short --json
    same "$(result tick)" 13
    said 'agree in the ticks that both have'
}

rule_a_replay_that_does_not_reproduce_is_read_from_its_keyframes() {
    make_counter game
    tool 0 run game --ticks 20 --record a
    make_counter game 'self->state.total += tick->number == 9;'
    tool 0 run game --ticks 20 --record b
    tool 1 diff game a b --json
    same "$(result tick) $(result 'input_differences | length')" '9 0'
    said 'a does not reproduce here'
    same "$(first differences)" '20 one counter state.total 40 41'
}

rule_bad_files_are_refused() {
    make_counter game
    tool 0 run game --ticks 1 --save a
    echo text >b
    tool 2 diff game a b
    tool 2 diff game missing a
    said missing
}

run_rules
