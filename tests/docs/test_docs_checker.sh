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

# expect passes|fails WHAT
expect() {
    local result=passes
    REPRISE_SOURCE_DIR=$PWD bash "$checker" page.md >log 2>&1 || result=fails
    if [[ $result != "$1" ]]; then
        echo "A page $result with $2:"
        cat log
        exit 1
    fi
}

program='int main(void) { puts("one [1]"); puts("two (2)"); }'
page "$program" output $'one [1]\nt... (2)'
expect passes 'the right output'
echo '[a link](nowhere.md)' >>page.md
expect fails 'a dead link'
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
