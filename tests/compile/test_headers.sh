#!/usr/bin/env bash
# The headers cause no warning in a user's code, each stands alone, and C++20 can use the functions.
set -u
# shellcheck source=tests/compile/compilers.sh
source "$REPRISE_SOURCE_DIR/tests/compile/compilers.sh"

warnings=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

check_headers() {
    local compiler=$1 header sources=()
    # Some warnings come only from the optimiser.
    for level in -O0 -O2; do
        "$compiler" -std=c11 "$level" "${warnings[@]}" "${include[@]}" -c -o "$compiler.o" \
            "$here/samples/every_macro.c" || fail "$compiler $level warns about the macros"
    done

    for header in "$REPRISE_SOURCE_DIR"/include/reprise/*.h; do
        header=${header##*/}
        printf '#include <reprise/%s>\n' "$header" "$header" >"$compiler-$header.c"
        sources+=("$compiler-$header.c")
    done
    "$compiler" -std=c11 -fsyntax-only "${warnings[@]}" "${include[@]}" "${sources[@]}" ||
        fail "a header does not compile alone with $compiler"

    local cxx=${compiler/gcc/g}++
    if ! command -v "$cxx" >/dev/null; then
        echo "$cxx is not installed, so it is not tested"
        return
    fi
    "$cxx" -std=c++20 "${warnings[@]}" "${include[@]}" -c -o "$cxx.o" "$here/samples/host.cpp" ||
        fail "$cxx refuses the function API"
    if nm -u "$cxx.o" | grep '_Z.*rp_'; then
        fail "$cxx gives these functions C++ linkage"
    fi
}

test_each_compiler check_headers
