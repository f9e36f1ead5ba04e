# shellcheck shell=bash disable=SC2034
# What the compile tests share: the compilers at hand, and a way to report.
# A machine with only one of gcc and clang tests that one, and says so.

here=$REPRISE_SOURCE_DIR/tests/compile
include=(-I "$REPRISE_SOURCE_DIR/include")
export LC_ALL=C

compilers=()
for candidate in gcc clang; do
    if command -v "$candidate" >/dev/null; then
        compilers+=("$candidate")
    else
        echo "$candidate is not installed, so it is not tested"
    fi
done

fail() {
    printf 'FAILED: %s\n' "$@" >&2
    touch failed
}

# Runs the function named $1 once for each compiler, side by side, and returns the verdict.
test_each_compiler() {
    [ ${#compilers[@]} -gt 0 ] || fail "neither gcc nor clang is installed"
    for compiler in "${compilers[@]}"; do
        ("$1" "$compiler" && touch "$compiler.finished") &
    done
    wait
    for compiler in "${compilers[@]}"; do
        [ -e "$compiler.finished" ] || fail "the checks for $compiler did not run to their end"
    done
    [ ! -e failed ]
}
