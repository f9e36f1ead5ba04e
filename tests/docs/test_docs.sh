#!/usr/bin/env bash
# Builds and runs every example in the manual, and checks the output that the page shows.
# The arguments are pages, relative to the source tree; by default the README and all of docs/.
#
# Each ```c block is whole. One with a `main` is a program; any other is a game's src/game.c, run
# by the tool for 60 ticks. A ```lua block begins an example too, unless it follows a ```c block
# that has had no ```output or ```console yet. The blocks up to the next example belong to it:
#   ```lua [PATH]    a script, by default scripts/game.lua
#   ```json [PATH]   a file of the project, by default scenes/main.json
#   ```output        what the run prints on standard output
#   ```console       `$ command` lines, each with what it prints; they replace a game's run
# Expected lines must appear whole and in order, and `...` in one matches any text.
#
# A page named tutorial.md is one example. Its blocks take effect in order, in one folder:
#   ```c PATH, ```json PATH   write that file
#   ```diff PATH              changes it, in the one place that has the old lines
#   ```console                as above, and a command that shows no output must succeed
#   ```sh                     commands that open a window, run for two ticks with none
set -euo pipefail
shopt -s nullglob

: "${REPRISE:?}" "${REPRISE_SOURCE_DIR:?}" "${REPRISE_BUILD_DIR:?}"
PATH="$(dirname "$REPRISE"):$PATH"
warnings=(-Wall -Wextra -Wpedantic -Wshadow -Werror -Wno-unused-parameter)
compile=("${REPRISE_C_COMPILER:-cc}" -std=c11 -ffp-contract=off "${warnings[@]}"
    -I "$REPRISE_SOURCE_DIR/include")
libraries=(-L "$REPRISE_BUILD_DIR/lib" -lreprise_inspector -lreprise_net -lreprise_physics
    -lreprise_engine -lreprise_script -lreprise_lab -lreprise_content -lreprise_core
    -ljansson -lzstd -lzip -lm -pthread)
if [[ -n ${REPRISE_SANITIZE:-} ]]; then
    compile+=("-fsanitize=$REPRISE_SANITIZE" -fno-sanitize-recover=all)
fi

# extract PAGE FOLDER: makes a project for each example, named for the line where it starts.
extract() {
    local page=$1 folder=$2 project='' file='' line number=0 info commands=0 c_is_open=false
    while IFS= read -r line; do
        number=$((number + 1))
        if [[ -n $file && $line == '```' ]]; then
            file=''
        elif [[ $file == *.console* && $line == '$ '* ]]; then
            commands=$((commands + 1))
            file=$(printf '%s/%03d.console' "$project" "$commands")
            printf '%s\n' "${line#'$ '}" >"$file.sh"
            : >"$file"
        elif [[ -n $file ]]; then
            printf '%s\n' "$line" >>"$file"
        elif [[ $line == '```'* ]]; then
            info=${line#'```'}
            if [[ $info == c || ($c_is_open == false && $info =~ ^lua($|\ )) ||
                (-z $project && $info =~ ^(json|json\ .*|console|output)$) ]]; then
                project=$folder/$number
                mkdir -p "$project/src" "$project/scenes"
                echo '{}' >"$project/scenes/main.json"
            fi
            case $info in
            c) file=$project/src/game.c c_is_open=true ;;
            lua) file=$project/scripts/game.lua ;;
            json) file=$project/scenes/main.json ;;
            'json '* | 'lua '*) file=$project/${info#* } ;;
            output) file=$project/output c_is_open=false ;;
            console) file=$project/.console c_is_open=false ;;
            *) file=/dev/null ;;
            esac
            mkdir -p "$(dirname "$file")"
            : >"$file"
        elif [[ $line =~ ^[[:space:]]+'```'(c|lua|lua\ .*)$ ]]; then
            echo "$page:$number: an indented example would not be tested"
            return 1
        fi
    done <"$page"
}

# shows EXPECTED ACTUAL
shows() {
    local want pattern got actual
    actual=$(<"$2")
    while IFS= read -r want; do
        [[ -n $want ]] || continue
        # shellcheck disable=SC2001 # A parameter expansion cannot quote a class of characters.
        pattern=$(sed -e 's/[][\\*?()|+@!]/\\&/g' -e 's/\.\.\./*/g' <<<"$want")
        while IFS= read -r got <&3; do
            # shellcheck disable=SC2053 # It is meant as a pattern.
            [[ $got == $pattern ]] && continue 2
        done
        printf 'The page shows\n%s\nbut the output is\n%s\n' "$want" "$actual"
        return 1
    done <"$1" 3<"$2"
}

