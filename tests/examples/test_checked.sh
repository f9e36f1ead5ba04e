#!/usr/bin/env bash
# Every example passes `reprise check`, and ends and prints as it does under `reprise run`.
set -euo pipefail

declare -A ticks=([crowd]=2 [skirmish]=100)
for folder in "$REPRISE_SOURCE_DIR"/examples/*/; do
    [[ ! -e $folder/CMakeLists.txt ]] || continue # A program, and no project.
    example=$(basename "$folder")
    mkdir "$example"
    cp -r "$folder"* "$example"
    for command in run check; do
        "$REPRISE" $command "$example" --seed 4 --ticks "${ticks[$example]:-300}" --json >$command.out
        { sed '$d' $command.out && tail -n 1 $command.out | jq -c '[.tick, .hash]'; } >$command.seen
    done
    diff run.seen check.seen
done
