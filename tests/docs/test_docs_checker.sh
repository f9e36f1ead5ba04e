#!/usr/bin/env bash
# The test of the manual notices each way in which a page can be wrong.
set -euo pipefail

checker=$REPRISE_SOURCE_DIR/tests/docs/test_docs.sh
ln -s "$REPRISE_SOURCE_DIR/include" include

# page CODE KIND TEXT: writes a page with an example and one more block.
page() {
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    printf '```c\n#include <stdio.h>\n%s\n```\n\n```%s\n%s\n```\n' "$@" >page.md
}

# expect passes|fails WHAT [PAGE]
expect() {
    local result=passes
    REPRISE_SOURCE_DIR=$PWD bash "$checker" "${3:-page.md}" >log 2>&1 || result=fails
    if [[ $result != "$1" ]]; then
        echo "A page $result with $2:"
        cat log
        exit 1
    fi
}

program='int main(void) { puts("one [1]"); puts("two (2)"); }'
page "$program" output $'one [1]\nt... (2)'
expect passes 'the right output'
page "$program" output $'two (2)\none [1]'
expect fails 'lines in the wrong order'
page "$program" output 'one'
expect fails 'half a line'
page "$program" console $'$ echo left\nright'
expect fails 'the wrong output of a command'
page 'int main(void) { return 1; }' text ''
expect fails 'a program that fails'
page 'not C' text ''
expect fails 'code that does not compile'
page '' json '{"actors": [{}]}'
expect passes 'a good scene'
page '' json '{"actors": [{"type": "unheard_of"}]}'
expect fails 'a bad scene'

# blocks KIND TEXT...
blocks() {
    # shellcheck disable=SC2016
    printf '```%s\n%s\n```\n\n' "$@" >page.md
}

blocks lua 'print("one")' output one lua 'print("two")' output two
expect passes 'two scripts'
blocks lua 'print("one")' output two
expect fails 'the wrong output of a script'
blocks lua 'not Lua' lua 'print("one")'
expect fails 'a bad script before a good one'
blocks 'lua scripts/deep/named.lua' 'print(select(2, pcall(function() error("here") end)))' \
    output 'scripts/deep/named.lua:1: here'
expect passes 'a script with a path'
marker=$'#include <reprise/reprise.h>\nRP_COMPONENT(Mark, RP_FIELD(bool, on));
RP_DEFINE_COMPONENT(Mark, .name = "mark");'
user='ActorType { name = "marked", components = { "mark" } }'
blocks c "$marker" lua "$user"
expect passes 'a script that belongs to the C before it'
blocks c "$marker" output '' lua "$user"
expect fails 'a script that needs the C of the example before'

# tutorial passes|fails WHAT KIND TEXT...: the blocks follow one that writes a file.
tutorial() {
    blocks 'json list' $'one\ntwo\none' "${@:3}"
    mv page.md tutorial.md
    expect "$1" "$2" tutorial.md
}

tutorial passes 'steps that build on each other' 'diff list' $' one\n-two\n+a & b' \
    console $'$ cp list copy\n$ cat copy\none\na & b\none'
tutorial fails 'the wrong output of an early command' console $'$ cat list\nthree\n$ true'
tutorial fails 'a silent command that fails' console '$ rm nothing'
tutorial fails 'a change to lines that are not there' 'diff list' $'-tw\n+three'
tutorial fails 'a change that fits twice' 'diff list' $'-one\n+three'
tutorial fails 'a window that does not open' sh false
tutorial fails 'code with no path' c 'int x;'
