#!/usr/bin/env bash
# What a game is compiled with, and what a failed build says, on gcc and clang.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_failed_build_never_runs_the_old_game() {
    make_printer game
    tool 0 run game
    write game/src/value.h <<<'#define VALUE misspelt'
    for command in run run build; do
        tool 2 $command game
        said "src/game/main.c:5"
        said misspelt
        same "$(cat out)" ""
    done
    write game/src/value.h <<<'#define VALUE 1'
    tool 0 run game
    printed "value 1"
}

rule_dangerous_warnings_are_errors_and_others_are_shown() {
    for compiler in gcc clang; do
        export CC=$compiler
        for mistake in 'undeclared();' 'float *f = &n; (void)f;' 'int *p = n; (void)p;' \
            'int *p = (const int *)&n; (void)p;'; do
            write game/src/game.c <<<"void mistake(int n) { $mistake }"
            tool 2 build game
            said "src/game.c:1:"
        done
        write game/src/game.c <<<'void careless(void) { int unused; }'
        tool 0 build game
        said "unused"
    done
}

rule_floats_are_exact_whatever_cc_asks_for() {
    write_c game/src/game.c <<'END'
#include <math.h>
static volatile float a = 1 + 0x1p-12f, b = -1, big = 1e20f;
static rp_status setup(rp_world *world) {
    float x = a, y = big, tiny = 0x1p-126f * x;
    printf("%a %g %d %g\n", x * x + b, (x + y) - y, tiny / 4 != 0, fmod(x + 6, 1 + x - a));
    return RP_OK;
}
RP_DEFINE_GAME(.setup = setup);
END
    local flags=-ffast-math
    if grep -qw fma /proc/cpuinfo; then flags+=" -mfma"; fi
    for compiler in gcc clang; do
        CC="$compiler $flags" tool 0 run game
        printed "0x1p-11 0 1 0.000244141"
    done
}

rule_what_is_never_defined_is_named() {
    for compiler in gcc clang; do
        export CC=$compiler
        write_c game/src/game.c <<<'RP_MARKER(Ghost); RP_DEFINE_ACTOR(A, .components = RP_LIST(Ghost));'
        tool 2 build game
        said "Ghost is declared but never defined"
        write_c game/src/game.c <<<'void call(rp_world *world) { rp_spawn(world, Phantom); }'
        tool 2 build game
        said "Phantom is declared but never defined"
        write game/src/game.c <<<'void absent(void); void call(void) { absent(); }'
        tool 2 build game
        said "uses absent, which is declared but never defined"
    done
}

rule_a_second_definition_names_both_files() {
    write_c game/src/one.c <<<'RP_MARKER(Twin); RP_DEFINE_COMPONENT(Twin, .name = "twin");'
    cp game/src/one.c game/src/two.c
    for compiler in gcc clang; do
        CC=$compiler tool 2 build game
        said "Twin is defined twice, in src/one.c and in src/two.c"
    done
    sed -i s/Twin/Other/g game/src/two.c
    tool 2 build game
    said src/one.c
    said src/two.c
}

rule_another_abi_is_refused() {
    make_printer game
    make_sdk game/sdk
    write game/reprise.json <<<'{"sdk": "sdk"}'
    sed -i 's/define RP_ABI_VERSION .*/define RP_ABI_VERSION 999/' game/sdk/include/reprise/base.h
    tool 2 run game
    said rebuild
}

rule_a_missing_compiler_is_named() {
    make_printer game
    CC=no-such-compiler tool 2 build game
    said 'cannot find the C compiler "no-such-compiler"'
    CC=false tool 2 build game
    said "the C compiler does not work"
}

rule_a_compiler_is_all_that_a_build_needs() {
    make_printer game
    mkdir bin
    for program in cc as ld; do
        ln -s "$(command -v $program)" bin/
    done
    exits 0 env -u CC "PATH=$PWD/bin" "$REPRISE" run game
    printed "value 1"
}

rule_the_tool_exports_the_whole_api() {
    local symbol
    nm -D --defined-only "$REPRISE" >exported
    grep -rhoP '^RP_API [^(]*\b\Krp_\w+(?=\()' "$REPRISE_SOURCE_DIR/include" >declared
    (($(wc -l <declared) > 100)) || fail "the API was not found"
    while read -r symbol; do
        grep -q " $symbol\$" exported || fail "$symbol is not exported"
    done <declared
}

rule_file_order_and_compiler_do_not_change_the_hash() {
    local name hash
    for name in A B C; do
        write_c "game/src/$name.c" <<END
RP_COMPONENT($name, RP_FIELD(float, x));
static void update($name *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->x = self->x * 0.99f + tick->dt * '$name';
    if (tick->number % 16 == 0)
        rp_spawn(world, Of$name);
}
RP_DEFINE_COMPONENT($name, .update = update);
RP_DEFINE_ACTOR(Of$name, .components = RP_LIST($name));
END
    done
    write game/scenes/main.json <<<'{"actors": [{"components": {"B": {}, "C": {}, "A": {}}}]}'
    CC=gcc tool 0 run game --ticks 50 --json
    hash=$(result hash)
    same "$(result actors)" 22
    mv game/src/A.c game/src/z.c
    mv game/src/C.c game/src/0.c
    for compiler in gcc clang; do
        CC=$compiler tool 0 run game --ticks 50 --json
        same "$(result hash)" "$hash"
    done
}

run_rules
