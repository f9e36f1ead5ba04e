#!/usr/bin/env bash
# The showcase has every visual component, its lamp follows, and it plays without a warning.
set -euo pipefail
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

mkdir showcase
cp -r "$REPRISE_SOURCE_DIR"/examples/showcase/* showcase

dumped() {
    jq -e "def actor(id): first(.actors[] | select(.id == id)).components; $1" dump.json >/dev/null ||
        { echo "this is not true of the dump: $1" && exit 1; }
}

"$REPRISE" check showcase --ticks 20

# By then the clip has set the lamp's brightness to a half.
"$REPRISE" run showcase --ticks 30 --dump dump.json
dumped 'actor("lamp") | .lamp.brightness < 0.6
    and (.light.intensity - .lamp.brightness * .lamp.full_intensity | fabs) < 0.001'
dumped '["render", "camera", "decal", "fog_volume", "visual_zone", "particle", "animation", "audio"]
    - [.actors[].components // {} | keys[]] == []'
dumped '[.actors[].components.render.shape // empty] | unique | length == 9'
dumped '[.actors[].components.light | select(.shadows) | .kind] | unique | length == 3'
dumped '[.actors[].components // {} | .audio.clip, .bell.clip | values] | length == 3'
jq -r '.actors[].components // {} | .audio.clip, .bell.clip | values' dump.json |
    while read -r clip; do [[ -s showcase/$clip ]]; done

[[ -e $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || exit 0
"$REPRISE" play showcase --ticks 30 --screenshot shot.png --size 160x90 2>err
if grep -v '^tick 30, ' err; then
    echo "playing printed more than its summary"
    exit 1
fi
