# shellcheck shell=bash
# What the tool's tests share. Each rule is a function, and runs in an empty folder of its own.
set -euo pipefail

fail() {
    echo "FAILED: $*"
    tail -n 40 out err 2>/dev/null || true
    exit 1
}

# exits STATUS COMMAND...: leaves what the command printed in the files out and err.
exits() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [[ $status == "$wanted" ]] || fail "$* exited with $status, not $wanted"
}

tool() { exits "$1" "$REPRISE" "${@:2}"; }
said() { grep -qF -- "$1" err || fail "standard error lacks: $1"; }
said_once() { [[ $(grep -cF -- "$1" err) == 1 ]] || fail "standard error should once have: $1"; }
never_said() { ! grep -qF -- "$1" err || fail "standard error has: $1"; }
printed() { grep -qxF -- "$1" out || fail "standard output lacks the line: $1"; }
same() { [[ $1 == "$2" ]] || fail "\"$1\" is not \"$2\""; }
differ() { [[ $1 != "$2" ]] || fail "both are \"$1\""; }
result() { tail -n 1 out | jq -er ".$1"; }

# write FILE: from standard input.
write() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
}

# write_c FILE: the same, after the usual includes.
write_c() {
    { printf '#include <reprise/reprise.h>\n#include <stdio.h>\n' && cat; } | write "$1"
}

# make_counter PROJECT [STATEMENTS]: a game of one actor, whose update hook ends with the statements.
make_counter() {
    write_c "$1/src/counter.c" <<END
RP_COMPONENT(Counter, RP_FIELD(int32_t, step), RP_STATE(RP_FIELD(int32_t, total)));
static void update(Counter *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->state.total += self->step;
    ${2:-}
}
RP_DEFINE_COMPONENT(Counter, .name = "counter", .defaults = {.step = 2}, .update = update);
END
    write "$1/scenes/main.json" <<<'{"actors": [{"id": "one", "components": {"counter": {}}}]}'
}

# make_printer PROJECT: a game whose setup prints VALUE, which src/value.h defines as 1.
make_printer() {
    write "$1/src/value.h" <<<'#define VALUE 1'
    write_c "$1/src/game/main.c" <<'END'
#include "value.h"
static rp_status setup(rp_world *world) {
    printf("value %d\n", VALUE);
    return RP_OK;
}
RP_DEFINE_GAME(.setup = setup);
END
}

# make_sdk FOLDER
make_sdk() {
    mkdir -p "$1"
    cp -R "$REPRISE_SOURCE_DIR/include" "$1"
}

# Runs every function whose name begins with rule_, and fails if one of them did.
run_rules() {
    local rule status failures=0 count=0
    for rule in $(compgen -A function rule_); do
        mkdir "$rule"
        set +e
        (set -e && cd "$rule" && "$rule")
        status=$?
        set -e
        count=$((count + 1))
        if ((status)); then failures=$((failures + 1)) && echo "not ok $rule"; else echo "ok $rule"; fi
    done
    ((count > 0 && failures == 0))
}