# Checks the project in the current folder.
check() {
    local sessions=(./*.console) session
    ln -s . my_game
    if grep -qs 'int main(' src/game.c; then
        "${compile[@]}" src/game.c "${libraries[@]}" -o program && ./program >printed || return 1
    else
        [[ ! -f src/game.c ]] || "${compile[@]}" -fsyntax-only src/game.c || return 1
        if ((${#sessions[@]} == 0)) || [[ -f output ]]; then
            reprise run . --ticks 60 >printed || return 1
        fi
    fi
    if [[ -f output ]]; then
        shows output printed || return 1
    fi
    for session in "${sessions[@]}"; do
        bash "$session.sh" >printed 2>&1 </dev/null || true
        shows "$session" printed || return 1
    done
}

# change FILE DIFF
change() {
    local text old new
    text=$'\n'$(<"$1")$'\n'
    old=$'\n'$(sed -e '/^+/d' -e 's/^.//' "$2")$'\n'
    new=$'\n'$(sed -e '/^-/d' -e 's/^.//' "$2")$'\n'
    if [[ $text != *"$old"* || ${text#*"$old"} == *"$old"* ]]; then
        echo "$1 does not have these lines just once:$old"
        return 1
    fi
    text=${text/"$old"/"$new"}
    printf %s "${text#$'\n'}" >"$1"
}

# try COMMAND EXPECTED
try() (
    if [[ $1 == 'reprise play '* ]]; then
        [[ -f $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || return 0
        unset DISPLAY WAYLAND_DISPLAY XMODIFIERS
        export SDL_VIDEODRIVER=offscreen LIBGL_ALWAYS_SOFTWARE=1 GALLIVM_PERF=nopt \
            XDG_DATA_HOME=$PWD/.data XDG_CACHE_HOME=$PWD/.cache \
            DBUS_SESSION_BUS_ADDRESS=unix:path=$PWD/no-bus \
            DBUS_SYSTEM_BUS_ADDRESS=unix:path=$PWD/no-bus
        # What Mesa keeps would pass for a leak. The player's own tests look for its leaks.
        export LSAN_OPTIONS=detect_leaks=0
    fi
    if ! bash -c "$1" >.printed 2>&1 </dev/null && [[ -z ${2//$'\n'/} ]]; then
        cat .printed
        return 1
    fi
    printf %s "$2" >.expected
    shows .expected .printed
)

# apply INFO FILE: does what a tutorial's block says.
apply() {
    local line command='' expected=''
    case $1 in
    'c '* | 'json '*) cp "$2" "${1#* }" ;;
    'diff '*) change "${1#* }" "$2" ;;
    sh)
        while IFS= read -r line; do
            try "$line --ticks 2 --size 64x36 --mute" '' || return 1
        done <"$2"
        ;;
    console)
        while IFS= read -r line; do
            if [[ $line == '$ '* ]]; then
                [[ -z $command ]] || try "$command" "$expected" || return 1
                command=${line#'$ '} expected=''
            else
                expected+=$line$'\n'
            fi
        done <"$2"
        try "$command" "$expected"
        ;;
    *)
        echo "a block of \"$1\" would not be tested"
        return 1
        ;;
    esac
}

# follow PAGE: goes through a tutorial in the current folder, as far as its first failure.
follow() {
    local line number=0 start=0 info
    export CC="${compile[0]} ${warnings[*]}"
    while IFS= read -r line; do
        number=$((number + 1))
        if ((start == 0)) && [[ $line == '```'* ]]; then
            start=$number info=${line#'```'}
            : >.block
        elif [[ $line == '```' ]]; then
            if ! apply "$info" .block >.log 2>&1; then
                echo "$1:$start: this step fails"
                cat .log
                return 1
            fi
            start=0
        elif ((start)); then
            printf '%s\n' "$line" >>.block
        fi
    done <"$REPRISE_SOURCE_DIR/$1"
}

pages=("$@")
if ((${#pages[@]} == 0)); then
    mapfile -t pages < <(cd "$REPRISE_SOURCE_DIR" && printf '%s\n' README.md docs/*.md)
fi

examples=0
failures=0
for page in "${pages[@]}"; do
    folder=$(mktemp -d "$PWD/page.XXXXXX")
    if [[ ${page##*/} == tutorial.md ]]; then
        examples=$((examples + 1))
        (cd "$folder" && follow "$page") || failures=$((failures + 1))
        continue
    fi
    extract "$REPRISE_SOURCE_DIR/$page" "$folder"
    for project in "$folder"/*; do
        examples=$((examples + 1))
        if ! (cd "$project" && check) >"$folder/.log" 2>&1; then
            echo "$page:${project##*/}: this example fails"
            cat "$folder/.log"
            failures=$((failures + 1))
        fi
    done
done
echo "$examples examples, $failures failures"
((failures == 0 && (examples > 0 || $# > 0)))
