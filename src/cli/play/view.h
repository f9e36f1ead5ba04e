// What a person sees of a workspace's world: the player, the game's frame callback, and the cost of
// the pictures. It only reads the world. Its functions that can fail return an exit status.
#ifndef REPRISE_CLI_PLAY_VIEW_H
#define REPRISE_CLI_PLAY_VIEW_H

#include "cli/workspace.h"
#include "player/player.h"
#include "view/frame.h"

typedef struct rp_play_view {
    rp_workspace *workspace;
    const rp_player_table *functions;
    rp_player *player;
    rp_frame *frame;
    rp_sight sight; // Its size and its pacer are the caller's to set.
    rp_frame_info info;
    rp_error request; // How the latest save or load went.
    bool measured;
    rp_buffer composing, drawing; // Each picture's nanoseconds of CPU time, while it is measured.
    rp_draw_counts counts;
} rp_play_view;

// `view` has its workspace, its functions and `measured`. Close it whether or not this succeeds.
int rp_play_view_open(rp_play_view *view, const rp_player_options *options, uint32_t players);
void rp_play_view_close(rp_play_view *view);

// Begins afresh with the workspace's world, after a load or a reload too.
void rp_play_view_attach(rp_play_view *view);

// Runs the frame callback, whose camera and screen the next picture then has.
rp_frame_result rp_play_view_run_frame(rp_play_view *view, const rp_controls *controls,
                                       void *inputs, double seconds);

int rp_play_view_compose(rp_play_view *view);

// Draws what was composed, and puts it in the window, or else into a PNG file.
int rp_play_view_show(rp_play_view *view);
int rp_play_view_write(rp_play_view *view, const char *path);

void rp_play_view_say_stats(rp_play_view *view);

#endif
