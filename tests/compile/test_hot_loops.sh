#!/usr/bin/env bash
# Reads the compiler's assembly: a system's dense loop is vectorised, in an AVX2 version too, never
# with a fused multiply-add, and a small update hook is inlined into the loop over its tile.
set -u
# shellcheck source=tests/compile/compilers.sh
source "$REPRISE_SOURCE_DIR/tests/compile/compilers.sh"

# The instructions of function $2 in the assembly file $1, with any parts that were split off it.
body_of() {
    awk -v name="$2" '$0 ~ "^" name "(\\.[a-z0-9.]+)?:" { inside = 1 }
                      inside && /^\t\.size/ { inside = 0 }
                      inside && /^\t[a-z]/' "$1"
}

expect() {
    body_of "$assembly" "$1" | grep -Eq "$2" || fail "$assembly: $1 $3"
}

forbid() {
    ! body_of "$assembly" "$1" | grep -E "$2" || fail "$assembly: $1 $3"
}

check_loops() {
    local compiler=$1 assembly=$1.s
    if [[ $("$compiler" -dumpmachine) != x86_64*linux* ]]; then
        echo "$compiler does not target Linux on x86-64, so its assembly is not read"
        return
    fi
    # Contraction is allowed here, to show that the AVX2 version has no such instruction to use.
    "$compiler" -std=c11 -O3 -ffp-contract=fast -fPIC "${include[@]}" -S -o "$assembly" \
        "$here/samples/hot_loops.c" || return

    local leaves='call|jmp[a-z]*\s+[*a-z]'
    # Packed arithmetic alone proves little, since x and y of one row can share a register.
    # Storing a whole register shows that the loop takes several rows at once.
    expect rp__rows_drift '\smulps\s' "does not multiply vectors"
    expect rp__rows_drift '\saddps\s' "does not add vectors"
    expect rp__rows_drift 'mov[au]ps\s+%xmm[0-9]+, .*\(%r[^s]' "does not store vectors"
    expect rp__rows_drift 'rp__wide_drift' "never chooses the AVX2 version"
    forbid rp__rows_drift '%ymm' "needs AVX on every processor"
    expect rp__wide_drift 'vmulps\s.*%ymm' "does not multiply wide vectors"
    expect rp__wide_drift 'vaddps\s.*%ymm' "does not add wide vectors"
    forbid rp__wide_drift "$leaves" "calls a function"
    ! grep -E 'vfn?m(add|sub)' "$assembly" || fail "$assembly has a fused multiply-add"

    expect rp__wide_Spark 'vmulps\s.*%ymm' "does not multiply wide vectors"
    forbid rp__wide_Spark "$leaves" "calls a function"

    expect rp__tile_update_Timer '\smul[sp]s\s' "does not hold the hook's body"
    forbid rp__tile_update_Timer "$leaves" "calls a function"
}

test_each_compiler check_loops
