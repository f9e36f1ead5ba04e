// Putting updates together from their packets, applying them all or not at all, and acknowledging.
#include "net/replica/mirror.h"

#include "world/calls.h"
#include "world/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_MAX_UPDATE_BYTES = 64 << 20 };

rp_mirror *rp_mirror_create(rp_world *world, const rp_mirror_options *options) {
    if (rp_check_changeable(world, "create a mirror"))
        return NULL;
    if (!options || !options->send) {
        rp_world_fail(world, RP_INVALID_ARGUMENT, "a mirror's options need `send`");
        return NULL;
    }
    rp_mirror *mirror = rp_allocate(rp_memory_of(world), sizeof *mirror);
    if (mirror) {
        mirror->world = world;
        mirror->options = *options;
        if (!options->max_update_bytes)
            mirror->options.max_update_bytes = DEFAULT_MAX_UPDATE_BYTES;
        if ((mirror->model = rp_world_create_inert(world)) &&
            (mirror->model_image = rp_store_freeze(&mirror->model->store, 1)) &&
            rp_channels_build(world, &mirror->channels))
            return mirror;
    }
    rp_mirror_destroy(mirror);
    rp_out_of_memory(world);
    return NULL;
}

static void replace_image(rp_image **kept, rp_image *image) {
    if (*kept)
        rp_image_release(*kept);
    *kept = image;
}

void rp_mirror_destroy(rp_mirror *mirror) {
    if (!mirror)
        return;
    const rp_allocator *memory = rp_memory_of(mirror->world);
    replace_image(&mirror->world_image, NULL);
    replace_image(&mirror->model_image, NULL);
    rp_world_destroy(mirror->model);
    rp_arena_release(memory, &mirror->channels.arena);
    rp_buffer_release(memory, &mirror->update);
    rp_buffer_release(memory, &mirror->notices);
    rp_map_release(memory, &mirror->reshaped);
    rp_map_release(memory, &mirror->marks);
    rp_release(memory, mirror, sizeof *mirror);
}

// A world does this at the end of a tick, which these two never reach.
static void collect_strings_if_due(rp_world *world) {
    if (world->strings.size_bytes > world->collect_at_bytes)
        rp_collect_strings(world);
}

static rp_status refuse_update(rp_mirror *mirror, uint64_t number, const rp_error *error) {
    char what[32];
    snprintf(what, sizeof what, "update %" PRIu64, number);
    return rp_replica_refuse(mirror->world, what, error);
}

rp_status rp_mirror_apply(rp_mirror *mirror, uint64_t number, const char *bytes,
                          size_t size_bytes) {
    rp_world *world = mirror->world, *model = mirror->model;
    rp_error error = {RP_OK, ""};
    rp_reader in = {bytes, bytes + size_bytes, &error};
    rp_state before = model->state;
    rp_image *image = NULL;
    if (rp_mirror_read(mirror, &in) && rp_mirror_check(mirror, &in) &&
        !(rp_mirror_prepare(mirror) && (image = rp_store_freeze(&model->store, 1))))
        rp_reader_out_of_memory(&in);
    rp_expire_access(world);
    if (!image) {
        // Restoring a store's own image cannot fail.
        rp_store_plan_restore(&model->store, mirror->model_image);
        rp_store_restore(&model->store, mirror->model_image);
        model->state = before;
    } else {
        rp_mirror_conform(mirror);
        mirror->applied = number;
        replace_image(&mirror->model_image, image);
        replace_image(&mirror->world_image, rp_store_freeze(&world->store, 1));
        rp_expire_access(world);
    }
    collect_strings_if_due(model);
    collect_strings_if_due(world);
    if (!image)
        return refuse_update(mirror, number, &error);
    return world->state.stopped ? rp_report_stop(world) : RP_OK;
}

