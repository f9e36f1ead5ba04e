// A window's sessions, whether the command line or the frame callback has asked for them.
#ifndef REPRISE_CLI_PLAY_ONLINE_H
#define REPRISE_CLI_PLAY_ONLINE_H

#include "cli/play/loops.h"

// Before any of the others.
void rp_play_online_prepare(rp_play *play, const rp_online_arguments *arguments);

// A failure has been said, and the frame callback will be told.
bool rp_play_online_begin(rp_play *play, bool hosts, rp_frame_session_options request);

// Leaves the session, after which the world goes on alone.
void rp_play_online_leave(rp_play *play);

// Tells the view who is at this machine, and how the session is. For just before a frame.
void rp_play_online_inform(rp_play *play);

#endif
