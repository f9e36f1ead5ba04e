#!/usr/bin/env bash
# Plays examples/arena through the tool. All rules share one copy, so that it compiles once.
# shellcheck source=tests/online/peers.sh
source "$REPRISE_SOURCE_DIR/tests/online/peers.sh"

source=$REPRISE_SOURCE_DIR/examples/arena arena=$PWD/arena
mkdir "$arena"
cp -r "$source"/* "$arena"

# change_level SCENE FILTER: changes the level's resource with jq, until the rule ends.
change_level() {
    trap 'cp "$source"/scenes/* "$arena/scenes"' EXIT
    jq ".resources.level |= ($2)" "$source/scenes/$1.json" >"$arena/scenes/$1.json"
}

# only_wave SCENE ENEMY...: leaves the level one wave, with one of each.
only_wave() {
    change_level "$1" ".waves = [{squads: (\"${*:2}\" / \" \" | map({enemy: ., count: 1}))}]"
}

# drive: sends the requests on standard input, which are a jq list.
drive() {
    jq -nc 'def step(n): {request: "step", ticks: n};
        def give(player; value): {request: "input", player: player, value: value};
        def issue(name; arguments): {request: "command", command: name, arguments: arguments};
        def read(name): {request: "get", resource: name};
        def find(name): {request: "query", with: [name], read: ["transform"]};'"$(cat) | .[]" >asked
    tool 0 drive "$arena" <asked
    answers 'all(.ok)'
}

# answers CONDITION: on the list of all answers. `found` has the actors of each query.
answers() {
    jq -se "def found: map(.actors // empty); def read: map(.value // empty);
        def reasons: [.[].results[]? | .reason]; $1" out >/dev/null || fail "this is untrue: $1"
}

rule_the_bot_reaches_the_second_level_and_a_save_goes_on_alike() {
    tool 0 run "$arena" --seed 1 --ticks 7000 --json --dump dump.json
    local whole changed
    whole=$(result hash) changed=$(result metrics.second_level)
    jq -e '[.actors[].components.render.tiles // empty] - [""] | unique
        == ["assets/levels/reactor.json"]' dump.json >/dev/null || fail 'the second level has not taken the place of the first'
    tool 0 run "$arena" --seed 1 --ticks $((changed - 400)) --save before.save
    tool 0 run "$arena" --load before.save --ticks $((7400 - changed)) --json
    same "$(result hash)" "$whole"
}

rule_a_checked_run_finds_nothing_with_every_enemy_two_players_and_a_change_of_level() {
    only_wave dock crawler
    only_wave reactor warden hive rammer gunner
    tool 0 check "$arena" --scene scenes/two_players.json --ticks 1000 --json
    grep -q 'wave 1 of level 2' out || fail 'the second level was not reached'
    local checked
    checked="$(sed '$d' out) $(result hash)"
    tool 0 run "$arena" --scene scenes/two_players.json --ticks 1000 --json
    same "$(sed '$d' out) $(result hash)" "$checked"
}

rule_a_hero_comes_and_goes_with_its_player() {
    drive <<<'[step(2), issue("player_joined"; {}) + {player: 1}, step(2), find("hero"),
        issue("player_left"; {}), step(2), find("hero")]'
    answers 'found | map(length) == [2, 1]'
}

rule_two_bots_play_over_the_network() {
    speed=15
    host "$arena" --min-players 2 --ticks 900
    join guest "$arena" --record guest.replay
    ends host 0
    ends guest 0
    agree host guest
    differ "$(outcome guest metrics.score)" 0
    reaches host guest.replay "$arena"
}

rule_random_input_and_commands_cause_no_fault() {
    tool 0 sweep "$arena" --bot random --seeds 1..2 --ticks 1500
}

rule_a_hero_in_a_wall_breaks_the_invariant() {
    change_level dock '.start = [2.5, 1.5]'
    tool 1 run "$arena" --ticks 5
    said 'invariant "nobody_is_in_a_wall" is broken'
}

rule_a_wall_stops_a_dashing_hero() {
    drive <<<'[(range(150) | give(0; {move: {y: 127}, dash: true}), step(1)), find("hero")]'
    answers 'found[0][0].transform.position[2] | . > 8.3 and . < 8.4'
}

rule_a_stick_at_half_tilt_moves_the_hero_at_about_half_speed() {
    # shellcheck disable=SC2016 # The variable is jq's.
    drive <<<'[step(5), ((127, 64) as $x | (range(2) | (range(20) | give(0; {move: {x: $x}}), step(1)),
        find("hero")))]'
    answers 'found | map(.[0].transform.position[0]) | (.[3] - .[2]) / (.[1] - .[0]) | . > 0.4 and . < 0.7'
}

rule_the_second_player_joins_by_firing() {
    drive <<<'[step(5), find("hero"), give(1; {fire: true}), step(5), find("hero")]'
    answers 'found | map(length) == [1, 2]'
}

rule_a_pause_holds_the_game_still_until_it_is_lifted() {
    drive <<<'[step(300), issue("pause"; {}), step(1), find("enemy"), step(200),
        find("enemy"), issue("pause"; {paused: false}), step(5), find("enemy")]'
    answers 'found | .[0] != [] and .[0] == .[1] and .[1] != .[2]'
}

rule_a_restart_is_refused_in_the_middle_of_play() {
    drive <<<'[step(300), issue("restart"; {}), step(1), issue("pause"; {}),
        issue("restart"; {}), step(5), read("match"), find("enemy")]'
    answers 'reasons == ["still_playing", null, null]'
    answers 'read[0].wave == 0 and read[0].played_ticks <= 5 and found == [[]]'
}

rule_enemies_find_a_hero_behind_a_wall_and_the_lost_game_restarts() {
    change_level dock '.start = [19, 6.5]'
    drive <<<'[step(5000), read("match"), issue("restart"; {}), step(5), read("match"),
        find("hero")]'
    answers '.[0].finished and (read | map([.outcome, .spare_lives])) == [["lost", 0], ["undecided", 2]]'
    answers 'found[0] | length == 1'
}

rule_clearing_the_last_level_wins() {
    only_wave dock crawler
    only_wave reactor gunner
    tool 0 run "$arena" --ticks 3000
    printed 'Victory in wave 1 of level 2, with 40 points.'
}

rule_a_screenshot_shows_each_players_health_in_their_colour() {
    [[ -f $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || return 0
    tool 0 play "$arena" --scene scenes/two_players.json --ticks 30 --size 160x90 --screenshot hud.png
    never_said assets/
    same "$(/usr/bin/python3 "$REPRISE_SOURCE_DIR/tests/play/pixel.py" hud.png 5 7)" '64 217 255'
    same "$(/usr/bin/python3 "$REPRISE_SOURCE_DIR/tests/play/pixel.py" hud.png 131 7)" '140 255 89'
}

play_with_keys_and_the_mouse() {
    # Each step of the test waits for what this prints.
    write "$arena/scripts/witness.lua" <<'END'
Subsystem { name = "witness", always = true, update = function()
    if Tick.paused then return print("paused") end
    for actor in Actors.each("hero") do
        print(("hero at %.1f with %d bolts"):format(actor.position.x, Swarms.count("bolt")))
    end
end }
Game { frame = function(frame)
    if frame.pressed("down") then print("down") end
end }
END
    start_playing "$arena" --bot none --record run.replay
    await 'hero at * with 0 bolts'
    local x
    read -r _ _ x _ <<<"$line"
    xdotool keydown d
    until awk -v start="$x" '{ exit $3 < start + 1 }' <<<"$line"; do await 'hero at *'; done
    xdotool keyup d mousedown 1
    await 'hero at * with [1-9]* bolts'
    xdotool mouseup 1

    press Escape paused
    press Down down
    xdotool key Down
    press Return '*/arena.save: *'
    await_color 1 58 ff4066
    xdotool key Up
    press Return '*: saved */reprise/Arena/arena.save'
    xdotool key Down
    press Return 'recording to run.2.replay'
    press Escape 'hero at *'
    press Escape paused
    xdotool key Up key Return
    finish_playing 0
    replays_alike "$arena" run.2.replay
    tool 0 replay "$arena" run.replay
}

rule_the_arena_is_played_paused_saved_loaded_and_left() {
    [[ -f $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || return 0
    # shellcheck disable=SC2119
    start_display
    (play_with_keys_and_the_mouse)
    rm "$arena/scripts/witness.lua"
}

rule_every_asset_that_is_named_exists() {
    local path count=0
    while read -r path; do
        [[ -f $source/${path#\"} ]] || fail "$path is missing"
        count=$((count + 1))
    done < <(grep -rhoE '"assets/[a-z_/]+\.[a-z]+' "$source"/{src,scenes,prefabs,assets/particles})
    ((count > 0))
}

run_rules
