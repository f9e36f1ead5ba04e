#!/usr/bin/env bash
# Sessions between processes, over UDP on loopback, played by bots.
# shellcheck source=tests/online/peers.sh
source "$REPRISE_SOURCE_DIR/tests/online/peers.sh"

rule_a_session_ends_as_an_offline_run_does_and_each_recording_replays() {
    make_tally game
    set_tally finish_at 150
    tool 0 run game --json
    local offline name
    offline=$(result hash)
    host game --spectate --min-players 3 --input-delay 0 --record host.replay
    join watcher game --spectate --record watcher.replay
    hears watcher '^joined after tick 0, as a spectator'
    for name in one two three; do join $name game --input-delay 0 --record $name.replay; done
    for name in host watcher one two three; do
        ends $name 0
        same "$(outcome $name hash)" "$offline"
        same "$(grep -c 'mark 100' $name.log)" 1
        reaches $name $name.replay
    done
}

rule_a_late_guest_plays_and_leaves_and_a_full_session_refuses_another() {
    make_tally game
    host game --max-players 2 --record host.replay
    hears host 'mark 50'
    join guest game --record guest.replay --save guest.save
    hears guest '^joined after tick [1-9][0-9]+, as player 1'
    hears host 'second has pushed'
    tool 2 run game --join "$address" --ticks 1
    said 'no room for another player'
    never_said hash
    stop guest
    hears host '^player 1 has left after tick [0-9]+: it quit'
    goes_on host
    stop host
    same "$(grep -oE '(hello|goodbye) [0-9]' host.log | xargs)" 'hello 0 hello 1 goodbye 1'
    reaches host host.replay
    reaches guest host.replay
    reaches guest guest.replay
    tool 0 run game --load guest.save --ticks 0 --json
    same "$(result hash)" "$(outcome guest hash)"
}

rule_a_guest_leaves_after_exactly_its_last_tick_and_hears_when_the_host_does() {
    make_tally game
    host game --min-players 3 --record host.replay
    join brief game --ticks 70 --record brief.replay
    join guest game
    ends brief 0
    same "$(outcome brief tick)" 70
    tool 0 replay game brief.replay --json
    same "$(result hash)" "$(outcome brief hash)"
    goes_on guest
    stop host
    ends guest 0
    hears guest '^the host has left'
    reaches brief host.replay
}

rule_killed_and_stopped_guests_are_dropped_and_the_game_goes_on() {
    make_tally game
    host game --min-players 3 --timeout 2
    join killed game
    join stopped game
    hears host 'mark 50'
    signal KILL killed
    signal STOP stopped
    ends killed 137
    hears host '^player [12] has left after tick [0-9]+: it (timed out|stalled)' 2
    goes_on host
    signal CONT stopped
    ends stopped 2
    stop host
}

rule_a_stalled_guest_holds_the_game_and_what_was_predicted_breaks_no_invariant() {
    make_tally game
    set_tally finish_at 1000000
    host game --min-players 2 --timeout 90 --input-delay 0 --record host.replay
    join guest game --timeout 90 --input-delay 0
    hears host 'mark 50'
    signal STOP guest
    hears host '^waiting for player 1'
    signal CONT guest
    hears host '^the game goes on'
    goes_on guest
    never_heard host 'has left'
    stop guest
    stop host
    reaches guest host.replay
}

rule_a_guest_gives_up_on_a_killed_host_and_on_an_address_where_nobody_listens() {
    make_tally game
    host game --min-players 2
    join guest game --timeout 2
    hears guest 'mark 50'
    tool 2 run game --host --listen "$address"
    said "cannot listen on $address"
    # While it is stopped it keeps its port, so no other program can be there.
    signal STOP host
    tool 2 run game --join "$address" --timeout 1
    said "cannot join $address: the host does not answer"
    signal KILL host
    ends host 137
    ends guest 2
    hears guest '^the host has timed out'
}

# refused FILE SED-SCRIPT MESSAGE
refused() {
    rm -rf other
    make_tally other
    edit "other/$1" "$2"
    tool 2 run other --join "$address" --ticks 1
    said "$3"
}

rule_only_what_the_simulation_reads_must_be_the_same() {
    make_tally game
    host game
    refused scripts/game.lua 's/push = 1/push = 2/' 'the content differs'
    refused scenes/main.json 's/"board"/&, "name": "Board"/' 'the content differs'
    refused assets/words.txt s/two/three/ 'the content differs'
    refused reprise.json s/1.0/1.1/ 'version is "1.0" on the host and "1.1" on the guest'
    hears host '^a guest could not join' 4
    make_tally 'some where'
    sed -i 's/$/\r/' some\ where/{scripts/game.lua,scenes/main.json,assets/words.txt}
    touch some\ where/{assets/art.png,scripts/game.lua~}
    join guest 'some where'
    hears host 'second has pushed'
    stop guest
    stop host
}

rule_a_broken_invariant_and_a_fault_end_the_session_at_their_tick() {
    local field
    for field in limit:39:invariant fault_at:40:fault; do
        rm -rf game
        make_tally game
        IFS=: read -r field value kind <<<"$field"
        set_tally "$field" "$value"
        host game --min-players 2
        join guest game
        ends host 1
        ends guest 1
        agree host guest
        same "$(outcome guest failure.kind) $(outcome guest tick)" "$kind 40"
    done
}

rule_a_desync_leaves_each_peer_the_saves_that_explain_it() {
    make_counter "a game" 'if (tick->number == 40 && getenv("CORRUPT")) self->state.total++;'
    sed -i '1i #include <stdlib.h>' "a game/src/counter.c"
    host "a game" --min-players 2 --ticks 100
    cp -R "a game" other
    CORRUPT=1 join guest other
    ends guest 1
    ends host 1
    same "$(outcome host tick)" 100
    local name
    for name in host guest; do
        hears $name '^desync between the host and player 1: tick 40: .*"one".*total'
        hears $name '^to compare the two worlds: reprise diff'
        eval "tool 1 ${line#*: reprise }"
        grep -q 'tick 40: .*"one".*total' out || fail 'the diff does not name the field'
    done
}

rule_what_cannot_go_with_a_session_is_refused() {
    make_tally game
    local words message
    while IFS=: read -r words message; do
        # shellcheck disable=SC2086 # They are several.
        tool 2 $words game
        said "$message"
    done <<'END'
run --host --join=a:--host cannot go with --join
run --listen=0.0.0.0:--listen goes only with --host
run --spectate:--spectate goes only with --host or --join
run --speed=2:--speed goes only with --host or --join
run --host --watch:--watch cannot go with --host
run --host --ticks=0:--ticks must be at least 1
run --host --max-players=2 --min-players=3:--min-players cannot be more than --max-players
run --join=a --seed=1:--seed cannot go with --join
play --join=a --load=b:--load cannot go with --join
play --host --replay=b:--replay cannot go with --host
play --host --inspect:--inspect cannot go with --host
play --host --players=2:--players cannot go with --host
END
    edit game/reprise.json "s/1.0/$(printf %065d 1)/"
    tool 2 run game
    said 'reprise.json:1:35: "game_version" can have at most 64 bytes'
}

run_rules
