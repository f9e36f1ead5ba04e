#!/usr/bin/env bash
# reprise play in a window, with real key and mouse events.
# shellcheck source=tests/play/playing.sh
source "$REPRISE_SOURCE_DIR/tests/play/playing.sh"

start_display

rule_keys_and_the_mouse_play_a_game_that_replays_without_a_window() {
    make_pawn
    start_playing game --record run.replay
    await 'player 1 says beep'
    never_said 'player 0 says beep'
    press n 'say of player 0: unspeakable'
    never_said 'say of player 1'
    xdotool keydown a
    await 'move -1 0.5'
    xdotool keydown d
    await 'move 0 0.5'
    xdotool keyup a
    await 'move 1 0.5'
    xdotool windowfocus "$(xdotool search --maxdepth 0 --name '')"
    await 'move 0 0.5'
    xdotool keyup d windowfocus --sync "$window"
    xdotool key --delay 0 space
    await 'plain shot 1'
    await_color 4 4 0000ff
    differ "$(color_at 48 36)" "$(color_at 4 68)"

    # A point of this window is ten units of the screen.
    xdotool click 3
    await 'lure 100, turned *'
    local turned=${line##* }
    xdotool click 1 mousemove --window "$window" 25 10 mousemove --window "$window" 40 10 click 3
    await "lure 400, turned $((turned + 300))"
    said 'plain shot 2'

    press F9 '*/reprise/Pawn/quick.save: *'
    press i 'error: *quick.save*'
    xdotool windowsize --sync "$window" 144 72
    press z 'size 1440'
    press q 'player 0 says goodbye'
    finish_playing 0
    [[ ! -e run.2.replay ]] || fail "a failed load ended the recording"
    replays_alike game run.replay
}

rule_saves_reloads_and_failures_leave_the_window_up() {
    make_pawn
    start_playing game --players 2 --record run.replay --saves saves --mute
    press Left 'move 0 -1'
    press F5 '*: saved saves/quick.save'
    press space 'plain shot 1'
    press F9 'recording to run.2.replay'
    await 'player 0 says back from [0-9]*'
    press space 'plain shot 1'

    edit game/scenes/main.json s/plain/bold/
    await '*reloaded the scene*'
    edit game/reprise.json 's/"space"/"spcae"/'
    await 'game/reprise.json:4:*did you mean "space"?'
    press space 'bold shot 2'
    edit game/reprise.json 's/"spcae"/"x"/'
    await 'reloaded the input map*'
    press x 'bold shot 3'

    press e '*the game has finished; the window stays open'
    press h 'player 0 says hello'
    press f '*the game has stopped; the window stays open'
    press F5 '*is not written, since a fault has stopped the world'
    # The new field moves the others.
    edit game/scripts/game.lua 's/fire = false/aim = 0.0, &/; s/%s shot/%s blast/'
    await 'recording to run.4.replay'
    press x 'bold blast 4'
    xdotool key q
    finish_playing 1
    never_said beep
    replays_alike game run.4.replay
    cp "$REPRISE_SOURCE_DIR/tests/play/pawn/scripts/game.lua" game/scripts
    tool 0 replay game run.2.replay
    grep -q "says back from" out || fail "the command after the load is not recorded"
}

rule_neither_a_window_nor_sound_changes_the_hash() {
    make_pawn
    tool 0 run game --ticks 5 --json --record run.replay
    local hash
    hash=$(result hash)
    touch no-cards
    ALSOFT_DRIVERS=alsa ALSA_CONFIG_PATH=$PWD/no-cards \
        tool 0 play game --players 0 --ticks 5 --size 32x24 --json
    same "$(result hash)" "$hash"
    same "$(head -n -1 err)" $'no sound device could be opened; the game goes on without sound\nplaying Pawn'
    tool 0 play game --replay run.replay --ticks 99 --size 32x24 --fullscreen --json
    same "$(result hash)" "$hash"
}

capture_and_fail() {
    make_pawn
    start_playing game --mute
    xdotool keydown c
    await 'pointer 480'
    xdotool click 3
    await 'lure 480, turned *'
    local turned=${line##* }
    press space 'plain shot 1'
    for _ in 1 2 3 4 5 6; do xdotool mousemove_relative 40 0; done
    xdotool click 3
    await 'lure 480, turned *'
    ((${line##* } - turned >= 2000)) || fail "the motion has ended at an edge"

    xdotool keydown b
    await '*game.lua:*broken HUD*'
    xdotool keyup c
    press space 'plain shot 2'
    same "$(grep -c 'broken HUD' err)" 1
    edit game/scripts/game.lua 's/%s shot/%s blast/'
    await '*game.lua:*broken HUD*'
    xdotool keyup b mousemove --window "$window" 20 10 click 3
    await 'lure 200, *'
    xdotool key q
    finish_playing 0
}

# After a capture, the server paints its cursor over the pixels that other rules read.
# The sound is to the right of the origin, and to the left of the camera.
rule_the_listener_is_the_camera() {
    local left=0 right=0 until=$((SECONDS + 60))
    write game/reprise.json <<<'{"name": "Ears"}'
    write game/assets/tone.ogg <"$REPRISE_SOURCE_DIR/tests/sound/tone.ogg"
    write game/scenes/main.json <<'END'
{"actors": [
  {"transform": {"position": [10, 0, 0]}, "components": {"camera": {}}},
  {"transform": {"position": [5, 0, 0]},
   "components": {"audio": {"clip": "assets/tone.ogg", "playing": true, "loop": true}}}]}
END
    printf '%s\n' channels=stereo sample-type=int16 dither=false '[wave]' "file=$PWD/heard.wav" >sound.conf
    ALSOFT_DRIVERS=wave ALSOFT_CONF=$PWD/sound.conf start_playing game
    until ((left + right > 10000000)); do
        ((SECONDS < until)) || fail "nothing was heard"
        sleep 0.05
        read -r left right < <(od -An -td2 -w4 -j 128 heard.wav |
            awk '{ l += $1 < 0 ? -$1 : $1; r += $2 < 0 ? -$2 : $2 } END { printf "%.0f %.0f\n", l, r }')
    done
    stop_watching
    ((left > 2 * right)) || fail "the left has $left, and the right $right"
}

rule_a_captured_pointer_meets_no_edge_and_a_failing_frame_frees_it() {
    start_display
    (capture_and_fail)
}

rule_a_replay_in_a_window_takes_no_input_and_stays_at_its_end() {
    make_pawn
    tool 0 run game --ticks 5 --json --record run.replay
    local hash
    hash=$(result hash)
    start_playing game --replay run.replay --mute
    xdotool key space key h key F5
    await 'tick 5: the replay has ended; the window stays open'
    xdotool key q
    finish_playing 0
    same "$(result hash)" "$hash"
    never_said saved
}

# png RED GREEN BLUE: of one pixel.
png() {
    /usr/bin/python3 -c 'import struct, sys, zlib
sys.stdout.buffer.write(b"\x89PNG\r\n\x1a\n" + b"".join(
    struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    for chunk in (b"IHDR" + struct.pack(">IIB4B", 1, 1, 8, 2, 0, 0, 0),
                  b"IDAT" + zlib.compress(bytes([0, *map(int, sys.argv[1:])])), b"IEND")))' "$@"
}

rule_c_code_and_a_texture_are_reloaded_and_a_crash_in_a_frame_is_named() {
    write game/src/game.c <<'END'
#include <reprise/reprise.h>
#include <signal.h>
#include <stdio.h>
static void hud(rp_frame *frame, rp_world *world) {
    rp_frame_sprite(frame, &(rp_screen_sprite){.size = {200, 200}, .texture = "assets/a.png"});
    if (rp_frame_pressed(frame, "n"))
        printf("old %d\n", ++*rp_frame_state(frame, int));
    if (rp_frame_pressed(frame, "k"))
        raise(SIGILL);
}
RP_DEFINE_GAME(.frame = hud);
END
    png 255 0 0 | write game/assets/a.png
    write game/scenes/main.json <<<"{}"
    start_playing game --mute
    await_color 4 4 ff0000
    press n 'old 1'
    edit game/src/game.c s/old/new/
    await '*reloaded as generation 2*'
    press n 'new 2'
    png 0 255 0 | save game/assets/a.png
    await_color 4 4 00ff00
    press k '*in its frame callback*'
    wait "$watcher" && fail "a crash has passed for a success"
    trap - EXIT
}

rule_a_display_without_opengl_gives_one_message() {
    make_pawn
    start_display -extension GLX
    tool 2 play game
    said 'cannot open a window with OpenGL 3.3'
    same "$(wc -l <err)" 1
}

rule_an_inspector_holds_rewinds_and_tweaks_a_game_that_still_replays() {
    command -v node >/dev/null || return 0
    node "$REPRISE_SOURCE_DIR/tests/play/inspecting.js"
}

run_rules
