#!/usr/bin/env bash
# Flags and thread settings that change floats are refused when a world is created, and others are
# not. scripts/portable runs this too, with the argument "aarch64" and a build for that.
set -u
# shellcheck source=tests/compile/compilers.sh
source "$REPRISE_SOURCE_DIR/tests/compile/compilers.sh"

architecture=${1:-$(uname -m)}
linker=("${REPRISE_C_COMPILER:-cc}") emulator=() fma=()
[[ -z ${REPRISE_SANITIZE:-} ]] || linker+=("-fsanitize=$REPRISE_SANITIZE")
if (($#)); then
    linker=(aarch64-linux-gnu-gcc -static) emulator=(qemu-aarch64)
elif [[ $architecture == x86_64 ]]; then
    fma=(-mfma)
fi

# It defines nothing, as a file of helpers would not.
echo '#include <reprise/reprise.h>' >helpers.c
"${linker[@]}" -std=c11 -ffp-contract=off "${include[@]}" -c -o host.o \
    "$here/samples/arithmetic_host.c" || exit 1

# build FLAG...: links the host, with $link_flags, to a file that was compiled with these flags.
build() {
    built="${compile[*]} $*"
    rm -f "$compiler.host"
    "${compile[@]}" -Wall -Wextra -Werror "${include[@]}" "$@" -c -o "$compiler.o" helpers.c &&
        "${linker[@]}" ${link_flags:+"$link_flags"} -o "$compiler.host" "$compiler.o" host.o \
            "$REPRISE_BUILD_DIR/lib/libreprise_core.a" -lm -pthread
}

# says PATTERN [MODE]
says() {
    local said
    said=$("${emulator[@]}" "./$compiler.host" "${2:-}" 2>&1)
    # shellcheck disable=SC2053
    [[ $said == $1 ]] || fail "$built ${2:-}: expected \"$1\", and got \"$said\""
}

accepted() {
    build "$@"
    says "ok: "
}

# refused CAUSE CURE FLAG...: the cure that the message gives must also work.
refused() {
    local cause=$1 cure=$2 words
    shift 2
    build "$@"
    says "inexact arithmetic: helpers.c: *$cause*end its flags with $cure"
    read -ra words <<<"$cure"
    accepted "$@" "${words[@]}"
}

check_fast_math() {
    local flags words
    for flags in "-O0 -ffast-math" -Ofast "-O2 -funsafe-math-optimizations" \
        "-O2 -ffinite-math-only" "-O2 -freciprocal-math" "-O2 -fno-signed-zeros" \
        "-O2 -fassociative-math -fno-signed-zeros -fno-trapping-math"; do
        read -ra words <<<"$flags"
        refused fast-math "-fno-fast-math -ffp-contract=off" "${words[@]}"
    done
    [[ $compiler == clang ]] || return 0
    refused fast-math "-fno-fast-math -ffp-contract=off" -O2 -fno-honor-nans
    refused fast-math "-fno-fast-math -ffp-contract=off" -O2 -fno-honor-infinities
}

check_fusing() {
    if [[ $architecture == x86_64 ]]; then
        accepted -O2 -ffp-contract=fast # There is no instruction to fuse with.
        grep -qw fma /proc/cpuinfo || return 0
    fi
    if [[ $compiler == gcc && $architecture == x86_64 ]]; then
        build -O2 -mfma
        says "*helpers.c: *fused multiply-add*-ffp-contract=off"
        if [[ $(gcc -dumpversion) == 12* ]]; then
            refused vectorised "-mno-fma -mno-fma4 -mno-avx512f" -O2 -mfma -ffp-contract=off
        fi
        return 0
    fi
    refused "fused multiply-add" -ffp-contract=off -O2 "${fma[@]}"
    refused "fused multiply-add" -ffp-contract=off -O3 -ffp-contract=fast "${fma[@]}"
    [[ $compiler == gcc ]] || refused "fused multiply-add" -ffp-contract=off -O0 "${fma[@]}"
}

check_precision() {
    [[ $compiler == gcc ]] || return 0
    refused constants -fno-single-precision-constant -ffp-contract=off -fsingle-precision-constant
    [[ $architecture != x86_64 ]] || refused "excess precision" "-msse2 -mfpmath=sse" -mfpmath=387
}

check_kinds_of_game() {
    build -O2 -ffast-math
    says "*helpers.c: *fast-math*" hand_made
    says "*helpers.c: *fast-math*" integer_only
    says "*helpers.c: *fast-math*" mended
    accepted -O2 -ffast-math -DRP_UNCHECKED_ARITHMETIC
}

check_threads() {
    accepted -O0 -ffp-contract=off
    accepted -O3 -ffp-contract=off -fno-fast-math -fno-math-errno -fno-trapping-math
    for mode in upward downward to_zero; do
        says "inexact arithmetic: this thread's rounding mode*" $mode
    done
    says "ok: " mended
    link_flags=-ffast-math build -O2 -ffp-contract=off
    says "inexact arithmetic: this thread flushes*"
}

check_compiler() {
    local compiler=$1 compile=("$1")
    if ((${#emulator[@]})); then
        compile=(clang --target=aarch64-linux-gnu)
        [[ $1 == clang ]] || compile=(aarch64-linux-gnu-gcc)
    fi
    # clang remarks on a flag that overrides an earlier one.
    [[ $1 != clang ]] || compile+=(-Wno-overriding-t-option -Wno-unknown-warning-option)
    check_fast_math
    check_fusing
    check_precision
    check_kinds_of_game
    check_threads
}

test_each_compiler check_compiler
