// The turns of every seat: their bytes, and how they become a tick's intake. Our own go the same
// way as anyone's, so all peers feed their worlds the same values. Nothing in a turn names a
// player.
#include "net/session.h"

#include "archive/values.h"
#include "content/compression.h"
#include "world/commands.h"
#include "world/text.h"

static bool copy_bytes(const rp_session *session, rp_buffer *to, const char *bytes,
                       size_t size_bytes) {
    to->size = 0;
    return rp_buffer_append(rp_session_memory(session), to, bytes, size_bytes);
}

bool rp_seat_take(rp_session *session, uint32_t player, uint64_t tick, const rp_buffer *input) {
    rp_seat *seat = &session->seats[player];
    seat->taken = true;
    seat->first = seat->next = tick;
    return copy_bytes(session, &seat->input, input->bytes, input->size);
}

uint64_t rp_known_tick(const rp_session *session) {
    uint64_t known = session->open;
    for (const rp_seat *seat = session->seats; seat < session->seats + RP_SEATS; seat++)
        if (seat->taken && seat->next <= known)
            known = seat->next - 1;
    return known;
}

const rp_turn *rp_turn_at(rp_session *session, uint32_t player, uint64_t tick) {
    const rp_turn *turn = &rp_moment_at(session, tick)->turns[player];
    return turn->tick == tick ? turn : NULL;
}

// The host keeps a place for a departure. A turn that a guest had no room for would hold back the
// messages that let it make room.
bool rp_has_room_for_turn(const rp_session *session, uint32_t player) {
    return session->seats[player].next + session->info.is_host <=
           session->info.confirmed_tick + RP_AHEAD_TICKS;
}

// Nothing at all if it repeats the input and has no commands. Otherwise the input's size plus one,
// or zero for the same input. An input of the previous size is, for each eight bytes, a mask of
// those that changed and then those. The commands are the rest.
void rp_write_turn(rp_writer *out, const rp_buffer *previous, const rp_buffer *input,
                   const rp_buffer *commands) {
    bool same_size = input->size == previous->size;
    bool same = same_size && (!input->size || !memcmp(input->bytes, previous->bytes, input->size));
    if (same && !commands->size)
        return;
    rp_write_number(out, same ? 0 : input->size + 1);
    if (!same_size)
        rp_write_bytes(out, input->bytes, input->size);
    for (size_t start = 0; same_size && !same && start < input->size; start += 8) {
        char group[9] = {0};
        size_t used = 1;
        for (size_t i = start; i < start + 8 && i < input->size; i++) {
            if (input->bytes[i] == previous->bytes[i])
                continue;
            group[0] = (char)(group[0] | 1 << (i - start));
            group[used++] = input->bytes[i];
        }
        rp_write_bytes(out, group, used);
    }
    rp_write_bytes(out, commands->bytes, commands->size);
}

static void read_changes(rp_reader *in, rp_buffer *input) {
    for (size_t start = 0; start < input->size; start += 8) {
        const char *mask = rp_read_bytes(in, 1), *byte;
        for (size_t i = start; mask && i < start + 8 && i < input->size; i++)
            if ((uint8_t)*mask >> (i - start) & 1 && (byte = rp_read_bytes(in, 1)))
                input->bytes[i] = *byte;
    }
}

static bool read_input(rp_session *session, rp_reader *in, const rp_buffer *previous,
                       rp_buffer *input) {
    uint64_t code = rp_reader_has_more(in) ? rp_read_number(in, RP_MAX_TURN_BYTES + 1) : 0;
    bool is_change = !code || code - 1 == previous->size;
    size_t size_bytes = is_change ? previous->size : (size_t)code - 1;
    const char *bytes = is_change ? previous->bytes : rp_read_bytes(in, size_bytes);
    if (rp_reader_ok(in) && !copy_bytes(session, input, bytes, size_bytes))
        return rp_reader_out_of_memory(in);
    if (code && is_change)
        read_changes(in, input);
    return rp_reader_ok(in);
}

typedef struct table {
    const rp_world *world;
    rp_map hashes;
} table;

static void clear_if_unlisted(void *context, const rp_shape *leaf, char *value) {
    const table *listed = context;
    uint64_t hash = rp_get_bits(value, sizeof hash);
    (void)leaf;
    if (hash && !rp_map_find(&listed->hashes, hash) &&
        !rp_map_find(&listed->world->game->default_texts, hash))
        memset(value, 0, sizeof hash);
}

// A string that came without its text would have one only on the peers that happen to know it.
static bool clear_stray_strings(const rp_world *world, rp_reader parcel, const rp_shape *shape,
                                char *value) {
    if (!(shape->holds & RP_HOLDS_STRING))
        return true;
    table listed = {.world = world};
    rp_read_section(&parcel);
    for (uint32_t left = rp_read_count(&parcel, UINT32_MAX, 2); left--;) {
        size_t length;
        const char *text = rp_read_long_text(&parcel, &length);
        if (length &&
            !rp_map_insert(rp_memory_of(world), &listed.hashes, rp_text_hash(text, length)))
            rp_reader_out_of_memory(&parcel);
    }
    rp_shape_visit(shape, value, RP_HOLDS_STRING, clear_if_unlisted, &listed);
    rp_map_release(rp_memory_of(world), &listed.hashes);
    return rp_reader_ok(&parcel);
}

