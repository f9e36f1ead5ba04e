#!/usr/bin/env bash
# Sessions in a window, with real key events, against a bot in another process.
# shellcheck source=tests/online/peers.sh
source "$REPRISE_SOURCE_DIR/tests/online/peers.sh"

[[ -f $REPRISE_BUILD_DIR/lib/reprise/player.so ]] || exit 77
# shellcheck disable=SC2119
start_display
speed=1

# open_window OPTIONS...
open_window() {
    start window play game --size 32x24 --mute --saves saves "$@"
    hears window '^playing Tally'
    xdotool windowfocus --sync "$(xdotool search --sync --onlyvisible --name '^Tally$')"
}

# key KEY PATTERN [COUNT]
key() {
    xdotool key --delay 0 "$1"
    hears window "${@:2}"
}

rule_a_frame_hosts_saves_and_leaves_and_a_reload_waits_for_that() {
    make_tally game
    open_window --bot none --record run.replay
    key h '^frame: running as 0 with 0$'
    hears_address window
    join guest game
    hears window '^frame: running as 0 with 0,1$'
    key h 'cannot host a session: this machine is in one already'
    edit game/scripts/game.lua s/says/cries/
    key y '^result of say: done'
    key n '^result of say: rude'
    hears guest 'player 0 says yes'
    key F5 'saved saves/quick.save'
    local saved=${line#tick }
    key F9 '^cannot load "quick": .*leave the session first'
    never_heard window 'reloaded as'
    key l '^frame: alone: nil' 2
    ends guest 0
    hears window 'reloaded as generation 2'
    key y 'player 0 cries yes'
    key q '^\{"tick"'
    ends window 0
    edit game/scripts/game.lua s/cries/says/
    tool 0 replay game run.2.replay --to "${saved%%:*}" --save replayed.save
    tool 0 diff game replayed.save saves/quick.save
}

rule_a_frame_joins_and_spectates_and_each_tap_reaches_one_tick() {
    make_tally game
    # The guest's script must be the host's and name its port, so a first host finds a free one.
    host game
    stop host
    edit game/scripts/game.lua "s/ADDRESS/$address/"
    start host run game --host --listen "$address" --timeout 90
    hears_address host
    open_window --bot none --timeout 90
    key j '^frame: running as 1 with 0,1$'
    key y '^result of say: done'
    hears host 'player 1 says yes'
    signal STOP host
    hears window '^waiting for'
    xdotool key --delay 0 space
    key F5 'saved saves/quick.save'
    signal CONT host
    hears host 'second has pushed'
    key l '^frame: alone: nil' 2
    key w '^frame: running as nobody with 0$'
    stop host
    hears host '^pushes [0-9]+ 1 0$'
    hears window '^frame: alone: the host has left'
    key q '^\{"tick"'
    ends window 0
}

rule_a_frame_in_c_hosts_and_joins() {
    write_c game/src/game.c <<'END'
#include <stdlib.h>
static void present(rp_frame *frame, rp_world *world) {
    const rp_frame_info *info = rp_frame_get_info(frame);
    const char *host = getenv("JOIN");
    bool *begun = rp_frame_state(frame, bool);
    if (!*begun && host)
        rp_frame_join(frame, &(rp_frame_session_options){.address = host});
    else if (!*begun)
        rp_frame_host(frame, &(rp_frame_session_options){.address = ":0", .min_players = 2});
    *begun = true;
    if (info->session && info->session->present == 3 && info->session->confirmed_tick > 10 && !host)
        rp_frame_quit(frame);
    if (*info->session_error) {
        printf("player %u: %s\n", (unsigned)info->player, info->session_error);
        rp_frame_quit(frame);
    }
}
RP_DEFINE_GAME(.frame = present);
END
    write game/scenes/main.json <<<'{"actors": []}'
    start host play game --size 32x24 --mute
    hears_address host
    JOIN=$address start guest play game --size 32x24 --mute
    ends host 0
    ends guest 0
    hears guest '^joined after tick [0-9]+, as player 1'
    hears guest '^player [01]: the host has left'
}

rule_a_window_from_the_command_line_ends_with_its_session() {
    make_tally game
    start window play game --size 32x24 --mute --host --listen :0 --min-players 2 --ticks 30 \
        --record run.replay
    hears_address window
    hears window '^frame: waiting as 0 with 0$'
    join guest game
    ends window 0
    ends guest 0
    agree window guest
    same "$(outcome window tick)" 30
    reaches guest run.replay
}

run_rules
