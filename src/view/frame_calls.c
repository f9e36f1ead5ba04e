// What a `frame` callback can call. Each call only reads, or adds to the frame's result.
// Outside the callback there is no world, and the calls that need one do nothing.
#include "view/frame_parts.h"

#include "base/message.h"

#include <stdio.h>

enum { DEFAULT_TEXT_HEIGHT = 24, MAX_SAVE_NAME = 64 };

static void *lack_memory(rp_frame *frame) {
    if (frame->world)
        rp_frame_complain(frame, RP_OUT_OF_MEMORY, "out of memory");
    return NULL;
}

// Zeroed memory that lasts as long as the result.
static void *keep(rp_frame *frame, size_t size_bytes) {
    void *memory = rp_arena_allocate(&frame->allocator, &frame->copies, size_bytes + 1);
    return memory ? memory : lack_memory(frame);
}

// Points `*text` at a copy, or at nothing if it is empty.
static bool keep_text(rp_frame *frame, const char **text) {
    size_t length = *text ? strlen(*text) : 0;
    char *copy = length ? keep(frame, length) : NULL;
    *text = copy ? memcpy(copy, *text, length) : NULL;
    return copy || !length;
}

static bool add(rp_frame *frame, rp_buffer *list, const void *element, size_t size_bytes) {
    return rp_buffer_append(&frame->allocator, list, element, size_bytes) || lack_memory(frame);
}

const rp_frame_info *rp_frame_get_info(const rp_frame *frame) {
    return &frame->info;
}

void *rp_frame_memory(rp_frame *frame, size_t size_bytes) {
    rp_buffer *state = &frame->state;
    size_bytes += !size_bytes;
    if (state->size == size_bytes)
        return state->bytes;
    state->size = 0;
    void *memory = rp_buffer_push(&frame->allocator, state, size_bytes);
    return memory ? memset(memory, 0, size_bytes) : lack_memory(frame);
}

static rp_control_state read_control(rp_frame *frame, const char *name) {
    int control = rp_control_find(name);
    if (!frame->world)
        return (rp_control_state){0};
    if (control < 0) {
        rp_nearest nearest = {.wanted = name ? name : ""};
        for (int known = 0; known < RP_CONTROL_COUNT; known++)
            if (rp_control_name(known))
                rp_nearest_offer(&nearest, rp_control_name(known));
        rp_frame_complain(frame, RP_INVALID_ARGUMENT, "there is no control \"%.64s\"%s",
                          nearest.wanted, rp_nearest_hint(&nearest));
    }
    return rp_control_read(frame->controls, control, RP_ANY_PAD);
}

bool rp_frame_held(rp_frame *frame, const char *control) {
    float value = read_control(frame, control).value;
    return value >= 0.5f || value <= -0.5f;
}

bool rp_frame_pressed(rp_frame *frame, const char *control) {
    return read_control(frame, control).pressed;
}

void *rp_frame_input_get(rp_frame *frame, uint32_t player, const rp_component *input) {
    const rp_component_info *info =
        frame->world ? rp_game_info_of_kind(frame->world->game, input, RP_STORAGE_INPUT) : NULL;
    uint32_t seat = player - frame->info.player;
    return info && frame->inputs && seat < frame->info.players
               ? frame->inputs + (size_t)seat * info->size
               : NULL;
}

rp_status rp_frame_command_issue(rp_frame *frame, const rp_component *command,
                                 const void *arguments, size_t size_bytes) {
    if (!frame->world)
        return RP_NOT_ALLOWED;
    rp_status status =
        rp_frame_check_value(frame, command, RP_STORAGE_COMMAND, arguments, size_bytes);
    if (status)
        return status;
    if (!frame->info.players)
        return rp_frame_complain(frame, RP_NOT_ALLOWED,
                                 "cannot issue \"%s\": no player is at this machine",
                                 command->name);
    void *copy = keep(frame, size_bytes);
    if (copy && size_bytes)
        memcpy(copy, arguments, size_bytes);
    rp_frame_request request = {.kind = RP_REQUEST_COMMAND, .command = command, .arguments = copy};
    return copy && add(frame, &frame->requests, &request, sizeof request) ? RP_OK
                                                                          : RP_OUT_OF_MEMORY;
}