static bool feed_value(rp_session *session, rp_world *world, rp_reader *in, rp_command command) {
    const rp_component_info *info = &world->game->components[command.id];
    rp_reader parcel = *in;
    rp_unpacker unpacker;
    char *value = memcpy(world->scratch_values[info->id], info->defaults, info->size);
    command.value_bytes = info->size;
    return rp_unpacker_begin(&unpacker, in, world, &session->catalogue) &&
           rp_unpack(&unpacker, &session->catalogue.types[info->id], value) &&
           rp_read_end(&unpacker.in) && clear_stray_strings(world, parcel, &info->shape, value) &&
           (rp_command_append(world, &world->intake, &command, value, NULL) ||
            rp_reader_out_of_memory(in));
}

static bool feed_input(rp_session *session, rp_world *world, uint32_t player,
                       const rp_buffer *input, rp_error *flaw) {
    if (!input->size)
        return true;
    rp_reader in = {input->bytes, input->bytes + input->size, flaw};
    uint32_t id = world->game->input_id;
    return rp_reader_expect(&in, id != RP_NO_ID, "it gives input, and the game has none") &&
           feed_value(
               session, world, &in,
               (rp_command){.operation = RP_GIVE_INPUT, .id = (uint16_t)id, .argument = player}) &&
           rp_read_end(&in);
}

static bool feed_turn(rp_session *session, rp_world *world, uint32_t player, const rp_turn *turn,
                      rp_error *flaw) {
    const rp_game *game = world->game;
    if (!feed_input(session, world, player, &turn->input, flaw) || !turn->commands.size)
        return !flaw->status;
    rp_reader in = {turn->commands.bytes, turn->commands.bytes + turn->commands.size, flaw};
    while (rp_reader_has_more(&in)) {
        uint16_t id = (uint16_t)rp_read_number(&in, game->component_count - 1);
        if (rp_reader_expect(&in, game->components[id].storage == RP_STORAGE_COMMAND,
                             "it issues what is no command"))
            feed_value(session, world, &in,
                       (rp_command){.operation = RP_ISSUE, .id = id, .argument = player});
    }
    return rp_reader_ok(&in);
}

static uint64_t digest_of(const rp_buffer *bytes) {
    return bytes->size ? rp_checksum(bytes->bytes, bytes->size) : 0;
}

// Checking interns strings. No tick may come to collect them, and a guest can join and err for
// ever.
bool rp_check_turn(rp_session *session, const rp_turn *turn, rp_error *flaw) {
    rp_world *world = session->world;
    bool sound = feed_turn(session, world, 0, turn, flaw);
    world->intake.size = 0;
    if (!sound && world->strings.size_bytes > world->collect_at_bytes)
        rp_collect_strings(world);
    return sound;
}

bool rp_read_turn(rp_session *session, uint32_t player, rp_reader *in) {
    rp_seat *seat = &session->seats[player];
    rp_turn *turn = &rp_moment_at(session, seat->next)->turns[player];
    turn->tick = 0;
    if (!read_input(session, in, &seat->input, &turn->input) ||
        !rp_reader_expect(in, in->end - in->next <= RP_MAX_TURN_BYTES, "it has too many commands"))
        return false;
    if (!copy_bytes(session, &turn->commands, in->next, (size_t)(in->end - in->next)))
        return rp_reader_out_of_memory(in);
    if (!rp_check_turn(session, turn, in->error))
        return false;
    if (!copy_bytes(session, &seat->input, turn->input.bytes, turn->input.size))
        return rp_reader_out_of_memory(in);
    turn->digest = digest_of(&turn->input) + 3 * digest_of(&turn->commands);
    turn->tick = seat->next++;
    return true;
}

// A player is expected to go on as in the latest turn, and to issue nothing.
static const rp_buffer *predict(const rp_session *session, uint32_t player, uint64_t tick) {
    static const rp_buffer nothing;
    const rp_seat *seat = &session->seats[player];
    return seat->taken && tick >= seat->next ? &seat->input : &nothing;
}

uint64_t rp_plan_tick(rp_session *session, uint64_t tick) {
    uint64_t digests[RP_SEATS];
    for (uint32_t player = 0; player < RP_SEATS; player++) {
        const rp_turn *turn = rp_turn_at(session, player, tick);
        digests[player] = turn ? turn->digest : digest_of(predict(session, player, tick));
    }
    return rp_checksum(digests, sizeof digests);
}

bool rp_feed_tick(rp_session *session, rp_world *world, uint64_t tick) {
    rp_error flaw;
    flaw.status = RP_OK;
    world->intake.size = 0;
    for (uint32_t player = 0; player < RP_SEATS && !flaw.status; player++) {
        const rp_turn *turn = rp_turn_at(session, player, tick);
        if (turn)
            feed_turn(session, world, player, turn, &flaw);
        else
            feed_input(session, world, player, predict(session, player, tick), &flaw);
    }
    return !flaw.status;
}
