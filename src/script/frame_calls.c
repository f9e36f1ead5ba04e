// The argument of `frame`. Only a frame's own machine has these functions, so each runs in a frame.
#include "script/frame.h"

#include "script/proxy/proxy.h"

enum { DRAWING_INSTRUCTIONS = 100, FILE_INSTRUCTIONS = 10000 };

static rp_frame *frame_of(lua_State *lua) {
    return rp_vm_frame_of(rp_vm_reader(lua));
}

static int held(lua_State *lua) {
    lua_pushboolean(lua, rp_frame_held(frame_of(lua), rp_vm_check_text(lua, 1)));
    return 1;
}

static int pressed(lua_State *lua) {
    lua_pushboolean(lua, rp_frame_pressed(frame_of(lua), rp_vm_check_text(lua, 1)));
    return 1;
}

static int input(lua_State *lua) {
    const rp_component *type = rp_game_input(rp_world_game(rp_vm_of(lua)->world));
    uint32_t player = (uint32_t)rp_vm_check_integer(lua, 1, 0, RP_MAX_PLAYERS - 1);
    if (!type)
        rp_vm_error(lua, "the game declares no input");
    if (rp_frame_input_get(frame_of(lua), player, type))
        rp_push_proxy(lua, type, (rp_actor){player, RP_COMING_INPUT});
    else
        lua_pushnil(lua);
    return 1;
}

static int issue(lua_State *lua) {
    const rp_component *type = rp_vm_check_type(lua, 1, RP_STORAGE_COMMAND);
    rp_vm_room room;
    const char *value = rp_vm_check_value(lua, 2, &room, type, NULL);
    rp_sandbox_charge(lua, DRAWING_INSTRUCTIONS + (int64_t)type->type->size);
    return rp_vm_answer(lua, rp_frame_command_issue(frame_of(lua), type, value, type->type->size));
}

static int set_camera(lua_State *lua) {
    rp_frame_set_camera(frame_of(lua), rp_vm_optional_actor(lua, 1));
    return 0;
}

static int capture_pointer(lua_State *lua) {
    rp_frame_capture_pointer(frame_of(lua));
    return 0;
}

// Each of these leaves the option on the stack, which keeps a text alive.
static void read_vector(lua_State *lua, int options, const char *key, const rp_type *type,
                        void *value) {
    if (rp_vm_get(lua, options, key) != LUA_TNIL)
        rp_vm_take_value(lua, lua_gettop(lua), type, value, &(rp_vm_place){.name = key});
}

static const char *read_text(lua_State *lua, int options, const char *key) {
    return rp_vm_get(lua, options, key) == LUA_TNIL ? NULL : rp_vm_check_text(lua, -1);
}

static uint32_t read_count(lua_State *lua, int options, const char *key) {
    return rp_vm_get(lua, options, key) == LUA_TNIL
               ? 0
               : (uint32_t)rp_vm_check_integer(lua, -1, 0, UINT32_MAX);
}

// In C a colour of all zeros means white, but a script that fades to it means what it says.
static bool read_color(lua_State *lua, int options, rp_color *color) {
    *color = (rp_color){1, 1, 1, 1};
    read_vector(lua, options, "color", RP_TYPE(rp_color), color);
    return color->a != 0;
}

static int text(lua_State *lua) {
    static const char *const known[] = {"position", "anchor", "height", "color", "font", NULL};
    rp_screen_text style = {0};
    bool visible = true;
    lua_settop(lua, 2);
    if (lua_type(lua, 1) == LUA_TNUMBER) {
        rp_sandbox_push_text(lua, 1, &(size_t){0});
        lua_replace(lua, 1);
    }
    const char *words = rp_vm_check_text(lua, 1);
    if (rp_vm_check_options(lua, 2, known)) {
        read_vector(lua, 2, "position", RP_TYPE(rp_vec2), &style.position);
        read_vector(lua, 2, "anchor", RP_TYPE(rp_vec2), &style.anchor);
        read_vector(lua, 2, "height", RP_TYPE(float), &style.height);
        visible = read_color(lua, 2, &style.color);
        style.font = read_text(lua, 2, "font");
    }
    rp_sandbox_charge(lua, DRAWING_INSTRUCTIONS);
    if (visible)
        rp_frame_text(frame_of(lua), &style, "%s", words);
    return 0;
}

static int sprite(lua_State *lua) {
    static const char *const known[] = {"position",      "anchor",     "size",  "color", "texture",
                                        "atlas_columns", "atlas_rows", "frame", NULL};
    rp_screen_sprite drawn = {0};
    lua_settop(lua, 1);
    if (!rp_vm_check_options(lua, 1, known))
        rp_vm_error(lua, "expected a table of options, not nil");
    read_vector(lua, 1, "position", RP_TYPE(rp_vec2), &drawn.position);
    read_vector(lua, 1, "anchor", RP_TYPE(rp_vec2), &drawn.anchor);
    read_vector(lua, 1, "size", RP_TYPE(rp_vec2), &drawn.size);
    drawn.texture = read_text(lua, 1, "texture");
    drawn.atlas_columns = read_count(lua, 1, "atlas_columns");
    drawn.atlas_rows = read_count(lua, 1, "atlas_rows");
    drawn.frame = read_count(lua, 1, "frame");
    rp_sandbox_charge(lua, DRAWING_INSTRUCTIONS);
    if (read_color(lua, 1, &drawn.color))
        rp_frame_sprite(frame_of(lua), &drawn);
    return 0;
}

