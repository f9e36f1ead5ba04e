#!/usr/bin/env bash
# Runs each example through the tool, and checks what it prints and what it leaves in the world.
set -euo pipefail
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

# The final hash of each run: example, hash, then the options. They are the same for every compiler,
# machine and thread count. If one differs, the test prints the whole table as it is now, ready to
# paste here.
pinned_hashes='
crowd de9c5e8faacee73f --ticks 11
dungeon 83d02d04e33f84e3 --seed 4
pickups 992aafd4c97ff92d --ticks 1000
roguelike a614668d0b2497f1 --seed 4 --ticks 36
roguelike_lua b5724f58cc0e9030 --seed 4 --ticks 36
runtime_components efdb5a8adc542be8
skirmish ceda73a5698ed729
vault 1b1916752d95f93d --seed 4
'

# Copies, so that building leaves nothing in the source tree.
for folder in "$REPRISE_SOURCE_DIR"/examples/*/; do
    mkdir "$(basename "$folder")"
    cp -r "$folder"* "$(basename "$folder")"
done

fail() {
    printf '%s\n' "$1" '--- standard output' "$(<out)" '--- standard error' "$(<err)"
    exit 1
}

# run STATUS EXAMPLE OPTIONS...
run() {
    local status=0
    "$REPRISE" run "${@:2}" --dump dump.json --json >out 2>err || status=$?
    ((status == $1)) || fail "run ${*:2}: the exit status is $status, not $1"
}

# has FILE PATTERN
has() {
    grep -Eq -- "$2" "$1" || fail "no line of $1 matches: $2"
}

# dumped CONDITION JQ_OPTIONS...
dumped() {
    jq -e "${@:2}" "def actor(id): first(.actors[] | select(.id == id)); $1" dump.json >/dev/null ||
        fail "this is not true of the dump: $1"
}

final() {
    tail -n 1 out | jq -r ".$1"
}

each_passes_a_check_that_ends_and_prints_as_a_run_does() {
    local -A ticks=([crowd]=2 [skirmish]=100)
    local folder example command
    for folder in "$REPRISE_SOURCE_DIR"/examples/*/; do
        example=$(basename "$folder")
        # A program is no project, and the arena's own test has it compiled already.
        [[ ! -e $folder/CMakeLists.txt && $example != arena ]] || continue
        for command in run check; do
            "$REPRISE" $command "$example" --seed 4 --ticks "${ticks[$example]:-300}" --json >out 2>err ||
                fail "$command $example fails"
            { sed '$d' out && tail -n 1 out | jq -c '[.tick, .hash]'; } >$command.seen
        done
        diff run.seen check.seen || fail "a check of $example differs from a run"
    done
}

the_roguelike_ends_as_published() {
    run 0 roguelike --seed 4 --ticks 36
    has out '^The hero stands with 6 hp\.$'
    has out '^Monsters left: 0\.$'
    dumped '(.actors | length) == 1 and actor("hero").components.fighter.hp == 6'
}

the_roguelike_runs_on_after_its_hero_falls() {
    run 0 roguelike --seed 2 --ticks 80
    has out '^The hero has fallen\.$'
    [[ $(final tick) == 80 ]] || fail 'the run was cut short'
}

the_planted_bug_fails_the_run() {
    run 0 roguelike --seed 1 --ticks 80
    run 1 roguelike --seed 1 --ticks 80 --scene scenes/bugged.json
    has err 'tick 1: .*no_stacking'
}

the_tour_gets_the_documented_answers() {
    run 0 runtime_components
    sed '/^Shield hooks/q' out | diff "$REPRISE_SOURCE_DIR/tests/examples/runtime_components.txt" - ||
        fail 'the tour printed something else'
    dumped 'actor("drone").components | .shield.strength == 50 and .battery.charge == 25'
    dumped 'actor("escort").components | .shield.strength == 30 and .battery.charge == 60'
}

