// Our own input and commands, from the world's intake to our turns.
// After a rollback a predicted spawn's handle may be another actor's. So a command that names one
// waits until that birth is confirmed, and is sent only if the same actor was born.
#include "net/session.h"

#include "archive/values.h"
#include "world/calls.h"
#include "world/commands.h"
#include "world/snapshot.h"

#include <inttypes.h>
#include <stdio.h>

// In `orders`, each is followed by its births and then by its bytes in a turn, padded to 8.
typedef struct order {
    uint64_t sequence;
    uint32_t id;
    uint32_t birth_count, unconfirmed;
    uint32_t size_bytes;
    rp_status refusal;
    bool mispredicted;
} order;

typedef struct birth {
    rp_actor actor;
    uint64_t tick, likeness;
} birth;

static order *order_at(const rp_session *session, size_t offset) {
    return (order *)(void *)(session->orders.bytes + offset);
}

static birth *births_of(order *which) {
    return (birth *)(void *)(which + 1);
}

static size_t order_bytes(const order *which) {
    return sizeof *which + which->birth_count * sizeof(birth) + rp_round_up(which->size_bytes, 8);
}

static uint64_t likeness_at(rp_session *session, uint64_t tick, rp_actor actor) {
    return rp_snapshot_likeness(session->world, rp_moment_at(session, tick)->snapshot, actor);
}

typedef struct search {
    rp_session *session;
    order order;
    bool failed;
} search;

static void find_birth(void *context, const rp_shape *leaf, char *value) {
    search *self = context;
    rp_session *session = self->session;
    birth found = {.tick = session->info.confirmed_tick};
    (void)leaf;
    memcpy(&found.actor, value, sizeof found.actor);
    if (rp_actor_is_null(found.actor) || likeness_at(session, found.tick, found.actor))
        return;
    while (!found.likeness && found.tick < rp_present_tick(session))
        found.likeness = likeness_at(session, ++found.tick, found.actor);
    if (!found.likeness) {
        self->order.refusal = RP_NOT_IN_WORLD;
        return;
    }
    self->failed |=
        !rp_buffer_append(rp_session_memory(session), &session->orders, &found, sizeof found);
    self->order.unconfirmed = ++self->order.birth_count;
}

static bool pack(rp_session *session, const rp_command *command, rp_buffer *out) {
    rp_packer packer;
    rp_packer_begin(&packer, session->world, out);
    rp_pack(&packer, &session->world->game->components[command->id].shape,
            rp_command_value(command));
    return rp_packer_end(&packer);
}

static bool add_order(rp_session *session, const rp_command *command) {
    rp_buffer *orders = &session->orders;
    rp_writer out = {rp_session_memory(session), orders, false};
    size_t start = orders->size;
    search found = {session, {.sequence = session->sequence++, .id = command->id}, false};
    rp_write_room(&out, sizeof(order));
    rp_shape_visit(&session->world->game->components[command->id].shape, rp_command_value(command),
                   RP_HOLDS_ACTOR, find_birth, &found);
    size_t body = orders->size;
    rp_write_number(&out, command->id);
    bool packed = pack(session, command, orders);
    if (orders->size - body > RP_MAX_TURN_BYTES) {
        found.order.refusal = RP_OVER_LIMIT;
        orders->size = body;
    }
    found.order.size_bytes = (uint32_t)(orders->size - body);
    rp_write_bytes(&out, (char[8]){0}, -orders->size % 8);
    if (out.failed || found.failed || !packed) {
        orders->size = start;
        return false;
    }
    *order_at(session, start) = found.order;
    return true;
}

static bool keep_input(rp_session *session, const rp_command *command) {
    session->given.size = 0;
    bool packed = pack(session, command, &session->given);
    if (packed && session->given.size > RP_MAX_TURN_BYTES)
        rp_session_halt(session, RP_OVER_LIMIT,
                        "an input takes %zu bytes, and a session allows only %d",
                        session->given.size, RP_MAX_TURN_BYTES);
    return packed;
}

void rp_lift_intake(rp_session *session) {
    rp_world *world = session->world;
    RP_EACH_COMMAND (command, &world->intake, 0) {
        if (command->operation == RP_TWEAK)
            rp_world_log(world, RP_LOG_WARNING, "a tweak was dropped: a session takes none");
        else if (command->argument == session->info.player && !session->halted)
            rp_session_expect_memory(session, command->operation == RP_ISSUE
                                                  ? add_order(session, command)
                                                  : keep_input(session, command));
    }
    world->intake.size = 0;
}

static void drop_front(rp_buffer *buffer, size_t size_bytes) {
    buffer->size -= size_bytes;
    if (size_bytes)
        memmove(buffer->bytes, buffer->bytes + size_bytes, buffer->size);
}

