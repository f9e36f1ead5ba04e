// The host's side of the `frame` callback: what it is told, and what it has asked for.
// A frame touches no device. It only collects, so a game that has one still runs on a server.
#ifndef REPRISE_VIEW_FRAME_H
#define REPRISE_VIEW_FRAME_H

#include "view/controls.h"
#include "view/screen.h"

#include <reprise/frame.h>

typedef enum rp_frame_request_kind {
    RP_REQUEST_COMMAND,
    RP_REQUEST_SAVE,
    RP_REQUEST_LOAD,
    RP_REQUEST_QUIT,
    RP_REQUEST_HOST,
    RP_REQUEST_JOIN,
    RP_REQUEST_LEAVE
} rp_frame_request_kind;

typedef struct rp_frame_request {
    rp_frame_request_kind kind;
    const char *text;            // The name of a save, which has been checked.
    const rp_component *command; // With its `arguments`.
    const void *arguments;
    rp_frame_session_options session;
} rp_frame_request;

// It lasts until the frame next runs.
typedef struct rp_frame_result {
    rp_actor camera; // Null leaves the choice to the cameras' priorities.
    rp_screen screen;
    const rp_frame_request *requests;
    size_t request_count;
    bool captures_pointer;
} rp_frame_result;

// A frame outlives worlds and games, since its state does. Null if memory runs out.
rp_frame *rp_frame_create(const rp_allocator *allocator);
void rp_frame_destroy(rp_frame *frame);

// For new code, whose author needs to hear that a mistake is still there.
void rp_frame_forget_complaints(rp_frame *frame);

// Runs the callback of the world's rules, if they have one, with every write to the world refused.
// `inputs` holds a value of the game's input type for each player at this machine, or is null if
// there is no such type. A callback that fails is logged once, and changes nothing in the world.
rp_frame_result rp_frame_run(rp_frame *frame, rp_world *world, const rp_frame_info *info,
                             const rp_controls *controls, void *inputs);

#endif