# tally ROW: the row's two numbers in the account, as a JSON list.
tally() {
    awk -v row="$1" '$1 == row { print "[" $2 "," $3 "]" }' out
}

the_skirmish_is_fought_to_its_end() {
    run 0 skirmish
    has out '^(Red|Blue) holds the field after'
    has out 'the riders of the marsh join the battle$'
    has out 'General [A-Za-z]+ falls with the banner'
    has out 'the army is no more$'
    local row
    for row in slain wounds ignited stunned; do
        jq -e 'length == 2 and min > 100' <<<"$(tally $row)" >/dev/null || fail "too few $row"
    done

    # No soldier is lost or counted twice: the account agrees with the scene and with the world.
    # shellcheck disable=SC2016 # The variables are jq's.
    dumped '["red", "blue"] as $teams | $scene[0].actors as $placed
        | $mustered == [$teams[] as $team | 1 + ([$placed[] | select(.parent == $team)
            | .components.company.soldiers] | add)]
        and ($mustered | min) > 2000
        and $standing == [$teams[] as $team | [.actors[].components // {}
            | select(.health and .side.team == $team and (has("fleeing") | not))] | length]' \
        --slurpfile scene skirmish/scenes/main.json \
        --argjson mustered "$(tally mustered)" --argjson standing "$(tally standing)"
    dumped 'all(.actors[]; .type != "camp")'
    dumped '[.actors[].id] | (index("red_general") == null) == (index("red_banner") == null)
        and (index("blue_general") == null) == (index("blue_banner") == null)'
}

the_seed_changes_the_skirmish() {
    run 0 skirmish --seed 1 --ticks 150
    local first
    first=$(tally slain)
    has out '^The battle is undecided'
    run 0 skirmish --seed 2 --ticks 150
    [[ $(tally slain) != "$first" ]] || fail 'two seeds gave the same losses'
}

a_company_of_an_unknown_unit_is_refused() {
    sed 's/"unit": "rider"/"unit": "dragon"/' skirmish/scenes/main.json >skirmish/scenes/bad.json
    run 2 skirmish --scene scenes/bad.json
    has err 'no unit called "dragon"'
}

# alignment SECOND: that row's alignment in the crowd's survey.
alignment() {
    awk -v second="$1" '$1 == second && $2 == "s" { print $4 }' out
}

# The same density as the default, with a twenty-fifth of the birds.
the_crowd_flocks() {
    jq '.resources.sky |= (.birds /= 25 | .width /= 5)' crowd/scenes/main.json >crowd/scenes/few.json
    run 0 crowd --scene scenes/few.json
    has out '^4000 birds\.'
    jq -e '(.[0] | fabs) < 0.05 and .[1] > .[0] + 0.1 and .[2] > 0.7' \
        <<<"[$(alignment 0), $(alignment 1), $(alignment 10)]" >/dev/null || fail 'no flocks formed'
}

the_inventory_crosses_between_the_levels() {
    run 0 dungeon --seed 4
    has out '^On level 2, the hero$'
    local purses hoards gold
    purses=$(grep -c 'takes a purse' out) hoards=$(grep -c 'takes a hoard' out)
    gold=$((purses * 5 + hoards * 20))
    has out '^  takes the stairs with [1-9][0-9]* gold$'
    has out "^The hero escapes with $gold gold\.$"
    dumped "[.actors[] | select(.parent == \"hero\") | .components.item.gold] | add == $gold"
    dumped "[.actors[] | select(.type == \"room\")] | length
        == $(sed -n '/^On level 2/,$p' out | grep -c enters)"
    mv out first
    run 0 dungeon --seed 5
    [[ $(grep enters out) != "$(grep enters first)" ]] || fail 'two seeds gave the same rooms'
}

