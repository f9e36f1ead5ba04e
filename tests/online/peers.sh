# shellcheck shell=bash
# Several runs of the tool at once. Each has a name, and all that it says goes to the file NAME.log.
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

# ONLINE_PATIENCE is how many seconds to wait for anything.
declare -A peers

fail() {
    echo "FAILED: $*"
    tail -n 30 ./*.log out err 2>/dev/null || true
    exit 1
}

make_tally() { cp -R "$REPRISE_SOURCE_DIR/tests/online/tally" "$1"; }

# set_tally FIELD VALUE
set_tally() { edit game/scenes/main.json "s/\"tally\": {/&\"$1\": $2/"; }

# start NAME ARGUMENTS...: a background job would ignore Ctrl-C, were it not for env.
start() {
    : >"$1.log"
    env --default-signal=INT "$REPRISE" "${@:2}" --json >>"$1.log" 2>&1 &
    peers[$1]=$!
    trap 'kill -KILL "${peers[@]}" 2>/dev/null || true' EXIT
}

# hears NAME PATTERN [COUNT]: waits for that many lines that match, and leaves the last in $line.
hears() {
    local until=$((SECONDS + ${ONLINE_PATIENCE:-90})) alive=true
    until line=$(grep -E -- "$2" "$1.log" | sed -n "${3:-1}p") && [[ -n $line ]]; do
        if ! $alive || ((SECONDS > until)); then fail "$1 never said: $2"; fi
        kill -0 "${peers[$1]:-}" 2>/dev/null || alive=false
        sleep 0.02
    done
}

never_heard() { ! grep -qE -- "$2" "$1.log" || fail "$1 has said: $2"; }

# hears_address NAME: sets $address.
hears_address() {
    hears "$1" '^listening on 127\.0\.0\.1:[1-9]'
    address=${line##* }
}

# host PROJECT OPTIONS...
host() {
    start host run "$@" --host --listen :0 --speed "${speed:-5}"
    hears_address host
}

# join NAME PROJECT OPTIONS...
join() { start "$1" run "${@:2}" --join "$address" --speed "${speed:-5}"; }

signal() { kill "-$1" "${peers[$2]}"; }

# ends NAME STATUS
ends() {
    local status=0 until=$((SECONDS + ${ONLINE_PATIENCE:-90}))
    while kill -0 "${peers[$1]}" 2>/dev/null; do
        ((SECONDS < until)) || fail "$1 did not end"
        sleep 0.02
    done
    wait "${peers[$1]}" 2>/dev/null || status=$?
    unset "peers[$1]"
    [[ $status == "$2" ]] || fail "$1 exited with $status, not $2"
    never_heard "$1" Sanitizer
}

# stop NAME: by Ctrl-C.
stop() {
    signal INT "$1"
    ends "$1" 130
}

# outcome NAME MEMBER
outcome() { grep '^{"tick"' "$1.log" | jq -er ".$2"; }

agree() {
    local name
    for name in "${@:2}"; do same "$(outcome "$name" hash)" "$(outcome "$1" hash)"; done
}

# goes_on NAME: waits for the game to get at least 50 ticks further.
goes_on() { hears "$1" 'mark [0-9]' $(($(grep -c 'mark [0-9]' "$1.log" || true) + 2)); }

# reaches NAME REPLAY [PROJECT]: the replay has the world that NAME ended with.
reaches() {
    tool 0 replay "${3:-game}" "$2" --to "$(outcome "$1" tick)" --json
    same "$(result hash)" "$(outcome "$1" hash)"
}
