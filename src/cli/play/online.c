// In a session the person has the first controls of the input map, whichever player they are.
#include "cli/play/online.h"

#include "base/message.h"
#include "cli/console.h"
#include "world/world.h"

// Only a tick that takes the input spends it, so a tap outlasts the steps that run none.
static void give(void *context, rp_world *world, uint32_t player) {
    rp_play *play = context;
    rp_input_feed *feed = &play->source.feed;
    if (feed->type &&
        rp_input_give(world, player, feed->type, feed->values, feed->type->type->size) != RP_OK)
        rp_workspace_explain(&play->workspace);
    rp_input_feed_spend(feed);
}

void rp_play_online_prepare(rp_play *play, const rp_online_arguments *arguments) {
    play->source.online = (rp_online){.workspace = &play->workspace,
                                      .outcome = &play->outcome,
                                      .recordings = &play->recordings,
                                      .arguments = arguments,
                                      .give = give,
                                      .context = play};
    if (!rp_online_option(arguments))
        return;
    play->source.online.ticks = play->source.limit;
    play->source.online.until_finished = play->source.limit.given;
}

static const char *find_obstacle(const rp_play *play, bool hosts) {
    const rp_ticker *ticker = &play->source.ticker;
    if (play->source.online.session)
        return "this machine is in one already";
    if (play->inspection)
        return "the inspector is attached, and could change the world";
    if (ticker->people > 1)
        return "it takes one player from each machine, and this has several";
    if (hosts && rp_ticker_get_state(ticker) == RP_TICKER_STOPPED)
        return "the game has stopped";
    return NULL;
}

bool rp_play_online_begin(rp_play *play, bool hosts, rp_frame_session_options request) {
    rp_online *online = &play->source.online;
    const char *obstacle = find_obstacle(play, hosts);
    request.spectate |= !play->source.ticker.people;
    play->refusal = (rp_error){0};
    if (obstacle) {
        rp_error_set(&play->refusal, RP_NOT_ALLOWED, "cannot %s a session: %s",
                     hosts ? "host" : "join", obstacle);
        rp_console_say("%s", play->refusal.message);
        return false;
    }
    if (!rp_online_begin(online, hosts, &request))
        return false;
    rp_console_say("files that are saved will not be reloaded until the session is over");
    return true;
}

void rp_play_online_leave(rp_play *play) {
    rp_online *online = &play->source.online;
    if (!online->session)
        return;
    rp_online_end(online);
    rp_recordings_resume(&play->recordings);
    play->refusal = (rp_error){0};
    play->source.ticker.held = play->outcome.broken;
    play->source.ticker.resting = false;
    play->ends_with_session = false;
    online->ticks.given = online->until_finished = false;
}

void rp_play_online_inform(rp_play *play) {
    rp_online *online = &play->source.online;
    rp_frame_info *info = &play->view.info;
    const rp_session_info *session = online->session ? rp_session_get_info(online->session) : NULL;
    bool seated = session && session->player != RP_SPECTATOR;
    info->player = play->view.sight.player = seated ? session->player : 0;
    info->players = session ? seated : play->source.ticker.people;
    info->session = session;
    info->session_address = session ? rp_udp_address(online->udp) : "";
    info->session_error = play->refusal.status ? play->refusal.message : online->error.message;
    info->results = (const void *)online->results.bytes;
    info->result_count = online->results.size / sizeof *info->results;
    online->results.size = 0;
}
