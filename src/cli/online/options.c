// No option is passed over in silence: one that would do nothing is refused.
#include "cli/online/options.h"

#include "cli/commands.h"
#include "cli/console.h"

const char *rp_online_option(const rp_online_arguments *arguments) {
    return arguments->host ? "--host" : arguments->join ? "--join" : NULL;
}

int rp_online_check(const char *command, const rp_online_arguments *arguments, rp_number ticks,
                    rp_online_conflicts conflicts) {
    const char *option = rp_online_option(arguments);
    const char *for_host = arguments->listen              ? "--listen"
                           : arguments->max_players.given ? "--max-players"
                           : arguments->min_players.given ? "--min-players"
                                                          : NULL;
    if (arguments->host && arguments->join)
        rp_console_say("reprise %s: --host cannot go with --join", command);
    else if (for_host && !arguments->host)
        rp_console_say("reprise %s: %s goes only with --host", command, for_host);
    else if (arguments->spectate && !option)
        rp_console_say("reprise %s: --spectate goes only with --host or --join", command);
    else if (option && conflicts.with_any)
        rp_console_say("reprise %s: %s cannot go with %s", command, conflicts.with_any, option);
    else if (arguments->join && conflicts.with_join)
        rp_console_say("reprise %s: %s cannot go with --join, since the world is the host's",
                       command, conflicts.with_join);
    else if (arguments->max_players.given &&
             arguments->min_players.value > arguments->max_players.value)
        rp_console_say("reprise %s: --min-players cannot be more than --max-players", command);
    else if (option && ticks.given && !ticks.value)
        rp_console_say("reprise %s: --ticks must be at least 1 with %s", command, option);
    else
        return RP_EXIT_SUCCESS;
    return RP_EXIT_BAD_INPUT;
}

rp_frame_session_options rp_online_request(const rp_online_arguments *arguments) {
    return (rp_frame_session_options){
        .address = arguments->host ? arguments->listen : arguments->join,
        .spectate = arguments->spectate,
        .max_players = (uint32_t)arguments->max_players.value,
        .min_players = arguments->min_players.given ? (uint32_t)arguments->min_players.value : 1};
}
