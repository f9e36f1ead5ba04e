// What the viewport's files share.
#ifndef REPRISE_CLI_VIEWPORT_STATE_H
#define REPRISE_CLI_VIEWPORT_STATE_H

#include "cli/viewport/easel.h"
#include "cli/viewport/orbit.h"
#include "cli/viewport/viewport.h"

#include <reprise/actor.h>

// What one page looks at, and what it has been sent.
typedef struct rp_pane {
    bool on;
    bool aimed;   // It has an orbit.
    bool through; // It looks through the game's camera.
    rp_orbit orbit;
    uint32_t width, height;

    rp_viewpoint viewpoint; // Of the latest picture, or of the view since then.
    bool moved;             // The view has changed since that picture was composed.
    bool unseen;
    bool rough;        // That picture is a sketch.
    uint64_t revision; // Of the world in it.
    uint64_t drawn_at; // In nanoseconds.
    rp_actor marked;
    rp_buffer image;
} rp_pane;

struct rp_viewport {
    rp_inspector *inspector;
    rp_inspector_extension extension;
    rp_easel easel;
    bool usable; // As far as is known. If not, opening the easel has given the reason, or will.
    rp_world *substitute;
    rp_actor zone;
    uint64_t touches;

    bool drawing;         // Or the easel holds a picture that has not been taken.
    bool replaced;        // The world is another since the latest picture.
    rp_client *sitter;    // The page that is being drawn for. Null if it has left.
    rp_client *next;      // A page that has had to wait for another, and so goes first.
    uint64_t began_at;    // These are in nanoseconds.
    uint64_t free_at;     // No picture begins before this.
    uint64_t finest_cost; // Of the latest picture that was not a sketch, or zero.
    uint64_t tick;        // Of the world in the latest picture.
    char complaint[sizeof((rp_error *)0)->message];
};

extern const rp_request_type *const rp_viewport_requests[];

static inline float rp_pane_aspect(const rp_pane *pane) {
    return (float)pane->width / (float)pane->height;
}

// It points into the pane, whose viewpoint it brings up to date unless that is the game's.
rp_sight rp_viewport_sight(rp_viewport *self, rp_pane *pane);

#endif
