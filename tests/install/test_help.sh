#!/usr/bin/env bash
# The man page and the completions have every command and option that --help has.
# shellcheck source=tests/tool/helpers.sh
source "$REPRISE_SOURCE_DIR/tests/tool/helpers.sh"

export HOME=$PWD LC_ALL=C.UTF-8
unset "${!XDG_@}" ZDOTDIR
top=$PWD
for format in man bash fish; do "$REPRISE" manual --format $format >"reprise.$format"; done
"$REPRISE" manual --format zsh >_reprise
mapfile -t commands < <("$REPRISE" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
((${#commands[@]} > 10)) || fail "the commands were not found"

sorted() { LC_ALL=C sort -u | sed '/^$/d' | paste -sd ' '; }
options_of() { "$REPRISE" "$1" --help | sed -n 's/^  \(-h, \)\?\(--[a-z-]\+\).*/\2/p'; }

rule_the_man_page_renders_with_no_warning_and_has_every_option() {
    exits 0 env MANWIDTH=80 man --warnings=w --local-file "$top/reprise.man"
    same "$(cat err)" ""
    local command
    for command in "${commands[@]}"; do
        same "$(awk -v name="$command" '/^ ? ? ?[^ ]/ { on = $2 == name }
            on && !previous && /^       --/ { print $1 } { previous = NF && /^    / }' out | sorted)" \
            "$(options_of "$command" | grep -v -e --help | sorted)"
    done
}

# Each of these prints what its shell offers at the end of "reprise LINE".
bash_offers() (
    # shellcheck source=/dev/null
    source "$top/reprise.bash"
    # shellcheck disable=SC2317 # The completion calls it.
    compopt() { compgen "-$([[ $2 == dirnames ]] && echo d || echo f)" -- "${COMP_WORDS[-1]}"; }
    read -ra COMP_WORDS <<<"reprise ${1//=/ = }"
    [[ $1 && $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _reprise || true
    printf '%s\n' "${COMPREPLY[@]}"
)

fish_offers() {
    # shellcheck disable=SC2016 # It is for fish.
    fish --no-config -c 'set fish_complete_path; source $argv[1]; complete -C "reprise $argv[2]"' \
        "$top/reprise.fish" "$1" | cut -f 1 | sed 's/.*=//; s,/$,,'
}

zsh_offers() { zsh -f "$REPRISE_SOURCE_DIR/tests/install/complete.zsh" "$top" "reprise $1"; }

offers() { same "$("${shell}_offers" "$1" | sorted)" "$(tr ' ' '\n' <<<"$2" | sorted)"; }

completes() {
    local shell=$1 command
    mkdir game
    touch game.save
    offers 'p' 'package play'
    offers 'help sw' 'sweep'
    offers 'run ga' 'game'
    offers 'run game --load ga' 'game game.save'
    offers 'replay --json game ga' 'game game.save'
    offers 'package game --output ga' 'game'
    offers 'run game --seed ' ''
    offers 'run game --bot ' 'game random none'
    offers 'run game --on-fault=d' 'disable'
    offers 'play game --scr' '--screenshot'
    for command in "${@:2}"; do offers "$command --" "$(options_of "$command")"; done
}

rule_bash_completes() {
    completes bash "${commands[@]}"
    shell=bash offers '' "${commands[*]} help --help --version"
    shell=bash offers 'run --seed 3 ga' 'game'
    shell=bash offers 'build game ' '--schedule --help'
    shell=bash offers 'build game --schedule --' '--help'
}

rule_fish_completes() { completes fish sweep play; }
rule_zsh_completes() { completes zsh sweep play; }

run_rules