static int save(lua_State *lua) {
    rp_sandbox_charge(lua, FILE_INSTRUCTIONS);
    rp_frame_save(frame_of(lua), rp_vm_check_text(lua, 1));
    return 0;
}

static int load(lua_State *lua) {
    rp_sandbox_charge(lua, FILE_INSTRUCTIONS);
    rp_frame_load(frame_of(lua), rp_vm_check_text(lua, 1));
    return 0;
}

static int quit(lua_State *lua) {
    rp_sandbox_charge(lua, DRAWING_INSTRUCTIONS);
    rp_frame_quit(frame_of(lua));
    return 0;
}

static int request_session(lua_State *lua, const char *const *known,
                           void (*request)(rp_frame *, const rp_frame_session_options *)) {
    rp_frame_session_options options = {0};
    lua_settop(lua, 1);
    if (rp_vm_check_options(lua, 1, known)) {
        options.address = read_text(lua, 1, "address");
        read_vector(lua, 1, "spectate", RP_TYPE(bool), &options.spectate);
        options.max_players = read_count(lua, 1, "max_players");
        options.min_players = read_count(lua, 1, "min_players");
    }
    rp_sandbox_charge(lua, FILE_INSTRUCTIONS);
    request(frame_of(lua), &options);
    return 0;
}

static int host(lua_State *lua) {
    static const char *const known[] = {"address", "spectate", "max_players", "min_players", NULL};
    return request_session(lua, known, rp_frame_host);
}

static int join(lua_State *lua) {
    static const char *const known[] = {"address", "spectate", NULL};
    return request_session(lua, known, rp_frame_join);
}

static int leave(lua_State *lua) {
    rp_sandbox_charge(lua, DRAWING_INSTRUCTIONS);
    rp_frame_leave(frame_of(lua));
    return 0;
}

static void set_value(lua_State *lua, const char *key, const rp_type *type, const void *value) {
    rp_vm_push_value(lua, type, value);
    lua_setfield(lua, -2, key);
}

// Null stands for nil.
static void set_text(lua_State *lua, const char *key, const char *words) {
    lua_pushstring(lua, words);
    lua_setfield(lua, -2, key);
}

static void push_results(lua_State *lua, const rp_frame_info *info) {
    lua_newtable(lua);
    for (size_t i = 0; i < info->result_count; i++) {
        rp_vm_push_result(lua, &info->results[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_session(lua_State *lua, const rp_frame_info *info) {
    static const char *const stages[] = {[RP_SESSION_IS_JOINING] = "joining",
                                         [RP_SESSION_IS_WAITING] = "waiting",
                                         [RP_SESSION_IS_RUNNING] = "running",
                                         [RP_SESSION_IS_OVER] = "over"};
    const rp_session_info *session = info->session;
    lua_createtable(lua, 0, 8);
    set_text(lua, "stage", stages[session->stage]);
    set_text(lua, "address", info->session_address);
    set_value(lua, "is_host", RP_TYPE(bool), &session->is_host);
    set_value(lua, "is_stalled", RP_TYPE(bool), &session->is_stalled);
    set_value(lua, "round_trip_milliseconds", RP_TYPE(uint32_t), &session->round_trip_milliseconds);
    lua_pushinteger(lua, (lua_Integer)session->confirmed_tick);
    lua_setfield(lua, -2, "confirmed_tick");
    lua_newtable(lua);
    for (lua_Integer player = 0, count = 0; player < RP_MAX_SESSION_PLAYERS; player++) {
        if (!(session->present >> player & 1))
            continue;
        lua_pushinteger(lua, player);
        lua_rawseti(lua, -2, ++count);
    }
    lua_setfield(lua, -2, "present");
}

void rp_vm_push_frame(lua_State *lua, int state) {
    static const luaL_Reg functions[] = {{"capture_pointer", capture_pointer},
                                         {"held", held},
                                         {"host", host},
                                         {"input", input},
                                         {"issue", issue},
                                         {"join", join},
                                         {"leave", leave},
                                         {"load", load},
                                         {"pressed", pressed},
                                         {"quit", quit},
                                         {"save", save},
                                         {"set_camera", set_camera},
                                         {"sprite", sprite},
                                         {"text", text},
                                         {0}};
    static const char *const optional[] = {"error", "session", "session_error", NULL};
    const rp_frame_info *info = rp_frame_get_info(frame_of(lua));
    lua_createtable(lua, 0, 28);
    luaL_setfuncs(lua, functions, 0);
    set_value(lua, "player", RP_TYPE(uint32_t), &info->player);
    set_value(lua, "players", RP_TYPE(uint32_t), &info->players);
    set_value(lua, "dt", RP_TYPE(float), &info->dt);
    set_value(lua, "time", RP_TYPE(double), &info->time);
    set_value(lua, "size", RP_TYPE(rp_vec2), &info->size);
    set_value(lua, "pointer", RP_TYPE(rp_vec2), &info->pointer);
    set_value(lua, "ray_origin", RP_TYPE(rp_vec3), &info->ray_origin);
    set_value(lua, "ray_direction", RP_TYPE(rp_vec3), &info->ray_direction);
    set_text(lua, "error", info->status ? info->error : NULL);
    set_text(lua, "session_error", *info->session_error ? info->session_error : NULL);
    if (info->session) {
        push_session(lua, info);
        lua_setfield(lua, -2, "session");
    }
    push_results(lua, info);
    lua_setfield(lua, -2, "results");
    lua_pushvalue(lua, state);
    lua_setfield(lua, -2, "state");
    rp_sandbox_freeze_with_optional(lua, "frame", optional);
}
