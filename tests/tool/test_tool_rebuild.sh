#!/usr/bin/env bash
# A build does all that a change needs, and no more.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

# These rules are about the tool's own cache, so no other may stand in front of the compiler.
export CCACHE_DISABLE=1

# builds_to VALUE SUMMARY
builds_to() {
    tool 0 build game
    said "$2"
    tool 0 run game
    printed "value $1"
}

rule_only_what_changed_is_compiled() {
    make_printer game
    write game/src/other.c <<<'int other;'
    builds_to 1 "compiled 2 of 2 files"
    touch game/src/*.[ch]
    builds_to 1 "game is up to date"
    write game/src/other.c <<<'int other = 1;'
    builds_to 1 "compiled 1 of 2 files"
    write game/src/value.h <<<'#define VALUE 2'
    builds_to 2 "compiled 1 of 2 files"
    write game/src/unused.h <<<'#error never included'
    builds_to 2 "game is up to date"
}

rule_times_and_sizes_do_not_matter() {
    make_printer game
    write old.h <<<'#define VALUE 3'
    touch -d 2001-01-01 old.h
    cp -p game/src/value.h first.h
    builds_to 1 "compiled 1"
    write game/src/value.h <<<'#define VALUE 2'
    touch -r first.h game/src/value.h
    builds_to 2 "compiled 1"
    mv old.h game/src/value.h
    builds_to 3 "compiled 1"
}

rule_a_new_header_can_hide_an_old_one() {
    make_printer game
    builds_to 1 "compiled 1"
    write game/src/game/value.h <<<'#define VALUE 2'
    builds_to 2 "compiled 1"
    rm game/src/game/value.h
    builds_to 1 "compiled 1"
}

rule_files_come_and_go() {
    make_printer game
    builds_to 1 "compiled 1"
    local cached
    cached=$(ls game/.reprise/cache)
    write game/src/a/b/extra.c <<'END'
#include <stdio.h>
__attribute__((constructor)) static void announce(void) { puts(__FILE__); }
END
    builds_to 1 "compiled 1 of 2"
    printed src/a/b/extra.c
    mv game/src/a/b/extra.c game/src/moved.c
    builds_to 1 "compiled 1 of 2"
    same "$(head -n -1 out)" src/moved.c
    rm game/src/moved.c
    builds_to 1 "compiled 0 of 1"
    same "$(cat out)" "value 1"
    same "$(ls game/.reprise/cache)" "$cached"
}

rule_the_sdk_headers_are_followed() {
    make_printer game
    make_sdk sdk
    write game/src/value.h <<<$'#ifndef VALUE\n#define VALUE 1\n#endif'
    builds_to 1 "compiled 1"
    write game/reprise.json <<<'{"sdk": "../sdk"}'
    builds_to 1 "compiled 1"
    echo '#define VALUE 2' >>sdk/include/reprise/tick.h
    builds_to 2 "compiled 1"
}

rule_another_compiler_or_flag_compiles_again() {
    make_printer game
    write game/src/value.h <<<$'#ifndef VALUE\n#define VALUE __GNUC__ / 5 == 0\n#endif'
    CC=gcc builds_to 0 "compiled 1"
    CC=clang builds_to 1 "compiled 1" # clang claims to be GNU C 4.
    CC="gcc -DVALUE=5" builds_to 5 "compiled 1"
    for value in 6 77; do
        printf '#!/bin/sh\nexec gcc -DVALUE=%s "$@"\n' $value | write "my tools/cc"
        chmod +x "my tools/cc"
        CC="my tools/cc" builds_to $value "compiled 1"
    done
}

rule_an_edit_during_the_build_is_not_lost() {
    make_printer game
    write editing_cc <<'END'
#!/bin/sh
gcc "$@" || exit
case "$*" in *main.c*) [ -e edited ] || { touch edited && echo '#define VALUE 2' >src/value.h; } ;; esac
END
    chmod +x editing_cc
    CC=./editing_cc tool 0 build game
    CC=./editing_cc builds_to 2 "compiled 1"
}

rule_damage_to_the_cache_is_mended() {
    make_printer game
    builds_to 1 "compiled 1"
    truncate -s 100 game/.reprise/game.so
    builds_to 1 "compiled 0"
    truncate -s 100 game/.reprise/cache/*.o
    builds_to 1 "compiled 1"
    truncate -s -17 game/.reprise/cache/*.receipt
    builds_to 1 "compiled 1"
}

rule_no_character_in_a_path_is_special() {
    # shellcheck disable=SC2016
    local odd='a b $HOME #1 "q'\''s" (é世界);*%s:'
    make_printer "$odd"
    make_sdk "$odd/sdk"
    write "$odd/reprise.json" <<<'{"sdk": "sdk"}'
    mv "$odd/src/game" "$odd/src/$odd"
    mv "$odd/src/value.h" "$odd/src/$odd/"
    ln -s "$odd" game
    for compiler in gcc clang; do
        export CC=$compiler
        write "$odd/src/$odd/value.h" <<<'#define VALUE 1'
        tool 0 run "$odd"
        builds_to 1 "is up to date"
        write "$odd/src/$odd/value.h" <<<'#define VALUE 2'
        builds_to 2 "compiled 1"
    done
}

rule_scraps_and_loops_are_passed_over() {
    make_printer game
    write game/src/._main.c <<<'not C'
    write game/src/main.c~ <<<'not C'
    ln -s nowhere 'game/src/.#main.c'
    ln -s .. game/src/game/loop
    builds_to 1 "compiled 1 of 1"
}

rule_runs_at_the_same_time_share_one_build() {
    make_printer game
    write counting_cc <<<$'#!/bin/sh\ncase "$*" in *main.c*) echo >>count ;; esac\nexec gcc "$@"'
    chmod +x counting_cc
    local runs=() run
    for run in 1 2 3 4; do
        CC=./counting_cc "$REPRISE" run game >"out$run" 2>>err &
        runs+=($!)
    done
    for run in "${runs[@]}"; do
        wait "$run" || fail "a run failed"
    done
    same "$(cat out[1-4] | grep -c 'value 1')" 4
    same "$(wc -l <game/count)" 1
}

run_rules
