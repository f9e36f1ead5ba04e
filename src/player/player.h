// The player as the tool sees it: one table of functions, which is all that player.so exports.
// A player only reads worlds, and keeps no pointer to one between calls. One thread uses it
// at a time, and without a window all the calls that reach OpenGL are on the one that created it.
#ifndef REPRISE_PLAYER_PLAYER_H
#define REPRISE_PLAYER_PLAYER_H

#include "base/memory.h"
#include "player/gl/renderer.h"
#include "player/picture/composer.h"
#include "view/controls.h"

// Raise it when the table, or any struct that passes through it, changes.
enum { RP_PLAYER_VERSION = 4 };

typedef struct rp_player rp_player;

typedef struct rp_player_options {
    const char *title;      // Of the window. With null there is neither a window nor sound.
    uint32_t width, height; // Of the window.
    bool fullscreen, mute;
    bool blind;         // It has no OpenGL, and only finds viewpoints, picks and measures.
    rp_quality quality; // With no window, automatic is high.
    rp_logger logger;   // Hears of broken assets, and of a missing sound device.
} rp_player_options;

typedef struct rp_window_state {
    uint32_t width, height; // In pixels, and never zero.
    bool hidden;            // Nothing that is drawn would be seen.
    bool closed;            // The user has asked for that.
} rp_window_state;

typedef enum rp_image_format { RP_IMAGE_PNG, RP_IMAGE_JPEG } rp_image_format;

typedef struct rp_player_table {
    uint32_t version, abi_version; // These two stay first, whatever else changes.

    // Null on failure. The status is RP_NOT_PRESENT if only a display is lacking.
    rp_player *(*create)(const rp_player_options *options, rp_error *error);
    void (*destroy)(rp_player *player);

    // The `receive` of a listener whose context is the player.
    void (*cue)(void *player, rp_world *world, const rp_cue *cue);
    // Lets time pass for particles and sounds.
    void (*advance)(rp_player *player, const rp_sight *sight, float seconds);
    // Ends those, for a world that has been loaded or replaced.
    void (*reset)(rp_player *player);

    // The top left of the sight's picture is (0, 0), and its bottom right (1, 1).
    rp_viewpoint (*viewpoint)(rp_player *player, const rp_sight *sight);
    rp_ray (*ray)(rp_player *player, const rp_sight *sight, rp_vec2 point);
    rp_actor (*pick)(rp_player *player, const rp_sight *sight, rp_vec2 point);
    // As rp_composer_measure.
    bool (*measure)(rp_player *player, const rp_sight *sight, rp_actor root, rp_bounds *bounds);

    // The first prepares a picture with no call to OpenGL, and the second draws that.
    rp_status (*compose)(rp_player *player, const rp_sight *sight, rp_error *error);
    rp_status (*draw)(rp_player *player, rp_draw_counts *counts, rp_error *error);
    // The same at low quality, whatever the player's is.
    rp_status (*sketch)(rp_player *player, rp_error *error);
    // What was last drawn: as rp_renderer_read gives it, or as a file's bytes, which are appended
    // to a buffer of the C library's memory.
    void (*read)(rp_player *player, uint8_t *pixels);
    rp_status (*encode)(rp_player *player, rp_image_format format, rp_buffer *bytes,
                        rp_error *error);

    // These need a window. The controls last until the next poll. `show` waits for the
    // display's next frame, also while the window is hidden.
    const rp_controls *(*poll)(rp_player *player, rp_window_state *state);
    void (*show)(rp_player *player);
    void (*capture_pointer)(rp_player *player, bool captured);
} rp_player_table;

#define RP_PLAYER_SYMBOL "rp_player_functions"
RP_API extern const rp_player_table rp_player_functions;

#endif
