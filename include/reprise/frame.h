// The `frame` callback of a game's rules: its HUD and its menus. It runs once for each picture, on
// one machine, and can only read the world. It acts on the game through input and commands.
// The screen is 720 units high whatever the window's size, with (0, 0) at its top left.
#ifndef REPRISE_FRAME_H
#define REPRISE_FRAME_H

#include <reprise/math.h>
#include <reprise/session.h>
#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// The screen's height in its own units. Its width follows the window's shape.
#define RP_SCREEN_HEIGHT 720

/// What the callback knows of this machine.
typedef struct rp_frame_info {
    uint32_t player;                   ///< The first player at this machine,
    uint32_t players;                  ///< and how many sit at it. A spectator's has none.
    float dt;                          ///< Real seconds since the last frame.
    double time;                       ///< Real seconds since the first.
    rp_vec2 size;                      ///< Of the screen.
    rp_vec2 pointer;                   ///< Where the mouse is on the screen,
    rp_vec3 ray_origin, ray_direction; ///< and the ray under it in the world.
    /// How the latest save or load went, and its message if it failed. Never null.
    rp_status status;
    const char *error;
    const rp_session_info *session; ///< Null unless this machine is in one.
    /// Where the session listens or what it has joined, and why the latest one could not begin or
    /// was cut off. Each is otherwise "".
    const char *session_address, *session_error;
    /// Those of this machine's commands that were settled since the last frame.
    const rp_command_result *results;
    size_t result_count;
} rp_frame_info;

/// This frame's, which lasts until the callback returns.
RP_API const rp_frame_info *rp_frame_get_info(const rp_frame *frame);

/// The callback's own memory, which starts as zero and is in no save or hash. It is kept across
/// frames, loads and reloads for as long as its size stays the same. Null if memory runs out.
#define rp_frame_state(frame, T) ((T *)rp_frame_memory(frame, sizeof(T)))
RP_API void *rp_frame_memory(rp_frame *frame, size_t size_bytes);

/// Whether a control is down, and whether it went down since the last frame. Names are those of
/// the project's input map, such as "escape", "mouse.left" or "pad.start", which is any pad's.
RP_API bool rp_frame_held(rp_frame *frame, const char *control);
RP_API bool rp_frame_pressed(rp_frame *frame, const char *control);

/// The input that `player` is about to give, as the input map has filled it, to change at will.
/// Null unless that player is at this machine.
#define rp_frame_input(frame, player, T)                                                           \
    (RP__ASSERT_KIND(T, INPUT, "input"), (T *)rp_frame_input_get(frame, player, RP_COMPONENT_OF(T)))
RP_API void *rp_frame_input_get(rp_frame *frame, uint32_t player, const rp_component *input);

/// Issues a game command for the next tick, in the name of the first player at this machine.
/// Intern its strings, and those of input, in the same frame.
#define rp_frame_issue(frame, T, ...)                                                              \
    (RP__ASSERT_KIND(T, COMMAND, "a command"),                                                     \
     rp_frame_command_issue(frame, RP_COMPONENT_OF(T), RP__VALUE(T, __VA_ARGS__)))
RP_API rp_status rp_frame_command_issue(rp_frame *frame, const rp_component *command,
                                        const void *arguments, size_t size_bytes);

/// Draws this frame through that actor's camera, whatever its priority.
RP_API void rp_frame_set_camera(rp_frame *frame, rp_actor camera);

/// Hides the pointer and holds it in the middle of the screen, so that "mouse.x" and "mouse.y" meet
/// no edge. It is let go by the first frame that does not call this, or that fails.
RP_API void rp_frame_capture_pointer(rp_frame *frame);

/// Where and how rp_frame_text draws.
typedef struct rp_screen_text {
    rp_vec2 position;
    rp_vec2 anchor;   ///< The point of the text that is at `position`: {0.5, 0.5} is its middle.
    float height;     ///< Of a line. Zero means 24.
    rp_color color;   ///< All zero means white.
    const char *font; ///< Null means the built-in one.
} rp_screen_text;

/// What rp_frame_sprite draws.
typedef struct rp_screen_sprite {
    rp_vec2 position;
    rp_vec2 anchor; ///< As a text's.
    rp_vec2 size;
    rp_color color;                            ///< All zero means white.
    const char *texture;                       ///< Null draws a plain rectangle.
    uint32_t atlas_columns, atlas_rows, frame; ///< As in rp_render.
} rp_screen_sprite;

/// These draw on the screen, each over what came before. Texts and paths are copied.
RP_API void rp_frame_text(rp_frame *frame, const rp_screen_text *style, const char *format, ...)
    RP_PRINTF(3);
RP_API void rp_frame_sprite(rp_frame *frame, const rp_screen_sprite *sprite);

/// These save the world, load it, and end the program. They are carried out after the callback
/// returns, in order. `name` is a save's, of up to 64 letters, digits, `-` and `_`. The next
/// frame's `status` tells how it went.
RP_API void rp_frame_save(rp_frame *frame, const char *name);
RP_API void rp_frame_load(rp_frame *frame, const char *name);
RP_API void rp_frame_quit(rp_frame *frame);

/// For rp_frame_host and rp_frame_join.
typedef struct rp_frame_session_options {
    const char *address; ///< As for rp_udp_listen, so null is this machine alone.
    bool spectate;       ///< Be no player.
    /// For a host: the seats, where zero means the game's `players`, and how many to wait for.
    uint32_t max_players, min_players;
} rp_frame_session_options;

/// These host, join and leave a session, after the callback returns. The next frames' `session` and
/// `session_error` tell how it goes. To join replaces the world. After a session it goes on alone.
/// `options` may be null.
RP_API void rp_frame_host(rp_frame *frame, const rp_frame_session_options *options);
RP_API void rp_frame_join(rp_frame *frame, const rp_frame_session_options *options);
RP_API void rp_frame_leave(rp_frame *frame);

RP_END_DECLARATIONS

#endif
