# shellcheck shell=bash
# A game that runs under --watch while a test edits it. All that it says is copied to the file err.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# A sanitizer sees the game's own use of freed state only if the game is compiled with it too.
[[ $REPRISE_SANITIZE != *address* ]] || export CC="$REPRISE_C_COMPILER -fsanitize=address"

# start_reading ARGUMENTS...: of the tool.
start_reading() {
    rm -f pipe
    mkfifo pipe
    "$REPRISE" "$@" >pipe 2>&1 &
    watcher=$!
    trap 'kill -KILL "$watcher" 2>/dev/null || true' EXIT
    exec 3<pipe
}

# start_watching PROJECT OPTIONS...
start_watching() {
    start_reading run --watch "$@"
    await 'watching *'
}

# await PATTERN: reads up to the next line that matches, and leaves it in $line.
await() {
    local until=$((SECONDS + 120))
    while ((SECONDS < until)) && IFS= read -r -t 120 -u 3 line; do
        echo "$line" >>err
        # shellcheck disable=SC2053
        [[ $line != $1 ]] || return 0
    done
    fail "the game never said: $1"
}

# finish_watching STATUS: waits for the run to end.
finish_watching() {
    local status=0
    cat <&3 >>err
    wait "$watcher" || status=$?
    trap - EXIT
    same "$status" "$1"
    never_said Sanitizer
}

stop_watching() {
    kill -TERM "$watcher"
    finish_watching 143
}

# save FILE: from standard input, as an editor does.
save() {
    write "$1.tmp"
    mv "$1.tmp" "$1"
}

# edit FILE SED-SCRIPT
edit() { sed "$2" "$1" | save "$1"; }
