# shellcheck shell=bash
# A game that is played under an X server of the test's own. Nothing reaches the display, the
# sound server, the message bus or the saves of whoever runs the tests.
# shellcheck source=tests/tool/watching.sh
source "$REPRISE_SOURCE_DIR/tests/tool/watching.sh"

unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER XMODIFIERS
export ALSOFT_DRIVERS=null LIBGL_ALWAYS_SOFTWARE=1 XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache
export GALLIVM_PERF=nopt # Optimising shaders takes longer than drawing these small pictures.
export DBUS_SESSION_BUS_ADDRESS=unix:path=$PWD/no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$PWD/no-bus
export LSAN_OPTIONS=suppressions=$REPRISE_SOURCE_DIR/tests/play/leaks.txt:print_suppressions=0

make_pawn() { cp -R "$REPRISE_SOURCE_DIR/tests/play/pawn" game; }

# Mesa's driver is unloaded with the display, and all that it kept would then pass for a leak.
keep_driver_loaded() {
    local drivers=(/usr/lib/*/dri/swrast_dri.so)
    printf '#!/bin/bash\nLD_PRELOAD=%q exec %q "$@"\n' "${drivers[0]}" "$REPRISE" >with-driver
    chmod +x with-driver
    REPRISE=$PWD/with-driver
}

# start_display OPTIONS...: for the rest of this shell.
start_display() {
    local number
    mkfifo display
    Xvfb -displayfd 4 -nolisten tcp -noreset -screen 0 320x240x24 -fbdir "$PWD" "$@" \
        4>display >display.log 2>&1 &
    server=$! screen=$PWD/Xvfb_screen0
    trap 'kill "$server" && wait "$server"' EXIT
    read -r number <display || fail "Xvfb did not start: $(cat display.log)"
    export DISPLAY=:$number
    [[ $REPRISE_SANITIZE != *address* ]] || keep_driver_loaded
}

# start_playing PROJECT OPTIONS...: sets $window, which has the focus and the pointer.
start_playing() {
    start_reading play --size 96x72 --json "$@"
    await 'playing *'
    window=$(xdotool search --sync --onlyvisible --name "^${line#playing }\$")
    xdotool windowfocus --sync "$window" mousemove --window "$window" 10 10
}

# color_at X Y: of the window, as RRGGBB. The server's file ends with the screen's pixels.
color_at() {
    local x y
    read -r x y < <(xdotool getwindowgeometry --shell "$window" | sed -n 's/^[XY]=//p' | xargs)
    od -An -tx4 -N4 -j $(($(wc -c <"$screen") - 4 * (320 * (240 - y - $2) - x - $1))) "$screen" |
        cut -c 4-
}

# await_color X Y RRGGBB
await_color() {
    local until=$((SECONDS + 60))
    until [[ $(color_at "$1" "$2") == "$3" ]]; do
        ((SECONDS < until)) || fail "the window never had $3 at $1, $2"
        sleep 0.05
    done
}

# press KEY PATTERN
press() {
    xdotool key "$1"
    await "$2"
}

# finish_playing STATUS: leaves the line of JSON in the file out.
finish_playing() {
    finish_watching "$1"
    grep '^{"tick"' err >out
}

# replays_alike PROJECT REPLAY: the replay ends as the run did whose result is in the file out.
replays_alike() {
    local hash
    hash=$(result hash)
    tool 0 replay "$1" "$2" --json
    same "$(result hash)" "$hash"
}
