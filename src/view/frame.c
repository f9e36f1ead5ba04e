// Running the `frame` callback. It runs many times a second, so each of its mistakes is logged
// once.
#include "view/frame_parts.h"

#include "world/text.h"

#include <stdio.h>

enum { MAX_COMPLAINTS = 100 };

rp_frame *rp_frame_create(const rp_allocator *allocator) {
    rp_allocator chosen = allocator ? *allocator : (rp_allocator){0};
    rp_frame *frame = rp_allocate(&chosen, sizeof *frame);
    if (frame)
        frame->allocator = chosen;
    return frame;
}

void rp_frame_destroy(rp_frame *frame) {
    if (!frame)
        return;
    rp_allocator memory = frame->allocator;
    if (frame->release_data)
        frame->release_data(frame->binding_data);
    rp_buffer_release(&memory, &frame->state);
    rp_buffer_release(&memory, &frame->items);
    rp_buffer_release(&memory, &frame->requests);
    rp_map_release(&memory, &frame->complaints);
    rp_arena_release(&memory, &frame->copies);
    rp_release(&memory, frame, sizeof *frame);
}

void rp_frame_forget_complaints(rp_frame *frame) {
    rp_map_release(&frame->allocator, &frame->complaints);
    frame->complaints = (rp_map){0};
}

// Stands in for the world's logger while the callback runs.
static void log_once(void *context, rp_log_level level, const char *message) {
    rp_frame *frame = context;
    rp_map *complaints = &frame->complaints;
    if (level >= RP_LOG_WARNING) {
        uint64_t key = rp_text_hash(message, strlen(message)) | 1;
        if (complaints->count > MAX_COMPLAINTS || rp_map_find(complaints, key))
            return;
        rp_map_insert(&frame->allocator, complaints, key);
        if (complaints->count > MAX_COMPLAINTS)
            message = "the frame callback has had too many errors; no more will be logged";
    }
    frame->logger.write(frame->logger.context, level, message);
}

rp_status rp_frame_complain(rp_frame *frame, rp_status status, const char *format, ...) {
    char reason[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    rp_world_fail(frame->world, status, "%s", reason);
    rp_world_log(frame->world, RP_LOG_ERROR, "the frame callback: %s", reason);
    return status;
}

static void find_text(void *context, const rp_shape *leaf, char *value) {
    rp_string_walk *walk = context;
    uint64_t hash;
    size_t length;
    (void)leaf;
    memcpy(&hash, value, sizeof hash);
    rp_string_bytes(walk->world, hash, &length);
    walk->failed |= hash && !length;
}

rp_status rp_frame_check_value(rp_frame *frame, const rp_component *type, rp_storage storage,
                               const void *value, size_t size_bytes) {
    const rp_component_info *info;
    rp_status status = rp_check_value(frame->world, type, storage, value, size_bytes, &info);
    if (status)
        return rp_frame_complain(frame, status, "%s", rp_world_error(frame->world));
    // A replay or a peer could not be told the text of a string that the world has reclaimed.
    rp_string_walk walk = {.world = frame->world};
    rp_shape_visit(&info->shape, (char *)value, RP_HOLDS_STRING, find_text, &walk);
    return !walk.failed ? RP_OK
                        : rp_frame_complain(frame, RP_INVALID_ARGUMENT,
                                            "%s \"%s\" has a string whose text is gone; intern it "
                                            "in the frame that uses it",
                                            rp_storage_noun(storage), type->name);
}

// Puts back each input that the callback has spoilt, and all of them if it has failed.
static void check_inputs(rp_frame *frame, const rp_component_info *input, const char *given) {
    for (size_t i = 0; i < frame->info.players; i++) {
        char *value = frame->inputs + i * input->size;
        const char *before = given + i * input->size;
        if (frame->world->frame_failed ||
            (memcmp(value, before, input->size) != 0 &&
             rp_frame_check_value(frame, input->descriptor, RP_STORAGE_INPUT, value, input->size)))
            memcpy(value, before, input->size);
    }
}

// A player must be able to leave a game whose HUD is broken, so a quit stays and the pointer is
// free.
static void drop_requests(rp_frame *frame) {
    rp_frame_request *requests = (void *)frame->requests.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < frame->requests.size / sizeof *requests; i++)
        if (requests[i].kind == RP_REQUEST_QUIT)
            requests[kept++] = requests[i];
    frame->requests.size = kept * sizeof *requests;
    frame->captures_pointer = false;
}

static void call(rp_frame *frame, rp_world *world) {
    const rp_game *game = world->game;
    const rp_component_info *input = frame->inputs ? &game->components[game->input_id] : NULL;
    size_t input_bytes = input ? (size_t)frame->info.players * input->size : 0;
    char *given = rp_arena_allocate(&frame->allocator, &frame->copies, input_bytes + 1);
    if (!given) {
        rp_frame_complain(frame, RP_OUT_OF_MEMORY, "out of memory");
        return;
    }
    if (input)
        memcpy(given, frame->inputs, input_bytes);
    game->rules.frame(frame, world);
    if (input)
        check_inputs(frame, input, given);
    if (world->frame_failed)
        drop_requests(frame);
}

static void call_sealed(rp_frame *frame, rp_world *world) {
    rp_world *outer = rp_calling_world;
    rp_seal seal = rp_seal_for_reading(world);
    frame->world = rp_calling_world = world;
    frame->logger = world->options.logger;
    if (frame->logger.write)
        world->options.logger = (rp_logger){.write = log_once, .context = frame};
    world->framing = true;
    call(frame, world);
    world->framing = world->frame_failed = false;
    world->options.logger = frame->logger;
    frame->world = NULL;
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
}

rp_frame_result rp_frame_run(rp_frame *frame, rp_world *world, const rp_frame_info *info,
                             const rp_controls *controls, void *inputs) {
    if (rp_check_idle(world, "run a frame") || !world->game->rules.frame)
        return (rp_frame_result){0};
    frame->info = info ? *info : (rp_frame_info){0};
    frame->info.error = frame->info.error ? frame->info.error : "";
    frame->info.session_address = frame->info.session_address ? frame->info.session_address : "";
    frame->info.session_error = frame->info.session_error ? frame->info.session_error : "";
    frame->controls = controls;
    frame->inputs = world->game->input_id != RP_NO_ID ? inputs : NULL;
    frame->camera = RP_NULL_ACTOR;
    frame->captures_pointer = false;
    frame->items.size = frame->requests.size = 0;
    rp_arena_reset(&frame->allocator, &frame->copies);
    call_sealed(frame, world);
    return (rp_frame_result){
        .camera = frame->camera,
        .captures_pointer = frame->captures_pointer,
        .screen = {(const void *)frame->items.bytes, frame->items.size / sizeof(rp_screen_item)},
        .requests = (const void *)frame->requests.bytes,
        .request_count = frame->requests.size / sizeof(rp_frame_request)};
}
