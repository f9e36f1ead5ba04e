#!/usr/bin/env bash
# examples/embed, by its pixels. Its ship goes 40 pixels in a step, which is four frames.
set -euo pipefail

embed=$REPRISE_BUILD_DIR/tests/view/embed/embed

# drawn FRAMES: the middle of the ship's filled square, which is the longest run in its row.
# The file has its rows from the bottom up.
drawn() {
    SDL_VIDEODRIVER=dummy SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 \
        "$embed" --frames "$1" last.bmp
    tail -c $((480 * 3 * 96)) last.bmp >rows
    od -An -v -tu1 -w3 -N $((480 * 3)) rows | awk '
        $1 == 255 { if (++run > best) { best = run; end = NR }; next }
        { run = 0 }
        END { print end - 8 }'
}

seen=$(for frames in 8 9 11 12 51 53 57; do drawn $frames; done | xargs)
# By frame 53 it has been teleported from the right edge to the left.
expected='40 50 70 80 470 0 10'
[[ $seen == "$expected" ]] || { echo "the ship is drawn at $seen, not $expected" && exit 1; }

# The sanitizers bring libraries of their own.
symbols=$(nm "$embed")
grep -q ' rp_pacer_advance$' <<<"$symbols"
if grep -E ' (rp_scene_load|rp_world_save|lua_|json_|ZSTD_|epoxy_|alcOpen)' <<<"$symbols" ||
    readelf -d "$embed" | grep NEEDED | grep -Ev 'lib(SDL2|c|m|pthread|gcc_s|stdc\+\+|[a-z]+san)[.-]|ld-linux'; then
    echo "it links more than the core and SDL" && exit 1
fi
