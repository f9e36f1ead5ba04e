#!/usr/bin/env bash
# The test of links notices a missing file or heading, in each place that has pages.
# shellcheck disable=SC2016 # The backquotes are Markdown's.
set -euo pipefail

checker=$REPRISE_SOURCE_DIR/tests/docs/test_links.sh
mkdir -p api docs/reference examples/game
printf '%s\n' '# Guide' '[top](#guide)' '## 2. A host'\''s `rp_step`, [again](guide.md)' '## Twice' \
    '## Twice' '```sh' '# comment' '```' >docs/guide.md

# expect passes|fails PAGE TEXT
expect() {
    local result=passes
    printf '# Here\n%s\n' "$3" >"$2"
    REPRISE_SOURCE_DIR=$PWD bash "$checker" >log 2>&1 || result=fails
    if [[ $result != "$1" ]] || { [[ $1 == fails ]] && ! grep -q "^$2:2: " log; }; then
        echo "$2 $result with $3:"
        cat log
        exit 1
    fi
    rm "$2"
}

expect passes README.md '[a](docs/guide.md#2-a-hosts-rp_step-again) [b](#here) [c](examples/game)'
expect passes docs/reference/page.md '[a](../guide.md#twice) [b](../guide.md#twice-1)'
expect passes README.md $'`f[0](x)` [a](https://example.com/#b)\n```c\nf[0](x);\n```'
expect fails README.md '[a](docs/guide.md#twice-2)'
expect fails README.md '[a](docs/guide.md#comment)'
expect fails README.md '[a](#here) and [`b`](#guide)'
for page in CONTRIBUTING.md {api,examples/game}/README.md docs/{,reference/}page.md; do
    expect fails "$page" '![a](nowhere.png)'
done