static void tell_result(rp_session *session, uint64_t tick, uint64_t sequence,
                        const rp_command_result *result) {
    rp_session_tell(session,
                    (rp_session_event){.kind = RP_SESSION_RESULT,
                                       .player = result->player,
                                       .tick = tick,
                                       .status = result->status,
                                       .result = result,
                                       .sequence = sequence},
                    NULL);
}

static void tell_refusal(rp_session *session, uint64_t tick, order refused) {
    rp_command_result result = {session->world->game->components[refused.id].descriptor,
                                session->info.player, refused.refusal, ""};
    snprintf(result.reason, sizeof result.reason, "%s",
             refused.mispredicted               ? "mispredicted"
             : refused.refusal == RP_OVER_LIMIT ? "over_limit"
                                                : "not_in_world");
    tell_result(session, tick, refused.sequence, &result);
}

// What the listener issues meanwhile waits for the next turn.
static bool gather_commands(rp_session *session, uint64_t tick, rp_buffer *commands) {
    const rp_allocator *memory = rp_session_memory(session);
    size_t at = 0;
    bool enough = true;
    for (size_t end = session->orders.size; enough && at < end;) {
        order *next = order_at(session, at);
        if (!next->refusal &&
            (next->unconfirmed || commands->size + next->size_bytes > RP_MAX_TURN_BYTES))
            break;
        at += order_bytes(next);
        if (next->refusal)
            tell_refusal(session, tick, *next);
        else
            enough = rp_buffer_append(memory, commands, births_of(next) + next->birth_count,
                                      next->size_bytes) &&
                     rp_buffer_append(memory, &session->sequences, &next->sequence,
                                      sizeof next->sequence);
    }
    drop_front(&session->orders, at);
    return enough;
}

void rp_send_turn(rp_session *session, uint32_t player, const rp_buffer *input,
                  const rp_buffer *commands) {
    rp_writer out = rp_message_begin(session, RP_SAY_TURN, session->info.is_host ? player : 0);
    rp_write_turn(&out, &session->seats[player].input, input, commands);
    if (!rp_session_expect_memory(session, !out.failed))
        return;
    rp_error flaw;
    flaw.status = RP_OK;
    rp_reader in = {out.buffer->bytes + 1, out.buffer->bytes + out.buffer->size, &flaw};
    if (!rp_read_turn(session, player, &in))
        rp_session_halt(session, flaw.status, "our input for tick %" PRIu64 " is not valid: %.800s",
                        session->seats[player].next, flaw.message);
    else if (session->info.is_host)
        rp_host_broadcast(session, &out, NULL);
    else
        rp_peer_post(session->peers[0], &out);
}

static bool begin_commands(rp_session *session) {
    session->scratch.size = 0;
    return !session->halted && rp_note_arrival(session, &session->scratch);
}

// The ticks before the input delay has passed get turns without input.
void rp_take_turns(rp_session *session, uint64_t tick) {
    const rp_session_options *options = &session->options;
    uint32_t player = session->info.player;
    const rp_seat *seat = &session->seats[player];
    while (seat->next < tick && begin_commands(session))
        rp_send_turn(session, player, &(rp_buffer){0}, &session->scratch);
    if (seat->next != tick || session->halted)
        return;
    if (options->give) {
        rp_guard(session->world, true);
        options->give(options->context, session->world, player, tick);
        rp_guard(session->world, false);
        rp_lift_intake(session);
    }
    if (begin_commands(session) &&
        rp_session_expect_memory(session, gather_commands(session, tick, &session->scratch)) &&
        !session->halted)
        rp_send_turn(session, player, &session->given, &session->scratch);
    if (options->give)
        session->given.size = 0;
}

static void check_births(rp_session *session, order *which, uint64_t tick) {
    for (const birth *each = births_of(which); each < births_of(which) + which->birth_count;
         each++) {
        if (each->tick != tick)
            continue;
        which->unconfirmed--;
        if (each->likeness != likeness_at(session, tick, each->actor)) {
            which->refusal = RP_REJECTED;
            which->mispredicted = true;
        }
    }
}

void rp_settle_orders(rp_session *session) {
    uint64_t tick = session->info.confirmed_tick, sequence;
    for (size_t at = 0; at < session->orders.size; at += order_bytes(order_at(session, at)))
        check_births(session, order_at(session, at), tick);
    const rp_buffer *results = &rp_moment_at(session, tick)->results;
    size_t told = 0;
    for (; told < results->size / sizeof(rp_command_result) &&
           told < session->sequences.size / sizeof sequence;
         told++) {
        memcpy(&sequence, session->sequences.bytes + told * sizeof sequence, sizeof sequence);
        tell_result(session, tick, sequence,
                    (const rp_command_result *)(const void *)results->bytes + told);
    }
    drop_front(&session->sequences, told * sizeof sequence);
}
