#!/usr/bin/env bash
# Each mistake of mistakes.txt fails to compile, and the first error shows the offending name.
# Its corrected twin compiles cleanly, so no case passes by failing for another reason.
set -u
# shellcheck source=tests/compile/compilers.sh
source "$REPRISE_SOURCE_DIR/tests/compile/compilers.sh"

# Puts the code $2 in its place $1. Each declaration gets a line of its own, or the source line that
# a compiler quotes would show names which have nothing to do with the error.
write_source() {
    local code=${2//; /;$'\n'}
    case $1 in
    file*) echo "$code" ;;
    hook*) printf 'void act(rp_world *world, rp_actor actor) {\n%s\n}\n' "$code" ;;
    job*) printf 'void act(rp_job *job, rp_actor actor) {\n%s\n}\n' "$code" ;;
    esac
}

# The first error, with the source lines and notes that belong to it.
first_error() {
    awk '/: (fatal error|error|warning): / { if (found) exit; found = /error: / } found' "$1"
}

check_mistakes() {
    local compiler=$1 line=0 cases=0 place name code twins=()
    local compile=("$compiler" -std=c11 -fsyntax-only "${include[@]}" -include "$compiler-prelude.h")
    cp "$here/samples/prelude.h" "$compiler-prelude.h"
    "$compiler" -std=c11 -Werror "${include[@]}" "$compiler-prelude.h" -o "$compiler-prelude.h.gch"
    local game_flags=(-Werror=implicit-function-declaration -Werror=incompatible-pointer-types
        -Werror=int-conversion)
    # Clang counts a discarded qualifier as an incompatible pointer.
    [ "$compiler" = gcc ] && game_flags+=(-Werror=discarded-qualifiers)

    while read -r place name code; do
        line=$((line + 1))
        [[ -z $place || $place == '#'* ]] && continue
        local before=${code%%<<*} after=${code##*>>} choice=${code#*<<} flags=()
        choice=${choice%>>*}
        [[ $place == *'!' ]] && flags=("${game_flags[@]}")
        local wrong=$compiler-line-$line-wrong.c right=$compiler-line-$line-right.c
        write_source "$place" "$before${choice%%|*}$after" >"$wrong"
        write_source "$place" "$before${choice#*|}$after" >"$right"
        twins+=("$right")
        cases=$((cases + 1))

        if "${compile[@]}" "${flags[@]}" "$wrong" 2>"$wrong.log"; then
            fail "mistakes.txt:$line: $compiler accepts: $code"
        elif ! first_error "$wrong.log" | grep -qF -- "$name"; then
            fail "mistakes.txt:$line: $compiler's first error lacks $name: $(first_error "$wrong.log")"
        fi
    done <"$here/mistakes.txt"

    [ "$cases" -gt 0 ] || fail "mistakes.txt has no cases"
    "${compile[@]}" -Werror "${twins[@]}" || fail "$compiler refuses a corrected twin"
    echo "$compiler: $cases mistakes checked"
}

test_each_compiler check_mistakes