void rp_frame_set_camera(rp_frame *frame, rp_actor camera) {
    frame->camera = frame->world && rp_alive(frame->world, camera) ? camera : RP_NULL_ACTOR;
}

void rp_frame_capture_pointer(rp_frame *frame) {
    frame->captures_pointer = true;
}

static rp_color color_or_white(rp_color color) {
    bool unset = color.r == 0 && color.g == 0 && color.b == 0 && color.a == 0;
    return unset ? (rp_color){1, 1, 1, 1} : color;
}

void rp_frame_text(rp_frame *frame, const rp_screen_text *style, const char *format, ...) {
    if (!frame->world || !format)
        return;
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length > 0 ? keep(frame, (size_t)length) : NULL;
    if (text)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    rp_screen_item item = {.text = text};
    if (style)
        item.style = *style;
    item.style.height = item.style.height > 0 ? item.style.height : DEFAULT_TEXT_HEIGHT;
    item.style.color = color_or_white(item.style.color);
    if (text && keep_text(frame, &item.style.font))
        add(frame, &frame->items, &item, sizeof item);
}

void rp_frame_sprite(rp_frame *frame, const rp_screen_sprite *sprite) {
    if (!frame->world || !sprite)
        return;
    rp_screen_item item = {.sprite = *sprite};
    item.sprite.color = color_or_white(sprite->color);
    item.sprite.atlas_columns += !sprite->atlas_columns;
    item.sprite.atlas_rows += !sprite->atlas_rows;
    if (keep_text(frame, &item.sprite.texture))
        add(frame, &frame->items, &item, sizeof item);
}

static void request_file(rp_frame *frame, rp_frame_request_kind kind, const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    rp_frame_request request = {.kind = kind, .text = name ? name : ""};
    size_t length = strspn(request.text, allowed);
    if (!frame->world)
        return;
    if (!length || length > MAX_SAVE_NAME || request.text[length])
        rp_frame_complain(frame, RP_INVALID_ARGUMENT,
                          "cannot %s \"%.80s\": a save's name is 1 to %d letters, digits, - and _",
                          kind == RP_REQUEST_SAVE ? "save" : "load", request.text, MAX_SAVE_NAME);
    else if (keep_text(frame, &request.text))
        add(frame, &frame->requests, &request, sizeof request);
}

void rp_frame_save(rp_frame *frame, const char *name) {
    request_file(frame, RP_REQUEST_SAVE, name);
}

void rp_frame_load(rp_frame *frame, const char *name) {
    request_file(frame, RP_REQUEST_LOAD, name);
}

void rp_frame_quit(rp_frame *frame) {
    rp_frame_request request = {.kind = RP_REQUEST_QUIT};
    if (frame->world)
        add(frame, &frame->requests, &request, sizeof request);
}

static void request_session(rp_frame *frame, rp_frame_request_kind kind,
                            const rp_frame_session_options *options) {
    rp_frame_request request = {.kind = kind};
    if (options)
        request.session = *options;
    if (frame->world && keep_text(frame, &request.session.address))
        add(frame, &frame->requests, &request, sizeof request);
}

void rp_frame_host(rp_frame *frame, const rp_frame_session_options *options) {
    request_session(frame, RP_REQUEST_HOST, options);
}

void rp_frame_join(rp_frame *frame, const rp_frame_session_options *options) {
    request_session(frame, RP_REQUEST_JOIN, options);
}

void rp_frame_leave(rp_frame *frame) {
    request_session(frame, RP_REQUEST_LEAVE, NULL);
}
