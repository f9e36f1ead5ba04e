#!/usr/bin/env bash
# reprise package. The packages are made by an installed copy, which is deleted along with the
# projects before they run.
# shellcheck source=tests/online/peers.sh
source "$REPRISE_SOURCE_DIR/tests/online/peers.sh"

[[ -e $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || exit 77
top=$PWD
shelf="$PWD/read only: a \$shelf"
c_game="$shelf/c/my game"
lua_game="$shelf/lua/Pawn"

exits 0 cmake --install "$REPRISE_BUILD_DIR" --prefix sdk
make_counter "my game" 'if (tick->number == 40 && getenv("CORRUPT")) self->state.total++;'
sed -i '1i #include <stdlib.h>' "my game/src/counter.c"
write "my game/reprise.json" <<<'{"sdk": "../sdk", "tick_rate": 50, "game_version": "7"}'
write "my game/scenes/bodies.json" <<<'{"actors": [{"components": {"physics": {}}}]}'
for file in src/secret.txt tools/secret.c tools/secret.h .git/secret build/CMakeCache.txt \
    build/secret "assets/secret.txt~" "far/a note.txt"; do write "my game/$file" <<<'text'; done
ln -s "../far/a note.txt" "my game/assets/linked.txt"
ln -s .. "my game/far/loop"
make_pawn
tool 0 run "my game" --json
c_hash=$(result hash)
tool 0 run game --ticks 60 --json
lua_hash=$(result hash)

mkdir made
exits 0 sdk/bin/reprise package "my game" --output made/c
exits 0 sdk/bin/reprise package game --output made/lua/
mv made "$shelf"
chmod -R a-w "$shelf"
trap 'chmod -R u+w "$shelf"' EXIT
rm -r sdk game "my game/reprise.json"
mv "my game" hidden
describe() { find "$1" -printf '%p %s %T@\n' | sort; }
describe "$shelf" >before

bare() { exits "$1" env PATH=/nonexistent CC=/nonexistent "${@:2}"; }
refused() {
    tool 2 package "${@:2}"
    said "$1"
    same "$(find . -name '.reprise-package-*')" ""
}

rule_a_package_reaches_the_hash_of_its_project_with_no_compiler() {
    bare 0 "$c_game" run --json
    same "$(result hash)" "$c_hash"
    ln -s "$lua_game" ./-linked
    bare 0 ./-linked run --ticks 60 --json
    same "$(result hash)" "$lua_hash"
}

rule_a_screenshot_is_taken_with_the_libraries_of_the_package() {
    bare 0 LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded "$c_game" --scene scenes/bodies.json --ticks 2 \
        --size 16x16 --screenshot shot.png
    grep -q PNG shot.png || fail "there is no picture"
    local name
    for name in libSDL2 libopenal libstb libepoxy libjansson libzip libode libccd reprise/player; do
        grep -qF "calling init: $shelf/c/data/bin/../lib/$name" loaded.* ||
            grep -qF "calling init: $shelf/c/data/lib/$name" loaded.* || fail "$name is not its own"
    done
}

rule_it_has_the_content_and_the_notices_and_no_source() {
    same "$(cd "$shelf/c/data/game" && find . ! -type d -printf '%y:%P\n' | LC_ALL=C sort | xargs -d '\n')" \
        "f:assets/linked.txt f:far/a note.txt f:reprise-game.so f:reprise-package.txt f:reprise.json f:scenes/bodies.json f:scenes/main.json"
    ! grep -rlF "$top" "$shelf/c/data/game" || fail "that names the developer's folders"
    same "$(find "$shelf" -name '*.[cha]' -o -name 'libc.so*' -o -name 'lib*GL*' -o -name 'libX11*' \
        -o -name 'libasound*' -o -name 'libstdc++*')" ""
    local data=$shelf/lua/data library
    compgen -G "$data/lib/libassimp.so.*" >/dev/null || fail "it could read no model"
    grep -q Bitstream "$data/notices/font.txt" || fail "the font has no notice"
    grep -q PUC-Rio "$data/notices/lua.txt" || fail "Lua has no notice"
    command -v dpkg-query >/dev/null || return 0
    for library in "$data"/lib/lib*; do
        [[ -s $data/notices/${library##*/}.txt ]] || fail "$library has no notice"
    done
    compgen -G "$data/notices/common-licenses/LGPL*" >/dev/null || fail "a licence is only named"
}

rule_it_plays_in_a_window_and_saves_among_the_users_data() {
    # shellcheck disable=SC2119 # It needs no options.
    start_display
    (
        REPRISE=$lua_game start_reading --size 96x72 --json
        await 'playing Pawn'
        window=$(xdotool search --sync --onlyvisible --name '^Pawn$')
        xdotool windowfocus --sync "$window" mousemove --window "$window" 10 10
        press F5 "*: saved $XDG_DATA_HOME/reprise/Pawn/quick.save"
        stop_watching
    )
}

rule_it_plays_online_with_its_project_and_keeps_a_desync_among_the_users_data() {
    cp -R "$top/hidden" "my game"
    write "my game/reprise.json" <<<'{"tick_rate": 50, "game_version": "7"}'
    host "my game" --min-players 2 --ticks 60
    REPRISE=$c_game start guest run --join "$address" --speed 5
    ends host 0
    ends guest 0
    agree host guest

    REPRISE=$c_game start host run --host --listen :0 --speed 5 --min-players 2 --ticks 60
    hears_address host
    CORRUPT=1 join guest "my game"
    ends guest 1
    ends host 1
    same "$(find "$XDG_DATA_HOME/reprise/my game" -name 'desync-40-*.save' | wc -l)" 2
}

rule_the_launcher_speaks_of_itself() {
    bare 0 "$lua_game" --help
    grep -q '^Usage: ./Pawn \[OPTIONS\]' out || fail "no usage"
    grep -q '^  --join ' out || fail "no --join"
    ! grep -E 'PROJECT|--inspect' out || fail "that is not for players"
    bare 2 "$lua_game" --joinn here
    said 'did you mean "--join"?'
    said 'Try "./Pawn --help".'
    bare 2 "$lua_game" run --watch --ticks 1
    said 'unknown option "--watch"'
}

rule_a_copy_that_is_not_whole_says_so() {
    cp "$c_game" alone
    bare 2 ./alone
    said './data/bin/reprise is missing'
    cp -R "$shelf/c" copy
    chmod -R u+w copy
    rm copy/data/game/reprise-game.so
    bare 2 "copy/my game" run
    said 'reprise-game.so is missing'
}

rule_only_an_earlier_package_is_replaced() {
    write game/scenes/main.json <<<'{}'
    write game/reprise.json <<<'{"name": "../data"}'
    write game/old.txt <<<'text'
    (cd game && "$REPRISE" package . 2>../err) || fail "it was not made"
    said 'To play it: _._data-linux/_._data'
    rm game/old.txt
    write game/reprise.json <<<'{"name": "data"}'
    tool 0 package game --output game/_._data-linux
    said 'it has reprise.json, scenes.'
    mv game/_._data-linux made
    same "$(find made -name old.txt)" ""
    bare 0 made/data.sh run

    write made/data/game/.mine <<<'text'
    mkdir empty
    write mine/data/game/reprise-package.txt <<<'text'
    ln -s nowhere broken
    local folder
    refused '"made" is not replaced, since "data/game/.mine" has been added' game --output made
    for folder in empty mine broken game game/reprise.json .; do
        refused "\"$folder\" exists, and \"reprise package\" did not make it" game --output $folder
    done
    refused 'cannot make "no/such": No such file' game --output no/such
    refused "is in the project's scenes/" game --output game/scenes/made
    refused 'is packaged already' made/data/game
    refused '"empty" is not a project' empty
    [[ -f made/data/game/.mine && -L broken && -d empty ]] || fail "something is gone"
}

rule_links_are_followed_but_not_upwards_and_those_that_lead_out_are_named() {
    write game/scenes/main.json <<<'{}'
    local file
    for file in private.txt game2/private.txt shared/art/a.txt game/b.txt "game/old~/c.txt"; do
        write "$file" <<<'text'
    done
    ln -s ../.. game/scenes/up
    ln -s .. shared/art/up
    ln -s ../shared/art game/art
    ln -s b.txt game/near.txt
    ln -s ../game2/private.txt game/far.txt
    tool 0 package game --output made
    same "$(cd made/data/game && find . -type f ! -name 'reprise*' -printf '%P\n' | LC_ALL=C sort | xargs)" \
        "art/a.txt b.txt far.txt near.txt scenes/main.json"
    same "$(grep 'is a link out of the project' err | cut -d ' ' -f 1 | xargs)" "art far.txt"
    said "has a copy of $(pwd -P)/shared/art"
}

rule_a_failure_leaves_the_earlier_package_and_nothing_else() {
    cp -Rp "$shelf/lua" made
    chmod -R u+w made
    describe made >earlier
    write game/src/main.json <<<'{}'
    write game/reprise.json <<<'{"main_scene": "src/main.json"}'
    refused 'the packaged game does not start' game --output made
    said 'src/main.json: no such scene'
    ln -s nowhere game/link
    refused '/game/link": No such file' game --output made
    (ulimit -f 500 && refused 'cannot write "new/data/bin/reprise": File too large' game --output new)
    write game/scripts/game.lua <<<'broken ('
    refused 'scripts/game.lua:' game --output new
    describe made | diff earlier - || fail "it has changed"
    [[ ! -e new ]] || fail "a part was left"
}

rule_an_interrupt_leaves_nothing() {
    write game/scenes/main.json <<<'{}'
    # shellcheck disable=SC2016 # It is for the script.
    printf '#!/bin/sh\nkill -TERM $PPID\n' | write bin/dpkg-query
    chmod +x bin/dpkg-query
    PATH=$PWD/bin:$PATH tool 143 package game
    same "$(find . -mindepth 1 -maxdepth 1 -type d | sort | xargs)" './bin ./game'
}

run_rules
describe "$shelf" | diff before - || fail "a package wrote to its own folder"