static bool await_update(rp_mirror *mirror, const rp_reader *in, uint64_t number, uint64_t size) {
    uint64_t pieces = rp_piece_count(size);
    if (size > mirror->options.max_update_bytes || size > SIZE_MAX / 2)
        return rp_reader_fail(in, RP_OVER_LIMIT,
                              "it has %" PRIu64 " bytes, and this mirror's max_update_bytes is %zu",
                              size, mirror->options.max_update_bytes);
    mirror->update.size = 0;
    mirror->missing = 0;
    if (!rp_buffer_push(rp_memory_of(mirror->world), &mirror->update, (size_t)(size + pieces)))
        return rp_reader_out_of_memory(in);
    memset(mirror->update.bytes + size, 0, (size_t)pieces);
    mirror->seen = number;
    mirror->update_bytes = (size_t)size;
    mirror->missing = pieces;
    return true;
}

// Returns whether the piece completes its update.
static bool take_piece(rp_mirror *mirror, rp_reader *in, uint64_t number) {
    uint64_t size = rp_read_number(in, INT64_MAX);
    rp_reader_expect(in, size, "it is empty");
    uint64_t piece = rp_read_number(in, rp_piece_count(size) - 1), start = piece * RP_PIECE_BYTES;
    uint64_t length = size - start < RP_PIECE_BYTES ? size - start : RP_PIECE_BYTES;
    const char *bytes = rp_read_bytes(in, length);
    if (!rp_read_end(in) || number <= mirror->applied || number < mirror->seen ||
        ((number > mirror->seen || !mirror->missing) && !await_update(mirror, in, number, size)) ||
        !rp_reader_expect(in, size == mirror->update_bytes, "its pieces disagree about its size"))
        return false;
    char *arrived = mirror->update.bytes + size + piece;
    if (*arrived)
        return false;
    *arrived = true;
    memcpy(mirror->update.bytes + start, bytes, (size_t)length);
    return !--mirror->missing;
}

rp_status rp_mirror_receive(rp_mirror *mirror, const void *bytes, size_t size_bytes) {
    rp_status status = rp_check_changeable(mirror->world, "apply an update");
    if (status)
        return status;
    rp_error error = {RP_OK, ""};
    rp_reader in = rp_replica_packet_open(bytes, size_bytes, RP_PIECE_PACKET, &error);
    uint64_t schema = rp_read_word(&in), number = rp_read_number(&in, UINT64_MAX);
    if (error.status)
        return rp_replica_refuse(mirror->world, "a packet", &error);
    if (schema != mirror->channels.schema)
        rp_reader_fail(&in, RP_INCOMPATIBLE,
                       "the schemas differ: the source's game and the mirror's do not have the "
                       "same types, fields and defaults");
    if (take_piece(mirror, &in, number))
        return rp_mirror_apply(mirror, number, mirror->update.bytes, mirror->update_bytes);
    return error.status ? refuse_update(mirror, number, &error) : RP_OK;
}

void rp_mirror_acknowledge(rp_mirror *mirror) {
    uint8_t map[RP_RECEIPT_PIECES / 8] = {0};
    size_t first = 0, map_bytes = 0;
    if (mirror->missing) {
        const char *arrived = mirror->update.bytes + mirror->update_bytes;
        size_t pieces = mirror->update.size - mirror->update_bytes;
        while (arrived[first])
            first++;
        for (size_t bit = 0; bit < RP_RECEIPT_PIECES && first + bit < pieces; bit++) {
            map[bit / 8] |= (uint8_t)(arrived[first + bit] << bit % 8);
            map_bytes = bit / 8 + 1;
        }
    }
    rp_replica_packet packet;
    rp_replica_packet_begin(&packet, RP_RECEIPT_PACKET);
    rp_write_number(&packet.out, mirror->seen);
    rp_write_number(&packet.out, mirror->applied);
    rp_write_number(&packet.out, first);
    rp_write_number(&packet.out, map_bytes);
    rp_write_bytes(&packet.out, map, map_bytes);
    rp_replica_packet_send(&packet, mirror->options.send, mirror->options.context);
}

uint64_t rp_mirror_update_number(const rp_mirror *mirror) {
    return mirror->applied;
}