# The save has the second level, so the files are not needed again.
the_dungeon_goes_on_from_a_save_before_its_stairs() {
    run 0 dungeon --seed 4
    local whole
    whole=$(final hash)
    run 0 dungeon --seed 4 --ticks 3 --save early.save
    ! grep -q stairs out || fail 'the save comes after the stairs'
    mv dungeon/prefabs prefabs
    run 0 dungeon --load early.save
    mv prefabs dungeon
    [[ $(final hash) == "$whole" ]] || fail 'the run from the save ends with another hash'
}

# Its hash is not pinned, since physics differs between platforms.
a_crate_opens_the_door_and_is_pushed_through() {
    run 0 crates --ticks 900
    [[ $(grep -c 'clunk: the door is open' out) == 1 ]] || fail 'the door should clunk once'
    has out '^top +is at \(.*, 2\.5, .*\), asleep$'
    dumped 'actor("parcel").transform.position[0] > 6'
    "$REPRISE" check crates --ticks 300 >out 2>err || fail 'the check fails'

    jq 'del(.actors[] | select(.id == "plate"))' crates/scenes/main.json >crates/scenes/shut.json
    run 0 crates --ticks 900 --scene scenes/shut.json
    dumped 'actor("parcel").transform.position[0] | . > 4.2 and . < 4.5'
}

# count_edges PROJECT: sets $edges. A PNG holds differences between neighbours, and this counts the
# large ones.
count_edges() {
    "$REPRISE" play "$1" --ticks 3 --screenshot shot.png --size 160x90 >out 2>err ||
        fail "$1 cannot be played"
    ! grep -Ev '^(tick 3, |metric )' err || fail "$1 complains when it is played"
    edges=$(python3 -c 'import sys, zlib
packed = sys.stdin.buffer.read().partition(b"IDAT")[2]
print(sum(16 < byte < 240 for byte in zlib.decompressobj().decompress(packed)))' <shot.png)
}

each_shows_something_when_it_is_played() {
    [[ -e $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || return 0
    local edges blank example
    mkdir -p nothing/scenes
    echo '{}' >nothing/scenes/main.json
    count_edges nothing
    blank=$edges
    for example in crates crowd dungeon pickups roguelike roguelike_lua runtime_components skirmish vault; do
        count_edges $example
        ((edges > blank + 100)) || fail "the picture of $example has $edges edges, and a blank one $blank"
    done
}

# hash_on THREADS EXAMPLE OPTIONS...
hash_on() {
    "$REPRISE" run "${@:2}" --threads "$1" --always-split --json >out 2>err ||
        fail "run ${*:2} fails on $1 threads"
    hash=$(final hash)
}

the_hashes_are_the_pinned_ones() {
    local example options threads hash single table=$'\n'
    while read -r example _ options; do
        [[ -n $example ]] || continue
        single=
        for threads in 1 2 8; do
            # shellcheck disable=SC2086 # The options are several words.
            hash_on $threads "$example" $options
            [[ $hash == "${single:=$hash}" ]] || fail "$example has another hash on $threads threads"
        done
        table+="$example $hash${options:+ $options}"$'\n'
    done <<<"$pinned_hashes"
    if [[ $table != "$pinned_hashes" ]]; then
        echo "A hash has changed. If that is meant, the new table is:$table"
        exit 1
    fi
}

each_passes_a_check_that_ends_and_prints_as_a_run_does
the_roguelike_ends_as_published
the_roguelike_runs_on_after_its_hero_falls
the_planted_bug_fails_the_run
the_tour_gets_the_documented_answers
the_seed_changes_the_skirmish
a_company_of_an_unknown_unit_is_refused
the_inventory_crosses_between_the_levels
the_dungeon_goes_on_from_a_save_before_its_stairs
a_crate_opens_the_door_and_is_pushed_through
each_shows_something_when_it_is_played
# These only run the same code for longer, which takes minutes under a sanitizer.
if [[ -z $REPRISE_SANITIZE ]]; then
    the_skirmish_is_fought_to_its_end
    the_crowd_flocks
    the_hashes_are_the_pinned_ones
fi
