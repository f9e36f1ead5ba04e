#!/usr/bin/env bash
# Each kind of break is noticed, in a copy of the tree and the tool that has them all.
set -euo pipefail

: "${REPRISE:?}" "${REPRISE_SOURCE_DIR:?}"
mkdir -p src/cli docs
cp -r "$REPRISE_SOURCE_DIR"/{CMakeLists.txt,api,cmake,include} .
cp -r "$REPRISE_SOURCE_DIR"/docs/{*.md,reference} docs
cp -r "$REPRISE_SOURCE_DIR/src/cli/annotations" src/cli
cp "$REPRISE" tool

declare -A titles=([broken]='gone or changed' [unlisted]='not yet listed' [stale]='out of date'
    [headers]='need mending')
expected=()

# change FILE SED_COMMAND COMPLAINT LINE
change() {
    LC_ALL=C sed -i "$2" "$1"
    expected+=("${titles[$3]}" "$4")
}

h=include/reprise
change $h/world.h '/ rp_world_resume(/d' broken 'function rp_world_resume('
change $h/world.h 's/, int64_t duration)/, int32_t duration)/' broken 'function rp_world_step_by('
change $h/actor.h 's/rp_controller_as(world, pawn, T)/rp_controller_as(pawn, world, T)/' broken 'macro rp_controller_as('
change $h/command.h 's/RP_MAX_PLAYERS 64/RP_MAX_PLAYERS 32/' broken 'constant RP_MAX_PLAYERS = 64'
change $h/base.h 's/RP_CYCLE = 10/RP_CYCLE = 99/' broken 'constant RP_CYCLE = 10'
change $h/base.h 's/{ RP_LOG_INFO/{ RP_LOG_DEBUG, RP_LOG_INFO/' broken 'RP_LOG_INFO = 0'
change $h/base.h 's/typedef int32_t rp_status/typedef int64_t rp_status/' broken 'type rp_status: int32_t'
change $h/math.h 's/float r, g, b, a/float b, g, r, a/' broken 'member rp_color #01 r: float'
change $h/animation.h 's/rp_asset items\[8\]/rp_asset items[4]/' broken 'items: rp_asset[8]'
change $h/detail/gameplay.h '/bool lazy;/d' broken 'option RP_DEFINE_SUBSYSTEM bool lazy'
change src/cli/annotations/reprise.lua '/^function Actors.despawn(/d' broken 'function Actors.despawn'
change src/cli/annotations/reprise.lua 's/@param paused boolean/@param paused integer/' broken 'paused: boolean'
change src/cli/annotations/reprise.lua '/@field fixed_step /d' broken 'field rp.Tick.fixed_step'
change docs/drive.md '/^| .too_large. /d' broken 'drive error too_large'
change docs/editor-protocol.md 's/.drop_comments.//' broken 'editor request save has drop_comments'
change CMakeLists.txt '/^option(REPRISE_PLAYER/d' broken 'option REPRISE_PLAYER'
change cmake/RepriseGame.cmake 's/;DIRECTORY//' broken 'reprise_add_game DIRECTORY'
change cmake/Net.cmake '/^reprise_add_library(net /d' broken 'target Reprise::net'
change tool 's/clear-faults/clear-faultz/g' broken 'reprise run --clear-faults'
change tool 's/2 for bad input/3 for bad input/' broken 'reprise exit status 2'
change tool 's/game_version/game_verzion/g' broken 'reprise.json game_version'
change tool 's/overrides/overridez/g' broken 'scene actor.overrides'
change tool 's/far_distance/far_distanze/g' broken 'component audio.far_distance'
change $h/tick.h 's/^} rp_tick;/    int added;\n&/' unlisted 'member rp_tick #09 added: int'
change $h/random.h 's/64 random bits/Random bits/' stale random.md
change $h/snapshot.h '/^\/\/\/ Takes a snapshot/d' headers 'rp_world_snapshot has no /// comment'
change $h/bot.h 's/of rp_world_run_bots/of rp_run_bots/' headers 'a comment names rp_run_bots'
change $h/detail/query.h 's/^RP_BEGIN_DECLARATIONS/&\nint rp_stray(void);/' headers 'rp_stray has a public name'
change tool 's/rp_world_fork/rp_world_forq/g' headers 'rp_world_forq is exported'

if node "$REPRISE_SOURCE_DIR/tests/api/main.js" check "$PWD" "$PWD/tool" 2>report; then
    echo "The check passed"
    exit 1
fi
status=0
for ((i = 0; i < ${#expected[@]}; i += 2)); do
    awk -v title="${expected[i]}" '/^[^ ]/ { under = index($0, title) } under' report >part
    if ! grep -qF -- "${expected[i + 1]}" part; then
        echo "\"${expected[i + 1]}\" is not under \"${expected[i]}\""
        status=1
    fi
done
((status == 0)) || cat report

# The updater adds a line, and will not drop one.
node --input-type=module - "$REPRISE_SOURCE_DIR/tests/api/list.js" <<'END'
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
const { extend } = await import(process.argv[2]);
assert(extend("list", { "a.txt": ["one"] }));
assert(extend("list", { "a.txt": ["two", "one"] }));
assert(!extend("list", { "a.txt": ["one", "three"] }));
assert(!extend("list", { "b.txt": ["one", "two"] }));
assert.equal(readFileSync("list/a.txt", "utf8"), "one\ntwo\n");
END
exit $status
