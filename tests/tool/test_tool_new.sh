#!/usr/bin/env bash
# reprise new: a project that works as it comes, and never at the cost of a file.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

rule_a_new_project_runs_and_passes_the_check() {
    local name="Zoë's \"first\" game"
    tool 0 new "$name/"
    never_said warning
    local advice
    advice=$(sed -n 's/^  reprise run //p' err)
    same "$(eval "printf %s $advice")" "$name/"
    same "$(jq -r .name "$name/reprise.json")" "$name"
    grep -qxF /.reprise/ "$name/.gitignore" || fail "git would keep what is generated"
    for file in "$name"/*/*.json; do
        exits 0 /usr/bin/python3 -m jsonschema -i "$file" "${file%/*}/$(jq -r '."$schema"' "$file")"
    done
    tool 0 run "$name"
    printed "tortoise walked 10.0 m"
    printed "hare walked 50.0 m"
    tool 0 check "$name" --ticks 20
}

# Has clang read each file with its own command.
clang_accepts_every_command() {
    local commands=$1/.reprise/compile_commands.json i arguments
    same "$(jq length "$commands")" "$2"
    for ((i = 0; i < $2; i++)); do
        mapfile -t arguments < <(jq -r ".[$i].arguments[1:][]" "$commands")
        exits 0 env -C "$(jq -r ".[$i].directory" "$commands")" \
            clang -fsyntax-only -Werror "${arguments[@]}"
    done
}

rule_compile_commands_follow_new_files_and_a_move() {
    tool 0 new game
    clang_accepts_every_command game 1
    mv game "moved game"
    write "moved game/src/shared.h" <<<'enum { LIVES = 3 };'
    write_c "moved game/src/rules/lives.c" <<<$'#include "shared.h"\nconst int lives = LIVES;'
    tool 0 build "moved game"
    clang_accepts_every_command "moved game" 2
}

rule_nothing_is_overwritten() {
    write used/src/game.c <<<'mine'
    tool 2 new used
    said '"used" is not empty: it holds "src"'
    same "$(find used -type f -exec cat {} +)" mine
    echo mine >file
    tool 2 new file
    said 'cannot make "file"'
    same "$(cat file)" mine
    ln -s elsewhere link
    tool 2 new link
    [[ -L link && ! -e elsewhere ]] || fail "the link was disturbed"
    tool 2 new no/such
    said 'cannot make "no/such"'
}

rule_a_failure_halfway_takes_back_what_was_made() {
    # No file may have a byte, so the messages go through a pipe.
    { (trap '' XFSZ && ulimit -f 0 && exec "$REPRISE" new game 2>&1) || true; } | cat >err
    said 'cannot make "game/.gitignore"'
    [[ ! -e game ]] || fail "the folder stays"
}

rule_a_name_is_not_advised_as_an_option() {
    CC=no-such-compiler tool 0 new -- -game
    said 'reprise run ./-game'
}

rule_an_empty_repository_will_do_and_so_will_no_compiler() {
    mkdir -p game/.git
    CC=no-such-compiler tool 0 new game
    said 'Once it builds, "reprise schema game"'
    [[ -s game/src/game.c && -s game/.reprise/compile_commands.json ]] || fail "files are missing"
}

run_rules
